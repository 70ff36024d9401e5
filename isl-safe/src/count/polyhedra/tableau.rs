//! A simplex dictionary in integers, with one denominator (Edmonds' and Bareiss' pivot).
//!
//! ISL's tableau is private to it, and a question through a set costs ten times as much.

use std::cmp::Ordering;

use crate::Result;
use crate::count::algebra::{Int, Linear, Symbol};
use crate::count::meter::Meter;

/// The price of changing one entry in a pivot.
const ENTRY: u64 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Label {
    /// The value of a constraint, which must not be negative.
    Slack(u32),
    /// A coordinate, of either sign.
    Unknown(u32),
    /// A constraint that no longer counts.
    Dropped,
    /// A constraint that stays at 0.
    Fixed,
}

/// Each row is `(constants + coefficients * columns) / denominator`. The sample has all columns at 0.
///
/// There can be several constants. They are the coefficients of 1 and of an infinitesimal, or of 1
/// and of the parameters.
#[derive(Clone)]
pub struct Tableau {
    constants: usize,
    entries: Vec<Int>,
    denominator: Int,
    rows: Vec<Label>,
    columns: Vec<Label>,
}

impl Tableau {
    /// From a row of constants and coefficients for each constraint. The sample is where some of the
    /// constraints meet, and need not satisfy the others.
    pub fn new(
        entries: Vec<Int>,
        constants: usize,
        unknowns: usize,
        meter: &Meter,
    ) -> Result<Tableau> {
        let rows = (0..(entries.len() / (constants + unknowns)) as u32).map(Label::Slack).collect();
        let columns = (0..unknowns as u32).map(Label::Unknown).collect();
        let mut tableau = Tableau { constants, entries, denominator: Int::ONE, rows, columns };
        (0..unknowns).try_for_each(|column| tableau.enter(column, meter))?;
        Ok(tableau)
    }

    /// The entries for [`Tableau::new`]: each constraint's constant, then `further`, then its
    /// coefficient for each of the symbols, which are in ascending order.
    pub fn entries(constraints: &[Linear], further: &[Int], symbols: &[Symbol]) -> Vec<Int> {
        let mut entries =
            Vec::with_capacity(constraints.len() * (1 + further.len() + symbols.len()));
        for constraint in constraints {
            entries.push(constraint.constant.clone());
            entries.extend_from_slice(further);
            let mut terms = constraint.terms().iter().peekable();
            entries.extend(symbols.iter().map(|&symbol| {
                terms.next_if(|term| term.0 == symbol).map_or(Int::ZERO, |term| term.1.clone())
            }));
        }
        entries
    }

    pub fn denominator(&self) -> &Int {
        &self.denominator
    }

    pub fn rows(&self) -> &[Label] {
        &self.rows
    }

    pub fn columns(&self) -> &[Label] {
        &self.columns
    }

    /// The number of entries.
    pub fn size(&self) -> usize {
        self.entries.len()
    }

    fn width(&self) -> usize {
        self.constants + self.columns.len()
    }

    #[inline]
    pub fn constants(&self, row: usize) -> &[Int] {
        &self.entries[row * self.width()..][..self.constants]
    }

    #[inline]
    pub fn coefficients(&self, row: usize) -> &[Int] {
        &self.entries[row * self.width()..][self.constants..self.width()]
    }

    pub fn row_of(&self, label: Label) -> Option<usize> {
        self.rows.iter().position(|&own| own == label)
    }

    fn column_of(&self, label: Label) -> Option<usize> {
        self.columns.iter().position(|&own| own == label)
    }

    /// The rows that are constraints, with their numbers.
    pub fn slacks(&self) -> impl Iterator<Item = (usize, u32)> {
        self.rows.iter().enumerate().filter_map(|(row, label)| match label {
            Label::Slack(number) => Some((row, *number)),
            _ => None,
        })
    }

    /// One constant of each unknown at the sample, times the denominator.
    pub fn sample(&self, constant: usize) -> Vec<Int> {
        let mut sample = vec![Int::ZERO; self.columns.len()];
        for (row, label) in self.rows.iter().enumerate() {
            if let Label::Unknown(unknown) = label {
                sample[*unknown as usize] = self.constants(row)[constant].clone();
            }
        }
        sample
    }

    /// Makes a row of a column that has no sign, unless no constraint depends on it.
    fn enter(&mut self, column: usize, meter: &Meter) -> Result<()> {
        let pivots = self.slacks().map(|(row, _)| (self.coefficients(row)[column].abs(), row));
        match pivots.filter(|pivot| !pivot.0.is_zero()).min() {
            Some((_, row)) => self.pivot(row, column, meter),
            None => Ok(()),
        }
    }

