//! Shifts by an invariant amount. `1 << k` is a parameter, and `i << k` a product with it.

use super::domain::At;
use super::{Evaluator, GuessKey, Outcome};
use crate::ir::{BinaryOp, Flags, Op, Value};
use crate::presburger::LinExpr;

/// `1 << k` is looked for in so many of the blocks that dominate `i << k`.
const MAX_DOMINATORS: usize = 16;

impl Evaluator<'_> {
    /// The flags and the amount `k`, if `value` is `1 << k`.
    fn as_power(&self, value: Value) -> Option<(Flags, Value)> {
        let Op::Binary(BinaryOp::Shl, flags, one, amount) = *self.f.op(value) else { return None };
        (self.f.constant(one) == Some(1)).then_some((flags, amount))
    }

    /// The first and the last value of an unsigned `1 << k`. An optimiser relies on them when it
    /// guards `i < 1 << k` by `k != 31` alone.
    pub(super) fn range_of_power(&self, value: Value) -> Option<(i128, i128)> {
        let is_unsigned = self.as_power(value).is_some() && !self.info.is_used_as_signed(value);
        is_unsigned.then(|| (1, 1 << (self.bits(value) - 1)))
    }

    /// `2^k`, for a left shift `v` of a value that changes by an invariant `k`, if the function has
    /// computed `1 << k` by then. `amount` is the number of `k`.
    pub(super) fn shift_unit(
        &mut self,
        v: Value,
        k: Value,
        amount: &LinExpr,
        at: At<'_>,
    ) -> Outcome<Option<LinExpr>> {
        let (f, key) = (self.f, GuessKey::ShiftPair(v));
        if amount.as_constant().is_some() || self.invariance.is_invariant(v) || self.is_refuted(key)
        {
            return Ok(None);
        }
        let above = std::iter::successors(f.block_of(v), |&at| f.cfg().immediate_dominator(at));
        let found =
            above.take(MAX_DOMINATORS).flat_map(|block| f.instructions(block)).find_map(|&unit| {
                let (flags, _) = self.as_power(unit).filter(|power| power.1 == k)?;
                self.invariance.is_invariant(unit).then_some((unit, flags))
            });
        let Some((unit, flags)) = found else { return Ok(None) };
        if flags.contains(Flags::NSW) {
            // It is poison for the greatest amount, which `v` need not be.
            self.obligations.require(key, -amount + self.bits(v) - 2, at.rely());
        }
        Ok(Some(self.number(unit, false, at)?))
    }
}
