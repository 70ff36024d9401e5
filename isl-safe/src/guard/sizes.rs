//! Guards on indices, sizes, divisors and exponents.

use crate::internal::*;
use crate::limits::{MAX_DIMS, MAX_ENTRIES, MAX_EXPONENT, MAX_WIDTH};

impl Call {
    #[inline]
    pub(crate) fn below(&self, pos: usize, len: usize) -> Result<()> {
        self.require(pos < len, ErrorKind::OutOfRange, || {
            format!("there is no position {pos} among {len}")
        })
    }

    #[inline]
    pub(crate) fn up_to(&self, pos: usize, len: usize) -> Result<()> {
        self.require(pos <= len, ErrorKind::OutOfRange, || {
            format!("{pos} is past the end, which is {len}")
        })
    }

    #[inline]
    pub(crate) fn span(&self, first: usize, n: usize, len: usize) -> Result<()> {
        self.require(first <= len && n <= len - first, ErrorKind::OutOfRange, || {
            format!("there are no {n} positions from {first} on among {len}")
        })
    }

    #[inline]
    pub(super) fn within(&self, n: usize, limit: usize, what: &str) -> Result<()> {
        self.require(n <= limit, ErrorKind::TooLarge, || {
            format!("{n} {what} are past the limit of {limit}")
        })
    }

    #[inline]
    pub(crate) fn dims(&self, n: usize) -> Result<()> {
        self.within(n, MAX_DIMS, "dimensions")
    }

    #[inline]
    pub(crate) fn entries(&self, n: usize) -> Result<()> {
        self.within(n, MAX_ENTRIES, "entries")
    }

    pub(crate) fn area(&self, rows: usize, columns: usize) -> Result<()> {
        self.entries(rows.max(1).saturating_mul(columns.max(1)))
    }

    /// `more` lines of `length` entries, besides those that there are.
    pub(crate) fn extra_area(&self, lines: usize, more: usize, length: usize) -> Result<()> {
        self.area(lines.saturating_add(more), length)
    }

    pub(crate) fn width(&self, width: impl TryInto<isize>) -> Result<()> {
        let width = width.try_into().map_or(usize::MAX, isize::unsigned_abs);
        self.within(width, MAX_WIDTH, "columns")
    }

    pub(crate) fn exponent(&self, exponent: u32) -> Result<()> {
        self.require(exponent <= MAX_EXPONENT, ErrorKind::TooLarge, || {
            format!("the exponent is past the limit of {MAX_EXPONENT}")
        })
    }

    pub(crate) fn val_exponent(&self, exponent: &Val) -> Result<()> {
        if !exponent.is_int()? {
            return Ok(());
        }
        let magnitude = exponent.to_i64().map_or(u64::MAX, i64::unsigned_abs);
        self.exponent(magnitude.try_into().unwrap_or(u32::MAX))
    }

    #[inline]
    pub(crate) fn non_zero(&self, divisor: u32) -> Result<()> {
        self.require(divisor != 0, ErrorKind::Invalid, || "division by zero".into())
    }

    #[inline]
    pub(crate) fn divisor(&self, divisor: &Val) -> Result<()> {
        self.non_zero((!divisor.is_zero()?).into())
    }

    pub(crate) fn denominator(&self, vector: &Vector) -> Result<()> {
        let positive = vector.element_val(0)?.is_pos()?;
        self.require(positive, ErrorKind::Invalid, || "the denominator is not positive".into())
    }

    pub(crate) fn divisors(&self, divisors: &MultiVal) -> Result<()> {
        (0..divisors.size()?).try_for_each(|pos| self.divisor(&divisors.at(pos)?))
    }
}
