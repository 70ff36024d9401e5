//! A vectoriser's check for overlap, `a < b_end && b < a_end`, where arrays are assumed to be apart.
//!
//! Inside a loop over the rows of two matrices it has a case for each sign of the difference of
//! their pitches, and all that follows it has those too. It is then taken to fail, on the premise
//! that one of the two ranges lies below the other in every row.

use super::Walker;
use crate::function::alias::underlying_object;
use crate::function::conjuncts;
use crate::ir::{Op, Predicate, Type, Value};
use crate::model::{Method, Overlap};
use crate::presburger::{LinExpr, power};
use crate::scev::{DomainId, GuessKey, Outcome, modelled};

impl Walker<'_, '_> {
    /// Whether `condition` is such a check, and is taken to be false at `at`.
    pub(super) fn rules_out_conflict(&mut self, condition: Value, at: DomainId) -> Outcome<bool> {
        let (f, options, key) = (self.ev.f, self.strategy.options(), GuessKey::Apart(condition));
        if (options.overlap, options.method) != (Overlap::Assume, Method::Exact) {
            return Ok(false);
        }
        let below = |&(value, wanted): &(Value, bool)| match *f.op(value) {
            Op::Compare(Predicate::Ult, _, a, b) if wanted && matches!(f.ty(a), Type::Ptr(_)) => {
                (underlying_object(f, a) != underlying_object(f, b)).then_some([a, b])
            }
            _ => None,
        };
        let tests: Option<Vec<_>> = conjuncts(f, condition, true).iter().map(below).collect();
        let Some(tests) = tests.filter(|all| all.len() == 2 && !self.ev.is_refuted(key)) else {
            return Ok(false);
        };
        let mut alternatives = Vec::new();
        for [start, end] in tests {
            match modelled(self.not_below(start, end, at))? {
                Ok(Some(goals)) => alternatives.push(goals),
                _ => return Ok(false),
            }
        }
        self.ev.obligations.presume_any(key, alternatives, at);
        Ok(true)
    }

    /// Functions of the parameters that, if all are non-negative, show `0 <= end <= start < 2^w`
    /// throughout `at`. Neither address has then wrapped. `None` if the test is affine as it stands.
    fn not_below(
        &mut self,
        start: Value,
        end: Value,
        at: DomainId,
    ) -> Outcome<Option<Vec<LinExpr>>> {
        let size = power(self.ev.info.bits(start));
        let (start, end) = (self.ev.low(start, at)?.expr, self.ev.low(end, at)?.expr);
        if self.ev.domains.vars().is_affine(&(&start - &end)) {
            return Ok(None);
        }
        let mut known = self.ev.domains.on(&at);
        let goals = [&start - &end, end, start.complement() + size];
        let corners: Option<Vec<_>> = goals.iter().map(|goal| known.at_all_corners(goal)).collect();
        Ok(corners.map(|corners| corners.concat()))
    }
}
