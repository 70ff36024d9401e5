//! `cargo scop`: cargo with `scop compile` as its wrapper of rustc.

mod flags;
mod invocation;
pub mod loops;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;
use std::{env, path};

use anyhow::Result;
use clap::{Args, CommandFactory, Parser, ValueEnum};

use self::invocation::Invocation;
use crate::build::process;
use crate::build::rustc::stamp;
use crate::build::rustc::toolchain::{self, Toolchain};
use crate::build::settings::Settings;

#[derive(Args)]
pub struct Arguments {
    /// What follows `cargo scop`
    words: Vec<OsString>,
}

/// Build a cargo project and its dependencies with their loop nests optimised
#[derive(Parser)]
#[command(name = "cargo-scop", bin_name = "cargo scop", version, args_override_self = true)]
#[command(override_usage = "cargo scop [OPTIONS] <COMMAND> [OPTIONS] [CARGO'S ARGUMENTS]...")]
#[command(
    after_help = "The profile is `release` unless --profile says otherwise, and products go to target/scop."
)]
struct Cli {
    #[arg(value_enum)]
    command: Action,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Action {
    /// As `cargo build`
    #[value(alias = "b")]
    Build,
    /// As `cargo run`
    #[value(alias = "r")]
    Run,
    /// As `cargo test`
    #[value(alias = "t")]
    Test,
    /// As `cargo bench`
    Bench,
    /// Print the table of `scop loops` for the workspace's own code, with the options of that command
    Loops,
}

pub fn run(Arguments { words }: &Arguments, out: &mut impl Write) -> Result<ExitCode> {
    let (before, action, after) = flags::around_operand(&Cli::command(), words);
    if action.is_some_and(|word| word == "loops") {
        return loops::run(before, after, out);
    }
    let (ours, theirs) = flags::partition(&Cli::command(), after);
    let mut flags = [before, &ours].concat();
    let cli = Cli::parse_from([&"cargo-scop".into()].into_iter().chain(&flags).chain(action));
    if let Some(tally) = &cli.settings.tally {
        // cargo runs rustc in each package's own folder. The last flag wins.
        flags.extend(["--tally".into(), path::absolute(tally)?.into()]);
    }
    let subcommand = match cli.command {
        Action::Build | Action::Loops => "build",
        Action::Run => "run",
        Action::Test => "test",
        Action::Bench => "bench",
    };

    // Without the tools, each crate would warn, and cargo would then keep it as it was built.
    let toolchain = Toolchain::of(env::var_os("RUSTC").unwrap_or("rustc".into()).as_ref(), None)?;
    toolchain.llvm_tools().and(toolchain.lld_flags())?;

    let invocation = Invocation::new(theirs)?;
    let target = invocation.target_folder.join("scop");
    let wrapper = [&["compile".into()], &flags[..]].concat();
    let mut cargo = invocation.command(subcommand, &target, "RUSTC_WRAPPER", &wrapper)?;
    cargo.env(stamp::VARIABLE, stamp::of(&flags)?);
    // Each test and example links the same dependencies again.
    cargo.env(toolchain::CACHE_VARIABLE, target.join("thinlto"));
    process::hand_over(&mut cargo)
}
