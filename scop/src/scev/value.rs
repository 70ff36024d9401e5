//! Integers and addresses as linear expressions.

use dashu_int::ops::BitTest;

use super::domain::{At, Where};
use super::{Evaluator, GuessKey, Outcome, Window, modelled};
use crate::ir::{BinaryOp, CastOp, Flags, Op, Value};
use crate::presburger::{Input, Int, LinExpr, power, reduce, type_range};
use crate::rejection::Reason;

/// An invariant value becomes a parameter when it has more minima and choices than this.
const MAX_INVARIANT_SPLITS: usize = 6;
/// Any other is not modelled when it has more than this. Each can double its pieces.
const MAX_SPLITS: usize = 12;
/// Operations that are not linear may nest this deeply. The prover and the lowering recurse on
/// them.
const MAX_NESTING: usize = 24;
/// The limit of [`Vars::divisor_bits`](crate::presburger::Vars::divisor_bits) without counters.
const MAX_INVARIANT_DIVISOR_BITS: usize = 32;
/// The same with counters, whose floors enter every operation on a domain.
const MAX_DIVISOR_BITS: usize = 10;
/// Enough for the product of two 128-bit numbers, and a sum of a few.
const MAX_COEFFICIENT_BITS: usize = 260;

/// The value that [`Evaluator::parameter`] has made an input.
pub(crate) fn value_of(input: Input) -> Value {
    Value(input.id)
}

/// Which number an expression must be for a value's bits. For the byte `0xff` the signed one is -1
/// and the unsigned one 255, and either will do for `Low(8)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reading {
    Signed,
    Unsigned,
    /// Any number with the same low bits, so many of them. This never needs a wrap.
    Low(u32),
}

impl Reading {
    pub fn exact(signed: bool) -> Self {
        if signed { Self::Signed } else { Self::Unsigned }
    }

    /// The flag that makes an operation exact in this reading.
    pub(super) fn flag(self) -> Flags {
        if self == Self::Signed { Flags::NSW } else { Flags::NUW }
    }
}

/// An expression for a value, and whether it is the value's signed or unsigned number. That is
/// claimed only where the value is not poison, which is all that a branch or an address needs.
#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub expr: LinExpr,
    pub signed: bool,
    pub unsigned: bool,
}

impl Term {
    pub fn new(expr: LinExpr, signed: bool, unsigned: bool) -> Self {
        Self { expr, signed, unsigned }
    }

    pub fn exact(expr: LinExpr, signed: bool) -> Self {
        Self::new(expr, signed, !signed)
    }

    pub fn is(&self, reading: Reading) -> bool {
        match reading {
            Reading::Signed => self.signed,
            Reading::Unsigned => self.unsigned,
            Reading::Low(_) => true,
        }
    }

    /// The result `expr` of an operation with `flags` on `a` and `b`.
    pub(super) fn of(expr: LinExpr, flags: Flags, a: &Self, b: &Self) -> Self {
        let signed = flags.contains(Flags::NSW) && a.signed && b.signed;
        Self::new(expr, signed, flags.contains(Flags::NUW) && a.unsigned && b.unsigned)
    }

    fn number(number: i128, bits: u32, reading: Reading) -> Self {
        let number = Int::from(number);
        let read = match reading {
            Reading::Signed => number.clone(),
            Reading::Unsigned => reduce(&number, bits, false),
            Reading::Low(low) => reduce(&number, low, low > 1),
        };
        let (signed, unsigned) = (read == number, read == reduce(&number, bits, false));
        Self::new(LinExpr::number(read), signed, unsigned)
    }
}

