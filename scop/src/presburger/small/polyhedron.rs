//! The integer points that meet some equalities and inequalities.

use super::row::{Row, WIDTH, columns_in};
use super::{Quick, Undecided, shadow};

/// A polyhedron has at most so many columns.
pub(crate) const COLUMNS: usize = WIDTH - 1;
/// The one beyond them stands for the objective of [`Polyhedron::least`].
const OBJECTIVE: usize = COLUMNS;
/// Room for the rows that a question or an elimination adds, which spares most reallocations.
const SPARE_ROWS: usize = 4;

/// A conjunction in solved form: the highest column of each equality has the coefficient -1, and
/// occurs in no other row. So it has a point wherever its inequalities have. An equality such as
/// `2j = i`, which cannot be solved for its highest column, is kept as two inequalities.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Polyhedron {
    pub(super) equalities: Vec<Row>,
    pub(super) inequalities: Vec<Row>,
    /// Whether two rows have been seen to contradict each other. The rows then mean nothing.
    pub(super) is_void: bool,
}

impl Clone for Polyhedron {
    fn clone(&self) -> Self {
        let (equalities, inequalities) = (self.equalities.clone(), with_room(&self.inequalities));
        Self { equalities, inequalities, is_void: self.is_void }
    }
}

fn with_room(rows: &[Row]) -> Vec<Row> {
    let mut copy = Vec::with_capacity(rows.len() + SPARE_ROWS);
    copy.extend_from_slice(rows);
    copy
}

/// Building.
impl Polyhedron {
    /// The one without points.
    pub fn void() -> Self {
        Self { is_void: true, ..Self::default() }
    }

    /// `row` without the columns that the equalities define.
    fn reduced(&self, mut row: Row) -> Quick<Row> {
        for equality in &self.equalities {
            let factor = equality.top().map_or(0, |top| row.coefficient(top));
            if factor != 0 {
                row = row.combined(1, equality, factor)?;
            }
        }
        Ok(row)
    }

    /// What the equalities define `column` as, or else that column.
    pub fn value_of(&self, column: usize) -> Quick<Row> {
        self.reduced(Row::column(column)?)
    }

    /// Adds `row >= 0`.
    pub fn require(&mut self, row: Row) -> Quick<()> {
        let row = self.reduced(row)?.tightened();
        if let Some(constant) = row.as_constant() {
            self.is_void |= constant < 0;
            return Ok(());
        }
        let (mut parallel, mut is_tight) = (None, false);
        for (at, old) in self.inequalities.iter().enumerate() {
            if old.is_parallel(&row) {
                if old.constant <= row.constant {
                    return Ok(());
                }
                parallel = Some(at);
            } else if old.is_opposite(&row) {
                self.is_void |= old.constant + row.constant < 0;
                is_tight = old.constant + row.constant == 0;
            }
        }
        match parallel {
            _ if is_tight && is_solvable(&row) => return self.solve(row),
            Some(at) => self.inequalities[at] = row,
            None if self.inequalities.len() >= shadow::MAX_ROWS => return Err(Undecided),
            None => self.inequalities.push(row),
        }
        Ok(())
    }

    /// Adds `row = 0`.
    pub fn require_zero(&mut self, row: Row) -> Quick<()> {
        let row = self.reduced(row)?;
        if is_solvable(&row) {
            return self.solve(row);
        }
        self.require(row)?;
        self.require(row.negated())
    }

    /// Adds a reduced, solvable equality, and takes its highest column out of the other rows.
    fn solve(&mut self, row: Row) -> Quick<()> {
        let top = row.top().unwrap_or_default();
        let row = if row.coefficient(top) > 0 { row.negated() } else { row };
        for old in self.equalities.iter_mut().filter(|old| old.coefficient(top) != 0) {
            *old = old.combined(1, &row, old.coefficient(top))?;
        }
        self.equalities.push(row);
        while let Some(at) = self.inequalities.iter().position(|old| old.coefficient(top) != 0) {
            let old = self.inequalities.swap_remove(at);
            self.require(old)?;
        }
        Ok(())
    }

