//! The sum of several piecewise functions, on the common refinement of their pieces.

use smallvec::SmallVec;

use super::algebra::{Linear, Polynomial};
use super::polyhedra::System;
use super::summand::{Piecewise, Tools};
use super::write::Writer;
use crate::Result;

/// A convex region, and the values that add up there.
#[derive(Default)]
pub(super) struct Cell {
    pub domain: System,
    pub values: SmallVec<[usize; 4]>,
}

/// Disjoint cells. Their values are positions in `values`.
pub(super) struct Overlay {
    pub cells: Vec<Cell>,
    pub values: Vec<Polynomial>,
}

impl Overlay {
    pub fn new(mut parts: Vec<Piecewise>, writer: &mut Writer, tools: &Tools) -> Result<Overlay> {
        parts.retain(|part| part.pieces.iter().any(|piece| !piece.1.is_zero()));
        let mut overlay = Overlay { cells: vec![Cell::default()], values: Vec::new() };
        let count = parts.len();
        for (at, part) in parts.into_iter().enumerate() {
            overlay.add(part, at + 1 == count, &mut Cutter { writer, tools })?;
        }
        overlay.cells.retain(|cell| !cell.values.is_empty());
        Ok(overlay)
    }

    fn add(&mut self, part: Piecewise, is_last: bool, cutter: &mut Cutter) -> Result<()> {
        let mut pieces = Vec::new();
        for (domain, value) in part.pieces {
            pieces.push((domain, (!value.is_zero()).then_some(self.values.len())));
            self.values.push(value);
        }
        // A cell with no value matters only to the parts that follow.
        let matters = |cell: &Cell| !is_last || !cell.values.is_empty();
        let mut support = part.support;
        if self.cells.iter().any(matters) {
            let Some(shortest) = cutter.tools.simplify(support)? else { return Ok(()) };
            support = shortest.system.into_rows();
        }
        for cell in std::mem::take(&mut self.cells) {
            let before = self.cells.len();
            for (piece, value) in &pieces {
                if let Some(domain) = cutter.cut(&cell.domain, piece.rows())? {
                    let values = cell.values.iter().chain(value).copied().collect();
                    self.cells.push(Cell { domain, values });
                }
            }
            if self.cells.len() == before {
                self.cells.push(cell);
            } else if matters(&cell) {
                self.add_outside(&cell, &support, cutter)?;
            }
        }
        Ok(())
    }

    /// Adds the parts of a cell that fail the first constraint, else the second, and so on.
    fn add_outside(&mut self, cell: &Cell, support: &[Linear], cutter: &mut Cutter) -> Result<()> {
        let mut tests = Vec::new();
        for row in support.iter().filter(|row| !cutter.tools.floors.is_definition(row)) {
            tests.push(row.complement());
            let outside = cutter.cut(&cell.domain, &tests)?;
            tests.pop();
            if let Some(domain) = outside {
                self.cells.push(Cell { domain, values: cell.values.clone() });
                tests.push(row.clone());
            }
        }
        Ok(())
    }
}

struct Cutter<'a> {
    writer: &'a mut Writer,
    tools: &'a Tools,
}

impl Cutter<'_> {
    /// A cell with further constraints, unless that is found to be empty.
    fn cut(&mut self, cell: &System, more: &[Linear]) -> Result<Option<System>> {
        if cell.rows().is_empty() {
            return System::new(more.to_vec(), &self.tools.meter);
        }
        let rows = [cell.rows(), more].concat();
        let Some(found) = self.tools.simplify(rows)? else { return Ok(None) };
        // With floors, most cells that have rational points have no others.
        let has_floor = |row: &Linear| row.symbols().any(|it| self.tools.floors.get(it).is_some());
        let is_doubtful = !found.has_point && found.system.rows().iter().any(has_floor);
        let is_empty = is_doubtful && self.writer.set(&found.system, self.tools)?.is_empty()?;
        Ok((!is_empty).then_some(found.system))
    }
}
