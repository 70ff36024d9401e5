//! Going through the chosen functions of several files, which `analyze`, `deps` and `loops` share.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use scop::ir::Function;
use scop::llvm::DebugInfo;

use crate::input;
use crate::select::{self, Selection};

#[derive(Args)]
pub struct Files {
    /// LLVM IR as text; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Analyse only this function, by its symbol or the end of its path; may be repeated
    #[arg(long = "function", value_name = "NAME")]
    pub functions: Vec<String>,
    /// Take source files whose path contains this for a library's, and give positions in their
    /// callers; may be repeated
    #[arg(long = "library", value_name = "PATH")]
    libraries: Vec<String>,
}

/// One file that could be read.
pub struct File<'a, 'm> {
    pub name: &'a str,
    pub debug: &'a DebugInfo<'m>,
    /// Those that `--function` selects.
    pub functions: Vec<&'a Function>,
}

/// How the reading went.
pub struct Reading {
    /// Whether there was a file to visit.
    pub has_any: bool,
    /// Whether every file and chosen function could be read.
    pub is_whole: bool,
}

impl Reading {
    pub fn exit_code(&self) -> ExitCode {
        if self.is_whole { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}

impl Files {
    /// Has `visit` work on each file. A file or a function that cannot be read is reported, and costs
    /// only itself and the exit code.
    pub fn for_each<W: Write>(
        &self,
        out: &mut W,
        mut visit: impl FnMut(&mut W, File<'_, '_>) -> Result<()>,
    ) -> Result<Reading> {
        let mut unseen: Vec<_> = self.functions.iter().map(String::as_str).collect();
        let mut reading = Reading { has_any: false, is_whole: true };
        for (position, path) in self.files.iter().enumerate() {
            // Messages and the progress bar may go to the same terminal.
            out.flush()?;
            let module = match input::read(path) {
                Ok(module) => module,
                Err(error) => {
                    crate::complain(&error);
                    reading.is_whole = false;
                    continue;
                }
            };
            let selection = Selection::new(&self.functions, &module);
            let whole = input::report_unread(path, &module, |name| selection.has(name));
            reading.is_whole &= whole;
            if !whole && module.functions().len() == 0 {
                continue;
            }
            reading.has_any = true;
            unseen.retain(|&given| selection.unmatched().any(|own| own == given));
            let libraries = self.libraries.iter();
            let debug = libraries.fold(DebugInfo::new(&module), |all, own| all.with_library(own));
            let functions = module.functions().filter(|own| selection.has(own.name())).collect();
            visit(out, File { name: &input::name(path), debug: &debug, functions })?;
            if position + 1 == self.files.len() {
                // The process is about to end, which frees them faster.
                std::mem::forget(debug);
                std::mem::forget(module);
            }
        }
        select::none_of(unseen.into_iter().filter(|_| reading.is_whole))?;
        Ok(reading)
    }
}
