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

impl Search<'_> {
    /// The cycles of some order of the old loops, as a share of those of the old code.
    pub fn price_order(&self, order: &LoopTree) -> Result<f64> {
        Ok(self.price(
            &tree(self.program, self.model, &self.distances, &order.0, &self.distances.all)?,
            &[],
        ))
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
            let (left, carried) = distances.split(live, &dimension, false)?;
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
