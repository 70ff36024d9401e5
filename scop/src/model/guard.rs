//! Whether the branches above a loop imply a comparison.

use isl_safe::Context;

use super::region::Region;
use super::{Error, Options};
use crate::affine::{DomainId, LinExpr, Outcome, Subject, reduce};
use crate::ir::cfg::LoopForest;
use crate::ir::{Block, Function, Predicate, Terminator, Value};

/// Only this many of the nearest branches are looked at.
const MAX_GUARDS: usize = 16;
/// And only among this many blocks, so that a long function with many regions takes linear time.
const MAX_DOMINATORS: usize = 1024;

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
/// guards `0 < b / 2`. No loop is modelled, and `false` means only that it was not proved. To reason
/// about outer counters too, ask [`Loop::is_entry_guarded_by`](crate::Loop::is_entry_guarded_by).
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
    let level = forest.headed_by(header).ok_or(Error::NotALoop)?.parent();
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
    let subject = Subject::new(ctx, function, forest, options);
    let mut region = Region::new(&subject, options, header, level)?;
    let Ok(all) = region.reach(header)? else { return Ok(false) };
    let proved = region.guarded(header, |this| {
        let at = this.behind_guards(header, all)?;
        let mut number = |operand| match operand {
            Operand::Value(value) => this.ev.number(value, predicate.is_signed(), at),
            Operand::Constant(c) => {
                Ok(LinExpr::number(reduce(&c.into(), bits, predicate.is_signed())))
            }
        };
        let (x, y) = (number(operands[0])?, number(operands[1])?);
        let (x, y) = (this.ev.isl.function(&x, 0)?, this.ev.isl.function(&y, 0)?);
        let broken = this.ev.points(at)?.intersect(super::patch::condition_set(
            predicate.inverse(),
            x,
            y,
        )?)?;
        Ok(this.ev.isl.is_impossible(broken)?)
    })?;
    Ok(proved.unwrap_or(false))
}

/// The conditions of the edges that dominate `node`, nearest first, and the value that each has.
pub(super) fn guards(f: &Function, forest: &LoopForest, node: Block) -> Vec<(Value, bool)> {
    let above = std::iter::successors(Some(node), |&block| f.cfg().immediate_dominator(block));
    let guard = |block| match super::flow::entering(f, forest, block)[..] {
        [edge] => match *f.terminator(edge.source()) {
            Terminator::Branch(condition, _) => Some((condition, edge.position() == 0)),
            _ => None,
        },
        _ => None,
    };
    above.take(MAX_DOMINATORS).filter_map(guard).take(MAX_GUARDS).collect()
}

impl Region<'_> {
    /// The part of `at` where the edges that dominate `header` are taken.
    fn behind_guards(&mut self, header: Block, mut at: DomainId) -> Outcome<DomainId> {
        for (condition, holds) in guards(self.ev.f, self.ev.forest, header).into_iter().rev() {
            let cond = self.ev.condition(condition, at)?.towards(holds);
            at = self.ev.restrict(at, &cond.holds);
        }
        Ok(at)
    }
}
