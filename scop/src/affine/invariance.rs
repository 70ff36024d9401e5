//! Which values are the same throughout a visit, so that they can be parameters.

use super::Evaluator;
use crate::ir::{Block, CastOp, Effects, Function, Op, Value};

/// The address that `address` is an offset of, as far as offsets and copies show.
pub(crate) fn underlying(f: &Function, mut address: Value) -> Value {
    loop {
        match *f.op(address) {
            Op::Offset { base, .. } => address = base,
            Op::Cast(CastOp::Reinterpret, _, x) if f.ty(x) == f.ty(address) => address = x,
            _ => return address,
        }
    }
}

/// Whether the IR says that two addresses lie in different objects.
fn are_apart(f: &Function, a: Value, b: Value) -> bool {
    let own = |value| matches!(f.op(value), Op::Global | Op::Alloca) || f.is_unaliased(value);
    let given = |value| matches!(f.op(value), Op::Argument(_));
    let hidden = |value| own(value) && *f.op(value) != Op::Global;
    a != b && ((own(a) && own(b)) || (hidden(a) && given(b)) || (hidden(b) && given(a)))
}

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
                    written.iter_mut().for_each(|bases| bases.push(underlying(f, address)));
                }
                ref op if op.effects().contains(Effects::WRITES_ARGUMENTS) => written = None,
                _ => {}
            }
        }
        for &value in instructions() {
            let op = f.op(value);
            let repeatable = match *op {
                Op::Load { address, ordered: false, .. } => written.as_ref().is_some_and(|bases| {
                    let base = underlying(f, address);
                    bases.iter().all(|&other| are_apart(f, base, other))
                }),
                Op::Freeze(_) => false,
                _ => Effects::TRAPS.contains(op.effects()),
            };
            let steady = |operand| match f.op(operand) {
                Op::OpaqueConst => true,
                Op::Undefined => false,
                _ => self.is_fixed(operand),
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
    pub fn is_fixed(&self, value: Value) -> bool {
        match self.f.block_of(value) {
            Some(block) => !self.looped.contains(&block) || self.invariant.contains(&value),
            None => *self.f.op(value) != Op::OpaqueConst || !self.f.value_name(value).is_empty(),
        }
    }
}
