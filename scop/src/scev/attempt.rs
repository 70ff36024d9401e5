//! Who owns the evaluator's state: a region what is proved, and an attempt what is not yet.

use std::rc::Rc;

use isl_safe::Context;
use rustc_hash::{FxHashMap, FxHashSet};

use super::control::{Control, ControlTable, absorb};
use super::domain::{DomainId, DomainTable, Domains};
use super::memo::{Answers, Memo};
use super::obligations::Obligations;
use super::{Evaluator, Guesses, SurvivingFreezes};
use crate::function::{FunctionInfo, Invariance, Nests};
use crate::ir::{Block, Value};
use crate::presburger::{LinExpr, ParameterContext, Symbols};
use crate::rejection::Cause;

/// What an attempt may assume away rather than model.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Policy {
    /// The least width, in bits, whose wraps are assumed not to happen.
    pub assume_wraps_from: Option<u32>,
    /// Whether the nest's checks are assumed not to panic.
    pub checks_pass: bool,
    pub surviving_freezes: SurvivingFreezes,
}

impl Policy {
    pub(super) fn assumes_no_wrap(self, bits: u32) -> bool {
        self.assume_wraps_from.is_some_and(|least| bits >= least)
    }
}

/// What evaluation finds out. An attempt has its own, and can only read that of its region.
#[derive(Default)]
struct Findings {
    domains: DomainTable,
    control: ControlTable,
    answers: Answers,
}

/// The variable that was made for a piecewise function, by what the function was made from. ISL's
/// functions are not compared, so without this two copies of one would not cancel.
#[derive(Default)]
pub(super) struct PiecewiseVars {
    /// For a phi, by the domain and the expression of each input.
    pub phis: FxHashMap<Vec<(DomainId, LinExpr)>, Result<LinExpr, Cause>>,
    /// For a solved recurrence, by its phi and the expressions of its counter and operands.
    pub solutions: FxHashMap<(Value, Vec<LinExpr>), LinExpr>,
}

/// The blocks and nests that a region has taken, as the evaluator knows them.
pub(crate) struct RegionState<'a> {
    info: &'a FunctionInfo<'a>,
    entry: Block,
    nests: Nests,
    committed: Findings,
    /// The freezes in `nests` that are proved to equal their operands.
    transparent_freezes: FxHashSet<Value>,
    attempts: u32,
    // An attempt can change only these three. Two are tables of names, which claim nothing.
    symbols: Symbols,
    piecewise: PiecewiseVars,
    guesses: Guesses,
}

/// One try at a block, a nest or a question. To undo it, drop it.
pub(crate) struct Attempt {
    policy: Policy,
    /// The nest that it adds to the region. It may be empty.
    nest: Rc<Nests>,
    findings: Findings,
    obligations: Obligations,
}

impl<'a> RegionState<'a> {
    pub fn new(ctx: &Context, info: &'a FunctionInfo<'a>, entry: Block) -> isl_safe::Result<Self> {
        Ok(Self {
            info,
            entry,
            nests: Nests::default(),
            committed: Findings::default(),
            transparent_freezes: FxHashSet::default(),
            attempts: 0,
            symbols: Symbols::new(ctx)?,
            piecewise: PiecewiseVars::default(),
            guesses: Guesses::default(),
        })
    }

    pub fn symbols(&self) -> &Symbols {
        &self.symbols
    }

    pub fn into_symbols(self) -> Symbols {
        self.symbols
    }

    pub fn context(&self) -> &ParameterContext {
        self.committed.domains.context()
    }

    /// The freezes in its nests that are proved to equal their operands.
    pub fn transparent_freezes(&self) -> impl Iterator<Item = Value> {
        self.transparent_freezes.iter().copied()
    }

    pub fn guesses(&mut self) -> &mut Guesses {
        &mut self.guesses
    }

    /// What is invariant in the nest of `blocks`, were it to join the region.
    pub fn nest(&self, blocks: &[Block], assume_apart: bool) -> Rc<Nests> {
        Rc::new(Nests::new(self.info, blocks, self.entry, &self.nests, assume_apart))
    }

    /// Starts an attempt. Any earlier one can no longer be committed.
    pub fn begin(&mut self, policy: Policy, nest: Rc<Nests>) -> Attempt {
        self.attempts += 1;
        let domains = self.committed.domains.continued(self.attempts);
        let findings = Findings { domains, ..Findings::default() };
        Attempt { policy, nest, findings, obligations: Obligations::default() }
    }

    /// What varies in the region with the nest of `attempt`.
    pub fn invariance<'s>(&'s self, attempt: &'s Attempt) -> Invariance<'s> {
        Invariance::new(self.info, &self.nests, &attempt.nest)
    }

    /// An evaluator that sees the region and `attempt`, and adds to `attempt`.
    pub fn evaluator<'e>(&'e mut self, attempt: &'e mut Attempt) -> Evaluator<'e> {
        let (old, new) = (&self.committed, &mut attempt.findings);
        Evaluator {
            info: self.info,
            f: self.info.function,
            invariance: Invariance::new(self.info, &self.nests, &attempt.nest),
            policy: attempt.policy,
            domains: Domains::new(&mut self.symbols, &old.domains, &mut new.domains),
            control: Control::new(&old.control, &mut new.control),
            obligations: &mut attempt.obligations,
            memo: Memo::new(Some(&old.answers), &mut new.answers),
            guesses: &mut self.guesses,
            piecewise: &mut self.piecewise,
            transparent_freezes: &self.transparent_freezes,
        }
    }

    /// Makes the latest attempt part of the region. Its obligations have to be verified.
    pub fn commit(&mut self, attempt: Attempt) {
        let Attempt { policy: _, nest, findings, obligations } = attempt;
        let Findings { domains, control, answers } = findings;
        debug_assert!(domains.attempt() == self.attempts && obligations.is_settled());
        self.nests.extend(&nest);
        self.committed.domains.append(domains);
        self.committed.control.append(control);
        absorb(&mut self.committed.answers, answers);
        self.transparent_freezes.extend(obligations.freezes);
    }
}
