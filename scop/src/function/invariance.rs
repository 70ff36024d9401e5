//! Which values are the same throughout one visit of a region, so that they can be its parameters.

use rustc_hash::{FxHashMap, FxHashSet};

use super::FunctionInfo;
use super::alias::underlying_object;
use super::numbering::{Numbering, is_plain_load};
use super::writers::{Writers, objects};
use crate::ir::{Block, Effects, Function, Op, Value};

/// A phi that takes its value through more phis than this is not invariant.
const MAX_PHIS: usize = 32;

/// The blocks of some loop nests, and the values in them that LICM and GVN could hoist out of their
/// nest.
#[derive(Debug, Default)]
pub(crate) struct Nests {
    blocks: FxHashSet<Block>,
    hoistable: FxHashSet<Value>,
    /// For such a load or phi, an equal value that dominates it.
    leaders: FxHashMap<Value, Value>,
    /// The loads that are hoistable only if some objects do not overlap them, with each such object.
    assumed: Vec<(Value, Value)>,
}

impl Nests {
    /// The nest of `blocks`, listed from its header with definitions before uses, in a region that
    /// starts at `entry` and already has the `earlier` nests. With `assume_apart`, a store is taken
    /// not to change a bound or a base that is loaded from another array.
    pub fn new(
        info: &FunctionInfo<'_>,
        blocks: &[Block],
        entry: Block,
        earlier: &Self,
        assume_apart: bool,
    ) -> Self {
        let f = info.function;
        let mut assumable = if assume_apart { controlling_loads(f, blocks) } else { Vec::new() };
        loop {
            let nest = Self { blocks: blocks.iter().copied().collect(), ..Self::default() };
            let writers = Writers::new(f, blocks.iter().copied());
            let mut search = Search { info, blocks, earlier, nest, writers, numbering: None };
            while search.instructions(&assumable) && search.phis() {}

            // Only now is it known which loaded addresses are one.
            let (nest, count) = (search.nest, assumable.len());
            let invariance = Invariance::new(info, earlier, &nest);
            let in_region = |block| f.cfg().dominates(entry, block);
            let base = |object| invariance.base(object, entry, &in_region).unwrap_or(object);
            for &(load, object) in &nest.assumed {
                let written = base(invariance.object(object));
                if invariance.object_read_by(load).map(base) == Some(written) {
                    assumable.retain(|&other| other != load);
                }
            }
            if assumable.len() == count {
                return nest;
            }
        }
    }

    pub fn extend(&mut self, other: &Self) {
        self.blocks.extend(&other.blocks);
        self.hoistable.extend(&other.hoistable);
        self.leaders.extend(&other.leaders);
        self.assumed.extend(&other.assumed);
    }
}

/// The search for the invariants of one nest.
struct Search<'a> {
    info: &'a FunctionInfo<'a>,
    blocks: &'a [Block],
    earlier: &'a Nests,
    nest: Nests,
    writers: Writers<'a>,
    /// Made for the first invariant load. Without one, an optimiser has merged what is equal.
    numbering: Option<Numbering<'a>>,
}

impl Search<'_> {
    fn invariance(&self) -> Invariance<'_> {
        Invariance::new(self.info, self.earlier, &self.nest)
    }

    /// Adds the instructions whose operands are invariant. Returns whether any is a load.
    fn instructions(&mut self, assumable: &[Value]) -> bool {
        let f = self.info.function;
        for &value in self.blocks.iter().flat_map(|&block| f.instructions(block)) {
            let is_invariant = |operand| match f.op(operand) {
                Op::OpaqueConst => true,
                Op::Undefined => false,
                _ => self.invariance().is_invariant(operand),
            };
            let op = f.op(value);
            if self.nest.hoistable.contains(&value) || !op.operands().all(is_invariant) {
                continue;
            }
            match *op {
                Op::Load { ordered: false, .. } => self.load(value, assumable.contains(&value)),
                Op::Freeze(_) => {}
                _ if Effects::TRAPS.contains(op.effects()) => {
                    self.nest.hoistable.insert(value);
                }
                _ => {}
            }
        }
        self.numbering.is_some()
    }

    /// Adds a load of an invariant address, if the nest leaves that memory alone.
    fn load(&mut self, load: Value, may_assume: bool) {
        let varies = |value| !self.invariance().is_invariant(value);
        let threats = self.writers.threats(load, &varies);
        let Some(threats) = threats.filter(|all| may_assume || all.is_empty()) else { return };
        self.nest.hoistable.insert(load);
        self.nest.assumed.extend(threats.into_iter().map(|object| (load, object)));
        if is_plain_load(self.info.function, load) {
            let start = || Numbering::new(self.info, self.blocks[0]);
            let numbering = self.numbering.get_or_insert_with(start);
            numbering.add_load(load);
            let class = numbering.class(load);
            self.follow(load, class);
        }
    }

    /// Adds the phis that choose among equal invariants. Returns whether there is a new one.
    fn phis(&mut self) -> bool {
        let (f, count) = (self.info.function, self.nest.hoistable.len());
        for &phi in self.blocks.iter().flat_map(|&block| f.params(block)) {
            if !self.nest.hoistable.contains(&phi)
                && let Some(class) = self.class_of_inputs(phi)
                && self.follow(phi, class)
                && let Some(numbering) = &mut self.numbering
            {
                numbering.add_phi(phi, class);
                self.nest.hoistable.insert(phi);
            }
        }
        self.nest.hoistable.len() > count
    }

    /// The one class of all that reaches a phi through the phis of the nest.
    fn class_of_inputs(&mut self, phi: Value) -> Option<Value> {
        let f = self.info.function;
        let invariance = Invariance::new(self.info, self.earlier, &self.nest);
        let (mut phis, mut next, mut inputs) = (vec![phi], 0, Vec::new());
        while let Some(&phi) = phis.get(next).filter(|_| next < MAX_PHIS) {
            next += 1;
            for (_, input) in f.incoming(phi) {
                let is_inside = f.block_of(input).is_some_and(|b| self.nest.blocks.contains(&b));
                match f.op(input) {
                    _ if invariance.is_invariant(input) => inputs.push(input),
                    Op::Param(_) if is_inside => {
                        phis.extend(Some(input).filter(|input| !phis.contains(input)));
                    }
                    _ => return None,
                }
            }
        }
        let numbering = self.numbering.as_mut().filter(|_| next == phis.len())?;
        let mut classes = inputs.into_iter().map(|input| numbering.class(input));
        classes.next().filter(|&first| classes.all(|class| class == first))
    }

    /// Gives `value` a leader from `class`, if there is one. A parameter that a visit does not
    /// compute may be any number, so the leader has to dominate it.
    fn follow(&mut self, value: Value, class: Value) -> bool {
        let mut members = self.numbering.iter().flat_map(|all| all.available(class, value));
        // A nest in front of the region may be rewritten, and then keeps only the values that are used.
        let is_foreign = |block| {
            let around = self.info.forest.around(block).map(|found| found.header());
            !self.invariance().is_in_loop(block)
                && around.is_some_and(|header| !self.info.forest.contains(header, self.blocks[0]))
        };
        let leader = members.find(|&member| {
            self.invariance().is_invariant(member)
                && !self.info.function.block_of(member).is_some_and(is_foreign)
        });
        drop(members);
        self.nest.leaders.extend(leader.map(|leader| (value, leader)));
        leader.is_some()
    }
}

