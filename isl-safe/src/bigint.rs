//! [`Val`] to and from the integers of `num-bigint`.

use num_bigint::{BigInt, BigUint, Sign};

use crate::internal::*;

impl Val {
    /// The integer `value`. Fails as [`Val::int_from_chunks`] does.
    ///
    /// ```
    /// use isl_safe::{Context, Val};
    /// use num_bigint::BigInt;
    ///
    /// let huge = BigInt::from(-3).pow(201);
    /// let val = Val::from_bigint(&Context::new(), &huge)?;
    /// assert_eq!(BigInt::try_from(&val)?, huge);
    /// # Ok::<(), isl_safe::Error>(())
    /// ```
    pub fn from_bigint(ctx: &Context, value: &BigInt) -> Result<Val> {
        let (sign, digits) = value.to_u32_digits();
        let magnitude = Val::int_from_chunks(ctx, &digits)?;
        if sign == Sign::Minus { magnitude.neg() } else { Ok(magnitude) }
    }

    /// The value, unless it is no integer.
    pub fn to_bigint(&self) -> Result<BigInt> {
        if !self.is_int()? {
            return Err(self.not_a("BigInt"));
        }
        let sign = if self.is_neg()? { Sign::Minus } else { Sign::Plus };
        Ok(BigInt::new(sign, self.abs_num_chunks()?))
    }
}

macro_rules! conversions {
    ($($from:ty => $to:ty = $convert:expr;)+) => {$(
        impl TryFrom<&$from> for $to {
            type Error = Error;

            fn try_from(value: &$from) -> Result<$to> {
                let convert: fn(&$from) -> Result<$to> = $convert;
                convert(value)
            }
        }

        impl TryFrom<$from> for $to {
            type Error = Error;

            fn try_from(value: $from) -> Result<$to> {
                Self::try_from(&value)
            }
        }
    )+};
}

conversions! {
    Val => BigInt = Val::to_bigint;
    Val => BigUint = |val| val.to_bigint()?.to_biguint().ok_or_else(|| val.not_a("BigUint"));
    BigInt => Val = |value| Val::from_bigint(&Context::for_thread(), value);
    BigUint => Val = |value| Val::int_from_chunks(&Context::for_thread(), &value.to_u32_digits());
}
