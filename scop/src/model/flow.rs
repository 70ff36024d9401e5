//! Propagates domains along edges: through branches, and into the blocks where edges meet.

use rustc_hash::FxHashSet;

use super::region::Region;
use super::{Method, Reason};
use crate::affine::{
    Condition, Constraints, DomainId, Inexactness, Int, Outcome, Reading, known, tidy,
};
use crate::ir::cfg::{Edge, LoopForest};
use crate::ir::{Block, Function, Op, Terminator, Value};

/// A switch with more cases than this takes any of its edges.
const MAX_CASES: usize = 256;

/// The node of the loop headed by `level`, or of the function, that holds `block`.
pub(super) fn node_of(forest: &LoopForest, level: Option<Block>, block: Block) -> Block {
    let mut node = block;
    let mut around = forest.around(block);
    while let Some(inner) = around.filter(|inner| Some(inner.header()) != level) {
        node = inner.header();
        around = inner.parent().and_then(|parent| forest.headed_by(parent));
    }
    node
}

pub(super) fn has_inner_loop(forest: &LoopForest, header: Block) -> bool {
    forest.nodes(Some(header))[1..].iter().any(|&node| forest.headed_by(node).is_some())
}

/// The edges into `node`, without the back edges of a loop that it heads.
pub(super) fn entering(f: &Function, forest: &LoopForest, node: Block) -> Vec<Edge> {
    let edges = f.cfg().edges_into(node).iter().copied();
    edges.filter(|edge| !forest.contains(node, edge.source())).collect()
}

/// The sides of a switch on data. A default that is nothing but `unreachable` says that the cases
/// cover every value that occurs.
fn any_case(f: &Function, block: Block) -> Vec<Constraints> {
    let mut sides = vec![Constraints::default(); f.successors(block).len()];
    if let Some(default) = f.successors(block).last()
        && f.instructions(default).is_empty()
        && matches!(f.terminator(default), Terminator::Unreachable)
    {
        sides.pop();
        sides.push(Constraints::never());
    }
    sides
}

