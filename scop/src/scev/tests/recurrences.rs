use proptest::collection::vec;
use proptest::prelude::*;

use super::{Bench, Sketch};
use crate::function::{FunctionInfo, Invariance, Nests};
use crate::ir::BinaryOp::{Add, And, Mul, SMin, Sub, URem};
use crate::ir::cfg::LoopForest;
use crate::ir::{Flags, Function, Predicate, Value};
use crate::presburger::tests::{seeded, value};
use crate::scev::recurrence::{Guess, Shape, shape};
use crate::scev::{Verdict, inductions, modelled};

fn shape_of(f: &Function, phi: Value) -> Shape {
    let forest = LoopForest::new(f);
    let (info, none) = (FunctionInfo::new(f, &forest), Nests::default());
    shape(&info, Invariance::new(&info, &none, &none), f.block_of(phi).unwrap(), phi)
}

/// The first `trips` values of a phi by its proved closed form; `None` if it has none.
fn closed_form(f: &Function, phi: Value, trips: i64, [n, m]: [i8; 2]) -> Option<Vec<i8>> {
    let forest = LoopForest::new(f);
    let info = FunctionInfo::new(f, &forest);
    let mut bench = Bench::new(&info);
    for _ in 0..24 {
        let (mut attempt, body) = bench.begin(trips);
        let mut ev = bench.state.evaluator(&mut attempt);
        let expr = modelled(ev.number(phi, true, body)).unwrap();
        if let Verdict::Proved(assumptions) = ev.verify().unwrap() {
            assert!(assumptions.invalid_context.is_empty());
            let read = |position: usize, number: i8| match info
                .is_used_as_signed(f.arguments()[position])
            {
                true => i64::from(number),
                false => i64::from(number as u8),
            };
            let expr = expr.ok()?;
            let at = |i| value(ev.domains.vars(), &expr, [read(0, n), read(1, m), i, 0]);
            return Some(
                (0..trips).map(|i| i8::try_from(at(i)).expect("it fits its type")).collect(),
            );
        }
    }
    panic!("the guesses do not settle");
}

fn run(first: i8, trips: i64, step: impl Fn(i8) -> i8) -> Vec<i8> {
    std::iter::successors(Some(first), |&x| Some(step(x))).take(trips as usize).collect()
}

#[test]
fn a_step_keeps_only_the_flags_of_all_its_parts() {
    let mut s = Sketch::new();
    let (x, zero, three, n) = (s.phi(), s.int(0), s.int(3), s.arguments[0]);
    let sum = s.binary(Add, Flags::NSW | Flags::NUW, three, x);
    let next = s.binary(Sub, Flags::NSW, sum, n);
    let f = s.finish(&[zero], &[next]);
    let Shape::AddRec(rec) = shape_of(&f, x) else { panic!("it is no add recurrence") };
    assert!(rec.signed && !rec.unsigned);
    let forest = LoopForest::new(&f);
    let (info, none) = (FunctionInfo::new(&f, &forest), Nests::default());
    let found = inductions(&info, Invariance::new(&info, &none, &none), f.block_of(x).unwrap());
    let [only] = &found[..] else { panic!("{found:?}") };
    assert_eq!((only.start(), only.step(), only.constant_step()), (zero, &[(n, -1)][..], 3));
}

#[test]
fn the_value_of_the_iteration_before_is_a_wrap_around() {
    let mut s = Sketch::new();
    let (i, before, zero, one, n) = (s.phi(), s.phi(), s.int(0), s.int(1), s.arguments[0]);
    let next = s.binary(Add, Flags::NSW, i, one);
    let f = s.finish(&[zero, n], &[next, i]);
    assert!(matches!(shape_of(&f, before), Shape::WrapAround(value) if value == i));
    assert_eq!(closed_form(&f, before, 4, [-9, 0]), Some(vec![-9, 0, 1, 2]));
}

