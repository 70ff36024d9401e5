//! Checking a schedule, and the code for a legal one.

use isl_safe::{Schedule, UnionMap, assert_same};
use rstest::rstest;
use scop::codegen::{Expr, Node, Plan};
use scop::depend::{Cell, Kind};
use scop::llvm::{Module, Rewriter};
use scop::program::{Program, Refusal, ScheduleFault};
use scop::schedule::{Verdict, tile};
use scop_tests::check::{self, Tally};

use crate::nests::compare;
use crate::nests::programs::{SEARCH, named, only_program};
use scop_tests::sketch::{SHAPES, Shape, module};

/// A tree if it has a domain, and otherwise the inside of a union map.
fn schedule(program: &Program, text: &str) -> Result<Schedule, Refusal> {
    let (ctx, text) = (program.context().ctx(), named(program, text));
    match text.contains("domain:") {
        true => Ok(Schedule::parse(&ctx, &text)?),
        false => {
            program.schedule_from_map(UnionMap::parse(&ctx, &format!("[n, m, z] -> {{ {text} }}"))?)
        }
    }
}

/// Builds a plan, and holds it and the new function against runs of the old one.
fn build(module: &Module, program: &Program, schedule: &Schedule) -> (Plan, String) {
    let (plan, f) = (program.plan(schedule).unwrap(), program.function());
    let mut tally = Tally::default();
    check::plan(program, &plan, &check::runs(f, 1, 24, &mut Tally::default()), &mut tally).unwrap();
    assert_eq!(tally.get("plans: chosen by their tests in a run"), 1);
    let rewriter = Rewriter::new(module);
    rewriter.apply(f, [plan.clone()]).unwrap();
    let text = rewriter.finish();
    compare(module, &text);
    (plan, text)
}

fn apply(sketch: &str, shape: Shape, text: &str) -> (Plan, String) {
    let module = module(sketch, shape);
    let program = only_program(&module);
    build(&module, &program, &schedule(&program, text).unwrap())
}

fn nodes<'a>(node: &'a Node, all: &mut Vec<&'a Node>) {
    all.push(node);
    match node {
        Node::Sequence(children) => children.iter().for_each(|child| nodes(child, all)),
        Node::If(_, arms) => arms.iter().for_each(|arm| nodes(arm, all)),
        Node::For { body, .. } | Node::Parallel { body, .. } | Node::Mark { body, .. } => {
            nodes(body, all)
        }
        _ => {}
    }
}

/// For each loop, outermost first: how many variables are private if it is parallel.
fn parallel(plan: &Plan) -> Vec<Option<usize>> {
    let mut all = Vec::new();
    nodes(plan.root(), &mut all);
    let private = |at: usize| match all[at.saturating_sub(1)] {
        Node::Parallel { private, .. } => Some(private.len()),
        _ => None,
    };
    (0..all.len()).filter(|&at| matches!(all[at], Node::For { .. })).map(private).collect()
}

/// Distances (1, -1) and (0, 1).
const STENCIL: &str = "for i 1 %n; for j 1 %m; %u = add nsw i64 %i, -1; %r = add nsw i64 %j, 1;
    %l = add nsw i64 %j, -1; get x %a %u %r; get y %a %i %l; %z = add i32 %x, %y; put %z %a %i %j; next; next";

