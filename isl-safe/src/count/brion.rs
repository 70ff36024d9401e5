//! The sum of a polynomial over a parametric polytope, from the cones at its vertices.
//!
//! By Brion's theorem, the sum of `w(x) * e^(t * <l, x>)` over a polytope is the sum of the same over
//! each of those cones. A unimodular cone is a product of geometric series, with a pole at `t = 0`.
//! The poles cancel, so the constant terms of the Laurent series add up to the sum of `w`.

use super::algebra::{Int, Linear, Monomial, Polynomial, Rational, Symbol, TERM_SIZE, Term};
use super::polyhedra::{Chambers, Cone, System, Vertex, symbols};
use super::summand::{Outcome, Tools};
use crate::Result;

/// The price of a product and a sum of fractions.
const STEP: u64 = 60;

pub(super) struct Polytope {
    variables: Vec<Symbol>,
    parameters: Vec<Symbol>,
    chambers: Chambers,
    /// The unimodular cones of each vertex.
    cones: Vec<Vec<Cone>>,
    /// The `l` above. It is orthogonal to no ray.
    direction: Vec<Int>,
    /// The terms for a weight of 1, by vertex and by chamber, as far as they have been needed.
    counts: Sums,
}

struct Sums {
    vertices: Vec<Option<Polynomial>>,
    chambers: Vec<Option<Polynomial>>,
}

impl Sums {
    fn new(chambers: &Chambers) -> Sums {
        Sums {
            vertices: vec![None; chambers.vertices.len()],
            chambers: vec![None; chambers.chambers.len()],
        }
    }
}

impl Polytope {
    /// `context` constrains the parameters. With `bounds`, it has an interior.
    pub fn new(
        variables: &[Symbol],
        mut bounds: Vec<Linear>,
        context: &[Linear],
        tools: &Tools,
    ) -> Outcome<Polytope> {
        let mut parameters = symbols(&bounds);
        parameters.retain(|symbol| !symbol.is_variable());
        let applies = |row: &&Linear| row.symbols().all(|symbol| parameters.contains(&symbol));
        bounds.extend(context.iter().filter(applies).cloned());
        let all = [&parameters, variables].concat();
        let chambers = Chambers::new(&bounds, &all, variables.len(), &tools.meter)?;
        let decompose = |vertex: &Vertex| {
            let normal = |row: usize| {
                let row = &bounds[row];
                variables.iter().map(|&x| row.coefficient(x).cloned().unwrap_or(Int::ZERO))
            };
            let normals = vertex.constraints().flat_map(normal).collect();
            Cone::new(normals, vertex.inverse(), vertex.index().clone()).decompose(&tools.meter)
        };
        let cones = chambers.vertices.iter().map(decompose).collect::<Result<Vec<_>>>()?;
        let (direction, counts) = (direction(&cones, variables.len()), Sums::new(&chambers));
        Ok(Polytope {
            variables: variables.to_vec(),
            parameters,
            chambers,
            cones,
            direction,
            counts,
        })
    }

    pub fn support(&self) -> &[Linear] {
        &self.chambers.support
    }

    /// Adds a piece for each chamber that meets `domain`.
    pub fn sum(
        &mut self,
        domain: &System,
        weight: &Polynomial,
        pieces: &mut Vec<(System, Polynomial)>,
        tools: &mut Tools,
    ) -> Result<()> {
        let varies = self.variables.iter().any(|&x| weight.involves(x));
        let mut sums = Sums::new(&self.chambers);
        if !varies {
            std::mem::swap(&mut sums, &mut self.counts);
        }
        let inner = if varies { weight } else { &Polynomial::one() };
        for (at, chamber) in self.chambers.chambers.iter().enumerate() {
            let Some(piece) = domain.and(&chamber.constraints, &tools.meter)? else { continue };
            let sum = match &mut sums.chambers[at] {
                Some(sum) => sum,
                unknown => {
                    for &vertex in &chamber.vertices {
                        if sums.vertices[vertex].is_none() {
                            sums.vertices[vertex] = Some(self.vertex_terms(vertex, inner, tools)?);
                        }
                    }
                    let parts = chamber.vertices.iter().flat_map(|&it| &sums.vertices[it]);
                    unknown.insert(Polynomial::sum(parts, &tools.meter)?)
                }
            };
            let value = match varies {
                true => std::mem::take(sum),
                false => sum.times(weight, &tools.meter)?,
            };
            tools.meter.hold(value.terms().len() * TERM_SIZE)?;
            pieces.push((piece, value));
        }
        if !varies {
            self.counts = sums;
        }
        Ok(())
    }

