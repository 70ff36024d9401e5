//! Control flow: order, dominators and natural loops.

pub use crate::ir::cfg::{Cfg, Edge, LoopForest, NaturalLoop};