#[test]
fn a_stencil_is_tiled_only_after_skewing() {
    for shape in SHAPES {
        let module = module(STENCIL, shape);
        let program = only_program(&module);
        let tiles = schedule(&program, "S0[i, j] -> [floor(i / 2), floor(j / 2), i, j]").unwrap();
        let Verdict::Illegal(witness) = program.check(&tiles).unwrap() else {
            panic!("it is legal")
        };
        assert_eq!((witness.kind(), witness.cell()), (Kind::Flow, Cell::Array(0)));
        let expected = "[n, m] -> { S0[i, j] -> S0[i + 1, j - 1] :
            i mod 2 = 0 and j mod 2 = 0 and 0 <= i < n - 2 and 0 < j < m - 1 }";
        let expected = isl_safe::Map::parse(&tiles.ctx(), &named(&program, expected)).unwrap();
        let [actual, expected] = [witness.relation().clone(), expected]
            .map(|pairs| pairs.intersect_params(program.context().clone()).unwrap());
        assert_same!(actual, expected);
        assert!(matches!(program.plan(&tiles), Err(Refusal::Illegal(_))));

        apply(STENCIL, shape, "S0[i, j] -> [floor(i / 2), floor((i + j) / 2), i, j]");
        build(
            &module,
            &program,
            &tile(program.compute_schedule().unwrap(), 3.try_into().unwrap()).unwrap(),
        );
        assert_eq!(parallel(&apply(STENCIL, shape, "S0[i, j] -> [2i + j, i]").0), [None, Some(0)]);
    }
}

const TWO_NESTS: &str = "for i 0 %n; put %d %p %i 0; next;
    for j 0 %m; %k = add nsw i64 %j, 1; get x %p %k 0; put %x %q %j 1; next";

#[test]
fn two_nests_are_fused_with_a_shift() {
    for shape in SHAPES {
        let (plan, _) = apply(TWO_NESTS, shape, "S0[i] -> [i, 0]; S1[j] -> [j + 1, 1]");
        assert_eq!(plan.starts_at_branch(), shape == Shape::Rotated);
        assert!(plan.can_fall_back(), "%p and %q may overlap");
    }
}

#[rstest]
#[case::without_the_shift("S0[i] -> [i, 0]; S1[j] -> [j, 1]")]
#[case::at_one_time("S0[i] -> [i]; S1[j] -> [j + 1]")]
#[case::in_a_set(r#"{ domain: "{ S0[i]; S1[j] }", child: { set: [ { filter: "{ S0[i] }" }, { filter: "{ S1[j] }" } ] } }"#)]
#[case::in_one_leaf(r#"{ domain: "{ S0[i]; S1[j] }" }"#)]
fn a_dependence_needs_a_strict_order(#[case] text: &str) {
    let module = module(TWO_NESTS, Shape::Plain);
    let program = only_program(&module);
    assert!(matches!(program.check(&schedule(&program, text).unwrap()), Ok(Verdict::Illegal(_))));
}

#[rstest]
#[case("S0[i] -> [0, i]", "drops S1[j] : 0 <= j < m")]
#[case("S0[i] -> [0, i] : i > 0; S1[j] -> [1, j]", "drops S0[0] : n > 0")]
#[case("S0[i] -> [0, t] : i <= t <= i + 1; S1[j] -> [1, j]", "repeats S0[i] : 0 <= i < n")]
#[case("S0[i] -> [0, i]; S1[j] -> [1, j]; S1[2] -> [2]", "repeats S1[2] : m > 2")]
#[case(
    r#"{ domain: "{ S0[i]; S1[j] }", child: { sequence: [ { filter: "{ S0[i]; S1[0] }" }, { filter: "{ S1[j] }" } ] } }"#,
    "repeats S1[0] : m > 0"
)]
#[case(
    r#"{ domain: "{ S0[i]; S1[j] }", child: { sequence: [ { filter: "{ S0[i] }" }, { filter: "{ S1[j] : j != 1 }" } ] } }"#,
    "drops S1[1] : m > 1"
)]
#[case("S0[i] -> [0, i]; S1[j] -> [1, j]; Other[k] -> [2, k]", "statement Other[i0]")]
#[case("S0[i] -> [0, i]; S1[j, k] -> [1, j]", "statement S1[i0, i1]")]
#[case("S0[i] -> [0, i]; S1[j] -> [z, j]", "parameter z")]
#[case(
    r#"{ domain: "{ S0[i]; S1[j] }", child: { context: "[n] -> { [] : n = 4 }" } }"#,
    "node context"
)]
fn a_malformed_schedule_is_an_error_that_says_which(#[case] text: &str, #[case] expected: &str) {
    let module = module(TWO_NESTS, Shape::Plain);
    let program = only_program(&module);
    let outcome = schedule(&program, text).and_then(|schedule| program.check(&schedule));
    let Err(Refusal::Malformed(fault)) = outcome else { panic!("{outcome:?}") };
    let expected = named(&program, expected);
    match (expected.split_once(' ').unwrap(), fault) {
        (("drops", wanted), ScheduleFault::Drops { instances, .. })
        | (("repeats", wanted), ScheduleFault::Repeats { instances, .. }) => {
            let set = |text: &str| {
                let set = isl_safe::Set::parse(&program.context().ctx(), text).unwrap();
                set.intersect_params(program.context().clone()).unwrap()
            };
            assert_same!(set(&instances), set(&format!("[n, m] -> {{ {wanted} }}")));
        }
        (("statement", wanted), ScheduleFault::ForeignStatement(name))
        | (("parameter", wanted), ScheduleFault::ForeignParameter(name)) => {
            assert_eq!(name, wanted)
        }
        (("node", wanted), ScheduleFault::Node(kind)) => assert_eq!(kind, wanted),
        (_, fault) => panic!("{fault}"),
    }
}

