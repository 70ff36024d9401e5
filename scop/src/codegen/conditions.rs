//! The conditions of the run-time test that come from the model: Polly's assumed context and alias
//! checks.

use isl_safe::{DimType, Set, Val};

use super::test::Purpose;
use crate::program::expr::type_range;
use crate::program::extent::overlaps;
use crate::program::original::Original;
use crate::program::{Cell, Expr, Refusal};
use crate::{ParameterSource, Scop};

/// What must hold for the new loops to be right. Those in the old order need not rely on the
/// accesses.
pub(super) fn conditions(
    original: &Original,
    relies_on_accesses: bool,
) -> Result<Vec<(Purpose, Expr)>, Refusal> {
    let scop = original.scop();
    let (types, mut context) = (type_ranges(scop)?, scop.context().clone());
    for parameter in scop.parameters() {
        if !matches!(parameter.source(), ParameterSource::Value { .. })
            && let Some(at) = context.find_dim_by_name(DimType::Param, parameter.name())?
        {
            context = context.eliminate(DimType::Param, at, 1)?;
        }
    }
    // A frozen parameter may lie outside its declared range, so the context is tested too. That the
    // program is entered says something only where the model is valid, so that comes first.
    let valid = scop.context().clone().intersect(scop.valid().clone())?;
    let entered = valid.intersect(original.entered.clone())?;
    let assumed = original.unnarrowed.as_ref().unwrap_or(&original.assumed);
    let rest = if relies_on_accesses { assumed } else { &original.running };
    let of_accesses =
        if original.not_errno.is_empty() { Purpose::InBounds } else { Purpose::NotErrno };
    let mut conditions = Vec::new();
    for (purpose, wanted, known) in [
        (Purpose::Context, &context, &types),
        (Purpose::Valid, scop.valid(), scop.context()),
        (if relies_on_accesses { of_accesses } else { Purpose::Ends }, rest, &entered),
        (Purpose::Large, &original.assumed, assumed),
    ] {
        if !known.is_subset(wanted)? {
            let condition = original.translator.condition(wanted.clone().gist(known.clone())?)?;
            conditions.push((purpose, condition));
        }
    }
    for (a, b) in overlaps(original).into_iter().filter(|_| relies_on_accesses) {
        if original.is_tested(Cell::Overlap(a, b))
            && let [Some(one), Some(other)] = [a, b].map(|array| original.extents.get(&array))
        {
            let purpose = Purpose::Apart([a, b].map(|array| scop.arrays()[array].base()));
            conditions.push((purpose, one.is_apart_from(other)));
        }
    }
    Ok(conditions)
}

/// The parameters that lie within the ranges of their types.
pub(super) fn type_ranges(scop: &Scop) -> Result<Set, Refusal> {
    let mut types = Set::universe(scop.context().space()?)?;
    for parameter in scop.parameters() {
        let Some(at) = types.find_dim_by_name(DimType::Param, parameter.name())? else { continue };
        let &ParameterSource::Value { ty, signed, .. } = parameter.source() else { continue };
        let (low, high) =
            ty.bits().and_then(|bits| type_range(bits, signed)).ok_or(Refusal::TooWide)?;
        let [low, high] = [low, high].map(|number| Val::from_i128(&types.ctx(), number));
        types = types.lower_bound_val(DimType::Param, at, low?)?;
        types = types.upper_bound_val(DimType::Param, at, high?)?;
    }
    Ok(types)
}
