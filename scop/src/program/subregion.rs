//! Groups blocks into subregions: an exact block, with those that are copied along with it because
//! data decides whether they run. Polly calls such a group a non-affine subregion. It may hold whole
//! loops, as in `for (i...) { for (j = 0; j < n && a[i][j]; j++); b[i] = j; }`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Refusal;
use super::region::Region;
use crate::ir::{Block, Terminator};

/// Each subregion is entered only through its head, and its blocks run before any other subregion's.
#[derive(Debug)]
pub(crate) struct Subregions {
    heads: FxHashMap<Block, Block>,
    /// Each subregion's blocks, head first, in the order of the statements.
    pub all: Vec<Vec<Block>>,
}

impl Subregions {
    /// `blocks` have one entry, and stand in their order within one iteration.
    pub fn new(region: &Region, blocks: &[Block]) -> Result<Self, Refusal> {
        let f = region.f;
        for &block in blocks {
            use Terminator::{Branch, Jump, Switch};
            if !matches!(f.terminator(block), Jump(_) | Branch(..) | Switch(..)) {
                return Err(Refusal::Control(block));
            }
        }
        let is_exact = |block| region.statement(block).is_exact();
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
            // A subregion must have one way in, and must not reach out of its head's loop.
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

        // Where every way out of a subregion leads to one block, that block's subregion joins it.
        let joins = |block: &&Block| !absorbed.contains(*block) && !region.is_header(**block);
        for &block in blocks[1..].iter().filter(joins) {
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

    /// The head of a block's subregion; `None` outside the program.
    pub fn head(&self, block: Block) -> Option<Block> {
        self.heads.get(&block).copied()
    }

    pub fn is_head(&self, block: Block) -> bool {
        self.head(block) == Some(block)
    }

    /// Whether an edge to `block` stays within a subregion.
    pub fn is_inner(&self, block: Block) -> bool {
        self.head(block).is_some_and(|head| head != block)
    }
}
