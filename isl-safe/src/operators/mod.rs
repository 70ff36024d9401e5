//! Operators, for owned and borrowed operands, from one table.
//!
//! Each yields a `Result`, and takes one on either side, though not on both.
//!
//! Operands of two different types of ISL are both owned. Callers rely on there being only one
//! reference and one `Result` that fits beside each type: `set | &text.parse()?` infers `Set`.
//! The left of `+`, `-` and `*` beside an `Aff`, a `PwAff` or a `Val` is exempt, since `&aff * val`
//! and `&expr + aff` are everyday forms.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Rem, Sub};

use self::aligned::aligned;
use crate::internal::*;

macro_rules! operator {
    ($trait:ident $op:ident $output:ident, |$a:ident: $left:ty, $b:ident: $right:ty| $body:expr) => {
        impl $trait<$right> for $left {
            type Output = Result<$output>;

            #[inline]
            fn $op(self, $b: $right) -> Result<$output> {
                let $a = self;
                $body
            }
        }
    };
}

mod aligned;
mod numbers;

/// All the forms of an operator on two `$name`s, from the function for owned ones.
macro_rules! forms {
    ($trait:ident $op:ident $name:ident -> $output:ident by $f:expr) => {
        operator!($trait $op $output, |a: $name, b: $name| $f(a, b));
        operator!($trait $op $output, |a: $name, b: &$name| $f(a, b.clone()));
        operator!($trait $op $output, |a: &$name, b: $name| $f(a.clone(), b));
        operator!($trait $op $output, |a: &$name, b: &$name| $f(a.clone(), b.clone()));
        operator!($trait $op $output, |a: Result<$name>, b: $name| $f(a?, b));
        operator!($trait $op $output, |a: Result<$name>, b: &$name| $f(a?, b.clone()));
        operator!($trait $op $output, |a: $name, b: Result<$name>| $f(a, b?));
        operator!($trait $op $output, |a: &$name, b: Result<$name>| $f(a.clone(), b?));
    };
}

macro_rules! binary {
    ($($trait:ident $op:ident $method:ident: $($name:ident)+;)+) => {$($(
        forms!($trait $op $name -> $name by $name::$method);
    )+)+};
}

/// The same for the methods that need equal parameters.
macro_rules! aligning {
    ($($trait:ident $op:ident $method:ident: $($name:ident)+;)+) => {$($(
        forms!($trait $op $name -> $name by aligned($name::$method));
    )+)+};
}

/// For a convex type, the operators whose result is not convex.
macro_rules! basic {
    ($($basic:ident $name:ident;)+) => {$(
        forms!(BitOr bitor $basic -> $name by |a, b| $name::from(a).union($name::from(b)));
        forms!(Sub sub $basic -> $name by |a, b| $name::from(a).subtract($name::from(b)));
        operator!(BitOr bitor $name, |a: Result<$name>, b: $basic| a? | b);
        operator!(Sub sub $name, |a: Result<$name>, b: $basic| a? - b);
    )+};
}

/// Between a type and a narrower one, on either side.
macro_rules! mixed {
    ($($wide:ident: $($narrow:ident)+;)+) => {$($(
        mixed!(@ $wide $narrow: BitOr bitor, BitAnd bitand, Sub sub);
    )+)+};
    (@ $wide:ident $narrow:ident: $($trait:ident $op:ident),+) => {$(
        operator!($trait $op $wide, |a: $wide, b: $narrow| $trait::$op(a, $wide::from(b)));
        operator!($trait $op $wide, |a: $narrow, b: $wide| $trait::$op($wide::from(a), b));
    )+};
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
    BitAnd bitand intersect: Set Map UnionSet UnionMap;
    Sub sub subtract: Set Map UnionSet UnionMap;
    Add add add: Val MultiVal PwAff MultiAff PwMultiAff MultiPwAff UnionPwAff UnionPwMultiAff
        MultiUnionPwAff PwQPolynomial UnionPwQPolynomial AstExpr;
    Sub sub sub: Val MultiVal PwAff MultiAff PwMultiAff MultiPwAff UnionPwAff UnionPwMultiAff
        MultiUnionPwAff PwQPolynomial UnionPwQPolynomial AstExpr;
    Mul mul mul: Val Aff PwAff UnionPwQPolynomial AstExpr;
    Div div div: Val Aff PwAff AstExpr;
    Rem rem mod_: Val;
}

aligning! {
    BitAnd bitand intersect: BasicSet BasicMap;
    Add add add: Aff QPolynomial;
    Sub sub sub: Aff QPolynomial;
    Mul mul mul: QPolynomial PwQPolynomial;
}

basic! {
    BasicSet Set;
    BasicMap Map;
}

mixed! {
    Set: BasicSet;
    Map: BasicMap;
    UnionSet: BasicSet Set;
    UnionMap: BasicMap Map;
}

unary! {
    Not not complement: Set Map;
    Neg neg neg: Val MultiVal Aff PwAff MultiAff PwMultiAff MultiPwAff UnionPwAff UnionPwMultiAff
        MultiUnionPwAff QPolynomial PwQPolynomial UnionPwQPolynomial AstExpr;
}
