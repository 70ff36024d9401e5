//! The cache lines that a whole program touches in each array, counted exactly at one large size.
//!
//! The estimate of [`memory`](super::memory) takes each loop for a full range, and references that move
//! differently for apart. For the swap of `a[i][j]` and `a[j][i]` with `j < i` it has two squares, where
//! there is one. The counts here correct it, to tell whether the data fits the last cache as a whole.

use isl_safe::{Aff, DimType, ErrorKind, LocalSpace, Map, MultiAff, Result, Set, Val};
use rustc_hash::FxHashMap;

use super::memory::LINE;
use super::reference::SHORT_ROW_BYTES;
use super::{Model, Sizes};
use crate::Array;
use crate::program::access::Location;
use crate::program::{Program, Statement};
use crate::schedule::affine::Affine;

/// The ISL operations for choosing the size, and again for each array: some ten milliseconds. The
/// search and the plan of an ordinary nest take many times that.
const BUDGET: u64 = 20_000;
/// No step takes more than one part in so many of what is left for the program.
const SHARES: u64 = 16;

/// What a program touches at one value of its parameters.
pub(super) struct Sample {
    /// The most trips of each loop there.
    pub sizes: Sizes,
    /// For each array that could be counted.
    pub lines: FxHashMap<Location, f64>,
}

/// The sample at the least parameters that give each loop its `wanted` trips, if there are any.
pub(super) fn sample(program: &Program, model: &Model, wanted: &Sizes) -> Result<Option<Sample>> {
    let Some((point, sizes)) = optional(model, || parameters(model, wanted))? else {
        return Ok(None);
    };
    let mut lines = FxHashMap::default();
    for (position, array) in program.scop().arrays().iter().enumerate() {
        let location = Location::Array(position);
        // Otherwise it may depend on a loop inside a statement, whose trips the sample leaves open.
        let references = model.profiles.iter().flat_map(|profile| &profile.references);
        if references.filter(|own| own.location == location).all(|own| own.function.is_some()) {
            let count = || count(program.statements(), location, array, &point);
            lines.extend(optional(model, count)?.map(|count| (location, count)));
        }
    }
    Ok(Some(Sample { sizes, lines }))
}

/// The result of work that the model can do without, unless it fails or is too costly.
fn optional<T>(model: &Model, work: impl FnOnce() -> Result<Option<T>>) -> Result<Option<T>> {
    let ctx = model.hull.ctx();
    let budget = ctx.budget_left().map_or(BUDGET, |left| BUDGET.min(left / SHARES));
    match ctx.with_budget(budget, work) {
        Err(error) if error.kind() != ErrorKind::Cancelled => {
            log::debug!("a footprint is estimated, since {error}");
            Ok(None)
        }
        result => result,
    }
}

/// Those parameters, none of which is negative, and the most trips of each loop there. For
/// `j < i < n` and 512 trips each, that is `n = 513`.
fn parameters(model: &Model, wanted: &Sizes) -> Result<Option<(Set, Sizes)>> {
    let (mut large, ctx) = (model.hull.clone(), model.hull.ctx());
    for profile in &model.profiles {
        for (at, header) in profile.loops.iter().enumerate() {
            let last = Val::from_u64(&ctx, (wanted[header] as u64).saturating_sub(1))?;
            let reached = profile.domain.clone().lower_bound_val(DimType::Set, at, last)?;
            let both = large.clone().intersect(reached.remove_divs()?.params()?)?;
            // A statement under a guard may never see its loop's last iteration.
            if !both.is_empty()? {
                large = both.coalesce()?;
            }
        }
    }
    let (mut point, count) = (large.clone(), large.dim(DimType::Param)?);
    let all = Set::from_params(large)?.move_dims(DimType::Set, 0, DimType::Param, 0, count)?;
    let least =
        all.clone().intersect(Set::nat_universe(all.space()?)?)?.lexmin()?.sample_point()?;
    if least.is_void()? {
        return Ok(None);
    }
    for at in 0..count {
        point = point.fix_val(DimType::Param, at, least.coordinate_val(DimType::Set, at)?)?;
    }
    let mut sizes = Sizes::default();
    for profile in &model.profiles {
        let domain = profile.domain.clone().intersect_params(point.clone())?;
        for (at, &header) in profile.loops.iter().enumerate() {
            let last =
                domain.max_val(&Affine::counter(profile.depth(), at).on(domain.space()?)?)?;
            if !last.is_int()? {
                return Ok(None);
            }
            let trips = sizes.entry(header).or_default();
            *trips = trips.max(last.d()? + 1.0);
        }
    }
    Ok(Some((point, sizes)))
}

/// The points of `{ [row, floor(column * element_bytes / 64)] }` over all accesses to an array. `None`
/// if some subscript is not known, or rows may share lines.
fn count(
    statements: &[Statement],
    location: Location,
    array: &Array,
    point: &Set,
) -> Result<Option<f64>> {
    let is_short = match array.inner_sizes().last() {
        Some(row) if row.is_cst()? => {
            row.clone().max_val()?.d()? * array.element_bytes() as f64 <= SHORT_ROW_BYTES
        }
        _ => false,
    };
    if is_short || !array.strides().is_empty() || array.element_bytes() as f64 > LINE {
        return Ok(None);
    }
    let mut elements = None::<Set>;
    let accesses = statements.iter().flat_map(Statement::accesses);
    for access in accesses.filter(|own| own.origin.location == location) {
        if !access.origin.exact {
            return Ok(None);
        }
        let own = access.relation.clone().intersect_params(point.clone())?.range()?;
        let own = own.project_out_all_params()?;
        elements = Some(match elements {
            Some(all) => all.union(own)?,
            None => own,
        });
    }
    let Some(elements) = elements else { return Ok(None) };
    let (space, ctx) = (elements.space()?, elements.ctx());
    let Some(column) = space.dim(DimType::Set)?.checked_sub(1) else { return Ok(None) };
    let line = Aff::var_on_domain(LocalSpace::from_space(space.clone())?, DimType::Set, column)?
        .scale_val(Val::from_u64(&ctx, array.element_bytes())?)?
        .scale_down_val(Val::from_u64(&ctx, LINE as u64)?)?
        .floor()?;
    let to_line = MultiAff::identity_on_domain_space(space)?.set_at(column, line)?;
    let lines = elements.coalesce()?.apply(Map::from_multi_aff(to_line)?)?;
    lines.count_val()?.d().map(Some)
}
