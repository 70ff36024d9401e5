//! An error about two spaces shows both.

use std::fmt::Debug;

use isl_safe::ErrorKind::{Invalid, Unknown};
use isl_safe::*;

use crate::of;

/// The tuples `Left` and `Right` are each in one of the two spaces.
#[track_caller]
fn assert_shows<T: Debug>(result: Result<T>, kind: ErrorKind) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), kind, "{error:?}");
    let (first, second) = error.message().split_once("} and ").unwrap_or_default();
    let shown = |a: &str, b: &str| a.contains("Left[") && b.contains("Right[");
    assert!(shown(first, second) || shown(second, first) || !PATCHED, "{error:?}");
}

/// Calls each method on one object parsed from `$left`, with one from `$right`.
macro_rules! check {
    ($($left:literal, $right:literal: $($($name:ident)+ => $kind:ident $methods:tt),+;)+) => {
        $($($(check!(@ $name $left $right $kind $methods);)+)+)+
    };
    (@ $name:ident $left:literal $right:literal $kind:ident [$($method:ident)+]) => {$(
        println!("{}::{}", stringify!($name), stringify!($method));
        assert_shows(of::<$name>($left).$method(of($right)), $kind);
    )+};
}

#[test]
fn of_sets_and_maps() {
    check! {
        "{ Left[0:3] }", "{ Right[1:2] }":
            BasicSet Set => Invalid [union intersect gist],
            Set => Invalid [subtract sum];
        "{ Left[0:3] }", "{ Right[i] -> [i] }": BasicSet Set => Invalid [apply];
        "{ Left[0:3] }", "{ [i] -> Right[i] }":
            BasicSet Set => Invalid [preimage_multi_aff],
            Set => Invalid [preimage_pw_multi_aff];
        "{ Left[0:3] }", "{ Right[1] }": Set => Invalid [lower_bound_multi_val];
        "{ Left[i] -> Left[i + 1] }", "{ Right[i] -> Right[2i] }":
            BasicMap Map => Invalid [union intersect gist],
            BasicMap => Invalid [apply_range apply_domain],
            Map => Invalid [subtract range_product domain_product preimage_domain_multi_aff],
            Map => Unknown [apply_range apply_domain];
        "{ Left[i] -> Left[i + 1] }", "{ Right[1:2] }":
            BasicMap Map => Invalid [intersect_domain intersect_range gist_domain],
            Map => Invalid [subtract_domain subtract_range gist_range];
    }
}

#[test]
fn of_functions() {
    check! {
        "{ Left[i] -> [i] }", "{ Right[i] -> [2i] }":
            Aff PwAff MultiAff PwMultiAff MultiPwAff => Invalid [add sub],
            Aff PwAff => Invalid [ge_set eq_set],
            PwAff => Invalid [min max union_add union_max],
            MultiAff PwMultiAff MultiPwAff => Invalid [flat_range_product];
        "{ Left[i] -> [i] }", "{ [i] -> Right[2i] }":
            Aff PwAff MultiAff PwMultiAff MultiPwAff => Invalid [pullback_multi_aff];
        "{ Left[i] -> [i] }", "{ Right[1:2] }":
            PwAff PwMultiAff MultiPwAff => Invalid [intersect_domain],
            PwAff PwMultiAff => Invalid [subtract_domain gist];
        "{ [i] -> Left[i] }", "{ Right[2] }": MultiAff MultiPwAff => Invalid [scale_multi_val];
        "{ Left[i] -> i^2 }", "{ Right[i] -> i }":
            PwQPolynomial => Invalid [add],
            PwQPolynomial => Unknown [mul];
    }
    assert_shows(of::<Set>("{ Left[0:3] }").max_val(&of("{ Right[i] -> [i] }")), Invalid);
    let point = || of::<Set>("{ Right[0] }").sample_point().unwrap();
    assert_shows(of::<Aff>("{ Left[i] -> [i] }").eval(point()), Invalid);
    assert_shows(of::<PwAff>("{ Left[i] -> [i] }").eval(point()), Invalid);
    assert_shows(PwAff::new(of("{ Right[0] }"), of("{ Left[i] -> [i] }")), Invalid);
}

#[test]
fn of_bands() -> Result<()> {
    let tree: Schedule =
        of(r#"{ domain: "{ S[i] }", child: { schedule: "Left[{ S[i] -> [i] }]" } }"#);
    assert_shows(tree.root()?.child(0)?.band_tile(of("{ Right[4] }")), Invalid);
    assert_shows(tree.root()?.child(0)?.band_shift(of("Right[{ S[i] -> [1] }]")), Invalid);
    Ok(())
}

#[test]
#[cfg(feature = "vendored")]
fn the_message_is_whole_and_its_own() -> Result<()> {
    let message = |a: Set, b: Set| a.union(b).unwrap_err().message().to_owned();
    let named = |id| of::<Set>("{ [i] }").set_tuple_id(id);
    let ctx = Context::for_thread();
    assert_eq!(
        message(of("[n] -> { A[i] }"), of("[n] -> { B[i, j] }")),
        "spaces don't match: [n] -> { A[i] } and [n] -> { B[i, j] }"
    );
    assert!(!of::<Set>("{ [i] }").lexmin().unwrap_err().message().contains("A[i]"));

    let long = "past the limit ".repeat(500);
    let error = named(Id::new(&ctx, &long)?)?.union(of("{ B[] }")).unwrap_err();
    assert!(error.kind() == Invalid && error.message().contains(&long), "{error}");
    let twin = named(Id::with_data(&ctx, "A", 1)?)?;
    assert!(message(twin, of("{ A[i] }")).contains("prints alike"));

    let (a, b): (Set, Set) = (of("{ A[i] }"), of("{ B[i] }"));
    assert_eq!(ctx.with_budget(1, || a.union(b)).unwrap_err().kind(), Invalid);
    Ok(())
}
