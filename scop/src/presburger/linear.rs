//! Linear expressions with integer coefficients of any size.

use std::ops::{Add, Mul, Neg, Sub};
use std::rc::Rc;

use dashu_int::IBig;
use dashu_int::ops::{Abs, BitTest, DivEuclid, RemEuclid};
use smallvec::SmallVec;

/// An integer of any size. Small ones need no allocation.
pub(crate) type Int = IBig;

/// A variable: an index into [`Vars`](super::Vars).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Var(pub(super) u32);

/// 2 to the power of `bits`.
pub(crate) fn power(bits: u32) -> Int {
    Int::ONE << bits as usize
}

/// The least and the greatest number of a type.
pub(crate) fn type_range(bits: u32, signed: bool) -> (Int, Int) {
    let least = if signed { -power(bits - 1) } else { Int::ZERO };
    (least.clone(), least + power(bits) - 1)
}

/// The number of a type that has the same low bits as `number`: for 200 in 8 signed bits, -56.
pub(crate) fn reduce(number: &Int, bits: u32, signed: bool) -> Int {
    if number.bit_len() < bits as usize - 1 && (signed || *number >= Int::ZERO) {
        return number.clone();
    }
    let least = type_range(bits, signed).0;
    Int::from((number - &least).rem_euclid(power(bits))) + least
}

/// `a / b` rounded down, for a positive `b`.
pub(crate) fn floor_div(a: &Int, b: &Int) -> Int {
    a.div_euclid(b)
}

/// `a * b`. Most factors are 1, and a copy costs a fraction of a product.
fn times(a: &Int, b: &Int) -> Int {
    match (a.is_one(), b.is_one()) {
        (true, _) => b.clone(),
        (_, true) => a.clone(),
        _ => a * b,
    }
}

/// The greatest common divisor; 0 if both are 0.
pub(crate) fn gcd(a: &Int, b: &Int) -> Int {
    if a.is_one() || b.is_one() {
        return Int::ONE;
    }
    let (mut a, mut b) = (a.abs(), b.abs());
    while !b.is_zero() {
        (a, b) = (b.clone(), a % b);
    }
    a
}

/// A constant plus multiples of variables.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct LinExpr {
    pub constant: Int,
    /// Sorted by variable, without zero coefficients; `None` if there are none. Most new expressions
    /// are copies, or differ only in the constant, and share them.
    terms: Option<Rc<[(Var, Int)]>>,
}

/// Terms that are being collected. Few expressions have more than fit on the stack here.
type Terms = SmallVec<[(Var, Int); 6]>;

/// `terms` in one allocation.
fn shared(terms: &mut Terms) -> Option<Rc<[(Var, Int)]>> {
    let taken = terms.iter_mut().map(|(var, coefficient)| (*var, std::mem::take(coefficient)));
    (taken.len() > 0).then(|| taken.collect())
}

impl LinExpr {
    pub fn number(constant: impl Into<Int>) -> Self {
        Self { constant: constant.into(), terms: None }
    }

    pub fn terms(&self) -> &[(Var, Int)] {
        self.terms.as_deref().unwrap_or_default()
    }

    pub fn vars(&self) -> impl Iterator<Item = Var> {
        self.terms().iter().map(|term| term.0)
    }

    pub fn as_constant(&self) -> Option<&Int> {
        self.terms.is_none().then_some(&self.constant)
    }

    pub fn is_zero(&self) -> bool {
        self.as_constant().is_some_and(Int::is_zero)
    }

    pub fn coefficient(&self, var: Var) -> Option<&Int> {
        self.terms().iter().find(|term| term.0 == var).map(|term| &term.1)
    }

    /// The terms whose variables `keep` accepts, without the constant.
    pub fn part(&self, mut keep: impl FnMut(Var) -> bool) -> Self {
        let mut terms = Terms::new();
        terms.extend(self.terms().iter().filter(|term| keep(term.0)).cloned());
        let is_all = terms.len() == self.terms().len();
        let terms = if is_all { self.terms.clone() } else { shared(&mut terms) };
        Self { constant: Int::ZERO, terms }
    }

