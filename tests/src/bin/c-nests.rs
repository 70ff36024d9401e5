//! Prints random C nests that can be modelled exactly.

use clap::Parser;

/// Prints a C file of random loop nests whose control flow is in Presburger arithmetic.
#[derive(Parser)]
struct Arguments {
    /// The first seed
    #[arg(long, default_value_t = 0)]
    from: u64,
    /// How many functions to print
    #[arg(long, default_value_t = 100)]
    count: usize,
}

fn main() {
    let Arguments { from, count } = Arguments::parse();
    print!("{}", scop_tests::generate::c_file((from..).take(count)));
}
