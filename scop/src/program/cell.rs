//! The words for an access and a dependence: what is touched, where, and how.

use std::fmt;

use crate::Scop;
use crate::ir::{Block, Function, Op, Value};

/// Which of two accesses write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// The sink reads what the source wrote.
    Flow,
    /// The sink overwrites what the source read.
    Anti,
    /// The sink overwrites what the source wrote.
    Output,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Flow => "flow",
            Self::Anti => "anti",
            Self::Output => "output",
        })
    }
}

/// What both ends of a dependence touch. Arrays are positions in [`Scop::arrays`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cell {
    /// An element of an array.
    Array(usize),
    /// Memory that two arrays share, if they overlap.
    Overlap(usize, usize),
    /// C's `errno`, which a call at one end may set, if the array at the other end is that.
    Errno(usize),
    /// Any memory: the base of one end is not known.
    Memory,
    /// A value of the function.
    Scalar(Value),
    /// Nothing but their order: one end may do I/O, synchronise or not return.
    Order,
}

impl Cell {
    /// It in words, such as `%a` or `an overlap of %a and %b`.
    pub fn describe(self, f: &Function, scop: &Scop) -> String {
        let base = |at: usize| scop.arrays().get(at).map(|array| f.value_label(array.base()));
        let base = |at| base(at).unwrap_or_default();
        match self {
            Self::Array(array) => base(array),
            Self::Overlap(a, b) => format!("an overlap of {} and {}", base(a), base(b)),
            Self::Errno(array) => format!("an overlap of {} and errno", base(array)),
            Self::Memory => "unknown memory".into(),
            Self::Scalar(value) => f.value_label(value),
            Self::Order => "the order of side effects".into(),
        }
    }
}

/// One end of a dependence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    pub(crate) block: Block,
    pub(crate) instruction: Option<Value>,
}

impl Site {
    /// The statement's block.
    pub fn block(self) -> Block {
        self.block
    }

    /// The instruction or block parameter. `None` is the end of the block: its branch, and the
    /// values that its edges pass on.
    pub fn instruction(self) -> Option<Value> {
        self.instruction
    }

    /// It in words, such as `the store in body (line 12)`.
    pub fn describe(self, f: &Function) -> String {
        let block = f.block_name(self.block);
        let Some(value) = self.instruction else { return format!("the end of {block}") };
        let what = match f.op(value) {
            Op::Store { .. } => "the store".into(),
            _ if f.value_name(value).is_empty() => "an instruction".into(),
            _ => f.value_label(value),
        };
        match f.value_location(value).line() {
            Some(line) => format!("{what} in {block} (line {line})"),
            None => format!("{what} in {block}"),
        }
    }
}
