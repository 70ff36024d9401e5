//! Reductions as callers see them, and those in memory.

use isl_safe::Result;

use super::access::{Location, MemoryAccess};
use super::cell::Cell;
use super::flag::constant;
use super::narrow::Narrow;
use super::region::Region;
use super::update::{Combiner, Operator, Proviso, Variant, is_equal, update};
use super::web::Web;
use crate::ir::{Block, Effects, Op, Type, Value};

/// The most operations between a load and the store of an update in memory.
const MAX_CHAIN: u32 = 16;

/// Updates of one accumulator that give the same result in any order.
#[derive(Clone, Debug)]
pub struct Reduction {
    pub(crate) combiner: Combiner,
    pub(crate) proviso: Option<Proviso>,
    pub(crate) ty: Type,
    pub(crate) cell: Cell,
    pub(crate) updates: Vec<Value>,
    pub(crate) loops: Vec<Block>,
}

impl Reduction {
    /// How it combines values. For `FMin` and `FMax`, the [`updates`](Self::updates) tell what
    /// becomes of NaN: they are all of one [`FloatOp`](crate::ir::FloatOp), or all choices.
    pub fn operator(&self) -> Operator {
        self.combiner.operator
    }

    /// What it needs that the IR does not grant. Only those of
    /// [`reductions_if_allowed`](crate::depend::Dependences::reductions_if_allowed) have one.
    pub fn proviso(&self) -> Option<Proviso> {
        self.proviso
    }

    /// The accumulator: the array, or the parameter of the outermost loop's header.
    pub fn cell(&self) -> Cell {
        self.cell
    }

    /// The values that fold something into a partial result, and the comparisons that choose a
    /// minimum or maximum. Their flags hold only in the original order. A flag in memory has none.
    ///
    /// For `Any` and `All`, a `select` among them may have passed over poison that another order
    /// meets, so what it takes in must be frozen.
    pub fn updates(&self) -> &[Value] {
        &self.updates
    }

    /// The headers of the loops whose iterations may update one accumulator in any order.
    pub fn loops(&self) -> &[Block] {
        &self.loops
    }

    pub(crate) fn in_registers(region: &Region, web: &Web) -> Option<Self> {
        Some(Self::of_web(region, web, web.combiner?, None))
    }

    pub(crate) fn in_registers_if_allowed(region: &Region, web: &Web) -> Option<Self> {
        let (combiner, proviso) = web.if_allowed?;
        Some(Self::of_web(region, web, combiner, Some(proviso)))
    }

    fn of_web(region: &Region, web: &Web, combiner: Combiner, proviso: Option<Proviso>) -> Self {
        let carries =
            |&header: &Block| region.f.params(header).iter().any(|p| web.members.contains(p));
        Self {
            combiner,
            proviso,
            ty: region.f.ty(web.root),
            cell: Cell::Scalar(web.root),
            updates: web.updates.clone(),
            loops: region.scop.loops().iter().map(crate::Loop::header).filter(carries).collect(),
        }
    }
}

/// Whether two accesses of one location belong to updates that may trade places.
pub(crate) fn commute(reductions: &[Reduction], a: &MemoryAccess, b: &MemoryAccess) -> bool {
    commutation(reductions, a, b) == Some(None)
}

/// The same, with the proviso under which they may.
pub(crate) fn commutation(
    reductions: &[Reduction],
    a: &MemoryAccess,
    b: &MemoryAccess,
) -> Option<Option<Proviso>> {
    let (x, y) = a.reduction.zip(b.reduction).filter(|_| a.location == b.location)?;
    let (first, second) = (&reductions[x], &reductions[y]);
    // Two formats share each of these widths: `half` and `bfloat`, `fp128` and `ppc_fp128`.
    let one_format = x == y || !matches!(first.ty, Type::Float(16 | 128));
    (first.combiner == second.combiner && first.ty == second.ty && one_format)
        .then_some(first.proviso.or(second.proviso))
}

/// Finds each `a[x] = a[x] op ...` within a block and each store that sets a flag, and marks their
/// accesses. No loops are filled in.
pub(crate) fn in_memory(region: &Region, accesses: &mut [MemoryAccess]) -> Result<Vec<Reduction>> {
    let mut found = Vec::new();
    for store in 0..accesses.len() {
        if let Some((load, reduction)) = memory_update(region, accesses, store)? {
            accesses[load].reduction = Some(found.len());
            accesses[store].reduction = Some(found.len());
            found.push(reduction);
        } else if let Some(reduction) = flag_store(region, &accesses[store])? {
            accesses[store].reduction = Some(found.len());
            found.push(reduction);
        }
    }
    Ok(found)
}

