//! A loop nest that visits the points of a piece.
//!
//! Fourier-Motzkin elimination gives each variable bounds in those before it. The bounds only limit
//! the search: a point counts if it passes the piece's conditions as they are written.

use crate::expr::{Expr, FIRST_DIM, FIRST_HIDDEN, Values, dot};
use crate::problem::Piece;

pub struct Nest {
    /// The conditions on parameters and inputs alone.
    guards: Vec<Test>,
    /// The dimensions, then the existential variables.
    loops: Vec<Loop>,
}

struct Loop {
    var: usize,
    /// Each row without `var`, after the size of its coefficient.
    lower: Vec<(i64, Row)>,
    upper: Vec<(i64, Row)>,
    tests: Vec<Test>,
}

enum Test {
    NotNegative(Expr),
    Zero(Expr),
}

/// `coefficients . x + constant >= 0`
#[derive(Clone)]
struct Row {
    coefficients: Values,
    constant: i64,
    /// A bit for each of the first rows that this one combines.
    origins: u128,
}

impl Nest {
    /// `None` if a variable has no bound, or the elimination grows too large. Of a ray, only the
    /// first point is visited.
    pub fn new(piece: &Piece, dims: usize) -> Option<Nest> {
        let equalities = || piece.equalities.iter().chain(&piece.ray).cloned();
        let both_ways = equalities().flat_map(|expr| [-expr.clone(), expr]);
        let inequalities = piece.inequalities.iter().cloned().chain(both_ways);
        let rows = inequalities.enumerate().map(|(index, expr)| {
            let Expr { coefficients, constant, .. } = at_most(&expr).0;
            Row { coefficients, constant, origins: 1 << index }
        });
        let mut rows: Vec<Row> = rows.collect();
        let mut tests: Vec<Test> = equalities().map(Test::Zero).collect();
        tests.extend(piece.inequalities.iter().cloned().map(Test::NotNegative));

        let vars = (FIRST_DIM..FIRST_DIM + dims).chain(FIRST_HIDDEN..FIRST_HIDDEN + piece.hidden);
        let mut loops = Vec::new();
        for (eliminated, var) in (1..).zip(vars.rev()) {
            let mut take = |sign: i64| -> Vec<(i64, Row)> {
                let taken = rows.extract_if(.., |row| row.coefficients[var].signum() == sign);
                taken
                    .map(|mut row| (std::mem::take(&mut row.coefficients[var]).abs(), row))
                    .collect()
            };
            let (lower, upper) = (take(1), take(-1));
            if lower.is_empty() || upper.is_empty() || lower.len() * upper.len() > 2_000 {
                return None;
            }
            for (low, high) in lower.iter().flat_map(|l| upper.iter().map(move |u| (l, u))) {
                // Chernikov's rule: a row with more origins than this is redundant.
                if (low.1.origins | high.1.origins).count_ones() <= eliminated + 1 {
                    rows.push(combine(low, high)?);
                }
            }
            rows.sort_by_key(|row| (row.coefficients, row.constant, row.origins));
            rows.dedup_by(|looser, kept| {
                let parallel = looser.coefficients == kept.coefficients;
                if parallel {
                    kept.origins &= looser.origins;
                }
                parallel
            });
            let tests = tests.extract_if(.., |test| test.last_var() == Some(var)).collect();
            loops.push(Loop { var, lower, upper, tests });
        }
        loops.reverse();
        Some(Nest { guards: tests, loops })
    }

    /// Visits each point once, at the parameters and inputs in `values`. Each iteration of a loop
    /// takes one of the `steps`, and the result is `None` if they run out.
    pub fn walk(
        &self,
        mut values: Values,
        steps: &mut u64,
        visit: &mut impl FnMut(&Values),
    ) -> Option<()> {
        if self.guards.iter().all(|test| test.holds(&values)) {
            descend(&self.loops, &mut values, steps, visit)?;
        }
        Some(())
    }
}

/// Whether there was a point.
fn descend(
    loops: &[Loop],
    values: &mut Values,
    steps: &mut u64,
    visit: &mut impl FnMut(&Values),
) -> Option<bool> {
    let Some((Loop { var, lower, upper, tests }, inner)) = loops.split_first() else {
        visit(values);
        return Some(true);
    };
    let room = |(size, row): &(i64, Row)| {
        let room = dot(&row.coefficients, values) + row.constant;
        if *size == 1 { room } else { room.div_euclid(*size) }
    };
    let mut found = false;
    for value in -lower.iter().map(room).min()?..=upper.iter().map(room).min()? {
        *steps = steps.checked_sub(1)?;
        values[*var] = value;
        if tests.iter().all(|test| test.holds(values)) {
            found |= descend(inner, values, steps, visit)?;
        }
        if found && *var >= FIRST_HIDDEN {
            break;
        }
    }
    Some(found)
}

impl Test {
    fn holds(&self, values: &Values) -> bool {
        match self {
            Test::NotNegative(expr) => expr.at(values) >= 0,
            Test::Zero(expr) => expr.at(values) == 0,
        }
    }

    fn last_var(&self) -> Option<usize> {
        let (Test::NotNegative(expr) | Test::Zero(expr)) = self;
        expr.last_var()
    }
}

/// An affine numerator and a denominator whose quotient is at least `expr`. For `n - floor(i/3)`
/// they are `3n - i + 2` and 3.
fn at_most(expr: &Expr) -> (Expr, i64) {
    let (mut sum, mut denominator) = (Expr { divisions: Vec::new(), ..*expr }, 1);
    for division in &expr.divisions {
        let (factor, divisor) = (division.factor, division.divisor);
        let (term, below) = if division.remainder {
            (Expr::constant(factor.max(0) * (divisor - 1)), 1)
        } else {
            let slack = if factor < 0 { 1 - divisor } else { 0 };
            let (term, below) = at_most(&((division.inner.clone() + slack) * factor));
            (term, below * divisor)
        };
        sum = sum * below + term * denominator;
        denominator *= below;
    }
    (sum, denominator)
}

/// What a lower and an upper bound imply without their variable, unless its numbers are too large.
fn combine((a, low): &(i64, Row), (b, high): &(i64, Row)) -> Option<Row> {
    let coefficients: Values =
        std::array::from_fn(|var| b * low.coefficients[var] + a * high.coefficients[var]);
    let common = coefficients.into_iter().fold(0, gcd).max(1);
    let coefficients = coefficients.map(|c| c / common);
    let constant = (b * low.constant + a * high.constant).div_euclid(common);
    let small = coefficients.iter().chain([&constant]).all(|c| c.abs() < 1 << 24);
    small.then_some(Row { coefficients, constant, origins: low.origins | high.origins })
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}
