//! Integer operations on bit patterns. A result of `None` is poison.

use scop::ir::{BinaryOp, CastOp, Flags, Predicate};

use super::Undefined;

/// The low `width` bits.
pub fn truncate(bits: u128, width: u32) -> u128 {
    bits & (u128::MAX >> (128 - width))
}

/// The low `width` bits, read as a signed number.
pub fn signed(bits: u128, width: u32) -> i128 {
    ((bits << (128 - width)) as i128) >> (128 - width)
}

/// Whether an operation's true result lies outside the type: as signed, and as unsigned.
fn overflows(op: BinaryOp, a: u128, b: u128, width: u32) -> (bool, bool) {
    let (x, y) = (signed(a, width), signed(b, width));
    let (s, u) = match op {
        BinaryOp::Add => (x.checked_add(y), a.checked_add(b)),
        BinaryOp::Sub => (x.checked_sub(y), a.checked_sub(b)),
        _ => (x.checked_mul(y), a.checked_mul(b)),
    };
    (s.is_none_or(|s| signed(s as u128, width) != s), u.is_none_or(|u| truncate(u, width) != u))
}

/// Applies `op` to operands of `width` bits. The caller truncates the result to its type.
pub(super) fn binary(
    op: BinaryOp,
    flags: Flags,
    a: Option<u128>,
    b: Option<u128>,
    width: u32,
) -> Result<Option<u128>, Undefined> {
    use BinaryOp::*;
    let (least, ones) = (1 << (width - 1), truncate(u128::MAX, width));
    if matches!(op, SDiv | SRem | UDiv | URem) {
        let overflows =
            matches!(op, SDiv | SRem) && b == Some(ones) && a.is_none_or(|a| a == least);
        if overflows || b.is_none_or(|b| b == 0) {
            return Err(Undefined::Division);
        }
    }
    let (Some(a), Some(b)) = (a, b) else { return Ok(None) };
    if matches!(op, Shl | LShr | AShr) && b >= width.into() {
        return Ok(None);
    }
    let (x, y) = (signed(a, width), signed(b, width));
    let wraps = |op| overflows(op, a, b, width);
    let clamp = if x < 0 { least } else { least - 1 };
    let result = match op {
        Add => a.wrapping_add(b),
        Sub => a.wrapping_sub(b),
        Mul => a.wrapping_mul(b),
        SDiv => (x / y) as u128,
        SRem => (x % y) as u128,
        UDiv => a / b,
        URem => a % b,
        Shl => a << b,
        LShr => a >> b,
        AShr => (x >> b) as u128,
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        SMin => x.min(y) as u128,
        SMax => x.max(y) as u128,
        UMin => a.min(b),
        UMax => a.max(b),
        SAddSat if wraps(Add).0 => clamp,
        SSubSat if wraps(Sub).0 => clamp,
        UAddSat if wraps(Add).1 => ones,
        SAddSat | UAddSat => a.wrapping_add(b),
        SSubSat => a.wrapping_sub(b),
        USubSat => a.saturating_sub(b),
        SAddOverflows => wraps(Add).0.into(),
        UAddOverflows => wraps(Add).1.into(),
        SSubOverflows => wraps(Sub).0.into(),
        USubOverflows => wraps(Sub).1.into(),
        SMulOverflows => wraps(Mul).0.into(),
        UMulOverflows => wraps(Mul).1.into(),
        SCmp => x.cmp(&y) as i128 as u128,
        UCmp => a.cmp(&b) as i128 as u128,
        _ => return Err(Undefined::Unsupported),
    };
    let breaks = |(s, u)| flags.contains(Flags::NSW) && s || flags.contains(Flags::NUW) && u;
    let poison = flags != Flags::NONE
        && match op {
            Add | Sub | Mul => breaks(wraps(op)),
            Shl => breaks((signed(result, width) >> b != x, truncate(result, width) >> b != a)),
            SDiv => flags.contains(Flags::EXACT) && x % y != 0,
            UDiv => flags.contains(Flags::EXACT) && a % b != 0,
            LShr | AShr => flags.contains(Flags::EXACT) && a >> b << b != a,
            Or => flags.contains(Flags::DISJOINT) && a & b != 0,
            _ => false,
        };
    Ok((!poison).then_some(result))
}

/// Whether two operands of `width` bits satisfy a predicate.
pub fn holds(predicate: Predicate, a: u128, b: u128, width: u32) -> bool {
    use Predicate::*;
    let order = match predicate {
        Slt | Sle | Sgt | Sge => signed(a, width).cmp(&signed(b, width)),
        _ => a.cmp(&b),
    };
    match predicate {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        Slt | Ult => order.is_lt(),
        Sle | Ule => order.is_le(),
        Sgt | Ugt => order.is_gt(),
        Sge | Uge => order.is_ge(),
    }
}

pub(super) fn compare(p: Predicate, flags: Flags, a: u128, b: u128, width: u32) -> Option<u128> {
    let poison = flags.contains(Flags::SAMESIGN) && signed(a ^ b, width) < 0;
    (!poison).then(|| holds(p, a, b, width).into())
}

pub(super) fn cast(op: CastOp, flags: Flags, a: u128, from: u32, to: u32) -> Option<u128> {
    let poison = match op {
        CastOp::Trunc => {
            flags.contains(Flags::NSW) && signed(a, to) != signed(a, from)
                || flags.contains(Flags::NUW) && truncate(a, to) != a
        }
        CastOp::ZExt => flags.contains(Flags::NNEG) && signed(a, from) < 0,
        _ => false,
    };
    (!poison).then_some(if op == CastOp::SExt { signed(a, from) as u128 } else { a })
}

pub(super) fn abs(flags: Flags, a: u128, width: u32) -> Option<u128> {
    let poison = flags.contains(Flags::NSW) && a == 1 << (width - 1);
    (!poison).then(|| signed(a, width).unsigned_abs())
}

/// The address `base + index * scale` in `width` bits.
pub(super) fn offset(
    base: u128,
    index: i128,
    scale: i64,
    flags: Flags,
    width: u32,
) -> Option<u128> {
    let (narrow, scale) = (truncate(index as u128, width), truncate(scale as u128, width));
    let bytes = truncate(narrow.wrapping_mul(scale), width);
    let (product_signed, product_unsigned) = overflows(BinaryOp::Mul, narrow, scale, width);
    let address = truncate(base.wrapping_add(bytes), width);
    let breaks_nsw = signed(narrow, width) != index
        || product_signed
        || (address < base) != (signed(bytes, width) < 0);
    let breaks_nuw = product_unsigned || address < base;
    let poison =
        flags.contains(Flags::NSW) && breaks_nsw || flags.contains(Flags::NUW) && breaks_nuw;
    (!poison).then_some(address)
}
