//! `freeze`, the one operation through which poison becomes a value that matters.
//!
//! Elsewhere a flag is simply trusted: if it is broken and that reaches a branch, the execution is
//! undefined. A freeze equals its operand only if no flag behind it is broken.
//!
//! New code needs more. If `%x` is poison, its bounds come from a new `freeze %x`, with which an
//! old freeze that still runs need not agree. Such a one is seen through only if the values behind
//! it are known not to be poison.

use dashu_int::ops::BitTest;
use rustc_hash::FxHashSet;

use super::domain::{At, Where};
use super::{Evaluator, GuessKey, Outcome, Reading, modelled};
use crate::ir::{BinaryOp, Flags, Function, Op, Terminator, Value};
use crate::presburger::{Int, LinExpr, Vars, power, type_range};
use crate::rejection::Reason;

/// A freeze with more values than this behind it is opaque.
const MAX_SOURCES: usize = 256;
/// So many of the blocks above a freeze are searched for branches on those values.
const MAX_DOMINATORS: usize = 32;

/// Which freezes run beside new code that is made from the model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum SurvivingFreezes {
    /// There is no new code.
    #[default]
    None,
    /// Those before the nest. The others only decide branches that the new bounds replace.
    Outside,
    All,
}

impl Evaluator<'_> {
    /// Succeeds if the freeze `v` may be taken to be its operand. In a loop, that is a guess.
    pub fn see_through_freeze(&mut self, v: Value, at: impl Where) -> Outcome<()> {
        let unknown = Reason::OpaqueValue.at(v);
        if self.invariance.is_invariant(v) {
            for (goal, at) in self.promises_behind(v, at.at())? {
                if !self.domains.proves(at, &goal)? {
                    return Err(unknown.into());
                }
            }
        } else if self.guesses.is_refuted(GuessKey::Freeze(v)) {
            return Err(unknown.into());
        } else if !self.transparent_freezes.contains(&v) && !self.obligations.freezes.contains(&v) {
            self.obligations.freezes.push(v);
        }
        Ok(())
    }

    /// Requires the flags behind each freeze that was seen through to be kept. Returns one for
    /// which that cannot be expressed.
    pub(super) fn verify_freezes(&mut self) -> Outcome<Option<GuessKey>> {
        while let Some(&v) = self.obligations.freezes.get(self.obligations.checked_freezes) {
            self.obligations.checked_freezes += 1;
            if modelled(self.require_promises(v))?.is_err() {
                self.guesses.refute_freeze(v);
                return Ok(Some(GuessKey::Freeze(v)));
            }
        }
        Ok(None)
    }

    fn require_promises(&mut self, freeze: Value) -> Outcome<()> {
        let unknown = Reason::OpaqueValue.at(freeze);
        let home = self.f.block_of(freeze).and_then(|block| self.control.block(block));
        let home = home.ok_or(unknown)?;
        for (goal, at) in self.promises_behind(freeze, home.at())? {
            // Where checks are assumed to pass, a product is bounded when the guess is checked.
            let goal = match self.policy.checks_pass {
                true => goal,
                false => self.domains.on(&at).linearize(&goal).ok_or(unknown)?,
            };
            self.obligations.require(GuessKey::Freeze(freeze), goal, at.rely());
        }
        Ok(())
    }

    /// Expressions that, if each is non-negative on its domain, show that the operand of `freeze`
    /// is not poison at `at`. For `freeze (add nsw i, 1)` in 32 bits, they say that
    /// `-2^31 <= i + 1 < 2^31`.
    fn promises_behind<'a>(
        &mut self,
        freeze: Value,
        at: At<'a>,
    ) -> Outcome<Vec<(LinExpr, At<'a>)>> {
        let unknown = Reason::OpaqueValue.at(freeze);
        let mut work: Vec<_> = self.f.op(freeze).operands().map(|value| (value, false)).collect();
        let mut seen = FxHashSet::default();
        let mut goals = Vec::new();
        let strict = match self.policy.surviving_freezes {
            SurvivingFreezes::None => false,
            SurvivingFreezes::Outside => self.invariance.is_invariant(freeze),
            SurvivingFreezes::All => true,
        };
        let tested = if strict { tested_before(self.f, freeze) } else { FxHashSet::default() };
        // Behind a merge, an instruction may have run in any iteration.
        while let Some((v, merged)) = work.pop() {
            if !seen.insert((v, merged)) {
                continue;
            }
            let home = self.f.block_of(v).and_then(|block| self.control.block(block));
            match self.f.op(v) {
                _ if seen.len() > MAX_SOURCES => return Err(unknown.into()),
                Op::Undefined => return Err(unknown.into()),
                _ if strict && (self.f.is_well_defined(v) || (!merged && tested.contains(&v))) => {}
                Op::Argument(_) | Op::Load { .. } | Op::Opaque(..) if strict => {
                    return Err(unknown.into());
                }
                Op::Param(_) => {
                    let inputs: Vec<_> = self.f.incoming(v).map(|input| input.1).collect();
                    if home.is_some() || inputs.iter().all(|&input| input == inputs[0]) {
                        work.extend(inputs.into_iter().map(|input| (input, true)));
                    } else if strict {
                        return Err(unknown.into());
                    }
                }
                Op::Load { .. } | Op::Opaque(..) | Op::Freeze(_) => {}
                op => {
                    let at = home.filter(|_| merged).map_or(at, |home| at.elsewhere(home));
                    let promises = self.promises(v, at)?.ok_or(unknown)?;
                    goals.extend(promises.into_iter().map(|goal| (goal, at)));
                    work.extend(op.operands().map(|operand| (operand, merged)));
                }
            }
        }
        Ok(goals)
    }

    /// Expressions that, if non-negative, show that `v` makes no poison of its own.
    fn promises(&mut self, v: Value, at: At<'_>) -> Outcome<Option<Vec<LinExpr>>> {
        use BinaryOp::{AShr, LShr, Or, Shl};
        let (flags, operands) = match *self.f.op(v) {
            Op::Binary(Shl | LShr | AShr, _, _, amount)
                if !self
                    .f
                    .constant(amount)
                    .is_some_and(|c| (0..self.bits(v).into()).contains(&c)) =>
            {
                return Ok(None);
            }
            Op::Binary(Or, flags, a, b) if flags.contains(Flags::DISJOINT) => {
                let Some(low) = self.f.constant(b).filter(|&low| low >= 0) else { return Ok(None) };
                let unit = power(Int::from(low).bit_len() as u32);
                return Ok(Vars::divide(&self.low(a, at)?.expr, &unit).1.is_zero().then(Vec::new));
            }
            Op::Offset { flags, .. } => return Ok((flags == Flags::NONE).then(Vec::new)),
            Op::Binary(_, flags, a, b) | Op::Compare(_, flags, a, b) => (flags, vec![a, b]),
            Op::Cast(_, flags, x) | Op::Abs(flags, x) => (flags, vec![x]),
            _ => return Ok(Some(Vec::new())),
        };
        let mut goals = Vec::new();
        if flags.contains(Flags::NNEG) || flags.contains(Flags::SAMESIGN) {
            for operand in operands {
                goals.push(self.number(operand, true, at)?);
            }
        }
        for signed in [true, false] {
            if flags.contains(Reading::exact(signed).flag()) {
                let (least, most) = type_range(self.bits(v), signed);
                let number = self.number(v, signed, at)?;
                goals.extend([-&number + most, number - least]);
            }
        }
        Ok((!flags.contains(Flags::EXACT)).then_some(goals))
    }
}

/// Values that are not poison at `freeze`, since a branch above it would have been undefined.
fn tested_before(f: &Function, freeze: Value) -> FxHashSet<Value> {
    let above = std::iter::successors(f.block_of(freeze), |&at| f.cfg().immediate_dominator(at));
    let mut work: Vec<_> = (above.skip(1).take(MAX_DOMINATORS))
        .filter_map(|block| match *f.terminator(block) {
            Terminator::Branch(condition, _) => Some(condition),
            _ => None,
        })
        .collect();
    let mut tested = FxHashSet::default();
    while let Some(value) = work.pop().filter(|_| tested.len() < MAX_SOURCES) {
        match *f.op(value) {
            _ if !tested.insert(value) => {}
            Op::Binary(_, _, a, b) | Op::Compare(_, _, a, b) => work.extend([a, b]),
            Op::Cast(_, _, a) | Op::Select(a, ..) => work.push(a),
            _ => {}
        }
    }
    tested
}
