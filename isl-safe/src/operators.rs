//! Operators, for owned and borrowed operands, from one table.
//!
//! Each yields a `Result`, and takes one on either side, so an expression needs a single `?`.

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
