//! The domains that are a few small polyhedra, as most are. Questions about them are answered without
//! ISL, and their sets are never built unless a result needs them.

use std::rc::Rc;

use isl_safe::Set;

use super::{DomainId, Domains};
use crate::presburger::small::{Polyhedron, Quick, Undecided, merge, subtract};
use crate::presburger::{FIRST_COUNTER, IslBuilder, LinExpr, parameters_in};
use crate::scev::Outcome;

/// A bound such as `i <= max(n, 0)` makes two pieces of each. With more than this, ISL merges better.
const MAX_DOMAIN_PIECES: usize = 4;

/// Polyhedra that make up a set. If there are several, none is empty.
pub(crate) type Pieces = Rc<[Polyhedron]>;

impl Domains<'_> {
    /// A domain's points, if they are a few small polyhedra; if not, its set is built. Either is kept,
    /// with those of the domains that it is a part of.
    pub fn pieces(&mut self, id: DomainId) -> Outcome<Option<Pieces>> {
        let (mut pending, mut at) = (Vec::new(), id);
        let mut known = loop {
            match (self[at].pieces.get(), &self[at].definition) {
                (Some(known), _) => break known.clone(),
                (None, Some((outer, _))) if self[at].points.get().is_none() => {
                    pending.push(std::mem::replace(&mut at, *outer));
                }
                _ => break self.read_pieces(at)?,
            }
        };
        for at in pending.into_iter().rev() {
            let domain = self.new.get(self.committed, at);
            let mut isl = IslBuilder::noting(self.symbols, &self.new.has_large_constants);
            known = match (known, &domain.definition) {
                _ if domain.is_known_empty() => Some(Pieces::default()),
                (Some(outer), Some((_, constraints))) if constraints.is_always() => Some(outer),
                (Some(outer), Some((_, constraints))) if constraints.set.is_none() => {
                    let pieces = isl.constrain_pieces(outer.to_vec(), &constraints.nonneg)?;
                    pieces.and_then(|pieces| tidy_pieces(pieces).ok())
                }
                _ => None,
            };
            match &known {
                Some(pieces) => {
                    domain.empty.set(pieces.is_empty());
                    domain.pieces.get_or_init(|| known.clone());
                }
                None => known = self.read_pieces(at)?,
            }
        }
        Ok(known)
    }

    /// The same from its set, if that is convex. The parts of a union stay with ISL, which made it.
    fn read_pieces(&mut self, id: DomainId) -> Outcome<Option<Pieces>> {
        let set = self.points(id)?;
        let read = if set.n_basic_set()? > 1 { None } else { self.symbols.pieces(&set)? };
        Ok(self[id].pieces.get_or_init(|| read).clone())
    }

    /// A domain's pieces for one question, even if ISL has made it as a union.
    pub(super) fn any_pieces(&mut self, id: DomainId) -> Outcome<Option<Pieces>> {
        if let Some(pieces) = self.pieces(id)? {
            return Ok(Some(pieces));
        }
        let set = self.points(id)?;
        let is_few = (2..=MAX_DOMAIN_PIECES).contains(&set.n_basic_set()?);
        Ok(if is_few { self.symbols.pieces(&set)? } else { None })
    }

    /// As [`is_impossible`](Self::is_impossible).
    pub(super) fn excludes(&self, pieces: &[Polyhedron]) -> Quick<bool> {
        for piece in pieces {
            if !self.new.context.excludes_polyhedron(self.symbols, piece)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The union of `pieces` as an ISL set with no parameters but its own, and with `dims` counters
    /// unless it is a set of parameters.
    pub fn set_of(
        &mut self,
        pieces: Vec<Polyhedron>,
        dims: Option<usize>,
    ) -> isl_safe::Result<Set> {
        let parameters = parameters_in(&pieces);
        self.symbols.set(pieces, parameters, dims)
    }

    /// The parameters for which each of `nonneg`, a function of them, is non-negative.
    pub fn parameters_with(&mut self, nonneg: &[LinExpr]) -> Outcome<Set> {
        match self.isl_for_query().constrain_pieces(vec![Polyhedron::default()], nonneg)? {
            Some(pieces) => Ok(self.set_of(pieces, None)?),
            None => {
                let all = self.universe(0)?;
                Ok(self.isl_for_query().constrain(all, nonneg, 0)?.params()?)
            }
        }
    }

    /// `{ x in domain : goal(x) < 0 }`, or no pieces if the context leaves that no point.
    pub(super) fn small_counterexamples(
        &mut self,
        id: DomainId,
        goal: &LinExpr,
    ) -> Outcome<Option<Vec<Polyhedron>>> {
        let Some(all) = self.any_pieces(id)? else { return Ok(None) };
        let pieces = self.isl_for_query().constrain_pieces(all.to_vec(), &[goal.complement()])?;
        Ok(pieces.and_then(|own| Some(if self.excludes(&own).ok()? { Vec::new() } else { own })))
    }

    /// Whether a domain has a point for some `parameters` in the context.
    pub fn is_reached_for(&mut self, id: DomainId, parameters: &Set) -> Outcome<bool> {
        if let Some(points) = self.any_pieces(id)?
            && let Some(values) = self.symbols.pieces(parameters)?
            && let Ok(is_reached) = self.meet(&points, &values)
        {
            return Ok(is_reached);
        }
        let points = self.points(id)?.intersect_params(parameters.clone())?;
        Ok(!self.is_impossible(points)?)
    }

    /// Whether two unions share a point for some parameters in the context.
    fn meet(&self, first: &[Polyhedron], second: &[Polyhedron]) -> Quick<bool> {
        for (a, b) in first.iter().flat_map(|a| second.iter().map(move |b| (a, b))) {
            let mut both = a.clone();
            both.intersect(b)?;
            if !self.excludes(&[both])? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether `points` has one for some parameters in the context that lie in none of `invalid`.
    pub(super) fn is_spared(&self, points: &[Polyhedron], invalid: &[Polyhedron]) -> Quick<bool> {
        let spared = invalid.iter().try_fold(values_of_parameters(points)?, subtract)?;
        Ok(!self.excludes(&spared)?)
    }
}

/// The parameters for which each of `pieces` has a point, unless there are none.
pub(super) fn values_of_parameters(pieces: &[Polyhedron]) -> Quick<Vec<Polyhedron>> {
    let mut all = Vec::new();
    for piece in pieces {
        let values = piece.below(FIRST_COUNTER)?.simplified()?;
        all.extend((!values.is_void()).then_some(values));
    }
    Ok(all)
}

/// As [`tidy`](crate::presburger::tidy).
fn tidy_pieces(pieces: Vec<Polyhedron>) -> Quick<Pieces> {
    let pieces = if pieces.len() > 1 { merge(pieces)? } else { pieces };
    if pieces.len() > MAX_DOMAIN_PIECES { Err(Undecided) } else { Ok(pieces.into()) }
}