    /// Adds the constraints of `other`.
    pub fn intersect(&mut self, other: &Self) -> Quick<()> {
        self.intersect_moved(other, |row| Ok(*row))
    }

    /// The same after `change` has rewritten each of them.
    pub fn intersect_moved(
        &mut self,
        other: &Self,
        change: impl Fn(&Row) -> Quick<Row>,
    ) -> Quick<()> {
        self.is_void |= other.is_void;
        other.equalities.iter().try_for_each(|row| self.require_zero(change(row)?))?;
        other.inequalities.iter().try_for_each(|row| self.require(change(row)?))
    }

    /// Its points with `row >= 0`.
    pub fn and(&self, row: Row) -> Quick<Self> {
        let mut part = self.clone();
        part.require(row)?;
        Ok(part)
    }

    /// Its constraints as inequalities alone.
    pub(super) fn half_spaces(&self) -> impl Iterator<Item = Row> {
        let sides = self.equalities.iter().flat_map(|row| [*row, row.negated()]);
        sides.chain(self.inequalities.iter().copied())
    }

    /// The columns that it involves.
    pub fn mask(&self) -> u32 {
        self.equalities.iter().chain(&self.inequalities).fold(0, |all, row| all | row.mask())
    }
}

fn is_solvable(row: &Row) -> bool {
    row.top().is_some_and(|top| row.coefficient(top).abs() == 1)
}

/// Questions.
impl Polyhedron {
    /// Whether it is empty at first sight.
    pub fn is_void(&self) -> bool {
        self.is_void
    }

    pub fn has_equalities(&self) -> bool {
        !self.equalities.is_empty()
    }

    /// The number of bits in its largest constant term.
    pub fn constant_bits(&self) -> u32 {
        let rows = self.equalities.iter().chain(&self.inequalities);
        u128::BITS - rows.fold(0, |all, row| all | row.constant.unsigned_abs()).leading_zeros()
    }

    pub fn is_empty(&self) -> Quick<bool> {
        Ok(self.is_void || shadow::is_empty(|| with_room(&self.inequalities))?)
    }

    /// Whether it has a point with `row >= 0`.
    pub fn admits(&self, row: Row) -> Quick<bool> {
        let row = self.reduced(row)?.tightened();
        if let Some(constant) = row.as_constant() {
            return Ok(constant >= 0 && !self.is_empty()?);
        }
        let refutes = |old: &Row| old.is_opposite(&row) && old.constant + row.constant < 0;
        if self.is_void || self.inequalities.iter().any(refutes) {
            return Ok(false);
        }
        let rows = || {
            let mut rows = with_room(&self.inequalities);
            rows.push(row);
            rows
        };
        Ok(!shadow::is_empty(rows)?)
    }

    /// Whether `row >= 0` at each of its points.
    pub fn implies(&self, row: &Row) -> Quick<bool> {
        Ok(!self.admits(row.complement())?)
    }

    /// Whether it shares a point with `context`, which must have one.
    pub fn meets(&self, context: &Self) -> Quick<bool> {
        Ok(!self.within(context)?.is_empty()?)
    }

    /// It with those constraints of `context` that a chain of columns ties to its own. The others
    /// make no difference to whether it is empty, unless `context` is.
    fn within(&self, context: &Self) -> Quick<Self> {
        let (mut both, mut mask, mut before) = (self.clone(), self.mask(), 0);
        while mask != before {
            before = mask;
            for row in context.equalities.iter().chain(&context.inequalities) {
                mask |= if row.mask() & mask == 0 { 0 } else { row.mask() };
            }
        }
        let tied = |row: &Row| Ok(if row.mask() & mask == 0 { Row::default() } else { *row });
        both.intersect_moved(context, tied)?;
        Ok(both)
    }

