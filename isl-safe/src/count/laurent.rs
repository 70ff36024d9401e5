//! The constant term of a unimodular cone's Laurent series, along one direction `l`.
//!
//! A ray's *slope* is its product with `l`, and the cone's *height* that of its corner.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::algebra::{Int, Linear, Monomial, Polynomial, Rational, Symbol, Term};
use super::polyhedra::Cone;
use super::summand::Tools;
use crate::Result;

/// A vector with small coordinates that is orthogonal to no ray. Each ray rules out at most one value
/// for the last coordinate in which it is not 0.
pub(super) fn direction(cones: &[Vec<Cone>], d: usize) -> Vec<Int> {
    let mut rays = vec![Vec::new(); d];
    for (cone, k) in cones.iter().flatten().flat_map(|cone| (0..d).map(move |k| (cone, k))) {
        if let Some(last) = (0..d).rfind(|&at| !cone.rays_at(at)[k].is_zero()) {
            rays[last].push((cone, k));
        }
    }
    let mut direction = Vec::new();
    for (last, rays) in rays.into_iter().enumerate() {
        let excluded = rays.into_iter().filter_map(|(cone, k)| {
            let value = Rational::new(&Int::dot(&direction, cone.ray(k)), &cone.rays_at(last)[k]);
            value.denominator().is_one().then(|| -value.numerator())
        });
        let excluded = FxHashSet::from_iter(excluded);
        let mut candidates = (0..).flat_map(|size: i64| [size, -size]).map(Int::Small);
        direction.extend(candidates.find(|value| !excluded.contains(value)));
    }
    direction
}

/// Adds the constant term of a cone whose weight is a polynomial in the steps along its rays.
pub(super) fn push_weighted(
    weight: &Polynomial,
    cone: &Cone,
    slopes: &[Int],
    height: &Linear,
    terms: &mut Vec<Term>,
    tools: &mut Tools,
) -> Result<()> {
    // The steps are the last symbols, so terms with the same powers of them are neighbours.
    let steps =
        |term: &Term| term.0.powers().take_while(|it| it.0.scratch_index().is_some()).count();
    let alike = |a: &Term, b: &Term| a.0.powers().take(steps(a)).eq(b.0.powers().take(steps(b)));
    let mut by_power = Vec::<Vec<Term>>::new();
    for group in weight.terms().chunk_by(alike) {
        let rest = group.iter().map(|term| (term.0.skip(steps(term)), term.1.clone()));
        let rest = Polynomial::new(rest.collect());
        let series = constant_term(cone, slopes, &group[0].0, tools)?;
        by_power.resize_with(by_power.len().max(series.len()), Vec::new);
        for (factor, terms) in series.iter().zip(&mut by_power) {
            rest.push_scaled(factor, terms, &tools.meter)?;
        }
    }
    let by_power = Vec::from_iter(by_power.into_iter().map(Polynomial::new));
    terms.extend(Polynomial::horner(&by_power, height, &tools.meter)?.into_terms());
    Ok(())
}

/// The constant term of `e^(t * h) * prod_k sum_(s >= 0) s^n_k * e^(t * slope_k * s)`, with the sign of
/// the cone, as a polynomial in the height `h`. The `n_k` are the exponents of the steps in `powers`.
pub(super) fn constant_term(
    cone: &Cone,
    slopes: &[Int],
    powers: &Monomial,
    tools: &mut Tools,
) -> Result<Vec<Rational>> {
    let exponent = |k| powers.powers().find(|it| it.0 == Symbol::scratch(k)).map_or(0, |it| it.1);
    let pole: usize = (0..slopes.len()).map(|k| exponent(k) + 1).sum();
    let bernoulli = tools.bernoulli.series(pole, &tools.meter)?;
    let mut product = vec![Rational::ZERO; pole + 1];
    product[0] = Rational::ONE;
    let mut scale = Rational::from(Int::ONE.negated_if(cone.is_negative));
    for (k, slope) in slopes.iter().enumerate() {
        // With u = t * slope and b_j = B_j / j!, the factor is the `n`th derivative of 1 / (1 - e^u):
        // n! / (-u)^(n + 1) * (1 + (-1)^n * sum_(j > n) binomial(j - 1, n) * b_j * u^j).
        tools.meter.charge(pole * pole / 2, Rational::STEP)?;
        let (n, mut power) = (exponent(k), Int::ONE);
        for j in 0..=n {
            scale = scale.times(&j.max(1).into()).over(&-slope);
            power = &power * &slope.negated_if(j > 0);
        }
        let mut factor = SmallVec::<[(usize, Rational); 4]>::new();
        for (j, b) in bernoulli.iter().enumerate().skip(n + 1) {
            factor.extend((!b.is_zero()).then(|| (j, b.times(&power))));
            power = (&(&power * slope) * &j.into()).div_floor(&(j - n).into());
        }
        for total in (1..=pole).rev() {
            for (j, coefficient) in factor.iter().take_while(|it| it.0 <= total) {
                if !product[total - j].is_zero() {
                    product[total] = &product[total] + &(coefficient * &product[total - j]);
                }
            }
        }
    }
    // e^(t * h) has h^j / j! at t^j.
    product.reverse();
    for (j, coefficient) in product.iter_mut().enumerate() {
        scale = scale.over(&j.max(1).into());
        *coefficient = &*coefficient * &scale;
    }
    Ok(product)
}
