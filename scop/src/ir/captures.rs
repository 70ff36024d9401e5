//! Capture tracking: where the address of a local object can get into memory or into a call.
//!
//! Until that has happened, no pointer that is loaded or returned is based on the object, and no
//! call reaches it.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Block, CastOp, Effects, Function, Op, Terminator, Type, Value};

/// The uses that pass a value on. Both lists are sorted by that value.
#[derive(Clone, Debug)]
pub(super) struct Captures {
    /// A value, and a copy or an offset of it.
    derived: Vec<(Value, Value)>,
    /// A value, and the block and position of an instruction that captures it.
    uses: Vec<(Value, (Block, usize))>,
    /// For each local object, once it has been asked about.
    sites: FxHashMap<Value, OnceLock<Sites>>,
}

/// Where one object is captured.
#[derive(Clone, Debug, Default)]
struct Sites {
    /// The position of the first capture in each block that has one.
    first: FxHashMap<Block, usize>,
    /// The blocks that can start after one of those.
    later: FxHashSet<Block>,
}

impl Function {
    /// Whether a value is a stack slot, a fresh allocation or a `restrict` argument.
    pub(crate) fn is_local_object(&self, value: Value) -> bool {
        *self.op(value) == Op::Alloca || self.is_unaliased(value)
    }

    /// The values that `value` is a copy or an offset of, if it is one: `a` for `&a[i]`, and what a
    /// phi or a select chooses from. A pointer stays itself on its way through an integer.
    pub(crate) fn derived_from(&self, value: Value) -> Option<SmallVec<[Value; 2]>> {
        Some(match *self.op(value) {
            Op::Offset { base: x, .. } | Op::Cast(CastOp::Reinterpret, _, x) | Op::Freeze(x) => {
                SmallVec::from_slice(&[x])
            }
            Op::Select(_, yes, no) => [yes, no].into(),
            Op::Param(_) => self.incoming(value).map(|input| input.1).collect(),
            _ => return None,
        })
    }

    /// Whether a local object may have been captured when `instruction` runs, or by it.
    pub(crate) fn is_captured_by(&self, object: Value, instruction: Value) -> bool {
        let captures = self.captures.get_or_init(|| Captures::new(self));
        let (Some(sites), Some(block)) = (captures.sites.get(&object), self.block_of(instruction))
        else {
            return true;
        };
        let sites = sites.get_or_init(|| captures.sites_of(self, object));
        let follows = |&first: &usize| !self.instructions(block)[..first].contains(&instruction);
        sites.later.contains(&block) || sites.first.get(&block).is_some_and(follows)
    }
}

impl Captures {
    fn new(f: &Function) -> Self {
        let (mut derived, mut uses) = (Vec::new(), Vec::new());
        for &block in f.cfg().order() {
            let instructions = f.instructions(block);
            for &value in f.params(block).iter().chain(instructions) {
                derived.extend(f.derived_from(value).into_iter().flatten().map(|x| (x, value)));
            }
            for (position, &instruction) in instructions.iter().enumerate() {
                let captured = captured_operands(f, instruction);
                uses.extend(captured.into_iter().map(|x| (x, (block, position))));
            }
            if let Terminator::Opaque(operands, _) = f.terminator(block) {
                uses.extend(operands.iter().map(|&x| (x, (block, instructions.len()))));
            }
        }
        derived.sort_unstable_by_key(|pair| pair.0);
        uses.sort_unstable_by_key(|pair| pair.0);
        // The address of a global may be in memory from the start.
        let objects = f.values().filter(|&x| f.is_local_object(x) && !f.op(x).is_constant());
        Self { derived, uses, sites: objects.map(|object| (object, OnceLock::new())).collect() }
    }

    fn sites_of(&self, f: &Function, object: Value) -> Sites {
        let mut sites = Sites::default();
        let (mut seen, mut work) = (FxHashSet::default(), vec![object]);
        while let Some(value) = work.pop() {
            work.extend(listed(&self.derived, value).filter(|&copy| seen.insert(copy)));
            for (block, position) in listed(&self.uses, value) {
                let first = sites.first.entry(block).or_insert(position);
                *first = position.min(*first);
            }
        }
        let mut work: Vec<_> = sites.first.keys().copied().collect();
        while let Some(block) = work.pop() {
            work.extend(f.successors(block).filter(|&next| sites.later.insert(next)));
        }
        sites
    }
}

/// What a sorted list has for one value.
fn listed<T: Copy>(list: &[(Value, T)], value: Value) -> impl Iterator<Item = T> {
    let rest = &list[list.partition_point(|pair| pair.0 < value)..];
    rest.iter().take_while(move |pair| pair.0 == value).map(|pair| pair.1)
}

/// The operands that an instruction may pass on in a way that `derived_from` does not follow.
fn captured_operands(f: &Function, instruction: Value) -> SmallVec<[Value; 4]> {
    let only_reads = |effects| (Effects::READS | Effects::TRAPS).contains(effects);
    match *f.op(instruction) {
        Op::Store { value: x, .. } | Op::Offset { index: x, .. } => SmallVec::from_slice(&[x]),
        Op::Load { .. } | Op::MemSet { .. } | Op::MemCopy { .. } | Op::Compare(..) => {
            SmallVec::new()
        }
        Op::Cast(CastOp::Reinterpret, ..) | Op::Freeze(_) | Op::Select(..) => SmallVec::new(),
        // Such as the markers of a lifetime.
        Op::Opaque(effects, _) if f.ty(instruction) == Type::Void && only_reads(effects) => {
            SmallVec::new()
        }
        ref op => op.operands().collect(),
    }
}
