//! Projections, and lexicographic maxima as functions of the lower columns.

use std::ops::Range;

use super::{MAX_PIECES, Polyhedron, Quick, Undecided, shadow};

impl Polyhedron {
    /// Its projection onto the columns below `first`.
    pub fn below(&self, first: usize) -> Quick<Self> {
        let (mask, mut kept) = (u32::MAX << first, Self::default());
        kept.equalities.extend(self.equalities.iter().filter(|row| row.mask() & mask == 0));
        let rows = shadow::project(self.inequalities.clone(), mask)?;
        kept.is_void = self.is_void || rows.is_none();
        rows.into_iter().flatten().try_for_each(|row| kept.require(row))?;
        Ok(kept)
    }

    /// Appends the points at which its highest columns, `unknowns`, are lexicographically greatest or
    /// else least. In each piece they are all defined by equalities, and no two pieces share values of
    /// the lower columns. It must have a point.
    ///
    /// The greatest `j` in `0 <= j < n and j <= i` is `n - 1` where `0 < n <= i + 1`, and `i` where
    /// `0 <= i < n - 1`.
    pub fn extreme(
        self,
        mut unknowns: Range<usize>,
        greatest: bool,
        pieces: &mut Vec<Self>,
    ) -> Quick<()> {
        let is_free = |&column: &usize| self.equalities.iter().all(|row| row.top() != Some(column));
        let Some(column) = unknowns.find(is_free) else {
            pieces.push(self);
            return if pieces.len() > MAX_PIECES { Err(Undecided) } else { Ok(()) };
        };
        let mut shadow = self.below(column + 1)?;
        if shadow.equalities.len()
            > self.equalities.iter().filter(|row| row.top() <= Some(column)).count()
        {
            // The projection has shown an equality, which may define the column.
            let mut same = self;
            same.intersect(&shadow)?;
            return same.extreme(column..unknowns.end, greatest, pieces);
        }
        let side = if greatest { -1 } else { 1 };
        let ends = |shadow: &Self| {
            let rows = shadow.inequalities.iter().copied();
            Vec::from_iter(rows.filter(|row| row.coefficient(column).signum() == side))
        };
        if ends(&shadow).len() > 1 {
            shadow.remove_redundancies()?;
        }
        let ends = ends(&shadow);
        if ends.is_empty() || ends.iter().any(|end| end.coefficient(column) != side) {
            return Err(Undecided);
        }
        for (at, end) in ends.iter().enumerate() {
            let mut piece = self.clone();
            piece.require_zero(*end)?;
            ends[..at].iter().try_for_each(|earlier| piece.require(earlier.plus(-1)))?;
            if ends.len() == 1 || !piece.is_empty()? {
                piece.extreme(unknowns.clone(), greatest, pieces)?;
            }
        }
        Ok(())
    }
}
