//! Affine functions of a statement's counters, in machine integers.

use isl_safe::{Aff, DimType, LocalSpace, PwAff, Result, Space, Val};
use smallvec::{SmallVec, smallvec};

pub(crate) type Coefficients = SmallVec<[i64; 6]>;

/// The largest coefficient of an axis. Loops start at a few times an outer counter, if at all.
const MAX_COEFFICIENT: i64 = 4;

/// `2 * c0 + c1 - 1` has the coefficients 2 and 1, and the constant -1.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Affine {
    pub coefficients: Coefficients,
    pub constant: i64,
}

impl Affine {
    pub fn zero(depth: usize) -> Self {
        Self { coefficients: smallvec![0; depth], constant: 0 }
    }

    pub fn counter(depth: usize, at: usize) -> Self {
        let mut counter = Self::zero(depth);
        counter.coefficients[at] = 1;
        counter
    }

    /// A loop's axis without its parameters, if it is the counter `at` plus small multiples of the
    /// outer ones: `c0 + c1` for the inner loop of `for i in 0..n { for j in i + m..n }`.
    pub fn of_axis(axis: &PwAff, at: usize) -> Result<Option<Self>> {
        let [(_, piece)] = &Vec::from_iter(axis.pieces()?)[..] else { return Ok(None) };
        let mut found = Self::zero(piece.dim(DimType::In)?);
        for (position, coefficient) in found.coefficients.iter_mut().enumerate() {
            match piece.coefficient_val(DimType::In, position)?.to_i64() {
                Ok(number) if number.unsigned_abs() <= MAX_COEFFICIENT as u64 => {
                    *coefficient = number
                }
                _ => return Ok(None),
            }
        }
        Ok((piece.dim(DimType::Div)? == 0 && found.coefficients[at] == 1).then_some(found))
    }

    /// `self + factor * other`.
    pub fn plus(mut self, factor: i64, other: &Self) -> Self {
        let terms = self.coefficients.iter_mut().zip(&other.coefficients);
        terms.for_each(|(own, other)| *own += factor * other);
        self.constant += factor * other.constant;
        self
    }

    /// It on a space of sets.
    pub fn on(&self, space: Space) -> Result<Aff> {
        let ctx = space.ctx();
        let number = |number: i64| Val::from_i128(&ctx, number.into());
        let mut aff = Aff::zero_on_domain(LocalSpace::from_space(space)?)?;
        for (at, &coefficient) in self.coefficients.iter().enumerate().filter(|term| *term.1 != 0) {
            aff = aff.set_coefficient_val(DimType::In, at, number(coefficient)?)?;
        }
        aff.set_constant_val(number(self.constant)?)
    }
}

/// For each axis, how far each counter moves in one step along it while the other axes stay. With the
/// axes `c0` and `c0 + c1`, those are `(1, -1)` and `(0, 1)`.
pub(crate) fn steps(axes: &[Affine]) -> Vec<Coefficients> {
    let step = |along: usize| {
        let mut moves: Coefficients = smallvec![0; axes.len()];
        moves[along] = 1;
        for inner in along + 1..axes.len() {
            moves[inner] =
                -(0..inner).map(|at| axes[inner].coefficients[at] * moves[at]).sum::<i64>();
        }
        moves
    };
    (0..axes.len()).map(step).collect()
}
