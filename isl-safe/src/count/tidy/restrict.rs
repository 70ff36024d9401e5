//! What a quasi-polynomial is on one domain, which may be flat or narrow.

use super::parity::without_squares;
use crate::Result;
use crate::count::algebra::{Floor, Int, Linear, Polynomial, Rational, Symbol, least_term};
use crate::count::polyhedra::System;
use crate::count::summand::Tools;

/// So many values of narrow parameters are tried in one comparison. That covers a tile.
const VALUES: i64 = 256;
/// The same between two parameters, as in `n <= m <= n + 2`. Wider strips are the edges of tiles, which
/// do have polynomials of their own.
const DIAGONALS: i64 = 4;
/// So many equalities are used. Each may double the length of the numbers in the next.
const EQUALITIES: usize = 8;
/// The price of rewriting a term of a linear form.
const TERM: u64 = 100;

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
    narrow: Vec<Narrow>,
}

/// `least <= symbol < least + count`, for a parameter.
struct Narrow {
    symbol: Symbol,
    least: Linear,
    count: i64,
}

impl Restriction {
    pub fn new(domain: System, tools: &mut Tools) -> Result<Restriction> {
        let mut equalities = Vec::<Solved>::new();
        for at in domain.equalities().take(EQUALITIES) {
            let mut row = domain.rows()[at].clone();
            for solved in &equalities {
                row = solved.scaled(&row, tools)?;
                row.tighten();
            }
            // A floor may depend on the symbols before it, so only the last can be solved for.
            let last = row.terms().last().filter(|term| tools.floors.get(term.0).is_some());
            if let Some((symbol, a)) = last.or_else(|| least_term(row.terms())) {
                let value = row.solved_for(*symbol);
                equalities.push(Solved { symbol: *symbol, value, denominator: a.abs() });
            }
        }
        let narrow = domain.ranges().filter_map(|(row, width)| {
            let most = if row.terms().len() == 1 { VALUES } else { DIAGONALS };
            let count = width.small().filter(|width| (1..most).contains(width))? + 1;
            let (symbol, coefficient) = row.terms().last()?;
            let is_solved = coefficient.is_one() && tools.floors.get(*symbol).is_none();
            is_solved.then(|| Narrow { symbol: *symbol, least: row.solved_for(*symbol), count })
        });
        Ok(Restriction { narrow: narrow.collect(), domain, equalities })
    }

    /// The numbers of equalities and of narrow parameters.
    pub fn thinness(&self) -> (usize, usize) {
        (self.equalities.len(), self.narrow.len())
    }

    /// Whether a result of [`Restriction::apply`] is found to be 0 on the whole domain.
    pub fn vanishes(&self, polynomial: &Polynomial, tools: &mut Tools) -> Result<bool> {
        vanishes(polynomial, &self.narrow, &mut { VALUES }, tools)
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

/// Whether a polynomial is 0 for each value of the narrow parameters, within so many `tries`.
fn vanishes(
    polynomial: &Polynomial,
    narrow: &[Narrow],
    tries: &mut i64,
    tools: &mut Tools,
) -> Result<bool> {
    let [Narrow { symbol, least, count }, others @ ..] = narrow else {
        return Ok(polynomial.is_zero());
    };
    if polynomial.is_zero() {
        return Ok(true);
    }
    // Neighbours agree on their wall, so a value in the middle is the quickest to tell them apart.
    for offset in (count / 2..*count).chain(0..count / 2) {
        let value = least.clone().plus(&Int::Small(offset));
        let fixed = Solved { symbol: *symbol, value, denominator: Int::ONE };
        let rest = fixed.apply(polynomial.clone(), tools)?;
        *tries -= 1;
        if *tries < 0 || !vanishes(&rest, others, tries, tools)? {
            return Ok(false);
        }
        if rest == *polynomial {
            break;
        }
    }
    Ok(true)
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
            } else if let Some(value) = self.floor(symbol, tools)? {
                polynomial = polynomial.substitute(symbol, &value, &tools.meter)?;
            }
        }
        Ok(polynomial)
    }

    /// The form times the denominator, without the symbol.
    fn scaled(&self, form: &Linear, tools: &mut Tools) -> Result<Linear> {
        tools.meter.charge(form.terms().len(), TERM)?;
        let mut scaled = Linear::from(&form.constant * &self.denominator);
        for (symbol, factor) in form.terms() {
            scaled = match *symbol == self.symbol {
                true => scaled.add(factor, &self.value),
                false => {
                    let value = self.floor(*symbol, tools)?.unwrap_or_else(|| (*symbol).into());
                    scaled.add(&(factor * &self.denominator), &value)
                }
            };
        }
        Ok(scaled)
    }

    /// The value of a floor without the symbol; `None` if `q` is no floor or does not depend on it.
    fn floor(&self, q: Symbol, tools: &mut Tools) -> Result<Option<Linear>> {
        let Some(floor) = tools.floors.get(q).filter(|_| q > self.symbol).cloned() else {
            return Ok(None);
        };
        let numerator = self.scaled(&floor.numerator, tools)?;
        let is_same = numerator == floor.numerator.map(|it| it * &self.denominator);
        let denominator = &floor.denominator * &self.denominator;
        Ok((!is_same).then(|| tools.floors.floor(&numerator, &denominator)))
    }
}
