//! Sparse polynomials with rational coefficients.

use smallvec::SmallVec;

use super::{Int, Linear, Rational, Symbol};
use crate::Result;
use crate::count::meter::Meter;

/// The price of making a term, and of sorting it in among the others.
const TERM: u64 = 120;
/// A term takes the memory of so many numbers.
pub const TERM_SIZE: usize = 5;

/// Pays for `count` new terms, beside the `old` ones of the same sum.
fn make_terms(old: usize, count: usize, meter: &Meter) -> Result<()> {
    meter.has_room((old + count) * TERM_SIZE)?;
    meter.charge(count, TERM)
}

/// A product of powers. Monomials are in lexicographic order, which a common factor does not change.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Monomial(
    /// In descending order: a symbol in the upper half of each word, and its exponent in the lower.
    SmallVec<[u64; 4]>,
);

impl Monomial {
    /// The symbols with their exponents, the last symbol first.
    pub fn powers(&self) -> impl Iterator<Item = (Symbol, usize)> {
        self.0.iter().map(|&word| unpack(word))
    }

    pub fn power(&self, at: usize) -> Option<(Symbol, usize)> {
        self.0.get(at).map(|&word| unpack(word))
    }

    /// All but the first `count` powers.
    pub fn skip(&self, count: usize) -> Monomial {
        Monomial(SmallVec::from_slice(&self.0[count..]))
    }

    pub fn times(&self, symbol: Symbol, exponent: usize) -> Monomial {
        let mut words = SmallVec::from_slice(&self.0);
        let at = self.powers().take_while(|power| power.0 > symbol).count();
        match self.power(at) {
            _ if exponent == 0 => {}
            Some((found, _)) if found == symbol => words[at] += exponent as u64,
            _ => words.insert(at, u64::from(symbol.0) << 32 | exponent as u64),
        }
        Monomial(words)
    }
}

fn unpack(word: u64) -> (Symbol, usize) {
    (Symbol((word >> 32) as u32), word as u32 as usize)
}

pub type Term = (Monomial, Rational);

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Polynomial {
    /// In ascending order of monomials, without zeros.
    terms: Vec<Term>,
}

