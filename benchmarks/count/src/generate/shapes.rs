//! The constraints that bound a piece.

use super::Draft;
use crate::expr::{Expr, FIRST_HIDDEN};
use crate::problem::Piece;

#[derive(Clone, Copy)]
enum Shape {
    Box,
    Loops,
    Simplex,
    Knapsack,
    Skewed,
    Slabs,
    Pyramid,
    Diamond,
}

impl Draft<'_> {
    /// Inequalities that bound all of `vars`: one shape, or one for each of a few groups.
    pub(super) fn polytope(&mut self, vars: &[usize]) -> Vec<Expr> {
        let (mut rows, mut done) = (Vec::new(), 0);
        while done < vars.len() {
            let left = vars.len() - done;
            let whole = self.dense || self.random.percent(70);
            let count = if whole { left } else { 1 + self.random.below(left) };
            let (before, group) = (&vars[..done], &vars[done..done + count]);
            rows.extend(match self.choose_shape(count) {
                Shape::Box => self.block(group),
                Shape::Loops => self.loops(before, group),
                Shape::Simplex => self.simplex(before, group, 1),
                Shape::Knapsack => self.simplex(before, group, if count > 3 { 3 } else { 5 }),
                Shape::Skewed => self.skewed(group),
                Shape::Slabs => self.slabs(group),
                Shape::Pyramid => self.pyramid(group),
                Shape::Diamond => self.diamond(group),
            });
            done += count;
        }
        rows
    }

    fn choose_shape(&mut self, count: usize) -> Shape {
        let (several, cost) = (usize::from(count > 1), count as i64 - 1);
        let shapes = [
            (2, (Shape::Box, 0, "shape: box")),
            (6, (Shape::Loops, 0, "shape: loops")),
            (2 * several, (Shape::Simplex, 0, "shape: simplex")),
            (5 * several, (Shape::Knapsack, cost, "shape: knapsack")),
            (8 * several, (Shape::Skewed, cost + 1, "shape: skewed simplex")),
            (4 * several, (Shape::Slabs, cost + 1, "shape: skewed box")),
            (2 * usize::from(count > 2), (Shape::Pyramid, cost - 1, "shape: pyramid")),
            (usize::from(matches!(count, 2 | 3)), (Shape::Diamond, cost, "shape: diamond")),
        ];
        loop {
            let (shape, cost, name) = self.random.weighted(&shapes);
            let fits = match self.dense && count > 1 {
                true => matches!(shape, Shape::Knapsack | Shape::Skewed | Shape::Slabs),
                false => cost == 0 || self.spend(cost),
            };
            if fits {
                self.note(name);
                return shape;
            }
        }
    }

    /// `0 <= i <= n and -1 <= j <= m + 2`
    fn block(&mut self, vars: &[usize]) -> Vec<Expr> {
        let bounds = |&var| [Expr::var(var) - self.offset(), self.size() - Expr::var(var)];
        vars.iter().flat_map(bounds).collect()
    }

    /// Each variable runs between those before it, as in `max(0, i - 2) <= j <= min(i, m)`.
    fn loops(&mut self, before: &[usize], vars: &[usize]) -> Vec<Expr> {
        let (mut rows, mut before) = (Vec::new(), before.to_vec());
        for &var in vars {
            let (mut lower, mut upper) = (vec![self.offset()], vec![self.size()]);
            if !before.is_empty() {
                let other = Expr::var(self.random.pick(&before));
                let near = other.clone() + self.random.within(-1..=1);
                match self.random.below(10) {
                    0 | 1 => lower = vec![near],
                    2 | 3 => upper = vec![near],
                    4 if self.spend(1) => {
                        self.note("min or max");
                        lower.extend(self.random.percent(50).then(|| near.clone() + -2));
                        upper.push(near);
                    }
                    5 | 6 if self.spend(2) => {
                        self.note("tile");
                        let side = self.random.within(2..=4);
                        lower = vec![other.clone() * side];
                        upper.push(other * side + (side - 1));
                    }
                    7 => upper = vec![self.size() - other],
                    8 => (lower, upper) = (vec![near.clone() + -1], vec![near + 1]),
                    _ => {}
                }
            }
            rows.extend(lower.into_iter().map(|bound| Expr::var(var) - bound));
            rows.extend(upper.into_iter().map(|bound| bound - Expr::var(var)));
            before.push(var);
        }
        rows
    }

    /// `i, j >= 0 and 2i + 3j <= 2n`, with coefficients up to `most`.
    fn simplex(&mut self, before: &[usize], vars: &[usize], most: i64) -> Vec<Expr> {
        let mut rows: Vec<Expr> = vars.iter().map(|&var| Expr::var(var) - self.offset()).collect();
        let mut last =
            self.size() * self.random.within(1..=most.min(3)) + self.linear(before, 1, 1);
        for &var in vars {
            last.coefficients[var] = -self.random.within(most.min(2)..=most);
        }
        rows.push(last);
        rows
    }

    /// A row for each variable, such as `2i - 3j`. They are independent more often than not.
    fn basis(&mut self, vars: &[usize]) -> Vec<Expr> {
        let most = if vars.len() == 2 && self.spend(1) { 5 } else { 2 + i64::from(self.spend(1)) };
        let terms = if vars.len() > 2 && self.spend(2) { 3 } else { 2 };
        let row = |&var: &usize| {
            let others: Vec<usize> = vars.iter().copied().filter(|&other| other != var).collect();
            Expr::var(var) * self.random.within(1..=most) + self.linear(&others, terms - 1, most)
        };
        vars.iter().map(row).collect()
    }

    /// `2i - j >= 0 and i + 3j >= 1 and 3i + 2j <= 2n`: no variable has a bound of its own.
    fn skewed(&mut self, vars: &[usize]) -> Vec<Expr> {
        let basis = self.basis(vars);
        let size = self.size() * self.random.within(1..=3) + self.random.within(0..=4);
        let last = basis.iter().fold(size, |rest, row| rest - row.clone());
        basis.into_iter().map(|row| row - self.offset()).chain([last]).collect()
    }

    /// `0 <= 2i - j <= n and 0 <= i + 3j <= m`
    fn slabs(&mut self, vars: &[usize]) -> Vec<Expr> {
        let basis = self.basis(vars);
        basis.into_iter().flat_map(|row| [row.clone() - self.offset(), self.size() - row]).collect()
    }

    /// `0 <= j, k <= i <= n` or `-i <= j, k <= i <= n`: all sides meet at the apex.
    fn pyramid(&mut self, vars: &[usize]) -> Vec<Expr> {
        let height = Expr::var(vars[0]) - self.offset();
        let mut rows = vec![self.size() - Expr::var(vars[0])];
        for &var in &vars[1..] {
            let slope = if self.random.percent(25) && self.spend(1) { 2 } else { 1 };
            rows.push(height.clone() - Expr::var(var) * slope);
            rows.push(height.clone() * self.random.within(0..=1) + Expr::var(var));
        }
        rows
    }

    /// `|i| + |j| + 2|k| <= n`: in three dimensions, four sides meet at every vertex.
    fn diamond(&mut self, vars: &[usize]) -> Vec<Expr> {
        let mut rows = vec![self.size()];
        for &var in vars {
            let term =
                Expr::var(var) * if self.random.percent(30) && self.spend(1) { 2 } else { 1 };
            let both = |row: Expr| [row.clone() + term.clone(), row - term.clone()];
            rows = rows.into_iter().flat_map(both).collect();
        }
        rows
    }

    /// Bounds `vars` through existential variables: as the shadow of a larger polytope, or with
    /// one of them an image, as in `exists e, f : 0 <= e, f < n and i = 2e + 3f`.
    pub(super) fn projection(&mut self, piece: &mut Piece, vars: &[usize]) {
        self.note("existential");
        let (mut all, is_image) = (vars.to_vec(), !self.dense && self.random.percent(55));
        let image = if is_image { all.pop() } else { None };
        piece.hidden = if is_image || (!self.dense && self.spend(3)) { 2 } else { 1 };
        let hidden: Vec<usize> = (FIRST_HIDDEN..FIRST_HIDDEN + piece.hidden).collect();
        all.extend(&hidden);
        self.random.shuffle(&mut all);
        piece.inequalities = self.polytope(&all);
        if let Some(var) = image {
            piece.equalities.push(self.linear(&hidden, 2, 4) + self.offset() - Expr::var(var));
        }
    }
}
