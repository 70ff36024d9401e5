//! The dependences between a SCoP's blocks, for each pair of instructions.

use std::cell::OnceCell;
use std::collections::hash_map::Entry;

use isl_safe::{DimType, Map, Result, Set};
use rustc_hash::FxHashMap;

use super::dataflow::{Link, Tagged, direct};
use super::frame::Frame;
use super::known::Known;
use super::nearest::{self, Links};
use super::neighbours::Neighbours;
use super::ordered::Ordered;
use super::pairs::{Dependence, Pairs};
use super::recomputable::recomputable_phis;
use crate::ir::{Block, Value};
use crate::presburger::small::{Polyhedron, Quick, Row};
use crate::program::access::{Location, MemoryAccess};
use crate::program::errno::may_be_errno;
use crate::program::reduction::commutation;
use crate::program::region::{Region, User, same_iteration};
use crate::program::rematerialize::Rematerializable;
use crate::program::tree::{LoopTree, Path};
use crate::program::{Cell, Kind, Proviso, Reduction, Site};

/// The pairs from one access of a cell to another, by their positions, and whether all are exact.
type CellFlow = (Vec<(usize, usize, Pairs)>, bool);

pub(super) struct Flow<'a> {
    region: &'a Region<'a>,
    known: &'a Known,
    /// Whatever it can express is tried without ISL first.
    frame: Option<&'a Frame<'a>>,
    ordered: Ordered<'a>,
    /// Where each statement stands in the original order.
    paths: OnceCell<FxHashMap<Block, Path>>,
    /// What the dataflow analysis of one array or one value may take.
    budget: u64,
    /// By each access's block, and whether it writes and is an edge. A block's phis share an entry.
    variables: FxHashMap<Vec<(Block, bool, bool)>, CellFlow>,
    pub found: Vec<Dependence>,
}

impl<'a> Flow<'a> {
    pub fn new(
        region: &'a Region,
        known: &'a Known,
        frame: Option<&'a Frame<'a>>,
        budget: u64,
    ) -> Self {
        Self {
            region,
            known,
            frame,
            ordered: Ordered::new(region, known, frame),
            paths: OnceCell::new(),
            budget,
            variables: FxHashMap::default(),
            found: Vec::new(),
        }
    }

    /// Adds the dependences within each array.
    pub fn arrays(&mut self, accesses: &[MemoryAccess], reductions: &[Reduction]) -> Result<()> {
        let region = self.region;
        let is_stray =
            |access: &&MemoryAccess| access.writes && access.location == Location::Memory;
        let strays: Vec<_> = accesses.iter().filter(is_stray).collect();
        for array in 0..region.scop.arrays().len() {
            let own: Vec<_> =
                accesses.iter().filter(|t| t.location == Location::Array(array)).collect();
            let disturbs = |stray: &&MemoryAccess| {
                own.iter().any(|access| stray.meets(access, region) == Some(Cell::Memory))
            };
            let elsewhere = strays.iter().any(disturbs);
            let (links, exact) = self.through_array(&own, array, elsewhere)?;
            for (source, sink, pairs) in links {
                let (source, sink) = (own[source], own[sink]);
                self.found.push(Dependence {
                    exact,
                    reduction: commutation(reductions, source, sink),
                    ..Dependence::new(source, sink, Cell::Array(array), pairs)
                });
            }
        }
        Ok(())
    }

    /// The pairs among the accesses of an array. None is exact if it may be written `elsewhere`.
    fn through_array(
        &self,
        own: &[&MemoryAccess],
        array: usize,
        elsewhere: bool,
    ) -> Result<CellFlow> {
        let (region, kinds) = (self.region, [Kind::Flow, Kind::Anti, Kind::Output]);
        if own.iter().all(|access| !access.writes) {
            return Ok((Vec::new(), true));
        }
        if let Some((frame, links)) = self.small_links(own, &kinds)? {
            let exact = !elsewhere && own.iter().all(|access| self.is_certain(access));
            return Ok((self.summaries(frame, own, links, exact)?, exact));
        }
        let (links, exact) = self.links(own, &kinds, Cell::Array(array))?;
        let (exact, mut found) = (exact && !elsewhere, Vec::new());
        for (from, to, pairs) in links {
            let (source, sink) = (own[from], own[to]);
            let mut pairs = pairs.intersect(region.before(source.block, sink.block)?)?;
            if let (Some(from), Some(to)) = (&source.flat, &sink.flat) {
                pairs = pairs.intersect(from.clone().apply_range(to.clone().reverse()?)?)?;
            }
            let pairs = self.pairs(pairs, region.common(source.block, sink.block), exact)?;
            found.extend(pairs.map(|pairs| (from, to, pairs)));
        }
        Ok((found, exact))
    }

