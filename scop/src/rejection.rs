//! The reasons for which a loop has no exact model. Every stage of the analysis can give one.

use crate::ids::{Block, Value};

macro_rules! reasons {
    ($($variant:ident $code:literal $text:literal,)*) => {
        /// The kind of a [`Rejection`](crate::Rejection).
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Reason {
            $(#[doc = concat!("The instruction ", $text, ".")] $variant,)*
        }

        impl Reason {
            /// A name for it that never changes.
            pub fn code(self) -> &'static str {
                match self {
                    $(Self::$variant => $code,)*
                }
            }

            pub(crate) fn text(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }
        }
    };
}

reasons! {
    DataDependent "data-dependent" "is read from memory that may differ between iterations",
    OpaqueValue "opaque-value" "is the result of a call or of an operation that is not modelled",
    NonAffine "non-affine" "is not an affine function of the counters and parameters",
    NonAffineRecurrence "non-affine-recurrence" "does not advance by a fixed step",
    DataDependentChoice "data-dependent-choice" "is chosen by a branch that is not modelled",
    InnerLoop "inner-loop" "depends on a loop that has no trip count",
    OpaqueBranch "opaque-branch" "takes an edge that no condition decides",
    Irreducible "irreducible" "closes a cycle that has more than one entry",
    TooWide "too-wide" "needs numbers of more than 128 bits",
    TooDeep "too-deep" "has more than 32 levels of loops below it",
    TooComplex "too-complex" "has too many cases",
    Budget "budget" "takes more ISL operations than the budget allows",
    IslError "isl-error" "made ISL fail",
    NoClosedForm "no-closed-form" "has no closed-form count, and ISL is not allowed to count it",
    SeveralBackEdges "several-back-edges" "has more than one back edge",
    SeveralExits "several-exits" "does not have exactly one exiting block",
    UnsupportedExit "unsupported-exit" "is not a branch on a constant or an integer comparison",
    VariantBound "variant-bound" "is compared with a counter but is not invariant in the region",
    NonAffineCount "non-affine-count" "has a count that is computable but not affine",
    PatchInexact "patch-inexact" "gets a set from the patch that differs from what runs",
    NeverValid "never-valid" "is entered only in runs that were assumed away, lest a value wrap or a check fail",
}

/// The instruction that a [`Rejection`](crate::Rejection) blames.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Culprit {
    /// An instruction or a block parameter.
    Value(Value),
    /// A block's terminator.
    Terminator(Block),
    /// A loop as a whole, by its header.
    Loop(Block),
}

/// A reason, and what it applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cause {
    pub reason: Reason,
    pub culprit: Culprit,
}

impl Cause {
    /// Whether a simpler model of the same loop might succeed.
    pub fn is_cost(self) -> bool {
        matches!(self.reason, Reason::Budget | Reason::TooComplex | Reason::IslError)
    }
}

impl Reason {
    pub(crate) fn at(self, value: Value) -> Cause {
        Cause { reason: self, culprit: Culprit::Value(value) }
    }

    pub(crate) fn at_branch(self, block: Block) -> Cause {
        Cause { reason: self, culprit: Culprit::Terminator(block) }
    }

    pub(crate) fn at_loop(self, header: Block) -> Cause {
        Cause { reason: self, culprit: Culprit::Loop(header) }
    }
}
