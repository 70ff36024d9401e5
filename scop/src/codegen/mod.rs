//! New code for a legal schedule, as plain data that a front end builds in its own IR.
//!
//! [`LegalSchedule::plan`](crate::schedule::LegalSchedule::plan) gives a [`Plan`]: run-time tests,
//! loops from ISL's AST builder, and the [`Step`]s of each statement.

mod apart;
mod ast;
mod conditions;
mod generate;
mod hint;
mod idle;
mod overflow;
mod parallel;
mod plan;
mod scan;
mod stages;
mod temporary;
mod test;
pub(crate) mod tuned;

pub use apart::AliasClasses;
pub use hint::{Hint, RegisterTile};
pub use plan::{Node, Plan};
pub use scan::{Probe, Scan};
pub use temporary::{MAX_STACK_ELEMENTS, MAX_TEMPORARY_ELEMENTS, Temporary};
pub use test::Test;

pub use crate::program::{Body, Expr, ExprOp, Piece, Place, Step, Variable};
