//! Domains: the iterations in which a block runs or an edge is taken, and what is known there.
//!
//! A domain's *facts* are inequalities that hold on it, for the quick prover. Its *points* are an ISL
//! set, and mostly also a few [small polyhedra](convex). Each is built only when it is asked for.

mod arms;
mod at;
mod convex;
mod convex_valid;
mod extremes;
mod invalid_context;
mod logic;
mod small_valid;
#[cfg(test)]
mod tests;

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use isl_safe::{DimType, Set, Space};
use rustc_hash::FxHashMap;

pub(super) use at::{At, Validity, Where};
pub(crate) use logic::{Condition, Constraints};

use self::convex::Pieces;
use super::Outcome;
use crate::ir::Block;
use crate::ir::cfg::LoopForest;
use crate::presburger::{
    FIRST_COUNTER, Facts, IslBuilder, LinExpr, ParameterContext, Simplifier, Symbols, Var, Vars,
    tidy, widen,
};
use crate::rejection::Cause;

/// Names a domain. The index of one that was dropped is used again, but never by the same attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DomainId {
    index: u32,
    attempt: u32,
}

/// One decision that is not modelled, such as a branch on data. Two domains with the same one are
/// exact relative to each other: where control reaches one, the sets say whether it reaches the
/// other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Inexactness {
    id: u32,
    pub cause: Cause,
}

pub(crate) struct Domain {
    /// The domain that it is a part of, and which part; `None` if it was given as a set.
    definition: Option<(DomainId, Constraints)>,
    points: OnceCell<Set>,
    /// The same, if they are a few small polyhedra.
    pieces: OnceCell<Option<Pieces>>,
    empty: Cell<bool>,
    facts: Facts,
    is_arm: bool,
    /// Whether the facts say all that the points do, so that ISL would prove little more.
    pub plain: bool,
    /// The header of the region's innermost loop around it.
    pub scope: Option<Block>,
    /// How many counters it has.
    pub dims: usize,
    /// Why control may not reach every one of its points.
    pub inexact: Option<Inexactness>,
}

impl Domain {
    /// Whether it has been seen to have no points. [`Domains::is_empty`] finds out.
    pub fn is_known_empty(&self) -> bool {
        self.empty.get()
    }

    /// One of which as much is known, and whose points are yet to be defined.
    fn like(&self) -> Self {
        let (empty, facts) = (self.empty.clone(), self.facts.clone());
        let (points, pieces) = Default::default();
        Self { definition: None, points, pieces, empty, facts, is_arm: false, ..*self }
    }
}

/// The domains of a region, or those that an attempt adds to them.
#[derive(Default)]
pub(super) struct DomainTable {
    /// The index of its first domain.
    first: u32,
    attempt: u32,
    domains: Vec<Domain>,
    /// The arms of selects, by the domain of the select and the constraints of the arm.
    arms: FxHashMap<(DomainId, Vec<LinExpr>), DomainId>,
    context: Rc<ParameterContext>,
    inexact_decisions: u32,
    has_large_constants: Cell<bool>,
}

impl DomainTable {
    /// An empty table for what an attempt adds to this one.
    pub fn continued(&self, attempt: u32) -> Self {
        Self {
            first: self.first + self.domains.len() as u32,
            attempt,
            domains: Vec::new(),
            arms: FxHashMap::default(),
            context: self.context.clone(),
            inexact_decisions: self.inexact_decisions,
            has_large_constants: self.has_large_constants.clone(),
        }
    }

    /// Takes in a table that [continued](Self::continued) it.
    pub fn append(&mut self, later: Self) {
        let Self {
            first: _,
            attempt: _,
            domains,
            arms,
            context,
            inexact_decisions,
            has_large_constants,
        } = later;
        self.domains.extend(domains);
        self.arms.extend(arms);
        self.context = context;
        self.inexact_decisions = inexact_decisions;
        self.has_large_constants = has_large_constants;
    }

    pub fn attempt(&self) -> u32 {
        self.attempt
    }

    pub fn context(&self) -> &ParameterContext {
        &self.context
    }

    fn push(&mut self, domain: Domain) -> DomainId {
        let index = self.first + self.domains.len() as u32;
        self.domains.push(domain);
        DomainId { index, attempt: self.attempt }
    }

    /// A domain of this table, or of the `committed` one that it continues.
    fn get<'t>(&'t self, committed: &'t Self, id: DomainId) -> &'t Domain {
        debug_assert_eq!(id.index >= self.first, id.attempt == self.attempt, "it was dropped");
        match id.index.checked_sub(self.first) {
            Some(own) => &self.domains[own as usize],
            None => &committed.domains[id.index as usize],
        }
    }
}

