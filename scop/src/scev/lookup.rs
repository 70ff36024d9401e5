//! Addresses that are made from data, as in `table[ids[t] * width + c]`.
//!
//! Each value that is not modelled becomes one more counter, which runs through all that the value
//! can be. The address is then a polynomial in counters like any other, on a domain with more
//! dimensions. This rests on the flags of the arithmetic around the data, and on the data's type,
//! its declared range, or the mask, minimum or remainder that made it.

use rustc_hash::FxHashMap;

use super::offset::index_reading;
use super::value::Term;
use super::{Constraints, DomainId, Evaluator, Outcome, Reading, modelled};
use crate::ir::{BinaryOp, CastOp, Flags, Op, Type, Value};
use crate::presburger::{Int, LinExpr, power, reduce, type_range};
use crate::rejection::Reason;

/// One address may have so many values that are not modelled, and so many that depend on those.
const MAX_CHOICES: usize = 3;
const MAX_VALUES: usize = 48;
/// Data with more possible values than 2 to this power may as well be any number.
const MAX_RANGE_BITS: u32 = 16;

/// Evaluates the values that make up one address.
pub(crate) struct Lookup {
    /// Where the address is used.
    at: DomainId,
    /// The same with a counter for each value that data chooses.
    pub domain: DomainId,
    /// The last value of each of those counters, unless it is too large to say anything.
    pub choices: Vec<Option<LinExpr>>,
    /// Whether nothing but its type bounds one of those values.
    pub relies_on_type: bool,
    known: FxHashMap<(Value, Reading), Term>,
    visited: usize,
}

impl Lookup {
    pub fn new(at: DomainId) -> Self {
        let (choices, relies_on_type, known, visited) = Default::default();
        Self { at, domain: at, choices, relies_on_type, known, visited }
    }

    /// An expression on [`domain`](Self::domain) that equals `value` modulo its type's size, at some
    /// point for each instance.
    pub fn low(&mut self, ev: &mut Evaluator<'_>, value: Value) -> Outcome<Term> {
        self.term(ev, value, Reading::Low(ev.bits(value)))
    }

    fn term(&mut self, ev: &mut Evaluator<'_>, v: Value, reading: Reading) -> Outcome<Term> {
        if let Some(term) = self.known.get(&(v, reading)) {
            return Ok(term.clone());
        }
        let cause = match modelled(ev.term(v, reading, self.at))? {
            Ok(term) => return Ok(term),
            Err(cause) => cause,
        };
        self.visited += 1;
        if self.visited > MAX_VALUES {
            return Err(cause.into());
        }
        let term = match self.operation(ev, v, reading)? {
            Some(term) => term,
            None if matches!(ev.f.ty(v), Type::Int(_)) => self.choice(ev, v, reading)?,
            None => return Err(cause.into()),
        };
        self.known.insert((v, reading), term.clone());
        Ok(term)
    }

    /// `v` from its operands, if it is a sum, a product or an extension that is exact in `reading`.
    fn operation(
        &mut self,
        ev: &mut Evaluator<'_>,
        v: Value,
        reading: Reading,
    ) -> Outcome<Option<Term>> {
        use BinaryOp::{Add, Mul, Or, Shl, Sub};
        Ok(Some(match *ev.f.op(v) {
            Op::Binary(op @ (Add | Sub | Mul | Shl | Or), mut flags, a, b) => {
                let shift = ev.f.constant(b).and_then(|amount| u32::try_from(amount).ok());
                let shift = shift.filter(|&amount| amount < ev.bits(v));
                match op {
                    Or if flags.contains(Flags::DISJOINT) => flags = Flags::NSW | Flags::NUW,
                    Or => return Ok(None),
                    Shl if shift.is_none() => return Ok(None),
                    _ => {}
                }
                if !matches!(reading, Reading::Low(_)) && !flags.contains(reading.flag()) {
                    return Ok(None);
                }
                let (x, y) = (self.term(ev, a, reading)?, self.term(ev, b, reading)?);
                let expr = match (op, shift) {
                    (Shl, Some(amount)) => &x.expr * &power(amount),
                    (Mul, _) => ev.multiply(v, &x.expr, &y.expr)?,
                    (Sub, _) => &x.expr - &y.expr,
                    _ => &x.expr + &y.expr,
                };
                Term::of(expr, flags, &x, &y)
            }
            Op::Cast(CastOp::SExt, _, x) if reading != Reading::Unsigned => {
                Term::exact(self.term(ev, x, Reading::Signed)?.expr, true)
            }
            Op::Cast(CastOp::ZExt, flags, x) => {
                let signed = flags.contains(Flags::NNEG)
                    && matches!(*ev.f.op(x), Op::Binary(_, own, ..) if own.contains(Flags::NSW));
                Term::new(self.term(ev, x, Reading::exact(signed))?.expr, true, true)
            }
            Op::Offset { base, index, scale, flags } if reading == Reading::Low(ev.bits(v)) => {
                let base = self.term(ev, base, reading)?;
                let exact = index_reading(flags, scale, ev.bits(index), ev.bits(v));
                let index = match ev.bits(index) < ev.bits(v) {
                    true => self.term(ev, index, Reading::Signed)?,
                    false => self.low(ev, index)?,
                };
                let exact = base.unsigned && exact.is_some_and(|how| index.is(how));
                Term::new(base.expr.plus(&index.expr, &scale.into()), false, exact)
            }
            _ => return Ok(None),
        }))
    }

