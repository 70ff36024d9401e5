//! A modelled region: its parameters and statements.

use std::rc::Rc;

use isl_safe::{PwAff, Set};
use rustc_hash::FxHashMap;

use super::black_box::Precision;
use super::{Access, Array, Loop, Rejection};
use crate::ir::{Block, Type, Value};
use crate::presburger::Forms;

/// What [`analyze`](crate::analyze) found in one function.
#[derive(Clone, Debug, Default)]
pub struct Analysis {
    pub(crate) scops: Vec<Scop>,
    pub(crate) rejected: Vec<Rejection>,
}

impl Analysis {
    /// The modelled regions. No two share a block, and each holds a loop.
    pub fn scops(&self) -> &[Scop] {
        &self.scops
    }

    /// One entry for each loop that is in no region or is not exact.
    pub fn rejected(&self) -> &[Rejection] {
        &self.rejected
    }

    /// The loop with this header, and its region.
    pub fn find_loop(&self, header: Block) -> Option<(&Scop, &Loop)> {
        self.scops.iter().find_map(|scop| Some((scop, scop.find_loop(header)?)))
    }

    /// The regions, and then the [outlines](Rejection::outline), which share blocks with them.
    pub fn scops_and_outlines(&self) -> impl Iterator<Item = &Scop> {
        self.scops.iter().chain(self.rejected.iter().filter_map(Rejection::outline))
    }

    /// The loop with this header, in the first region or outline that says most of its count.
    pub fn find_best_loop(&self, header: Block) -> Option<(&Scop, &Loop)> {
        let all =
            self.scops_and_outlines().filter_map(|scop| Some((scop, scop.find_loop(header)?)));
        all.min_by_key(|(_, found)| std::cmp::Reverse(Precision::of(found)))
    }

    /// The statement of a block.
    pub fn statement(&self, block: Block) -> Option<&Statement> {
        self.scops.iter().find_map(|scop| scop.statement(block))
    }
}

/// A static control part: blocks with one entry, whose control flow is modelled.
///
/// A *visit* starts when control reaches the entry other than by a back edge of one of the
/// region's loops, and ends when control leaves the blocks. In every visit whose parameters lie in
/// [`valid`](Self::valid), an exact statement runs once for each point of its domain and never
/// otherwise, and any other statement runs only at points of its domain. Calls are taken to
/// return, and so is an inner loop that is not exact. Nothing is promised of an execution with
/// undefined behaviour.
#[derive(Clone, Debug)]
pub struct Scop {
    pub(crate) entry: Block,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) context: Set,
    /// The freezes whose operands are never poison within `valid`, so that new code may repeat them.
    pub(crate) idle_freezes: Vec<Value>,
    pub(crate) valid: Set,
    pub(crate) loops: Vec<Loop>,
    pub(crate) statements: Vec<Statement>,
    pub(crate) arrays: Vec<Array>,
    pub(crate) accesses_valid: Option<Set>,
    pub(crate) assumed_apart: Vec<[Value; 2]>,
    pub(crate) assumed_checks: Vec<Block>,
    /// The loads that are invariant only by that assumption.
    pub(crate) assumed_loads: Vec<Value>,
    /// Filled in only for rewriting.
    pub(crate) compared: Compared,
    #[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "only reports print"))]
    pub(crate) forms: Rc<Forms>,
}

/// By the block of an assumed check and an operand of its comparisons: that operand as a function of
/// the instance, modulo its type's size.
pub(crate) type Compared = FxHashMap<(Block, Value), PwAff>;

impl Scop {
    /// The block through which it is entered.
    pub fn entry(&self) -> Block {
        self.entry
    }

    /// Its blocks, in the order of [`statements`](Self::statements).
    pub fn blocks(&self) -> impl ExactSizeIterator<Item = Block> {
        self.statements.iter().map(Statement::block)
    }

    /// The integers that are constant during a visit. A derived one follows those that it uses.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// The values that the parameters can have at all, by their types and declared ranges. The
    /// other sets say nothing outside it.
    pub fn context(&self) -> &Set {
        &self.context
    }

    /// The parameter values for which the promise holds: all but those assumed away.
    pub fn valid(&self) -> &Set {
        &self.valid
    }

