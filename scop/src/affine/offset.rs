//! Address arithmetic.
//!
//! An offset's flags are trusted as far as counters go. Parameters so large that an offset would
//! overflow by them alone are assumed away instead. Programs do expression such addresses, and machines
//! wrap them, whatever the flags say.

use dashu_int::ops::BitTest;
use isl_safe::Set;

use super::linear::{Int, LinExpr, Var, power};
use super::{DomainId, Evaluator, Outcome, Reading, VarKind};
use crate::ir::{Flags, Op, Type, Value};
use crate::model::Reason;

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
        at: DomainId,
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
            self.keep_small(&bytes, self.bits(v), at);
        }
        Ok((bytes, exact))
    }

    /// Limits the parameters in an offset from an address of `bits` bits, unless it is small anyway.
    pub(super) fn keep_small(&mut self, bytes: &LinExpr, bits: u32, at: DomainId) {
        let mut limits = Vec::new();
        self.limits(bytes, bits.saturating_sub(2) as usize, &mut limits);
        let small = limits.is_empty()
            || (self.is_known_nonneg(at, &(bytes.clone() + power(bits.saturating_sub(2))))
                && self.is_known_nonneg(at, &(bytes.complement() + power(bits - 1))));
        if !small {
            self.limited.append(&mut limits);
        }
    }

    /// Lists each parameter that can take `expr` past `bits` bits, with the bits that it may have.
    fn limits(&mut self, expr: &LinExpr, bits: usize, limits: &mut Vec<(Var, usize)>) {
        for (var, coefficient) in expr.terms() {
            let (info, bits) = (&self.isl.vars[*var], bits.saturating_sub(coefficient.bit_len()));
            let fits = |end: &Option<Int>| end.as_ref().is_some_and(|end| end.bit_len() <= bits);
            match &info.kind.clone() {
                _ if fits(&info.interval.0) && fits(&info.interval.1) => {}
                // Narrow addresses leave so little room that a limit would take ordinary values.
                VarKind::Value(value, _)
                    if bits >= 16 && matches!(self.f.ty(*value), Type::Int(_)) =>
                {
                    limits.push((*var, bits));
                }
                VarKind::Floor(x, d) => self.limits(x, bits + d.bit_len() - 1, limits),
                VarKind::MinZero(x)
                | VarKind::When { x, .. }
                | VarKind::Quotient(x, _)
                | VarKind::Remainder(_, x) => self.limits(x, bits, limits),
                // The product is limited as a whole. For each factor to have a share of the bits
                // would leave out a matrix of 2 by 2^31.
                VarKind::Product(_) if info.level == 0 && bits >= 16 => limits.push((*var, bits)),
                VarKind::Product(factors) if info.level > 0 => {
                    let fixed = factors.iter().filter(|&&factor| self.isl.vars[factor].level == 0);
                    let fixed = fixed.copied().collect();
                    let fixed = self.isl.vars.monomial(fixed);
                    self.limits(&fixed, bits + 1, limits);
                    for &factor in factors {
                        if self.isl.vars[factor].level > 0 {
                            self.limits(&factor.into(), bits + 1, limits);
                        }
                    }
                }
                VarKind::Piecewise(index) => {
                    for var in self.isl.parameters_of(*index).collect::<Vec<_>>() {
                        self.limits(&var.into(), bits, limits);
                    }
                }
                _ => {}
            }
        }
    }

    /// The parameter values within the limits set since the last call. With `by_factors`, a product
    /// is also within its limit if each factor has an equal share of the bits: that adds no run, but
    /// ISL does not know it.
    pub fn take_limits(&mut self, by_factors: bool) -> Outcome<Set> {
        let (whole, mut shared) = (std::mem::take(&mut self.limited), Vec::new());
        for &(var, bits) in &whole {
            match &self.isl.vars.factors(var)[..] {
                factors @ [_, _, ..] if by_factors => {
                    let share = bits / factors.len() + 1;
                    factors
                        .iter()
                        .for_each(|&factor| self.limits(&factor.into(), share, &mut shared));
                }
                _ => shared.push((var, bits)),
            }
        }
        if shared == whole {
            return self.within_limits(whole);
        }
        Ok(self.within_limits(shared)?.union(self.within_limits(whole)?)?)
    }

    fn within_limits(&mut self, mut limits: Vec<(Var, usize)>) -> Outcome<Set> {
        limits.sort_unstable();
        limits.dedup_by_key(|limit| limit.0);
        let sides = limits.into_iter().flat_map(|(var, bits)| {
            [LinExpr::from(var), -&LinExpr::from(var)].map(|side| side + power(bits as u32))
        });
        let vars = &self.isl.vars;
        let forms: Vec<LinExpr> =
            sides.filter(|form| vars.least(form).is_none_or(|n| n < Int::ZERO)).collect();
        let (all, wide) = (self.isl.universe(0)?, self.isl.wide);
        let within = self.isl.constrain(all, &forms, 0)?.params()?;
        self.isl.wide = wide;
        Ok(within)
    }
}
