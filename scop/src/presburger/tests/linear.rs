use proptest::prelude::*;
use rstest::rstest;

use super::{point, seeded, sum, value, variables};
use crate::presburger::{Int, LinExpr, Vars, gcd, reduce, type_range};

#[rstest]
#[case(1, true, -1, 0)]
#[case(1, false, 0, 1)]
#[case(8, true, -128, 127)]
#[case(128, true, i128::MIN, i128::MAX)]
fn a_type_has_its_range(
    #[case] bits: u32,
    #[case] signed: bool,
    #[case] least: i128,
    #[case] most: i128,
) {
    assert_eq!(type_range(bits, signed), (least.into(), most.into()));
}

#[test]
fn the_content_ignores_the_constant_and_signs() {
    let [n, _, i, _] = variables(&mut Vars::default());
    assert_eq!(((&n * &Int::from(-6)).plus(&i, &9.into()) + 1).content(), 3.into());
    assert_eq!(LinExpr::number(5).content(), Int::ZERO);
    assert_eq!(gcd(&Int::ZERO, &Int::from(-4)), 4.into());
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn reducing_is_what_a_cast_does(number in any::<i64>(), shift in 0..64_u32) {
        let number = number >> shift;
        prop_assert_eq!(reduce(&number.into(), 8, true), (number as i8).into());
        prop_assert_eq!(reduce(&number.into(), 8, false), (number as u8).into());
        prop_assert_eq!(reduce(&number.into(), 32, true), (number as i32).into());
        prop_assert_eq!(reduce(&number.into(), 128, false), (number as u128).into());
    }

    #[test]
    fn arithmetic_acts_on_values(a in sum(), b in sum(), factor in -5..=5_i64, at in point()) {
        let mut vars = Vars::default();
        let (x, y) = (a.build(&mut vars), b.build(&mut vars));
        let (a, b) = (a.at(at), b.at(at));
        for (expr, expected) in [
            (&x + &y, a + b),
            (&x - &y, a - b),
            (&x * &factor.into(), a * factor),
            (x.plus(&y, &factor.into()), a + b * factor),
            (x.complement(), -a - 1),
        ] {
            prop_assert_eq!(value(&vars, &expr, at), expected.into());
        }
    }

    /// Interning and cancelling both compare expressions by their form.
    #[test]
    fn equal_sums_have_one_form(a in sum(), b in sum()) {
        let mut vars = Vars::default();
        let (x, y) = (a.build(&mut vars), b.build(&mut vars));
        prop_assert_eq!(&x + &y, &y + &x);
        prop_assert_eq!(&(&x + &y) - &y, x.clone());
        prop_assert!((&x - &x).is_zero() && (&x * &Int::ZERO).is_zero());
    }

    #[test]
    fn replacing_a_variable_moves_the_point(a in sum(), b in sum(), at in point()) {
        let mut vars = Vars::default();
        let replaced = a.build(&mut vars).replace(vars.counter(0), &b.build(&mut vars));
        prop_assert_eq!(value(&vars, &replaced, at), a.at([at[0], at[1], b.at(at), at[3]]).into());
    }
}
