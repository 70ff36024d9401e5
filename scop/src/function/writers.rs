//! Whether the writes of a nest leave alone what one of its loads reads.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::alias::{may_conflict_among, underlying_object};
use crate::ir::{Block, Effects, Flags, Function, Op, Type, Value};

/// Past this many writing instructions in a nest, no load in it is invariant. Each load of an
/// invariant address is held against each of them.
const MAX_WRITERS: usize = 256;
/// An address that comes through more merges than this has no known objects.
const MAX_MERGES: usize = 64;

/// The instructions of some blocks that write memory.
pub(crate) struct Writers<'a> {
    f: &'a Function,
    blocks: FxHashSet<Block>,
    /// `None` if there are too many.
    all: Option<Vec<Value>>,
}

impl<'a> Writers<'a> {
    pub fn new(f: &'a Function, blocks: impl IntoIterator<Item = Block>) -> Self {
        let blocks = Vec::from_iter(blocks);
        let instructions = blocks.iter().flat_map(|&block| f.instructions(block)).copied();
        let writes = |value: &Value| f.op(*value).effects().contains(Effects::WRITES_ARGUMENTS);
        let all: Vec<_> = instructions.filter(writes).take(MAX_WRITERS + 1).collect();
        Self {
            f,
            blocks: blocks.into_iter().collect(),
            all: (all.len() <= MAX_WRITERS).then_some(all),
        }
    }

    /// The objects that must not overlap what `load` reads, for it to be left alone: none if the IR
    /// says so already. `None` if a write may go anywhere. Phis for which `is_open` holds are looked
    /// through.
    pub fn threats(&self, load: Value, is_open: &dyn Fn(Value) -> bool) -> Option<Vec<Value>> {
        let (f, mut threats) = (self.f, Vec::new());
        // An alias scope that is declared outside the blocks lasts for as long as they run.
        let is_inside = f.block_of(load).is_some_and(|block| self.blocks.contains(&block));
        let runs = |block| !is_inside || self.blocks.contains(&block);
        for &writer in self.all.as_ref()? {
            if may_conflict_among(f, load, writer, runs)
                && !is_other_field(f, load, writer, is_open)
            {
                for address in written_addresses(f, writer)? {
                    threats.extend(objects(f, address, is_open)?);
                }
            }
        }
        threats.sort_unstable();
        threats.dedup();
        Some(threats)
    }
}

/// The addresses that an instruction writes through; `None` if it may write elsewhere too.
fn written_addresses(f: &Function, writer: Value) -> Option<SmallVec<[Value; 2]>> {
    match *f.op(writer) {
        Op::Store { address, ordered: false, .. }
        | Op::MemSet { address, .. }
        | Op::MemCopy { to: address, .. } => Some([address].into_iter().collect()),
        // An aggregate or a vector may hold addresses.
        Op::Opaque(effects, ref operands)
            if !effects.contains(Effects::WRITES_ERRNO)
                && operands.iter().all(|&operand| f.ty(operand) != Type::Other) =>
        {
            let is_address = |operand: &Value| matches!(f.ty(*operand), Type::Ptr(_));
            Some(operands.iter().copied().filter(is_address).collect())
        }
        _ => None,
    }
}

/// The addresses that `address` may be an offset of, through the phis and selects that are open.
/// For `p` in `for (p = c ? a : b; ..; p++)` they are `a` and `b`.
pub(crate) fn objects(
    f: &Function,
    address: Value,
    is_open: &dyn Fn(Value) -> bool,
) -> Option<SmallVec<[Value; 2]>> {
    let (mut work, mut seen, mut found) = (vec![address], FxHashSet::default(), SmallVec::new());
    while let Some(value) = work.pop().map(|value| underlying_object(f, value)) {
        match *f.op(value) {
            _ if !seen.insert(value) => {}
            _ if seen.len() > MAX_MERGES => return None,
            Op::Undefined => {}
            Op::Select(_, yes, no) if is_open(value) => work.extend([yes, no]),
            Op::Param(_) if is_open(value) => work.extend(f.incoming(value).map(|input| input.1)),
            _ => found.push(value),
        }
    }
    Some(found)
}

/// Whether a load and a store go to different parts of one object that does not change, as with
/// `s->count` and `s->sum`, or `s->count` and `s->items[i]` behind it.
fn is_other_field(f: &Function, load: Value, store: Value, varies: &dyn Fn(Value) -> bool) -> bool {
    let (&Op::Load { address: from, bytes: read, .. }, &Op::Store { address: to, bytes, .. }) =
        (f.op(load), f.op(store))
    else {
        return false;
    };
    let (Some(from), Some(to)) = (Field::of(f, from, read), Field::of(f, to, bytes)) else {
        return false;
    };
    let is_before = |a: &Field, b: &Field| a.end.is_some_and(|end| end <= b.start);
    from.object == to.object
        && !varies(from.object)
        && (is_before(&from, &to) || is_before(&to, &from))
}

/// Bounds on the bytes of an access, from the start of its object.
struct Field {
    object: Value,
    start: i64,
    end: Option<i64>,
}

impl Field {
    /// Offsets of up to 2^31 bytes, and those that `nuw` keeps from going down, cannot wrap round.
    fn of(f: &Function, mut object: Value, bytes: u32) -> Option<Self> {
        let (mut start, mut is_fixed, mut only_rises) = (0_i32, bytes > 0, true);
        while let Op::Offset { base, index, scale, flags } = *f.op(object) {
            only_rises &= flags.contains(Flags::NUW) && scale >= 0;
            match f.constant(index) {
                Some(index) => {
                    let offset = i32::try_from(index.checked_mul(scale.into())?).ok()?;
                    only_rises &= offset >= 0;
                    start = start.checked_add(offset)?;
                }
                None => is_fixed = false,
            }
            object = base;
        }
        let (start, is_wide) = (i64::from(start), f.ty(object).bits() >= Some(64));
        let end = is_fixed.then_some(start + i64::from(bytes));
        (is_wide && (is_fixed || only_rises)).then_some(Self { object, start, end })
    }
}
