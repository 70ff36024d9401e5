//! From an address back to its array: to a base, to a row whose address is loaded from a table, or
//! to one of several that take turns.

use smallvec::{SmallVec, smallvec};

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
}

/// Follows the addresses of the region that starts at `entry`.
pub(super) struct Router<'r, 'e> {
    pub ev: &'r mut Evaluator<'e>,
    pub entry: Block,
    /// Whether a load from this array may give the address of a row.
    pub is_table: &'r dyn Fn(Value, ArrayKey) -> bool,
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
        let base = self.base_of(address);
        let root = base.or_else(|| self.root_of(address));
        let mut routes = None;
        if let Some(root) = root.filter(|_| levels > 0) {
            routes = match *self.ev.f.op(root) {
                Op::Load { address, .. } => self.rows(root, address, at, levels - 1)?,
                _ if base.is_none() => self.choices(root, at, levels - 1)?,
                _ => None,
            };
        }
        let direct = |base| Route {
            legs: SmallVec::new(),
            table: None,
            key: ArrayKey { base, levels: 0 },
            conditions: Vec::new(),
            is_certain: true,
        };
        let mut routes = routes.or_else(|| Some(vec![direct(base?)]));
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
                table: Some((load, Box::new(table))),
            })
        };
        let tables = self.follow(address, at, levels)?;
        Ok(tables.and_then(|tables| tables.into_iter().map(row).collect()))
    }

    /// The routes of each address that the phi or select `root` chooses from.
    fn choices(&mut self, root: Value, at: DomainId, levels: usize) -> Outcome<Option<Vec<Route>>> {
        let arms = match *self.ev.f.op(root) {
            Op::Select(condition, yes, no) => {
                let Condition { holds, fails, inexact } = self.ev.condition(condition, at)?;
                vec![(yes, holds, inexact.is_none()), (no, fails, inexact.is_none())]
            }
            _ if let Some(turns) = self.rotation(root, at) => turns,
            _ => return Ok(None),
        };
        let mut all = Vec::new();
        for (address, condition, is_certain) in arms {
            let Some(routes) = self.follow(address, at, levels)? else { return Ok(None) };
            for mut route in routes {
                route.conditions.push(condition.clone());
                route.is_certain &= is_certain;
                all.push(route);
            }
        }
        Ok(Some(all))
    }

    /// What a header's phi holds in which iterations, if `k` of them only pass their values round.
    /// After `swap(cur, next)` in each round `t`, `cur` has its first value where `t mod 2 = 0`,
    /// and otherwise that of `next`.
    fn rotation(&mut self, phi: Value, at: DomainId) -> Option<Vec<(Value, Constraints, bool)>> {
        let (f, forest) = (self.ev.f, &self.ev.info.forest);
        let header =
            f.block_of(phi).filter(|&block| self.ev.invariance.scope_of(block) == Some(block))?;
        let (mut starts, mut current) = (Vec::new(), phi);
        while starts.is_empty() || current != phi {
            let only = |is_back| {
                let edges = f
                    .incoming(current)
                    .filter(|(edge, _)| forest.contains(header, edge.source()) == is_back);
                let mut values = edges.map(|input| input.1);
                values.next().filter(|&first| values.all(|value| value == first))
            };
            starts.push(only(false).filter(|_| starts.len() < MAX_ROUTES)?);
            current = only(true).filter(|next| f.params(header).contains(next))?;
        }
        let is_inside = self.ev.domains[at].scope.is_some_and(|own| forest.contains(header, own));
        let depth = self.ev.domains[self.ev.control.block(header)?].dims - 1;
        let counter = LinExpr::from(self.ev.domains.vars_mut().counter(depth));
        let (rounds, period) = (is_inside.then_some(counter), Int::from(starts.len()));
        let turn = rounds.map(|rounds| self.ev.domains.on(&at).modulo(&rounds, &period));
        let arm = |(start, own): (Value, i32)| {
            let sides = turn.iter().flat_map(|turn| [turn.clone() - own, -turn + own]);
            (start, Constraints::all(sides.collect()), is_inside)
        };
        Some(starts.into_iter().zip(0..).map(arm).collect())
    }

    /// The one invariant address that `address` is always an offset of, through phis and selects.
    /// For `p` in `for (p = a; ..; p++)` that is `a`.
    fn base_of(&self, address: Value) -> Option<Value> {
        let (f, invariance) = (self.ev.f, self.ev.invariance);
        let search = |through_invariants: bool| {
            let is_open = |value| {
                let block = f.block_of(value).filter(|&b| self.ev.control.block(b).is_some());
                let is_input = block == Some(self.entry) && matches!(f.op(value), Op::Param(_));
                block.is_some()
                    && (!invariance.is_invariant(value) || (through_invariants && !is_input))
            };
            let objects = objects(f, address, &is_open)?;
            let mut bases = objects.into_iter().map(|object| invariance.object(object));
            let base = bases.next().filter(|&first| bases.all(|base| base == first));
            base.filter(|&base| invariance.is_invariant(base) && f.constant(base).is_none())
        };
        search(true).or_else(|| search(false))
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
