//! `scop compile`.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use clap::Args;

use crate::build::settings::Settings;
use crate::build::worker::Worker;
use crate::build::{clang, process, rustc};

#[derive(Args)]
#[command(args_override_self = true)]
pub struct Arguments {
    /// clang, clang++ or rustc, and its arguments. Any other command is run as it is
    #[arg(required = true, trailing_var_arg = true, value_name = "COMPILER")]
    command: Vec<OsString>,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(Arguments { command, settings }: &Arguments) -> Result<ExitCode> {
    let (compiler, arguments) = command.split_first().context("no compiler is named")?;
    let compiler = Path::new(compiler);
    // The worker gets our flags as they were written: what stands between `compile` and COMPILER.
    let mut flags: Vec<_> = env::args_os().skip(2).collect();
    flags.truncate(flags.len() - command.len());
    flags.pop_if(|last| last == "--");
    let worker = Worker::new(flags);

    let words: Option<Vec<_>> =
        arguments.iter().map(|own| Some(own.to_str()?.to_owned())).collect();
    match words {
        Some(words) if rustc::is_rustc(compiler) => rustc::run(compiler, &words, settings, worker),
        Some(words) if clang::is_clang(compiler) => clang::run(compiler, &words, settings, &worker),
        _ => process::hand_over(Command::new(compiler).args(arguments)),
    }
}
