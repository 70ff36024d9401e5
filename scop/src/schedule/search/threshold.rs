//! The sizes from which new code gains, by the cost model.

use super::Search;
use crate::ir::Block;
use crate::schedule::arrangement::{Tree, Volume};
use crate::schedule::cost::Sizes;

/// The cycles that the run-time tests and an allocation take.
const TESTS: f64 = 200.0;
/// What new code has to gain at the smallest size that it runs at, where the model is least exact. If it
/// gains little at any size, that is the root of its best.
const MIN_GAIN: f64 = 1.5;

/// A loop may be shorter than the others only down to this. With one loop short and the others long,
/// the old code is often faster than the model expects.
const SHORT: f64 = 16.0;

/// New code runs if all the volumes of any one entry are reached.
pub(crate) type Threshold = Vec<Vec<Volume>>;

impl Search<'_> {
    /// A least trip count for each loop of the busiest nests, and one for their product.
    pub fn threshold(&self, new: &Tree, gain: f64) -> Threshold {
        let (large, profiles) = (&self.sizes[1], &self.model.profiles);
        let has_threads = new.any(&|part| matches!(part, Tree::Threads(..) | Tree::Wavefront(..)));
        let least = gain.sqrt().clamp(1.05, MIN_GAIN);
        let gains = |sizes: &Sizes| {
            let cycles = self.model.cycles(new, sizes, false);
            // Threads halve the work from the size at which they start.
            let cycles = if has_threads && cycles > 200_000.0 { cycles / 2.0 } else { cycles };
            self.model.cycles(&self.old, sizes, true) >= least * (cycles + TESTS)
        };
        let is_free = |header: &Block| !self.model.extents[header].is_constant;
        // Halves the trips of some loops for as long as the new code gains.
        let shrunk = |shrinks: &dyn Fn(&Block) -> bool| {
            let (mut sizes, mut most) = (large.clone(), f64::MAX);
            while most > 1.0 {
                let own = sizes.iter().filter(|own| shrinks(own.0) && is_free(own.0));
                most = (own.map(|own| *own.1).fold(1.0, f64::max) / 2.0).ceil();
                let mut smaller = sizes.clone();
                smaller
                    .iter_mut()
                    .filter(|own| shrinks(own.0) && is_free(own.0))
                    .for_each(|own| *own.1 = own.1.min(most));
                if !gains(&smaller) {
                    break;
                }
                sizes = smaller;
            }
            sizes
        };
        // A time loop adds no data, so it has a floor of its own and no part in the product.
        let has_data = |header: &Block| self.model.extents[header].rank > 0;
        let together = shrunk(&has_data);
        let instances = |statement: usize| {
            profiles[statement].loops.iter().map(|own| large[own]).product::<f64>()
        };
        let most = (0..profiles.len()).map(instances).fold(0.0, f64::max);
        let mut busiest =
            Vec::from_iter((0..profiles.len()).filter(|&own| instances(own) * 2.0 >= most));
        busiest.dedup_by_key(|own| &profiles[*own].loops);
        let of = |statement: usize| {
            let loops = profiles[statement].loops.iter().enumerate().filter(|own| is_free(own.1));
            let mut volumes = Vec::new();
            let mut product = Volume { statement, factors: Vec::new(), least: 1 };
            for (at, header) in loops {
                let floor =
                    if has_data(header) && at >= batches(new, statement, 0) { SHORT } else { 1.0 };
                let least =
                    shrunk(&|own| own == header)[header].max(floor).min(together[header]) as u64;
                volumes.push(Volume { statement, factors: vec![(at, u64::MAX)], least });
                if has_data(header) {
                    product.factors.push((at, u64::MAX));
                    product.least = product.least.saturating_mul(together[header] as u64);
                }
            }
            volumes.retain(|own| own.least > 1 && own.factors != product.factors);
            volumes.extend((product.least > 1).then_some(product));
            volumes
        };
        busiest.into_iter().map(of).collect()
    }
}

/// How many of a statement's outer loops are as they were, from `depth` on. They may well be short.
fn batches(tree: &Tree, statement: usize, depth: usize) -> usize {
    let inside = tree.children().iter().find(|part| part.statements().contains(&statement));
    match (tree, inside) {
        (Tree::Loop(own, _), Some(body))
            if own.tile.is_none() && own.axis(statement) == Some(depth) && body.has_loop() =>
        {
            batches(body, statement, depth + 1)
        }
        (Tree::Loop(..), _) | (_, None) => depth,
        (_, Some(part)) => batches(part, statement, depth),
    }
}
