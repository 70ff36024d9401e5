//! Operators, for owned and borrowed operands, from one table.
//!
//! Each yields a `Result`, and takes one on either side, though not on both.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Rem, Sub};

use crate::internal::*;

macro_rules! binary {
    ($($trait:ident $op:ident $method:ident: $($name:ident)+;)+) => {$($(
        binary!(@ $trait $op $method $name, a b: $name, $name, a, b);
        binary!(@ $trait $op $method $name, a b: $name, &$name, a, b.clone());
        binary!(@ $trait $op $method $name, a b: &$name, $name, a.clone(), b);
        binary!(@ $trait $op $method $name, a b: &$name, &$name, a.clone(), b.clone());
        binary!(@ $trait $op $method $name, a b: Result<$name>, $name, a?, b);
        binary!(@ $trait $op $method $name, a b: Result<$name>, &$name, a?, b.clone());
        binary!(@ $trait $op $method $name, a b: $name, Result<$name>, a, b?);
        binary!(@ $trait $op $method $name, a b: &$name, Result<$name>, a.clone(), b?);
    )+)+};
    (@ $trait:ident $op:ident $method:ident $name:ident, $a:ident $b:ident:
        $left:ty, $right:ty, $first:expr, $second:expr) => {
        impl $trait<$right> for $left {
            type Output = Result<$name>;

            #[inline]
            fn $op(self, $b: $right) -> Result<$name> {
                let $a = self;
                $name::$method($first, $second)
            }
        }
    };
}

macro_rules! unary {
    ($($trait:ident $op:ident $method:ident: $($name:ident)+;)+) => {$($(
        impl $trait for $name {
            type Output = Result<$name>;

            #[inline]
            fn $op(self) -> Result<$name> {
                $name::$method(self)
            }
        }

        impl $trait for &$name {
            type Output = Result<$name>;

            #[inline]
            fn $op(self) -> Result<$name> {
                $name::$method(self.clone())
            }
        }
    )+)+};
}

/// The same with an integer on the right.
macro_rules! scalar {
    ($($trait:ident $op:ident |$a:ident, $b:ident| $body:expr;)+) => {$(
        scalar!(@ $trait $op $a $b $body, Aff PwAff);
    )+};
    (@ $trait:ident $op:ident $a:ident $b:ident $body:expr, $($name:ident)+) => {$(
        impl $trait<i64> for $name {
            type Output = Result<$name>;

            fn $op(self, number: i64) -> Result<$name> {
                let ($b, $a) = (Val::from_i64(&self.ctx(), number)?, self);
                $body
            }
        }

        impl $trait<i64> for &$name {
            type Output = Result<$name>;

            fn $op(self, number: i64) -> Result<$name> {
                $trait::$op(self.clone(), number)
            }
        }
    )+};
}

scalar! {
    Add add |f, number| f.add_constant_val(number);
    Sub sub |f, number| f.add_constant_val(number.neg()?);
    Mul mul |f, number| f.scale_val(number);
}

binary! {
    BitOr bitor union: Set Map UnionSet UnionMap;
    BitAnd bitand intersect: BasicSet BasicMap Set Map UnionSet UnionMap;
    Sub sub subtract: Set Map UnionSet UnionMap;
    Add add add: Val MultiVal Aff PwAff MultiAff PwMultiAff MultiPwAff UnionPwAff UnionPwMultiAff
        MultiUnionPwAff QPolynomial PwQPolynomial UnionPwQPolynomial AstExpr;
    Sub sub sub: Val MultiVal Aff PwAff MultiAff PwMultiAff MultiPwAff UnionPwAff UnionPwMultiAff
        MultiUnionPwAff QPolynomial PwQPolynomial UnionPwQPolynomial AstExpr;
    Mul mul mul: Val Aff PwAff QPolynomial PwQPolynomial UnionPwQPolynomial AstExpr;
    Div div div: Val Aff PwAff AstExpr;
    Rem rem mod_: Val;
}

unary! {
    Not not complement: Set Map;
    Neg neg neg: Val MultiVal Aff PwAff MultiAff PwMultiAff MultiPwAff UnionPwAff UnionPwMultiAff
        MultiUnionPwAff QPolynomial PwQPolynomial UnionPwQPolynomial AstExpr;
}
