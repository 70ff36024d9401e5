//! Phis that merge edges, and values that leave loops.

use isl_safe::{DimType, PwAff};

use super::linear::LinExpr;
use super::value::Term;
use super::{Condition, Constraints, DomainId, Evaluator, Last, Outcome, Reading, known, tidy};
use crate::ir::cfg::Edge;
use crate::ir::{Block, Terminator, Value};
use crate::model::Reason;

/// Beyond this many edges, a merge is not rebuilt as nested choices.
const MAX_GATED: usize = 8;

/// An edge that may be taken, the value that it brings, and where.
#[derive(Clone, Copy)]
struct Input {
    edge: Edge,
    value: Value,
    at: DomainId,
}

/// A merge as nested choices by the branches that dominate its edges.
enum Gate {
    Input(Input),
    Branch(Condition, Box<[Gate; 2]>),
}

impl Evaluator<'_> {
    /// Whether `at` lies after the region's loop that defines `value`.
    pub(super) fn has_left(&self, value: Value, at: DomainId) -> bool {
        let home = self.f.block_of(value).and_then(|block| self.scope_of(block));
        home.is_some_and(|home| !self.is_within(at, home))
    }

    fn is_within(&self, at: DomainId, header: Block) -> bool {
        self.domains[at].scope.is_some_and(|scope| self.forest.contains(header, scope))
    }

    /// Whether a phi is not that of a header of one of the region's loops.
    pub(super) fn is_merge(&self, param: Value) -> bool {
        self.f.block_of(param).is_none_or(|block| self.scope_of(block) != Some(block))
    }

    pub(super) fn block_param(
        &mut self,
        v: Value,
        reading: Reading,
        at: DomainId,
    ) -> Outcome<Term> {
        let block = self.f.block_of(v).ok_or(Reason::OpaqueValue.at(v))?;
        if self.has_left(v, at) {
            self.final_value(v, block, reading, at)
        } else if self.is_merge(v) {
            self.merge(v, reading, at)
        } else {
            self.header_param(v, block, reading, at)
        }
    }

    /// A phi in the last iteration of each loop that `at` has left.
    fn final_value(
        &mut self,
        v: Value,
        block: Block,
        reading: Reading,
        at: DomainId,
    ) -> Outcome<Term> {
        let unknown = Reason::InnerLoop.at(v);
        self.memo.place_uses += 1;
        let home = *self.blocks.get(&block).ok_or(unknown)?;
        let mut term = self.term(v, reading, home)?;
        let mut scope = self.domains[home].scope;
        while let Some(header) = scope.filter(|&header| !self.is_within(at, header)) {
            let state = self.loops.get(&header).ok_or(unknown)?.clone();
            let depth = self.domains[state.entry].dims;
            if self.isl.vars.level(&term.expr) > depth {
                let last = match state.last.ok_or(unknown)? {
                    Last::Form(last) => last,
                    Last::Function(last) => self.isl.adopt(last, depth)?,
                };
                let known = Some(Last::Form(last.clone()));
                self.loops.entry(header).and_modify(|state| state.last = known);
                let expr = self.isl.substitute(&term.expr, depth, &last)?;
                term.expr = expr.ok_or(Reason::NonAffine.at(v))?;
            }
            scope = self.domains[state.entry].scope;
        }
        self.memo.place_uses -= 1;
        Ok(term)
    }

    /// Where an edge is taken, over the counters of the loops up to `scope`. An edge that leaves
    /// several loops is asked for at each level in turn, from the inside.
    pub fn edge_domain(&mut self, edge: Edge, scope: Option<Block>) -> Outcome<Option<DomainId>> {
        let Some(mut at) = self.edges.get(&edge).copied() else { return Ok(None) };
        while let Some(header) = self.domains[at].scope.filter(|&header| Some(header) != scope) {
            let state = self.loops.get(&header).filter(|state| state.finished);
            let Some(&super::LoopState { entry, sole_exit, .. }) = state else { return Ok(None) };
            at =
                if sole_exit && !self.domains[at].empty { entry } else { self.project(at, entry)? };
            self.edges.insert(edge, at);
        }
        Ok(Some(at))
    }

    /// The points of `entry` for which `inner`, a domain in the loop entered there, has a point.
    pub fn project(&mut self, inner: DomainId, entry: DomainId) -> Outcome<DomainId> {
        if self.domains[inner].empty {
            return Ok(self.restrict(entry, &Constraints::never()));
        }
        let points = self.points(inner)?.project_out(DimType::Set, self.domains[entry].dims, 1)?;
        let points = tidy(points.remove_redundancies()?)?;
        Ok(self.domains.part(entry, points, self.domains[inner].inexact))
    }

    /// The edges that bring a value to `v` from outside any loop that it heads, or the one value
    /// that they all bring.
    fn inputs(&mut self, v: Value) -> Outcome<Result<Vec<Input>, Value>> {
        let unknown = Reason::DataDependentChoice.at(v);
        let block = self.f.block_of(v).ok_or(unknown)?;
        let heads = !self.is_merge(v);
        let outside = |edge: &Edge| !heads || !self.forest.contains(block, edge.source());
        let incoming: Vec<_> = self.f.incoming(v).filter(|(edge, _)| outside(edge)).collect();
        if incoming.iter().all(|input| input.1 == incoming[0].1) {
            return Ok(Err(incoming.first().ok_or(unknown)?.1));
        }
        let home = if heads {
            self.loops.get(&block).map(|state| &state.entry)
        } else {
            self.blocks.get(&block)
        };
        self.memo.place_uses += 1;
        let scope = self.domains[*home.ok_or(unknown)?].scope;
        let mut inputs = Vec::new();
        for (edge, value) in incoming {
            let at = self.edge_domain(edge, scope)?.ok_or(unknown)?;
            if !self.domains[at].empty {
                inputs.push(Input { edge, value, at });
            }
        }
        self.memo.place_uses -= 1;
        Ok(Ok(inputs))
    }

    /// The value that a phi gets from the edge that was taken. For a header, that is
    /// its value on entry.
    pub(super) fn merge(&mut self, v: Value, reading: Reading, at: DomainId) -> Outcome<Term> {
        let inputs = match self.inputs(v)? {
            Ok(inputs) => inputs,
            Err(only) => return self.term(only, reading, at),
        };
        let uses = self.memo.place_uses;
        let (mut live, mut terms) = (Vec::new(), Vec::new());
        for input in inputs {
            match known(self.term(input.value, reading, input.at))? {
                Ok(term) => {
                    live.push(input);
                    terms.push(term);
                }
                Err(_) if self.is_empty(input.at)? => {}
                Err(cause) => return Err(cause.into()),
            }
        }
        self.memo.place_uses = uses;
        let Some(first) = terms.first() else {
            return Ok(Term::new(LinExpr::default(), true, true));
        };
        let (signed, unsigned) = (terms.iter().all(|t| t.signed), terms.iter().all(|t| t.unsigned));
        let expr = if terms.iter().all(|term| term.expr == first.expr) {
            first.expr.clone()
        } else if let Some(gate) = self.gate(&live, true) {
            self.through(&gate, &live, &terms, at)?.expr
        } else {
            let key = live
                .iter()
                .zip(&terms)
                .map(|(input, term)| (input.at, term.expr.clone()))
                .collect();
            match self.unions.get(&key) {
                Some(expr) => expr.clone()?,
                None => {
                    let expr = known(self.union(v, &live, &terms))?;
                    self.unions.entry(key).or_insert(expr).clone()?
                }
            }
        };
        Ok(Term::new(expr, signed, unsigned))
    }

    fn through(
        &mut self,
        gate: &Gate,
        inputs: &[Input],
        terms: &[Term],
        at: DomainId,
    ) -> Outcome<Term> {
        match gate {
            Gate::Input(input) => {
                let position = inputs.iter().position(|other| other.edge == input.edge);
                Ok(terms[position.unwrap_or(0)].clone())
            }
            Gate::Branch(cond, arms) => {
                self.choose_with(cond, at, |this, arm| this.through(&arms[arm], inputs, terms, at))
            }
        }
    }

    /// The function that is each term on its edge's points.
    fn union(&mut self, v: Value, inputs: &[Input], terms: &[Term]) -> Outcome<LinExpr> {
        let dims = self.domains[inputs[0].at].dims;
        let exact = inputs.iter().all(|input| self.domains[input.at].inexact.is_none());
        let common = terms[0].expr.part(|var| !self.isl.vars[var].affine);
        let mut union: Option<PwAff> = None;
        for (input, term) in inputs.iter().zip(terms) {
            let rest = &term.expr - &common;
            if !self.isl.vars.is_affine(&rest) {
                return Err(Reason::NonAffine.at(v).into());
            }
            if self.is_empty(input.at)? {
                continue;
            }
            let mut piece =
                self.isl.function(&rest, dims)?.intersect_domain(self.points(input.at)?)?;
            if let Some(others) = union {
                if !exact {
                    if !self.isl.is_impossible(others.clone().ne_set(piece.clone())?)? {
                        return Err(Reason::DataDependentChoice.at(v).into());
                    }
                    piece = piece.subtract_domain(others.clone().domain()?)?;
                }
                piece = others.union_add(piece)?;
            }
            union = Some(piece);
        }
        let Some(union) = union else { return Ok(common) };
        let domain = tidy(union.clone().domain()?)?;
        Ok(&common + &self.isl.adopt(union.coalesce()?.gist(domain)?.coalesce()?, dims)?)
    }

    pub(super) fn merge_condition(&mut self, v: Value, at: DomainId) -> Outcome<Condition> {
        let inputs = match self.inputs(v)? {
            Ok(inputs) => inputs,
            Err(only) => return self.condition(only, at),
        };
        if let Some(gate) = self.gate(&inputs, false) {
            return self.condition_through(&gate, at);
        }
        let mut all =
            Condition { holds: Constraints::never(), fails: Constraints::never(), inexact: None };
        for input in inputs {
            let cond = self.condition(input.value, input.at)?;
            let unsure = self.domains[input.at].inexact.map(|_| Reason::DataDependentChoice.at(v));
            all.inexact = all.inexact.or(cond.inexact).or(unsure);
            for (all, side) in [(&mut all.holds, cond.holds), (&mut all.fails, cond.fails)] {
                if !side.is_never() {
                    let part = self.restrict(input.at, &side);
                    let part = Constraints { forms: Vec::new(), rest: Some(self.points(part)?) };
                    *all = self.either(all.clone(), part, at)?;
                }
            }
        }
        Ok(all)
    }

    fn condition_through(&mut self, gate: &Gate, at: DomainId) -> Outcome<Condition> {
        match gate {
            Gate::Input(input) => self.condition(input.value, input.at),
            Gate::Branch(cond, arms) => {
                let yes = self.condition_through(&arms[0], at)?;
                let no = self.condition_through(&arms[1], at)?;
                self.pick(cond.clone(), yes, no, at)
            }
        }
    }

    /// Tells the inputs apart by the branch at their nearest common dominator, and so on down.
    fn gate(&self, inputs: &[Input], exact: bool) -> Option<Gate> {
        let cfg = self.f.cfg();
        let (first, rest) = inputs.split_first().filter(|_| inputs.len() <= MAX_GATED)?;
        if rest.is_empty() {
            return Some(Gate::Input(*first));
        }
        let mut top = first.edge.source();
        while !rest.iter().all(|input| cfg.dominates(top, input.edge.source())) {
            top = cfg.immediate_dominator(top)?;
        }
        let Terminator::Branch(_, targets) = self.f.terminator(top) else { return None };
        let cond = self.branches.get(&top).filter(|cond| !exact || cond.inexact.is_none())?;
        if self.domains[*self.blocks.get(&top)?].scope != self.domains[first.at].scope {
            return None;
        }
        let arms = [0, 1].map(|arm| {
            let (edge, target) = (Edge::new(top, arm), targets[arm].block());
            let mut ways_in = cfg.edges_into(target).iter();
            let only_way = ways_in.all(|&way| way == edge || cfg.dominates(target, way.source()))
                && !cfg.dominates(target, top);
            let behind = |input: &&Input| {
                input.edge == edge || (only_way && cfg.dominates(target, input.edge.source()))
            };
            inputs.iter().filter(behind).copied().collect::<Vec<_>>()
        });
        if arms.iter().any(Vec::is_empty) || arms[0].len() + arms[1].len() != inputs.len() {
            return None;
        }
        let arms = [self.gate(&arms[0], exact)?, self.gate(&arms[1], exact)?];
        Some(Gate::Branch(cond.clone(), Box::new(arms)))
    }
}