    /// A new counter for `v`, shifted to the least value that it can have.
    fn choice(&mut self, ev: &mut Evaluator<'_>, v: Value, reading: Reading) -> Outcome<Term> {
        let scope = ev.domains[self.at].scope.filter(|_| self.choices.len() < MAX_CHOICES);
        let header = scope.ok_or(Reason::DataDependent.at(v))?;
        use BinaryOp::{And, LShr, UMin, URem};
        let signed = match reading {
            Reading::Low(_) if matches!(ev.f.op(v), Op::Binary(And | UMin | URem | LShr, ..)) => {
                false
            }
            Reading::Low(_) => ev.info.is_used_as_signed(v),
            _ => reading == Reading::Signed,
        };
        let (least, most) = self.range(ev, v, signed)?;
        let last = &most - &least;
        let (all, counter) = ev.domains.iterate(self.domain, header);
        let counter = LinExpr::from(counter);
        self.domain = ev.domains.restrict(all, &Constraints::of(&last - &counter));
        let wide = last.as_constant().is_some_and(|last| *last >= power(MAX_RANGE_BITS));
        self.choices.push((!wide).then_some(last));
        let half = power(ev.bits(v) - 1);
        let known = ev.domains.on(&self.at);
        let both = known.is_known_nonneg(&least) && known.is_known_nonneg(&(-&most + (half - 1)));
        Ok(Term::new(&least + &counter, signed || both, !signed || both))
    }

    /// Bounds on the signed or unsigned number of `v`.
    fn range(
        &mut self,
        ev: &mut Evaluator<'_>,
        v: Value,
        signed: bool,
    ) -> Outcome<(LinExpr, LinExpr)> {
        use BinaryOp::{And, LShr, UMin, URem};
        let bits = ev.bits(v);
        let (least, most) = type_range(bits, signed);
        if let Op::Binary(op @ (And | UMin | URem | LShr), _, a, b) = *ev.f.op(v) {
            for limit in [b, a].into_iter().take(if matches!(op, And | UMin) { 2 } else { 1 }) {
                let Ok(limit) = modelled(ev.number(limit, false, self.at))? else { continue };
                let amount = limit.as_constant().and_then(|n| u32::try_from(n).ok());
                let last = match (op, amount) {
                    (LShr, Some(amount)) if amount < bits => {
                        LinExpr::number(power(bits - amount) - 1)
                    }
                    (LShr, _) => continue,
                    (URem, _) => limit - 1,
                    _ => limit,
                };
                if ev.domains.vars().is_plain(&last)
                    && ev.domains.on(&self.at).is_known_nonneg(&(-&last + most.clone()))
                {
                    return Ok((LinExpr::default(), last));
                }
            }
        }
        self.relies_on_type = true;
        let read = |end: i128| reduce(&Int::from(end), bits, signed);
        let declared = ev.f.range(v).map(|(first, last)| (read(first), read(last)));
        let (least, most) = declared.filter(|ends| ends.0 <= ends.1).unwrap_or((least, most));
        Ok((LinExpr::number(least), LinExpr::number(most)))
    }
}
