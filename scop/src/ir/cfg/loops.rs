//! Natural loops and their nesting.

use super::Edge;
use crate::ir::{Block, Function};

/// A natural loop: a header that dominates the sources of some of its edges, and the blocks on the
/// cycles that those edges close.
#[derive(Clone, Debug)]
pub struct NaturalLoop {
    header: Block,
    parent: Option<Block>,
    depth: usize,
    height: usize,
    nodes: Vec<Block>,
    back_edges: Vec<Edge>,
    /// Its subtree of the forest, in preorder.
    span: std::ops::Range<u32>,
}

impl NaturalLoop {
    /// The block through which it is entered. It also identifies the loop.
    pub fn header(&self) -> Block {
        self.header
    }

    /// The header of the loop around it.
    pub fn parent(&self) -> Option<Block> {
        self.parent
    }

    /// How many loops of the function surround it.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// How many levels of loops its nest has: 1 for an innermost loop.
    pub(crate) fn height(&self) -> usize {
        self.height
    }

    /// The edges from inside it to its header.
    pub fn back_edges(&self) -> &[Edge] {
        &self.back_edges
    }
}

/// The natural loops of a function.
#[derive(Clone, Debug)]
pub struct LoopForest {
    /// By the rank of their headers.
    loops: Vec<NaturalLoop>,
    innermost: Vec<Option<u32>>,
    top: Vec<Block>,
    irreducible: Vec<Edge>,
}

impl LoopForest {
    /// Finds the loops of `function`.
    pub fn new(function: &Function) -> Self {
        let cfg = function.cfg();
        let mut forest = Self {
            loops: Vec::new(),
            innermost: vec![None; function.blocks().len()],
            top: Vec::new(),
            irreducible: Vec::new(),
        };
        for &header in cfg.order() {
            let (back_edges, others): (Vec<_>, Vec<_>) = (cfg.edges_into(header).iter())
                .filter(|edge| cfg.rank(edge.source()) >= cfg.rank(header))
                .partition(|edge| cfg.dominates(header, edge.source()));
            forest.irreducible.extend(others);
            if !back_edges.is_empty() {
                forest.loops.push(NaturalLoop {
                    header,
                    parent: None,
                    depth: 0,
                    height: 1,
                    nodes: Vec::new(),
                    back_edges,
                    span: 0..1,
                });
            }
        }
        forest.claim_blocks(function);
        forest.arrange(function);
        forest
    }

    /// Walks back from each loop's latches, inner loops first, stepping over finished loops.
    fn claim_blocks(&mut self, function: &Function) {
        let mut outermost: Vec<u32> = (0..self.loops.len() as u32).collect();
        for id in (0..self.loops.len() as u32).rev() {
            let header = self.loops[id as usize].header;
            self.innermost[header.index()] = Some(id);
            let mut work = self.loops[id as usize].back_edges.clone();
            while let Some(edge) = work.pop() {
                let mut block = edge.source();
                if let Some(mut inner) = self.innermost[block.index()] {
                    while outermost[inner as usize] != inner {
                        outermost[inner as usize] = outermost[outermost[inner as usize] as usize];
                        inner = outermost[inner as usize];
                    }
                    if inner == id {
                        continue;
                    }
                    outermost[inner as usize] = id;
                    self.loops[id as usize].span.end += self.loops[inner as usize].span.end;
                    self.loops[inner as usize].parent = Some(header);
                    let height = self.loops[inner as usize].height + 1;
                    self.loops[id as usize].height = height.max(self.loops[id as usize].height);
                    block = self.loops[inner as usize].header;
                } else {
                    self.innermost[block.index()] = Some(id);
                }
                work.extend(function.cfg().edges_into(block));
            }
        }
    }

    /// Fills in depths, spans and each level's list of nodes.
    fn arrange(&mut self, function: &Function) {
        let mut free = vec![0; self.loops.len() + 1];
        for &block in function.cfg().order() {
            let Some(id) = self.innermost[block.index()].map(|id| id as usize) else {
                self.top.push(block);
                continue;
            };
            self.loops[id].nodes.push(block);
            if self.loops[id].header != block {
                continue;
            }
            let parent = self.loops[id].parent.and_then(|header| self.innermost[header.index()]);
            match parent {
                Some(parent) => {
                    self.loops[id].depth = self.loops[parent as usize].depth + 1;
                    self.loops[parent as usize].nodes.push(block);
                }
                None => self.top.push(block),
            }
            let slot = parent.map_or(self.loops.len(), |parent| parent as usize);
            let start = free[slot];
            free[slot] += self.loops[id].span.end;
            free[id] = start + 1;
            self.loops[id].span = start..free[slot];
        }
    }

    /// Every loop, each before those inside it.
    pub fn loops(&self) -> &[NaturalLoop] {
        &self.loops
    }

    /// The innermost loop around a block.
    pub fn around(&self, block: Block) -> Option<&NaturalLoop> {
        Some(&self.loops[(*self.innermost.get(block.index())?)? as usize])
    }

    /// The loop that a block heads.
    pub fn headed_by(&self, block: Block) -> Option<&NaturalLoop> {
        self.around(block).filter(|found| found.header == block)
    }

    /// Whether `block` lies in the loop that `header` heads, at any depth.
    pub fn contains(&self, header: Block, block: Block) -> bool {
        let both = self.headed_by(header).zip(self.around(block));
        both.is_some_and(|(outer, inner)| outer.span.contains(&inner.span.start))
    }

    /// The blocks directly in a loop and the headers of the loops directly in it, in reverse
    /// postorder from its own header. With `None`, the same for the function.
    pub fn nodes(&self, header: Option<Block>) -> &[Block] {
        match header {
            Some(header) => self.headed_by(header).map_or(&[], |found| &found.nodes),
            None => &self.top,
        }
    }

    /// The node that holds `block` in the loop headed by `level`, or without one in the function:
    /// the block itself, or the header of the loop at that level which contains it.
    pub(crate) fn node_of(&self, level: Option<Block>, block: Block) -> Block {
        let mut node = block;
        let mut around = self.around(block);
        while let Some(inner) = around.filter(|inner| Some(inner.header()) != level) {
            node = inner.header();
            around = inner.parent().and_then(|parent| self.headed_by(parent));
        }
        node
    }

    /// The blocks of a loop at any depth, in an order in which only back edges point backwards and
    /// each inner loop's blocks stand together.
    pub fn blocks(&self, header: Block) -> Vec<Block> {
        let mut blocks = Vec::new();
        let mut stack = vec![(header, self.nodes(Some(header)).iter())];
        while let Some((header, rest)) = stack.last_mut() {
            match rest.next() {
                Some(&node) if node != *header && self.headed_by(node).is_some() => {
                    stack.push((node, self.nodes(Some(node)).iter()));
                }
                Some(&node) => blocks.push(node),
                None => drop(stack.pop()),
            }
        }
        blocks
    }

    /// The edges that leave a loop.
    pub fn exits(&self, function: &Function, header: Block) -> Vec<Edge> {
        let mut exits = Vec::new();
        for block in self.blocks(header) {
            for (position, target) in function.successors(block).enumerate() {
                if !self.contains(header, target) {
                    exits.push(Edge::new(block, position));
                }
            }
        }
        exits
    }

    /// The edges that close a cycle with more than one way in. Such a cycle is no natural loop.
    pub fn irreducible_edges(&self) -> &[Edge] {
        &self.irreducible
    }
}
