//! The flags of `scop compile` and `cargo scop`.

use std::path::PathBuf;

use clap::Args;

use crate::optimize::Optimizer;

#[derive(Args)]
pub struct Settings {
    /// Print to standard error what was done with each nest, or why not
    #[arg(long)]
    pub account: bool,
    /// Add the numbers of nests found and rewritten to the totals in this file
    #[arg(long, value_name = "FILE")]
    pub tally: Option<PathBuf>,
    #[command(flatten)]
    pub optimizer: Optimizer,
}
