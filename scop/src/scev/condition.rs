//! The conditions that values of type `i1` stand for.

use super::bitwise_conditions::MAX_LEVELS;
use super::domain::{At, Where};
use super::{Condition, Constraints, Evaluator, GuessKey, Outcome, Reading, Window, modelled};
use crate::ir::{BinaryOp, Flags, Op, Predicate, Value};
use crate::presburger::{Int, LinExpr, VarKind, type_range};
use crate::rejection::Reason;

impl Evaluator<'_> {
    pub(super) fn compute_condition(&mut self, v: Value, at: At<'_>) -> Outcome<Condition> {
        let cond = modelled(self.logic(v, at))?.unwrap_or_else(Condition::unknown);
        if cond.inexact.is_some() && self.invariance.is_invariant(v) {
            let parameter = self.parameter(v);
            let bit = self.fit(v, parameter, Reading::Unsigned, at)?;
            return self.sign_test(v, bit.expr - 1, at);
        }
        Ok(cond)
    }

    fn logic(&mut self, v: Value, at: At<'_>) -> Outcome<Condition> {
        match *self.f.op(v) {
            Op::Const(number) => Ok(Condition::constant(number != 0)),
            Op::Compare(predicate, flags, a, b) => {
                self.compare_bitwise(v, predicate, flags, [a, b], MAX_LEVELS, at)
            }
            Op::Binary(op, _, a, b) if op.reports_overflow() => self.overflows(v, op, [a, b], at),
            Op::Binary(op @ (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor), _, a, b) => {
                let a = self.condition(a, at)?;
                let b = match op {
                    BinaryOp::And => self.condition_within(b, &a.holds, at)?,
                    BinaryOp::Or => self.condition_within(b, &a.fails, at)?,
                    _ => self.condition(b, at)?,
                };
                match op {
                    BinaryOp::And => self.domains.and(a, b, at),
                    BinaryOp::Or => self.domains.or(a, b, at),
                    _ => self.domains.pick(a, b.clone().not(), b, at),
                }
            }
            Op::Select(c, yes, no) => {
                let c = self.condition(c, at)?;
                let (yes, no) = (self.condition(yes, at)?, self.condition(no, at)?);
                self.domains.pick(c, yes, no, at)
            }
            Op::Freeze(x) => {
                let cond = self.condition(x, at)?;
                self.see_through_freeze(v, at)?;
                Ok(cond)
            }
            Op::Param(_) if self.is_merge(v) && !self.has_left(v, at) => {
                self.merge_condition(v, at)
            }
            _ => {
                let bit = self.number(v, false, at)?;
                self.sign_test(v, bit - 1, at)
            }
        }
    }

    /// A condition that matters only within `side`. If it is not affine everywhere, it may be there,
    /// as `i > n` is in Rust's `exhausted || i > n`.
    fn condition_within(&mut self, v: Value, side: &Constraints, at: At<'_>) -> Outcome<Condition> {
        let cond = self.condition(v, at)?;
        let is_compare = matches!(self.f.op(v), Op::Compare(..));
        if !is_compare || side.is_always() || cond.inexact != Some(Reason::NonAffine.at(v)) {
            return Ok(cond);
        }
        let within = self.domains.restrict(at.rely(), side);
        self.condition(v, at.elsewhere(within))
    }

    /// `expr >= 0`, on behalf of `v`.
    pub fn sign_test(&mut self, v: Value, expr: LinExpr, at: impl Where) -> Outcome<Condition> {
        let Some(expr) = self.domains.on(&at).linearize(&expr) else {
            return self.sign_test_in_parts(v, expr, at.at());
        };
        let expr = self.guard_of_flag(&expr).unwrap_or(expr);
        Ok(if self.domains.on(&at).is_known_nonneg(&expr) {
            Condition::constant(true)
        } else if self.domains.on(&at).is_known_nonneg(&expr.complement()) {
            Condition::constant(false)
        } else {
            Condition::of(expr)
        })
    }

    /// An expression with the sign of `expr`, if a guard chooses that between a negative number and
    /// another. The prover can use the guard as a fact, and not the choice.
    fn guard_of_flag(&self, expr: &LinExpr) -> Option<LinExpr> {
        let &[(var, _)] = expr.terms() else { return None };
        let VarKind::When { guard, x } = &self.domains.vars()[var].kind else { return None };
        match [expr.replace(var, x).as_constant()?, &expr.constant].map(|n| *n >= Int::ZERO) {
            [true, false] => Some(guard.clone()),
            [false, true] => Some(guard.complement()),
            _ => None,
        }
    }

    /// `expr >= 0` for a minimum or a maximum of expressions with a stride.
    fn sign_test_in_parts(&mut self, v: Value, expr: LinExpr, at: At<'_>) -> Outcome<Condition> {
        for (expr, positive) in [(expr.clone(), true), (expr.complement(), false)] {
            let mut parts = Vec::new();
            self.domains.vars().expand(expr, &mut parts);
            let parts: Option<Vec<_>> =
                parts.iter().map(|part| self.domains.on(&at).linearize(part)).collect();
            let Some(parts) = parts else { continue };
            return Ok(self.all_nonneg(v, parts, at)?.towards(positive));
        }
        for var in expr.vars() {
            if matches!(self.domains.vars()[var].kind, VarKind::Piecewise(_))
                && let piece = self.one_piece(var.into(), at.rely())?
                && piece != var.into()
            {
                return self.sign_test(v, expr.replace(var, &piece), at);
            }
        }
        self.doubt_strides(v, &expr, at);
        Err(Reason::NonAffine.at(v).into())
    }

    fn all_nonneg(
        &mut self,
        v: Value,
        parts: impl IntoIterator<Item = LinExpr>,
        at: At<'_>,
    ) -> Outcome<Condition> {
        parts.into_iter().try_fold(Condition::constant(true), |all, part| {
            let part = self.sign_test(v, part, at)?;
            self.domains.and(all, part, at)
        })
    }

    /// `expr == 0`, on behalf of `v`.
    pub fn zero_test(&mut self, v: Value, expr: LinExpr, at: impl Where) -> Outcome<Condition> {
        let parts = self.domains.on(&at).strided_zero(&expr);
        if let Some(parts) = parts {
            return self.all_nonneg(v, parts, at.at());
        }
        let (below, above) = (self.sign_test(v, -&expr, at)?, self.sign_test(v, expr, at)?);
        self.domains.and(above, below, at)
    }

    /// An expression for `a - b`, and whether it is 0 exactly where they are equal. Otherwise they
    /// are equal where it is a multiple of the type's size.
    pub fn difference(&mut self, [a, b]: [Value; 2], at: impl Where) -> Outcome<(LinExpr, bool)> {
        let (mut x, mut y) = (self.low(a, at)?, self.low(b, at)?);
        if y.expr.as_constant().is_some() && x.unsigned && !x.signed {
            y = self.term(b, Reading::Unsigned, at)?;
        } else if x.expr.as_constant().is_some() && y.unsigned && !y.signed {
            x = self.term(a, Reading::Unsigned, at)?;
        }
        Ok((&x.expr - &y.expr, (x.signed && y.signed) || (x.unsigned && y.unsigned)))
    }

    /// A comparison, on behalf of `v`.
    pub(super) fn compare(
        &mut self,
        v: Value,
        predicate: Predicate,
        flags: Flags,
        [a, b]: [Value; 2],
        at: At<'_>,
    ) -> Outcome<Condition> {
        use Predicate::*;
        if matches!(predicate, Eq | Ne) {
            let (mut difference, exact) = self.difference([a, b], at)?;
            if !exact {
                let window = Window::around_zero(self.bits(a));
                difference = self.wrap(GuessKey::Difference(v), difference, &window, None, at)?;
            }
            return Ok(self.zero_test(v, difference, at)?.towards(predicate == Eq));
        }
        let mut signed = predicate.is_signed();
        if flags.contains(Flags::SAMESIGN) {
            let (x, y) = (self.low(a, at)?, self.low(b, at)?);
            let other = Reading::exact(!signed);
            signed ^= x.is(other) && y.is(other);
        }
        let (x, y) = (self.number(a, signed, at)?, self.number(b, signed, at)?);
        let slack = match predicate {
            Slt | Ult => &y - &x - 1,
            Sle | Ule => &y - &x,
            Sgt | Ugt => &x - &y - 1,
            _ => &x - &y,
        };
        self.sign_test(v, slack, at)
    }

    fn overflows(
        &mut self,
        v: Value,
        op: BinaryOp,
        [a, b]: [Value; 2],
        at: At<'_>,
    ) -> Outcome<Condition> {
        use BinaryOp::*;
        let signed = matches!(op, SAddOverflows | SSubOverflows | SMulOverflows);
        let (x, y) = (self.number(a, signed, at)?, self.number(b, signed, at)?);
        let result = match op {
            SAddOverflows | UAddOverflows => &x + &y,
            SSubOverflows | USubOverflows => &x - &y,
            _ => self.multiply(v, &x, &y)?,
        };
        let (least, most) = type_range(self.bits(a), signed);
        let above = self.sign_test(v, result.clone() - least, at)?;
        let below = self.sign_test(v, -&result + most, at)?;
        Ok(self.domains.and(above, below, at)?.not())
    }
}
