//! Whatever is decided on small polyhedra is held against ISL.

use isl_safe::{Aff, Context, DimType, LocalSpace, Map, Set, Space};
use proptest::prelude::*;

use super::seeded;
use crate::presburger::small::{Polyhedron, Row, Undecided, merge, shared_hull, subtract};

const COLUMNS: [usize; 4] = [0, 1, 2, 3];

/// Coefficients, a constant, and whether it is an equality.
type Constraint = ([i64; 4], i64, bool);

fn constraint() -> impl Strategy<Value = Constraint> {
    let coefficient = prop_oneof![12 => Just(0_i64), 12 => -1..=1_i64, 2 => -4..=4_i64];
    (proptest::array::uniform4(coefficient), -3..=6_i64, proptest::bool::weighted(0.1))
}

fn conjunction() -> impl Strategy<Value = Vec<Constraint>> {
    proptest::collection::vec(constraint(), 0..8)
}

fn row((coefficients, constant, _): &Constraint) -> Row {
    let mut row = Row::number((*constant).into()).unwrap();
    COLUMNS.iter().for_each(|&at| row.set(at, coefficients[at]).unwrap());
    row
}

/// The same points both ways. ISL's come from text, so that they owe nothing to the rows.
fn both(ctx: &Context, constraints: &[Constraint]) -> (Polyhedron, Set) {
    let (mut points, mut text) = (Polyhedron::default(), "{ [a, b, c, d] : true".to_owned());
    for own @ ([a, b, c, d], constant, is_zero) in constraints {
        (if *is_zero { points.require_zero(row(own)) } else { points.require(row(own)) }).unwrap();
        let relation = if *is_zero { "=" } else { ">=" };
        text += &format!(" and {a}a + {b}b + {c}c + {d}d + {constant} {relation} 0");
    }
    (points, Set::parse(ctx, &(text + " }")).unwrap())
}

fn space(ctx: &Context) -> Space {
    Space::set_alloc(ctx, 0, COLUMNS.len()).unwrap()
}

fn union(ctx: &Context, pieces: &[Polyhedron]) -> Set {
    let sets = pieces.iter().map(|piece| Set::from(piece.to_set(space(ctx), &COLUMNS).unwrap()));
    sets.fold(Set::empty(space(ctx)).unwrap(), |all, set| all.union(set).unwrap())
}

#[track_caller]
fn assert_union(pieces: &[Polyhedron], expected: &Set) {
    let found = union(&expected.ctx(), pieces);
    assert!(found.is_equal(expected).unwrap(), "{found} is not {expected}");
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn questions_have_the_answers_of_isl(constraints in conjunction(), goal in constraint()) {
        let ctx = Context::new();
        let (points, set) = both(&ctx, &constraints);
        assert_union(std::slice::from_ref(&points), &set);
        for part in set.basic_sets()? {
            if let Some(read) = Polyhedron::of_set(&part, &COLUMNS)? {
                assert_union(&[read], &part.into());
            }
        }
        let Ok(is_empty) = points.is_empty() else { return Ok(()) };
        prop_assert_eq!(is_empty, set.is_empty()?);
        if let Ok(implied) = points.implies(&row(&goal)) {
            prop_assert_eq!(implied, set.is_subset(&both(&ctx, &[(goal.0, goal.1, false)]).1)?);
        }
        if !is_empty && let Ok(least) = points.least(row(&(goal.0, 0, false))) {
            let mut aff = Aff::zero_on_domain(LocalSpace::from_space(space(&ctx))?)?;
            for at in COLUMNS {
                aff = aff.set_coefficient_si(DimType::In, at, goal.0[at] as i32)?;
            }
            prop_assert_eq!(least, set.min_val(&aff)?.to_i128().ok());
        }
    }

    #[test]
    fn projections_and_extremes_are_those_of_isl(constraints in conjunction(), greatest: bool) {
        let ctx = Context::new();
        // Bounds, so that there are extremes: 0 <= c <= a and 0 <= d <= b.
        let sides = [[0, 0, 1, 0], [1, 0, -1, 0], [0, 0, 0, 1], [0, 1, 0, -1]];
        let (points, set) = both(&ctx, &[&constraints[..constraints.len() / 2], &sides.map(|own| (own, 0, false))].concat());
        if let Ok(shadow) = points.below(2) {
            assert_union(&[shadow], &set.clone().eliminate(DimType::Set, 2, 2)?);
        }
        let mut pieces = Vec::new();
        if points.is_empty() == Ok(false) && points.extreme(2..4, greatest, &mut pieces).is_ok() {
            let map = Map::from_range(set)?.move_dims(DimType::In, 0, DimType::Out, 0, 2)?;
            let map = if greatest { map.lexmax()? } else { map.lexmin()? };
            assert_union(&pieces, &map.wrap()?.flatten()?);
        }
    }

    #[test]
    fn unions_keep_their_points(first in conjunction(), second in conjunction()) {
        let ctx = Context::new();
        let ((a, set_a), (b, set_b)) = (both(&ctx, &first), both(&ctx, &second));
        let mut inside = a.clone();
        inside.intersect(&b).unwrap();
        if let Ok(merged) = merge(vec![a.clone(), b.clone()]) {
            assert_union(&merged, &set_a.clone().union(set_b.clone())?);
        }
        if let Ok(hull) = shared_hull(&[a.clone(), b.clone()]) {
            prop_assert!(set_a.clone().union(set_b.clone())?.is_subset(&union(&ctx, &[hull]))?);
        }
        if let Ok(mut pieces) = subtract(vec![a.clone()], &b) {
            assert_union(&pieces, &set_a.clone().subtract(set_b.clone())?);
            // These pieces touch, so many are fused.
            pieces.push(inside.clone());
            merge(pieces).iter().for_each(|whole| assert_union(whole, &set_a));
        }
        let mut simple = a;
        if inside.is_empty() == Ok(false) && simple.gist(&b).is_ok() {
            simple.intersect(&b).unwrap();
            assert_union(&[simple], &set_a.intersect(set_b)?);
        }
    }
}

#[test]
fn what_needs_a_floor_is_undecided() {
    // a = 2d has a point only for an even a.
    let (points, _) = both(&Context::new(), &[([1, 0, 0, -2], 0, true)]);
    assert_eq!((points.is_empty(), points.below(1)), (Ok(false), Err(Undecided)));
}

#[test]
fn what_outgrows_a_word_is_undecided() {
    let long = row(&([i16::MAX.into(), 0, 0, 0], 0, false));
    assert_eq!(long.combined(1, &long, 1), Err(Undecided));
    assert_eq!(Row::number(i128::MAX), Err(Undecided));
    assert_eq!(Row::column(64), Err(Undecided));
}

#[test]
fn a_plane_is_fused_with_the_half_space_beside_it() {
    let ctx = Context::new();
    let (beyond, _) = both(&ctx, &[([1, 0, 0, 0], 0, false), ([-1, 1, 0, 0], -1, false)]);
    let (plane, _) = both(&ctx, &[([1, 0, 0, 0], -1, false), ([-1, 1, 0, 0], 0, true)]);
    assert_eq!(merge(vec![beyond, plane]).unwrap().len(), 1);
}
