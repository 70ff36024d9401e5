//! The limits that several stages share.

/// No size that fits in memory has more bits: 48 is the width of a virtual address on common 64-bit
/// machines. Where a stage bounds a parameter for its own sake, it leaves values this large in.
pub(crate) const MEMORY_BITS: u32 = 48;

/// A nest may be this many loops deep. Each loop is one more dimension of every set inside it, and
/// one more level of recursion.
pub(crate) const MAX_HEIGHT: usize = 32;

/// A budget of ISL operations shrinks each time it runs out in a function, but not to less than
/// this, so that a simple nest behind a costly one is still modelled.
pub(crate) const MIN_BUDGET: u64 = 25_000;
