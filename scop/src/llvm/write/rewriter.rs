//! Rewriting a module function by function.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use isl_safe::Context;

use super::additions::Additions;
use super::function::{NewBody, Writer};
use super::surroundings::{Surroundings, string_attribute};
use super::{Goal, NestReport};
use crate::codegen::Plan;
use crate::ir::Function;
use crate::ir::cfg::LoopForest;
use crate::llvm::Module;
use crate::llvm::lexer::{Cursor, Token};
use crate::llvm::source::{Sources, Span};
use crate::optimize::{Account, Skip};
use crate::program::Refusal;
use crate::schedule::{Target, Tuning};
use crate::{Error, Options, Overlap, optimize};

/// Collects new bodies for some of a module's functions. Threads can share it, each with a
/// [`Context`] of its own.
///
/// Every call starts from the function as it was read, so a later rewrite of a function replaces an
/// earlier one.
pub struct Rewriter<'a> {
    module: &'a Module,
    sources: Mutex<Option<Sources<'a>>>,
    surroundings: OnceLock<Surroundings<'a>>,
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
        let outcomes = optimize::interchange(ctx, f, &assuming(options), goal, build)?;
        let report = |(header, outcome)| NestReport { function: function(), header, outcome };
        let reports = outcomes.into_iter().map(report).collect();
        lock(&self.bodies).extend(position.zip(writer.and_then(Writer::finish)));
        Ok(reports)
    }

    /// The processor that the module's triple and a function's `target-cpu` and `target-features` name.
    ///
    /// # Panics
    ///
    /// If it is not one of the module's functions.
    pub fn target(&self, f: &Function) -> Target {
        let mut lines = self.module.text().lines().take_while(|line| !line.starts_with("define"));
        let triple = lines.find_map(|line| line.strip_prefix("target triple = \""));
        super::target::of(&self.attributes(self.position(f)), triple.unwrap_or_default())
    }

    /// [Optimises](optimize::optimize) one function, unless it is `optnone`, `optsize` or `minsize`.
    /// Unless the options choose otherwise, nests are modelled under [`Overlap::Assume`].
    ///
    /// ```
    /// use scop::llvm::Rewriter;
    /// use scop::schedule::Tuning;
    ///
    /// # let text = "define void @f() {\n ret void\n}";
    /// let (ctx, module) = (isl_safe::Context::new(), scop::llvm::parse(text)?);
    /// let rewriter = Rewriter::new(&module);
    /// for f in module.functions() {
    ///     let tuning = Tuning::default().with_target(rewriter.target(f));
    ///     for account in rewriter.optimize(&ctx, f, &scop::Options::default(), &tuning)? {
    ///         println!("{}: {:?}", f.name(), account.decision());
    ///     }
    /// }
    /// let optimized = rewriter.finish();
    /// # assert_eq!(optimized, text);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Only if the caller cancels the work, or has set a budget around it that runs out.
    ///
    /// # Panics
    ///
    /// If it is not one of the module's functions.
    pub fn optimize(
        &self,
        ctx: &Context,
        f: &Function,
        options: &Options,
        tuning: &Tuning,
    ) -> Result<Vec<Account>, Error> {
        let (mut writer, function) = (None, self.position(f));
        if self
            .attributes(function)
            .iter()
            .any(|own| matches!(*own, "optnone" | "optsize" | "minsize"))
        {
            let forest = LoopForest::new(f);
            let outermost = forest.loops().iter().filter(|own| own.parent().is_none());
            return Ok(outermost
                .map(|own| Account::skipped(own.header(), Skip::Unwanted))
                .collect());
        }
        let build = |plan| self.add(&mut writer, function, plan);
        let accounts = optimize::optimize(ctx, f, &assuming(options), tuning, build)?;
        lock(&self.bodies).extend(writer.and_then(Writer::finish).map(|body| (function, body)));
        Ok(accounts)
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
    /// The optimiser's code also adds metadata, declarations, attribute groups and functions.
    pub fn finish(self) -> String {
        let (old, bodies) = (self.module.text(), lock(&self.bodies));
        let (mut text, mut copied) = (String::with_capacity(old.len()), 0);
        let mut declarations = BTreeSet::new();
        let newline = if old.ends_with("\r\n") { "\r\n" } else { "\n" };
        for (&function, body) in bodies.iter() {
            if let Some((at, group, definition)) =
                self.wider_vectors(function, body.additions.vector_bits)
            {
                text.extend([&old[copied..at], &group]);
                declarations.insert(definition);
                copied = at;
            }
            let missing =
                body.additions.calls.iter().filter(|own| !self.surroundings().has_function(&own.0));
            declarations.extend(missing.map(|own| &own.1).chain(&body.declarations).cloned());
            text.extend([&old[copied..body.span.start], &body.text]);
            copied = body.span.end;
            // LLVM reads no label behind a ThinLTO summary, which ends the text.
            if !body.additions.definitions.is_empty() {
                let lines = body.additions.definitions.lines().flat_map(|line| [newline, line]);
                text.extend(["}", newline].into_iter().chain(lines));
                copied += 1;
            }
        }
        text.push_str(&old[copied..]);
        text.extend(declarations.iter().flat_map(|line| [newline, line, newline]));
        text
    }

    /// Where a function needs one more attribute group for vectors of so many bits, its name and its
    /// definition. Without it, x86 splits those of 512.
    fn wider_vectors(&self, function: usize, bits: u32) -> Option<(usize, String, String)> {
        const KEY: &str = "min-legal-vector-width";
        let stated: u32 = string_attribute(&self.attributes(function), KEY)
            .filter(|_| bits > 256)?
            .parse()
            .ok()?;
        let header = self.header(function).filter(|_| stated < bits)?;
        let (mut cursor, mut end) =
            (Cursor::new(&self.module.text()[..header.end], header.start, 0), None);
        while cursor.token != Token::End {
            end = (cursor.token == Token::AttributeGroup).then(|| cursor.span().end).or(end);
            cursor.advance();
        }
        let group = self.surroundings().free_group().checked_add(bits.ilog2())?;
        Some((
            end?,
            format!(" #{group}"),
            format!("attributes #{group} = {{ \"{KEY}\"=\"{bits}\" }}"),
        ))
    }

    fn surroundings(&self) -> &Surroundings<'a> {
        self.surroundings.get_or_init(|| Surroundings::new(self.module.text()))
    }

    fn with_sources<T>(&self, work: impl FnOnce(&mut Sources<'a>) -> T) -> Option<T> {
        Some(match &mut *lock(&self.sources) {
            Some(sources) => work(sources),
            none => work(none.insert(self.module.sources().ok()?)),
        })
    }

    fn header(&self, function: usize) -> Option<Span> {
        self.with_sources(|sources| sources.header(function))
    }

    fn attributes(&self, function: usize) -> Vec<&'a str> {
        let header = self.header(function).unwrap_or_default();
        self.surroundings().attributes(&self.module.text()[header])
    }

    fn position(&self, f: &Function) -> usize {
        self.module.functions.element_offset(f).expect("the function belongs to another module")
    }

    fn add(&self, writer: &mut Option<Writer<'a>>, at: usize, plan: Plan) -> Result<(), Refusal> {
        let writer = match writer {
            Some(writer) => writer,
            None => {
                let source = self.with_sources(|sources| sources.function(at).ok()).flatten();
                let source = source
                    .ok_or(Refusal::Text("a function that reads differently the second time"))?;
                let additions = Additions::new(self.surroundings(), at);
                writer.insert(Writer::new(&self.module.functions[at], source, additions))
            }
        };
        writer.add(plan, self.surroundings())
    }
}

impl fmt::Debug for Rewriter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rewriter").finish_non_exhaustive()
    }
}

fn assuming(options: &Options) -> Options {
    options.clone().with_overlap(if options.chose_overlap {
        options.overlap()
    } else {
        Overlap::Assume
    })
}

/// What another thread left behind when it panicked is whole: each change is one insertion.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
