//! Times builds against each other. They take turns, and the least time of the rounds counts.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use anyhow::Result;

use crate::build::{Build, Builder};
use crate::process::{Sample, output};
use crate::suite::{Kernel, Program};

/// Unbound, a new thread can share its core with the first for all of a kernel's few milliseconds.
const THREADS: [(&str, &str); 2] = [("OMP_NUM_THREADS", "2"), ("OMP_PROC_BIND", "true")];

/// The least seconds of each build.
#[derive(Default)]
pub struct Times(BTreeMap<Build, f64>);

impl Times {
    fn record(&mut self, build: Build, seconds: f64) {
        let least = self.0.entry(build).or_insert(seconds);
        *least = least.min(seconds);
    }

    pub fn seconds(&self, build: Build) -> Option<f64> {
        self.0.get(&build).copied()
    }

    /// How many times as fast `build` is as `base`.
    pub fn gain(&self, build: Build, base: Build) -> Option<f64> {
        Some(self.seconds(base)? / self.seconds(build)?)
    }

    /// The seconds that `build` takes beyond the plain one.
    pub fn added(&self, build: Build) -> Option<f64> {
        Some(self.seconds(build)? - self.seconds(Build::Plain)?)
    }
}

pub struct Outcome<'a> {
    pub program: &'a Program,
    pub kernel: &'a Kernel,
    pub times: Times,
    /// The builds whose hash differed from the plain build's first.
    pub differing: BTreeSet<Build>,
}

/// Compiles a program in each way, and returns the CPU time of that.
pub fn compile(
    builder: &Builder,
    program: &Program,
    builds: &BTreeSet<Build>,
    rounds: u16,
) -> Result<Times> {
    let mut times = Times::default();
    for _ in 0..rounds {
        for &build in builds {
            times.record(build, builder.compile(program, build)?);
        }
    }
    Ok(times)
}

/// Runs a kernel of a compiled program. `builds` includes the plain one, which sorts first.
pub fn run<'a>(
    builder: &Builder,
    program: &'a Program,
    kernel: &'a Kernel,
    builds: &BTreeSet<Build>,
    rounds: u16,
) -> Result<Outcome<'a>> {
    let (mut times, mut differing, mut expected) = (Times::default(), BTreeSet::new(), None);
    for _ in 0..rounds {
        for &build in builds {
            let mut command = Command::new(builder.executable(program, build));
            let sample = Sample::parse(&output(command.arg(&kernel.name).envs(THREADS))?)?;
            times.record(build, sample.seconds);
            if *expected.get_or_insert_with(|| sample.hash.clone()) != sample.hash {
                differing.insert(build);
            }
        }
    }
    Ok(Outcome { program, kernel, times, differing })
}
