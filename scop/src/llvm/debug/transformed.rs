//! Recognising what LLVM's vectoriser and its run-time unroller have left of a loop.
//!
//! `llvm.loop.unroll.disable` alone shows nothing: clang puts it on every loop at `-O1`, and for
//! `#pragma nounroll`. The unroller puts it only on the remainder, and nothing on the unrolled loop.

use rustc_hash::FxHashMap;

use super::Origins;
use crate::ir::{BinaryOp, Block, Op, Terminator, Value};

/// An unrolled loop and its remainder are at most this many edges apart.
const MAX_GAP: usize = 4;

/// A pass that leaves loops which are hard to model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Pass {
    Unroller,
    Vectorizer,
}

impl Origins<'_> {
    /// The pass that has changed the loop at `header`, or a loop inside it.
    pub fn transformed_by(&self, header: Block) -> Option<Pass> {
        self.transformed.get_or_init(|| self.all_transformed()).get(&header).copied()
    }

    fn all_transformed(&self) -> FxHashMap<Block, Pass> {
        let mut found = FxHashMap::default();
        let mut note = |header, pass: Pass| {
            let around = |&header: &Block| self.forest.headed_by(header)?.parent();
            for header in std::iter::successors(Some(header), around) {
                found.entry(header).and_modify(|own| *own = pass.max(*own)).or_insert(pass);
            }
        };
        for header in self.forest.loops().iter().map(|own| own.header()) {
            let tags: Vec<_> =
                self.loop_properties(header).filter_map(|id| self.nodes.tag(id)).collect();
            if tags.contains(&"llvm.loop.isvectorized") {
                note(header, Pass::Vectorizer);
            } else if tags.contains(&"llvm.loop.unroll.disable")
                && let Some(factor) = self.remainder_of(header)
                && let Some(unrolled) = self.unrolled_beside(header, factor)
            {
                note(header, Pass::Unroller);
                note(unrolled, Pass::Unroller);
            }
        }
        found
    }

    /// `k`, if the loop counts by ones up to `x & (k - 1)` or down from it, for a power of two.
    fn remainder_of(&self, header: Block) -> Option<i128> {
        let f = self.f;
        let latch = self.forest.headed_by(header)?.back_edges().first()?.source();
        let Terminator::Branch(condition, _) = *f.terminator(latch) else { return None };
        let Op::Compare(_, _, a, b) = *f.op(condition) else { return None };
        let starts = f.params(header).iter().flat_map(|&phi| f.incoming(phi)).map(|own| own.1);
        [a, b].into_iter().chain(starts).find_map(|value| match *f.op(value) {
            Op::Binary(BinaryOp::And, _, _, mask) => {
                let factor = f.constant(mask)?.checked_add(1)?;
                (factor > 1 && factor.count_ones() == 1).then_some(factor)
            }
            _ => None,
        })
    }

    /// The loop just before an epilogue or just after a prologue, which steps `factor` times as far.
    fn unrolled_beside(&self, remainder: Block, factor: i128) -> Option<Block> {
        let parent = self.forest.headed_by(remainder)?.parent();
        let siblings = self.forest.loops().iter().filter(|own| own.parent() == parent);
        siblings.map(|own| own.header()).find(|&other| {
            other != remainder
                && self.f.params(other).iter().any(|&phi| self.steps_by_multiple(phi, factor))
                && (self.leads_to(other, remainder) || self.leads_to(remainder, other))
        })
    }

    fn steps_by_multiple(&self, phi: Value, factor: i128) -> bool {
        self.f.incoming(phi).any(|(_, next)| match *self.f.op(next) {
            Op::Binary(BinaryOp::Add, _, from, step)
            | Op::Offset { base: from, index: step, .. } => {
                from == phi && self.f.constant(step).is_some_and(|step| step % factor == 0)
            }
            _ => false,
        })
    }

    /// Whether the loop at `second` starts soon after the one at `first` is left.
    fn leads_to(&self, first: Block, second: Block) -> bool {
        let exits = self.forest.exits(self.f, first);
        let mut reached: Vec<_> = exits.iter().map(|exit| exit.target(self.f)).collect();
        for _ in 1..MAX_GAP {
            let plain = reached.iter().filter(|&&block| self.forest.headed_by(block).is_none());
            let next: Vec<_> = plain.flat_map(|&block| self.f.successors(block)).collect();
            reached.extend(next);
            reached.sort_unstable();
            reached.dedup();
        }
        reached.contains(&second)
    }
}
