//! `malloc` and `free`, which the new code calls for its temporaries.

use rustc_hash::FxHashMap;
use scop::ir::{Function, Value};

use super::{OBJECT_SPACING, Undefined};

/// The calls of the allocator, which scop's IR does not tell from other calls, and its blocks.
#[derive(Clone, Debug, Default)]
pub struct Heap {
    /// Each such call, and whether it is of `malloc`.
    calls: FxHashMap<Value, bool>,
    /// The size of each block that was allocated, by its address; `None` once it is freed.
    blocks: FxHashMap<u64, Option<u64>>,
}

impl Heap {
    /// An empty heap for a function that was read from a text with these lines.
    pub fn new(f: &Function, lines: &[&str]) -> Self {
        let call = |value| {
            let line = lines.get(f.value_location(value).line()? as usize - 1)?;
            let allocates = line.contains("%scop") && line.contains("call ptr @malloc(");
            (allocates || line.contains("call void @free(ptr %scop")).then_some((value, allocates))
        };
        let instructions = f.blocks().flat_map(|block| f.instructions(block)).copied();
        Self { calls: instructions.filter_map(call).collect(), blocks: FxHashMap::default() }
    }

    /// Whether every block has been freed.
    pub fn is_empty(&self) -> bool {
        self.blocks.values().all(Option::is_none)
    }

    /// Whether an instruction calls `malloc` or else `free`; `None` for any other.
    pub(super) fn allocates(&self, instruction: Value) -> Option<bool> {
        self.calls.get(&instruction).copied()
    }

    pub(super) fn add(&mut self, address: u64, bytes: u64) {
        self.blocks.insert(address, Some(bytes));
    }

    pub(super) fn free(&mut self, address: u64) -> Result<(), Undefined> {
        let is_live = self.blocks.get_mut(&address).and_then(Option::take).is_some();
        if is_live || address == 0 { Ok(()) } else { Err(Undefined::Address) }
    }

    /// Whether some bytes lie near a block, but not within a live one.
    pub(super) fn forbids(&self, address: u64, bytes: u64) -> bool {
        let start = (address.wrapping_add(OBJECT_SPACING / 2) / OBJECT_SPACING) * OBJECT_SPACING;
        let holds = |size: u64| start <= address && address + bytes <= start + size;
        self.blocks.get(&start).is_some_and(|size| !size.is_some_and(holds))
    }
}