impl Polynomial {
    /// The sum of the terms. Sorted runs among them are merged.
    pub fn new(mut terms: Vec<Term>) -> Polynomial {
        terms.sort_by(|a, b| a.0.cmp(&b.0));
        terms.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            if same {
                kept.1 = &kept.1 + &next.1;
            }
            same
        });
        terms.retain(|term| !term.1.is_zero());
        Polynomial { terms }
    }

    pub fn one() -> Polynomial {
        Rational::ONE.into()
    }

    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    pub fn into_terms(self) -> Vec<Term> {
        self.terms
    }

    pub fn is_zero(&self) -> bool {
        self.terms.is_empty()
    }

    pub fn as_constant(&self) -> Option<Rational> {
        match self.terms() {
            [] => Some(Rational::ZERO),
            [(monomial, value)] if monomial.0.is_empty() => Some(value.clone()),
            _ => None,
        }
    }

    pub fn involves(&self, symbol: Symbol) -> bool {
        self.terms.iter().any(|term| term.0.powers().any(|power| power.0 == symbol))
    }

    /// In ascending order.
    pub fn symbols(&self) -> Vec<Symbol> {
        let powers = self.terms.iter().flat_map(|term| term.0.powers());
        let mut symbols = Vec::from_iter(powers.map(|power| power.0));
        symbols.sort_unstable();
        symbols.dedup();
        symbols
    }

    pub fn negated(mut self) -> Polynomial {
        self.terms.iter_mut().for_each(|term| term.1 = -&term.1);
        self
    }

    pub fn sum<'a>(
        parts: impl Iterator<Item = &'a Polynomial> + Clone,
        meter: &Meter,
    ) -> Result<Polynomial> {
        let count = parts.clone().map(|part| part.terms.len()).sum();
        make_terms(0, count, meter)?;
        let mut terms = Vec::with_capacity(count);
        parts.for_each(|part| terms.extend_from_slice(&part.terms));
        Ok(Polynomial::new(terms))
    }

    /// Adds the terms of `factor * self` to `terms`.
    pub fn push_scaled(
        &self,
        factor: &Rational,
        terms: &mut Vec<Term>,
        meter: &Meter,
    ) -> Result<()> {
        if !factor.is_zero() {
            make_terms(terms.len(), self.terms.len(), meter)?;
            terms.extend(self.terms.iter().map(|term| (term.0.clone(), &term.1 * factor)));
        }
        Ok(())
    }

    pub fn times(&self, other: &Polynomial, meter: &Meter) -> Result<Polynomial> {
        let mut terms = Vec::new();
        for (monomial, factor) in &other.terms {
            make_terms(terms.len(), self.terms.len(), meter)?;
            terms.extend(self.terms.iter().map(|term| {
                let powers = monomial.powers();
                (powers.fold(term.0.clone(), |all, it| all.times(it.0, it.1)), &term.1 * factor)
            }));
        }
        Ok(Polynomial::new(terms))
    }

    /// The `c_k` of `self = c_0 + c_1 * symbol + c_2 * symbol^2 + ...`.
    pub fn coefficients(self, symbol: Symbol) -> Vec<Polynomial> {
        let mut coefficients = Vec::<Polynomial>::new();
        for (mut monomial, value) in self.terms {
            let at = monomial.powers().position(|power| power.0 == symbol);
            let exponent = at.map_or(0, |at| unpack(monomial.0.remove(at)).1);
            if exponent >= coefficients.len() {
                coefficients.resize_with(exponent + 1, Polynomial::default);
            }
            coefficients[exponent].terms.push((monomial, value));
        }
        coefficients
    }

    /// `c_0 + c_1 * x + c_2 * x^2 + ...`, by Horner's rule.
    pub fn horner(coefficients: &[Polynomial], x: &Linear, meter: &Meter) -> Result<Polynomial> {
        let mut sum = Polynomial::default();
        for coefficient in coefficients.iter().rev() {
            let count = coefficient.terms.len() + sum.terms.len() * (1 + x.terms().len());
            make_terms(0, count, meter)?;
            let mut terms = Vec::with_capacity(count);
            terms.extend_from_slice(&coefficient.terms);
            if !x.constant.is_zero() {
                terms.extend(sum.terms.iter().map(|it| (it.0.clone(), it.1.times(&x.constant))));
            }
            for (symbol, factor) in x.terms() {
                terms.extend(
                    sum.terms.iter().map(|it| (it.0.times(*symbol, 1), it.1.times(factor))),
                );
            }
            sum = Polynomial::new(terms);
        }
        Ok(sum)
    }

    /// Replaces a symbol by `value`, which may mention it.
    pub fn substitute(self, symbol: Symbol, value: &Linear, meter: &Meter) -> Result<Polynomial> {
        match self.involves(symbol) {
            true => Polynomial::horner(&self.coefficients(symbol), value, meter),
            false => Ok(self),
        }
    }

    /// Adds the terms of `c_0 + c_1 * x + c_2 * x^2 + ...` to `terms`, each with one product.
    pub fn push_series(
        mut coefficients: Vec<Rational>,
        x: &Linear,
        terms: &mut Vec<Term>,
        meter: &Meter,
    ) -> Result<()> {
        // Taylor's shift moves the constant of `x` into the coefficients. Without symbols, its first
        // round is Horner's rule and gives the only one that is needed.
        let degree = coefficients.len() - 1;
        let rounds = if x.terms().is_empty() { 1 } else { degree };
        for first in (0..rounds).filter(|_| !x.constant.is_zero()) {
            meter.charge(degree - first, TERM / 2)?;
            for k in (first..degree).rev() {
                coefficients[k] = &coefficients[k] + &coefficients[k + 1].times(&x.constant);
            }
        }
        // Each monomial with its degree, and its coefficient in that power of `x`.
        let mut powers = vec![(Monomial::default(), 0, Int::ONE)];
        for (symbol, factor) in x.terms() {
            // Those that have the symbol once less.
            let mut below = 0..powers.len();
            for exponent in 1..=degree {
                make_terms(terms.len() + powers.len(), below.len(), meter)?;
                let end = below.end;
                for at in below {
                    let (monomial, total, multinomial) = &powers[at];
                    if *total < degree {
                        let next = &(multinomial * factor) * &(total + 1).into();
                        let next = next.div_floor(&exponent.into());
                        powers.push((monomial.times(*symbol, 1), total + 1, next));
                    }
                }
                below = end..powers.len();
            }
        }
        let term = |(monomial, total, multinomial): (_, usize, Int)| {
            (monomial, coefficients[total].times(&multinomial))
        };
        terms.extend(powers.into_iter().map(term));
        Ok(())
    }
}

impl From<Rational> for Polynomial {
    fn from(value: Rational) -> Polynomial {
        Polynomial::new(vec![(Monomial::default(), value)])
    }
}

impl From<&Linear> for Polynomial {
    fn from(form: &Linear) -> Polynomial {
        let term = |it: &(Symbol, Int)| (Monomial::default().times(it.0, 1), it.1.clone().into());
        let constant = (Monomial::default(), form.constant.clone().into());
        Polynomial::new([constant].into_iter().chain(form.terms().iter().map(term)).collect())
    }
}
