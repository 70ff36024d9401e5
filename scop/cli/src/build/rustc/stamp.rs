//! Having cargo build a crate again when scop or its flags have changed.
//!
//! cargo takes no notice of a wrapper of rustc, but it does of each `# env-dep:` in a dependency file.

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;

use anyhow::{Context, Result};

use super::command::CommandLine;

/// `cargo scop` sets this to [`of`] its flags.
pub const VARIABLE: &str = "SCOP_STAMP";

/// A hash of these flags and of the build of scop that is running.
pub fn of(flags: &[OsString]) -> Result<String> {
    let (program, mut hasher) = (env::current_exe()?.metadata()?, DefaultHasher::new());
    (flags, program.len(), program.modified()?).hash(&mut hasher);
    Ok(format!("{:016x}", hasher.finish()))
}

/// Under `cargo scop`, makes the crate that rustc has just built depend on the stamp.
pub fn record(line: &CommandLine) -> Result<()> {
    let (Ok(stamp), Some(path)) = (env::var(VARIABLE), line.dep_info()) else { return Ok(()) };
    let file = File::options().append(true).open(&path);
    file.and_then(|mut file| writeln!(file, "\n# env-dep:{VARIABLE}={stamp}"))
        .with_context(|| format!("cannot write {}", path.display()))
}