    /// Adds the dependences for which nothing is known but the order of their ends.
    pub fn unknowns(&mut self, accesses: &[MemoryAccess]) -> Result<()> {
        let region = self.region;
        let mut suspects = FxHashMap::default();
        for (source, sink) in accesses.iter().flat_map(|a| accesses.iter().map(move |b| (a, b))) {
            let Some(cell) = source.meets(sink, region).filter(|c| !matches!(c, Cell::Array(_)))
            else {
                continue;
            };
            if source.is_assumed_to_miss(sink, region) || sink.is_assumed_to_miss(source, region) {
                continue;
            }
            let mut pairs = self.ordered.pairs(source.block, sink.block)?;
            let common = region.common(source.block, sink.block);
            if let (Some(all), Cell::Errno(array)) = (&pairs, cell) {
                let suspect = match suspects.entry(array) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(may_be_errno(region, accesses, array)?),
                };
                let left = all.relation.clone().intersect_params(suspect.clone())?;
                pairs = Pairs::new(left, self.known, common)?;
            }
            if let (Some(all), Cell::Overlap(..) | Cell::Errno(_) | Cell::Memory) = (&pairs, cell)
                && let Some(depth) = source.apart_depth(sink, region)
            {
                let in_scope = same_iteration(all.relation.clone(), depth)?;
                pairs = Pairs::new(all.relation.clone().subtract(in_scope)?, self.known, common)?;
            }
            self.found.extend(pairs.map(|pairs| Dependence::new(source, sink, cell, pairs)));
        }
        Ok(())
    }

    /// Adds the flow of the values that are not functions of the counters.
    /// `accumulators` has the partial results of reductions, with their provisos.
    pub fn scalars(
        &mut self,
        accumulators: &FxHashMap<Value, Option<Proviso>>,
        accesses: &[MemoryAccess],
    ) -> Result<()> {
        let region = self.region;
        let recomputable = recomputable_phis(region, accesses);
        let in_web = |value| accumulators.get(&value).copied();
        let available =
            Rematerializable::new(region, &|param| region.has_formula(param), &|_| false);
        for block in region.blocks() {
            for value in region.defined(block).filter(|&value| !available.contains(value)) {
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
                let counted = region.induction(value).is_some() || recomputable.contains(&value);
                let counted = counted && in_web(value).is_none();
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
        reduction: Option<Option<Proviso>>,
    ) -> Result<()> {
        let (region, cell) = (self.region, Cell::Scalar(value));
        let mut accesses = Vec::new();
        for (sites, writes) in [(reads, false), (writes, true)] {
            for site in sites.iter().filter(|site| region.rank(site.block).is_some()) {
                let at = site.block;
                let access = MemoryAccess::whole(
                    region,
                    at,
                    site.instruction,
                    writes,
                    Location::Variable(0, value),
                )?;
                accesses.push(MemoryAccess { exact: true, ..access });
            }
        }
        let own: Vec<_> = accesses.iter().collect();
        // A use within the loops around its definition sees that of its own iteration.
        if let [Site { block: home, instruction: Some(_) }] = *writes
            && let Some((&source, sinks)) = own.split_last()
            && sinks.iter().all(|sink| region.loops(sink.block).starts_with(region.loops(home)))
        {
            let exact = own.iter().all(|access| region.statement(access.block).is_exact());
            for sink in sinks {
                let pairs = self.ordered.in_one_iteration(home, sink.block)?;
                let dependence = pairs.map(|pairs| Dependence::new(source, sink, cell, pairs));
                self.found.extend(dependence.map(|own| Dependence { exact, reduction, ..own }));
            }
            return Ok(());
        }
        let shape: Vec<_> =
            own.iter().map(|own| (own.block, own.writes, own.instruction.is_none())).collect();
        if !self.variables.contains_key(&shape) {
            let flow = self.through_variable(&own, cell)?;
            self.variables.insert(shape.clone(), flow);
        }
        let (links, exact) = &self.variables[&shape];
        for (source, sink, pairs) in links {
            let dependence = Dependence::new(own[*source], own[*sink], cell, pairs.clone());
            self.found.push(Dependence { exact: *exact, reduction, ..dependence });
        }
        Ok(())
    }

    fn through_variable(&self, own: &[&MemoryAccess], cell: Cell) -> Result<CellFlow> {
        if let Some((frame, mut links)) = self.small_links(own, &[Kind::Flow])?
            && self.keep_in_step(frame, own, &mut links).is_ok()
        {
            let exact = own.iter().all(|access| self.is_certain(access));
            return Ok((self.summaries(frame, own, links, exact)?, exact));
        }
        let (links, exact) = self.links(own, &[Kind::Flow], cell)?;
        let mut found = Vec::new();
        for (from, to, pairs) in links {
            let (source, sink) = (own[from], own[to]);
            let common = self.region.common(source.block, sink.block);
            let edge = source.instruction.is_none().then_some(sink.block);
            let pairs = self.pairs(self.in_step(pairs, common, edge)?, common, exact)?;
            found.extend(pairs.map(|pairs| (from, to, pairs)));
        }
        Ok((found, exact))
    }

    /// Whether each instance in its domain touches all of its elements.
    fn is_certain(&self, access: &MemoryAccess) -> bool {
        access.exact && self.region.statement(access.block).is_exact()
    }

    /// As [`links`](Self::links), if that needs no ISL.
    fn small_links(
        &self,
        accesses: &[&MemoryAccess],
        kinds: &[Kind],
    ) -> Result<Option<(&'a Frame<'a>, Links)>> {
        let has_flat = accesses.iter().any(|access| access.flat.is_some());
        let Some(frame) = self.frame.filter(|_| !has_flat) else { return Ok(None) };
        let is_certain = |access: &MemoryAccess| self.is_certain(access);
        let links = nearest::direct(frame, accesses, is_certain, kinds, self.budget)?;
        Ok(links.map(|links| (frame, links)))
    }

    /// Those of the links that have a pair for the known parameters.
    fn summaries(
        &self,
        frame: &Frame,
        accesses: &[&MemoryAccess],
        links: Links,
        exact: bool,
    ) -> Result<Vec<(usize, usize, Pairs)>> {
        let mut found = Vec::new();
        for ((from, to), pieces) in links {
            let ends = [from, to].map(|at| accesses[at].block);
            let pairs = Pairs::of_pieces(frame, self.known, ends, pieces, exact)?;
            found.extend(pairs.map(|pairs| (from, to, pairs)));
        }
        Ok(found)
    }

    /// As [`in_step`](Self::in_step), for each of the links of a variable.
    fn keep_in_step(&self, frame: &Frame, own: &[&MemoryAccess], links: &mut Links) -> Quick<()> {
        for (&(from, to), pieces) in links {
            let (source, sink) = (own[from], own[to]);
            let common = self.region.common(source.block, sink.block);
            let keep = |pairs: &mut Polyhedron| {
                if source.instruction.is_some() || !self.region.is_header(sink.block) {
                    return frame.same_iteration(pairs, common);
                }
                let depth = self.region.loops(sink.block).len() - 1;
                frame.same_iteration(pairs, depth)?;
                pairs.require_zero(match common == depth {
                    true => Row::column(frame.second(depth).end)?,
                    false => frame.distance(depth).plus(-1),
                })
            };
            pieces.iter_mut().try_for_each(keep)?;
        }
        Ok(())
    }

    fn pairs(&self, relation: Map, common: usize, exact: bool) -> Result<Option<Pairs>> {
        (if exact { Pairs::new } else { Pairs::without_gist })(relation, self.known, common)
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

    /// The dependences of these kinds among the accesses of one cell, and whether they are exact. If
    /// no write is certain or dataflow analysis gives up, they are all pairs in order.
    fn links(
        &self,
        accesses: &[&MemoryAccess],
        kinds: &[Kind],
        cell: Cell,
    ) -> Result<(Vec<Link>, bool)> {
        let indexed = || accesses.iter().copied().enumerate();
        let mut candidates: Vec<_> = (indexed().flat_map(|a| indexed().map(move |b| (a, b))))
            .filter(|((_, a), (_, b))| (a.writes || b.writes) && kinds.contains(&a.kind(b)))
            .collect();
        if candidates.is_empty() {
            return Ok((Vec::new(), true));
        }
        let neighbours = Neighbours::new(accesses.iter().map(|access| &access.relation))?;
        candidates.retain(|&((a, _), (b, _))| neighbours.may_meet(a, b));
        let is_certain = |access: &MemoryAccess| self.is_certain(access);
        if accesses.iter().any(|access| access.writes && is_certain(access)) {
            let depth =
                accesses.iter().map(|a| self.region.loops(a.block).len()).max().unwrap_or(0);
            let all_paths = || LoopTree::new(self.region, self.region.scop.blocks()).paths();
            let paths = self.paths.get_or_init(all_paths);
            let tagged = |access: &&MemoryAccess| {
                let relation = access.relation.clone().drop_unused_params()?;
                let instances = Set::universe(relation.space()?.domain()?)?;
                let time = paths[&access.block].time(&instances, depth)?;
                Ok(Tagged { relation, time, writes: access.writes, must: is_certain(access) })
            };
            let tagged: Vec<_> = accesses.iter().map(tagged).collect::<Result<_>>()?;
            if let Some(links) = direct(&tagged, kinds, &neighbours, self.budget)? {
                return Ok((links, tagged.iter().all(|access| access.must)));
            }
        }
        let link = |((from, a), (to, b)): ((usize, &MemoryAccess), (usize, &MemoryAccess))| {
            let before = self.region.before(a.block, b.block)?;
            Ok((from, to, a.pairs(b, cell)?.intersect(before)?))
        };
        Ok((candidates.into_iter().map(link).collect::<Result<_>>()?, false))
    }
}
