//! Writing a module again with its loop nests in a new order.

mod additions;
mod body;
mod emit;
mod function;
mod loops;
mod metadata;
mod names;
mod rewriter;
mod scan;
mod storage;
mod surroundings;
mod syntax;
mod target;
mod threads;
mod tile;

use isl_safe::Context;

use super::Module;
use crate::ir::Block;
pub use crate::optimize::{Goal, Outcome};
use crate::{Error, Options};
pub use rewriter::Rewriter;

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

/// Generates the loop nests of a module again, in the order that `goal` asks for.
///
/// The new code has opaque pointers, which LLVM mixes with typed ones from version 17, and keeps
/// scalars on the stack for `mem2reg` to promote. Unless the options choose otherwise, nests are
/// modelled under [`Overlap::Assume`](crate::Overlap::Assume), and that is tested at run time.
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
