//! Floors of the parameters. Each is a further symbol, so a quasi-polynomial is a polynomial.

use rustc_hash::FxHashMap;

use super::{Int, Linear, Symbol};

/// `floor(numerator / denominator)`, with a positive denominator.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Floor {
    pub numerator: Linear,
    pub denominator: Int,
}

impl Floor {
    /// The lower and the upper bound that make `q` this floor: `f - d + 1 <= d * q <= f`.
    pub fn bounds(&self, q: Symbol) -> [Linear; 2] {
        let upper = self.numerator.add(&-&self.denominator, &q.into());
        [upper.complement().plus(&self.denominator), upper]
    }

    /// Whether ISL would write it as `-floor((d - 1 - f) / d)`, to make its last coefficient small.
    fn is_inverted(&self) -> bool {
        let coefficients = self.numerator.terms().iter().rev().map(|term| &term.1);
        let numbers = coefficients.chain([&self.numerator.constant]);
        let mut orders = numbers.map(|number| (number + number).cmp(&self.denominator));
        orders.find(|order| order.is_ne()).is_none_or(|order| order.is_gt())
    }
}

/// A floor mentions only symbols that come before its own.
pub struct Floors {
    parameters: usize,
    definitions: Vec<Floor>,
    symbols: FxHashMap<Floor, Symbol>,
}

impl Floors {
    pub fn new(parameters: usize) -> Floors {
        Floors { parameters, definitions: Vec::new(), symbols: FxHashMap::default() }
    }

    /// The definition, if the symbol is a floor.
    pub fn get(&self, symbol: Symbol) -> Option<&Floor> {
        self.definitions.get((symbol.0 as usize).checked_sub(self.parameters)?)
    }

    /// `floor(numerator / denominator)`. The denominator divides the coefficient of each variable.
    ///
    /// The result is a linear form plus or minus one floor, in the normal form of ISL's polynomials.
    /// So `floor((n + 5) / 2)` is `n + 2 - floor(n / 2)`, and equal floors cancel.
    pub fn floor(&mut self, numerator: &Linear, denominator: &Int) -> Linear {
        let whole = numerator.map(|number| number.div_floor(denominator));
        if denominator.is_one() {
            return whole;
        }
        let rest = numerator.add(&-denominator, &whole);
        let Some((last, coefficient)) = rest.terms().last() else { return whole };
        debug_assert!(!last.is_variable());
        let common = rest.content().gcd(denominator);
        let (sign, part) = if !common.is_one() {
            let rest = rest.map(|number| number.div_floor(&common));
            (Int::ONE, self.floor(&rest, &denominator.div_floor(&common)))
        } else if let Some(inner) = self.get(*last).filter(|_| coefficient.is_one()) {
            // floor((floor(f / e) + g) / d) = floor((f + e * g) / (e * d))
            let flat = inner.numerator.add(&inner.denominator, &rest.without(*last));
            (Int::ONE, self.floor(&flat, &(denominator * &inner.denominator)))
        } else {
            let floor = Floor { numerator: rest, denominator: denominator.clone() };
            if floor.is_inverted() {
                let mirrored = floor.numerator.complement().plus(denominator);
                (Int::MINUS_ONE, self.floor(&mirrored, denominator))
            } else {
                (Int::ONE, self.symbol(floor).into())
            }
        };
        whole.add(&sign, &part)
    }

    /// `ceil(numerator / denominator)`, in the same way.
    pub fn ceil(&mut self, numerator: &Linear, denominator: &Int) -> Linear {
        self.floor(&numerator.clone().plus(&(denominator - &Int::ONE)), denominator)
    }

    fn symbol(&mut self, floor: Floor) -> Symbol {
        *self.symbols.entry(floor).or_insert_with_key(|floor| {
            self.definitions.push(floor.clone());
            Symbol((self.parameters + self.definitions.len() - 1) as u32)
        })
    }

    /// The bounds that define each floor in the constraints, and each floor inside those.
    pub fn definitions(&self, constraints: &[Linear]) -> Vec<Linear> {
        let (mut bounds, mut seen) = (Vec::new(), Vec::new());
        let symbols = constraints.iter().flat_map(Linear::symbols);
        let mut open = Vec::from_iter(symbols.filter(|&symbol| self.get(symbol).is_some()));
        while let Some(symbol) = open.pop() {
            if let Some(floor) = self.get(symbol).filter(|_| !seen.contains(&symbol)) {
                seen.push(symbol);
                bounds.extend(floor.bounds(symbol));
                open.extend(floor.numerator.symbols());
            }
        }
        bounds
    }

    /// Whether a constraint is one of those that define its last floor, and so always holds.
    pub fn is_definition(&self, constraint: &Linear) -> bool {
        let last = constraint.symbols().next_back();
        last.is_some_and(|q| self.get(q).is_some_and(|floor| floor.bounds(q).contains(constraint)))
    }

    /// The same constraint with fewer floors: `floor(n / 4) >= m` is `n >= 4m`.
    pub fn unfold(&self, mut constraint: Linear) -> Linear {
        constraint.tighten();
        while let Some((last, coefficient)) = constraint.terms().last()
            && let Some(floor) = self.get(*last).filter(|_| coefficient.is_unit())
        {
            let opposite = &floor.bounds(*last)[usize::from(coefficient.is_positive())];
            constraint = constraint.shadow(opposite, *last);
            constraint.tighten();
        }
        constraint
    }
}
