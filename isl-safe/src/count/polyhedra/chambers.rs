//! The chambers of a parametric polytope: regions of the parameters with the same vertices.
//!
//! `{ i : 0 <= i <= n and i <= m }` has two: `0 <= n <= m` with the vertices 0 and `n`, and
//! `0 <= m < n` with 0 and `m`. They are found by stepping across the facets of those that are known.

use rustc_hash::FxHashMap;

use super::tableau::{Label, Tableau};
use super::vertices::{Form, GenericPoint, Vertex, Vertices};
use crate::count::algebra::{Int, Linear, Symbol};
use crate::count::meter::Meter;
use crate::count::summand::{Outcome, Unbounded};
use crate::{Error, ErrorKind, Result};

/// The price of looking up a wall, or of telling on which side of it a point lies.
const WALL: u64 = 40;
/// A chamber is wide if it has a point at which each wall's form is at least this. That is more than
/// the offsets and tile sizes that make narrow ones.
const WIDE: Int = Int::Small(4096);
/// Up to so many chambers, a person may read their constraints.
const FEW: usize = 6;

pub struct Chamber {
    /// No integer point satisfies those of two chambers.
    pub constraints: Vec<Linear>,
    pub vertices: Vec<usize>,
}

pub struct Chambers {
    /// Where the polytope has a rational point. The chambers divide this region.
    pub support: Vec<Linear>,
    pub chambers: Vec<Chamber>,
    pub vertices: Vec<Vertex>,
}

/// A chamber with all of its boundary.
struct Cell {
    inside: GenericPoint,
    facets: Vec<usize>,
    vertices: Vec<usize>,
}

struct Search<'a> {
    parameters: &'a [Symbol],
    meter: &'a Meter,
    vertices: Vertices,
    /// For each vertex, the walls that are not negative where it is one.
    activity: Vec<Vec<usize>>,
    /// Forms in lowest terms, and their numbers.
    walls: Vec<Form>,
    numbers: FxHashMap<Form, usize>,
    cells: Vec<Cell>,
    /// Facets that are yet to be crossed: of which cell, which wall, and a point just behind it.
    doors: Vec<(usize, usize, GenericPoint)>,
}

impl Chambers {
    /// The constraints have an interior. Their symbols are in ascending order, and end with those
    /// of the polytope's `dimensions`.
    pub fn new(
        constraints: &[Linear],
        symbols: &[Symbol],
        dimensions: usize,
        meter: &Meter,
    ) -> Outcome<Chambers> {
        let parameters = &symbols[..symbols.len() - dimensions];
        let entries = Tableau::entries(constraints, &[], symbols);
        let start = Tableau::new(entries, 1 + parameters.len(), dimensions, meter)?;
        if start.columns().iter().any(|label| matches!(label, Label::Unknown(_))) {
            return Err(Unbounded.into());
        }
        let inside = match parameters.len() {
            0 => GenericPoint { steps: vec![[Int::ONE].into_iter().collect()] },
            count => {
                let entries = Tableau::entries(constraints, &[Int::MINUS_ONE], symbols);
                GenericPoint::sample(&interior(entries, symbols.len(), meter)?, count)
            }
        };
        let mut search = Search {
            parameters,
            meter,
            vertices: Vertices::default(),
            activity: Vec::new(),
            walls: Vec::new(),
            numbers: FxHashMap::default(),
            cells: Vec::new(),
            doors: Vec::new(),
        };
        if !search.add_cell(inside, start)? {
            return Err(no_interior().into());
        }
        let mut outer = Vec::new();
        while let Some((cell, wall, behind)) = search.doors.pop() {
            if !outer.contains(&wall) && !search.is_known(&behind)? {
                let start = search.vertices.all[search.cells[cell].vertices[0]].tableau.clone();
                if !search.add_cell(behind, start)? {
                    outer.push(wall);
                }
            }
        }
        Ok(search.finish(&outer)?)
    }
}

