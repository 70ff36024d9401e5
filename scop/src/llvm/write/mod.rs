//! Writing a module again with its loop nests in a new order.

mod body;
mod emit;
mod function;
mod loops;
mod names;
mod rewriter;
mod surroundings;
mod syntax;

use isl_safe::Context;

use super::Module;
use crate::depend::{Dependence, Order, Refusal, Site, Test};
use crate::ir::Block;
use crate::{Error, Options, Scop};
pub use rewriter::Rewriter;

/// Which order [`interchange`] gives each nest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Goal {
    /// The legal one with the shortest strides. A nest that has it already is left alone.
    #[default]
    BestOrder,
    /// The one that it has. Every loop that can be is generated again.
    KeepOrder,
}

/// The result of [`interchange`].
#[derive(Debug)]
pub struct Rewritten {
    text: String,
    nests: Vec<NestReport>,
}

impl Rewritten {
    /// The new module. Outside the bodies of rewritten functions it is the old text, byte for byte.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What became of each nest, in the order of the functions.
    pub fn nests(&self) -> &[NestReport] {
        &self.nests
    }
}

/// What became of one nest.
#[derive(Debug)]
pub struct NestReport {
    function: usize,
    header: Block,
    outcome: Outcome,
}

impl NestReport {
    /// The position of its function in [`Module::functions`].
    pub fn function(&self) -> usize {
        self.function
    }

    /// The header of its outermost loop, in the old function.
    pub fn header(&self) -> Block {
        self.header
    }

    /// What was done.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }
}

/// What was done with a nest.
#[derive(Debug)]
#[non_exhaustive]
pub enum Outcome {
    /// It has new loops.
    #[non_exhaustive]
    Generated {
        /// Their order.
        order: Order,
        /// Whether the old ones remain, for when a run-time test fails.
        guarded: bool,
        /// The run-time tests.
        tests: Vec<Test>,
    },
    /// No order has shorter strides.
    AlreadyBest,
    /// A dependence forbids the best order, and no legal one is better than the present.
    #[non_exhaustive]
    Blocked {
        /// The pairs that the best order would reverse.
        witness: Box<Dependence>,
        /// The nest's model, whose arrays and parameters the witness refers to.
        scop: Box<Scop>,
    },
    /// It cannot be generated again. The nests inside it have reports of their own.
    Refused(Refusal),
    /// No order is better for the accesses whose strides are known, but some are not.
    #[non_exhaustive]
    UnknownStrides {
        /// The first of those.
        access: Site,
    },
}

/// Generates the loop nests of a module again, in the order that `goal` asks for.
///
/// The new code has opaque pointers, which LLVM mixes with typed ones from version 17, and keeps
/// scalars on the stack for `mem2reg` to promote.
///
/// # Errors
///
/// Only if the caller cancels the work, or has set a budget around it that runs out.
pub fn interchange(
    ctx: &Context,
    module: &Module,
    options: &Options,
    goal: Goal,
) -> Result<Rewritten, Error> {
    let (rewriter, mut nests) = (Rewriter::new(module), Vec::new());
    for f in module.functions() {
        nests.extend(rewriter.interchange(ctx, f, options, goal)?);
    }
    Ok(Rewritten { text: rewriter.finish(), nests })
}
