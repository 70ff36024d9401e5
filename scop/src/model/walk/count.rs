//! Walks a loop, and finds the iterations that run.
//!
//! The body is walked for every iteration within the loop's [bounds](super::bounds), as if it were
//! reached. That shows where control stops. The iterations that run are those up to the first stop.

use std::cell::OnceCell;

use isl_safe::{DimType, Map, PwAff, Set, Space};

use super::bounds::Bounds;
use super::join::arrive_in;
use super::{Walker, taken};
use crate::ir::Block;
use crate::model::strategy::Detail;
use crate::presburger::{Var, merge_pieces, tidy};
use crate::rejection::Cause;
use crate::scev::{DomainId, Inexactness, Last, LoopEntry, Outcome, TripCount};

/// A minimum over divisions of large numbers may use this part of the budget. Its operations can
/// take a hundred times as long as others.
const SLOW_SHARE: u64 = 16;

impl Walker<'_, '_> {
    /// Walks the loop at `header`, which is entered at `entry`, and those inside it.
    pub(super) fn walk_loop(&mut self, header: Block, entry: DomainId) -> Outcome<()> {
        let (f, forest) = (self.ev.f, self.ev.info.forest);
        self.ev.domains.pieces(entry)?;
        let (any_iteration, counter) = self.ev.domains.iterate(entry, header);
        let entered = LoopEntry { entry, any_iteration };
        self.ev.control.enter_loop(header, entered);
        let bounds = self.bounds(header, entered, counter)?;
        let endless_inner = self.walk_body(header, &bounds)?;

        let exits = forest.exits(f, header);
        let mut stops = endless_inner.clone();
        for &edge in exits.iter().filter(|edge| !bounds.exits.contains(edge)) {
            let at = taken(self.ev, edge, Some(header))?;
            stops.extend((!self.ev.domains.is_empty(at)?).then_some(at));
        }
        let (last, inexact) = self.first_stop(header, entered, counter, &bounds, &stops)?;

        let own = inexact.map(|cause| self.ev.domains.new_inexactness(cause));
        let inherited = own.or(self.ev.domains[entry].inexact);
        if let Some(inherited) = inherited {
            self.ev.domains.mark_loop_inexact(forest, any_iteration, inherited);
        }
        let endless = self.endless(entry, last.as_ref(), bounds.last.is_some(), &endless_inner)?;
        let surely_endless = endless.as_ref().is_none_or(|(_, inexact)| inexact.is_none());
        let endless = endless
            .map(|(points, inexact)| self.ev.domains.part(entry, points, inexact.or(inherited)));
        // Where data has a say in whether an inner loop runs for ever, it is taken not to.
        let taken_to_end = self.nest != Some(header)
            && endless.is_some_and(|at| self.ev.domains[at].inexact.is_some());
        let is_live = |exit: &&_| !self.ev.domains[self.ev.control[**exit]].is_known_empty();
        let count = TripCount {
            entry,
            last,
            inexact,
            endless,
            surely_endless,
            taken_to_end,
            sole_exit: exits.iter().filter(is_live).count() == 1
                && (endless.is_none() || taken_to_end),
            closed_form: bounds.closed_form && exits.len() == 1 && bounds.exits.len() == 1,
            exits,
            last_expr: OnceCell::new(),
        };
        self.ev.control.finish_loop(header, count);
        Ok(())
    }

    /// Walks the nodes of a loop within its bounds. Returns where inner loops do not end.
    fn walk_body(&mut self, header: Block, bounds: &Bounds) -> Outcome<Vec<DomainId>> {
        let (forest, detail) = (self.ev.info.forest, self.strategy.detail());
        let mut endless = Vec::new();
        for &node in forest.nodes(Some(header)) {
            let at = match node == header {
                true => bounds.header,
                false => arrive_in(detail, self.ev, node, Some(header), Some(header))?,
            };
            if node != header && forest.headed_by(node).is_some() {
                self.walk_loop(node, at)?;
                let count = self.ev.control.finished(node)?;
                endless.extend(count.endless.filter(|_| !count.taken_to_end));
                continue;
            }
            self.visit(node, at)?;
            if detail >= Detail::Coarse && bounds.exits.iter().all(|exit| exit.source() != node) {
                self.coarsen_edges(header, node)?;
            }
        }
        Ok(endless)
    }

