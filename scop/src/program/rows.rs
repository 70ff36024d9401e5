//! What a run-time test has to read of the tables of rows behind pointers, and in which order.
//!
//! It reads each length and each row's address once, when the old code first would. By then it has
//! shown that no earlier check fails, and that no earlier store changes a bound or a table. So it
//! reads nothing that the old code does not.

use std::collections::BTreeSet;

use isl_safe::{DimType, Map, Set};

use super::access::{Location, MemoryAccess};
use super::checks::first_element;
use super::extent::{Extent, overlaps, row_bytes};
use super::original::Original;
use super::tree::LoopTree;
use super::{Cell, Expr, ExprOp, Refusal};
use crate::ir::{Op, Type, Value};

/// Some elements of an array that a test loads. Its expressions have an element's subscripts as their
/// counters, and the loaded number as one more.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    /// The position of the array.
    pub array: usize,
    /// An old load of such an element.
    pub load: Value,
    /// Whether its bits are read as a signed number.
    pub signed: bool,
    /// `{ [x] -> [time] }`: the elements, and when the old code has read each at the latest.
    pub times: Map,
    /// What has to hold of each.
    pub condition: Expr,
    /// For rows: where the touched part of one starts and ends, and whether it is written.
    pub span: Option<([Expr; 2], bool)>,
}

/// The readings that a program needs.
#[derive(Debug, Default)]
pub(crate) struct Readings {
    /// That the assumed checks pass, and that the rows overlap none of the other arrays.
    pub each: Vec<Reading>,
    /// The rows of which no written one may overlap another.
    pub apart: Vec<Reading>,
}

impl Readings {
    /// Fails if the model assumes something that they cannot show.
    pub fn new(original: &Original) -> Result<Self, Refusal> {
        let (arrays, mut readings) = (original.scop().arrays(), Self::default());
        let checks = original.checks()?;
        for check in &checks {
            let Location::Array(array) = check.load.location else { continue };
            let refusal = || Refusal::Control(check.load.block);
            original.check_unchanged(check.load, true)?;
            let elements = check.indices.clone().domain()?;
            let read = (check.load, first_element(check.load.relation.clone())?);
            let times = first_times(original, &[read], &elements)?.ok_or_else(refusal)?;
            let loaded = Expr::Counter(elements.dim(DimType::Set)?);
            let condition =
                check.passes(loaded, bounds(original, &check.indices)?).ok_or_else(refusal)?;
            let (load, signed) = (check.load.instruction.ok_or_else(refusal)?, check.signed);
            readings.each.push(Reading { array, load, signed, times, condition, span: None });
        }

        let is_rows = |array: usize| arrays[array].table().is_some();
        let is_written = |array| accesses_of(original, array).any(|access| access.writes);
        let pairs = overlaps(original).into_iter();
        let pairs: Vec<_> =
            pairs.filter(|&(a, b)| original.is_tested(Cell::Overlap(a, b))).collect();
        for array in (0..arrays.len()).filter(|&array| is_rows(array)) {
            let both_ways = pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
            let others = both_ways.filter(|pair| pair.0 == array).map(|pair| pair.1);
            let (rows, plain): (BTreeSet<_>, BTreeSet<_>) =
                others.partition(|&other| is_rows(other));
            let meets_rows = is_written(array) || !rows.is_empty();
            if !meets_rows && plain.is_empty() {
                continue;
            }
            for reading in of_rows(original, array)? {
                let Some(([start, end], writes)) = &reading.span else { continue };
                let apart = |other: &usize| {
                    Extent([start.clone(), end.clone()]).is_apart_from(&original.extents[other])
                };
                let others = plain.iter().filter(|&&other| *writes || is_written(other));
                if let Some(condition) = others.map(apart).reduce(|a, b| a.with(ExprOp::And, b)) {
                    readings.each.push(Reading { condition, span: None, ..reading.clone() });
                }
                readings.apart.extend(meets_rows.then_some(reading));
            }
        }
        // A call in between may not return, and then the old code reads no more.
        match readings.each.iter().chain(&readings.apart).next() {
            Some(reading) if original.has_barrier() => Err(Refusal::Unavailable(reading.load)),
            _ => Ok(readings),
        }
    }
}

fn accesses_of<'o>(original: &'o Original, array: usize) -> impl Iterator<Item = &'o MemoryAccess> {
    original.accesses.iter().filter(move |access| access.location == Location::Array(array))
}

