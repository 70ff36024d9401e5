//! Random counting problems, their answers by enumeration, and the check of isl-safe against those.

mod check;
mod expr;
mod generate;
mod nest;
mod oracle;
mod problem;
mod query;
mod random;
mod tally;

pub use check::{Report, check};
pub use generate::Case;
pub use query::point;
pub use random::Random;
pub use tally::Tally;
