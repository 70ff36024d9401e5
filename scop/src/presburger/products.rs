//! Products of variables, and quotients and remainders of parameters.

use smallvec::smallvec;

use super::linear::{Int, LinExpr, Var};
use super::vars::{Factors, VarKind, Vars};

/// A product is multiplied out to at most this many terms. Each may become a derived parameter.
const MAX_TERMS: usize = 32;
/// A term may have this many factors: as many as an array may have dimensions.
const MAX_DEGREE: usize = 8;

impl Vars {
    /// `floor(a / b)` of two functions of the parameters, where `b` is positive.
    pub fn quotient(&mut self, a: &LinExpr, b: &LinExpr) -> LinExpr {
        if let Some(d) = b.as_constant().filter(|d| **d > Int::ZERO) {
            return self.floor(a, d);
        }
        let (a, whole) = Self::less_multiples(a, b);
        if a.terms().first().is_some_and(|term| term.1 < Int::ZERO) {
            return self.quotient(&a.complement(), b).complement() + whole;
        }
        self.compound(VarKind::Quotient(a.clone(), b.clone()), &[&a, b], (None, None)) + whole
    }

    /// `floor(a / b)` for a `b` of either sign. Where `b` divides `a` as a polynomial, as `s` does
    /// `n * s - s`, it needs no parameter.
    pub(super) fn signed_quotient(&mut self, a: &LinExpr, b: &LinExpr) -> LinExpr {
        self.polynomial_quotient(a, b).unwrap_or_else(|| {
            self.compound(VarKind::Quotient(a.clone(), b.clone()), &[a, b], (None, None))
        })
    }

    fn polynomial_quotient(&mut self, a: &LinExpr, b: &LinExpr) -> Option<LinExpr> {
        let (divisor, unit) = b.terms().first()?;
        let mut quotient = LinExpr::default();
        for (var, coefficient) in a.terms() {
            let mut factors = self.factors(*var);
            let wanted = self.factors(*divisor);
            let divides = wanted.iter().all(|factor| {
                factors.iter().position(|own| own == factor).map(|at| factors.remove(at)).is_some()
            });
            if divides {
                quotient = quotient.plus(&self.monomial(factors), &(coefficient / unit));
            }
        }
        (self.product(&quotient, b)? == *a).then_some(quotient)
    }

    /// `a mod b` of two functions of the parameters, where `b` is positive.
    pub fn remainder(&mut self, a: &LinExpr, b: &LinExpr) -> Option<LinExpr> {
        let (a, quotient) = (Self::less_multiples(a, b).0, self.quotient(a, b));
        self.product(&quotient, b)?;
        Some(self.compound(VarKind::Remainder(a.clone(), b.clone()), &[&a, b], (None, None)))
    }

    /// `(a - k * b, k)`, for the number `k` that removes the first term of `b`, or else 0.
    fn less_multiples(a: &LinExpr, b: &LinExpr) -> (LinExpr, Int) {
        let times = b.terms().first().and_then(|(var, unit)| {
            a.coefficient(*var).filter(|c| (*c % unit).is_zero()).map(|c| c / unit)
        });
        let times = times.unwrap_or_default();
        (a.plus(b, &-&times), times)
    }

    /// The factors of a product; any other variable is its own.
    pub fn factors(&self, var: Var) -> Factors {
        match &self[var].kind {
            VarKind::Product(factors) => Factors::from_slice(factors),
            _ => smallvec![var],
        }
    }

    /// The product of variables that are not products.
    pub fn monomial(&mut self, mut factors: Factors) -> LinExpr {
        match factors[..] {
            [] => return LinExpr::number(1),
            [only] => return only.into(),
            _ => factors.sort_unstable(),
        }
        if let Some(known) = self.find(&VarKind::Product(factors.clone())) {
            return known.into();
        }
        let parts: Vec<LinExpr> = factors.iter().map(|&factor| factor.into()).collect();
        let ends = factors.iter().try_fold((Int::ONE, Int::ONE), |(a, b), &factor| {
            let (c, d) = self[factor].interval.clone();
            let (c, d) = c.zip(d)?;
            let corners = [&a * &c, &a * &d, &b * &c, &b * &d];
            corners.iter().min().cloned().zip(corners.iter().max().cloned())
        });
        self.compound(VarKind::Product(factors), &parts.iter().collect::<Vec<_>>(), ends.unzip())
    }

    /// `a * b` multiplied out, unless that is too large to be of use.
    pub fn product(&mut self, a: &LinExpr, b: &LinExpr) -> Option<LinExpr> {
        if a.terms().len() * b.terms().len() > MAX_TERMS {
            return None;
        }
        let mut sum = (a * &b.constant).plus(&b.part(|_| true), &a.constant);
        for (x, c) in a.terms() {
            for (y, d) in b.terms() {
                let factors =
                    Factors::from_iter([*x, *y].into_iter().flat_map(|var| self.factors(var)));
                if factors.len() > MAX_DEGREE {
                    return None;
                }
                sum = sum.plus(&self.monomial(factors), &(c * d));
            }
        }
        Some(sum)
    }
}
