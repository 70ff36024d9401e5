//! The pairs of instances that must keep their order, and how far apart a loop puts them.
//!
//! These are all pairs that touch one place, without dataflow analysis: `(1.., -1)` forbids and allows
//! the same tilings as `(1, -1)`. Each answer from ISL is kept, since the search asks again and again.

use std::cell::RefCell;

use isl_safe::{BasicSet, Constraint, DimType, Map, Result, Set};
use rustc_hash::FxHashMap;

use super::affine::{Affine, Coefficients};
use super::arrangement::{Carried, Dimension};
use super::cost::{Axes, Profile};
use crate::dependence::conflict::conflicts;
use crate::program::{Kind, Program};

/// Distances beyond this count as unbounded. No shift or skew is that long.
const FAR: i64 = 64;

/// One convex part of a dependence.
#[derive(Clone, Debug)]
pub(crate) struct Edge {
    pub source: usize,
    pub sink: usize,
    /// Whether both update a reduction, so that they may trade places but not run at once.
    pub commutes: bool,
    /// Whether it joins two terms of a floating-point sum that the caller lets new code reorder.
    is_granted: bool,
    /// For flow: the cycles from the sink's load to its store. Otherwise 0.
    latency: f64,
    /// For flow within one statement: the counters that the outer ones fix at its sources.
    pinned: Axes,
    /// The source's counters, and then the sink's.
    pairs: BasicSet,
}

/// An edge's position.
pub(crate) type EdgeId = usize;

/// An edge, and the difference of two functions on its pairs.
type Question = (EdgeId, Coefficients);

#[derive(Default)]
pub(crate) struct Distances {
    edges: RefCell<Vec<Edge>>,
    /// The edges before any loop restricts them.
    pub all: Vec<EdgeId>,
    least: RefCell<FxHashMap<Question, Option<i64>>>,
    tied: RefCell<FxHashMap<(Question, i64), Option<EdgeId>>>,
}

impl Distances {
    /// `hull` is a convex set around the context.
    pub fn new(
        program: &Program,
        profiles: &[Profile],
        hull: &Set,
        reassociates: bool,
    ) -> Result<Self> {
        let mut edges = Vec::<Edge>::new();
        for conflict in conflicts(program) {
            let ((from, _), (to, read)) = (conflict.source, conflict.sink);
            let (source, sink) = (from.id().index(), to.id().index());
            let pairs = conflict.within_private_scope(program, conflict.pairs(program)?)?;
            let pairs =
                pairs.intersect(Program::before(from, to)?)?.intersect_params(hull.clone())?;
            let latency = read.place.and_then(|place| profiles[sink].latencies.get(&place));
            let latency = latency.filter(|_| conflict.kind() == Kind::Flow).copied().unwrap_or(0.0);
            let commutes = conflict.commuting.is_some();
            let is_granted = reassociates
                && source == sink
                && [conflict.source.1, read]
                    .iter()
                    .all(|own| profiles[sink].accumulates_at(own.place));
            for part in pairs.basic_maps()? {
                let pinned = if latency > 0.0 && source == sink {
                    pinned(part.clone().domain()?.into())?
                } else {
                    0
                };
                let pairs = part.wrap()?.flatten()?;
                if pairs.is_empty()? {
                    continue;
                }
                let is_same = |old: &&mut Edge| {
                    (old.source, old.sink, old.commutes, old.is_granted)
                        == (source, sink, commutes, is_granted)
                        && matches!(old.pairs.plain_is_equal(&pairs), Ok(true))
                };
                match edges.iter_mut().find(is_same) {
                    Some(old) => {
                        (old.latency, old.pinned) = (old.latency.max(latency), old.pinned | pinned)
                    }
                    None => edges.push(Edge {
                        source,
                        sink,
                        commutes,
                        is_granted,
                        latency,
                        pinned,
                        pairs,
                    }),
                }
            }
        }
        Ok(Self { all: (0..edges.len()).collect(), edges: edges.into(), ..Self::default() })
    }

    /// Its source and sink, unless they may trade places.
    pub fn ordered(&self, edge: EdgeId) -> Option<(usize, usize)> {
        let edge = &self.edges.borrow()[edge];
        (!edge.commutes).then_some((edge.source, edge.sink))
    }

    /// Those of the edges that have both ends among some statements.
    pub fn among(&self, edges: &[EdgeId], statements: &[usize]) -> Vec<EdgeId> {
        let all = self.edges.borrow();
        let is_inside =
            |edge: &Edge| statements.contains(&edge.source) && statements.contains(&edge.sink);
        edges.iter().copied().filter(|&edge| is_inside(&all[edge])).collect()
    }

    /// The least of `sink(j) - source(i)` over an edge's pairs `i -> j`; `None` if it is far below 0.
    pub fn least(&self, edge: EdgeId, source: &Affine, sink: &Affine) -> Result<Option<i64>> {
        let difference = difference(source, sink);
        Ok(self.least_of((edge, difference.coefficients))?.map(|least| least + difference.constant))
    }

