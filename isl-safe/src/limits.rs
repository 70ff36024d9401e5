//! The largest sizes that a method accepts. A larger one is an error of kind
//! [`TooLarge`](crate::ErrorKind::TooLarge).
//!
//! ISL computes sizes in C's `int` without checking, and its arithmetic aborts when memory runs out.

/// Dimensions of one kind that a space can be given.
pub const MAX_DIMS: usize = 4096;

/// Entries that a vector or matrix can be given, or that a list can reserve room for.
pub const MAX_ENTRIES: usize = 1 << 24;

/// The magnitude of an exponent.
pub const MAX_EXPONENT: u32 = 1 << 16;

/// The magnitude of a printer's indentation or field width.
pub const MAX_WIDTH: usize = 4096;
