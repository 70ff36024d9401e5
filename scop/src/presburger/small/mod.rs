//! Small polyhedra in machine words, on which the commonest questions need no tableau.
//!
//! Loop bounds and subscripts nearly always have coefficients of 1 or -1. Fourier-Motzkin
//! elimination is then exact over the integers, and far quicker than a call to ISL.
//! Every answer here is exact. Where one would need a floor, a long number or many rows, the result
//! is [`Undecided`], and the caller asks ISL.

mod convert;
mod extreme;
mod polyhedron;
mod print;
mod row;
mod shadow;
mod union;

pub(super) use convert::matrix;
pub(crate) use polyhedron::{COLUMNS, Polyhedron};
pub(super) use print::print_number;
pub(crate) use row::Row;
pub(super) use row::columns_in;
pub(crate) use union::{MAX_PIECES, merge, shared_hull, subtract};

/// The question is one for ISL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Undecided;

/// An exact answer, or none.
pub(crate) type Quick<T> = Result<T, Undecided>;
