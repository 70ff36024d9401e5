//! From an address back to its array: to a base, to a row whose address is loaded from a table, or
//! to one of several that take turns.

mod reloads;
mod rotation;

use smallvec::{SmallVec, smallvec};

pub(super) use self::rotation::{Cell, Field};
use self::rotation::{Rounds, Start};
use crate::function::objects;
use crate::ir::{Block, Op, Value};
use crate::presburger::{Int, LinExpr};
use crate::scev::{Condition, Constraints, DomainId, Evaluator, Outcome};

/// An address is followed through so many choices and tables, as for a volume behind three pointers
/// whose buffers are swapped.
const MAX_LEVELS: usize = 4;
/// It may go to so many bases. A wave equation rotates three buffers.
const MAX_ROUTES: usize = 4;
/// The phi or select that chooses its base is searched for among so many.
const MAX_MERGES: usize = 16;

/// Names an array: the memory at `base`, or the rows behind so many `levels` of pointers from there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ArrayKey {
    pub base: Value,
    pub levels: usize,
}

impl ArrayKey {
    /// The rows whose addresses it holds.
    pub fn rows(self) -> Self {
        Self { levels: self.levels + 1, ..self }
    }
}

/// One way in which an address is an offset of an array.
#[derive(Clone)]
pub(super) struct Route {
    /// Each address on the way, and the one that it is an offset of. The offsets add up to that from
    /// the array's base, or from the row's.
    pub legs: SmallVec<[[Value; 2]; 1]>,
    /// For a row: the load of its address, and the route of that load.
    pub table: Option<(Value, Box<Route>)>,
    pub key: ArrayKey,
    /// The conditions under which it is taken. They are all that it takes, if `is_certain`.
    pub conditions: Vec<Constraints>,
    pub is_certain: bool,
    /// The fields of memory through which its base passes from one round of a loop to the next.
    pub cells: Vec<Cell>,
}

impl Route {
    fn to(base: Value) -> Self {
        let (legs, conditions, cells) = Default::default();
        let key = ArrayKey { base, levels: 0 };
        Self { legs, table: None, key, conditions, is_certain: true, cells }
    }
}

/// One of the addresses that a value chooses from.
struct Arm {
    start: Start,
    condition: Constraints,
    /// Whether it is chosen wherever that holds.
    is_certain: bool,
}

/// Follows the addresses of the region that starts at `entry`.
pub(super) struct Router<'r, 'e> {
    pub ev: &'r mut Evaluator<'e>,
    pub entry: Block,
    /// Whether a load from this array may give the address of a row.
    pub is_table: &'r dyn Fn(Value, ArrayKey) -> bool,
    /// Whether a cell may be taken to be written by its own store alone.
    pub is_kept: &'r dyn Fn(Cell) -> bool,
}

impl Router<'_, '_> {
    /// The routes of an address that is used at `at`; none if it may be anywhere.
    pub fn routes(&mut self, address: Value, at: DomainId) -> Outcome<Vec<Route>> {
        Ok(self.follow(address, at, MAX_LEVELS)?.unwrap_or_default())
    }

    fn follow(
        &mut self,
        address: Value,
        at: DomainId,
        levels: usize,
    ) -> Outcome<Option<Vec<Route>>> {
        let base = self.ev.base_of(address, self.entry);
        let root = base.or_else(|| self.root_of(address));
        let mut routes = None;
        if let Some(root) = root.filter(|_| levels > 0) {
            if let Some(load) = reloads::first_load(self.ev.info, self.ev.invariance, root)
                && let Op::Load { address, .. } = *self.ev.f.op(load)
            {
                routes = self.rows(load, address, at, levels - 1)?;
            }
            if routes.is_none() && base.is_none() {
                routes = self.choices(root, at, levels - 1)?;
            }
        }
        let mut routes = routes.or_else(|| Some(vec![Route::to(base?)]));
        for route in routes.iter_mut().flatten() {
            route.legs.extend(root.map(|root| [address, root]));
        }
        Ok(routes.filter(|routes| routes.len() <= MAX_ROUTES))
    }

    /// The routes to the row whose address `load` reads from `address`.
    fn rows(
        &mut self,
        load: Value,
        address: Value,
        at: DomainId,
        levels: usize,
    ) -> Outcome<Option<Vec<Route>>> {
        let row = |table: Route| {
            (self.is_table)(load, table.key).then(|| Route {
                legs: smallvec![],
                key: table.key.rows(),
                conditions: table.conditions.clone(),
                is_certain: table.is_certain,
                cells: table.cells.clone(),
                table: Some((load, Box::new(table))),
            })
        };
        let tables = self.follow(address, at, levels)?;
        Ok(tables.and_then(|tables| tables.into_iter().map(row).collect()))
    }

