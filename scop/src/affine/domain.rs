//! Domains: the iterations in which a block runs or an edge is taken, and what is known there.

use isl_safe::{DimType, Set};

use super::linear::{Int, LinExpr};
use super::{Evaluator, Outcome, Stop, prove};
use crate::ir::Block;
use crate::model::Cause;

/// A domain may have this many disjuncts.
const MAX_DISJUNCTS: usize = 1024;
/// Coalescing compares all pairs of disjuncts, so it is left out above this many.
pub(crate) const MAX_COALESCED: usize = 48;
/// A proof looks at this many of the nearest facts.
const MAX_FACTS: usize = 96;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DomainId(pub usize);

/// One decision that is not modelled. Two domains with the same doubt are exact relative to each
/// other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Inexactness {
    id: usize,
    pub cause: Cause,
}

/// The points at which every expression is non-negative, within `rest` if there is one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Constraints {
    pub forms: Vec<LinExpr>,
    pub rest: Option<Set>,
}

impl Constraints {
    pub fn of(form: LinExpr) -> Self {
        Self { forms: vec![form], rest: None }
    }

    pub fn never() -> Self {
        Self::of(LinExpr::number(-1))
    }

    pub fn is_always(&self) -> bool {
        self.forms.is_empty() && self.rest.is_none()
    }

    pub fn is_never(&self) -> bool {
        self.forms.iter().any(|form| form.as_constant().is_some_and(|c| *c < Int::ZERO))
    }
}

#[derive(Clone, Debug)]
enum Points {
    Known(Set),
    /// Part of another domain. Many are never asked for.
    Within(DomainId, Constraints),
}

#[derive(Clone, Debug)]
pub(crate) struct Domain {
    points: Points,
    /// The nearest entry of [`Domains::facts`] that holds here.
    facts: Option<usize>,
    /// Whether the facts say all that the points do, so that ISL would prove little more.
    pub plain: bool,
    /// The header of the region's innermost loop around it.
    pub scope: Option<Block>,
    pub dims: usize,
    /// Why it may not be reached at every one of its points.
    pub inexact: Option<Inexactness>,
    /// Whether it is known to have no points.
    pub empty: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Domains {
    all: Vec<Domain>,
    /// Expressions that are non-negative, each with the next one that holds wherever it does.
    facts: Vec<(LinExpr, Option<usize>)>,
    doubts: usize,
}

impl std::ops::Index<DomainId> for Domains {
    type Output = Domain;

    fn index(&self, id: DomainId) -> &Domain {
        &self.all[id.0]
    }
}

impl std::ops::IndexMut<DomainId> for Domains {
    fn index_mut(&mut self, id: DomainId) -> &mut Domain {
        &mut self.all[id.0]
    }
}

impl Domains {
    pub fn inexact(&mut self, cause: Cause) -> Inexactness {
        self.doubts += 1;
        Inexactness { id: self.doubts, cause }
    }

    /// The nearest expressions that are non-negative on a domain.
    pub fn facts(&self, at: DomainId) -> impl Iterator<Item = &LinExpr> {
        let chain = std::iter::successors(self[at].facts, |&index| self.facts[index].1);
        chain.take(MAX_FACTS).map(|index| &self.facts[index].0)
    }

    fn push(&mut self, domain: Domain) -> DomainId {
        self.all.push(domain);
        DomainId(self.all.len() - 1)
    }

    /// The domain of a region's entry.
    pub fn entry(&mut self, set: Set) -> DomainId {
        let (facts, scope, inexact) = (None, None, None);
        let points = Points::Known(set);
        self.push(Domain { points, facts, plain: true, scope, dims: 0, inexact, empty: false })
    }

    /// A part of `outer` with the given points.
    pub fn part(&mut self, outer: DomainId, set: Set, inexact: Option<Inexactness>) -> DomainId {
        self.push(Domain { points: Points::Known(set), plain: false, inexact, ..self[outer] })
    }
}

/// Merges disjuncts, if there are few enough for that to be quick.
pub(crate) fn tidy(set: Set) -> Outcome<Set> {
    match set.n_basic_set()? {
        0 | 1 => Ok(set),
        2..=MAX_COALESCED => Ok(set.coalesce()?),
        count if count > MAX_DISJUNCTS => Err(Stop::TooComplex),
        _ => Ok(set),
    }
}

impl Evaluator<'_> {
    /// The part of `outer` that lies in `side`.
    pub fn restrict(&mut self, outer: DomainId, side: &Constraints) -> DomainId {
        if side.is_always() {
            return outer;
        }
        let id = self.knowing(outer, &side.forms);
        let domain = &mut self.domains[id];
        domain.points = Points::Within(outer, side.clone());
        domain.plain &= side.rest.is_none();
        domain.empty |= side.is_never();
        id
    }

    /// A domain with the points of `outer`, where `expressions` are taken to be non-negative.
    pub fn knowing(&mut self, outer: DomainId, forms: &[LinExpr]) -> DomainId {
        let mut domain =
            Domain { points: Points::Within(outer, Constraints::default()), ..self.domains[outer] };
        let mut expanded = Vec::new();
        for form in forms {
            self.isl.vars.expand(form.clone(), &mut expanded);
            if expanded.last() != Some(form) && !self.isl.vars.is_plain(form) {
                expanded.push(form.clone());
            }
            expanded.extend(self.multiplied_out(form, outer));
        }
        for form in expanded {
            domain.plain &= self.isl.vars.is_plain(&form);
            self.domains.facts.push((form, domain.facts));
            domain.facts = Some(self.domains.facts.len() - 1);
        }
        self.domains.push(domain)
    }

