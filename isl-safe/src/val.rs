//! [`Val`] to and from Rust's integers.

use crate::internal::*;

impl Val {
    /// The natural number with these digits in base 2<sup>32</sup>, least significant first.
    ///
    /// Consumes nothing. Fails if there are more than [`MAX_ENTRIES`](crate::limits::MAX_ENTRIES)
    /// digits, or ISL reports an error.
    #[doc(alias = "isl_val_int_from_chunks")]
    pub fn int_from_chunks(ctx: &Context, digits: &[u32]) -> Result<Val> {
        let call = Call::new(ctx, "isl_val_int_from_chunks");
        call.entries(digits.len())?;
        let digits = if digits.is_empty() { &[0] } else { digits };
        let (n, chunks) = (digits.len(), digits.as_ptr().cast());
        // SAFETY: ISL reads `n` chunks of 4 bytes, and the result is ours.
        unsafe { call.object(sys::isl_val_int_from_chunks(ctx.as_raw(), n, 4, chunks)) }
    }

    /// The digits of the numerator's magnitude in base 2<sup>32</sup>, least significant first.
    ///
    /// Consumes nothing. Fails if the value is infinite or NaN.
    #[doc(alias = "isl_val_get_abs_num_chunks")]
    #[doc(alias = "isl_val_n_abs_num_chunks")]
    pub fn abs_num_chunks(&self) -> Result<Vec<u32>> {
        let call = Call::on(self, "isl_val_get_abs_num_chunks");
        // SAFETY: the value is live, and the buffer has the size that ISL asked for.
        unsafe {
            let mut digits = vec![0; call.size(sys::isl_val_n_abs_num_chunks(self.as_raw(), 4))?];
            let chunks = digits.as_mut_ptr().cast();
            call.status(sys::isl_val_get_abs_num_chunks(self.as_raw(), 4, chunks))?;
            Ok(digits)
        }
    }

    /// The integer `value`. Fails only if ISL reports an error.
    ///
    /// ```
    /// use isl_safe::{Context, Val};
    ///
    /// let big = Val::from_i128(&Context::new(), -1 << 100)?;
    /// assert_eq!(big.to_i128()?, -1 << 100);
    /// assert!(big.to_i64().is_err());
    /// assert_eq!(u8::try_from(Val::from(200))?, 200);
    /// # Ok::<(), isl_safe::Error>(())
    /// ```
    pub fn from_i128(ctx: &Context, value: i128) -> Result<Val> {
        // The least long has no negation, which ISL's arithmetic would take.
        match std::ffi::c_long::try_from(value.unsigned_abs()) {
            Ok(_) => Val::int_from_si(ctx, value as i64),
            Err(_) if value < 0 => Val::from_u128(ctx, value.unsigned_abs())?.neg(),
            Err(_) => Val::from_u128(ctx, value.unsigned_abs()),
        }
    }

    /// The integer `value`. Fails only if ISL reports an error.
    pub fn from_u128(ctx: &Context, value: u128) -> Result<Val> {
        match i32::try_from(value) {
            Ok(small) => Val::int_from_si(ctx, small.into()),
            Err(_) => Val::int_from_chunks(ctx, &[0, 32, 64, 96].map(|at| (value >> at) as u32)),
        }
    }

    /// The integer `value`. Fails only if ISL reports an error.
    pub fn from_i64(ctx: &Context, value: i64) -> Result<Val> {
        Val::from_i128(ctx, value.into())
    }

    /// The integer `value`. Fails only if ISL reports an error.
    pub fn from_u64(ctx: &Context, value: u64) -> Result<Val> {
        Val::from_u128(ctx, value.into())
    }

    /// The value, unless it is no integer or does not fit.
    pub fn to_i64(&self) -> Result<i64> {
        self.try_into()
    }

    /// The value, unless it is no integer or does not fit.
    pub fn to_u64(&self) -> Result<u64> {
        self.try_into()
    }

    /// The value, unless it is no integer or does not fit.
    pub fn to_i128(&self) -> Result<i128> {
        self.try_into()
    }

    /// The value, unless it is no integer or does not fit.
    pub fn to_u128(&self) -> Result<u128> {
        self.try_into()
    }

    /// Whether an integer is negative, and its magnitude. `None` for anything that exceeds that.
    fn sign_and_magnitude(&self) -> Result<Option<(bool, u128)>> {
        if !self.is_int()? {
            return Ok(None);
        }
        if self.cmp_si(i32::MAX.into())? <= 0 && self.cmp_si((-i32::MAX).into())? >= 0 {
            let small = self.num_si()?;
            return Ok(Some((small < 0, small.unsigned_abs().into())));
        }
        let append = |high: u128, &digit| Some(high.checked_mul(1 << 32)? | u128::from(digit));
        let magnitude = self.abs_num_chunks()?.iter().rev().try_fold(0, append);
        Ok(Some(self.is_neg()?).zip(magnitude))
    }

    fn to_integer<T: TryFrom<i128> + TryFrom<u128>>(&self) -> Result<T> {
        let integer = match self.sign_and_magnitude()? {
            Some((true, magnitude)) => {
                (0i128.checked_sub_unsigned(magnitude)).and_then(|value| value.try_into().ok())
            }
            Some((false, magnitude)) => magnitude.try_into().ok(),
            None => None,
        };
        integer.ok_or_else(|| self.not_a(std::any::type_name::<T>()))
    }

    #[cold]
    pub(crate) fn not_a(&self, name: &str) -> Error {
        let message = format!("{self} is not a value of type {name}");
        Error::new(ErrorKind::OutOfRange, message)
    }
}

macro_rules! integers {
    ($from:ident: $($integer:ty)+) => {$(
        /// In [this thread's default context](Context::for_thread).
        impl From<$integer> for Val {
            #[inline]
            fn from(value: $integer) -> Val {
                let ctx = Context::for_thread();
                ctx.infallibly(|| Val::$from(&ctx, value as _))
            }
        }

        impl TryFrom<&Val> for $integer {
            type Error = Error;

            #[inline]
            fn try_from(value: &Val) -> Result<$integer> {
                value.to_integer()
            }
        }

        impl TryFrom<Val> for $integer {
            type Error = Error;

            #[inline]
            fn try_from(value: Val) -> Result<$integer> {
                value.to_integer()
            }
        }
    )+};
}

integers!(from_i128: i8 i16 i32 i64 i128 isize);
integers!(from_u128: u8 u16 u32 u64 u128 usize);
