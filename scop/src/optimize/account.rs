//! What the optimiser did with each nest, or why it did nothing.

use std::fmt;

use super::Change;
use crate::codegen::Test;
use crate::ir::Block;
use crate::program::Refusal;

/// What [`optimize`](super::optimize) made of one nest, or of several that follow each other.
#[derive(Clone, Debug)]
pub struct Account {
    pub(super) headers: Vec<Block>,
    pub(super) decision: Decision,
}

impl Account {
    pub(crate) fn skipped(header: Block, why: Skip) -> Self {
        Self { headers: vec![header], decision: Decision::Skipped(why) }
    }

    /// The header of each nest's outermost loop. There is at least one.
    pub fn headers(&self) -> &[Block] {
        &self.headers
    }

    /// What was done.
    pub fn decision(&self) -> &Decision {
        &self.decision
    }
}

/// What was done with some nests. Unless they were rewritten, those inside may have accounts too.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Decision {
    /// They have new code.
    #[non_exhaustive]
    Rewritten {
        /// How it differs from the old.
        changes: Vec<Change>,
        /// How many times as fast the cost model expects it to be, on large arrays and one thread.
        gain: f64,
        /// The run-time tests in front of it.
        tests: Vec<Test>,
    },
    /// No legal order is expected to be clearly faster.
    #[non_exhaustive]
    Kept {
        /// That of the best one.
        gain: f64,
    },
    /// It was not modelled, since nothing could come of that.
    Skipped(Skip),
    /// It could not be modelled, planned or built.
    Refused(Refusal),
}

/// Why a loop is not worth a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Skip {
    /// It has a call, or a volatile or atomic access, that nothing may move across.
    Barrier,
    /// It is a single loop with no check to remove and no neighbour to fuse with.
    Single,
    /// Data decides when it ends, or whether one of its checks fails.
    Data,
    /// None of its innermost loops has a count and works on numbers in memory.
    NoKernel,
    /// It works on vectors already.
    Vectorized,
    /// Its function is to be kept small or unoptimised.
    Unwanted,
}

impl Skip {
    /// A name for it that never changes.
    pub fn code(self) -> &'static str {
        match self {
            Self::Barrier => "barrier",
            Self::Single => "single",
            Self::NoKernel => "no-kernel",
            Self::Data => "data",
            Self::Vectorized => "vectorized",
            Self::Unwanted => "unwanted",
        }
    }
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Barrier => "it has a call or an access that nothing may move across",
            Self::Single => "it is a single loop with no check to remove",
            Self::Data => "data decides when it ends",
            Self::NoKernel => "no counted innermost loop works on arrays of numbers",
            Self::Vectorized => "it works on vectors already",
            Self::Unwanted => "its function is to be kept small or unoptimised",
        })
    }
}
