//! scop beside Polly: the model, and the dependences.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use tempfile::NamedTempFile;

use crate::measure::least_usage;
use crate::{analyze_to_json, scop, short_name};

/// Polly's `phases`, with its SCoPs printed, a statement for each block and no profitability test.
fn polly(opt: &Path, phases: &str, file: &Path) -> Command {
    let mut command = Command::new(opt);
    command.arg(format!("-passes=polly-custom<{phases}>"));
    command.args(["-polly-print-scops", "-disable-output", "-polly-process-unprofitable"]);
    command.args(["-polly-stmt-granularity=bb", "-polly-use-llvm-names"]).arg(file);
    command
}

/// The same with its dependences, between statements, and without a limit on their cost.
fn polly_dependences(opt: &Path, file: &Path) -> Command {
    let mut command = polly(opt, "scops;deps", file);
    command.args(["-polly-print-deps", "-polly-dependences-computeout=0"]);
    command
}

fn deps_to_json(file: &Path) -> Result<Command> {
    let mut command = scop("deps", file)?;
    command.arg("--json");
    Ok(command)
}

/// One line of a table: for each comparison, our seconds and theirs.
fn row(name: &str, comparisons: &[[f64; 2]]) {
    let columns = |[ours, theirs]: &[f64; 2]| {
        format!(" {:8.1} {:8.1} {:8.1}", ours * 1e3, theirs * 1e3, theirs / ours)
    };
    println!("{name:32}{}", String::from_iter(comparisons.iter().map(columns)));
}

/// Prints what `measure` finds for each file, and the sums.
fn table<const N: usize>(
    files: &[PathBuf],
    measure: impl Fn(&Path) -> Result<[[f64; 2]; N]>,
) -> Result<()> {
    println!("{:32}{}", "file", "  scop ms Polly ms    ratio".repeat(N));
    let mut totals = [[0.0; 2]; N];
    for file in files {
        let found = measure(file)?;
        row(&short_name(file), &found);
        let sums = totals.as_flattened_mut().iter_mut();
        sums.zip(found.as_flattened()).for_each(|(sum, seconds)| *sum += seconds);
    }
    row("total", &totals);
    Ok(())
}

pub fn model(files: &[PathBuf], opt: &Path, rounds: u32) -> Result<()> {
    let empty = NamedTempFile::new()?;
    table(files, |file| {
        let [our_start, ours] = [empty.path(), file].map(analyze_to_json);
        let [their_start, theirs] = [empty.path(), file].map(|file| polly(opt, "scops", file));
        let [our_start, ours, their_start, theirs] =
            least_usage([our_start?, ours?, their_start, theirs], rounds)?;
        Ok([[(ours - our_start).seconds, (theirs - their_start).seconds]])
    })
}

pub fn dependences(files: &[PathBuf], opt: &Path, rounds: u32) -> Result<()> {
    let empty = NamedTempFile::new()?;
    println!("{:32}{:>27}{:>27}", "", "dependences alone", "with the model");
    table(files, |file| {
        check_both_finish(opt, file)?;
        let commands = [
            deps_to_json(empty.path())?,
            analyze_to_json(file)?,
            deps_to_json(file)?,
            polly_dependences(opt, empty.path()),
            polly(opt, "scops", file),
            polly_dependences(opt, file),
        ];
        let [our_start, our_model, ours, their_start, their_model, theirs] =
            least_usage(commands, rounds)?;
        let alone = [ours - our_model, theirs - their_model];
        Ok([alone, [ours - our_start, theirs - their_start]].map(|two| two.map(|own| own.seconds)))
    })
}

/// Giving up would look fast. Polly then prints `n/a` for a relation, and scop a refusal.
fn check_both_finish(opt: &Path, file: &Path) -> Result<()> {
    let theirs = String::from_utf8(polly_dependences(opt, file).output()?.stdout)?;
    let ours = String::from_utf8(deps_to_json(file)?.output()?.stdout)?;
    let (name, mut relations) =
        (file.display(), theirs.split("RAW dependences:").skip(1).peekable());
    ensure!(relations.peek().is_some(), "{name}: Polly printed no dependences");
    ensure!(relations.all(|rest| !rest.trim_start().starts_with("n/a")), "{name}: Polly gave up");
    ensure!(ours.contains("\"dependences\":"), "{name}: scop printed no dependences");
    ensure!(!ours.contains("\"refusal\":"), "{name}: scop refused a region");
    Ok(())
}
