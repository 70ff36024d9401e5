//! Rows and polyhedra in ISL's notation, spelt as ISL spells them.

use std::fmt::Write;

use super::row::columns_in;
use super::{Polyhedron, Row};

/// Appends the name of a column.
pub(crate) type Name<'a> = &'a dyn Fn(&mut String, usize);

/// Appends a number. Most have one digit, and then need no formatter.
pub(crate) fn print_number(number: i128, text: &mut String) {
    match u8::try_from(number) {
        Ok(digit @ 0..10) => text.push(char::from(b'0' + digit)),
        _ => _ = write!(text, "{number}"),
    }
}

impl Row {
    /// Appends `-3 + n - 2i0`.
    pub fn print(&self, text: &mut String, name: Name) {
        let mut is_first = self.constant == 0 && self.mask() != 0;
        if !is_first {
            print_number(self.constant, text);
        }
        for column in columns_in(self.mask()) {
            text.push_str(match (is_first, self.coefficient(column) < 0) {
                (true, true) => "-",
                (true, false) => "",
                (false, true) => " - ",
                (false, false) => " + ",
            });
            self.print_term(column, text, name);
            is_first = false;
        }
    }

    /// Appends one term without its sign.
    fn print_term(&self, column: usize, text: &mut String, name: Name) {
        let size = self.coefficient(column).abs();
        if size != 1 {
            print_number(size.into(), text);
        }
        name(text, column);
    }
}

/// `row >= 0` as a bound on its highest column.
struct Bound {
    row: Row,
    column: usize,
    /// What the column's term is compared with.
    end: Row,
    is_lower: bool,
    /// `n - i - 1 >= 0` is spelt `i < n`, but `n - i - 2 >= 0` is `i <= -2 + n`.
    is_strict: bool,
}

impl Bound {
    fn new(row: Row) -> Self {
        let (column, is_strict) = (row.top().unwrap_or_default(), row.constant == -1);
        let (is_lower, rest) = (row.coefficient(column) > 0, row.without(column));
        let rest = rest.plus(is_strict.into());
        Self { row, column, end: if is_lower { rest.negated() } else { rest }, is_lower, is_strict }
    }

    fn less(&self) -> &'static str {
        if self.is_strict { " < " } else { " <= " }
    }

    fn chains_with(&self, upper: &Self) -> bool {
        self.column == upper.column && self.is_lower && !upper.is_lower
    }
}

impl Polyhedron {
    /// Whether [`print`](Self::print) can spell it. ISL solves equalities in ways of its own, and
    /// may reduce a coefficient other than 1 or -1.
    pub fn is_printable(&self) -> bool {
        let rows = &self.inequalities;
        let is_tight = |a: &Row| rows.iter().any(|b| a.is_opposite(b) && a.constant == -b.constant);
        let is_steep = |row: &Row| columns_in(row.mask()).any(|at| row.coefficient(at).abs() > 1);
        !self.is_void
            && self.equalities.is_empty()
            && !rows.iter().any(|row| is_tight(row) || is_steep(row))
    }

    pub fn is_universe(&self) -> bool {
        !self.is_void && self.equalities.is_empty() && self.inequalities.is_empty()
    }

    /// Appends `n > 0 and 0 <= i0 < m`. Its rows must be [sorted](Self::sort).
    pub fn print(&self, text: &mut String, name: Name) {
        let mut bounds = self.inequalities.iter().map(|&row| Bound::new(row)).peekable();
        while let Some(mut bound) = bounds.next() {
            if let Some(upper) = bounds.next_if(|next| bound.chains_with(next)) {
                bound.end.print(text, name);
                text.push_str(bound.less());
                bound = upper;
            }
            bound.row.print_term(bound.column, text, name);
            text.push_str(match (bound.is_lower, bound.is_strict) {
                (true, true) => " > ",
                (true, false) => " >= ",
                (false, _) => bound.less(),
            });
            bound.end.print(text, name);
            text.push_str(if bounds.peek().is_some() { " and " } else { "" });
        }
    }

    /// Orders the inequalities by their highest columns, with the lower bounds of each first.
    pub fn sort(&mut self) {
        self.inequalities.sort_by(|a, b| {
            let key = |row: &Row| {
                let top = row.top().unwrap_or_default();
                (top, row.coefficient(top).abs(), row.coefficient(top) < 0)
            };
            let terms =
                |row: Row| columns_in(a.mask() | b.mask()).map(move |at| row.coefficient(at));
            key(a).cmp(&key(b)).then_with(|| terms(*a).cmp(terms(*b)))
        });
    }
}
