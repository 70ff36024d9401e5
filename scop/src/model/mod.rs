//! Regions, domains, trip counts and accesses.

mod access;
mod assemble;
mod bounds;
mod count;
mod delinearize;
mod detect;
mod enumerate;
mod error;
mod flow;
mod guard;
mod loops;
mod machine;
mod memory;
mod options;
mod panics;
pub mod patch;
mod patched;
mod phases;
mod point;
mod region;
mod rejection;
mod scop;
mod vacuity;

pub(crate) use detect::analyze_nodes;
pub use detect::{analyze, analyze_loop};
pub use error::Error;
pub(crate) use flow::node_of;
pub use guard::{Operand, is_entry_guarded_by};
pub use loops::Loop;
pub use memory::{Access, AccessKind, Array};
pub use options::{Method, Options, Panics, Wrapping};
pub use point::Point;
pub(crate) use rejection::Cause;
pub use rejection::{Culprit, Reason, Rejection};
pub use scop::{Analysis, Parameter, ParameterSource, Scop, Statement};

pub(crate) use crate::affine::SurvivingFreezes;
