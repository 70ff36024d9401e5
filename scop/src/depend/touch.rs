//! Everything that an instance reads or writes, in one form.

use isl_safe::{Map, Result};

use super::dependence::{Cell, Kind, Site};
use super::region::Region;
use crate::AccessKind;
use crate::function::alias::may_alias;
use crate::ir::{Effects, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Array(usize),
    /// Memory with an unknown base.
    Memory,
    /// Written by what may not return, and read by whatever must not pass that.
    Order,
    /// A variable of the new code, and a value that it holds.
    Variable(usize, Value),
}

#[derive(Clone, Debug)]
pub(super) struct Touch {
    pub statement: usize,
    pub instruction: Option<Value>,
    pub writes: bool,
    pub place: Place,
    /// From the statement's domain to elements; to the empty tuple unless the place is an array.
    pub relation: Map,
    /// Whether an instance that runs touches all of its elements.
    pub exact: bool,
    /// The reduction whose update it is part of.
    pub reduction: Option<usize>,
}

impl Touch {
    pub fn whole(
        region: &Region,
        statement: usize,
        instruction: Option<Value>,
        writes: bool,
        place: Place,
    ) -> Result<Self> {
        let relation = Map::from_domain(region.statement(statement).domain().clone())?;
        Ok(Self { statement, instruction, writes, place, relation, exact: false, reduction: None })
    }

    pub fn site(&self, region: &Region) -> Site {
        Site { block: region.statement(self.statement).block(), instruction: self.instruction }
    }

    /// The kind of a dependence from this touch to `later`.
    pub fn kind(&self, later: &Self) -> Kind {
        match (self.writes, later.writes) {
            (true, true) => Kind::Output,
            (true, false) => Kind::Flow,
            (false, _) => Kind::Anti,
        }
    }

    /// What both may touch, if one of them writes.
    pub fn meets(&self, other: &Self, region: &Region) -> Option<Cell> {
        if !self.writes && !other.writes {
            return None;
        }
        match (self.place, other.place) {
            (Place::Array(a), Place::Array(b)) if a == b => Some(Cell::Array(a)),
            (Place::Array(a), Place::Array(b)) => {
                let base = |array: usize| region.scop.arrays()[array].base();
                may_alias(region.f, base(a), base(b)).then_some(Cell::Overlap(a.min(b), a.max(b)))
            }
            (Place::Memory | Place::Array(_), Place::Memory | Place::Array(_)) => {
                Some(Cell::Memory)
            }
            (Place::Order, Place::Order) => Some(Cell::Order),
            (Place::Variable(a, value), Place::Variable(b, _)) if a == b => {
                Some(Cell::Scalar(value))
            }
            _ => None,
        }
    }

    /// The pairs of instances that may touch the same part of `cell`, in either order.
    pub fn pairs(&self, other: &Self, cell: Cell) -> Result<Map> {
        let (this, other) = (self.relation.clone(), other.relation.clone());
        match cell {
            Cell::Array(_) => this.apply_range(other.reverse()?),
            _ => Map::from_domain_and_range(this.domain()?, other.domain()?),
        }
    }
}

/// The touches of the statements at `positions`. Those of memory stand in the order of execution.
pub(super) fn touches(region: &Region, positions: &[usize]) -> Result<Vec<Touch>> {
    let f = region.f;
    let mut found = Vec::new();
    let (mut barriers, mut held) = (Vec::new(), Vec::<(usize, Value, bool)>::new());
    for &at in positions {
        let statement = region.statement(at);
        if statement.domain().is_empty()? {
            continue;
        }
        for &instruction in f.instructions(statement.block()) {
            let effects = f.op(instruction).effects();
            if effects == Effects::NONE {
                continue;
            }
            let whole = |writes, place| Touch::whole(region, at, Some(instruction), writes, place);
            for (kind, effect) in [
                (AccessKind::Read, Effects::READS_ARGUMENTS),
                (AccessKind::Write, Effects::WRITES_ARGUMENTS),
            ] {
                let writes = kind == AccessKind::Write;
                if region.scop.accesses_valid().is_none() && effects.contains(effect) {
                    found.push(whole(writes, Place::Memory)?);
                }
                let accesses = statement.accesses().iter();
                for access in
                    accesses.filter(|a| a.instruction() == instruction && a.kind() == kind)
                {
                    found.push(match access.array().zip(access.relation()) {
                        Some((array, relation)) => Touch {
                            relation: relation
                                .clone()
                                .intersect_domain(statement.domain().clone())?,
                            exact: access.is_exact(),
                            ..whole(writes, Place::Array(array))?
                        },
                        None => whole(writes, Place::Memory)?,
                    });
                }
            }
            if effects.contains(Effects::ORDERED) {
                barriers.push((at, instruction, true));
            } else if held.last().is_none_or(|&(last, ..)| last != at) {
                held.push((at, instruction, false));
            }
        }
    }
    if !barriers.is_empty() {
        for (at, instruction, writes) in barriers.into_iter().chain(held) {
            found.push(Touch::whole(region, at, Some(instruction), writes, Place::Order)?);
        }
    }
    Ok(found)
}
