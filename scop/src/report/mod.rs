//! Results as plain data that can be stored, sent to another thread and read back. They need the
//! feature `serde`.
//!
//! Every set, map and function is a string in ISL's notation. `docs/report.md` describes the JSON
//! form. Fields may be added within a format, but none changes its meaning.

#[cfg(feature = "serde")]
mod analysis;
#[cfg(feature = "serde")]
mod build;
#[cfg(feature = "serde")]
mod counts;
#[cfg(feature = "serde")]
mod demangle;
#[cfg(feature = "serde")]
pub mod depend;
#[cfg(feature = "serde")]
mod evaluate;
#[cfg(all(feature = "serde", feature = "llvm"))]
mod locate;
#[cfg(all(feature = "serde", feature = "llvm"))]
pub mod loops;
#[cfg(all(feature = "serde", feature = "llvm"))]
pub mod optimize;
#[cfg(feature = "serde")]
mod position;
#[cfg(feature = "serde")]
mod printed;
#[cfg(feature = "serde")]
pub mod program;
pub(crate) mod svg;

#[cfg(feature = "serde")]
pub use analysis::*;
#[cfg(feature = "serde")]
pub use counts::{Count, Footprint};
#[cfg(feature = "serde")]
pub use demangle::{demangle, demangle_path, demangle_within};
#[cfg(feature = "serde")]
pub use position::{Position, Transformed};
