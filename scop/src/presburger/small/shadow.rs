//! Fourier-Motzkin elimination on a list of inequalities.
//!
//! `a * x >= l` and `b * x <= u` leave `a * u - b * l >= 0`, their real shadow. An integer `x` lies
//! between them wherever that holds if `a` or `b` is 1. Otherwise one surely does only in the dark
//! shadow of Pugh's Omega test: `a * u - b * l >= (a - 1) * (b - 1)`.

use super::row::{Row, WIDTH, columns_in};
use super::{Quick, Undecided};

/// Each step can square the number of rows. Past this many, a tableau is the better tool.
pub(super) const MAX_ROWS: usize = 96;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shade {
    Real,
    Dark,
}

/// What is left of some inequalities without some columns.
pub(super) struct Shadow {
    /// `None` if they contradict each other, which is then so over the integers too.
    pub rows: Option<Vec<Row>>,
    /// Whether each of its integer points comes from one of theirs.
    pub exact: bool,
}

/// Whether no integer point makes all of `rows` non-negative. Each must involve some column.
pub(super) fn is_empty(rows: impl Fn() -> Vec<Row>) -> Quick<bool> {
    match cast(rows(), u32::MAX, Shade::Real)? {
        Shadow { rows: None, .. } => Ok(true),
        Shadow { exact: true, .. } => Ok(false),
        _ => cast(rows(), u32::MAX, Shade::Dark)?.rows.map(|_| false).ok_or(Undecided),
    }
}

/// Exactly the projection of `rows` along the columns of `mask`; `None` if it is seen to be empty.
pub(super) fn project(rows: Vec<Row>, mask: u32) -> Quick<Option<Vec<Row>>> {
    let Shadow { rows, exact } = cast(rows, mask, Shade::Real)?;
    if exact || rows.is_none() { Ok(rows) } else { Err(Undecided) }
}

fn cast(mut rows: Vec<Row>, mask: u32, shade: Shade) -> Quick<Shadow> {
    let (mut exact, mut bounds) = (true, Vec::new());
    loop {
        let (rising, falling) =
            rows.iter().fold((0, 0), |all, row| (all.0 | row.rising, all.1 | row.falling));
        // A column that is bounded on one side can always satisfy its rows.
        let one_sided = (rising ^ falling) & mask;
        if one_sided != 0 {
            rows.retain(|row| row.mask() & one_sided == 0);
            continue;
        }
        let Some((column, is_exact)) = cheapest(&rows, rising & mask) else {
            return Ok(Shadow { rows: Some(rows), exact });
        };
        exact &= is_exact;
        bounds.clear();
        let mut at = 0;
        while let Some(row) = rows.get(at) {
            match row.coefficient(column) {
                0 => at += 1,
                _ => bounds.push(rows.swap_remove(at)),
            }
        }
        for lower in bounds.iter().filter(|row| row.coefficient(column) > 0) {
            for upper in bounds.iter().filter(|row| row.coefficient(column) < 0) {
                let (a, b) = (lower.coefficient(column), -upper.coefficient(column));
                let gap = if shade == Shade::Dark { (a - 1) * (b - 1) } else { 0 };
                if !insert(&mut rows, lower.combined(b, upper, a)?.plus(-gap as i32).tightened()) {
                    return Ok(Shadow { rows: None, exact });
                }
            }
            if rows.len() > MAX_ROWS {
                return Err(Undecided);
            }
        }
    }
}

/// The column of `mask` to eliminate, and whether that is exact. Among the exact ones it is the one
/// that leaves the fewest rows.
fn cheapest(rows: &[Row], mask: u32) -> Option<(usize, bool)> {
    if mask == 0 {
        return None;
    }
    let (mut counts, mut steep) = ([[0_i32; 2]; WIDTH], [0_u32; 2]);
    for row in rows {
        for column in columns_in(row.mask() & mask) {
            let coefficient = row.coefficient(column);
            let side = usize::from(coefficient < 0);
            counts[column][side] += 1;
            steep[side] |= u32::from(coefficient.abs() > 1) << column;
        }
    }
    let exact = mask & !(steep[0] & steep[1]);
    let growth = |&column: &usize| (counts[column][0] - 1) * (counts[column][1] - 1);
    let column = columns_in(if exact == 0 { mask } else { exact }).min_by_key(growth)?;
    Some((column, exact != 0))
}

/// Adds `row >= 0`, unless a parallel row is as tight. False if it plainly contradicts the others.
#[inline]
fn insert(rows: &mut Vec<Row>, row: Row) -> bool {
    if let Some(constant) = row.as_constant() {
        return constant >= 0;
    }
    for old in rows.iter_mut().filter(|old| old.mask() == row.mask()) {
        if old.is_parallel(&row) {
            old.constant = old.constant.min(row.constant);
            return true;
        }
        if old.is_opposite(&row) && old.constant + row.constant < 0 {
            return false;
        }
    }
    rows.push(row);
    true
}
