//! Facts of one function that follow from its IR alone, and never change.

pub(crate) mod alias;
mod branches;
mod invariance;
mod loops;
mod numbering;
mod panics;
mod uses;
mod writers;

pub(crate) use branches::conjuncts;
pub(crate) use invariance::{Invariance, Nests};
pub(crate) use numbering::{is_plain_load, is_same_operation, loads_before};
pub(crate) use panics::PanicCheck;
pub(crate) use writers::objects;

use crate::ir::cfg::LoopForest;
use crate::ir::{Function, MAX_INT_BITS, Value};

/// A function, with the analyses that all of its regions share.
pub(crate) struct FunctionInfo<'a> {
    pub function: &'a Function,
    pub forest: &'a LoopForest,
    signedness: uses::Signedness,
}

impl<'a> FunctionInfo<'a> {
    pub fn new(function: &'a Function, forest: &'a LoopForest) -> Self {
        Self { function, forest, signedness: uses::Signedness::new(function) }
    }

    /// Whether the uses of `value` mostly read it as signed.
    pub fn is_used_as_signed(&self, value: Value) -> bool {
        self.signedness.is_signed(self.function, value)
    }

    /// The width of an integer or an address. Any other value counts as the widest integer.
    pub fn bits(&self, value: Value) -> u32 {
        self.function.ty(value).bits().unwrap_or(MAX_INT_BITS)
    }
}
