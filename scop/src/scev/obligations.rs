//! What an attempt has taken for granted, and has to prove before it is committed.

use std::ops::Range;

use super::{DomainId, Domains, GuessKey, Limit};
use crate::ir::{Block, Value};
use crate::presburger::LinExpr;

/// The obligation that `goal >= 0` at every point of a domain.
#[derive(Clone, Debug)]
pub(super) struct Inequality {
    pub key: GuessKey,
    /// For a wrap: 0 for the lower end of the type, and 1 for the upper.
    pub side: usize,
    pub goal: LinExpr,
    pub at: DomainId,
    /// The width that wraps; `None` if a failure cannot be modelled, only assumed away.
    pub bits: Option<u32>,
    /// Whether it decides a loop's exit. When that is wrong, others fail for no fault of their own.
    pub bounds_loop: bool,
}

/// What is taken for granted of the parameters that reach `entry`: that all the expressions of one
/// of the `alternatives` are non-negative.
#[derive(Clone, Debug)]
pub(super) struct Premise {
    pub key: GuessKey,
    pub alternatives: Vec<Vec<LinExpr>>,
    pub entry: DomainId,
}

/// The inequalities that were recorded between two moments.
#[derive(Clone, Debug)]
pub(crate) struct Span(Range<usize>);

#[derive(Debug, Default)]
pub(crate) struct Obligations {
    pub(super) inequalities: Vec<Inequality>,
    pub(super) premises: Vec<Premise>,
    /// The phis whose closed form is a guess, or that lacked one, with their headers.
    pub(super) recurrences: Vec<(Value, Block)>,
    /// The freezes in loops that were taken for their operands, and how many of them are checked.
    pub(super) freezes: Vec<Value>,
    pub(super) checked_freezes: usize,
    /// These are not proved, but assumed.
    pub(super) limits: Vec<Limit>,
}

impl Obligations {
    /// Records that `goal >= 0` is needed: the parameters for which it fails are assumed away. If
    /// that would leave none, `key` is refuted.
    pub fn require(&mut self, key: GuessKey, goal: LinExpr, at: DomainId) {
        let required = Inequality { key, side: 0, goal, at, bits: None, bounds_loop: false };
        self.inequalities.push(required);
    }

    /// The same for functions of the parameters that ordinary values can fail, so that only those
    /// which reach `entry` are assumed away.
    pub fn presume(&mut self, key: GuessKey, nonneg: Vec<LinExpr>, entry: DomainId) {
        self.presume_any(key, vec![nonneg], entry);
    }

    /// The same, where one of several conjunctions will do.
    pub fn presume_any(&mut self, key: GuessKey, alternatives: Vec<Vec<LinExpr>>, entry: DomainId) {
        self.premises.push(Premise { key, alternatives, entry });
    }

    /// Whether any inequality is yet to be proved.
    pub fn has_inequalities(&self) -> bool {
        !self.inequalities.is_empty() || !self.premises.is_empty()
    }

    /// An empty span that starts now.
    pub fn open_span(&self) -> Span {
        Span(self.inequalities.len()..self.inequalities.len())
    }

    /// `span`, extended to now.
    pub fn close_span(&self, span: Span) -> Span {
        Span(span.0.start..self.inequalities.len())
    }

    /// Has these inequalities checked before the others of their width.
    pub fn mark_as_loop_bounds(&mut self, span: &Span) {
        self.inequalities[span.0.clone()].iter_mut().for_each(|own| own.bounds_loop = true);
    }

    /// Moves those inequalities of `span` that were recorded on one of `stand_ins`, or in an arm of
    /// a select there, to `to`. An exit test is evaluated before it is known where its block runs.
    pub fn relocate(
        &mut self,
        span: &Span,
        stand_ins: &[DomainId],
        to: DomainId,
        domains: &mut Domains<'_>,
    ) {
        for inequality in &mut self.inequalities[span.0.clone()] {
            let (root, arms) = domains.outside_arms(inequality.at);
            if stand_ins.contains(&root) {
                inequality.at = domains.restrict(to, &arms);
            }
        }
    }

    pub(super) fn has_recurrences_or_freezes(&self) -> bool {
        !self.recurrences.is_empty() || self.checked_freezes < self.freezes.len()
    }

    pub(super) fn is_settled(&self) -> bool {
        !self.has_inequalities() && !self.has_recurrences_or_freezes() && self.limits.is_empty()
    }
}
