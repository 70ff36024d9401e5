//! Shorter forms of a quasi-polynomial with floors of halves.

use super::READABLE;
use crate::Result;
use crate::count::algebra::{Int, Monomial, Polynomial, Rational, Symbol};
use crate::count::summand::Tools;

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
