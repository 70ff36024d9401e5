//! The commands that check random cases.

use std::time::Instant;

use anyhow::{Result, bail, ensure};
use count_benchmarks::{Case, Tally, check};

/// Ten seconds at most.
pub const BUDGET: u64 = 20_000_000;

#[derive(clap::Args)]
pub struct Run {
    /// The first seed
    #[arg(long, default_value_t = 0)]
    first: u64,
    /// The number of seeds
    #[arg(long, default_value_t = 100_000, value_parser = clap::value_parser!(u64).range(1..))]
    count: u64,
    /// The operations that each call may take
    #[arg(long, default_value_t = BUDGET)]
    budget: u64,
    /// How many of the slowest seeds to list
    #[arg(long, default_value_t = 10)]
    slowest: usize,
    /// Print each seed before it runs, to find one that crashes or hangs
    #[arg(long)]
    trace: bool,
}

pub fn run(&Run { first, count, budget, slowest, trace }: &Run) -> Result<()> {
    let (mut tally, start) = (Tally::default(), Instant::now());
    for (done, seed) in (1..=count).zip(first..=u64::MAX) {
        if trace {
            eprintln!("seed {seed}");
        }
        let case = Case::new(seed);
        let report = check(&case, budget);
        if let Some(failure) = &report.failure {
            println!("{failure}\n");
        }
        tally.add(&case, &report);
        if done % 5_000 == 0 {
            eprintln!("{done} cases in {:.0?}, {} failed", start.elapsed(), tally.failed.len());
        }
    }
    let own = (start.elapsed() - tally.counting_time()).div_f64(count as f64);
    println!("{tally}\n{:.1?} in all; the checker itself took {own:.2?} a case", start.elapsed());
    for (time, seed) in tally.slowest().into_iter().take(slowest) {
        println!("{time:>12.2?}  seed {seed}");
    }
    ensure!(tally.failed.is_empty(), "{} of {count} cases failed", tally.failed.len());
    Ok(())
}

pub fn show(seed: u64, budget: u64) -> Result<()> {
    let case = Case::new(seed);
    println!("{case}");
    let report = check(&case, budget);
    match &report.answer {
        Some(answer) => println!("  gives, in {:.2?}, {answer}\n", report.time),
        None => println!("  gives no answer, in {:.2?}\n", report.time),
    }
    let mut tally = Tally::default();
    tally.add(&case, &report);
    println!("{tally}");
    if let Some(failure) = report.failure {
        bail!(failure);
    }
    Ok(())
}
