//! Legal and best orders, and that the new loops do what the old ones did.

use isl_safe::{Context, assert_same};
use rstest::rstest;
use scop::Options;
use scop::depend::{Kind, Legality, Nest, Node, Order, Refusal};
use scop::ir::Function;
use scop::llvm::{Goal, Outcome, Rewriter};

use super::{compare, header, outcome, rewrite};
use scop_tests::sketch::{SHAPES, Shape, module};

const BUMP: &str = "get v %a %i %j; %w = add i32 %v, 1; put %w %a %i %j";

fn nest<'a>(f: &'a Function, counter: &str) -> Nest<'a> {
    Nest::new(&Context::new(), f, header(f, counter), &Options::default()).unwrap()
}

fn order(f: &Function, loops: &str) -> Order {
    Order::original().then(loops.split(' ').map(|name| header(f, name)))
}

#[rstest]
#[case::rows("for i 0 %n; for j 0 %m; BUMP; next; next", "best")]
#[case::columns("for j 0 %m; for i 0 %n; BUMP; next; next", "i j")]
#[case::transpose("for j 0 %m; for i 0 %n; get v %a %i %j; put %v %b %j %i; next; next", "best")]
#[case::lower_triangle("for j 0 %n; for i %j %n; BUMP; next; next", "i j")]
#[case::upper_triangle("for j 0 %n; for i 0 %j; BUMP; next; next", "i j")]
#[case::guard_on_counters(
    "for j 0 %m; for i 0 %n; %c = icmp ne i64 %i, %j; if %c; BUMP; fi; next; next",
    "i j"
)]
#[case::guard_between_the_loops(
    "for j 0 %m; %odd = trunc i64 %j to i1; if %odd; for i 0 %n; BUMP; next; fi; next",
    "i j"
)]
#[case::code_between_the_loops(
    "for j 0 %m; put 5 %a 0 %j; for i 0 %n; BUMP; next; get u %a 1 %j; put %u %b 0 %j; next",
    "i j"
)]
#[case::wavefront(
    "for j 1 %m; for i 1 %n; %up = sub nsw i64 %i, 1; %left = sub nsw i64 %j, 1; get u %a %up %j;
     get v %a %i %left; %w = add i32 %u, %v; put %w %a %i %j; next; next",
    "i j"
)]
#[case::flat(
    "for j 0 %m; for i 0 %n; %row = mul nsw i64 %i, %m; %k = add nsw i64 %row, %j;
     %at = getelementptr inbounds i32, ptr %a, i64 %k; store i32 %d, ptr %at; next; next",
    "i j"
)]
#[case::flat_with_a_bounds_check(
    "for j 0 %m; for i 0 %n; %row = mul i64 %i, %m; %k = add i64 %row, %j;
     %inside = icmp ult i64 %k, 12; check %inside;
     %at = getelementptr inbounds i32, ptr %a, i64 %k; store i32 %d, ptr %at; next; next",
    "i j"
)]
#[case::hoisted_load("for j 0 %m; get s %b 0 %j; for i 0 %n; put %s %a %i %j; next; next", "i j")]
#[case::hoisted_load_that_the_nest_overwrites(
    "for j 0 %m; get s %a 1 %j; for i 0 %n; %t = add i32 %s, 1; put %t %a %i %j; next; next",
    "blocked"
)]
#[case::recurrence_that_ends_in_memory(
    "for j 0 %m; for i 0 %n x i32 1; get v %a %i %j; %y = mul i32 %x, 3; %z = add i32 %y, %v;
     next %z; put %x.out %b 0 %j; next",
    "i j"
)]
#[case::recurrence_whose_home_is_read_meanwhile(
    "for j 0 %m; for i 0 %n x i32 1; get v %a %i %j; get u %b 0 %j; %y = mul i32 %x, %u;
     %z = add i32 %y, %v; next %z; put %x.out %b 0 %j; next",
    "blocked"
)]
#[case::register_that_repeats_memory(
    "for j 0 %m; %at = getelementptr inbounds i32, ptr %q, i64 %j; %first = load i32, ptr %at;
     for i 0 %n x i32 %first; get v %p %i %j; %y = mul i32 %x, 3; %z = add i32 %y, %v;
     store i32 %z, ptr %at; next %z; next",
    "i j"
)]
#[case::register_that_differs_from_memory(
    "for j 0 %m; %at = getelementptr inbounds i32, ptr %q, i64 %j; %first = load i32, ptr %at;
     for i 0 %n x i32 %first; get v %p %i %j; %z = add i32 %x, %v; store i32 %z, ptr %at;
     put 0 %q 0 %j; next %z; next",
    "blocked"
)]
#[case::bound_that_is_a_large_remainder(
    "for j 0 %m; %k = add nsw i64 %n, %j; %thrice = mul nsw i64 %k, 3; %end = urem i64 %thrice, 1000003;
     for i 0 %end; BUMP; next; next",
    "sparse"
)]
#[case::rows_that_lie_far_apart(
    "for j 0 3; %from = mul nsw i64 %j, 1000000; %to = add nsw i64 %from, 2; for i %from %to;
     BUMP; next; next",
    "sparse"
)]
#[case::bound_from_data(
    "for j 0 %m; get v %b 0 %j; %end = sext i32 %v to i64; for i 0 %end; put 1 %a %i %j; next; next",
    "not-modelled"
)]
#[case::volatile(
    "for j 0 %m; for i 0 %n; %at = getelementptr inbounds [16 x i32], ptr %a, i64 %i, i64 %j;
     store volatile i32 1, ptr %at; next; next",
    "blocked"
)]
#[case::call_in_the_body(
    "for j 0 %m; for i 0 %n; BUMP; call void @g(i64 %i); next; next",
    "blocked"
)]
#[case::call_between_the_loops(
    "for j 0 %m; call void @g(i64 %j); for i 0 %n; BUMP; next; next",
    "blocked"
)]
#[case::division_under_a_guard_on_a_parameter(
    "for j 0 %m; for i 0 %n; %c = icmp sgt i32 %d, 0; if %c; %w = sdiv i32 99, %d; put %w %a %i %j;
     fi; next; next",
    "i j"
)]
#[case::division_under_a_guard_on_data(
    "for j 0 %m; for i 0 %n; get v %a %i %j; %k = and i32 %v, 3; %c = icmp ne i32 %k, 0; if %c;
     %w = udiv i32 99, %k; put %w %a %i %j; fi; next; next",
    "i j"
)]
#[case::division_under_a_guard_between_the_loops(
    "for j 0 %m; %c = icmp ne i64 %j, 0; if %c; %k = udiv i64 99, %j; %w = trunc i64 %k to i32;
     for i 0 %n; put %w %a %i %j; next; fi; next",
    "i j"
)]
#[case::guarded_division_in_a_bound(
    "for j 0 %m; %c = icmp sgt i32 %d, 0; if %c; %k = sdiv i32 9, %d; %end = sext i32 %k to i64;
     for i 0 %end; BUMP; next; fi; next",
    "i j"
)]
fn the_best_order(#[case] sketch: &str, #[case] expected: &str) {
    for shape in SHAPES {
        let module = module(&sketch.replace("BUMP", BUMP), shape);
        let (new, tally) = rewrite(&module, Goal::ShortestStrides);
        assert_eq!(outcome(&module, &new), expected, "{shape:?}");
        assert_eq!(tally.get("rewritten runs: in a new order") > 0, expected == "i j", "{shape:?}");
        assert_eq!(new.text() != module.text(), expected == "i j");
        assert_eq!(rewrite(&module, Goal::KeepOrder).1.get("rewritten runs: in a new order"), 0);
    }
}

