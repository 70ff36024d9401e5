//! Regions, domains, trip counts and accesses.
//!
//! [`detect`] offers the blocks and nests of a function to regions in order. For each, a
//! [`Strategy`](strategy::Strategy) says what to try, [`walk`] finds its domains inside the
//! [guess loop](guess), and [`assemble`] turns those into statements and loops. Once a region has
//! all its nodes, [`finish`] adds what holds of the whole: `valid`, values and accesses.

mod access;
mod apart;
mod assemble;
mod black_box;
mod checks;
mod counts;
mod delinearize;
mod detect;
mod enumerate;
mod error;
mod finish;
mod guard;
mod guess;
mod level;
mod loops;
mod memory;
mod options;
pub mod patch;
mod point;
mod polish;
mod region;
mod rejection;
mod routes;
mod scop;
mod session;
mod solver;
mod strategy;
mod tables;
mod vacuity;
mod values;
mod walk;

pub use checks::{Check, checks};
pub use counts::{Accuracy, Count, Counts, Uncounted};
pub(crate) use detect::analyze_nodes;
pub use detect::{analyze, analyze_loop};
pub use error::Error;
pub use guard::{Operand, is_entry_guarded_by};
pub use loops::Loop;
pub use memory::{Access, AccessKind, Array};
pub use options::{Method, Nesting, Options, Overlap, Panics, Wrapping};
pub use point::Point;
pub use rejection::Rejection;
pub use scop::{Analysis, Parameter, ParameterSource, Scop, Statement};

pub(crate) use crate::scev::SurvivingFreezes;
