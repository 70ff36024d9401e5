//! The code of one statement, as steps that a front end carries out in its own IR.

use smallvec::{SmallVec, smallvec};

use super::Expr;
use crate::Induction;
use crate::ir::{Block, Function, Op, Value};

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

/// Where a [`Step`] reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Place {
    /// Wherever this instruction does.
    Instruction(Value),
    /// At the address of this store, with a value that the old code kept in a register.
    AddressOf(Value),
    /// In the variable at this position, or in its temporary.
    Variable(usize),
}

impl Step {
    /// Where it reads or writes, if it does. Any [`Copy`](Self::Copy) has a place.
    pub fn place(&self) -> Option<Place> {
        match *self {
            Self::Copy(value) => Some(Place::Instruction(value)),
            Self::Load { store, .. } | Self::Store { store, .. } => Some(Place::AddressOf(store)),
            Self::Read(_, variable)
            | Self::Write(_, variable)
            | Self::ReadElement { variable, .. }
            | Self::WriteElement { variable, .. } => Some(Place::Variable(variable)),
            Self::Induction(..) | Self::Affine(..) => None,
        }
    }

    /// The value that it makes a copy of, and those whose copies it needs.
    pub(crate) fn def_use(&self, f: &Function) -> (Option<Value>, SmallVec<[Value; 4]>) {
        let address = |store| f.op(store).operands().take(1);
        match *self {
            Self::Copy(value) => (Some(value), f.op(value).operands().collect()),
            Self::Induction(ref induction, _) => {
                let steps = induction.step().iter().map(|term| term.0);
                (Some(induction.value()), steps.chain([induction.start()]).collect())
            }
            Self::Affine(value, _) | Self::Read(value, _) | Self::ReadElement { value, .. } => {
                (Some(value), SmallVec::new())
            }
            Self::Write(value, _) | Self::WriteElement { value, .. } => (None, smallvec![value]),
            Self::Load { value, store } => (Some(value), address(store).collect()),
            Self::Store { value, store } => (None, address(store).chain([value]).collect()),
        }
    }

    /// The value that it stores, if it is a store or a write.
    pub(crate) fn stored(&self, f: &Function) -> Option<Value> {
        match *self {
            Self::Copy(store) if let Op::Store { value, .. } = *f.op(store) => Some(value),
            Self::Write(value, _)
            | Self::WriteElement { value, .. }
            | Self::Store { value, .. } => Some(value),
            _ => None,
        }
    }

    /// The value that it loads, if it is a load or a read.
    pub(crate) fn loaded(&self, f: &Function) -> Option<Value> {
        match *self {
            Self::Copy(value) => matches!(f.op(value), Op::Load { .. }).then_some(value),
            Self::Read(value, _) | Self::ReadElement { value, .. } | Self::Load { value, .. } => {
                Some(value)
            }
            _ => None,
        }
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
