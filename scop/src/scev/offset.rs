//! Address arithmetic.
//!
//! An offset's flags are trusted as far as counters go. Parameters so large that an offset would
//! overflow by them alone are assumed away instead: for `p + n` with 4-byte elements, those beyond
//! `|n| <= 2^59`. Programs do compute such addresses, and machines wrap them, whatever the flags
//! say.

use dashu_int::ops::BitTest;
use isl_safe::Set;

use super::domain::At;
use super::{Evaluator, Outcome, Reading, value_of};
use crate::ir::{Flags, Op, Type, Value};
use crate::presburger::{Int, LinExpr, Var, VarKind, power};
use crate::rejection::Reason;

/// No parameter is limited to fewer bits. Narrow addresses leave so little room that a limit would
/// take ordinary values.
const MIN_LIMIT_BITS: usize = 16;

/// The assumption that `-2^bits <= var <= 2^bits`, for a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Limit {
    var: Var,
    bits: usize,
}

/// How to read an offset's index so that adding it to the unsigned address is exact, if its flags
/// promise that.
pub(super) fn index_reading(flags: Flags, scale: i64, index: u32, address: u32) -> Option<Reading> {
    if flags.contains(Flags::NSW) && index <= address {
        Some(Reading::Signed)
    } else {
        (flags.contains(Flags::NUW) && index == address && scale >= 0).then_some(Reading::Unsigned)
    }
}

impl Evaluator<'_> {
    /// The bytes that an [`Op::Offset`] adds, and whether adding them does not wrap.
    pub(super) fn offset(
        &mut self,
        v: Value,
        reading: Reading,
        at: At<'_>,
    ) -> Outcome<(LinExpr, bool)> {
        let Op::Offset { index, scale, flags, .. } = *self.f.op(v) else {
            return Err(Reason::OpaqueValue.at(v).into());
        };
        let exact = index_reading(flags, scale, self.bits(index), self.bits(v));
        let index = match (reading, exact) {
            (Reading::Low(low), _) if low <= self.bits(index) => self.term(index, reading, at)?,
            (Reading::Unsigned, Some(exact)) => self.term(index, exact, at)?,
            (Reading::Unsigned, None) if self.bits(index) >= self.bits(v) => self.low(index, at)?,
            _ => self.term(index, Reading::Signed, at)?,
        };
        let (bytes, exact) =
            (&index.expr * &Int::from(scale), exact.is_some_and(|how| index.is(how)));
        if exact {
            self.keep_small(&bytes, self.bits(v), at)?;
        }
        Ok((bytes, exact))
    }

    /// Limits the parameters in an offset from an address of `bits` bits, unless it is small
    /// anyway.
    pub(super) fn keep_small(&mut self, bytes: &LinExpr, bits: u32, at: At<'_>) -> Outcome<()> {
        let mut limits = Vec::new();
        self.limits(bytes, bits.saturating_sub(2) as usize, &mut limits)?;
        let small = limits.is_empty()
            || (self
                .domains
                .on(&at)
                .is_known_nonneg(&(bytes.clone() + power(bits.saturating_sub(2))))
                && self.domains.on(&at).is_known_nonneg(&(bytes.complement() + power(bits - 1))));
        if !small {
            self.obligations.limits.append(&mut limits);
        }
        Ok(())
    }

    /// Lists each parameter that can take `expr` past `bits` bits, with the bits that it may have.
    fn limits(&mut self, expr: &LinExpr, bits: usize, limits: &mut Vec<Limit>) -> Outcome<()> {
        for (var, coefficient) in expr.terms() {
            let (info, bits) =
                (&self.domains.vars()[*var], bits.saturating_sub(coefficient.bit_len()));
            let fits = |end: &Option<Int>| end.as_ref().is_some_and(|end| end.bit_len() <= bits);
            match &info.kind.clone() {
                _ if fits(&info.interval.0) && fits(&info.interval.1) => {}
                VarKind::Input(input)
                    if bits >= MIN_LIMIT_BITS
                        && matches!(self.f.ty(value_of(*input)), Type::Int(_)) =>
                {
                    limits.push(Limit { var: *var, bits });
                }
                VarKind::Floor(x, d) => self.limits(x, bits + d.bit_len() - 1, limits)?,
                VarKind::MinZero(x)
                | VarKind::When { x, .. }
                | VarKind::Quotient(x, _)
                | VarKind::Remainder(_, x) => self.limits(x, bits, limits)?,
                // The product is limited as a whole. For each factor to have a share of the bits
                // would leave out a matrix of 2 by 2^31.
                VarKind::Product(_) if info.level == 0 && bits >= MIN_LIMIT_BITS => {
                    limits.push(Limit { var: *var, bits })
                }
                VarKind::Product(factors) if info.level > 0 => {
                    let fixed =
                        factors.iter().filter(|&&factor| self.domains.vars()[factor].level == 0);
                    let fixed = fixed.copied().collect();
                    let fixed = self.domains.vars_mut().monomial(fixed);
                    self.limits(&fixed, bits + 1, limits)?;
                    for &factor in factors {
                        if self.domains.vars()[factor].level > 0 {
                            self.limits(&factor.into(), bits + 1, limits)?;
                        }
                    }
                }
                VarKind::Piecewise(index) => {
                    let function = self.domains.vars().function(*index);
                    for var in self.domains.symbols().parameters_of(function)? {
                        self.limits(&var.into(), bits, limits)?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The parameter values within the limits. With `by_factors`, a product is also within its
    /// limit if each factor has an equal share of the bits. That adds no run, but to ISL `n * m` is
    /// just another parameter, so it could not tell.
    pub fn within_limits(&mut self, whole: &[Limit], by_factors: bool) -> Outcome<Set> {
        let mut shared = Vec::new();
        for &Limit { var, bits } in whole {
            match &self.domains.vars().factors(var)[..] {
                factors @ [_, _, ..] if by_factors => {
                    let share = bits / factors.len() + 1;
                    for &factor in factors {
                        self.limits(&factor.into(), share, &mut shared)?;
                    }
                }
                _ => shared.push(Limit { var, bits }),
            }
        }
        if shared == whole {
            return self.box_of(whole.to_vec());
        }
        Ok(self.box_of(shared)?.union(self.box_of(whole.to_vec())?)?)
    }

    fn box_of(&mut self, mut limits: Vec<Limit>) -> Outcome<Set> {
        limits.sort_unstable();
        limits.dedup_by_key(|limit| limit.var);
        let sides = limits.into_iter().flat_map(|Limit { var, bits }| {
            [LinExpr::from(var), -&LinExpr::from(var)].map(|side| side + power(bits as u32))
        });
        let vars = self.domains.vars();
        let nonneg: Vec<LinExpr> =
            sides.filter(|side| vars.least(side).is_none_or(|n| n < Int::ZERO)).collect();
        let all = self.domains.universe(0)?;
        Ok(self.domains.isl_for_query().constrain(all, &nonneg, 0)?.params()?)
    }
}
