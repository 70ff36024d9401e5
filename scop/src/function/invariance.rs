//! Which values are the same throughout one visit of a region, so that they can be its parameters.

use rustc_hash::FxHashSet;

use super::FunctionInfo;
use super::alias::may_alias;
use crate::ir::{Block, Effects, Function, Op, Value};

/// Past this many stores in a nest, no load in it is invariant. Each load is held against each
/// store.
const MAX_STORES: usize = 32;

/// The blocks of some loop nests, and the values in them that LICM could hoist out of their nest.
#[derive(Debug, Default)]
pub(crate) struct Nests {
    blocks: FxHashSet<Block>,
    hoistable: FxHashSet<Value>,
}

impl Nests {
    /// The nest of `blocks`, listed with definitions before uses, in a region that already has the
    /// `earlier` nests.
    pub fn new(info: &FunctionInfo<'_>, blocks: &[Block], earlier: &Self) -> Self {
        let f = info.function;
        let mut nest = Self { blocks: blocks.iter().copied().collect(), ..Self::default() };
        let written = written_addresses(f, blocks);
        for &value in blocks.iter().flat_map(|&block| f.instructions(block)) {
            let op = f.op(value);
            let repeatable = match *op {
                Op::Load { address, ordered: false, .. } => (written.as_ref())
                    .is_some_and(|all| all.iter().all(|&other| !may_alias(f, address, other))),
                Op::Freeze(_) => false,
                _ => Effects::TRAPS.contains(op.effects()),
            };
            let invariant = |operand| match f.op(operand) {
                Op::OpaqueConst => true,
                Op::Undefined => false,
                _ => Invariance::new(info, earlier, &nest).is_invariant(operand),
            };
            if repeatable && op.operands().all(invariant) {
                nest.hoistable.insert(value);
            }
        }
        nest
    }

    pub fn extend(&mut self, other: &Self) {
        self.blocks.extend(&other.blocks);
        self.hoistable.extend(&other.hoistable);
    }
}

/// The addresses that `blocks` write through; `None` if they may write any memory.
fn written_addresses(f: &Function, blocks: &[Block]) -> Option<Vec<Value>> {
    let mut written = Vec::new();
    for &value in blocks.iter().flat_map(|&block| f.instructions(block)) {
        match *f.op(value) {
            Op::Store { address, ordered: false, .. }
            | Op::MemSet { address, .. }
            | Op::MemCopy { to: address, .. } => written.push(address),
            ref op if op.effects().contains(Effects::WRITES_ARGUMENTS) => return None,
            _ => {}
        }
    }
    (written.len() <= MAX_STORES).then_some(written)
}

/// What varies in a region. Loops around the region do not count: their phis are invariant in it.
#[derive(Clone, Copy)]
pub(crate) struct Invariance<'a> {
    info: &'a FunctionInfo<'a>,
    nests: [&'a Nests; 2],
}

impl<'a> Invariance<'a> {
    /// For the region that has the `earlier` nests and the `current` one.
    pub fn new(info: &'a FunctionInfo<'a>, earlier: &'a Nests, current: &'a Nests) -> Self {
        Self { info, nests: [current, earlier] }
    }

    fn is_in_loop(self, block: Block) -> bool {
        self.nests.iter().any(|nests| nests.blocks.contains(&block))
    }

    fn is_hoistable(self, value: Value) -> bool {
        self.nests.iter().any(|nests| nests.hoistable.contains(&value))
    }

    /// The header of the region's innermost loop around a block.
    pub fn scope_of(self, block: Block) -> Option<Block> {
        let around = self.info.forest.around(block).filter(|_| self.is_in_loop(block));
        around.map(|found| found.header())
    }

    /// Whether a value can be a parameter: it has one result in each visit, and a caller can tell
    /// which value is meant, as it cannot for an opaque constant without a name.
    pub fn is_invariant(self, value: Value) -> bool {
        let f = self.info.function;
        match f.block_of(value) {
            Some(block) => !self.is_in_loop(block) || self.is_hoistable(value),
            None => *f.op(value) != Op::OpaqueConst || !f.value_name(value).is_empty(),
        }
    }

    /// Whether a value is the same in all iterations of one run of the loop at `header`.
    pub fn is_loop_invariant(self, header: Block, value: Value) -> bool {
        let block = self.info.function.block_of(value);
        block.is_none_or(|block| !self.info.forest.contains(header, block))
            || self.is_hoistable(value)
    }
}
