//! Control flow: order, dominators and natural loops.

mod graph;
mod loops;

pub use graph::{Cfg, Edge};
pub use loops::{LoopForest, NaturalLoop};
