//! Finding dependences with ISL's dataflow analysis.

use std::collections::hash_map::Entry;

use isl_safe::{DimType, Error, ErrorKind, Map, Result, Set, UnionAccessInfo, UnionMap};
use rustc_hash::FxHashMap;

use super::dependence::{Cell, Dependence, Kind, Pairs, Site};
use super::reduction::{Reduction, commute};
use super::region::{Region, User, same_iteration};
use super::steady::Steady;
use super::touch::{Place, Touch};
use super::tree::{Axes, Tree};
use super::web::Web;
use crate::ir::{Block, Value};

pub(super) struct Flow<'a> {
    region: &'a Region<'a>,
    known: &'a Set,
    /// When each statement's instances run.
    times: Vec<Map>,
    /// What the dataflow analysis of one array or one value may take.
    budget: u64,
    pub found: Vec<Dependence>,
}

/// The pairs from one touch to another, by their positions in a list.
type Link = (usize, usize, Map);

impl<'a> Flow<'a> {
    pub fn new(region: &'a Region, known: &'a Set, budget: u64) -> Result<Self> {
        let statements = region.scop.statements();
        let paths = Tree::new(&region.scop, 0..statements.len()).paths();
        let depth = statements.iter().map(|s| s.loops().len()).max().unwrap_or(0);
        let time = |(at, statement)| paths[&at].time(statement, &Axes::default(), depth);
        let times = statements.iter().enumerate().map(time).collect::<Result<_>>()?;
        Ok(Self { region, known, times, budget, found: Vec::new() })
    }

    /// Adds the dependences within each array.
    pub fn arrays(&mut self, touches: &[Touch], reductions: &[Reduction]) -> Result<()> {
        let region = self.region;
        let elsewhere = touches.iter().any(|touch| touch.writes && touch.place == Place::Memory);
        for array in 0..region.scop.arrays().len() {
            let own: Vec<_> = touches.iter().filter(|t| t.place == Place::Array(array)).collect();
            let kinds = [Kind::Flow, Kind::Anti, Kind::Output];
            let (links, exact) = self.links(&own, &kinds, Cell::Array(array))?;
            for (source, sink, pairs) in links {
                let (source, sink) = (own[source], own[sink]);
                let pairs = pairs.intersect(region.before(source.statement, sink.statement)?)?;
                let common = region.common(source.statement, sink.statement);
                if let Some(pairs) = Pairs::new(pairs, self.known, common)? {
                    self.found.push(Dependence {
                        exact: exact && !elsewhere,
                        reduction: commute(reductions, source, sink),
                        ..between(region, source, sink, Cell::Array(array), pairs)
                    });
                }
            }
        }
        Ok(())
    }

    /// Adds the dependences for which nothing is known but the order of their ends.
    pub fn unknowns(&mut self, touches: &[Touch]) -> Result<()> {
        let region = self.region;
        let mut ordered = FxHashMap::<_, Option<Pairs>>::default();
        for (source, sink) in touches.iter().flat_map(|a| touches.iter().map(move |b| (a, b))) {
            let Some(cell) = source.meets(sink, region).filter(|c| !matches!(c, Cell::Array(_)))
            else {
                continue;
            };
            let (a, b) = (source.statement, sink.statement);
            if let Entry::Vacant(free) = ordered.entry((a, b)) {
                let pairs = (region.before(a, b)?)
                    .intersect_domain(region.statement(a).domain().clone())?
                    .intersect_range(region.statement(b).domain().clone())?;
                free.insert(Pairs::new(pairs, self.known, region.common(a, b))?);
            }
            let pairs = ordered[&(a, b)].clone();
            self.found.extend(pairs.map(|pairs| between(region, source, sink, cell, pairs)));
        }
        Ok(())
    }

    /// Adds the flow of the values that are not functions of the counters.
    pub fn scalars(&mut self, webs: &[Web]) -> Result<()> {
        let region = self.region;
        let in_web = |value| webs.iter().any(|web| web.members.contains(&value));
        let steady = Steady::new(region, &|param| region.has_formula(param), &|_| false);
        for (_, statement) in region.looped() {
            let block = statement.block();
            for value in region.defined(block).filter(|&value| !steady.contains(value)) {
                let site = |block, instruction| Site { block, instruction };
                let mut uses: Vec<_> = (region.uses(value).iter())
                    .filter(|found| found.block != block)
                    .map(|found| match found.user {
                        User::Instruction(user) => site(found.block, Some(user)),
                        _ => site(found.block, None),
                    })
                    .collect();
                uses.sort_unstable();
                uses.dedup();
                self.scalar(value, &[site(block, Some(value))], &uses, in_web(value))?;
                // An induction's next value need not wait for the one before.
                let counted = region.induction(value).is_some() && !in_web(value);
                let mut sources: Vec<_> = (region.f.incoming(value))
                    .map(|(edge, _)| site(edge.source(), None))
                    .filter(|source| !counted || !region.is_in_loop(block, source.block))
                    .collect();
                sources.dedup();
                self.scalar(value, &sources, &[site(block, Some(value))], in_web(value))?;
            }
        }
        Ok(())
    }

