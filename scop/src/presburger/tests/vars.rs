use proptest::prelude::*;

use super::{holds, point, seeded, sum, tree, value, variables};
use crate::presburger::{Int, LinExpr, Vars};

#[test]
fn the_two_ways_to_round_up_cancel() {
    let mut vars = Vars::default();
    let ([n, ..], four) = (variables(&mut vars), Int::from(4));
    assert_eq!(vars.floor(&(n.clone() + 3), &four), -&vars.floor(&-&n, &four));
}

#[test]
fn a_test_of_the_remainder_folds_into_the_floor() {
    let mut vars = Vars::default();
    let ([n, ..], four) = (variables(&mut vars), Int::from(4));
    let quotient = vars.floor(&n, &four);
    let carry = vars.when(&(n.plus(&quotient, &-&four) - 1), &LinExpr::number(1));
    assert_eq!(vars.fold_carries(&quotient + &carry), vars.floor(&(n + 3), &four));
}

#[test]
fn only_products_of_parameters_are_affine() {
    let mut vars = Vars::default();
    let [n, m, i, _] = variables(&mut vars);
    let [area, row] = [&m, &i].map(|other| vars.product(&n, other).unwrap());
    assert!(vars.is_affine(&area) && !vars.is_affine(&row));
    assert_eq!([&area, &row].map(|expr| vars.level(expr)), [0, 1]);
}

proptest! {
    #![proptest_config(seeded(1024))]

    #[test]
    fn normal_forms_keep_the_value(tree in tree(), at in point()) {
        let mut vars = Vars::default();
        let expr = tree.build(&mut vars);
        prop_assert_eq!(value(&vars, &expr, at), tree.at(at).into());
        let folded = vars.fold_carries(expr);
        prop_assert_eq!(value(&vars, &folded, at), tree.at(at).into());
    }

    #[test]
    fn a_value_lies_in_its_interval(tree in tree(), at in point()) {
        let mut vars = Vars::default();
        let expr = tree.build(&mut vars);
        let ((least, most), number) = (vars.interval(&expr), Int::from(tree.at(at)));
        prop_assert!(least.is_none_or(|least| least <= number));
        prop_assert!(most.is_none_or(|most| number <= most));
    }

    #[test]
    fn expanding_keeps_the_set(tree in tree(), at in point()) {
        let (mut vars, mut parts) = (Vars::default(), Vec::new());
        let expr = tree.build(&mut vars);
        vars.expand(expr, &mut parts);
        prop_assert_eq!(holds(&vars, &parts, at), tree.at(at) >= 0);
    }

    #[test]
    fn products_multiply_out(a in sum(), b in sum(), at in point()) {
        let mut vars = Vars::default();
        let (x, y) = (a.build(&mut vars), b.build(&mut vars));
        let product = vars.product(&x, &y).unwrap();
        prop_assert_eq!(value(&vars, &product, at), (a.at(at) * b.at(at)).into());
        prop_assert_eq!(vars.product(&y, &x), Some(product));
    }

    #[test]
    fn quotients_round_down(times in -3..=3_i64, sign in -2..=2_i64, c in -6..=6_i64, at in point()) {
        let mut vars = Vars::default();
        let [n, m, ..] = variables(&mut vars);
        let (a, b) = ((&n * &sign.into()).plus(&m, &times.into()) + c, m + 5);
        let (x, y) = (sign * at[0] + times * at[1] + c, at[1] + 5);
        let (quotient, remainder) = (vars.quotient(&a, &b), vars.remainder(&a, &b).unwrap());
        prop_assert_eq!(value(&vars, &quotient, at), x.div_euclid(y).into());
        prop_assert_eq!(value(&vars, &remainder, at), x.rem_euclid(y).into());
    }
}
