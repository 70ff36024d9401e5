//! One dependence, as callers see it.

use std::fmt;

use isl_safe::{Aff, DimType, LocalSpace, Map, Result};

use crate::Scop;
use crate::ir::{Block, Function, Op, Value};

/// Which of two accesses write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// The sink reads what the source wrote.
    Flow,
    /// The sink overwrites what the source read.
    Anti,
    /// The sink overwrites what the source wrote.
    Output,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Flow => "flow",
            Self::Anti => "anti",
            Self::Output => "output",
        })
    }
}

/// What both ends of a dependence touch. Arrays are positions in [`Scop::arrays`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cell {
    /// An element of an array.
    Array(usize),
    /// Memory that two arrays share, if they overlap.
    Overlap(usize, usize),
    /// Any memory: the base of one end is not known.
    Memory,
    /// A value of the function.
    Scalar(Value),
    /// Nothing but their order: one end may do I/O, synchronise or not return.
    Order,
}

impl Cell {
    /// It in words, such as `%a` or `an overlap of %a and %b`.
    pub fn describe(self, f: &Function, scop: &Scop) -> String {
        let base = |at: usize| scop.arrays().get(at).map(|array| f.value_label(array.base()));
        let base = |at| base(at).unwrap_or_default();
        match self {
            Self::Array(array) => base(array),
            Self::Overlap(a, b) => format!("an overlap of {} and {}", base(a), base(b)),
            Self::Memory => "unknown memory".into(),
            Self::Scalar(value) => f.value_label(value),
            Self::Order => "the order of side effects".into(),
        }
    }
}

/// One end of a dependence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    pub(super) block: Block,
    pub(super) instruction: Option<Value>,
}

impl Site {
    /// The statement's block.
    pub fn block(self) -> Block {
        self.block
    }

    /// The instruction or block parameter. `None` is the end of the block: its branch, and the
    /// values that its edges pass on.
    pub fn instruction(self) -> Option<Value> {
        self.instruction
    }

    /// It in words, such as `the store in body (line 12)`.
    pub fn describe(self, f: &Function) -> String {
        let block = f.block_name(self.block);
        let Some(value) = self.instruction else { return format!("the end of {block}") };
        let what = match f.op(value) {
            Op::Store { .. } => "the store".into(),
            _ if f.value_name(value).is_empty() => "an instruction".into(),
            _ => f.value_label(value),
        };
        match f.value_location(value).line() {
            Some(line) => format!("{what} in {block} (line {line})"),
            None => format!("{what} in {block}"),
        }
    }
}

/// Bounds on how many iterations of one loop lie between a source and its sink.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Distance {
    min: Option<i128>,
    max: Option<i128>,
}

impl Distance {
    /// The lower bound, if there is one for all parameters.
    pub fn min(self) -> Option<i128> {
        self.min
    }

    /// The upper bound, if there is one for all parameters.
    pub fn max(self) -> Option<i128> {
        self.max
    }

    /// The distance, if it is always the same.
    pub fn constant(self) -> Option<i128> {
        self.min.filter(|_| self.min == self.max)
    }
}

impl fmt::Display for Distance {
    /// The number if it is constant, and otherwise the direction: `+`, `0+`, `-`, `0-` or `*`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.constant(), self.min, self.max) {
            (Some(distance), ..) => distance.fmt(f),
            (_, Some(1..), _) => f.write_str("+"),
            (_, Some(0), _) => f.write_str("0+"),
            (_, _, Some(..0)) => f.write_str("-"),
            (_, _, Some(0)) => f.write_str("0-"),
            _ => f.write_str("*"),
        }
    }
}

/// Pairs of statement instances that must keep their order, for one pair of instructions.
#[derive(Clone, Debug)]
pub struct Dependence {
    pub(super) kind: Kind,
    pub(super) cell: Cell,
    pub(super) source: Site,
    pub(super) sink: Site,
    pub(super) pairs: Pairs,
    pub(super) exact: bool,
    pub(super) reduction: bool,
}

impl Dependence {
    /// Flow, anti or output.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// What both ends touch.
    pub fn cell(&self) -> Cell {
        self.cell
    }

    /// The end that runs first.
    pub fn source(&self) -> Site {
        self.source
    }

    /// The end that runs later.
    pub fn sink(&self) -> Site {
        self.sink
    }

    /// From instances of the source's statement to instances of the sink's. It says nothing outside
    /// the region's context, `valid` and `accesses_valid`.
    pub fn relation(&self) -> &Map {
        &self.pairs.relation
    }

    /// The sink's counter less the source's, for each loop around both, outermost first.
    pub fn distances(&self) -> &[Distance] {
        &self.pairs.distances
    }

    /// Whether every pair does occur, with no write between its ends, as long as no arrays overlap.
    pub fn is_exact(&self) -> bool {
        self.exact
    }

    /// Whether it only passes on the accumulator of a reduction.
    pub fn is_reduction(&self) -> bool {
        self.reduction
    }

    /// It in words, such as `flow on %a from the store in body to %old in body, distance (1, -1)`.
    pub fn describe(&self, f: &Function, scop: &Scop) -> String {
        let (source, sink) = (self.source.describe(f), self.sink.describe(f));
        let distances: Vec<_> = self.distances().iter().map(Distance::to_string).collect();
        let text =
            format!("{} on {} from {source} to {sink}", self.kind, self.cell.describe(f, scop));
        match distances.is_empty() {
            true => text,
            false => format!("{text}, distance ({})", distances.join(", ")),
        }
    }
}

/// A relation and its summary.
#[derive(Clone, Debug)]
pub(super) struct Pairs {
    pub relation: Map,
    distances: Vec<Distance>,
}

impl Pairs {
    /// The pairs, without the constraints that are `known` of the parameters; `None` if there are none
    /// for those. `common` loops surround both ends.
    pub fn new(relation: Map, known: &isl_safe::Set, common: usize) -> Result<Option<Self>> {
        let relation = relation.coalesce()?;
        if relation.clone().intersect_params(known.clone())?.is_empty()? {
            return Ok(None);
        }
        Self::of(relation, known, common).map(Some)
    }

    /// The same for a relation that has such pairs.
    pub fn of(relation: Map, known: &isl_safe::Set, common: usize) -> Result<Self> {
        let relation = relation.gist_params(known.clone())?;
        // Optimising over the pairs themselves spares projecting them onto their differences, which
        // in a deep nest can take exponential time.
        let (pairs, sink) = (relation.clone().wrap()?, relation.dim(DimType::In)?);
        let zero = Aff::zero_on_domain(LocalSpace::from_space(pairs.space()?)?)?;
        let distance = |at| {
            let delta = (zero.clone().set_coefficient_si(DimType::In, sink + at, 1)?)
                .set_coefficient_si(DimType::In, at, -1)?;
            let [min, max] = [pairs.min_val(&delta)?, pairs.max_val(&delta)?];
            Ok(Distance { min: min.to_i128().ok(), max: max.to_i128().ok() })
        };
        Ok(Self { relation, distances: (0..common).map(distance).collect::<Result<_>>()? })
    }
}
