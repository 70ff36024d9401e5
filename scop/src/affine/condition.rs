//! Conditions as sets, in three-valued logic.

use super::linear::{Lin, type_range};
use super::merged::MAX_MERGED;
use super::{Evaluator, Outcome, PlaceId, Reading, Side, Window, known, tidy, widen};
use crate::ir::{BinaryOp, Flags, Op, Predicate, Value};
use crate::model::{Cause, Reason};

/// Where a condition may hold and where it may fail. Without a doubt, the two are complements.
#[derive(Clone, Debug)]
pub(crate) struct Cond {
    pub holds: Side,
    pub fails: Side,
    pub doubt: Option<Cause>,
}

impl Cond {
    pub fn constant(holds: bool) -> Self {
        let cond = Self { holds: Side::default(), fails: Side::never(), doubt: None };
        if holds { cond } else { cond.not() }
    }

    pub fn unknown(cause: Cause) -> Self {
        Self { holds: Side::default(), fails: Side::default(), doubt: Some(cause) }
    }

    /// `form >= 0`, for an affine form.
    pub fn of(form: Lin) -> Self {
        Self { fails: Side::of(form.complement()), holds: Side::of(form), doubt: None }
    }

    pub fn not(self) -> Self {
        Self { holds: self.fails, fails: self.holds, doubt: self.doubt }
    }

    /// Itself if `positive`, and otherwise its negation.
    pub fn towards(self, positive: bool) -> Self {
        if positive { self } else { self.not() }
    }
}

impl Evaluator<'_> {
    pub(super) fn compute_condition(&mut self, v: Value, at: PlaceId) -> Outcome<Cond> {
        let cond = known(self.logic(v, at))?.unwrap_or_else(Cond::unknown);
        if cond.doubt.is_some() && self.is_fixed(v) {
            let parameter = self.parameter(v);
            let bit = self.fit(v, parameter, Reading::Unsigned, at)?;
            return self.sign_test(v, bit.lin - 1, at);
        }
        Ok(cond)
    }

    fn logic(&mut self, v: Value, at: PlaceId) -> Outcome<Cond> {
        match *self.f.op(v) {
            Op::Const(number) => Ok(Cond::constant(number != 0)),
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

    /// `lin >= 0`, on behalf of `v`.
    pub fn sign_test(&mut self, v: Value, lin: Lin, at: PlaceId) -> Outcome<Cond> {
        let Some(lin) = self.linearize(&lin, at) else {
            return self.sign_test_in_parts(v, lin, at);
        };
        Ok(if self.shows(at, &lin) {
            Cond::constant(true)
        } else if self.shows(at, &lin.complement()) {
            Cond::constant(false)
        } else {
            Cond::of(lin)
        })
    }

    /// The same for a minimum or a maximum of forms with a stride.
    fn sign_test_in_parts(&mut self, v: Value, lin: Lin, at: PlaceId) -> Outcome<Cond> {
        for (lin, positive) in [(lin.clone(), true), (lin.complement(), false)] {
            let mut parts = Vec::new();
            self.isl.vars.expand(lin, &mut parts);
            let parts: Option<Vec<_>> = parts.iter().map(|part| self.linearize(part, at)).collect();
            let Some(parts) = parts else { continue };
            let mut all = Cond::constant(true);
            for part in parts {
                let part = self.sign_test(v, part, at)?;
                all = self.and(all, part, at)?;
            }
            return Ok(all.towards(positive));
        }
        Err(Reason::NonAffine.at(v).into())
    }

    /// `lin == 0`, on behalf of `v`.
    pub fn zero_test(&mut self, v: Value, lin: Lin, at: PlaceId) -> Outcome<Cond> {
        let (below, above) = (self.sign_test(v, -&lin, at)?, self.sign_test(v, lin, at)?);
        self.and(above, below, at)
    }

    /// A form for `a - b`, and whether it is 0 exactly where they are equal. Otherwise they are
    /// equal where it is a multiple of the type's size.
    pub fn difference(&mut self, [a, b]: [Value; 2], at: PlaceId) -> Outcome<(Lin, bool)> {
        let (mut x, mut y) = (self.low(a, at)?, self.low(b, at)?);
        if y.lin.as_constant().is_some() && x.unsigned && !x.signed {
            y = self.term(b, Reading::Unsigned, at)?;
        } else if x.lin.as_constant().is_some() && y.unsigned && !y.signed {
            x = self.term(a, Reading::Unsigned, at)?;
        }
        Ok((&x.lin - &y.lin, (x.signed && y.signed) || (x.unsigned && y.unsigned)))
    }

    /// A comparison, on behalf of `v`.
    pub fn compare(
        &mut self,
        v: Value,
        predicate: Predicate,
        flags: Flags,
        [a, b]: [Value; 2],
        at: PlaceId,
    ) -> Outcome<Cond> {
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
        at: PlaceId,
    ) -> Outcome<Cond> {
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

    pub fn and(&mut self, a: Cond, b: Cond, at: PlaceId) -> Outcome<Cond> {
        if a.holds.is_never() || b.fails.is_never() {
            return Ok(a);
        }
        if b.holds.is_never() || a.fails.is_never() {
            return Ok(b);
        }
        let fails = self.either(a.fails, b.fails, at)?;
        Ok(Cond { holds: self.both(a.holds, b.holds, at)?, fails, doubt: a.doubt.or(b.doubt) })
    }

    pub fn or(&mut self, a: Cond, b: Cond, at: PlaceId) -> Outcome<Cond> {
        Ok(self.and(a.not(), b.not(), at)?.not())
    }

    /// `yes` where `c` holds and `no` where it fails.
    pub(super) fn pick(&mut self, c: Cond, yes: Cond, no: Cond, at: PlaceId) -> Outcome<Cond> {
        for (c, constant, other) in [(&c, &yes, &no), (&c.clone().not(), &no, &yes)] {
            if c.fails.is_never() {
                return Ok(constant.clone());
            } else if constant.fails.is_never() {
                return self.or(c.clone(), other.clone(), at);
            } else if constant.holds.is_never() {
                return self.and(c.clone().not(), other.clone(), at);
            }
        }
        let mut side = |yes: Side, no: Side| {
            let yes = self.both(c.holds.clone(), yes, at)?;
            let no = self.both(c.fails.clone(), no, at)?;
            self.either(yes, no, at)
        };
        let (holds, fails) = (side(yes.holds, no.holds)?, side(yes.fails, no.fails)?);
        Ok(Cond { holds, fails, doubt: c.doubt.or(yes.doubt).or(no.doubt) })
    }

    fn both(&mut self, mut a: Side, b: Side, at: PlaceId) -> Outcome<Side> {
        let dims = self.places[at].dims;
        a.forms.extend(b.forms);
        a.rest = match (a.rest, b.rest) {
            (Some(a), Some(b)) => Some(tidy(widen(a, dims)?.intersect(widen(b, dims)?)?)?),
            (a, b) => a.or(b),
        };
        Ok(a)
    }

    pub fn either(&mut self, a: Side, b: Side, at: PlaceId) -> Outcome<Side> {
        if a.is_always() || b.is_never() {
            return Ok(a);
        }
        if b.is_always() || a.is_never() {
            return Ok(b);
        }
        let dims = self.places[at].dims;
        let all = self.isl.universe(dims)?;
        let union = self.within(all.clone(), &a, dims)?.union(self.within(all, &b, dims)?)?;
        Ok(Side { forms: Vec::new(), rest: Some(tidy(union)?) })
    }
}
