//! Integer expressions of a plan, and the ranges that show that they do not overflow.

use crate::ir::Value;

/// An operator of an [`Expr`]. A condition is 1 where it holds and 0 where it does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ExprOp {
    /// Sum.
    Add,
    /// Difference.
    Sub,
    /// Product.
    Mul,
    /// Minimum.
    Min,
    /// Maximum.
    Max,
    /// Quotient by a positive divisor, rounded toward zero.
    Div,
    /// Remainder of `Div`.
    Rem,
    /// Quotient by a positive divisor, rounded down.
    FloorDiv,
    /// Whether they are equal.
    Eq,
    /// Whether the left one is less.
    Lt,
    /// Whether the left one is less or equal.
    Le,
    /// Whether neither is 0.
    And,
    /// Whether either is not 0.
    Or,
}

/// A signed integer. Every part may be evaluated, whatever a condition says: none traps, and none
/// overflows the width that the [`Plan`](crate::codegen::Plan) states.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Expr {
    /// A number.
    Const(i128),
    /// An integer or address that is at hand before the nest.
    Input {
        /// Which.
        value: Value,
        /// Whether its bits are read as a signed number.
        signed: bool,
    },
    /// In a [`Node`](crate::codegen::Node), the iterator of the new loop at this depth. In a
    /// [`Step`](super::Step), the old loop's counter.
    Counter(usize),
    /// An operator and its left and right operand.
    Binary(ExprOp, Box<[Expr; 2]>),
    /// The second if the first is not 0, and otherwise the third.
    Select(Box<[Expr; 3]>),
}

/// The least and the greatest value.
pub(crate) type Range = (i128, i128);

/// What the leaves of expressions can be, and the width that every part must fit.
#[derive(Clone, Copy)]
pub(crate) struct Ranges<'a> {
    pub input: &'a dyn Fn(Value, bool) -> Option<Range>,
    /// Products that a test has shown to lie in this range.
    pub products: (&'a [Expr], Range),
    pub counters: &'a [Range],
    pub bits: u32,
}

/// The range of a type, unless that is 128 bits without a sign.
pub(crate) fn type_range(bits: u32, signed: bool) -> Option<Range> {
    match signed {
        true => Some((i128::MIN >> (128 - bits), i128::MAX >> (128 - bits))),
        false => Some((0, i128::MAX >> 127_u32.checked_sub(bits)?)),
    }
}

impl Expr {
    pub(crate) fn with(self, op: ExprOp, right: Self) -> Self {
        use ExprOp::{Add, Mul, Sub};
        let folded = match (op, &self, &right) {
            (Add | Sub, _, Self::Const(0)) | (Mul, _, Self::Const(1)) => return self,
            (Add, Self::Binary(Sub, parts), Self::Const(_)) if parts[1] == right => {
                return parts[0].clone();
            }
            (Add, Self::Const(a), Self::Const(b)) => a.checked_add(*b),
            (Sub, Self::Const(a), Self::Const(b)) => a.checked_sub(*b),
            (Mul, Self::Const(a), Self::Const(b)) => a.checked_mul(*b),
            (Mul, Self::Const(0), _) => Some(0),
            (ExprOp::Min, Self::Const(a), Self::Const(b)) => Some(*a.min(b)),
            (ExprOp::Max, Self::Const(a), Self::Const(b)) => Some(*a.max(b)),
            _ => None,
        };
        folded.map_or_else(|| Self::Binary(op, Box::new([self, right])), Self::Const)
    }

    pub(crate) fn select(self, yes: Self, no: Self) -> Self {
        Self::Select(Box::new([self, yes, no]))
    }

    /// Calls `visit` on it and on every part.
    pub(crate) fn walk(&self, visit: &mut dyn FnMut(&Self)) {
        visit(self);
        match self {
            Self::Binary(_, parts) => parts.iter().for_each(|part| part.walk(visit)),
            Self::Select(parts) => parts.iter().for_each(|part| part.walk(visit)),
            _ => {}
        }
    }

    /// The values that it reads.
    pub(crate) fn inputs(&self) -> Vec<Value> {
        let mut inputs = Vec::new();
        self.walk(&mut |part| {
            if let Self::Input { value, .. } = *part {
                inputs.push(value);
            }
        });
        inputs
    }

