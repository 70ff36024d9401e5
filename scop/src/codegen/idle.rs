//! Keeping new loops from counting through iterations that run nothing.
//!
//! ISL's loops are right, but can be far longer than the old ones: it takes their bounds from a
//! rational projection, and leaves out the conditions that inner bounds imply.

use isl_safe::{AstBuild, Constraint, DimType, Map, Result, Set, UnionMap, Val};

use crate::program::region::same_iteration;

/// The most steps that a loop in a new order may take from an iteration that runs a statement.
const MAX_IDLE_STEPS: i64 = 256;

/// Where a loop may run a statement. Iterators are parameters here.
pub(super) struct Iterations {
    /// A set of the parameters, the outer iterators and its own.
    pub all: Set,
    /// The same without its own.
    pub outer: Set,
}

impl Iterations {
    pub fn new(busy: Set) -> Result<Self> {
        let outer = busy.clone().project_out(DimType::Set, busy.dim(DimType::Set)? - 1, 1)?;
        Ok(Self { all: as_parameters(busy)?, outer: as_parameters(outer)? })
    }
}

/// The named iterators, up to that of the loop being built, at which it runs one of its `instances`.
pub(super) fn iterations(build: &AstBuild, instances: &UnionMap) -> Result<Option<Set>> {
    let (space, times) = (build.schedule_space()?, instances.clone().range()?);
    if times.n_set()? != 1 || space.dim(DimType::Set)? == 0 {
        return Ok(None);
    }
    let mut busy = Set::from_union_set(times)?.flatten()?;
    for at in 0..space.dim(DimType::Set)? {
        let Some(iterator) = space.dim_id(DimType::Set, at)? else { return Ok(None) };
        busy = busy.set_dim_id(DimType::Set, at, iterator)?;
    }
    Ok(Some(busy))
}

/// The set without what ISL cannot make a bound of.
fn relaxed(set: Set) -> Result<Set> {
    let count = set.dim(DimType::Set)?;
    set.remove_unknown_divs()?.remove_divs_involving_dims(DimType::Set, 0, count)?.coalesce()
}

fn as_parameters(set: Set) -> Result<Set> {
    let count = set.dim(DimType::Set)?;
    relaxed(set)?.move_dims(DimType::Param, 0, DimType::Set, 0, count)?.params()
}

/// Whether the bounds of the last iterator take in values that lie far from all `busy` ones.
pub(super) fn has_long_gaps(busy: Set) -> Result<bool> {
    let (bounds, own) = (relaxed(busy.clone())?, busy.dim(DimType::Set)? - 1);
    if bounds.is_subset(&busy)? {
        return Ok(false);
    }
    let reach = busy.stride(own)?.mul(Val::from_i128(&busy.ctx(), MAX_IDLE_STEPS.into())?)?;
    let mut near = same_iteration(Map::universe(busy.space()?.map_from_set()?)?, own)?;
    for sign in [1, -1] {
        let side = Constraint::alloc_inequality(near.space()?.into())?
            .set_coefficient_si(DimType::In, own, sign)?
            .set_coefficient_si(DimType::Out, own, -sign)?
            .set_constant_val(reach.clone())?;
        near = near.add_constraint(side)?;
    }
    let entered = busy.clone().eliminate(DimType::Set, own, 1)?;
    Ok(!bounds.intersect(entered)?.is_subset(&busy.apply(near)?)?)
}