    /// `self + other * factor`.
    pub fn plus(&self, other: &Self, factor: &Int) -> Self {
        self.plus_without(None, other, factor)
    }

    /// The expression with `value` in place of `var`. It does not look inside other variables.
    pub fn replace(&self, var: Var, value: &Self) -> Self {
        match self.coefficient(var) {
            Some(coefficient) => self.plus_without(Some(var), value, coefficient),
            None => self.clone(),
        }
    }

    /// [`plus`](Self::plus), without the own term of `dropped`. It merges the two sorted lists.
    fn plus_without(&self, dropped: Option<Var>, other: &Self, factor: &Int) -> Self {
        let constant = match other.constant.is_zero() {
            true => self.constant.clone(),
            false => times(&other.constant, factor) + &self.constant,
        };
        match (&self.terms, &other.terms) {
            (terms, None) if dropped.is_none() => return Self { constant, terms: terms.clone() },
            (None, terms) if factor.is_one() => return Self { constant, terms: terms.clone() },
            _ => {}
        }
        let mut terms = Terms::new();
        let mut own = self.terms().iter().filter(|term| Some(term.0) != dropped).peekable();
        for (var, coefficient) in other.terms() {
            while let Some(term) = own.next_if(|term| term.0 < *var) {
                terms.push(term.clone());
            }
            let mut sum = times(coefficient, factor);
            if let Some(term) = own.next_if(|term| term.0 == *var) {
                sum += &term.1;
            }
            if !sum.is_zero() {
                terms.push((*var, sum));
            }
        }
        own.for_each(|term| terms.push(term.clone()));
        Self { constant, terms: shared(&mut terms) }
    }

    /// Applies `change` to the constant and to each coefficient.
    pub fn map(&self, change: impl Fn(&Int) -> Int) -> Self {
        let mut terms = Terms::new();
        for (var, coefficient) in self.terms() {
            let changed = change(coefficient);
            if !changed.is_zero() {
                terms.push((*var, changed));
            }
        }
        Self { constant: change(&self.constant), terms: shared(&mut terms) }
    }

    /// The greatest common divisor of the coefficients.
    pub fn content(&self) -> Int {
        self.terms().iter().fold(Int::ZERO, |all, term| gcd(&all, &term.1))
    }

    /// The number of bits in the largest coefficient.
    pub fn coefficient_bits(&self) -> usize {
        self.terms().iter().map(|term| term.1.bit_len()).max().unwrap_or(0)
    }

    /// `-self - 1`, which is non-negative exactly where `self` is negative.
    pub fn complement(&self) -> Self {
        -self - 1
    }
}

impl From<Var> for LinExpr {
    fn from(var: Var) -> Self {
        Self { constant: Int::ZERO, terms: Some(Rc::new([(var, Int::ONE)])) }
    }
}

impl Add for &LinExpr {
    type Output = LinExpr;

    fn add(self, other: Self) -> LinExpr {
        self.plus(other, &Int::ONE)
    }
}

impl Sub for &LinExpr {
    type Output = LinExpr;

    fn sub(self, other: Self) -> LinExpr {
        self.plus(other, &Int::NEG_ONE)
    }
}

impl Neg for &LinExpr {
    type Output = LinExpr;

    fn neg(self) -> LinExpr {
        self.map(|number| -number)
    }
}

impl Mul<&Int> for &LinExpr {
    type Output = LinExpr;

    fn mul(self, factor: &Int) -> LinExpr {
        if factor.is_one() { self.clone() } else { self.map(|number| times(number, factor)) }
    }
}

impl<T: Into<Int>> Add<T> for LinExpr {
    type Output = LinExpr;

    fn add(mut self, number: T) -> LinExpr {
        self.constant += number.into();
        self
    }
}

impl<T: Into<Int>> Sub<T> for LinExpr {
    type Output = LinExpr;

    fn sub(self, number: T) -> LinExpr {
        self + -number.into()
    }
}
