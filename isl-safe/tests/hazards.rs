//! Arguments with which ISL alone would crash, leak or give a wrong answer.

use isl_safe::DimType::{Cst, Div, In, Out, Param};
use isl_safe::ErrorKind::{ContextMismatch, Invalid, OutOfRange, TooLarge};
use isl_safe::*;

use crate::{kind, of};

fn square() -> Set {
    of("[n] -> { [i, j] : 0 <= i, j < n }")
}

fn shift() -> BasicMap {
    of("{ [i] -> [i + 1] }")
}

#[test]
fn objects_of_two_contexts_do_not_mix() {
    let other = Set::parse(&Context::new(), "[n] -> { [i, j] }").unwrap();
    assert_eq!(kind(square() & &other), ContextMismatch);
    assert_eq!(
        kind([square(), other.clone()].into_iter().collect::<Result<SetList>>()),
        ContextMismatch
    );
    assert_ne!(other, of::<Set>("[n] -> { [i, j] }"));
    let tree: Schedule = of(r#"domain: "{ S[] }""#);
    let foreign = ScheduleNode::from_domain(other.into()).unwrap();
    assert_eq!(kind(tree.map_schedule_node_bottom_up(|_| Ok(foreign.clone()))), ContextMismatch);
}

#[test]
fn spaces_have_to_match() -> Result<()> {
    assert_eq!(kind(square().gist(of("{ [i] : i > 0 }"))), Invalid);
    assert_eq!(kind(shift().gist(of("[n] -> { [i] -> [n] }"))), Invalid);
    assert_eq!(kind(square().reset_space(of("{ [i] }"))), Invalid);
    assert_eq!(kind(square().unshifted_simple_hull_from_set_list(of("({ [i] })"))), Invalid);
    assert_eq!(kind(AstBuild::new(&Context::for_thread()).expr_from_set(square())), Invalid);
    assert_eq!(kind(Set::universe(shift().space()?)), Invalid);
    assert_eq!(kind(square().space()?.reverse()), Invalid);
    assert_eq!(kind(PwAff::empty(square().space()?)), Invalid);
    assert_eq!(kind(Map::from_range(square().params()?)), Invalid);
    assert_eq!(kind(square().space()?.map_from_domain_and_range(of("[n] -> { : }"))), Invalid);
    assert_eq!(kind(Map::from(shift()).partial_lexmin(of("[n] -> { : n > 0 }"))), Invalid);
    assert_eq!(kind(square().partial_lexmax(square())), Invalid);
    let parameters = LocalSpace::from_space(square().params()?.space()?)?;
    assert_eq!(kind(parameters.set_tuple_id(In, of("S"))), Invalid);
    assert_eq!(kind(square().params()?.space()?.move_dims(DimType::Param, 0, In, 0, 0)), Invalid);
    let unnamed = Space::params_alloc(&Context::for_thread(), 1)?;
    assert_eq!(kind(of::<UnionPwAff>("[n] -> { [i] -> [n] }").align_params(unnamed)), Invalid);
    Ok(())
}

#[test]
fn an_absent_member_is_asked_for_in_a_space_of_its_type() {
    let functions: UnionPwAff = of("{ A[i] -> [i] }");
    assert_eq!(kind(functions.extract_pw_aff(of("{ A[i, j] }"))), Invalid);
    assert!(functions.extract_pw_aff(of("{ B[i] -> [o] }")).unwrap().is_empty().unwrap());
    assert_eq!(kind(UnionSet::from(square()).extract_set(of("{ [i] -> [j] }"))), Invalid);
}

#[test]
fn a_tuple_of_no_dimensions_does_not_pass_for_parameters() -> Result<()> {
    let statement: BasicSet = of("[n] -> { S[] }");
    assert_eq!(kind(statement.clone().intersect(of("[n] -> { T[] }"))), Invalid);
    assert_eq!(kind(statement.clone().intersect(of("[n] -> { [i] }"))), Invalid);
    assert_eq!(kind(statement.clone().intersect_params(of("[n] -> { [i] }"))), Invalid);
    assert_same!(statement.intersect(of("[n] -> { : n > 0 }"))?, "[n] -> { S[] : n > 0 }");
    Ok(())
}

#[test]
fn a_missing_tuple_is_not_moved_or_named() -> Result<()> {
    let from_parameters = Map::from_aff(of("[n] -> { [n + 1] }"))?;
    assert_eq!(kind(from_parameters.clone().reverse()), Invalid);
    assert_eq!(kind(from_parameters.clone().wrap()), Invalid);
    assert_eq!(kind(UnionMap::from(from_parameters).domain_map()), Invalid);
    let no_tuple = of::<Set>("[n] -> { : n > 0 }").lexmin_pw_multi_aff()?;
    assert_eq!(kind(no_tuple.clone().range_product(no_tuple)), Invalid);
    Ok(())
}

#[test]
#[cfg(feature = "vendored")]
fn a_flattened_tuple_of_functions_has_flattened_members() -> Result<()> {
    let flat = of::<MultiPwAff>("{ [A[i] -> B[j]] -> [(i), (j)] }").drop_dims(In, 0, 0)?;
    assert_eq!(flat.at(0)?, of::<PwAff>("{ [i, j] -> [i] }"));
    Ok(())
}

#[test]
fn positions_and_kinds_have_to_exist() -> Result<()> {
    assert_eq!(kind(shift().project_out(Out, 40, 1)), OutOfRange);
    assert_eq!(kind(shift().project_out(Out, 1, usize::MAX)), OutOfRange);
    assert_eq!(kind(BasicMap::less_at(shift().space()?, 40)), OutOfRange);
    assert_eq!(kind(square().sample_point()?.add_ui(Out, 40, 1)), OutOfRange);
    assert_eq!(kind(Mat::identity(&Context::new(), 2)?.col_add(0, 40)), OutOfRange);
    assert_eq!(kind(of::<MultiAff>("{ [1, 2] }").involves_dims(Out, 1, 1)), Invalid);
    assert_eq!(kind(shift().eliminate(Cst, 0, 1)), Invalid);
    assert_eq!(kind(square().project_out(In, 0, 0)), Invalid);
    assert_eq!(kind(shift().equalities_matrix(Cst, Param, Out, Out, Div)), Invalid);
    Ok(())
}

#[test]
fn absurd_sizes_are_refused() -> Result<()> {
    let ctx = Context::new();
    assert_eq!(kind(square().add_dims(Out, u32::MAX as usize)), TooLarge);
    assert_eq!(kind(Mat::new(&ctx, 65536, 65536)), TooLarge);
    assert_eq!(kind(Printer::new(&ctx)?.set_indent(i32::MAX as usize)), TooLarge);
    assert_eq!(kind(Val::from(1u64 << 40).pow2()), TooLarge);
    Ok(())
}

#[test]
fn numbers_are_not_cut_short() {
    assert_eq!(kind(Val::from(7) % Val::from(0)), Invalid);
    assert_eq!(kind(of::<Val>("7/2").to_i64()), OutOfRange);
    assert_eq!(kind(of::<Val>("2^64").to_u64()), OutOfRange);
    assert!(of::<Val>("2^64").num_si().is_err());
}

#[test]
fn an_unbounded_set_has_no_count() {
    assert_eq!(kind(square().count_val()), Invalid);
    assert_eq!(kind(of::<Set>("{ [i] : i > 0 }").points()), Invalid);
}

#[test]
fn absence_is_no_error() -> Result<()> {
    assert_eq!((square().tuple_name()?, square().tuple_id()?), (None, None));
    assert_eq!((square().params()?.tuple_name()?, square().space()?.tuple_name(In)?), (None, None));
    assert_eq!(square().find_dim_by_name(Param, "m")?, None);
    let ray: BasicSet = of("{ [i, j] : i > 0 and j = 2i }");
    assert!(ray.has_defining_equality(Out, 0)?.is_none());
    assert!(ray.has_defining_equality(Out, 1)?.unwrap().is_equality()?);
    Ok(())
}

#[test]
fn a_walk_is_not_disturbed_by_its_closure() -> Result<()> {
    let set: Set = of("{ [9]; [1]; [5]; [3] }");
    let mut seen = Set::empty(set.space()?)?;
    set.foreach_basic_set(|part| {
        set.hash()?;
        seen = (&seen | Set::from(part))?;
        Ok(())
    })?;
    assert_eq!(seen, set);
    Ok(())
}

#[test]
fn a_context_lasts_as_long_as_its_objects_and_no_longer() -> Result<()> {
    let data = std::rc::Rc::new(());
    let ctx = Context::new();
    let set = Set::parse(&ctx, "{ [i] : i > 0 }")?.set_tuple_id(Id::with_data(
        &ctx,
        "S",
        data.clone(),
    )?)?;
    drop(ctx);
    let set = set.lexmin()?;
    assert_eq!(std::rc::Rc::strong_count(&data), 2);
    drop(set);
    assert_eq!(std::rc::Rc::strong_count(&data), 1);
    Ok(())
}

#[cfg(feature = "vendored")]
mod patched {
    use isl_safe::limits::{MAX_DEPTH, MAX_TOTAL_DIMS, MAX_TUPLES};

    use super::*;

    /// Applies `step` until it is refused as too large. Returns the last result, and the steps made.
    fn until_refused<T: Clone>(mut object: T, step: impl Fn(T) -> Result<T>) -> (T, usize) {
        for steps in 0..10_000 {
            match step(object.clone()) {
                Ok(next) => object = next,
                Err(error) if error.kind() == TooLarge => return (object, steps),
                Err(error) => panic!("{error}"),
            }
        }
        panic!("no limit was met");
    }

    #[test]
    fn spaces_cannot_grow_without_end() {
        let doubled = |set: Set| set.clone().flat_product(set);
        assert_eq!(until_refused(of("{ [i] }"), doubled).0.dim(Out).unwrap(), MAX_TOTAL_DIMS);
        assert_eq!(
            until_refused(of("{ [] }"), |space: Space| space.from_range()?.wrap()).1,
            MAX_TUPLES
        );
    }

    #[test]
    fn the_deepest_trees_can_be_printed_and_dropped() -> Result<()> {
        let (expr, steps) = until_refused(AstExpr::from(of::<Id>("x")), AstExpr::neg);
        assert_eq!((steps, expr.to_c_str()?.matches('-').count()), (MAX_DEPTH, MAX_DEPTH));
        let (node, steps) = until_refused(expr.into(), |node: AstNode| {
            AstNode::block_from_children(node.to_list()?)
        });
        assert_eq!((steps, node.to_str()?.matches('[').count()), (MAX_DEPTH, 2 * MAX_DEPTH));

        let leaf = ScheduleNode::from_domain(of("{ S[] }"))?.child(0)?;
        let (marked, steps) = until_refused(leaf, |node| node.insert_mark(of("m")));
        assert_eq!(steps, MAX_DEPTH);
        let ast = AstBuild::new(&marked.ctx()).node_from_schedule(marked.schedule()?)?;
        assert_eq!(ast.to_c_str()?.matches("// m").count(), MAX_DEPTH);
        Ok(())
    }

    #[test]
    fn a_clone_keeps_its_value() -> Result<()> {
        // Three pieces that were added one by one leave room for a fourth.
        let piece = |at: i32| of::<PwQPolynomial>(&format!("{{ [i] -> {at} : i = {at} }}"));
        let three =
            (piece(1) + piece(2))?.add(piece(3))?.intersect_domain(of("{ [i] : i > 1 }"))?;
        let four = three.clone().add_disjoint(piece(4))?;
        assert_eq!((three.n_piece()?, four.n_piece()?), (2, 3));

        let ctx = Context::for_thread();
        let mat = Mat::identity(&ctx, 2)?.set_element_si(0, 1, 3)?.set_element_si(1, 1, 7)?;
        mat.clone().unimodular_complete(1)?;
        assert_eq!(mat.element_val(1, 1)?, Val::from(7));

        let vector = Vector::zero(&ctx, 2)?.set_si(6)?;
        vector.clone().normalize()?;
        assert_eq!(vector.element_val(0)?, Val::from(6));

        let exponent = Val::from(5);
        assert_same!(Map::from(shift()).fixed_power_val(exponent.clone())?, "{ [i] -> [i + 5] }");
        assert_eq!(exponent, Val::from(5));
        Ok(())
    }

    #[test]
    fn empty_and_zero_objects_are_handled() -> Result<()> {
        let (ctx, empty) = (Context::for_thread(), of::<Set>("{ [i] : false }"));
        assert!(empty.clone().lift()?.is_empty()?);
        assert_eq!(Set::from(empty.clone().sample_point()?), empty);
        let zero = Mat::identity(&ctx, 1)?.set_element_si(0, 0, 0)?;
        assert_eq!(zero.clone().normalize()?, zero);
        assert_eq!(Mat::identity(&ctx, 0)?.right_inverse()?.rows()?, 0);
        assert_eq!(kind(QPolynomial::infty_on_domain(empty.space()?)?.as_aff()), Invalid);
        assert_eq!(kind(Printer::new(&ctx)?.yaml_end_mapping()), Invalid);
        assert!(shift().domain_product(of("{ [i] -> [j, k, l] }")).is_err());
        Ok(())
    }

    #[test]
    fn a_part_that_turns_out_empty_does_not_end_ast_generation() -> Result<()> {
        let domain: UnionSet = of("[a, b] -> { S[i] : i >= 0 and b >= a and (
            ((a - b) mod 4 > 0 and i <= (a + 1) mod 4) or
            ((a + 1) mod 4 = 3 - (2 - b) mod 4 and i + (2 - b) mod 4 <= 4 and (2 - b) mod 4 > 1)) }");
        let context: Set = of("[a, b] -> { [] : -99 <= a, b <= 99 }");
        let tree = Schedule::from_domain(domain.clone())?
            .insert_partial_schedule(of("[{ S[i] -> [i] }]"))?;
        let mut run: UnionSet = of("{ }");
        AstBuild::new(&domain.ctx())
            .set_at_each_domain(|node, build| {
                run = (&run | build.schedule()?.domain())?;
                Ok(node)
            })
            .node_from_schedule(tree.insert_context(context.clone())?)?;
        let within = |instances: UnionSet| instances.intersect_params(context.clone().params()?);
        assert_same!(within(run)?, within(domain)?);
        Ok(())
    }

    /// Only a sanitizer can tell whether this reads freed memory, so the sweep has it too.
    #[test]
    fn a_gist_may_have_to_grow_its_tableau() -> Result<()> {
        let map: BasicMap = of("[n] -> { [i, j] -> [-1 - i, -j] : 0 < j <= i < n }");
        let known: BasicSet =
            of("[n] -> { [i, j] : n = 3 and (i + j) mod 2 = 0 and 0 <= i, j <= 3 }");
        let gist = map.clone().gist_domain(known.clone())?;
        assert_same!(gist.intersect_domain(known.clone())?, map.intersect_domain(known)?);
        Ok(())
    }

    #[test]
    fn a_floor_does_not_count_towards_the_degree() -> Result<()> {
        let polynomial = |text| of::<PwQPolynomial>(text).as_qpolynomial();
        let even = polynomial("{ [i] -> (i + 1) * floor(i/2)^3 }")?.homogenize()?;
        assert!(even.plain_is_equal(&polynomial("{ [h, i] -> (i + h) * floor(i/2)^3 }")?)?);
        Ok(())
    }

    #[test]
    fn a_function_with_an_unnamed_parameter_widens() -> Result<()> {
        let aff = of::<Aff>("{ [i] -> [i] }").add_dims(Param, 1)?;
        assert_eq!(UnionPwMultiAff::from(aff).dim(Param)?, 1);
        Ok(())
    }

    #[test]
    fn two_parameters_with_one_id_cannot_be_aligned() -> Result<()> {
        let twice = of::<Set>("{ [i, j] : i < j }").bind(of("{ [p, p] }"))?;
        assert_eq!(kind(twice.align_params(of("[q, p] -> { : }"))), Invalid);
        Ok(())
    }

    #[test]
    fn nan_has_no_preimage() {
        assert_eq!(kind(square().preimage_multi_aff(of("{ [k] -> [k, NaN] }"))), Invalid);
    }

    #[test]
    fn a_large_number_becomes_the_nearest_double() {
        assert_eq!(of::<Val>("2^40").d().unwrap(), 2f64.powi(40));
    }
}

