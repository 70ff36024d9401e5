//! `scop optimize`, and the same step for `scop compile` and `cargo scop`.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use scop::cfg::LoopForest;
use scop::llvm::{DebugInfo, Module, Rewriter};
use scop::report::optimize::{Nest, Report};
use scop::schedule::Tuning;

use crate::options::{ModelArguments, TargetArguments};
use crate::parallel::Jobs;
use crate::text::{self, Plain, Verbatim};
use crate::{input, output};

#[derive(Args)]
pub struct Arguments {
    /// LLVM IR as text; `-` is standard input
    file: PathBuf,
    /// Where the new module goes; with `-` that is standard output, and the account standard error
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Give the account as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    optimizer: Optimizer,
}

/// The flags of the optimiser, which each command that runs it takes.
#[derive(Args)]
pub struct Optimizer {
    /// Run outer parallel loops and wavefronts of tiles on the OpenMP runtime
    #[arg(long)]
    pub parallel: bool,
    /// Let floating-point sums and products change their order, and so their last bits
    #[arg(long)]
    reassociate: bool,
    /// Tile every band that can be, by this size
    #[arg(long, value_name = "SIZE", value_parser = clap::value_parser!(u32).range(2..=4096))]
    tile: Option<u32>,
    /// Rewrite every nest that can be and run its new code at any size, to test that code
    #[arg(long)]
    no_thresholds: bool,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    target: TargetArguments,
    #[command(flatten)]
    model: ModelArguments,
}

/// What the optimiser made of one module.
pub struct Optimized {
    /// The new module, unless no nest was rewritten.
    pub text: Option<String>,
    /// What was done with each nest, or why not, in lines.
    pub account: String,
    report: Report,
    pub nests: usize,
    pub rewritten: usize,
}

impl Optimizer {
    /// Optimises a module that messages call `name`. A function that could not be read stays as it is.
    pub fn optimize(&self, name: &str, module: &Module) -> Result<Optimized> {
        let functions =
            Vec::from_iter(module.functions().filter(|f| !LoopForest::new(f).loops().is_empty()));
        let (rewriter, options) = (Rewriter::new(module), self.model.for_rewriting());
        let tuning =
            Tuning::default().with_threads(self.parallel).with_reassociation(self.reassociate);
        let tuning = tuning.with_tile(self.tile).with_thresholds(!self.no_thresholds);
        let accounts = self.jobs.map(name, &functions, |ctx, f| {
            let tuning = tuning.clone().with_target(self.target.over(rewriter.target(f)));
            Ok(rewriter.optimize(ctx, f, &options, &tuning)?)
        })?;
        let (mut report, debug) = (Report::default(), DebugInfo::new(module));
        for (f, accounts) in functions.iter().zip(&accounts) {
            report.nests.extend(accounts.iter().map(|own| Nest::new(f, own, &debug)));
        }
        let (nests, mut account) = (report.nests.len(), String::new());
        report.nests.iter().try_for_each(|nest| describe(&mut account, nest))?;
        let rewritten = report.nests.iter().filter(|own| own.rewritten).count();
        writeln!(
            account,
            "{}: {rewritten} of {} rewritten",
            Verbatim(name),
            text::counted(nests, "nest")
        )?;
        let text = (rewritten > 0).then(|| rewriter.finish());
        Ok(Optimized { text, account, report, nests, rewritten })
    }
}

fn describe(out: &mut String, nest: &Nest) -> std::fmt::Result {
    let lines = Vec::from_iter(text::lines(nest.line, None, nest.position.as_ref())).join(", ");
    let noun = if nest.headers.len() == 1 { "nest" } else { "nests" };
    write!(
        out,
        "{}: {noun} {} ({lines}): ",
        text::signature(&nest.function),
        Plain(&nest.headers.join(", "))
    )?;
    match (&nest.reason, nest.gain) {
        (Some(why), _) => writeln!(out, "left alone: {} ({})", Plain(&why.message), why.code)?,
        (None, Some(gain)) => writeln!(out, "rewritten, for an expected gain of {gain:.1}")?,
        (None, None) => writeln!(out, "rewritten")?,
    }
    nest.changes.iter().try_for_each(|change| writeln!(out, "  {}", Plain(&change.message)))?;
    nest.tests.iter().try_for_each(|test| writeln!(out, "  if {}", Plain(test)))
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<ExitCode> {
    let (module, name) = (input::read(&arguments.file)?, input::name(&arguments.file));
    let (_, whole) = input::functions(&arguments.file, &module, &[])?;
    let new = arguments.optimizer.optimize(&name, &module)?;
    output::write(&arguments.output, new.text.as_deref().unwrap_or(module.text()), out)?;
    let out: &mut dyn Write = if arguments.output == *"-" { &mut io::stderr() } else { out };
    match arguments.json {
        true => writeln!(out, "{}", serde_json::to_string_pretty(&new.report)?)?,
        false => out.write_all(new.account.as_bytes())?,
    }
    Ok(if whole { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
