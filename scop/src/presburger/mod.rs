//! Presburger arithmetic outside ISL, and the way from it into ISL. Nothing here knows the IR.
//!
//! A [`LinExpr`] is a sum of multiples of [`Var`]s. A variable is an input, a loop counter, or an
//! operation on other expressions that is not linear, such as a floor or a minimum. Most values of
//! real programs are plain sums, and most questions about them are settled by a [`Simplifier`] from
//! a list of [`Facts`], or exactly on a [`small`] polyhedron. Only the rest is turned into ISL's sets
//! and functions, by an [`IslBuilder`].

mod context;
mod convex;
mod corner;
mod facts;
mod forms;
mod linear;
mod lower;
mod names;
mod products;
mod prove;
mod sets;
mod simplify;
pub(crate) mod small;
mod stride;
mod substitute;
mod symbols;
#[cfg(test)]
pub(crate) mod tests;
mod vars;

pub(crate) use context::ParameterContext;
pub(crate) use convex::{FIRST_COUNTER, parameters_in};
pub(crate) use facts::Facts;
pub(crate) use forms::Forms;
pub(crate) use linear::{Int, LinExpr, Var, floor_div, gcd, power, reduce, type_range};
pub(crate) use lower::IslBuilder;
pub(crate) use names::Names;
pub(crate) use sets::{
    MAX_COALESCED, MAX_COMPARED_PIECES, merge_pieces, shared_constraints, tidy, widen,
};
pub(crate) use simplify::Simplifier;
pub(crate) use symbols::{Definition, Symbols};
pub(crate) use vars::{Input, VarKind, Vars};

/// Why a set or a function could not be built.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Isl(#[from] isl_safe::Error),
    #[error("a set has {0} disjuncts")]
    TooManyDisjuncts(usize),
    #[error("an expression that is not affine has no form in ISL")]
    NotAffine,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;