#[rstest]
#[case::last_element("%n", "%v", "i j")]
#[case::last_counters("%n", "%k", "i j")]
#[case::last_counters_of_a_shrinking_column("%end", "%k", "i j")]
#[case::last_element_of_a_shrinking_column("%end", "%v", "blocked")]
fn values_used_after_the_nest(#[case] end: &str, #[case] result: &str, #[case] expected: &str) {
    let text = format!(
        "define i64 @f(ptr %a, i64 %n) {{
         entry:
           %any = icmp sgt i64 %n, 4
           br i1 %any, label %j, label %none
         j:
           %j.at = phi i64 [ 0, %entry ], [ %j.next, %j.latch ]
           %end = sub nsw i64 %n, %j.at
           br label %i
         i:
           %i.at = phi i64 [ 0, %j ], [ %i.next, %i ]
           %at = getelementptr inbounds [16 x i64], ptr %a, i64 %i.at, i64 %j.at
           %v = load i64, ptr %at
           %k = mul i64 %i.at, %j.at
           store i64 %k, ptr %at
           %i.next = add nsw i64 %i.at, 1
           %rows = icmp slt i64 %i.next, {end}
           br i1 %rows, label %i, label %j.latch
         j.latch:
           %j.next = add nsw i64 %j.at, 1
           %columns = icmp slt i64 %j.next, 4
           br i1 %columns, label %j, label %done
         done:
           ret i64 {result}
         none:
           ret i64 0
         }}"
    );
    let module = scop::llvm::parse(&text).unwrap();
    assert_eq!(outcome(&module, &rewrite(&module, Goal::ShortestStrides).0), expected);
    rewrite(&module, Goal::KeepOrder);
}

