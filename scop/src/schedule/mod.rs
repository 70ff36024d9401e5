//! Schedules: checking one, and making one.
//!
//! [`Program::check`](crate::program::Program::check) takes any schedule tree, and is the only way to
//! a [`LegalSchedule`]. The transformations here are functions from a schedule to a schedule, and
//! what they give is checked like any other.

pub(crate) mod flatten;
pub(crate) mod interchange;
pub(crate) mod legality;
pub(crate) mod live_ranges;
pub(crate) mod permute;
mod strides;
mod transform;
mod well_formed;

pub use legality::{LegalSchedule, Verdict};
pub use transform::tile;
