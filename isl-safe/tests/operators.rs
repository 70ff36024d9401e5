//! Operators and comparisons on ISL's own types.

use std::cmp::Ordering;

use isl_safe::*;

use crate::{kind, of};

#[test]
fn functions_take_numbers_on_either_side() -> Result<()> {
    let i: Aff = of("{ [i] -> [i] }");
    assert_same!((2 * &i)?, "{ [i] -> [2i] }");
    assert_same!((1 + (3 - &i)?)?, "{ [i] -> [4 - i] }");
    assert_same!((&i / 4)?, "{ [i] -> [floor(i/4)] }");
    assert_same!((&i % -4)?, "{ [i] -> [i mod 4] }");
    assert_same!((&i * Val::from(3))?, "{ [i] -> [3i] }");
    assert_same!((Val::from(3) - PwAff::from(i.clone()))?, "{ [i] -> [3 - i] }");
    assert_same!((PwAff::from(i.clone()) / Val::from(-2))?, "{ [i] -> [floor(-i/2)] }");
    assert_eq!(kind(&i / 0), ErrorKind::Invalid);
    assert_eq!(kind(i % 0), ErrorKind::Invalid);
    Ok(())
}

#[test]
fn values_take_and_compare_with_integers() -> Result<()> {
    let val = Val::int_from_si(&Context::new(), 7)?;
    assert!(&(&val + 1)? == 8 && &(1 - &val)? == -6 && &(&val % 4)? == 3);
    assert_eq!((&val / 2)?.to_string(), "7/2");
    assert!(&val != 0 && &val > 6 && &val <= 7 && &val < i64::MAX && &val > i64::MIN);
    assert!(val.ctx().with_budget(0, || Ok::<_, Error>(&val == 7))?);
    assert_eq!(PartialOrd::partial_cmp(&&of::<Val>("NaN"), &0), None);
    assert_eq!(kind(val % 0), ErrorKind::Invalid);
    Ok(())
}

#[test]
fn parameters_align_by_name() -> Result<()> {
    macro_rules! check {
        ($($($name:ident)+: $left:literal $op:tt $right:literal = $result:literal;)+) => {$($(
            let text = |params, body| format!("[{params}] -> {{ {body} }}");
            let found = (of::<$name>(&text("n", $left)) $op &of::<$name>(&text("m, n", $right)))?;
            assert_eq!(found, of(&text("n, m", $result)), stringify!($name $op));
        )+)+};
    }
    check! {
        Aff PwAff MultiAff PwMultiAff MultiPwAff UnionPwAff UnionPwMultiAff:
            "[i] -> [n]" + "[i] -> [m + i]" = "[i] -> [n + m + i]";
        Aff PwAff MultiAff PwMultiAff MultiPwAff UnionPwAff UnionPwMultiAff:
            "[i] -> [n]" - "[i] -> [m + i]" = "[i] -> [n - m - i]";
        Aff PwAff: "[i] -> [2]" * "[i] -> [m]" = "[i] -> [2m]";
        Aff PwAff: "[i] -> [2n]" / "[i] -> [2]" = "[i] -> [n]";
        BasicSet Set: "[i] : i < n" & "[i] : i > m" = "[i] : m < i < n";
        BasicMap Map: "[i] -> [n]" & "[m] -> [j]" = "[m] -> [n]";
    }

    let (n, m): (PwQPolynomial, PwQPolynomial) = (of("[n] -> { n^2 }"), of("[m] -> { m }"));
    let piece = |f: &PwQPolynomial| f.clone().as_qpolynomial();
    let results = [
        ((&n * &m)?, 45),
        ((&n + &m)?, 14),
        ((piece(&n)? * piece(&m)?)?.into(), 45),
        ((piece(&n)? + piece(&m)?)?.into(), 14),
        ((piece(&n)? - piece(&m)?)?.into(), 4),
    ];
    for (f, expected) in results {
        let at = of::<Set>("[n, m] -> { : n = 3 and m = 5 }").align_params(f.space()?)?;
        assert_eq!(f.eval(at.sample_point()?)?.to_i64()?, expected);
    }

    let foreign = Aff::parse(&Context::new(), "[n] -> { [n] }")?;
    assert_eq!(kind(of::<Aff>("[n] -> { [n] }") + foreign), ErrorKind::ContextMismatch);
    Ok(())
}

#[test]
fn aligned_operands_cost_no_further_operations() -> Result<()> {
    let (a, b): (Aff, Aff) = (of("[n] -> { [i] -> [i] }"), of("[n] -> { [i] -> [n] }"));
    let left = |add: fn(Aff, Aff) -> Result<Aff>| {
        a.ctx().with_budget(100, || add(a.clone(), b.clone()).map(|_| a.ctx().budget_left()))
    };
    left(Aff::add)?;
    assert_eq!(left(|a, b| a + b)?, left(Aff::add)?);
    Ok(())
}

