//! The values of the phis in loops and of the indices in checks, as functions of the instance.

use isl_safe::{DimType, Id, PwAff};

use super::polish::{Effort, Polisher};
use super::scop::Compared;
use super::{Loop, Statement};
use crate::function::conjuncts;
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
        let phis = f.params(statement.block).iter().filter(|_| !statement.loops.is_empty());
        all.push(affine(ev, statement, phis.copied(), polisher)?);
    }
    Ok(all)
}

/// The same for the operands of the comparisons in each check that is assumed to pass: for the `j` in
/// `j < a[i].len()`.
pub(super) fn of_checks(
    ev: &mut Evaluator<'_>,
    statements: &[Statement],
    polisher: &mut Polisher,
) -> Outcome<Compared> {
    let (f, assumed, mut all) = (ev.f, ev.control.assumed_checks(), Compared::default());
    for statement in statements.iter().filter(|statement| assumed.contains(&statement.block)) {
        let check =
            statement.loops.first().and_then(|&nest| ev.info.panic_check(nest, statement.block));
        let parts =
            check.into_iter().flat_map(|check| conjuncts(f, check.condition, check.passes_if));
        let operands = parts.flat_map(|(part, _)| f.op(part).operands());
        for (operand, function) in affine(ev, statement, operands, polisher)? {
            all.insert((statement.block, operand), function);
        }
    }
    Ok(all)
}

fn affine(
    ev: &mut Evaluator<'_>,
    statement: &Statement,
    values: impl Iterator<Item = Value>,
    polisher: &mut Polisher,
) -> Outcome<Vec<(Value, PwAff)>> {
    let (at, dims, mut found) = (ev.control[statement.block], statement.loops.len(), Vec::new());
    for value in values {
        if matches!(ev.f.ty(value), Type::Int(_))
            && let Ok(term) = modelled(ev.low(value, at))?
            && ev.domains.vars().is_affine(&term.expr)
        {
            let function = ev.domains.isl().function(&term.expr, dims)?;
            let function = polisher.function(&ev.domains, function, Effort::Thorough)?;
            let name = Id::new(ev.domains.symbols().ctx(), &statement.name)?;
            found.push((value, function.set_tuple_id(DimType::In, name)?));
        }
    }
    Ok(found)
}

/// The integers and addresses among a header's phis that are no inductions and have no value.
pub(super) fn without_formula(f: &Function, found: &Loop, statements: &[Statement]) -> Vec<Value> {
    let header = statements.iter().find(|statement| statement.block == found.header);
    let values = header.into_iter().flat_map(|header| &header.values).map(|known| known.0);
    let known: Vec<_> = found.inductions.iter().map(|own| own.value()).chain(values).collect();
    let phis = f.params(found.header).iter().copied();
    phis.filter(|phi| f.ty(*phi).bits().is_some() && !known.contains(phi)).collect()
}
