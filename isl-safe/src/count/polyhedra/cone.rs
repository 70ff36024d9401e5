//! Barvinok's signed decomposition of a simplicial cone into unimodular ones.
//!
//! It works on the normals, and so on the dual cone. Faces where the parts overlap are then cones
//! with a line in them, which add nothing to a count (Brion's polarisation).

use super::lattice::short_vector;
use crate::Result;
use crate::count::algebra::Int;
use crate::count::meter::Meter;

/// The price of a cone, for each entry of its matrix.
const ENTRY: u64 = 40;

/// `{ x : normal_k * x >= 0 for each k }`, which is added to a sum or taken from it.
#[derive(Clone)]
pub struct Cone {
    dimensions: usize,
    /// A square matrix, row by row.
    normals: Vec<Int>,
    /// Its inverse, times the index. The columns are the cone's rays.
    inverse: Vec<Int>,
    /// Its determinant, without the sign. If that is 1, the rays generate all integer points.
    index: Int,
    pub is_negative: bool,
}

impl Cone {
    pub fn new(normals: Vec<Int>, inverse: Vec<Int>, index: Int) -> Cone {
        let dimensions = normals.len().isqrt();
        let mut cone = Cone { dimensions, normals, inverse, index, is_negative: false };
        (0..dimensions).for_each(|k| cone.shorten(k));
        cone
    }

    pub fn normal(&self, k: usize) -> &[Int] {
        &self.normals[k * self.dimensions..][..self.dimensions]
    }

    pub fn ray(&self, k: usize) -> impl Iterator<Item = &Int> + Clone {
        self.inverse[k..].iter().step_by(self.dimensions)
    }

    /// One coordinate of each ray.
    pub fn rays_at(&self, coordinate: usize) -> &[Int] {
        &self.inverse[coordinate * self.dimensions..][..self.dimensions]
    }

    /// Divides a normal by the gcd of its coordinates.
    fn shorten(&mut self, k: usize) {
        let (d, content) = (self.dimensions, Int::content(self.normal(k)));
        if !content.is_one() {
            let others = self.inverse.iter_mut().enumerate().filter(|it| it.0 % d != k);
            let numbers = others.map(|it| it.1).chain(&mut self.normals[k * d..][..d]);
            numbers
                .chain([&mut self.index])
                .for_each(|number| *number = number.div_floor(&content));
        }
    }

    /// Cones of index 1. The index at least halves in each step, and falls much faster while it is
    /// large: their number is polynomial in its logarithm, for a fixed dimension.
    pub fn decompose(self, meter: &Meter) -> Result<Vec<Cone>> {
        let (d, mut open, mut unimodular) = (self.dimensions, vec![self], Vec::new());
        while let Some(cone) = open.pop() {
            meter.charge(d * d, ENTRY)?;
            if cone.index.is_one() {
                meter.hold(2 * d * d)?;
                unimodular.push(cone);
                continue;
            }
            // The new normal is `sum(weight_k * normal_k) / index`. It must share a half-space with
            // the old ones, so some weight has to be positive.
            let mut weights = short_vector(&cone.inverse, d, &cone.index, meter)?;
            if !weights.iter().any(Int::is_positive) {
                weights.iter_mut().for_each(|weight| *weight = -&*weight);
            }
            let column = |at: usize| cone.normals[at..].iter().step_by(d);
            let normal = (0..d).map(|at| Int::dot(&weights, column(at)).div_floor(&cone.index));
            let normal = Vec::from_iter(normal);
            let replaced = (0..d).filter(|&k| !weights[k].is_zero());
            open.extend(replaced.map(|k| cone.with_normal(k, &normal, &weights)));
        }
        Ok(unimodular)
    }

    /// The cone that has `normal` in place of the `k`th.
    fn with_normal(&self, k: usize, normal: &[Int], weights: &[Int]) -> Cone {
        let (d, flips) = (self.dimensions, weights[k].is_negative());
        let mut cone = self.clone();
        cone.normals[k * d..][..d].clone_from_slice(normal);
        cone.index = weights[k].abs();
        cone.is_negative ^= flips;
        for row in cone.inverse.chunks_exact_mut(d) {
            let own = row[k].negated_if(flips);
            for (entry, weight) in row.iter_mut().zip(weights) {
                *entry = Int::cross(entry, &cone.index, &-weight, &own, &self.index);
            }
            row[k] = own;
        }
        cone.shorten(k);
        cone
    }
}