#[test]
fn an_exit_from_the_middle_is_taken_with_its_values() {
    let sketch = format!(
        "for j 0 %m; for i 0 %n; %sum = add nsw i64 %i, %j; %found = icmp eq i64 %sum, 4;
         br i1 %found, label %out, label %on; out:; ret i64 %i; on:; {BUMP}; next; next; ret i64 -1"
    );
    for shape in SHAPES {
        let module = module(&sketch, shape);
        assert_eq!(outcome(&module, &rewrite(&module, Goal::ShortestStrides).0), "i j");
        rewrite(&module, Goal::KeepOrder);
    }
}

#[test]
fn an_illegal_order_has_a_witness() {
    let sketch = "for j 1 8; for i 0 7; %down = add nsw i64 %i, 1; %left = sub nsw i64 %j, 1;
                  get v %a %down %left; put %v %a %i %j; next; next";
    let module = module(sketch, Shape::Plain);
    let f = module.function("f").unwrap();
    let nest = nest(f, "j");
    let Legality::Illegal(witness) = nest.legality(&order(f, "i j")).unwrap() else { panic!() };
    assert_eq!((witness.kind(), witness.sink().instruction()), (Kind::Flow, f.value_named("v")));
    let pairs = "{ Stmt_i_body[j, i] -> Stmt_i_body[j + 1, i - 1] : 0 <= j < 6 and 0 < i < 7 }";
    assert_same!(witness.relation(), pairs);
    assert!(matches!(nest.plan(&order(f, "i j")), Err(Refusal::Illegal(_))));
    let choice = nest.best_order().unwrap();
    assert!(choice.order().is_original());
    assert_same!(choice.obstacle().unwrap().relation(), pairs);
}

#[rstest]
#[case("i j k")]
#[case("i k j")]
#[case("j i k")]
#[case("j k i")]
#[case("k i j")]
#[case("k j i")]
fn every_order_of_a_product_can_be_built(#[case] loops: &str) {
    let sketch = "for i 0 %n; for j 0 %m; for k 0 3 x i32 0; get u %b %i %k; get v %p %k %j;
                  %w = mul i32 %u, %v; %y = add nsw i32 %x, %w; next %y; put %x.out %a %i %j; next; next";
    for shape in SHAPES {
        let module = module(sketch, shape);
        let f = module.function("f").unwrap();
        let rewriter = Rewriter::new(&module);
        rewriter.apply(f, [nest(f, "i").plan(&order(f, loops)).unwrap()]).unwrap();
        let tally = compare(&module, &rewriter.finish());
        assert_eq!(tally.get("rewritten runs: in a new order") > 0, loops != "i j k");
    }
}

#[rstest]
#[case::siblings("j k")]
#[case::twice("j j")]
#[case::no_loop("i entry")]
fn only_loops_inside_one_another_can_be_permuted(#[case] loops: &str) {
    let module = module("for i 0 %n; for j 0 %m; next; for k 0 %m; next; next", Shape::Plain);
    let f = module.function("f").unwrap();
    assert!(matches!(nest(f, "i").legality(&order(f, loops)), Err(Refusal::NoSuchLoops)));
}

#[test]
fn a_plan_gives_a_front_end_the_loops_and_the_ast() {
    let module = module(&format!("for j 0 5; for i 0 7; {BUMP}; next; next"), Shape::Plain);
    let f = module.function("f").unwrap();
    let plan = nest(f, "j").plan(&order(f, "i j")).unwrap();
    let times = isl_safe::Map::from_union_map(plan.schedule().map().unwrap()).unwrap();
    let times = times.intersect_domain(
        isl_safe::Set::from_union_set(plan.schedule().domain().unwrap()).unwrap(),
    );
    assert_same!(times.unwrap(), "{ Stmt_i_body[j, i] -> [i, j] : 0 <= j < 5 and 0 <= i < 7 }");
    assert_eq!(plan.ast().type_().unwrap(), isl_safe::AstNodeType::For);
    let Node::For { end, .. } = plan.root() else { panic!("{:?}", plan.root()) };
    assert_eq!(*end, scop::depend::Expr::Const(7));
    assert!(plan.tests().is_empty() && plan.variables().is_empty());
}