    fn vertex_terms(
        &self,
        at: usize,
        weight: &Polynomial,
        tools: &mut Tools,
    ) -> Result<Polynomial> {
        let vertex = &self.chambers.vertices[at];
        let position = vertex.position(&self.parameters);
        let mut terms = Vec::new();
        for cone in &self.cones[at] {
            // The cone's points are `sum(z_k * ray_k)` with `z_k >= ceil(<normal_k, vertex>)`.
            let d = self.variables.len();
            tools.meter.charge(d * d, STEP)?;
            let least =
                |k| tools.floors.ceil(&combination(cone.normal(k), &position), vertex.index());
            let corner = Vec::from_iter((0..d).map(least));
            let slopes = Vec::from_iter((0..d).map(|k| Int::dot(&self.direction, cone.ray(k))));
            let height = combination(&slopes, &corner);
            if weight.as_constant() == Some(Rational::ONE) {
                let series = constant_term(cone, &slopes, &Monomial::default(), tools)?;
                Polynomial::push_series(series, &height, &mut terms, &tools.meter)?;
            } else {
                let weight = self.in_steps(weight, cone, &corner, tools)?;
                push_weighted(&weight, cone, &slopes, &height, &mut terms, tools)?;
            }
        }
        let sum = Polynomial::new(terms);
        tools.meter.hold(sum.terms().len() * TERM_SIZE)?;
        Ok(sum)
    }

    /// The weight as a polynomial in the number of steps along each ray, from the cone's corner.
    fn in_steps(
        &self,
        weight: &Polynomial,
        cone: &Cone,
        corner: &[Linear],
        tools: &Tools,
    ) -> Result<Polynomial> {
        let step = |(k, least): (usize, &Linear)| least.add(&Int::ONE, &Symbol::scratch(k).into());
        let steps = Vec::from_iter(corner.iter().enumerate().map(step));
        let mut weight = weight.clone();
        for (at, &x) in self.variables.iter().enumerate() {
            weight = weight.substitute(x, &combination(cone.rays_at(at), &steps), &tools.meter)?;
        }
        Ok(weight)
    }
}

fn combination(factors: &[Int], forms: &[Linear]) -> Linear {
    let parts = factors.iter().zip(forms).filter(|part| !part.0.is_zero());
    parts.fold(Int::ZERO.into(), |sum: Linear, (factor, form)| sum.add(factor, form))
}

/// A vector with small coordinates that is orthogonal to no ray. Each ray rules out at most one value
/// for the last coordinate in which it is not 0.
fn direction(cones: &[Vec<Cone>], d: usize) -> Vec<Int> {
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
        let excluded = rustc_hash::FxHashSet::from_iter(excluded);
        let mut candidates = (0..).flat_map(|size: i64| [size, -size]).map(Int::Small);
        direction.extend(candidates.find(|value| !excluded.contains(value)));
    }
    direction
}

/// Adds the constant term of a cone whose weight is a polynomial in the steps along its rays.
fn push_weighted(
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
fn constant_term(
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
        tools.meter.charge(pole * pole / 2, STEP)?;
        let (n, mut power) = (exponent(k), Int::ONE);
        for j in 0..=n {
            scale = scale.times(&j.max(1).into()).over(&-slope);
            power = &power * &slope.negated_if(j > 0);
        }
        let mut factor = smallvec::SmallVec::<[(usize, Rational); 4]>::new();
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
