//! What is assumed of strides that are parameters.
//!
//! `for (i = 0; i < n; i += b)` is modelled for either sign of `b`, but the end `min(i + b, n)` of
//! its tiles is affine only for `b > 0`. If that costs a loop its count, the nest is walked again
//! for positive strides. With any other, such a loop would run until it wraps.

use isl_safe::Set;

use super::domain::Where;
use super::{Constraints, DomainId, Evaluator, GuessKey, Outcome};
use crate::ir::{Block, Value};
use crate::presburger::{LinExpr, VarKind};

impl Evaluator<'_> {
    /// Notes the strides in the minima and choices of `expr`, for which `v` could not be modelled.
    pub(super) fn doubt_strides(&mut self, v: Value, expr: &LinExpr, at: impl Where) {
        for var in self.domains.vars().splits(&[expr]) {
            if let VarKind::MinZero(x) | VarKind::When { x, .. } = &self.domains.vars()[var].kind {
                self.doubt_stride(v, &x.clone(), self.domains.scope(at));
            }
        }
    }

    /// Notes the stride of `expr`, unless its sign is known before the nest around `header`.
    pub(super) fn doubt_stride(&mut self, v: Value, expr: &LinExpr, header: Option<Block>) {
        let entry_of = |header: Option<Block>| Some(self.control.loop_entry(header?)?.entry);
        let outwards = |&entry: &DomainId| entry_of(self.domains[entry].scope);
        if let Some(entry) = std::iter::successors(entry_of(header), outwards).last()
            && let Some(stride) = self.domains.on(&entry).stride_of_unknown_sign(expr)
        {
            self.guesses.doubt_stride(v, stride);
        }
    }

    /// The part of a nest's `entry` in which the strides are positive that are taken to be.
    pub fn with_positive_strides(&mut self, mut entry: DomainId) -> DomainId {
        for (value, stride) in self.guesses.positive_strides().to_vec() {
            if !self.guesses.is_refuted(GuessKey::Rises(value)) {
                let positive = stride - 1;
                self.obligations.presume(GuessKey::Rises(value), vec![positive.clone()], entry);
                entry = self.domains.restrict(entry, &Constraints::of(positive));
            }
        }
        entry
    }

    /// The parameters to assume away for the attempt's premises, or one that no run meets.
    pub(super) fn verify_premises(&mut self) -> Outcome<Result<Vec<Set>, GuessKey>> {
        let mut invalid_context = Vec::new();
        for premise in std::mem::take(&mut self.obligations.premises) {
            let mut failing = Vec::new();
            for nonneg in &premise.alternatives {
                failing.extend(self.domains.reached_unless(premise.entry, nonneg)?);
            }
            let Some(first) = failing.pop() else {
                self.guesses.refute(premise.key, 0);
                return Ok(Err(premise.key));
            };
            let invalid = failing.into_iter().try_fold(first, Set::intersect)?;
            if !self.domains.is_impossible(invalid.clone())? {
                invalid_context.push(invalid);
            }
        }
        Ok(Ok(invalid_context))
    }
}
