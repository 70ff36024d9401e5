//! Checks scop from outside: an interpreter for its IR, random programs, and file tests.

pub mod check;
pub mod dice;
pub mod generate;
pub mod mode;
pub mod native;
pub mod optimize;
mod reschedule;
mod rewrite;
pub mod run;
mod schedules;
pub mod sketch;
pub mod trial;
