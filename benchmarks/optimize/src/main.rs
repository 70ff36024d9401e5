//! Times the programs in `kernels/` as built by the plain compiler, by Polly, and through scop.

mod blas;
mod build;
mod plan;
mod process;
mod race;
mod report;
mod suite;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::thread::available_parallelism;

use anyhow::{Result, ensure};
use clap::Parser;

use crate::build::{Build, Builder};
use crate::plan::{Part, Plan};
use crate::suite::Program;

/// Times kernels built by the plain compiler, by Polly, and through `scop compile`. Fails if a
/// build changes a bit of any result.
#[derive(Parser)]
struct Arguments {
    /// The scop command
    #[arg(long, value_name = "PATH", default_value = "target/release/scop")]
    scop: PathBuf,
    /// How often each build runs; the least time counts
    #[arg(long, value_name = "N", default_value_t = 3)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    #[command(flatten)]
    plan: Plan,
}

fn main() -> Result<()> {
    let Arguments { scop, rounds, plan } = Arguments::parse();
    let programs = suite::programs()?;
    for name in &plan.only {
        let has = |it: &Program| it.name == *name || it.kernels.iter().any(|k| k.name == *name);
        ensure!(programs.iter().any(has), "no kernel or file of kernels is called {name}");
    }

    let builder = Builder::new(scop)?;
    let (mut outcomes, mut compiled) = (Vec::new(), Vec::new());
    for program in &programs {
        let timed = plan.timed_builds(program);
        if !timed.is_empty() {
            compiled.push((program, race::compile(&builder, program, &timed, rounds)?));
        }
        let needed: BTreeSet<_> =
            program.kernels.iter().flat_map(|it| plan.runs(program, it)).collect();
        race::compile(&builder, program, &(&needed - &timed), 1)?;
        for kernel in &program.kernels {
            let builds = plan.runs(program, kernel);
            if builds.is_empty() {
                continue;
            }
            if outcomes.is_empty() {
                report::heading();
            }
            let outcome = race::run(&builder, program, kernel, &builds, rounds)?;
            report::kernel(&outcome);
            outcomes.push(outcome);
        }
    }
    ensure!(!outcomes.is_empty() || !compiled.is_empty(), "these parts hold none of these kernels");

    println!();
    report::gains(&outcomes);
    let product = outcomes.iter().find(|outcome| outcome.kernel.name == blas::KERNEL);
    if let Some(product) = product.filter(|_| plan.has(Part::Blas)) {
        match blas::measure(builder.folder(), rounds) {
            Ok(dgemm) => report::share_of_blas(product, &dgemm),
            Err(error) => eprintln!("warning: OpenBLAS is left out: {error:#}"),
        }
    }
    report::parallel(&outcomes);
    report::compile_time(&compiled);
    let threaded = outcomes.iter().any(|it| it.times.seconds(Build::Parallel).is_some());
    if threaded && available_parallelism()?.get() < 2 {
        eprintln!("warning: the two threads of --parallel shared one core");
    }

    let wrong = outcomes.iter().filter(|outcome| !outcome.differing.is_empty());
    let wrong: Vec<_> = wrong.map(|outcome| outcome.kernel.name.as_str()).collect();
    ensure!(wrong.is_empty(), "results differ from the plain build's: {}", wrong.join(", "));
    Ok(())
}
