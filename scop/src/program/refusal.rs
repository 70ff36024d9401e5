//! Why dependences are not given, or a nest is left alone.

use std::fmt;

use isl_safe::ErrorKind;

use super::{MAX_ACCESSES, MAX_BLOCKS};
use crate::Reason;
use crate::ir::{Block, Function, Value};

/// Why a request has no answer that is certain to be right. It holds no ISL object, so it can
/// leave its thread.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Refusal {
    /// The block heads no loop.
    NotALoop(Block),
    /// The nest has no exact model: the reason and message of its [`Rejection`](crate::Rejection).
    NotModelled(Reason, String),
    /// The new loops cannot reproduce where this block goes next.
    Control(Block),
    /// The bounds or the run-time test need this value, and computing it before the nest could trap
    /// or give another result.
    Unavailable(Value),
    /// For no parameters do the model's assumptions hold and the nest end.
    NeverValid,
    /// No limit on the parameters keeps the bounds within 64 bits and the test within 128.
    TooWide,
    /// The new loops would count through long runs of iterations that do nothing.
    Sparse,
    /// It is past [`MAX_ACCESSES`] or [`MAX_BLOCKS`].
    TooLarge,
    /// A permutation's loops do not lie directly inside one another in the nest, or a program's nests
    /// not side by side.
    NoSuchLoops,
    /// The order would reverse the dependence that is described here.
    /// [`Program::check`](super::Program::check) and [`Nest::legality`](crate::depend::Nest::legality)
    /// give its pairs.
    Illegal(String),
    /// The text holds this construct, which the rewriter cannot carry over.
    Text(&'static str),
    /// ISL's budget ran out.
    Budget,
    /// ISL failed or was cancelled.
    Failed(crate::Error),
    /// The schedule is not one of this program's instances.
    Malformed(ScheduleFault),
    /// The schedule needs temporary arrays that are past
    /// [`MAX_TEMPORARY_ELEMENTS`](crate::codegen::MAX_TEMPORARY_ELEMENTS) for all parameters.
    TemporariesTooLarge,
}

/// Why a schedule does not give each of a program's instances exactly one place. Statements are named
/// by their tuples, and sets are in ISL's notation.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ScheduleFault {
    /// It orders this tuple, such as `S[i0, i1]`, and no statement has that name and that many
    /// counters.
    #[error("the schedule has a statement that the program does not: {0}")]
    ForeignStatement(String),
    /// It depends on a parameter that the program does not have.
    #[error("the schedule has a parameter that the program does not: {0}")]
    ForeignParameter(String),
    /// It does not run some instances.
    #[error("the schedule drops instances of {statement}: {instances}")]
    #[non_exhaustive]
    Drops {
        /// Whose.
        statement: String,
        /// Which.
        instances: String,
    },
    /// It runs some instances more than once.
    #[error("the schedule repeats instances of {statement}: {instances}")]
    #[non_exhaustive]
    Repeats {
        /// Whose.
        statement: String,
        /// Which.
        instances: String,
    },
    /// It has a node of this type, which says more than an order: a context, guard, extension or
    /// expansion.
    #[error("the schedule has a node of type {0}, which says more than an order")]
    Node(&'static str),
}

impl From<ScheduleFault> for Refusal {
    fn from(fault: ScheduleFault) -> Self {
        Self::Malformed(fault)
    }
}

impl Refusal {
    /// A name for its kind that never changes.
    pub fn code(&self) -> &'static str {
        match self {
            Self::NotALoop(_) => "not-a-loop",
            Self::NotModelled(..) => "not-modelled",
            Self::Control(_) => "control",
            Self::Unavailable(_) => "unavailable",
            Self::NeverValid => "never-valid",
            Self::TooWide => "too-wide",
            Self::Sparse => "sparse",
            Self::TooLarge => "too-large",
            Self::NoSuchLoops => "no-such-loops",
            Self::Illegal(_) => "illegal",
            Self::Text(_) => "text",
            Self::Budget => "budget",
            Self::Failed(_) => "failed",
            Self::Malformed(_) => "malformed",
            Self::TemporariesTooLarge => "temporaries-too-large",
        }
    }

    /// Fails if it comes from the caller's cancellation or budget.
    pub(crate) fn unless_interrupted(self, ctx: &isl_safe::Context) -> Result<Self, crate::Error> {
        match self {
            Self::Failed(crate::Error::Isl(error)) if error.kind() == ErrorKind::Cancelled => {
                Err(error.into())
            }
            // The smallest piece of work fails in the same way if the caller's budget is spent.
            Self::Budget => Ok(isl_safe::Space::params_alloc(ctx, 0).map(|_| self)?),
            _ => Ok(self),
        }
    }

    /// Its message, with the name of the block or value to blame.
    pub fn describe(&self, f: &Function) -> String {
        match self {
            Self::NotALoop(block) | Self::Control(block) => {
                format!("{self}: {}", f.block_name(*block))
            }
            Self::Unavailable(value) => format!("{self}: {}", f.value_label(*value)),
            _ => self.to_string(),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotALoop(_) => f.write_str("the block heads no loop"),
            Self::NotModelled(_, why) => write!(f, "the nest has no exact model: {why}"),
            Self::Control(_) => f.write_str("new loops cannot reproduce a block's branch"),
            Self::Unavailable(_) => f.write_str("a value cannot be computed before the nest"),
            Self::NeverValid => f.write_str("the model holds for no run of the nest that ends"),
            Self::TooWide => f.write_str("the bounds or the run-time test could overflow"),
            Self::Sparse => f.write_str("the new loops would have long runs of idle iterations"),
            Self::TooLarge => {
                write!(f, "there are more than {MAX_ACCESSES} accesses or {MAX_BLOCKS} blocks")
            }
            Self::NoSuchLoops => f.write_str("the loops do not lie directly inside one another"),
            Self::Illegal(witness) => write!(f, "the order would reverse {witness}"),
            Self::Text(what) => write!(f, "the rewriter cannot carry over {what}"),
            Self::Budget => f.write_str("it takes more ISL operations than the budget allows"),
            Self::Failed(error) => error.fmt(f),
            Self::Malformed(fault) => fault.fmt(f),
            Self::TemporariesTooLarge => f.write_str("the temporary arrays would be too large"),
        }
    }
}

impl std::error::Error for Refusal {}

impl From<isl_safe::Error> for Refusal {
    fn from(error: isl_safe::Error) -> Self {
        match error.kind() {
            ErrorKind::Budget => Self::Budget,
            _ => Self::Failed(error.into()),
        }
    }
}

impl From<crate::Error> for Refusal {
    fn from(error: crate::Error) -> Self {
        match error {
            crate::Error::Isl(error) => error.into(),
            other => Self::Failed(other),
        }
    }
}
