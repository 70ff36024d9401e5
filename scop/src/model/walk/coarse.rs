//! What a [coarse](crate::model::strategy::Detail::Coarse) walk gives up: every new disjunct.
//!
//! After `if (i != j)`, or where two branches meet, a block gets the domain from before the branch
//! and is not exact. The work then grows only with the length of the body.

use super::Walker;
use crate::ir::Block;
use crate::ir::cfg::Edge;
use crate::model::strategy::Detail;
use crate::rejection::{Cause, Reason};
use crate::scev::{DomainId, Evaluator, Outcome};

impl Walker<'_, '_> {
    /// Why the branch of `block` is not looked at, if it lies in an inner loop that stays closed.
    pub(super) fn unopened(&self, block: Block) -> Option<Cause> {
        let header = self.ev.invariance.scope_of(block).filter(|&own| Some(own) != self.nest)?;
        (self.strategy.detail() == Detail::Outermost).then(|| Reason::Budget.at_loop(header))
    }

    /// Gives the domain of `block`, as a bound, to each edge that stays in the loop at `header` and
    /// has more disjuncts.
    pub(super) fn coarsen_edges(&mut self, header: Block, block: Block) -> Outcome<()> {
        let (f, at) = (self.ev.f, self.ev.control[block]);
        let disjuncts = self.ev.domains.points(at)?.n_basic_set()?;
        for edge in (0..f.successors(block).len()).map(|position| Edge::new(block, position)) {
            let taken = self.ev.control[edge];
            if self.ev.info.forest.contains(header, edge.target(f))
                && self.ev.domains.points(taken)?.n_basic_set()? > disjuncts
            {
                let cause = blame(self.ev, [taken], header);
                let bound = self.ev.domains.some_of(at, cause);
                self.ev.control.set_edge(edge, bound);
            }
        }
        Ok(())
    }
}

/// Why a domain that is made of `parts` is not exact: for a reason of theirs that a full walk would
/// meet too, or else for the cost of the loop at `header`.
pub(super) fn blame(
    ev: &Evaluator<'_>,
    parts: impl IntoIterator<Item = DomainId>,
    header: Block,
) -> Cause {
    let mut causes = parts.into_iter().filter_map(|at| Some(ev.domains[at].inexact?.cause));
    causes.find(|cause| !cause.is_cost()).unwrap_or(Reason::Budget.at_loop(header))
}