impl Search<'_> {
    fn is_known(&self, point: &GenericPoint) -> Result<bool> {
        self.meter.charge(self.cells.len(), WALL)?;
        let holds = |&wall: &usize| point.sign(&self.walls[wall]).is_gt();
        Ok(self.cells.iter().rev().any(|cell| cell.facets.iter().all(holds)))
    }

    /// Adds the cell around a point, unless the polytope is empty there.
    fn add_cell(&mut self, inside: GenericPoint, mut start: Tableau) -> Outcome<bool> {
        if !start.restore_by(|tableau, row| inside.violates(tableau, row), self.meter)? {
            return Ok(false);
        }
        let vertices = self.vertices.at(&inside, start, self.meter)?;
        self.add_activity()?;
        let mut walls = Vec::from_iter(vertices.iter().flat_map(|&it| &self.activity[it]).copied());
        walls.sort_unstable();
        walls.dedup();

        // A wall is a facet if it can be 0 while all others are positive.
        let cell = interior(self.entries(&walls), self.parameters.len(), self.meter)?;
        let mut facets = Vec::new();
        for (slack, &wall) in (0..).map(Label::Slack).zip(&walls) {
            if cell.plainly_follows(slack) {
                continue;
            }
            let mut facet = cell.clone();
            facet.shift(slack, 1, &Int::ONE);
            facet.fix(slack, self.meter)?;
            if facet.restore(self.meter)? {
                let mut behind = GenericPoint::sample(&facet, self.parameters.len());
                let outwards = self.walls[wall][1..].iter().map(|it| -it);
                behind.steps.push([Int::ZERO].into_iter().chain(outwards).collect());
                self.doors.push((self.cells.len(), wall, behind));
                facets.push(wall);
            }
        }
        self.cells.push(Cell { inside, facets, vertices });
        Ok(true)
    }

    /// Finds the walls of the vertices that are new.
    fn add_activity(&mut self) -> Result<()> {
        for Vertex { tableau, .. } in &self.vertices.all[self.activity.len()..] {
            self.meter.charge(tableau.rows().len(), WALL)?;
            let forms = tableau.slacks().map(|slack| tableau.constants(slack.0));
            let walls = forms.filter(|form| !form[1..].iter().all(Int::is_zero)).map(|form| {
                let content = Int::content(form);
                let form = form.iter().map(|number| number.div_floor(&content)).collect();
                *self.numbers.entry(form).or_insert_with_key(|form| {
                    self.walls.push(form.clone());
                    self.walls.len() - 1
                })
            });
            self.activity.push(walls.collect());
        }
        Ok(())
    }

    /// For a tableau in which each wall is at least an infinitesimal.
    fn entries(&self, walls: &[usize]) -> Vec<Int> {
        let mut entries = Vec::with_capacity(walls.len() * (2 + self.parameters.len()));
        for form in walls.iter().map(|&wall| &self.walls[wall]) {
            entries.extend([form[0].clone(), Int::MINUS_ONE]);
            entries.extend_from_slice(&form[1..]);
        }
        entries
    }

    /// The constraint of a facet. It is strict unless `centre` satisfies it.
    fn constraint(&self, wall: usize, centre: &GenericPoint) -> Linear {
        let closed = Linear::from_dense(&self.walls[wall], self.parameters);
        if centre.sign(&self.walls[wall]).is_gt() { closed } else { closed.plus(&Int::MINUS_ONE) }
    }

    /// A point in a wide cell, if there is one. Of a few, the one that gives the plainest constraints:
    /// `w < n` and `w >= n`, rather than `w <= n - 2` and `w >= n - 1`.
    fn centre(&self) -> Result<&GenericPoint> {
        let mut cells = Vec::from_iter(&self.cells);
        if cells.len() == 1 {
            return Ok(&cells[0].inside);
        }
        if cells.len() <= FEW {
            cells.sort_by_cached_key(|cell| {
                let facets = self.cells.iter().flat_map(|cell| &cell.facets);
                let constants = facets.map(|&wall| self.constraint(wall, &cell.inside).constant);
                constants.filter(|constant| !matches!(constant.small(), Some(-1 | 0))).count()
            });
        }
        for cell in &cells {
            let mut entries = self.entries(&cell.facets);
            let constants = entries.iter_mut().step_by(2 + self.parameters.len());
            constants.for_each(|constant| *constant = &*constant - &WIDE);
            if Tableau::new(entries, 2, self.parameters.len(), self.meter)?.restore(self.meter)? {
                return Ok(&cell.inside);
            }
        }
        Ok(&cells[0].inside)
    }

    /// Where cells meet, each gives the right count. Such a point goes to the cell that it enters on
    /// its way to the centre. So a wide cell keeps its boundary, and `n <= 1` may keep no point.
    fn finish(self, outer: &[usize]) -> Result<Chambers> {
        let centre = self.centre()?;
        let constraint = |&wall: &usize| self.constraint(wall, centre);
        let chamber = |cell: &Cell| Chamber {
            constraints: cell.facets.iter().map(constraint).collect(),
            vertices: cell.vertices.clone(),
        };
        Ok(Chambers {
            support: outer.iter().map(constraint).collect(),
            chambers: self.cells.iter().map(chamber).collect(),
            vertices: self.vertices.all,
        })
    }
}

/// The tableau of constraints that are each less an infinitesimal, and so with its sample inside.
fn interior(entries: Vec<Int>, unknowns: usize, meter: &Meter) -> Result<Tableau> {
    let mut tableau = Tableau::new(entries, 2, unknowns, meter)?;
    if tableau.restore(meter)? { Ok(tableau) } else { Err(no_interior()) }
}

fn no_interior() -> Error {
    Error::new(ErrorKind::Internal, "a polyhedron without equalities has no interior")
}
