//! A count, and how it relates to what a run does.

use isl_safe::{DimType, PwQPolynomial, Result, Val};

/// How a count relates to what a run does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Accuracy {
    /// It is the run's own number.
    Exact,
    /// The run has no more.
    AtMost,
    /// The run has no fewer. Only a footprint is bounded so, where an access may touch any element
    /// and others are certain.
    AtLeast,
}

/// A number of instances or of elements, from [`Counts`](crate::Counts).
#[derive(Clone, Debug)]
pub struct Count {
    function: PwQPolynomial,
    number: Option<Val>,
    accuracy: Accuracy,
}

impl Count {
    pub(super) fn new(function: PwQPolynomial, accuracy: Accuracy) -> Result<Self> {
        Ok(Self { number: constant(&function)?, function, accuracy })
    }

    /// The count. It is 0 outside its pieces, and infinite where a loop has no bound.
    pub fn function(&self) -> &PwQPolynomial {
        &self.function
    }

    /// The count, if the function is a plain constant: an integer, or infinity. At a point, all but
    /// the footprints of iterations are.
    pub fn number(&self) -> Option<&Val> {
        self.number.as_ref()
    }

    /// Whether it is exact or a bound.
    pub fn accuracy(&self) -> Accuracy {
        self.accuracy
    }
}

fn constant(function: &PwQPolynomial) -> Result<Option<Val>> {
    let mut pieces = function.pieces()?;
    let Some((set, value)) = pieces.next() else { return Val::zero(&function.ctx()).map(Some) };
    let varies = |kind| value.involves_dims(kind, 0, value.dim(kind)?);
    if pieces.next().is_some()
        || !set.plain_is_universe()?
        || varies(DimType::Param)?
        || varies(DimType::In)?
    {
        return Ok(None);
    }
    value.constant_val().map(Some)
}
