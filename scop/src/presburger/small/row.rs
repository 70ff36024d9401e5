//! One linear form over numbered columns.

use super::{Quick, Undecided};

/// So many coefficients, with the constant and the masks, make a row of 80 bytes.
pub(super) const WIDTH: usize = 28;
/// A constant has fewer bits than this, so that a sum of two multiples fits an `i128`.
const CONSTANT_BITS: u32 = 100;

/// The columns in a mask, lowest first.
pub(crate) fn columns_in(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let column = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        column
    })
}

/// `constant + c0 * x0 + c1 * x1 + ...`
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Row {
    /// The columns with a positive coefficient.
    pub(super) rising: u32,
    /// Those with a negative one.
    pub(super) falling: u32,
    pub(super) constant: i128,
    /// None is `i16::MIN`, so each has a negation.
    coefficients: [i16; WIDTH],
}

impl Row {
    pub fn number(constant: i128) -> Quick<Self> {
        let fits = constant.unsigned_abs() >> CONSTANT_BITS == 0;
        fits.then_some(Self { constant, ..Self::default() }).ok_or(Undecided)
    }

    /// `x(column)`.
    pub fn column(column: usize) -> Quick<Self> {
        let mut row = Self::default();
        row.set(column, 1).map(|()| row)
    }

    /// `x(plus) - x(minus)`, for two different columns that exist.
    pub fn difference(plus: usize, minus: usize) -> Self {
        let mut row = Self { rising: 1 << plus, falling: 1 << minus, ..Self::default() };
        (row.coefficients[plus], row.coefficients[minus]) = (1, -1);
        row
    }

    /// Gives a coefficient to a column that has none yet.
    #[inline]
    pub fn set(&mut self, column: usize, coefficient: i64) -> Quick<()> {
        if coefficient.unsigned_abs() > i16::MAX as u64 {
            return Err(Undecided);
        }
        *self.coefficients.get_mut(column).ok_or(Undecided)? = coefficient as i16;
        self.rising |= u32::from(coefficient > 0) << column;
        self.falling |= u32::from(coefficient < 0) << column;
        Ok(())
    }

    #[inline]
    pub fn coefficient(&self, column: usize) -> i64 {
        self.coefficients[column].into()
    }

    /// The columns that it involves.
    #[inline]
    pub fn mask(&self) -> u32 {
        self.rising | self.falling
    }

    /// The highest of them.
    #[inline]
    pub(super) fn top(&self) -> Option<usize> {
        self.mask().checked_ilog2().map(|column| column as usize)
    }

    pub fn as_constant(&self) -> Option<i128> {
        (self.mask() == 0).then_some(self.constant)
    }

    #[inline]
    pub fn plus(mut self, number: i32) -> Self {
        self.constant += i128::from(number);
        self
    }

    #[inline]
    pub fn negated(&self) -> Self {
        let mut coefficients = self.coefficients;
        for coefficient in &mut coefficients {
            *coefficient = coefficient.wrapping_neg();
        }
        Self { rising: self.falling, falling: self.rising, constant: -self.constant, coefficients }
    }

    /// `-self - 1`, which is non-negative exactly where `self` is negative.
    #[inline]
    pub fn complement(&self) -> Self {
        self.negated().plus(-1)
    }

    /// `self * own + other * factor`, for factors that are coefficients.
    #[inline]
    pub fn combined(&self, own: i64, other: &Self, factor: i64) -> Quick<Self> {
        let constant = self.constant * i128::from(own) + other.constant * i128::from(factor);
        let mut sum = Self::number(constant)?;
        for at in columns_in(self.mask() | other.mask()) {
            sum.set(at, self.coefficient(at) * own + other.coefficient(at) * factor)?;
        }
        Ok(sum)
    }

    /// It without the term of `column`.
    pub(super) fn without(mut self, column: usize) -> Self {
        self.coefficients[column] = 0;
        self.rising &= !(1 << column);
        self.falling &= !(1 << column);
        self
    }

    /// The same with each column `x` moved to `to(x)`. No two may meet there.
    pub fn moved(&self, to: impl Fn(usize) -> usize) -> Quick<Self> {
        let mut row = Self::number(self.constant)?;
        columns_in(self.mask()).try_for_each(|at| row.set(to(at), self.coefficient(at)))?;
        Ok(row)
    }

    /// The greatest common divisor of the coefficients; 0 if there are none.
    #[inline]
    pub(super) fn content(&self) -> i16 {
        let mut all = 0;
        for at in columns_in(self.mask()) {
            let mut next = self.coefficients[at].abs();
            if next == 1 {
                return 1;
            }
            while next != 0 {
                (all, next) = (next, all % next);
            }
        }
        all
    }

    /// `self >= 0` in lowest terms: `2i - 3 >= 0` becomes `i - 2 >= 0`.
    #[inline]
    pub(super) fn tightened(mut self) -> Self {
        let content = self.content();
        if content > 1 {
            columns_in(self.mask()).for_each(|at| self.coefficients[at] /= content);
            self.constant = self.constant.div_euclid(content.into());
        }
        self
    }

    /// Whether the two differ at most in their constants.
    #[inline]
    pub(super) fn is_parallel(&self, other: &Self) -> bool {
        (self.rising, self.falling) == (other.rising, other.falling)
            && columns_in(self.mask()).all(|at| self.coefficients[at] == other.coefficients[at])
    }

    /// Whether their sum is a constant.
    #[inline]
    pub(super) fn is_opposite(&self, other: &Self) -> bool {
        (self.rising, self.falling) == (other.falling, other.rising)
            && columns_in(self.mask()).all(|at| self.coefficients[at] == -other.coefficients[at])
    }
}
