//! What is added up over the points.

use super::Draft;
use crate::expr::{Expr, FIRST_DIM};
use crate::problem::{Polynomial, Query, Weight};

impl Draft<'_> {
    pub(super) fn query(&mut self, params: usize, is_map: bool) -> Query {
        let cost = if self.dense { 3 } else { 2 };
        if !(self.random.percent(if is_map { 40 } else { 17 }) && self.spend(cost)) {
            return Query::Card;
        }
        if is_map && self.random.percent(50) {
            self.note("apply");
            return Query::Apply(self.weight(params));
        }
        self.note(if is_map { "sum over a wrapped map" } else { "sum over a set" });
        Query::Sum(self.weight(self.outer))
    }

    /// A weight in the dimensions and the first `outer` of the parameters and inputs.
    fn weight(&mut self, outer: usize) -> Weight {
        let vars: Vec<usize> = (0..outer).chain(FIRST_DIM..FIRST_DIM + self.dims).collect();
        let numerator = self.polynomial(&vars);
        let otherwise = (self.random.percent(20) && self.spend(1)).then(|| {
            self.note("weight in pieces");
            (self.linear(&vars, 2, 1) + self.random.within(-2..=2), self.polynomial(&vars))
        });
        Weight { numerator, otherwise, denominator: self.random.pick(&[1, 1, 2, 3, 6, 7]) }
    }

    /// `3*(i)*(j - n) - (floor((i + 1)/2)) + 2`
    fn polynomial(&mut self, vars: &[usize]) -> Polynomial {
        let count = 1 + self.random.below(3);
        let term = |_| {
            let degree = self.random.weighted(&[(1, 0), (5, 1), (4, 2), (1, 3)]);
            let degree = if degree < 2 || self.spend(degree - 1) { degree } else { 1 };
            (self.random.nonzero(5), (0..degree).map(|_| self.factor(vars)).collect())
        };
        (0..count).map(term).collect()
    }

    fn factor(&mut self, vars: &[usize]) -> Expr {
        let count = 1 + usize::from(self.random.percent(30));
        let affine = self.linear(vars, count, 2) + self.random.within(-1..=1);
        if !(self.random.percent(25) && self.spend(2)) {
            return affine;
        }
        self.note("weight with a floor");
        let floor = affine.floor(self.divisor());
        match self.random.percent(20) && self.spend(1) {
            true => (floor + self.linear(vars, 1, 1)).floor(self.divisor()),
            false => floor,
        }
    }
}
