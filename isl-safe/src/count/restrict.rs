//! Shorter forms of a quasi-polynomial, from its domain and from the parity of remainders.

use super::algebra::{Floor, Int, Linear, Monomial, Polynomial, Rational, Symbol, least_term};
use super::polyhedra::System;
use super::summand::Tools;
use crate::Result;

/// Nobody reads a polynomial with more terms than this, so it is left as it is.
pub(super) const READABLE: usize = 64;

/// `symbol = value / denominator`.
struct Solved {
    symbol: Symbol,
    value: Linear,
    denominator: Int,
}

/// A domain, with each of its equalities solved for a symbol that the later ones lack.
pub(super) struct Restriction {
    domain: System,
    equalities: Vec<Solved>,
}

impl Restriction {
    pub fn new(domain: System, tools: &mut Tools) -> Restriction {
        let mut equalities = Vec::<Solved>::new();
        for at in domain.equalities() {
            let row = domain.rows()[at].clone();
            let row = equalities.iter().fold(row, |row, solved| solved.scaled(&row, tools));
            // A floor may depend on the symbols before it, so only the last can be solved for.
            let last = row.terms().last().filter(|term| tools.floors.get(term.0).is_some());
            if let Some((symbol, a)) = last.or_else(|| least_term(row.terms())) {
                let value = row.without(*symbol).map(|it| it.negated_if(a.is_positive()));
                equalities.push(Solved { symbol: *symbol, value, denominator: a.abs() });
            }
        }
        Restriction { domain, equalities }
    }

    pub fn equalities(&self) -> usize {
        self.equalities.len()
    }

    /// A polynomial with the same values on the domain. Where `n mod 2 = 0`, `floor(n / 2)` is `n / 2`,
    /// and where `0 <= n < 8`, `floor(n / 8)` is 0.
    pub fn apply(&self, mut polynomial: Polynomial, tools: &mut Tools) -> Result<Polynomial> {
        for solved in &self.equalities {
            polynomial = solved.apply(polynomial, tools)?;
        }
        for symbol in polynomial.symbols().into_iter().rev() {
            let Some(Floor { numerator, denominator }) = tools.floors.get(symbol) else { break };
            // Of `floor((3m + n) / 4)`, the part that may be constant is `floor((n - m) / 4)`.
            let whole = numerator.map(|number| number.div_round(denominator));
            let rest = numerator.add(&-denominator, &whole);
            if let Some(value) = self.domain.constant_floor(&rest, denominator, &tools.meter)? {
                polynomial = polynomial.substitute(symbol, &whole.plus(&value), &tools.meter)?;
            }
        }
        without_squares(polynomial, tools)
    }
}

impl Solved {
    fn apply(&self, mut polynomial: Polynomial, tools: &mut Tools) -> Result<Polynomial> {
        for symbol in polynomial.symbols() {
            if symbol == self.symbol {
                let mut coefficients = polynomial.coefficients(symbol);
                let mut scale = Rational::ONE;
                for coefficient in coefficients.iter_mut().skip(1) {
                    scale = scale.over(&self.denominator);
                    *coefficient = coefficient.times(&scale.clone().into(), &tools.meter)?;
                }
                polynomial = Polynomial::horner(&coefficients, &self.value, &tools.meter)?;
            } else if let Some(value) = self.floor(symbol, tools) {
                polynomial = polynomial.substitute(symbol, &value, &tools.meter)?;
            }
        }
        Ok(polynomial)
    }

    /// The form times the denominator, without the symbol.
    fn scaled(&self, form: &Linear, tools: &mut Tools) -> Linear {
        let mut scaled = Linear::from(&form.constant * &self.denominator);
        for (symbol, factor) in form.terms() {
            scaled = match *symbol == self.symbol {
                true => scaled.add(factor, &self.value),
                false => {
                    let value = self.floor(*symbol, tools).unwrap_or_else(|| (*symbol).into());
                    scaled.add(&(factor * &self.denominator), &value)
                }
            };
        }
        scaled
    }

    /// The value of a floor without the symbol; `None` if `q` is no floor or does not depend on it.
    fn floor(&self, q: Symbol, tools: &mut Tools) -> Option<Linear> {
        let floor = tools.floors.get(q).filter(|_| q > self.symbol)?.clone();
        let numerator = self.scaled(&floor.numerator, tools);
        let is_same = numerator == floor.numerator.map(|it| it * &self.denominator);
        (!is_same)
            .then(|| tools.floors.floor(&numerator, &(&floor.denominator * &self.denominator)))
    }
}

/// Removes the squares of each `q = floor(f / 2)`, if that makes no more terms.
///
/// The remainder `f - 2q` is its own square, so `4q^2 = 4fq - 2q + f - f^2`.
pub(super) fn without_squares(polynomial: Polynomial, tools: &Tools) -> Result<Polynomial> {
    let (meter, two) = (&tools.meter, Int::Small(2));
    let halves = |power: &(Symbol, usize)| {
        power.1 > 1 && tools.floors.get(power.0).is_some_and(|floor| floor.denominator == two)
    };
    let highest =
        |it: &Polynomial| it.terms().iter().flat_map(|it| it.0.powers()).filter(halves).max();
    if polynomial.terms().len() > READABLE || highest(&polynomial).is_none() {
        return Ok(polynomial);
    }
    let mut shorter = polynomial.clone();
    while let Some((q, exponent)) = highest(&shorter)
        && let Some(floor) = tools.floors.get(q)
        && shorter.terms().len() <= 4 * READABLE
    {
        let [lower, upper] = floor.bounds(q).map(|bound| Polynomial::from(&bound));
        let zero = lower.times(&upper, meter)?;
        let leading = shorter.clone().coefficients(q).swap_remove(exponent);
        let quarter =
            (Monomial::default().times(q, exponent - 2), Rational::ONE.over(&Int::Small(4)));
        let multiple =
            zero.times(&Polynomial::new(vec![quarter]), meter)?.times(&leading, meter)?;
        shorter = Polynomial::sum([&shorter, &multiple].into_iter(), meter)?;
    }
    Ok(if shorter.terms().len() <= polynomial.terms().len() { shorter } else { polynomial })
}
