//! Where each block runs and each edge is taken. The walk over the graph records that, and the
//! evaluator reads it for phis and for values that leave loops.

use std::cell::OnceCell;
use std::hash::Hash;
use std::ops::Index;
use std::rc::Rc;

use isl_safe::PwAff;
use rustc_hash::FxHashMap;

use super::{Condition, DomainId, Outcome};
use crate::ir::Block;
use crate::ir::cfg::Edge;
use crate::presburger::LinExpr;
use crate::rejection::{Cause, Reason};

/// The last iteration of a loop, as a function of the outer counters.
#[derive(Clone, Debug)]
pub(crate) enum Last {
    Expr(LinExpr),
    /// Defined where there is a last one.
    Function(PwAff),
}

/// What is known of a loop before its body is walked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LoopEntry {
    /// Where it is entered.
    pub entry: DomainId,
    /// `{ [outer, i] : [outer] in entry and i >= 0 }`: every iteration, reached or not.
    pub any_iteration: DomainId,
}

/// What is known of a loop once its body has been walked.
#[derive(Debug)]
pub(crate) struct TripCount {
    pub entry: DomainId,
    pub exits: Vec<Edge>,
    /// The last iteration; if the count is inexact, the last that may run.
    pub last: Option<Last>,
    /// Why control may stop before that.
    pub inexact: Option<Cause>,
    /// The part of `entry` from which control may never come out.
    pub endless: Option<DomainId>,
    /// Whether it does not come out anywhere in that part.
    pub surely_endless: bool,
    /// Whether nothing shows that it ends, and it is taken to: it is an inner loop, and data has a say
    /// in whether control stays in `endless`.
    pub taken_to_end: bool,
    /// Whether it has one exit, which is taken wherever the loop is entered.
    pub sole_exit: bool,
    /// Whether the count comes from one comparison without a division, as ScalarEvolution's would.
    pub closed_form: bool,
    /// `last` as an expression, once a value after the loop has needed that.
    pub last_expr: OnceCell<LinExpr>,
}

/// Where an edge is taken.
#[derive(Clone, Copy)]
pub(super) struct EdgeDomain {
    /// Over the counters of all loops around its source.
    pub walked: DomainId,
    /// Without those of the loops that it leaves, as far as that has been asked for.
    pub projected: DomainId,
}

#[derive(Default)]
pub(super) struct ControlTable {
    blocks: FxHashMap<Block, DomainId>,
    edges: FxHashMap<Edge, EdgeDomain>,
    branches: FxHashMap<Block, Condition>,
    loops: FxHashMap<Block, LoopEntry>,
    counts: FxHashMap<Block, Rc<TripCount>>,
    assumed_checks: Vec<Block>,
}

/// Adds the entries of `later` to `table`, in place of any with their keys. It moves those of the smaller
/// one: a nest has many, and the blocks before it few.
pub(super) fn absorb<K: Eq + Hash, V>(table: &mut FxHashMap<K, V>, mut later: FxHashMap<K, V>) {
    if later.len() <= table.len() {
        return table.extend(later);
    }
    std::mem::swap(table, &mut later);
    for (key, earlier) in later {
        table.entry(key).or_insert(earlier);
    }
}

impl ControlTable {
    pub fn append(&mut self, later: Self) {
        let Self { blocks, edges, branches, loops, counts, assumed_checks } = later;
        absorb(&mut self.blocks, blocks);
        absorb(&mut self.edges, edges);
        absorb(&mut self.branches, branches);
        absorb(&mut self.loops, loops);
        absorb(&mut self.counts, counts);
        self.assumed_checks.extend(assumed_checks);
    }
}

/// The records of a region and of an attempt, of which only the latter can change.
pub(crate) struct Control<'e> {
    committed: &'e ControlTable,
    new: &'e mut ControlTable,
}

impl<'e> Control<'e> {
    pub(super) fn new(committed: &'e ControlTable, new: &'e mut ControlTable) -> Self {
        Self { committed, new }
    }

    pub(super) fn reborrow(&mut self) -> Control<'_> {
        Control::new(self.committed, self.new)
    }

    fn find<'s, T>(&'s self, get: impl Fn(&'s ControlTable) -> Option<T>) -> Option<T> {
        get(self.new).or_else(|| get(self.committed))
    }

    /// Where a block runs, if it has been walked.
    pub fn block(&self, block: Block) -> Option<DomainId> {
        self.find(|table| table.blocks.get(&block)).copied()
    }

    /// Where an edge is taken. For one that leaves loops, see
    /// [`Evaluator::edge_domain`](super::Evaluator::edge_domain).
    pub(super) fn edge(&self, edge: Edge) -> Option<EdgeDomain> {
        self.find(|table| table.edges.get(&edge)).copied()
    }

    /// The condition of a two-way branch, on its block's domain.
    pub(super) fn branch(&self, block: Block) -> Option<&Condition> {
        self.find(|table| table.branches.get(&block))
    }

    /// The entry of a loop, if the walk has reached it.
    pub(super) fn loop_entry(&self, header: Block) -> Option<LoopEntry> {
        self.find(|table| table.loops.get(&header)).copied()
    }

    /// The count of a loop, if the walk has left it.
    pub fn count(&self, header: Block) -> Option<&Rc<TripCount>> {
        self.find(|table| table.counts.get(&header))
    }

    /// The count of a loop that the caller cannot do without.
    pub fn finished(&self, header: Block) -> Outcome<Rc<TripCount>> {
        Ok(self.count(header).ok_or(Reason::InnerLoop.at_loop(header))?.clone())
    }

    /// The blocks that end in a check which is taken to pass, though no parameters say that it does.
    pub fn assumed_checks(&self) -> Vec<Block> {
        [&self.committed.assumed_checks[..], &self.new.assumed_checks].concat()
    }

    pub fn assume_check(&mut self, block: Block) {
        self.new.assumed_checks.push(block);
    }

    pub fn set_block(&mut self, block: Block, runs: DomainId) {
        self.new.blocks.insert(block, runs);
    }

    pub fn set_edge(&mut self, edge: Edge, taken: DomainId) {
        self.update_edge(edge, EdgeDomain { walked: taken, projected: taken });
    }

    pub(super) fn update_edge(&mut self, edge: Edge, taken: EdgeDomain) {
        self.new.edges.insert(edge, taken);
    }

    pub fn set_branch(&mut self, block: Block, condition: Condition) {
        self.new.branches.insert(block, condition);
    }

    pub fn enter_loop(&mut self, header: Block, entry: LoopEntry) {
        self.new.loops.insert(header, entry);
    }

    pub fn finish_loop(&mut self, header: Block, count: TripCount) {
        self.new.counts.insert(header, Rc::new(count));
    }
}

impl Index<Block> for Control<'_> {
    type Output = DomainId;

    fn index(&self, block: Block) -> &DomainId {
        self.new.blocks.get(&block).unwrap_or_else(|| &self.committed.blocks[&block])
    }
}

impl Index<Edge> for Control<'_> {
    type Output = DomainId;

    fn index(&self, edge: Edge) -> &DomainId {
        &self.new.edges.get(&edge).unwrap_or_else(|| &self.committed.edges[&edge]).projected
    }
}
