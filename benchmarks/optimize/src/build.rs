//! The ways to build a program.

use std::io::{self, Write as _};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use tempfile::TempDir;

use crate::process::{children_cpu_seconds, output};
use crate::suite::{Language, Program};

pub const CLANG: &str = "clang-22";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Build {
    Plain,
    Polly,
    Scop,
    Parallel,
}

/// Builds programs into a temporary folder.
pub struct Builder {
    scop: PathBuf,
    folder: TempDir,
}

impl Builder {
    pub fn new(scop: PathBuf) -> Result<Self> {
        Ok(Self { scop, folder: tempfile::tempdir()? })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn executable(&self, program: &Program, build: Build) -> PathBuf {
        self.folder().join(format!("{}-{build:?}", program.name.replace('.', "-")))
    }

    /// Returns the CPU seconds that the build took. Warnings pass through.
    pub fn compile(&self, program: &Program, build: Build) -> Result<f64> {
        let (compiler, flags): (_, &[_]) = match program.language {
            Language::C => (CLANG, &["-O3", "-march=native"]),
            Language::Rust => {
                ("rustc", &["--edition=2024", "-Copt-level=3", "-Ctarget-cpu=native"])
            }
        };
        let (tool, first): (&Path, &[_]) = match build {
            Build::Plain => (compiler.as_ref(), &[]),
            Build::Polly => (compiler.as_ref(), &["-mllvm", "-polly"]),
            Build::Scop => (&self.scop, &["compile", compiler]),
            Build::Parallel => (&self.scop, &["compile", "--parallel", compiler]),
        };
        let mut command = Command::new(tool);
        command.args(first).args(flags).arg(&program.path);
        let before = children_cpu_seconds()?;
        let printed = output(command.arg("-o").arg(self.executable(program, build)))?;
        io::stderr().write_all(&printed.stderr)?;
        Ok(children_cpu_seconds()? - before)
    }
}
