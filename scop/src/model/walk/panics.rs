//! Checks whose failure is a panic, such as Rust's bounds checks, when they are assumed to pass.
//!
//! Such a branch is taken to stay in its loop. What that needs is recorded like any other guess,
//! and the parameters for which it does not hold leave `valid`.

use super::{Walker, data_exit};
use crate::function::{PanicCheck, conjuncts};
use crate::ir::{Block, Op, Predicate, Value};
use crate::model::{Overlap, Panics};
use crate::presburger::{Int, LinExpr, power};
use crate::scev::{Condition, DomainId, GuessKey, Lookup, Outcome, modelled};

/// So many freezes in the condition of one check are seen through.
const MAX_FREEZES: usize = 8;

impl Walker<'_, '_> {
    /// The check that ends `block`, if it is to be assumed and that has not been refuted.
    ///
    /// In a loop that data ends, the domain has more iterations than any run. No parameters then
    /// make `j < n` hold on all of it, and that says nothing against the check.
    pub(super) fn assumed_check(&self, block: Block) -> Option<PanicCheck> {
        let (info, invariance) = (self.ev.info, self.ev.invariance);
        let is_in_black_box = || {
            let inner = invariance.scope_of(block).filter(|&own| Some(own) != self.nest);
            inner.is_some_and(|header| data_exit(info, invariance, header, false).is_some())
        };
        let may_pass = |check: &PanicCheck| {
            !self.is_refuted(check) || (self.may_list_checks() && is_in_black_box())
        };
        self.check_to_assume(block).filter(may_pass)
    }

    fn check_to_assume(&self, block: Block) -> Option<PanicCheck> {
        let nest = self.nest.filter(|_| self.strategy.panics() == Panics::Assume)?;
        self.ev.info.panic_check(nest, block)
    }

    fn is_refuted(&self, check: &PanicCheck) -> bool {
        self.ev.is_refuted(GuessKey::CheckPasses(check.condition))
    }

    /// Whether the region may list a check as passing, where `valid` cannot express that.
    fn may_list_checks(&self) -> bool {
        self.strategy.options().overlap == Overlap::Assume
    }

    fn list_check(&mut self, block: Block, check: PanicCheck) -> Condition {
        self.ev.control.assume_check(block);
        Condition::constant(check.passes_if)
    }

    /// What to take for `cond`, if that is of a check on data such as `j < a[i].len()`.
    pub(super) fn pass_check_on_data(
        &mut self,
        block: Block,
        cond: &Condition,
    ) -> Option<Condition> {
        let check = self.check_to_assume(block).filter(|_| self.may_list_checks())?;
        let passes = if check.passes_if { &cond.holds } else { &cond.fails };
        (cond.inexact.is_some() && !passes.is_never()).then(|| self.list_check(block, check))
    }

    /// The condition of the branch that ends `block`, if it can be assumed not to panic at `at`.
    pub(super) fn pass_check(&mut self, block: Block, at: DomainId) -> Outcome<Option<Condition>> {
        let Some(check) = self.assumed_check(block) else { return Ok(None) };
        if self.is_refuted(&check) {
            return Ok(Some(self.list_check(block, check)));
        }
        let (mut goals, mut lookup) = (Vec::new(), Lookup::new(at));
        let mut parts = conjuncts(self.ev.f, check.condition, check.passes_if);
        let mut freezes = 0;
        while let Some((value, wanted)) = parts.pop() {
            // The condition of a check that was unswitched is frozen.
            if let Op::Freeze(operand) = *self.ev.f.op(value)
                && freezes < MAX_FREEZES
                && modelled(self.ev.see_through_freeze(value, at))?.is_ok()
            {
                freezes += 1;
                parts.extend(conjuncts(self.ev.f, operand, wanted));
                continue;
            }
            let own = modelled(self.goals(value, wanted, at, &mut lookup))?;
            let Ok(Some(own)) = own else { return Ok(None) };
            goals.splice(..0, own);
        }
        // A check on `x % n` is assumed for all that it can be. No table need be as long as the type
        // of its index allows.
        if lookup.relies_on_type || lookup.choices.contains(&None) {
            return Ok(None);
        }
        for goal in goals {
            self.ev.obligations.require(
                GuessKey::CheckPasses(check.condition),
                goal,
                lookup.domain,
            );
        }
        Ok(Some(Condition::constant(check.passes_if)))
    }

    /// Expressions that, if all are non-negative, make `value` be `wanted`. They need not be
    /// affine.
    fn goals(
        &mut self,
        value: Value,
        wanted: bool,
        at: DomainId,
        lookup: &mut Lookup,
    ) -> Outcome<Option<Vec<LinExpr>>> {
        use Predicate::*;
        if let Op::Compare(predicate, _, a, b) = *self.ev.f.op(value) {
            let predicate = if wanted { predicate } else { predicate.inverse() };
            let signed = predicate.is_signed();
            let goals = match predicate {
                Eq => None,
                Ne => self.not_met([a, b], at)?,
                Slt | Ult => Some(self.ordered([a, b], 1, signed, at, lookup)?),
                Sle | Ule => Some(self.ordered([a, b], 0, signed, at, lookup)?),
                Sgt | Ugt => Some(self.ordered([b, a], 1, signed, at, lookup)?),
                Sge | Uge => Some(self.ordered([b, a], 0, signed, at, lookup)?),
            };
            if goals.is_some() {
                return Ok(goals);
            }
        }
        let Condition { holds, inexact, .. } = self.ev.condition(value, at)?.towards(wanted);
        Ok((inexact.is_none() && holds.set.is_none()).then_some(holds.nonneg))
    }

    /// For `index + gap <= limit`. An unsigned index that lies between 0 and its limit has not
    /// wrapped, so its low bits are enough.
    fn ordered(
        &mut self,
        [index, limit]: [Value; 2],
        gap: i32,
        signed: bool,
        at: DomainId,
        lookup: &mut Lookup,
    ) -> Outcome<Vec<LinExpr>> {
        let limit = self.ev.number(limit, signed, at)? - gap;
        if signed {
            return Ok(vec![&limit - &self.ev.number(index, true, at)?]);
        }
        let index = lookup.low(self.ev, index)?.expr;
        Ok(vec![&limit - &index, index])
    }

    /// For a counter that stops short of a limit: optimisers write `i < len` as `i != len`.
    fn not_met(&mut self, operands: [Value; 2], at: DomainId) -> Outcome<Option<Vec<LinExpr>>> {
        let (difference, exact) = self.ev.difference(operands, at)?;
        let vars = self.ev.domains.vars();
        let moving = vars.top(&difference).filter(|&var| vars[var].level > 0);
        let Some(step) = moving.and_then(|var| difference.coefficient(var)) else {
            return Ok(None);
        };
        let distance = if *step > Int::ZERO { -&difference } else { difference.clone() };
        let bits = self.ev.info.bits(operands[0]);
        let within_a_lap = (!exact).then(|| distance.complement() + power(bits));
        Ok(Some([distance - 1].into_iter().chain(within_a_lap).collect()))
    }
}
