//! The intrinsics whose meaning is known.

use super::Lowering;
use super::aggregate::Aggregate;
use super::operand::Typed;
use crate::ir::{BinaryOp, Effects, Flags, FloatOp, Op, Type};
use crate::llvm::types::Ty;

/// Intrinsics that compute their result from their operands alone, whatever their declaration
/// says. Older declarations lack the attributes that say so.
const PURE: &str = "abs acos asin atan atan2 bitreverse bswap ceil copysign cos cosh ctlz ctpop \
    cttz exp exp10 exp2 fabs floor fma fmuladd fptosi fptoui fshl fshr ldexp llrint llround log \
    log10 log2 lrint lround maximum maxnum minimum minnum nearbyint pow powi rint round roundeven \
    sadd scmp sin sinh smax smin smul sqrt ssub tan tanh trunc uadd ucmp umax umin umul usub";

fn integer_op(family: &str, variant: &str) -> Option<BinaryOp> {
    Some(match (family, variant) {
        ("smin", _) => BinaryOp::SMin,
        ("smax", _) => BinaryOp::SMax,
        ("umin", _) => BinaryOp::UMin,
        ("umax", _) => BinaryOp::UMax,
        ("scmp", _) => BinaryOp::SCmp,
        ("ucmp", _) => BinaryOp::UCmp,
        ("sadd", "sat") => BinaryOp::SAddSat,
        ("uadd", "sat") => BinaryOp::UAddSat,
        ("ssub", "sat") => BinaryOp::SSubSat,
        ("usub", "sat") => BinaryOp::USubSat,
        _ => return None,
    })
}

/// Each treats NaN in its own way, so no two of them make one reduction.
fn float_op(family: &str) -> Option<FloatOp> {
    Some(match family {
        "minnum" => FloatOp::Min,
        "maxnum" => FloatOp::Max,
        "minimum" => FloatOp::Minimum,
        "maximum" => FloatOp::Maximum,
        "minimumnum" => FloatOp::MinimumNum,
        "maximumnum" => FloatOp::MaximumNum,
        _ => return None,
    })
}

/// The operations that give the fields of `*.with.overflow`.
fn overflow_ops(family: &str) -> Option<[BinaryOp; 2]> {
    Some(match family {
        "sadd" => [BinaryOp::Add, BinaryOp::SAddOverflows],
        "uadd" => [BinaryOp::Add, BinaryOp::UAddOverflows],
        "ssub" => [BinaryOp::Sub, BinaryOp::SSubOverflows],
        "usub" => [BinaryOp::Sub, BinaryOp::USubOverflows],
        "smul" => [BinaryOp::Mul, BinaryOp::SMulOverflows],
        "umul" => [BinaryOp::Mul, BinaryOp::UMulOverflows],
        _ => return None,
    })
}

impl Lowering<'_, '_> {
    /// The operation for a call of `llvm.<name>`; `None` leaves it to the attributes.
    pub(super) fn intrinsic(
        &mut self,
        name: &str,
        ty: Ty,
        flags: Flags,
        arguments: &[Typed],
    ) -> Option<Op> {
        let mut parts = name.split('.');
        let (family, variant) = (parts.next()?, parts.next().unwrap_or_default());
        let ty = self.lower(ty);
        let int = |operand: &Typed| matches!(self.lower(operand.ty), Type::Int(_));
        let pure = || Some(Op::Opaque(Effects::NONE, arguments.iter().map(|a| a.value).collect()));
        // A fill or a copy ends with whether it is volatile.
        let plain = |last: &Typed| variant != "element" && last.literal == Some(0);
        match (family, ty, arguments) {
            ("dbg" | "lifetime" | "donothing" | "pseudoprobe", ..) => pure(),
            ("experimental", ..) if variant == "noalias" => pure(),
            ("assume", _, [condition]) => Some(Op::Assume(condition.value)),
            ("expect", _, [value, ..]) => Some(self.copy(value.value, ty)),
            ("memset", _, [address, value, length, .., last]) if plain(last) && int(length) => {
                let (address, value, length) = (address.value, value.value, length.value);
                Some(Op::MemSet { address, value, length })
            }
            ("memcpy" | "memmove", _, [to, from, length, .., last])
                if plain(last) && int(length) =>
            {
                Some(Op::MemCopy { to: to.value, from: from.value, length: length.value })
            }
            ("memset" | "memcpy" | "memmove", ..) => {
                Some(Op::Opaque(Effects::UNKNOWN, arguments.iter().map(|a| a.value).collect()))
            }
            ("abs", Type::Int(_), [value, least_is_poison]) => {
                let promised = least_is_poison.literal.is_some_and(|flag| flag != 0);
                Some(Op::Abs(if promised { Flags::NSW } else { Flags::NONE }, value.value))
            }
            (_, Type::Float(_), [a, b]) if let Some(op) = float_op(family) => {
                Some(Op::Float(op, flags, a.value, b.value))
            }
            // The sum can be part of a reduction. New code copies the call, so it rounds as before.
            ("fmuladd" | "fma", Type::Float(_), [a, b, c]) => {
                let product = self.helper(ty, Op::Float(FloatOp::Mul, flags, a.value, b.value));
                self.builder.set_work(product, crate::ir::Work::Fused);
                Some(Op::Float(FloatOp::Add, flags, product, c.value))
            }
            (_, Type::Int(_), [a, b])
                if let Some(op) = integer_op(family, variant).filter(|_| int(a)) =>
            {
                Some(Op::Binary(op, Flags::NONE, a.value, b.value))
            }
            (_, Type::Other, [a, b]) if variant == "with" && int(a) => {
                let ops = overflow_ops(family)?;
                self.aggregates.latest = Some(Aggregate::Overflow(ops, a.value, b.value));
                pure()
            }
            _ if PURE.split(' ').any(|known| known == family) => pure(),
            _ => None,
        }
    }
}
