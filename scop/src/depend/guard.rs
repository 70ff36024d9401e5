//! The run-time test, and what it needs from before the nest.

use std::collections::BTreeSet;

use isl_safe::{DimType, Set, Val};
use rustc_hash::{FxHashMap, FxHashSet};

use super::expr::type_range;
use super::nest::Nest;
use super::test::Purpose;
use super::touch::Place;
use super::{Cell, Expr, ExprOp, Refusal};
use crate::ParameterSource;
use crate::ir::{BinaryOp, Effects, Op, Value};

/// ISL compares up to this many parts of an array's rows. Each further one takes it three to six
/// times as long.
const MAX_COMPARED_PARTS: usize = 3;

/// The address of the first row that an array's accesses touch, and of the row after the last. For
/// parameters with which they touch nothing, these are any numbers.
#[derive(Clone, Debug)]
pub(super) struct Extent([Expr; 2]);

/// The extents of the arrays that may overlap another, as far as they are known before the nest.
pub(super) fn extents(nest: &Nest) -> Result<FxHashMap<usize, Extent>, Refusal> {
    let mut extents = FxHashMap::default();
    let arrays: BTreeSet<_> = overlaps(nest).into_iter().flat_map(|(a, b)| [a, b]).collect();
    for at in arrays {
        let array = &nest.scop().arrays()[at];
        let mut rows: Option<Set> = None;
        for touch in nest.touches.iter().filter(|touch| touch.place == Place::Array(at)) {
            let touched = touch.relation.clone().intersect_params(nest.assumed.clone())?.range()?;
            let touched = touched.project_out(DimType::Set, 1, array.inner_sizes().len())?;
            let touched = touched.remove_divs()?;
            rows = Some(match rows {
                Some(rows) => rows.union(touched)?.coalesce()?,
                None => touched,
            });
        }
        let Some(rows) = rows else { continue };
        if !rows.is_bounded()? || prologue(nest, &[array.base()]).is_err() {
            continue;
        }
        let [first, last] = row_bounds(nest, rows)?;
        let mut bytes = Expr::Const(array.element_bytes().into());
        for size in array.inner_sizes() {
            bytes = nest.translator.function(size)?.with(ExprOp::Mul, bytes);
        }
        let base = Expr::Input { value: array.base(), signed: false };
        let address =
            |row: Expr| base.clone().with(ExprOp::Add, row.with(ExprOp::Mul, bytes.clone()));
        extents.insert(at, Extent([first, last.with(ExprOp::Add, Expr::Const(1))].map(address)));
    }
    Ok(extents)
}

/// The least and the greatest of `rows`. For `b[j + p0] + b[j + p1] + ...` those are functions with
/// a case for each order of the offsets, so with many parts the comparing is left to run time.
fn row_bounds(nest: &Nest, rows: Set) -> Result<[Expr; 2], Refusal> {
    let of = |rows: Set| {
        let bound = |row: isl_safe::PwAff| {
            let touching = row.clone().domain()?;
            nest.translator.function(&row.coalesce()?.gist(touching)?)
        };
        Ok::<_, Refusal>([bound(rows.clone().dim_min(0)?)?, bound(rows.dim_max(0)?)?])
    };
    if rows.n_basic_set()? <= MAX_COMPARED_PARTS {
        return of(rows);
    }
    let mut parts = Vec::new();
    for part in rows.basic_sets()?.map(Set::from) {
        let touching = part.clone().params()?.gist(nest.assumed.clone())?;
        let condition = match touching.plain_is_universe()? {
            true => None,
            false => Some(nest.translator.condition(touching)?),
        };
        parts.push((condition, of(part)?));
    }
    // A part that is not touched counts as one that always is, or else as row 0.
    let always = parts.iter().find(|part| part.0.is_none());
    let neutral = always.map_or([0, 0].map(Expr::Const), |part| part.1.clone());
    Ok([(0, ExprOp::Min), (1, ExprOp::Max)].map(|(end, op)| {
        let bounds = parts.iter().map(|(condition, bounds)| match condition {
            Some(condition) => condition.clone().select(bounds[end].clone(), neutral[end].clone()),
            None => bounds[end].clone(),
        });
        bounds.reduce(|a, b| a.with(op, b)).unwrap_or(Expr::Const(0))
    }))
}

/// The pairs of arrays that may overlap, one of which is written.
fn overlaps(nest: &Nest) -> BTreeSet<(usize, usize)> {
    let writes = nest.touches.iter().filter(|touch| touch.writes);
    let cells = writes.flat_map(|a| nest.touches.iter().filter_map(|b| a.meets(b, &nest.region)));
    cells
        .filter_map(|cell| if let Cell::Overlap(a, b) = cell { Some((a, b)) } else { None })
        .collect()
}

