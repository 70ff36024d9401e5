//! Fractions in lowest terms.

use std::ops::{Add, Mul, Neg};

use super::Int;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rational {
    numerator: Int,
    /// Positive.
    denominator: Int,
}

impl Rational {
    /// The price of a product and a sum.
    pub const STEP: u64 = 60;
    pub const ZERO: Rational = Rational { numerator: Int::ZERO, denominator: Int::ONE };
    pub const ONE: Rational = Rational { numerator: Int::ONE, denominator: Int::ONE };

    /// For a denominator of either sign, but not 0.
    pub fn new(numerator: &Int, denominator: &Int) -> Rational {
        let (common, negate) = (numerator.gcd(denominator), denominator.is_negative());
        let [numerator, denominator] =
            [numerator, denominator].map(|part| part.div_floor(&common).negated_if(negate));
        Rational { numerator, denominator }
    }

    pub fn numerator(&self) -> &Int {
        &self.numerator
    }

    pub fn denominator(&self) -> &Int {
        &self.denominator
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        self.numerator.is_zero()
    }

    #[inline]
    pub fn times(&self, factor: &Int) -> Rational {
        let common = factor.gcd(&self.denominator);
        Rational {
            numerator: &self.numerator * &factor.div_floor(&common),
            denominator: self.denominator.div_floor(&common),
        }
    }

    /// For a divisor of either sign, but not 0.
    pub fn over(&self, divisor: &Int) -> Rational {
        let common = divisor.gcd(&self.numerator);
        Rational {
            numerator: self.numerator.div_floor(&common).negated_if(divisor.is_negative()),
            denominator: &self.denominator * &divisor.abs().div_floor(&common),
        }
    }
}

impl From<Int> for Rational {
    #[inline]
    fn from(numerator: Int) -> Rational {
        Rational { numerator, denominator: Int::ONE }
    }
}

impl Add for &Rational {
    type Output = Rational;

    #[allow(clippy::suspicious_arithmetic_impl, reason = "a sum of fractions has products")]
    fn add(self, other: &Rational) -> Rational {
        // Only a factor that both denominators have can cancel (Knuth, 4.5.1).
        let shared = self.denominator.gcd(&other.denominator);
        let [left, right] = [self, other].map(|it| it.denominator.div_floor(&shared));
        let sum = Int::cross(&self.numerator, &right, &other.numerator, &left, &Int::ONE);
        let common = sum.gcd(&shared);
        Rational {
            numerator: sum.div_floor(&common),
            denominator: &left * &other.denominator.div_floor(&common),
        }
    }
}

impl Mul for &Rational {
    type Output = Rational;

    fn mul(self, other: &Rational) -> Rational {
        let first = self.numerator.gcd(&other.denominator);
        let second = other.numerator.gcd(&self.denominator);
        Rational {
            numerator: &self.numerator.div_floor(&first) * &other.numerator.div_floor(&second),
            denominator: &self.denominator.div_floor(&second)
                * &other.denominator.div_floor(&first),
        }
    }
}

impl Neg for &Rational {
    type Output = Rational;

    fn neg(self) -> Rational {
        Rational { numerator: -&self.numerator, denominator: self.denominator.clone() }
    }
}
