//! The code that a program is made from: its blocks, their accesses, and what has to be assumed.
//! None of this depends on how scalars are carried or on a schedule.

use std::collections::BTreeSet;

use isl_safe::{PwAff, Set};
use rustc_hash::{FxHashMap, FxHashSet};

use super::access::{Location, MemoryAccess, accesses};
use super::errno;
use super::extent::{Extent, extents};
use super::hoist::Hoisted;
use super::reduction::{self, Reduction};
use super::region::Region;
use super::rows::Readings;
use super::subregion::Subregions;
use super::translate::Translator;
use super::tree::LoopTree;
use super::{Cell, Expr, MAX_ACCESSES, MAX_BLOCKS, Refusal, Step};
use crate::ir::{Block, Effects, Function, Op, Value};
use crate::{Loop, Options, Overlap, Scop};

/// A formula with a larger number stands for a wrap, which costs less to carry in a variable.
const MAX_FORMULA_CONSTANT: u128 = 1 << 33;

#[derive(Debug)]
pub(crate) struct Original<'a> {
    pub region: Region<'a>,
    /// The entry first, in their order within one iteration. An entry that heads none of the loops
    /// lies outside the region but for its branch: the `if (n > 0)` in front of several nests.
    pub blocks: Vec<Block>,
    pub subregions: Subregions,
    pub translator: Translator,
    /// The phis, other than inductions, that come from a formula.
    pub formulas: FxHashMap<Value, Expr>,
    pub accesses: Vec<MemoryAccess>,
    /// Those in memory.
    pub reductions: Vec<Reduction>,
    /// The headers of the loops that data may keep running for ever.
    pub unbounded: Vec<Block>,
    /// What may trap and can run in front of the program behind a test, in order.
    pub hoisted: Vec<Hoisted>,
    /// What each array's accesses stay within, if a test can say so.
    pub extents: FxHashMap<usize, Extent>,
    /// What a test has to read of the tables of rows behind pointers.
    pub readings: Readings,
    /// The parameters for which the entry is reached.
    pub entered: Set,
    /// Those of them for which the model holds and the counted loops end.
    pub running: Set,
    /// Those of them for which the accesses that matter are right as well.
    pub assumed: Set,
    /// What `assumed` was before [`Program::narrowed`](super::Program::narrowed).
    pub unnarrowed: Option<Set>,
    /// The arrays that are not `errno` for those.
    pub not_errno: BTreeSet<usize>,
    /// The ISL operations that one attempt may take: `Options::budget`.
    pub budget: u64,
}

impl<'a> Original<'a> {
    /// The blocks of `scop` from `entry` on.
    pub fn new(
        f: &'a Function,
        scop: Scop,
        entry: Block,
        options: &Options,
    ) -> Result<Self, Refusal> {
        let blocks: Vec<_> = scop.blocks().skip_while(|&block| block != entry).collect();
        if blocks.len() > MAX_BLOCKS {
            return Err(Refusal::TooLarge);
        }
        let entered = match (scop.find_loop(entry), scop.statement(entry)) {
            (Some(top), _) => top.entry_condition().clone().params()?,
            (None, Some(branch)) => branch.domain().clone().params()?,
            (None, None) => return Err(Refusal::NotALoop(entry)),
        };
        let is_inside = |&block: &Block| block != entry || scop.find_loop(entry).is_some();
        let inside: FxHashSet<_> = blocks.iter().copied().filter(is_inside).collect();
        let region = Region::new(f, scop, inside);
        let scop = &region.scop;
        let subregions = Subregions::new(&region, &blocks)?;
        let mut accesses = accesses(&region, region.blocks())?;
        if accesses.len() > MAX_ACCESSES {
            return Err(Refusal::TooLarge);
        }

        let mut running =
            (scop.context().clone().intersect(scop.valid().clone())?).intersect(entered.clone())?;
        for endless in scop.loops().iter().filter_map(Loop::never_ends) {
            running = running.subtract(endless.clone().params()?)?;
        }
        let running = running.coalesce()?;
        if running.is_empty()? {
            return Err(Refusal::NeverValid);
        }
        // Reads alone are in no dependence, so then their subscripts may leave their rows.
        let matter = accesses.iter().any(|a| a.writes) || !scop.assumed_checks().is_empty();
        let mut assumed = match scop.accesses_valid().filter(|_| matter) {
            Some(in_bounds) => running.clone().intersect(in_bounds.clone())?.coalesce()?,
            None => running.clone(),
        };
        let unbounded = unbounded_loops(&region, &subregions, &running)?;
        for &header in &unbounded {
            accesses.push(MemoryAccess::whole(&region, header, None, true, Location::Order)?);
        }
        let not_errno = errno::rule_out(&region, &accesses, &mut assumed)?;

        let translator = Translator::new(scop)?;
        let mut formulas = FxHashMap::default();
        for (param, function) in region.blocks().flat_map(|block| region.statement(block).values())
        {
            if region.induction(*param).is_none() {
                formulas.extend(formula(&translator, function)?.map(|expr| (*param, expr)));
            }
        }
        let mut original = Self {
            reductions: reduction::in_memory(&region, &mut accesses)?,
            hoisted: Vec::new(),
            readings: Readings::default(),
            extents: FxHashMap::default(),
            region,
            blocks,
            subregions,
            translator,
            formulas,
            accesses,
            unbounded,
            entered,
            running,
            assumed,
            unnarrowed: None,
            not_errno,
            budget: options.budget(),
        };
        if options.overlap() == Overlap::Assume {
            original.hoist()?;
            let mut formulas = std::mem::take(&mut original.formulas);
            formulas.retain(|_, formula| original.prologue(&formula.inputs()).is_ok());
            original.formulas = formulas;
        }
        original.extents = extents(&original)?;
        original.readings = Readings::new(&original)?;
        if original.is_speculative() {
            original.check_assumptions()?;
        }
        Ok(original)
    }

