//! Values and conditions as piecewise affine functions of counters and parameters.
//!
//! Everything is evaluated on demand, at a [domain](domain): what is known there removes cases. The
//! evaluator is optimistic. It guesses that values do not wrap and that recurrences have a simple
//! expression, and records each guess. Once a nest's domains stand, [`Evaluator::verify`] checks the
//! guesses on those domains. That is a proof by induction over the execution: the first guess to
//! fail would do so at an instance that the model, right until then, contains.

mod arithmetic;
mod arms;
mod bitwise_conditions;
mod condition;
mod context;
mod corner;
mod domain;
mod guesses;
mod header;
mod invalid_context;
mod invariance;
mod linear;
mod lower;
mod memo;
mod names;
mod offset;
mod phi;
mod pieces;
mod piecewise;
mod poison;
mod products;
mod prove;
mod recurrence;
mod signs;
mod solution;
mod stride;
mod substitute;
mod value;
mod vars;
mod wrap;

use std::cell::Cell;

use isl_safe::{Context, PwAff, Set};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use condition::Condition;
pub(crate) use domain::{Constraints, DomainId, Inexactness, MAX_COALESCED, tidy, widen};
pub(crate) use linear::{Int, LinExpr, Var, gcd, power, reduce, type_range};
pub(crate) use names::Names;
pub(crate) use pieces::merge_pieces;
pub(crate) use poison::SurvivingFreezes;
pub use recurrence::Induction;
pub(crate) use recurrence::inductions;
use signs::Signs;
pub(crate) use solution::Solution;
pub(crate) use value::Reading;
pub(crate) use vars::VarKind;
pub(crate) use wrap::Window;

use crate::Options;
use crate::ir::cfg::{Edge, LoopForest};
use crate::ir::{Block, Function, Value};
use crate::model::Cause;

/// Why a step gave no result.
#[derive(Clone, Debug)]
pub(crate) enum Stop {
    /// The value is not modelled. Whatever depends on it is not exact.
    Unknown(Cause),
    /// The stack is deep: evaluate this first, then try again.
    Deep(memo::Request),
    TooComplex,
    Isl(isl_safe::Error),
}

impl From<isl_safe::Error> for Stop {
    fn from(error: isl_safe::Error) -> Self {
        Self::Isl(error)
    }
}

impl From<Cause> for Stop {
    fn from(cause: Cause) -> Self {
        Self::Unknown(cause)
    }
}

pub(crate) type Outcome<T> = Result<T, Stop>;

/// Tells a value that is not modelled from a failure.
pub(crate) fn known<T>(outcome: Outcome<T>) -> Outcome<Result<T, Cause>> {
    match outcome {
        Ok(value) => Ok(Ok(value)),
        Err(Stop::Unknown(cause)) => Ok(Err(cause)),
        Err(stop) => Err(stop),
    }
}

/// What all regions of a function share.
pub(crate) struct Subject<'a> {
    pub ctx: &'a Context,
    pub function: &'a Function,
    pub forest: LoopForest,
    signs: Signs,
    /// How often a step has run out of its budget.
    pub exhausted: Cell<u32>,
    surviving_freezes: SurvivingFreezes,
}

impl<'a> Subject<'a> {
    pub fn new(
        ctx: &'a Context,
        function: &'a Function,
        forest: LoopForest,
        options: &Options,
    ) -> Self {
        let (signs, surviving_freezes) = (Signs::new(function), options.surviving_freezes);
        Self { ctx, function, forest, signs, exhausted: Cell::new(0), surviving_freezes }
    }
}

/// The last iteration of a loop, as a function of the outer counters.
#[derive(Clone, Debug)]
pub(crate) enum Last {
    Form(LinExpr),
    /// Defined where there is a last one.
    Function(PwAff),
}

/// What the evaluator needs to know of a loop.
#[derive(Clone, Debug)]
pub(crate) struct LoopState {
    pub entry: DomainId,
    /// Every iteration from 0, reached or not.
    pub any_iteration: DomainId,
    /// Whether its body has been walked.
    pub finished: bool,
    /// Its counter's final value, if it has a trip count.
    pub last: Option<Last>,
    /// Whether it has one exit, which is taken wherever the loop is entered.
    pub sole_exit: bool,
}

