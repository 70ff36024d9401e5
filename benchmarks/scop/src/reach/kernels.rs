//! The kernels of `benchmarks/reach`: their labels, and how they become IR.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

/// What a kernel's outermost source loops are, given that arrays do not overlap.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Label {
    Parallel,
    /// Parallel but for reductions, which may need reassociation.
    Reductions,
    /// One loop, which carries a dependence on an array.
    Sequential,
}

/// A file of kernels against one library.
pub struct Style {
    file: &'static str,
    source: &'static str,
}

macro_rules! styles {
    ($($file:literal),*) => {
        [$(Style { file: $file, source: include_str!(concat!("../../../reach/kernels/", $file)) }),*]
    };
}

pub const STYLES: [Style; 6] =
    styles!("ndarray.rs", "nalgebra.rs", "image.rs", "iterators.rs", "vector.cpp", "eigen.cpp");

/// The folder of the kernels' package.
pub const PACKAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../reach");

impl Style {
    pub fn name(&self) -> &'static str {
        self.file.split_once('.').map_or(self.file, |(name, _)| name)
    }

    /// Its IR in `folder`.
    pub fn module(&self, folder: &Path) -> PathBuf {
        folder.join(self.file).with_extension("ll")
    }

    /// Each function that follows a comment such as `// Expect: parallel`, with that label.
    pub fn kernels(&self) -> Result<Vec<(&'static str, Label)>> {
        let kernel = |text: &'static str| {
            let mut lines = text.lines();
            let label = Label::from_str(lines.next()?, false).ok()?;
            let (before_arguments, _) = lines.find(|l| !l.starts_with('#'))?.split_once('(')?;
            Some((before_arguments.rsplit(' ').next()?, label))
        };
        let kernels: Option<_> = self.source.split("// Expect: ").skip(1).map(kernel).collect();
        kernels.with_context(|| format!("{} has a malformed `Expect`", self.file))
    }

    /// Writes its IR into `folder`, from the first half of ThinLTO, which vectorises no loop.
    pub fn compile(&self, folder: &Path) -> Result<()> {
        let (module, is_rust) = (self.module(folder), self.file.ends_with(".rs"));
        let mut command = Command::new(if is_rust { "cargo" } else { "clang++-22" });
        if is_rust {
            // An incremental build inlines no MIR, and so gives other IR than a release does.
            command.env("CARGO_INCREMENTAL", "0");
            command.args(["rustc", "--quiet", "--locked", "--release"]);
            command.arg(format!("--example={}_kernels", self.name()));
            command.args(["--", "-Clinker-plugin-lto"]);
            command.arg(format!("--emit=llvm-ir={}", module.display()));
        } else {
            command.args(["-std=c++17", "-O2", "-DNDEBUG", "-flto=thin", "-S", "-emit-llvm"]);
            // Eigen otherwise vectorises in the source, with intrinsics.
            command.args(["-I/usr/include/eigen3", "-DEIGEN_DONT_VECTORIZE"]);
            command.arg("-fno-discard-value-names").arg(format!("kernels/{}", self.file));
            command.arg("-o").arg(&module);
        }
        let status = command.current_dir(PACKAGE).status();
        let status = status.with_context(|| format!("cannot run {command:?}"))?;
        ensure!(status.success(), "{} does not compile", self.file);
        Ok(())
    }
}
