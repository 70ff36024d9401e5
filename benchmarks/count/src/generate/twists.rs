//! Conditions that are added to a bounded piece.

use super::Draft;
use crate::expr::{Expr, FIRST_HIDDEN, VARS};
use crate::problem::Piece;

#[derive(Clone, Copy)]
pub(super) enum Twist {
    Cut,
    Equality,
    Stride,
    Division,
    NestedDivision,
    DividedParameter,
    Window,
    Guard,
    Parallel,
    Pencil,
    Flat,
    Empty,
}

/// How often each is drawn, what it costs, and its name in the statistics.
const TWISTS: [(usize, (Twist, i64, &str)); 12] = [
    (14, (Twist::Cut, 1, "cut")),
    (9, (Twist::Equality, 1, "equality")),
    (10, (Twist::Stride, 2, "stride")),
    (12, (Twist::Division, 2, "floor or mod")),
    (9, (Twist::NestedDivision, 4, "nested floor or mod")),
    (9, (Twist::DividedParameter, 1, "floor or mod of parameters")),
    (6, (Twist::Window, 2, "existential")),
    (8, (Twist::Guard, 0, "constraint on parameters")),
    (6, (Twist::Parallel, 1, "repeated or parallel constraint")),
    (9, (Twist::Pencil, 1, "constraints through one point")),
    (5, (Twist::Flat, 0, "lower-dimensional piece")),
    (2, (Twist::Empty, 0, "empty piece")),
];

impl Draft<'_> {
    pub(super) fn choose_twists(&mut self) -> Vec<Twist> {
        let mut twists = Vec::new();
        for _ in 0..self.random.weighted(&[(22, 0), (40, 1), (26, 2), (12, 3)]) {
            let (twist, cost, name) = self.random.weighted(&TWISTS);
            let possible =
                self.outer > 0 || !matches!(twist, Twist::Guard | Twist::DividedParameter);
            if possible && self.spend(cost) {
                self.note(name);
                twists.push(twist);
            }
        }
        twists
    }

    pub(super) fn twist(&mut self, twist: Twist, piece: &mut Piece, vars: &[usize]) {
        let outer: Vec<usize> = (0..self.outer).collect();
        let Piece { hidden, inequalities, equalities, .. } = piece;
        match twist {
            // `2i - 3j <= n`
            Twist::Cut => inequalities.push(self.size() + self.form(vars)),
            // `2i - 3j = n`
            Twist::Equality => equalities.push(self.size() + self.form(vars)),
            // `(i + 2j + 1) mod 3 = 0`
            Twist::Stride => {
                let divisor = self.divisor();
                equalities.push((self.form(vars) + self.offset()).modulo(divisor));
            }
            // `(i + j) mod 3 <= 1`, `floor((i + j)/2) <= n - k`, `floor(i/2) = j`
            Twist::Division | Twist::NestedDivision => {
                let mut inner = self.form(vars) + self.offset();
                if matches!(twist, Twist::NestedDivision) {
                    inner = self.divided(inner) + self.linear(vars, 1, 1);
                }
                let (divisor, other) = (self.divisor(), self.linear(vars, 1, 1));
                match self.random.below(6) {
                    0 | 1 => inequalities
                        .push(-inner.modulo(divisor) + self.random.within(0..=divisor - 2)),
                    2 => inequalities.push(inner.modulo(divisor) + other),
                    3 => equalities.push(inner.floor(divisor) + other),
                    _ => inequalities.push(self.size() + other - inner.floor(divisor)),
                }
            }
            // A bound moves by `floor((n + 1)/2)`, `n mod 3` or `floor(n/2) mod 3`.
            Twist::DividedParameter => {
                let size = self.size() + self.linear(&outer, 1, 1) * self.random.within(0..=1);
                let mut term = self.divided(size);
                if self.random.percent(20) {
                    term = self.divided(term);
                }
                let row = self.random.below(inequalities.len());
                inequalities[row] = inequalities[row].clone() + term * self.random.nonzero(1);
            }
            // `exists e : 0 <= i + j - 4e <= 1`, at times with `e <= n`
            Twist::Window => {
                if FIRST_HIDDEN + *hidden < VARS {
                    let (var, period) = (Expr::var(FIRST_HIDDEN + *hidden), self.divisor() + 1);
                    let rest = self.form(vars) + self.offset() - var.clone() * period;
                    inequalities.extend([rest.clone(), -rest + self.random.within(0..=period - 2)]);
                    if self.random.percent(40) {
                        inequalities.push(self.size() - var);
                    }
                    *hidden += 1;
                }
            }
            // `n - 2m + 1 >= 0`, `n = m + 1`, `(n + m) mod 2 = 0`
            Twist::Guard => {
                let count = 1 + self.random.below(2);
                let expr = self.linear(&outer, count, 2) + self.random.within(-1..=4);
                match self.random.below(6) {
                    0 => equalities.push(expr),
                    1 => equalities.push(expr.modulo(self.divisor())),
                    _ => inequalities.push(expr),
                }
            }
            // `i <= n` again, as `2i <= 2n + 1` or `i <= m`
            Twist::Parallel => {
                let mut row = self.random.pick(inequalities);
                if self.random.percent(50) {
                    row.coefficients[..self.outer].fill(0);
                    row = row + self.size();
                }
                inequalities.push(row * self.random.within(1..=2) + self.random.within(0..=1));
            }
            // Where `a`, `b` and `c` are zero, so are `a + b` and `a + b - c`.
            Twist::Pencil => {
                let [a, b, c] = [(); 3].map(|()| self.random.pick(inequalities));
                inequalities.push(a.clone() + b.clone() - c.clone());
                inequalities.extend(self.random.percent(50).then_some(a + c - b));
            }
            // A facet, by two inequalities.
            Twist::Flat => inequalities.push(-self.random.pick(inequalities)),
            // Beyond a facet, or `1 <= 3i + 3j <= 2`, which has only rational points.
            Twist::Empty => match self.random.percent(50) {
                true => inequalities.push(-self.random.pick(inequalities) + -1),
                false => {
                    let triple = self.form(vars) * 3;
                    inequalities.extend([triple.clone() + -1, -triple + 2]);
                }
            },
        }
    }

    /// A sum of one to three variables, with larger coefficients if there is room.
    fn form(&mut self, vars: &[usize]) -> Expr {
        let count = self.random.weighted(&[(3, 1), (6, 2), (1, 3)]);
        let most = if self.random.percent(60) && self.spend(1) { 3 } else { 1 };
        self.linear(vars, count, most)
    }

    pub(super) fn divisor(&mut self) -> i64 {
        self.random.weighted(&[(8, 2), (6, 3), (2, 4), (1, 5)])
    }

    fn divided(&mut self, expr: Expr) -> Expr {
        let divisor = self.divisor();
        if self.random.percent(60) { expr.floor(divisor) } else { expr.modulo(divisor) }
    }
}
