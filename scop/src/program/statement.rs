//! A program's statements and their accesses, as callers see them.

use isl_safe::{DimType, Map, PwAff, Result, Set};

use super::access::{Location, MemoryAccess};
use super::{Body, Cell, Place, Site};
use crate::AccessKind;
use crate::ir::Block;

/// A statement's place in [`Program::statements`](super::Program::statements). Within one iteration
/// of the loops around two statements, the lesser runs first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StatementId(pub(super) usize);

impl StatementId {
    /// Its position, which is also that of its code in [`Plan::bodies`](crate::codegen::Plan::bodies).
    pub fn index(self) -> usize {
        self.0
    }
}

/// Code that a schedule moves as a whole: it stores, calls, or passes a value to another statement.
///
/// It is a block, a part of one, or a block together with an inner graph that data controls. Loop
/// control belongs to no statement.
#[derive(Clone, Debug)]
pub struct Statement {
    pub(crate) id: StatementId,
    pub(crate) name: String,
    pub(crate) loops: Vec<Block>,
    pub(crate) domain: Set,
    pub(crate) induction_values: Vec<PwAff>,
    pub(crate) body: Body,
    pub(crate) accesses: Vec<Access>,
}

impl Statement {
    /// Its place in its program.
    pub fn id(&self) -> StatementId {
        self.id
    }

    /// The name of its tuple: `Stmt_body` for the block `body`, and `Stmt_body_1` for its second part.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The block in which it starts.
    pub fn block(&self) -> Block {
        self.body.pieces[0].block
    }

    /// The headers of the program's loops around it, outermost first.
    pub fn loops(&self) -> &[Block] {
        &self.loops
    }

    /// Its instances, with one counter from 0 for each of its [`loops`](Self::loops). It is exact.
    pub fn domain(&self) -> &Set {
        &self.domain
    }

    /// For each of its loops, the value of [`Loop::induction`](super::Loop::induction) as a function
    /// of the instance, or the counter if there is none. It is right modulo the size of its type.
    ///
    /// For `for i in 1..n { for j in i..n { S } }` they are `c0 + 1` and `c0 + c1 + 1`.
    pub fn induction_values(&self) -> &[PwAff] {
        &self.induction_values
    }

    /// `{ S[counters] -> S[induction values] }` on its domain. Apply a schedule that is written over
    /// the source's variables to the range of this.
    ///
    /// # Errors
    ///
    /// If a budget that the caller set runs out.
    pub fn to_source(&self) -> Result<Map> {
        let mut map = Map::from_domain(self.domain.clone())?;
        for value in &self.induction_values {
            map = map.flat_range_product(Map::from_pw_aff(value.clone())?)?;
        }
        map.set_tuple_name(DimType::Out, &self.name)
    }

    /// Its domain over the source's variables, such as `{ S[i, j] : 1 <= i <= j < n }`.
    ///
    /// # Errors
    ///
    /// If a budget that the caller set runs out.
    pub fn source_domain(&self) -> Result<Set> {
        self.to_source()?.range()?.coalesce()
    }

    /// What it reads and writes, in its order.
    pub fn accesses(&self) -> &[Access] {
        &self.accesses
    }

    /// Its code. It has several pieces if it holds an inner graph.
    pub fn body(&self) -> &Body {
        &self.body
    }
}

/// One read or write by a statement.
#[derive(Clone, Debug)]
pub struct Access {
    /// The same from the instances of its block, which may lie in loops inside the statement.
    pub(crate) origin: MemoryAccess,
    pub(crate) relation: Map,
    pub(crate) must: bool,
    pub(crate) scalar: bool,
    /// That of its step, unless it stands for no memory.
    pub(crate) place: Option<Place>,
}

impl Access {
    /// Whether it reads or writes.
    pub fn kind(&self) -> AccessKind {
        if self.origin.writes { AccessKind::Write } else { AccessKind::Read }
    }

    /// What it touches. That is never an overlap.
    pub fn cell(&self) -> Cell {
        match self.origin.location {
            Location::Array(array) => Cell::Array(array),
            Location::Memory => Cell::Memory,
            Location::Order => Cell::Order,
            Location::Variable(_, value) => Cell::Scalar(value),
        }
    }

    /// Where it stands in the old code.
    pub fn site(&self) -> Site {
        self.origin.site()
    }

    /// From the statement's domain to what an instance may touch.
    ///
    /// | Range | Is |
    /// | --- | --- |
    /// | `MemRef_a[i, j]` | An element of an [array](crate::Array) |
    /// | `Scalar_s[i]` | A variable, with one element for each iteration of the loops around all of its accesses |
    /// | `Memory[]` | Any memory |
    /// | `Order[]` | Written by what may not return, and read by what must not move across that |
    pub fn relation(&self) -> &Map {
        &self.relation
    }

    /// Whether every instance touches all of those elements: Polly's must-access.
    pub fn is_must(&self) -> bool {
        self.must
    }

    /// Whether it carries a value that the old code kept in a register. If its cell is an array, the
    /// value has been mapped to the element that it came from or ends in.
    pub fn is_scalar(&self) -> bool {
        self.scalar
    }
}
