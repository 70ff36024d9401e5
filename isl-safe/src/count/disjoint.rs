//! A set as a disjoint union of polyhedra that can be counted.

use crate::{BasicSet, DimType, Error, ErrorKind, Result, Set};

/// ISL's simplification can forget the definition of a floor, and asking again gets it back. It has
/// never been seen to take more than one further round.
const ROUNDS: usize = 8;

/// Disjoint basic sets that make up `set`, and whose local variables are all floors.
pub(super) fn parts(set: Set) -> Result<Vec<BasicSet>> {
    let mut parts = Vec::new();
    add_parts(set, ROUNDS, &mut parts)?;
    Ok(parts)
}

fn add_parts(set: Set, rounds: usize, parts: &mut Vec<BasicSet>) -> Result<()> {
    let Some(rounds) = rounds.checked_sub(1) else {
        return Err(Error::new(
            ErrorKind::Internal,
            "ISL found no floor for an existential variable",
        ));
    };
    let mut set = set.compute_divs()?;
    if set.n_basic_set()? > 1 {
        set = set.coalesce()?;
    }
    // Not `make_disjoint`, which trusts a flag that `add_disjoint` lets a caller set.
    let mut earlier = None::<Set>;
    for part in set.basic_sets()? {
        if part.is_rational()? {
            return Err(Error::new(ErrorKind::Invalid, "a rational set has no count"));
        }
        let Some(seen) = earlier else {
            earlier = Some(part.clone().to_set()?);
            add_part(part, rounds, parts)?;
            continue;
        };
        let part = part.to_set()?;
        for rest in part.clone().subtract(seen.clone())?.basic_sets()? {
            add_part(rest, rounds, parts)?;
        }
        earlier = Some(seen.union(part)?);
    }
    Ok(())
}

fn add_part(part: BasicSet, rounds: usize, parts: &mut Vec<BasicSet>) -> Result<()> {
    let locals = part.dim(DimType::Div)?;
    if locals > 0 && part.clone().remove_unknown_divs()?.dim(DimType::Div)? < locals {
        return add_parts(part.to_set()?, rounds, parts);
    }
    parts.push(part);
    Ok(())
}