/// The domains that an attempt sees. It can add and change only its own.
pub(crate) struct Domains<'e> {
    symbols: &'e mut Symbols,
    committed: &'e DomainTable,
    new: &'e mut DomainTable,
}

impl std::ops::Index<DomainId> for Domains<'_> {
    type Output = Domain;

    fn index(&self, id: DomainId) -> &Domain {
        self.new.get(self.committed, id)
    }
}

/// Expressions, and the way into ISL.
impl<'e> Domains<'e> {
    pub(super) fn new(
        symbols: &'e mut Symbols,
        committed: &'e DomainTable,
        new: &'e mut DomainTable,
    ) -> Self {
        Self { symbols, committed, new }
    }

    pub(super) fn reborrow(&mut self) -> Domains<'_> {
        Domains::new(self.symbols, self.committed, self.new)
    }

    pub fn symbols(&self) -> &Symbols {
        self.symbols
    }

    pub fn vars(&self) -> &Vars {
        &self.symbols.vars
    }

    pub fn vars_mut(&mut self) -> &mut Vars {
        &mut self.symbols.vars
    }

    /// Builds and compares expressions with what is known on a domain.
    pub fn on<'s>(&'s mut self, at: &'s impl Where) -> Simplifier<'s> {
        let At { domain, relied_on } = at.at();
        let facts = &self.new.get(self.committed, domain).facts;
        Simplifier::new(&mut self.symbols.vars, facts, relied_on)
    }

    /// Builds sets and functions that may end up in results.
    pub fn isl(&mut self) -> IslBuilder<'_> {
        IslBuilder::noting(self.symbols, &self.new.has_large_constants)
    }

    /// Builds sets for questions and assumptions, whose constants end up in no domain.
    pub fn isl_for_query(&mut self) -> IslBuilder<'_> {
        IslBuilder::new(self.symbols)
    }

    /// The set of all points with `dims` counters.
    pub fn universe(&mut self, dims: usize) -> isl_safe::Result<Set> {
        self.symbols.universe(dims)
    }

    /// Whether results may have constants that are bounds of types, which the context would remove.
    pub fn has_large_constants(&self) -> bool {
        self.new.has_large_constants.get()
    }

    pub(super) fn note_large_constants(&mut self) {
        self.new.has_large_constants.set(true);
    }
}

/// The context.
impl Domains<'_> {
    /// The values that the parameters of `space` can have.
    pub fn context(&self, space: Space) -> isl_safe::Result<Set> {
        self.new.context.set(self.symbols, space)
    }

    /// The same for the parameters at these positions, in their order, if that is a box of few.
    pub fn intervals(&mut self, positions: &[usize]) -> isl_safe::Result<Option<Set>> {
        let bit = |all: u32, &at: &usize| (at < FIRST_COUNTER).then(|| all | 1 << at);
        let Some(parameters) = positions.iter().try_fold(0, bit) else { return Ok(None) };
        let intervals = self.new.context.intervals(self.symbols, parameters);
        intervals.map(|all| self.symbols.set(vec![all], parameters, None)).transpose()
    }

    /// The same without the bounds of types, but for those at 0.
    pub fn context_of_signs(&self, space: Space) -> isl_safe::Result<Set> {
        self.new.context.up_to(self.symbols, space, 0)
    }

    /// Whether `set` is seen to have no point for any parameters in the context.
    pub fn is_impossible(&self, set: Set) -> isl_safe::Result<bool> {
        self.new.context.excludes(self.symbols, set)
    }

    /// `set` without the constraints and disjuncts that make no difference within the context.
    pub fn gist_context(&self, set: Set) -> isl_safe::Result<Set> {
        self.new.context.gist(self.symbols, set)
    }

    /// Takes parameter values that no defined execution has out of the context, if it stays convex.
    pub fn rule_out(&mut self, impossible: Set) -> isl_safe::Result<()> {
        if let Some(narrower) = self.new.context.without(self.symbols, impossible)? {
            self.new.context = Rc::new(narrower);
        }
        Ok(())
    }
}