#[test]
fn sets_and_maps_are_ordered_by_inclusion() {
    let [small, large, other] = ["{ [1:2] }", "{ [0:5] }", "{ [2:9] }"].map(of::<Set>);
    assert_eq!([small <= large, small < large, large >= small, large > small], [true; 4]);
    assert_eq!([other <= large, other < large, other >= large, other > large], [false; 4]);
    assert_eq!(small.partial_cmp(&of("{ [1]; [2] }")), Some(Ordering::Equal));
    assert_eq!(large.partial_cmp(&other), None);
    assert_eq!(small.partial_cmp(&of("{ A[1:2] }")), None);
    assert_eq!(small.partial_cmp(&Set::parse(&Context::new(), "{ [1:2] }").unwrap()), None);
    assert!(of::<BasicSet>("[n] -> { [0] : n > 0 }") < of("{ [0] }"));
    assert!(of::<BasicMap>("{ [0] -> [0] }") < of("{ [i] -> [i] }"));
    assert!(of::<Map>("{ [0] -> [0] }") <= of("{ [i] -> [i] }"));
    assert!(of::<UnionSet>("{ A[0] }") < of("{ A[0]; B[0] }"));
    assert!(of::<UnionMap>("{ A[] -> B[] }") > of("{}"));
}

#[test]
fn narrower_types_mix_with_wider_ones() -> Result<()> {
    let [a, b, c] = ["{ [0:2] }", "{ [5] }", "{ [1] }"].map(of::<BasicSet>);
    assert_same!((&a - &c)?, "{ [0]; [2] }");
    assert_same!((of::<Set>("{ [2:9] }") & a.clone())?, "{ [2] }");
    assert_same!((a | b | c)?, "{ [0:2]; [5] }");
    assert_same!(
        (of::<BasicMap>("{ [0] -> [1] }") | of::<BasicMap>("{ [1] -> [0] }"))?,
        "{ [i = 0:1] -> [1 - i] }"
    );

    let (union, map): (UnionMap, Map) = (of("{ A[i] -> B[i] }"), of("{ B[i] -> C[2i] }"));
    assert_same!(union.clone().apply_range((&map).into())?, "{ A[i] -> C[2i] }");
    assert_same!((map.clone() - union.clone())?, map);
    assert_same!((union | map)?, "{ A[i] -> B[i]; B[i] -> C[2i] }");
    Ok(())
}

/// Each `of` and `parse` here has just one type that fits, which another impl would end.
#[test]
fn operands_are_still_inferred() -> Result<()> {
    let (set, map, aff): (Set, Map, Aff) = (of("{ [0] }"), of("{ [0] -> [1] }"), of("{ [2] }"));
    let (union, val) = (UnionMap::from(map.clone()), Val::from(2));
    assert_eq!((&set | &of("{ [1] }"))?, (&of("{ [1] }") | set.clone())?);
    assert_eq!((&set & "{ [0] }".parse())?, ("{ [0] }".parse() & set)?);
    assert_eq!((&of("{ [0] -> [1] }") | map.clone())?, ("{ [0] -> [1] }".parse() | map)?);
    assert_eq!((&union | &of("{}"))?, (&union - "{}".parse())?);
    assert!((&of("{ [0] }") - Set::from(of::<BasicSet>("{ [i] }")))?.is_empty()?);
    assert!((&of("{ [0] -> [1] }") - &union)?.is_empty()?);
    assert_eq!((&aff * &of("{ [2] }"))?, (&of("{ [4] }") / of::<Aff>("{ [1] }"))?);
    assert_eq!((&of("8") / val.clone())?, of("4"));
    assert!(val < of("3") && Some(&val) == Some(&of("2")));
    Ok(())
}

#[test]
fn a_truncating_division_agrees_with_rust_for_either_sign() -> Result<()> {
    for (scale, offset, divisor) in [(1, 0, -2), (-3, 1, -4), (0, -7, -2), (2, 5, 3), (1, 0, -1)] {
        let dividend: PwAff = of(&format!("{{ [i] -> [{scale} * i + {offset}] }}"));
        let by: PwAff = of(&format!("{{ [i] -> [{divisor}] }}"));
        let results = [dividend.clone().tdiv_q(by.clone())?, dividend.tdiv_r(by)?];
        for i in -9..=9 {
            let point = of::<Set>(&format!("{{ [{i}] }}")).sample_point()?;
            let value: i64 = scale * i + offset;
            for (result, expected) in results.iter().zip([value / divisor, value % divisor]) {
                assert_eq!(result.clone().eval(point.clone())?.to_i64()?, expected);
            }
        }
    }
    Ok(())
}
