//! `scop` as the linker that rustc runs, which is the only moment at which a program's objects exist.

use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::{env, fs};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::bitcode::{Replacement, Rewriter};
use crate::build::report::Report;
use crate::build::{process, response};

/// Holds a [`Link`] as JSON. rustc gives its linker no arguments but its own.
pub const VARIABLE: &str = "SCOP_LINK";

/// What `scop compile` tells the `scop` that rustc runs.
#[derive(Serialize, Deserialize)]
pub struct Link {
    pub rewriter: Rewriter,
    /// The real linker, and the flags to add for it.
    pub linker: PathBuf,
    pub flags: Vec<String>,
}

/// Links, if this process is rustc's linker.
pub fn run_if_called() -> Option<Result<ExitCode>> {
    let link = serde_json::from_str::<Link>(&env::var(VARIABLE).ok()?);
    Some(link.with_context(|| format!("cannot read {VARIABLE}")).and_then(|link| link.run()))
}

impl Link {
    /// Makes this program the linker of `rustc`.
    pub fn install(&self, rustc: &mut Command) -> Result<()> {
        rustc.arg(format!("-Clinker={}", env::current_exe()?.display()));
        rustc.env(VARIABLE, serde_json::to_string(self)?);
        Ok(())
    }

    /// What the linker did, if rustc ran it. It cannot print that, since rustc hides its output.
    pub fn report(&self) -> Report {
        let text = fs::read(self.report_file()).unwrap_or_default();
        serde_json::from_slice(&text).unwrap_or_default()
    }

    fn report_file(&self) -> PathBuf {
        self.rewriter.scratch.join("report.json")
    }

    fn run(&self) -> Result<ExitCode> {
        let arguments = Vec::from_iter(env::args_os().skip(1));
        let linker = || {
            let mut command = Command::new(&self.linker);
            command.args(&arguments).args(&self.flags).env_remove(VARIABLE);
            command
        };
        let words = Vec::from_iter(arguments.iter().map(|own| own.to_string_lossy().into_owned()));
        let files = response::expand(&words).unwrap_or(words).into_iter().map(PathBuf::from);
        let (mut report, replacements) = self.rewriter.rewrite(files);

        let mut code = ExitCode::SUCCESS;
        if replacements.is_empty() {
            code = process::exit_code(process::run(&mut linker())?);
        } else {
            replacements.iter().try_for_each(exchange)?;
            let linked = process::output(&mut linker());
            // An incremental build keeps the objects for its next run.
            replacements.iter().try_for_each(exchange)?;
            if let Err(error) = linked {
                report = Report::of_failure(
                    &self.rewriter.name,
                    &error.context("the new code is rejected"),
                );
                code = process::exit_code(process::run(&mut linker())?);
            }
        }
        fs::write(self.report_file(), serde_json::to_vec(&report)?)?;
        Ok(code)
    }
}

/// Exchanges the contents of the two files.
fn exchange(Replacement { old, new }: &Replacement) -> Result<()> {
    let (first, second) = (fs::read(old)?, fs::read(new)?);
    // rustc's object may be a hard link into its incremental cache.
    fs::remove_file(old)?;
    fs::write(old, second).with_context(|| format!("cannot write {}", old.display()))?;
    Ok(fs::write(new, first)?)
}