/// One reading for the rows of an array that are written, and one for those that are only read.
fn of_rows(original: &Original, array: usize) -> Result<Vec<Reading>, Refusal> {
    let (arrays, f) = (original.scop().arrays(), original.region.f);
    let (load, refusal) = (arrays[array].base(), Refusal::Unavailable(arrays[array].base()));
    let table = arrays[array].table().filter(|&table| arrays[table].table().is_none());
    let (Some(table), Type::Ptr(..=64)) = (table, f.ty(load)) else { return Err(refusal) };
    let dims = arrays[table].inner_sizes().len() + 1;

    let mut reads = Vec::new();
    let is_address = |own| matches!(f.op(own), Op::Load { .. }) && f.ty(own) == f.ty(load);
    for access in accesses_of(original, table).filter(|own| own.instruction.is_some_and(is_address))
    {
        original.check_unchanged(access, false)?;
        if original.is_plain_read(access) {
            reads.push((access, first_element(access.relation.clone())?));
        }
    }
    // `{ [x] -> [r] }`: the first subscripts within each row, of all accesses and of the writes.
    let (mut touched, mut written) = (None::<Map>, Vec::new());
    for access in accesses_of(original, array) {
        let relation = access.relation.clone().intersect_params(original.assumed.clone())?;
        let relation =
            relation.project_out(DimType::Out, dims + 1, arrays[array].inner_sizes().len())?;
        let own = Map::from_range(relation.clone().range()?.reset_tuple_id()?)?;
        let own = own.move_dims(DimType::In, 0, DimType::Out, 0, dims)?;
        written.extend(access.writes.then(|| own.clone().domain()).transpose()?);
        touched = Some(match touched {
            Some(touched) => touched.union(own)?.coalesce()?,
            None => own,
        });
        // The address of its row has been loaded by then, if only in front of the program.
        if access.exact && original.region.statement(access.block).is_exact() {
            reads.push((access, relation.project_out(DimType::Out, dims, 1)?));
        }
    }
    let Some(touched) = touched else { return Ok(Vec::new()) };
    if !touched.clone().wrap()?.is_bounded()? {
        return Err(refusal);
    }
    let all = touched.clone().domain()?;
    let written =
        written.into_iter().try_fold(Set::empty(all.space()?)?, Set::union)?.coalesce()?;

    let (bytes, mut readings) = (row_bytes(original, &arrays[array])?, Vec::new());
    for (rows, writes) in [(written.clone(), true), (all.subtract(written)?.coalesce()?, false)] {
        if rows.is_empty()? {
            continue;
        }
        let times = first_times(original, &reads, &rows)?.ok_or_else(|| refusal.clone())?;
        let within = bounds(original, &touched.clone().intersect_domain(rows)?.remove_divs()?)?;
        let Extent([start, end]) = Extent::new(&Expr::Counter(dims), within, &bytes);
        let is_address = Expr::Const(0).with(ExprOp::Le, start.clone());
        let condition = is_address
            .with(ExprOp::And, end.clone().with(ExprOp::Le, Expr::Const(u64::MAX.into())));
        let span = Some(([start, end], writes));
        readings.push(Reading { array: table, load, signed: false, times, condition, span });
    }
    Ok(readings)
}

/// The least and the greatest number that each element is mapped to.
fn bounds(original: &Original, numbers: &Map) -> Result<[Expr; 2], Refusal> {
    let bound = |bound: isl_safe::PwAff| {
        let elements = bound.clone().domain()?;
        original.translator.function(&bound.coalesce()?.gist(elements)?)
    };
    Ok([bound(numbers.clone().dim_min(0)?)?, bound(numbers.clone().dim_max(0)?)?])
}

/// When each of `elements` is first read, by one of some accesses with these relations. `None` if one
/// is not.
fn first_times(
    original: &Original,
    reads: &[(&MemoryAccess, Map)],
    elements: &Set,
) -> Result<Option<Map>, Refusal> {
    let region = &original.region;
    let paths = LoopTree::new(region, region.blocks()).paths();
    let depth = paths.values().map(|path| path.loops.len()).max().unwrap_or(0);
    let mut all = None::<Map>;
    for (access, relation) in reads {
        let time = paths[&access.block].time(region.statement(access.block).domain(), depth)?;
        let place = region.defined(access.block).position(|own| Some(own) == access.instruction);
        let place = i32::try_from(place.unwrap_or(0)).map_err(|_| Refusal::TooLarge)?;
        let time = time.add_dims(DimType::Out, 1)?.fix_si(DimType::Out, 2 * depth + 1, place)?;
        let readers = relation.clone().reset_tuple_id(DimType::Out)?.reverse()?;
        let own = readers.intersect_domain(elements.clone())?.apply_range(time)?.lexmin()?;
        all = Some(match all {
            Some(all) => all.union(own)?.lexmin()?.coalesce()?,
            None => own,
        });
    }
    let Some(all) = all else { return Ok(None) };
    Ok(elements.is_subset(&all.clone().domain()?)?.then_some(all))
}
