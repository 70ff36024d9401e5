//! The results of the model as plain data.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Count, Footprint, Position, Transformed};

/// The version of the format that is written, and the only one that is read.
pub const FORMAT: u32 = 1;

/// The results for some functions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    pub(super) format: Format,
    /// Each function, in the order of its file.
    pub functions: Vec<Function>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub(super) struct Format;

impl From<Format> for u32 {
    fn from(_: Format) -> Self {
        FORMAT
    }
}

impl TryFrom<u32> for Format {
    type Error = String;

    fn try_from(format: u32) -> Result<Self, String> {
        let unknown = || format!("the report has format {format}, and only {FORMAT} can be read");
        (format == FORMAT).then_some(Self).ok_or_else(unknown)
    }
}

/// The results for one function.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Function {
    /// Its name.
    pub name: String,
    /// The same [demangled](super::demangle), if it is a symbol of Rust or C++.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub demangled: Option<String>,
    /// The file that defines it, if the writer says so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Its modelled regions.
    pub scops: Vec<Scop>,
    /// One entry for each loop that is in no region or is not exact.
    pub rejected: Vec<Rejection>,
    /// What the source calls the parameters, bases and scalars, such as `self.w` for `%3`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub source_names: BTreeMap<String, String>,
}

/// See [`crate::Rejection`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rejection {
    /// The loop's header.
    pub header: String,
    /// A [`Reason::code`](crate::Reason::code).
    pub reason: String,
    /// The reason in words.
    pub message: String,
    /// The line of the instruction to blame, in the IR.
    pub line: Option<u32>,
    /// Its line in the source program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source_line: Option<u32>,
    /// Where it stands in the user's own code.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<Position>,
    /// Where the loop does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub loop_position: Option<Position>,
    /// What an optimiser has done to the loop, which may be the true cause.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transformed: Option<Transformed>,
    /// An inexact model of the loop's nest that bounds its count.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outline: Option<Box<Scop>>,
}

/// See [`crate::Scop`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scop {
    /// The block through which it is entered.
    pub entry: String,
    /// Its blocks.
    pub blocks: Vec<String>,
    /// The integers that are constant during a visit.
    pub parameters: Vec<Parameter>,
    /// The values that the parameters can have at all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    /// The parameter values for which the rest is promised.
    pub valid: String,
    /// The pairs of base addresses that are assumed to be apart.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assumed_apart: Vec<[String; 2]>,
    /// The blocks that end in a check which is assumed to pass, though `valid` cannot say so.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assumed_checks: Vec<String>,
    /// Its loops, each before those inside it.
    pub loops: Vec<Loop>,
    /// Its statements.
    pub statements: Vec<Statement>,
    /// The arrays that it touches, if accesses were modelled.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arrays: Option<Vec<Array>>,
    /// The parameter values for which the access relations hold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accesses_valid: Option<String>,
    /// What came of [`Function::evaluate`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<Evaluation>,
    /// From [`Function::count`]: what one visit touches of each array.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub footprints: Vec<Footprint>,
    /// Its dependences, if the writer asked for them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dependences: Option<super::depend::Dependences>,
}

/// Whether a region was evaluated at given parameter values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Evaluation {
    /// It was, at the one point of this set.
    Point(String),
    /// It was not, for this reason.
    Problem(String),
}

/// See [`crate::Parameter`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name in the sets.
    pub name: String,
    /// Where its value comes from.
    #[serde(flatten)]
    pub source: Source,
}

/// Where a parameter's value comes from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Source {
    /// A value of the function.
    #[non_exhaustive]
    Value {
        /// Its name, such as `%n`.
        value: String,
        /// `ptr`, or an integer type such as `i32`.
        #[serde(rename = "type")]
        ty: String,
        /// Whether its bits are read as a signed number.
        signed: bool,
    },
    /// An operation on two functions of earlier parameters.
    #[non_exhaustive]
    Derived {
        /// Which.
        op: Operation,
        /// The functions.
        operands: [String; 2],
    },
}

/// How a parameter is derived.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Operation {
    /// The product.
    Mul,
    /// The quotient, rounded down.
    FloorDiv,
}

/// See [`crate::Loop`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Loop {
    /// Its header.
    pub header: String,
    /// How many loops of the region surround it.
    pub depth: usize,
    /// The header's line in the IR.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// The header's line in the source program.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_line: Option<u32>,
    /// Where the loop stands in the user's own code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<Position>,
    /// Whether its header's domain is exact.
    pub exact: bool,
    /// Whether it tests at the bottom.
    pub rotated: bool,
    /// Where it is entered.
    pub entry_condition: Option<String>,
    /// How often its header runs, wherever it is entered and ends.
    pub trip_count: Option<String>,
    /// How often a back edge is taken.
    pub backedge_count: Option<String>,
    /// How often its header runs at most.
    pub max_trip_count: Option<String>,
    /// Where it is entered and never ends; `None` if that is nowhere, or it has no trip count.
    pub never_ends: Option<String>,
    /// The trip count at the given parameter values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trip_count_at: Option<String>,
    /// The bound at the given parameter values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_trip_count_at: Option<String>,
    /// From [`Function::count`]: what one iteration touches of each array that has an access in it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub footprints: Vec<Footprint>,
}

/// See [`crate::Statement`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Statement {
    /// Its block.
    pub block: String,
    /// The block's line in the IR.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// The block's line in the source program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source_line: Option<u32>,
    /// Its instances.
    pub domain: String,
    /// Whether it runs at every point of its domain.
    pub exact: bool,
    /// Its loads and stores.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accesses: Vec<Access>,
    /// What its fills, copies and calls may read and write.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub effects: Vec<Access>,
    /// The size of its domain at the given parameter values: a decimal number, `unbounded`, or
    /// `unknown` if counting took too long.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub instances: Option<String>,
    /// From [`Function::count`]: the size of its domain as a function of the parameters.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub instance_count: Option<Count>,
}

/// See [`crate::Access`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Access {
    /// Its position among its block's loads and stores, if it is one of them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub index: Option<usize>,
    /// Whether it reads or writes.
    pub kind: AccessKind,
    /// Its array's name; `None` if it may touch any memory.
    pub array: Option<String>,
    /// From an instance to the elements that it may touch.
    pub relation: Option<String>,
    /// Whether an instance that runs touches all of those.
    #[serde(default)]
    pub exact: bool,
    /// If its array has strides: from an instance to the subscripts that it may touch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub strided_relation: Option<String>,
    /// Whether an instance that runs touches all of those.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub strided_exact: bool,
    /// Where it has no array because it chooses among several: one access for each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub alternatives: Vec<Access>,
    /// The instruction's line in the IR.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// Its line in the source program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source_line: Option<u32>,
    /// Where it stands in the user's own code.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<Position>,
}

/// Whether memory is read or written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AccessKind {
    /// It is read.
    Read,
    /// It is written.
    Write,
}

/// See [`crate::Array`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Array {
    /// The name of its tuple.
    pub name: String,
    /// The address of element 0, such as `%a` or `@table`.
    pub base: String,
    /// The size of an element.
    pub element_bytes: u64,
    /// The sizes of all dimensions but the first.
    pub inner_sizes: Vec<String>,
    /// If it has no rows: the elements from each subscript of a `strided_relation` to the next.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub strides: Vec<String>,
    /// For rows behind pointers, the name of the array that holds their addresses.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<String>,
    /// Whether `base` is a load, and stands for what its address holds when its nest is entered.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub swapped_in_memory: bool,
}
