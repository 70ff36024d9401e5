//! A loop nest that can be generated again.

use std::cell::OnceCell;

use isl_safe::{Context, Set};
use rustc_hash::FxHashMap;

use super::ast::Translator;
use super::choice::{self, Choice};
use super::guard::{self, Extent};
use super::legality::{Arrangement, Lowering};
use super::plan::{Plan, Variable};
use super::reduction::{self, Reduction};
use super::region::Region;
use super::touch::{Touch, touches};
use super::tree::{Axes, Tree};
use super::unit::Units;
use super::{Cell, Dependence, Expr, MAX_ACCESSES, MAX_BLOCKS, Refusal, STEPS, generate};
use crate::ir::{Block, Function, Op, Value};
use crate::model::SurvivingFreezes;
use crate::{Options, Panics, Reason, Scop, Wrapping};

/// A formula with a larger number stands for a wrap, which costs less to carry in a variable.
const MAX_FORMULA_CONSTANT: u128 = 1 << 33;

/// Permutations of loops, applied one after another.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Order(Vec<Vec<Block>>);

impl Order {
    /// The order that the nest has.
    pub fn original() -> Self {
        Self::default()
    }

    /// Then puts loops that lie directly inside one another in this order, outermost first. Code
    /// that stands between those that move gets loops of its own, before or after them.
    pub fn then(mut self, headers: impl IntoIterator<Item = Block>) -> Self {
        self.0.push(headers.into_iter().collect());
        self
    }

    /// Its permutations, each as the loops' headers in their new order.
    pub fn permutations(&self) -> impl ExactSizeIterator<Item = &[Block]> {
        self.0.iter().map(Vec::as_slice)
    }

    /// Whether it has no permutation.
    pub fn is_original(&self) -> bool {
        self.0.is_empty()
    }
}

/// Whether an order gives the same results, for the parameters that pass its plan's tests.
#[derive(Clone, Debug)]
pub enum Legality {
    /// It does.
    Legal,
    /// It would run the sinks of these pairs before their sources. Other writes may lie between the
    /// two. A scalar can have anti and output dependences here: it gets one variable.
    Illegal(Dependence),
}

/// A loop with all that is inside it, modelled on its own so that its parameters are known before
/// it starts.
#[derive(Debug)]
pub struct Nest<'a> {
    pub(super) region: Region<'a>,
    /// The header first, in the order of the statements.
    pub(super) blocks: Vec<Block>,
    pub(super) units: Units,
    pub(super) tree: Tree,
    pub(super) axes: Axes,
    pub(super) translator: Translator,
    /// The block parameters, other than inductions, that come from a formula.
    pub(super) formulas: FxHashMap<Value, Expr>,
    pub(super) touches: Vec<Touch>,
    /// Those in memory.
    pub(super) reductions: Vec<Reduction>,
    /// What each array's accesses stay within, if a test can say so.
    pub(super) extents: FxHashMap<usize, Extent>,
    /// The parameters for which the model holds, the nest is entered, and it ends.
    pub(super) running: Set,
    /// Those of them for which the accesses that matter are right as well.
    pub(super) assumed: Set,
    budget: u64,
    /// Without and with the use of memory for scalars.
    lowerings: [OnceCell<Lowering>; 2],
}

impl<'a> Nest<'a> {
    /// Models the loop that `header` heads.
    ///
    /// # Errors
    ///
    /// Why it cannot be generated again in any order.
    pub fn new(
        ctx: &Context,
        f: &'a Function,
        header: Block,
        options: &Options,
    ) -> Result<Self, Refusal> {
        let options = options.clone().with_accesses(true).with_values(true);
        let options = options.with_wrapping(Wrapping::Assume).with_panics(Panics::Assume);
        let model = |surviving_freezes| {
            Self::model(
                ctx,
                f,
                header,
                &Options { for_rewriting: true, surviving_freezes, ..options },
            )
        };
        let nest = model(SurvivingFreezes::Outside)?;
        if nest.copies_a_freeze()? { model(SurvivingFreezes::All) } else { Ok(nest) }
    }