/// Making domains.
impl Domains<'_> {
    /// The domain of a region's entry: `{ [] }`, for all parameters.
    pub fn entry(&mut self) -> isl_safe::Result<DomainId> {
        let points = OnceCell::from(self.universe(0)?);
        Ok(self.new.push(Domain {
            definition: None,
            points,
            pieces: Some(Pieces::from([Default::default()])).into(),
            empty: Cell::new(false),
            facts: Facts::default(),
            is_arm: false,
            plain: true,
            scope: None,
            dims: 0,
            inexact: None,
        }))
    }

    /// A part of `outer` with the given points.
    pub fn part(&mut self, outer: DomainId, set: Set, inexact: Option<Inexactness>) -> DomainId {
        let part = Domain { points: set.into(), plain: false, inexact, ..self[outer].like() };
        self.new.push(part)
    }

    /// The part of `outer` that meets `constraints`.
    pub fn restrict(&mut self, outer: DomainId, constraints: &Constraints) -> DomainId {
        if constraints.is_always() {
            return outer;
        }
        let part = self.restricted(outer, constraints);
        self.new.push(part)
    }

    fn restricted(&mut self, outer: DomainId, constraints: &Constraints) -> Domain {
        let mut part = self.with_facts(outer, &constraints.nonneg);
        part.definition = Some((outer, constraints.clone()));
        part.plain &= constraints.set.is_none();
        *part.empty.get_mut() |= constraints.is_never();
        part
    }

    /// A new domain with the points of `outer`, where `facts` are taken to be non-negative.
    pub fn assuming(&mut self, outer: DomainId, facts: &[LinExpr]) -> DomainId {
        let same = self.with_facts(outer, facts);
        self.new.push(same)
    }

    fn with_facts(&mut self, outer: DomainId, facts: &[LinExpr]) -> Domain {
        let (facts, plain) = self.on(&outer).assuming(facts);
        let (definition, plain) =
            (Some((outer, Constraints::default())), plain && self[outer].plain);
        Domain { definition, facts, plain, ..self[outer].like() }
    }

    /// A decision that is not modelled, and differs from all others.
    pub fn new_inexactness(&mut self, cause: Cause) -> Inexactness {
        self.new.inexact_decisions += 1;
        Inexactness { id: self.new.inexact_decisions, cause }
    }

    /// A domain with the points of `outer`, of which control reaches some, for `cause`.
    pub fn some_of(&mut self, outer: DomainId, cause: Cause) -> DomainId {
        let inexact = Some(self.new_inexactness(cause));
        let some = Domain { inexact, ..self.with_facts(outer, &[]) };
        self.new.push(some)
    }

    /// `{ [outer, i] : [outer] in entry and i >= 0 }` for the loop at `header`, and its counter
    /// `i`. It is exact relative to `entry` until the loop is [finished](Self::mark_loop_inexact).
    pub fn iterate(&mut self, entry: DomainId, header: Block) -> (DomainId, Var) {
        let dims = self[entry].dims;
        let counter = self.symbols.vars.counter(dims);
        let all = self.restricted(entry, &Constraints::of(counter.into()));
        let all = Domain { dims: dims + 1, scope: Some(header), inexact: None, ..all };
        (self.new.push(all), counter)
    }

    /// `{ [outer] : exists i : [outer, i] in inner }`, for a domain in the loop entered at `entry`.
    pub fn project(&mut self, inner: DomainId, entry: DomainId) -> Outcome<DomainId> {
        if self[inner].is_known_empty() {
            return Ok(self.restrict(entry, &Constraints::never()));
        }
        let points = self.points(inner)?.project_out(DimType::Set, self[entry].dims, 1)?;
        let points = tidy(points.remove_redundancies()?)?;
        Ok(self.part(entry, points, self[inner].inexact))
    }

    /// The domains in a loop that this attempt has walked, from the one that `iterate` gave.
    fn in_loop(
        &mut self,
        forest: &LoopForest,
        any_iteration: DomainId,
    ) -> impl Iterator<Item = &mut Domain> {
        let header = self[any_iteration].scope;
        let inside = move |domain: &&mut Domain| {
            header.zip(domain.scope).is_some_and(|(header, scope)| forest.contains(header, scope))
        };
        let first = (any_iteration.index - self.new.first) as usize;
        self.new.domains[first..].iter_mut().filter(inside)
    }

    /// Takes the points outside `reached` from the domains in a loop.
    pub fn narrow_loop(
        &mut self,
        forest: &LoopForest,
        any_iteration: DomainId,
        reached: &Set,
    ) -> Outcome<()> {
        // Polyhedra are narrowed as a set, which is read again if they are asked for.
        for index in any_iteration.index..self.new.first + self.new.domains.len() as u32 {
            let id = DomainId { index, ..any_iteration };
            if self[id].pieces.get().is_some() {
                self.points(id)?;
            }
        }
        // Many domains share one set, as both edges of a branch on data do. The table keeps each old
        // set alive, so that no other gets its address.
        let mut narrowed = FxHashMap::<_, (Set, Set)>::default();
        for domain in self.in_loop(forest, any_iteration) {
            domain.plain = false;
            domain.pieces.take();
            if let Some(set) = domain.points.get_mut() {
                if let Some((_, new)) = narrowed.get(&set.as_raw()) {
                    *set = new.clone();
                } else {
                    let new = tidy(set.clone().intersect(widen(reached.clone(), domain.dims)?)?)?;
                    let old = std::mem::replace(set, new.clone());
                    narrowed.insert(old.as_raw(), (old, new));
                }
                *domain.empty.get_mut() |= set.plain_is_empty()?;
            }
        }
        Ok(())
    }

    /// Gives `inexact` to the domains in a loop that are exact so far.
    pub fn mark_loop_inexact(
        &mut self,
        forest: &LoopForest,
        any_iteration: DomainId,
        inexact: Inexactness,
    ) {
        for domain in self.in_loop(forest, any_iteration) {
            domain.inexact.get_or_insert(inexact);
        }
    }
}

