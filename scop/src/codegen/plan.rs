//! What a front end needs to build new loops in its own IR.

use isl_safe::{AstNode, Schedule};

use super::stages::Stage;
use super::{AliasClasses, Hint, Temporary, Test};
use crate::ir::cfg::Edge;
use crate::ir::{Block, Value};
use crate::program::{Body, Expr, Variable};

/// Code that does what a nest or a program does, in a new order.
///
/// On the edges into the [`header`](Self::header), or in place of its terminator if the plan
/// [`starts_at_branch`](Self::starts_at_branch):
///
/// 1. Copy the [`prologue`](Self::prologue), and freeze each of the [`inputs`](Self::inputs).
/// 2. Evaluate the [`tests`](Self::tests) in turn, and enter the old code at the first that is 0.
///    After each, do step 1 for [its own prologue](Test::prologue) and [inputs](Test::inputs).
/// 3. Allocate the [`temporaries`](Self::temporaries), and enter the old code if that fails.
/// 4. Set the [`variables`](Self::variables) that have an initial value.
/// 5. Run the [`root`](Self::root), and free the temporaries.
/// 6. Read the [`results`](Self::results), and take one of the [`exits`](Self::exits).
///
/// Outside the tests, every [`Expr`] fits 64 bits with a sign. The plan of a
/// [`Nest`](crate::depend::Nest) never starts at a branch, and has no temporary.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(super) header: Block,
    pub(super) blocks: Vec<Block>,
    pub(super) schedule: Schedule,
    pub(super) ast: AstNode,
    /// What is computed before any test.
    pub(super) first: Stage,
    pub(super) tests: Vec<Test>,
    pub(super) variables: Vec<Variable>,
    pub(super) temporaries: Vec<Temporary>,
    pub(super) root: Node,
    pub(super) bodies: Vec<Body>,
    pub(super) reordered: Vec<Value>,
    pub(super) reassociated: Vec<Value>,
    pub(super) alias_classes: AliasClasses,
    /// The loads and stores of each array.
    pub(super) arrays: Vec<Vec<Value>>,
    pub(super) results: Vec<(Value, usize)>,
    pub(super) exits: Vec<(Edge, Expr)>,
}

impl Plan {
    /// The block through which the old code is entered.
    pub fn header(&self) -> Block {
        self.header
    }

    /// Whether the header is no loop's, but the block whose branch leads to several nests. It then
    /// keeps its instructions, is not one of the [`blocks`](Self::blocks), and can have an exit.
    pub fn starts_at_branch(&self) -> bool {
        self.blocks.first() != Some(&self.header)
    }

    /// The blocks of the old code. They stay only if the plan [`can_fall_back`](Self::can_fall_back).
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// Whether the old code can still run: there is a test, or a temporary that is not on the stack.
    pub fn can_fall_back(&self) -> bool {
        !self.tests.is_empty() || self.temporaries.iter().any(|own| !own.is_on_stack())
    }

    /// The new order of the statements that have a [`Body`].
    pub fn schedule(&self) -> &Schedule {
        &self.schedule
    }

    /// ISL's AST for the schedule, from which [`root`](Self::root) was made. That may go on to
    /// run single instances, which compute results. It is empty in a plan of
    /// [`optimize`](crate::optimize::optimize), whose loops come from several.
    pub fn ast(&self) -> &AstNode {
        &self.ast
    }

    /// Instructions of the nest that give the same result each time and cannot trap before it. They
    /// may have stood under a guard, so their copies must make no promise, not even of alignment.
    pub fn prologue(&self) -> &[Value] {
        &self.first.prologue
    }

    /// The values that an [`Expr::Input`] names, but for [those of the tests](Test::inputs). One that
    /// the old nest never uses may be poison.
    pub fn inputs(&self) -> &[Value] {
        &self.first.inputs
    }

    /// The conditions under which the new loops are right. Each relies on those before it.
    pub fn tests(&self) -> &[Test] {
        &self.tests
    }

    /// The variables that [`Step`](super::Step)s refer to by position.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// The arrays that stand for some of the variables.
    pub fn temporaries(&self) -> &[Temporary] {
        &self.temporaries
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

    /// Whether the copy of a floating-point instruction may have `reassoc`: it adds a term to a sum, and
    /// [`Tuning::with_reassociation`](crate::schedule::Tuning::with_reassociation) was set.
    pub fn reassociates(&self, instruction: Value) -> bool {
        self.reassociated.contains(&instruction)
    }

    /// What the tests show of the arrays. Only [`optimize`](crate::optimize::optimize) fills it in.
    pub fn alias_classes(&self) -> &AliasClasses {
        &self.alias_classes
    }

    /// Loads and stores, of which the old nest runs at least one at each address that a
    /// [`Step::Load`](super::Step::Load) or [`Step::Store`](super::Step::Store) takes from `store`. The step has the least of their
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
    /// A loop whose iterations may run in any order or at once. Running it in order is right too.
    #[non_exhaustive]
    Parallel {
        /// The positions of the variables of which each iteration then needs a copy, or of whose
        /// temporaries. No value in them enters or leaves an iteration. The others are shared.
        private: Vec<usize>,
        /// The [`For`](Self::For).
        body: Box<Node>,
    },
    /// What a mark node of the schedule stands above. The mark is the caller's own, and is not checked.
    #[non_exhaustive]
    Mark {
        /// The name of its id.
        name: String,
        /// What is marked.
        body: Box<Node>,
    },
    /// Loops with advice on building them. Only the plans of [`optimize`](crate::optimize::optimize)
    /// have it.
    #[non_exhaustive]
    Hinted {
        /// The advice.
        hint: Hint,
        /// The loops, which are right without it.
        body: Box<Node>,
    },
}
