//! The flags that choose how loops are modelled, which subcommands share.

use std::num::NonZero;

use clap::{Args, ValueEnum};
use scop::Options;
use scop::schedule::Target;

#[derive(Args)]
#[command(next_help_heading = "Model")]
pub struct ModelArguments {
    /// How domains are built
    #[arg(long, value_enum, default_value = "exact")]
    method: Method,
    /// What to do with arithmetic that can wrap
    #[arg(long, value_enum, default_value = "model")]
    wrapping: Wrapping,
    /// What to do with a check in a loop that panics if it fails, such as a bounds check
    #[arg(long, value_enum, default_value = "model")]
    panics: Panics,
    /// What to do with a load in a loop that is invariant unless a store overlaps it
    /// [default: assume where code is rewritten, and otherwise model]
    #[arg(long, value_enum)]
    overlap: Option<Overlap>,
    /// Which region is listed where no one region counts both a loop and a loop inside it
    /// [default: outer with --overlap assume, and otherwise inner]
    #[arg(long, value_enum, default_value = "inner", hide_default_value = true)]
    #[arg(default_value_if("overlap", "assume", "outer"))]
    nesting: Nesting,
    /// How many ISL operations one attempt at one nest, or one count, may take
    #[arg(long, value_name = "OPERATIONS", default_value_t = Options::DEFAULT_BUDGET)]
    budget: u64,
    /// Reject a loop that has no closed-form count, rather than let ISL count it
    #[arg(long)]
    no_allow_non_scev_backedge_taken_count: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Method {
    /// Propagate conditions along edges, for any reducible control flow
    Exact,
    /// Build the sets of Polly's trip-count patch
    Patch,
}

#[derive(Clone, Copy, ValueEnum)]
enum Wrapping {
    /// Model the wrap
    Model,
    /// Leave out the parameter values for which a value of 32 bits or more wraps
    Assume,
}

#[derive(Clone, Copy, ValueEnum)]
enum Panics {
    /// Model the exit
    Model,
    /// Leave out the parameter values for which the check may fail
    Assume,
}

#[derive(Clone, Copy, ValueEnum)]
enum Overlap {
    /// Take it as data that may change
    Model,
    /// Take it as a parameter or a base, and list the arrays that are taken to be apart
    Assume,
}

#[derive(Clone, Copy, ValueEnum)]
enum Nesting {
    /// That of the inner loop, whose bounds are its parameters
    Inner,
    /// That of the whole nest, in which the inner loop is a black box
    Outer,
}

impl ModelArguments {
    pub fn options(&self) -> Options {
        self.options_with(Overlap::Model)
    }

    /// New code tests at run time what it assumes.
    pub fn for_rewriting(&self) -> Options {
        self.options_with(Overlap::Assume)
    }

    fn options_with(&self, default: Overlap) -> Options {
        Options::default()
            .with_method(match self.method {
                Method::Exact => scop::Method::Exact,
                Method::Patch => scop::Method::Patch,
            })
            .with_wrapping(match self.wrapping {
                Wrapping::Model => scop::Wrapping::Model,
                Wrapping::Assume => scop::Wrapping::Assume,
            })
            .with_panics(match self.panics {
                Panics::Model => scop::Panics::Model,
                Panics::Assume => scop::Panics::Assume,
            })
            .with_overlap(match self.overlap.unwrap_or(default) {
                Overlap::Model => scop::Overlap::Model,
                Overlap::Assume => scop::Overlap::Assume,
            })
            .with_nesting(match self.nesting {
                Nesting::Inner => scop::Nesting::Inner,
                Nesting::Outer => scop::Nesting::Outer,
            })
            .with_budget(self.budget)
            .with_allow_non_scev_backedge_taken_count(!self.no_allow_non_scev_backedge_taken_count)
    }
}

/// Sizes in place of those that a function's `target-cpu` and `target-features` give.
#[derive(Args)]
#[command(next_help_heading = "Target")]
pub struct TargetArguments {
    /// The width of a vector register
    #[arg(long, value_name = "BYTES", value_parser = clap::value_parser!(u32).range(1..=256))]
    vector_bytes: Option<u32>,
    /// How many vector registers there are
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u32).range(4..=64))]
    registers: Option<u32>,
    /// The size of the first level of data cache
    #[arg(long, value_name = "KIB")]
    l1: Option<NonZero<u32>>,
    /// The size of the second level
    #[arg(long, value_name = "KIB")]
    l2: Option<NonZero<u32>>,
    /// The size of the last level
    #[arg(long, value_name = "KIB")]
    l3: Option<NonZero<u32>>,
}

impl TargetArguments {
    pub fn over(&self, target: Target) -> Target {
        let given =
            [self.l1, self.l2, self.l3].map(|size| size.map(|kib| u64::from(kib.get()) << 10));
        target
            .with_vector_bytes(self.vector_bytes.unwrap_or(target.vector_bytes()))
            .with_registers(self.registers.unwrap_or(target.registers()))
            .with_caches(std::array::from_fn(|at| given[at].unwrap_or(target.caches()[at])))
    }
}