#[rstest]
#[case::nothing_to_test("for j 0 8; for i 0 8; get v %b %i %j; put %v %a %i %j; next; next", false)]
#[case::overlap("for j 0 8; for i 0 8; get v %q %i %j; put %v %p %i %j; next; next", true)]
#[case::end_of_the_row("for j 0 %m; for i 0 8; put %d %a %i %j; next; next", true)]
fn the_old_nest_stays_only_behind_a_test_that_is_needed(
    #[case] sketch: &str,
    #[case] tested: bool,
) {
    let module = module(sketch, Shape::Plain);
    let (new, tally) = rewrite(&module, Goal::ShortestStrides);
    assert!(
        matches!(new.nests()[0].outcome(), Outcome::Generated { guarded, .. } if *guarded == tested)
    );
    assert_eq!(new.text().contains("i.latch:"), tested);
    assert!(tally.get("rewritten runs: with overlapping arguments") > 0);
}

/// Runs the old and the new function on `n`, `m` and the addresses `p` and `q`, and says whether the
/// order of accesses changed.
fn reorders(sketch: &str, [n, m, p, q]: [i128; 4]) -> bool {
    use scop_tests::check::{Run, Tally, Written, rewritten};
    use scop_tests::run::{Input, run};
    let module = module(sketch, Shape::Plain);
    let new = scop::llvm::parse(rewrite(&module, Goal::ShortestStrides).0.text()).unwrap();
    let mut input = Input::of(&[n, m, 0, 1 << 40, 2 << 40, p, q]);
    input.arguments[6].object = input.arguments[5].object;
    let trace = run(module.function("f").unwrap(), &input, 5000).unwrap();
    let mut tally = Tally::default();
    let [old, new] = [&module, &new].map(|m| Written::new(m.function("f").unwrap(), m.text()));
    rewritten(&old, &new, &[Run { input, trace }], &mut tally).unwrap();
    assert_eq!(tally.get("rewritten runs"), 1);
    tally.get("rewritten runs: in a new order") == 1
}

#[rstest]
#[case::just_behind(3 << 40, 4 * 64, true)]
#[case::just_before(3 << 40, -4 * 64, true)]
#[case::in_the_last_row(3 << 40, 3 * 64 + 4, false)]
#[case::shifted(3 << 40, -60, false)]
#[case::same(3 << 40, 0, false)]
#[case::across_the_sign_bit((1 << 63) - 128, 68, false)]
#[case::apart_across_the_sign_bit((1 << 63) - 128, 4 * 64, true)]
#[case::up_to_the_last_address((1 << 64) - 4 * 64, -60, false)]
fn the_overlap_test_is_right_at_any_address(
    #[case] p: i128,
    #[case] gap: i128,
    #[case] fast: bool,
) {
    let sketch = "for j 0 %m; for i 0 %n; get v %q %i %j; put %v %p %i %j; next; next";
    assert_eq!(reorders(sketch, [4, 4, p, p + gap]), fast);
}

#[rstest]
#[case(16, true)]
#[case(17, false)]
fn a_subscript_that_leaves_its_row_runs_the_old_nest(#[case] m: i128, #[case] fast: bool) {
    let sketch = "for j 0 %m; for i 0 %n; %v = trunc i64 %j to i32; put %v %p %i %j; next; next";
    assert_eq!(reorders(sketch, [3, m, 3 << 40, 3 << 40]), fast);
}

#[test]
fn a_loop_that_moves_out_does_not_count_where_the_nest_is_empty() {
    let sketch = "for j 0 %m; for i 0 %n; put %d %p %i %j; next; next";
    assert!(!reorders(sketch, [1 << 40, 0, 3 << 40, 3 << 40]));
}

#[test]
fn a_loop_that_moves_out_does_not_count_through_a_range_that_is_not_chosen() {
    let sketch = "%long = icmp sgt i64 %n, 5; %end = select i1 %long, i64 %m, i64 3;
                  for j 0 %n; %from = sub nsw i64 5, %j; %to = add nsw i64 %end, %j;
                  for i %from %to; put %d %p %i %j; next; next";
    assert!(reorders(sketch, [4, 1 << 40, 3 << 40, 3 << 40]));
}

#[rstest]
#[case(i64::MAX)]
#[case(i64::MIN + 3)]
fn bounds_at_the_ends_of_their_type_do_not_overflow(#[case] n: i64) {
    let sketch =
        "%from = sub nsw i64 %n, 3; for j 0 %m; for i %from %n; %k = sub nsw i64 %i, %from;
                  put %d %p %k %j; next; next";
    let run = |n| reorders(sketch, [n, 4, 3 << 40, 3 << 40]);
    assert!(run(0));
    // Either version may run. The interpreter notices a wrong result, and a branch on poison.
    run(n.into());
}
