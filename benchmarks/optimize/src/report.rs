//! Prints a line for each kernel, and the summary. A row with nothing measured is left out.

use crate::blas::Dgemm;
use crate::build::Build::{self, Parallel, Plain, Polly, Scop};
use crate::race::{Outcome, Times};
use crate::suite::{Language, Program};

pub fn heading() {
    println!("Times as fast as the plain build; for --parallel, as scop's serial build.");
    println!(
        "{:30}{:>10}{:>10}{:>10}{:>10}{:>12}",
        "", "plain ms", "scop ms", "Polly", "scop", "--parallel"
    );
}

pub fn kernel(Outcome { program, kernel, times, differing }: &Outcome) {
    let cell = |value: Option<f64>| value.map_or("-".to_owned(), |value| format!("{value:.2}"));
    let milliseconds = |build| cell(times.seconds(build).map(|seconds| seconds * 1e3));
    println!(
        "{:30}{:>10}{:>10}{:>10}{:>10}{:>12}{}",
        format!("{}:{}", program.name, kernel.name),
        milliseconds(Plain),
        milliseconds(Scop),
        cell(times.gain(Polly, Plain)),
        cell(times.gain(Scop, Plain)),
        cell(times.gain(Parallel, Scop)),
        if differing.is_empty() { String::new() } else { format!("  other bits: {differing:?}") },
    );
}

fn row(work: &str, figure: String) {
    println!("{work:44}{figure}");
}

fn geometric_mean(outcomes: &[&Outcome], build: Build, base: Build) -> Option<f64> {
    let gains = outcomes.iter().filter_map(|outcome| outcome.times.gain(build, base));
    let logs: Vec<_> = gains.map(f64::ln).collect();
    (!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp())
}

fn beside_polly(figure: impl Fn(Build) -> Option<String>) -> Option<String> {
    let polly = figure(Polly).map(|polly| format!(" (Polly: {polly})"));
    Some(figure(Scop)? + &polly.unwrap_or_default())
}

pub fn gains(outcomes: &[Outcome]) {
    for (language, name) in [(Language::C, "C"), (Language::Rust, "Rust")] {
        let counts = |program: &Program| program.language == language && !program.holds_traps();
        let group: Vec<_> = outcomes.iter().filter(|outcome| counts(outcome.program)).collect();
        let mean = |build| Some(format!("{:.2}", geometric_mean(&group, build, Plain)?));
        if let Some(figure) = beside_polly(mean) {
            row(&format!("{name}, geometric mean of {}", group.len()), figure);
        }
    }
    let worst = |build| {
        let gains =
            outcomes.iter().filter_map(|it| Some((it.times.gain(build, Plain)?, it.kernel)));
        let (gain, kernel) = gains.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(format!("{gain:.2}, {}", kernel.name))
    };
    if let Some(figure) = beside_polly(worst) {
        row(&format!("The worst kernel of {}", outcomes.len()), figure);
    }
}

pub fn share_of_blas(product: &Outcome, Dgemm { seconds, core }: &Dgemm) {
    let share = |build| Some(format!("{:.0}%", 100.0 * seconds / product.times.seconds(build)?));
    if let Some(figure) = beside_polly(share) {
        let work = format!("{}, as a share of OpenBLAS", product.kernel.name);
        row(&work, format!("{figure}; OpenBLAS takes {:.2} ms as {core}", seconds * 1e3));
    }
}

pub fn parallel(outcomes: &[Outcome]) {
    let group: Vec<_> = outcomes.iter().filter(|outcome| outcome.kernel.compute_bound).collect();
    if let Some(mean) = geometric_mean(&group, Parallel, Scop) {
        row(
            &format!("--parallel over serial, {} compute-bound", group.len()),
            format!("{mean:.2}"),
        );
    }
}

pub fn compile_time(compiled: &[(&Program, Times)]) {
    let added = |language, build| {
        let group = compiled.iter().filter(|(program, _)| program.language == language);
        group.filter_map(|(_, times)| times.added(build)).reduce(|a, b| a + b)
    };
    if let (Some(ours), Some(polly)) = (added(Language::C, Scop), added(Language::C, Polly)) {
        let figure = format!("{:.2} ({ours:.2} s of CPU over {polly:.2} s)", ours / polly);
        row("Added compile time for C, over Polly's", figure);
    }
    if let Some(ours) = added(Language::Rust, Scop) {
        row("Added compile time for Rust", format!("{ours:.2} s of CPU"));
    }
}
