//! A region's dependences, and what they mean for each loop.

use std::collections::hash_map::Entry;
use std::mem::discriminant;

use isl_safe::Result;
use rustc_hash::FxHashMap;

use super::accumulators::in_registers;
use super::flow::Flow;
use super::frame::Frame;
use super::known::Known;
use super::pairs::Dependence;
use super::private::is_private;
use crate::ir::{Block, Function};
use crate::program::access::{Location, MemoryAccess, accesses};
use crate::program::reduction::{self, commutation};
use crate::program::region::{Region, carried};
use crate::program::{
    Cell, MAX_ACCESSES, MAX_BLOCKS, Proviso, Reduction, Refusal, Site, request_budget,
};
use crate::{Loop, Options, Scop};

/// Whether a loop's iterations may run in any order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Parallelism {
    /// They may.
    Parallel,
    /// They may, but some update one accumulator: see [`Reduction::loops`].
    Reductions,
    /// It carries the dependence at this position of [`Dependences::all`].
    Carries(usize),
    /// It carries no dependence, but each iteration decides from data whether another follows.
    Uncounted,
    /// Nothing is known: no run for which the dependences hold enters it.
    NeverValid,
    /// As [`Reductions`](Self::Reductions) under [`Proviso::Reassociation`]. As it stands, it carries
    /// the dependence at this position.
    Reassociation(usize),
    /// The same under [`Proviso::Speculation`].
    Speculation(usize),
    /// The same if each iteration has its own copy of some arrays on the stack, which it writes
    /// before it reads them and nothing else reads. They are the cells of what the loop
    /// [carries](LoopDependences::carried), other than those of its reductions.
    Privatization(usize),
}

/// What the dependences mean for one loop.
#[derive(Clone, Debug)]
pub struct LoopDependences {
    header: Block,
    carried: Vec<usize>,
    parallelism: Parallelism,
    if_apart: Parallelism,
}

impl LoopDependences {
    /// The loop's header.
    pub fn header(&self) -> Block {
        self.header
    }

    /// The positions in [`Dependences::all`] of those that join two of its iterations within one
    /// iteration of the loops around it.
    pub fn carried(&self) -> &[usize] {
        &self.carried
    }

    /// Whether it is parallel.
    pub fn parallelism(&self) -> Parallelism {
        self.parallelism
    }

    /// Whether it is parallel where no two arrays overlap, and none is `errno`.
    pub fn parallelism_if_apart(&self) -> Parallelism {
        self.if_apart
    }
}

/// The dependences, reductions and parallel loops of a region.
///
/// The promise holds for parameters in the region's context, `valid` and `accesses_valid`.
#[derive(Clone, Debug)]
pub struct Dependences {
    all: Vec<Dependence>,
    loops: Vec<LoopDependences>,
    reductions: Vec<Reduction>,
    if_allowed: Vec<Reduction>,
}

impl Dependences {
    /// Analyses a region of `f`. Of the options, only the budget matters here. A region that was
    /// analysed with [`Options::with_values`] can have fewer scalar dependences.
    ///
    /// # Errors
    ///
    /// If the region is too large, or the budget runs out.
    pub fn new(f: &Function, scop: &Scop, options: &Options) -> Result<Self, Refusal> {
        Self::by(f, scop, options, true)
    }

    /// Without `polyhedra` it leaves everything to ISL, as it does what is no small polyhedron.
    pub(super) fn by(
        f: &Function,
        scop: &Scop,
        options: &Options,
        polyhedra: bool,
    ) -> Result<Self, Refusal> {
        if scop.statements().len() > MAX_BLOCKS {
            return Err(Refusal::TooLarge);
        }
        let region = &Region::of_loops(f, scop.clone());
        scop.context().ctx().with_budget(request_budget(options.budget()), || {
            let mut accesses = accesses(region, scop.blocks())?;
            if accesses.len() > MAX_ACCESSES {
                return Err(Refusal::TooLarge);
            }
            let mut known = scop.context().clone().intersect(scop.valid().clone())?;
            if let Some(in_bounds) = scop.accesses_valid() {
                known = known.intersect(in_bounds.clone())?.coalesce()?;
            }
            let known = Known::new(known);
            let mut reductions = reduction::in_memory(region, &mut accesses)?;
            let (in_registers, accumulators) = in_registers(region);

            let frame = if polyhedra { Frame::new(region, known.set())? } else { None };
            let mut flow = Flow::new(region, &known, frame.as_ref(), options.budget());
            flow.arrays(&accesses, &reductions)?;
            flow.scalars(&accumulators, &accesses)?;
            flow.unknowns(&accesses)?;
            let mut all = flow.found;
            let rank = |site: Site| (region.rank(site.block), site.instruction);
            all.sort_by_cached_key(|d| (precision(d.cell), d.kind, rank(d.source), rank(d.sink)));

            let judge = Judge { region, known: &known, accesses: &accesses, all: &all };
            let loops = scop.loops().iter().map(|found| judge.verdict(found, &mut reductions));
            let loops = loops.collect::<Result<_>>()?;
            reductions.retain(|reduction| !reduction.loops.is_empty());
            reductions.extend(in_registers);
            let (reductions, if_allowed) =
                reductions.into_iter().partition(|r| r.proviso.is_none());
            Ok(Self { all, loops, reductions, if_allowed })
        })
    }

    /// Every dependence between two different statement instances.
    ///
    /// **This is no validity relation: a schedule that respects it can still be wrong.** A scalar
    /// has only flow dependences here, as if each instance had a variable of its own. New code that
    /// keeps it in one variable has anti and output dependences too. To reorder loops, take
    /// [`Program::validity`](crate::program::Program::validity).
    pub fn all(&self) -> &[Dependence] {
        &self.all
    }

