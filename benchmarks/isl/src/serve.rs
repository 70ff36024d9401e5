//! A worker's side of the conversation. The worker for isl-rs shares this file.
//!
//! It reads the index of a case on each line, and answers with the nanoseconds of CPU that it
//! took, a hash of the printed result, and the operations counted, or `-` if they are unknown.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use cpu_time::ProcessTime;

use crate::cases::{self, Case};

/// Times the part of a case that lies between reading its input and printing its result.
pub struct Timer {
    repeats: u32,
    elapsed: Duration,
}

impl Timer {
    pub fn time<T, E>(&mut self, mut work: impl FnMut() -> Result<T, E>) -> Result<T, E> {
        let start = ProcessTime::now();
        let result = (1..self.repeats).try_for_each(|_| work().map(drop)).and_then(|()| work());
        self.elapsed = start.elapsed();
        result
    }
}

pub struct Outcome {
    pub printed: String,
    pub operations: Option<u64>,
}

pub fn serve(inputs: &Path, run: fn(&Case, &mut Timer) -> Result<Outcome>) -> Result<()> {
    let cases = cases::load(inputs)?;
    for line in io::stdin().lines() {
        let case = cases.get(line?.parse::<usize>()?).context("no such case")?;
        let mut timer = Timer { repeats: case.repeats, elapsed: Duration::ZERO };
        let outcome = run(case, &mut timer).with_context(|| case.name.clone())?;
        let mut hasher = DefaultHasher::new();
        outcome.printed.hash(&mut hasher);
        let operations = outcome.operations.map_or("-".to_owned(), |count| count.to_string());
        println!("{} {} {operations}", timer.elapsed.as_nanos(), hasher.finish());
    }
    Ok(())
}
