//! The patch's domains for a nest that has been walked, and how they differ from what runs.

use isl_safe::Set;
use rustc_hash::FxHashMap;

use super::flow::entering;
use super::region::{Draft, Region};
use super::{Reason, patch};
use crate::affine::{DomainId, Last, LinExpr, Outcome, Reading, VarKind, tidy, widen};
use crate::ir::{Block, Op, Value};

impl Region<'_> {
    /// Each block's set: the bounds of the loops around it, within the conditions of the branches
    /// that lead to it. A branch that leaves a loop adds no condition.
    pub fn patched_domains(&mut self, blocks: &[Block]) -> Outcome<FxHashMap<Block, Set>> {
        let (f, forest, nest) = (self.ev.f, self.ev.forest, blocks[0]);
        let [mut bounds, mut guards, mut entries, mut domains] =
            [(); 4].map(|()| FxHashMap::default());
        for &block in blocks {
            let dims = self.ev.domains[self.ev.blocks[&block]].dims;
            let scope = self.ev.scope_of(block).unwrap_or(nest);
            let parent = forest.headed_by(block).and_then(|found| found.parent());
            let mut guard = None;
            if block == nest {
                guard = Some(self.ev.points(self.counts[&nest].entry)?);
            }
            for edge in entering(f, forest, block).into_iter().filter(|_| block != nest) {
                let level = if block == scope { parent } else { Some(scope) };
                let source = super::flow::node_of(forest, level, edge.source());
                let exits = |header| f.successors(source).any(|to| !forest.contains(header, to));
                let way: Set = if Some(source) != level && entries.contains_key(&source) {
                    Set::clone(&entries[&source])
                } else if level.is_some_and(exits) {
                    Set::clone(&guards[&source])
                } else {
                    let dims = dims - usize::from(block == scope);
                    self.ev.within(Set::clone(&guards[&source]), &self.sides[&edge], dims)?
                };
                guard = Some(guard.into_iter().try_fold(way, Set::union)?);
            }
            let guard = tidy(guard.ok_or(Reason::Irreducible.at_loop(block))?)?;
            if block == scope {
                let outer = match parent.filter(|_| block != nest) {
                    Some(parent) => Set::clone(&bounds[&parent]),
                    None => self.ev.isl.universe(0)?,
                };
                bounds.insert(block, self.patched_bounds(nest, block, widen(outer, dims)?, dims)?);
                entries.insert(block, guard.clone());
            }
            let guard = widen(guard, dims)?;
            domains.insert(block, tidy(bounds[&scope].clone().intersect(guard.clone())?)?);
            guards.insert(block, guard);
        }
        Ok(domains)
    }

    /// `outer` with a loop's counter bounded: by its closed-form count, or else by the patch.
    fn patched_bounds(
        &mut self,
        nest: Block,
        header: Block,
        outer: Set,
        dims: usize,
    ) -> Outcome<Set> {
        let counter = LinExpr::from(self.ev.isl.vars.counter(dims - 1));
        let domain = self.ev.isl.constrain(outer, std::slice::from_ref(&counter), dims)?;
        let count = &self.counts[&header];
        let (inexact, not_affine) = (count.inexact, Reason::NonAffineCount.at_loop(header));
        if inexact.is_some_and(|cause| cause.reason == Reason::NonAffine) {
            return Err(not_affine.into());
        }
        if let (Some(Last::Form(last)), true, None) =
            (count.last.clone(), count.closed_form, inexact)
        {
            if self.is_derived(&last) {
                return Err(not_affine.into());
            }
            return Ok(self.ev.isl.constrain(domain, &[&last - &counter], dims)?);
        }
        let (exit, condition) = patch::exit_test(self.ev.f, self.ev.forest, nest, header)?;
        inexact.map_or(Ok(()), Err)?;
        let leaves_first = exit.position() == 0;
        let stays = match *self.ev.f.op(condition) {
            Op::Compare(predicate, _, a, b) => {
                let at = self.ev.blocks[&exit.source()];
                let mut operand = |value| {
                    let expr = self.unwrapped(value, predicate.is_signed(), at)?;
                    if self.is_derived(&expr) || self.ev.isl.vars.level(&expr) > dims {
                        return Err(not_affine.into());
                    }
                    Outcome::Ok(self.ev.isl.function(&expr, dims)?)
                };
                patch::loop_condition_set(predicate, operand(a)?, operand(b)?, leaves_first)?
            }
            _ if (self.ev.f.constant(condition) == Some(0)) == leaves_first => domain.clone(),
            _ => Set::empty(domain.space()?)?,
        };
        tidy(patch::add_loop_trip_count_to_domain(domain, dims - 1, stays)?)
    }

    /// A value as the patch sees it: in unbounded integers.
    fn unwrapped(&mut self, value: Value, signed: bool, at: DomainId) -> Outcome<LinExpr> {
        let low = self.ev.low(value, at)?.expr;
        if low.as_constant().is_none() {
            return Ok(low);
        }
        Ok(self.ev.term(value, Reading::exact(signed), at)?.expr)
    }

    /// Whether an expression has a product or a quotient of variables in it.
    fn is_derived(&self, expr: &LinExpr) -> bool {
        expr.vars().any(|var| match &self.ev.isl.vars[var].kind {
            VarKind::Product(_)
            | VarKind::Quotient(..)
            | VarKind::Remainder(..)
            | VarKind::Symbol(_) => true,
            VarKind::Floor(x, _) | VarKind::MinZero(x) => self.is_derived(x),
            VarKind::When { guard, x } => self.is_derived(guard) || self.is_derived(x),
            _ => false,
        })
    }

    /// Assumes away the parameters for which a patched set lacks an instance that runs. Returns the
    /// blocks whose set, for other parameters, has an instance that does not run.
    pub fn compare_patched(&mut self, draft: &mut Draft) -> Outcome<Vec<Block>> {
        let mut extras = Vec::new();
        for block in &draft.blocks {
            let Some(patched) = draft.patched.get(block) else { continue };
            let runs = self.ev.points(self.ev.blocks[block])?;
            let missing = runs.clone().subtract(patched.clone())?;
            if !self.ev.isl.is_impossible(missing.clone())? {
                draft.assumed.push(tidy(missing.params()?)?);
            }
            extras.push((*block, patched.clone().subtract(runs)?));
        }
        let mut too_large = Vec::new();
        for (block, extra) in extras {
            let extra = draft
                .assumed
                .iter()
                .try_fold(extra.params()?, |all, set| all.subtract(set.clone()))?;
            too_large.extend((!self.ev.isl.is_impossible(extra)?).then_some(block));
        }
        Ok(too_large)
    }
}
