//! Inner loops without a trip count, and what a region of their own would add.
//!
//! Such a loop is a *black box*: it is taken to end, as a call is taken to return, so the loops
//! around it keep their counts. A region's parameters are constant, so no one region counts both
//! loops of `for i { for (k = start[i]; k < start[i + 1]; k++) }`. Two do, and they share blocks.
//! [`Nesting`](super::Nesting) says which is listed. The other is the outline of a rejection.

use super::strategy::Detail;
use super::{Analysis, Loop, Scop};
use crate::ir::Block;
use crate::rejection::Cause;
use crate::scev::Evaluator;

/// How much a region says of a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precision {
    Unbounded,
    Bounded,
    /// It has a trip count, and stands under a branch on data.
    Counted,
    Exact,
}

impl Precision {
    pub fn of(found: &Loop) -> Self {
        Self::new(found.exact, found.counted, found.bound.is_some())
    }

    fn new(exact: bool, counted: bool, bounded: bool) -> Self {
        match (exact, counted, bounded) {
            (true, ..) => Self::Exact,
            (_, true, _) => Self::Counted,
            (.., true) => Self::Bounded,
            _ => Self::Unbounded,
        }
    }
}

/// A nest that has been walked, and whose outer count rests on a black box's ending. One whose
/// inner loops lost precision to a coarse walk is treated alike.
pub(super) struct BoxedNest {
    /// Why the first such loop is not exact.
    pub cause: Cause,
    loops: Vec<(Block, Precision)>,
}

impl BoxedNest {
    /// `None` if there is no such loop among `blocks`.
    pub fn new(ev: &Evaluator<'_>, blocks: &[Block], detail: Detail) -> Option<Self> {
        let counts = || blocks.iter().filter_map(|&own| Some((own, ev.control.count(own)?)));
        let mut boxes =
            counts().skip(1).filter(|(_, count)| count.taken_to_end || detail >= Detail::Coarse);
        let cause = boxes.find_map(|(header, count)| {
            let mut domains = [ev.control[header]].into_iter().chain(count.endless);
            count.inexact.or_else(|| Some(domains.find_map(|at| ev.domains[at].inexact)?.cause))
        })?;
        let loops = counts().map(|(header, count)| {
            let counted = count.inexact.is_none();
            let exact = counted && ev.domains[ev.control[header]].inexact.is_none();
            (header, Precision::new(exact, counted, count.last.is_some()))
        });
        Some(Self { cause, loops: loops.collect() })
    }

    /// Whether a region of the level `inside` the nest gives some loop a count or an exact domain
    /// that it lacks here.
    pub fn loses_to(&self, inside: &Analysis) -> bool {
        self.loops.iter().any(|&(header, here)| {
            let there = inside.find_loop(header).map(|(_, found)| Precision::of(found));
            there.is_some_and(|there| there > here.max(Precision::Bounded))
        })
    }
}

/// Makes `scop`, which shares blocks with a listed region, the outline of the first loop that it
/// says more of. It is dropped if there is none.
pub(super) fn offer_outline(analysis: &mut Analysis, scop: Scop) {
    let gains = |found: &&Loop| {
        let known = analysis.find_best_loop(found.header).map(|(_, known)| Precision::of(known));
        known.is_none_or(|known| known < Precision::of(found))
    };
    let vacancy = |found: &Loop| {
        analysis
            .rejected
            .iter()
            .position(|own| own.header() == found.header && own.outline.is_none())
    };
    if let Some(at) = scop.loops.iter().filter(gains).find_map(vacancy) {
        analysis.rejected[at].outline = Some(Box::new(scop));
    }
}
