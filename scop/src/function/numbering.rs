//! Value numbering of a nest's invariants.
//!
//! Where a store may overlap `m->width`, an optimiser loads it again after each store, and merges
//! those loads with phis. Once they are invariant they are all one number, which has to be one
//! parameter: else nothing would relate the bound `x < m->width` to the stride in
//! `y * m->width + x`.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::FunctionInfo;
use super::alias::may_conflict;
use crate::ir::{Block, Effects, Function, Op, Type, Value};

/// So many blocks before a nest are searched for loads that it repeats. An optimiser leaves those
/// in the preheader or with the guards above it.
const MAX_BLOCKS_BEFORE: usize = 32;
/// Two values are told to be equal only from so many levels of their operands.
const MAX_DEPTH: usize = 12;

/// Classes of values that are equal throughout one run of a nest. The first member names a class.
pub(super) struct Numbering<'a> {
    f: &'a Function,
    /// The loads that give what memory holds when the nest is entered.
    steady: FxHashSet<Value>,
    classes: FxHashMap<Value, Value>,
    members: FxHashMap<Value, SmallVec<[Value; 2]>>,
    /// The classes of instructions, by the classes of their operands.
    expressions: FxHashMap<SmallVec<[Value; 3]>, SmallVec<[Value; 2]>>,
    constants: FxHashMap<(Type, i128), Value>,
}

impl<'a> Numbering<'a> {
    /// Starts with the loads that still hold at `header`.
    pub fn new(info: &FunctionInfo<'a>, header: Block) -> Self {
        let before = loads_before(info, header);
        let (classes, members, expressions, constants) = Default::default();
        let steady = before.iter().copied().collect();
        let mut this = Self { f: info.function, steady, classes, members, expressions, constants };
        for &load in before.iter().rev() {
            this.class(load);
        }
        this
    }

    /// Adds a load of memory that the nest does not change.
    pub fn add_load(&mut self, load: Value) {
        self.steady.insert(load);
        self.class(load);
    }

    /// Adds a phi that only ever gets members of `class`.
    pub fn add_phi(&mut self, phi: Value, class: Value) {
        self.classes.insert(phi, class);
    }

    /// The class of an invariant value.
    pub fn class(&mut self, value: Value) -> Value {
        self.class_within(value, MAX_DEPTH)
    }

    fn class_within(&mut self, value: Value, depth: usize) -> Value {
        if let Some(&class) = self.classes.get(&value) {
            return class;
        }
        let (f, op) = (self.f, self.f.op(value));
        let class = match *op {
            Op::Const(number) => *self.constants.entry((f.ty(value), number)).or_insert(value),
            Op::Load { .. } if !self.steady.contains(&value) => value,
            _ if depth > 0 && is_same_operation(op, op) => {
                let operands = op.operands().map(|operand| self.class_within(operand, depth - 1));
                let operands = operands.collect();
                let known = self.expressions.entry(operands).or_default();
                // A declared range makes poison of the numbers outside it, like a flag.
                let is_like = |&other: &Value| {
                    is_same_operation(op, f.op(other))
                        && (f.ty(value), f.range(value)) == (f.ty(other), f.range(other))
                };
                known.iter().copied().find(is_like).unwrap_or_else(|| {
                    known.push(value);
                    value
                })
            }
            _ => value,
        };
        self.classes.insert(value, class);
        self.members.entry(class).or_default().push(value);
        class
    }

    /// The members of a class that have been computed whenever `value` is, outermost first.
    pub fn available(&self, class: Value, value: Value) -> impl Iterator<Item = Value> {
        let f = self.f;
        let dominates = move |member: &Value| match (f.block_of(*member), f.block_of(value)) {
            (Some(a), Some(b)) if a == b => {
                f.instructions(a).iter().skip_while(|&own| own != member).any(|&own| own == value)
            }
            (Some(a), Some(b)) => f.cfg().dominates(a, b),
            (home, _) => home.is_none(),
        };
        let members = self.members.get(&class).into_iter().flatten().copied();
        members.filter(move |&member| member != value).filter(dominates)
    }
}

/// Whether two instructions give equal results from equal operands and equal memory.
pub(crate) fn is_same_operation(a: &Op, b: &Op) -> bool {
    match (a, b) {
        (Op::Binary(x, p, ..), Op::Binary(y, q, ..)) => (x, p) == (y, q),
        (Op::Compare(x, p, ..), Op::Compare(y, q, ..)) => (x, p) == (y, q),
        (Op::Cast(x, p, _), Op::Cast(y, q, _)) => (x, p) == (y, q),
        (Op::Offset { scale: x, flags: p, .. }, Op::Offset { scale: y, flags: q, .. }) => {
            (x, p) == (y, q)
        }
        (Op::Load { bytes: x, .. }, Op::Load { bytes: y, .. }) => x == y,
        (Op::Select(..), Op::Select(..)) => true,
        _ => false,
    }
}

/// The plain loads that every way to `header` passes, with nothing after them that may overwrite
/// what they read. The nearest is first.
pub(crate) fn loads_before(info: &FunctionInfo<'_>, header: Block) -> Vec<Value> {
    let f = info.function;
    let is_writer = |value: &Value| f.op(*value).effects().contains(Effects::WRITES_ARGUMENTS);
    let (mut loads, mut writers, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
    let mut work: Vec<_> = info.entering_edges(header).iter().map(|edge| edge.source()).collect();
    let mut below = header;
    while let Some(above) = f.cfg().immediate_dominator(below) {
        seen.insert(above);
        while let Some(block) = work.pop() {
            if seen.insert(block) {
                writers.extend(f.instructions(block).iter().copied().filter(is_writer));
                work.extend(f.cfg().edges_into(block).iter().map(|edge| edge.source()));
            }
            if seen.len() > MAX_BLOCKS_BEFORE {
                return loads;
            }
        }
        for &value in f.instructions(above).iter().rev() {
            let lasts = || writers.iter().all(|&writer| !may_conflict(f, value, writer));
            if is_plain_load(f, value) && lasts() {
                loads.push(value);
            }
            writers.extend(Some(value).filter(is_writer));
        }
        work.extend(f.cfg().edges_into(above).iter().map(|edge| edge.source()));
        below = above;
    }
    loads
}

/// Whether it is a load of an integer or an address, and neither volatile nor ordered.
pub(crate) fn is_plain_load(f: &Function, value: Value) -> bool {
    matches!(f.op(value), Op::Load { ordered: false, bytes: 1.., .. })
        && f.ty(value).bits().is_some()
}
