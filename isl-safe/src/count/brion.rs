//! The sum of a polynomial over a parametric polytope, from the cones at its vertices.
//!
//! By Brion's theorem, the sum of `w(x) * e^(t * <l, x>)` over a polytope is the sum of the same over
//! each of those cones. A unimodular cone is a product of geometric series, with a pole at `t = 0`.
//! The poles cancel, so the constant terms of the Laurent series add up to the sum of `w`.

use super::algebra::{Int, Linear, Monomial, Polynomial, Rational, Symbol, TERM_SIZE};
use super::laurent::{constant_term, direction, push_weighted};
use super::polyhedra::{Chambers, Cone, System, Vertex, symbols};
use super::summand::{Outcome, Tools};
use crate::Result;

/// The price of finding a cone's corner, for each entry of its matrix.
const CORNER: u64 = 60;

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
            tools.meter.charge(d * d, CORNER)?;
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
