//! The alias oracle: whether two instructions can touch one byte that one of them writes.
//!
//! It goes by what the IR says, and assumes nothing.

mod objects;
mod stated;
#[cfg(test)]
mod tests;

use objects::Objects;
pub(crate) use objects::{may_alias, names_errno, underlying_object};
use smallvec::SmallVec;

use crate::ir::{Block, Effects, Function, Op, Type, Value};

/// `errno` is an `int` of its own, so a wider access lies in another object.
pub(crate) const ERRNO_BYTES: u32 = 4;

/// Which executions of two instructions are known not to conflict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Apart {
    /// All, during one call of the function.
    Always,
    /// Those between which this block, which dominates both, does not start again.
    Until(Block),
    Unknown,
}

/// What one instruction reads, or what it writes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    pub instruction: Value,
    pub writes: bool,
}

/// Whether the instructions `a` and `b` may touch one byte that one of them writes, in any two of
/// their executions during one call of `f`.
pub(crate) fn may_conflict(f: &Function, a: Value, b: Value) -> bool {
    may_conflict_among(f, a, b, |block| block != f.entry())
}

/// The same during a stretch of the run, such as one visit of a nest, in which only the blocks
/// that `runs` admits can start.
pub(crate) fn may_conflict_among(
    f: &Function,
    a: Value,
    b: Value,
    runs: impl Fn(Block) -> bool,
) -> bool {
    let touch = |instruction, writes| Touch { instruction, writes };
    [(false, true), (true, false), (true, true)].into_iter().any(
        |(a_writes, b_writes)| match apart(f, touch(a, a_writes), touch(b, b_writes)) {
            Apart::Always => false,
            Apart::Until(block) => runs(block),
            Apart::Unknown => true,
        },
    )
}

/// When `a` and `b` do not conflict. Two calls that set `errno` never do: in any order, it ends as
/// a value that one of them gave it.
pub(crate) fn apart(f: &Function, a: Touch, b: Touch) -> Apart {
    let (left, right) = (a.places(f), b.places(f));
    if left.is_empty() || right.is_empty() || !(a.writes || b.writes) {
        return Apart::Always;
    }
    let is_punned = is_punned(f, a.instruction, b.instruction);
    // What a volatile or atomic access lets other threads do is not covered by its metadata.
    let by_facts = !is_punned && !a.is_ordered(f) && !b.is_ordered(f);
    if (by_facts && stated::types_differ(f, a.instruction, b.instruction))
        || (!is_punned && (a.is_invariant(f) || b.is_invariant(f)))
    {
        return Apart::Always;
    }
    let meets = |x: &Place| right.iter().any(|y| x.may_meet(f, y) && y.may_meet(f, x));
    let is_constant = |touch: Touch, places: &[Place]| {
        !touch.writes && places.iter().all(|place| place.is_read_only(f))
    };
    if !left.iter().any(meets) || is_constant(a, &left) || is_constant(b, &right) {
        Apart::Always
    } else if by_facts {
        stated::by_scopes(f, a.instruction, b.instruction)
    } else {
        Apart::Unknown
    }
}

/// Whether two accesses name the very same address, which counts for more than their metadata.
fn is_punned(f: &Function, a: Value, b: Value) -> bool {
    let address = |access| match *f.op(access) {
        Op::Load { address, .. } | Op::Store { address, .. } => Some(address),
        _ => None,
    };
    address(a).is_some_and(|own| Some(own) == address(b))
}

/// Whether all that an instruction may write is `errno`.
pub(crate) fn only_sets_errno(f: &Function, instruction: Value) -> bool {
    f.op(instruction).effects().contains(Effects::WRITES_ERRNO)
        && matches!(Touch { instruction, writes: true }.places(f)[..], [Place::Errno])
}

/// A part of what an instruction touches.
enum Place {
    /// Some of these objects, and how many bytes at once if that is known.
    Within(Objects, Option<u32>),
    /// Whatever this call or atomic access can get at.
    Reachable(Value),
    Errno,
}

impl Place {
    /// False if that follows from what `self` is. The caller asks both ways round.
    fn may_meet(&self, f: &Function, other: &Self) -> bool {
        match (self, other) {
            (Self::Within(a, _), Self::Within(b, _)) => a.may_share(f, b),
            (Self::Within(objects, _), &Self::Reachable(call)) => {
                objects.may_be_reached_by(f, call)
            }
            (Self::Within(objects, bytes), Self::Errno) => {
                bytes.is_none_or(|bytes| bytes <= ERRNO_BYTES)
                    && !objects.all(|object| f.is_local_object(object))
            }
            (Self::Errno, Self::Errno) => false,
            _ => true,
        }
    }

    fn is_read_only(&self, f: &Function) -> bool {
        matches!(self, Self::Within(objects, _) if objects.all(|object| f.is_read_only(object)))
    }
}

impl Touch {
    fn is_ordered(self, f: &Function) -> bool {
        f.op(self.instruction).effects().contains(Effects::ORDERED)
    }

    fn is_invariant(self, f: &Function) -> bool {
        !self.writes && !self.is_ordered(f) && f.access_facts(self.instruction).is_invariant()
    }

    fn places(self, f: &Function) -> SmallVec<[Place; 2]> {
        let within = |address, bytes| Place::Within(Objects::of(f, address), bytes);
        let (op, mut places) = (f.op(self.instruction), SmallVec::new());
        let (anywhere, through_operands) = match self.writes {
            true => (Effects::WRITES, Effects::WRITES_ARGUMENTS),
            false => (Effects::READS, Effects::READS_ARGUMENTS),
        };
        let effects = op.effects();
        match *op {
            _ if !effects.contains(through_operands) => {}
            Op::Load { address, bytes, .. } | Op::Store { address, bytes, .. } => {
                places.push(within(address, Some(bytes)));
            }
            Op::MemSet { address, .. } => places.push(within(address, None)),
            Op::MemCopy { to, from, .. } => {
                places.push(within(if self.writes { to } else { from }, None));
            }
            _ => places.extend(op.operands().filter_map(|operand| match f.ty(operand) {
                Type::Ptr(_) => Some(within(operand, None)),
                // An aggregate or a vector may hold addresses.
                Type::Other => Some(Place::Reachable(self.instruction)),
                _ => None,
            })),
        }
        if effects.contains(anywhere) {
            places.push(Place::Reachable(self.instruction));
        } else if self.writes && effects.contains(Effects::WRITES_ERRNO) {
            places.push(Place::Errno);
        }
        places
    }
}
