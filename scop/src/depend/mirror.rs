//! Block parameters that only repeat what memory holds.
//!
//! Where `c[j] += a[i][j]` may alias, compilers keep the store in the loop and carry the sum in a
//! register as well. Loading it again frees the loop from that register.

use rustc_hash::{FxHashMap, FxHashSet};

use super::nest::Nest;
use super::steady::Steady;
use super::touch::{Place, Touch};
use super::update::is_equal;
use crate::ir::cfg::Edge;
use crate::ir::{Block, Op, Value};

/// Where a parameter's value can be loaded from, at the start of its block.
#[derive(Clone, Debug)]
pub(super) struct Mirror {
    /// A store at that address.
    pub store: Value,
    /// The loads and stores of the same address, one of which has run by then.
    pub sources: Vec<Touch>,
}

/// The mirrors of the parameters that are `free`, but for memory that the stores `taken` may reach.
pub(super) fn all(
    nest: &Nest,
    steady: &Steady,
    free: &dyn Fn(Value) -> bool,
    taken: &[Value],
) -> FxHashMap<Value, Mirror> {
    if nest.touches.iter().any(|touch| touch.place == Place::Order) {
        return FxHashMap::default();
    }
    let is_taken = |touch: &&Touch| touch.instruction.is_some_and(|store| taken.contains(&store));
    let is_clear = |mirror: &Mirror| {
        let mut stores = nest.touches.iter().filter(is_taken);
        stores.all(|store| mirror.sources.iter().all(|own| nest.conflict(own, store).is_none()))
    };
    let mut found = FxHashMap::default();
    for &block in nest.blocks[1..].iter().filter(|&&block| nest.units.is_head(block)) {
        for &param in nest.region.f.params(block).iter().filter(|&&param| free(param)) {
            found.extend(of(nest, steady, block, param).filter(is_clear).map(|m| (param, m)));
        }
    }
    found
}

/// Each edge must pass what was last loaded from or stored at one address.
fn of(nest: &Nest, steady: &Steady, block: Block, param: Value) -> Option<Mirror> {
    let (region, f) = (&nest.region, nest.region.f);
    let edges: Vec<_> = f.incoming(param).collect();
    let at_store = |store: &Touch| {
        let (address, _) = moved(nest, store).filter(|_| store.writes)?;
        let holder = |&(edge, value): &(Edge, Value)| holder(nest, address, value, edge.source());
        let passes = edges.iter().any(|&(_, value)| Some((address, value)) == moved(nest, store));
        if !(passes && steady.is_at(region, address, block)) {
            return None;
        }
        let mut sources: Vec<_> = edges.iter().map(holder).collect::<Option<_>>()?;
        if region.is_header(block) {
            // An address that is known before the loop is the same in each of its iterations.
            sources.retain(|touch| !region.is_in_loop(block, touch.site(region).block));
        }
        let sources: Vec<_> = sources.into_iter().cloned().collect();
        (!sources.is_empty()).then_some(Mirror { store: store.instruction?, sources })
    };
    nest.touches.iter().find_map(at_store)
}

/// The address and the value of a plain load or store of an array.
fn moved(nest: &Nest, touch: &Touch) -> Option<(Value, Value)> {
    let instruction = touch.instruction.filter(|_| matches!(touch.place, Place::Array(_)))?;
    match *nest.region.f.op(instruction) {
        _ if nest.region.f.is_unordered(instruction) => None,
        Op::Load { address, ordered: false, .. } => Some((address, instruction)),
        Op::Store { address, value, ordered: false, .. } => Some((address, value)),
        _ => None,
    }
}

/// The load or store which shows that `address` holds `value` whenever the block `end` ends.
pub(super) fn holder<'a>(
    nest: &'a Nest,
    address: Value,
    value: Value,
    end: Block,
) -> Option<&'a Touch> {
    let (region, f) = (&nest.region, nest.region.f);
    let block = |touch: &Touch| touch.site(region).block;
    let at = nest.touches.iter().rposition(|touch| {
        moved(nest, touch).is_some_and(|(there, held)| {
            region.is_same(held, value)
                && f.cfg().dominates(block(touch), end)
                && is_equal(region, None, there, address, &mut 64)
        })
    })?;
    let found = &nest.touches[at];
    let (mut between, mut work) = (FxHashSet::default(), vec![end]);
    while let Some(next) = work.pop() {
        if next != block(found) && between.insert(next) {
            work.extend(f.cfg().edges_into(next).iter().map(|edge| edge.source()));
        }
    }
    let disturbs = |(position, touch): (usize, &Touch)| {
        let later = match touch.statement == found.statement {
            true => position > at,
            false => between.contains(&block(touch)),
        };
        later && touch.writes && nest.conflict(found, touch).is_some()
    };
    (!nest.touches.iter().enumerate().any(disturbs)).then_some(found)
}
