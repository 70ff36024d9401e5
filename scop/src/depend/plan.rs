//! What a front end needs to build a nest's new loops in its own IR.

use isl_safe::{AstNode, Schedule};

use super::{Expr, Test};
use crate::Induction;
use crate::ir::cfg::Edge;
use crate::ir::{Block, Value};

/// A program that does what a nest does, in a new order.
///
/// On the edges into the nest's header:
///
/// 1. Copy the [`prologue`](Self::prologue), and freeze each of the [`inputs`](Self::inputs).
/// 2. Evaluate the [`tests`](Self::tests) in turn, and enter the old nest at the first that is 0.
/// 3. Set the [`variables`](Self::variables) that have an initial value.
/// 4. Run the [`root`](Self::root).
/// 5. Read the [`results`](Self::results), and take one of the [`exits`](Self::exits).
///
/// Outside the tests, every [`Expr`] fits 64 bits with a sign.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(super) header: Block,
    pub(super) blocks: Vec<Block>,
    pub(super) schedule: Schedule,
    pub(super) ast: AstNode,
    pub(super) prologue: Vec<Value>,
    pub(super) inputs: Vec<Value>,
    pub(super) tests: Vec<Test>,
    pub(super) variables: Vec<Variable>,
    pub(super) root: Node,
    pub(super) bodies: Vec<Body>,
    pub(super) reordered: Vec<Value>,
    /// The loads and stores of each array.
    pub(super) arrays: Vec<Vec<Value>>,
    pub(super) results: Vec<(Value, usize)>,
    pub(super) exits: Vec<(Edge, Expr)>,
}

impl Plan {
    /// The header of the old nest.
    pub fn header(&self) -> Block {
        self.header
    }

    /// The blocks of the old nest. They stay only if there are tests.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// The new order of the statements that have a [`Body`].
    pub fn schedule(&self) -> &Schedule {
        &self.schedule
    }

    /// ISL's AST for the schedule, from which [`root`](Self::root) was made. That may go on to
    /// run single instances, which compute results.
    pub fn ast(&self) -> &AstNode {
        &self.ast
    }

    /// Instructions of the nest that give the same result each time and cannot trap before it. They
    /// may have stood under a guard, so their copies must make no promise.
    pub fn prologue(&self) -> &[Value] {
        &self.prologue
    }

    /// The values that an [`Expr::Input`] names. One that the old nest never uses may be poison.
    pub fn inputs(&self) -> &[Value] {
        &self.inputs
    }

    /// The conditions under which the new loops are right. Each relies on those before it.
    pub fn tests(&self) -> &[Test] {
        &self.tests
    }

    /// The variables that [`Step`]s refer to by position.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// The new loops.
    pub fn root(&self) -> &Node {
        &self.root
    }

    /// The code that [`Node::Run`] refers to by position.
    pub fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    /// Whether an instruction updates a reduction in a new order. Its copy must make no promise
    /// about its operands or result, such as not overflowing.
    pub fn voids_flags(&self, instruction: Value) -> bool {
        self.reordered.contains(&instruction)
    }

    /// Loads and stores, of which the old nest runs at least one at each address that a
    /// [`Step::Load`] or [`Step::Store`] takes from `store`. The step has the least of their
    /// alignments: `store` itself may not run there.
    pub fn alignment_sources(&self, store: Value) -> &[Value] {
        self.arrays.iter().find(|array| array.contains(&store)).map_or(&[], Vec::as_slice)
    }

    /// The nest's values that are used after it, each with the variable that then holds it. A
    /// variable is left unset if the exit that is taken does not need it.
    pub fn results(&self) -> &[(Value, usize)] {
        &self.results
    }

    /// The edges out of the nest. Take the first whose condition is not 0; the last one's is 1.
    pub fn exits(&self) -> &[(Edge, Expr)] {
        &self.exits
    }
}

/// A mutable local variable that carries values from one [`Body`] to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable {
    pub(super) like: Value,
    pub(super) initial: bool,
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

/// The control flow of the new loops.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Node {
    /// One after another.
    Sequence(Vec<Node>),
    /// `for (c = start; c < end; c += step) body`, where `c` is the next [`Expr::Counter`].
    For {
        /// The first value.
        start: Expr,
        /// The bound, which is not reached. It does not depend on `c`.
        end: Expr,
        /// A positive number.
        step: i64,
        /// What is repeated.
        body: Box<Node>,
    },
    /// The first node if the condition is not 0, and otherwise the second.
    If(Expr, Box<[Node; 2]>),
    /// One instance of a body.
    Run {
        /// Its position in [`Plan::bodies`].
        body: usize,
        /// The counters of the old loops around it, outermost first.
        counters: Vec<Expr>,
    },
}

/// A statement, with the blocks that are copied along with it.
#[derive(Clone, Debug)]
pub struct Body {
    pub(super) pieces: Vec<Piece>,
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
    pub(super) block: Block,
    pub(super) params: Vec<Value>,
    pub(super) steps: Vec<Step>,
    pub(super) branches: bool,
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
    /// Copies an instruction, with the copies of its operands. See [`Plan::voids_flags`]. It may get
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
        /// The store whose address and size the load has. See [`Plan::alignment_sources`].
        store: Value,
    },
    /// Copies a store, with another value to store. See [`Plan::alignment_sources`].
    Store {
        /// What is stored.
        value: Value,
        /// The store.
        store: Value,
    },
}
