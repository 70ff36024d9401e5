//! Affine forms with integer coefficients, such as `2i - n + 1`.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::Int;

/// In ascending order: the parameters, floors of parameters, and the variables that are summed over.
///
/// A map's inputs are parameters here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(pub u32);

impl Symbol {
    const FIRST_VARIABLE: u32 = 1 << 30;
    const FIRST_SCRATCH: u32 = 1 << 31;

    pub fn variable(index: usize) -> Symbol {
        Symbol(Self::FIRST_VARIABLE + index as u32)
    }

    /// A variable that comes after all those of a set.
    pub fn scratch(index: usize) -> Symbol {
        Symbol(Self::FIRST_SCRATCH + index as u32)
    }

    pub fn is_variable(self) -> bool {
        self.0 >= Self::FIRST_VARIABLE
    }

    pub fn scratch_index(self) -> Option<usize> {
        self.0.checked_sub(Self::FIRST_SCRATCH).map(|index| index as usize)
    }
}

/// As a constraint, it means `self >= 0`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Linear {
    pub constant: Int,
    /// In ascending order of symbols, without zeros.
    terms: SmallVec<[(Symbol, Int); 4]>,
}

impl Linear {
    /// The symbols come in ascending order.
    pub fn new(constant: Int, terms: impl IntoIterator<Item = (Symbol, Int)>) -> Linear {
        Linear { constant, terms: terms.into_iter().filter(|term| !term.1.is_zero()).collect() }
    }

    /// From a constant, and then a coefficient for each symbol.
    pub fn from_dense(row: &[Int], symbols: &[Symbol]) -> Linear {
        Linear::new(row[0].clone(), symbols.iter().copied().zip(row[1..].iter().cloned()))
    }

    pub fn terms(&self) -> &[(Symbol, Int)] {
        &self.terms
    }

    pub fn symbols(&self) -> impl DoubleEndedIterator<Item = Symbol> {
        self.terms.iter().map(|term| term.0)
    }

    /// The terms of the variables.
    pub fn variables(&self) -> &[(Symbol, Int)] {
        &self.terms[self.terms.partition_point(|term| !term.0.is_variable())..]
    }

    #[inline]
    pub fn coefficient(&self, symbol: Symbol) -> Option<&Int> {
        self.terms.iter().find(|term| term.0 == symbol).map(|term| &term.1)
    }

    pub fn without(&self, symbol: Symbol) -> Linear {
        let others = self.terms.iter().filter(|term| term.0 != symbol);
        Linear { constant: self.constant.clone(), terms: others.cloned().collect() }
    }

    /// The `f` of `|a| * symbol = f`, for an equality in which the symbol has the coefficient `a`.
    pub fn solved_for(&self, symbol: Symbol) -> Linear {
        let is_positive = self.coefficient(symbol).is_some_and(Int::is_positive);
        self.without(symbol).map(|number| number.negated_if(is_positive))
    }

    /// Applies `f` to the constant and to each coefficient.
    pub fn map(&self, f: impl Fn(&Int) -> Int) -> Linear {
        Linear::new(f(&self.constant), self.terms.iter().map(|term| (term.0, f(&term.1))))
    }

    pub fn negated(&self) -> Linear {
        self.map(|number| -number)
    }

    pub fn plus(mut self, constant: &Int) -> Linear {
        self.constant = &self.constant + constant;
        self
    }

    /// The constraint that holds at exactly the other integer points.
    pub fn complement(&self) -> Linear {
        self.negated().plus(&Int::MINUS_ONE)
    }

    /// `a * self + b * other`.
    pub fn combine(&self, a: &Int, other: &Linear, b: &Int) -> Linear {
        let mut terms = SmallVec::new();
        let (mut left, mut right) = (self.terms(), other.terms());
        loop {
            let order = match (left, right) {
                ([], []) => break,
                ([x, ..], [y, ..]) => x.0.cmp(&y.0),
                ([], _) => Ordering::Greater,
                (_, []) => Ordering::Less,
            };
            let term = match order {
                Ordering::Less => (left[0].0, a * &left[0].1),
                Ordering::Greater => (right[0].0, b * &right[0].1),
                Ordering::Equal => {
                    (left[0].0, Int::cross(a, &left[0].1, b, &right[0].1, &Int::ONE))
                }
            };
            left = &left[usize::from(order.is_le())..];
            right = &right[usize::from(order.is_ge())..];
            if !term.1.is_zero() {
                terms.push(term);
            }
        }
        Linear { constant: Int::cross(a, &self.constant, b, &other.constant, &Int::ONE), terms }
    }

    /// `self + factor * other`.
    pub fn add(&self, factor: &Int, other: &Linear) -> Linear {
        self.combine(&Int::ONE, other, factor)
    }

    /// A step of Fourier and Motzkin's: what two bounds of opposite signs say without `symbol`.
    pub fn shadow(&self, other: &Linear, symbol: Symbol) -> Linear {
        let [a, b] = [self, other].map(|it| it.coefficient(symbol).map_or(Int::ZERO, Int::abs));
        self.combine(&b, other, &a)
    }

    pub fn substitute(&mut self, symbol: Symbol, value: &Linear) {
        if let Some(at) = self.terms.iter().position(|term| term.0 == symbol) {
            let (_, factor) = self.terms.remove(at);
            *self = self.add(&factor, value);
        }
    }

    /// The gcd of the coefficients.
    pub fn content(&self) -> Int {
        Int::content(self.terms.iter().map(|term| &term.1))
    }

    /// Brings a constraint to lowest terms: `2i - 3 >= 0` becomes `i - 2 >= 0`.
    pub fn tighten(&mut self) {
        let content = self.content();
        if content > Int::ONE {
            *self = self.map(|number| number.div_floor(&content));
        }
    }
}

/// The last of those with the least coefficient in magnitude: the best to solve an equality for.
pub fn least_term(terms: &[(Symbol, Int)]) -> Option<&(Symbol, Int)> {
    terms.iter().rev().min_by_key(|term| term.1.abs())
}

impl From<Int> for Linear {
    fn from(constant: Int) -> Linear {
        Linear { constant, terms: SmallVec::new() }
    }
}

impl From<Symbol> for Linear {
    fn from(symbol: Symbol) -> Linear {
        Linear::new(Int::ZERO, [(symbol, Int::ONE)])
    }
}
