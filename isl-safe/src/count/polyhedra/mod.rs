//! Rational polyhedra: feasibility, parametric vertices and chambers, and cones.

mod chambers;
mod cone;
mod lattice;
mod system;
mod tableau;
mod vertices;

pub(super) use chambers::Chambers;
pub(super) use cone::Cone;
pub(super) use system::{Simplified, System, symbols};
pub(super) use vertices::Vertex;
