//! Fewer pieces for a function. ISL merges two only if their expressions are the same, and leaves
//! apart those that merely agree, as `1` and `n + 1` do where `n = 0`.

use isl_safe::{Aff, PwAff, Result, Set};

/// Pieces are compared in pairs, so only up to this many.
pub(super) const MAX_COMPARED: usize = 8;

/// The same function, in which no piece's expression also serves another piece.
pub(crate) fn merge_pieces(function: PwAff) -> Result<PwAff> {
    if !(2..=MAX_COMPARED).contains(&function.n_piece()?) {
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
