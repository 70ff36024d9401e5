//! Whether a new order keeps every pair of accesses that must not trade places.

use std::collections::hash_map::Entry;

use isl_safe::Map;
use rustc_hash::FxHashMap;

use super::dependence::Pairs;
use super::flow::between;
use super::nest::{Nest, Order};
use super::plan::Body;
use super::reduction::{Reduction, commute};
use super::region::{same_iteration, shared_prefix};
use super::storage::Storage;
use super::touch::{Place, Touch};
use super::tree::{Axes, Path, Tree};
use super::{Cell, Dependence, Refusal, body};
use crate::ir::{Block, Value};

/// The nest's code apart from its loops, and all that this code reads and writes.
#[derive(Debug)]
pub(super) struct Lowering {
    pub storage: Storage,
    pub bodies: Vec<Body>,
    pub touches: Vec<Touch>,
    reductions: Vec<Reduction>,
}

impl Lowering {
    pub fn new(nest: &Nest, loosen: bool) -> Result<Self, Refusal> {
        let storage = Storage::new(nest, loosen)?;
        let bodies = body::bodies(nest, &storage);
        let (touches, reductions) = storage.touches(nest, &bodies, nest.reductions.len())?;
        let touches = [nest.touches.clone(), touches].concat();
        let reductions = [nest.reductions.clone(), reductions].concat();
        Ok(Self { storage, bodies, touches, reductions })
    }
}

/// A legal order, with the lowering for which it is.
pub(super) struct Arrangement<'a> {
    pub tree: Tree,
    pub lowering: &'a Lowering,
    /// The instructions of reductions that see other partial results than before.
    pub reordered: Vec<Value>,
}

/// What was wanted of a legal order, or the pairs that an illegal one would reverse.
pub(super) type Verdict<'a, T> = Result<Result<T, Violation<'a>>, Refusal>;

/// Two accesses, and the pairs of their instances that an order would reverse.
pub(super) struct Violation<'a> {
    ends: [&'a Touch; 2],
    cell: Cell,
    pairs: Map,
}

impl Violation<'_> {
    /// It as a dependence. The distances cost far more than finding it did.
    pub fn witness(self, nest: &Nest) -> Result<Dependence, Refusal> {
        let [a, b] = self.ends;
        let common = nest.region.common(a.statement, b.statement);
        let pairs = Pairs::of(self.pairs.coalesce()?, &nest.assumed, common)?;
        Ok(between(&nest.region, a, b, self.cell, pairs))
    }
}

impl<'a> Arrangement<'a> {
    pub fn new(nest: &'a Nest, order: &Order) -> Verdict<'a, Self> {
        let mut tree = nest.tree.clone();
        for loops in order.permutations() {
            tree = tree.permuted(loops).ok_or(Refusal::NoSuchLoops)?;
        }
        let mut lowering = nest.lowering(false)?;
        if tree == nest.tree {
            return Ok(Ok(Self { tree, lowering, reordered: Vec::new() }));
        }
        if nest.assumed.is_empty()? {
            return Err(Refusal::NeverValid);
        }
        let mut check = Check {
            nest,
            old: nest.tree.paths(),
            new: tree.paths(),
            times: FxHashMap::default(),
            reversed: FxHashMap::default(),
        };
        let mut outcome = check.run(lowering)?;
        if outcome.is_err() && nest.lowering(true)?.storage.is_loosened {
            lowering = nest.lowering(true)?;
            outcome = check.run(lowering)?;
        }
        Ok(outcome.map(|reordered| Self { tree, lowering, reordered }))
    }
}

struct Check<'a> {
    nest: &'a Nest<'a>,
    /// By the position of a unit's head.
    old: FxHashMap<usize, Path>,
    new: FxHashMap<usize, Path>,
    /// By statement: when its instances ran, and when they will.
    times: FxHashMap<usize, [Map; 2]>,
    /// By two statements: the pairs in which the first ran earlier and will run later.
    reversed: FxHashMap<(usize, usize), Option<Map>>,
}

