//! The operators of expressions and conditions.
//!
//! `aff + &text.parse()?` and `&text.parse()? / aff` compile because only `&Aff` fits. So no
//! borrowed expression or condition stands beside one of ISL's types, except on the left of `+`,
//! `-` and `*`, where variables that are references would be of little use without it.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Rem, Sub};

use super::arithmetic::{difference, product, quotient, remainder, sum};
use super::cond::{both, either, negation};
use super::{AffCond, AffExpr};
use crate::internal::*;

/// Each operator for the left sides in the first list with anything, and for the listed pairs.
macro_rules! operators {
    ($name:ident: $lefts:tt $pairs:tt $($trait:ident $op:ident $function:ident;)+) => {$(
        operators!(@ $name $trait $op $function $lefts $pairs);
    )+};
    (@ $name:ident $trait:ident $op:ident $function:ident [$($any:ty),*] [$($left:ty, $right:ty;)*]) => {
        $(impl<T: Into<$name>> $trait<T> for $any {
            type Output = $name;

            fn $op(self, right: T) -> $name {
                $function(self.into(), right.into())
            }
        })*

        $(impl $trait<$right> for $left {
            type Output = $name;

            fn $op(self, right: $right) -> $name {
                $function(self.into(), $name::from(right))
            }
        })*
    };
}

operators! {
    AffExpr: [AffExpr] [
        i64, AffExpr; i64, &AffExpr;
        Val, AffExpr; &Val, AffExpr; Aff, AffExpr; &Aff, AffExpr; PwAff, AffExpr; &PwAff, AffExpr;
    ]
    Add add sum;
    Sub sub difference;
    Mul mul product;
    Div div quotient;
    Rem rem remainder;
}

operators! {
    AffExpr: [&AffExpr] []
    Add add sum;
    Sub sub difference;
    Mul mul product;
}

operators! {
    AffExpr: [] [&AffExpr, AffExpr; &AffExpr, &AffExpr; &AffExpr, i64;]
    Div div quotient;
    Rem rem remainder;
}

operators! {
    AffCond: [AffCond] [
        &AffCond, AffCond; &AffCond, &AffCond;
        Set, AffCond; &Set, AffCond; Result<Set>, AffCond; Map, AffCond; &Map, AffCond;
    ]
    BitAnd bitand both;
    BitOr bitor either;
}

impl Neg for AffExpr {
    type Output = AffExpr;

    fn neg(self) -> AffExpr {
        self * -1
    }
}

impl Neg for &AffExpr {
    type Output = AffExpr;

    fn neg(self) -> AffExpr {
        self * -1
    }
}

impl Not for AffCond {
    type Output = AffCond;

    fn not(self) -> AffCond {
        negation(self)
    }
}

impl Not for &AffCond {
    type Output = AffCond;

    fn not(self) -> AffCond {
        negation(self.clone())
    }
}
