//! Conditions as sets, in three-valued logic.

use super::bitwise_conditions::MAX_MERGED;
use super::linear::{LinExpr, type_range};
use super::{Constraints, DomainId, Evaluator, Outcome, Reading, Window, known, tidy, widen};
use crate::ir::{BinaryOp, Flags, Op, Predicate, Value};
use crate::model::{Cause, Reason};

/// Where a condition may hold and where it may fail. Without a doubt, the two are complements.
#[derive(Clone, Debug)]
pub(crate) struct Condition {
    pub holds: Constraints,
    pub fails: Constraints,
    pub inexact: Option<Cause>,
}

impl Condition {
    pub fn constant(holds: bool) -> Self {
        let cond =
            Self { holds: Constraints::default(), fails: Constraints::never(), inexact: None };
        if holds { cond } else { cond.not() }
    }

    pub fn unknown(cause: Cause) -> Self {
        Self { holds: Constraints::default(), fails: Constraints::default(), inexact: Some(cause) }
    }

    /// `expression >= 0`, for an affine expression.
    pub fn of(form: LinExpr) -> Self {
        Self {
            fails: Constraints::of(form.complement()),
            holds: Constraints::of(form),
            inexact: None,
        }
    }

    pub fn not(self) -> Self {
        Self { holds: self.fails, fails: self.holds, inexact: self.inexact }
    }

    /// Itself if `positive`, and otherwise its negation.
    pub fn towards(self, positive: bool) -> Self {
        if positive { self } else { self.not() }
    }
}

