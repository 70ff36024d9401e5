//! The elements whose number is an array's footprint, or bounds it.
//!
//! The accesses give two sets: the elements that *must* be touched, by exact accesses of exact
//! statements, and those that *may* be. For `if (a[i] < 0) a[i] = 0` they are the same, so the
//! footprint is exact though the store is not.

use isl_safe::{DimType, Map, Result, Set, Space};

use super::{Accuracy, Uncounted};
use crate::model::{Access, AccessKind, Loop, Scop, Statement};

/// `{ [counters] -> [subscripts] }` for the array at a position, in one iteration of `scope` or, without
/// counters, in a whole visit. The accuracy holds for the counters and parameters in `within`.
pub(super) fn elements(
    scop: &Scop,
    array: usize,
    scope: Option<&Loop>,
    within: &Set,
) -> std::result::Result<(Map, Accuracy), Uncounted> {
    let counters = scope.map_or(0, |found| found.depth() + 1);
    let is_inside =
        |own: &&Statement| scope.is_none_or(|found| own.loops().contains(&found.header()));
    let are_distinct = subscripts_are_distinct(scop, array);
    let (mut must, mut may, mut anywhere) = (None, None, None);
    for statement in scop.statements().iter().filter(is_inside) {
        for (access, case) in cases(statement) {
            if case.only_errno || case.array().is_some_and(|own| own != array) {
                continue;
            }
            // An access without a base may touch this array like any other.
            let relation = match subscripts(case)? {
                Some(relation) => relation.intersect_domain(statement.domain().clone())?,
                None => Map::from_domain(statement.domain().clone())?,
            };
            let inner = statement.loops().len() - counters;
            let own = relation.clone().project_out(DimType::In, counters, inner)?;
            let own = own.reset_tuple_id(DimType::In)?.reset_tuple_id(DimType::Out)?;
            if own.clone().intersect_domain(within.clone())?.is_empty()? {
                continue;
            }
            // A strided relation does not say whether its alternative is certain to be chosen.
            let is_exact =
                case.is_exact() || (case.is_strided_exact() && access.alternatives().is_empty());
            if is_exact && statement.is_exact() && are_distinct {
                add(&mut must, own)?;
            } else if is_exact || (case.array().is_some() && has_bounded_images(&relation)?) {
                add(&mut may, own)?;
            } else {
                anywhere.get_or_insert(case.instruction());
            }
        }
    }
    Ok(match (must, may, anywhere) {
        (None, _, Some(instruction)) => return Err(Uncounted::AnyElement(instruction)),
        (Some(must), _, Some(_)) => (must, Accuracy::AtLeast),
        (Some(must), Some(may), None) => {
            match may.clone().intersect_domain(within.clone())?.is_subset(&must)? {
                true => (must, Accuracy::Exact),
                false => (must.union(may)?, Accuracy::AtMost),
            }
        }
        (Some(must), None, None) => (must, Accuracy::Exact),
        (None, Some(may), None) => (may, Accuracy::AtMost),
        (None, None, None) => {
            (Map::empty(Space::new(&within.ctx(), 0, counters, 1)?)?, Accuracy::Exact)
        }
    })
}

/// Each access with each of its alternatives, or with itself.
fn cases(statement: &Statement) -> impl Iterator<Item = (&Access, &Access)> {
    statement.accesses().iter().flat_map(|own| own.cases().iter().map(move |case| (own, case)))
}

/// From an instance to the subscripts that it may touch, by the array's strides if it has any.
fn subscripts(access: &Access) -> Result<Option<Map>> {
    let Some(relation) = access.relation().cloned() else { return Ok(None) };
    match access.strided_relation() {
        Some(strided) => strided.clone().intersect_domain(relation.domain()?).map(Some),
        None => Ok(Some(relation)),
    }
}

/// Whether different subscripts are different elements. Two rows behind pointers may be one, and
/// strides may be 0 or overlap unless a write has made `accesses_valid` rule that out.
fn subscripts_are_distinct(scop: &Scop, position: usize) -> bool {
    let is_strided_write = |(_, own): (_, &Access)| {
        own.array() == Some(position) && own.kind() == AccessKind::Write && own.is_strided_exact()
    };
    let array = &scop.arrays()[position];
    array.table().is_none()
        && (array.strides().is_empty()
            || scop.statements().iter().flat_map(cases).any(is_strided_write))
}

/// Whether each instance has only so many elements to choose from, as in `a[x & 15]`.
fn has_bounded_images(relation: &Map) -> Result<bool> {
    for part in relation.basic_maps()? {
        if !part.image_is_bounded()? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn add(all: &mut Option<Map>, more: Map) -> Result<()> {
    *all = Some(match all.take() {
        Some(all) => all.union(more)?,
        None => more,
    });
    Ok(())
}
