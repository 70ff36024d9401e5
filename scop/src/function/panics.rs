//! Exits that lead only to a panic, such as the failing side of Rust's bounds checks.

use super::FunctionInfo;
use crate::ir::{Block, Terminator, Value};

/// A panic reaches `unreachable` within so many blocks: enough to set up its arguments, invoke the
/// handler and land.
const MAX_PANIC_BLOCKS: usize = 4;

/// A branch that leaves a nest only to panic or abort.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PanicCheck {
    pub condition: Value,
    /// The condition's value when the check passes.
    pub passes_if: bool,
}

impl FunctionInfo<'_> {
    /// The check that ends `block`, a block of the loop at `nest`.
    pub fn panic_check(&self, nest: Block, block: Block) -> Option<PanicCheck> {
        let f = self.function;
        let Terminator::Branch(condition, targets) = f.terminator(block) else { return None };
        let stays = targets.each_ref().map(|target| self.forest.contains(nest, target.block()));
        let next = |&block: &Block| match f.terminator(block) {
            Terminator::Jump(target) | Terminator::Invoke([target, _]) => Some(target.block()),
            _ => None,
        };
        let way_out = std::iter::successors(Some(targets[usize::from(stays[0])].block()), next);
        let ends = |block| matches!(f.terminator(block), Terminator::Unreachable);
        (stays[0] != stays[1] && way_out.take(MAX_PANIC_BLOCKS).any(ends))
            .then_some(PanicCheck { condition: *condition, passes_if: stays[0] })
    }

    /// Whether any exit of the loop at `nest` is such a check.
    pub fn can_panic(&self, nest: Block) -> bool {
        let exits = self.forest.exits(self.function, nest);
        exits.iter().any(|exit| self.panic_check(nest, exit.source()).is_some())
    }
}
