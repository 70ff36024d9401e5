//! Everything that a block reads or writes, in one form: Polly's `MemoryAccess`.

use isl_safe::{Map, Result};

use super::cell::{Cell, Kind, Site};
use super::region::Region;
use crate::AccessKind;
use crate::function::alias::{Apart, Touch, apart, may_alias, names_errno, only_sets_errno};
use crate::ir::{Block, Effects, Value};

/// What an access touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Location {
    /// The array at this position of `Scop::arrays`.
    Array(usize),
    /// Memory with an unknown base.
    Memory,
    /// Written by what may not return, and read by whatever must not move across that.
    Order,
    /// A variable of the new code, and a value that it holds.
    Variable(usize, Value),
}

#[derive(Clone, Debug)]
pub(crate) struct MemoryAccess {
    pub block: Block,
    pub instruction: Option<Value>,
    /// What the original code does to these bytes, for the alias oracle. For a scalar that is kept
    /// in an array, it is the store that ends up there.
    pub touch: Option<Touch>,
    pub writes: bool,
    pub location: Location,
    /// `{ Stmt_block[i] -> MemRef[x] }` on the block's domain. Unless the location is an array, the
    /// range is `[]`.
    pub relation: Map,
    /// Whether an instance that runs touches all of its elements.
    pub exact: bool,
    /// Its elements in the array taken as one row, if `relation` has lost them.
    pub flat: Option<Map>,
    /// The reduction whose update it is part of.
    pub reduction: Option<usize>,
}

impl MemoryAccess {
    /// An access to some part of a location, by each instance of a block.
    pub fn whole(
        region: &Region,
        block: Block,
        instruction: Option<Value>,
        writes: bool,
        location: Location,
    ) -> Result<Self> {
        let relation = Map::from_domain(region.statement(block).domain().clone())?;
        let touch = instruction.map(|instruction| Touch { instruction, writes });
        Ok(Self {
            block,
            instruction,
            touch,
            writes,
            location,
            relation,
            exact: false,
            flat: None,
            reduction: None,
        })
    }

    pub fn site(&self) -> Site {
        Site { block: self.block, instruction: self.instruction }
    }

    /// The kind of a dependence from this access to `later`.
    pub fn kind(&self, later: &Self) -> Kind {
        match (self.writes, later.writes) {
            (true, true) => Kind::Output,
            (true, false) => Kind::Flow,
            (false, _) => Kind::Anti,
        }
    }

    /// What both may touch, if one of them writes.
    pub fn meets(&self, other: &Self, region: &Region) -> Option<Cell> {
        use Location::{Array, Memory, Order, Variable};
        if !self.writes && !other.writes {
            return None;
        }
        match (self.location, other.location) {
            (Array(a), Array(b)) if a == b => Some(Cell::Array(a)),
            (Array(a), Array(b)) => {
                let [x, y] = [a, b].map(|array| &region.scop.arrays()[array]);
                // The base of rows behind pointers speaks for only one of them.
                let has_rows = x.table().or(y.table()).is_some();
                ((has_rows || may_alias(region.f, x.base(), y.base()))
                    && self.apart_depth(other, region) != Some(0))
                .then_some(Cell::Overlap(a.min(b), a.max(b)))
            }
            (Memory | Array(_), Memory | Array(_)) => (self.apart_depth(other, region) != Some(0))
                .then(|| {
                    let errno = self.as_errno(other, region).or(other.as_errno(self, region));
                    errno.unwrap_or(Cell::Memory)
                }),
            (Order, Order) => Some(Cell::Order),
            (Variable(a, value), Variable(b, _)) if a == b => Some(Cell::Scalar(value)),
            _ => None,
        }
    }

    /// Whether it stands for what a call such as `exp` writes.
    pub fn only_sets_errno(&self, region: &Region) -> bool {
        self.touch.is_some_and(|own| own.writes && only_sets_errno(region.f, own.instruction))
    }

    /// The cell that it shares with `call` if its array is `errno`, unless that is plainly so.
    fn as_errno(&self, call: &Self, region: &Region) -> Option<Cell> {
        let Location::Array(at) = self.location else { return None };
        let base = region.scop.arrays()[at].base();
        (call.only_sets_errno(region) && !names_errno(region.f, base)).then_some(Cell::Errno(at))
    }