/// A row has 16 elements, so the second store runs for no `m` in the context.
#[test]
fn a_statement_that_runs_only_outside_the_context_needs_no_time() {
    let sketch = "for i 0 %n; for j 0 %m; put 1 %a %i %j; %wide = icmp sgt i64 %m, 20;
        if %wide; put 2 %b %i 0; fi; next; next";
    let tree = r#"{ domain: "{ S0[i, j]; S1[i, j] }", child: {
        schedule: "[{ S0[i, j] -> [(j)] }, { S0[i, j] -> [(i)] }]" } }"#;
    assert_eq!(apply(sketch, Shape::Plain, tree).0.bodies().len(), 2);
}

/// The first statement runs only in row 0. There the third lies between the instances of the second,
/// but in row 1 it has their times. Unpatched, ISL's AST builder shifts it in both, ahead of its input.
#[rstest]
fn strides_with_an_offset_that_depends_on_the_row_keep_their_order(
    #[values(0, 1, 2)] position: usize,
) {
    let mut parts = vec!["put %d %a %i %j", "get x %a %i %j; put %x %b %i %j"];
    let mut times = vec!["[i, 2j, 0]", "[i, 2j + 1 - i, 1]"];
    parts.insert(position, "%first = icmp eq i64 %i, 0; if %first; put 1 %b 7 %j; fi");
    times.insert(position, "[i, 2j, 2]");
    let sketch = format!("for i 0 2; for j 0 %m; {}; next; next", parts.join(";"));
    let map = times.iter().enumerate().map(|(at, time)| format!("S{at}[i, j] -> {time}"));
    apply(&sketch, Shape::Plain, &Vec::from_iter(map).join("; "));
}

/// Unpatched, ISL's scheduler writes outside an array here.
#[test]
fn the_scheduler_ignores_an_empty_edge_that_points_backwards() {
    let module = scop::llvm::parse(include_str!("clusters.ll")).unwrap();
    let program = only_program(&module);
    let verdict = program.check(&program.compute_schedule().unwrap());
    assert!(matches!(verdict, Ok(Verdict::Legal(_))), "{verdict:?}");
}

/// `x` can be neither computed again, since its element is overwritten, nor kept in memory.
const SCALAR: &str = "for i 0 %n; get x %a %i 0; put 0 %a %i 0;
    for j 0 %m; put %x %b %i %j; next; next";

