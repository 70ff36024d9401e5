//! Which iterations need a variable at the same time under a schedule.

use isl_safe::{DimType, Map, Result, Space};

use super::flatten::FlatSchedule;
use crate::program::access::Location;
use crate::program::region::prefix;
use crate::program::{Program, Statement};

/// The statements that touch a variable.
pub(crate) fn users<'p>(program: &'p Program, variable: usize) -> Vec<&'p Statement> {
    let touches = |statement: &&Statement| {
        let mut locations = statement.accesses().iter().map(|access| access.origin.location);
        locations.any(|location| matches!(location, Location::Variable(own, _) if own == variable))
    };
    program.statements().iter().filter(touches).collect()
}

/// `{ [i] -> [j] : i != j }` for the iterations of the outermost `depth` loops of `users` that
/// interleave: neither is certain to be done with them before the other starts. It is symmetric.
///
/// After `for i { x = ...; ... = x; }` is distributed, that is every two. If it is then tiled by 4,
/// it is every two in one tile.
pub(crate) fn interleaved(
    program: &Program,
    order: &FlatSchedule,
    users: &[&Statement],
    depth: usize,
) -> Result<Map> {
    let [rising, falling] = unfinished(program, order, users, depth)?;
    let both =
        rising.intersect(falling)?.coalesce()?.intersect_params(program.context().clone())?;
    both.clone().union(both.reverse()?)
}

/// Whether [`interleaved`] has a pair. It stops at the first, and so spares a product of disjuncts.
pub(super) fn any_interleaved(
    program: &Program,
    order: &FlatSchedule,
    users: &[&Statement],
    depth: usize,
) -> Result<bool> {
    let [rising, falling] = unfinished(program, order, users, depth)?;
    Ok(!rising.intersect_params(program.context().clone())?.is_disjoint(&falling)?)
}

/// `{ [i] -> [j] : i < j }` where `i` may not be done when `j` starts, and where `j` may not be done
/// when `i` starts.
fn unfinished(
    program: &Program,
    order: &FlatSchedule,
    users: &[&Statement],
    depth: usize,
) -> Result<[Map; 2]> {
    let parameters = program.context().space()?;
    let iterations = Space::set_from_params(parameters)?.add_dims(DimType::Set, depth)?;
    let mut all = Map::empty(iterations.clone().map_from_set()?)?;
    for (a, b) in users.iter().flat_map(|a| users.iter().map(move |b| (a, b))) {
        let pairs = order.not_before(a, b)?.apply_domain(prefix(a.domain(), depth)?)?;
        all = all.union(pairs.apply_range(prefix(b.domain(), depth)?)?)?;
    }
    let earlier = Map::lex_lt(iterations)?;
    Ok([all.clone().intersect(earlier.clone())?, all.reverse()?.intersect(earlier)?])
}