impl Evaluator<'_> {
    pub(super) fn compute_condition(&mut self, v: Value, at: DomainId) -> Outcome<Condition> {
        let cond = known(self.logic(v, at))?.unwrap_or_else(Condition::unknown);
        if cond.inexact.is_some() && self.is_invariant(v) {
            let parameter = self.parameter(v);
            let bit = self.fit(v, parameter, Reading::Unsigned, at)?;
            return self.sign_test(v, bit.expr - 1, at);
        }
        Ok(cond)
    }

    fn logic(&mut self, v: Value, at: DomainId) -> Outcome<Condition> {
        match *self.f.op(v) {
            Op::Const(number) => Ok(Condition::constant(number != 0)),
            Op::Compare(predicate, flags, a, b) => {
                self.compare_merged(v, predicate, flags, [a, b], MAX_MERGED, at)
            }
            Op::Binary(op, _, a, b) if op.reports_overflow() => self.overflows(v, op, [a, b], at),
            Op::Binary(op @ (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor), _, a, b) => {
                let (a, b) = (self.condition(a, at)?, self.condition(b, at)?);
                match op {
                    BinaryOp::And => self.and(a, b, at),
                    BinaryOp::Or => self.or(a, b, at),
                    _ => self.pick(a, b.clone().not(), b, at),
                }
            }
            Op::Select(c, yes, no) => {
                let c = self.condition(c, at)?;
                let (yes, no) = (self.condition(yes, at)?, self.condition(no, at)?);
                self.pick(c, yes, no, at)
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

    /// `expr >= 0`, on behalf of `v`.
    pub fn sign_test(&mut self, v: Value, expr: LinExpr, at: DomainId) -> Outcome<Condition> {
        let Some(expr) = self.linearize(&expr, at) else {
            return self.sign_test_in_parts(v, expr, at);
        };
        Ok(if self.is_known_nonneg(at, &expr) {
            Condition::constant(true)
        } else if self.is_known_nonneg(at, &expr.complement()) {
            Condition::constant(false)
        } else {
            Condition::of(expr)
        })
    }

    /// The same for a minimum or a maximum of expressions with a stride.
    fn sign_test_in_parts(&mut self, v: Value, expr: LinExpr, at: DomainId) -> Outcome<Condition> {
        for (expr, positive) in [(expr.clone(), true), (expr.complement(), false)] {
            let mut parts = Vec::new();
            self.isl.vars.expand(expr, &mut parts);
            let parts: Option<Vec<_>> = parts.iter().map(|part| self.linearize(part, at)).collect();
            let Some(parts) = parts else { continue };
            let mut all = Condition::constant(true);
            for part in parts {
                let part = self.sign_test(v, part, at)?;
                all = self.and(all, part, at)?;
            }
            return Ok(all.towards(positive));
        }
        Err(Reason::NonAffine.at(v).into())
    }

    /// `expr == 0`, on behalf of `v`.
    pub fn zero_test(&mut self, v: Value, expr: LinExpr, at: DomainId) -> Outcome<Condition> {
        let (below, above) = (self.sign_test(v, -&expr, at)?, self.sign_test(v, expr, at)?);
        self.and(above, below, at)
    }

    /// An expression for `a - b`, and whether it is 0 exactly where they are equal. Otherwise they are
    /// equal where it is a multiple of the type's size.
    pub fn difference(&mut self, [a, b]: [Value; 2], at: DomainId) -> Outcome<(LinExpr, bool)> {
        let (mut x, mut y) = (self.low(a, at)?, self.low(b, at)?);
        if y.expr.as_constant().is_some() && x.unsigned && !x.signed {
            y = self.term(b, Reading::Unsigned, at)?;
        } else if x.expr.as_constant().is_some() && y.unsigned && !y.signed {
            x = self.term(a, Reading::Unsigned, at)?;
        }
        Ok((&x.expr - &y.expr, (x.signed && y.signed) || (x.unsigned && y.unsigned)))
    }

    /// A comparison, on behalf of `v`.
    pub fn compare(
        &mut self,
        v: Value,
        predicate: Predicate,
        flags: Flags,
        [a, b]: [Value; 2],
        at: DomainId,
    ) -> Outcome<Condition> {
        use Predicate::*;
        if matches!(predicate, Eq | Ne) {
            let (mut difference, exact) = self.difference([a, b], at)?;
            if !exact {
                let window = Window::around_zero(self.bits(a));
                difference = self.wrap((v, Reading::Low(0)), difference, &window, None, at)?;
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
        at: DomainId,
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
        Ok(self.and(above, below, at)?.not())
    }

    pub fn and(&mut self, a: Condition, b: Condition, at: DomainId) -> Outcome<Condition> {
        if a.holds.is_never() || b.fails.is_never() {
            return Ok(a);
        }
        if b.holds.is_never() || a.fails.is_never() {
            return Ok(b);
        }
        let fails = self.either(a.fails, b.fails, at)?;
        Ok(Condition {
            holds: self.both(a.holds, b.holds, at)?,
            fails,
            inexact: a.inexact.or(b.inexact),
        })
    }

    pub fn or(&mut self, a: Condition, b: Condition, at: DomainId) -> Outcome<Condition> {
        Ok(self.and(a.not(), b.not(), at)?.not())
    }

    /// `yes` where `c` holds and `no` where it fails.
    pub(super) fn pick(
        &mut self,
        c: Condition,
        yes: Condition,
        no: Condition,
        at: DomainId,
    ) -> Outcome<Condition> {
        for (c, constant, other) in [(&c, &yes, &no), (&c.clone().not(), &no, &yes)] {
            if c.fails.is_never() {
                return Ok(constant.clone());
            } else if constant.fails.is_never() {
                return self.or(c.clone(), other.clone(), at);
            } else if constant.holds.is_never() {
                return self.and(c.clone().not(), other.clone(), at);
            }
        }
        let mut side = |yes: Constraints, no: Constraints| {
            let yes = self.both(c.holds.clone(), yes, at)?;
            let no = self.both(c.fails.clone(), no, at)?;
            self.either(yes, no, at)
        };
        let (holds, fails) = (side(yes.holds, no.holds)?, side(yes.fails, no.fails)?);
        Ok(Condition { holds, fails, inexact: c.inexact.or(yes.inexact).or(no.inexact) })
    }

    fn both(&mut self, mut a: Constraints, b: Constraints, at: DomainId) -> Outcome<Constraints> {
        let dims = self.domains[at].dims;
        a.forms.extend(b.forms);
        a.rest = match (a.rest, b.rest) {
            (Some(a), Some(b)) => Some(tidy(widen(a, dims)?.intersect(widen(b, dims)?)?)?),
            (a, b) => a.or(b),
        };
        Ok(a)
    }

    pub fn either(&mut self, a: Constraints, b: Constraints, at: DomainId) -> Outcome<Constraints> {
        if a.is_always() || b.is_never() {
            return Ok(a);
        }
        if b.is_always() || a.is_never() {
            return Ok(b);
        }
        let dims = self.domains[at].dims;
        let all = self.isl.universe(dims)?;
        let union = self.within(all.clone(), &a, dims)?.union(self.within(all, &b, dims)?)?;
        Ok(Constraints { forms: Vec::new(), rest: Some(tidy(union)?) })
    }
}