#[test]
fn a_mask_suggests_a_cycle_first() {
    let mut s = Sketch::new();
    let (x, zero, one, three) = (s.phi(), s.int(0), s.int(1), s.int(3));
    let sum = s.binary(Add, Flags::NONE, x, one);
    let next = s.binary(And, Flags::NONE, sum, three);
    let f = s.finish(&[zero], &[next]);
    let Shape::Guessed { guesses, .. } = shape_of(&f, x) else { panic!("it needs no guess") };
    assert_eq!(guesses.last(), Some(&Guess::Cycle { step: 1, period: 4 }));
    assert_eq!(closed_form(&f, x, 6, [0, 0]), Some(vec![0, 1, 2, 3, 0, 1]));
}

#[test]
fn a_guess_holds_only_on_the_iterations_that_run() {
    let mut s = Sketch::new();
    let (x, zero, one, five) = (s.phi(), s.int(0), s.int(1), s.int(5));
    let sum = s.binary(Add, Flags::NSW, x, one);
    let next = s.binary(SMin, Flags::NONE, sum, five);
    let f = s.finish(&[zero], &[next]);
    assert_eq!(closed_form(&f, x, 6, [0, 0]), Some(vec![0, 1, 2, 3, 4, 5]));
    assert_eq!(closed_form(&f, x, 7, [0, 0]), None);
}

#[test]
fn a_square_has_no_closed_form() {
    let mut s = Sketch::new();
    let (x, n) = (s.phi(), s.arguments[0]);
    let next = s.binary(Mul, Flags::NONE, x, x);
    assert_eq!(closed_form(&s.finish(&[n], &[next]), x, 4, [2, 0]), None);
}

proptest! {
    #![proptest_config(seeded(96))]

    /// The step is split into sums and differences, and the phi may wrap any number of times.
    #[test]
    fn an_add_recurrence_has_the_values_of_its_run(parts in vec(any::<(i8, bool)>(), 1..4), n: i8, trips in 1..40_i64) {
        let mut s = Sketch::new();
        let (x, first) = (s.phi(), s.arguments[0]);
        let next = parts.iter().fold(x, |sum, &(number, subtract)| {
            let number = s.int(number);
            s.binary(if subtract { Sub } else { Add }, Flags::NONE, sum, number)
        });
        let step = |x| parts.iter().fold(x, |sum: i8, &(number, subtract)| match subtract {
            true => sum.wrapping_sub(number),
            false => sum.wrapping_add(number),
        });
        let f = s.finish(&[first], &[next]);
        prop_assert_eq!(closed_form(&f, x, trips, [n, 0]), Some(run(n, trips, step)));
    }

    #[test]
    fn a_remainder_cycles(first in 0..20_i8, step in 1..6_i8, period in 2..12_i8, trips in 1..30_i64) {
        let mut s = Sketch::new();
        let (x, [start, by, modulus]) = (s.phi(), [first, step, period].map(|number| s.int(number)));
        let sum = s.binary(Add, Flags::NONE, x, by);
        let next = s.binary(URem, Flags::NONE, sum, modulus);
        let expected = run(first, trips, |x| (x + step) % period);
        prop_assert_eq!(closed_form(&s.finish(&[start], &[next]), x, trips, [0, 0]), Some(expected));
    }

    /// `x = x < limit ? x + step : again`. Only some of these have a closed form among the guesses.
    #[test]
    fn a_wrong_guess_is_never_proved(first in 0..4_i8, step in 1..3_i8, limit in 0..9_i8, again in 0..2_i8, trips in 1..20_i64) {
        let mut s = Sketch::new();
        let (x, [start, by, end, reset]) = (s.phi(), [first, step, limit, again].map(|number| s.int(number)));
        let sum = s.binary(Add, Flags::NONE, x, by);
        let below = s.b.compare(s.header, Predicate::Slt, x, end);
        let next = s.b.select(s.header, below, sum, reset);
        let expected = run(first, trips, |x| if x < limit { x + step } else { again });
        match closed_form(&s.finish(&[start], &[next]), x, trips, [0, 0]) {
            Some(values) => prop_assert_eq!(values, expected),
            None => prop_assert!(!expected.is_sorted_by(|a, b| b - a == step), "a plain step was missed"),
        }
    }
}
