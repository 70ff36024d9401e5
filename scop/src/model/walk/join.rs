//! Where a node is reached, from the domains of the edges that meet there.

use rustc_hash::FxHashSet;

use super::coarse::blame;
use crate::ir::Block;
use crate::ir::cfg::Edge;
use crate::model::strategy::Detail;
use crate::presburger::tidy;
use crate::rejection::Reason;
use crate::scev::{Constraints, DomainId, Evaluator, Inexactness, Outcome};

/// A way to miss a node.
enum Escape {
    Edge(Edge),
    /// A loop on the way does not end here.
    Endless(DomainId),
}

/// Where `node` is reached: the union of its edges' domains. It is a node of the loop at `level`,
/// and `scope` is the region's innermost loop around it.
///
/// Where every way from its dominator leads to it, as after `if (a[i]) ..`, that is the dominator's
/// domain, whatever the branches between decide. And if only the ways past it are exact, it is that
/// domain without them.
pub(in crate::model) fn arrive(
    ev: &mut Evaluator<'_>,
    node: Block,
    level: Option<Block>,
    scope: Option<Block>,
) -> Outcome<DomainId> {
    arrive_in(Detail::Full, ev, node, level, scope)
}

/// The same. With [`Detail::Coarse`] it takes no union, and gives the dominator's domain as a bound.
pub(super) fn arrive_in(
    detail: Detail,
    ev: &mut Evaluator<'_>,
    node: Block,
    level: Option<Block>,
    scope: Option<Block>,
) -> Outcome<DomainId> {
    let edges = ev.info.entering_edges(node);
    if let [edge] = edges[..]
        && ev.domains[ev.control[edge]].scope == scope
    {
        return Ok(ev.control[edge]);
    }
    let top = ev.info.forest.node_of(level, ev.f.cfg().immediate_dominator(node).unwrap_or(node));
    let outer = match ev.control.count(top).filter(|_| Some(top) != level) {
        Some(count) => count.entry,
        None => ev.control[top],
    };
    let mut escapes = Vec::new();
    for escape in ways_past(ev, top, node, level, &edges) {
        match escape {
            Escape::Edge(edge) if ev.domains[ev.control[edge]].is_known_empty() => {}
            Escape::Edge(edge) => escapes.push(taken(ev, edge, scope)?),
            Escape::Endless(endless) => escapes.push(endless),
        }
    }
    if escapes.is_empty() {
        return Ok(outer);
    }
    let inputs = edges.iter().map(|&edge| taken(ev, edge, scope));
    let mut inputs = inputs.collect::<Outcome<Vec<_>>>()?;
    if detail >= Detail::Coarse
        && inputs.iter().filter(|&&at| !ev.domains[at].is_known_empty()).count() > 1
    {
        let cause = blame(ev, escapes.iter().chain(&inputs).copied(), level.unwrap_or(node));
        return Ok(ev.domains.some_of(outer, cause));
    }
    let inexact = own_inexactness(ev, &inputs, outer)?;
    if detail == Detail::Full
        && inexact.is_some()
        && own_inexactness(ev, &escapes, outer)?.is_none()
    {
        let points = ev.domains.points(outer)?.subtract(ev.domains.union(&escapes)?)?;
        return Ok(ev.domains.part(outer, tidy(points)?, ev.domains[outer].inexact));
    }
    inputs.retain(|&at| !ev.domains[at].is_known_empty());
    Ok(match inputs[..] {
        [] => ev.domains.restrict(outer, &Constraints::never()),
        [only] => only,
        _ => {
            let points = ev.domains.union(&inputs)?;
            ev.domains.part(outer, points, inexact.or(ev.domains[outer].inexact))
        }
    })
}

/// Where an edge that has been walked is taken, over the counters of the loops up to `scope`.
pub(in crate::model) fn taken(
    ev: &mut Evaluator<'_>,
    edge: Edge,
    scope: Option<Block>,
) -> Outcome<DomainId> {
    Ok(ev.edge_domain(edge, scope)?.ok_or(Reason::InnerLoop.at_branch(edge.source()))?)
}

/// Why one of `parts` is not exact relative to `outer`.
fn own_inexactness(
    ev: &mut Evaluator<'_>,
    parts: &[DomainId],
    outer: DomainId,
) -> Outcome<Option<Inexactness>> {
    for &at in parts {
        let inexact = ev.domains[at].inexact;
        if inexact != ev.domains[outer].inexact && !ev.domains.is_empty(at)? {
            return Ok(inexact);
        }
    }
    Ok(None)
}

/// The ways to go from `top` and miss `node`, which `edges` enter.
fn ways_past(
    ev: &Evaluator<'_>,
    top: Block,
    node: Block,
    level: Option<Block>,
    edges: &[Edge],
) -> Vec<Escape> {
    let mut between = vec![top];
    let mut seen = FxHashSet::from_iter([top, node]);
    let mut work = edges.to_vec();
    while let Some(edge) = work.pop() {
        let source = ev.info.forest.node_of(level, edge.source());
        if seen.insert(source) {
            between.push(source);
            work.extend(ev.info.entering_edges(source));
        }
    }
    seen.remove(&top);
    let mut escapes = Vec::new();
    for source in between {
        let misses = |edge: &Edge| !seen.contains(&edge.target(ev.f));
        match ev.control.count(source).filter(|_| Some(source) != level) {
            Some(count) => {
                escapes.extend(count.exits.iter().copied().filter(misses).map(Escape::Edge));
                escapes.extend(count.endless.filter(|_| !count.taken_to_end).map(Escape::Endless));
            }
            None => {
                let edges = (0..ev.f.successors(source).len()).map(|at| Edge::new(source, at));
                escapes.extend(edges.filter(misses).map(Escape::Edge));
            }
        }
    }
    escapes
}
