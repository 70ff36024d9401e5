//! Which loop of the source a loop of the IR is.

use super::Origins;
use super::frames::{Frame, for_people};
use crate::ir::{Block, Terminator};

/// What LLVM adds to the name of a block that it clones, before any number: for unswitching,
/// versioning, and the remainder of unrolling.
const CLONE_SUFFIXES: [&str; 5] = ["us", "lver", "orig", "epil", "prol"];

/// What the clones of a loop share, where no position tells.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum LoopIdentity {
    /// The header's name without the suffixes of cloning.
    Name(String),
    /// The `!llvm.loop` of a header that has only a number.
    Id(u32),
}

impl Origins<'_> {
    /// Where the loop at `header` is written.
    ///
    /// clang says so in `!llvm.loop`. rustc does not, so it is the first of the loop's own branches,
    /// seen from the innermost function that holds the whole loop. The branch of `for x in 0..w` lies
    /// in `Range::next`, and so in the `for`; that of `for_each` lies in `fold`, and so in the call.
    pub fn loop_frame(&self, header: Block) -> Option<Frame> {
        let mut stated = self.loop_properties(header).map(|id| self.frames.chain(id));
        if let Some(frame) = stated.find_map(|chain| for_people(&chain).cloned()) {
            return Some(frame);
        }
        let (f, forest) = (self.f, &self.forest);
        let branch = |block| self.chain_at(f.terminator_location(block).line());
        let value = |value| self.chain_at(f.value_location(value).line());
        let blocks = forest.blocks(header);
        let in_block =
            |&block| f.instructions(block).iter().map(|&own| value(own)).chain([branch(block)]);
        let mut all: Vec<_> = blocks.iter().flat_map(in_block).collect();
        all.retain(|chain| chain.first().is_some_and(|frame| frame.line != 0));
        let calls = common_calls(&all)?;
        let seen =
            |chain: &Vec<Frame>| for_people(&chain[chain.len().checked_sub(calls + 1)?..]).cloned();
        let first = |chains: &[Vec<Frame>]| {
            chains.iter().filter_map(seen).min_by_key(|frame| (frame.line, frame.column))
        };

        let edges = forest.exits(f, header);
        let edges = edges.iter().chain(forest.headed_by(header)?.back_edges());
        let mut tests = Vec::new();
        for block in edges.map(|edge| edge.source()) {
            if forest.around(block).is_some_and(|own| own.header() == header) {
                tests.push(branch(block));
                if let Terminator::Branch(condition, _) = *f.terminator(block)
                    && tests.last().is_some_and(Vec::is_empty)
                {
                    tests.push(value(condition));
                }
            }
        }
        first(&tests).or_else(|| first(&all))
    }

    pub fn loop_identity(&self, header: Block) -> LoopIdentity {
        let mut name = self.f.block_name(header);
        if let Some(id) = self.loop_id(header).filter(|_| name.parse::<u32>().is_ok()) {
            return LoopIdentity::Id(id);
        }
        while let Some((stem, suffix)) = name.rsplit_once('.')
            && CLONE_SUFFIXES.contains(&suffix.trim_end_matches(|c: char| c.is_ascii_digit()))
        {
            name = stem;
        }
        LoopIdentity::Name(name.to_owned())
    }

    /// The nodes in the loop's `!llvm.loop`: its start and end, and what passes are told.
    pub(super) fn loop_properties(&self, header: Block) -> impl Iterator<Item = u32> {
        self.loop_id(header).into_iter().flat_map(|id| self.nodes.elements(id))
    }

    fn loop_id(&self, header: Block) -> Option<u32> {
        self.forest.headed_by(header)?.back_edges().iter().find_map(|edge| {
            let line = self.f.terminator_location(edge.source()).line()?;
            self.attachments.loop_ids.get(&line).copied()
        })
    }
}

/// How many inlined calls all of the chains lie in; `None` if there are no chains.
fn common_calls(chains: &[Vec<Frame>]) -> Option<usize> {
    let first = &chains.first()?[1..];
    let shared = |chain: &Vec<Frame>| {
        first.iter().rev().zip(chain[1..].iter().rev()).take_while(|(a, b)| a == b).count()
    };
    chains.iter().map(shared).min()
}