impl Check<'_> {
    /// Looks at all pairs of accesses, not only at direct dependences: once the updates of a
    /// reduction may trade places, the direct ones no longer imply the rest.
    fn run<'l>(&mut self, lowering: &'l Lowering) -> Verdict<'l, Vec<Value>> {
        let (nest, touches) = (self.nest, &lowering.touches);
        let private = self.private_depths(lowering);
        let mut reordered = vec![false; lowering.reductions.len()];
        let mut pairs: Vec<_> = (touches.iter().flat_map(|a| touches.iter().map(move |b| (a, b))))
            .filter_map(|(a, b)| Some((a, b, nest.conflict(a, b)?)))
            .collect();
        // A flow dependence makes the clearest witness.
        pairs.sort_by_key(|(a, b, _)| a.kind(b));
        for (a, b, cell) in pairs {
            let updates =
                a.reduction.zip(b.reduction).filter(|_| commute(&lowering.reductions, a, b));
            if updates.is_some_and(|(a, b)| reordered[a] && reordered[b]) {
                continue;
            }
            let Some(reversed) = self.reversed(a.statement, b.statement)? else { continue };
            let mut violated = a.pairs(b, cell)?.intersect(reversed)?;
            if let Place::Variable(variable, _) = a.place {
                violated = same_iteration(violated, private[&variable])?;
                // Of the writes of a result that the nest never reads, only the last must stay last.
                let writer = nest.region.statement(b.statement);
                if writer.is_exact()
                    && touches.iter().filter(|touch| touch.place == a.place).count() == 1
                {
                    violated = violated.intersect_range(nest.last_instance(b.statement)?)?;
                }
            }
            if violated.is_empty()? {
                continue;
            }
            // The reversed pairs are those for the parameters that are assumed.
            let Some((a, b)) = updates else {
                return Ok(Err(Violation { ends: [a, b], cell, pairs: violated }));
            };
            (reordered[a], reordered[b]) = (true, true);
        }
        let moved = lowering.reductions.iter().zip(&reordered).filter(|(_, moved)| **moved);
        // A select that only passes a partial result on can make promises about it too.
        let webs = lowering.storage.webs.iter().zip(&reordered[nest.reductions.len()..]);
        let members = webs.filter(|(_, moved)| **moved).flat_map(|(web, _)| &web.members);
        Ok(Ok(moved
            .flat_map(|(reduction, _)| &reduction.updates)
            .chain(members)
            .copied()
            .collect()))
    }

    /// For each variable, the loops to whose iterations it is private.
    ///
    /// By SSA form, no value passes from one iteration to another of the loops around all of its
    /// accesses. If the same loops are still the outermost around them, those iterations do not
    /// interleave, and the variable is free for each in turn.
    fn private_depths(&self, lowering: &Lowering) -> FxHashMap<usize, usize> {
        let mut scopes = FxHashMap::<usize, (usize, &[Block], &[Block])>::default();
        for touch in &lowering.touches {
            let Place::Variable(variable, _) = touch.place else { continue };
            let head = self.head(touch.statement);
            let (old, new) = (&self.old[&head].loops, &self.new[&head]);
            let scope = scopes.entry(variable).or_insert((head, old, &new.loops));
            scope.1 = &scope.1[..shared_prefix(scope.1, old)];
            scope.2 = &scope.2[..self.new[&scope.0].shared_loops(new).len().min(scope.2.len())];
        }
        let storage = &lowering.storage;
        let depth = |(variable, (_, old, new)): (usize, (usize, &[Block], &[Block]))| {
            let outlives = storage.variables[variable].initial
                || storage.results.iter().any(|result| result.1 == variable);
            let kept = |&depth: &usize| {
                new.get(..depth).is_some_and(|new| old[..depth].iter().all(|l| new.contains(l)))
            };
            (variable, if outlives { 0 } else { (0..=old.len()).rfind(kept).unwrap_or(0) })
        };
        scopes.into_iter().map(depth).collect()
    }

    fn head(&self, statement: usize) -> usize {
        let region = &self.nest.region;
        let head = self.nest.units.head(region.statement(statement).block());
        head.and_then(|head| region.position(head)).unwrap_or(statement)
    }

    fn times(&mut self, at: usize) -> Result<[Map; 2], Refusal> {
        let (nest, head) = (self.nest, self.head(at));
        Ok(match self.times.entry(at) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(free) => {
                let statement = nest.region.statement(at);
                let depth = self.old.values().map(|path| path.loops.len()).max().unwrap_or(0);
                let old = self.old[&head].time(statement, &Axes::default(), depth)?;
                free.insert([old, self.new[&head].time(statement, &nest.axes, depth)?]).clone()
            }
        })
    }

    fn reversed(&mut self, a: usize, b: usize) -> Result<Option<Map>, Refusal> {
        if let Some(known) = self.reversed.get(&(a, b)) {
            return Ok(known.clone());
        }
        let ([old_a, new_a], [old_b, new_b]) = (self.times(a)?, self.times(b)?);
        let pairs = old_a.lex_lt_map(old_b)?.intersect(new_a.lex_gt_map(new_b)?)?;
        let pairs = match pairs.is_empty()? {
            true => None,
            false => Some(pairs.intersect_params(self.nest.assumed.clone())?),
        };
        self.reversed.insert((a, b), pairs.clone());
        Ok(pairs)
    }
}