    /// Every iteration, from 0, of the loop entered at `entry`, and its counter.
    pub fn iterate(&mut self, entry: DomainId, header: Block) -> (DomainId, LinExpr) {
        let counter = LinExpr::from(self.isl.vars.counter(self.domains[entry].dims));
        let id = self.restrict(entry, &Constraints::of(counter.clone()));
        let domain = &mut self.domains[id];
        (domain.dims, domain.scope, domain.inexact) = (domain.dims + 1, Some(header), None);
        (id, counter)
    }

    /// A domain's points.
    pub fn points(&mut self, id: DomainId) -> Outcome<Set> {
        let mut pending = vec![];
        let mut at = id;
        let (mut set, mut dims) = loop {
            match &self.domains[at].points {
                Points::Known(set) => break (set.clone(), self.domains[at].dims),
                Points::Within(outer, side) => {
                    pending.push((at, side.clone()));
                    at = *outer;
                }
            }
        };
        for (at, side) in pending.into_iter().rev() {
            let domain = &self.domains[at];
            if domain.dims > dims {
                set = set.add_dims(DimType::Set, domain.dims - dims)?;
                dims = domain.dims;
            }
            if domain.empty {
                set = Set::empty(set.space()?)?;
            } else if !side.is_always() {
                set = tidy(self.within(set, &side, dims)?)?;
                self.domains[at].empty = set.plain_is_empty()?;
            }
            self.domains[at].points = Points::Known(set.clone());
        }
        Ok(set)
    }

    /// The points of `set`, over `dims` counters, that lie in `side`.
    pub fn within(&mut self, set: Set, side: &Constraints, dims: usize) -> Outcome<Set> {
        let set = self.isl.constrain(set, &side.forms, dims)?;
        let Some(rest) = &side.rest else { return Ok(set) };
        Ok(set.intersect(widen(rest.clone(), dims)?)?)
    }

    /// The domains in a loop whose body has been walked.
    pub fn places_in(&mut self, header: Block) -> impl Iterator<Item = &mut Domain> {
        let (forest, first) = (self.forest, self.loops[&header].any_iteration.0);
        let inside = move |scope| forest.contains(header, scope);
        self.domains.all[first..].iter_mut().filter(move |domain| domain.scope.is_some_and(inside))
    }

    /// Takes the points outside `reached` from the domains in a loop.
    pub fn narrow_places(&mut self, header: Block, reached: &Set) -> Outcome<()> {
        for domain in self.places_in(header) {
            domain.plain = false;
            if let Points::Known(set) = &mut domain.points {
                *set = tidy(set.clone().intersect(widen(reached.clone(), domain.dims)?)?)?;
                domain.empty |= set.plain_is_empty()?;
            }
        }
        Ok(())
    }

    /// Whether a domain has no points for any parameters in the context.
    pub fn is_empty(&mut self, id: DomainId) -> Outcome<bool> {
        if !self.domains[id].empty {
            let set = self.points(id)?;
            self.domains[id].empty = self.isl.is_impossible(set)?;
        }
        Ok(self.domains[id].empty)
    }

    /// Whether the quick prover shows `goal >= 0` on a domain.
    pub fn is_known_nonneg(&mut self, at: DomainId, goal: &LinExpr) -> bool {
        if self.isl.vars.least(goal).is_some_and(|least| least >= Int::ZERO) {
            return true;
        }
        if goal.as_constant().is_some() {
            return false;
        }
        self.memo.place_uses += 1;
        let facts: Vec<&LinExpr> = self.domains.facts(at).collect();
        prove::follows(&self.isl.vars, &facts, goal)
    }

    /// Whether `goal >= 0` on a domain, asking ISL where it may know more than the quick prover.
    pub fn proves(&mut self, at: DomainId, goal: &LinExpr) -> Outcome<bool> {
        if self.is_known_nonneg(at, goal) {
            return Ok(true);
        }
        let vars = &self.isl.vars;
        let settled = goal.as_constant().is_some() || self.domains[at].plain && vars.is_plain(goal);
        Ok(!settled && vars.is_affine(goal) && self.counterexamples(at, goal)?.is_none())
    }

    /// The points of a domain at which the affine `goal` is negative, if the context has any.
    pub fn counterexamples(&mut self, at: DomainId, goal: &LinExpr) -> Outcome<Option<Set>> {
        self.memo.place_uses += 1;
        let points = self.points(at)?;
        let wide = self.isl.wide;
        let set = self.isl.constrain(points, &[goal.complement()], self.domains[at].dims)?;
        self.isl.wide = wide;
        Ok((!self.isl.is_impossible(set.clone())?).then_some(set))
    }
}

/// `set` with further counters, up to `dims`, that it does not constrain.
pub(crate) fn widen(set: Set, dims: usize) -> isl_safe::Result<Set> {
    let missing = dims - set.dim(DimType::Set)?;
    if missing == 0 { Ok(set) } else { set.add_dims(DimType::Set, missing) }
}
