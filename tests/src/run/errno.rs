//! C's `errno`: four bytes in an object of their own, which the global `@errno` names.

use scop::ir::{Effects, Function, Type, Value};

use super::{Input, global};
use crate::dice::{Dice, mix};

pub(super) const BYTES: u64 = 4;

/// What every call that fails sets it to, since a rewrite may change which of them is the last.
pub(super) const CODE: u128 = 6;

/// Where it is.
pub fn address() -> u64 {
    global("errno").object
}

/// Whether an instruction may set `errno`, and not just anything.
pub fn sets_errno(f: &Function, instruction: Value) -> bool {
    let effects = f.op(instruction).effects();
    effects.contains(Effects::WRITES_ERRNO) && !effects.contains(Effects::WRITES)
}

/// In a function that sets it, now and then makes one argument `&errno`.
pub(super) fn aim(f: &Function, input: &mut Input) -> Option<Value> {
    let is_plain = |&at: &usize| {
        let argument = f.arguments()[at];
        f.ty(argument) == Type::Ptr(64) && !f.is_unaliased(argument)
    };
    let plain: Vec<_> = (0..f.arguments().len()).filter(is_plain).collect();
    let mut dice = Dice::new(mix(input.seed, address()));
    if plain.is_empty() || !dice.chance(30) || !f.values().any(|value| sets_errno(f, value)) {
        return None;
    }
    let at = dice.pick(&plain);
    input.arguments[at] = global("errno");
    Some(f.arguments()[at])
}
