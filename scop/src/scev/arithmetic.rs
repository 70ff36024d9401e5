//! Operations on two integers.

use dashu_int::ops::{Abs, BitTest};

use super::domain::At;
use super::value::Term;
use super::wrap::MIN_GUESSED_BITS;
use super::{Evaluator, GuessKey, Outcome, Reading, Window};
use crate::ir::{BinaryOp, Flags, Value};
use crate::presburger::{Int, LinExpr, VarKind, Vars, power, reduce, type_range};
use crate::rejection::Reason;

/// A mask with more runs of set bits than this is not modelled.
const MAX_RUNS: usize = 3;

impl Evaluator<'_> {
    pub(super) fn binary(
        &mut self,
        v: Value,
        op: BinaryOp,
        flags: Flags,
        [a, b]: [Value; 2],
        reading: Reading,
        at: At<'_>,
    ) -> Outcome<Term> {
        use BinaryOp::*;
        let bits = self.bits(a);
        let disjoint = op == Or && flags.contains(Flags::DISJOINT);
        if disjoint || matches!(op, Add | Sub | Mul) || (op == Xor && bits == 1) {
            let (x, y) = (self.term(a, reading, at)?, self.term(b, reading, at)?);
            let (expr, flags) = match op {
                Sub => (&x.expr - &y.expr, flags),
                Mul => (self.multiply(v, &x.expr, &y.expr)?, flags),
                Or => (&x.expr + &y.expr, Flags::NSW | Flags::NUW),
                Xor => (&x.expr + &y.expr, Flags::NONE),
                _ => (&x.expr + &y.expr, flags),
            };
            return Ok(Term::of(expr, flags, &x, &y));
        }
        match op {
            And | Or | Xor => self.bitwise(v, op, [a, b], reading, at),
            Shl | LShr | AShr => {
                let amount = self.number(b, false, at)?;
                if op == Shl
                    && let Some(unit) = self.shift_unit(v, b, &amount, at)?
                {
                    let x = self.term(a, reading, at)?;
                    return Ok(Term::of(self.multiply(v, &x.expr, &unit)?, flags, &x, &x));
                }
                self.by_cases(v, &amount, at, |this, amount| {
                    this.shift(v, op, flags, a, amount, reading, at)
                })
            }
            SDiv | UDiv | SRem | URem => {
                let divisor = self.number(b, matches!(op, SDiv | SRem), at)?;
                if let Some(term) = self.divide_within_periods(op, a, &divisor, at)? {
                    return Ok(term);
                }
                self.by_cases(v, &divisor, at, |this, d| this.divide(v, op, flags, a, d, at))
            }
            _ => {
                let signed = matches!(op, SMin | SMax | SAddSat | SSubSat | SCmp);
                let (x, y) = (self.number(a, signed, at)?, self.number(b, signed, at)?);
                let expr = match op {
                    SMin => self.domains.on(&at).min(&x, &y),
                    UMin => self.domains.on(&at).min_of_naturals(&x, &y),
                    SMax | UMax => self.domains.on(&at).max(&x, &y),
                    SAddSat | UAddSat => self.clamp(&(&x + &y), bits, signed, at),
                    USubSat => self.domains.on(&at).max(&(&x - &y), &LinExpr::default()),
                    SSubSat => self.clamp(&(&x - &y), bits, signed, at),
                    _ => {
                        let (one, difference) = (LinExpr::number(1), &x - &y);
                        let mut known = self.domains.on(&at);
                        let [above, below] =
                            [difference.clone() - 1, difference.complement()].map(|guard| {
                                let guard = known.linearize(&guard).unwrap_or(guard);
                                known.when(&guard, &one)
                            });
                        return Ok(Term::exact(&above - &below, true));
                    }
                };
                Ok(Term::exact(expr, signed))
            }
        }
    }

    fn clamp(&mut self, x: &LinExpr, bits: u32, signed: bool, at: At<'_>) -> LinExpr {
        let (least, most) = type_range(bits, signed);
        let under = self.domains.on(&at).min_zero(&(x.clone() - least));
        let over = self.domains.on(&at).min_zero(&(-x + most));
        &(x - &under) + &over
    }

    /// The guard and the two values of an expression that takes two constant values.
    fn two_valued(&self, expr: &LinExpr) -> Option<(LinExpr, [Int; 2])> {
        let [(var, coefficient)] = expr.terms() else { return None };
        let VarKind::When { guard, x } = &self.domains.vars()[*var].kind else { return None };
        let yes = x.as_constant()? * coefficient + &expr.constant;
        Some((guard.clone(), [yes, expr.constant.clone()]))
    }

    /// Applies an operation that needs a constant to `operand`, which may also choose between two.
    fn by_cases(
        &mut self,
        v: Value,
        operand: &LinExpr,
        at: At<'_>,
        mut apply: impl FnMut(&mut Self, &Int) -> Outcome<Term>,
    ) -> Outcome<Term> {
        if let Some(number) = operand.as_constant() {
            return apply(self, number);
        }
        let (guard, values) = self.two_valued(operand).ok_or(Reason::NonAffine.at(v))?;
        let cond = self.sign_test(v, guard, at)?;
        self.choose_with(&cond, at, |this, arm| apply(this, &values[arm]))
    }

    pub(super) fn multiply(&mut self, v: Value, x: &LinExpr, y: &LinExpr) -> Outcome<LinExpr> {
        for (x, y) in [(x, y), (y, x)] {
            if let Some(factor) = y.as_constant() {
                return Ok(x * factor);
            }
        }
        for (x, y) in [(x, y), (y, x)] {
            if let Some((guard, [yes, no])) = self.two_valued(y) {
                return Ok(self.domains.vars_mut().when(&guard, &(x * &(yes - &no))).plus(x, &no));
            }
        }
        Ok(self.domains.vars_mut().product(x, y).ok_or(Reason::NonAffine.at(v))?)
    }

    #[expect(clippy::too_many_arguments, reason = "an instruction's parts and a request")]
    fn shift(
        &mut self,
        v: Value,
        op: BinaryOp,
        flags: Flags,
        a: Value,
        amount: &Int,
        reading: Reading,
        at: At<'_>,
    ) -> Outcome<Term> {
        let amount = u32::try_from(amount).ok().filter(|&amount| amount < self.bits(a));
        let amount = amount.ok_or(Reason::OpaqueValue.at(v))?;
        if op == BinaryOp::Shl {
            let reading = match reading {
                Reading::Low(low) if low <= amount => {
                    return Ok(Term::new(LinExpr::default(), false, false));
                }
                _ => reading,
            };
            let x = self.term(a, reading, at)?;
            return Ok(Term::of(&x.expr * &power(amount), flags, &x, &x));
        }
        let signed = op == BinaryOp::AShr;
        if let Some(term) = self.shift_pair(v, a, amount, signed, at)? {
            return Ok(term);
        }
        let x = self.number(a, signed, at)?;
        Ok(Term::new(self.domains.on(&at).floor(&x, &power(amount)), signed || amount > 0, !signed))
    }

    /// The right shift `v` of `a`, if it undoes a left shift. `(x << 32) >> 32` is how an optimiser
    /// extends the low half of `x`.
    fn shift_pair(
        &mut self,
        v: Value,
        a: Value,
        amount: u32,
        signed: bool,
        at: At<'_>,
    ) -> Outcome<Option<Term>> {
        let low = self.low(a, at)?;
        let (whole, rest) = Vars::divide(&low.expr, &power(amount));
        if amount == 0 || low.is(Reading::exact(signed)) || !rest.is_zero() {
            return Ok(None);
        }
        let window = Window::of_type(self.bits(a) - amount, signed);
        let expr = self.wrap(GuessKey::ShiftPair(v), whole, &window, None, at)?;
        Ok(Some(Term::new(expr, true, !signed)))
    }

    fn divide(
        &mut self,
        v: Value,
        op: BinaryOp,
        flags: Flags,
        a: Value,
        divisor: &Int,
        at: At<'_>,
    ) -> Outcome<Term> {
        if divisor.is_zero() {
            return Err(Reason::OpaqueValue.at(v).into());
        }
        let signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
        let (x, size) = (self.number(a, signed, at)?, divisor.abs());
        let down = self.domains.on(&at).floor(&x, &size);
        let exact = flags.contains(Flags::EXACT) && op == BinaryOp::SDiv;
        let quotient = if !signed || exact || self.domains.proves(at, &x)? {
            down
        } else {
            let up = self.domains.on(&at).floor(&(x.clone() + (&size - 1)), &size);
            &up + &self.domains.on(&at).when(&x, &(&down - &up))
        };
        let half = power(self.bits(a) - 1);
        Ok(match op {
            BinaryOp::SDiv => Term::exact(&quotient * &divisor.signum(), true),
            BinaryOp::UDiv => Term::new(quotient, !size.is_one(), true),
            _ => Term::new(x.plus(&quotient, &-&size), signed || size <= half, !signed),
        })
    }

    /// With a constant `c`: `x | c = x + c - (x & c)` and `x ^ c = x + c - 2 (x & c)`.
    fn bitwise(
        &mut self,
        v: Value,
        op: BinaryOp,
        [mut a, mut b]: [Value; 2],
        reading: Reading,
        at: At<'_>,
    ) -> Outcome<Term> {
        let bits = self.bits(v);
        let varies = |value| self.f.constant(value).is_none();
        if reading == Reading::Low(1) && varies(a) && varies(b) {
            return self.lowest_bit(op, [a, b], at);
        }
        if op == BinaryOp::And && self.f.constant(b) == Some(1) {
            let x = self.term(a, Reading::Low(1), at)?.expr;
            return Ok(Term::new(self.domains.on(&at).modulo(&x, &Int::from(2)), true, true));
        }
        let mut mask = self.low(b, at)?.expr;
        if mask.as_constant().is_none() {
            let other = self.low(a, at)?.expr;
            if other.as_constant().is_some() || self.two_valued(&mask).is_none() {
                (a, b, mask) = (b, a, other);
            }
        }
        if op == BinaryOp::And && mask.as_constant().is_none() {
            for (bit, other) in [(a, b), (b, a)] {
                let bit = self.low(bit, at)?.expr;
                if self.domains.on(&at).is_known_nonneg(&bit)
                    && self.domains.on(&at).is_known_nonneg(&(-&bit + 1))
                {
                    let other = self.term(other, Reading::Low(1), at)?.expr;
                    let other = self.domains.on(&at).modulo(&other, &Int::from(2));
                    return Ok(Term::new(
                        self.domains.on(&at).when(&(bit - 1), &other),
                        true,
                        true,
                    ));
                }
            }
        }
        if a == b && op != BinaryOp::Xor {
            return self.term(a, reading, at);
        }
        let low = if let Reading::Low(low) = reading { low } else { bits };
        self.by_cases(v, &mask, at, |this, mask| {
            let mask = reduce(mask, low, true);
            let x = this.term(a, Reading::Low(low), at)?;
            let common = this.mask(v, a, &mask, low, at)?;
            let expr = match op {
                BinaryOp::And => common,
                BinaryOp::Or => &x.expr - &common + mask.clone(),
                _ => x.expr.plus(&common, &Int::from(-2)) + mask.clone(),
            };
            // Bitwise operations on two numbers of a range of 2^k stay in it.
            let positive = mask >= Int::ZERO;
            let small = positive && op == BinaryOp::And;
            let whole = low == bits;
            let unsigned = small || (x.unsigned && (positive || op == BinaryOp::And));
            Ok(Term::new(expr, whole && (small || x.signed), whole && unsigned))
        })
    }

    /// An expression with the lowest bit of an operation on two variables.
    fn lowest_bit(&mut self, op: BinaryOp, [a, b]: [Value; 2], at: At<'_>) -> Outcome<Term> {
        let (x, y) =
            (self.term(a, Reading::Low(1), at)?.expr, self.term(b, Reading::Low(1), at)?.expr);
        let sum = &x + &y;
        if op == BinaryOp::Xor {
            return Ok(Term::new(sum, false, false));
        }
        let odd = self.domains.on(&at).modulo(&x, &Int::from(2)) - 1;
        let both = self.domains.on(&at).when(&odd, &y);
        Ok(Term::new(if op == BinaryOp::And { both } else { &sum - &both }, false, false))
    }

    /// `x & mask` in unbounded two's complement, where `x` is the low reading of `a`. For the mask
    /// `0b1100` it is `x mod 16 - x mod 4`.
    fn mask(&mut self, v: Value, a: Value, mask: &Int, low: u32, at: At<'_>) -> Outcome<LinExpr> {
        let bit = |position: u32| mask.bit(position as usize);
        // Each change between clear and set bits adds or takes away the bits below it.
        let changes: Vec<u32> = (1..low).filter(|&p| bit(p) != bit(p - 1)).collect();
        if changes.len() > 2 * MAX_RUNS {
            return Err(Reason::NonAffine.at(v).into());
        }
        let x = self.term(a, Reading::Low(low), at)?.expr;
        let mut sum = if *mask < Int::ZERO { x } else { LinExpr::default() };
        for position in changes {
            let x = self.term(a, Reading::Low(position), at)?.expr;
            // `x & 0xffff_fffc` cuts a number short, which is a wrap. `x & (1 << 40)` tests a flag,
            // and must not be assumed to be 0.
            let cuts = (0..MIN_GUESSED_BITS).any(bit) && !(position..low).any(bit);
            let is_flag = !cuts && self.policy.assumes_no_wrap(position);
            let below = if position < MIN_GUESSED_BITS || is_flag {
                self.domains.on(&at).modulo(&x, &power(position))
            } else {
                let window = Window::of_type(position, false);
                self.wrap(GuessKey::Mask(v, position), x, &window, None, at)?
            };
            sum = if bit(position) { &sum - &below } else { &sum + &below };
        }
        Ok(sum)
    }
}
