//! A finished function and what can be asked of it.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::captures::Captures;
use super::facts::Facts;
use super::{Block, Flags, FloatOp, Op, Terminator, Type, Value};
use crate::ir::cfg::Cfg;

/// Where something was written. Lines count from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Location {
    line: u32,
    source_line: u32,
}

impl Location {
    /// A line of the IR's text and a line of the program that it was compiled from; 0 if unknown.
    pub fn new(line: u32, source_line: u32) -> Self {
        Self { line, source_line }
    }

    /// The line in the IR's text.
    pub fn line(self) -> Option<u32> {
        (self.line != 0).then_some(self.line)
    }

    /// The line in the program that the IR was compiled from.
    pub fn source_line(self) -> Option<u32> {
        (self.source_line != 0).then_some(self.source_line)
    }
}

/// A name's bytes in [`Function::names`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Name {
    pub start: u32,
    pub len: u32,
}

#[derive(Clone, Debug)]
pub(super) struct ValueData {
    pub op: Op,
    pub ty: Type,
    pub block: Option<Block>,
    pub name: Name,
    pub location: Location,
    pub tag: u64,
}

#[derive(Clone, Debug)]
pub(super) struct BlockData {
    pub params: SmallVec<[Value; 4]>,
    pub instructions: SmallVec<[Value; 4]>,
    pub terminator: Terminator,
    pub name: Name,
    pub location: Location,
    pub terminator_location: Location,
    pub tag: u64,
}

/// A well-formed function in SSA form.
///
/// Like a slice given a foreign index, its methods may panic on a [`Block`] or [`Value`] of another
/// function.
#[derive(Clone, Debug, Default)]
pub struct Function {
    pub(super) name: String,
    pub(super) names: String,
    pub(super) arguments: Vec<Value>,
    pub(super) values: Vec<ValueData>,
    pub(super) blocks: Vec<BlockData>,
    pub(super) ranges: FxHashMap<Value, (i128, i128)>,
    pub(super) unaliased: FxHashSet<Value>,
    pub(super) well_defined: FxHashSet<Value>,
    pub(super) unordered: FxHashSet<Value>,
    pub(super) facts: Facts,
    pub(super) cfg: Cfg,
    pub(super) captures: OnceLock<Captures>,
}

