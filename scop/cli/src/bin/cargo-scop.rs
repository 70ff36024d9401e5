//! `cargo scop`, and the wrapper of rustc that it gives to cargo. The `scop` beside it does the work.

use std::env;
use std::ffi::OsString;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};

/// Under `cargo scop`, the arguments of `scop` that go before a command of rustc, as JSON.
const WRAPPER_VARIABLE: &str = "SCOP_WRAPPER";

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run() -> Result<ExitCode> {
    let mut arguments = env::args_os().skip(1).peekable();
    // cargo calls `cargo-scop scop ARGUMENT...` for the subcommand, and `cargo-scop rustc ...` for a crate.
    let first: Vec<OsString> =
        match (arguments.next_if(|own| own == "scop"), env::var(WRAPPER_VARIABLE)) {
            (None, Ok(json)) => serde_json::from_str(&json)
                .with_context(|| format!("cannot read {WRAPPER_VARIABLE}"))?,
            _ => vec!["cargo".into(), "--".into()],
        };
    let scop = env::current_exe()?.with_file_name(format!("scop{}", env::consts::EXE_SUFFIX));
    let mut command = Command::new(&scop);
    command.args(first).args(arguments);
    #[cfg(unix)]
    let outcome = Err(std::os::unix::process::CommandExt::exec(&mut command));
    #[cfg(not(unix))]
    let outcome = command.status().map(|own| ExitCode::from(own.code().unwrap_or(1) as u8));
    outcome.with_context(|| format!("cannot run {}", scop.display()))
}
