//! Which arrays are tables of row pointers, as `a` is in `a[i][j]` for a `double **a`.
//!
//! Element `[i, j]` of the rows is then one place throughout a visit, provided that the region does
//! not write the table between its first load of a row's address and its last. That different rows are different memory is assumed.

use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHashSet};

use super::access::MemoryAccess;
use super::routes::{ArrayKey, Route, Router};
use super::{AccessKind, Statement};
use crate::function::alias::may_conflict;
use crate::function::{is_plain_load, loads_before};
use crate::ir::Value;
use crate::scev::{Evaluator, Outcome};

/// The routes of a region's accesses.
pub(super) struct Routing {
    /// Those of each access.
    pub routes: Vec<Vec<Route>>,
    /// A table, and an array whose writes are taken to leave it alone. Or rows that are written,
    /// twice.
    pub assumed_apart: Vec<[ArrayKey; 2]>,
}

impl Routing {
    /// For the accesses of a region's statements. Without `with_rows`, no array is a table.
    pub fn new(
        ev: &mut Evaluator<'_>,
        statements: &[Statement],
        accesses: &[MemoryAccess],
        with_rows: bool,
    ) -> Outcome<Self> {
        let (f, invariance, entry) = (ev.f, ev.invariance, statements[0].block);
        let route = |ev: &mut Evaluator<'_>, is_table: &dyn Fn(Value, ArrayKey) -> bool| {
            let mut router = Router { ev, entry, is_table };
            let routes = accesses.iter().map(|access| {
                let at = router.ev.control[statements[access.statement].block];
                access.address.map_or(Ok(Vec::new()), |address| router.routes(address, at))
            });
            routes.collect::<Outcome<Vec<_>>>()
        };
        let varies = |load| with_rows && is_plain_load(f, load) && !invariance.is_invariant(load);
        let routes = route(ev, &|load, _| varies(load))?;
        let mut tables: FxHashSet<_> = row_loads(&routes).into_iter().map(|row| row.1).collect();
        if tables.is_empty() {
            return Ok(Self { routes, assumed_apart: Vec::new() });
        }

        // `a[0]` beside `a[i]` is one of the rows, though it is invariant.
        let times = times(statements, accesses);
        let mut loaded: FxHashMap<_, _> =
            loads_before(ev.info, entry).into_iter().map(|load| (load, 0)).collect();
        loaded.extend(accesses.iter().map(|access| access.instruction).zip(times.iter().copied()));
        loaded.retain(|&load, _| is_plain_load(f, load));
        loop {
            let routes =
                route(ev, &|load, key| tables.contains(&key) && loaded.contains_key(&load))?;
            let (count, loads, mut assumed_apart) = (tables.len(), row_loads(&routes), Vec::new());
            let mut in_use = FxHashMap::<_, RangeInclusive<usize>>::default();
            for &(load, table) in &loads {
                let time = loaded[&load];
                let span = in_use.entry(table).or_insert(time..=time);
                *span = time.min(*span.start())..=time.max(*span.end());
            }
            for ((access, written), time) in accesses.iter().zip(&routes).zip(&times) {
                if access.kind != AccessKind::Write {
                    continue;
                }
                let rows = written.iter().filter(|route| route.table.is_some());
                assumed_apart.extend(rows.map(|route| [route.key; 2]));
                for &(load, table) in &loads {
                    if in_use[&table].contains(time) && may_conflict(f, load, access.instruction) {
                        assumed_apart.extend(written.iter().map(|route| [table, route.key]));
                        if written.is_empty() || written.iter().any(|route| route.key == table) {
                            tables.remove(&table);
                        }
                    }
                }
            }
            if tables.len() == count {
                return Ok(Self { routes, assumed_apart });
            }
        }
    }

    /// Each load of a row's address, with each array of rows that it may be one of.
    pub fn rows(&self) -> impl Iterator<Item = (Value, ArrayKey)> + use<> {
        row_loads(&self.routes).into_iter().map(|(load, table)| (load, table.rows()))
    }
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
