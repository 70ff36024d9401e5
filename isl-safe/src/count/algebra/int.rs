//! Integers of any size, which are one machine word while they fit.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};

use num_bigint::{BigInt, BigUint, Sign};

use crate::count::meter::owe;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Int {
    Small(i64),
    /// Never a value of `i64`, so that equal numbers have the same form.
    Long(Box<BigInt>),
}

use Int::{Long, Small};

impl Int {
    pub const ZERO: Int = Small(0);
    pub const ONE: Int = Small(1);
    pub const MINUS_ONE: Int = Small(-1);

    /// The natural number with these digits in base 2^32, least significant first.
    pub fn from_chunks(digits: &[u32]) -> Int {
        BigInt::from_slice(Sign::Plus, digits).into()
    }

    /// The digits of the magnitude, as [`Int::from_chunks`] takes them.
    pub fn chunks(&self) -> Vec<u32> {
        self.long().magnitude().to_u32_digits()
    }

    #[inline]
    pub fn small(&self) -> Option<i64> {
        if let Small(value) = *self { Some(value) } else { None }
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self, Small(0))
    }

    #[inline]
    pub fn is_one(&self) -> bool {
        matches!(self, Small(1))
    }

    /// Whether it is 1 or -1.
    #[inline]
    pub fn is_unit(&self) -> bool {
        matches!(self, Small(1 | -1))
    }

    #[inline]
    pub fn sign(&self) -> Ordering {
        match self {
            Small(value) => value.cmp(&0),
            Long(value) => (**value).cmp(&BigInt::ZERO),
        }
    }

    #[inline]
    pub fn is_negative(&self) -> bool {
        self.sign().is_lt()
    }

    #[inline]
    pub fn is_positive(&self) -> bool {
        self.sign().is_gt()
    }

    #[inline]
    pub fn negated_if(&self, negate: bool) -> Int {
        if negate { -self } else { self.clone() }
    }

    #[inline]
    pub fn abs(&self) -> Int {
        self.negated_if(self.is_negative())
    }

    /// `floor(self / divisor)`, for a positive divisor.
    #[inline]
    pub fn div_floor(&self, divisor: &Int) -> Int {
        debug_assert!(divisor.is_positive());
        match (self, divisor) {
            (Small(a), Small(1)) => Small(*a),
            (Small(a), Small(b)) => Small(a.div_euclid(*b)),
            _ => slowly(self, divisor, PRODUCT, |a, b| {
                if a.sign() == Sign::Minus { (a + 1) / b - 1 } else { a / b }
            }),
        }
    }

    /// The integer nearest to `self / divisor`, for a positive divisor.
    pub fn div_round(&self, divisor: &Int) -> Int {
        (&(self + self) + divisor).div_floor(&(divisor + divisor))
    }

    /// The remainder from 0 to `divisor - 1`.
    #[inline]
    pub fn modulo(&self, divisor: &Int) -> Int {
        self - &(&self.div_floor(divisor) * divisor)
    }

    /// Never negative, and 0 only for two zeros.
    #[inline]
    pub fn gcd(&self, other: &Int) -> Int {
        match (self, other) {
            (Small(1 | -1), _) | (_, Small(1 | -1)) => Int::ONE,
            (Small(a), Small(b)) => i128::from(gcd(a.unsigned_abs(), b.unsigned_abs())).into(),
            _ => slowly(self, other, GCD, |a, b| long_gcd(a.magnitude(), b.magnitude()).into()),
        }
    }

    /// For two positive numbers.
    pub fn lcm(&self, other: &Int) -> Int {
        self * &other.div_floor(&self.gcd(other))
    }

    /// The gcd of all the numbers.
    pub fn content<'a>(numbers: impl IntoIterator<Item = &'a Int>) -> Int {
        let mut content = Int::ZERO;
        for number in numbers {
            content = content.gcd(number);
            if content.is_one() {
                break;
            }
        }
        content
    }

    /// `(a * b + c * d) / divisor`, for a positive divisor that leaves no remainder.
    #[inline]
    pub fn cross(a: &Int, b: &Int, c: &Int, d: &Int, divisor: &Int) -> Int {
        if let (Small(a), Small(b), Small(c), Small(d), Small(divisor)) = (a, b, c, d, divisor)
            && let (Some(left), Some(right)) = (a.checked_mul(*b), c.checked_mul(*d))
            && let Some(sum) = left.checked_add(right)
        {
            return Small(if *divisor == 1 { sum } else { sum / divisor });
        }
        Int::long_cross(a, b, c, d, divisor)
    }

    #[inline(never)]
    fn long_cross(a: &Int, b: &Int, c: &Int, d: &Int, divisor: &Int) -> Int {
        (&(a * b) + &(c * d)).div_floor(divisor)
    }

    #[inline]
    pub fn dot<'a>(left: &[Int], right: impl IntoIterator<Item = &'a Int>) -> Int {
        left.iter().zip(right).fold(Int::ZERO, |sum, (a, b)| &sum + &(a * b))
    }

    fn long(&self) -> Cow<'_, BigInt> {
        match self {
            Small(value) => Cow::Owned((*value).into()),
            Long(value) => Cow::Borrowed(value),
        }
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    let (mut a, larger) = (a.min(b), a.max(b));
    if a == 0 {
        return larger;
    }
    // One division brings the two to the same length, and Stein's method does the rest.
    let mut b = larger % a;
    if b == 0 {
        return a;
    }
    let twos = (a | b).trailing_zeros();
    a >>= a.trailing_zeros();
    while b != 0 {
        b >>= b.trailing_zeros();
        (a, b) = (a.min(b), a.abs_diff(b));
    }
    a << twos
}

