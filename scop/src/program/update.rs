//! Recognising one step of a reduction.

use std::fmt;

use super::region::Region;
use crate::ir::{
    BinaryOp, Block, Effects, Flags, FloatOp, Op, Predicate, Target, Terminator, Type, Value,
};

/// An associative and commutative operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operator {
    /// Wrapping sum. Subtracting from the partial result counts as one.
    Add,
    /// Wrapping product.
    Mul,
    /// Bitwise and.
    And,
    /// Bitwise or.
    Or,
    /// Bitwise exclusive or.
    Xor,
    /// Signed minimum.
    SMin,
    /// Signed maximum.
    SMax,
    /// Unsigned minimum.
    UMin,
    /// Unsigned maximum.
    UMax,
    /// Floating-point sum.
    FAdd,
    /// Floating-point product.
    FMul,
    /// Floating-point minimum.
    FMin,
    /// Floating-point maximum.
    FMax,
    /// A flag that an iteration either leaves alone or sets to one constant other than 0.
    Any,
    /// A flag that an iteration either leaves alone or clears.
    All,
}

impl fmt::Display for Operator {
    /// Its name in lower case, such as `smax`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// What the IR does not grant, and a reduction needs before its updates may trade places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Proviso {
    /// Floating-point updates lack `reassoc`, so another order rounds differently. A minimum or
    /// maximum may give the other zero, and one that an `fcmp` chooses must meet no NaN.
    Reassociation,
    /// A flag skips code that could be undefined, like the load in `ok = ok && a[i] > 0`. Another
    /// order runs that code in iterations that did not.
    Speculation,
}

impl fmt::Display for Proviso {
    /// Its name in lower case.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// What must agree for two updates to trade places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Combiner {
    pub operator: Operator,
    pub variant: Variant,
}

/// Which of the operations that share an [`Operator`] it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Variant {
    Plain,
    /// `fmin` and `fmax` each name four operations, which treat NaN differently: three intrinsics,
    /// and a choice after an `fcmp`.
    Intrinsic(FloatOp),
    /// Each result is cut to so many bits, and extended again.
    Cut {
        bits: u32,
        signed: bool,
    },
    /// A flag is set to these bits.
    Sets(u128),
}

/// A value that is `partial` combined with something else.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Update {
    pub combiner: Combiner,
    pub partial: Value,
    /// The comparison, if it is a minimum or maximum written as a choice.
    pub compare: Option<Value>,
    pub proviso: Option<Proviso>,
}

/// What an instruction needs to be part of a reduction.
fn proviso(op: &Op) -> Option<Proviso> {
    let (Op::Float(_, flags, ..) | Op::FloatLess(flags, ..)) = op else { return None };
    (!flags.contains(Flags::REASSOC)).then_some(Proviso::Reassociation)
}

/// How `result` updates the one of its inputs that `is_partial`.
pub(crate) fn update(
    region: &Region,
    result: Value,
    is_partial: &dyn Fn(Value) -> bool,
) -> Option<Update> {
    let (operator, a, b, commutes) = match *region.f.op(result) {
        Op::Binary(op, _, a, b) => (integer_operator(op)?, a, b, op != BinaryOp::Sub),
        Op::Float(op, _, a, b) => {
            let operator = match op {
                FloatOp::Add | FloatOp::Sub => Operator::FAdd,
                FloatOp::Mul => Operator::FMul,
                FloatOp::Min | FloatOp::Minimum | FloatOp::MinimumNum => Operator::FMin,
                FloatOp::Max | FloatOp::Maximum | FloatOp::MaximumNum => Operator::FMax,
            };
            (operator, a, b, op != FloatOp::Sub)
        }
        _ => return extremum(region, result, is_partial),
    };
    let partial = match (is_partial(a), is_partial(b)) {
        (true, false) => a,
        (false, true) if commutes => b,
        _ => return None,
    };
    let variant = match *region.f.op(result) {
        Op::Float(op, ..) if matches!(operator, Operator::FMin | Operator::FMax) => {
            Variant::Intrinsic(op)
        }
        _ => Variant::Plain,
    };
    let proviso = proviso(region.f.op(result));
    Some(Update { combiner: Combiner { operator, variant }, partial, compare: None, proviso })
}

fn integer_operator(op: BinaryOp) -> Option<Operator> {
    Some(match op {
        BinaryOp::Add | BinaryOp::Sub => Operator::Add,
        BinaryOp::Mul => Operator::Mul,
        BinaryOp::And => Operator::And,
        BinaryOp::Or => Operator::Or,
        BinaryOp::Xor => Operator::Xor,
        BinaryOp::SMin => Operator::SMin,
        BinaryOp::SMax => Operator::SMax,
        BinaryOp::UMin => Operator::UMin,
        BinaryOp::UMax => Operator::UMax,
        _ => return None,
    })
}

