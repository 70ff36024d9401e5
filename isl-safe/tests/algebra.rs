//! The algebra of sets against brute force on a small box.

use std::collections::BTreeSet;
use std::fmt::Debug;

use isl_safe::{Context, DimType, Map, Result, Set, Space, ToPortable, Val};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

const EDGE: i64 = 3;

type Points = BTreeSet<Vec<i64>>;

/// `a*x + b*y + c`, and what is required of it.
#[derive(Clone, Debug)]
struct Condition(i64, i64, i64, Test);

#[derive(Clone, Debug)]
enum Test {
    NotNegative,
    Zero,
    MultipleOf(i64),
}

/// A union of conjunctions.
#[derive(Clone, Debug)]
struct Shape(Vec<Vec<Condition>>);

fn shape() -> impl Strategy<Value = Shape> {
    let test = prop_oneof![6 => Just(Test::NotNegative), 1 => Just(Test::Zero), 2 => (2..5i64).prop_map(Test::MultipleOf)];
    let condition =
        (-3..4i64, -3..4i64, -4..8i64, test).prop_map(|(a, b, c, test)| Condition(a, b, c, test));
    prop::collection::vec(prop::collection::vec(condition, 0..4), 0..4).prop_map(Shape)
}

impl Shape {
    fn points(&self) -> Points {
        let square = (-EDGE..=EDGE).flat_map(|x| (-EDGE..=EDGE).map(move |y| vec![x, y]));
        let holds = |Condition(a, b, c, test): &Condition, point: &[i64]| {
            let value = a * point[0] + b * point[1] + c;
            match test {
                Test::NotNegative => value >= 0,
                Test::Zero => value == 0,
                Test::MultipleOf(modulus) => value % modulus == 0,
            }
        };
        square
            .filter(|point| self.0.iter().any(|all| all.iter().all(|one| holds(one, point))))
            .collect()
    }

    fn set(&self) -> Result<Set> {
        let ctx = Context::for_thread();
        let space = Space::named_set(&ctx, &[], &["x", "y"])?;
        let ([x, y], zero) = (space.vars(["x", "y"])?, space.constant(0)?);
        let mut union = Set::empty(space)?;
        for conjunction in &self.0 {
            let mut set = Set::parse(&ctx, &format!("{{ [x, y] : -{EDGE} <= x, y <= {EDGE} }}"))?;
            for Condition(a, b, c, test) in conjunction {
                let value = ((((&x * *a)? + &y * *b)?) + *c)?;
                set = (set
                    & match test {
                        Test::NotNegative => value.ge_set(zero.clone()),
                        Test::Zero => value.eq_set(zero.clone()),
                        Test::MultipleOf(modulus) => {
                            value.mod_val(Val::from(*modulus))?.eq_set(zero.clone())
                        }
                    })?;
            }
            union = (union | set)?;
        }
        Ok(union)
    }

    /// The pairs `x -> y`.
    fn map(&self) -> Result<Map> {
        Map::from_range(self.set()?)?.move_dims(DimType::In, 0, DimType::Out, 0, 1)
    }
}

fn points(set: Set) -> Result<Points> {
    let dims = set.dim(DimType::Set)?;
    let coordinates = |point: isl_safe::Point| {
        (0..dims).map(|pos| point.coordinate_val(DimType::Set, pos)?.to_i64()).collect()
    };
    set.points()?.map(coordinates).collect()
}

/// Holds what ISL computes from two shapes against what is computed from their points.
fn holds<T: PartialEq + Debug>(
    isl: impl Fn(&Shape, &Shape) -> Result<T>,
    brute: impl Fn(Points, Points) -> T,
) {
    let config = Config { cases: 150, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::from_seed(RngAlgorithm::ChaCha, &[27; 32]));
    let outcome = runner.run(&(shape(), shape()), |(a, b)| {
        prop_assert_eq!(isl(&a, &b)?, brute(a.points(), b.points()));
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn union() {
    holds(|a, b| points((a.set()? | b.set()?)?), |a, b| &a | &b);
}

#[test]
fn intersection() {
    holds(|a, b| points((a.set()? & b.set()?)?), |a, b| &a & &b);
}

#[test]
fn difference() {
    holds(|a, b| points((a.set()? - b.set()?)?), |a, b| &a - &b);
    holds(|a, b| points((a.set()? & !b.set()?)?), |a, b| &a - &b);
}

#[test]
fn projection() {
    holds(
        |a, _| points(a.set()?.project_out(DimType::Set, 0, 1)?),
        |a, _| a.iter().map(|point| vec![point[1]]).collect(),
    );
}

#[test]
fn lexicographic_extremes() {
    holds(|a, _| points(a.set()?.lexmin()?), |a, _| a.first().cloned().into_iter().collect());
    holds(
        |a, _| points(a.map()?.lexmax()?.wrap()?),
        |a, _| {
            a.iter().filter(|p| !a.iter().any(|q| q[0] == p[0] && q[1] > p[1])).cloned().collect()
        },
    );
}

#[test]
fn composition() {
    holds(
        |a, b| points(a.map()?.apply_range(b.map()?)?.wrap()?),
        |a, b| {
            a.iter()
                .flat_map(|p| b.iter().filter(|q| q[0] == p[1]).map(|q| vec![p[0], q[1]]))
                .collect()
        },
    );
}

#[test]
fn gist_keeps_what_is_in_the_context() {
    holds(|a, b| points((a.set()?.gist(b.set()?)? & b.set()?)?), |a, b| &a & &b);
}

#[test]
fn coalescing_keeps_every_point() {
    holds(|a, b| points((a.set()? | b.set()?)?.coalesce()?), |a, b| &a | &b);
}

#[test]
fn comparisons_and_counts() {
    holds(
        |a, b| {
            Ok((
                a.set()? == b.set()?,
                a.set()?.is_subset(&b.set()?)?,
                a.set()?.count_val()?.try_into()?,
            ))
        },
        |a, b| (a == b, a.is_subset(&b), a.len()),
    );
}

#[test]
fn a_portable_set_has_the_same_points() {
    holds(
        |a, b| points((a.set()? - b.set()?)?.to_portable()?.restore(&Context::new())?),
        |a, b| &a - &b,
    );
}
