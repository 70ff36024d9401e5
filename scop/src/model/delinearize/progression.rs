//! Rows for a counter that starts anywhere, as in `for (i = a; i < n; i += s) p[i]`.
//!
//! That is `p[s * i + a]`, but unlike `k` in `p[i * m + k]`, `a` is no column: it may well exceed
//! `s`. So it is split into `a / s` rows and the column `a mod s`.

use super::{Delinearizer, Footprint, Row};
use crate::presburger::{Int, LinExpr};
use crate::scev::Outcome;

impl Delinearizer<'_, '_> {
    /// Splits the inner subscripts in that way, if each is the start of one counter with the stride
    /// `size`, plus a constant. The rows have `length` elements: `size`, or its absolute value.
    pub(super) fn spread_start(
        &mut self,
        accesses: &[Option<Footprint>],
        rows: &mut [Option<Row>],
        size: &LinExpr,
        length: &LinExpr,
    ) -> Outcome<()> {
        let subscripts = || rows.iter().flatten().map(|row| &row.subscript);
        let Some(start) = subscripts().min_by_key(|own| &own.constant).cloned() else {
            return Ok(());
        };
        let vars = self.domains.vars_mut();
        if subscripts().any(|own| own.terms() != start.terms()) || !vars.is_start(&start, size) {
            return Ok(());
        }
        let Some(column) = vars.remainder(&start, length) else { return Ok(()) };
        let mut whole = vars.quotient(&start, length);
        if size != length {
            whole = whole.plus(&vars.when(&size.complement(), &whole), &Int::from(-2));
        }
        for (access, row) in accesses.iter().zip(rows) {
            let (Some(access), Some(row)) = (access, row) else { continue };
            let subscript = &column + &(&row.subscript - &start);
            let goals = [subscript.clone(), &(length - &subscript) - &access.extent];
            if let Some(outside) = self.domains.invalid_context(access.at, &goals)? {
                row.outer.push(whole.clone());
                (row.subscript, row.outside) = (subscript, outside);
            }
        }
        Ok(())
    }
}
