//! Phis that merge edges, and the values of phis after their loops.

use isl_safe::PwAff;

use super::control::EdgeDomain;
use super::domain::{At, Validity, Where};
use super::value::Term;
use super::{
    Condition, Constraints, DomainId, Evaluator, Last, Outcome, Reading, TripCount, modelled,
};
use crate::ir::cfg::Edge;
use crate::ir::{Block, Terminator, Value};
use crate::presburger::{LinExpr, tidy};
use crate::rejection::{Cause, Reason};

/// Beyond this many edges, a phi is not rebuilt as nested selects, but as a piecewise function.
const MAX_GATED: usize = 8;

/// An edge that may be taken, the value that it brings, and where.
#[derive(Clone, Copy)]
struct Input {
    edge: Edge,
    value: Value,
    at: DomainId,
    /// The domain that `at` is a projection of. Unlike `at`, it is the same in each later attempt.
    walked: DomainId,
}

/// What a phi merges.
enum Inputs {
    /// Every edge brings this value.
    Same(Value),
    Several(Vec<Input>),
}

/// A phi as nested selects on the branches that dominate its edges, as in gated SSA.
enum Gate {
    /// The input at this position.
    Input(usize),
    Branch(Condition, Box<[Gate; 2]>),
}

impl Evaluator<'_> {
    /// Whether `at` lies after the region's loop that defines `value`.
    pub(super) fn has_left(&self, value: Value, at: impl Where) -> bool {
        let home = self.f.block_of(value).and_then(|block| self.invariance.scope_of(block));
        home.is_some_and(|home| !self.is_within(at, home))
    }

    fn is_within(&self, at: impl Where, header: Block) -> bool {
        self.domains.scope(at).is_some_and(|scope| self.info.forest.contains(header, scope))
    }

    /// Whether a phi is not that of a header of one of the region's loops.
    pub(super) fn is_merge(&self, phi: Value) -> bool {
        self.f.block_of(phi).is_none_or(|block| self.invariance.scope_of(block) != Some(block))
    }

    pub(super) fn phi(&mut self, v: Value, reading: Reading, at: At<'_>) -> Outcome<Term> {
        let block = self.f.block_of(v).ok_or(Reason::OpaqueValue.at(v))?;
        if self.has_left(v, at) {
            // A loop that is still being walked has no count yet.
            self.final_value(v, block, reading, at).inspect_err(|_| at.inherit(Validity::OnDomain))
        } else if self.is_merge(v) {
            self.merge(v, reading, at)
        } else {
            self.header_phi(v, block, reading, at)
        }
    }

    /// A phi in the last iteration of each loop that `at` has left.
    fn final_value(
        &mut self,
        v: Value,
        block: Block,
        reading: Reading,
        at: At<'_>,
    ) -> Outcome<Term> {
        let unknown = Reason::InnerLoop.at(v);
        let home = self.control.block(block).ok_or(unknown)?;
        let mut term = self.term(v, reading, at.elsewhere(home))?;
        let mut scope = self.domains[home].scope;
        while let Some(header) = scope.filter(|&header| !self.is_within(at, header)) {
            let entry = self.control.loop_entry(header).ok_or(unknown)?.entry;
            let depth = self.domains[entry].dims;
            if self.domains.vars().level(&term.expr) > depth {
                let count = self.control.count(header).ok_or(unknown)?.clone();
                let last = self.last_iteration(&count)?.ok_or(unknown)?;
                let expr = self.domains.isl().substitute(&term.expr, depth, &last)?;
                term.expr = expr.ok_or(Reason::NonAffine.at(v))?;
            }
            scope = self.domains[entry].scope;
        }
        Ok(term)
    }

    /// The final value of a loop's counter, if its count is exact.
    fn last_iteration(&mut self, count: &TripCount) -> Outcome<Option<LinExpr>> {
        let last = count.last.as_ref().filter(|_| count.inexact.is_none());
        Ok(match (last, count.last_expr.get()) {
            (None, _) => None,
            (Some(Last::Expr(last)), _) | (_, Some(last)) => Some(last.clone()),
            (Some(Last::Function(last)), None) => {
                let depth = self.domains[count.entry].dims;
                let last = self.domains.isl().adopt(last.clone(), depth)?;
                Some(count.last_expr.get_or_init(|| last).clone())
            }
        })
    }

    /// Where an edge is taken, over the counters of the loops up to `scope`. An edge that leaves
    /// several loops is asked for at each level in turn, from the inside.
    pub fn edge_domain(&mut self, edge: Edge, scope: Option<Block>) -> Outcome<Option<DomainId>> {
        Ok(self.project_edge(edge, scope)?.map(|taken| taken.projected))
    }

    fn project_edge(&mut self, edge: Edge, scope: Option<Block>) -> Outcome<Option<EdgeDomain>> {
        let Some(EdgeDomain { walked, projected: mut at }) = self.control.edge(edge) else {
            return Ok(None);
        };
        while let Some(header) = self.domains[at].scope.filter(|&header| Some(header) != scope) {
            let Some(count) = self.control.count(header) else { return Ok(None) };
            at = match count.sole_exit && !self.domains[at].is_known_empty() {
                true => count.entry,
                false => self.domains.project(at, count.entry)?,
            };
            self.control.update_edge(edge, EdgeDomain { walked, projected: at });
        }
        Ok(Some(EdgeDomain { walked, projected: at }))
    }

    /// The edges that bring a value to `v` from outside any loop that it heads.
    fn inputs(&mut self, v: Value, at: At<'_>) -> Outcome<Inputs> {
        let unknown = Reason::DataDependentChoice.at(v);
        let block = self.f.block_of(v).ok_or(unknown)?;
        let heads = !self.is_merge(v);
        let outside = |edge: &Edge| !heads || !self.info.forest.contains(block, edge.source());
        let incoming: Vec<_> = self.f.incoming(v).filter(|(edge, _)| outside(edge)).collect();
        if incoming.iter().all(|input| input.1 == incoming[0].1) {
            return Ok(Inputs::Same(incoming.first().ok_or(unknown)?.1));
        }
        let home = match heads {
            true => self.control.loop_entry(block).map(|entered| entered.entry),
            false => self.control.block(block),
        };
        let scope = self.domains[home.ok_or_else(|| not_yet(unknown, at))?].scope;
        let mut inputs = Vec::new();
        for (edge, value) in incoming {
            let EdgeDomain { walked, projected: at } =
                self.project_edge(edge, scope)?.ok_or_else(|| not_yet(unknown, at))?;
            if !self.domains[at].is_known_empty() {
                inputs.push(Input { edge, value, at, walked });
            }
        }
        Ok(Inputs::Several(inputs))
    }

    /// The value that a phi gets from the edge that was taken. For a header, that is its value on
    /// entry.
    pub(super) fn merge(&mut self, v: Value, reading: Reading, at: impl Where) -> Outcome<Term> {
        let at = at.at();
        let inputs = match self.inputs(v, at)? {
            Inputs::Several(inputs) => inputs,
            Inputs::Same(only) => return self.term(only, reading, at),
        };
        // Each input may rely on its own edge's domain, since it counts only where that is taken.
        let (live, validity) = At::track(at.key(), |edges| self.live_terms(inputs, reading, edges));
        let (live, terms) = live.inspect_err(|_| at.inherit(validity))?;
        let Some(first) = terms.first() else {
            return Ok(Term::new(LinExpr::default(), true, true));
        };
        let (signed, unsigned) = (terms.iter().all(|t| t.signed), terms.iter().all(|t| t.unsigned));
        let expr = if terms.iter().all(|term| term.expr == first.expr) {
            first.expr.clone()
        } else if let Some(gate) = self.gate(&live, true) {
            self.through(&gate, &terms, at)?.expr
        } else {
            let key =
                live.iter().zip(&terms).map(|(input, term)| (input.walked, term.expr.clone()));
            let key = key.collect();
            match self.piecewise.phis.get(&key) {
                Some(expr) => expr.clone()?,
                None => {
                    let expr = modelled(self.union(v, &live, &terms))?;
                    self.piecewise.phis.entry(key).or_insert(expr).clone()?
                }
            }
        };
        Ok(Term::new(expr, signed, unsigned))
    }

    /// The inputs and their terms, without those that are not modelled but never taken.
    fn live_terms(
        &mut self,
        inputs: Vec<Input>,
        reading: Reading,
        at: At<'_>,
    ) -> Outcome<(Vec<Input>, Vec<Term>)> {
        let (mut live, mut terms) = (Vec::new(), Vec::new());
        for input in inputs {
            match modelled(self.term(input.value, reading, at.elsewhere(input.at)))? {
                Ok(term) => {
                    live.push(input);
                    terms.push(term);
                }
                Err(_) if self.domains.is_empty(input.at)? => {}
                Err(cause) => return Err(cause.into()),
            }
        }
        Ok((live, terms))
    }

    fn through(&mut self, gate: &Gate, terms: &[Term], at: At<'_>) -> Outcome<Term> {
        match gate {
            Gate::Input(position) => Ok(terms[*position].clone()),
            Gate::Branch(cond, arms) => {
                self.choose_with(cond, at, |this, arm| this.through(&arms[arm], terms, at))
            }
        }
    }

    /// The function that is each term on its edge's points. Where data chooses the edge, the terms
    /// have to agree wherever more than one edge is possible.
    fn union(&mut self, v: Value, inputs: &[Input], terms: &[Term]) -> Outcome<LinExpr> {
        let dims = self.domains[inputs[0].at].dims;
        let exact = inputs.iter().all(|input| self.domains[input.at].inexact.is_none());
        let common = terms[0].expr.part(|var| !self.domains.vars()[var].affine);
        let mut union: Option<PwAff> = None;
        for (input, term) in inputs.iter().zip(terms) {
            let rest = &term.expr - &common;
            if !self.domains.vars().is_affine(&rest) {
                return Err(Reason::NonAffine.at(v).into());
            }
            if self.domains.is_empty(input.at)? {
                continue;
            }
            let mut piece = self
                .domains
                .isl()
                .function(&rest, dims)?
                .intersect_domain(self.domains.points(input.at)?)?;
            if let Some(others) = union {
                if !exact {
                    if !self.domains.is_impossible(others.clone().ne_set(piece.clone())?)? {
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
        Ok(&common
            + &self.domains.isl().adopt(union.coalesce()?.gist(domain)?.coalesce()?, dims)?)
    }

    /// A phi of conditions, as an optimiser makes of `&&` and `||`.
    pub(super) fn merge_condition(&mut self, v: Value, at: At<'_>) -> Outcome<Condition> {
        let inputs = match self.inputs(v, at)? {
            Inputs::Several(inputs) => inputs,
            Inputs::Same(only) => return self.condition(only, at),
        };
        if let Some(gate) = self.gate(&inputs, false) {
            return self.condition_through(&gate, &inputs, at);
        }
        let mut all =
            Condition { holds: Constraints::never(), fails: Constraints::never(), inexact: None };
        for input in inputs {
            let cond = self.condition(input.value, at.elsewhere(input.at))?;
            let unsure = self.domains[input.at].inexact.map(|_| Reason::DataDependentChoice.at(v));
            all.inexact = all.inexact.or(cond.inexact).or(unsure);
            for (all, side) in [(&mut all.holds, cond.holds), (&mut all.fails, cond.fails)] {
                if !side.is_never() {
                    let part = self.domains.restrict(input.at, &side);
                    let part =
                        Constraints { nonneg: Vec::new(), set: Some(self.domains.points(part)?) };
                    *all = self.domains.either(all.clone(), part, at)?;
                }
            }
        }
        Ok(all)
    }

    fn condition_through(
        &mut self,
        gate: &Gate,
        inputs: &[Input],
        at: At<'_>,
    ) -> Outcome<Condition> {
        match gate {
            Gate::Input(position) => {
                let input = inputs[*position];
                self.condition(input.value, at.elsewhere(input.at))
            }
            Gate::Branch(cond, arms) => {
                let yes = self.condition_through(&arms[0], inputs, at)?;
                let no = self.condition_through(&arms[1], inputs, at)?;
                self.domains.pick(cond.clone(), yes, no, at)
            }
        }
    }

    /// Tells the inputs apart by the branch at their nearest common dominator, and so on down. With
    /// `exact`, only by branches whose conditions are exact.
    fn gate(&self, inputs: &[Input], exact: bool) -> Option<Gate> {
        let numbered = || inputs.iter().copied().enumerate().collect::<Vec<_>>();
        (inputs.len() <= MAX_GATED).then(|| self.gate_among(&numbered(), exact))?
    }

    fn gate_among(&self, inputs: &[(usize, Input)], exact: bool) -> Option<Gate> {
        let cfg = self.f.cfg();
        let (&(position, first), rest) = inputs.split_first()?;
        if rest.is_empty() {
            return Some(Gate::Input(position));
        }
        let mut top = first.edge.source();
        while !rest.iter().all(|(_, input)| cfg.dominates(top, input.edge.source())) {
            top = cfg.immediate_dominator(top)?;
        }
        let Terminator::Branch(_, targets) = self.f.terminator(top) else { return None };
        let cond = self.control.branch(top).filter(|cond| !exact || cond.inexact.is_none())?;
        if self.domains[self.control.block(top)?].scope != self.domains[first.at].scope {
            return None;
        }
        let arms = [0, 1].map(|arm| {
            let (edge, target) = (Edge::new(top, arm), targets[arm].block());
            let mut ways_in = cfg.edges_into(target).iter();
            let only_way = ways_in.all(|&way| way == edge || cfg.dominates(target, way.source()))
                && !cfg.dominates(target, top);
            let behind = |(_, input): &&(usize, Input)| {
                input.edge == edge || (only_way && cfg.dominates(target, input.edge.source()))
            };
            inputs.iter().filter(behind).copied().collect::<Vec<_>>()
        });
        if arms.iter().any(Vec::is_empty) || arms[0].len() + arms[1].len() != inputs.len() {
            return None;
        }
        let arms = [self.gate_among(&arms[0], exact)?, self.gate_among(&arms[1], exact)?];
        Some(Gate::Branch(cond.clone(), Box::new(arms)))
    }
}

/// The failure for a block that has not been walked. That may change, so it does not hold
/// everywhere.
fn not_yet(cause: Cause, at: At<'_>) -> Cause {
    at.inherit(Validity::OnDomain);
    cause
}
