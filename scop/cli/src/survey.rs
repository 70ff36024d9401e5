//! Reporting on the chosen functions of some files, which `analyze` and `deps` share.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::Args;
use isl_safe::Context;
use scop::cfg::LoopForest;
use scop::ir::{Block, Function, Op};
use scop::report::{self, Report};
use scop::{Analysis, Culprit, Options};

use crate::input;
use crate::parallel::Jobs;

const IN_MEMORY: &str = "note: most rejected loops test a variable on the stack. If this IR is not \
optimised, compile with -O1, or run `opt -S -passes=mem2reg` on it (after clang -O0, also give \
clang `-Xclang -disable-O0-optnone`).";

#[derive(Args)]
pub struct Survey {
    /// LLVM IR as text; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one JSON object for all the files
    #[arg(long)]
    json: bool,
    /// Analyse only this function; may be repeated
    #[arg(long = "function", value_name = "NAME")]
    functions: Vec<String>,
    /// Analyse only the loop with this header block, and the loops inside it
    #[arg(long = "loop", value_name = "HEADER")]
    header: Option<String>,
    #[command(flatten)]
    jobs: Jobs,
}

/// Whether `given` names `name`, as the report writes it or with the IR's sigil and quotes.
pub fn names(given: &str, name: &str) -> bool {
    given == name || given.strip_prefix(['@', '%']).unwrap_or(given).trim_matches('"') == name
}

/// Whether `--function` selects a name: it selects all if it is not `given`.
pub fn selects(given: &[String], name: &str) -> bool {
    given.is_empty() || given.iter().any(|given| names(given, name))
}

impl Survey {
    /// Analyses each function, lets `complete` add to its report, and writes JSON or has `print`
    /// write text. A file or a function that cannot be read is reported, and costs only itself and
    /// the exit code.
    pub fn run<W: Write>(
        &self,
        out: &mut W,
        options: &Options,
        print: fn(&mut W, &str, &[report::Function]) -> io::Result<()>,
        complete: impl Fn(&Function, &Analysis, &mut report::Function) -> Result<(), scop::Error> + Sync,
    ) -> Result<ExitCode> {
        let mut report = Report::default();
        let mut unseen: Vec<_> = self.functions.iter().collect();
        let (mut failures, mut readable, mut selected) = (0, 0, 0);
        for (position, path) in self.files.iter().enumerate() {
            // Messages and the progress bar may go to the same terminal.
            out.flush()?;
            let module = match input::read(path) {
                Ok(module) => module,
                Err(error) => {
                    crate::complain(&error);
                    failures += 1;
                    continue;
                }
            };
            let whole = input::report_unread(path, &module, |name| selects(&self.functions, name));
            failures += usize::from(!whole);
            if !whole && module.functions().len() == 0 {
                continue;
            }
            readable += 1;
            unseen
                .retain(|given| !module.functions().any(|function| names(given, function.name())));
            let file = input::name(path);
            let chosen: Vec<_> = module.functions().filter(|found| self.selects(found)).collect();
            selected += chosen.len();
            let results = self.jobs.map(&file, &chosen, |ctx, function| {
                self.analyze(ctx, function, &file, options, &complete)
            })?;
            let on_stack: usize = results.iter().map(|result| result.1).sum();
            let rejected: usize = results.iter().map(|result| result.0.rejected.len()).sum();
            let functions: Vec<_> = results.into_iter().map(|result| result.0).collect();
            if self.json {
                report.functions.extend(functions);
            } else if !chosen.is_empty() || (self.functions.is_empty() && self.header.is_none()) {
                print(out, &file, &functions)?;
                if 2 * on_stack > rejected {
                    writeln!(out, "{IN_MEMORY}")?;
                }
            }
            if position + 1 == self.files.len() {
                // The process is about to end, which frees it faster.
                std::mem::forget(module);
            }
        }
        if failures == 0 {
            if let Some(name) = unseen.first() {
                bail!("no function `{name}` is defined");
            }
            if let Some(header) = self.header.as_ref().filter(|_| selected == 0) {
                bail!("no loop has the header `{header}`");
            }
        }
        if self.json && readable > 0 {
            serde_json::to_writer_pretty(&mut *out, &report)?;
            writeln!(out)?;
        }
        Ok(if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn selects(&self, function: &Function) -> bool {
        selects(&self.functions, function.name())
            && (self.header.is_none() || self.header_in(function).is_some())
    }

    fn header_in(&self, function: &Function) -> Option<Block> {
        let given = self.header.as_ref()?;
        let block = function.blocks().find(|&block| names(given, function.block_name(block)))?;
        LoopForest::new(function).headed_by(block).map(|_| block)
    }

    /// The report, and how many loops were rejected for a variable that could be a register.
    fn analyze(
        &self,
        ctx: &Context,
        function: &Function,
        file: &str,
        options: &Options,
        complete: impl Fn(&Function, &Analysis, &mut report::Function) -> Result<(), scop::Error>,
    ) -> Result<(report::Function, usize)> {
        let analysis = match self.header_in(function) {
            Some(header) => scop::analyze_loop(ctx, function, header, options)?,
            None => scop::analyze(ctx, function, options)?,
        };
        let mut report = report::Function::new(function, &analysis)?;
        report.file = Some(file.to_owned());
        complete(function, &analysis, &mut report)?;
        let on_stack = |rejection: &&scop::Rejection| {
            matches!(rejection.culprit(), Culprit::Value(value)
                if matches!(*function.op(value), Op::Load { address, .. }
                    if *function.op(address) == Op::Alloca))
        };
        Ok((report, analysis.rejected().iter().filter(on_stack).count()))
    }
}
