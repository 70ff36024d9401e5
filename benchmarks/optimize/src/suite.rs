//! The programs in `kernels/`, and the kernels in each.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};

/// The folder of this package.
pub const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    C,
    Rust,
}

pub struct Kernel {
    pub name: String,
    pub compute_bound: bool,
}

pub struct Program {
    pub path: PathBuf,
    /// The name of the file.
    pub name: String,
    pub language: Language,
    pub kernels: Vec<Kernel>,
}

impl Program {
    pub fn holds_traps(&self) -> bool {
        self.name.starts_with("traps")
    }
}

/// Every program, in the order of their names.
pub fn programs() -> Result<Vec<Program>> {
    let folder = Path::new(PACKAGE).join("kernels");
    let mut programs = Vec::new();
    for entry in fs::read_dir(&folder).with_context(|| format!("cannot list {folder:?}"))? {
        let entry = entry?;
        let path = entry.path();
        let language = match path.extension().and_then(|extension| extension.to_str()) {
            Some("c") => Language::C,
            Some("rs") => Language::Rust,
            _ => continue,
        };
        let kernels = kernels(&fs::read_to_string(&path)?);
        programs.push(Program {
            name: entry.file_name().display().to_string(),
            path,
            language,
            kernels,
        });
    }
    programs.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(programs)
}

/// A program declares a kernel by `chosen("name")`, and marks it by the comment `compute-bound` on
/// the line above.
fn kernels(source: &str) -> Vec<Kernel> {
    let kernel = |(above, line): (&str, &str)| {
        let (name, _) = line.split_once("chosen(\"")?.1.split_once('"')?;
        Some(Kernel { name: name.to_owned(), compute_bound: above.contains("compute-bound") })
    };
    source.lines().zip(source.lines().skip(1)).filter_map(kernel).collect()
}