/// The loads of `blocks` on which a branch, an address or a length there depends. To assume
/// anything of the others would gain nothing.
fn controlling_loads(f: &Function, blocks: &[Block]) -> Vec<Value> {
    let inside: FxHashSet<_> = blocks.iter().copied().collect();
    let mut work = Vec::new();
    for &block in blocks {
        work.extend(f.terminator(block).operands());
        for &instruction in f.instructions(block) {
            match *f.op(instruction) {
                Op::Load { address, .. } | Op::Store { address, .. } => work.push(address),
                Op::MemSet { address, length, .. } => work.extend([address, length]),
                Op::MemCopy { to, from, length } => work.extend([to, from, length]),
                _ => {}
            }
        }
    }
    let (mut seen, mut loads) = (FxHashSet::default(), Vec::new());
    while let Some(value) = work.pop() {
        let is_inside = f.block_of(value).is_some_and(|block| inside.contains(&block));
        if is_inside && f.ty(value).bits().is_some() && seen.insert(value) {
            loads.extend(is_plain_load(f, value).then_some(value));
            work.extend(f.op(value).operands().chain(f.incoming(value).map(|input| input.1)));
        }
    }
    loads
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

    /// An equal value that dominates an invariant load or phi, and stands for it.
    pub fn leader(self, value: Value) -> Option<Value> {
        self.nests.iter().find_map(|nests| nests.leaders.get(&value)).copied()
    }

    /// The address that `address` is an offset of, as far as offsets, copies and leaders show.
    pub fn object(self, address: Value) -> Value {
        let object = underlying_object(self.info.function, address);
        self.leader(object).map_or(object, |leader| self.object(leader))
    }

    /// The one invariant address that `address` is always an offset of, through the phis and selects
    /// of the region that starts at `entry`. For `p` in `for (p = c ? a : a + 1; ..; p++)` that is `a`.
    pub fn base(
        self,
        address: Value,
        entry: Block,
        in_region: &dyn Fn(Block) -> bool,
    ) -> Option<Value> {
        let f = self.info.function;
        let search = |through_invariants: bool| {
            let is_open = |value| {
                let block = f.block_of(value).filter(|&block| in_region(block));
                let is_input = block == Some(entry) && matches!(f.op(value), Op::Param(_));
                block.is_some() && (!self.is_invariant(value) || (through_invariants && !is_input))
            };
            let mut bases = objects(f, address, &is_open)?.into_iter().map(|own| self.object(own));
            let base = bases.next().filter(|&first| bases.all(|base| base == first));
            base.filter(|&base| self.is_invariant(base) && f.constant(base).is_none())
        };
        search(true).or_else(|| search(false))
    }

    /// The object of a load's address.
    pub fn object_read_by(self, load: Value) -> Option<Value> {
        match *self.info.function.op(load) {
            Op::Load { address, .. } => Some(self.object(address)),
            _ => None,
        }
    }

    /// The loads that are invariant only by assumption, each with an object that must not overlap
    /// its own.
    pub fn assumed(self) -> impl Iterator<Item = (Value, Value)> {
        let all = self.nests.into_iter().rev().flat_map(|nests| &nests.assumed);
        all.map(move |&(load, object)| (load, self.object(object)))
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
