//! Whether each value is used as a signed or as an unsigned number.
//!
//! An integer of the IR has no sign, and either reading is right for a parameter. But if `n` is
//! read as unsigned and `i < n` is a signed comparison, the domain needs a second case for
//! `n >= 2^31`. So each use votes, and arithmetic passes the votes of its own uses on to its
//! operands.

use crate::ir::{BinaryOp, CastOp, Flags, Function, Op, Predicate, Type, Value};

/// The vote of an ordering comparison, which outweighs any likely number of other uses. Those have
/// 1 to 4 votes, by how much the wrong reading would cost them.
const COMPARED: i16 = 256;

/// For each value, how much its uses speak for signed (above 0) or unsigned (below).
#[derive(Debug)]
pub(super) struct Signedness(Vec<i16>);

impl Signedness {
    pub fn new(f: &Function) -> Self {
        use BinaryOp::*;
        let mut votes = vec![0_i16; f.values().len()];
        let blocks = f.cfg().order().iter().rev();
        for &value in blocks.flat_map(|&b| f.params(b).iter().chain(f.instructions(b)).rev()) {
            let inherited = votes[value.index()].clamp(-COMPARED / 2, COMPARED / 2);
            let promised = |flags: Flags| {
                let sign =
                    i16::from(flags.contains(Flags::NSW)) - i16::from(flags.contains(Flags::NUW));
                if sign * inherited < 0 { 2 * sign } else { inherited + 2 * sign }
            };
            let vote = match *f.op(value) {
                Op::Compare(Predicate::Eq | Predicate::Ne, ..) => -1,
                Op::Compare(_, flags, ..) if flags.contains(Flags::SAMESIGN) => 0,
                Op::Compare(predicate, ..) if predicate.is_signed() => COMPARED + 1,
                Op::Compare(..) => -COMPARED,
                Op::Binary(SDiv | SRem | AShr | SMin | SMax | SAddSat | SSubSat | SCmp, ..)
                | Op::Binary(SAddOverflows | SSubOverflows | SMulOverflows, ..)
                | Op::Abs(..)
                | Op::Cast(CastOp::SExt, ..) => 4,
                Op::Binary(Add | Sub | Mul | Shl | And | Or | Xor, flags, ..) => promised(flags),
                Op::Cast(CastOp::ZExt, flags, _) if flags.contains(Flags::NNEG) => 0,
                Op::Binary(..) | Op::Cast(CastOp::ZExt, ..) => -3,
                Op::Cast(..) | Op::Select(..) | Op::Freeze(_) | Op::Param(_) => inherited,
                _ => continue,
            };
            for used in f.op(value).operands().chain(f.incoming(value).map(|input| input.1)) {
                votes[used.index()] = votes[used.index()].saturating_add(vote);
            }
        }
        // A test for equality is simplest when both sides are read alike.
        for &value in f.cfg().order().iter().flat_map(|&block| f.instructions(block)) {
            if let Op::Compare(Predicate::Eq | Predicate::Ne, _, a, b) = *f.op(value) {
                for (x, y) in [(a, b), (b, a)] {
                    if votes[x.index()].abs() < 3 && votes[y.index()] > 0 && f.constant(y).is_none()
                    {
                        votes[x.index()] = 1;
                    }
                }
            }
        }
        Self(votes)
    }

    pub fn is_signed(&self, f: &Function, value: Value) -> bool {
        // In a tie, `1 << k` is better read as unsigned, which keeps it positive.
        let is_power =
            matches!(*f.op(value), Op::Binary(BinaryOp::Shl, _, x, _) if f.constant(x) == Some(1));
        matches!(f.ty(value), Type::Int(2..)) && self.0[value.index()] >= i16::from(is_power)
    }
}
