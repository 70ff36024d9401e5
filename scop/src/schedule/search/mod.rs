//! The search for a program's cheapest legal tree of loops.
//!
//! From the outside in, a group of statements is distributed along its strongly connected components,
//! or shares a band. A band gives one loop and the search goes on inside it, or it is tiled for the
//! caches or for registers. The cost model prices each candidate where it stands.

mod band;
mod fusion;
mod old;
mod registers;
mod threads;
mod threshold;
mod tiles;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use isl_safe::Result;

use super::Tuning;
use super::arrangement::{Dimension, JamKey, Loop, Tree};
use super::cost::{Model, SCALES, Sizes};
use super::distances::{Distances, EdgeId};
use crate::program::{Program, Refusal};
pub(crate) use threshold::Threshold;

/// How many statements may be priced in all. After that, each choice takes its first candidate.
const FUEL: usize = 30_000;
/// Bands of up to so many dimensions try each of them outermost, and deeper ones the first two.
const MAX_PERMUTED: usize = 3;
/// With threads, a nest whose outermost loop is parallel counts for this share of its cycles.
const OUTER_PARALLEL: f64 = 0.6;
/// A candidate has to cost this much less than an earlier one, which is closer to the old order.
const MARGIN: f64 = 0.98;

pub(crate) struct Search<'a> {
    program: &'a Program<'a>,
    model: &'a Model,
    tuning: &'a Tuning,
    distances: Distances,
    sizes: [Sizes; 2],
    old: Rc<Tree>,
    old_cycles: [f64; 2],
    fuel: Cell<usize>,
    forbidden: RefCell<Vec<JamKey>>,
}

/// A tree, and its share of the old code's cycles.
type Priced = (Rc<Tree>, f64);

impl<'a> Search<'a> {
    pub fn new(
        program: &'a Program<'a>,
        model: &'a Model,
        tuning: &'a Tuning,
    ) -> std::result::Result<Self, Refusal> {
        let distances =
            Distances::new(program, &model.profiles, &model.hull, tuning.reassociation())?;
        let sizes = SCALES.map(|elements| model.sizes(elements));
        let old =
            old::tree(program, model, &distances, &program.original.tree().0, &distances.all)?;
        let old_cycles = sizes.each_ref().map(|sizes| model.cycles(&old, sizes, true).max(1.0));
        let (fuel, forbidden) = Default::default();
        Ok(Self { program, model, tuning, distances, sizes, old, old_cycles, fuel, forbidden })
    }

    /// The cheapest tree, and what it gains on one thread at the larger of the [`SCALES`].
    pub fn run(&self) -> Result<(Rc<Tree>, f64)> {
        self.fuel.set(FUEL);
        let all = Vec::from_iter(0..self.model.profiles.len());
        let same = self.old.clone();
        let mut best = Some((same.clone(), self.price(&same, &[])));
        if let Some(found) = self.arrange(&all, &self.distances.all, &[])? {
            self.consider(&mut best, found, &[]);
        }
        let mut new = best.map_or(same, |best| best.0);
        let gain = self.old_cycles[1] / self.model.cycles(&new, &self.sizes[1], false).max(1.0);
        if self.tuning.threads() {
            new = self.threaded(&new, &[]).unwrap_or(new);
        }
        Ok((new, gain))
    }

    /// Keeps later searches from choosing a register tile.
    pub fn forbid(&self, jam: JamKey) {
        self.forbidden.borrow_mut().push(jam);
    }

    fn has_fuel(&self) -> bool {
        self.fuel.get() > 0
    }

    fn price(&self, tree: &Rc<Tree>, path: &[Loop]) -> f64 {
        self.fuel.set(self.fuel.get().saturating_sub(tree.statements().len()));
        let whole = Tree::inside(path, tree.clone());
        let shares = (0..2)
            .map(|at| self.model.cycles(&whole, &self.sizes[at], false) / self.old_cycles[at]);
        let mut price: f64 = shares.sum();
        if self.tuning.threads() && path.is_empty() && self.shares_out(tree) {
            price *= OUTER_PARALLEL;
        }
        if self.tuning.tile().is_some() {
            tree.walk(&mut |part| match part {
                Tree::Jam(..) => price *= 1e-9,
                Tree::Loop(Loop { tile: Some(_), .. }, _) => price *= 1e-2,
                _ => {}
            });
        }
        price
    }

    fn consider(&self, best: &mut Option<Priced>, tree: Rc<Tree>, path: &[Loop]) {
        let price = self.price(&tree, path);
        if best.as_ref().is_none_or(|best| price < best.1 * MARGIN) {
            *best = Some((tree, price));
        }
    }

    /// The best tree in which all of a group's statements share the next loop.
    fn fused(&self, group: &[usize], live: &[EdgeId], path: &[Loop]) -> Result<Option<Rc<Tree>>> {
        let (band, mut best) = (self.band(group, live, path)?, None);
        let upright = band.iter().filter(|own| !own.is_skewed);
        for dimension in upright.take(if band.len() > MAX_PERMUTED { 2 } else { MAX_PERMUTED }) {
            if best.is_none() || self.has_fuel() {
                let found = self.under(dimension, group, live, path)?;
                found.into_iter().for_each(|tree| self.consider(&mut best, tree, path));
            }
        }
        let is_regular = group.iter().all(|&own| self.model.profiles[own].guarded == 0);
        if is_regular && path.iter().all(|own| own.tile.is_none()) {
            let mut candidates = self.register_tiles(&band, group, live, path)?;
            candidates.extend(self.interleaved(&band, group, live, path)?);
            candidates.extend(self.cache_tiles(&band, group, live, path)?);
            candidates.into_iter().for_each(|tree| self.consider(&mut best, tree, path));
        }
        Ok(best.map(|best| best.0))
    }

    /// The best tree that starts with a loop over this dimension.
    fn under(
        &self,
        dimension: &Rc<Dimension>,
        group: &[usize],
        live: &[EdgeId],
        path: &[Loop],
    ) -> Result<Option<Rc<Tree>>> {
        let (own, left) = self.point_loop(dimension, live)?;
        let body = self.arrange(group, &left, &[path, std::slice::from_ref(&own)].concat())?;
        Ok(body.map(|body| Rc::new(Tree::Loop(own, body))))
    }

    /// A loop over each value of a dimension, and the edges within one of its iterations.
    fn point_loop(
        &self,
        dimension: &Rc<Dimension>,
        live: &[EdgeId],
    ) -> Result<(Loop, Vec<EdgeId>)> {
        let (left, carried) = self.distances.split(live, dimension, false)?;
        Ok((Loop { dimension: dimension.clone(), tile: None, carried }, left))
    }

    /// A loop over tiles. All edges count as live inside it.
    fn tile_loop(&self, dimension: &Rc<Dimension>, size: u32, live: &[EdgeId]) -> Result<Loop> {
        Ok(Loop { tile: Some(size), ..self.point_loop(dimension, live)?.0 })
    }
}