    /// The routes of each address that `root` chooses from.
    fn choices(&mut self, root: Value, at: DomainId, levels: usize) -> Outcome<Option<Vec<Route>>> {
        let (arms, cells) = match *self.ev.f.op(root) {
            Op::Select(condition, yes, no) => {
                let Condition { holds, fails, inexact } = self.ev.condition(condition, at)?;
                let is_certain = inexact.is_none();
                let arm =
                    |value, condition| Arm { start: Start::Value(value), condition, is_certain };
                (vec![arm(yes, holds), arm(no, fails)], Vec::new())
            }
            _ if let Some(turns) = self.turns(root, at) => turns,
            _ => return Ok(None),
        };
        let mut all = Vec::new();
        for Arm { start, condition, is_certain } in arms {
            let routes = match start {
                Start::Value(address) => self.follow(address, at, levels)?,
                Start::Held(load) => Some(vec![Route::to(load)]),
            };
            let Some(routes) = routes else { return Ok(None) };
            for mut route in routes {
                route.conditions.push(condition.clone());
                route.is_certain &= is_certain;
                route.cells.extend(&cells);
                all.push(route);
            }
        }
        Ok(Some(all))
    }

    /// What `root` is in which rounds, if a loop around it only passes `k` addresses round. After
    /// `swap(cur, next)` in each round `t`, `cur` has its first value where `t mod 2 = 0`, and
    /// otherwise that of `next`.
    fn turns(&mut self, root: Value, at: DomainId) -> Option<(Vec<Arm>, Vec<Cell>)> {
        let (info, invariance, is_kept) = (self.ev.info, self.ev.invariance, self.is_kept);
        let innermost = invariance.scope_of(self.ev.f.block_of(root)?);
        let outer = |&header: &Block| invariance.scope_of(info.parent_loop(header)?);
        let (header, rotation) = std::iter::successors(innermost, outer).find_map(|header| {
            Some((header, Rounds { info, invariance, header, is_kept }.rotation(root)?))
        })?;
        let scope = self.ev.domains[at].scope;
        let is_certain = scope.is_some_and(|own| info.forest.contains(header, own));
        let depth = self.ev.domains[self.ev.control.block(header)?].dims - 1;
        let counter = LinExpr::from(self.ev.domains.vars_mut().counter(depth));
        let period = Int::from(rotation.starts.len());
        let turn = is_certain.then(|| self.ev.domains.on(&at).modulo(&counter, &period));
        let arm = |(start, own): (Start, i32)| {
            let sides = turn.iter().flat_map(|turn| [turn.clone() - own, -turn + own]);
            Arm { start, condition: Constraints::all(sides.collect()), is_certain }
        };
        Some((rotation.starts.into_iter().zip(0..).map(arm).collect(), rotation.cells))
    }

    /// The load, phi or select in the region's loops whose latest result `address` is an offset of.
    /// Of several, it is the one that is computed first.
    fn root_of(&self, address: Value) -> Option<Value> {
        let (f, invariance) = (self.ev.f, self.ev.invariance);
        let (mut candidates, mut next) = (vec![invariance.object(address)], 0);
        while let Some(&value) = candidates.get(next).filter(|_| next < MAX_MERGES) {
            next += 1;
            let arms =
                f.op(value).operands().skip(1).filter(|_| matches!(f.op(value), Op::Select(..)));
            let inputs = arms.chain(f.incoming(value).map(|input| input.1));
            for object in inputs.map(|input| invariance.object(input)) {
                if !invariance.is_invariant(value) && !candidates.contains(&object) {
                    candidates.push(object);
                }
            }
        }
        // A phi that `root` strictly dominates cannot hold an offset of an older result of it.
        let is_root = |&root: &Value| {
            let is_below = |value| match (f.block_of(root), f.block_of(value)) {
                _ if matches!(f.op(value), Op::Select(..)) => value != root,
                (Some(above), Some(own)) => above != own && f.cfg().dominates(above, own),
                _ => false,
            };
            !invariance.is_invariant(root)
                && objects(f, address, &is_below).is_some_and(|found| found[..] == [root])
        };
        candidates.into_iter().rfind(is_root)
    }
}

impl Evaluator<'_> {
    /// The base of the array that `address` lies in, for the region that starts at `entry`.
    pub(super) fn base_of(&self, address: Value, entry: Block) -> Option<Value> {
        self.invariance.base(address, entry, &|block| self.control.block(block).is_some())
    }
}
