//! Which memory can be relied on to hold the addresses of arrays: a table of row pointers, as `a` is
//! in `a[i][j]` for a `double **a`, or a field through which buffers are swapped.
//!
//! Element `[i, j]` of the rows is one place throughout a visit, provided that the region does
//! not write the table between its first load of a row's address and its last. That different rows are different memory is assumed.

use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHashSet};

use super::access::MemoryAccess;
use super::routes::{ArrayKey, Cell, Field, Route, Router};
use super::{AccessKind, Statement};
use crate::function::alias::may_conflict;
use crate::function::{is_plain_load, loads_before};
use crate::ir::{Function, Value};
use crate::scev::{Evaluator, Outcome};

/// Which addresses that change between iterations may be the bases of arrays, though they are loaded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LoadedBases {
    None,
    /// Those of rows, from a table.
    Rows,
    /// Also those of buffers that are swapped in memory. New code could not name such a base.
    RowsAndCells,
}

/// The routes of a region's accesses.
pub(super) struct Routing {
    /// Those of each access.
    pub routes: Vec<Vec<Route>>,
    /// A table, and an array whose writes are taken to leave it alone. Or rows that are written,
    /// twice.
    pub assumed_apart: Vec<[ArrayKey; 2]>,
}

impl Routing {
    /// For the accesses of a region's statements.
    pub fn new(
        ev: &mut Evaluator<'_>,
        statements: &[Statement],
        accesses: &[MemoryAccess],
        loaded: LoadedBases,
    ) -> Outcome<Self> {
        let (f, invariance, entry) = (ev.f, ev.invariance, statements[0].block);
        let route = |ev: &mut Evaluator<'_>,
                     is_table: &dyn Fn(Value, ArrayKey) -> bool,
                     is_kept: &dyn Fn(Cell) -> bool| {
            let mut router = Router { ev, entry, is_table, is_kept };
            let routes = accesses.iter().map(|access| {
                let at = router.ev.control[statements[access.statement].block];
                access.address.map_or(Ok(Vec::new()), |address| router.routes(address, at))
            });
            routes.collect::<Outcome<Vec<_>>>()
        };
        let with_cells = loaded == LoadedBases::RowsAndCells;
        let is_cell = |load| with_cells && Field::of(f, invariance, load).is_some();
        let varies = |load| is_plain_load(f, load) && !invariance.is_invariant(load);
        let is_row = |load, _| loaded != LoadedBases::None && varies(load) && !is_cell(load);
        let routes = route(ev, &is_row, &|_| with_cells)?;
        let mut tables: FxHashSet<_> = row_loads(&routes).into_iter().map(|row| row.1).collect();
        if tables.is_empty() && cells(&routes).is_empty() {
            return Ok(Self { routes, assumed_apart: Vec::new() });
        }

        // `a[0]` beside `a[i]` is one of the rows, though it is invariant.
        let times = times(statements, accesses);
        let mut loads: FxHashMap<_, _> =
            loads_before(ev.info, entry).into_iter().map(|load| (load, 0)).collect();
        loads.extend(accesses.iter().map(|access| access.instruction).zip(times.iter().copied()));
        loads.retain(|&load, _| is_plain_load(f, load));
        let mut kept = cells(&routes);
        loop {
            let is_table = |load, key| tables.contains(&key) && loads.contains_key(&load);
            let routes = route(ev, &is_table, &|cell| kept.contains(&cell))?;
            let mut writes =
                Writes { f, accesses, routes: &routes, times: &times, pairs: Vec::new() };
            let (count, rows) = (tables.len() + kept.len(), row_loads(&routes));
            for &(load, table) in &rows {
                let own = rows.iter().filter(|row| row.1 == table).map(|row| loads[&row.0]);
                let in_use = own.clone().min().unwrap_or(0)..=own.max().unwrap_or(0);
                if !writes.spare(load, table, in_use, |_| false) {
                    tables.remove(&table);
                }
            }
            for cell @ Cell { load, store } in cells(&routes) {
                let field = |access| Field::of(f, invariance, access);
                let is_beside =
                    |write| field(load).zip(field(write)).is_some_and(|(a, b)| a.is_beside(b));
                let mut own = accesses.iter().zip(&routes).filter(|own| own.0.instruction == load);
                let is_spared = own.next().and_then(|own| own.1.first()).is_some_and(|route| {
                    let in_use = loads[&load]..=loads[&load];
                    writes
                        .spare(load, route.key, in_use, |write| write == store || is_beside(write))
                });
                kept.retain(|&other| is_spared || other != cell);
            }
            if tables.len() + kept.len() == count {
                let mut assumed_apart = writes.pairs;
                let written =
                    accesses.iter().zip(&routes).filter(|own| own.0.kind == AccessKind::Write);
                let rows = written.flat_map(|own| own.1).filter(|route| route.table.is_some());
                assumed_apart.extend(rows.map(|route| [route.key; 2]));
                return Ok(Self { routes, assumed_apart });
            }
        }
    }

    /// Each load of a row's address, with each array of rows that it may be one of.
    pub fn rows(&self) -> impl Iterator<Item = (Value, ArrayKey)> + use<> {
        row_loads(&self.routes).into_iter().map(|(load, table)| (load, table.rows()))
    }
}

/// A region's writes, held against the memory that addresses are loaded from.
struct Writes<'a> {
    f: &'a Function,
    accesses: &'a [MemoryAccess],
    routes: &'a [Vec<Route>],
    times: &'a [usize],
    /// What has been assumed to be apart.
    pairs: Vec<[ArrayKey; 2]>,
}

impl Writes<'_> {
    /// Whether those at some times may be assumed to miss what `load` reads of `array`, unless they
    /// are harmless.
    fn spare(
        &mut self,
        load: Value,
        array: ArrayKey,
        times: RangeInclusive<usize>,
        is_harmless: impl Fn(Value) -> bool,
    ) -> bool {
        for ((access, routes), time) in self.accesses.iter().zip(self.routes).zip(self.times) {
            if access.kind == AccessKind::Write
                && times.contains(time)
                && !is_harmless(access.instruction)
                && may_conflict(self.f, load, access.instruction)
            {
                if routes.is_empty() || routes.iter().any(|route| route.key == array) {
                    return false;
                }
                self.pairs.extend(routes.iter().map(|route| [array, route.key]));
            }
        }
        true
    }
}

/// The cells that some routes rely on.
fn cells(routes: &[Vec<Route>]) -> Vec<Cell> {
    let mut found = Vec::new();
    for &cell in routes.iter().flatten().flat_map(|route| &route.cells) {
        found.extend(Some(cell).filter(|cell| !found.contains(cell)));
    }
    found
}

/// A number for each access, such that one with a lesser number is done before another starts. Those
/// of a nest have the same.
fn times(statements: &[Statement], accesses: &[MemoryAccess]) -> Vec<usize> {
    let nest = |access: &MemoryAccess| statements[access.statement].loops.first();
    let groups = accesses.chunk_by(|a, b| nest(a).is_some() && nest(a) == nest(b));
    groups.enumerate().flat_map(|(time, group)| group.iter().map(move |_| time)).collect()
}

/// The loads of rows' addresses on some routes, each with its table.
fn row_loads(routes: &[Vec<Route>]) -> Vec<(Value, ArrayKey)> {
    let mut found = Vec::new();
    for mut route in routes.iter().flatten() {
        while let Some((load, table)) = &route.table {
            found.extend(Some((*load, table.key)).filter(|row| !found.contains(row)));
            route = table;
        }
    }
    found
}