/// The state of one region. The model walks the blocks and fills in the tables.
pub(crate) struct Evaluator<'a> {
    pub f: &'a Function,
    pub forest: &'a LoopForest,
    signs: &'a Signs,
    pub isl: lower::Lowering<'a>,
    pub domains: domain::Domains,
    pub blocks: FxHashMap<Block, DomainId>,
    /// Where each edge is taken. See [`Evaluator::edge_place`] for those that leave loops.
    pub edges: FxHashMap<Edge, DomainId>,
    /// The condition of each two-way branch, at its block's domain.
    pub branches: FxHashMap<Block, Condition>,
    pub loops: FxHashMap<Block, LoopState>,
    /// The blocks in the region's loops.
    looped: FxHashSet<Block>,
    /// The values in those blocks that are the same each time.
    invariant: FxHashSet<Value>,
    /// The parameters that offsets need to be small, and the bits that each may have.
    limited: Vec<(Var, usize)>,
    memo: memo::Memo,
    arms: arms::Arms,
    /// The merges that needed ISL, by the domain and the expression of each input.
    unions: FxHashMap<Vec<(DomainId, LinExpr)>, Result<LinExpr, Cause>>,
    pub guesses: wrap::Guesses,
    recurrences: header::Recurrences,
    solutions: solution::Solutions,
    freezes: poison::Freezes,
}

/// A state of an [`Evaluator`] to go back to.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    memo: usize,
    limited: usize,
    wide: bool,
}

impl<'a> Evaluator<'a> {
    pub fn new(subject: &'a Subject<'a>) -> isl_safe::Result<Self> {
        Ok(Self {
            f: subject.function,
            forest: &subject.forest,
            signs: &subject.signs,
            isl: lower::Lowering::new(subject.ctx, subject.function)?,
            domains: Default::default(),
            blocks: Default::default(),
            edges: Default::default(),
            branches: Default::default(),
            loops: Default::default(),
            looped: Default::default(),
            invariant: Default::default(),
            limited: Vec::new(),
            memo: Default::default(),
            arms: Default::default(),
            unions: Default::default(),
            guesses: Default::default(),
            recurrences: Default::default(),
            solutions: Default::default(),
            freezes: poison::Freezes::new(subject.surviving_freezes),
        })
    }

    pub fn mark(&self) -> Mark {
        Mark { memo: self.memo.len(), limited: self.limited.len(), wide: self.isl.wide }
    }

    /// Forgets the work on `blocks` since `mark`, but not which guesses failed.
    pub fn rewind(&mut self, mark: Mark, blocks: &[Block]) {
        self.memo.truncate(mark.memo);
        self.limited.truncate(mark.limited);
        self.isl.wide = mark.wide;
        self.guesses.checks.clear();
        self.recurrences.forget_uses();
        self.freezes.forget_uses();
        for block in blocks {
            self.blocks.remove(block);
            self.branches.remove(block);
            self.loops.remove(block);
            for position in 0..self.f.successors(*block).len() {
                self.edges.remove(&Edge::new(*block, position));
            }
        }
    }

    /// Checks every guess since the last call, on domains that are final. Returns the parameters to
    /// assume away, or `None` if a guess was wrong: the next attempt will make another.
    pub fn verify(&mut self) -> Outcome<Option<Vec<Set>>> {
        while self.recurrences.has_uses() || self.freezes.has_uses() {
            if !self.verify_recurrences()? || !self.verify_freezes()? {
                return Ok(None);
            }
        }
        self.verify_windows()
    }

    /// The header of the region's innermost loop around a block.
    pub fn scope_of(&self, block: Block) -> Option<Block> {
        let around = self.forest.around(block).filter(|_| self.looped.contains(&block));
        around.map(|found| found.header())
    }

    fn bits(&self, value: Value) -> u32 {
        self.f.ty(value).bits().unwrap_or(crate::ir::MAX_INT_BITS)
    }
}
