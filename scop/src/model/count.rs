//! Walks a loop, and finds the iterations that run.
//!
//! The body is walked for every iteration within the loop's [bounds](super::bounds), as if it were
//! reached. That shows where control stops. The iterations that run are those up to the first stop.

use isl_safe::{DimType, Map, PwAff, Set, Space};

use super::Cause;
use super::bounds::Bounds;
use super::region::Region;
use crate::affine::{DomainId, Last, LinExpr, LoopState, Outcome, merge_pieces, tidy};
use crate::ir::Block;
use crate::ir::cfg::Edge;

/// A minimum over divisions of large numbers may use this part of the budget. Its operations can
/// take a hundred times as long as others.
const SLOW_SHARE: u64 = 16;

/// What is known of a loop that has been walked.
pub(super) struct Count {
    pub entry: DomainId,
    pub exits: Vec<Edge>,
    /// The last iteration; with a doubt, the last that may run.
    pub last: Option<Last>,
    /// Why control may stop before that.
    pub inexact: Option<Cause>,
    /// The part of `entry` from which control may never come out.
    pub endless: Option<DomainId>,
    /// Whether it does not come out anywhere in that part.
    pub surely_endless: bool,
    pub closed_form: bool,
}

impl Region<'_> {
    /// Walks the loop at `header`, which is entered at `entry`, and those inside it.
    pub fn walk_loop(&mut self, header: Block, entry: DomainId) -> Outcome<()> {
        let (f, forest) = (self.ev.f, self.ev.forest);
        self.ev.points(entry)?;
        let (any_iteration, counter) = self.ev.iterate(entry, header);
        let state =
            LoopState { entry, any_iteration, finished: false, last: None, sole_exit: false };
        self.ev.loops.insert(header, state.clone());
        let bounds = self.bounds(header, &counter)?;
        self.visit(header, bounds.header)?;
        let mut endless_inner = Vec::new();
        for &node in &forest.nodes(Some(header))[1..] {
            let at = self.arrive(node, Some(header), Some(header))?;
            if forest.headed_by(node).is_some() {
                self.walk_loop(node, at)?;
                endless_inner.extend(self.counts[&node].endless);
            } else {
                self.visit(node, at)?;
            }
        }
        let exits = forest.exits(f, header);
        let mut stops = endless_inner.clone();
        for &edge in exits.iter().filter(|edge| !bounds.exits.contains(edge)) {
            let at = self.lifted(edge, Some(header))?;
            stops.extend((!self.ev.is_empty(at)?).then_some(at));
        }
        let (last, inexact) = self.first_stop(header, &counter, &bounds, &stops)?;
        let mut count = Count {
            entry,
            exits,
            last,
            inexact,
            endless: None,
            surely_endless: true,
            closed_form: false,
        };
        let outer_doubt =
            inexact.map(|cause| self.ev.domains.inexact(cause)).or(self.ev.domains[entry].inexact);
        for domain in self.ev.places_in(header) {
            domain.inexact = domain.inexact.or(outer_doubt);
        }
        count.endless = self.endless(&count, bounds.last.is_some(), &endless_inner)?;
        if let Some(endless) = count.endless {
            count.surely_endless = self.ev.domains[endless].inexact.is_none();
            self.ev.domains[endless].inexact = self.ev.domains[endless].inexact.or(outer_doubt);
        }
        let live = count.exits.iter().filter(|edge| !self.ev.domains[self.ev.edges[*edge]].empty);
        let sole_exit = live.count() == 1 && count.endless.is_none();
        count.closed_form = bounds.closed_form && count.exits.len() == 1 && bounds.exits.len() == 1;
        let last = count.last.clone().filter(|_| inexact.is_none());
        self.ev.loops.insert(header, LoopState { finished: true, last, sole_exit, ..state });
        self.counts.insert(header, count);
        Ok(())
    }

    /// Cuts the loop's domains off after the first of `stops`. Returns the last iteration, and why
    /// an earlier one may be the last.
    fn first_stop(
        &mut self,
        header: Block,
        counter: &LinExpr,
        bounds: &Bounds,
        stops: &[DomainId],
    ) -> Outcome<(Option<Last>, Option<Cause>)> {
        let by_bounds = bounds.last.clone().map(Last::Form);
        if stops.is_empty() {
            return Ok((by_bounds, None));
        }
        let reached = self.ev.points(bounds.header)?;
        let dims = self.ev.domains[bounds.header].dims;
        let doubtful =
            stops.iter().filter_map(|&at| Some((at, self.ev.domains[at].inexact?.cause)));
        let doubtful: Vec<_> = doubtful.collect();
        let mut going_on = None;
        let sure = if doubtful.is_empty() {
            self.union(stops)?
        } else {
            let mut back = Vec::new();
            for &edge in
                self.ev.forest.headed_by(header).map_or(&[][..], |found| found.back_edges())
            {
                back.push(self.lifted(edge, Some(header))?);
            }
            reached.clone().subtract(going_on.insert(self.union(&back)?).clone())?
        };
        let mut last = by_bounds;
        if !sure.is_empty()? {
            // An iteration within the bounds has only such before it, so a stop need not repeat them.
            let sure = tidy(sure.gist(reached.clone())?)?;
            let sure = self.ev.isl.constrain(sure, std::slice::from_ref(counter), dims)?;
            let beyond = tidy(sure.clone().apply(later(sure.space()?, dims)?)?)?;
            if !beyond.is_disjoint(&reached)? {
                let run = tidy(reached.clone().subtract(beyond)?)?;
                self.ev.narrow_places(header, &tidy(run.gist(reached)?)?)?;
            }
            let laborious = self.ev.isl.wide && sure.involves_locals()?;
            let budget = if laborious { self.options.budget / SLOW_SHARE } else { u64::MAX };
            let mut first =
                self.ev.isl.ctx.with_budget(budget, || least_last_counter(sure, dims))?;
            if let Some(bound) = &bounds.last {
                first = first.union_min(self.ev.isl.function(bound, dims - 1)?)?;
            }
            let first = first.intersect_domain(self.ev.points(self.ev.loops[&header].entry)?)?;
            last = Some(Last::Function(merge_pieces(first.coalesce()?)?));
        }
        // A stop that is in doubt matters only where the loop might also go on.
        for (at, cause) in doubtful {
            let points = self.ev.points(at)?;
            let both = going_on.iter().try_fold(points, |all, set| all.intersect(set.clone()))?;
            if !self.ev.isl.is_impossible(both)? {
                return Ok((last, Some(cause)));
            }
        }
        Ok((last, None))
    }

    /// Where the loop has no last iteration, or stops in an inner loop that has none.
    fn endless(
        &mut self,
        count: &Count,
        bounded: bool,
        inner: &[DomainId],
    ) -> Outcome<Option<DomainId>> {
        let mut parts = Vec::new();
        if !bounded {
            let mut points = self.ev.points(count.entry)?;
            if let Some(Last::Function(last)) = &count.last {
                points = tidy(points.subtract(last.clone().domain()?)?)?;
            }
            parts.push(self.ev.domains.part(count.entry, points, None));
        }
        for &at in inner {
            parts.push(self.ev.project(at, count.entry)?);
        }
        let mut live = Vec::new();
        for at in parts {
            live.extend((!self.ev.is_empty(at)?).then_some(at));
        }
        if live.is_empty() {
            return Ok(None);
        }
        let inexact = live.iter().find_map(|&at| self.ev.domains[at].inexact);
        let points = self.union(&live)?;
        Ok(Some(self.ev.domains.part(count.entry, points, inexact)))
    }
}

/// `{ [outer, i] -> [outer, j] : j > i }`, for a space of `dims` counters.
fn later(space: Space, dims: usize) -> isl_safe::Result<Map> {
    let same = |map: Map, at| map.equate(DimType::In, at, DimType::Out, at);
    let map = (0..dims - 1).try_fold(Map::universe(space.map_from_set()?)?, same)?;
    map.order_lt(DimType::In, dims - 1, DimType::Out, dims - 1)
}

/// `{ [outer] -> min i : [outer, i] in set }`, for a set of `dims` counters.
fn least_last_counter(set: Set, dims: usize) -> isl_safe::Result<PwAff> {
    let by_outer = Map::from_range(set)?.move_dims(DimType::In, 0, DimType::Out, 0, dims - 1)?;
    by_outer.lexmin_pw_multi_aff()?.pw_aff(0)
}