/// `remove_divs` finds the first disjunct empty, and leaves it in the set as `1 = 0`.
#[cfg(feature = "vendored")]
#[test]
fn a_plain_hull_holds_the_disjuncts_after_an_empty_one() -> Result<()> {
    let floored = of::<BasicSet>("{ [i, j] : 2j < 3 * floor(i/4) }");
    let line = of::<BasicSet>("{ [i, j] : i = 7 }");
    let set = floored.intersect(of("{ [i, j] : 3i <= 8j }"))?.union(line.clone())?;
    let hull = set.remove_divs()?.plain_unshifted_simple_hull()?;
    assert!(line.is_subset(&hull)?);
    Ok(())
}

/// A polynomial has another normal form for floors than a function, and so another order of them.
#[cfg(feature = "vendored")]
#[test]
fn a_floor_of_two_floors_keeps_its_values_as_a_polynomial() -> Result<()> {
    let points = Vec::from_iter(of::<Set>("{ [a, b] : 0 <= a < 20 and b = 7a - 30 }").points()?);
    for (x, y) in (1..5).flat_map(|x| (1..5).map(move |y| (x, y))) {
        let inner = format!("2 * floor(({x}a + b)/5) + 3 * floor((a + {y}b)/5)");
        let function: Aff = of(&format!("{{ [a, b] -> [floor(({inner})/7)] }}"));
        let polynomial = QPolynomial::from(function.clone());
        for point in points.iter().cloned() {
            assert_eq!(polynomial.clone().eval(point.clone())?, function.clone().eval(point)?);
        }
    }
    Ok(())
}

#[cfg(feature = "vendored")]
#[test]
fn a_negative_constant_divided_by_its_own_clone_is_one() -> Result<()> {
    let constant: PwAff = of("{ [i] -> [-2] }");
    assert_eq!(constant.clone().tdiv_q(constant.clone())?, of("{ [i] -> [1] }"));
    assert_eq!(constant.clone().tdiv_r(constant)?, of("{ [i] -> [0] }"));
    Ok(())
}
