//! Quasi-affine expressions, such as `2*i - floor((n + 1)/3)`.

use std::ops::{Add, Mul, Neg, Sub};

/// Variables are numbered: up to three parameters or inputs from 0, then up to five dimensions.
pub const FIRST_DIM: usize = 3;
/// Up to two existential variables come last.
pub const FIRST_HIDDEN: usize = 8;
pub const VARS: usize = 10;

/// A number for each variable.
pub type Values = [i64; VARS];

#[derive(Clone, Debug, Default)]
pub struct Expr {
    pub constant: i64,
    pub coefficients: Values,
    pub divisions: Vec<Division>,
}

/// `factor * floor(inner / divisor)`, or `factor * (inner mod divisor)`. The divisor is positive.
#[derive(Clone, Debug)]
pub struct Division {
    pub factor: i64,
    pub inner: Expr,
    pub divisor: i64,
    pub remainder: bool,
}

impl Expr {
    pub fn constant(constant: i64) -> Expr {
        Expr { constant, ..Expr::default() }
    }

    pub fn var(var: usize) -> Expr {
        let mut expr = Expr::default();
        expr.coefficients[var] = 1;
        expr
    }

    pub fn floor(self, divisor: i64) -> Expr {
        let division = Division { factor: 1, inner: self, divisor, remainder: false };
        Expr { divisions: vec![division], ..Expr::default() }
    }

    pub fn modulo(self, divisor: i64) -> Expr {
        let division = Division { factor: 1, inner: self, divisor, remainder: true };
        Expr { divisions: vec![division], ..Expr::default() }
    }

    pub fn at(&self, values: &Values) -> i64 {
        let mut sum = self.constant + dot(&self.coefficients, values);
        for Division { factor, inner, divisor, remainder } in &self.divisions {
            let divide = if *remainder { i64::rem_euclid } else { i64::div_euclid };
            sum += factor * divide(inner.at(values), *divisor);
        }
        sum
    }

    /// The variable with the highest number that occurs.
    pub fn last_var(&self) -> Option<usize> {
        let inner = self.divisions.iter().filter_map(|division| division.inner.last_var());
        inner.chain(self.coefficients.iter().rposition(|&c| c != 0)).max()
    }

    /// In ISL's notation, with a name for each variable.
    pub fn text(&self, names: &[String]) -> String {
        let mut terms: Vec<_> = self.coefficients.into_iter().zip(names.iter().cloned()).collect();
        for Division { factor, inner, divisor, remainder } in &self.divisions {
            let inner = inner.text(names);
            terms.push(match remainder {
                true => (*factor, format!("(({inner}) mod {divisor})")),
                false => (*factor, format!("floor(({inner})/{divisor})")),
            });
        }
        terms.push((self.constant, String::new()));
        sum_text(terms)
    }
}

pub fn dot(a: &Values, b: &Values) -> i64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// `[(-1, "i"), (0, "j"), (2, "n"), (-3, "")]` is `-i + 2*n - 3`.
pub fn sum_text(terms: impl IntoIterator<Item = (i64, String)>) -> String {
    let mut text = String::new();
    for (factor, name) in terms.into_iter().filter(|term| term.0 != 0) {
        text += match (text.is_empty(), factor < 0) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        text += &match factor.abs() {
            size if name.is_empty() => size.to_string(),
            1 => name,
            size => format!("{size}*{name}"),
        };
    }
    if text.is_empty() { "0".into() } else { text }
}

impl Add for Expr {
    type Output = Expr;
    fn add(mut self, other: Expr) -> Expr {
        self.constant += other.constant;
        self.coefficients.iter_mut().zip(other.coefficients).for_each(|(a, b)| *a += b);
        self.divisions.extend(other.divisions);
        self
    }
}

impl Add<i64> for Expr {
    type Output = Expr;
    fn add(self, constant: i64) -> Expr {
        self + Expr::constant(constant)
    }
}

impl Mul<i64> for Expr {
    type Output = Expr;
    fn mul(mut self, factor: i64) -> Expr {
        self.constant *= factor;
        self.coefficients.iter_mut().for_each(|c| *c *= factor);
        self.divisions.iter_mut().for_each(|division| division.factor *= factor);
        self
    }
}

impl Neg for Expr {
    type Output = Expr;
    fn neg(self) -> Expr {
        self * -1
    }
}

impl Sub for Expr {
    type Output = Expr;
    fn sub(self, other: Expr) -> Expr {
        self + -other
    }
}