    /// The pairs of [base addresses](Array::base) that [`Overlap::Assume`](crate::Overlap::Assume)
    /// takes to be apart. Nothing is promised of a visit that writes a byte through the second of a
    /// pair and also touches it through the first. Where both are one, that is of [rows behind
    /// pointers](Array::table), and means two different rows.
    pub fn assumed_apart(&self) -> &[[Value; 2]] {
        &self.assumed_apart
    }

    /// The blocks that end in a check which [`Overlap::Assume`](crate::Overlap::Assume) takes to
    /// pass, though [`valid`](Self::valid) cannot say that it does. Nothing is promised of a visit in
    /// which one fails.
    pub fn assumed_checks(&self) -> &[Block] {
        &self.assumed_checks
    }

    /// Its loops, each before those inside it.
    pub fn loops(&self) -> &[Loop] {
        &self.loops
    }

    /// One statement for each block. Only back edges point backwards in this order, and each
    /// loop's blocks stand together, header first: it is the order within one iteration.
    pub fn statements(&self) -> &[Statement] {
        &self.statements
    }

    /// The arrays that its statements touch.
    pub fn arrays(&self) -> &[Array] {
        &self.arrays
    }

    /// The parameter values for which the access relations hold: every inner subscript lies within
    /// its size. `None` if accesses were not modelled.
    pub fn accesses_valid(&self) -> Option<&Set> {
        self.accesses_valid.as_ref()
    }

    /// The statement of a block.
    pub fn statement(&self, block: Block) -> Option<&Statement> {
        self.statements.iter().find(|statement| statement.block == block)
    }

    /// The loop with this header.
    pub fn find_loop(&self, header: Block) -> Option<&Loop> {
        self.loops.iter().find(|found| found.header() == header)
    }
}

/// An integer that is constant during a visit.
#[derive(Clone, Debug)]
pub struct Parameter {
    pub(crate) name: String,
    pub(crate) source: ParameterSource,
}

impl Parameter {
    /// Its name in ISL's sets: an identifier that no other parameter of the region has.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where its value comes from.
    pub fn source(&self) -> &ParameterSource {
        &self.source
    }
}

/// Where a parameter's value comes from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ParameterSource {
    /// A value of the function. It is defined before the region, or inside it with the same result
    /// each time. If a visit does not compute it, any number in the context will do.
    #[non_exhaustive]
    Value {
        /// Which.
        value: Value,
        /// Its type.
        ty: Type,
        /// Whether its bits are read as a signed number.
        signed: bool,
    },
    /// The product of two functions of earlier parameters.
    Product(PwAff, PwAff),
    /// Their quotient, rounded down. Where the divisor is 0, any number will do.
    FloorDiv(PwAff, PwAff),
}

/// A block, and the iterations in which it runs.
#[derive(Clone, Debug)]
pub struct Statement {
    pub(crate) block: Block,
    pub(crate) tag: u64,
    pub(crate) name: String,
    pub(crate) domain: Set,
    /// The same without its name. Most blocks of a loop, and the loops' entries, share one object.
    pub(crate) points: Set,
    pub(crate) exact: bool,
    pub(crate) loops: Vec<Block>,
    pub(crate) accesses: Vec<Access>,
    pub(crate) values: Vec<(Value, PwAff)>,
}

impl Statement {
    /// Its block.
    pub fn block(&self) -> Block {
        self.block
    }

    /// The front end's own id for its block.
    pub fn tag(&self) -> u64 {
        self.tag
    }

    /// The name of its domain's tuple, such as `Stmt_for_body`. No other in the region has it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its instances, with one counter from 0 for each of [`loops`](Self::loops).
    pub fn domain(&self) -> &Set {
        &self.domain
    }

    /// Whether it runs at every point of its domain, rather than at some of them.
    pub fn is_exact(&self) -> bool {
        self.exact
    }

    /// The headers of the region's loops around it, outermost first.
    pub fn loops(&self) -> &[Block] {
        &self.loops
    }

    /// What its instructions read and write, in their order.
    pub fn accesses(&self) -> &[Access] {
        &self.accesses
    }

    /// Those of its block's integer parameters that are piecewise affine, each as a function of the
    /// instance that is right modulo 2 to the power of its width. Empty outside loops, and unless
    /// [`Options::with_values`](crate::Options::with_values) asked for them.
    pub fn values(&self) -> &[(Value, PwAff)] {
        &self.values
    }
}
