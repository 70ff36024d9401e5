//! How a block ends.

use super::{Block, Value};

/// An edge: a block, and a value for each of its parameters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    block: Block,
    arguments: Box<[Value]>,
}

impl Target {
    /// An edge to `block`.
    pub fn new(block: Block, arguments: impl Into<Box<[Value]>>) -> Self {
        Self { block, arguments: arguments.into() }
    }

    /// Where it leads.
    pub fn block(&self) -> Block {
        self.block
    }

    /// The values of the block's parameters on this edge.
    pub fn arguments(&self) -> &[Value] {
        &self.arguments
    }
}

impl From<Block> for Target {
    fn from(block: Block) -> Self {
        Self::new(block, [])
    }
}

/// How a block ends.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Terminator {
    /// Always takes its edge.
    Jump(Target),
    /// Takes the first edge if the condition holds, and otherwise the second.
    Branch(Value, [Target; 2]),
    /// Takes the edge of the case that equals the value. There is one edge for each case and then
    /// one for all other values.
    Switch(Value, Box<[i128]>, Box<[Target]>),
    /// Takes the first edge when the block's last instruction returns, the second when it unwinds.
    Invoke([Target; 2]),
    /// Leaves the function.
    Return(Option<Value>),
    /// Control does not go on: the block panics, aborts or never runs.
    Unreachable,
    /// Takes any of its edges, or leaves the function if it has none; with the values that it uses.
    Opaque(Box<[Value]>, Box<[Target]>),
}

impl Terminator {
    /// Its edges, in order.
    pub fn targets(&self) -> &[Target] {
        match self {
            Self::Jump(target) => std::slice::from_ref(target),
            Self::Branch(_, targets) | Self::Invoke(targets) => targets,
            Self::Switch(_, _, targets) | Self::Opaque(_, targets) => targets,
            Self::Return(_) | Self::Unreachable => &[],
        }
    }

    /// The values that it uses, other than the arguments of its edges.
    pub fn operands(&self) -> &[Value] {
        match self {
            Self::Branch(value, _) | Self::Switch(value, ..) => std::slice::from_ref(value),
            Self::Return(value) => value.as_slice(),
            Self::Opaque(values, _) => values,
            Self::Jump(_) | Self::Invoke(_) | Self::Unreachable => &[],
        }
    }
}
