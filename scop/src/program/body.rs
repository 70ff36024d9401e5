//! The code of one statement, as steps that a front end carries out in its own IR.

use super::Expr;
use crate::Induction;
use crate::ir::{Block, Value};

/// A mutable local variable that carries values from one [`Body`] to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable {
    pub(crate) like: Value,
    pub(crate) initial: bool,
}

impl Variable {
    /// A value that it holds, and whose type it has.
    pub fn like(self) -> Value {
        self.like
    }

    /// The parameter of the nest's header whose value on entry it starts with.
    pub fn initial(self) -> Option<Value> {
        self.initial.then_some(self.like)
    }
}

/// A statement, with the blocks that are copied along with it.
#[derive(Clone, Debug)]
pub struct Body {
    pub(crate) pieces: Vec<Piece>,
}

impl Body {
    /// Its blocks. It starts at the first, and each stands after its immediate dominator.
    ///
    /// With one piece it is straight code. With more, each ends in a copy of its block's terminator
    /// if [`Piece::branches`], in which an edge to the first block or to one that is not listed
    /// ends the body.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }
}

/// The new code for one block.
///
/// A step that names a value needs its latest copy, made in this piece or one that dominates it. A
/// value from outside the nest stands for itself.
#[derive(Clone, Debug)]
pub struct Piece {
    pub(crate) block: Block,
    pub(crate) params: Vec<Value>,
    pub(crate) steps: Vec<Step>,
    pub(crate) branches: bool,
}

impl Piece {
    /// The old block.
    pub fn block(&self) -> Block {
        self.block
    }

    /// Those of the block's parameters that the copy has too, with copies of their arguments.
    pub fn params(&self) -> &[Value] {
        &self.params
    }

    /// What it does.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Whether it ends in a copy of the block's terminator. If not, it ends the body.
    pub fn branches(&self) -> bool {
        self.branches
    }
}

/// One operation of a [`Piece`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Step {
    /// Copies an instruction, with the copies of its operands. See [`Plan::voids_flags`](crate::codegen::Plan::voids_flags). It may get
    /// several copies, so leave the nest alone if it is one that must not be duplicated.
    Copy(Value),
    /// Makes the copy of an induction from its formula and the old counter at this depth, with
    /// wrapping. Freeze the values of its step: the first iteration does not depend on them.
    Induction(Induction, usize),
    /// Makes the copy of a block parameter: the expression, cut or sign-extended to its width.
    Affine(Value, Expr),
    /// Makes the copy of a value by reading the variable at this position.
    Read(Value, usize),
    /// Writes a value to the variable at this position.
    Write(Value, usize),
    /// Makes the copy of a value by loading it from the address of a store.
    Load {
        /// What is loaded.
        value: Value,
        /// The store whose address and size the load has. See [`Plan::alignment_sources`](crate::codegen::Plan::alignment_sources).
        store: Value,
    },
    /// Copies a store, with another value to store. See [`Plan::alignment_sources`](crate::codegen::Plan::alignment_sources).
    Store {
        /// What is stored.
        value: Value,
        /// The store.
        store: Value,
    },
    /// Makes the copy of a value by reading an element of a
    /// [`Temporary`](crate::codegen::Temporary).
    ReadElement {
        /// What is read.
        value: Value,
        /// The position of the variable that the temporary stands for.
        variable: usize,
        /// Which element, from 0, as a function of the old counters.
        index: Expr,
    },
    /// Writes a value to an element of a [`Temporary`](crate::codegen::Temporary).
    WriteElement {
        /// What is written.
        value: Value,
        /// The position of the variable that the temporary stands for.
        variable: usize,
        /// Which element, from 0, as a function of the old counters.
        index: Expr,
    },
}
