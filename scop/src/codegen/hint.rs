//! What the optimiser knows of its loops beyond their order.

use crate::program::Expr;
use crate::schedule::roles::Roles;

/// How to make a [`Node::Hinted`](super::Node::Hinted) fast. Building its body plainly is always right.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hint {
    /// The body is an innermost loop, and no two of its iterations touch one byte of memory or one
    /// element of a temporary that either writes: LLVM's `llvm.loop.parallel_accesses`.
    Independent,
    /// The body is an innermost loop that is not worth vectorising.
    Scalar,
    /// The body is a loop whose iterations may run at once. Each thread needs a copy of each variable
    /// that has no temporary, with its value. No value leaves the loop in one.
    #[non_exhaustive]
    Threads {
        /// It is 0 where the loop has too little work for that.
        worth: Expr,
        /// The positions of the variables of which, or of whose temporaries, each thread needs a copy
        /// into which no value comes.
        private: Vec<usize>,
    },
    /// The body holds one [`RegisterTile`](Self::RegisterTile). What that computes from its lanes and
    /// sums alone is the same in each of its runs, until the body ends.
    Panels,
    /// The body is a perfect nest around one statement: the sums, the rows and the lanes.
    RegisterTile(RegisterTile),
}

/// Loops to unroll and jam, so that what the statement updates stays in vector registers.
///
/// The sums' bounds depend on no row or lane, and all but the first have constant ones. The rows'
/// bounds depend on no sum, and each row has a lane. One row and lane pass values only to themselves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RegisterTile {
    pub(crate) rows: u32,
    pub(crate) vectors: u32,
    pub(crate) width: u32,
    /// The most iterations of the first sum.
    pub(crate) steps: u32,
    /// The bytes of all panels for one step of the sums.
    pub(crate) step_bytes: u64,
    /// Whether the last row has the lanes of all others. Otherwise the first has.
    pub(crate) widens: bool,
    pub(crate) roles: Roles,
}

impl RegisterTile {
    /// The most iterations of the second innermost loop.
    pub fn rows(&self) -> u32 {
        self.rows
    }

    /// The most iterations of the innermost loop.
    pub fn lanes(&self) -> u32 {
        self.vectors * self.width
    }

    /// The lanes in one vector.
    pub fn width(&self) -> u32 {
        self.width
    }
}
