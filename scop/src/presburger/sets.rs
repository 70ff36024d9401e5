//! Keeping ISL's sets and functions small.

use isl_safe::{Aff, DimType, PwAff, Set};

use super::{Error, Result};

/// A set may have this many disjuncts.
const MAX_DISJUNCTS: usize = 1024;
/// Coalescing compares all pairs of disjuncts, so it is left out above this many.
pub(crate) const MAX_COALESCED: usize = 48;
/// Pieces are compared in pairs, so only up to this many.
pub(crate) const MAX_COMPARED_PIECES: usize = 8;

/// Merges disjuncts, if there are few enough for that to be quick.
pub(crate) fn tidy(set: Set) -> Result<Set> {
    match set.n_basic_set()? {
        0 | 1 => Ok(set),
        2..=MAX_COALESCED => Ok(set.coalesce()?),
        count if count > MAX_DISJUNCTS => Err(Error::TooManyDisjuncts(count)),
        _ => Ok(set),
    }
}

/// `set` with further counters, up to `dims`, that it does not constrain.
pub(crate) fn widen(set: Set, dims: usize) -> isl_safe::Result<Set> {
    let missing = dims - set.dim(DimType::Set)?;
    if missing == 0 { Ok(set) } else { set.add_dims(DimType::Set, missing) }
}

/// The same function, in which no piece's expression also serves another piece. ISL merges two
/// pieces only if their expressions are the same, and leaves apart those that merely agree, as `1`
/// and `n + 1` do where `n = 0`.
pub(crate) fn merge_pieces(function: PwAff) -> isl_safe::Result<PwAff> {
    if !(2..=MAX_COMPARED_PIECES).contains(&function.n_piece()?) {
        return Ok(function);
    }
    let mut pieces: Vec<(Set, Aff)> = function.pieces()?.collect();
    let count = pieces.len();
    for small in (0..count).rev() {
        for large in (0..pieces.len()).filter(|&large| large != small) {
            let differ = pieces[small].1.clone().ne_set(pieces[large].1.clone())?;
            if differ.is_disjoint(&pieces[small].0)? {
                pieces[large].0 = pieces[large].0.clone().union(pieces[small].0.clone())?;
                pieces.remove(small);
                break;
            }
        }
    }
    if pieces.len() == count {
        return Ok(function);
    }
    let none = PwAff::empty(function.space()?)?;
    pieces
        .into_iter()
        .try_fold(none, |all, (set, aff)| all.union_add(PwAff::new(set.coalesce()?, aff)?))
}

/// The constraints that all disjuncts spell alike. A system's ISL gives the empty set if the first
/// disjunct is marked as empty, as `remove_divs` can leave one.
pub(crate) fn shared_constraints(set: Set) -> isl_safe::Result<Set> {
    let mut kept = Set::empty(set.space()?)?;
    for part in set.basic_sets()? {
        if !part.plain_is_empty()? {
            kept = kept.union(part.into())?;
        }
    }
    Ok(kept.plain_unshifted_simple_hull()?.into())
}
