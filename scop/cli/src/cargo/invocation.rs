//! Running cargo with the user's arguments, a wrapper of rustc and a target folder of our choice.

use std::env;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::build::process;

/// `cargo-scop` puts the arguments in this variable before those of rustc, and runs `scop`.
const WRAPPER_VARIABLE: &str = "SCOP_WRAPPER";

pub struct Invocation {
    /// The user's arguments for cargo, without `--target-dir`.
    arguments: Vec<OsString>,
    /// `--` and what follows it.
    rest: Vec<OsString>,
    /// Where cargo would build by itself.
    pub target_folder: PathBuf,
}

#[derive(Deserialize)]
struct Metadata {
    target_directory: PathBuf,
}

impl Invocation {
    pub fn new(mut arguments: Vec<OsString>) -> Result<Self> {
        let end = arguments.iter().position(|word| word == "--").unwrap_or(arguments.len());
        let rest = arguments.split_off(end);
        let target_folder = match take(&mut arguments, "--target-dir").pop() {
            Some(folder) => path::absolute(folder)?,
            None => {
                let mut metadata = cargo();
                metadata.args(["metadata", "--no-deps", "--format-version=1"]);
                for flag in ["--manifest-path", "--config"] {
                    for value in take(&mut arguments.clone(), flag) {
                        metadata.arg(flag).arg(value);
                    }
                }
                let metadata = serde_json::from_str::<Metadata>(&process::output(&mut metadata)?);
                metadata.context("cannot read the answer of `cargo metadata`")?.target_directory
            }
        };
        Ok(Self { arguments, rest, target_folder })
    }

    /// The command that builds in `target`, and has `scop` with the arguments `wrapper` in front of
    /// rustc. `variable` is the one of cargo's that says for which crates.
    pub fn command(
        &self,
        subcommand: &str,
        target: &Path,
        variable: &str,
        wrapper: &[OsString],
    ) -> Result<Command> {
        let mut cargo = cargo();
        cargo.arg(subcommand).arg("--target-dir").arg(target);
        // Intermediate files must not mix with those of plain builds, wherever those are kept.
        cargo.arg("--config").arg(format!("build.build-dir={}", serde_json::to_string(target)?));
        let has_profile = self.arguments.iter().any(|word| word == "--release" || word == "-r")
            || !take(&mut self.arguments.clone(), "--profile").is_empty();
        if !has_profile && subcommand != "bench" {
            cargo.arg("--release");
        }
        cargo.args(&self.arguments).args(&self.rest);
        let shim = format!("cargo-scop{}", env::consts::EXE_SUFFIX);
        // A cache such as sccache would answer without running us.
        cargo.env("RUSTC_WRAPPER", "").env(variable, env::current_exe()?.with_file_name(shim));
        cargo.env(WRAPPER_VARIABLE, serde_json::to_string(wrapper)?);
        Ok(cargo)
    }
}

fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// Removes each `FLAG VALUE` and `FLAG=VALUE`, and returns the values.
fn take(arguments: &mut Vec<OsString>, flag: &str) -> Vec<OsString> {
    let (mut words, mut values) = (std::mem::take(arguments).into_iter(), Vec::new());
    while let Some(word) = words.next() {
        match word.to_str().and_then(|word| word.strip_prefix(flag)) {
            Some("") => values.extend(words.next()),
            Some(joined) if joined.starts_with('=') => values.push(joined[1..].into()),
            _ => arguments.push(word),
        }
    }
    values
}