    pub fn pivot(&mut self, row: usize, column: usize, meter: &Meter) -> Result<()> {
        meter.charge(self.entries.len(), ENTRY)?;
        let (width, at) = (self.width(), self.constants + column);
        let (before, rest) = self.entries.split_at_mut(row * width);
        let (solved, after) = rest.split_at_mut(width);
        let (negative, pivot) = (solved[at].is_negative(), solved[at].abs());
        solved[at] = -&self.denominator;
        if !negative {
            solved.iter_mut().for_each(|entry| *entry = -&*entry);
        }
        let same_scale = pivot == self.denominator;
        for other in before.chunks_exact_mut(width).chain(after.chunks_exact_mut(width)) {
            let factor = std::mem::replace(&mut other[at], Int::ZERO);
            if !(same_scale && factor.is_zero()) {
                for (entry, own) in other.iter_mut().zip(&*solved) {
                    *entry = Int::cross(entry, &pivot, &factor, own, &self.denominator);
                }
            }
        }
        self.denominator = pivot;
        std::mem::swap(&mut self.rows[row], &mut self.columns[column]);
        Ok(())
    }

    /// Moves the sample until `is_negative` holds for no constraint. Returns whether there is such a
    /// point. This is the dual simplex method with Bland's rule, so it ends.
    pub fn restore_by(
        &mut self,
        is_negative: impl Fn(&Tableau, usize) -> bool,
        meter: &Meter,
    ) -> Result<bool> {
        loop {
            let violated = self.slacks().filter(|slack| is_negative(self, slack.0));
            let Some((row, _)) = violated.min_by_key(|slack| slack.1) else { return Ok(true) };
            let helps = |&column: &usize| {
                self.coefficients(row)[column].is_positive() && self.columns[column] != Label::Fixed
            };
            match (0..self.columns.len()).filter(helps).min_by_key(|&column| self.columns[column]) {
                Some(column) => self.pivot(row, column, meter)?,
                None => return Ok(false),
            }
        }
    }

    /// The same, where each constant is infinitely smaller than the one before.
    pub fn restore(&mut self, meter: &Meter) -> Result<bool> {
        self.restore_by(|own, row| leading_sign(own.constants(row)).is_lt(), meter)
    }

    /// Replaces the constraint `s >= 0` by `s + amount >= 0`, where `amount` goes to one constant.
    pub fn shift(&mut self, slack: Label, constant: usize, amount: &Int) {
        let width = self.width();
        if let Some(row) = self.row_of(slack) {
            let entry = &mut self.entries[row * width + constant];
            *entry = &*entry + &(amount * &self.denominator);
        } else if let Some(column) = self.column_of(slack) {
            for row in self.entries.chunks_exact_mut(width) {
                row[constant] = &row[constant] - &(amount * &row[self.constants + column]);
            }
        }
    }

    /// Replaces the constraint `s >= 0` by `-s >= 0`.
    pub fn flip(&mut self, slack: Label) {
        let (width, negate) = (self.width(), |entry: &mut Int| *entry = -&*entry);
        if let Some(row) = self.row_of(slack) {
            self.entries[row * width..][..width].iter_mut().for_each(negate);
        } else if let Some(column) = self.column_of(slack) {
            self.entries[self.constants + column..].iter_mut().step_by(width).for_each(negate);
        }
    }

    /// Replaces the constraint `s >= 0`, which is no constant, by `s = 0`.
    pub fn fix(&mut self, slack: Label, meter: &Meter) -> Result<()> {
        if let Some(row) = self.row_of(slack)
            && let Some(column) = self.coefficients(row).iter().position(|it| !it.is_zero())
        {
            self.pivot(row, column, meter)?;
        }
        self.columns.iter_mut().filter(|own| **own == slack).for_each(|own| *own = Label::Fixed);
        Ok(())
    }

    /// Forgets a constraint. The sample may move.
    pub fn drop(&mut self, slack: Label, meter: &Meter) -> Result<()> {
        if let Some(row) = self.row_of(slack) {
            self.rows[row] = Label::Dropped;
        } else if let Some(column) = self.column_of(slack) {
            self.columns[column] = Label::Dropped;
            self.enter(column, meter)?;
            self.restore(meter)?;
        }
        Ok(())
    }

    /// Whether a constraint that holds at the sample is a sum of others and a constant.
    pub fn plainly_follows(&self, slack: Label) -> bool {
        self.row_of(slack).is_some_and(|row| !self.coefficients(row).iter().any(Int::is_negative))
    }
}

/// The sign of the first number that is not 0.
pub fn leading_sign(numbers: &[Int]) -> Ordering {
    numbers.iter().map(Int::sign).find(|sign| sign.is_ne()).unwrap_or(Ordering::Equal)
}
