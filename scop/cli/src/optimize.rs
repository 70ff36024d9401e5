//! `scop optimize`, and the same step for `scop compile` and `cargo scop`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use scop::llvm::{Goal, Module, Outcome, Rewriter};

use crate::options::ModelArguments;
use crate::parallel::Jobs;
use crate::{input, output};

#[derive(Args)]
pub struct Arguments {
    /// LLVM IR as text; `-` is standard input
    file: PathBuf,
    /// Where the new module goes; with `-` that is standard output, and the account standard error
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    optimizer: Optimizer,
}

/// The flags of the optimiser, which each command that runs it takes.
#[derive(Args)]
pub struct Optimizer {
    /// Run outer parallel loops and wavefronts of tiles on the OpenMP runtime
    #[arg(long)]
    pub parallel: bool,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    model: ModelArguments,
}

/// What the optimiser made of one module.
pub struct Optimized {
    /// The new module, unless no nest was rewritten.
    pub text: Option<String>,
    /// What was done with each nest, or why not, in lines.
    pub account: String,
    pub nests: usize,
    pub rewritten: usize,
}

impl Optimizer {
    /// Optimises a module that messages call `name`. A function that could not be read stays as it is.
    pub fn optimize(&self, name: &str, module: &Module) -> Result<Optimized> {
        let (rewriter, functions) = (Rewriter::new(module), Vec::from_iter(module.functions()));
        let options = self.model.for_rewriting();
        let nests = self.jobs.map(name, &functions, |ctx, f| {
            let nests = rewriter.interchange(ctx, f, &options, Goal::BestOrder)?;
            let is_new =
                |nest: &scop::llvm::NestReport| matches!(nest.outcome(), Outcome::Generated { .. });
            Ok(Vec::from_iter(nests.iter().map(is_new)))
        })?;
        let nests = nests.concat();
        let rewritten = nests.iter().filter(|&&is_new| is_new).count();
        let account = format!("{name}: {rewritten} of {} nests rewritten\n", nests.len());
        let text = (rewritten > 0).then(|| rewriter.finish());
        Ok(Optimized { text, account, nests: nests.len(), rewritten })
    }
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<ExitCode> {
    let (module, name) = (input::read(&arguments.file)?, input::name(&arguments.file));
    let new = arguments.optimizer.optimize(&name, &module)?;
    output::write(&arguments.output, new.text.as_deref().unwrap_or(module.text()), out)?;
    let out: &mut dyn Write = if arguments.output == *"-" { &mut io::stderr() } else { out };
    out.write_all(new.account.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
