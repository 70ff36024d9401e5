//! What a run did.

use std::ops::Range;

use scop::AccessKind;
use scop::ir::{Block, Function, Op, Value};

use super::{Heap, Memory};

/// A value at run time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Datum {
    /// Its bits, zero-extended. `None` is poison.
    pub bits: Option<u128>,
    /// For an address, the middle of the object that it was derived from, if that is known;
    /// otherwise 0.
    pub object: u64,
    /// For an address that is an offset of a loaded one, where that came from.
    pub origin: Option<Origin>,
}

/// The load of an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    /// Its position in [`Trace::touches`].
    pub touch: usize,
    /// What it gave.
    pub address: u64,
}

impl Datum {
    pub(super) fn number(bits: Option<u128>) -> Self {
        Self { bits, ..Self::default() }
    }
}

/// One execution of a block.
#[derive(Clone, Debug)]
pub struct Step {
    /// Which block.
    pub block: Block,
    /// Its part of [`Trace::touches`].
    pub touches: Range<usize>,
    /// Where its parameters, and then its instructions, start in [`Trace::results`].
    pub(super) results: usize,
}

/// One read or write of memory.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    /// By which instruction.
    pub instruction: Value,
    /// Which of the two.
    pub kind: AccessKind,
    /// The first byte.
    pub address: u64,
    /// How many bytes; at least one.
    pub bytes: u64,
    /// The load that the address is an offset of, if any.
    pub origin: Option<Origin>,
}

/// A run without undefined behaviour.
#[derive(Clone, Debug)]
pub struct Trace {
    /// The blocks, in the order in which they ran.
    pub steps: Vec<Step>,
    /// The reads and writes, in their order.
    pub touches: Vec<Touch>,
    /// Whether it left the function before the limit on steps.
    pub finished: bool,
    /// Whether a `freeze` had to invent a value.
    pub froze_poison: bool,
    /// Whether one outside the entry block did, which a rewrite may copy or leave out.
    pub(super) froze_poison_late: bool,
    /// The address and the value of each store, in their order.
    pub stores: Vec<(u64, Option<u128>)>,
    /// What it returned.
    pub returned: Option<Datum>,
    /// The operands of each call that must keep its order.
    pub calls: Vec<Vec<Option<u128>>>,
    /// Memory at the end.
    pub memory: Memory,
    /// The heap at the end.
    pub heap: Heap,
    pub(super) results: Vec<Datum>,
    /// The last value of everything, and the only one of arguments and constants.
    pub(super) values: Vec<Datum>,
}

impl Trace {
    /// Whether a rewritten function must end in the same way.
    pub fn is_repeatable(&self) -> bool {
        self.finished && !self.froze_poison_late
    }

    /// The last step up to `step` in which `block` ran.
    pub fn last_run(&self, block: Block, step: usize) -> Option<usize> {
        self.steps[..=step].iter().rposition(|earlier| earlier.block == block)
    }

    /// What `value` holds at the end of `step`; `None` if it has not been computed.
    pub fn value_at(&self, f: &Function, value: Value, step: usize) -> Option<Datum> {
        let Some(block) = f.block_of(value) else { return Some(self.values[value.index()]) };
        let slot = match *f.op(value) {
            Op::Param(position) => position as usize,
            _ => f.params(block).len() + f.instructions(block).iter().position(|&v| v == value)?,
        };
        Some(self.results[self.steps[self.last_run(block, step)?].results + slot])
    }
}