    /// Adds the flow through one variable. A write at the end of a block stands for an edge.
    fn scalar(
        &mut self,
        value: Value,
        writes: &[Site],
        reads: &[Site],
        reduction: bool,
    ) -> Result<()> {
        let (region, cell) = (self.region, Cell::Scalar(value));
        let mut touches = Vec::new();
        for (sites, writes) in [(reads, false), (writes, true)] {
            for site in sites {
                let Some(at) = region.position(site.block) else { continue };
                let touch =
                    Touch::whole(region, at, site.instruction, writes, Place::Variable(0, value))?;
                touches.push(Touch { exact: true, ..touch });
            }
        }
        let own: Vec<_> = touches.iter().collect();
        let (links, exact) = self.links(&own, &[Kind::Flow], cell)?;
        for (source, sink, pairs) in links {
            let (source, sink) = (own[source], own[sink]);
            let common = region.common(source.statement, sink.statement);
            let edge = source.instruction.is_none().then(|| sink.site(region).block);
            let pairs = self.in_step(pairs, common, edge)?;
            if let Some(pairs) = Pairs::new(pairs, self.known, common)? {
                let dependence = between(region, source, sink, cell, pairs);
                self.found.push(Dependence { exact, reduction, ..dependence });
            }
        }
        Ok(())
    }

    /// Keeps the pairs that SSA form allows: a value stays within the iteration, except that an
    /// edge into a header starts the first one or the next.
    fn in_step(&self, pairs: Map, common: usize, edge_into: Option<Block>) -> Result<Map> {
        let Some(header) = edge_into.filter(|&block| self.region.is_header(block)) else {
            return same_iteration(pairs, common);
        };
        let depth = self.region.loops(header).len() - 1;
        let pairs = same_iteration(pairs, depth)?;
        if common == depth {
            return pairs.fix_si(DimType::Out, depth, 0);
        }
        let next = isl_safe::Constraint::alloc_equality(pairs.space()?.into())?
            .set_coefficient_si(DimType::In, depth, 1)?
            .set_coefficient_si(DimType::Out, depth, -1)?
            .set_constant_si(1)?;
        pairs.add_constraint(next)
    }

    /// The dependences of these kinds among the touches of one cell, and whether they are exact. If
    /// dataflow analysis gives up, they are all pairs in order, with or without a write between.
    fn links(&self, touches: &[&Touch], kinds: &[Kind], cell: Cell) -> Result<(Vec<Link>, bool)> {
        let indexed = || touches.iter().copied().enumerate();
        let candidates: Vec<_> = (indexed().flat_map(|a| indexed().map(move |b| (a, b))))
            .filter(|((_, a), (_, b))| (a.writes || b.writes) && kinds.contains(&a.kind(b)))
            .collect();
        if candidates.is_empty() {
            return Ok((Vec::new(), true));
        }
        match self.known.ctx().with_budget(self.budget, || self.dataflow(touches, kinds)) {
            Ok(links) => return Ok((links, touches.iter().all(|touch| self.is_certain(touch)))),
            // A loop that never ends has no last write, which ISL calls an invalid request.
            Err(error) if matches!(error.kind(), ErrorKind::Budget | ErrorKind::Invalid) => {}
            Err(error) => return Err(error),
        }
        let link = |((from, a), (to, b)): ((usize, &Touch), (usize, &Touch))| {
            let before = self.region.before(a.statement, b.statement)?;
            Ok((from, to, a.pairs(b, cell)?.intersect(before)?))
        };
        Ok((candidates.into_iter().map(link).collect::<Result<_>>()?, false))
    }

    fn is_certain(&self, touch: &Touch) -> bool {
        touch.exact && self.region.statement(touch.statement).is_exact()
    }

    /// Gives each touch a tuple of its own, named by its position, so that ISL keeps them apart.
    fn dataflow(&self, touches: &[&Touch], kinds: &[Kind]) -> Result<Vec<Link>> {
        let none = UnionMap::empty(self.known.space()?)?;
        let [mut reads, mut must, mut may, mut times] = [(); 4].map(|()| none.clone());
        for (at, touch) in touches.iter().enumerate() {
            let name = format!("T{at}");
            let time = self.times[touch.statement].clone();
            let last = time.dim(DimType::Out)?;
            let time = time.add_dims(DimType::Out, 1)?.fix_si(DimType::Out, last, at as i32)?;
            times = times.add_map(time.set_tuple_name(DimType::In, &name)?)?;
            let group = match (touch.writes, self.is_certain(touch)) {
                (false, _) => &mut reads,
                (true, true) => &mut must,
                (true, false) => &mut may,
            };
            let relation = touch.relation.clone();
            *group = group.clone().add_map(relation.set_tuple_name(DimType::In, &name)?)?;
        }
        let writes = must.clone().union(may.clone())?;
        let mut links = Vec::new();
        for &kind in kinds {
            let sinks = if kind == Kind::Flow { &reads } else { &writes };
            let info = UnionAccessInfo::from_sink(sinks.clone())?;
            let info = match kind {
                Kind::Anti => info.set_may_source(reads.clone())?.set_kill(must.clone())?,
                _ => info.set_must_source(must.clone())?.set_may_source(may.clone())?,
            };
            let flow = info.set_schedule_map(times.clone())?.compute_flow()?;
            for mut pairs in flow.may_dependence()?.maps()? {
                let mut ends = [0; 2];
                for (end, side) in ends.iter_mut().zip([DimType::In, DimType::Out]) {
                    let position =
                        pairs.tuple_name(side)?.and_then(|name| name.get(1..)?.parse().ok());
                    *end = position
                        .ok_or_else(|| Error::custom("a dependence joins unknown tuples"))?;
                    let statement = self.region.statement(touches[*end].statement);
                    pairs = pairs.set_tuple_name(side, statement.name())?;
                }
                links.push((ends[0], ends[1], pairs));
            }
        }
        Ok(links)
    }
}

/// A dependence that is neither exact nor part of a reduction.
pub(super) fn between(
    region: &Region,
    a: &Touch,
    b: &Touch,
    cell: Cell,
    pairs: Pairs,
) -> Dependence {
    let (kind, source, sink) = (a.kind(b), a.site(region), b.site(region));
    Dependence { kind, cell, source, sink, pairs, exact: false, reduction: false }
}
