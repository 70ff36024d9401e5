//! A program's loops as the source wrote them: their induction variables, and their bodies' counts.

use isl_safe::{DimType, Map, PwAff, Result, Set, Val};
use rustc_hash::FxHashSet;

use super::region::Region;
use super::tree::Axes;
use crate::ir::{Block, Effects, Value};

/// A loop around some of a program's code. Its functions range over the counters of the loops around
/// it, in a tuple without a name, and are defined where it is entered and ends.
#[derive(Clone, Debug)]
pub struct Loop {
    header: Block,
    induction: Option<Value>,
    header_count: PwAff,
    body_count: PwAff,
}

impl Loop {
    /// Its header.
    pub fn header(&self) -> Block {
        self.header
    }

    /// The header's phi that is the source's loop variable: an integer with a constant step. One that
    /// an exit tests comes first, then one in an address, then the one with the shortest step.
    pub fn induction(&self) -> Option<Value> {
        self.induction
    }

    /// How often its header runs: [`trip_count`](crate::Loop::trip_count). For
    /// `for (i = 0; i < n; i++)` that is `max(n, 0) + 1` unless the loop has been rotated.
    pub fn header_count(&self) -> &PwAff {
        &self.header_count
    }

    /// How many iterations get past the tests at its top: `max(n, 0)` for that loop, rotated or not.
    /// Those tests are the blocks from the header on that can leave it, touch no memory and are no
    /// latch.
    pub fn body_count(&self) -> &PwAff {
        &self.body_count
    }

    /// `None` if it has no trip count.
    pub(super) fn new(region: &Region, found: &crate::Loop) -> Result<Option<Self>> {
        let (header, depth) = (found.header(), found.depth());
        let Some(header_count) = found.trip_count().cloned() else { return Ok(None) };
        let mut body_count = header_count.clone();
        let body = body_entries(region, header);
        if body != [header] {
            // Every iteration but the last reaches a latch, and so the body.
            let earlier =
                header_count.clone().add_constant_val(Val::negone(&header_count.ctx())?)?;
            let last = Map::from_pw_aff(earlier.clone())?;
            let mut completed = Set::empty(header_count.domain_space()?)?;
            for block in body {
                let iterations = Map::from_range(region.prefix(block, depth + 1)?.range()?)?;
                let iterations = iterations.move_dims(DimType::In, 0, DimType::Out, 0, depth)?;
                completed = completed.union(iterations.intersect(last.clone())?.domain()?)?;
            }
            body_count = earlier.add(completed.indicator_function()?)?.coalesce()?;
        }
        let induction = loop_variable(region, header).map(|(value, _)| *value);
        Ok(Some(Self { header, induction, header_count, body_count }))
    }
}

/// The blocks of a loop that follow the tests at its top; the header, if that is no mere test.
fn body_entries(region: &Region, header: Block) -> Vec<Block> {
    let f = region.f;
    let is_test = |block: Block| {
        region.loops(block) == region.loops(header)
            && f.successors(block).any(|next| !region.is_in_loop(header, next))
            && f.successors(block).all(|next| next != header)
            && f.instructions(block).iter().all(|&v| Effects::TRAPS.contains(f.op(v).effects()))
    };
    let (mut entries, mut seen, mut work) = (Vec::new(), FxHashSet::default(), vec![header]);
    while let Some(block) = work.pop() {
        if is_test(block) {
            let inside = f.successors(block).filter(|&next| region.is_in_loop(header, next));
            work.extend(inside.filter(|&next| seen.insert(next)));
        } else {
            entries.push(block);
        }
    }
    entries
}

/// The value of each loop's variable, on the instances of its header.
pub(super) fn induction_values(region: &Region) -> Axes {
    let headers = region.scop.loops().iter().map(crate::Loop::header);
    Axes(
        headers
            .filter_map(|header| Some((header, loop_variable(region, header)?.1.clone())))
            .collect(),
    )
}

fn loop_variable<'a>(region: &'a Region, header: Block) -> Option<&'a (Value, PwAff)> {
    let f = region.f;
    let exits = |&block: &Block| {
        region.is_in_loop(header, block)
            && f.successors(block).any(|to| !region.is_in_loop(header, to))
    };
    let conditions = region.blocks().filter(exits).flat_map(|block| f.terminator(block).operands());
    let (tested, subscripts) = (slice(region, conditions.copied()), in_addresses(region));
    let rank = |&(step, (value, _)): &(i128, &(Value, PwAff))| {
        (!tested.contains(value), !subscripts.contains(value), step.unsigned_abs())
    };
    affine_inductions(region, header).min_by_key(rank).map(|found| found.1)
}

/// A header's inductions that have a constant step and an affine value: the step, and both.
pub(crate) fn affine_inductions<'a>(
    region: &'a Region,
    header: Block,
) -> impl Iterator<Item = (i128, &'a (Value, PwAff))> {
    let inductions = region.scop.find_loop(header).map_or(&[][..], crate::Loop::inductions);
    inductions.iter().filter_map(move |induction| {
        let mut values = region.statement(header).values().iter();
        let (value, step) = (values.find(|v| v.0 == induction.value())?, induction.constant_step());
        (induction.step().is_empty() && step != 0).then_some((step, value))
    })
}

/// The values that the region computes its addresses from, up to phis.
pub(crate) fn in_addresses(region: &Region) -> FxHashSet<Value> {
    let accesses = region.blocks().flat_map(|block| region.statement(block).accesses());
    slice(region, accesses.filter_map(|access| region.f.op(access.instruction()).operands().next()))
}

/// The backward slice of some values within the region, up to phis.
fn slice(region: &Region, values: impl Iterator<Item = Value>) -> FxHashSet<Value> {
    let (mut found, mut work) = (FxHashSet::default(), Vec::from_iter(values));
    while let Some(value) = work.pop() {
        if region.home(value).is_some() && found.insert(value) {
            work.extend(region.f.op(value).operands());
        }
    }
    found
}
