//! The small SSA form that every front end builds.
//!
//! Blocks have parameters in place of phis, addresses are byte offsets, each operation states what
//! happens when it overflows, and [`Op::Opaque`] stands for everything else. A [`Function`] comes
//! only from [`Builder::finish`], so it is always well formed.

mod builder;
mod captures;
pub(crate) mod cfg;
mod facts;
mod function;
mod op;
mod print;
mod structured;
mod terminator;
mod verify;

pub use builder::Builder;
pub use facts::{AccessFacts, AliasScope, Work};
pub use function::{Function, Location};
pub use op::{BinaryOp, CastOp, Effects, Flags, FloatOp, Op, Predicate, Type};
pub use terminator::{Target, Terminator};
pub use verify::{InvalidIr, InvalidKind};

pub use crate::ids::{Block, Value};

/// The widest integer whose arithmetic is modelled. Wider ones have [`Type::Other`].
pub const MAX_INT_BITS: u32 = 128;

/// Reads the low `bits` bits of `value` as a signed number.
pub(crate) fn sign_extend(value: i128, bits: u32) -> i128 {
    let spare = MAX_INT_BITS - bits.clamp(1, MAX_INT_BITS);
    (value << spare) >> spare
}
