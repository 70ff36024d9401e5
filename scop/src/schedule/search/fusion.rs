//! Distribution and fusion: which statements share the next loop.

use std::ops::Range;
use std::rc::Rc;

use isl_safe::Result;
use rustc_hash::FxHashMap;

use super::Search;
use crate::schedule::arrangement::{Loop, Tree};
use crate::schedule::distances::EdgeId;

/// With more components than this, only the old grouping and none at all are tried.
const MAX_MERGED: usize = 8;

/// Runs of components, which share loops.
type Partition = Vec<Range<usize>>;

impl Search<'_> {
    /// The best tree for a group inside `path`, which leaves the `live` edges to it.
    pub(super) fn arrange(
        &self,
        group: &[usize],
        live: &[EdgeId],
        path: &[Loop],
    ) -> Result<Option<Rc<Tree>>> {
        let components = self.distances.components(group, live);
        let mut parts = Parts {
            search: self,
            components: &components,
            live,
            path,
            known: FxHashMap::default(),
        };
        let singles = Partition::from_iter((0..components.len()).map(|at| at..at + 1));
        if components.len() == 1 || group.iter().all(|&own| self.free_axes(own, path).is_empty()) {
            return parts.tree(&singles);
        }
        let (mut best, old) = (None, parts.as_before());
        let whole = Partition::from_iter(std::iter::once(0..components.len()));
        for (at, partition) in [&old, &singles, &whole].into_iter().enumerate() {
            if (at == 0 || *partition != old) && (best.is_none() || self.has_fuel()) {
                parts
                    .tree(partition)?
                    .into_iter()
                    .for_each(|tree| self.consider(&mut best, tree, path));
            }
        }
        if (3..=MAX_MERGED).contains(&components.len()) {
            parts
                .merged(singles)?
                .into_iter()
                .for_each(|tree| self.consider(&mut best, tree, path));
        }
        if self.has_fuel() && path.iter().all(|own| own.tile.is_none()) {
            let shared = self.shared_tiles(&components, live, path)?;
            shared.into_iter().for_each(|tree| self.consider(&mut best, tree, path));
        }
        Ok(best.map(|best| best.0))
    }
}

struct Parts<'p> {
    search: &'p Search<'p>,
    components: &'p [Vec<usize>],
    live: &'p [EdgeId],
    path: &'p [Loop],
    known: FxHashMap<Range<usize>, Option<Rc<Tree>>>,
}

impl Parts<'_> {
    /// Components stay together if their outermost free loop was the same.
    fn as_before(&self) -> Partition {
        let header = |component: &Vec<usize>| {
            let leader = self.search.leader(component, self.path);
            let axis = *self.search.free_axes(leader, self.path).first()?;
            Some(self.search.model.profiles[leader].loops[axis])
        };
        let runs = self.components.chunk_by(|a, b| header(a).is_some() && header(a) == header(b));
        runs.scan(0, |start, run| Some(std::mem::replace(start, *start + run.len())..*start))
            .collect()
    }

    /// Fuses each run with the next, from the left, where that costs less.
    fn merged(&mut self, mut partition: Partition) -> Result<Option<Rc<Tree>>> {
        let (mut best, mut at) = (None, 0);
        self.tree(&partition)?
            .into_iter()
            .for_each(|tree| self.search.consider(&mut best, tree, self.path));
        while at + 1 < partition.len() && self.search.has_fuel() {
            let mut merged = partition.clone();
            merged[at].end = merged.remove(at + 1).end;
            let before = best.as_ref().map(|best| best.1);
            self.tree(&merged)?
                .into_iter()
                .for_each(|tree| self.search.consider(&mut best, tree, self.path));
            if best.as_ref().map(|best| best.1) == before {
                at += 1;
            } else {
                partition = merged;
            }
        }
        Ok(best.map(|best| best.0))
    }

    fn tree(&mut self, partition: &Partition) -> Result<Option<Rc<Tree>>> {
        let mut parts = Vec::new();
        for run in partition {
            if !self.known.contains_key(run) {
                let mut group = self.components[run.clone()].concat();
                group.sort_unstable();
                let has_loop = |&own: &usize| !self.search.free_axes(own, self.path).is_empty();
                let found = match group[..] {
                    [only] if !has_loop(&only) => Some(Rc::new(Tree::Statement(only))),
                    _ if !group.iter().any(has_loop) => None,
                    _ => self.search.fused(
                        &group,
                        &self.search.distances.among(self.live, &group),
                        self.path,
                    )?,
                };
                self.known.insert(run.clone(), found);
            }
            let Some(part) = self.known[run].clone() else { return Ok(None) };
            parts.push(part);
        }
        Ok(Some(Tree::sequence(parts)))
    }
}
