//! Optimising a crate in its rlib or static library.

use std::fs;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::bitcode::{self, Replacement, Rewriter};
use crate::build::process;
use crate::build::report::Report;

/// Optimises `product` in place, if it is an archive.
pub fn rewrite(rewriter: &Rewriter, product: &Path) -> Result<Report> {
    if !bitcode::is_archive(product) {
        return Ok(Report::default());
    }
    let (archive, folder) = (path::absolute(product)?, process::scratch()?);
    let ar = |operation, members: &[PathBuf]| {
        let mut ar = Command::new(&rewriter.tools.ar);
        process::output(ar.arg(operation).arg(&archive).args(members).current_dir(&folder))
    };
    ar("x", &[])?;
    let files = fs::read_dir(&folder)?.map(|entry| Ok(entry?.path()));
    let mut units = files.collect::<Result<Vec<_>>>()?;
    units.retain(|file| bitcode::is_codegen_unit(file));
    units.sort();

    // A static library also has the units of its dependencies, which have had their turn.
    let is_rlib = folder.path().join("lib.rmeta").exists();
    let own = units.iter().filter(|unit| is_rlib || is_unit_of(unit, product));
    let (report, replacements) = rewriter.rewrite(own.cloned());
    for Replacement { old, new } in &replacements {
        fs::copy(new, old)?;
    }
    if is_rlib {
        units = replacements.into_iter().map(|own| own.old).collect();
    } else {
        // It is for another language's linker, which may not read bitcode.
        let failure = || format!("cannot generate the code of {}", product.display());
        units.iter().try_for_each(|unit| rewriter.finish(unit)).with_context(failure)?;
    }
    if !units.is_empty() {
        ar("rD", &units)?;
    }
    Ok(report)
}

/// The units of `libNAME.a` start with `NAME.`, or with `libNAME.` if `-o` named it.
fn is_unit_of(unit: &Path, library: &Path) -> bool {
    let stem = |path| process::name(path).split('.').next().unwrap_or_default();
    stem(library) == stem(unit) || stem(library).strip_prefix("lib") == Some(stem(unit))
}
