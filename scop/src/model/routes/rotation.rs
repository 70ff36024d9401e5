//! Addresses that a loop only passes round, as `swap(cur, next)` does in each round.
//!
//! Between two rounds an address rests in a phi of the header, or in memory, as in a `std::vector`
//! that was passed by reference. Following it back round by round ends in a cycle of such places.

use crate::function::{FunctionInfo, Invariance, is_plain_load, loads_before};
use crate::ir::{Block, CastOp, Function, Op, Value};

/// An address is followed back through so many places. An optimiser may keep it twice, as a pointer
/// and as an integer.
const MAX_PLACES: usize = 8;
/// And through so many phis within one round.
const MAX_MERGES: usize = 4;

/// Bytes at a fixed distance from an invariant address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::model) struct Field {
    object: Value,
    offset: i64,
    bytes: u32,
}

impl Field {
    /// That of a plain load or store.
    pub fn of(f: &Function, invariance: Invariance<'_>, access: Value) -> Option<Self> {
        let (Op::Load { mut address, bytes, ordered: false }
        | Op::Store { mut address, bytes, ordered: false, .. }) = *f.op(access)
        else {
            return None;
        };
        let mut offset = 0_i32;
        while let Op::Offset { base, index, scale, .. } = *f.op(address) {
            let step = f.constant(index)?.checked_mul(scale.into())?;
            (address, offset) = (base, offset.checked_add(step.try_into().ok()?)?);
        }
        let object = invariance.leader(address).unwrap_or(address);
        let is_fixed =
            bytes > 0 && invariance.is_invariant(object) && f.ty(object).bits() >= Some(64);
        is_fixed.then_some(Self { object, offset: offset.into(), bytes })
    }

    /// Whether both are of one object, and share no byte.
    pub fn is_beside(self, other: Self) -> bool {
        let is_before = |a: Self, b: Self| a.offset + i64::from(a.bytes) <= b.offset;
        self.object == other.object && (is_before(self, other) || is_before(other, self))
    }
}

/// A field through which an address passes from one round to the next, if nothing else in the loop
/// writes it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::model) struct Cell {
    /// The loop's first load of it.
    pub load: Value,
    /// The store that each round ends with.
    pub store: Value,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Phi(Value),
    Memory(Cell),
}

/// What a value is in round `t`: `starts[t mod k]`, for `k` starts.
pub(super) struct Rotation {
    pub starts: Vec<Start>,
    pub cells: Vec<Cell>,
}

/// An address as it is when the loop is entered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Start {
    Value(Value),
    /// What the address of this load holds then. No value of the function is that.
    Held(Value),
}

/// The loop at `header`.
pub(super) struct Rounds<'a> {
    pub info: &'a FunctionInfo<'a>,
    pub invariance: Invariance<'a>,
    pub header: Block,
    /// Whether a cell may be relied on.
    pub is_kept: &'a dyn Fn(Cell) -> bool,
}

impl Rounds<'_> {
    /// The rotation that `value` takes part in.
    pub fn rotation(&self, mut value: Value) -> Option<Rotation> {
        let (mut places, mut starts) = (Vec::new(), Vec::new());
        let lead_in = loop {
            let place = self.place(value, MAX_MERGES).filter(|_| places.len() <= MAX_PLACES)?;
            if let Some(position) = places.iter().position(|&old| old == place) {
                break position;
            }
            let start;
            (start, value) = self.ends(place)?;
            places.push(place);
            starts.push(start);
        };
        let period = starts.len() - lead_in;
        let repeats = starts.iter().zip(&starts[period..]).all(|(early, late)| early == late);
        starts.truncate(period);
        let cell = |place| if let Place::Memory(cell) = place { Some(cell) } else { None };
        repeats.then(|| Rotation { starts, cells: places.into_iter().filter_map(cell).collect() })
    }

    /// Where `value` was when its round began.
    fn place(&self, value: Value, merges: usize) -> Option<Place> {
        let (f, value) = (self.info.function, self.without_casts(value));
        let block =
            f.block_of(value).filter(|&block| self.info.forest.contains(self.header, block))?;
        match f.op(value) {
            Op::Param(_) if block == self.header => Some(Place::Phi(value)),
            Op::Param(_) if merges > 0 => {
                let mut places = f.incoming(value).map(|input| self.place(input.1, merges - 1));
                places.next()?.filter(|&first| places.all(|other| other == Some(first)))
            }
            _ => self.cell(value).filter(|&cell| (self.is_kept)(cell)).map(Place::Memory),
        }
    }

    /// The cell that `load` reads, before each round stores to it.
    fn cell(&self, load: Value) -> Option<Cell> {
        let (f, forest) = (self.info.function, self.info.forest);
        let field = self.field(load).filter(|_| is_plain_load(f, load))?;
        let blocks = forest.blocks(self.header);
        let instructions = blocks.iter().flat_map(|&block| f.instructions(block)).copied();
        let all: Vec<_> = instructions.filter(|&own| self.field(own) == Some(field)).collect();
        let stores = all.iter().position(|&own| !is_plain_load(f, own))?;
        let (store, home) = (all[stores], f.block_of(all[stores])?);
        let mut latches = self.info.back_edges(self.header).iter().map(|edge| edge.source());
        let ends_each_round = matches!(f.op(store), Op::Store { .. })
            && self.invariance.scope_of(home) == Some(self.header)
            && latches.all(|latch| f.cfg().dominates(home, latch));
        (ends_each_round && all[..stores].contains(&load)).then(|| Cell { load: all[0], store })
    }

    /// What a place holds in the first round, and the value that a round leaves in it.
    fn ends(&self, place: Place) -> Option<(Start, Value)> {
        let f = self.info.function;
        match place {
            Place::Phi(phi) => {
                let only = |is_back| {
                    let is_own = |block| self.info.forest.contains(self.header, block) == is_back;
                    let edges = f.incoming(phi).filter(|(edge, _)| is_own(edge.source()));
                    let mut values = edges.map(|input| input.1);
                    values.next().filter(|&first| values.all(|value| value == first))
                };
                Some((Start::Value(self.without_casts(only(false)?)), only(true)?))
            }
            Place::Memory(Cell { load, store }) => {
                let mut before = loads_before(self.info, self.header).into_iter();
                let start = before.find(|&earlier| self.field(earlier) == self.field(load));
                // In a loop around this one, the load would name another address in each run.
                let is_outermost = (self.info.parent_loop(self.header))
                    .is_none_or(|around| self.invariance.scope_of(around).is_none());
                let start = start.map(Start::Value).or(is_outermost.then_some(Start::Held(load)))?;
                Some((start, f.op(store).operands().last()?))
            }
        }
    }

    fn field(&self, access: Value) -> Option<Field> {
        Field::of(self.info.function, self.invariance, access)
    }

    /// Rust swaps two vectors as integers.
    fn without_casts(&self, mut value: Value) -> Value {
        while let Op::Cast(CastOp::Reinterpret, _, from) = *self.info.function.op(value) {
            value = from;
        }
        value
    }
}