impl Evaluator<'_> {
    /// A value's signed or unsigned number.
    pub fn number(&mut self, value: Value, signed: bool, at: impl Where) -> Outcome<LinExpr> {
        Ok(self.term(value, Reading::exact(signed), at)?.expr)
    }

    /// An expression that equals a value modulo its type's size.
    pub fn low(&mut self, value: Value, at: impl Where) -> Outcome<Term> {
        self.term(value, Reading::Low(self.bits(value)), at)
    }

    /// Evaluates a value that the memo lacks. An invariant one that is not modelled, or too
    /// complex, is taken as a parameter.
    pub(super) fn compute_term(&mut self, v: Value, reading: Reading, at: At<'_>) -> Outcome<Term> {
        if self.f.ty(v).bits().is_none() {
            return Err(Reason::OpaqueValue.at(v).into());
        }
        let invariant = self.invariance.is_invariant(v);
        let term = modelled(self.evaluate(v, reading, at))?.and_then(|mut term| {
            let vars = self.domains.vars_mut();
            let most = if invariant { MAX_INVARIANT_SPLITS } else { MAX_SPLITS };
            let counts = vars.level(&term.expr) > 0;
            let divisor_bits = if counts { MAX_DIVISOR_BITS } else { MAX_INVARIANT_DIVISOR_BITS };
            let plain = vars.is_plain(&term.expr);
            if !plain {
                term.expr = vars.fold_carries(term.expr);
            }
            if !plain
                && (vars.splits(&[&term.expr]).len() > most
                    || vars.height(&term.expr) > MAX_NESTING
                    || vars.divisor_bits(&term.expr) > divisor_bits)
            {
                Err(Reason::TooComplex.at(v))
            } else if term.expr.coefficient_bits().max(term.expr.constant.bit_len())
                > MAX_COEFFICIENT_BITS
            {
                Err(Reason::TooWide.at(v))
            } else {
                Ok(term)
            }
        });
        match term {
            Err(_) if invariant => {
                let parameter = self.parameter(v);
                self.fit(v, parameter, reading, at)
            }
            term => Ok(term?),
        }
    }

    /// An invariant value as a variable, in the reading that its uses and its declared range suit.
    pub fn parameter(&mut self, value: Value) -> Term {
        let bits = self.bits(value);
        let mut signed = self.info.is_used_as_signed(value);
        let (mut least, mut most) = type_range(bits, signed);
        if let Some((first, last)) = self.f.range(value).or_else(|| self.range_of_power(value)) {
            for choice in [signed, !signed] {
                let ends = [first, last].map(|end| reduce(&end.into(), bits, choice));
                if ends[0] <= ends[1] {
                    [least, most] = ends;
                    signed = choice;
                    break;
                }
            }
        }
        let both = least >= Int::ZERO && most < power(bits - 1);
        let (input, name) = (Input { id: value.0, signed }, self.f.value_name(value));
        let var = self.domains.vars_mut().input(input, name, least, most);
        Term::new(var.into(), signed || both, !signed || both)
    }

    /// A value in `reading`. An exact reading starts from the low bits, unless the operation's
    /// flags promise that it is exact on exact operands, as `nsw` does for the signed reading of a
    /// sum.
    fn evaluate(&mut self, v: Value, reading: Reading, at: At<'_>) -> Outcome<Term> {
        let promised = match *self.f.op(v) {
            _ if matches!(reading, Reading::Low(_)) => None,
            Op::Const(_) | Op::Param(_) | Op::Select(..) | Op::Freeze(_) => None,
            Op::Cast(CastOp::Reinterpret, ..) => None,
            Op::Binary(BinaryOp::Or, flags, ..) => Some(flags.contains(Flags::DISJOINT)),
            Op::Binary(_, flags, ..) | Op::Cast(CastOp::Trunc, flags, _) => {
                Some(flags.contains(reading.flag()))
            }
            Op::Offset { flags, .. } => Some(flags != Flags::NONE && reading == Reading::Unsigned),
            _ => Some(false),
        };
        let low = promised.map(|_| self.low(v, at)).transpose()?;
        let term = match low {
            Some(low) if low.is(reading) || promised == Some(false) => low,
            _ => self.operation(v, reading, at)?,
        };
        self.fit(v, term, reading, at)
    }

    /// Makes `term`, which has the bits of `v`, the number that `reading` asks for.
    pub(super) fn fit(
        &mut self,
        v: Value,
        term: Term,
        reading: Reading,
        at: At<'_>,
    ) -> Outcome<Term> {
        let bits = self.bits(v);
        match reading {
            Reading::Low(low) if !term.signed && !term.unsigned => {
                Ok(Term { expr: term.expr.map(|number| reduce(number, low, low > 1)), ..term })
            }
            _ if term.is(reading) => Ok(term),
            _ => {
                let signed = reading == Reading::Signed;
                let known = (term.signed || term.unsigned).then(|| type_range(bits, term.signed));
                let window = Window::of_type(bits, signed);
                let expr =
                    self.wrap(GuessKey::NoWrap(v, reading), term.expr.clone(), &window, known, at)?;
                let both = (term.signed || term.unsigned) && expr == term.expr;
                Ok(Term::new(expr, signed || both, !signed || both))
            }
        }
    }

    /// Evaluates the operation itself. For an exact reading, its flags allow that.
    fn operation(&mut self, v: Value, reading: Reading, at: At<'_>) -> Outcome<Term> {
        let bits = self.bits(v);
        match *self.f.op(v) {
            Op::Const(number) => Ok(Term::number(number, bits, reading)),
            // An execution that depends on it is undefined, so any value will do.
            Op::Undefined => Ok(Term::number(0, bits, reading)),
            Op::Param(_) => self.phi(v, reading, at),
            Op::Compare(..) => self.truth(v, at),
            Op::Binary(op, ..) if op.reports_overflow() => self.truth(v, at),
            Op::Binary(BinaryOp::And | BinaryOp::Or, ..) if bits == 1 => self.truth(v, at),
            Op::Binary(op, flags, a, b) => self.binary(v, op, flags, [a, b], reading, at),
            Op::Cast(op, flags, x) => self.cast(op, flags, x, reading, at),
            Op::Select(c, yes, no) => {
                let cond = self.condition(c, at)?;
                self.choose_with(&cond, at, |this, arm| {
                    let (value, side) = [(yes, &cond.holds), (no, &cond.fails)][arm];
                    let chosen = this.domains.arm(at, side);
                    this.term(value, reading, chosen)
                })
            }
            Op::Abs(flags, x) => {
                let x = self.number(x, true, at)?;
                let expr = x.plus(&self.domains.on(&at).min_zero(&x), &Int::from(-2));
                Ok(Term::new(expr, flags.contains(Flags::NSW), true))
            }
            Op::Freeze(x) => {
                let term = self.term(x, reading, at)?;
                self.see_through_freeze(v, at)?;
                Ok(term)
            }
            Op::Offset { base, .. } => {
                let base = self.term(base, reading, at)?;
                let (offset, exact) = self.offset(v, reading, at)?;
                Ok(Term::new(&base.expr + &offset, false, base.unsigned && exact))
            }
            Op::Load { .. } => Err(Reason::DataDependent.at(v).into()),
            _ => Err(Reason::OpaqueValue.at(v).into()),
        }
    }

    fn cast(
        &mut self,
        op: CastOp,
        flags: Flags,
        x: Value,
        reading: Reading,
        at: At<'_>,
    ) -> Outcome<Term> {
        let enough = matches!(reading, Reading::Low(low) if low <= self.bits(x));
        let nneg = flags.contains(Flags::NNEG);
        match op {
            CastOp::Reinterpret => self.term(x, reading, at),
            CastOp::Trunc => {
                let x = self.term(x, reading, at)?;
                Ok(Term::of(x.expr.clone(), flags, &x, &x))
            }
            CastOp::SExt => {
                let x = self.term(x, if enough { reading } else { Reading::Signed }, at)?;
                Ok(Term::new(x.expr, x.signed, x.signed && x.unsigned))
            }
            CastOp::ZExt => {
                let mut term = if enough { self.term(x, reading, at)? } else { self.low(x, at)? };
                let exact = |term: &Term| term.unsigned || (nneg && term.signed);
                if !enough && !exact(&term) {
                    term = self.term(x, Reading::Unsigned, at)?;
                }
                Ok(Term::new(term.expr.clone(), exact(&term), exact(&term)))
            }
        }
    }

    /// A condition as 0 or 1.
    fn truth(&mut self, v: Value, at: At<'_>) -> Outcome<Term> {
        let cond = self.condition(v, at)?;
        self.choose_with(&cond, at, |_, arm| Ok(Term::exact(LinExpr::number(1 - arm), false)))
    }
}
