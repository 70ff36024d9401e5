//! Operators between a number and an affine function or a [`Val`].
//!
//! A function is divided as an [`AffExpr`] is, rounding down. A `Val` is divided exactly.

use std::ops::{Add, Div, Mul, Rem, Sub};

use crate::AffExpr;
use crate::internal::*;

/// `$body` gives the result for `$it` of type `$name` and `$number`, a [`Val`], with the sides as
/// `$order` says. The number can be an `i64`, and an owned `Val` if the row says `val`.
macro_rules! with_number {
    ($($name:ident $trait:ident $op:ident $order:tt $($val:ident)? |$it:ident, $number:ident| $body:expr;)+) => {$(
        with_number!(@ $order $name $trait $op $name, i64, |$it, integer| {
            let $number = Val::from_i64(&$it.ctx(), integer)?;
            $body
        });
        with_number!(@ $order $name $trait $op &$name, i64, |it, integer| {
            with_number!(@apply $order $trait $op it.clone(), integer)
        });
        with_number!(@val $($val)? [$order $name $trait $op $name, Val, |$it, $number| $body]);
    )+};
    (@val [$($row:tt)+]) => {};
    (@val val [$($row:tt)+]) => { with_number!(@ $($row)+); };
    (@apply right $trait:ident $op:ident $it:expr, $number:expr) => { $trait::$op($it, $number) };
    (@apply left $trait:ident $op:ident $it:expr, $number:expr) => { $trait::$op($number, $it) };
    (@ right $name:ident $trait:ident $op:ident $own:ty, $scalar:ty, |$it:ident, $number:ident| $body:expr) => {
        operator!($trait $op $name, |$it: $own, $number: $scalar| $body);
    };
    (@ left $name:ident $trait:ident $op:ident $own:ty, $scalar:ty, |$it:ident, $number:ident| $body:expr) => {
        operator!($trait $op $name, |$number: $scalar, $it: $own| $body);
    };
}

macro_rules! functions {
    ($($name:ident $convert:ident;)+) => {$(
        with_number! {
            $name Add add right val |f, number| f.add_constant_val(number);
            $name Add add left val |f, number| f.add_constant_val(number);
            $name Sub sub right val |f, number| f.add_constant_val(number.neg()?);
            $name Sub sub left val |f, number| f.neg()?.add_constant_val(number);
            $name Mul mul right val |f, number| f.scale_val(number);
            $name Mul mul left val |f, number| f.scale_val(number);
            $name Div div right val |f, number| (AffExpr::from(f) / number).$convert();
            $name Rem rem right val |f, number| (AffExpr::from(f) % number).$convert();
        }
        operator!(Add add $name, |f: &$name, number: Val| f.clone() + number);
        operator!(Sub sub $name, |f: &$name, number: Val| f.clone() - number);
        operator!(Mul mul $name, |f: &$name, number: Val| f.clone() * number);
    )+};
}

functions! {
    Aff to_aff;
    PwAff to_pw_aff;
}

with_number! {
    Val Add add right |value, number| value + number;
    Val Add add left |value, number| number + value;
    Val Sub sub right |value, number| value - number;
    Val Sub sub left |value, number| number - value;
    Val Mul mul right |value, number| value * number;
    Val Mul mul left |value, number| number * value;
    Val Div div right |value, number| value / number;
    Val Div div left |value, number| number / value;
    Val Rem rem right |value, number| value % number;
    Val Rem rem left |value, number| number % value;
}
