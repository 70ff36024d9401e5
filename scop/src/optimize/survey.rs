//! Which loops are worth a model. Most loops of most programs are not, and this needs no ISL.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use super::Skip;
use super::taint::{Taints, ends_on_data};
use crate::function::FunctionInfo;
use crate::ir::cfg::LoopForest;
use crate::ir::{Block, Effects, Function, Op, Type};
use crate::schedule::Tuning;

/// What a loop holds, with the loops inside it.
#[derive(Clone, Copy, Default)]
struct Contents {
    has_barrier: bool,
    has_vectors: bool,
    stores: bool,
    has_floats: bool,
}

/// The loops to skip, by their headers.
pub(super) fn skipped(
    f: &Function,
    forest: &LoopForest,
    tuning: &Tuning,
) -> FxHashMap<Block, Skip> {
    let mut contents = FxHashMap::<Block, Contents>::default();
    let mut loops = Vec::from_iter(forest.loops());
    loops.sort_by_key(|own| std::cmp::Reverse(own.depth()));
    for found in &loops {
        let mut own = Contents::default();
        for &node in forest.nodes(Some(found.header())) {
            let inner = contents.get(&node).copied().unwrap_or_else(|| of_block(f, node));
            own.has_barrier |= inner.has_barrier;
            own.has_vectors |= inner.has_vectors;
            own.stores |= inner.stores;
            own.has_floats |= inner.has_floats;
        }
        contents.insert(found.header(), own);
    }
    let (info, mut taints) = (LazyCell::new(|| FunctionInfo::new(f, forest)), Taints::default());
    let mut skipped = FxHashMap::default();
    for header in loops.iter().map(|own| own.header()) {
        let why = match contents[&header] {
            Contents { has_barrier: true, .. } => Skip::Barrier,
            Contents { has_vectors: true, .. } if tuning.thresholds() => Skip::Vectorized,
            _ if ends_on_data(&info, header, &mut taints) => Skip::Data,
            _ => continue,
        };
        skipped.insert(header, why);
    }
    loops.retain(|own| !skipped.contains_key(&own.header()));
    let mut storing = FxHashMap::<Option<Block>, usize>::default();
    for found in loops.iter().filter(|own| contents[&own.header()].stores) {
        *storing.entry(found.parent()).or_default() += 1;
    }
    for found in loops {
        let (header, own) = (found.header(), contents[&found.header()]);
        let is_inner = |&node: &Block| node != header && contents.contains_key(&node);
        let may_gain = forest.nodes(Some(header)).iter().any(is_inner)
            || !tuning.thresholds()
            || (own.stores && (tuning.threads() || storing[&found.parent()] > 1))
            || (own.has_floats && tuning.reassociation())
            || info.can_panic(header);
        skipped.extend((!may_gain).then_some((header, Skip::Single)));
    }
    skipped
}

fn of_block(f: &Function, block: Block) -> Contents {
    let mut own = Contents::default();
    for &value in f.instructions(block) {
        let op = f.op(value);
        own.has_barrier |=
            op.effects().contains(Effects::ORDERED) || op.effects().contains(Effects::WRITES);
        own.has_vectors |= matches!(op, Op::Load { .. }) && f.ty(value) == Type::Other;
        own.stores |= matches!(op, Op::Store { .. });
        own.has_floats |= matches!(f.ty(value), Type::Float(_));
    }
    own
}
