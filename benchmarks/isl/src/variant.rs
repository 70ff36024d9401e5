//! The builds that can be compared, each running as a worker in a process of its own.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Variant {
    /// What users get
    Default,
    /// The feature `untuned`
    Untuned,
    /// `untuned` with visible symbols, which is how ISL builds itself with imath-32
    Stock,
    /// isl-rs 0.3.1 as it builds itself; needs autoconf, automake, libtool and make
    IslRs,
}

/// ISL's `test_inputs`.
pub fn inputs() -> PathBuf {
    isl_src::source_dir().join("test_inputs")
}

/// The target folder that this program was built in.
pub fn target_dir() -> Result<PathBuf> {
    Ok(env::current_exe()?.ancestors().nth(2).context("run this through cargo")?.to_owned())
}

/// `cargo build` in this folder of `benchmarks`.
pub fn cargo_build(folder: &str, target_dir: &Path) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(folder));
    cargo.args(["build", "--target-dir"]).arg(target_dir);
    cargo
}

impl Variant {
    /// Builds the worker, and returns a copy that the next build will not overwrite.
    fn build(self, release: bool) -> Result<PathBuf> {
        let target = target_dir()?;
        let (folder, name, target_dir) = match self {
            Self::Default | Self::Untuned => ("isl", "isl-benchmarks", target),
            Self::Stock => ("isl", "isl-benchmarks", target.join("stock")),
            Self::IslRs => ("isl-rs", "isl-rs-worker", target.join("isl-rs")),
        };
        let mut cargo = cargo_build(folder, &target_dir);
        cargo.args(release.then_some("--release"));
        if let Self::Untuned | Self::Stock = self {
            cargo.arg("--features=untuned");
        }
        if let Self::Stock = self {
            cargo.env("CFLAGS", "-fvisibility=default");
        }
        ensure!(cargo.status()?.success(), "cannot build {self:?}");

        let profile = target_dir.join(if release { "release" } else { "debug" });
        let program = |name: &str| profile.join(name).with_extension(env::consts::EXE_EXTENSION);
        let copy = program(&format!("worker-{self:?}"));
        fs::copy(program(name), &copy)?;
        Ok(copy)
    }

    pub fn start(self, release: bool, count: bool) -> Result<Worker> {
        let mut child = Command::new(self.build(release)?)
            .arg("worker")
            .arg(inputs())
            .args(count.then_some("--count"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let answers = BufReader::new(child.stdout.take().context("no pipe")?);
        Ok(Worker { variant: self, child, answers })
    }
}

pub struct Worker {
    pub variant: Variant,
    child: Child,
    answers: BufReader<ChildStdout>,
}

pub struct Answer {
    pub seconds: f64,
    pub result_hash: u64,
    pub operations: Option<u64>,
}

impl Worker {
    pub fn run(&mut self, case: usize) -> Result<Answer> {
        writeln!(self.child.stdin.as_mut().context("no pipe")?, "{case}")?;
        let mut line = String::new();
        self.answers.read_line(&mut line)?;
        let [nanoseconds, hash, operations] = line.split_whitespace().collect::<Vec<_>>()[..]
        else {
            bail!("the worker for {:?} stopped", self.variant);
        };
        Ok(Answer {
            seconds: nanoseconds.parse::<f64>()? / 1e9,
            result_hash: hash.parse()?,
            operations: operations.parse().ok(),
        })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Waiting closes its input, at which it ends.
        let _ = self.child.wait();
    }
}
