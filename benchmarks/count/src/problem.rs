//! A counting problem as plain data, and its text in ISL's notation.

use std::fmt;

use crate::expr::{Expr, FIRST_DIM, FIRST_HIDDEN, VARS, Values, sum_text};

pub const NAMES: [&str; VARS] = ["n", "m", "p", "i", "j", "k", "l", "h", "e", "f"];

#[derive(Clone, Debug)]
pub struct Problem {
    pub params: usize,
    /// The input dimensions of a map, numbered after the parameters. A set has none.
    pub inputs: usize,
    pub dims: usize,
    /// Their union is counted.
    pub pieces: Vec<Piece>,
    pub query: Query,
    pub route: Route,
    pub shear: Option<Shear>,
}

#[derive(Clone, Debug, Default)]
pub struct Piece {
    /// The number of existential variables.
    pub hidden: usize,
    /// Each is at least zero.
    pub inequalities: Vec<Expr>,
    /// Each is zero.
    pub equalities: Vec<Expr>,
    /// An inequality such as `k - i - 1` on a dimension `k` that occurs nowhere else, which makes
    /// the piece infinite wherever it has a point.
    pub ray: Option<Expr>,
}

#[derive(Clone, Debug)]
pub enum Query {
    Card,
    Sum(Weight),
    /// The weight does not involve the inputs.
    Apply(Weight),
}

/// The type whose method is called.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Route {
    Plain,
    /// `BasicSet` or `BasicMap`, if there is one disjunct.
    Basic,
    Union,
}

/// The text has `var + factor * along` for `var`, or `var + factor`. That maps the integer points
/// one to one, so the oracle can ignore it and keep to small numbers.
#[derive(Clone, Debug)]
pub struct Shear {
    pub var: usize,
    pub along: Option<usize>,
    pub factor: u128,
}

/// Terms, each a coefficient and its factors.
pub type Polynomial = Vec<(i64, Vec<Expr>)>;

#[derive(Clone, Debug)]
pub struct Weight {
    pub numerator: Polynomial,
    /// Where the expression is negative, this is the numerator instead.
    pub otherwise: Option<(Expr, Polynomial)>,
    pub denominator: i64,
}

impl Weight {
    pub fn numerator_at(&self, values: &Values) -> i128 {
        let terms = match &self.otherwise {
            Some((test, terms)) if test.at(values) < 0 => terms,
            _ => &self.numerator,
        };
        let product = |factors: &[Expr]| -> i128 {
            factors.iter().map(|factor| i128::from(factor.at(values))).product()
        };
        terms.iter().map(|(coefficient, factors)| i128::from(*coefficient) * product(factors)).sum()
    }
}

impl Problem {
    /// The number of values that the answer depends on.
    pub fn outer(&self) -> usize {
        self.params + self.inputs
    }

    pub fn weight(&self) -> Option<&Weight> {
        match &self.query {
            Query::Card => None,
            Query::Sum(weight) | Query::Apply(weight) => Some(weight),
        }
    }

    /// The set or map.
    pub fn text(&self) -> String {
        let (names, tuple) = (self.names(), self.tuple());
        let pieces = self.pieces.iter().map(|piece| {
            let inequalities = piece.inequalities.iter().chain(&piece.ray);
            let all = (inequalities.map(|expr| expr.text(&names) + " >= 0"))
                .chain(piece.equalities.iter().map(|expr| expr.text(&names) + " = 0"));
            let all = all.collect::<Vec<_>>().join(" and ");
            match piece.hidden {
                0 => format!("{tuple} : {all}"),
                count => format!("{tuple} : exists {} : {all}", list(FIRST_HIDDEN, count)),
            }
        });
        self.braces(pieces.collect())
    }

    /// The weight, on the whole of the space that the query takes it from.
    pub fn weight_text(&self) -> Option<String> {
        let (weight, names) = (self.weight()?, self.names());
        let tuple = match self.query {
            Query::Sum(_) if self.inputs > 0 => format!("[{}]", self.tuple()),
            _ => format!("[{}]", list(FIRST_DIM, self.dims)),
        };
        let piece = |terms: &Polynomial| {
            let terms = terms.iter().map(|(coefficient, factors)| {
                let factors = factors.iter().map(|factor| format!("({})", factor.text(&names)));
                (*coefficient, factors.collect::<Vec<_>>().join("*"))
            });
            format!("{tuple} -> 1/{} * ({})", weight.denominator, sum_text(terms))
        };
        Some(self.braces(match &weight.otherwise {
            None => vec![piece(&weight.numerator)],
            Some((test, terms)) => vec![
                format!("{} : {} >= 0", piece(&weight.numerator), test.text(&names)),
                format!("{} : {} < 0", piece(terms), test.text(&names)),
            ],
        }))
    }

    fn names(&self) -> Vec<String> {
        let mut names = NAMES.map(String::from).to_vec();
        if let Some(Shear { var, along, factor }) = self.shear {
            let along = along.map_or(String::new(), |along| format!("*{}", NAMES[along]));
            names[var] = format!("({} + {factor}{along})", NAMES[var]);
        }
        names
    }

    fn tuple(&self) -> String {
        let dims = list(FIRST_DIM, self.dims);
        match self.inputs {
            0 => format!("[{dims}]"),
            inputs => format!("[{}] -> [{dims}]", list(self.params, inputs)),
        }
    }

    fn braces(&self, pieces: Vec<String>) -> String {
        format!("[{}] -> {{ {} }}", list(0, self.params), pieces.join("; "))
    }
}

fn list(first: usize, count: usize) -> String {
    NAMES[first..first + count].join(", ")
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let method = match self.query {
            Query::Card => "card",
            Query::Sum(_) => "sum",
            Query::Apply(_) => "apply",
        };
        write!(f, "  {method} ({:?}) of {}", self.route, self.text())?;
        self.weight_text().map_or(Ok(()), |weight| write!(f, "\n  with the weight {weight}"))
    }
}
