//! Exact statement domains, trip counts, accesses and dependences for loop nests.
//!
//! Build a [`Function`](ir::Function) with [`ir::Builder`], or read one from LLVM's text, and pass
//! it to [`analyze`]. The results are ISL's sets and functions, from the crate [`isl_safe`].

#![forbid(unsafe_code)]

#[cfg(all(doctest, feature = "llvm"))]
#[doc = include_str!("../README.md")]
struct Readme;

mod affine;
pub mod cfg;
pub mod codegen;
pub mod depend;
mod dependence;
mod function;
pub mod ir;
mod limits;
#[cfg(feature = "llvm")]
pub mod llvm;
mod model;
pub mod optimize;
pub mod program;
pub mod report;
pub mod schedule;

pub use affine::Induction;
pub use isl_safe;
pub use model::{
    Access, AccessKind, Analysis, Array, Culprit, Error, Loop, Method, Operand, Options, Panics,
    Parameter, ParameterSource, Point, Reason, Rejection, Scop, Statement, Wrapping, analyze,
    analyze_loop, is_entry_guarded_by, patch,
};
