//! The domains that are one small polyhedron, as most are. Questions about them are answered without
//! ISL, and their sets are never built unless a result needs them.

use std::rc::Rc;

use isl_safe::Set;

use super::{DomainId, Domains};
use crate::presburger::small::{Polyhedron, Quick};
use crate::presburger::{FIRST_COUNTER, IslBuilder, LinExpr};
use crate::scev::Outcome;

impl Domains<'_> {
    /// A domain's points, if they are a small polyhedron; if not, its set is built. Either is kept,
    /// with those of the domains that it is a part of.
    pub fn polyhedron(&mut self, id: DomainId) -> Outcome<Option<Rc<Polyhedron>>> {
        let (mut pending, mut at) = (Vec::new(), id);
        let mut known = loop {
            match (self[at].polyhedron.get(), &self[at].definition) {
                (Some(known), _) => break known.clone(),
                (None, Some((outer, _))) if self[at].points.get().is_none() => {
                    pending.push(std::mem::replace(&mut at, *outer));
                }
                _ => break self.read_polyhedron(at)?,
            }
        };
        for at in pending.into_iter().rev() {
            let domain = self.new.get(self.committed, at);
            let mut isl = IslBuilder::noting(self.symbols, &self.new.has_large_constants);
            known = match (known, &domain.definition) {
                _ if domain.is_known_empty() => Some(Rc::new(Polyhedron::void())),
                (Some(outer), Some((_, constraints))) if constraints.is_always() => Some(outer),
                (Some(outer), Some((_, constraints))) if constraints.set.is_none() => {
                    isl.constrain_polyhedron(&outer, &constraints.nonneg)?.map(Rc::new)
                }
                _ => None,
            };
            match &known {
                Some(points) => {
                    domain.empty.set(points.is_void());
                    domain.polyhedron.get_or_init(|| known.clone());
                }
                None => known = self.read_polyhedron(at)?,
            }
        }
        Ok(known)
    }

    /// The same from its set.
    fn read_polyhedron(&mut self, id: DomainId) -> Outcome<Option<Rc<Polyhedron>>> {
        let set = self.points(id)?;
        let read = self.symbols.sole_polyhedron(&set)?.map(Rc::new);
        Ok(self[id].polyhedron.get_or_init(|| read).clone())
    }

    /// As [`is_impossible`](Self::is_impossible).
    pub(super) fn excludes(&self, points: &Polyhedron) -> Quick<bool> {
        self.new.context.excludes_polyhedron(self.symbols, points)
    }

    /// `points` as an ISL set with `dims` counters, and no parameters but its own.
    pub fn set_of(&mut self, points: Polyhedron, dims: usize) -> isl_safe::Result<Set> {
        let parameters = points.parameters();
        self.symbols.set(points, parameters, Some(dims))
    }

    /// `{ x in domain : goal(x) < 0 }`, and whether the context leaves that a point.
    pub(super) fn convex_counterexamples(
        &mut self,
        id: DomainId,
        goal: &LinExpr,
    ) -> Outcome<Option<(Polyhedron, bool)>> {
        let Some(all) = self.polyhedron(id)? else { return Ok(None) };
        let points = self.isl_for_query().constrain_polyhedron(&all, &[goal.complement()])?;
        Ok(points.and_then(|points| {
            let is_possible = !self.excludes(&points).ok()?;
            Some((points, is_possible))
        }))
    }

    /// Whether a domain has a point for some `parameters` in the context.
    pub fn is_reached_for(&mut self, id: DomainId, parameters: &Set) -> Outcome<bool> {
        if let Some(points) = self.polyhedron(id)? {
            let mut is_decided = true;
            for part in parameters.basic_sets()? {
                let excluded = self.symbols.polyhedron(&part)?.and_then(|mut both| {
                    both.intersect(&points).and_then(|()| self.excludes(&both)).ok()
                });
                if excluded == Some(false) {
                    return Ok(true);
                }
                is_decided &= excluded.is_some();
            }
            if is_decided {
                return Ok(false);
            }
        }
        let points = self.points(id)?.intersect_params(parameters.clone())?;
        Ok(!self.is_impossible(points)?)
    }

    /// Whether `points` has one for some parameters in the context that lie in none of `invalid`.
    pub(super) fn is_spared(&self, points: &Polyhedron, invalid: &[Polyhedron]) -> Quick<bool> {
        let mut spared = vec![points.below(FIRST_COUNTER)?];
        for part in invalid {
            for piece in std::mem::take(&mut spared) {
                piece.subtract(part, &mut spared)?;
            }
        }
        for piece in &spared {
            if !self.excludes(piece)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
