//! Candidates with tiles for the caches, and with several chains of dependent operations side by side.

use std::rc::Rc;

use isl_safe::Result;

use super::Search;
use crate::schedule::arrangement::{Dimension, Loop, Member, Tree};
use crate::schedule::distances::EdgeId;

/// The sizes of a tile along its outer dimensions, and along the one that its innermost loop follows.
/// Squares suit a transposition, and the last the one dimension of a string.
const SHAPES: [(u32, u32); 5] = [(32, 256), (32, 32), (16, 16), (16, 1024), (64, 2048)];
/// The rows of a tile in which whole nests run one after another.
const SHARED_ROWS: [u32; 3] = [24, 64, 192];
/// How many chains run side by side: enough for two units with a latency of 4.
const CHAINS: u32 = 8;
/// How many steps each stays behind the one that it needs. With 1, rows of 2^k + 1 elements would put all
/// chains into one set of the cache, and take twice as long as the old code. A power of two keeps
/// divisions out of the bounds.
const LAG: i64 = 4;

impl Search<'_> {
    /// The loops over a band's tiles, less those that would have one iteration.
    pub(super) fn tile_loops(
        &self,
        sizes: &[(&Rc<Dimension>, u32)],
        live: &[EdgeId],
    ) -> Result<Vec<Loop>> {
        let splits = |(dimension, size): &&(&Rc<Dimension>, u32)| {
            dimension.is_skewed || self.model.extents[&dimension.header].most > f64::from(*size)
        };
        sizes
            .iter()
            .filter(splits)
            .map(|(dimension, size)| self.tile_loop(dimension, *size, live))
            .collect()
    }

    pub(super) fn cache_tiles(
        &self,
        band: &[Rc<Dimension>],
        group: &[usize],
        live: &[EdgeId],
        path: &[Loop],
    ) -> Result<Vec<Rc<Tree>>> {
        let shapes = self.tuning.tile().map_or(SHAPES.to_vec(), |size| vec![(size, size)]);
        let dense = (0..band.len()).rev().filter(|&at| self.is_dense_along(&band[at], group));
        let mut found = Vec::new();
        for long in dense.chain([0]).take(2).filter(|_| band.len() > 1) {
            // The loops inside a tile are chosen once, for the first shape.
            let mut body = None;
            for &(outer, inner) in &shapes {
                let size = |at| if at == long { inner } else { outer };
                let sizes =
                    Vec::from_iter(band.iter().enumerate().map(|(at, own)| (own, size(at))));
                let loops = self.tile_loops(&sizes, live)?;
                if body.is_none() && self.has_fuel() && !loops.is_empty() {
                    body = self.arrange(group, live, &[path, &loops].concat())?;
                }
                found.extend(
                    body.clone()
                        .filter(|_| !loops.is_empty())
                        .map(|body| Tree::inside(&loops, body)),
                );
            }
        }
        Ok(found)
    }

    /// Whether some reference stays in its row along a dimension.
    fn is_dense_along(&self, dimension: &Dimension, group: &[usize]) -> bool {
        group.iter().any(|&statement| {
            let axis = dimension.members[statement].as_ref().and_then(|own| own.axis);
            let mut references = self.model.profiles[statement].references.iter();
            axis.is_some_and(|axis| {
                references.any(|own| own.stride(axis).is_some_and(|bytes| bytes > 0.0))
            })
        })
    }

    /// Strips along one dimension that all components have, with each component's own loops inside. A
    /// producer's results are then still in the cache for its consumer, and temporaries are small.
    pub(super) fn shared_tiles(
        &self,
        components: &[Vec<usize>],
        live: &[EdgeId],
        path: &[Loop],
    ) -> Result<Vec<Rc<Tree>>> {
        let mut group = components.concat();
        group.sort_unstable();
        if group.iter().any(|&own| self.model.profiles[own].guarded != 0) {
            return Ok(Vec::new());
        }
        let mut found = Vec::new();
        let is_common = |own: &&Rc<Dimension>| {
            !own.is_skewed && own.members.iter().flatten().all(|member| member.axis.is_some())
        };
        for dimension in self.band(&group, live, path)?.iter().filter(is_common).take(2) {
            for size in self.tuning.tile().map_or(SHARED_ROWS.to_vec(), |size| vec![size]) {
                let loops = self.tile_loops(&[(dimension, size)], live)?;
                let (inside, mut parts) = ([path, &loops].concat(), Vec::new());
                for component in components.iter().filter(|_| !loops.is_empty()) {
                    let live = self.distances.among(live, component);
                    let Some(part) = self.arrange(component, &live, &inside)? else { break };
                    let mut best = None;
                    self.consider(&mut best, part, &inside);
                    let band = self.band(component, &live, &inside)?;
                    for tree in self.register_tiles(&band, component, &live, &inside)? {
                        self.consider(&mut best, tree, &inside);
                    }
                    parts.extend(best.map(|best| best.0));
                }
                if parts.len() == components.len() {
                    found.push(Tree::inside(&loops, Tree::sequence(parts)));
                }
            }
        }
        Ok(found)
    }

    /// Runs a few iterations of the second innermost loop side by side, if the innermost waits for
    /// its own results. If each also needs the one before, it stays [`LAG`] steps behind that.
    pub(super) fn interleaved(
        &self,
        band: &[Rc<Dimension>],
        group: &[usize],
        live: &[EdgeId],
        path: &[Loop],
    ) -> Result<Option<Rc<Tree>>> {
        let [outer, inner] = band else { return Ok(None) };
        let (rows, within_row) = self.point_loop(outer, live)?;
        let is_whole = |&own: &usize| self.free_axes(own, path).len() == 2;
        if !group.iter().all(is_whole)
            || self.point_loop(inner, &within_row)?.0.carried.chain == 0.0
        {
            return Ok(None);
        }
        let mut front = Dimension::clone(inner);
        if rows.carried.any {
            for (own, outer) in
                front.members.iter_mut().flatten().zip(outer.members.iter().flatten())
            {
                *own = Member {
                    function: own.function.clone().plus(LAG, &outer.function),
                    axis: own.axis,
                };
            }
        }
        let (front, left) = self.point_loop(&Rc::new(front), live)?;
        // Its strides are long and its trips few, so it is no loop to vectorise.
        let (across, left) = self.point_loop(
            &Rc::new(Dimension { is_skewed: true, ..Dimension::clone(outer) }),
            &left,
        )?;
        let loops =
            [Loop { tile: Some(self.tuning.tile().unwrap_or(CHAINS)), ..rows }, front, across];
        let body = self.arrange(group, &left, &[path, &loops].concat())?;
        Ok(body.map(|body| Tree::inside(&loops, body)))
    }
}
