//! Checks whose failure is a panic, such as Rust's bounds checks, when they are assumed to pass.
//!
//! Such a branch is taken to stay in its loop. What that needs is recorded like any other guess,
//! and the parameters for which it does not hold leave `valid`.

use super::bounds::split;
use super::region::Region;
use crate::affine::{Condition, DomainId, Int, LinExpr, Outcome, Reading, known, power};
use crate::ir::cfg::LoopForest;
use crate::ir::{Block, Function, Op, Predicate, Terminator, Value};

/// A panic ends in `unreachable` within so many blocks.
const MAX_PANIC_BLOCKS: usize = 4;
/// With a branch's condition, this names the guess that it passes.
const PASSES: Reading = Reading::Low(1);

/// The condition of a branch that leaves `nest` only to panic, and the value with which it stays.
fn check_of(f: &Function, forest: &LoopForest, nest: Block, block: Block) -> Option<(Value, bool)> {
    let Terminator::Branch(condition, targets) = f.terminator(block) else { return None };
    let stays = targets.each_ref().map(|target| forest.contains(nest, target.block()));
    let next = |&block: &Block| match f.terminator(block) {
        Terminator::Jump(target) | Terminator::Invoke([target, _]) => Some(target.block()),
        _ => None,
    };
    let way_out = std::iter::successors(Some(targets[usize::from(stays[0])].block()), next);
    let ends = |block| matches!(f.terminator(block), Terminator::Unreachable);
    (stays[0] != stays[1] && way_out.take(MAX_PANIC_BLOCKS).any(ends))
        .then_some((*condition, stays[0]))
}

pub(super) fn can_panic(f: &Function, forest: &LoopForest, nest: Block) -> bool {
    forest.exits(f, nest).iter().any(|exit| check_of(f, forest, nest, exit.source()).is_some())
}

impl Region<'_> {
    /// The check that ends `block`, if it is to be assumed and that has not failed yet.
    pub fn assumed_check(&self, block: Block) -> Option<(Value, bool)> {
        let nest = self.nest.filter(|_| self.ev.guesses.checks_pass)?;
        let check = check_of(self.ev.f, self.ev.forest, nest, block);
        check.filter(|check| !self.ev.guesses.has_failed((check.0, PASSES)))
    }

    /// The condition of the branch that ends `block`, if it can be assumed not to panic at `at`.
    pub fn pass_check(&mut self, block: Block, at: DomainId) -> Outcome<Option<Condition>> {
        let Some((condition, stays)) = self.assumed_check(block) else { return Ok(None) };
        let (mut parts, mut goals) = (Vec::new(), Vec::new());
        split(self.ev.f, condition, stays, &mut parts);
        for (value, wanted) in parts {
            let Ok(Some(forms)) = known(self.goals(value, wanted, at))? else { return Ok(None) };
            goals.extend(forms);
        }
        for goal in goals {
            self.ev.guesses.require((condition, PASSES), goal, at);
        }
        Ok(Some(Condition::constant(stays)))
    }

    /// Expressions that, if all are non-negative, make `value` be `wanted`. They need not be affine.
    fn goals(&mut self, value: Value, wanted: bool, at: DomainId) -> Outcome<Option<Vec<LinExpr>>> {
        use Predicate::*;
        if let Op::Compare(predicate, _, a, b) = *self.ev.f.op(value) {
            let predicate = if wanted { predicate } else { predicate.inverse() };
            let signed = predicate.is_signed();
            let goals = match predicate {
                Eq => None,
                Ne => self.not_met([a, b], at)?,
                Slt | Ult => Some(self.ordered([a, b], 1, signed, at)?),
                Sle | Ule => Some(self.ordered([a, b], 0, signed, at)?),
                Sgt | Ugt => Some(self.ordered([b, a], 1, signed, at)?),
                Sge | Uge => Some(self.ordered([b, a], 0, signed, at)?),
            };
            if goals.is_some() {
                return Ok(goals);
            }
        }
        let Condition { holds, inexact, .. } = self.ev.condition(value, at)?.towards(wanted);
        Ok((inexact.is_none() && holds.rest.is_none()).then_some(holds.forms))
    }

    /// For `index + gap <= limit`. An unsigned index that lies between 0 and its limit has not
    /// wrapped, so its low bits are enough.
    fn ordered(
        &mut self,
        [index, limit]: [Value; 2],
        gap: i32,
        signed: bool,
        at: DomainId,
    ) -> Outcome<Vec<LinExpr>> {
        let limit = self.ev.number(limit, signed, at)? - gap;
        if signed {
            return Ok(vec![&limit - &self.ev.number(index, true, at)?]);
        }
        let index = self.ev.low(index, at)?.expr;
        Ok(vec![&limit - &index, index])
    }

    /// For a counter that stops short of a limit: optimisers write `i < len` as `i != len`.
    fn not_met(&mut self, operands: [Value; 2], at: DomainId) -> Outcome<Option<Vec<LinExpr>>> {
        let (difference, exact) = self.ev.difference(operands, at)?;
        let vars = &self.ev.isl.vars;
        let moving = vars.top(&difference).filter(|&var| vars[var].level > 0);
        let Some(step) = moving.and_then(|var| difference.coefficient(var)) else {
            return Ok(None);
        };
        let distance = if *step > Int::ZERO { -&difference } else { difference.clone() };
        let bits = self.ev.f.ty(operands[0]).bits().unwrap_or(1);
        let within_a_lap = (!exact).then(|| distance.complement() + power(bits));
        Ok(Some([distance - 1].into_iter().chain(within_a_lap).collect()))
    }
}
