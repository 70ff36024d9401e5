//! Rewriting a module function by function.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use isl_safe::Context;

use super::function::Writer;
use super::surroundings::Surroundings;
use super::{Goal, NestReport, Outcome};
use crate::depend::{Dependence, Nest, Order, Plan, Refusal};
use crate::ir::cfg::LoopForest;
use crate::ir::{Block, Function};
use crate::limits::{MAX_HEIGHT, MIN_BUDGET};
use crate::llvm::Module;
use crate::llvm::source::{Sources, Span};
use crate::{Error, Options};

/// Collects new bodies for some of a module's functions. Threads can share it, each with a
/// [`Context`] of its own.
///
/// Every call starts from the function as it was read, so a later rewrite of a function replaces an
/// earlier one.
pub struct Rewriter<'a> {
    module: &'a Module,
    sources: Mutex<Option<Sources<'a>>>,
    surroundings: OnceLock<Surroundings>,
    /// By the function's position: the span of its old body, and the new one.
    bodies: Mutex<BTreeMap<usize, (Span, String)>>,
}

impl<'a> Rewriter<'a> {
    /// One that has changed nothing yet.
    pub fn new(module: &'a Module) -> Self {
        let (sources, surroundings, bodies) = Default::default();
        Self { module, sources, surroundings, bodies }
    }

    /// Does to one function what [`interchange`](super::interchange) does to all.
    ///
    /// # Errors
    ///
    /// Only if the caller cancels the work, or has set a budget around it that runs out.
    ///
    /// # Panics
    ///
    /// If it has a nest and is not one of the module's functions.
    pub fn interchange(
        &self,
        ctx: &Context,
        f: &Function,
        options: &Options,
        goal: Goal,
    ) -> Result<Vec<NestReport>, Error> {
        let forest = &LoopForest::new(f);
        let inner = |header: Option<Block>| {
            let nodes = forest.nodes(header).iter().rev().copied();
            nodes.filter(move |&node| Some(node) != header && forest.headed_by(node).is_some())
        };
        // A nest inside one that keeps its order can still gain when it is modelled alone, where
        // more of its values are parameters. Only that is worth a report.
        let mut work: Vec<_> = inner(None).map(|header| (header, false)).collect();
        let (mut reports, mut writer, mut position) = (Vec::new(), None, None);
        let mut options = options.clone();
        while let Some((header, second_look)) = work.pop() {
            if goal == Goal::BestOrder && inner(Some(header)).next().is_none() {
                continue;
            }
            // Of the levels that are too deep, the outermost speaks for all.
            let found = forest.headed_by(header);
            if found.is_some_and(|found| found.height() > MAX_HEIGHT && found.depth() > 0) {
                work.extend(inner(Some(header)).map(|header| (header, second_look)));
                continue;
            }
            let function = *position.get_or_insert_with(|| self.position(f));
            let write = |plan| self.add(&mut writer, function, plan);
            let (outcome, spent) = counting(ctx, || {
                nest(ctx, f, header, &options, goal, write)
                    .or_else(|refusal| refusal.unless_interrupted(ctx).map(Outcome::Refused))
            })?;
            // Each level of a deep nest would spend as much again.
            if spent / 4 > options.budget || matches!(outcome, Outcome::Refused(Refusal::Budget)) {
                options.budget = (options.budget / 4).max(options.budget.min(MIN_BUDGET));
            }
            let generated = matches!(outcome, Outcome::Generated { .. });
            if !generated {
                let seen = second_look || !matches!(outcome, Outcome::Refused(_));
                work.extend(inner(Some(header)).map(|header| (header, seen)));
            }
            if generated || !second_look {
                reports.push(NestReport { function, header, outcome });
            }
        }
        lock(&self.bodies).extend(position.zip(writer.and_then(Writer::finish)));
        Ok(reports)
    }

    /// Builds these plans of nests of `f`.
    ///
    /// # Errors
    ///
    /// If two of the nests share a block, or the text has something that cannot be carried over.
    /// Then nothing has changed.
    ///
    /// # Panics
    ///
    /// If `f` is not one of the module's functions. It may if a plan belongs to another function.
    pub fn apply(
        &self,
        f: &Function,
        plans: impl IntoIterator<Item = Plan>,
    ) -> Result<(), Refusal> {
        let (function, mut writer) = (self.position(f), None);
        let mut plans = Vec::from_iter(plans);
        plans.sort_by_key(|plan| f.cfg().rank(plan.header()));
        plans.into_iter().try_for_each(|plan| self.add(&mut writer, function, plan))?;
        let body = writer.and_then(Writer::finish);
        lock(&self.bodies).extend(body.map(|body| (function, body)));
        Ok(())
    }

    /// The new module. Outside the bodies of rewritten functions it is the old text, byte for byte.
    pub fn finish(self) -> String {
        let old = self.module.text();
        let (mut text, mut copied) = (String::with_capacity(old.len()), 0);
        for (span, body) in lock(&self.bodies).values() {
            text.extend([&old[copied..span.start], body]);
            copied = span.end;
        }
        text + &old[copied..]
    }

    fn position(&self, f: &Function) -> usize {
        self.module.functions.element_offset(f).expect("the function belongs to another module")
    }

    fn add(&self, writer: &mut Option<Writer<'a>>, at: usize, plan: Plan) -> Result<(), Refusal> {
        let unread = |_| Refusal::Text("a function that reads differently the second time");
        let writer = match writer {
            Some(writer) => writer,
            None => {
                let source = match &mut *lock(&self.sources) {
                    Some(sources) => sources.function(at),
                    none => none.insert(self.module.sources().map_err(unread)?).function(at),
                };
                writer.insert(Writer::new(&self.module.functions[at], source.map_err(unread)?))
            }
        };
        writer.add(plan, self.surroundings.get_or_init(|| Surroundings::new(self.module.text())))
    }
}

impl fmt::Debug for Rewriter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rewriter").finish_non_exhaustive()
    }
}

/// What another thread left behind when it panicked is whole: each change is one insertion.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The result of `work`, and the ISL operations that it took.
fn counting<T>(ctx: &Context, work: impl FnOnce() -> Result<T, Error>) -> Result<(T, u64), Error> {
    ctx.with_budget(u64::MAX, || {
        let before = ctx.budget_left().unwrap_or(0);
        let result = work()?;
        Ok((result, before - ctx.budget_left().unwrap_or(0)))
    })
}

fn nest(
    ctx: &Context,
    f: &Function,
    header: Block,
    options: &Options,
    goal: Goal,
    write: impl FnOnce(Plan) -> Result<(), Refusal>,
) -> Result<Outcome, Refusal> {
    let nest = Nest::new(ctx, f, header, options)?;
    let mut order = Order::original();
    if goal == Goal::BestOrder {
        let choice = nest.best_order()?;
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
    write(plan)?;
    Ok(Outcome::Generated { order, guarded: !tests.is_empty(), tests })
}
