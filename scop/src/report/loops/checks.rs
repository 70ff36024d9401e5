//! From branches that never panic to checks of the source that never do.
//!
//! An optimiser may leave a harmless copy of a check in the loop, and hoist or unswitch the copy that
//! can fail. So each branch without a proof, in a loop or not, casts doubt on its own position and on
//! those of the panics that it leads to.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Check;
use super::findings::{Key, Spot, spot};
use crate::ir::{Block, Op, Terminator};
use crate::llvm::debug::{Frame, Origins};
use crate::report::Position;

/// The loop of the source that a loop of the IR is.
pub(super) struct Row {
    pub key: Key,
    pub frame: Option<Frame>,
}

/// The checks of one function.
#[derive(Clone, Debug, Default)]
pub(super) struct Checks {
    /// Each branch in a loop, with that loop and the calls that lead from its function to the check,
    /// innermost first.
    pub in_loops: Vec<(Key, Vec<Spot>, Check)>,
    /// Such calls, from the function itself, for each panic that may happen.
    pub doubts: Vec<Vec<Spot>>,
}

impl Checks {
    pub fn new(origins: &Origins<'_>, all: &[crate::Check], rows: &FxHashMap<Block, Row>) -> Self {
        let f = origins.f;
        let of_branch = |block| origins.own_frames(f.terminator_location(block).line());
        let of_panics = |check: &crate::Check| {
            let calls = check.panics().iter().filter_map(|&own| f.instructions(own).last());
            let frames = calls.map(|&call| origins.own_frames(f.value_location(call).line()));
            frames.filter(|frames| !frames.is_empty()).collect::<Vec<_>>()
        };
        let (mut found, mut shared, mut is_lost) = (Self::default(), FxHashSet::default(), false);
        for check in all.iter().filter(|check| !check.never_fails()) {
            let block = check.edge().source();
            let (own, panics) = (of_branch(block), of_panics(check));
            // Any other branch may stand for all the checks that share its panics.
            let is_single = matches!(*f.terminator(block), Terminator::Branch(test, _) if matches!(f.op(test), Op::Compare(..)));
            if own.is_empty() || !is_single {
                shared.extend(check.panics().iter().copied());
            }
            is_lost |= own.is_empty() && panics.is_empty();
            let chains = panics.iter().chain([&own]).filter(|frames| !frames.is_empty());
            found.doubts.extend(chains.map(|frames| frames.iter().map(spot).collect()));
        }

        for check in all {
            let block = check.edge().source();
            let Some(header) = origins.forest.around(block).map(|own| own.header()) else {
                continue;
            };
            // The only way out of a loop is its end, even if the program then calls `exit`.
            if origins.forest.exits(f, header).len() == 1 {
                continue;
            }
            let (Row { key, frame }, mut frames) = (&rows[&header], of_branch(block));
            if frames.is_empty()
                && let Ok([only]) = <[_; 1]>::try_from(of_panics(check))
            {
                frames = only;
            }
            let in_loop =
                |own: &Frame| frame.as_ref().is_some_and(|f| f.subprogram == own.subprogram);
            frames.truncate(frames.iter().position(in_loop).map_or(usize::MAX, |at| at + 1));
            // Without a position, the claim is only about this branch.
            let is_doubted = !frames.is_empty()
                && (is_lost || check.panics().iter().any(|own| shared.contains(own)));
            let own = Check {
                position: frames.last().cloned().map(Position::at),
                line: f.terminator_location(block).line(),
                never_fails: check.never_fails() && !is_doubted,
            };
            found.in_loops.push((key.clone(), frames.iter().map(spot).collect(), own));
        }
        found
    }
}
