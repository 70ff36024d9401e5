//! When an array may be `errno`, if neither its type nor its base rules that out.
//!
//! `errno` is an object of one `int`, so an array is not `errno` if two of its elements are touched.
//! For `for (i = 0; i < n; i++) a[i] = tanhf(a[i])` that leaves `n = 1`, where no order matters.

use std::collections::BTreeSet;

use isl_safe::{DimType, Result, Set};

use super::access::{Location, MemoryAccess};
use super::cell::Cell;
use super::region::Region;
use crate::function::alias::ERRNO_BYTES;

/// The parameters for which the array at this position is touched, and may be `errno`. Of rows
/// behind pointers, any one may be.
pub(crate) fn may_be_errno(region: &Region, accesses: &[MemoryAccess], at: usize) -> Result<Set> {
    let arrays = region.scop.arrays();
    let object_dims = |table: usize| table_rank(accesses, table);
    let object_dims = arrays[at].table().map_or(Ok(Some(0)), object_dims)?;
    // After a call that does not return, the rest of the domain never runs.
    let has_barrier = accesses.iter().any(|access| access.location == Location::Order);
    let can_count = !has_barrier && arrays[at].element_bytes() >= ERRNO_BYTES.into();
    let mut found = Set::empty(region.scop.context().space()?)?;
    for access in accesses.iter().filter(|access| access.location == Location::Array(at)) {
        let elements = access.relation.clone().range()?;
        let is_sure = can_count && access.exact && region.statement(access.block).is_exact();
        let suspects = match object_dims.filter(|_| is_sure) {
            Some(dims) => with_one_element(elements, dims)?,
            None => elements,
        };
        found = found.union(suspects.params()?)?;
    }
    found.coalesce()
}

/// The number of subscripts that choose a row from a table.
fn table_rank(accesses: &[MemoryAccess], table: usize) -> Result<Option<usize>> {
    let access = accesses.iter().find(|access| access.location == Location::Array(table));
    access.map(|access| access.relation.dim(DimType::Out)).transpose()
}

/// The objects, which the first `dims` subscripts choose, that have only one of these elements.
fn with_one_element(elements: Set, dims: usize) -> Result<Set> {
    let within = elements.dim(DimType::Set)? - dims;
    let mut pairs = elements.clone().lex_lt_set(elements.clone())?;
    for dim in 0..dims {
        pairs = pairs.equate(DimType::In, dim, DimType::Out, dim)?;
    }
    let objects = |elements: Set| elements.project_out(DimType::Set, dims, within);
    objects(elements)?.subtract(objects(pairs.domain()?)?)
}

/// Takes from `assumed` the parameters for which an array beside a call may be `errno`, wherever
/// that leaves some. Gives the arrays that are then none.
pub(super) fn rule_out(
    region: &Region,
    accesses: &[MemoryAccess],
    assumed: &mut Set,
) -> Result<BTreeSet<usize>> {
    let calls = accesses.iter().filter(|access| access.only_sets_errno(region));
    let cells =
        calls.flat_map(|call| accesses.iter().filter_map(|other| call.meets(other, region)));
    let suspects: BTreeSet<_> =
        cells.filter_map(|cell| if let Cell::Errno(at) = cell { Some(at) } else { None }).collect();
    let mut cleared = BTreeSet::new();
    for at in suspects {
        let suspect = may_be_errno(region, accesses, at)?;
        let mut uses = accesses.iter().filter(|access| access.location == Location::Array(at));
        let rest = assumed.clone().subtract(suspect)?.coalesce()?;
        // The runs in which the array is not touched at all are not worth new loops.
        if let Some(first) = uses.next()
            && !first.relation.clone().intersect_params(rest.clone())?.is_empty()?
        {
            *assumed = rest;
            cleared.insert(at);
        }
    }
    Ok(cleared)
}
