//! Holds symbolic counts against enumeration, and times them against barvinok.

mod race;
mod seeds;

use clap::Parser;

#[derive(Parser)]
#[command(about)]
enum Command {
    /// Check random counts and sums against enumeration
    Check(seeds::Run),
    /// Check one seed, and print its problem and the answer
    Show {
        seed: u64,
        /// The operations that each call may take
        #[arg(long, default_value_t = seeds::BUDGET)]
        budget: u64,
    },
    /// Time `card` against barvinok's, and check that the two agree; build for release
    Race(race::Options),
    /// Answer the requests of `race` on standard input
    #[command(hide = true)]
    Worker,
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Check(run) => seeds::run(&run),
        Command::Show { seed, budget } => seeds::show(seed, budget),
        Command::Race(options) => race::run(&options),
        Command::Worker => race::serve(),
    }
}
