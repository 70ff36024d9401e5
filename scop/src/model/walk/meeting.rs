//! The count of a loop that goes on until two values are equal.

use dashu_int::ops::Abs;

use super::Walker;
use crate::function::conjuncts;
use crate::ir::Value;
use crate::model::{Method, Wrapping};
use crate::presburger::{LinExpr, Var, power};
use crate::scev::{Constraints, DomainId, GuessKey, Outcome, Window, is_self_contained};

impl Walker<'_, '_> {
    /// The first iteration in which two values are equal, if they are sure to meet.
    ///
    /// `step * i = step * q` modulo `2^w` holds where `i = q` modulo `2^w / gcd(step, 2^w)`.
    pub(super) fn meeting(
        &mut self,
        compare: Value,
        operands: [Value; 2],
        counter: Var,
        entry: DomainId,
        at: DomainId,
    ) -> Outcome<Option<LinExpr>> {
        let (difference, exact) = self.ev.difference(operands, at)?;
        let Some((start, step)) = self.in_counter(&difference, counter) else {
            return self.strided_meeting(compare, &difference, exact, counter, entry, at);
        };
        let (distance, stride) = (&start * &-step.signum(), step.abs());
        let steps = self.ev.domains.on(&entry).floor(&distance, &stride);
        if !self.ev.domains.proves(entry, &(&(&steps * &stride) - &distance))? {
            return Ok(None);
        }
        if exact {
            return Ok(self.ev.domains.proves(entry, &steps)?.then_some(steps));
        }
        let spent = stride.trailing_zeros().unwrap_or(0) as u32;
        let bits = self.ev.f.ty(operands[0]).bits().and_then(|bits| bits.checked_sub(spent));
        let Some(bits) = bits.filter(|&bits| bits > 0) else { return Ok(None) };
        let window = Window::of_type(bits, false);
        Ok(Some(self.ev.wrap(GuessKey::Distance(compare), steps, &window, None, entry)?))
    }

    /// The same for a stride `s` that is a parameter, as in Julia's `a:s:b`. If the `difference` is
    /// `s * i - d`, that is iteration `d / s`, on the premise that `s` divides `d` and points its
    /// way. Any other loop would step over its limit and wrap, or stand still.
    fn strided_meeting(
        &mut self,
        compare: Value,
        difference: &LinExpr,
        exact: bool,
        counter: Var,
        entry: DomainId,
        at: DomainId,
    ) -> Outcome<Option<LinExpr>> {
        let key = GuessKey::Meets(compare);
        let Some((distance, stride)) = self.ev.domains.on(&entry).in_strides(difference, counter)
        else {
            return Ok(None);
        };
        if self.strategy.options().method == Method::Patch
            || self.ev.is_refuted(key)
            || self.ev.domains.scope(at).is_some_and(|header| self.ev.may_end_short(header))
            || self.has_other_limit(compare, entry, at)
        {
            return Ok(None);
        }
        let bits = self.ev.f.op(compare).operands().map(|x| self.ev.info.bits(x)).max();
        let bits = bits.unwrap_or_default();
        // Where a wrap is undefined, the loop that stands still is the only run to lose. It is kept.
        if exact && self.strategy.options().wrapping == Wrapping::Model {
            let zero = Constraints::all(vec![stride.clone(), -&stride]);
            let still = self.ev.domains.restrict(entry, &zero);
            if !self.ev.domains.is_empty(still)? {
                return Ok(None);
            }
        }
        let mut known = self.ev.domains.on(&entry);
        let Some((steps, mut nonneg)) = known.exact_quotient(&distance, &stride) else {
            return Ok(None);
        };
        nonneg.push(steps.clone());
        if !exact {
            // Within one lap, no earlier iteration has the same low bits.
            nonneg.extend([distance.clone(), -&distance].map(|side| side + (power(bits) - 1)));
        }
        nonneg.retain(|goal| !known.is_known_nonneg(goal));
        self.ev.obligations.presume(key, nonneg, entry);
        Ok(Some(steps))
    }

    /// Whether the loop around `at` has another test of its counters that does not panic. It may
    /// then step over the limit of `compare` on purpose.
    fn has_other_limit(&self, compare: Value, entry: DomainId, at: DomainId) -> bool {
        let (info, invariance) = (self.ev.info, self.ev.invariance);
        let Some(header) = self.ev.domains.scope(at) else { return false };
        let tests = self.tests_of(header, entry).into_iter();
        tests
            .filter(|(stay, _)| info.panic_check(header, stay.source()).is_none())
            .flat_map(|(stay, condition)| conjuncts(self.ev.f, condition, stay.position() == 0))
            .any(|(other, _)| {
                other != compare
                    && !invariance.is_loop_invariant(header, other)
                    && is_self_contained(info, invariance, other, header)
            })
    }
}
