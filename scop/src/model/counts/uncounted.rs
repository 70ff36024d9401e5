//! Why there is no count.

use isl_safe::ErrorKind;

use crate::ir::Value;

/// Why [`Counts`](crate::Counts) gives neither a count nor a bound.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Uncounted {
    /// The budget ran out: the count's own, or one that the caller set around it.
    #[error("the budget of ISL operations ran out")]
    Budget,
    /// This instruction may touch any element of the array, and nothing is certain to touch one.
    #[error("an access may touch any element")]
    AnyElement(Value),
    /// The point lies outside [`accesses_valid`](crate::Scop::accesses_valid).
    #[error("the values lie outside the set for which the accesses are valid")]
    OutsideAccessesValid,
    /// The statement, array, loop or point is not one of this region's.
    #[error("it belongs to another region")]
    Foreign,
    /// ISL failed, or was cancelled.
    #[error(transparent)]
    Isl(isl_safe::Error),
}

impl Uncounted {
    /// A word for it that never changes, such as `budget`.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Budget => "budget",
            Self::AnyElement(_) => "any-element",
            Self::OutsideAccessesValid => "outside-accesses-valid",
            Self::Foreign => "foreign",
            Self::Isl(_) => "isl-error",
        }
    }
}

impl From<isl_safe::Error> for Uncounted {
    fn from(error: isl_safe::Error) -> Self {
        if error.kind() == ErrorKind::Budget { Self::Budget } else { Self::Isl(error) }
    }
}
