//! A set as a signed sum of polyhedra that can be counted.

use crate::{BasicSet, DimType, Error, ErrorKind, Result, Set};

/// ISL's simplification can forget the definition of a floor, and asking again gets it back.
const ROUNDS: usize = 8;
/// Inclusion and exclusion may take so many intersections, which is all of those of 6 sets.
const INTERSECTIONS: usize = 57;

/// A basic set whose local variables are all floors.
pub(super) struct Part {
    pub set: BasicSet,
    /// Whether it is taken from the sum. It then lies in a part that is added.
    pub is_negative: bool,
}

/// Each point of `set` counts once in all.
pub(super) fn parts(set: Set) -> Result<Vec<Part>> {
    let mut parts = Vec::new();
    add_parts(set, false, ROUNDS, &mut parts)?;
    Ok(parts)
}

fn add_parts(set: Set, negate: bool, rounds: usize, parts: &mut Vec<Part>) -> Result<()> {
    let is_first = rounds == ROUNDS;
    let Some(rounds) = rounds.checked_sub(1) else {
        let message = "ISL found no floor for an existential variable";
        return Err(Error::new(ErrorKind::Internal, message));
    };
    let mut set = set.compute_divs()?;
    // Coalescing may be what forgets one, so it is not tried again.
    if is_first && set.n_basic_set()? > 1 {
        set = set.coalesce()?;
    }
    let disjuncts = Vec::from_iter(set.basic_sets()?);
    for disjunct in &disjuncts {
        if disjunct.is_rational()? {
            return Err(Error::new(ErrorKind::Invalid, "a rational set has no count"));
        }
    }
    let found = match intersections(&disjuncts)? {
        Some(found) => found,
        None => differences(disjuncts)?,
    };
    for Part { set, is_negative } in found {
        let (locals, is_negative) = (set.dim(DimType::Div)?, is_negative != negate);
        if locals > 0 && set.clone().remove_unknown_divs()?.dim(DimType::Div)? < locals {
            add_parts(set.to_set()?, is_negative, rounds, parts)?;
        } else {
            parts.push(Part { set, is_negative });
        }
    }
    Ok(())
}

/// By inclusion and exclusion, unless too many disjuncts overlap.
///
/// An intersection is one polyhedron, and keeps strides as equalities. A difference is several, and
/// makes inequalities of them.
fn intersections(disjuncts: &[BasicSet]) -> Result<Option<Vec<Part>>> {
    let mut parts = Vec::<Part>::new();
    for disjunct in disjuncts {
        for at in 0..parts.len() {
            let set = parts[at].set.clone().intersect(disjunct.clone())?;
            if !set.is_empty()? {
                parts.push(Part { set, is_negative: !parts[at].is_negative });
            }
        }
        parts.push(Part { set: disjunct.clone(), is_negative: false });
        if parts.len() > disjuncts.len() + INTERSECTIONS {
            return Ok(None);
        }
    }
    Ok(Some(parts))
}

/// Each disjunct less those before it. ISL's `make_disjoint` would trust a flag that a caller can set.
fn differences(disjuncts: Vec<BasicSet>) -> Result<Vec<Part>> {
    let (mut parts, mut earlier) = (Vec::new(), Set::empty(disjuncts[0].space()?)?);
    for disjunct in disjuncts {
        let whole = disjunct.to_set()?;
        let rest = whole.clone().subtract(earlier.clone())?.basic_sets()?;
        parts.extend(rest.map(|set| Part { set, is_negative: false }));
        earlier = earlier.union(whole)?;
    }
    Ok(parts)
}
