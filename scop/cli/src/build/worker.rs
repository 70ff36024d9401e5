//! The optimiser in a process of its own, so that a panic or a crash costs one module and no build.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use anyhow::{Context, Result};
use clap::Args;
use serde::{Deserialize, Serialize};

use super::process;
use super::report::Report;
use super::settings::Settings;
use crate::input;

#[derive(Args)]
#[command(args_override_self = true)]
pub struct Arguments {
    /// LLVM IR as text, which is replaced if a nest is rewritten
    file: PathBuf,
    /// What messages call it
    name: String,
    #[command(flatten)]
    settings: Settings,
}

/// Starts workers.
#[derive(Serialize, Deserialize)]
pub struct Worker {
    /// [`Settings`], as on the command line.
    flags: Vec<OsString>,
}

impl Worker {
    pub fn new(flags: Vec<OsString>) -> Self {
        Self { flags }
    }

    /// Optimises the IR in `file`, which changes only if the report has a nest rewritten.
    pub fn rewrite(&self, file: &Path, name: &str) -> Result<Report> {
        let mut command = Command::new(env::current_exe()?);
        command.arg("worker").args(&self.flags).arg("--").arg(file).arg(name);
        let answer = process::output(command.env_remove(super::rustc::linker::VARIABLE))?;
        serde_json::from_str(&answer).context("cannot read the optimiser's report")
    }
}

/// The worker's side. It prints a [`Report`] as JSON.
pub fn run(
    Arguments { file, name, settings }: &Arguments,
    out: &mut impl Write,
) -> Result<ExitCode> {
    let module = input::read(file)?;
    let new = settings.optimizer.optimize(name, &module)?;
    if let Some(text) = &new.text {
        fs::write(file, text).with_context(|| format!("cannot write {}", file.display()))?;
    }
    let (nests, rewritten) = (new.nests, new.rewritten);
    // Most modules of a build have no loop.
    let account = if nests > 0 { new.account } else { String::new() };
    let report = Report { account, modules: 1, nests, rewritten, warnings: Vec::new() };
    serde_json::to_writer(out, &report)?;
    // The process is about to end, which frees it faster.
    std::mem::forget(module);
    Ok(ExitCode::SUCCESS)
}
