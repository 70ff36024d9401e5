//! The command `scop`. Each subcommand has a module with its `Arguments` and its `run`.

mod analyze;
mod build;
mod cargo;
mod compile;
mod count;
mod deps;
mod draw;
mod files;
mod input;
mod interchange;
mod loops;
mod optimize;
mod options;
mod output;
mod parallel;
mod schedule;
mod select;
mod survey;
mod text;
mod values;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Exact statement domains, trip counts and accesses for the loops in LLVM IR
#[derive(Parser)]
#[command(name = "scop", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print one line for each source loop: its trip count, whether it is parallel, and why not
    Loops(loops::Arguments),
    /// Print each loop nest's domains, trip counts and accesses, or why it has none
    #[command(alias = "analyse")]
    Analyze(analyze::Arguments),
    /// Print the number of points in a set, or in each image of a map, as a function of its parameters
    Count(count::Arguments),
    /// Print each region's dependences, reductions and parallel loops
    Deps(deps::Arguments),
    /// Write the module again with its loop nests scheduled for the target's caches and registers
    #[command(alias = "optimise")]
    Optimize(optimize::Arguments),
    /// Run clang or rustc, and optimise the loop nests of what it compiles
    Compile(compile::Arguments),
    /// Write the module again with each loop nest in the legal order that has the shortest strides
    Interchange(interchange::Arguments),
    /// Print loop nests as polyhedral programs for a scheduler, or apply a schedule to one
    Schedule(schedule::Arguments),
    /// Draw the iterations of two loops and the dependences between them, as SVG
    Draw(draw::Arguments),
    /// What `cargo scop` runs
    #[command(hide = true, disable_help_flag = true)]
    Cargo(cargo::Arguments),
    /// What `cargo scop loops` puts in front of rustc
    #[command(hide = true)]
    EmitIr(cargo::loops::Compilation),
    /// What `scop compile` runs on each module
    #[command(hide = true)]
    Worker(build::worker::Arguments),
}

fn main() -> ExitCode {
    env_logger::init();
    let out = &mut io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let outcome =
        build::rustc::linker::run_if_called().unwrap_or_else(|| run(Cli::parse().command, out));
    match outcome.and_then(|code| Ok(out.flush().map(|()| code)?)) {
        Ok(code) => code,
        Err(error) if is_broken_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            complain(&error);
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command, out: &mut impl Write) -> anyhow::Result<ExitCode> {
    match command {
        Command::Loops(arguments) => loops::run(&arguments, out),
        Command::Analyze(arguments) => analyze::run(&arguments, out),
        Command::Count(arguments) => count::run(&arguments, out),
        Command::Deps(arguments) => deps::run(&arguments, out),
        Command::Optimize(arguments) => optimize::run(&arguments, out),
        Command::Compile(arguments) => compile::run(&arguments),
        Command::Interchange(arguments) => interchange::run(&arguments, out),
        Command::Schedule(arguments) => schedule::run(&arguments, out),
        Command::Draw(arguments) => draw::run(&arguments, out),
        Command::Cargo(arguments) => cargo::run(&arguments, out),
        Command::EmitIr(arguments) => cargo::loops::compile(&arguments),
        Command::Worker(arguments) => build::worker::run(&arguments, out),
    }
}

/// Whether the reader of the output has gone, as `head` does when it has seen enough.
fn is_broken_pipe(error: &anyhow::Error) -> bool {
    let kind = error.downcast_ref().map(io::Error::kind);
    let kind = kind.or_else(|| error.downcast_ref().and_then(serde_json::Error::io_error_kind));
    kind == Some(io::ErrorKind::BrokenPipe)
}

fn complain(error: &anyhow::Error) {
    // If this fails too, the exit code is all that is left.
    _ = writeln!(io::stderr(), "error: {error:#}");
}
