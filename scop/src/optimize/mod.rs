//! The driver: takes a function's loops through to plans, and hands each to the front end.
//!
//! A front end supplies one closure, which builds a [`Plan`](crate::codegen::Plan) in its own IR or
//! refuses it. The plans of one function share no block, and all refer to the function as it was.

mod account;
mod automatic;
mod changes;
mod interchange;
pub(crate) mod nest;
mod reschedule;
mod survey;
mod taint;

pub use account::{Account, Decision, Skip};
pub use automatic::optimize;
pub use changes::Change;
pub use interchange::{Goal, Outcome, interchange};
pub use reschedule::{Rescheduled, reschedule};
