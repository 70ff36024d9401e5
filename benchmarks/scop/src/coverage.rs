//! How many loops of real modules are counted, and how long their functions take.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context as _, Result, ensure};
use isl_safe::Context;
use scop::cfg::LoopForest;
use scop::{Options, Scop};

use crate::measure::thread_seconds;

/// Numbers of loops.
#[derive(Default)]
struct Tally {
    all: usize,
    /// With a trip count.
    counted: usize,
    /// With a trip count and an exact domain.
    exact: usize,
    /// With a back-edge count from ScalarEvolution.
    by_llvm: usize,
}

impl Tally {
    fn print(&self, name: &str) {
        let share = |part| format!("{part} ({:.0}%)", 100.0 * part as f64 / self.all.max(1) as f64);
        let [counted, exact, by_llvm] = [self.counted, self.exact, self.by_llvm].map(share);
        println!("{name:32} {:6} {counted:>12} {exact:>12} {by_llvm:>12}", self.all);
    }
}

pub fn run(files: &[PathBuf], opt: &Path) -> Result<()> {
    let (mut total, mut reasons, mut times) = (Tally::default(), BTreeMap::new(), Vec::new());
    println!("{:32} {:>6} {:>12} {:>12} {:>12}", "file", "loops", "counted", "exact", "SCEV");
    for file in files {
        let name = crate::short_name(file);
        let mut tally = Tally { by_llvm: counted_by_llvm(file, opt)?, ..Tally::default() };
        for function in crate::read(file)?.functions() {
            let (place, start) = (format!("{name} {}", function.name()), thread_seconds());
            let analysis = scop::analyze(&Context::new(), function, &Options::default());
            let analysis = analysis.with_context(|| place.clone())?;
            times.push((thread_seconds() - start, place));
            let loops = analysis.scops().iter().flat_map(Scop::loops);
            for found in loops.filter(|found| found.trip_count().is_some()) {
                tally.counted += 1;
                tally.exact += usize::from(found.is_exact());
            }
            tally.all += LoopForest::new(function).loops().len();
            for rejection in analysis.rejected() {
                *reasons.entry(rejection.reason().code()).or_insert(0) += 1;
            }
        }
        tally.print(&name);
        total.all += tally.all;
        total.counted += tally.counted;
        total.exact += tally.exact;
        total.by_llvm += tally.by_llvm;
    }
    total.print("total");
    let mut reasons: Vec<_> = reasons.into_iter().collect();
    reasons.sort_by_key(|&(_, count)| Reverse(count));
    println!("\nreasons for rejection");
    reasons.iter().for_each(|(reason, count)| println!("{count:8} {reason}"));
    times.sort_by(|a, b| b.0.total_cmp(&a.0));
    let seconds: f64 = times.iter().map(|time| time.0).sum();
    println!("\n{} functions in {seconds:.1} s; the slowest, in ms", times.len());
    times.iter().take(8).for_each(|(seconds, place)| println!("{:8.0} {place}", seconds * 1e3));
    Ok(())
}

/// The loops with an exact back-edge count that needs no run-time predicate.
fn counted_by_llvm(file: &Path, opt: &Path) -> Result<usize> {
    let mut command = Command::new(opt);
    command.args(["-passes=print<scalar-evolution>", "-disable-output"]);
    command.arg("-scalar-evolution-classify-expressions=false").arg(file);
    let output = command.output().with_context(|| opt.display().to_string())?;
    let printed = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?}: {printed}");
    let counts = |line: &&str| {
        line.starts_with("Loop ")
            && line.replace("<multiple exits> ", "").contains(": backedge-taken count is ")
    };
    Ok(printed.lines().filter(counts).count())
}
