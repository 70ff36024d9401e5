//! The values of the phis in loops, as functions of the instance.

use isl_safe::{DimType, Id, PwAff};

use super::polish::{Effort, Polisher};
use super::{Loop, Statement};
use crate::ir::{Function, Type, Value};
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

/// The integers and addresses among a header's phis that are no inductions and have no value.
pub(super) fn without_formula(f: &Function, found: &Loop, statements: &[Statement]) -> Vec<Value> {
    let header = statements.iter().find(|statement| statement.block == found.header);
    let values = header.into_iter().flat_map(|header| &header.values).map(|known| known.0);
    let known: Vec<_> = found.inductions.iter().map(|own| own.value()).chain(values).collect();
    let phis = f.params(found.header).iter().copied();
    phis.filter(|phi| f.ty(*phi).bits().is_some() && !known.contains(phi)).collect()
}