    /// One entry for each of the region's loops, in the same order.
    pub fn loops(&self) -> &[LoopDependences] {
        &self.loops
    }

    /// The entry of the loop with this header.
    pub fn find_loop(&self, header: Block) -> Option<&LoopDependences> {
        self.loops.iter().find(|found| found.header == header)
    }

    /// The reductions that some loop carries.
    pub fn reductions(&self) -> &[Reduction] {
        &self.reductions
    }

    /// Those that it would carry under their [`proviso`](Reduction::proviso), such as a
    /// floating-point sum without `reassoc`. No rewrite reorders them.
    pub fn reductions_if_allowed(&self) -> &[Reduction] {
        &self.if_allowed
    }
}

/// Sorts what is known before what is only feared, so that a loop is blamed on the former.
fn precision(cell: Cell) -> u8 {
    match cell {
        Cell::Array(_) => 0,
        Cell::Scalar(_) => 1,
        Cell::Memory => 2,
        Cell::Order => 3,
        Cell::Overlap(..) | Cell::Errno(_) => 4,
    }
}

struct Judge<'a> {
    region: &'a Region<'a>,
    known: &'a Known,
    accesses: &'a [MemoryAccess],
    all: &'a [Dependence],
}

impl Judge<'_> {
    /// Also adds the loop to the reductions in memory that it carries.
    fn verdict(&self, found: &Loop, reductions: &mut [Reduction]) -> Result<LoopDependences> {
        let (header, depth) = (found.header(), found.depth());
        let mut carried = Vec::new();
        for (at, dependence) in self.all.iter().enumerate() {
            let ends = [dependence.source.block, dependence.sink.block];
            if dependence.pairs.carriers.contains(&depth)
                && ends.iter().all(|&block| self.region.is_in_loop(header, block))
            {
                carried.push(at);
            }
        }
        // Each with the verdict that the loop would have for it alone.
        let mut binding = Vec::new();
        let (mut updated, mut private) = (FxHashMap::default(), FxHashMap::default());
        for &at in &carried {
            let Dependence { mut reduction, cell, .. } = self.all[at];
            if let Cell::Array(array) = cell {
                if reduction.is_some() {
                    let judge = || self.updates_meet(found, array, reductions);
                    reduction = remembered(&mut updated, array, judge)?;
                }
                let judge = || is_private(self.region, self.known, self.accesses, found, array);
                if reduction != Some(None) && remembered(&mut private, array, judge)? {
                    binding.push((at, Parallelism::Privatization(at)));
                    continue;
                }
            }
            binding.extend(match reduction {
                Some(None) => None,
                Some(Some(Proviso::Reassociation)) => Some((at, Parallelism::Reassociation(at))),
                Some(Some(Proviso::Speculation)) => Some((at, Parallelism::Speculation(at))),
                None => Some((at, Parallelism::Carries(at))),
            });
        }
        binding.sort_by_key(|&(at, alone)| {
            (alone != Parallelism::Carries(at), self.all[at].reduction.is_some())
        });
        let verdict = |counts: &dyn Fn(usize) -> bool| {
            let mut binding = binding.iter().filter(|&&(at, _)| counts(at));
            let is_counted = found.trip_count().is_some();
            match binding.next() {
                _ if found.never_valid => Parallelism::NeverValid,
                Some(&(at, alone)) => {
                    let agree = binding.all(|other| discriminant(&other.1) == discriminant(&alone));
                    if is_counted && agree { alone } else { Parallelism::Carries(at) }
                }
                None if !is_counted => Parallelism::Uncounted,
                None if carried.iter().any(|&at| counts(at)) => Parallelism::Reductions,
                None => Parallelism::Parallel,
            }
        };
        let parallelism = verdict(&|_| true);
        let if_apart =
            verdict(&|at| !matches!(self.all[at].cell, Cell::Overlap(..) | Cell::Errno(_)));
        Ok(LoopDependences { header, carried, parallelism, if_apart })
    }

    /// Whether all accesses that reach one element from two iterations are updates that commute,
    /// and under which proviso.
    /// Direct dependences do not show that: a read depends on the last update alone, yet needs all.
    fn updates_meet(
        &self,
        found: &Loop,
        array: usize,
        reductions: &mut [Reduction],
    ) -> Result<Option<Option<Proviso>>> {
        let header = found.header();
        let inside: Vec<_> = (self.accesses.iter())
            .filter(|access| access.location == Location::Array(array))
            .filter(|access| self.region.is_in_loop(header, access.block))
            .collect();
        let (mut involved, mut proviso) = (Vec::new(), None);
        for (a, b) in inside.iter().flat_map(|a| inside.iter().map(move |b| (a, b))) {
            if (a.writes || b.writes)
                && self.known.admits(carried(a.pairs(b, Cell::Array(array))?, found.depth())?)?
            {
                let Some(needed) = commutation(reductions, a, b) else { return Ok(None) };
                proviso = proviso.or(needed);
                involved.extend(a.reduction.into_iter().chain(b.reduction));
            }
        }
        involved.sort_unstable();
        involved.dedup();
        // An update with `reassoc` that meets one without is no reduction over this loop as it stands.
        for at in involved {
            if reductions[at].proviso == proviso {
                reductions[at].loops.push(header);
            }
        }
        Ok(Some(proviso))
    }
}

/// What `judge` says of an array, which is asked once.
fn remembered<T: Copy>(
    known: &mut FxHashMap<usize, T>,
    array: usize,
    judge: impl FnOnce() -> Result<T>,
) -> Result<T> {
    Ok(match known.entry(array) {
        Entry::Occupied(old) => *old.get(),
        Entry::Vacant(new) => *new.insert(judge()?),
    })
}