    /// Its range; `None` if some part may not fit.
    pub(crate) fn range(&self, ranges: Ranges) -> Option<Range> {
        let (low, high) = match self {
            Self::Const(number) => (*number, *number),
            Self::Input { value, signed } => (ranges.input)(*value, *signed)?,
            Self::Counter(depth) => *ranges.counters.get(*depth)?,
            Self::Binary(op, parts) => {
                let range = op.range(parts[0].range(ranges)?, parts[1].range(ranges)?);
                match ranges.products {
                    (tested, limit) if *op == ExprOp::Mul && tested.contains(self) => {
                        let clamp = |end: i128| end.clamp(limit.0, limit.1);
                        range.map_or(limit, |(low, high)| (clamp(low), clamp(high)))
                    }
                    _ => range?,
                }
            }
            Self::Select(parts) => {
                parts[0].range(ranges)?;
                let (yes, no) = (parts[1].range(ranges)?, parts[2].range(ranges)?);
                (yes.0.min(no.0), yes.1.max(no.1))
            }
        };
        let (least, greatest) = type_range(ranges.bits, true)?;
        (least <= low && high <= greatest).then_some((low, high))
    }
}

impl ExprOp {
    fn range(self, a: Range, b: Range) -> Option<Range> {
        let corners = |op: fn(i128, i128) -> Option<i128>| {
            let all = [op(a.0, b.0)?, op(a.0, b.1)?, op(a.1, b.0)?, op(a.1, b.1)?];
            all.into_iter().min().zip(all.into_iter().max())
        };
        let truth = |always: bool, ever: bool| Some((always.into(), ever.into()));
        let (holds, may_hold) = (|r: Range| r.0 > 0 || r.1 < 0, |r: Range| r != (0, 0));
        match self {
            Self::Add => corners(i128::checked_add),
            Self::Sub => corners(i128::checked_sub),
            Self::Mul => corners(i128::checked_mul),
            Self::Min => Some((a.0.min(b.0), a.1.min(b.1))),
            Self::Max => Some((a.0.max(b.0), a.1.max(b.1))),
            Self::Div | Self::Rem | Self::FloorDiv if b.0 <= 0 => None,
            Self::Div => corners(i128::checked_div),
            Self::Rem => Some((if a.0 < 0 { 1 - b.1 } else { 0 }, b.1 - 1)),
            Self::FloorDiv => corners(i128::checked_div_euclid),
            Self::Eq => truth(a == b && a.0 == a.1, a.0 <= b.1 && b.0 <= a.1),
            Self::Lt => truth(a.1 < b.0, a.0 < b.1),
            Self::Le => truth(a.1 <= b.0, a.0 <= b.1),
            Self::And => truth(holds(a) && holds(b), may_hold(a) && may_hold(b)),
            Self::Or => truth(holds(a) || holds(b), may_hold(a) || may_hold(b)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{ExprOp::*, type_range};

    #[test]
    fn a_range_holds_every_result() {
        let ranges = || (-4..=4).flat_map(|low| (low..=4).map(move |high| (low, high)));
        type Meaning = fn(i128, i128) -> i128;
        let ops: [(_, Meaning); 13] = [
            (Add, |a, b| a + b),
            (Sub, |a, b| a - b),
            (Mul, |a, b| a * b),
            (Min, i128::min),
            (Max, i128::max),
            (Div, |a, b| a / b),
            (Rem, |a, b| a % b),
            (FloorDiv, i128::div_euclid),
            (Eq, |a, b| (a == b).into()),
            (Lt, |a, b| (a < b).into()),
            (Le, |a, b| (a <= b).into()),
            (And, |a, b| (a != 0 && b != 0).into()),
            (Or, |a, b| (a != 0 || b != 0).into()),
        ];
        for (op, apply) in ops {
            for (a, b) in ranges().flat_map(|a| ranges().map(move |b| (a, b))) {
                let Some((low, high)) = op.range(a, b) else {
                    assert!(matches!(op, Div | Rem | FloorDiv) && b.0 <= 0);
                    continue;
                };
                let mut results = (a.0..=a.1).flat_map(|x| (b.0..=b.1).map(move |y| apply(x, y)));
                assert!(results.all(|result| (low..=high).contains(&result)), "{op:?} {a:?} {b:?}");
            }
        }
    }

    #[test]
    fn what_does_not_fit_has_no_range() {
        assert_eq!(Mul.range((0, 1 << 64), (0, 1 << 63)), None);
        assert_eq!(type_range(128, false), None);
        assert_eq!(type_range(8, false), Some((0, 255)));
        assert_eq!(type_range(1, true), Some((-1, 0)));
    }
}
