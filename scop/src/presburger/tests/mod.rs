//! Expressions are held against their values at points, which are computed here from the
//! definitions.

mod linear;
mod lower;
mod prove;
mod simplify;
mod small;
mod symbols;
mod vars;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Facts, Input, Int, LinExpr, VarKind, Vars, floor_div};

/// The same `cases` in every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The values of the inputs `n` and `m`, and of the counters `i` and `j`.
pub(crate) type Point = [i64; 4];

/// The inputs lie in `-RANGE..=RANGE`.
const RANGE: i64 = 4;

/// Every point with counters up to [`RANGE`].
fn points() -> impl Iterator<Item = Point> {
    let inputs = (-RANGE..=RANGE).flat_map(|n| (-RANGE..=RANGE).map(move |m| (n, m)));
    inputs.flat_map(|(n, m)| (0..=RANGE).flat_map(move |i| (0..=RANGE).map(move |j| [n, m, i, j])))
}

fn point() -> impl Strategy<Value = Point> {
    (-RANGE..=RANGE, -RANGE..=RANGE, 0..=3 * RANGE, 0..=3 * RANGE).prop_map(Point::from)
}

/// `[n, m, i, j]`.
fn variables(vars: &mut Vars) -> [LinExpr; 4] {
    let [n, m] = [(0, "n"), (1, "m")].map(|(id, name)| {
        vars.input(Input { id, signed: true }, name, (-RANGE).into(), RANGE.into())
    });
    [n, m, vars.counter(0), vars.counter(1)].map(LinExpr::from)
}

/// The value of `expr` at `point`. A quotient by 0 is 0.
pub(crate) fn value(vars: &Vars, expr: &LinExpr, point: Point) -> Int {
    let of = |expr: &LinExpr| value(vars, expr, point);
    let quotient = |a: Int, b: Int| match b.is_zero() {
        true => Int::ZERO,
        false => floor_div(&(a * b.signum()), &(&b * b.signum())),
    };
    let term = |(var, coefficient): &(_, Int)| {
        coefficient
            * match &vars[*var].kind {
                VarKind::Input(input) => point[input.id as usize].into(),
                VarKind::Counter(depth) => point[2 + depth].into(),
                VarKind::Floor(x, d) => quotient(of(x), d.clone()),
                VarKind::MinZero(x) => of(x).min(Int::ZERO),
                VarKind::When { guard, x } if of(guard) >= Int::ZERO => of(x),
                VarKind::When { .. } => Int::ZERO,
                VarKind::Product(factors) => factors.iter().map(|&var| of(&var.into())).product(),
                VarKind::Factored(a, b) => of(a) * of(b),
                VarKind::Quotient(a, b) => quotient(of(a), of(b)),
                VarKind::Remainder(a, b) => of(a) - of(b) * quotient(of(a), of(b)),
                kind @ (VarKind::Unknown(_) | VarKind::Piecewise(_)) => {
                    panic!("{kind:?} has no value")
                }
            }
    };
    expr.terms().iter().map(term).sum::<Int>() + &expr.constant
}

fn holds(vars: &Vars, facts: &[LinExpr], point: Point) -> bool {
    facts.iter().all(|fact| value(vars, fact, point) >= Int::ZERO)
}

fn facts(list: &[LinExpr]) -> Facts {
    list.iter().cloned().fold(Facts::default(), Facts::and)
}

/// A recipe for an expression.
#[derive(Clone, Debug)]
enum Tree {
    /// The coefficients of `[n, m, i, j]`, and a constant.
    Sum([i64; 4], i64),
    /// The first plus a multiple of the second.
    Plus(Box<[Tree; 2]>, i64),
    Floor(Box<Tree>, i64),
    MinZero(Box<Tree>),
    /// The second where the first is not negative.
    When(Box<[Tree; 2]>),
}

fn sum() -> impl Strategy<Value = Tree> + Clone {
    let coefficient = prop_oneof![4 => Just(0_i64), 3 => -1..=1_i64, 1 => -4..=4_i64];
    (proptest::array::uniform4(coefficient), -6..=6_i64).prop_map(|(terms, c)| Tree::Sum(terms, c))
}

fn tree() -> impl Strategy<Value = Tree> {
    sum().prop_recursive(3, 6, 2, |inner| {
        let pair = proptest::array::uniform2(inner.clone()).prop_map(Box::new);
        prop_oneof![
            (pair.clone(), -2..=2_i64).prop_map(|(pair, factor)| Tree::Plus(pair, factor)),
            (inner.clone(), 1..=6_i64).prop_map(|(x, d)| Tree::Floor(Box::new(x), d)),
            inner.prop_map(|x| Tree::MinZero(Box::new(x))),
            pair.prop_map(Tree::When),
        ]
    })
}

impl Tree {
    /// Its value in machine arithmetic, without any expression.
    fn at(&self, point: Point) -> i64 {
        match self {
            Self::Sum(terms, c) => terms.iter().zip(point).map(|(a, x)| a * x).sum::<i64>() + c,
            Self::Plus(pair, factor) => pair[0].at(point) + factor * pair[1].at(point),
            Self::Floor(x, d) => x.at(point).div_euclid(*d),
            Self::MinZero(x) => x.at(point).min(0),
            Self::When(pair) => i64::from(pair[0].at(point) >= 0) * pair[1].at(point),
        }
    }

    fn build(&self, vars: &mut Vars) -> LinExpr {
        match self {
            Self::Sum(terms, c) => (variables(vars).iter().zip(terms))
                .fold(LinExpr::number(*c), |sum, (var, &a)| sum.plus(var, &a.into())),
            Self::Plus(pair, factor) => {
                pair[0].build(vars).plus(&pair[1].build(vars), &(*factor).into())
            }
            Self::Floor(x, d) => {
                let x = x.build(vars);
                vars.floor(&x, &(*d).into())
            }
            Self::MinZero(x) => {
                let x = x.build(vars);
                vars.min_zero(&x)
            }
            Self::When(pair) => {
                let [guard, x] = pair.each_ref().map(|part| part.build(vars));
                vars.when(&guard, &x)
            }
        }
    }
}
