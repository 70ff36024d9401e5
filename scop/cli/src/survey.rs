//! Reporting on the chosen functions of some files, which `analyze` and `deps` share.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::Args;
use isl_safe::Context;
use scop::cfg::LoopForest;
use scop::ir::{Block, Function, Op};
use scop::report::{self, Report};
use scop::{Analysis, Culprit, Options};

use crate::files::{File, Files};
use crate::parallel::Jobs;
use crate::select::names;
use crate::text;

const IN_MEMORY: &str = "note: most rejected loops test a variable on the stack. If this IR is not \
optimised, compile with -O1, or run `opt -S -passes=mem2reg` on it (after clang -O0, also give \
clang `-Xclang -disable-O0-optnone`).";

#[derive(Args)]
pub struct Survey {
    #[command(flatten)]
    files: Files,
    /// Print one JSON object for all the files
    #[arg(long)]
    json: bool,
    /// Analyse only the loop with this header block, and the loops inside it
    #[arg(long = "loop", value_name = "HEADER")]
    header: Option<String>,
    #[command(flatten)]
    jobs: Jobs,
}

impl Survey {
    /// Analyses each function, lets `complete` add to its report, and writes JSON or has `print`
    /// write text.
    pub fn run<W: Write>(
        &self,
        out: &mut W,
        options: &Options,
        print: impl Fn(&mut W, &str, &[report::Function]) -> io::Result<()>,
        complete: impl Fn(&Function, &Analysis, &mut report::Function) -> Result<(), scop::Error> + Sync,
    ) -> Result<ExitCode> {
        let (mut report, mut selected) = (Report::default(), 0);
        let reading = self.files.for_each(out, |out, mut file| {
            file.functions.retain(|own| self.header.is_none() || self.header_in(own).is_some());
            selected += file.functions.len();
            let results = self.jobs.map(file.name, &file.functions, |ctx, function| {
                self.analyze(ctx, function, &file, options, &complete)
            })?;
            let on_stack: usize = results.iter().map(|result| result.1).sum();
            let functions: Vec<_> = results.into_iter().map(|result| result.0).collect();
            let takes_all = self.files.functions.is_empty() && self.header.is_none();
            if self.json {
                report.functions.extend(functions);
            } else if !functions.is_empty() || takes_all {
                print(out, file.name, &functions)?;
                let rejected = || functions.iter().flat_map(|function| &function.rejected);
                if 2 * on_stack > rejected().count() {
                    writeln!(out, "{IN_MEMORY}")?;
                }
                let transformed = rejected().filter_map(|found| found.transformed);
                text::transformed(out, "rejected loop", transformed)?;
            }
            Ok(())
        })?;
        if let Some(header) = self.header.as_ref().filter(|_| reading.is_whole && selected == 0) {
            bail!("no loop has the header `{header}`");
        }
        if self.json && reading.has_any {
            serde_json::to_writer_pretty(&mut *out, &report)?;
            writeln!(out)?;
        }
        // The process is about to end, which frees it faster.
        std::mem::forget(report);
        Ok(reading.exit_code())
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
        file: &File<'_, '_>,
        options: &Options,
        complete: impl Fn(&Function, &Analysis, &mut report::Function) -> Result<(), scop::Error>,
    ) -> Result<(report::Function, usize)> {
        let analysis = match self.header_in(function) {
            Some(header) => scop::analyze_loop(ctx, function, header, options)?,
            None => scop::analyze(ctx, function, options)?,
        };
        let mut report = report::Function::new(function, &analysis)?;
        report.file = Some(file.name.to_owned());
        complete(function, &analysis, &mut report)?;
        report.locate(function, file.debug);
        let on_stack = |rejection: &&scop::Rejection| {
            matches!(rejection.culprit(), Culprit::Value(value)
                if matches!(*function.op(value), Op::Load { address, .. }
                    if *function.op(address) == Op::Alloca))
        };
        Ok((report, analysis.rejected().iter().filter(on_stack).count()))
    }
}
