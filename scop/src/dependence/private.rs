//! Stack arrays of which each iteration could have its own.
//!
//! In `for (i...) { float row[64]; for (j...) row[j] = ...; for (j...) ... = row[63 - j]; }` the array
//! is one `alloca`, so `i` carries anti and output dependences on it. But no value passes through it.

use isl_safe::{Map, Result};
use rustc_hash::FxHashSet;

use super::known::Known;
use crate::Loop;
use crate::ir::{Effects, Op, Type, Value};
use crate::program::access::{Location, MemoryAccess};
use crate::program::region::{Region, lexicographic, pair_space, same_iteration};

/// Whether an array lies on the stack, each iteration of a loop writes whatever it reads of it, and
/// nothing else reads it.
pub(super) fn is_private(
    region: &Region,
    known: &Known,
    accesses: &[MemoryAccess],
    found: &Loop,
    array: usize,
) -> Result<bool> {
    let (f, base) = (region.f, region.scop.arrays()[array].base());
    if *f.op(base) != Op::Alloca {
        return Ok(false);
    }
    let own = accesses.iter().filter(|access| {
        access.location == Location::Array(array) && region.is_in_loop(found.header(), access.block)
    });
    let (writes, reads): (Vec<_>, Vec<_>) = own.partition(|access| access.writes);
    let seen = reads.iter().filter_map(|read| read.instruction).collect();
    if !is_read_only_by(region, base, &seen) {
        return Ok(false);
    }
    for read in reads {
        let mut exposed = read.relation.clone();
        for write in writes.iter().filter(|w| w.exact && region.statement(w.block).is_exact()) {
            exposed = exposed.subtract(written_before(region, write, read, found.depth())?)?;
        }
        if known.admits(exposed)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// `{ R[i] -> MemRef[x] }`: what `write` has stored when `read` runs, in the same iteration of the
/// loop at `depth`.
fn written_before(
    region: &Region,
    write: &MemoryAccess,
    read: &MemoryAccess,
    depth: usize,
) -> Result<Map> {
    let place = |access: &MemoryAccess| {
        let mut all = region.f.instructions(access.block).iter();
        (region.rank(access.block), all.position(|&own| Some(own) == access.instruction))
    };
    let [from, to] = [write, read].map(|access| region.statement(access.block).domain());
    let common = region.common(write.block, read.block);
    let before = lexicographic(pair_space(from, to)?, common, place(write) < place(read))?;
    same_iteration(before, depth + 1)?.reverse()?.apply_range(write.relation.clone())
}

/// Whether no instruction of the function but `reads` can see what an `alloca` holds: its address
/// goes only into offsets, and to instructions that access it or have no effect and no result.
fn is_read_only_by(region: &Region, alloca: Value, reads: &FxHashSet<Value>) -> bool {
    let (f, mut addresses) = (region.f, FxHashSet::from_iter([alloca]));
    // In this order a definition comes before its uses, as long as no phi takes the address.
    f.cfg().order().iter().all(|&block| {
        let is_harmless = |&value: &Value| match *f.op(value) {
            ref op if op.operands().all(|operand| !addresses.contains(&operand)) => true,
            Op::Offset { .. } => addresses.insert(value),
            Op::Store { value: stored, .. } => !addresses.contains(&stored),
            Op::MemSet { .. } => true,
            Op::MemCopy { from, .. } => !addresses.contains(&from) || reads.contains(&value),
            Op::Load { .. } => reads.contains(&value),
            Op::Opaque(Effects::NONE, _) => f.ty(value) == Type::Void,
            _ => false,
        };
        let (all_harmless, end) =
            (f.instructions(block).iter().all(is_harmless), f.terminator(block));
        let passed = end.targets().iter().flat_map(|target| target.arguments());
        all_harmless && !end.operands().iter().chain(passed).any(|value| addresses.contains(value))
    })
}
