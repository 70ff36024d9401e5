//! What each operation on expressions computes: on two numbers in Rust, and otherwise in ISL.

use super::{AffExpr, Pair, Value};
use crate::internal::*;

/// `on_numbers` returns `None` for an overflow.
fn combine(
    left: AffExpr,
    right: AffExpr,
    on_numbers: fn(i128, i128) -> Option<i128>,
    on_functions: fn(PwAff, PwAff) -> Result<PwAff>,
) -> AffExpr {
    let overflow =
        || Error::new(ErrorKind::OutOfRange, "a number needs more than 128 bits: use a Val");
    AffExpr(Pair::new(left, right).and_then(|pair| match pair {
        Pair::Numbers(a, b) => on_numbers(a, b).map(Value::Number).ok_or_else(overflow),
        Pair::Functions(a, b) => on_functions(a, b).map(Value::Function),
    }))
}

pub(super) fn sum(left: AffExpr, right: AffExpr) -> AffExpr {
    combine(left, right, i128::checked_add, PwAff::add)
}

pub(super) fn difference(left: AffExpr, right: AffExpr) -> AffExpr {
    combine(left, right, i128::checked_sub, PwAff::sub)
}

pub(super) fn product(left: AffExpr, right: AffExpr) -> AffExpr {
    combine(left, right, i128::checked_mul, |a, b| {
        if !a.is_cst()? && !b.is_cst()? {
            let message = format!("the product of {a} and {b} is not affine");
            return Err(Error::new(ErrorKind::NotAffine, message));
        }
        a.mul(b)
    })
}

/// `floor(left / right)`.
pub(super) fn quotient(left: AffExpr, right: AffExpr) -> AffExpr {
    // Euclid's quotient rounds up if the divisor is negative.
    let floor = |a: i128, b: i128| {
        let rounded_up = b < 0 && a.checked_rem(b)? != 0;
        Some(a.checked_div_euclid(b)? - i128::from(rounded_up))
    };
    combine(left, divisor(right), floor, |a, b| a.div(b)?.floor())
}

/// `left - |right| floor(left / |right|)`.
pub(super) fn remainder(left: AffExpr, right: AffExpr) -> AffExpr {
    let modulus = divisor(right).abs();
    &left - &left / &modulus * &modulus
}

/// `expr` if it is constant in each piece, and nowhere zero.
fn divisor(expr: AffExpr) -> AffExpr {
    AffExpr(expr.0.and_then(|value| {
        let has_zero = match &value {
            Value::Number(number) => *number == 0,
            Value::Function(function) if function.is_cst()? => {
                !function.clone().zero_set()?.is_empty()?
            }
            Value::Function(function) => {
                let message = format!("a division by {function} is not affine");
                return Err(Error::new(ErrorKind::NotAffine, message));
            }
        };
        if has_zero { Err(Error::new(ErrorKind::Invalid, "division by zero")) } else { Ok(value) }
    }))
}

impl AffExpr {
    /// The smaller of the two.
    pub fn min(&self, other: impl Into<AffExpr>) -> AffExpr {
        combine(self.clone(), other.into(), |a, b| Some(a.min(b)), PwAff::min)
    }

    /// The greater of the two.
    pub fn max(&self, other: impl Into<AffExpr>) -> AffExpr {
        combine(self.clone(), other.into(), |a, b| Some(a.max(b)), PwAff::max)
    }

    /// The absolute value.
    pub fn abs(&self) -> AffExpr {
        self.max(-self)
    }

    /// The quotient, rounded up: `n.div_ceil(32)` tiles cover `n` elements. Fails as `/` does.
    pub fn div_ceil(&self, divisor: impl Into<AffExpr>) -> AffExpr {
        -(-self / divisor)
    }
}

/// The sum of no terms is the number 0.
impl<T: Into<AffExpr>> std::iter::Sum<T> for AffExpr {
    fn sum<I: Iterator<Item = T>>(terms: I) -> AffExpr {
        terms.map(T::into).reduce(sum).unwrap_or_else(|| 0.into())
    }
}
