//! Finding a permutable band for some statements: loops along which no dependence runs backwards, so
//! that they can take any order and be tiled.
//!
//! Pluto solves an integer program for each of them. Here the deepest statement offers its axes, each
//! other statement matches one of its own to that, and shortest paths give the shifts. If there are
//! none, small multiples of the outer dimensions are added. For a stencil with two statements that
//! gives `t`, and `2t + i` with the second one shifted by 1.

use std::rc::Rc;

use isl_safe::Result;

use super::Search;
use crate::schedule::affine::Affine;
use crate::schedule::arrangement::{Dimension, Loop, Member};
use crate::schedule::cost::Profile;
use crate::schedule::distances::EdgeId;

/// The multiples of outer dimensions that are tried. Two statements of reach 1 need 2.
const SKEWS: [i64; 4] = [1, 2, 3, 4];
/// How many matchings of axes are tried for one dimension.
const MAX_MATCHINGS: u32 = 24;

type Members = Vec<Option<Member>>;

impl Search<'_> {
    /// The axes of a statement that no loop of `path` has fixed.
    pub(super) fn free_axes(&self, statement: usize, path: &[Loop]) -> Vec<usize> {
        let is_fixed =
            |axis| path.iter().any(|own| own.tile.is_none() && own.axis(statement) == Some(axis));
        (0..self.model.profiles[statement].depth()).filter(|&axis| !is_fixed(axis)).collect()
    }

    /// The first statement with the most free axes.
    pub(super) fn leader(&self, group: &[usize], path: &[Loop]) -> usize {
        let free = |&statement: &usize| self.free_axes(statement, path).len();
        group.iter().copied().rev().max_by_key(free).unwrap_or(0)
    }

    /// A band under which each of the `live` edges has a distance of at least 0.
    pub(super) fn band(
        &self,
        group: &[usize],
        live: &[EdgeId],
        path: &[Loop],
    ) -> Result<Vec<Rc<Dimension>>> {
        let (leader, mut band) = (self.leader(group, path), Vec::new());
        let edges =
            Vec::from_iter(live.iter().filter_map(|&id| Some((id, self.distances.ordered(id)?))));
        for axis in self.free_axes(leader, path) {
            let mut members = vec![None; self.model.profiles.len()];
            members[leader] = Some(own_axis(&self.model.profiles[leader], axis));
            let others = Vec::from_iter(group.iter().copied().filter(|&own| own != leader));
            let mut matching = Matching {
                search: self,
                edges: &edges,
                band: &band,
                path,
                leader,
                axis,
                left: MAX_MATCHINGS,
            };
            if let Some((members, is_skewed)) = matching.complete(&mut members, &others)? {
                let header = self.model.profiles[leader].loops[axis];
                band.push(Rc::new(Dimension { members, header, is_skewed }));
            }
        }
        Ok(band)
    }
}

pub(super) fn own_axis(profile: &Profile, axis: usize) -> Member {
    Member { function: profile.axes[axis].clone(), axis: Some(axis) }
}

/// The search for one dimension.
struct Matching<'m> {
    search: &'m Search<'m>,
    edges: &'m [(EdgeId, (usize, usize))],
    band: &'m [Rc<Dimension>],
    path: &'m [Loop],
    leader: usize,
    axis: usize,
    left: u32,
}

