//! Choosing the loops of a tree that go to several threads.

use std::rc::Rc;

use super::Search;
use crate::schedule::arrangement::{Loop, Tree, Volume};

/// The cycles of work that are worth waking threads for: some ten times what that takes.
const MIN_CYCLES: f64 = 60_000.0;
/// A loop with fewer trips at the smaller scale shares its work out badly, so one inside it comes first.
const EVEN_TRIPS: f64 = 4.0;

impl Search<'_> {
    /// The tree with threads at its outermost parallel loops, or else at wavefronts of its tiles.
    /// `None` if it has neither with enough work.
    pub(super) fn threaded(&self, tree: &Rc<Tree>, path: &[Loop]) -> Option<Rc<Tree>> {
        let (own, body) = match &**tree {
            Tree::Sequence(parts) => {
                let new = Vec::from_iter(parts.iter().map(|part| self.threaded(part, path)));
                new.iter().any(Option::is_some).then_some(())?;
                let parts =
                    new.into_iter().zip(parts).map(|(new, old)| new.unwrap_or_else(|| old.clone()));
                return Some(Tree::sequence(parts.collect()));
            }
            Tree::Loop(own, body) => (own, body),
            _ => return None,
        };
        let (leader, inside) =
            (self.leader(&tree.statements(), path), [path, std::slice::from_ref(own)].concat());
        let volume = self.volume(tree, path, leader, None)?;
        let trips = self.trips(leader, path, own);
        let here = || {
            (!own.carried.any && trips > 1.0).then(|| Rc::new(Tree::Threads(volume, tree.clone())))
        };
        if trips >= EVEN_TRIPS || !self.tuning.thresholds() {
            let inner = || Some(Rc::new(Tree::Loop(own.clone(), self.threaded(body, &inside)?)));
            return here().or_else(|| self.wavefront(tree, path, leader)).or_else(inner);
        }
        let inner = self.threaded(body, &inside).map(|body| Rc::new(Tree::Loop(own.clone(), body)));
        inner.or_else(here).or_else(|| self.wavefront(tree, path, leader))
    }

    /// Whether a nest's outermost loop is parallel, and has enough iterations.
    pub(super) fn shares_out(&self, tree: &Tree) -> bool {
        let Tree::Loop(own, _) = tree else { return false };
        !own.carried.any && self.trips(self.leader(&tree.statements(), &[]), &[], own) >= EVEN_TRIPS
    }

    /// Those of a loop inside `path`, at the smaller scale.
    fn trips(&self, statement: usize, path: &[Loop], own: &Loop) -> f64 {
        let count = |path: &[Loop]| {
            self.model.spans(statement, path, &self.sizes[0]).iter().product::<f64>()
        };
        count(path) / count(&[path, std::slice::from_ref(own)].concat())
    }

    /// A wavefront over two loops of tiles that both carry dependences: the last two of a band, or the
    /// first two around register tiles.
    fn wavefront(&self, tree: &Rc<Tree>, path: &[Loop], leader: usize) -> Option<Rc<Tree>> {
        let ([outer, inner], body) = tree.two_loops()?;
        let is_last = !matches!(**body, Tree::Loop(Loop { tile: Some(_), .. }, _))
            || body.any(&|part| matches!(part, Tree::Panels(_)));
        let is_front = [outer, inner].iter().all(|own| own.tile.is_some() && own.carried.any);
        let volume =
            self.volume(tree, path, leader, Some(inner)).filter(|_| is_last && is_front)?;
        Some(Rc::new(Tree::Wavefront(volume, tree.clone())))
    }

    /// The instances that one run of a tree needs for [`MIN_CYCLES`]; `None` if it never has them. In a
    /// wavefront, one run has one tile along the loop `across`.
    fn volume(
        &self,
        tree: &Rc<Tree>,
        path: &[Loop],
        statement: usize,
        across: Option<&Loop>,
    ) -> Option<Volume> {
        let mut volume = Volume { statement, factors: Vec::new(), least: 0 };
        if !self.tuning.thresholds() {
            return Some(volume);
        }
        let instances = |path: &[Loop]| {
            self.model.spans(statement, path, &self.sizes[1]).iter().product::<f64>()
        };
        let each = self.model.cycles(&Tree::inside(path, tree.clone()), &self.sizes[1], false)
            / instances(&[]);
        let path = Vec::from_iter(path.iter().chain(across).cloned());
        for axis in self.free_axes(statement, &path) {
            let tiles = path
                .iter()
                .filter(|own| own.axis(statement) == Some(axis))
                .filter_map(|own| own.tile);
            volume.factors.push((axis, tiles.min().map_or(u64::MAX, u64::from)));
        }
        volume.least = (MIN_CYCLES / each).ceil() as u64;
        (instances(&path) >= volume.least as f64).then_some(volume)
    }
}
