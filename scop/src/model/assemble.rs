//! Turns the domains and counts of a walked node into statements and loops.

use isl_safe::{PwAff, Set};
use rustc_hash::FxHashMap;

use super::polish::{Effort, Polisher, needs_context};
use super::{Loop, Statement};
use crate::ir::Block;
use crate::presburger::Names;
use crate::presburger::small::{Polyhedron, merge};
use crate::rejection::{Cause, Reason};
use crate::scev::{DomainId, Evaluator, Last, Outcome, TripCount, inductions};

/// The results for some nodes.
#[derive(Default)]
pub(super) struct Parts {
    pub statements: Vec<Statement>,
    pub loops: Vec<Loop>,
    /// The loops that are not exact.
    pub inexact: Vec<(Block, Cause)>,
}

impl Parts {
    pub fn append(&mut self, later: Self) {
        self.statements.extend(later.statements);
        self.loops.extend(later.loops);
        self.inexact.extend(later.inexact);
    }
}

pub(super) struct Assembler<'e> {
    pub ev: Evaluator<'e>,
    pub names: &'e mut Names,
    pub polisher: &'e mut Polisher,
    /// Each domain's points in their final form.
    pub polished: FxHashMap<DomainId, Set>,
}

impl Assembler<'_> {
    /// The statements and loops of `blocks`. A block that has a set in `patched` gets that as its
    /// domain, and is not exact if it is among those whose set is `too_large`.
    pub fn assemble(
        &mut self,
        blocks: &[Block],
        patched: &FxHashMap<Block, Set>,
        too_large: &[Block],
        effort: Effort,
    ) -> Outcome<Parts> {
        let (f, info) = (self.ev.f, self.ev.info);
        let mut parts = Parts::default();
        for &block in blocks {
            let at = self.ev.control[block];
            let inexact = self.ev.domains[at].inexact.map(|inexact| inexact.cause);
            // What never runs is exact, whatever decides on the way.
            let vacuous = inexact.is_some() && self.ev.domains.is_empty(at)?;
            let domain = match patched.get(&block) {
                Some(set) => self.polisher.set(&self.ev.domains, set.clone(), false, effort)?,
                None => self.points(at, effort)?,
            };
            let patch_is_off =
                too_large.contains(&block).then(|| Reason::PatchInexact.at_loop(block));
            let inexact = inexact.filter(|_| !vacuous).or(patch_is_off);
            let name = self.names.prefixed("Stmt_", f.block_name(block));
            let innermost = self.ev.invariance.scope_of(block);
            let around = std::iter::successors(innermost, |&header| info.parent_loop(header));
            let mut loops: Vec<Block> = around.take(self.ev.domains[at].dims).collect();
            loops.reverse();
            if let Some((&header, outer)) = loops.split_last().filter(|(last, _)| **last == block) {
                let count = self.ev.control.finished(header)?;
                let uncounted = count.inexact.filter(|_| !vacuous);
                let counted = uncounted.or(patch_is_off).is_none();
                let found = self.assemble_loop(header, outer, &count, counted, effort)?;
                let cause = uncounted.or(inexact);
                parts.loops.push(Loop { exact: cause.is_none(), ..found });
                parts.inexact.extend(cause.map(|cause| (header, cause)));
            }
            parts.statements.push(Statement {
                block,
                tag: f.block_tag(block),
                domain: domain.clone().set_tuple_name(&name)?,
                points: domain,
                name,
                exact: inexact.is_none(),
                loops,
                accesses: Vec::new(),
                values: Vec::new(),
            });
        }
        Ok(parts)
    }

    /// The loop at `header`, which lies in the `outer` ones. `counted` says that `count` is exact.
    fn assemble_loop(
        &mut self,
        header: Block,
        outer: &[Block],
        count: &TripCount,
        counted: bool,
        effort: Effort,
    ) -> Outcome<Loop> {
        let (info, depth) = (self.ev.info, outer.len());
        let sure = counted && count.surely_endless;
        let leaves = |block| count.exits.iter().any(|exit| exit.source() == block);
        let rotated = info.back_edges(header).iter().all(|edge| leaves(edge.source()));
        let entered = self.points(count.entry, effort)?;
        let nowhere = Set::empty(entered.space()?)?;
        let plain = self.plain_count(count, depth, effort)?;
        let unbounded = match count.endless {
            Some(endless) if sure => Some(self.points(endless, effort)?),
            _ => sure.then(|| nowhere.clone()),
        };
        let domains = &mut self.ev.domains;
        let mut bound = match count.last.clone() {
            _ if plain.is_some() => None,
            Some(Last::Expr(last)) => Some(
                domains.isl().function(&(last + 1), depth)?.intersect_domain(entered.clone())?,
            ),
            Some(Last::Function(last)) => {
                let trips = last.add_constant_val(domains.symbols().val(&1.into())?)?;
                Some(trips.intersect_domain(entered.clone())?)
            }
            // It never ends, so its count is defined nowhere.
            None if counted => {
                Some(nowhere.clone().indicator_function()?.intersect_domain(nowhere)?)
            }
            None => None,
        };
        if let Some(endless) = count.endless.filter(|_| sure) {
            let endless = domains.points(endless)?;
            bound = bound.map(|bound| bound.subtract_domain(endless)).transpose()?;
        }
        let polished = bound.map(|bound| self.polisher.function(domains, bound, effort));
        Ok(Loop {
            header,
            tag: info.function.block_tag(header),
            parent: outer.last().copied(),
            depth,
            exact: counted,
            counted,
            rotated,
            never_valid: false,
            bound: plain.or(polished.transpose()?),
            // The region's own takes its place once all parameters are known.
            context: entered.clone(),
            entered,
            unbounded,
            dead_exits: Vec::new(),
            inductions: inductions(info, self.ev.invariance, header),
            closed_forms: Vec::new(),
        })
    }

    /// The final form of a count on a polyhedron, if it is a plain sum or has one minimum. There is nothing
    /// to simplify in a sum without equalities or the bounds of types.
    fn plain_count(
        &mut self,
        count: &TripCount,
        depth: usize,
        effort: Effort,
    ) -> Outcome<Option<PwAff>> {
        let (Some(Last::Expr(last)), None) = (&count.last, count.endless) else { return Ok(None) };
        let Some(Ok([entered])) = self.simplified(count.entry)?.map(<[_; 1]>::try_from) else {
            return Ok(None);
        };
        let (domains, trips) = (&mut self.ev.domains, last.clone() + 1);
        if entered.has_equalities() {
            return Ok(None);
        }
        if let Some(cases) = domains.isl().cases_on(&trips, &entered, depth)? {
            return self.polisher.function(domains, cases, effort).map(Some);
        }
        let sum = domains.isl().function_on(&trips, entered, Some(depth))?;
        let Some(sum) = sum.filter(|_| !domains.has_large_constants()) else { return Ok(None) };
        self.polisher.note_parameters(sum.space()?)?;
        Ok(Some(sum))
    }

    /// A domain's points in their final form, if they are polyhedra in which the context has nothing
    /// to remove.
    fn simplified(&mut self, at: DomainId) -> Outcome<Option<Vec<Polyhedron>>> {
        let domains = &mut self.ev.domains;
        let Some(pieces) = domains.pieces(at)? else { return Ok(None) };
        Ok(match &pieces[..] {
            _ if domains[at].is_known_empty() => Some(Vec::new()),
            _ if needs_context(domains, domains[at].plain, pieces.len()) => None,
            [only] => merge(vec![only.clone()]).ok(),
            merged => Some(merged.to_vec()),
        })
    }

    /// Notes the exits of each loop that are never taken. An inexact domain is too large, so it proves
    /// that as well.
    pub fn find_dead_exits(&mut self, loops: &mut [Loop]) -> Outcome<()> {
        for found in loops {
            for &exit in &self.ev.control.finished(found.header)?.exits {
                let at = self.ev.control[exit];
                found.dead_exits.extend(self.ev.domains.is_empty(at)?.then_some(exit));
            }
        }
        Ok(())
    }

    /// A domain's points in their final form.
    fn points(&mut self, at: DomainId, effort: Effort) -> Outcome<Set> {
        if let Some(set) = self.polished.get(&at) {
            return Ok(set.clone());
        }
        if let Some(points) = self.simplified(at)? {
            let dims = self.ev.domains[at].dims;
            let set = self.ev.domains.set_of(points, Some(dims))?;
            self.polisher.note_parameters(set.space()?)?;
            self.polished.insert(at, set.clone());
            return Ok(set);
        }
        let domains = &mut self.ev.domains;
        let mut points = domains.points(at)?;
        if domains[at].is_known_empty() {
            points = Set::empty(points.space()?)?;
        }
        let set = self.polisher.set(domains, points, domains[at].plain, effort)?;
        self.polished.insert(at, set.clone());
        Ok(set)
    }

    pub fn into_polished(self) -> FxHashMap<DomainId, Set> {
        self.polished
    }
}
