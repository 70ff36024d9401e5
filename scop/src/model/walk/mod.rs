//! The walk over a block or a nest, which gives each block and edge its domain and each loop its
//! count.

mod bounds;
mod coarse;
mod conflict;
mod count;
mod data_exit;
mod flow;
mod join;
mod meeting;
mod panics;

use rustc_hash::FxHashMap;

use super::Method;
use super::strategy::Strategy;
use crate::ir::Block;
use crate::ir::cfg::Edge;
use crate::scev::{Constraints, DomainId, Evaluator, Outcome};

pub(super) use data_exit::data_exit;
pub(super) use join::{arrive, taken};

/// The condition of each edge, apart from where its block runs.
pub(super) type EdgeConditions = FxHashMap<Edge, Constraints>;

/// One walk of one node. Its results are in the evaluator's attempt.
pub(super) struct Walker<'w, 'e> {
    ev: &'w mut Evaluator<'e>,
    strategy: Strategy<'w>,
    /// The header of the node, if that is a nest.
    nest: Option<Block>,
    /// Whether the region has assumed nothing away so far.
    unconditional: bool,
    exit_tests: FxHashMap<Block, bounds::ExitTest>,
    /// Only the patch method needs them.
    edge_conditions: Option<EdgeConditions>,
}

impl<'w, 'e> Walker<'w, 'e> {
    pub fn new(ev: &'w mut Evaluator<'e>, strategy: Strategy<'w>, unconditional: bool) -> Self {
        let (nest, exit_tests, edge_conditions) = Default::default();
        Self { ev, strategy, nest, unconditional, exit_tests, edge_conditions }
    }

    /// Walks a block outside the region's loops, which runs at `at`.
    pub fn block(mut self, block: Block, at: DomainId) -> Outcome<()> {
        self.visit(block, at)
    }

    /// Walks the nest that is entered at `at`. Under the patch method, returns its edges'
    /// conditions.
    pub fn nest(mut self, header: Block, at: DomainId) -> Outcome<Option<EdgeConditions>> {
        self.nest = Some(header);
        self.edge_conditions =
            (self.strategy.options().method == Method::Patch).then(FxHashMap::default);
        let at = self.ev.with_positive_strides(at);
        self.walk_loop(header, at)?;
        Ok(self.edge_conditions)
    }
}
