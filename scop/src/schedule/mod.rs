//! Schedules: checking one, and making one.
//!
//! [`Program::check`](crate::program::Program::check) takes any schedule tree, and is the only way to
//! a [`LegalSchedule`]. The transformations here are functions from a schedule to a schedule, and
//! what they give is checked like any other.

pub(crate) mod affine;
pub(crate) mod arrangement;
pub(crate) mod cost;
mod distances;
pub(crate) mod flatten;
pub(crate) mod interchange;
pub(crate) mod legality;
pub(crate) mod live_ranges;
pub(crate) mod permute;
pub(crate) mod roles;
pub(crate) mod search;
mod strides;
mod target;
mod transform;
mod tuning;
mod well_formed;

pub use legality::{LegalSchedule, Verdict};
pub use target::Target;
pub use transform::tile;
pub use tuning::Tuning;
