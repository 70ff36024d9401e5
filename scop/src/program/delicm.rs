//! Undoes loop-invariant code motion and scalar promotion, as Polly's DeLICM does.
//!
//! In `s = c[i][j]; for (k...) s += a[i][k] * b[k][j]; c[i][j] = s;` the scalar `s` keeps `k`
//! innermost. Mapped to `c[i][j]` from its first write on, it no longer does.

use rustc_hash::FxHashSet;

use super::access::{Location, MemoryAccess};
use super::original::Original;
use super::reduction::is_aligned;
use super::region::{Use, User};
use super::rematerialize::Rematerializable;
use super::web::Web;
use super::{Refusal, reload};
use crate::ir::{Block, Op, Value};

/// The loads of arrays that the program does not change, once the run-time test has passed.
pub(crate) fn invariant_memory_loads(original: &Original) -> FxHashSet<Value> {
    if original.has_barrier() {
        return FxHashSet::default();
    }
    let all = || original.accesses.iter();
    let reads = || all().filter(|access| !access.writes);
    let mut unchanged: FxHashSet<_> = reads().filter_map(|load| load.instruction).collect();
    for load in reads().filter(|load| all().any(|other| original.conflict(load, other).is_some())) {
        unchanged.retain(|&other| Some(other) != load.instruction);
    }
    unchanged
}

/// The store that a web's result goes to, if the web can live at its address from the start: each
/// iteration that touches the web ends in that store, and nothing else looks there meanwhile.
pub(crate) fn target(
    original: &Original,
    available: &Rematerializable,
    web: &Web,
) -> Result<Option<Value>, Refusal> {
    let (region, f) = (&original.region, original.region.f);
    let uses = web.members.iter().flat_map(|&member| region.uses(member));
    let foreign: Vec<_> = uses.filter(|found| !web.owns(found.user)).collect();
    let [&Use { block, user: User::Instruction(store) }] = foreign[..] else {
        return Ok(None);
    };
    let (&Op::Store { address, .. }, Some(last)) = (f.op(store), array_write(original, store))
    else {
        return Ok(None);
    };
    let (end, loops) = (region.statement(block), region.loops(block));
    let writers = || web.last.keys().copied();
    let Some(start) = writers().min_by_key(|&writer| region.rank(writer)) else { return Ok(None) };
    let fits = |writer: Block| {
        original.subregions.head(writer).is_some()
            && region.rank(writer) <= region.rank(block)
            && region.loops(writer).starts_with(loops)
            && available.is_at(region, address, writer)
    };
    if !(last.exact && end.is_exact() && is_aligned(region, last)?)
        || f.is_unordered(store)
        || web.members.contains(&address)
        || original.subregions.head(block).is_none_or(|head| region.loops(head) != loops)
        || region.loops(start) != loops
        || !writers().all(fits)
    {
        return Ok(None);
    }
    let stored = end.domain().clone().reset_tuple_id()?;
    // Storing again what a block has just stored there does no harm, whatever follows.
    let repeats = |writer: Block| {
        let known = reload::known_content(original, address, web.last[&writer], writer);
        known.is_some_and(|access| access.writes && access.block == writer)
    };
    for writer in writers() {
        let iterations = region.prefix(writer, loops.len())?.range()?;
        let iterations = iterations.intersect_params(original.assumed.clone())?;
        if !repeats(writer) && !iterations.is_subset(&stored)? {
            return Ok(None);
        }
    }
    let earlier: Vec<_> = f.instructions(block).iter().take_while(|&&v| v != store).collect();
    for other in original.accesses.iter().filter(|a| region.rank(a.block) > region.rank(start)) {
        let meanwhile = region.rank(other.block) < region.rank(block)
            || other.instruction.is_some_and(|instruction| earlier.contains(&&instruction))
            || (other.location == Location::Order && other.block == block);
        let clashes = match other.location {
            _ if !meanwhile => false,
            Location::Order => true,
            location if location == last.location => {
                let both =
                    last.seen_from(region, other.block)?.intersect(other.relation.clone())?;
                !both.intersect_params(original.assumed.clone())?.is_empty()?
            }
            _ => original.conflict(last, other).is_some(),
        };
        if clashes {
            return Ok(None);
        }
    }
    Ok(Some(store))
}

/// The access of a store that always goes to one array.
pub(crate) fn array_write<'a>(original: &'a Original, store: Value) -> Option<&'a MemoryAccess> {
    let is_it = |access: &&MemoryAccess| access.instruction == Some(store) && access.writes;
    original.accesses.iter().find(is_it).filter(|found| has_one_array(original, found))
}

/// Whether an access is to an array, and no [alternative](crate::Access::alternatives) to another.
pub(super) fn has_one_array(original: &Original, access: &MemoryAccess) -> bool {
    let mut own = original.region.statement(access.block).accesses().iter();
    matches!(access.location, Location::Array(_))
        && own.all(|own| Some(own.instruction()) != access.instruction || own.array().is_some())
}
