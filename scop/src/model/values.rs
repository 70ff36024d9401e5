//! The values of the phis in loops, as functions of the instance.

use isl_safe::{DimType, Id, PwAff};

use super::Statement;
use super::polish::{Effort, Polisher};
use crate::ir::{Type, Value};
use crate::scev::{Evaluator, Outcome, modelled};

/// For each statement, `{ Stmt[counters] -> value }` of those of its integer phis that are
/// piecewise affine. A value is right modulo its type's size.
pub(super) fn of_phis(
    ev: &mut Evaluator<'_>,
    statements: &[Statement],
    polisher: &mut Polisher,
) -> Outcome<Vec<Vec<(Value, PwAff)>>> {
    let (f, mut all) = (ev.f, Vec::new());
    for statement in statements {
        let (at, dims) = (ev.control[statement.block], statement.loops.len());
        let mut values = Vec::new();
        for &phi in f.params(statement.block).iter().filter(|_| dims > 0) {
            if matches!(f.ty(phi), Type::Int(_))
                && let Ok(term) = modelled(ev.low(phi, at))?
                && ev.domains.vars().is_affine(&term.expr)
            {
                let function = ev.domains.isl().function(&term.expr, dims)?;
                let function = polisher.function(&ev.domains, function, Effort::Thorough)?;
                let name = Id::new(ev.domains.symbols().ctx(), &statement.name)?;
                values.push((phi, function.set_tuple_id(DimType::In, name)?));
            }
        }
        all.push(values);
    }
    Ok(all)
}
