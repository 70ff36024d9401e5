//! Scalar evolution: values and conditions as piecewise affine functions of counters and
//! parameters.
//!
//! An [`Evaluator`] works on demand, on a [domain](Domains) whose facts remove cases. It is
//! optimistic: it guesses that values do not wrap and that recurrences have a simple closed form,
//! and records a proof obligation for each guess. Once a nest's domains stand,
//! [`Evaluator::verify`] checks the obligations on those domains. That is a proof by induction over
//! the execution: the first guess to fail would do so at an instance that the model, right until
//! then, contains.
//!
//! All that rests on a guess is in an [`Attempt`], which joins the [`RegionState`] or is dropped.

mod arithmetic;
mod attempt;
mod bitwise_conditions;
mod candidates;
mod chunks;
mod condition;
mod control;
mod domain;
mod evaluator;
mod freeze;
mod guesses;
mod header;
mod lookup;
mod machine;
mod memo;
mod obligations;
mod offset;
mod phi;
mod recurrence;
mod remainder;
mod select;
mod shifts;
mod solution;
mod strides;
#[cfg(test)]
mod tests;
mod value;
mod wrap;

pub(crate) use attempt::{Attempt, Policy, RegionState};
pub(crate) use control::{Last, LoopEntry, TripCount};
pub(crate) use domain::{Condition, Constraints, DomainId, Domains, Inexactness};
pub(crate) use evaluator::{Assumptions, Evaluator, Verdict};
pub(crate) use freeze::SurvivingFreezes;
pub(crate) use guesses::{GuessKey, Guesses};
pub(crate) use lookup::Lookup;
pub(crate) use machine::Machine;
pub(crate) use obligations::Span;
pub(crate) use offset::Limit;
pub use recurrence::Induction;
pub(crate) use recurrence::inductions;
pub(crate) use solution::{Solution, is_self_contained};
pub(crate) use value::{Reading, value_of};
pub(crate) use wrap::Window;

use crate::presburger;
use crate::rejection::Cause;

/// Why a step gave no result.
#[derive(Clone, Debug)]
pub(crate) enum Stop {
    /// The value is not modelled. Whatever depends on it is not exact.
    Unknown(Cause),
    /// The stack is deep: evaluate this first, then try again.
    Deep(memo::Request),
    /// One guess after another was refuted.
    TooManyGuesses,
    /// A set or a function could not be built.
    Set(presburger::Error),
}

impl From<presburger::Error> for Stop {
    fn from(error: presburger::Error) -> Self {
        Self::Set(error)
    }
}

impl From<isl_safe::Error> for Stop {
    fn from(error: isl_safe::Error) -> Self {
        Self::Set(error.into())
    }
}

impl From<Cause> for Stop {
    fn from(cause: Cause) -> Self {
        Self::Unknown(cause)
    }
}

pub(crate) type Outcome<T> = Result<T, Stop>;

/// Tells a value that is not modelled, which the caller can work around, from a failure.
pub(crate) fn modelled<T>(outcome: Outcome<T>) -> Outcome<Result<T, Cause>> {
    match outcome {
        Ok(value) => Ok(Ok(value)),
        Err(Stop::Unknown(cause)) => Ok(Err(cause)),
        Err(stop) => Err(stop),
    }
}
