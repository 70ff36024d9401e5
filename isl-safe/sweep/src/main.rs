//! Calls every function of isl-safe with edge scalars, mismatched spaces, shared clones, a foreign
//! context, failing closures, damaged text and spent budgets.
//!
//! A finding is a report of AddressSanitizer, a leak, a panic, a hang, any output on standard
//! error, a clone that changed, or a result that a spent budget or a second context let through.

mod check;
#[rustfmt::skip]
mod generated;
mod objects;
mod scalars;
mod shape;
mod supervise;
mod texts;
mod trial;
mod written;

use std::process::ExitCode;

use clap::Parser;

/// A function's name, the types of the objects that it takes, and one call of it.
pub type Call = (&'static str, &'static [&'static str], fn(&trial::Trial) -> isl_safe::Result<()>);

#[derive(Parser)]
pub struct Options {
    /// Sets of arguments for each function.
    #[arg(long, default_value_t = 24)]
    trials: u64,
    /// Points at which the budget runs out, for each call that succeeds.
    #[arg(long, default_value_t = 6)]
    budgets: u64,
    /// Chooses the arguments.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Processes that run at once.
    #[arg(long, default_value_t = 2)]
    jobs: usize,
    /// Be a worker, which starts at this function.
    #[arg(long, hide = true)]
    from: Option<usize>,
    /// Be a worker for one function only.
    #[arg(long, hide = true)]
    once: bool,
    /// Only the functions whose C names end with one of these.
    only: Vec<String>,
}

fn main() -> std::io::Result<ExitCode> {
    let options = Options::parse();
    let all: Vec<&Call> =
        generated::CALLS.iter().copied().chain([written::CALLS]).flatten().collect();
    let wanted = |call: &&Call| {
        options.only.is_empty() || options.only.iter().any(|end| call.0.ends_with(end.as_str()))
    };
    let chosen: Vec<&Call> = all.iter().copied().filter(wanted).collect();
    match options.from {
        Some(from) => Ok(check::work(&options, &all, &chosen, from)),
        None => supervise::supervise(&options, &chosen),
    }
}
