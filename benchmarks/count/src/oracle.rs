//! The answers to a problem by enumeration, without ISL.

use std::ops::RangeInclusive;

use crate::expr::{FIRST_DIM, FIRST_HIDDEN, VARS, Values};
use crate::nest::Nest;
use crate::problem::Problem;

/// A box that has reached 4 stops growing after so many iterations of loops.
const ENOUGH_STEPS: u64 = 15_000;
/// A box that needs more than this is given up.
const MOST_STEPS: u64 = 150_000;
/// The least and the greatest upper end of the box, by the number of parameters and inputs.
const REACH: [(i64, i64); 4] = [(0, 0), (6, 30), (4, 9), (3, 4)];

/// The answer at every point of a box of parameters and inputs.
pub struct Table {
    pub edge: RangeInclusive<i64>,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub at: Vec<i64>,
    /// `None` is infinity.
    pub count: Option<i128>,
    /// The sum of the weight's numerators, or the count if there is no weight.
    pub total: Option<i128>,
}

impl Table {
    /// `None` if a piece is unbounded by accident, or too large.
    pub fn new(problem: &Problem) -> Option<Table> {
        let nests = problem.pieces.iter().map(|piece| Nest::new(piece, problem.dims));
        let nests: Vec<Nest> = nests.collect::<Option<_>>()?;
        let (least, greatest) = REACH[problem.outer()];
        let (mut steps, mut entries, mut reach) = (MOST_STEPS, Vec::new(), least);
        loop {
            let done = |at: &[i64]| reach > least && at.iter().all(|v| edge(reach - 1).contains(v));
            let rim = grid(edge(reach), problem.outer()).filter(|at| !done(at));
            let rim = rim.map(|at| entry(problem, &nests, at, &mut steps));
            match rim.collect::<Option<Vec<_>>>() {
                Some(rim) => entries.extend(rim),
                None => return (reach > least).then(|| Table { edge: edge(reach - 1), entries }),
            }
            if reach == greatest || (reach >= 4 && MOST_STEPS - steps > ENOUGH_STEPS) {
                return Some(Table { edge: edge(reach), entries });
            }
            reach += 1;
        }
    }

    pub fn is_zero(&self) -> bool {
        self.entries.iter().all(|entry| entry.count == Some(0))
    }
}

/// From `-2..=3` to `-11..=30`.
fn edge(reach: i64) -> RangeInclusive<i64> {
    -1 - reach / 3..=reach
}

fn grid(edge: RangeInclusive<i64>, dims: usize) -> impl Iterator<Item = Vec<i64>> {
    let (start, side) = (*edge.start(), edge.count() as i64);
    let point = move |index| (0..dims as u32).map(|d| start + index / side.pow(d) % side).collect();
    (0..side.pow(dims as u32)).map(point)
}

fn entry(problem: &Problem, nests: &[Nest], at: Vec<i64>, steps: &mut u64) -> Option<Entry> {
    let mut values: Values = [0; VARS];
    values[..at.len()].copy_from_slice(&at);
    let mut points: Vec<[i64; FIRST_HIDDEN - FIRST_DIM]> = Vec::new();
    for (nest, piece) in nests.iter().zip(&problem.pieces) {
        let before = points.len();
        nest.walk(values, steps, &mut |found| {
            points.push(std::array::from_fn(|dim| found[FIRST_DIM + dim]));
        })?;
        if piece.ray.is_some() && points.len() > before {
            return Some(Entry { at, count: None, total: None });
        }
    }
    if nests.len() > 1 {
        points.sort();
        points.dedup();
    }
    let weights = points.iter().map(|point| {
        values[FIRST_DIM..FIRST_HIDDEN].copy_from_slice(point);
        problem.weight().map_or(1, |weight| weight.numerator_at(&values))
    });
    Some(Entry { at, total: Some(weights.sum()), count: Some(points.len() as i128) })
}