    fn copies_a_freeze(&self) -> Result<bool, Refusal> {
        let all = self.blocks.iter().flat_map(|&block| self.region.defined(block));
        for freeze in all.filter(|&value| matches!(self.region.f.op(value), Op::Freeze(_))) {
            if self.metered(|| self.lowering(false))?.storage.needed.contains(&freeze) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn model(
        ctx: &Context,
        f: &'a Function,
        header: Block,
        options: &Options,
    ) -> Result<Self, Refusal> {
        let analysis = crate::analyze_loop(ctx, f, header, options)?;
        let scop = analysis.find_loop(header).map(|found| found.0);
        let uncounted = |scop: &Scop| {
            let lacks = |l: &&crate::Loop| {
                l.trip_count().is_none() || (l.header() == header && !l.is_exact())
            };
            scop.loops().iter().find(lacks).map(crate::Loop::header)
        };
        match (scop, scop.map_or(Some(header), uncounted)) {
            (Some(scop), None) => {
                let budget = options.budget().saturating_mul(STEPS);
                ctx.with_budget(budget, || Self::of(Region::new(f, scop.clone()), header, budget))
            }
            (_, culprit) => {
                let rejection = analysis.rejected().iter().find(|r| Some(r.header()) == culprit);
                Err(match (rejection, scop) {
                    (Some(rejection), _) if rejection.reason() == Reason::NeverValid => {
                        Refusal::NeverValid
                    }
                    (Some(rejection), _) => {
                        Refusal::NotModelled(rejection.reason(), rejection.message().to_owned())
                    }
                    (None, Some(_)) => Refusal::Control(culprit.unwrap_or(header)),
                    (None, None) => Refusal::NotALoop(header),
                })
            }
        }
    }

    fn of(region: Region<'a>, header: Block, budget: u64) -> Result<Self, Refusal> {
        let scop = &region.scop;
        let inside = region.looped().filter(|(_, statement)| statement.loops()[0] == header);
        let (positions, blocks): (Vec<_>, Vec<_>) = inside.map(|(at, s)| (at, s.block())).unzip();
        let Some(top) = scop.find_loop(header).filter(|_| blocks.first() == Some(&header)) else {
            return Err(Refusal::NotALoop(header));
        };
        if blocks.len() > MAX_BLOCKS {
            return Err(Refusal::TooLarge);
        }
        let units = Units::new(&region, &blocks)?;
        let mut touches = touches(&region, &positions)?;
        if touches.len() > MAX_ACCESSES {
            return Err(Refusal::TooLarge);
        }

        let mut running = (scop.context().clone().intersect(scop.valid().clone())?)
            .intersect(top.entry_condition().clone().params()?)?;
        for endless in scop.loops().iter().filter_map(crate::Loop::never_ends) {
            running = running.subtract(endless.clone().params()?)?;
        }
        let running = running.coalesce()?;
        if running.is_empty()? {
            return Err(Refusal::NeverValid);
        }
        // Reads alone are in no dependence, so then their subscripts may leave their rows.
        let assumed = match scop.accesses_valid().filter(|_| touches.iter().any(|t| t.writes)) {
            Some(in_bounds) => running.clone().intersect(in_bounds.clone())?.coalesce()?,
            None => running.clone(),
        };

        let translator = Translator::new(scop)?;
        let mut formulas = FxHashMap::default();
        for &at in &positions {
            for (param, function) in region.statement(at).values() {
                if region.induction(*param).is_none() {
                    formulas.extend(formula(&translator, function)?.map(|expr| (*param, expr)));
                }
            }
        }
        let heads = units.all.iter().filter_map(|unit| region.position(unit[0]));
        let mut nest = Self {
            tree: Tree::new(scop, heads),
            axes: choice::axes(&region)?,
            reductions: reduction::in_memory(&region, &mut touches)?,
            extents: FxHashMap::default(),
            lowerings: Default::default(),
            region,
            blocks,
            units,
            translator,
            formulas,
            touches,
            running,
            assumed,
            budget,
        };
        nest.extents = guard::extents(&nest)?;
        Ok(nest)
    }

    /// Its model.
    pub fn scop(&self) -> &Scop {
        &self.region.scop
    }

    /// Whether an order is legal, and if not, a dependence that it violates.
    ///
    /// # Errors
    ///
    /// If the nest has no such loops, or the budget runs out.
    pub fn legality(&self, order: &Order) -> Result<Legality, Refusal> {
        self.metered(|| {
            Ok(match Arrangement::new(self, order)? {
                Ok(_) => Legality::Legal,
                Err(violation) => Legality::Illegal(violation.witness(self)?),
            })
        })
    }

    /// The legal order with the shortest strides.
    ///
    /// # Errors
    ///
    /// If the budget runs out.
    pub fn best_order(&self) -> Result<Choice, Refusal> {
        self.metered(|| choice::best(self))
    }

    /// How to build the nest in this order.
    ///
    /// # Errors
    ///
    /// If the order is not legal, or its loops and tests cannot be built safely.
    pub fn plan(&self, order: &Order) -> Result<Plan, Refusal> {
        self.metered(|| match Arrangement::new(self, order)? {
            Ok(arrangement) => generate::plan(self, &arrangement),
            Err(violation) => {
                Err(Refusal::Illegal(violation.witness(self)?.describe(self.region.f, self.scop())))
            }
        })
    }

    fn metered<T>(&self, work: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
        self.running.ctx().with_budget(self.budget, work)
    }

    pub(super) fn lowering(&self, loosen: bool) -> Result<&Lowering, Refusal> {
        let cell = &self.lowerings[usize::from(loosen)];
        match cell.get() {
            Some(lowering) => Ok(lowering),
            None => Lowering::new(self, loosen).map(|lowering| cell.get_or_init(|| lowering)),
        }
    }

    /// The block that defines a value, if that is in the nest.
    pub(super) fn home(&self, value: Value) -> Option<Block> {
        self.region.f.block_of(value).filter(|&block| self.units.head(block).is_some())
    }

    /// Whether a block parameter can be computed from counters that the new loops provide.
    pub(super) fn has_formula(&self, param: Value) -> bool {
        let loops = |block| self.region.loops(block);
        let counted =
            |block| self.units.head(block).is_some_and(|head| loops(head) == loops(block));
        self.home(param).is_some_and(counted)
            && (self.formulas.contains_key(&param) || self.region.induction(param).is_some())
    }

    /// The instance of a statement that runs last.
    pub(super) fn last_instance(&self, statement: usize) -> isl_safe::Result<Set> {
        self.region
            .statement(statement)
            .domain()
            .clone()
            .intersect_params(self.running.clone())?
            .lexmax()
    }

    /// A variable for the argument of a block parameter.
    pub(super) fn variable(&self, param: Value) -> Variable {
        Variable { like: param, initial: self.home(param) == Some(self.blocks[0]) }
    }

    /// What two touches may share even when the run-time test has passed.
    pub(super) fn conflict(&self, a: &Touch, b: &Touch) -> Option<Cell> {
        a.meets(b, &self.region).filter(|&cell| !self.is_tested(cell))
    }

    /// Whether a cell is an overlap that the run-time test rules out.
    pub(super) fn is_tested(&self, cell: Cell) -> bool {
        let Cell::Overlap(a, b) = cell else { return false };
        let ty = |array: usize| self.region.f.ty(self.scop().arrays()[array].base());
        self.extents.contains_key(&a) && self.extents.contains_key(&b) && ty(a) == ty(b)
    }
}

fn formula(translator: &Translator, function: &isl_safe::PwAff) -> Result<Option<Expr>, Refusal> {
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
