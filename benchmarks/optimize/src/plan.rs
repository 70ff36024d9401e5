//! What the chosen parts of the benchmark need to have built and run.

use std::collections::BTreeSet;

use clap::{Args, ValueEnum};

use crate::blas;
use crate::build::Build;
use crate::suite::{Kernel, Language, Program};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Part {
    /// The C kernels, beside Polly
    C,
    /// The Rust kernels
    Rust,
    /// The nests that must not get slower
    Traps,
    /// The matrix product, beside OpenBLAS
    Blas,
    /// The compute-bound kernels on two threads
    Parallel,
    /// The CPU time that scop and Polly add to a build
    Compile,
}

#[derive(Args)]
pub struct Plan {
    /// Only this kernel, or this file of kernels; may be repeated
    #[arg(long, value_name = "NAME")]
    pub only: Vec<String>,
    /// What to measure [default: everything]
    parts: Vec<Part>,
}

impl Plan {
    pub fn has(&self, part: Part) -> bool {
        self.parts.is_empty() || self.parts.contains(&part)
    }

    fn selects(&self, program: &Program, kernel: &Kernel) -> bool {
        self.only.is_empty()
            || self.only.contains(&program.name)
            || self.only.contains(&kernel.name)
    }

    /// The builds in which to run a kernel.
    pub fn runs(&self, program: &Program, kernel: &Kernel) -> BTreeSet<Build> {
        let mut builds = BTreeSet::new();
        if !self.selects(program, kernel) {
            return builds;
        }
        let group = match program.language {
            _ if program.holds_traps() => Part::Traps,
            Language::C => Part::C,
            Language::Rust => Part::Rust,
        };
        if self.has(group) || (self.has(Part::Blas) && kernel.name == blas::KERNEL) {
            builds.extend(serial(program));
        }
        if self.has(Part::Parallel) && kernel.compute_bound {
            builds.extend([Build::Plain, Build::Scop, Build::Parallel]);
        }
        builds
    }

    /// The builds of a program whose compile time counts.
    pub fn timed_builds(&self, program: &Program) -> BTreeSet<Build> {
        let selected = program.kernels.iter().any(|kernel| self.selects(program, kernel));
        if selected && self.has(Part::Compile) { serial(program) } else { BTreeSet::new() }
    }
}

fn serial(program: &Program) -> BTreeSet<Build> {
    let polly = (program.language == Language::C).then_some(Build::Polly);
    [Build::Plain, Build::Scop].into_iter().chain(polly).collect()
}
