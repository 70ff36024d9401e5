//! Compares builds of ISL for speed, results and operation counts. See `docs/isl-speed.md`.

mod cases;
#[cfg(unix)]
mod cold;
mod compare;
mod overhead;
mod serve;
mod variant;
mod worker;

use std::path::PathBuf;

use clap::Parser;

use crate::variant::Variant;

#[derive(Parser)]
#[command(about)]
enum Command {
    /// Time the default build against others, all built for release
    Compare {
        #[arg(default_value = "stock")]
        others: Vec<Variant>,
        /// How often every case runs; the median counts
        #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
        rounds: u16,
    },
    /// Check that the tuned and untuned builds give the same results and operation counts
    Check {
        /// Build both for release
        #[arg(long)]
        release: bool,
    },
    /// Time isl-safe against the same calls through isl-sys
    Overhead,
    /// Time cold builds of isl-safe and isl-rs; turn off any compiler cache first
    #[cfg(unix)]
    Cold,
    /// Run the cases that standard input names
    #[command(hide = true)]
    Worker {
        inputs: PathBuf,
        /// Count the operations
        #[arg(long)]
        count: bool,
    },
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Compare { others, rounds } => compare::time(&others, rounds),
        Command::Check { release } => compare::check(release),
        Command::Overhead => overhead::time(),
        #[cfg(unix)]
        Command::Cold => cold::time(),
        Command::Worker { inputs, count } => {
            serve::serve(&inputs, if count { worker::count } else { worker::time })
        }
    }
}