#[rstest]
#[case::as_it_was("S0[i] -> [i, 0]; S1[i, j] -> [i, 1, j]", None, &[Some(1), Some(0)])]
#[case::in_tiles(
    "S0[i] -> [floor(i / 4), 0, i]; S1[i, j] -> [floor(i / 4), 1, j, i]",
    Some(true),
    &[Some(1), Some(0), Some(0), Some(0)]
)]
#[case::distributed("S0[i] -> [0, i]; S1[i, j] -> [1, j, i]", Some(false), &[Some(0); 3])]
fn a_scalar_is_private_or_expanded_as_far_as_needed(
    #[case] text: &str,
    #[case] on_stack: Option<bool>,
    #[case] loops: &[Option<usize>],
) {
    let (plan, new) = apply(SCALAR, Shape::Plain, text);
    assert_eq!(
        Vec::from_iter(plan.temporaries().iter().map(|t| t.is_on_stack())),
        Vec::from_iter(on_stack)
    );
    assert_eq!(
        new.matches("declare noalias ptr @malloc(i64)").count(),
        usize::from(on_stack == Some(false))
    );
    if on_stack == Some(true) {
        assert_eq!(plan.temporaries()[0].elements(), &Expr::Const(4));
    }
    assert_eq!(parallel(&plan), loops);
}

#[test]
fn temporaries_have_a_limit() {
    let distributed = "S0[i] -> [0, i]; S1[i, j] -> [1, j, i]";
    let small = module(SCALAR, Shape::Plain);
    let program = only_program(&small);
    let plan = program.plan(&schedule(&program, distributed).unwrap()).unwrap();
    let last = plan.tests().last().unwrap().describe(program.function());
    assert!(last.starts_with("the temporary arrays") && last.ends_with("<= 2^26"), "{last}");

    let huge = module(&SCALAR.replace("for i 0 %n", "for i 0 100000000"), Shape::Plain);
    let program = only_program(&huge);
    let refusal = program.plan(&schedule(&program, distributed).unwrap()).unwrap_err();
    assert_eq!(refusal.code(), "temporaries-too-large");
}

#[test]
fn a_reduction_may_be_reordered_but_is_not_parallel() {
    let sketch =
        "for i 0 %n s i32 0; get x %a %i 0; %t = add nsw i32 %s, %x; next %t; ret i32 %s.out";
    let (plan, _) = apply(sketch, Shape::Plain, "S0[i] -> [-i]");
    assert_eq!(parallel(&plan), [None]);
    assert!(plan.voids_flags(
        module(sketch, Shape::Plain).function("f").unwrap().value_named("t").unwrap()
    ));
}

#[test]
fn the_loop_around_a_search_is_reversed_and_parallel() {
    assert_eq!(parallel(&apply(SEARCH, Shape::Plain, "S0[i] -> [-i]").0), [Some(0)]);
}

#[rstest]
#[case::plain("", 2, 1)]
#[case::unrolled("{ unroll[1] }", 1, 3)]
#[case::isolated(
    "[n] -> { isolate[[] -> [t, p]] : 0 <= t and 3t + 2 < n; [isolate[] -> unroll[1]] }",
    2,
    4
)]
fn marks_and_options_reach_the_plan(
    #[case] options: &str,
    #[case] loops: usize,
    #[case] runs: usize,
) {
    let options = if options.is_empty() { "{ }" } else { options };
    let tree = format!(
        r#"{{ domain: "{{ S0[i] }}", child: {{ mark: "kernel", child: {{
            schedule: "[{{ S0[i] -> [(floor(i / 3))] }}, {{ S0[i] -> [(i mod 3)] }}]", options: "{options}" }} }} }}"#
    );
    let (plan, _) = apply("for i 0 %n; put %d %a %i 0; next", Shape::Plain, &tree);
    let mut all = Vec::new();
    nodes(plan.root(), &mut all);
    let mark = all.iter().position(|n| matches!(n, Node::Mark { name, .. } if name == "kernel"));
    assert!(mark.is_some() && mark < all.iter().position(|n| matches!(n, Node::For { .. })));
    let count = all.iter().filter(|node| matches!(node, Node::Run { .. })).count();
    assert_eq!((parallel(&plan).len(), count), (loops, runs), "{}", plan.ast().to_c_str().unwrap());
}