impl Function {
    /// The same function with `reassoc` on all of its floating-point sums and products.
    pub(crate) fn reassociated(&self) -> Self {
        let mut copy = self.clone();
        for value in &mut copy.values {
            if let Op::Float(FloatOp::Add | FloatOp::Sub | FloatOp::Mul, flags, ..) = &mut value.op
            {
                *flags = *flags | Flags::REASSOC;
            }
        }
        copy
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its arguments.
    pub fn arguments(&self) -> &[Value] {
        &self.arguments
    }

    /// The block that runs first. No edge leads to it.
    pub fn entry(&self) -> Block {
        Block(0)
    }

    /// Every block, in the order of creation.
    pub fn blocks(&self) -> impl ExactSizeIterator<Item = Block> + use<> {
        (0..self.blocks.len() as u32).map(Block)
    }

    /// Every value, in the order of creation.
    pub fn values(&self) -> impl ExactSizeIterator<Item = Value> + use<> {
        (0..self.values.len() as u32).map(Value)
    }

    /// Its predecessors, order and dominators.
    pub fn cfg(&self) -> &Cfg {
        &self.cfg
    }

    /// The first block with this name.
    pub fn block_named(&self, name: &str) -> Option<Block> {
        self.blocks().find(|&block| self.block_name(block) == name)
    }

    /// The first value with this name.
    pub fn value_named(&self, name: &str) -> Option<Value> {
        self.values().find(|&value| self.value_name(value) == name)
    }

    /// A block's name.
    pub fn block_name(&self, block: Block) -> &str {
        self.text(self.blocks[block.index()].name)
    }

    /// The front end's own id for a block; its index unless one was set.
    pub fn block_tag(&self, block: Block) -> u64 {
        self.blocks[block.index()].tag
    }

    /// Where a block starts.
    pub fn block_location(&self, block: Block) -> Location {
        self.blocks[block.index()].location
    }

    /// A block's parameters.
    pub fn params(&self, block: Block) -> &[Value] {
        &self.blocks[block.index()].params
    }

    /// A block's instructions, in order, without its terminator.
    pub fn instructions(&self, block: Block) -> &[Value] {
        &self.blocks[block.index()].instructions
    }

    /// How a block ends.
    pub fn terminator(&self, block: Block) -> &Terminator {
        &self.blocks[block.index()].terminator
    }

    /// Where a block's terminator stands.
    pub fn terminator_location(&self, block: Block) -> Location {
        self.blocks[block.index()].terminator_location
    }

    /// The block at the end of each of a block's edges.
    pub fn successors(&self, block: Block) -> impl ExactSizeIterator<Item = Block> {
        self.terminator(block).targets().iter().map(super::Target::block)
    }

    /// How a value comes about.
    pub fn op(&self, value: Value) -> &Op {
        &self.values[value.index()].op
    }

    /// A value's type.
    pub fn ty(&self, value: Value) -> Type {
        self.values[value.index()].ty
    }

    /// The block that defines a value. Arguments and constants have none.
    pub fn block_of(&self, value: Value) -> Option<Block> {
        self.values[value.index()].block
    }

    /// A value's name, without a sigil; empty if it has none.
    pub fn value_name(&self, value: Value) -> &str {
        self.text(self.values[value.index()].name)
    }

    /// A value as messages and reports name it: `%n`, `@table`, or `#7` if it has no name.
    pub fn value_label(&self, value: Value) -> String {
        match (self.op(value), self.value_name(value)) {
            (_, "") => format!("#{}", self.value_tag(value)),
            (Op::Global | Op::OpaqueConst, name) => format!("@{name}"),
            (_, name) => format!("%{name}"),
        }
    }

    /// The front end's own id for a value; its index unless one was set.
    pub fn value_tag(&self, value: Value) -> u64 {
        self.values[value.index()].tag
    }

    /// Where a value is defined.
    pub fn value_location(&self, value: Value) -> Location {
        self.values[value.index()].location
    }

    /// A value's number, sign-extended, if it is a constant.
    pub fn constant(&self, value: Value) -> Option<i128> {
        match *self.op(value) {
            Op::Const(number) => Some(number),
            _ => None,
        }
    }

    /// The bounds given to [`Builder::set_range`](super::Builder::set_range), sign-extended.
    pub fn range(&self, value: Value) -> Option<(i128, i128)> {
        self.ranges.get(&value).copied()
    }

    /// Whether [`Builder::set_unaliased`](super::Builder::set_unaliased) was called on a value.
    pub fn is_unaliased(&self, value: Value) -> bool {
        self.unaliased.contains(&value)
    }

    /// Whether [`Builder::set_well_defined`](super::Builder::set_well_defined) was called on a
    /// value.
    pub fn is_well_defined(&self, value: Value) -> bool {
        self.well_defined.contains(&value)
    }

    /// Whether [`Builder::set_unordered`](super::Builder::set_unordered) was called on an access.
    pub fn is_unordered(&self, access: Value) -> bool {
        self.unordered.contains(&access)
    }

    /// The value that a block parameter takes on each edge into its block from a reachable one.
    pub fn incoming(&self, param: Value) -> impl Iterator<Item = (crate::ir::cfg::Edge, Value)> {
        let (edges, position) = match (self.op(param), self.block_of(param)) {
            (&Op::Param(position), Some(block)) => (self.cfg.edges_into(block), position as usize),
            _ => (&[][..], 0),
        };
        edges.iter().map(move |&edge| {
            let target = &self.terminator(edge.source()).targets()[edge.position()];
            (edge, target.arguments()[position])
        })
    }

    fn text(&self, name: Name) -> &str {
        &self.names[name.start as usize..][..name.len as usize]
    }
}