/// `a > b ? a : b` and its kin, as a select or as a branch.
fn extremum(region: &Region, result: Value, is_partial: &dyn Fn(Value) -> bool) -> Option<Update> {
    let f = region.f;
    let (block, compare, yes, no) = match *f.op(result) {
        Op::Select(condition, yes, no) => (f.block_of(result)?, condition, yes, no),
        Op::Param(_) => diamond(region, f.block_of(result)?)?,
        _ => return None,
    };
    let (predicate, a, b) = match *f.op(compare) {
        // Of two equal pointers, the order would decide into which object the result points.
        Op::Compare(predicate, _, a, b) if matches!(f.ty(a), Type::Int(_)) => (predicate, a, b),
        Op::FloatLess(_, a, b) => (Predicate::Slt, a, b),
        _ => return None,
    };
    if f.block_of(compare) != Some(block) || region.uses(compare).len() != 1 {
        return None;
    }
    let same = |x, y| is_equal(region, Some(block), x, y, &mut 64);
    let predicate = match () {
        () if same(a, yes) && same(b, no) => predicate,
        () if same(a, no) && same(b, yes) => predicate.inverse(),
        () => return None,
    };
    let is_float = matches!(f.op(compare), Op::FloatLess(..));
    let operator = match predicate {
        Predicate::Slt if is_float => Operator::FMin,
        Predicate::Sge if is_float => Operator::FMax,
        Predicate::Slt | Predicate::Sle => Operator::SMin,
        Predicate::Sgt | Predicate::Sge => Operator::SMax,
        Predicate::Ult | Predicate::Ule => Operator::UMin,
        Predicate::Ugt | Predicate::Uge => Operator::UMax,
        Predicate::Eq | Predicate::Ne => return None,
    };
    let (partial, other) = if is_partial(yes) { (yes, no) } else { (no, yes) };
    let alone = is_partial(partial) && !is_partial(other) && is_partial(a) != is_partial(b);
    let update = Update {
        combiner: Combiner { operator, variant: Variant::Plain },
        partial,
        compare: Some(compare),
        proviso: proviso(f.op(compare)),
    };
    (alone && [a, b].contains(&partial)).then_some(update)
}

/// A branch whose only effect is to choose the one parameter of `join`: its block, its condition,
/// and the two values.
fn diamond(region: &Region, join: Block) -> Option<(Block, Value, Value, Value)> {
    let f = region.f;
    let top = f.cfg().immediate_dominator(join)?;
    let Terminator::Branch(condition, [yes, no]) = f.terminator(top) else { return None };
    if f.params(join).len() != 1 || f.cfg().edges_into(join).len() != 2 {
        return None;
    }
    let harmless = |&value: &Value| match f.op(value) {
        Op::Load { ordered, .. } => !ordered,
        op => op.effects() == Effects::NONE,
    };
    let arm = |first: &Target| {
        let mut target = first;
        while target.block() != join {
            let block = target.block();
            target = match f.terminator(block) {
                Terminator::Jump(next)
                    if f.cfg().edges_into(block).len() == 1
                        && f.instructions(block).iter().all(harmless) =>
                {
                    next
                }
                _ => return None,
            };
        }
        target.arguments().first().copied()
    };
    Some((top, *condition, arm(yes)?, arm(no)?))
}

/// Whether `a` and `b` are equal: the same arithmetic on the same values, or on loads from the same
/// address. Such loads stand in `block`, with no write after them, or in a block that follows it
/// and writes nothing. Without a block there are none.
pub(crate) fn is_equal(
    region: &Region,
    block: Option<Block>,
    a: Value,
    b: Value,
    fuel: &mut u32,
) -> bool {
    let f = region.f;
    if region.is_same(a, b) {
        return true;
    }
    if *fuel == 0 || f.ty(a) != f.ty(b) {
        return false;
    }
    *fuel -= 1;
    let is_quiet = |&value: &Value| !f.op(value).effects().contains(Effects::WRITES_ARGUMENTS);
    let is_fresh = |load| {
        f.block_of(load).zip(block).is_some_and(|(home, block)| {
            let all = f.instructions(home).iter();
            match f.cfg().edges_into(home) {
                _ if home == block => all.skip_while(|&&value| value != load).all(is_quiet),
                [edge] => edge.source() == block && f.instructions(home).iter().all(is_quiet),
                _ => false,
            }
        })
    };
    let alike = match (f.op(a), f.op(b)) {
        (Op::Binary(x, p, ..), Op::Binary(y, q, ..)) => x == y && p == q,
        (Op::Cast(x, p, _), Op::Cast(y, q, _)) => x == y && p == q,
        (Op::Offset { scale: x, flags: p, .. }, Op::Offset { scale: y, flags: q, .. }) => {
            x == y && p == q
        }
        (Op::Load { ordered: false, .. }, Op::Load { ordered: false, .. }) => {
            [a, b].into_iter().all(|load| is_fresh(load) && !f.is_unordered(load))
        }
        _ => false,
    };
    let mut operands = f.op(a).operands().zip(f.op(b).operands());
    alike && operands.all(|(a, b)| is_equal(region, block, a, b, fuel))
}
