//! Differences and unions of polyhedra.

use super::{Polyhedron, Quick, Row, Undecided};

/// Pieces are compared in pairs, so a union of more than this is left to ISL and its budget.
pub(crate) const MAX_PIECES: usize = 48;

impl Polyhedron {
    /// Appends disjoint pieces, none of them empty, that make up its points outside `other`, which it
    /// meets.
    fn subtract(self, other: &Self, pieces: &mut Vec<Self>) -> Quick<()> {
        let mut inside = self;
        for row in other.half_spaces() {
            if inside.admits(row.complement())? {
                pieces.push(inside.and(row.complement())?);
                inside.require(row)?;
            }
        }
        if pieces.len() > MAX_PIECES { Err(Undecided) } else { Ok(()) }
    }

    /// The constraints of either that hold on both, if those admit no other point. For `0 <= i < n`
    /// and `i = n >= 0` that is `0 <= i <= n`.
    fn fused(&self, other: &Self) -> Quick<Option<Self>> {
        let (mut hull, mut cuts) = (Self::default(), [Vec::new(), Vec::new()]);
        for (cuts, (own, other)) in cuts.iter_mut().zip([(self, other), (other, self)]) {
            for row in own.half_spaces() {
                match other.implies(&row)? {
                    true => hull.require(row)?,
                    false => cuts.push(row),
                }
            }
            if cuts.is_empty() {
                return Ok(Some(own.clone()));
            }
        }
        self.tilt(&cuts[0], other, &mut hull)?;
        other.tilt(&cuts[1], self, &mut hull)?;
        for first in &cuts[0] {
            let outside = hull.and(first.complement())?;
            for second in &cuts[1] {
                if outside.admits(second.complement())? {
                    return Ok(None);
                }
            }
        }
        hull.simplified().map(Some)
    }

    /// Adds to `hull` the other spellings of its `cuts` that hold on `other`. Where `j = i`, `i > 0` is
    /// also `j > 0`, which holds on `j > i >= 0` too.
    fn tilt(&self, cuts: &[Row], other: &Self, hull: &mut Self) -> Quick<()> {
        let is_broken = |row: &&Row| cuts.contains(row) || cuts.contains(&row.negated());
        for equality in self.equalities.iter().filter(is_broken) {
            for cut in cuts.iter().filter(|cut| self.inequalities.contains(cut)) {
                for factor in [1, -1] {
                    let tilted = cut.combined(1, equality, factor)?;
                    if cut.mask() & equality.mask() != 0 && other.implies(&tilted)? {
                        hull.require(tilted)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether the two come within one step of each other in every constraint.
    fn touches(&self, other: &Self) -> Quick<bool> {
        let mut near = self.clone();
        other.half_spaces().try_for_each(|row| near.require(row.plus(1)))?;
        Ok(!near.is_empty()?)
    }
}

/// The points of `pieces` outside `other`.
pub(crate) fn subtract(pieces: Vec<Polyhedron>, other: &Polyhedron) -> Quick<Vec<Polyhedron>> {
    let mut rest = Vec::new();
    for piece in pieces {
        let mut both = piece.clone();
        both.intersect(other)?;
        match both.is_empty()? {
            true => rest.push(piece),
            false => piece.subtract(other, &mut rest)?,
        }
    }
    Ok(rest)
}

/// Those constraints of the pieces that hold on all of them.
pub(crate) fn shared_hull(pieces: &[Polyhedron]) -> Quick<Polyhedron> {
    let mut hull = Polyhedron::default();
    'rows: for row in pieces.iter().flat_map(Polyhedron::half_spaces) {
        for piece in pieces {
            if !piece.implies(&row)? {
                continue 'rows;
            }
        }
        hull.require(row)?;
    }
    Ok(hull)
}

/// The same union, in which no two pieces can be [fused](Polyhedron::fused) or have a redundant
/// constraint, and none is empty.
pub(crate) fn merge(pieces: Vec<Polyhedron>) -> Quick<Vec<Polyhedron>> {
    if pieces.len() > MAX_PIECES {
        return Err(Undecided);
    }
    let mut merged = Vec::<Polyhedron>::with_capacity(pieces.len());
    for piece in pieces {
        let mut piece = piece.simplified()?;
        if piece.is_void {
            continue;
        }
        let (mut at, mut place) = (0, merged.len());
        while let Some(old) = merged.get(at) {
            match if old.touches(&piece)? { old.fused(&piece)? } else { None } {
                Some(both) => {
                    merged.remove(at);
                    (piece, place, at) = (both, place.min(at), 0);
                }
                None => at += 1,
            }
        }
        merged.insert(place.min(merged.len()), piece);
    }
    Ok(merged)
}
