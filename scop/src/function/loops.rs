//! The graph of one level of the loop forest, whose *nodes* are blocks and whole inner loops.

use super::FunctionInfo;
use crate::ir::Block;
use crate::ir::cfg::Edge;

impl FunctionInfo<'_> {
    pub fn has_inner_loop(&self, header: Block) -> bool {
        self.forest.headed_by(header).is_some_and(|found| found.height() > 1)
    }

    /// The header of the loop around the one at `header`.
    pub fn parent_loop(&self, header: Block) -> Option<Block> {
        self.forest.headed_by(header)?.parent()
    }

    /// The back edges into `block`: none unless it is a header.
    pub fn back_edges(&self, block: Block) -> &[Edge] {
        self.forest.headed_by(block).map_or(&[], |found| found.back_edges())
    }

    /// The edges into `node`, without the back edges of a loop that it heads.
    pub fn entering_edges(&self, node: Block) -> Vec<Edge> {
        let edges = self.function.cfg().edges_into(node).iter().copied();
        edges.filter(|edge| !self.forest.contains(node, edge.source())).collect()
    }
}