/// What must hold for the new loops to be right. Only those in a `new_order` rely on the accesses.
pub(super) fn conditions(nest: &Nest, new_order: bool) -> Result<Vec<(Purpose, Expr)>, Refusal> {
    let scop = nest.scop();
    let mut types = Set::universe(scop.context().space()?)?;
    let mut context = scop.context().clone();
    for parameter in scop.parameters() {
        let Some(at) = types.find_dim_by_name(DimType::Param, parameter.name())? else { continue };
        let &ParameterSource::Value { ty, signed, .. } = parameter.source() else {
            context = context.eliminate(DimType::Param, at, 1)?;
            continue;
        };
        let (low, high) =
            ty.bits().and_then(|bits| type_range(bits, signed)).ok_or(Refusal::TooWide)?;
        let [low, high] = [low, high].map(|number| Val::from_i128(&types.ctx(), number));
        types = types.lower_bound_val(DimType::Param, at, low?)?;
        types = types.upper_bound_val(DimType::Param, at, high?)?;
    }
    // A frozen parameter may lie outside its declared range, so the context is tested too. That the
    // nest is entered says something only where the model is valid, so that comes first.
    let valid = scop.context().clone().intersect(scop.valid().clone())?;
    let entered = match scop.find_loop(nest.blocks[0]) {
        Some(top) => valid.intersect(top.entry_condition().clone().params()?)?,
        None => valid,
    };
    let rest = if new_order { &nest.assumed } else { &nest.running };
    let mut conditions = Vec::new();
    for (purpose, wanted, known) in [
        (Purpose::Context, &context, &types),
        (Purpose::Valid, scop.valid(), scop.context()),
        (if new_order { Purpose::InBounds } else { Purpose::Ends }, rest, &entered),
    ] {
        if !known.is_subset(wanted)? {
            let condition = nest.translator.condition(wanted.clone().gist(known.clone())?)?;
            conditions.push((purpose, condition));
        }
    }
    for (a, b) in overlaps(nest).into_iter().filter(|_| new_order) {
        if nest.is_tested(Cell::Overlap(a, b)) {
            let [Extent([a_start, a_end]), Extent([b_start, b_end])] =
                [a, b].map(|array| nest.extents[&array].clone());
            let below = a_end.with(ExprOp::Le, b_start);
            let purpose = Purpose::Apart([a, b].map(|array| scop.arrays()[array].base()));
            conditions.push((purpose, below.with(ExprOp::Or, b_end.with(ExprOp::Le, a_start))));
        }
    }
    Ok(conditions)
}

/// The instructions to copy before the nest so that these invariant values are at hand there.
pub(super) fn prologue(nest: &Nest, values: &[Value]) -> Result<Vec<Value>, Refusal> {
    let (f, header) = (nest.region.f, nest.blocks[0]);
    let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
    let mut stack: Vec<_> = values.iter().map(|&value| (value, false)).collect();
    while let Some((value, ready)) = stack.pop() {
        let before = |block| block != header && f.cfg().dominates(block, header);
        if ready {
            order.push(value);
        } else if !f.block_of(value).is_none_or(before) && seen.insert(value) {
            if nest.home(value).is_none() || !may_run_early(nest, value) {
                return Err(Refusal::Unavailable(value));
            }
            stack.push((value, true));
            stack.extend(f.op(value).operands().map(|operand| (operand, false)));
        }
    }
    Ok(order)
}

fn may_run_early(nest: &Nest, value: Value) -> bool {
    use BinaryOp::{SDiv, SRem, UDiv, URem};
    let f = nest.region.f;
    // What the header does before any side effect, it does as soon as the nest is entered.
    let is_first = || {
        let quiet = |&&earlier: &&Value| !super::storage::has_effect(f.op(earlier));
        f.instructions(nest.blocks[0]).iter().take_while(quiet).any(|&earlier| earlier == value)
    };
    match *f.op(value) {
        // The nest would run these again, and could get another value.
        Op::Param(_) | Op::Freeze(_) => false,
        Op::Load { .. } if f.is_unordered(value) => false,
        Op::Binary(SDiv | UDiv | SRem | URem, _, _, divisor) => {
            f.constant(divisor).is_some_and(|divisor| divisor != 0 && divisor != -1) || is_first()
        }
        ref op => op.effects() == Effects::NONE || is_first(),
    }
}
