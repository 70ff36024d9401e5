use std::cell::Cell;

use proptest::collection::vec;
use proptest::prelude::*;

use super::{facts, holds, points, seeded, sum, tree, value, variables};
use crate::presburger::{Facts, Int, LinExpr, Simplifier, Vars};

#[test]
fn a_case_that_the_facts_rule_out_is_removed_and_that_is_noted() {
    let (mut vars, used) = (Vars::default(), Cell::new(false));
    let [n, _, i, _] = variables(&mut vars);
    let known = facts(&[&n - &i]);
    let mut simplifier = Simplifier::new(&mut vars, &known, Some(&used));
    assert_eq!(simplifier.max(&i, &LinExpr::default()), i);
    assert!(!used.get(), "a counter is never negative");
    assert_eq!(simplifier.min(&n, &i), i);
    assert!(used.get());
}

#[test]
fn a_subscript_with_products_is_bounded_in_its_corner() {
    let mut vars = Vars::default();
    let [n, m, i, j] = variables(&mut vars);
    let known = facts(&[n.clone(), &m - &i - 1]);
    let subscript = &vars.product(&i, &n).unwrap() + &j;
    let last_row = vars.product(&(m - 1), &n).unwrap();
    let corner = Simplifier::new(&mut vars, &known, None).at_corner(&-&subscript);
    assert_eq!(corner, Some(-&(&last_row + &j)));
}

/// Enough points to meet each case, and few enough for exact arithmetic on each.
fn some_points() -> impl Iterator<Item = super::Point> {
    points().step_by(13)
}

proptest! {
    #![proptest_config(seeded(192))]

    #[test]
    fn results_hold_where_the_facts_do(known in vec(sum(), 0..4), a in tree(), b in sum(), d in 1..300_i64) {
        let mut vars = Vars::default();
        let list: Vec<_> = known.iter().map(|fact| fact.build(&mut vars)).collect();
        let (x, y) = (a.build(&mut vars), b.build(&mut vars));
        let (assumed, _) = Simplifier::new(&mut vars, &Facts::default(), None).assuming(&list);
        let mut on = Simplifier::new(&mut vars, &assumed, None);
        let results = [on.min(&x, &y), on.max(&x, &y), on.when(&y, &x), on.modulo(&x, &d.into())];
        for at in some_points().filter(|&at| known.iter().all(|fact| fact.at(at) >= 0)) {
            let (a, b) = (a.at(at), b.at(at));
            let expected = [a.min(b), a.max(b), if b >= 0 { a } else { 0 }, a.rem_euclid(d)];
            prop_assert_eq!(results.each_ref().map(|expr| value(&vars, expr, at)), expected.map(Int::from));
        }
    }

    /// `start + m * i`, for a stride `m` of any sign, or 0.
    #[test]
    fn a_strided_test_becomes_affine(sign in -2..=2_i64, c in -6..=6_i64, times in prop_oneof![-2..0_i64, 1..3_i64]) {
        let mut vars = Vars::default();
        let [n, m, i, _] = variables(&mut vars);
        let expr = (&n * &sign.into() + c).plus(&vars.product(&m, &i).unwrap(), &times.into());
        let affine = Simplifier::new(&mut vars, &Facts::default(), None).linearize(&expr).unwrap();
        prop_assert!(vars.is_affine(&affine));
        for at in some_points() {
            let expected = sign * at[0] + c + times * at[1] * at[2] >= 0;
            prop_assert_eq!(holds(&vars, std::slice::from_ref(&affine), at), expected);
        }
    }

    #[test]
    fn lower_bounds_are_below_every_value(known in vec(sum(), 1..4), a in sum()) {
        let mut vars = Vars::default();
        let list: Vec<_> = known.iter().map(|fact| fact.build(&mut vars)).collect();
        let expr = a.build(&mut vars);
        let bounds = Simplifier::new(&mut vars, &facts(&list), None).lower_bounds(&expr);
        for bound in &bounds {
            prop_assert_eq!(vars.level(bound), 0);
            for at in some_points().filter(|&at| known.iter().all(|fact| fact.at(at) >= 0)) {
                prop_assert!(value(&vars, bound, at) <= a.at(at).into());
            }
        }
    }
}
