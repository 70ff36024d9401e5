//! Constraints, accesses and schedules from expressions.

use isl_safe::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{kind, of};

fn space() -> Space {
    of("[n] -> { S[i, j] }")
}

fn variables() -> [AffExpr; 3] {
    space().exprs(["n", "i", "j"]).unwrap()
}

#[track_caller]
fn assert_value(expr: AffExpr, formula: &str) {
    assert_eq!(expr.to_pw_aff().unwrap(), of(&format!("[n] -> {{ S[i, j] -> [{formula}] }}")));
}

#[track_caller]
fn assert_holds(set: Result<Set>, constraints: &str) {
    assert_same!(set.unwrap(), format!("[n] -> {{ S[i, j] : {constraints} }}"));
}

#[test]
fn operands_are_owned_borrowed_or_numbers() -> Result<()> {
    let [n, i, j] = variables();
    assert_value(&i + &j + 1, "i + j + 1");
    assert_value(&i * 2 + &j * 3, "2i + 3j");
    assert_value(1 - &i - (5_000_000_000 - -&n), "1 - i - 5000000000 - n");
    assert_value(2 * i.clone(), "2i");
    assert_value(i.clone() / 4, "floor(i/4)");
    assert_value(i.clone() % 4, "i mod 4");
    assert_value(i.div_ceil(4), "ceil(i/4)");
    assert_value([2, 3].into_iter().zip([&i, &j]).map(|(c, x)| c * x).sum(), "2i + 3j");

    let (val, aff) = (Val::from(1i128 << 70), space().var("j")?);
    assert_value(&i * &val + &aff, "2^70 * i + j");
    assert_value(&val - (&aff + i.clone()), "2^70 - i - j");
    assert_value(PwAff::from(aff.clone()) - i + (aff * 2), "3j - i");
    Ok(())
}

#[test]
fn comparisons_give_sets_and_conditions() {
    let [n, i, j] = variables();
    assert_holds(i.ge_set(0), "i >= 0");
    assert_holds(i.lt_set(&n), "i < n");
    assert_holds((i.ge_set(0) & j.ne(&i) | !n.le(3)).to_set(), "(i >= 0 and j != i) or n > 3");
    let [n, i, j] = &[n, i, j];
    assert_holds((2 * i + 3 * j).within(0, n).to_set(), "0 <= 2i + 3j < n");
    assert_holds(cond!(0 <= 2 * i + 3 * j < n).to_set(), "0 <= 2i + 3j < n");
    assert_holds(cond!(n > i >= j == 2).to_set(), "n > i >= j = 2");
    assert_holds(cond!(i < 0 || j < 0 && n < 0).to_set(), "i < 0 or (j < 0 and n < 0)");
    assert_holds(
        cond!(!(i < 0 || j < 0) && (i + 1) * 2 != n).to_set(),
        "i, j >= 0 and 2i + 2 != n",
    );

    let (even, limit, set) = ((i % 2).eq(0), 7, of::<Set>("{ S[i, j] : j > 0 }"));
    assert_holds(
        cond!(!even && set && 0 < limit <= i).to_set(),
        "i mod 2 = 1 and j > 0 and i >= 7",
    );
    assert_holds((&set & (&even | &even)).to_set(), "i mod 2 = 0 and j > 0");
}

#[test]
fn the_middle_of_a_chain_is_evaluated_once() {
    let [_, i, _] = variables();
    let mut names = ["j", "n"].into_iter();
    assert_holds(cond!(0 < space().expr(names.next().unwrap()) < i).to_set(), "0 < j < i");
}

#[test]
fn numbers_and_parameters_fit_any_space() -> Result<()> {
    let [_, i, _] = &variables();
    let m = &of::<Space>("[m] -> { : }").expr("m");
    assert_same!(cond!(0 < m && i < m).to_set()?, "[m] -> { S[i, j] : m > 0 and i < m }");
    assert_same!((m + 1).to_aff()?, "[m] -> { [m + 1] }");
    assert_holds(AffCond::all([true; 0]).on(&space()).to_set(), "true");
    assert_holds(AffCond::any([true; 0]).on(&space()).to_set(), "false");
    assert_eq!(kind(cond!(1 < 2).to_set()), ErrorKind::Invalid);
    assert_eq!(kind(AffExpr::from(1).to_aff()), ErrorKind::Invalid);
    Ok(())
}

