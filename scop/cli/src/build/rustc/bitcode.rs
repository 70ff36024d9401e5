//! Optimising the bitcode of one crate.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::toolchain::Tools;
use crate::build::process;
use crate::build::report::Report;
use crate::build::worker::Worker;

#[derive(Serialize, Deserialize)]
pub struct Rewriter {
    pub tools: Tools,
    pub worker: Worker,
    /// What messages call the crate.
    pub name: String,
    pub scratch: PathBuf,
}

/// A file of new bitcode, with the same name as the old one.
pub struct Replacement {
    pub old: PathBuf,
    pub new: PathBuf,
}

impl Rewriter {
    /// Optimises those of `files` that are rustc's codegen units, and leaves the files as they are.
    pub fn rewrite(&self, files: impl IntoIterator<Item = PathBuf>) -> (Report, Vec<Replacement>) {
        let (mut all, mut replacements) = (Report::default(), Vec::new());
        for old in files.into_iter().filter(|file| is_codegen_unit(file)) {
            let new = self.scratch.join(old.file_name().unwrap_or_default());
            let report = self.rewrite_unit(&old, &new);
            let report = report.unwrap_or_else(|error| Report::of_failure(&self.name, &error));
            if report.rewritten > 0 {
                replacements.push(Replacement { old, new });
            }
            all.add(report);
        }
        (all, replacements)
    }

    fn rewrite_unit(&self, old: &Path, new: &Path) -> Result<Report> {
        let text = self.scratch.join("unit.ll");
        process::output(Command::new(&self.tools.dis).arg("-o").arg(&text).arg(old))?;
        let report = self.worker.rewrite(&text, &self.name)?;
        if report.rewritten > 0 {
            // This runs the verifier, and makes ThinLTO's summary and hash anew.
            process::output(
                Command::new(&self.tools.opt).args(["-thinlto-bc", "-o"]).arg(new).arg(&text),
            )
            .context("the new code is rejected")?;
        }
        Ok(report)
    }

    /// Replaces a codegen unit by its machine code, as the second half of ThinLTO would without imports.
    pub fn finish(&self, unit: &Path) -> Result<()> {
        let optimized = self.scratch.join("unit.bc");
        process::output(
            Command::new(&self.tools.opt).args(["-O3", "-o"]).arg(&optimized).arg(unit),
        )?;
        let mut llc = Command::new(&self.tools.llc);
        llc.args([
            "-O3",
            "-filetype=obj",
            "-relocation-model=pic",
            "-function-sections",
            "-data-sections",
        ]);
        process::output(llc.arg("-o").arg(unit).arg(optimized)).map(drop)
    }
}

pub fn is_archive(file: &Path) -> bool {
    starts_with(file, *b"!<arch>\n")
}

pub fn is_codegen_unit(file: &Path) -> bool {
    process::name(file).ends_with(".rcgu.o") && starts_with(file, *b"BC\xc0\xde")
}

fn starts_with<const N: usize>(file: &Path, magic: [u8; N]) -> bool {
    let mut head = [0; N];
    File::open(file).and_then(|mut file| file.read_exact(&mut head)).is_ok() && head == magic
}
