//! How many loops of real modules are counted, and how long their functions take.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context as _, Result, ensure};
use isl_safe::Context;
use scop::Options;
use scop::cfg::LoopForest;
use scop::ir::Function;

use crate::measure::thread_seconds;

/// Loops, by the names of their function and their header.
type Loops = HashSet<(String, String)>;

#[derive(Default)]
struct Tally {
    loops: usize,
    /// The loops with a trip count.
    counted: usize,
    /// Those with an exact domain too.
    exact: usize,
    /// The loops with a back-edge count from ScalarEvolution.
    by_llvm: usize,
    /// Those that have no trip count, each with its place and the reason.
    missed: Vec<String>,
    reasons: BTreeMap<&'static str, usize>,
    /// Each function's seconds and place.
    times: Vec<(f64, String)>,
}

/// Prints a summary for each folder of `files`.
pub fn run(files: &[PathBuf], opt: &Path, list_missed: bool) -> Result<()> {
    for folder in files.chunk_by(|a, b| a.parent() == b.parent()) {
        let mut tally = Tally::default();
        for file in folder {
            let by_llvm = counted_by_llvm(file, opt)?;
            tally.by_llvm += by_llvm.len();
            for function in crate::read(file)?.functions() {
                let place = format!("{} {}", crate::short_name(file), function.name());
                tally.add(function, &place, &by_llvm).context(place)?;
            }
        }
        println!("{}", folder[0].with_file_name("").display());
        tally.print(list_missed);
    }
    Ok(())
}

impl Tally {
    fn add(&mut self, function: &Function, place: &str, by_llvm: &Loops) -> Result<()> {
        let start = thread_seconds();
        let analysis = scop::analyze(&Context::new(), function, &Options::default())?;
        self.times.push((thread_seconds() - start, place.to_owned()));
        let forest = LoopForest::new(function);
        self.loops += forest.loops().len();
        let loops =
            forest.loops().iter().filter_map(|own| Some(analysis.find_best_loop(own.header())?.1));
        let counted: Vec<_> = loops.filter(|found| found.trip_count().is_some()).collect();
        self.counted += counted.len();
        self.exact += counted.iter().filter(|found| found.is_exact()).count();
        for rejection in analysis.rejected() {
            let (reason, header) = (rejection.reason().code(), rejection.header());
            if counted.iter().any(|found| found.header() == header && found.is_exact()) {
                continue;
            }
            *self.reasons.entry(reason).or_default() += 1;
            let name = function.block_name(header);
            if by_llvm.contains(&(function.name().to_owned(), name.to_owned()))
                && !counted.iter().any(|found| found.header() == header)
            {
                self.missed.push(format!("{reason} {place} {name}: {rejection}"));
            }
        }
        Ok(())
    }

    fn print(mut self, list_missed: bool) {
        println!("{:8} loops", self.loops);
        for (part, what) in [
            (self.counted, "counted"),
            (self.exact, "counted, with an exact domain"),
            (self.by_llvm, "counted by ScalarEvolution"),
            (self.missed.len(), "counted only by ScalarEvolution"),
        ] {
            println!("{part:8} {what} ({:.0}%)", 100.0 * part as f64 / self.loops.max(1) as f64);
        }
        if list_missed {
            self.missed.iter().for_each(|missed| println!("{:10} {missed}", ""));
        }
        let mut reasons: Vec<_> = self.reasons.into_iter().collect();
        reasons.sort_by_key(|&(_, count)| Reverse(count));
        reasons.iter().for_each(|(reason, count)| println!("{count:8} rejected: {reason}"));
        self.times.sort_by(|a, b| b.0.total_cmp(&a.0));
        let seconds: f64 = self.times.iter().map(|time| time.0).sum();
        println!("{:8.0} ms for {} functions", seconds * 1e3, self.times.len());
        for (seconds, place) in self.times.iter().take(5) {
            println!("{:8.0} ms for {place}", seconds * 1e3);
        }
    }
}

/// The loops with an exact back-edge count that needs no run-time predicate.
fn counted_by_llvm(file: &Path, opt: &Path) -> Result<Loops> {
    let mut command = Command::new(opt);
    command.args(["-passes=print<scalar-evolution>", "-disable-output"]);
    command.arg("-scalar-evolution-classify-expressions=false").arg(file);
    let output = command.output().with_context(|| opt.display().to_string())?;
    let printed = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?}: {printed}");
    let (mut loops, mut function) = (Loops::new(), "");
    for line in printed.lines() {
        if let Some(name) = line.strip_prefix("Determining loop execution counts for: @") {
            function = name.trim_matches('"');
        } else if let Some(rest) = line.strip_prefix("Loop %")
            && let Some((header, _)) =
                rest.replace("<multiple exits> ", "").split_once(": backedge-taken count is ")
        {
            loops.insert((function.to_owned(), header.trim_matches('"').to_owned()));
        }
    }
    Ok(loops)
}
