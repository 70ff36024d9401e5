//! Header parameters that only repeat what memory holds.
//!
//! Where `c[j] += a[i][j]` may alias, compilers keep the store in the loop and carry the sum in a
//! register as well. Loading it again frees the loop from that register.

use rustc_hash::FxHashMap;

use super::nest::Nest;
use super::steady::Steady;
use super::touch::{Place, Touch};
use crate::ir::{Block, Op, Value};

/// Where a parameter's value can be loaded from, at the start of each iteration.
#[derive(Clone, Debug)]
pub(super) struct Mirror {
    /// The store in the loop.
    pub store: Value,
    /// The load or store of the same address that comes before the loop.
    pub first: Touch,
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
        stores.all(|store| nest.conflict(&mirror.first, store).is_none())
    };
    let mut found = FxHashMap::default();
    for &header in &nest.blocks[1..] {
        if nest.region.is_header(header) && nest.units.is_head(header) {
            for &param in nest.region.f.params(header).iter().filter(|&&param| free(param)) {
                found.extend(of(nest, steady, header, param).filter(is_clear).map(|m| (param, m)));
            }
        }
    }
    found
}

/// Each edge into the header must pass what was last loaded from or stored at one address, with
/// nothing between that may write there.
fn of(nest: &Nest, steady: &Steady, header: Block, param: Value) -> Option<Mirror> {
    let (region, f) = (&nest.region, nest.region.f);
    let (back, entering): (Vec<_>, Vec<_>) =
        f.incoming(param).partition(|(edge, _)| region.is_in_loop(header, edge.source()));
    let block = |touch: &Touch| region.statement(touch.statement).block();
    // The address at which a touch leaves the value that all these edges pass.
    let leaves = |touch: &Touch, edges: &[(crate::cfg::Edge, Value)]| {
        let instruction = touch.instruction.filter(|_| matches!(touch.place, Place::Array(_)))?;
        let (address, value) = match *f.op(instruction) {
            Op::Load { address, ordered: false, .. } => (address, instruction),
            Op::Store { address, value, ordered: false, .. } => (address, value),
            _ => return None,
        };
        let passes = |&(edge, passed): &(crate::cfg::Edge, Value)| {
            region.is_same(passed, value) && f.cfg().dominates(block(touch), edge.source())
        };
        edges.iter().all(passes).then_some(address)
    };
    let (loops, touches) = (region.loops(header), &nest.touches);
    let (last, address) = (touches.iter().enumerate())
        .filter(|(_, touch)| touch.writes && region.loops(block(touch)) == loops)
        .find_map(|(at, touch)| Some((at, leaves(touch, &back)?)))?;
    let first = touches.iter().rposition(|touch| {
        region.loops(block(touch)) == &loops[..loops.len() - 1]
            && leaves(touch, &entering) == Some(address)
    })?;
    let start = region.position(header)?;
    let meanwhile = touches.iter().enumerate().skip(first + 1).filter(|&(at, touch)| {
        at != last && (touch.statement < start || region.is_in_loop(header, block(touch)))
    });
    let mut writes = meanwhile.filter(|(_, touch)| touch.writes);
    let undisturbed = writes.all(|(_, touch)| nest.conflict(&touches[last], touch).is_none());
    (undisturbed && steady.is_at(region, address, header))
        .then_some(Mirror { store: touches[last].instruction?, first: touches[first].clone() })
}
