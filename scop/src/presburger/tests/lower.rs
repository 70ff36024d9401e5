use std::cell::Cell;

use isl_safe::{Context, DimType, Set, assert_same};
use proptest::collection::vec;
use proptest::prelude::*;

use super::{Point, point, seeded, sum, tree, value, variables};
use crate::presburger::{Error, IslBuilder, ParameterContext, Symbols, power};

fn contains(set: &Set, [n, m, i, j]: Point) -> bool {
    let point = format!("[n, m] -> {{ [{i}, {j}] : n = {n} and m = {m} }}");
    Set::parse(&set.ctx(), &point).unwrap().is_subset(set).unwrap()
}

#[test]
fn only_what_reaches_isl_becomes_a_parameter() -> Result<(), Error> {
    let mut symbols = Symbols::new(&Context::new())?;
    let [n, m, i, _] = variables(&mut symbols.vars);
    let all = symbols.universe(1)?;
    let set = IslBuilder::new(&mut symbols).constrain(all, &[&(&(&n + &m) - &i) - &m], 1)?;
    assert_same!(set, "[n] -> { [i] : i <= n }");
    assert_eq!(set.dim(DimType::Param)?, 1);
    let context = ParameterContext::default().set(&symbols, set.space()?)?;
    assert_same!(context, "[n] -> { : -4 <= n <= 4 }");
    Ok(())
}

#[test]
fn a_product_with_a_counter_is_an_error() -> Result<(), Error> {
    let mut symbols = Symbols::new(&Context::new())?;
    let [n, _, i, _] = variables(&mut symbols.vars);
    let row = symbols.vars.product(&n, &i).unwrap();
    assert!(matches!(IslBuilder::new(&mut symbols).function(&row, 1), Err(Error::NotAffine)));
    Ok(())
}

#[test]
fn a_large_constant_is_noted() -> Result<(), Error> {
    let (mut symbols, large) = (Symbols::new(&Context::new())?, Cell::new(false));
    let [n, ..] = variables(&mut symbols.vars);
    IslBuilder::noting(&mut symbols, &large).function(&(n.clone() + 1000), 0)?;
    assert!(!large.get());
    IslBuilder::noting(&mut symbols, &large).function(&(n + power(31)), 0)?;
    assert!(large.get());
    Ok(())
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn a_set_has_the_points_of_its_expression(tree in tree(), points in vec(point(), 8)) {
        let mut symbols = Symbols::new(&Context::new())?;
        let (expr, all) = (tree.build(&mut symbols.vars), symbols.universe(2)?);
        let set = IslBuilder::new(&mut symbols).constrain(all, &[expr], 2)?;
        for at in points {
            prop_assert_eq!(contains(&set, at), tree.at(at) >= 0);
        }
    }

    #[test]
    fn a_function_survives_the_way_there_and_back(tree in tree()) {
        let mut symbols = Symbols::new(&Context::new())?;
        let expr = tree.build(&mut symbols.vars);
        let mut isl = IslBuilder::new(&mut symbols);
        let function = isl.function(&expr, 2)?;
        let adopted = isl.adopt(function.clone(), 2)?;
        prop_assert!(isl.function(&adopted, 2)?.ne_set(function)?.is_empty()?);
    }

    #[test]
    fn substituting_moves_the_point(tree in tree(), other in sum(), at in point()) {
        let mut symbols = Symbols::new(&Context::new())?;
        let (expr, new) = (tree.build(&mut symbols.vars), other.build(&mut symbols.vars));
        let moved = IslBuilder::new(&mut symbols).substitute(&expr, 1, &new)?.unwrap();
        let expected = tree.at([at[0], at[1], at[2], other.at(at)]);
        prop_assert_eq!(value(&symbols.vars, &moved, at), expected.into());
    }
}
