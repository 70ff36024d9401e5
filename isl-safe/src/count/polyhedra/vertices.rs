//! The vertices of a parametric polytope at one generic point of its parameters.
//!
//! Constraint `k` is loosened by an infinitesimal `e^(k + 1)`. That adds no integer point, and makes
//! the polytope simple: exactly `d` constraints meet in each vertex, so no cone needs triangulating.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::tableau::{Label, Tableau, leading_sign};
use crate::count::algebra::{Int, Linear, Symbol};
use crate::count::meter::Meter;
use crate::count::summand::{Outcome, Unbounded};

/// The price of looking at one row for the end of an edge.
const RATIO: u64 = 35;

/// A constant, and then a coefficient for each parameter.
pub type Form = SmallVec<[Int; 4]>;

/// The point `p_0 + e * p_1 + e^2 * p_2 + ...`, for an infinitesimal `e`. The unit vectors follow
/// the steps that are given, so it lies on no hyperplane.
#[derive(Clone)]
pub struct GenericPoint {
    /// In homogeneous coordinates: a denominator comes first in `p_0`, and 0 in the others.
    pub steps: Vec<Form>,
}

impl GenericPoint {
    /// The sample of a tableau with one infinitesimal, in its first `dimensions` unknowns.
    pub fn sample(tableau: &Tableau, dimensions: usize) -> GenericPoint {
        let step = |first: &Int, constant| {
            let coordinates = tableau.sample(constant).into_iter().take(dimensions);
            [first.clone()].into_iter().chain(coordinates).collect()
        };
        GenericPoint { steps: vec![step(tableau.denominator(), 0), step(&Int::ZERO, 1)] }
    }

    /// `Equal` only for the form 0.
    pub fn sign(&self, form: &[Int]) -> Ordering {
        let mut signs = self.steps.iter().map(|step| Int::dot(form, step).sign());
        signs.find(|sign| sign.is_ne()).unwrap_or_else(|| leading_sign(&form[1..]))
    }

    /// The sign of `a * first + b * second` for two constraints' rows, as they are loosened.
    fn sign_of_sum(&self, tableau: &Tableau, parts: [(&Int, usize); 2]) -> Ordering {
        let [(a, first), (b, second)] = parts;
        let sum = |x, y| Int::cross(a, x, b, y, &Int::ONE);
        let constants = tableau.constants(first).iter().zip(tableau.constants(second));
        self.sign(&Form::from_iter(constants.map(|(x, y)| sum(x, y)))).then_with(|| {
            // A row has its own infinitesimal, less those of the columns.
            let coefficients = tableau.coefficients(first).iter().zip(tableau.coefficients(second));
            let signs = coefficients.map(|(x, y)| sum(x, y).sign().reverse());
            let own = parts.map(|(factor, row)| (tableau.rows()[row], factor.sign()));
            let all = tableau.columns().iter().copied().zip(signs).chain(own);
            all.filter(|it| it.1.is_ne()).min().map_or(Ordering::Equal, |it| it.1)
        })
    }

    /// Whether a constraint fails at the sample of a vertex's tableau.
    pub fn violates(&self, tableau: &Tableau, row: usize) -> bool {
        self.sign_of_sum(tableau, [(&Int::ONE, row), (&Int::ZERO, row)]).is_lt()
    }
}

/// Where `d` constraints meet. It is a vertex for the parameters at which the others hold.
pub struct Vertex {
    /// Its columns are those constraints, and its constants are forms in the parameters.
    pub tableau: Tableau,
    /// The last walk that came by.
    walk: usize,
}

impl Vertex {
    /// The numbers of the constraints, in the order of the columns.
    pub fn constraints(&self) -> impl Iterator<Item = usize> {
        self.tableau.columns().iter().filter_map(|label| match label {
            Label::Slack(number) => Some(*number as usize),
            _ => None,
        })
    }

    /// The row of each coordinate.
    fn coordinates(&self) -> impl Iterator<Item = usize> {
        let unknowns = (0..self.tableau.columns().len() as u32).map(Label::Unknown);
        unknowns.filter_map(|unknown| self.tableau.row_of(unknown))
    }

    /// The determinant of the constraints, without its sign.
    pub fn index(&self) -> &Int {
        self.tableau.denominator()
    }

    /// The coordinates, times the index.
    pub fn position(&self, parameters: &[Symbol]) -> Vec<Linear> {
        let form = |row| Linear::from_dense(self.tableau.constants(row), parameters);
        self.coordinates().map(form).collect()
    }

    /// The inverse of the constraints' matrix, times the index, row by row.
    pub fn inverse(&self) -> Vec<Int> {
        self.coordinates().flat_map(|row| self.tableau.coefficients(row)).cloned().collect()
    }
}

/// The vertices that have been met, at any point.
#[derive(Default)]
pub struct Vertices {
    pub all: Vec<Vertex>,
    /// By their constraints, in ascending order.
    numbers: FxHashMap<SmallVec<[Label; 8]>, usize>,
    walks: usize,
}

impl Vertices {
    /// Those of the polytope at `point`, by a walk along its edges. `start` is one of them.
    pub fn at(
        &mut self,
        point: &GenericPoint,
        start: Tableau,
        meter: &Meter,
    ) -> Outcome<Vec<usize>> {
        self.walks += 1;
        let mut key = SmallVec::from_slice(start.columns());
        key.sort_unstable();
        let first = *self.numbers.entry(key).or_insert_with(|| {
            self.all.push(Vertex { tableau: start, walk: 0 });
            self.all.len() - 1
        });
        self.all[first].walk = self.walks;
        let (mut found, mut done) = (vec![first], 0);
        while let Some(&from) = found.get(done) {
            done += 1;
            for column in 0..self.all[from].tableau.columns().len() {
                let next = self.neighbour(from, column, point, meter)?;
                if std::mem::replace(&mut self.all[next].walk, self.walks) != self.walks {
                    found.push(next);
                }
            }
        }
        Ok(found)
    }

    /// The other end of the edge that leaves one constraint.
    fn neighbour(
        &mut self,
        from: usize,
        column: usize,
        point: &GenericPoint,
        meter: &Meter,
    ) -> Outcome<usize> {
        let tableau = &self.all[from].tableau;
        meter.charge(tableau.rows().len(), RATIO)?;
        let slope = |row: usize| &tableau.coefficients(row)[column];
        let falling = tableau.slacks().map(|slack| slack.0).filter(|&row| slope(row).is_negative());
        let sooner =
            |&a: &usize, &b: &usize| point.sign_of_sum(tableau, [(&-slope(b), a), (slope(a), b)]);
        let row = falling.min_by(sooner).ok_or(Unbounded)?;
        let mut key = SmallVec::from_slice(tableau.columns());
        key[column] = tableau.rows()[row];
        key.sort_unstable();
        if let Some(&known) = self.numbers.get(&key) {
            return Ok(known);
        }
        meter.hold(tableau.size())?;
        let mut tableau = tableau.clone();
        tableau.pivot(row, column, meter)?;
        self.numbers.insert(key, self.all.len());
        self.all.push(Vertex { tableau, walk: 0 });
        Ok(self.all.len() - 1)
    }
}