    /// Whether it is a write that the region assumes not to overlap `other`.
    pub fn is_assumed_to_miss(&self, other: &Self, region: &Region) -> bool {
        let (Location::Array(written), Location::Array(touched)) = (self.location, other.location)
        else {
            return false;
        };
        let bases = [touched, written].map(|array| region.scop.arrays()[array].base());
        self.writes && region.scop.assumed_apart().contains(&bases)
    }

    /// The number of outer loops within one iteration of which the IR says that both do not
    /// conflict, if it says so at all. That is 0 unless the region's loops declare an alias scope.
    pub fn apart_depth(&self, other: &Self, region: &Region) -> Option<usize> {
        match apart(region.f, self.touch?, other.touch?) {
            Apart::Always => Some(0),
            Apart::Until(block) if !region.contains(block) => Some(0),
            Apart::Until(block) => {
                let depth = region.loops(block).len();
                let is_inside = |access: &Self| region.common(block, access.block) == depth;
                (is_inside(self) && is_inside(other)).then_some(depth)
            }
            Apart::Unknown => None,
        }
    }

    /// The pairs of instances that may touch the same part of `cell`, in either order.
    pub fn pairs(&self, other: &Self, cell: Cell) -> Result<Map> {
        meeting(&self.relation, &other.relation, cell)
    }

    /// `{ B[i] -> MemRef[x] }`: what it touches in the iteration, of the loops around both, in which
    /// `block` runs.
    pub fn seen_from(&self, region: &Region, block: Block) -> Result<Map> {
        use isl_safe::DimType::In;
        let depth = region.common(self.block, block);
        let inner = self.relation.dim(In)? - depth;
        let elements = self.relation.clone().project_out(In, depth, inner)?.reset_tuple_id(In)?;
        region.prefix(block, depth)?.apply_range(elements)
    }
}

/// For two access relations: `{ A[i] -> B[j] : a(i) = b(j) }` within one array, and otherwise all pairs.
pub(crate) fn meeting(a: &Map, b: &Map, cell: Cell) -> Result<Map> {
    match cell {
        Cell::Array(_) => a.clone().apply_range(b.clone().reverse()?),
        _ => Map::from_domain_and_range(a.clone().domain()?, b.clone().domain()?),
    }
}

/// The accesses of some blocks: those to memory in the order of execution, then those to `Order`.
pub(crate) fn accesses(
    region: &Region,
    blocks: impl IntoIterator<Item = Block>,
) -> Result<Vec<MemoryAccess>> {
    let f = region.f;
    let mut found = Vec::new();
    let (mut barriers, mut held) = (Vec::new(), Vec::<(Block, Value, bool)>::new());
    for block in blocks {
        let statement = region.statement(block);
        let has_effects = |&own: &Value| f.op(own).effects() != Effects::NONE;
        if !f.instructions(block).iter().any(has_effects) || statement.points.is_empty()? {
            continue;
        }
        for &instruction in f.instructions(block) {
            let effects = f.op(instruction).effects();
            if effects == Effects::NONE {
                continue;
            }
            for (kind, effect) in [
                (AccessKind::Read, Effects::READS_ARGUMENTS),
                (AccessKind::Write, Effects::WRITES_ARGUMENTS),
            ] {
                let writes = kind == AccessKind::Write;
                let whole = |to| MemoryAccess::whole(region, block, Some(instruction), writes, to);
                if region.scop.accesses_valid().is_none() && effects.contains(effect) {
                    found.push(whole(Location::Memory)?);
                }
                let all = statement.accesses().iter().flat_map(crate::Access::cases);
                for access in all.filter(|a| a.instruction() == instruction && a.kind() == kind) {
                    let relation = access.strided_relation().or(access.relation());
                    found.push(match access.array().zip(relation) {
                        Some((array, relation)) => MemoryAccess {
                            relation: relation
                                .clone()
                                .intersect_domain(statement.domain().clone())?,
                            exact: access.is_exact() || access.is_strided_exact(),
                            flat: access.flat.clone(),
                            ..whole(Location::Array(array))?
                        },
                        None => whole(Location::Memory)?,
                    });
                }
            }
            if effects.contains(Effects::ORDERED) {
                barriers.push((block, instruction, true));
            } else if held.last().is_none_or(|&(last, ..)| last != block) {
                held.push((block, instruction, false));
            }
        }
    }
    if !barriers.is_empty() {
        for (block, instruction, writes) in barriers.into_iter().chain(held) {
            let order = Location::Order;
            found.push(MemoryAccess::whole(region, block, Some(instruction), writes, order)?);
        }
    }
    Ok(found)
}
