//! Rewriting a module function by function.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use isl_safe::Context;

use super::function::{NewBody, Writer};
use super::surroundings::Surroundings;
use super::{Goal, NestReport};
use crate::codegen::Plan;
use crate::ir::Function;
use crate::llvm::Module;
use crate::llvm::source::Sources;
use crate::program::Refusal;
use crate::{Error, Options, Overlap, optimize};

/// Collects new bodies for some of a module's functions. Threads can share it, each with a
/// [`Context`] of its own.
///
/// Every call starts from the function as it was read, so a later rewrite of a function replaces an
/// earlier one.
pub struct Rewriter<'a> {
    module: &'a Module,
    sources: Mutex<Option<Sources<'a>>>,
    surroundings: OnceLock<Surroundings>,
    /// By the function's position: its new body.
    bodies: Mutex<BTreeMap<usize, NewBody>>,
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
        let (mut writer, mut position) = (None, None);
        let mut function = || *position.get_or_insert_with(|| self.position(f));
        let build = |plan| self.add(&mut writer, function(), plan);
        let overlap = if options.chose_overlap { options.overlap() } else { Overlap::Assume };
        let options = options.clone().with_overlap(overlap);
        let outcomes = optimize::interchange(ctx, f, &options, goal, build)?;
        let report = |(header, outcome)| NestReport { function: function(), header, outcome };
        let reports = outcomes.into_iter().map(report).collect();
        lock(&self.bodies).extend(position.zip(writer.and_then(Writer::finish)));
        Ok(reports)
    }

    /// Builds these plans of nests or programs of `f`.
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
    /// If a plan has a temporary on the heap or sorts rows, any missing declarations of `malloc` and `free` follow.
    pub fn finish(self) -> String {
        let (old, bodies) = (self.module.text(), lock(&self.bodies));
        let (mut text, mut copied) = (String::with_capacity(old.len()), 0);
        for body in bodies.values() {
            text.extend([&old[copied..body.span.start], &body.text]);
            copied = body.span.end;
        }
        text.push_str(&old[copied..]);
        let declarations: BTreeSet<_> =
            bodies.values().flat_map(|body| &body.declarations).collect();
        let newline = if old.ends_with("\r\n") { "\r\n" } else { "\n" };
        text.extend(declarations.into_iter().flat_map(|line| [newline, line, newline]));
        text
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
