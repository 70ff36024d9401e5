//! Failures of a whole call. A loop that cannot be modelled is a `Rejection`, not one of these.

/// Why a call gave no result.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// ISL failed outside any region, was cancelled, or exhausted a budget that the caller set.
    #[error(transparent)]
    Isl(#[from] isl_safe::Error),
    /// The block is not the header of a natural loop.
    #[error("the block does not head a loop")]
    NotALoop,
    /// The operands of a question are not integers of one type that are defined before the loop.
    #[error("the operands are not integers of one type that are defined before the loop")]
    BadOperands,
    /// No value was given for this parameter.
    #[error("no value for the parameter {0}")]
    MissingParameter(String),
    /// The parameters cannot have the values given.
    #[error("the values lie outside the parameters' types or declared ranges")]
    OutsideContext,
    /// The model promises nothing for the values given.
    #[error("the values lie outside the set for which the model is valid")]
    OutsideValid,
}
