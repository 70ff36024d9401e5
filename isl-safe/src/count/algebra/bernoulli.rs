//! Bernoulli's numbers, and with them the sum of a polynomial over a range.

use super::{Int, Linear, Polynomial, Rational, Symbol};
use crate::Result;
use crate::count::meter::Meter;

/// The coefficients of `t / (e^t - 1) = 1 - t/2 + t^2/12 - t^4/720 + ...`, which are `B_k / k!`.
#[derive(Default)]
pub struct Bernoulli(Vec<Rational>);

impl Bernoulli {
    /// The coefficients up to that of `t^degree`.
    pub fn series(&mut self, degree: usize, meter: &Meter) -> Result<&[Rational]> {
        for k in self.0.len()..=degree {
            // The product with (e^t - 1) / t = 1 + t/2! + t^2/3! + ... is 1. By Horner's rule:
            let mut sum = Rational::ZERO;
            for j in (0..k).filter(|_| k == 1 || k % 2 == 0) {
                meter.charge(1, Rational::STEP)?;
                sum = (&sum + &self.0[j]).over(&(k - j + 1).into());
            }
            self.0.push(if k == 0 { Rational::ONE } else { -&sum });
        }
        Ok(&self.0[..=degree])
    }

    /// The sum of `weight` over `lower <= x <= upper`. It is right wherever `lower <= upper + 1`.
    pub fn sum(
        &mut self,
        weight: Polynomial,
        x: Symbol,
        [lower, upper]: [Linear; 2],
        meter: &Meter,
    ) -> Result<Polynomial> {
        let end = upper.plus(&Int::ONE);
        if !weight.involves(x) {
            return weight.times(&(&end.add(&Int::MINUS_ONE, &lower)).into(), meter);
        }
        // The F with F(x + 1) - F(x) = weight(x). For x^k, its x^j has B_(k+1-j) / (k+1-j)! * k! / j!.
        let coefficients = weight.coefficients(x);
        let series = self.series(coefficients.len() - 1, meter)?;
        let mut antidifference = vec![Vec::new(); coefficients.len() + 1];
        for (k, coefficient) in coefficients.iter().enumerate().filter(|it| !it.1.is_zero()) {
            let mut factorials = Rational::ONE.over(&(k + 1).into());
            for j in (1..=k + 1).rev() {
                let factor = &series[k + 1 - j] * &factorials;
                coefficient.push_scaled(&factor, &mut antidifference[j], meter)?;
                factorials = factorials.times(&j.into());
            }
        }
        let antidifference = Vec::from_iter(antidifference.into_iter().map(Polynomial::new));
        let mut terms = Polynomial::horner(&antidifference, &end, meter)?.into_terms();
        terms.extend(Polynomial::horner(&antidifference, &lower, meter)?.negated().into_terms());
        Ok(Polynomial::new(terms))
    }
}