/// Euclid's algorithm, whose steps allocate only while a number has more than 128 bits.
fn long_gcd(a: &BigUint, b: &BigUint) -> BigUint {
    let (mut a, mut b) = (Cow::Borrowed(a), Cow::Borrowed(b));
    while *b != BigUint::ZERO {
        if let (Ok(mut a), Ok(mut b)) = (u128::try_from(&*a), u128::try_from(&*b)) {
            while b != 0 {
                (a, b) = (b, a % b);
            }
            return a.into();
        }
        let rest = &*a % &*b;
        (a, b) = (b, Cow::Owned(rest));
    }
    a.into_owned()
}

/// The price of an operation on numbers of `m` and `n` times 64 bits.
type Price = fn(u64, u64) -> u64;
const SUM: Price = |m, n| 40 + m + n;
const PRODUCT: Price = |m, n| 50 + 2 * m * n;
const GCD: Price = |m, n| 100 + if m.min(n) <= 2 { 300 } else { 2000 } * m.min(n) + 20 * m * n;

#[inline(never)]
fn slowly(a: &Int, b: &Int, price: Price, operation: fn(&BigInt, &BigInt) -> BigInt) -> Int {
    let (a, b) = (a.long(), b.long());
    let length = |number: &BigInt| number.bits().div_ceil(64);
    owe(price(length(&a), length(&b)));
    operation(&a, &b).into()
}

impl From<BigInt> for Int {
    fn from(value: BigInt) -> Int {
        i64::try_from(&value).map_or_else(|_| Long(Box::new(value)), Small)
    }
}

impl From<i128> for Int {
    #[inline]
    fn from(value: i128) -> Int {
        i64::try_from(value).map_or_else(|_| BigInt::from(value).into(), Small)
    }
}

impl From<usize> for Int {
    #[inline]
    fn from(value: usize) -> Int {
        (value as i128).into()
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $checked:ident $price:ident;)+) => {$(
        impl $trait for &Int {
            type Output = Int;

            #[inline]
            fn $method(self, other: &Int) -> Int {
                if let (Small(a), Small(b)) = (self, other)
                    && let Some(result) = a.$checked(*b)
                {
                    return Small(result);
                }
                slowly(self, other, $price, |a, b| a.$method(b))
            }
        }
    )+};
}

operators! {
    Add add checked_add SUM;
    Sub sub checked_sub SUM;
    Mul mul checked_mul PRODUCT;
}

impl Neg for &Int {
    type Output = Int;

    #[inline]
    fn neg(self) -> Int {
        &Int::ZERO - self
    }
}

impl Ord for Int {
    #[inline]
    fn cmp(&self, other: &Int) -> Ordering {
        match (self, other) {
            (Small(a), Small(b)) => a.cmp(b),
            (Small(_), Long(_)) => other.sign().reverse(),
            (Long(_), Small(_)) => self.sign(),
            (Long(a), Long(b)) => a.cmp(b),
        }
    }
}

impl PartialOrd for Int {
    #[inline]
    fn partial_cmp(&self, other: &Int) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gcd_is_found_past_128_bits() {
        let power = |base: usize, n| (0..n).fold(Int::ONE, |all, _| &all * &base.into());
        for n in [0, 30, 100, 300] {
            let common = power(7, n);
            assert_eq!((&power(3, 200) * &common).gcd(&-&(&power(10, 90) * &common)), common);
            assert_eq!(common.gcd(&Int::ZERO), common);
        }
    }

    #[test]
    fn arithmetic_is_right_on_both_sides_of_a_word() {
        let (least, most) = (i128::from(i64::MIN), i128::from(i64::MAX));
        let values = [least - 1, least, least + 1, -6, -1, 0, 1, 4, 1 << 32, most, most + 1];
        for a in values {
            let x = Int::from(a);
            assert_eq!(-&x, (-a).into());
            assert_eq!(Int::from_chunks(&x.chunks()), a.abs().into());
            for b in values {
                let y = Int::from(b);
                assert_eq!([&x + &y, &x - &y, &x * &y], [a + b, a - b, a * b].map(Int::from));
                assert_eq!(x.cmp(&y), a.cmp(&b));
                let (mut gcd, mut rest) = (a.abs(), b.abs());
                while rest != 0 {
                    (gcd, rest) = (rest, gcd % rest);
                }
                assert_eq!(x.gcd(&y), gcd.into());
                if b > 0 {
                    assert_eq!(x.div_floor(&y), a.div_euclid(b).into());
                    assert_eq!(Int::cross(&x, &y, &y, &y, &y), (a + b).into());
                }
            }
        }
    }
}