impl Region<'_> {
    /// Records that `block` runs at `at`, and where each of its edges is taken.
    pub fn visit(&mut self, block: Block, mut at: DomainId) -> Outcome<()> {
        let f = self.ev.f;
        self.ev.points(at)?;
        self.ev.blocks.insert(block, at);
        let test = self.take_exit_test(block, at);
        for &value in f.instructions(block) {
            if let (&Op::Assume(condition), false) = (f.op(value), self.ev.domains[at].empty) {
                at = self.assume(condition, at)?;
                self.ev.blocks.insert(block, at);
            }
        }
        let count = f.successors(block).len();
        let opaque = Some(Reason::OpaqueBranch.at_branch(block));
        let (sides, cause) = match f.terminator(block) {
            _ if count < 2 || self.ev.domains[at].empty => {
                (vec![Constraints::default(); count], None)
            }
            Terminator::Branch(condition, _) => {
                let cond = match test.as_ref().and_then(|test| test.cond.clone()) {
                    Some(cond) => cond,
                    None if let Some(cond) = self.pass_check(block, at)? => cond,
                    None => self.decide(*condition, at)?,
                };
                self.ev.branches.insert(block, cond.clone());
                (vec![cond.holds, cond.fails], cond.inexact)
            }
            Terminator::Switch(value, cases, _) if cases.len() <= MAX_CASES => {
                match known(self.switch(*value, cases, at))? {
                    Ok(sides) => (sides, None),
                    Err(cause) => (any_case(f, block), Some(cause)),
                }
            }
            Terminator::Invoke([_, unwind])
                if !self.nest.is_some_and(|nest| self.ev.forest.contains(nest, unwind.block())) =>
            {
                (vec![Constraints::default(), Constraints::never()], None)
            }
            Terminator::Switch(..) => (any_case(f, block), opaque),
            _ => (vec![Constraints::default(); count], opaque),
        };
        for (position, side) in sides.into_iter().enumerate() {
            let edge = Edge::new(block, position);
            let outer = test.as_ref().and_then(|test| test.source_for(edge, at)).unwrap_or(at);
            let mut domain = self.ev.restrict(outer, &side);
            if let Some(cause) = cause {
                domain = self.ev.knowing(domain, &[]);
                self.ev.domains[domain].inexact = Some(self.ev.domains.inexact(cause));
            }
            self.ev.edges.insert(edge, domain);
            if self.options.method == Method::Patch {
                self.sides.insert(edge, side);
            }
        }
        Ok(())
    }

    /// A branch's condition. Its doubt is dropped if at most one side is possible at each point.
    fn decide(&mut self, condition: Value, at: DomainId) -> Outcome<Condition> {
        let mut cond = self.ev.condition(condition, at)?;
        if cond.inexact.is_some() && !(cond.holds.is_always() && cond.fails.is_always()) {
            let holds = self.ev.restrict(at, &cond.holds);
            let both = self.ev.restrict(holds, &cond.fails);
            if self.ev.is_empty(both)? {
                cond.inexact = None;
            }
        }
        Ok(cond)
    }

    /// Where each case of a switch is taken, and then its default.
    fn switch(&mut self, value: Value, cases: &[i128], at: DomainId) -> Outcome<Vec<Constraints>> {
        let low = self.ev.low(value, at)?;
        let signed = !low.is(Reading::Unsigned);
        let number = self.ev.number(value, signed, at)?;
        let bits = self.ev.f.ty(value).bits().unwrap_or(1);
        let mut cases: Vec<Int> =
            cases.iter().map(|&case| crate::affine::reduce(&case.into(), bits, signed)).collect();
        let mut sides = Vec::new();
        for case in &cases {
            sides.push(self.ev.zero_test(value, number.clone() - case.clone(), at)?.holds);
        }
        cases.sort_unstable();
        let mut default = Constraints::never();
        for gap in 0..=cases.len() {
            let (below, above) = (gap.checked_sub(1).map(|index| &cases[index]), cases.get(gap));
            if below.zip(above).is_none_or(|(below, above)| below + 1 < *above) {
                let mut side = Constraints::default();
                let ends =
                    [below.map(|c| number.clone() - (c + 1)), above.map(|c| -&number + (c - 1))];
                for end in ends.into_iter().flatten() {
                    side.forms.extend(self.ev.sign_test(value, end, at)?.holds.forms);
                }
                default = self.ev.either(default, side, at)?;
            }
        }
        sides.push(default);
        Ok(sides)
    }

    /// Learns that `condition` holds at `at`. Outside loops that narrows the context, unless the
    /// domain or the condition rests on something that was assumed away.
    fn assume(&mut self, condition: Value, at: DomainId) -> Outcome<DomainId> {
        let cond = self.ev.condition(condition, at)?;
        let domain = &self.ev.domains[at];
        let sure = self.assumed.is_empty() && self.ev.guesses.checks.is_empty();
        if sure && domain.dims == 0 && domain.inexact.is_none() && cond.inexact.is_none() {
            let broken = self.ev.restrict(at, &cond.fails);
            let broken = self.ev.points(broken)?.params()?;
            self.ev.isl.rule_out(broken)?;
        }
        Ok(if cond.holds.is_never() { at } else { self.ev.knowing(at, &cond.holds.forms) })
    }

    /// Where `node` is reached: the union of its edges' domains. Where every way from its dominator
    /// leads to it, that is the dominator's domain, whatever the branches between decide.
    pub fn arrive(
        &mut self,
        node: Block,
        level: Option<Block>,
        scope: Option<Block>,
    ) -> Outcome<DomainId> {
        let (f, forest) = (self.ev.f, self.ev.forest);
        let edges = entering(f, forest, node);
        if let [edge] = edges[..]
            && self.ev.domains[self.ev.edges[&edge]].scope == scope
        {
            return Ok(self.ev.edges[&edge]);
        }
        let top = node_of(forest, level, f.cfg().immediate_dominator(node).unwrap_or(node));
        let outer = match self.counts.get(&top).filter(|_| Some(top) != level) {
            Some(count) => count.entry,
            None => self.ev.blocks[&top],
        };
        let mut escapes = Vec::new();
        for escape in self.escapes(top, node, level, &edges) {
            let at = match escape {
                Ok(edge) if self.ev.domains[self.ev.edges[&edge]].empty => continue,
                Ok(edge) => self.lifted(edge, scope)?,
                Err(endless) => endless,
            };
            escapes.push(at);
        }
        if escapes.is_empty() {
            return Ok(outer);
        }
        let mut inputs = Vec::new();
        for &edge in &edges {
            inputs.push(self.lifted(edge, scope)?);
        }
        let inexact = self.own_doubt(&inputs, outer)?;
        if inexact.is_some() && self.own_doubt(&escapes, outer)?.is_none() {
            let points = self.ev.points(outer)?.subtract(self.union(&escapes)?)?;
            return Ok(self.ev.domains.part(outer, tidy(points)?, self.ev.domains[outer].inexact));
        }
        inputs.retain(|&at| !self.ev.domains[at].empty);
        Ok(match inputs[..] {
            [] => self.ev.restrict(outer, &Constraints::never()),
            [only] => only,
            _ => {
                let points = self.union(&inputs)?;
                self.ev.domains.part(outer, points, inexact.or(self.ev.domains[outer].inexact))
            }
        })
    }

    pub fn lifted(&mut self, edge: Edge, scope: Option<Block>) -> Outcome<DomainId> {
        Ok(self.ev.edge_domain(edge, scope)?.ok_or(Reason::InnerLoop.at_branch(edge.source()))?)
    }

    /// The union of one or more domains' points.
    pub fn union(&mut self, domains: &[DomainId]) -> Outcome<isl_safe::Set> {
        let mut union = self.ev.points(domains[0])?;
        for (index, &at) in domains.iter().enumerate().skip(1) {
            union = union.union(self.ev.points(at)?)?;
            if index % 16 == 0 {
                union = tidy(union)?;
            }
        }
        tidy(union)
    }

    /// A doubt about one of `domains` that is not simply that about `outer`.
    fn own_doubt(&mut self, domains: &[DomainId], outer: DomainId) -> Outcome<Option<Inexactness>> {
        for &at in domains {
            let inexact = self.ev.domains[at].inexact;
            if inexact != self.ev.domains[outer].inexact && !self.ev.is_empty(at)? {
                return Ok(inexact);
            }
        }
        Ok(None)
    }

    /// The ways to go from `top` and miss `node`: edges, and domains where a loop never ends.
    fn escapes(
        &self,
        top: Block,
        node: Block,
        level: Option<Block>,
        edges: &[Edge],
    ) -> Vec<Result<Edge, DomainId>> {
        let (f, forest) = (self.ev.f, self.ev.forest);
        let mut between = vec![top];
        let mut seen = FxHashSet::from_iter([top, node]);
        let mut work = edges.to_vec();
        while let Some(edge) = work.pop() {
            let source = node_of(forest, level, edge.source());
            if seen.insert(source) {
                between.push(source);
                work.extend(entering(f, forest, source));
            }
        }
        seen.remove(&top);
        let mut escapes = Vec::new();
        for source in between {
            let misses = |edge: &Edge| !seen.contains(&edge.target(f));
            match self.counts.get(&source).filter(|_| Some(source) != level) {
                Some(count) => {
                    escapes.extend(count.exits.iter().copied().filter(misses).map(Ok));
                    escapes.extend(count.endless.map(Err));
                }
                None => {
                    let edges = (0..f.successors(source).len()).map(|at| Edge::new(source, at));
                    escapes.extend(edges.filter(misses).map(Ok));
                }
            }
        }
        escapes
    }
}
