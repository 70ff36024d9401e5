//! Exits that lead only to a panic, such as the failing side of Rust's bounds checks.

use super::FunctionInfo;
use crate::ir::{Block, Terminator, Value};

/// A panic reaches `unreachable` within so many blocks: enough to set up its arguments, invoke the
/// handler and land.
const MAX_PANIC_BLOCKS: usize = 4;
/// What is left of an unswitched loop, in which a check fails, is followed for so many steps.
const MAX_UNSWITCHED_STEPS: usize = 64;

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
        let out = targets[usize::from(stays[0])].block();
        let mut way_out = std::iter::successors(Some(out), next).take(MAX_PANIC_BLOCKS);
        let ends = |block| matches!(f.terminator(block), Terminator::Unreachable);
        // A nest that is followed by `exit` has no other way out, and its own test is no check.
        let goes_on = || {
            let exits = self.forest.exits(f, nest);
            let mut exits = exits.iter().filter_map(|e| f.successors(e.source()).nth(e.position()));
            exits.any(|target| !self.always_panics(target))
        };
        (stays[0] != stays[1] && (way_out.any(ends) || (self.always_panics(out) && goes_on())))
            .then_some(PanicCheck { condition: *condition, passes_if: stays[0] })
    }

    /// Whether every path from `start` soon reaches `unreachable`. Where an optimiser has unswitched
    /// a check, its failing side first repeats the checks that came before it in the loop.
    fn always_panics(&self, start: Block) -> bool {
        let mut work = vec![start];
        for _ in 0..MAX_UNSWITCHED_STEPS {
            let Some(block) = work.pop() else { return true };
            match self.function.terminator(block) {
                Terminator::Unreachable => {}
                Terminator::Jump(target) | Terminator::Invoke([target, _]) => {
                    work.push(target.block());
                }
                Terminator::Branch(..) => work.extend(self.function.successors(block)),
                _ => return false,
            }
        }
        false
    }

    /// Whether any exit of the loop at `nest` is such a check.
    pub fn can_panic(&self, nest: Block) -> bool {
        let exits = self.forest.exits(self.function, nest);
        exits.iter().any(|exit| self.panic_check(nest, exit.source()).is_some())
    }
}
