//! Exact statement domains, trip counts, accesses and dependences for loop nests.
//!
//! Build a [`Function`](ir::Function) with [`ir::Builder`], or read one from LLVM's text, and pass
//! it to [`analyze`]. The results are ISL's sets and functions, from the crate [`isl_safe`].

#![forbid(unsafe_code)]

#[cfg(all(doctest, feature = "llvm"))]
#[doc = include_str!("../README.md")]
struct Readme;

pub mod cfg;
pub mod codegen;
pub mod depend;
mod dependence;
mod function;
mod ids;
pub mod ir;
mod limits;
#[cfg(feature = "llvm")]
pub mod llvm;
mod model;
pub mod optimize;
mod presburger;
pub mod program;
mod rejection;
pub mod report;
mod scev;
pub mod schedule;

pub use isl_safe;
pub use model::{
    Access, AccessKind, Accuracy, Analysis, Array, Check, Count, Counts, Error, Loop, Method,
    Nesting, Operand, Options, Overlap, Panics, Parameter, ParameterSource, Point, Rejection, Scop,
    Statement, Uncounted, Wrapping, analyze, analyze_loop, checks, is_entry_guarded_by, patch,
};
pub use rejection::{Culprit, Reason};
pub use scev::Induction;
