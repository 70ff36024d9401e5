//! Grouping a nest's blocks into units: exact statements, each with the blocks that are copied
//! along with it because data decides whether they run.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Refusal;
use super::region::Region;
use crate::ir::{Block, Terminator};

/// Each unit is entered only through its head, and its blocks run before any other unit's.
#[derive(Debug)]
pub(super) struct Units {
    heads: FxHashMap<Block, Block>,
    /// Each unit's blocks, head first, in the order of the statements.
    pub all: Vec<Vec<Block>>,
}

impl Units {
    /// `blocks` are those of one loop, in the order of the statements.
    pub fn new(region: &Region, blocks: &[Block]) -> Result<Self, Refusal> {
        let f = region.f;
        for &block in blocks {
            use Terminator::{Branch, Jump, Switch};
            if !matches!(f.terminator(block), Jump(_) | Branch(..) | Switch(..)) {
                return Err(Refusal::Control(block));
            }
        }
        let is_exact = |block| region.scop.statement(block).is_some_and(crate::Statement::is_exact);
        let mut absorbed: FxHashSet<_> = blocks.iter().copied().filter(|&b| !is_exact(b)).collect();
        let sources = |block| f.cfg().edges_into(block).iter().map(|edge| edge.source());
        let mut heads = FxHashMap::default();
        loop {
            if absorbed.contains(&blocks[0]) {
                return Err(Refusal::Control(blocks[0]));
            }
            for &block in blocks {
                let above =
                    f.cfg().immediate_dominator(block).filter(|_| absorbed.contains(&block));
                heads.insert(block, above.map_or(block, |above| heads[&above]));
            }
            // A unit must have one way in, and must not reach out of its head's loop.
            let mut more = Vec::new();
            for &block in &absorbed {
                let head = heads[&block];
                more.extend(sources(block).map(|source| heads[&source]).filter(|&h| h != head));
                more.extend((!region.loops(block).starts_with(region.loops(head))).then_some(head));
            }
            if more.is_empty() {
                break;
            }
            absorbed.extend(more);
        }

        // Where every way out of a unit leads to one block, that block's unit joins it.
        for &block in blocks.iter().filter(|&b| !absorbed.contains(b) && !region.is_header(*b)) {
            let Some(head) = f.cfg().immediate_dominator(block).map(|above| heads[&above]) else {
                continue;
            };
            let stays = |next| next == block || (next != head && heads.get(&next) == Some(&head));
            if region.loops(block) == region.loops(head)
                && sources(block).all(|source| heads[&source] == head)
                && blocks.iter().filter(|&b| heads[b] == head).all(|&b| f.successors(b).all(stays))
            {
                heads.values_mut().filter(|old| **old == block).for_each(|old| *old = head);
            }
        }
        let of = |head| blocks.iter().copied().filter(|block| heads[block] == head).collect();
        let all = blocks.iter().filter(|&block| heads[block] == *block).map(|&b| of(b)).collect();
        Ok(Self { heads, all })
    }

    /// The head of a block's unit; `None` outside the nest.
    pub fn head(&self, block: Block) -> Option<Block> {
        self.heads.get(&block).copied()
    }

    pub fn is_head(&self, block: Block) -> bool {
        self.head(block) == Some(block)
    }

    /// Whether an edge to `block` stays within a unit.
    pub fn is_inner(&self, block: Block) -> bool {
        self.head(block).is_some_and(|head| head != block)
    }
}
