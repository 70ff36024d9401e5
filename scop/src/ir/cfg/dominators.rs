//! Immediate dominators, by the algorithm of Lengauer and Tarjan with path compression.
//!
//! The simpler iterative algorithm is quadratic on a ladder, where each test of a chain leaves for
//! its own step of a chain of clean-ups. Error handling compiles to that.

use super::Cfg;
use crate::ir::{Block, Function};

const NONE: u32 = u32::MAX;

/// A block. All numbers are positions in a depth-first preorder.
#[derive(Clone, Copy)]
struct Node {
    block: Block,
    parent: u32,
    semi: u32,
    idom: u32,
    /// A shortcut up the tree, and the node with the least `semi` among those that it skips.
    ancestor: u32,
    best: u32,
    /// A list of the nodes whose semidominator this is.
    first_waiting: u32,
    next_waiting: u32,
}

/// The rank of each reachable block's immediate dominator, by rank. The entry's is its own.
pub(super) fn immediate(cfg: &Cfg, function: &Function) -> Vec<u32> {
    let (mut nodes, numbers) = preorder(function, cfg.order().len());
    let mut path = Vec::new();
    for node in (1..nodes.len()).rev() {
        for edge in cfg.edges_into(nodes[node].block) {
            let best = least_semi(&mut nodes, numbers[edge.source().index()], &mut path);
            nodes[node].semi = nodes[node].semi.min(nodes[best as usize].semi);
        }
        let Node { parent, semi, .. } = nodes[node];
        nodes[node].ancestor = parent;
        nodes[node].next_waiting =
            std::mem::replace(&mut nodes[semi as usize].first_waiting, node as u32);
        let mut waiting = std::mem::replace(&mut nodes[parent as usize].first_waiting, NONE);
        while waiting != NONE {
            let best = least_semi(&mut nodes, waiting, &mut path);
            let deferred = nodes[best as usize].semi < parent;
            nodes[waiting as usize].idom = if deferred { best } else { parent };
            waiting = nodes[waiting as usize].next_waiting;
        }
    }
    let rank = |node: &Node| cfg.rank(node.block).unwrap_or_default();
    let mut by_rank = vec![0; nodes.len()];
    for node in 1..nodes.len() {
        if nodes[node].idom != nodes[node].semi {
            nodes[node].idom = nodes[nodes[node].idom as usize].idom;
        }
        by_rank[rank(&nodes[node])] = rank(&nodes[nodes[node].idom as usize]) as u32;
    }
    by_rank
}

/// The reachable blocks, and each block's position among them.
fn preorder(function: &Function, reachable: usize) -> (Vec<Node>, Vec<u32>) {
    let mut numbers = vec![NONE; function.blocks().len()];
    let mut nodes = Vec::with_capacity(reachable);
    let mut stack = vec![(function.entry(), 0)];
    while let Some((block, parent)) = stack.pop() {
        if numbers[block.index()] == NONE {
            let own = nodes.len() as u32;
            numbers[block.index()] = own;
            nodes.push(Node {
                block,
                parent,
                semi: own,
                idom: 0,
                ancestor: NONE,
                best: own,
                first_waiting: NONE,
                next_waiting: NONE,
            });
            stack.extend(function.successors(block).map(|next| (next, own)));
        }
    }
    (nodes, numbers)
}

/// The node with the least `semi` on the way up from `start` through the finished nodes.
fn least_semi(nodes: &mut [Node], start: u32, path: &mut Vec<usize>) -> u32 {
    let mut node = start as usize;
    while nodes.get(nodes[node].ancestor as usize).is_some_and(|above| above.ancestor != NONE) {
        path.push(node);
        node = nodes[node].ancestor as usize;
    }
    while let Some(node) = path.pop() {
        let above = nodes[nodes[node].ancestor as usize];
        if nodes[above.best as usize].semi < nodes[nodes[node].best as usize].semi {
            nodes[node].best = above.best;
        }
        nodes[node].ancestor = above.ancestor;
    }
    nodes[start as usize].best
}