/// `if (c) *found = 1` or `seen[a[i]] = 1`: data decides whether or where a constant is stored. Two
/// stores of one constant may trade places.
fn flag_store(region: &Region, store: &MemoryAccess) -> Result<Option<Reduction>> {
    let f = region.f;
    let (Location::Array(array), Some(instruction)) = (store.location, store.instruction) else {
        return Ok(None);
    };
    let Op::Store { value, ordered: false, .. } = *f.op(instruction) else { return Ok(None) };
    let Some(bits) = constant(region, value) else { return Ok(None) };
    let is_certain = store.exact && region.statement(store.block).is_exact();
    if is_certain || f.is_unordered(instruction) || !is_aligned(region, store)? {
        return Ok(None);
    }
    let operator = if bits == 0 { Operator::All } else { Operator::Any };
    Ok(Some(Reduction {
        combiner: Combiner { operator, variant: Variant::Sets(bits) },
        proviso: None,
        ty: f.ty(value),
        cell: Cell::Array(array),
        updates: Vec::new(),
        loops: Vec::new(),
    }))
}

fn memory_update(
    region: &Region,
    accesses: &[MemoryAccess],
    at: usize,
) -> Result<Option<(usize, Reduction)>> {
    let (f, store) = (region.f, &accesses[at]);
    let (Location::Array(array), Some(&Op::Store { address, value, ordered: false, .. })) =
        (store.location, store.instruction.map(|instruction| f.op(instruction)))
    else {
        return Ok(None);
    };
    let block = store.block;
    for (position, load) in accesses[..at].iter().enumerate().rev() {
        let Some(loaded) = load.instruction.filter(|_| load.block == block) else {
            break;
        };
        if load.location == store.location
            && f.op(loaded).effects().contains(Effects::WRITES_ARGUMENTS)
        {
            break;
        }
        let Op::Load { address: from, .. } = *f.op(loaded) else { continue };
        if load.location != store.location || region.uses(value).len() != 1 {
            continue;
        }
        // Another order would store other partial results, which an atomic store must not.
        if f.is_unordered(loaded) || store.instruction.is_some_and(|store| f.is_unordered(store)) {
            break;
        }
        let Some((combiner, proviso, updates)) = chain(region, loaded, value) else { continue };
        let same = is_equal(region, Some(block), from, address, &mut 64)
            || (load.exact && store.exact && load.relation.is_equal(&store.relation)?);
        if same && is_aligned(region, store)? {
            let (ty, cell) = (f.ty(value), Cell::Array(array));
            return Ok(Some((
                position,
                Reduction { combiner, proviso, ty, cell, updates, loops: Vec::new() },
            )));
        }
    }
    Ok(None)
}

/// The updates of one operator that lead from `partial` to `end` in one block, and are all that
/// uses a value on the way.
fn chain(
    region: &Region,
    mut partial: Value,
    end: Value,
) -> Option<(Combiner, Option<Proviso>, Vec<Value>)> {
    use super::region::User::Instruction;
    let (f, mut combiner, mut proviso, mut updates) = (region.f, None, None, Vec::new());
    for _ in 0..MAX_CHAIN {
        let Instruction(user) = region.uses(partial).last()?.user else { return None };
        if updates.is_empty()
            && let Some(narrow) = Narrow::new(region, partial, user)
        {
            let is_alone =
                region.uses(partial).len() == 1 && f.block_of(user) == f.block_of(partial);
            return (is_alone && narrow.end() == end)
                .then(|| (narrow.combiner, None, narrow.values[1..].to_vec()));
        }
        let step = update(region, user, &|value| value == partial)?;
        if *combiner.get_or_insert(step.combiner) != step.combiner
            || region.uses(step.partial).len() != 1 + usize::from(step.compare.is_some())
            || f.block_of(user) != f.block_of(partial)
        {
            return None;
        }
        updates.extend([user].into_iter().chain(step.compare));
        proviso = proviso.or(step.proviso);
        if user == end {
            return Some((step.combiner, proviso, updates));
        }
        partial = user;
    }
    None
}

/// Whether a store lies a multiple of its size from its array's base, so that two such stores of
/// one size coincide or lie apart.
pub(crate) fn is_aligned(region: &Region, store: &MemoryAccess) -> Result<bool> {
    let f = region.f;
    let (Location::Array(array), Some(&Op::Store { mut address, bytes, .. })) =
        (store.location, store.instruction.map(|instruction| f.op(instruction)))
    else {
        return Ok(false);
    };
    let array = &region.scop.arrays()[array];
    if bytes == 0 {
        return Ok(false);
    }
    if store.exact && u64::from(bytes) == array.element_bytes() {
        return store.relation.is_single_valued();
    }
    // A loaded address is the array's base by another name, or that of one of its rows.
    while address != array.base() && !matches!(f.op(address), Op::Load { .. }) {
        let Op::Offset { base, index, scale, .. } = *f.op(address) else { return Ok(false) };
        let step = f.constant(index).map_or(1, |index| index % i128::from(bytes));
        if step * i128::from(scale) % i128::from(bytes) != 0 {
            return Ok(false);
        }
        address = base;
    }
    Ok(true)
}
