//! The conditions of the run-time test that come from the model: Polly's assumed context and alias
//! checks.

use isl_safe::{DimType, Set, Val};

use super::test::Purpose;
use crate::ParameterSource;
use crate::program::expr::type_range;
use crate::program::extent::{Extent, overlaps};
use crate::program::original::Original;
use crate::program::{Cell, Expr, ExprOp, Refusal};

/// What must hold for the new loops to be right. Only those in a `new_order` rely on the accesses.
pub(super) fn conditions(
    original: &Original,
    new_order: bool,
) -> Result<Vec<(Purpose, Expr)>, Refusal> {
    let scop = original.scop();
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
    // program is entered says something only where the model is valid, so that comes first.
    let valid = scop.context().clone().intersect(scop.valid().clone())?;
    let entered = valid.intersect(original.entered.clone())?;
    let rest = if new_order { &original.assumed } else { &original.running };
    let mut conditions = Vec::new();
    for (purpose, wanted, known) in [
        (Purpose::Context, &context, &types),
        (Purpose::Valid, scop.valid(), scop.context()),
        (if new_order { Purpose::InBounds } else { Purpose::Ends }, rest, &entered),
    ] {
        if !known.is_subset(wanted)? {
            let condition = original.translator.condition(wanted.clone().gist(known.clone())?)?;
            conditions.push((purpose, condition));
        }
    }
    for (a, b) in overlaps(original).into_iter().filter(|_| new_order) {
        if original.is_tested(Cell::Overlap(a, b)) {
            let [Extent([a_start, a_end]), Extent([b_start, b_end])] =
                [a, b].map(|array| original.extents[&array].clone());
            let below = a_end.with(ExprOp::Le, b_start);
            let purpose = Purpose::Apart([a, b].map(|array| scop.arrays()[array].base()));
            conditions.push((purpose, below.with(ExprOp::Or, b_end.with(ExprOp::Le, a_start))));
        }
    }
    Ok(conditions)
}
