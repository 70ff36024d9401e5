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
    let context = program.context();
    let iterations = Space::set_from_params(context.space()?)?.add_dims(DimType::Set, depth)?;
    let mut unfinished = Map::empty(iterations.clone().map_from_set()?)?;
    for (a, b) in users.iter().flat_map(|a| users.iter().map(move |b| (a, b))) {
        let pairs = order.not_before(a, b)?.apply_domain(prefix(a.domain(), depth)?)?;
        unfinished = unfinished.union(pairs.apply_range(prefix(b.domain(), depth)?)?)?;
    }
    let rising = unfinished.clone().intersect(Map::lex_lt(iterations)?)?;
    let both = rising.intersect(unfinished.reverse()?)?.intersect_params(context.clone())?;
    both.clone().union(both.reverse()?)
}
