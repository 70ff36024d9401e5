//! From cells to as few pieces as are easy to find.
//!
//! Cells with the same polynomial become one piece. A flat cell, such as `n = 1`, joins a piece whose
//! polynomial is right on it too.

use rustc_hash::FxHashMap;

use super::algebra::Polynomial;
use super::overlay::Overlay;
use super::polyhedra::System;
use super::restrict::{READABLE, Restriction, without_squares};
use super::summand::Tools;
use super::write::Writer;
use crate::{BasicSet, Result};

/// A flat cell tries so many pieces. A result with more is not for reading.
const CANDIDATES: usize = 16;

/// A polynomial, and disjoint sets that are not empty.
pub(super) struct Piece {
    pub value: Polynomial,
    pub domains: Vec<BasicSet>,
}

pub(super) fn pieces(
    overlay: Overlay,
    writer: &mut Writer,
    tools: &mut Tools,
) -> Result<Vec<Piece>> {
    let mut cells = Vec::new();
    for cell in overlay.cells {
        if let Some(found) = tools.simplify(cell.domain.into_rows())? {
            cells.push((found, cell.values));
        }
    }
    cells.sort_by_cached_key(|cell| cell.0.system.equalities().count());

    let mut pieces = Vec::<Piece>::new();
    // The piece of each sum of values, if it is not 0.
    let mut places = FxHashMap::<_, Option<usize>>::default();
    for (found, values) in cells {
        if places.get(&values) == Some(&None) {
            continue;
        }
        let domain = writer.set(&found.system, tools)?;
        if !found.has_point && domain.is_empty()? {
            continue;
        }
        let place = match places.get(&values) {
            Some(&place) => place,
            None => {
                let sum =
                    Polynomial::sum(values.iter().map(|&at| &overlay.values[at]), &tools.meter)?;
                if found.system.equalities().next().is_some() && sum.terms().len() <= READABLE {
                    place_flat(&mut pieces, &sum, &found.system, tools)?
                } else {
                    *places.entry(values).or_insert(place(&mut pieces, sum, tools)?)
                }
            }
        };
        if let Some(place) = place {
            pieces[place].domains.push(domain);
        }
    }
    Ok(pieces)
}

/// The piece with this value, which may be a new one.
fn place(pieces: &mut Vec<Piece>, value: Polynomial, tools: &Tools) -> Result<Option<usize>> {
    let value = without_squares(value, tools)?;
    if value.is_zero() {
        return Ok(None);
    }
    tools.meter.charge(pieces.len(), 2)?;
    Ok(pieces.iter().position(|piece| piece.value == value).or_else(|| {
        pieces.push(Piece { value, domains: Vec::new() });
        Some(pieces.len() - 1)
    }))
}

fn place_flat(
    pieces: &mut Vec<Piece>,
    value: &Polynomial,
    domain: &System,
    tools: &mut Tools,
) -> Result<Option<usize>> {
    let restriction = Restriction::new(domain, tools);
    let value = without_squares(restriction.apply(value, tools)?, tools)?;
    if value.is_zero() {
        return Ok(None);
    }
    for (at, piece) in pieces.iter().enumerate().take(CANDIDATES) {
        if piece.value.terms().len() <= READABLE
            && without_squares(restriction.apply(&piece.value, tools)?, tools)? == value
        {
            return Ok(Some(at));
        }
    }
    place(pieces, value, tools)
}
