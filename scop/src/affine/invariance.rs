//! Which values are the same throughout a visit, so that they can be parameters.

use super::Evaluator;
use crate::function::alias::may_alias;
use crate::ir::{Block, Effects, Op, Value};

impl Evaluator<'_> {
    /// Takes the blocks of a nest, in order, into the region.
    pub fn enter_nest(&mut self, blocks: &[Block]) {
        /// Past this many stores, loads are not told apart from them.
        const MAX_STORES: usize = 32;
        let f = self.f;
        self.looped.extend(blocks);
        let instructions = || blocks.iter().flat_map(|&block| f.instructions(block));
        let mut written = Some(Vec::new());
        for &value in instructions() {
            match *f.op(value) {
                Op::Store { address, ordered: false, .. }
                | Op::MemSet { address, .. }
                | Op::MemCopy { to: address, .. } => {
                    written = written.filter(|bases| bases.len() < MAX_STORES);
                    written.iter_mut().for_each(|bases| bases.push(address));
                }
                ref op if op.effects().contains(Effects::WRITES_ARGUMENTS) => written = None,
                _ => {}
            }
        }
        for &value in instructions() {
            let op = f.op(value);
            let repeatable = match *op {
                Op::Load { address, ordered: false, .. } => written
                    .as_ref()
                    .is_some_and(|bases| bases.iter().all(|&other| !may_alias(f, address, other))),
                Op::Freeze(_) => false,
                _ => Effects::TRAPS.contains(op.effects()),
            };
            let steady = |operand| match f.op(operand) {
                Op::OpaqueConst => true,
                Op::Undefined => false,
                _ => self.is_invariant(operand),
            };
            if repeatable && op.operands().all(steady) {
                self.invariant.insert(value);
            }
        }
    }

    /// Undoes [`enter_nest`](Self::enter_nest).
    pub fn drop_nest(&mut self, blocks: &[Block]) {
        for block in blocks {
            self.looped.remove(block);
        }
    }

    /// Whether a value can be a parameter: it has a name, and one result in each visit.
    pub fn is_invariant(&self, value: Value) -> bool {
        match self.f.block_of(value) {
            Some(block) => !self.looped.contains(&block) || self.invariant.contains(&value),
            None => *self.f.op(value) != Op::OpaqueConst || !self.f.value_name(value).is_empty(),
        }
    }
}