    pub fn scop(&self) -> &Scop {
        &self.region.scop
    }

    pub fn entry(&self) -> Block {
        self.blocks[0]
    }

    /// Runs one request of the caller's under its budget.
    pub fn metered<T>(&self, work: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
        self.running.ctx().with_budget(super::request_budget(self.budget), work)
    }

    /// Whether its domains or subscripts are right only if a test shows something of memory.
    pub fn assumes_of_memory(&self) -> bool {
        !self.scop().assumed_apart().is_empty() || !self.scop().assumed_checks().is_empty()
    }

    /// Whether it rests on anything that `Overlap::Model` does without.
    pub fn is_speculative(&self) -> bool {
        let has_rows = self.scop().arrays().iter().any(|array| array.table().is_some());
        self.assumes_of_memory() || has_rows || !self.hoisted.is_empty()
    }

    /// Whether anything may do I/O, synchronise or not return.
    pub fn has_barrier(&self) -> bool {
        self.accesses.iter().any(|access| access.location == Location::Order)
    }

    /// Whether a phi can be computed from counters that the new loops provide.
    pub fn has_formula(&self, param: Value) -> bool {
        let loops = |block| self.region.loops(block);
        let counted =
            |block| self.subregions.head(block).is_some_and(|head| loops(head) == loops(block));
        self.region.home(param).is_some_and(counted)
            && (self.formulas.contains_key(&param) || self.region.induction(param).is_some())
    }

    /// The instance of a block that runs last.
    pub fn last_instance(&self, block: Block) -> isl_safe::Result<Set> {
        let domain = self.region.statement(block).domain();
        domain.clone().intersect_params(self.running.clone())?.lexmax()
    }

    /// What two accesses may share even when the run-time test has passed.
    pub fn conflict(&self, a: &MemoryAccess, b: &MemoryAccess) -> Option<Cell> {
        a.meets(b, &self.region).filter(|&cell| !self.is_tested(cell))
    }

    /// Whether a cell is an overlap that the run-time test rules out.
    pub fn is_tested(&self, cell: Cell) -> bool {
        let Cell::Overlap(a, b) = cell else {
            return matches!(cell, Cell::Errno(at) if self.not_errno.contains(&at));
        };
        let ty = |array: usize| self.region.f.ty(self.scop().arrays()[array].base());
        let is_bounded = |array| {
            self.extents.contains_key(&array) || self.scop().arrays()[array].table().is_some()
        };
        is_bounded(a) && is_bounded(b) && ty(a) == ty(b)
    }

    /// The original order of the subregions.
    pub fn tree(&self) -> LoopTree {
        LoopTree::new(&self.region, self.subregions.all.iter().map(|blocks| blocks[0]))
    }

    /// Whether a step leaves something behind when its statement ends.
    pub fn is_output(&self, step: &Step) -> bool {
        match *step {
            Step::Copy(value) => self.has_effect(value),
            Step::Write(..) | Step::Store { .. } => true,
            _ => false,
        }
    }

    /// Whether an instruction must run even if nothing uses its result.
    pub fn has_effect(&self, value: Value) -> bool {
        let op = self.region.f.op(value);
        op.effects().contains(Effects::WRITES_ARGUMENTS)
            || op.effects().contains(Effects::ORDERED)
            || (matches!(op, Op::Opaque(..)) && op.effects().contains(Effects::TRAPS))
    }
}

/// The loops inside subregions for which no exit that is modelled gives a bound. Whatever comes
/// after `while (*p != x) p = p->next;` may be defined only because that never ends, so such a
/// loop is a barrier like a call that may not return.
fn unbounded_loops(
    region: &Region,
    subregions: &Subregions,
    running: &Set,
) -> Result<Vec<Block>, Refusal> {
    let mut unbounded = Vec::new();
    for found in region.scop.loops().iter().filter(|found| found.trip_count().is_none()) {
        if !subregions.is_inner(found.header()) {
            return Err(Refusal::Control(found.header()));
        }
        let mut open = found.entry_condition().clone().intersect_params(running.clone())?;
        if let Some(bound) = found.max_trip_count() {
            open = open.subtract(bound.clone().domain()?)?;
        }
        unbounded.extend((!open.is_empty()?).then_some(found.header()));
    }
    Ok(unbounded)
}

fn formula(translator: &Translator, function: &PwAff) -> Result<Option<Expr>, Refusal> {
    let expr = match translator.function(function) {
        Err(Refusal::TooWide) => return Ok(None),
        other => other?,
    };
    let mut small = true;
    expr.walk(&mut |part| {
        small &= !matches!(part, Expr::Const(n) if n.unsigned_abs() > MAX_FORMULA_CONSTANT);
    });
    Ok(small.then_some(expr))
}
