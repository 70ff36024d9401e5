//! From cells to pieces as a person would write them.
//!
//! Cells with the same polynomial become one piece. A thin cell, such as `n = 1` or `0 < n < 32`,
//! joins a piece whose polynomial is right on it too. No step here changes a value.

mod parity;
mod periods;
mod restrict;

use parity::without_squares;
use periods::lower_degree;
use restrict::Restriction;
use rustc_hash::FxHashMap;

use super::algebra::Polynomial;
use super::overlay::Overlay;
use super::summand::Tools;
use super::write::Writer;
use crate::{BasicSet, Result};

/// A polynomial with more terms than this will not become one to read, so it is left as it is.
const READABLE: usize = 128;
/// The same on a thin cell, where most terms may fall away.
const SHRINKABLE: usize = 1024;
/// A thin cell tries so many pieces. A result with more is not for reading.
const CANDIDATES: usize = 16;

/// A polynomial, and disjoint sets that are not empty.
pub(super) struct Piece {
    pub value: Polynomial,
    pub domains: Vec<BasicSet>,
}

/// A cell that is not empty.
struct Part {
    domain: BasicSet,
    /// The position of its polynomial.
    sum: usize,
    /// If the domain makes that simpler, or is thin: the domain, and the polynomial there.
    restricted: Option<(Restriction, Polynomial)>,
}

pub(super) fn pieces(
    overlay: Overlay,
    writer: &mut Writer,
    tools: &mut Tools,
) -> Result<Vec<Piece>> {
    let (mut parts, mut sums) = parts(overlay, writer, tools)?;
    parts.sort_by_key(|part| part.restricted.as_ref().map(|it| it.0.thinness()));
    let (mut pieces, mut places) = (Vec::new(), vec![None; sums.len()]);
    for Part { domain, sum, restricted } in parts {
        let at = match (places[sum], restricted) {
            (Some(at), _) => at,
            (None, Some((restriction, value))) => match host(&pieces, &restriction, &value, tools)?
            {
                Some(at) => at,
                None => place(&mut pieces, value, tools)?,
            },
            (None, None) => {
                let value = std::mem::take(&mut sums[sum]);
                *places[sum].insert(place(&mut pieces, value, tools)?)
            }
        };
        pieces[at].domains.push(domain);
    }
    Ok(pieces)
}

/// The cells that have a point and a polynomial other than 0, and those polynomials.
fn parts(
    overlay: Overlay,
    writer: &mut Writer,
    tools: &mut Tools,
) -> Result<(Vec<Part>, Vec<Polynomial>)> {
    let (mut parts, mut sums, mut positions) = (Vec::new(), Vec::new(), FxHashMap::default());
    for cell in overlay.cells {
        let Some(found) = tools.simplify(cell.domain.into_rows())? else { continue };
        let domain = writer.set(&found.system, tools)?;
        if !found.has_point && domain.is_empty()? {
            continue;
        }
        let sum = *positions.entry(cell.values.clone()).or_insert(sums.len());
        if sum == sums.len() {
            let values = cell.values.iter().map(|&at| &overlay.values[at]);
            let sum = lower_degree(Polynomial::sum(values, &tools.meter)?, tools)?;
            sums.push(without_squares(sum, tools)?);
        }
        let (restriction, mut restricted) = (Restriction::new(found.system, tools)?, None);
        let is_thin = restriction.thinness() != (0, 0);
        if sums[sum].terms().len() <= if is_thin { SHRINKABLE } else { READABLE } {
            let value = restriction.apply(sums[sum].clone(), tools)?;
            let is_simpler = value != sums[sum];
            let value = if is_simpler { lower_degree(value, tools)? } else { value };
            if restriction.vanishes(&value, tools)? {
                continue;
            }
            restricted = (is_thin || is_simpler).then_some((restriction, value));
        }
        parts.push(Part { domain, sum, restricted });
    }
    Ok((parts, sums))
}

/// The piece with this value, which may be a new one.
fn place(pieces: &mut Vec<Piece>, value: Polynomial, tools: &Tools) -> Result<usize> {
    tools.meter.charge(pieces.len(), 2)?;
    Ok(pieces.iter().position(|piece| piece.value == value).unwrap_or_else(|| {
        pieces.push(Piece { value, domains: Vec::new() });
        pieces.len() - 1
    }))
}

/// A piece whose polynomial is `value` under the restriction.
fn host(
    pieces: &[Piece],
    restriction: &Restriction,
    value: &Polynomial,
    tools: &mut Tools,
) -> Result<Option<usize>> {
    let readable = |it: &(usize, &Piece)| it.1.value.terms().len() <= READABLE;
    for (at, piece) in pieces.iter().enumerate().take(CANDIDATES).filter(readable) {
        let mut difference = restriction.apply(piece.value.clone(), tools)?.into_terms();
        difference.extend(value.clone().negated().into_terms());
        if restriction.vanishes(&Polynomial::new(difference), tools)? {
            return Ok(Some(at));
        }
    }
    Ok(None)
}
