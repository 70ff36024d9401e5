//! The old loops, or a permutation of them, as a tree that the cost model can price.

use std::rc::Rc;

use isl_safe::Result;

use super::Search;
use super::band::own_axis;
use crate::program::Program;
use crate::program::tree::{LoopTree, Node};
use crate::schedule::arrangement::{Dimension, Loop, Tree};
use crate::schedule::cost::Model;
use crate::schedule::distances::{Distances, EdgeId};

/// The elements of each array at a size that fits the first caches.
const SMALL: f64 = (1 << 12) as f64;
/// What the model cannot tell from no loss.
const TOLERANCE: f64 = 1.15;

impl Search<'_> {
    /// Whether one order of the old loops takes longer than another at any scale. Interchange has no
    /// run-time test of the sizes, so it must lose at none.
    pub fn is_slower(&self, new: &LoopTree, old: &LoopTree) -> Result<bool> {
        let of = |order: &LoopTree| {
            tree(self.program, self.model, &self.distances, &order.0, &self.distances.all)
        };
        let (new, old, small) = (of(new)?, of(old)?, self.model.sizes(SMALL));
        // Long strides are slow only where the caches are too small, but a serial chain always is.
        if chained(&new) & !chained(&old) != 0 {
            return Ok(true);
        }
        let cycles = |tree: &Tree, sizes| self.model.cycles(tree, sizes, false);
        Ok(self
            .sizes
            .iter()
            .chain([&small])
            .any(|sizes| cycles(&new, sizes) > TOLERANCE * cycles(&old, sizes)))
    }
}

/// The statements whose innermost loop waits for its own results, with a bit for each.
fn chained(tree: &Tree) -> u64 {
    match tree {
        Tree::Loop(own, body) if !body.has_loop() => {
            let waits = own.carried.chain > 0.0 && !own.carried.only_reduces;
            body.statements().iter().map(|at| u64::from(waits) << at).sum()
        }
        _ => tree.children().iter().map(|part| chained(part)).sum(),
    }
}

/// Loops without a statement are left out.
pub(super) fn tree(
    program: &Program,
    model: &Model,
    distances: &Distances,
    nodes: &[Node],
    live: &[EdgeId],
) -> Result<Rc<Tree>> {
    let mut parts = Vec::new();
    for node in nodes {
        let inside = statements(program, node);
        let Node::Loop(header, children) = node else {
            parts.extend(inside.into_iter().map(|own| Rc::new(Tree::Statement(own))));
            continue;
        };
        let mut members = vec![None; model.profiles.len()];
        for &own in &inside {
            let axis = model.profiles[own].loops.iter().position(|own| own == header);
            members[own] = axis.map(|axis| own_axis(&model.profiles[own], axis));
        }
        if !inside.is_empty() {
            let dimension = Rc::new(Dimension { members, header: *header, is_skewed: false });
            let (left, carried) = distances.split(live, &dimension, true)?;
            let body = tree(program, model, distances, children, &left)?;
            parts.push(Rc::new(Tree::Loop(Loop { dimension, tile: None, carried }, body)));
        }
    }
    Ok(Tree::sequence(parts))
}

fn statements(program: &Program, node: &Node) -> Vec<usize> {
    match node {
        Node::Leaf(block) => program
            .statements()
            .iter()
            .filter(|own| own.block() == *block)
            .map(|own| own.id().index())
            .collect(),
        Node::Loop(_, children) => {
            children.iter().flat_map(|child| statements(program, child)).collect()
        }
    }
}