impl Matching<'_> {
    /// Gives the `others` members too. Returns all with their shifts, and whether they are skewed.
    fn complete(
        &mut self,
        members: &mut Members,
        others: &[usize],
    ) -> Result<Option<(Members, bool)>> {
        let Some((&next, rest)) = others.split_first() else { return self.legal(members) };
        for option in self.options(next) {
            members[next] = Some(option);
            if self.left == 0 {
                break;
            }
            // What fails for some of the statements fails for all.
            if !rest.is_empty() && self.legal(members)?.is_none() {
                continue;
            }
            if let Some(found) = self.complete(members, rest)? {
                return Ok(Some(found));
            }
        }
        members[next] = None;
        Ok(None)
    }

    /// What a statement could be ordered by, the likeliest first.
    fn options(&self, statement: usize) -> Vec<Member> {
        let profiles = &self.search.model.profiles;
        let (own, leader) = (&profiles[statement], &profiles[self.leader]);
        let mut free = self.search.free_axes(statement, self.path);
        let is_used = |axis| {
            self.band.iter().flat_map(|dim| &dim.members[statement]).any(|m| m.axis == Some(axis))
        };
        free.retain(|&axis| !is_used(axis));
        let is_shared = |axis: usize| leader.loops.get(axis) == Some(&own.loops[axis]);
        if free.contains(&self.axis) && is_shared(self.axis) {
            return vec![own_axis(own, self.axis)];
        }
        // A loop that both stand in waits for its own turn.
        let waiting = self.search.free_axes(self.leader, self.path);
        free.retain(|&axis| !(is_shared(axis) && axis > self.axis && waiting.contains(&axis)));
        free.sort_by_key(|&axis| -affinity((leader, self.axis), (own, axis)));
        let standing = own.axes.iter().rev().cloned().chain([Affine::zero(own.depth())]);
        let standing = standing.map(|function| Member { function, axis: None });
        free.into_iter().map(|axis| own_axis(own, axis)).chain(standing).collect()
    }

    /// The members, skewed and shifted as little as their edges need.
    fn legal(&mut self, members: &Members) -> Result<Option<(Members, bool)>> {
        if let Some(shifted) = self.shifted(members.clone())? {
            return Ok(Some((shifted, false)));
        }
        let sums = [1, self.band.len()].map(|count| &self.band[..count.min(self.band.len())]);
        for factor in SKEWS.into_iter().filter(|_| !self.band.is_empty()) {
            for outer in sums {
                let mut skewed = members.clone();
                for dimension in outer {
                    for (own, outer) in skewed.iter_mut().zip(&dimension.members) {
                        if let (Some(own), Some(outer)) = (own, outer) {
                            own.function = own.function.clone().plus(factor, &outer.function);
                        }
                    }
                }
                if let Some(shifted) = self.shifted(skewed)? {
                    return Ok(Some((shifted, true)));
                }
            }
        }
        self.left = self.left.saturating_sub(1);
        Ok(None)
    }

    /// Adds to each member the least constant that makes all distances at least 0, by Bellman and Ford.
    fn shifted(&self, mut members: Members) -> Result<Option<Members>> {
        let mut bounds = Vec::new();
        for &(edge, (source, sink)) in self.edges {
            let (Some(from), Some(to)) = (&members[source], &members[sink]) else { continue };
            match self.search.distances.least(edge, &from.function, &to.function)? {
                Some(least) if source != sink || least >= 0 => bounds.push((source, sink, least)),
                _ => return Ok(None),
            }
        }
        let mut shifts = vec![0; members.len()];
        for _ in 0..=members.len() {
            let before = shifts.clone();
            for &(source, sink, least) in &bounds {
                shifts[sink] = shifts[sink].max(shifts[source] - least);
            }
            if shifts == before {
                for (member, shift) in members.iter_mut().zip(&shifts) {
                    member
                        .iter_mut()
                        .for_each(|own| own.function.constant += shift - shifts[self.leader]);
                }
                return Ok(Some(members));
            }
        }
        Ok(None)
    }
}

/// How many pairs of references to one array have the two axes in the same subscript.
fn affinity((a, a_axis): (&Profile, usize), (b, b_axis): (&Profile, usize)) -> i32 {
    let mut count = 0;
    for first in &a.references {
        for second in b.references.iter().filter(|own| own.location == first.location) {
            let rows = first.rows.iter().zip(&second.rows).chain([(&first.within, &second.within)]);
            count += rows.filter(|(x, y)| x.0[a_axis] != 0.0 && x.0[a_axis] == y.0[b_axis]).count()
                as i32;
        }
    }
    count
}
