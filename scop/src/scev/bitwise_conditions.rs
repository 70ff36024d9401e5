//! Tests that an optimiser has merged bit by bit, as `x >= 0 && y >= 0` into `(x | y) >= 0`.

use super::domain::At;
use super::{Condition, Evaluator, Outcome, modelled};
use crate::ir::{BinaryOp, Flags, Op, Predicate, Value};

/// How many levels of bitwise operations a test is taken apart through.
pub(super) const MAX_LEVELS: u32 = 4;

/// What a comparison with a constant asks of a value's bits.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Asks {
    /// That all from some position up are clear.
    Clear,
    /// That all are set.
    Set,
    /// That the highest is clear.
    Sign,
}

/// The question, and whether the comparison holds where the answer is yes.
fn question(predicate: Predicate, constant: i128) -> Option<(Asks, bool)> {
    use Predicate::*;
    let is_power = |number: i128| number > 0 && number.count_ones() == 1;
    match (predicate, constant) {
        (Eq | Ne, 0) => Some((Asks::Clear, predicate == Eq)),
        (Eq | Ne, -1) => Some((Asks::Set, predicate == Eq)),
        (Sge | Slt, 0) | (Sgt | Sle, -1) => Some((Asks::Sign, matches!(predicate, Sge | Sgt))),
        (Ult | Uge, _) if is_power(constant) => Some((Asks::Clear, predicate == Ult)),
        (Ule | Ugt, _) if is_power(constant.checked_add(1)?) => {
            Some((Asks::Clear, predicate == Ule))
        }
        _ => None,
    }
}

impl Evaluator<'_> {
    /// A comparison, on behalf of `v`. If `a` combines two variables bit by bit, it becomes a
    /// comparison of each: `(x | y) < 4` is `x < 4 && y < 4`.
    pub(super) fn compare_bitwise(
        &mut self,
        v: Value,
        predicate: Predicate,
        flags: Flags,
        [a, b]: [Value; 2],
        levels: u32,
        at: At<'_>,
    ) -> Outcome<Condition> {
        use BinaryOp::{And, Or, Xor};
        let f = self.f;
        if let Op::Binary(op, own, x, y) = *f.op(a)
            && let Some((asks, positive)) = f.constant(b).and_then(|c| question(predicate, c))
            && matches!(
                (op, asks),
                (Or, Asks::Clear) | (And, Asks::Set) | (And | Or | Xor, Asks::Sign)
            )
            && levels > 0
            && !own.contains(Flags::DISJOINT)
            && f.constant(x).or(f.constant(y)).is_none()
        {
            let mut answer = |part| {
                let cond =
                    self.compare_bitwise(v, predicate, Flags::NONE, [part, b], levels - 1, at);
                modelled(cond).map(|cond| cond.unwrap_or_else(Condition::unknown).towards(positive))
            };
            let (x, y) = (answer(x)?, answer(y)?);
            let whole = match (op, asks) {
                (And, Asks::Sign) => self.domains.or(x, y, at)?,
                (Xor, _) => self.domains.pick(x, y.clone(), y.not(), at)?,
                _ => self.domains.and(x, y, at)?,
            };
            return Ok(whole.towards(positive));
        }
        self.compare(v, predicate, flags, [a, b], at)
    }
}
