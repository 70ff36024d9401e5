//! The largest sizes that a method accepts. A larger one is an error of kind
//! [`TooLarge`](crate::ErrorKind::TooLarge), or [`Syntax`](crate::ErrorKind::Syntax) in a text.
//!
//! ISL computes sizes in C's `int` without checking, walks trees by recursion, and its arithmetic
//! aborts when memory runs out.

/// Dimensions of one kind that a space can be given.
pub const MAX_DIMS: usize = 4096;

/// Dimensions of all kinds that a space can reach, by products for example.
pub const MAX_TOTAL_DIMS: usize = 16384;

/// Pairs of tuples that are wrapped inside one tuple, at all levels together.
pub const MAX_TUPLES: usize = 1024;

/// Entries that a vector or matrix can be given, or that a list can reserve room for.
pub const MAX_ENTRIES: usize = 1 << 24;

/// Numbers that a count keeps for one polyhedron, in its vertices, cones and terms: about 500 MiB.
pub const MAX_COUNTING_ENTRIES: usize = 1 << 25;

/// The magnitude of an exponent.
pub const MAX_EXPONENT: u32 = 1 << 16;

/// Bits of a number in a text, or of a coefficient in a power of a polynomial or map.
pub const MAX_BITS: usize = 1 << 18;

/// Brackets and YAML levels that can be open at once in a text.
pub const MAX_NESTING: usize = 500;

/// Levels of a schedule tree, an AST or an AST expression.
pub const MAX_DEPTH: usize = 2048;

/// The magnitude of a printer's indentation or field width.
pub const MAX_WIDTH: usize = 4096;
