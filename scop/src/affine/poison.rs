//! `freeze`, the one operation through which poison becomes a value that matters.
//!
//! Elsewhere a flag is simply trusted: if it is broken and that reaches a branch, the execution is
//! undefined. A freeze equals its operand only if no flag behind it is broken.
//!
//! New code needs more. If `%x` is poison, its bounds come from a new `freeze %x`, with which an old
//! freeze that still runs need not agree. Such a one is seen through only if the values behind it
//! are known not to be poison.

use dashu_int::ops::BitTest;
use rustc_hash::FxHashSet;

use super::linear::{Int, LinExpr, power, type_range};
use super::vars::Vars;
use super::{DomainId, Evaluator, Outcome, Reading, known};
use crate::ir::{BinaryOp, Flags, Function, Op, Terminator, Value};
use crate::model::Reason;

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

#[derive(Debug, Default)]
pub(super) struct Freezes {
    /// Those in loops that have been seen through, and how many of them have been checked.
    uses: Vec<Value>,
    checked: usize,
    opaque: FxHashSet<Value>,
    surviving: SurvivingFreezes,
}

impl Freezes {
    pub fn new(surviving: SurvivingFreezes) -> Self {
        Self { surviving, ..Self::default() }
    }

    pub fn has_uses(&self) -> bool {
        self.checked < self.uses.len()
    }

    pub fn forget_uses(&mut self) {
        self.uses.clear();
        self.checked = 0;
    }
}

impl Evaluator<'_> {
    /// Succeeds if the freeze `v` may be taken to be its operand. In a loop, that is a guess.
    pub(super) fn see_through_freeze(&mut self, v: Value, at: DomainId) -> Outcome<()> {
        let unknown = Reason::OpaqueValue.at(v);
        if self.is_invariant(v) {
            for (goal, at) in self.promises_behind(v, at)? {
                if !self.proves(at, &goal)? {
                    return Err(unknown.into());
                }
            }
        } else if self.freezes.opaque.contains(&v) || self.guesses.has_failed((v, Reading::Low(0)))
        {
            return Err(unknown.into());
        } else if !self.freezes.uses.contains(&v) {
            self.freezes.uses.push(v);
        }
        Ok(())
    }

    /// Requires the flags behind each freeze that was seen through to be kept.
    pub(super) fn verify_freezes(&mut self) -> Outcome<bool> {
        while let Some(&v) = self.freezes.uses.get(self.freezes.checked) {
            self.freezes.checked += 1;
            let home = self.f.block_of(v).and_then(|block| self.blocks.get(&block)).copied();
            let goals = match home {
                Some(home) => known(self.promises_behind(v, home))?.ok(),
                None => None,
            };
            let goals: Option<Vec<_>> = goals.and_then(|goals| {
                goals.into_iter().map(|(goal, at)| Some((self.linearize(&goal, at)?, at))).collect()
            });
            let Some(goals) = goals else {
                self.freezes.opaque.insert(v);
                return Ok(false);
            };
            for (goal, at) in goals {
                self.guesses.require((v, Reading::Low(0)), goal, at);
            }
        }
        Ok(true)
    }

    /// Expressions that are non-negative on their domains if the operand of `freeze` is not poison at `at`.
    fn promises_behind(
        &mut self,
        freeze: Value,
        at: DomainId,
    ) -> Outcome<Vec<(LinExpr, DomainId)>> {
        let unknown = Reason::OpaqueValue.at(freeze);
        let mut work: Vec<_> = self.f.op(freeze).operands().map(|value| (value, false)).collect();
        let mut seen = FxHashSet::default();
        let mut goals = Vec::new();
        let strict = match self.freezes.surviving {
            SurvivingFreezes::None => false,
            SurvivingFreezes::Outside => self.is_invariant(freeze),
            SurvivingFreezes::All => true,
        };
        let tested = if strict { tested_before(self.f, freeze) } else { FxHashSet::default() };
        // Behind a merge, an instruction may have run in any iteration.
        while let Some((v, merged)) = work.pop() {
            if !seen.insert((v, merged)) {
                continue;
            }
            let home = self.f.block_of(v).and_then(|block| self.blocks.get(&block)).copied();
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
                    let at = home.filter(|_| merged).unwrap_or(at);
                    let promises = self.promises(v, at)?.ok_or(unknown)?;
                    goals.extend(promises.into_iter().map(|goal| (goal, at)));
                    work.extend(op.operands().map(|operand| (operand, merged)));
                }
            }
        }
        Ok(goals)
    }

    /// Expressions that, if non-negative, show that `v` makes no poison of its own.
    fn promises(&mut self, v: Value, at: DomainId) -> Outcome<Option<Vec<LinExpr>>> {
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
