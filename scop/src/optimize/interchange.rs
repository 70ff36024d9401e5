//! Loop interchange for all nests of a function.

use isl_safe::Context;

use super::nest::Nest;
use crate::codegen::{Plan, Test};
use crate::dependence::Dependence;
use crate::ir::cfg::LoopForest;
use crate::ir::{Block, Function};
use crate::limits::MAX_HEIGHT;
use crate::program::span::without_assuming;
use crate::program::{Refusal, Site, reduced_budget, request_budget};
use crate::schedule::permute::Order;
use crate::{Error, Options, Scop};

/// Which order [`interchange`] gives each nest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Goal {
    /// The legal one with the shortest strides that the cost model does not expect to be slower. A nest
    /// that has it already is left alone.
    #[default]
    BestOrder,
    /// The one that it has. Every loop that can be is generated again.
    KeepOrder,
    /// The legal one with the shortest strides, whatever else that costs.
    ShortestStrides,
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
    /// No order has shorter strides, or each that has is expected to be slower.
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

/// Gives each nest of `f` the order that `goal` asks for, and its plan to `build`. Returns what became
/// of each, by its header. Where a nest is left alone, those inside it are tried.
///
/// One nest may take 16 times [`Options::budget`], from its model to its plan.
///
/// # Errors
///
/// Only if the caller cancels the work, or has set a budget around it that runs out.
pub fn interchange(
    ctx: &Context,
    f: &Function,
    options: &Options,
    goal: Goal,
    mut build: impl FnMut(Plan) -> Result<(), Refusal>,
) -> Result<Vec<(Block, Outcome)>, Error> {
    let forest = &LoopForest::new(f);
    let inner = |header: Option<Block>| {
        let nodes = forest.nodes(header).iter().rev().copied();
        nodes.filter(move |&node| Some(node) != header && forest.headed_by(node).is_some())
    };
    // A nest inside one that keeps its order can still gain when it is modelled alone, where more of
    // its values are parameters. Only that is worth a report.
    let mut work: Vec<_> = inner(None).map(|header| (header, false)).collect();
    let (mut reports, mut options) = (Vec::new(), options.clone());
    while let Some((header, second_look)) = work.pop() {
        if goal != Goal::KeepOrder && inner(Some(header)).next().is_none() {
            continue;
        }
        // Of the levels that are too deep, the outermost speaks for all.
        if forest.headed_by(header).is_some_and(|l| l.height() > MAX_HEIGHT && l.depth() > 0) {
            work.extend(inner(Some(header)).map(|header| (header, second_look)));
            continue;
        }
        let (outcome, spent) = counting(ctx, request_budget(options.budget), || {
            nest(ctx, f, header, &options, goal, &mut build)
        });
        let outcome = outcome.or_else(|why| why.unless_interrupted(ctx).map(Outcome::Refused))?;
        if spent / 4 > options.budget || matches!(outcome, Outcome::Refused(Refusal::Budget)) {
            options.budget = reduced_budget(options.budget);
        }
        let generated = matches!(outcome, Outcome::Generated { .. });
        if !generated {
            let seen = second_look || !matches!(outcome, Outcome::Refused(_));
            work.extend(inner(Some(header)).map(|header| (header, seen)));
        }
        if generated || !second_look {
            reports.push((header, outcome));
        }
    }
    Ok(reports)
}

/// The result of `work` under a budget, and the ISL operations that it took.
fn counting<T>(
    ctx: &Context,
    budget: u64,
    work: impl FnOnce() -> Result<T, Refusal>,
) -> (Result<T, Refusal>, u64) {
    let mut spent = 0;
    let result = ctx.with_budget(budget, || {
        let before = ctx.budget_left().unwrap_or(0);
        let result = work();
        spent = before - ctx.budget_left().unwrap_or(0);
        result
    });
    (result, spent)
}

fn nest(
    ctx: &Context,
    f: &Function,
    header: Block,
    options: &Options,
    goal: Goal,
    mut build: impl FnMut(Plan) -> Result<(), Refusal>,
) -> Result<Outcome, Refusal> {
    let nest = Nest::new(ctx, f, header, options)?;
    match arrange(&nest, goal, &mut build) {
        Err(refusal) if nest.is_speculative() => without_assuming(refusal, options, |options| {
            arrange(&Nest::new(ctx, f, header, options)?, goal, build)
        }),
        outcome => outcome,
    }
}

fn arrange(
    nest: &Nest,
    goal: Goal,
    build: impl FnOnce(Plan) -> Result<(), Refusal>,
) -> Result<Outcome, Refusal> {
    let mut order = Order::original();
    if goal != Goal::KeepOrder {
        let choice = nest.order_for(goal == Goal::BestOrder)?;
        order = choice.order().clone();
        if order.is_original() {
            let blocked = |obstacle: &Dependence| Outcome::Blocked {
                witness: Box::new(obstacle.clone()),
                scop: Box::new(nest.scop().clone()),
            };
            let unknown = choice.unknown_stride().map(|access| Outcome::UnknownStrides { access });
            return Ok(choice.obstacle().map(blocked).or(unknown).unwrap_or(Outcome::AlreadyBest));
        }
    }
    let plan = nest.plan(&order)?;
    let tests = plan.tests().to_vec();
    build(plan)?;
    Ok(Outcome::Generated { order, guarded: !tests.is_empty(), tests })
}
