//! Dependences: those of a SCoP's blocks for people and reports, and those of a program's statements
//! for a scheduler.

mod accumulators;
pub(crate) mod conflict;
mod constraints;
mod dataflow;
mod flow;
mod frame;
mod known;
mod nearest;
mod neighbours;
mod ordered;
mod pairs;
mod parallel;
mod private;
mod recomputable;
#[cfg(all(test, feature = "llvm"))]
mod tests;

pub use pairs::{Dependence, Distance};
pub use parallel::{Dependences, LoopDependences, Parallelism};
