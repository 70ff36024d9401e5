//! Predecessors, reverse postorder and dominators.

use crate::ir::{Block, Function};

const UNREACHABLE: u32 = u32::MAX;

/// One edge of a block's terminator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edge {
    source: Block,
    position: u32,
}

impl Edge {
    pub(crate) fn new(source: Block, position: usize) -> Self {
        Self { source, position: position as u32 }
    }

    /// The block that it leaves.
    pub fn source(self) -> Block {
        self.source
    }

    /// Its position among the terminator's targets.
    pub fn position(self) -> usize {
        self.position as usize
    }

    /// The block that it leads to.
    pub fn target(self, function: &Function) -> Block {
        function.terminator(self.source).targets()[self.position()].block()
    }
}

/// The control-flow graph of a function's reachable blocks.
#[derive(Clone, Debug, Default)]
pub struct Cfg {
    order: Vec<Block>,
    /// Each block's position in `order`.
    rank: Vec<u32>,
    /// The edges into block `b` are `edges[starts[b]..starts[b + 1]]`.
    starts: Vec<u32>,
    edges: Vec<Edge>,
    /// By rank: the immediate dominator's rank, and the span of the dominator subtree in preorder.
    idom: Vec<u32>,
    subtree: Vec<(u32, u32)>,
}

impl Cfg {
    pub(crate) fn new(function: &Function) -> Self {
        let order = reverse_postorder(function);
        let mut rank = vec![UNREACHABLE; function.blocks().len()];
        let mut starts = vec![0; rank.len() + 2];
        for (position, &block) in order.iter().enumerate() {
            rank[block.index()] = position as u32;
            for successor in function.successors(block) {
                starts[successor.index() + 2] += 1;
            }
        }
        for index in 2..starts.len() {
            starts[index] += starts[index - 1];
        }
        let mut edges = vec![Edge::new(function.entry(), 0); starts[rank.len() + 1] as usize];
        for &block in &order {
            for (position, successor) in function.successors(block).enumerate() {
                let next = &mut starts[successor.index() + 1];
                edges[*next as usize] = Edge::new(block, position);
                *next += 1;
            }
        }
        let mut cfg = Self { order, rank, starts, edges, ..Self::default() };
        cfg.idom = super::dominators::immediate(&cfg, function);
        cfg.subtree = subtrees(&cfg.idom);
        cfg
    }

    /// The reachable blocks in reverse postorder: only edges that close a cycle point backwards.
    pub fn order(&self) -> &[Block] {
        &self.order
    }

    /// A block's position in [`order`](Self::order), if it is reachable.
    pub fn rank(&self, block: Block) -> Option<usize> {
        let rank = *self.rank.get(block.index())?;
        (rank != UNREACHABLE).then_some(rank as usize)
    }

    /// The edges into a block from reachable ones, by the rank of their sources.
    pub fn edges_into(&self, block: Block) -> &[Edge] {
        &self.edges[self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }

    /// The last other block that every path to `block` passes.
    pub fn immediate_dominator(&self, block: Block) -> Option<Block> {
        let rank = self.rank(block).filter(|&rank| rank > 0)?;
        Some(self.order[self.idom[rank] as usize])
    }

    /// Whether both are reachable and every path to `b` passes `a`. A block dominates itself.
    pub fn dominates(&self, a: Block, b: Block) -> bool {
        self.rank(a).zip(self.rank(b)).is_some_and(|(a, b)| {
            let (start, end) = self.subtree[a];
            (start..end).contains(&self.subtree[b].0)
        })
    }
}

fn reverse_postorder(function: &Function) -> Vec<Block> {
    let mut seen = vec![false; function.blocks().len()];
    let mut order = Vec::with_capacity(seen.len());
    let targets = |block| function.terminator(block).targets().iter();
    let mut stack = vec![(function.entry(), targets(function.entry()))];
    while let Some((block, rest)) = stack.last_mut() {
        match rest.next_back().map(|target| target.block()) {
            Some(next) if !std::mem::replace(&mut seen[next.index()], true) => {
                stack.push((next, targets(next)));
            }
            Some(_) => {}
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}

/// The span of each node's subtree in a preorder of the tree. Parents come before their children.
fn subtrees(parents: &[u32]) -> Vec<(u32, u32)> {
    let mut sizes = vec![1; parents.len()];
    for node in (1..parents.len()).rev() {
        sizes[parents[node] as usize] += sizes[node];
    }
    let mut spans = vec![(0, 1); parents.len()];
    for node in 1..parents.len() {
        let free = &mut spans[parents[node] as usize].1;
        let start = std::mem::replace(free, *free + sizes[node]);
        spans[node] = (start, start + 1);
    }
    spans
}
