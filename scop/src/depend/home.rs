//! Undoing what was hoisted out of loops, so that no scalar ties them to their order.

use isl_safe::{DimType, Map};
use rustc_hash::FxHashSet;

use super::nest::Nest;
use super::reduction::is_aligned;
use super::region::User;
use super::steady::Steady;
use super::touch::{Place, Touch};
use super::web::Web;
use super::{Refusal, mirror};
use crate::ir::{Op, Value};

/// The loads of arrays that the nest does not change, once the run-time test has passed.
pub(super) fn unchanged_loads(nest: &Nest) -> FxHashSet<Value> {
    if nest.touches.iter().any(|touch| touch.place == Place::Order) {
        return FxHashSet::default();
    }
    let is_unchanged = |load: &&Touch| {
        !load.writes && nest.touches.iter().all(|other| nest.conflict(load, other).is_none())
    };
    nest.touches.iter().filter(is_unchanged).filter_map(|load| load.instruction).collect()
}

/// The store that a web's result goes to, if the web can live at its address from the start: each
/// iteration that touches the web ends in that store, and nothing else looks there meanwhile.
pub(super) fn of(nest: &Nest, steady: &Steady, web: &Web) -> Result<Option<Value>, Refusal> {
    let (region, f) = (&nest.region, nest.region.f);
    let uses = web.members.iter().flat_map(|&member| region.uses(member));
    let foreign: Vec<_> = uses.filter(|found| !web.owns(found.user)).collect();
    let [&super::region::Use { block, user: User::Instruction(store) }] = foreign[..] else {
        return Ok(None);
    };
    let (&Op::Store { address, .. }, Some(last)) = (f.op(store), touch_of(nest, store)) else {
        return Ok(None);
    };
    let (end, loops) = (region.statement(last.statement), region.loops(block));
    let writers: Option<Vec<_>> = web.last.keys().map(|&block| region.position(block)).collect();
    let Some(writers) = writers else { return Ok(None) };
    let Some(&start) = writers.iter().min() else { return Ok(None) };
    let fits = |&at: &usize| {
        let writer = region.statement(at);
        at <= last.statement
            && writer.loops().starts_with(loops)
            && steady.is_at(region, address, writer.block())
    };
    if !(last.exact && end.is_exact() && is_aligned(region, last)?)
        || f.is_unordered(store)
        || web.members.contains(&address)
        || nest.units.head(block).is_none_or(|head| region.loops(head) != loops)
        || region.statement(start).loops() != loops
        || !writers.iter().all(fits)
    {
        return Ok(None);
    }
    let stored = end.domain().clone().reset_tuple_id()?;
    // Storing again what a block has just stored there does no harm, whatever follows.
    let repeats = |at: usize| {
        let block = region.statement(at).block();
        let holder = mirror::holder(nest, address, web.last[&block], block);
        holder.is_some_and(|touch| touch.writes && touch.statement == at)
    };
    for &at in &writers {
        let iterations = region.prefix(at, loops.len())?.range()?;
        if !repeats(at) && !iterations.intersect_params(nest.assumed.clone())?.is_subset(&stored)? {
            return Ok(None);
        }
    }
    let earlier: Vec<_> = f.instructions(block).iter().take_while(|&&v| v != store).collect();
    for other in nest.touches.iter().filter(|other| other.statement > start) {
        let meanwhile = other.statement < last.statement
            || other.instruction.is_some_and(|instruction| earlier.contains(&&instruction))
            || (other.place == Place::Order && other.statement == last.statement);
        let clashes = match other.place {
            _ if !meanwhile => false,
            Place::Order => true,
            place if place == last.place => {
                let (_, there) = elements(nest, last, other.statement)?;
                let both = there.intersect(other.relation.clone())?;
                !both.intersect_params(nest.assumed.clone())?.is_empty()?
            }
            _ => nest.conflict(last, other).is_some(),
        };
        if clashes {
            return Ok(None);
        }
    }
    Ok(Some(store))
}

/// From each instance of a statement to what a touch reaches in the same iteration of the loops
/// around both.
pub(super) fn elements(
    nest: &Nest,
    touch: &Touch,
    statement: usize,
) -> Result<(Place, Map), Refusal> {
    let depth = nest.region.common(touch.statement, statement);
    let inner = touch.relation.dim(DimType::In)? - depth;
    let elements = touch.relation.clone().project_out(DimType::In, depth, inner)?;
    let elements = elements.reset_tuple_id(DimType::In)?;
    Ok((touch.place, nest.region.prefix(statement, depth)?.apply_range(elements)?))
}

pub(super) fn touch_of<'a>(nest: &'a Nest, store: Value) -> Option<&'a Touch> {
    let is_it = |touch: &&Touch| touch.instruction == Some(store) && touch.writes;
    nest.touches.iter().find(is_it).filter(|touch| matches!(touch.place, Place::Array(_)))
}