    fn least_of(&self, question: Question) -> Result<Option<i64>> {
        if let Some(&known) = self.least.borrow().get(&question) {
            return Ok(known);
        }
        let pairs = self.edges.borrow()[question.0].pairs.clone();
        let negated =
            Affine { coefficients: question.1.iter().map(|own| -own).collect(), constant: 0 };
        let most = pairs.max_val(&negated.on(pairs.space()?)?)?;
        let most = if most.is_int()? { most.d()? } else { f64::INFINITY };
        let least = (most <= FAR as f64).then(|| (-most).min(FAR as f64) as i64);
        self.least.borrow_mut().insert(question, least);
        Ok(least)
    }

    /// What is left of some edges within one iteration of a loop over a dimension, and what it carries.
    pub fn split(
        &self,
        edges: &[EdgeId],
        along: &Dimension,
        is_old: bool,
    ) -> Result<(Vec<EdgeId>, Carried)> {
        let (mut left, mut carried) =
            (Vec::new(), Carried { only_reduces: true, ..Carried::default() });
        for &id in edges {
            let edge = self.edges.borrow()[id].clone();
            let [Some(source), Some(sink)] =
                [edge.source, edge.sink].map(|own| along.members[own].as_ref())
            else {
                continue;
            };
            let tied = self.tied(id, difference(&source.function, &sink.function))?;
            if tied != Some(id) {
                carried.any = true;
                carried.crosses |= edge.source != edge.sink && !edge.commutes;
                // A value that only goes on to a later statement closes no cycle.
                let is_cycle = edge.latency > 0.0 && edge.source >= edge.sink;
                if is_cycle && source.axis.is_some_and(|axis| edge.pinned >> axis & 1 == 1) {
                    carried.splits = true;
                } else if is_cycle {
                    carried.chain = carried.chain.max(edge.latency);
                    carried.only_reduces &= if edge.is_granted { !is_old } else { edge.commutes };
                }
            }
            left.extend(tied);
        }
        Ok((left, carried))
    }

    /// The pairs of an edge for which a difference is 0. That is the edge itself if it is for all.
    fn tied(&self, edge: EdgeId, difference: Affine) -> Result<Option<EdgeId>> {
        let key = ((edge, difference.coefficients.clone()), difference.constant);
        if let Some(&known) = self.tied.borrow().get(&key) {
            return Ok(known);
        }
        let least = self.least_of(key.0.clone())?.map(|least| least + difference.constant);
        let found = if least > Some(0) {
            None
        } else {
            let old = self.edges.borrow()[edge].clone();
            let zero = Constraint::equality_from_aff(difference.on(old.pairs.space()?)?)?;
            let pairs = old.pairs.clone().add_constraint(zero)?;
            if least == Some(0) && old.pairs.is_subset(&pairs)? {
                Some(edge)
            } else if pairs.is_empty()? {
                None
            } else {
                let mut edges = self.edges.borrow_mut();
                edges.push(Edge { pairs, ..old });
                Some(edges.len() - 1)
            }
        };
        self.tied.borrow_mut().insert(key, found);
        Ok(found)
    }

    /// The strongly connected components of some statements, in an order that keeps all edges and
    /// that is the old one where it can be.
    pub fn components(&self, statements: &[usize], edges: &[EdgeId]) -> Vec<Vec<usize>> {
        // Bit `b` of `waits[a]`: the statement `a` needs `b` first. Programs have at most 64.
        let mut waits = [0_u64; 64];
        for (source, sink) in edges.iter().filter_map(|&edge| self.ordered(edge)) {
            waits[sink] |= 1 << source;
        }
        for &through in statements {
            for &own in statements {
                if waits[own] >> through & 1 == 1 {
                    waits[own] |= waits[through];
                }
            }
        }
        let needs = |a: usize, b: usize| a == b || waits[a] >> b & 1 == 1;
        let (mut left, mut found) = (statements.to_vec(), Vec::new());
        left.sort_unstable();
        while let Some(&first) =
            left.iter().find(|&&a| left.iter().all(|&b| !needs(a, b) || needs(b, a)))
        {
            found.push(left.extract_if(.., |own| needs(first, *own)).collect());
        }
        found
    }
}

/// `sink(j) - source(i)` as a function of `i` and `j`.
fn difference(source: &Affine, sink: &Affine) -> Affine {
    let coefficients =
        source.coefficients.iter().map(|own| -own).chain(sink.coefficients.iter().copied());
    Affine { coefficients: coefficients.collect(), constant: sink.constant - source.constant }
}

/// The innermost counter, if it is a function of the others in a set: `j` in `{ [k, i, j] : j = k }`.
fn pinned(sources: Set) -> Result<Axes> {
    let Some(last) = sources.dim(DimType::Set)?.checked_sub(1).filter(|&last| last > 0) else {
        return Ok(0);
    };
    let innermost = Map::from_range(sources)?.move_dims(DimType::In, 0, DimType::Out, 0, last)?;
    Ok(Axes::from(innermost.is_single_valued()?) << last)
}
