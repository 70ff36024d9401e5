//! Writing a module again with its loop nests in a new order.

mod body;
mod emit;
mod function;
mod loops;
mod names;
mod syntax;

use isl_safe::{Context, ErrorKind};

use super::Module;
use super::source::Sources;
use crate::cfg::LoopForest;
use crate::depend::{Dependence, Nest, Order, Plan, Refusal};
use crate::ir::{Block, Function};
use crate::{Error, Options};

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
    },
    /// No order has shorter strides.
    AlreadyBest,
    /// This dependence forbids the best order, and no legal one is better than the present.
    Blocked(Box<Dependence>),
    /// It is left alone. The nests inside it were tried on their own.
    Refused(Refusal),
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
    let mut rewriter = Rewriter { ctx, module, options, goal, sources: None, nests: Vec::new() };
    let (mut text, mut copied) = (String::with_capacity(module.text().len()), 0);
    for (index, f) in module.functions().enumerate() {
        if let Some((span, body)) = rewriter.function(index, f)? {
            text.extend([&module.text()[copied..span.start], &body]);
            copied = span.end;
        }
    }
    text.push_str(&module.text()[copied..]);
    Ok(Rewritten { text, nests: rewriter.nests })
}

struct Rewriter<'a> {
    ctx: &'a Context,
    module: &'a Module,
    options: &'a Options,
    goal: Goal,
    sources: Option<Sources<'a>>,
    nests: Vec<NestReport>,
}

impl<'a> Rewriter<'a> {
    /// The span of a function's body and what replaces it, if any of its nests changes.
    fn function(
        &mut self,
        index: usize,
        f: &'a Function,
    ) -> Result<Option<(super::source::Span, String)>, Error> {
        let forest = LoopForest::new(f);
        let inner = |header: Option<Block>| {
            let nodes = forest.nodes(header).iter().rev().copied();
            let forest = &forest;
            nodes.filter(move |&node| Some(node) != header && forest.headed_by(node).is_some())
        };
        let mut work: Vec<_> = inner(None).collect();
        let mut writer = None;
        while let Some(header) = work.pop() {
            if self.goal == Goal::BestOrder && inner(Some(header)).next().is_none() {
                continue;
            }
            let outcome = self.nest(f, header, |this, plan| {
                let writer = match &mut writer {
                    Some(writer) => writer,
                    none => none.insert(function::Writer::new(f, this.source(index)?)?),
                };
                writer.add(plan)
            });
            let outcome = match outcome {
                Ok(outcome) => outcome,
                Err(refusal) => {
                    self.go_on(&refusal)?;
                    work.extend(inner(Some(header)));
                    Outcome::Refused(refusal)
                }
            };
            self.nests.push(NestReport { function: index, header, outcome });
        }
        Ok(writer.and_then(function::Writer::finish))
    }

    fn nest(
        &mut self,
        f: &Function,
        header: Block,
        write: impl FnOnce(&mut Self, Plan) -> Result<(), Refusal>,
    ) -> Result<Outcome, Refusal> {
        let nest = Nest::new(self.ctx, f, header, self.options)?;
        let mut order = Order::original();
        if self.goal == Goal::BestOrder {
            let choice = nest.best_order()?;
            order = choice.order().clone();
            if order.is_original() {
                let blocked = |obstacle: &Dependence| Outcome::Blocked(Box::new(obstacle.clone()));
                return Ok(choice.obstacle().map_or(Outcome::AlreadyBest, blocked));
            }
        }
        let plan = nest.plan(&order)?;
        let guarded = !plan.tests().is_empty();
        write(self, plan)?;
        Ok(Outcome::Generated { order, guarded })
    }

    fn source(&mut self, index: usize) -> Result<super::source::FunctionSource<'a>, Refusal> {
        let unread = |_| Refusal::Text("a function that reads differently the second time");
        let sources = match &mut self.sources {
            Some(sources) => sources,
            none => none.insert(self.module.sources().map_err(unread)?),
        };
        sources.function(index).map_err(unread)
    }

    /// Fails if a refusal comes from the caller's cancellation or budget.
    fn go_on(&self, refusal: &Refusal) -> Result<(), Error> {
        match refusal {
            Refusal::Failed(Error::Isl(error)) if error.kind() == ErrorKind::Cancelled => {
                Err(error.clone().into())
            }
            // The smallest piece of work fails in the same way if the caller's budget is spent.
            Refusal::Budget => Ok(isl_safe::Space::params_alloc(self.ctx, 0).map(drop)?),
            _ => Ok(()),
        }
    }
}
