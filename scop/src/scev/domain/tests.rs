//! What small polyhedra say of a domain is held against what its ISL set says.

use isl_safe::{Context, Set};
use proptest::prelude::*;

use super::{Constraints, DomainId, DomainTable, Domains};
use crate::ir::Block;
use crate::presburger::tests::seeded;
use crate::presburger::{Input, LinExpr, Symbols};

/// The coefficients of `[n, m, i, j]`, a constant, and whether `max(n - m, 0)` is added.
type Sum = ([i64; 4], i64, bool);

fn sums(most: usize) -> impl Strategy<Value = Vec<Sum>> {
    let coefficient = prop_oneof![8 => Just(0_i64), 8 => -1..=1_i64, 1 => -3..=3_i64];
    let constant = prop_oneof![8 => -3..=20_i64, 1 => Just(250), 1 => Just(i32::MAX.into())];
    let sum = (proptest::array::uniform4(coefficient), constant, proptest::bool::weighted(0.15));
    proptest::collection::vec(sum, 1..=most)
}

/// `n` is an `int` and `m` a `uint8_t`.
fn build(domains: &mut Domains<'_>, (coefficients, constant, with_max): &Sum) -> LinExpr {
    let vars = domains.vars_mut();
    let n = vars.input(Input { id: 0, signed: true }, "n", i32::MIN.into(), i32::MAX.into());
    let m = vars.input(Input { id: 1, signed: false }, "m", 0.into(), 255.into());
    let all = [n, m, vars.counter(0), vars.counter(1)].map(LinExpr::from);
    let add = |sum: LinExpr, (var, &times): (&LinExpr, &i64)| sum.plus(var, &times.into());
    let sum = all.iter().zip(coefficients).fold(LinExpr::number(*constant), add);
    if *with_max { &sum - &vars.min_zero(&(&all[1] - &all[0])) } else { sum }
}

/// Runs `check` on the part of two loops in which each of `bounds` is non-negative.
fn on_domain(bounds: &[Sum], check: impl FnOnce(&mut Domains<'_>, DomainId)) {
    let (mut symbols, committed) = (Symbols::new(&Context::new()).unwrap(), DomainTable::default());
    let mut new = committed.continued(1);
    let mut domains = Domains::new(&mut symbols, &committed, &mut new);
    let mut at = domains.entry().unwrap();
    for header in 0..2 {
        at = domains.iterate(at, Block(header)).0;
    }
    for bound in bounds {
        let bound = build(&mut domains, bound);
        at = domains.restrict(at, &Constraints::of(bound));
    }
    check(&mut domains, at);
}

#[track_caller]
fn assert_same_in_context(domains: &Domains<'_>, found: Set, expected: Set) {
    let space = found.space().unwrap().align_params(expected.space().unwrap()).unwrap();
    let context = domains.context(space).unwrap();
    let [a, b] = [found, expected].map(|set| set.intersect_params(context.clone()).unwrap());
    assert!(a.is_equal(&b).unwrap(), "{a} is not {b}");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn pieces_are_the_points(bounds in sums(5)) {
        let mut expected = None;
        on_domain(&bounds, |domains, at| expected = Some(domains.points(at).unwrap().to_string()));
        on_domain(&bounds, |domains, at| {
            let Some(pieces) = domains.pieces(at).unwrap() else { return };
            let found = domains.set_of(pieces.to_vec(), Some(2)).unwrap();
            let expected = Set::parse(&found.ctx(), &expected.unwrap()).unwrap();
            assert!(found.is_equal(&expected).unwrap(), "{found} is not {expected}");
            if domains.is_empty(at).unwrap() {
                assert_same_in_context(domains, Set::empty(found.space().unwrap()).unwrap(), found);
            }
        });
    }

    #[test]
    fn the_valid_parameters_are_those_without_a_counterexample(bounds in sums(4), goals in sums(3)) {
        on_domain(&bounds, |domains, at| {
            let goals: Vec<_> = goals.iter().map(|goal| build(domains, goal)).collect();
            let invalid = domains.invalid_context(at, &goals).unwrap();
            let points = domains.points(at).unwrap();
            let mut spared = points.clone().params().unwrap();
            for goal in &goals {
                let broken = domains.isl_for_query().constrain(points.clone(), &[goal.complement()], 2);
                spared = spared.subtract(broken.unwrap().params().unwrap()).unwrap();
            }
            let Some(invalid) = invalid else { return };
            let count = invalid.iter().map(|set| set.n_basic_set().unwrap()).sum();
            let general = domains.general_valid_context(&Vec::from_iter(&invalid), count).unwrap();
            let valid = domains.valid_context(invalid).unwrap();
            let reached = points.clone().intersect_params(valid.clone()).unwrap();
            let is_reached = domains.is_reached_for(at, &valid).unwrap();
            assert_eq!(is_reached, !domains.is_impossible(reached.clone()).unwrap());
            let reached = reached.params().unwrap();
            assert_same_in_context(domains, reached.clone().intersect(spared).unwrap(), reached);
            let either = domains.within_either(valid.clone(), general.clone(), valid.clone());
            assert_same_in_context(domains, either.unwrap(), general.clone());
            assert_same_in_context(domains, valid, general);
        });
    }
}
