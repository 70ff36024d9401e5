//! Phis that only repeat what memory holds, and can be loaded instead: ForwardOpTree's reloading of
//! known content, in Polly.
//!
//! Where `c[j] += a[i][j]` may alias, compilers keep the store in the loop and carry the sum in a
//! register as well. Loading it again frees the loop from that register.

use rustc_hash::{FxHashMap, FxHashSet};

use super::access::MemoryAccess;
use super::delicm::has_one_array;
use super::original::Original;
use super::rematerialize::Rematerializable;
use super::update::is_equal;
use crate::ir::cfg::Edge;
use crate::ir::{Block, Op, Value};

/// Where a phi's value can be loaded from, at the start of its block.
#[derive(Clone, Debug)]
pub(crate) struct Reload {
    /// A store at that address.
    pub store: Value,
    /// The loads and stores of the same address, one of which has run by then.
    pub sources: Vec<MemoryAccess>,
}

/// The reloads of the phis that are `free`, but for memory that the stores `taken` may reach.
pub(crate) fn all(
    original: &Original,
    available: &Rematerializable,
    free: &dyn Fn(Value) -> bool,
    taken: &[Value],
) -> FxHashMap<Value, Reload> {
    if original.has_barrier() {
        return FxHashMap::default();
    }
    let is_taken =
        |access: &&MemoryAccess| access.instruction.is_some_and(|store| taken.contains(&store));
    let is_clear = |reload: &Reload| {
        let mut stores = original.accesses.iter().filter(is_taken);
        stores.all(|store| reload.sources.iter().all(|own| original.conflict(own, store).is_none()))
    };
    let mut found = FxHashMap::default();
    for &block in original.blocks[1..].iter().filter(|&&block| original.subregions.is_head(block)) {
        for &param in original.region.f.params(block).iter().filter(|&&param| free(param)) {
            found
                .extend(of(original, available, block, param).filter(is_clear).map(|m| (param, m)));
        }
    }
    found
}

/// Each edge must pass what was last loaded from or stored at one address. In
/// `if (x < best) c[j] = best = x;` the other arm may also pass the phi itself, as nothing stores there.
fn of(
    original: &Original,
    available: &Rematerializable,
    block: Block,
    param: Value,
) -> Option<Reload> {
    let (region, f) = (&original.region, original.region.f);
    let merges = |value: Value| {
        region.is_param(value)
            && region.home(value).is_some_and(|at| !region.is_header(at) && region.is_header(block))
    };
    let mut edges = Vec::new();
    for (edge, value) in f.incoming(param) {
        let only_merges = |at: Block| !original.accesses.iter().any(|a| a.writes && a.block == at);
        match merges(value)
            && region.home(value) == Some(edge.source())
            && only_merges(edge.source())
        {
            true => edges.extend(f.incoming(value)),
            false => edges.push((edge, value)),
        }
    }
    let (kept, edges): (Vec<_>, Vec<_>) = edges.into_iter().partition(|edge| edge.1 == param);
    let at_store = |store: &MemoryAccess| {
        let (address, _) = moved(original, store).filter(|_| store.writes)?;
        let known_content =
            |&(edge, value): &(Edge, Value)| known_content(original, address, value, edge.source());
        let passes =
            edges.iter().any(|&(_, value)| Some((address, value)) == moved(original, store));
        if !(passes && available.is_at(region, address, block)) {
            return None;
        }
        let mut sources: Vec<_> = edges.iter().map(known_content).collect::<Option<_>>()?;
        let stays = |&(edge, _): &(Edge, Value)| {
            let mut between = blocks_between(original, block, edge.source());
            between.insert(block);
            let others = original.accesses.iter().filter(|other| other.writes);
            let mut others = others.filter(|other| between.contains(&other.block));
            others.all(|other| original.conflict(store, other).is_none())
        };
        if !kept.iter().all(stays) {
            return None;
        }
        if region.is_header(block) {
            // An address that is known before the loop is the same in each of its iterations.
            sources.retain(|access| !region.is_in_loop(block, access.block));
        }
        let sources: Vec<_> = sources.into_iter().cloned().collect();
        (!sources.is_empty()).then_some(Reload { store: store.instruction?, sources })
    };
    original.accesses.iter().find_map(at_store)
}

/// The address and the value of a plain load or store of an array.
fn moved(original: &Original, access: &MemoryAccess) -> Option<(Value, Value)> {
    let instruction = access.instruction.filter(|_| has_one_array(original, access))?;
    match *original.region.f.op(instruction) {
        _ if original.region.f.is_unordered(instruction) => None,
        Op::Load { address, ordered: false, .. } => Some((address, instruction)),
        Op::Store { address, value, ordered: false, .. } => Some((address, value)),
        _ => None,
    }
}

/// The load or store which shows that `address` holds `value` whenever the block `end` ends.
pub(crate) fn known_content<'a>(
    original: &'a Original,
    address: Value,
    value: Value,
    end: Block,
) -> Option<&'a MemoryAccess> {
    let (region, f) = (&original.region, original.region.f);
    let at = original.accesses.iter().rposition(|access| {
        moved(original, access).is_some_and(|(there, held)| {
            region.is_same(held, value)
                && f.cfg().dominates(access.block, end)
                && is_equal(region, None, there, address, &mut 64)
        })
    })?;
    let found = &original.accesses[at];
    let between = blocks_between(original, found.block, end);
    let disturbs = |(position, access): (usize, &MemoryAccess)| {
        let later = match access.block == found.block {
            true => position > at,
            false => between.contains(&access.block),
        };
        later && access.writes && original.conflict(found, access).is_some()
    };
    (!original.accesses.iter().enumerate().any(disturbs)).then_some(found)
}

/// The blocks after `start` on the ways from it to the end of `end`, which it dominates.
fn blocks_between(original: &Original, start: Block, end: Block) -> FxHashSet<Block> {
    let (mut between, mut work) = (FxHashSet::default(), vec![end]);
    while let Some(next) = work.pop() {
        if next != start && between.insert(next) {
            work.extend(original.region.f.cfg().edges_into(next).iter().map(|edge| edge.source()));
        }
    }
    between
}
