//! Quotients and remainders by a parameter, of a number that is known to lie within a few periods.

use super::domain::At;
use super::value::Term;
use super::{Evaluator, Outcome};
use crate::ir::{BinaryOp, Value};
use crate::presburger::{Int, LinExpr};

/// Each period is a case. `(i + n + 1) % n` for `i < n` takes three.
const MAX_PERIODS: i32 = 3;

impl Evaluator<'_> {
    /// The division `op` of `a` by `divisor`, where that is no number. For `i < n`, `(i + 1) % n` is
    /// `i + 1`, less `n` where that is reached. Nothing is assumed for this: `i % k` within two
    /// periods would be a model of hardly any run.
    pub(super) fn divide_within_periods(
        &mut self,
        op: BinaryOp,
        a: Value,
        divisor: &LinExpr,
        at: At<'_>,
    ) -> Outcome<Option<Term>> {
        let signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
        let vars = self.domains.vars();
        if divisor.as_constant().is_some() || vars.level(divisor) > 0 || !vars.is_plain(divisor) {
            return Ok(None);
        }
        let x = self.number(a, signed, at)?;
        if self.domains.vars().level(&x) == 0 || !self.domains.vars().is_affine(&x) {
            return Ok(None);
        }
        let mut known = self.domains.on(&at);
        let beyond = |periods: i32| x.plus(divisor, &Int::from(-periods));
        let above = (1..=MAX_PERIODS).find(|&k| known.is_known_nonneg(&beyond(k).complement()));
        // A signed division rounds toward 0, so the first period below 0 has the quotient 0 as well.
        let below = match signed {
            false => Some(1),
            true if !known.is_known_nonneg(divisor) => None,
            true => (1..=MAX_PERIODS).find(|&k| known.is_known_nonneg(&(beyond(-k) - 1))),
        };
        let Some((above, below)) = above.zip(below) else { return Ok(None) };
        let (mut result, step) = match op {
            BinaryOp::SRem | BinaryOp::URem => (x.clone(), -divisor),
            _ => (LinExpr::default(), LinExpr::number(1)),
        };
        for period in 1..below {
            result = &result - &known.when(&-&beyond(-period), &step);
        }
        for period in 1..above {
            result = &result + &known.when(&beyond(period), &step);
        }
        Ok(Some(Term::exact(result, signed)))
    }
}