#[test]
fn the_first_error_waits_for_the_conversion() {
    let [n, i, j] = &variables();
    let huge = &(AffExpr::from(i64::MAX) * i64::MAX);
    let foreign = Val::one(&Context::new());
    for (expr, expected, words) in [
        (i * j, ErrorKind::NotAffine, "product"),
        (i / n, ErrorKind::NotAffine, "division"),
        (4 % n, ErrorKind::NotAffine, "division"),
        (i / 0, ErrorKind::Invalid, "by zero"),
        (i % (j - j), ErrorKind::Invalid, "by zero"),
        (i / n.lt(0).select(0, 2), ErrorKind::Invalid, "by zero"),
        (AffExpr::from(1) / 0, ErrorKind::Invalid, "by zero"),
        (huge * huge, ErrorKind::OutOfRange, "128 bits"),
        (space().expr("k"), ErrorKind::Invalid, "\"k\""),
        (i.min(of::<Val>("infty")), ErrorKind::Invalid, "not finite"),
        (i.max(of::<Aff>("{ T[x] -> [x] }")), ErrorKind::Invalid, "S[i, j] } and { T[x] }"),
        (i.max(foreign), ErrorKind::ContextMismatch, "contexts"),
    ] {
        let later = cond!(0 <= 2 * expr.abs() + i * i < n).select(i, j);
        let error = space().maps_to((i, later)).named("A").to_map().unwrap_err();
        assert!(error.kind() == expected && error.message().contains(words), "{error:?}");
        assert_eq!(expr.error().map(Error::kind), Some(expected));
    }
    assert_eq!(kind(i.abs().to_aff()), ErrorKind::Invalid);
    assert_eq!(kind(i.ge(0).to_map()), ErrorKind::Invalid);
}

#[test]
fn a_spent_budget_is_such_an_error() {
    let [n, i, j] = &variables();
    for budget in (0..200).step_by(7) {
        let set = space().ctx().with_budget(budget, || cond!(0 <= i.min(j) % 3 < n).to_set());
        assert_eq!(kind(set), ErrorKind::Budget);
    }
}

#[test]
fn tuples_give_accesses_and_schedules() -> Result<()> {
    let (s, [n, i, j]) = (space(), &variables());
    let access = s.maps_to((i + 1, j / 4)).named("A");
    assert_same!(access.to_map()?, "{ S[i, j] -> A[i + 1, floor(j/4)] }");
    assert_same!(access.to_multi_aff()?, access.to_map()?);
    assert_same!(access.to_multi_union_pw_aff()?, access.to_map()?);
    assert_same!(
        s.maps_to(vec![j, i]).when(i.lt(n)).to_map()?,
        "[n] -> { S[i, j] -> [j, i] : i < n }"
    );
    assert_same!(s.maps_to([i.abs()]).to_pw_multi_aff()?, "{ S[i, j] -> [max(i, -i)] }");
    assert_eq!(kind(s.maps_to([i.abs()]).to_multi_aff()), ErrorKind::Invalid);

    let scalar = i.gt_set(0)?.maps_to(()).named("x");
    assert_same!(scalar.to_map()?, "{ S[i, j] -> x[] : i > 0 }");
    assert_same!(scalar.to_multi_union_pw_aff()?, scalar.to_map()?);
    let m = of::<Space>("[m] -> { : }");
    assert_same!(s.maps_to((m.expr("m"), n)).to_map()?, "[n, m] -> { S[i, j] -> [m, n] }");
    assert_same!(m.maps_to([m.expr("m")]).named("A").to_map()?, "[m] -> { [] -> A[m] }");

    let id = Id::with_data(&s.ctx(), "1 [x]", 5)?;
    assert_eq!(s.maps_to([0]).with_id(id.clone()).to_map()?.range_tuple_id()?, Some(id));
    assert_eq!(s.maps_to([0]).named("12").to_map()?.tuple_name(DimType::Out)?.unwrap(), "12");
    Ok(())
}