    /// Takes `{ [outer, j] : exists i < j : [outer, i] in stops }` from the loop's domains. Returns
    /// the last iteration, and why an earlier one may be the last.
    fn first_stop(
        &mut self,
        header: Block,
        entered: LoopEntry,
        counter: Var,
        bounds: &Bounds,
        stops: &[DomainId],
    ) -> Outcome<(Option<Last>, Option<Cause>)> {
        let by_bounds = bounds.last.clone().map(Last::Expr);
        if stops.is_empty() {
            return Ok((by_bounds, None));
        }
        let reached = self.ev.domains.points(bounds.header)?;
        let dims = self.ev.domains[bounds.header].dims;
        let inexact_stops =
            stops.iter().filter_map(|&at| Some((at, self.ev.domains[at].inexact?.cause)));
        let mut inexact_stops: Vec<_> = inexact_stops.collect();
        // A reason that more work would not remove is the one to give.
        inexact_stops.sort_by_key(|(_, cause)| cause.is_cost());
        if self.strategy.detail() >= Detail::Coarse
            && let Some(&(_, cause)) = inexact_stops.first()
        {
            return Ok((by_bounds, Some(cause)));
        }
        let mut going_on = None;
        // Where control surely stops: at the stops, or else wherever no back edge may be taken.
        let sure = if inexact_stops.is_empty() {
            self.ev.domains.union(stops)?
        } else {
            let mut back = Vec::new();
            for &edge in self.ev.info.back_edges(header) {
                back.push(taken(self.ev, edge, Some(header))?);
            }
            reached.clone().subtract(going_on.insert(self.ev.domains.union(&back)?).clone())?
        };
        let mut last = by_bounds;
        if !sure.is_empty()? {
            // An iteration within the bounds has only such before it, so a stop need not repeat
            // them.
            let sure = tidy(sure.gist(reached.clone())?)?;
            let sure = self.ev.domains.isl().constrain(sure, &[counter.into()], dims)?;
            let beyond = tidy(sure.clone().apply(later(sure.space()?, dims)?)?)?;
            if !beyond.is_disjoint(&reached)? {
                let run = tidy(reached.clone().subtract(beyond)?)?;
                let run = tidy(run.gist(reached)?)?;
                self.ev.domains.narrow_loop(self.ev.info.forest, entered.any_iteration, &run)?;
            }
            let laborious = self.ev.domains.has_large_constants() && sure.involves_locals()?;
            let budget =
                if laborious { self.strategy.options().budget / SLOW_SHARE } else { u64::MAX };
            let ctx = self.ev.domains.symbols().ctx();
            let mut first = ctx.with_budget(budget, || least_last_counter(sure, dims))?;
            if let Some(bound) = &bounds.last {
                first = first.union_min(self.ev.domains.isl().function(bound, dims - 1)?)?;
            }
            let first = first.intersect_domain(self.ev.domains.points(entered.entry)?)?;
            last = Some(Last::Function(merge_pieces(first.coalesce()?)?));
        }
        // An inexact stop matters only where the loop might also go on.
        for (at, cause) in inexact_stops {
            let points = self.ev.domains.points(at)?;
            let both = going_on.iter().try_fold(points, |all, set| all.intersect(set.clone()))?;
            if !self.ev.domains.is_impossible(both)? {
                return Ok((last, Some(cause)));
            }
        }
        Ok((last, None))
    }

    /// The part of `entry` where the loop has no last iteration, or stops in an `inner` loop that
    /// has none, and why control may come out there all the same.
    fn endless(
        &mut self,
        entry: DomainId,
        last: Option<&Last>,
        bounded: bool,
        inner: &[DomainId],
    ) -> Outcome<Option<(Set, Option<Inexactness>)>> {
        let mut parts = Vec::new();
        if !bounded {
            let mut points = self.ev.domains.points(entry)?;
            if let Some(Last::Function(last)) = last {
                points = tidy(points.subtract(last.clone().domain()?)?)?;
            }
            parts.push(self.ev.domains.part(entry, points, None));
        }
        for &at in inner {
            parts.push(self.ev.domains.project(at, entry)?);
        }
        let mut live = Vec::new();
        for at in parts {
            live.extend((!self.ev.domains.is_empty(at)?).then_some(at));
        }
        if live.is_empty() {
            return Ok(None);
        }
        let inexact = live.iter().find_map(|&at| self.ev.domains[at].inexact);
        let points = self.ev.domains.union(&live)?;
        Ok(Some((points, inexact)))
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
