//! Whether the branches above a loop imply a comparison.

use isl_safe::Context;

use super::patch::condition_set;
use super::session::Session;
use super::{Error, Options};
use crate::ir::cfg::LoopForest;
use crate::ir::{Block, Function, Predicate, Value};
use crate::presburger::{LinExpr, reduce};
use crate::scev::RegionState;

/// One side of a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operand {
    /// An integer or an address that is defined before the loop.
    Value(Value),
    /// A number, in the other side's type.
    Constant(i128),
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

impl From<i128> for Operand {
    fn from(number: i128) -> Self {
        Self::Constant(number)
    }
}

/// Whether `lhs predicate rhs` holds each time the loop at `header` is entered.
///
/// It is decided by implication from the branches that every path to the loop passes, so `b > 1`
/// guards `0 < b / 2`. No loop is modelled, and `false` means only that it was not proved. To
/// reason about outer counters too, ask
/// [`Loop::is_entry_guarded_by`](crate::Loop::is_entry_guarded_by).
///
/// # Errors
///
/// If `header` heads no loop or the operands do not fit, and as [`analyze`](crate::analyze).
pub fn is_entry_guarded_by(
    ctx: &Context,
    function: &Function,
    header: Block,
    predicate: Predicate,
    lhs: impl Into<Operand>,
    rhs: impl Into<Operand>,
    options: &Options,
) -> Result<bool, Error> {
    let forest = LoopForest::new(function);
    forest.headed_by(header).ok_or(Error::NotALoop)?;
    let operands = [lhs.into(), rhs.into()];
    let before = |block| block != header && function.cfg().dominates(block, header);
    let mut widths = operands.iter().filter_map(|operand| match *operand {
        Operand::Value(value) if value.index() >= function.values().len() => Some(None),
        Operand::Value(value) => {
            Some(function.ty(value).bits().filter(|_| function.block_of(value).is_none_or(before)))
        }
        Operand::Constant(_) => None,
    });
    let bits = widths.next().flatten().filter(|&bits| widths.all(|other| other == Some(bits)));
    let bits = bits.ok_or(Error::BadOperands)?;
    let session = Session::new(ctx, function, &forest, options);
    let mut state = RegionState::new(ctx, &session.info, header)?;
    let mut attempt = session.query(&mut state);
    let mut ev = state.evaluator(&mut attempt);
    let Ok(mut at) = session.metered(header, || Ok(ev.domains.entry()?))? else { return Ok(false) };
    let proved = session.metered(header, || {
        for (condition, holds) in session.info.guards(header).into_iter().rev() {
            let cond = ev.condition(condition, at)?.towards(holds);
            at = ev.domains.restrict(at, &cond.holds);
        }
        let signed = predicate.is_signed();
        let mut number = |operand| match operand {
            Operand::Value(value) => ev.number(value, signed, at),
            Operand::Constant(c) => Ok(LinExpr::number(reduce(&c.into(), bits, signed))),
        };
        let (x, y) = (number(operands[0])?, number(operands[1])?);
        let (x, y) = (ev.domains.isl().function(&x, 0)?, ev.domains.isl().function(&y, 0)?);
        let broken = ev.domains.points(at)?.intersect(condition_set(predicate.inverse(), x, y)?)?;
        Ok(ev.domains.is_impossible(broken)?)
    })?;
    Ok(proved == Ok(true))
}