/// Questions about domains.
impl Domains<'_> {
    /// How many counters a domain has.
    pub fn dims(&self, at: impl Where) -> usize {
        self[at.at().domain].dims
    }

    /// The header of the region's innermost loop around a domain.
    pub fn scope(&self, at: impl Where) -> Option<Block> {
        self[at.at().domain].scope
    }

    /// A domain's points. They are kept, with those of the domains that it is a part of.
    pub fn points(&mut self, id: DomainId) -> Outcome<Set> {
        let mut pending = Vec::new();
        let mut domain = self.new.get(self.committed, id);
        let mut set = loop {
            match (domain.points.get(), &domain.definition) {
                (Some(set), _) => break set.clone(),
                (None, Some((outer, constraints))) => {
                    pending.push((domain, constraints));
                    domain = self.new.get(self.committed, *outer);
                }
                (None, None) => unreachable!("a domain is given as a set or as a part of another"),
            }
        };
        let mut isl = IslBuilder::noting(self.symbols, &self.new.has_large_constants);
        let mut dims = domain.dims;
        for (domain, constraints) in pending.into_iter().rev() {
            if domain.dims > dims {
                set = set.add_dims(DimType::Set, domain.dims - dims)?;
                dims = domain.dims;
            }
            if domain.is_known_empty() {
                set = Set::empty(set.space()?)?;
            } else if !constraints.is_always() {
                set = tidy(constraints.apply(&mut isl, set, dims)?)?;
                domain.empty.set(set.plain_is_empty()?);
            }
            domain.points.get_or_init(|| set.clone());
        }
        Ok(set)
    }

    /// The union of the points of one or more domains.
    pub fn union(&mut self, parts: &[DomainId]) -> Outcome<Set> {
        /// Disjuncts are merged after each so many parts, while there are few enough for that.
        const BATCH: usize = 16;
        let mut union = self.points(parts[0])?;
        for (index, &part) in parts.iter().enumerate().skip(1) {
            union = union.union(self.points(part)?)?;
            if index % BATCH == 0 {
                union = tidy(union)?;
            }
        }
        Ok(tidy(union)?)
    }

    /// Whether a domain has no points for any parameters in the context.
    pub fn is_empty(&mut self, id: DomainId) -> Outcome<bool> {
        if !self[id].is_known_empty() {
            let quick = self.any_pieces(id)?.and_then(|points| self.excludes(&points).ok());
            let is_empty = match quick {
                Some(is_empty) => is_empty,
                None => self.points(id).and_then(|set| Ok(self.is_impossible(set)?))?,
            };
            self[id].empty.set(is_empty);
        }
        Ok(self[id].is_known_empty())
    }

    /// Whether `goal >= 0` on a domain, asking ISL where it may know more than the quick prover.
    pub fn proves(&mut self, at: impl Where, goal: &LinExpr) -> Outcome<bool> {
        if self.on(&at).is_known_nonneg(goal) {
            return Ok(true);
        }
        if goal.as_constant().is_some() {
            return Ok(false);
        }
        let (id, vars) = (at.at().rely(), self.vars());
        let settled = self[id].plain && vars.is_plain(goal);
        Ok(!settled && vars.is_affine(goal) && !self.has_counterexample(id, goal)?)
    }

    /// Whether there are [`counterexamples`](Self::counterexamples).
    pub(super) fn has_counterexample(&mut self, id: DomainId, goal: &LinExpr) -> Outcome<bool> {
        match self.small_counterexamples(id, goal)? {
            Some(pieces) => Ok(!pieces.is_empty()),
            None => Ok(self.counterexamples(id, goal)?.is_some()),
        }
    }

    /// `{ x in domain : goal(x) < 0 }` for an affine `goal`, unless the context leaves that no
    /// point.
    fn counterexamples(&mut self, id: DomainId, goal: &LinExpr) -> Outcome<Option<Set>> {
        let (points, dims) = (self.points(id)?, self[id].dims);
        let set = self.isl_for_query().constrain(points, &[goal.complement()], dims)?;
        Ok((!self.is_impossible(set.clone())?).then_some(set))
    }
}
