//! Traits, operators, keys, names and views.

use std::collections::HashSet;
use std::panic::catch_unwind;

use isl_safe::*;

use crate::interpreter::trace;
use crate::{kind, of};

/// Compiles only if the type does not have the trait: otherwise two impls would apply.
macro_rules! lacks {
    ($trait:ident: $($name:ty),+) => {$(
        const _: () = {
            trait Ambiguous<A> {
                const IT: () = ();
            }
            impl<T> Ambiguous<()> for T {}
            impl<T: $trait> Ambiguous<u8> for T {}
            <$name as Ambiguous<_>>::IT
        };
    )+};
}

lacks!(Send: Context, Set, &'static Set, Id, Key, Printer, Items<Set>, HookedBuild<'static>);
lacks!(Sync: Context, Set, Id, Key, Printer, Items<Set>);

const _: () = {
    const fn shared<T: Send + Sync>() {}
    shared::<(Portable<Schedule>, CancelHandle, Error)>();
    assert!(size_of::<Option<Set>>() == size_of::<usize>());
    assert!(size_of::<AstBuild>() == size_of::<usize>());
};

#[test]
fn equality_is_that_of_mathematics() {
    assert_eq!(of::<Set>("{ [0:1]; [2:3] }"), of("{ [i] : 0 <= 2i < 7 }"));
    assert_eq!(
        of::<PwAff>("{ [i] -> [i - 2 * (i // 2)] }"),
        of("{ [i] -> [0] : i % 2 = 0; [i] -> [1] : i % 2 = 1 }")
    );
    assert_ne!(of::<PwAff>("{ [i] -> [i/2] }"), of("{ [i] -> [i/2] : i % 2 = 0 }"));
    assert_ne!(of::<Aff>("{ [NaN] }"), of("{ [NaN] }"));
    assert_ne!(of::<Set>("{ A[] }"), of("{ B[] }"));
}

#[test]
fn keys_ignore_order_and_the_names_of_dimensions() -> Result<()> {
    let keys = |texts: &[&str]| {
        texts.iter().map(|text| of::<UnionMap>(text).key()).collect::<Result<HashSet<_>>>()
    };
    let alike = [
        "{ A[i] -> [0] : i > 0; A[-5] -> [0]; B[i] -> [1] }",
        "{ B[k] -> [1]; A[-5] -> [0]; A[x] -> [0] : 0 < x }",
    ];
    assert_eq!(keys(&alike)?.len(), 1);
    let unlike = [
        "{ A[i] -> [] }",
        "{ B[i] -> [] }",
        "{ A[] -> [i] }",
        "[n] -> { A[n] -> [] }",
        "[m] -> { A[m] -> [] }",
    ];
    assert_eq!(keys(&unlike)?.len(), 5);
    Ok(())
}

#[test]
fn operators_take_owned_borrowed_and_fallible_operands() -> Result<()> {
    let (a, b): (Set, Set) = (of("{ [0:5] }"), of("{ [3:9] }"));
    assert_same!(((&a | &b)? - (a & b))?, "{ [0:2]; [6:9] }");
    let i: PwAff = of("{ [i] -> [i] }");
    assert_same!(((&i + &i * 3)? - -&i)?, "{ [i] -> [5i] }");
    assert_same!((i - i64::MIN)?, "{ [i] -> [i + 2^63] }");
    assert_eq!((Val::from(7) / Val::from(2))?, of("7/2"));
    Ok(())
}

#[test]
fn integers_convert_at_their_edges() -> Result<()> {
    for value in [0, -1, 1 << 31, -1 << 31, 1 << 63, -1 << 63, i128::MAX, i128::MIN] {
        assert_eq!(Val::from(value), of(&value.to_string()));
        assert_eq!(Val::from(value).to_i128()?, value);
    }
    assert_eq!(Val::from(u128::MAX).to_u128()?, u128::MAX);
    assert_eq!(kind(u8::try_from(Val::from(256))), ErrorKind::OutOfRange);
    assert_eq!(kind(usize::try_from(Val::from(-1))), ErrorKind::OutOfRange);
    Ok(())
}

