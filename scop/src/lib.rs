//! Exact statement domains and trip counts for loop nests.

#![forbid(unsafe_code)]

pub mod cfg;
pub mod ir;
#[cfg(feature = "llvm")]
pub mod llvm;
