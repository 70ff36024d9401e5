//! Control flow: order, dominators and natural loops.

mod dominators;
mod graph;
mod loops;

pub use graph::{Cfg, Edge};
pub use loops::{LoopForest, NaturalLoop};
