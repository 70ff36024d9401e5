//! Which loops are worth a model. Most loops of most programs are not, and this needs no ISL.

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Skip;
use super::taint::{Taints, ends_on_data};
use crate::function::FunctionInfo;
use crate::ir::cfg::LoopForest;
use crate::ir::{Block, Effects, Function, Op, Type, Value};
use crate::schedule::Tuning;

/// How far an address is followed to its base.
const MAX_LINKS: usize = 16;

/// What a loop holds, with the loops inside it.
#[derive(Clone, Default)]
struct Contents {
    has_barrier: bool,
    has_vectors: bool,
    has_floats: bool,
    /// Whether it fills, copies or stores pointers, as the code of containers does.
    moves_objects: bool,
    /// Whether some innermost loop has a count and works on numbers in memory.
    has_kernel: bool,
    has_loop: bool,
    /// What the addresses of its loads and stores of numbers are offsets of.
    bases: FxHashSet<Value>,
}

pub(super) struct Survey {
    /// The loops to skip, by their headers.
    pub skipped: FxHashMap<Block, Skip>,
    contents: FxHashMap<Block, Contents>,
}

impl Survey {
    pub fn new(f: &Function, forest: &LoopForest, tuning: &Tuning) -> Self {
        let mut survey = Self { skipped: FxHashMap::default(), contents: FxHashMap::default() };
        let (info, mut taints) =
            (LazyCell::new(|| FunctionInfo::new(f, forest)), Taints::default());
        let mut loops = Vec::from_iter(forest.loops());
        loops.sort_by_key(|own| std::cmp::Reverse(own.depth()));
        let is_eager = tuning.threads() || !tuning.thresholds();
        for header in loops.iter().map(|own| own.header()) {
            let mut own = Contents::default();
            for &node in forest.nodes(Some(header)) {
                match survey.contents.get(&node) {
                    Some(inner) => own.add_loop(inner),
                    None => own.add_block(f, node),
                }
            }
            let is_plain = !own.has_loop && !own.moves_objects && !own.bases.is_empty();
            let why = match own {
                Contents { has_barrier: true, .. } => Some(Skip::Barrier),
                Contents { has_vectors: true, .. } if tuning.thresholds() => Some(Skip::Vectorized),
                _ if ends_on_data(&info, header, &mut taints) => Some(Skip::Data),
                _ => (!(is_plain || own.has_kernel || is_eager)).then_some(Skip::NoKernel),
            };
            own.has_kernel |= why.is_none() && is_plain;
            survey.skipped.extend(why.map(|why| (header, why)));
            survey.contents.insert(header, own);
        }
        let mut paired = FxHashSet::<Block>::default();
        for level in loops
            .iter()
            .filter(|own| survey.contents[&own.header()].has_loop)
            .map(|own| Some(own.header()))
            .chain([None])
        {
            let is_inner =
                |node: &Block| Some(*node) != level && survey.contents.contains_key(node);
            let headers = Vec::from_iter(forest.nodes(level).iter().copied().filter(is_inner));
            paired.extend(
                headers.windows(2).filter(|pair| survey.may_fuse(pair[0], pair[1])).flatten(),
            );
        }
        for header in loops.iter().map(|own| own.header()) {
            let own = &survey.contents[&header];
            if !(survey.skipped.contains_key(&header)
                || own.has_loop
                || is_eager
                || paired.contains(&header)
                || (own.has_floats && tuning.reassociation())
                || info.can_panic(header))
            {
                survey.skipped.insert(header, Skip::Single);
            }
        }
        survey
    }

    /// Whether two loops are both wanted, and seem to touch one array.
    pub fn may_fuse(&self, a: Block, b: Block) -> bool {
        [a, b].iter().all(|own| !self.skipped.contains_key(own))
            && !self.contents[&a].bases.is_disjoint(&self.contents[&b].bases)
    }
}

impl Contents {
    fn add_loop(&mut self, inner: &Self) {
        self.has_barrier |= inner.has_barrier;
        self.has_vectors |= inner.has_vectors;
        self.has_floats |= inner.has_floats;
        self.has_kernel |= inner.has_kernel;
        self.has_loop = true;
        // A loop with a barrier is skipped, and so is each around it.
        self.bases.extend(inner.bases.iter().filter(|_| !inner.has_barrier));
    }

    fn add_block(&mut self, f: &Function, block: Block) {
        for &value in f.instructions(block) {
            let effects = f.op(value).effects();
            self.has_barrier |=
                effects.contains(Effects::ORDERED) || effects.contains(Effects::WRITES);
            self.has_floats |= matches!(f.ty(value), Type::Float(_));
            let (address, ty) = match *f.op(value) {
                Op::Load { address, .. } => (address, f.ty(value)),
                Op::Store { address, value, .. } => {
                    self.moves_objects |= matches!(f.ty(value), Type::Ptr(_));
                    (address, f.ty(value))
                }
                Op::MemSet { .. } | Op::MemCopy { .. } => {
                    self.moves_objects = true;
                    continue;
                }
                _ => continue,
            };
            self.has_vectors |= ty == Type::Other;
            self.bases
                .extend(matches!(ty, Type::Int(_) | Type::Float(_)).then(|| base(f, address)));
        }
    }
}

/// A pointer that a loop advances stands for its start, and a row for its table.
fn base(f: &Function, address: Value) -> Value {
    let outer = |&own: &Value| match *f.op(own) {
        Op::Offset { base, .. } | Op::Load { address: base, .. } => Some(base),
        Op::Param(_) => {
            f.incoming(own).min_by_key(|way| f.cfg().rank(way.0.source())).map(|way| way.1)
        }
        _ => None,
    };
    std::iter::successors(Some(address), outer).take(MAX_LINKS).last().unwrap_or(address)
}
