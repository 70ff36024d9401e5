//! Exact numbers, linear forms and polynomials, outside ISL.
//!
//! A count makes millions of small terms, and in ISL each would be several allocations.

mod bernoulli;
mod floors;
mod int;
mod linear;
mod polynomial;
mod rational;

pub(super) use bernoulli::Bernoulli;
pub(super) use floors::{Floor, Floors};
pub(super) use int::Int;
pub(super) use linear::{Linear, Symbol, least_term};
pub(super) use polynomial::{Monomial, Polynomial, TERM_SIZE, Term};
pub(super) use rational::Rational;
