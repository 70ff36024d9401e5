//! An update that is computed wide and cut again, as C's integer promotions have it.
//!
//! With `short s`, `s += x` is `trunc(sext(s) + x)`, which an optimiser may turn into
//! `(s + x) & 0xffff`. The low bits of a sum, a product or a bitwise operation depend only on the low
//! bits of its operands, so such steps commute like the plain ones.

use super::region::{Region, User};
use super::update::{Combiner, Operator, Variant, update};
use crate::ir::{BinaryOp, CastOp, Op, Type, Value};

/// The most casts and operations in one step.
const MAX_LENGTH: usize = 16;

/// A chain of instructions in one block, each the only user of the one before.
#[derive(Clone, Debug)]
pub(crate) struct Narrow {
    pub combiner: Combiner,
    /// The partial result, the chain, and at its end the next partial result.
    pub values: Vec<Value>,
}

/// What stands above the low bits that a chain has kept.
#[derive(Clone, Copy, PartialEq, Eq)]
enum High {
    /// The type is that narrow.
    Nothing,
    Zeros,
    Sign,
    Garbage,
}

impl Narrow {
    /// The longest such step that takes `partial` in through `first`.
    pub fn new(region: &Region, partial: Value, first: Value) -> Option<Self> {
        let f = region.f;
        let Type::Int(width) = f.ty(partial) else { return None };
        let (mut low, mut high) = (width, High::Nothing);
        let (mut operator, mut is_cut, mut best) = (None, false, None);
        let (mut values, mut next) = (vec![partial], Some(first));
        while let Some(value) = next.filter(|_| values.len() <= MAX_LENGTH) {
            let (Type::Int(bits), previous) = (f.ty(value), values[values.len() - 1]) else {
                break;
            };
            match *f.op(value) {
                Op::Cast(CastOp::Trunc, ..) => low = low.min(bits),
                Op::Cast(CastOp::ZExt, ..) if high == High::Nothing => high = High::Zeros,
                Op::Cast(CastOp::ZExt, ..) if high == High::Sign => high = High::Garbage,
                Op::Cast(CastOp::SExt, ..) if high == High::Nothing => high = High::Sign,
                Op::Cast(CastOp::ZExt | CastOp::SExt, ..) => {}
                _ if let Some(kept) = mask(region, value, previous)
                    && kept <= low
                    && operator.is_some_and(|operator| operator != Operator::And) =>
                {
                    (low, high, is_cut) = (kept, High::Zeros, true);
                }
                _ if let Some(kept) = sign_extension(region, value, previous)
                    && kept <= low =>
                {
                    values.push(value);
                    (low, high, is_cut) = (kept, High::Sign, true);
                    next = only_user(region, value);
                }
                _ => {
                    let Some(step) = update(region, value, &|input| input == previous) else {
                        break;
                    };
                    let own = step.combiner.operator;
                    if !keeps_low_bits(own) || *operator.get_or_insert(own) != own {
                        break;
                    }
                    high = High::Garbage;
                }
            }
            let Some(value) = next else { break };
            values.push(value);
            is_cut |= bits != width;
            high = if bits == low { High::Nothing } else { high };
            if let Some(operator) = operator
                && is_cut
                && bits == width
                && high != High::Garbage
            {
                let variant = match high {
                    High::Nothing => Variant::Plain,
                    _ => Variant::Cut { bits: low, signed: high == High::Sign },
                };
                best = Some((Combiner { operator, variant }, values.len()));
            }
            next = only_user(region, value);
        }
        let (combiner, length) = best?;
        values.truncate(length);
        Some(Self { combiner, values })
    }

    /// The next partial result.
    pub fn end(&self) -> Value {
        self.values[self.values.len() - 1]
    }

    /// What the chain folds in, and its masks and shifts.
    pub fn terms<'a>(&'a self, region: &'a Region) -> impl Iterator<Item = Value> + 'a {
        (self.values.windows(2))
            .flat_map(|two| region.f.op(two[1]).operands().filter(|&input| input != two[0]))
    }
}

fn keeps_low_bits(operator: Operator) -> bool {
    use Operator::{Add, And, Mul, Or, Xor};
    matches!(operator, Add | Mul | And | Or | Xor)
}

/// The one instruction that uses a value, if it stands in the same block.
fn only_user(region: &Region, value: Value) -> Option<Value> {
    let [found] = region.uses(value) else { return None };
    let User::Instruction(user) = found.user else { return None };
    (region.f.block_of(value) == Some(found.block)).then_some(user)
}

/// `k`, if `value` is `of & (2^k - 1)`.
fn mask(region: &Region, value: Value, of: Value) -> Option<u32> {
    let Op::Binary(BinaryOp::And, _, a, b) = *region.f.op(value) else { return None };
    let mask = u128::try_from(region.f.constant(if a == of { b } else { a })?).ok()?;
    (mask > 0 && (mask + 1).is_power_of_two()).then(|| mask.count_ones())
}

/// `k`, if `value` and its only user extend the low `k` bits of `of` with their sign: `shl`, `ashr`.
fn sign_extension(region: &Region, value: Value, of: Value) -> Option<u32> {
    let f = region.f;
    let Op::Binary(BinaryOp::Shl, _, shifted, left) = *f.op(value) else { return None };
    let Op::Binary(BinaryOp::AShr, _, _, right) = *f.op(only_user(region, value)?) else {
        return None;
    };
    let kept = f.ty(value).bits()?.checked_sub(f.constant(left)?.try_into().ok()?)?;
    (shifted == of && region.is_same(left, right) && kept > 0).then_some(kept)
}