    /// The least value of `row` on it, which must have a point; `None` if there is no least.
    pub fn least(&self, row: Row) -> Quick<Option<i128>> {
        let row = self.reduced(row)?;
        if let Some(constant) = row.as_constant() {
            return Ok(Some(constant));
        }
        let (mut rows, mut above) = (with_room(&self.inequalities), row.negated());
        above.set(OBJECTIVE, 1)?;
        rows.push(above);
        let bounds = shadow::project(rows, !(1 << OBJECTIVE))?;
        Ok(bounds.into_iter().flatten().map(|bound| -bound.constant).max())
    }
}

/// Simplifying one that has a point.
impl Polyhedron {
    /// Whether it is seen to have a point at which no inequality is 0.
    fn has_interior(&self) -> bool {
        let inside = || self.inequalities.iter().map(|row| row.plus(-1)).collect();
        !self.is_void && shadow::is_empty(inside) == Ok(false)
    }

    /// Turns the inequalities that are 0 at each point into equalities.
    fn detect_equalities(&mut self) -> Quick<()> {
        for row in self.inequalities.clone() {
            if !self.admits(row.plus(-1))? {
                self.require_zero(row)?;
            }
        }
        Ok(())
    }

    /// Drops the constraints that the others imply within `context`, which it must meet.
    pub fn gist(&mut self, context: &Self) -> Quick<()> {
        let shared = context.half_spaces().fold(0, |all, row| all | row.mask());
        // Where the context has `n >= 0`, `n <= 0` is better said as `n = 0`.
        if shared & self.mask() != 0 {
            let mut both = self.within(context)?;
            if !both.has_interior() {
                both.detect_equalities()?;
            }
            both.equalities.iter().try_for_each(|row| self.require_zero(*row))?;
        }
        for at in (0..self.inequalities.len()).rev() {
            let row = self.inequalities.remove(at);
            // The only bound on one side of a column is needed.
            let (rising, falling) = (self.inequalities.iter())
                .fold((0, 0), |all, row| (all.0 | row.rising, all.1 | row.falling));
            let tied = self.equalities.iter().filter(|own| own.mask() & shared != 0);
            let bounded = tied.fold(shared, |all, own| all | own.mask());
            let is_alone = (row.rising & !rising | row.falling & !falling) & !bounded != 0;
            let is_needed = match shared {
                _ if is_alone => true,
                0 => self.admits(row.complement())?,
                _ => self.and(row.complement())?.meets(context)?,
            };
            if is_needed {
                self.inequalities.insert(at, row);
            }
        }
        for at in (0..self.equalities.len()).rev() {
            let row = self.equalities[at];
            if row.mask() & !shared == 0
                && context.implies(&row)?
                && context.implies(&row.negated())?
            {
                self.equalities.remove(at);
            }
        }
        Ok(())
    }

    /// Keeps just the first inequality that fails wherever no column is larger than `size`, if it has one.
    pub fn keep_far_constraint(&mut self, size: i32) -> Quick<()> {
        let is_far = |row: &&Row| {
            let weight: i64 = columns_in(row.mask()).map(|at| row.coefficient(at).abs()).sum();
            row.constant + i128::from(weight) * i128::from(size) < 0
        };
        if let Some(&far) = self.inequalities.iter().find(is_far).filter(|_| !self.is_void) {
            *self = Self::default().and(far)?;
        }
        Ok(())
    }

    pub fn remove_redundancies(&mut self) -> Quick<()> {
        self.gist(&Self::default())
    }

    /// The same points with all their equalities, and no redundant constraint. It may be empty.
    pub fn simplified(mut self) -> Quick<Self> {
        if !self.has_interior() {
            if self.is_empty()? {
                return Ok(Self::void());
            }
            self.detect_equalities()?;
        }
        self.remove_redundancies()?;
        Ok(self)
    }
}