/// An expression in `i` and `j`, to be built and to be evaluated.
#[derive(Clone, Debug)]
enum Tree {
    Number(i64),
    Variable(usize),
    Scaled(u8, Box<Tree>, i64),
    Binary(u8, Box<[Tree; 2]>),
    Select(u8, Box<[Tree; 4]>),
}

fn trees() -> impl Strategy<Value = Tree> {
    let leaf = prop_oneof![(-5..6i64).prop_map(Tree::Number), (0..2usize).prop_map(Tree::Variable)];
    leaf.prop_recursive(3, 10, 2, |tree| {
        let factor = prop_oneof![-4..0i64, 1..5i64];
        prop_oneof![
            3 => (0..5u8, tree.clone(), factor).prop_map(|(op, a, c)| Tree::Scaled(op, a.into(), c)),
            3 => (0..4u8, [tree.clone(), tree.clone()]).prop_map(|(op, x)| Tree::Binary(op, x.into())),
            1 => (0..6u8, prop::array::uniform4(tree)).prop_map(|(op, x)| Tree::Select(op, x.into())),
        ]
    })
}

impl Tree {
    fn build(&self, variables: &[AffExpr; 2]) -> AffExpr {
        match self {
            Tree::Number(number) => number.into(),
            Tree::Variable(index) => variables[*index].clone(),
            Tree::Scaled(op, tree, c) => {
                let (a, c) = (&tree.build(variables), *c);
                [c * a, a / c, a % c, a.div_ceil(c), a.abs()][*op as usize].clone()
            }
            Tree::Binary(op, trees) => {
                let [a, b] = &trees.each_ref().map(|tree| tree.build(variables));
                [a + b, a - b, a.min(b), a.max(b)][*op as usize].clone()
            }
            Tree::Select(op, trees) => {
                let [a, b, c, d] = &trees.each_ref().map(|tree| tree.build(variables));
                let holds = match op {
                    0 => cond!(a < b),
                    1 => cond!(a >= b),
                    2 => cond!(a == b),
                    3 => cond!(a != b && a > 0),
                    4 => cond!(a <= b || b == 1),
                    _ => cond!(!(0 <= a < b)),
                };
                holds.select(c, d)
            }
        }
    }

    fn at(&self, point: [i64; 2]) -> i64 {
        match self {
            Tree::Number(number) => *number,
            Tree::Variable(index) => point[*index],
            Tree::Scaled(op, tree, c) => {
                let a = tree.at(point);
                let ratio = a as f64 / *c as f64;
                [c * a, ratio.floor() as i64, a.rem_euclid(*c), ratio.ceil() as i64, a.abs()]
                    [*op as usize]
            }
            Tree::Binary(op, trees) => {
                let [a, b] = trees.each_ref().map(|tree| tree.at(point));
                [a + b, a - b, a.min(b), a.max(b)][*op as usize]
            }
            Tree::Select(op, trees) => {
                let [a, b, c, d] = trees.each_ref().map(|tree| tree.at(point));
                let holds = [
                    a < b,
                    a >= b,
                    a == b,
                    a != b && a > 0,
                    a <= b || b == 1,
                    !(0..b).contains(&a),
                ];
                if holds[*op as usize] { c } else { d }
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(14),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn expressions_agree_with_brute_force(tree in trees()) {
        let grid: Set = of("{ [i, j] : -4 <= i <= 4 and -3 <= j <= 3 }");
        let function = tree.build(&grid.exprs(["i", "j"])?).on(&grid.space()?).to_pw_aff()?;
        for point in grid.points()? {
            let coordinate = |pos| point.coordinate_val(DimType::Set, pos)?.to_i64();
            let expected = tree.at([coordinate(0)?, coordinate(1)?]);
            prop_assert_eq!(function.clone().eval(point)?.to_i64()?, expected);
        }
    }
}