#[test]
#[cfg(feature = "num-bigint")]
fn big_integers_convert() -> Result<()> {
    use num_bigint::{BigInt, BigUint};
    for text in ["0", "-1", "4294967296", "-340282366920938463463374607431768211457"] {
        let big: BigInt = text.parse().unwrap();
        assert_eq!(Val::try_from(&big)?, of(text));
        assert_eq!(of::<Val>(text).to_bigint()?, big);
    }
    assert_eq!(kind(BigUint::try_from(Val::from(-1))), ErrorKind::OutOfRange);
    assert_eq!(kind(of::<Val>("1/2").to_bigint()), ErrorKind::OutOfRange);
    Ok(())
}

#[test]
fn names_have_to_be_distinct_and_known() -> Result<()> {
    let ctx = Context::new();
    assert_eq!(kind(Space::named_map(&ctx, &[], &["i"], &["i"])), ErrorKind::Invalid);
    assert_eq!(kind(Space::named_set(&ctx, &["n"], &["i"])?.var("j")), ErrorKind::Invalid);
    Ok(())
}

#[test]
fn a_failed_assertion_shows_a_point() {
    let failure = catch_unwind(|| assert_same!(of::<Set>("{ S[0:9] }"), "{ S[0:4]; S[6:9] }"));
    let message = failure.unwrap_err().downcast::<String>().unwrap();
    assert!(message.contains("only in left: { S[5] }"), "{message}");
}

#[test]
fn an_ast_can_be_run_by_matching() -> Result<()> {
    let order = of("{ S[i, j] -> [j, i] : 0 <= j <= i <= 2 and j mod 2 = 0 }");
    let ast = AstBuild::new(&Context::for_thread()).node_from_schedule_map(order)?;
    let seen: Vec<_> = trace(&ast, &[])?.into_iter().map(|step| step.instance.1).collect();
    assert_eq!(seen, [[0, 0], [1, 0], [2, 0], [2, 2]]);
    Ok(())
}

#[test]
fn polynomials_closures_and_polytopes() -> Result<()> {
    let (bound, tight) =
        of::<PwQPolynomial>("[n] -> { [i] -> i^2 : 0 <= i <= n }").bound(Fold::Max)?;
    assert!(tight);
    assert_eq!(bound.eval(of::<Set>("[n] -> { : n = 7 }").sample_point()?)?, Val::from(49));
    let (closure, exact) = of::<Map>("{ [i] -> [i + 2] }").transitive_closure()?;
    assert!(exact);
    assert_same!(closure, "{ [i] -> [j] : j > i and (j - i) mod 2 = 0 }");
    assert_eq!(
        of::<BasicSet>("{ [i, j] : 0 <= j <= i <= 5 }").compute_vertices()?.vertices()?.len(),
        3
    );
    let odd: Set = of("[n] -> { [i] : n <= i < n + 9 and i mod 2 = 1 }");
    assert_eq!(odd.stride_info(0)?.stride()?, Val::from(2));
    assert_eq!(odd.simple_fixed_box_hull()?.size()?.at(0)?, Val::from(9));
    Ok(())
}

#[test]
fn a_failed_assertion_names_ids_that_print_alike() -> Result<()> {
    let id = |name| Id::with_data(&Context::for_thread(), name, 1);
    let tuple = || of::<Set>("{ [0] }").set_tuple_id(id("S")?);
    let nested = Map::from_domain_and_range(tuple()?, of("{ T[1] }"))?.wrap()?;
    let parameter = of::<Set>("[n] -> { [n] }").set_dim_id(DimType::Param, 0, id("n")?)?;
    for (left, right, note) in [
        (tuple()?, tuple()?, "ids `S` differ: each carries data"),
        (of("{ [S[0] -> T[1]] }"), nested, "ids `S` differ: only the right one"),
        (parameter, of("[n] -> { [n] }"), "ids `n` differ: only the left one"),
    ] {
        let failure = catch_unwind(std::panic::AssertUnwindSafe(|| assert_same!(left, right)));
        let message = failure.unwrap_err().downcast::<String>().unwrap();
        assert!(message.contains(note) && message.matches("note:").count() == 1, "{message}");
    }
    Ok(())
}
