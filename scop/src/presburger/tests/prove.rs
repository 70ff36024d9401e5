use proptest::collection::vec;
use proptest::prelude::*;

use super::{points, seeded, sum, tree, variables};
use crate::presburger::prove::follows;
use crate::presburger::{Facts, Int, LinExpr, Vars};

#[test]
fn a_bound_carries_through_a_chain_of_facts() {
    let mut vars = Vars::default();
    let [n, _, i, j] = variables(&mut vars);
    let facts = [&(&n - &i - 1), &(&i - &j - 1)];
    assert!(follows(&vars, &facts, &(&n - &j - 2)));
    assert!(!follows(&vars, &facts, &(&n - &j - 3)));
    assert!(!follows(&vars, &facts[..1], &(&n - &j - 2)));
}

#[test]
fn a_counter_fits_the_type_of_its_bound() {
    let mut vars = Vars::default();
    let [n, _, i, _] = variables(&mut vars);
    let below_n = &n - &i - 1;
    assert!(follows(&vars, &[&below_n], &(-&i + (super::RANGE - 1))));
    assert!(!follows(&vars, &[&below_n], &(-&i + (super::RANGE - 2))));
}

#[test]
fn it_knows_that_variables_are_integers() {
    let mut vars = Vars::default();
    let [n, ..] = variables(&mut vars);
    assert!(follows(&vars, &[&(&n * &Int::from(2) - 1)], &(n.clone() - 1)));
}

#[test]
fn it_looks_into_floors_and_minima() {
    let mut vars = Vars::default();
    let [n, m, i, _] = variables(&mut vars);
    let remainder = i.plus(&vars.floor(&i, &3.into()), &Int::from(-3));
    assert!(follows(&vars, &[], &remainder) && follows(&vars, &[], &(-&remainder + 2)));
    assert!(!follows(&vars, &[], &(-&remainder + 1)));
    let least = &m + &vars.min_zero(&(&n - &m));
    assert!(follows(&vars, &[], &(&n - &least)) && follows(&vars, &[&n, &m], &least));
    assert!(!follows(&vars, &[&n], &least));
}

#[test]
fn a_long_list_of_facts_is_dropped_without_recursion() {
    let facts = (0..200_000).map(LinExpr::number).fold(Facts::default(), Facts::and);
    assert_eq!(facts.iter().next(), Some(&LinExpr::number(199_999)));
}

proptest! {
    #![proptest_config(seeded(512))]

    /// The goal is shifted so that it is false by the least margin, where a mistake would show.
    #[test]
    fn nothing_false_is_proved(facts in vec(prop_oneof![sum(), tree()], 0..4), goal in tree()) {
        let inside = points().filter(|&at| facts.iter().all(|fact| fact.at(at) >= 0));
        let Some(least) = inside.map(|at| goal.at(at)).min() else { return Ok(()) };
        let mut vars = Vars::default();
        let facts: Vec<_> = facts.iter().map(|fact| fact.build(&mut vars)).collect();
        let false_goal = goal.build(&mut vars) - least - 1;
        prop_assert!(!follows(&vars, &facts.iter().collect::<Vec<_>>(), &false_goal));
    }

    #[test]
    fn a_weakened_multiple_of_a_fact_is_proved(fact in sum(), times in 1..5, slack in 0..3) {
        let mut vars = Vars::default();
        let fact = fact.build(&mut vars);
        prop_assume!(fact.as_constant().is_none());
        prop_assert!(follows(&vars, &[&fact], &(&fact * &Int::from(times) + slack)));
    }
}
