//! Integers and addresses as linear expressions.

use dashu_int::ops::BitTest;

use super::linear::{Int, LinExpr, power, reduce, type_range};
use super::{DomainId, Evaluator, Outcome, Window, known};
use crate::ir::{BinaryOp, CastOp, Flags, Op, Value};
use crate::model::Reason;

/// A value that is fixed during a visit becomes a parameter when it has more cases than this.
const MAX_FIXED_SPLITS: usize = 6;
/// Any other is not modelled when it has more than this.
const MAX_SPLITS: usize = 12;
const MAX_HEIGHT: usize = 24;
/// The limits of [`Vars::divisor_bits`](super::vars::Vars::divisor_bits) without counters, and with.
const MAX_FIXED_DIVISOR_BITS: usize = 32;
const MAX_DIVISOR_BITS: usize = 10;
const MAX_COEFFICIENT_BITS: usize = 260;

/// Which number an expression must be for a value's bits.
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

/// An expression for a value, and whether it is the value's signed or unsigned number. That is claimed only
/// where the value is not poison, which is all that a branch or an address needs.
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
    pub fn number(&mut self, value: Value, signed: bool, at: DomainId) -> Outcome<LinExpr> {
        Ok(self.term(value, Reading::exact(signed), at)?.expr)
    }

    /// An expression that equals a value modulo its type's size.
    pub fn low(&mut self, value: Value, at: DomainId) -> Outcome<Term> {
        self.term(value, Reading::Low(self.bits(value)), at)
    }

    pub(super) fn compute_term(
        &mut self,
        v: Value,
        reading: Reading,
        at: DomainId,
    ) -> Outcome<Term> {
        if self.f.ty(v).bits().is_none() {
            return Err(Reason::OpaqueValue.at(v).into());
        }
        let fixed = self.is_invariant(v);
        let term = known(self.evaluate(v, reading, at))?.and_then(|mut term| {
            let vars = &mut self.isl.vars;
            let most = if fixed { MAX_FIXED_SPLITS } else { MAX_SPLITS };
            let counts = vars.level(&term.expr) > 0;
            let divisor_bits = if counts { MAX_DIVISOR_BITS } else { MAX_FIXED_DIVISOR_BITS };
            let plain = vars.is_plain(&term.expr);
            if !plain {
                term.expr = vars.fold_carries(term.expr);
            }
            if !plain
                && (vars.splits(&[&term.expr]).len() > most
                    || vars.height(&term.expr) > MAX_HEIGHT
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
            Err(_) if fixed => {
                let parameter = self.parameter(v);
                self.fit(v, parameter, reading, at)
            }
            term => Ok(term?),
        }
    }

    /// A value that is fixed during a visit, as a variable.
    pub fn parameter(&mut self, value: Value) -> Term {
        let bits = self.bits(value);
        let mut signed = self.signs.is_signed(self.f, value);
        let (mut least, mut most) = type_range(bits, signed);
        if let Some((first, last)) = self.f.range(value) {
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
        Term::new(self.isl.vars.value(value, signed, least, most), signed || both, !signed || both)
    }

    fn evaluate(&mut self, v: Value, reading: Reading, at: DomainId) -> Outcome<Term> {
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
        at: DomainId,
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
                let expr = self.wrap((v, reading), term.expr.clone(), &window, known, at)?;
                let both = (term.signed || term.unsigned) && expr == term.expr;
                Ok(Term::new(expr, signed || both, !signed || both))
            }
        }
    }

    /// Evaluates the operation itself. For an exact reading, its flags allow that.
    fn operation(&mut self, v: Value, reading: Reading, at: DomainId) -> Outcome<Term> {
        let bits = self.bits(v);
        match *self.f.op(v) {
            Op::Const(number) => Ok(Term::number(number, bits, reading)),
            // An execution that depends on it is undefined, so any value will do.
            Op::Undefined => Ok(Term::number(0, bits, reading)),
            Op::Param(_) => self.block_param(v, reading, at),
            Op::Compare(..) => self.truth(v, at),
            Op::Binary(op, ..) if op.reports_overflow() => self.truth(v, at),
            Op::Binary(BinaryOp::And | BinaryOp::Or, ..) if bits == 1 => self.truth(v, at),
            Op::Binary(op, flags, a, b) => self.binary(v, op, flags, [a, b], reading, at),
            Op::Cast(op, flags, x) => self.cast(op, flags, x, reading, at),
            Op::Select(c, yes, no) => {
                let cond = self.condition(c, at)?;
                self.choose_with(&cond, at, |this, arm| {
                    let (value, side) = [(yes, &cond.holds), (no, &cond.fails)][arm];
                    let chosen = this.arm_place(at, side);
                    this.term(value, reading, chosen)
                })
            }
            Op::Abs(flags, x) => {
                let x = self.number(x, true, at)?;
                let expr = x.plus(&self.min_zero(&x, at), &Int::from(-2));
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
        at: DomainId,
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
    fn truth(&mut self, v: Value, at: DomainId) -> Outcome<Term> {
        let cond = self.condition(v, at)?;
        self.choose_with(&cond, at, |_, arm| Ok(Term::exact(LinExpr::number(1 - arm), false)))
    }
}
