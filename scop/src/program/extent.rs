//! The range of addresses that each array's accesses stay within, for the run-time alias test.

use std::collections::BTreeSet;

use isl_safe::{DimType, Set};
use rustc_hash::FxHashMap;

use super::access::Location;
use super::original::Original;
use super::{Cell, Expr, ExprOp, Refusal};
use crate::Array;

/// ISL compares up to this many parts of an array's rows. Each further one takes it three to six
/// times as long.
const MAX_COMPARED_PARTS: usize = 3;

/// The address of the first row that an array's accesses touch, and of the row after the last. For
/// parameters with which they touch nothing, these are any numbers.
#[derive(Clone, Debug)]
pub(crate) struct Extent(pub [Expr; 2]);

impl Extent {
    /// For the rows from `first` to `last`, of so many `bytes` each.
    pub fn new(base: &Expr, [first, last]: [Expr; 2], bytes: &Expr) -> Self {
        let address =
            |row: Expr| base.clone().with(ExprOp::Add, row.with(ExprOp::Mul, bytes.clone()));
        Self([first, last.with(ExprOp::Add, Expr::Const(1))].map(address))
    }

    /// The condition that one lies below the other.
    pub fn is_apart_from(&self, other: &Self) -> Expr {
        let below = |a: &Self, b: &Self| a.0[1].clone().with(ExprOp::Le, b.0[0].clone());
        below(self, other).with(ExprOp::Or, below(other, self))
    }
}

/// The bytes from one value of an array's first subscript to the next.
pub(super) fn row_bytes(original: &Original, array: &Array) -> Result<Expr, Refusal> {
    let mut bytes = Expr::Const(array.element_bytes().into());
    for size in array.inner_sizes() {
        bytes = original.translator.function(size)?.with(ExprOp::Mul, bytes);
    }
    Ok(bytes)
}

/// The extents of the arrays that may overlap another, as far as they are known before the program.
/// Rows behind pointers have none.
pub(crate) fn extents(original: &Original) -> Result<FxHashMap<usize, Extent>, Refusal> {
    let mut extents = FxHashMap::default();
    let arrays: BTreeSet<_> = overlaps(original).into_iter().flat_map(|(a, b)| [a, b]).collect();
    for at in arrays.into_iter().filter(|&at| original.scop().arrays()[at].table().is_none()) {
        let array = &original.scop().arrays()[at];
        if original.prologue(&[array.base()]).is_ok() {
            extents.extend(extent(original, at, array)?.map(|extent| (at, extent)));
        }
    }
    Ok(extents)
}

/// The extent of the array at `at`, if its subscripts have bounds. With strides, `a[i * s + j * t]`
/// for `0 <= i < n` and `0 <= j < m` starts at `min(0, (n - 1) * s) + min(0, (m - 1) * t)`.
fn extent(original: &Original, at: usize, array: &Array) -> Result<Option<Extent>, Refusal> {
    let base = Expr::Input { value: array.base(), signed: false };
    let (mut least, mut most) = (Expr::Const(0), Expr::Const(0));
    if array.strides().is_empty() {
        let Some(rows) = subscript_bounds(original, at, 0)? else { return Ok(None) };
        [least, most] = rows;
    }
    for (axis, stride) in array.strides().iter().enumerate() {
        let Some(ends) = subscript_bounds(original, at, axis)? else { return Ok(None) };
        let stride = original.translator.function(stride)?;
        let [a, b] = ends.map(|end| end.with(ExprOp::Mul, stride.clone()));
        least = a.clone().with(ExprOp::Min, b.clone()).with(ExprOp::Add, least);
        most = a.with(ExprOp::Max, b).with(ExprOp::Add, most);
    }
    Ok(Some(Extent::new(&base, [least, most], &row_bytes(original, array)?)))
}

/// The least and the greatest value of one subscript of the array at `at`.
fn subscript_bounds(
    original: &Original,
    at: usize,
    axis: usize,
) -> Result<Option<[Expr; 2]>, Refusal> {
    let mut values: Option<Set> = None;
    for access in original.accesses.iter().filter(|access| access.location == Location::Array(at)) {
        let touched =
            access.relation.clone().intersect_params(original.assumed.clone())?.range()?;
        let later = touched.dim(DimType::Set)? - axis - 1;
        let touched = touched.project_out(DimType::Set, axis + 1, later)?;
        let touched = touched.project_out(DimType::Set, 0, axis)?.remove_divs()?;
        values = Some(match values {
            Some(values) => values.union(touched)?.coalesce()?,
            None => touched,
        });
    }
    match values {
        Some(values) if values.is_bounded()? => row_bounds(original, values).map(Some),
        _ => Ok(None),
    }
}

/// The least and the greatest of `rows`. For `b[j + p0] + b[j + p1] + ...` those are functions with
/// a case for each order of the offsets, so with many parts the comparing is left to run time.
fn row_bounds(original: &Original, rows: Set) -> Result<[Expr; 2], Refusal> {
    let of = |rows: Set| {
        let bound = |row: isl_safe::PwAff| {
            let touching = row.clone().domain()?;
            original.translator.function(&row.coalesce()?.gist(touching)?)
        };
        Ok::<_, Refusal>([bound(rows.clone().dim_min(0)?)?, bound(rows.dim_max(0)?)?])
    };
    if rows.n_basic_set()? <= MAX_COMPARED_PARTS {
        return of(rows);
    }
    let mut parts = Vec::new();
    for part in rows.basic_sets()?.map(Set::from) {
        let touching = part.clone().params()?.gist(original.assumed.clone())?;
        let condition = match touching.plain_is_universe()? {
            true => None,
            false => Some(original.translator.condition(touching)?),
        };
        parts.push((condition, of(part)?));
    }
    // A part that is not touched counts as one that always is, or else as row 0.
    let always = parts.iter().find(|part| part.0.is_none());
    let neutral = always.map_or([0, 0].map(Expr::Const), |part| part.1.clone());
    Ok([(0, ExprOp::Min), (1, ExprOp::Max)].map(|(end, op)| {
        let bounds = parts.iter().map(|(condition, bounds)| match condition {
            Some(condition) => condition.clone().select(bounds[end].clone(), neutral[end].clone()),
            None => bounds[end].clone(),
        });
        bounds.reduce(|a, b| a.with(op, b)).unwrap_or(Expr::Const(0))
    }))
}

/// The pairs of arrays that may overlap, one of which is written.
pub(crate) fn overlaps(original: &Original) -> BTreeSet<(usize, usize)> {
    let writes = original.accesses.iter().filter(|access| access.writes);
    let cells =
        writes.flat_map(|a| original.accesses.iter().filter_map(|b| a.meets(b, &original.region)));
    cells
        .filter_map(|cell| if let Cell::Overlap(a, b) = cell { Some((a, b)) } else { None })
        .collect()
}
