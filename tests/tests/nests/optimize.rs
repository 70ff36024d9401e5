//! What the optimiser chooses for some nests, and that its code is right.

use isl_safe::Context;
use rstest::rstest;
use scop::Options;
use scop::codegen::{Hint, Node, Plan};
use scop::llvm::{Goal, Module, Rewriter};
use scop::optimize::{Account, Decision, optimize};
use scop::schedule::{Target, Tuning};
use scop_tests::sketch::{SHAPES, Shape, module};

use super::{compare, outcome, rewrite};

/// Loads `%v` from an array whose rows are `%n` long, and names the element's address `%v.at`.
fn get(v: &str, array: &str, row: &str, column: &str) -> String {
    format!(
        "%{v}.row = mul nsw i64 {row}, %n; %{v}.index = add nsw i64 %{v}.row, {column};
         %{v}.at = getelementptr inbounds i32, ptr {array}, i64 %{v}.index; %{v} = load i32, ptr %{v}.at"
    )
}

/// `z = 3z + x * y`, which has one order only.
fn update(z: [&str; 3], x: [&str; 3], y: [&str; 3]) -> String {
    let [z, x, y] =
        [("z", z), ("x", x), ("y", y)].map(|(v, [array, row, column])| get(v, array, row, column));
    format!(
        "{x}; {y}; {z}; %t = mul i32 %x, %y; %u = mul i32 %z, 3; %w = add i32 %u, %t; store i32 %w, ptr %z.at"
    )
}

fn product() -> String {
    let body = update(["%a", "%i", "%j"], ["%p", "%i", "%k"], ["%q", "%k", "%j"]);
    format!("for i 0 %n; for j 0 %n; for k 0 %n; {body}; next; next; next")
}

fn elimination(start: &str) -> String {
    let body = update(["%a", "%i", "%j"], ["%a", "%i", "%k"], ["%a", "%k", "%j"]);
    format!(
        "for k 0 %n; %k1 = add nsw i64 %k, 1; for i {start} %n; for j {start} %n; {body}; next; next; next"
    )
}

fn transposition() -> String {
    let (from, to) = (get("x", "%a", "%j", "%i"), get("z", "%b", "%i", "%j"));
    format!("for i 0 %n; for j 0 %n; {from}; {to}; store i32 %x, ptr %z.at; next; next")
}

fn string() -> String {
    let sweep = |i: &str, from: &str, to: &str| {
        let [left, right, own] =
            [("l", from, "0"), ("r", from, "2"), ("o", to, "1")].map(|(v, array, offset)| {
                format!(
                    "%{i}{v}.i = add nsw i64 %{i}, {offset}; {}",
                    get(&format!("{i}{v}"), array, "0", &format!("%{i}{v}.i"))
                )
            });
        format!(
            "for {i} 0 %n; {left}; {right}; {own}; %{i}w = add i32 %{i}l, %{i}r; store i32 %{i}w, ptr %{i}o.at; next"
        )
    };
    format!("for t 0 %m; {}; {}; next", sweep("i", "%a", "%b"), sweep("j", "%b", "%a"))
}

fn good_copy() -> String {
    let (from, to) = (get("x", "%a", "%i", "%j"), get("z", "%b", "%i", "%j"));
    format!("for i 0 %n; for j 0 %n; {from}; {to}; store i32 %x, ptr %z.at; next; next")
}

const CHECKED: &str = "for i 0 %n; %ok = icmp ult i64 %i, %m; check %ok;
    %at = getelementptr inbounds i32, ptr %a, i64 %i; %x = load i32, ptr %at;
    %y = mul i32 %x, %x; store i32 %y, ptr %at; next";

fn avx2() -> Tuning {
    Tuning::default().with_target(Target::default().with_vector_bytes(32))
}

/// What was done with the outermost nest, as codes, and its plan.
fn decide(
    module: &Module,
    options: &Options,
    tuning: &Tuning,
) -> (Vec<&'static str>, Option<Plan>) {
    let (f, mut plans) = (module.function("f").unwrap(), Vec::new());
    let keep = |plan| {
        plans.push(plan);
        Ok(())
    };
    let accounts = optimize(&Context::new(), f, options, tuning, keep).unwrap();
    (codes(&accounts[0]), plans.pop())
}

fn codes(account: &Account) -> Vec<&'static str> {
    match account.decision() {
        Decision::Rewritten { changes, .. } => changes.iter().map(|own| own.code()).collect(),
        Decision::Skipped(why) => vec![why.code()],
        Decision::Refused(why) => vec![why.code()],
        _ => vec!["kept"],
    }
}

fn hints(node: &Node) -> Vec<&Hint> {
    match node {
        Node::Hinted { hint, body, .. } => [vec![hint], hints(body)].concat(),
        Node::Sequence(parts) => parts.iter().flat_map(hints).collect(),
        Node::If(_, arms) => arms.iter().flat_map(hints).collect(),
        Node::For { body, .. } => hints(body),
        _ => Vec::new(),
    }
}

#[rstest]
#[case::product(product(), "register-tile")]
#[case::elimination(elimination("%k1"), "register-tile")]
#[case::transposition(transposition(), "tiled")]
#[case::time_loop(string(), "skewed")]
#[case::bounds_check(CHECKED.to_owned(), "checks-removed")]
#[case::good_already(good_copy(), "kept")]
#[case::single("for i 0 %n; put 1 %a 0 %i; next".to_owned(), "single")]
#[case::call("for i 0 %n; for j 0 %n; call void @g(); next; next".to_owned(), "barrier")]
#[case::search(
    "for i 0 %n; get x %a 0 %i; %c = icmp eq i32 %x, 0; br i1 %c, label %i.after, label %on; on:; next".to_owned(),
    "data"
)]
fn the_choice(#[case] sketch: String, #[case] expected: &str) {
    for shape in SHAPES {
        let (codes, _) = decide(&module(&sketch, shape), &Options::default(), &avx2());
        assert!(codes.contains(&expected), "{shape:?}: {codes:?}");
    }
}

/// The swap of `a[i][j]` and `a[j][i]` for `j < i < 1000` touches 8 MB, where the boxes of its two
/// references have 16 MB. It fits a last cache of 16 MiB, so what counts is the misses that tiles save
/// in the first. In one of 8 MiB, every order waits for memory alike.
#[rstest]
#[case(16, "tiled")]
#[case(8, "kept")]
fn a_triangle_is_held_against_the_last_cache_by_its_count(
    #[case] mib: u64,
    #[case] expected: &str,
) {
    let sketch = "for i 0 1000; for j 0 %i;
        %x.at = getelementptr inbounds [1000 x i64], ptr %a, i64 %i, i64 %j; %x = load i64, ptr %x.at;
        %y.at = getelementptr inbounds [1000 x i64], ptr %a, i64 %j, i64 %i; %y = load i64, ptr %y.at;
        store i64 %y, ptr %x.at; store i64 %x, ptr %y.at; next; next";
    let target =
        Target::default().with_vector_bytes(32).with_caches([32 << 10, 512 << 10, mib << 20]);
    let tuning = Tuning::default().with_target(target);
    let (codes, _) = decide(&module(sketch, Shape::Rotated), &Options::default(), &tuning);
    assert!(codes.contains(&expected), "{codes:?}");
}

#[rstest]
#[case(32, 16, 16)]
#[case(32, 32, 32)]
#[case(64, 32, 64)]
fn a_register_tile_fits_the_target(#[case] bytes: u32, #[case] registers: u32, #[case] lanes: u32) {
    let target = Target::default().with_vector_bytes(bytes).with_registers(registers);
    let tuning = Tuning::default().with_target(target);
    let plan = decide(&module(&product(), Shape::Rotated), &Options::default(), &tuning).1.unwrap();
    let tile = |hint: &Hint| {
        if let Hint::RegisterTile(own) = hint { Some((own.rows(), own.lanes())) } else { None }
    };
    assert_eq!(Vec::from_iter(hints(plan.root()).into_iter().filter_map(tile)), [(6, lanes)]);
}

#[test]
fn small_sizes_take_the_old_code() {
    let module = module(&product(), Shape::Rotated);
    let rewriter = Rewriter::new(&module);
    rewriter
        .optimize(&Context::new(), module.function("f").unwrap(), &Options::default(), &avx2())
        .unwrap();
    let text = rewriter.finish();
    assert_ne!(text, module.text());
    assert_eq!(compare(&module, &text).get("rewritten runs: in new loops"), 0);
}

#[rstest]
#[case::product(product(), true)]
#[case::elimination(elimination("%k1"), true)]
#[case::shortest_paths(elimination("0"), false)]
#[case::time_loop(string(), false)]
#[case::bounds_check(CHECKED.to_owned(), false)]
// A partial tile repeats its last row, whose `b[i][j]` comes from a buffer.
#[case::two_residents(
    "for i 0 %n; for j %i %n; for k %i %n; get x %b %i %k; get y %b %k %j; get e %b %i %j; get z %a %j %i;
     %t = mul i32 %x, %y; %u = add i32 %t, %e; %w = add i32 %z, %u; put %w %a %j %i; next; next; next".to_owned(),
    true
)]
// The second loop's counter starts from the whole sum, so it is no update that may trade places.
#[case::sum_then_induction(
    "for i 0 %n s i32 5; get x %a 0 %i; %t = add i32 %s, %x; next %t;
     for j 0 0 u i32 %s.out; for k 0 %m; put 1 %a 0 %j; next; next %u; ret i32 %u.out".to_owned(),
    false
)]
// One convex set around both arms would have 2^30 idle tiles.
#[case::far_apart(
    "for i 0 %n; %c = icmp slt i64 %i, 3; if %c; for j 0 %m; put 1 %a %i %j; next; else; put 2 %b 0 %i; fi; next".to_owned(),
    false
)]
fn new_code_gives_the_same(
    #[case] sketch: String,
    #[case] is_jammed: bool,
    #[values(2, 3)] tile: u32,
) {
    let scalars = Target::default().with_vector_bytes(8);
    let tuning =
        Tuning::default().with_target(scalars).with_tile(Some(tile)).with_thresholds(false);
    for module in SHAPES.map(|shape| module(&sketch, shape)) {
        let rewriter = Rewriter::new(&module);
        rewriter
            .optimize(&Context::new(), module.function("f").unwrap(), &Options::default(), &tuning)
            .unwrap();
        let tally = compare(&module, &rewriter.finish());
        assert!(tally.get("rewritten runs: in new loops") > 0, "{tally}");
        assert_eq!(tally.get("rewritten runs: through a register tile") > 0, is_jammed, "{tally}");
    }
}

/// Only `j = k` writes what the others read.
#[test]
fn a_loop_is_split_at_its_one_dependent_iteration() {
    let plan = decide(
        &module(&elimination("0"), Shape::Rotated),
        &Options::default(),
        &avx2().with_thresholds(false),
    )
    .1
    .unwrap();
    assert!(hints(plan.root()).iter().filter(|own| matches!(own, Hint::Independent)).count() >= 2);
}

#[rstest]
#[case::rows(product(), "threads")]
#[case::tiles(string(), "wavefront")]
fn threads_are_asked_for(#[case] sketch: String, #[case] expected: &str) {
    let module = module(&sketch, Shape::Rotated);
    for threads in [false, true] {
        let (codes, plan) = decide(&module, &Options::default(), &avx2().with_threads(threads));
        assert_eq!(codes.contains(&expected), threads, "{codes:?}");
        assert_eq!(
            hints(plan.unwrap().root()).iter().any(|own| matches!(own, Hint::Threads { .. })),
            threads
        );
    }
}

#[test]
fn a_sum_is_reordered_only_if_allowed() {
    let sketch = "for i 0 %n s float 0.0; %at = getelementptr inbounds float, ptr %a, i64 %i;
        %x = load float, ptr %at; %t = fadd float %s, %x; next %t; ret float %s.out";
    let module = module(sketch, Shape::Rotated);
    for allowed in [false, true] {
        let (rewriter, tuning) = (Rewriter::new(&module), avx2().with_reassociation(allowed));
        rewriter
            .optimize(&Context::new(), module.function("f").unwrap(), &Options::default(), &tuning)
            .unwrap();
        assert_eq!(rewriter.finish().contains("fadd reassoc"), allowed);
    }
}

#[test]
fn arrays_that_are_tested_are_apart() {
    let body = update(["%p", "%i", "%j"], ["%q", "%i", "%k"], ["%q", "%k", "%j"]);
    let module = module(
        &format!("for i 0 %n; for j 0 %n; for k 0 %n; {body}; next; next; next"),
        Shape::Rotated,
    );
    let plan = decide(&module, &Options::default(), &avx2()).1.unwrap();
    assert_eq!(plan.alias_classes().apart(), [[1], [0]]);
    let f = module.function("f").unwrap();
    assert!(plan.tests().iter().any(|test| test.describe(f).ends_with("do not overlap")));
}

#[test]
fn a_nest_that_exhausts_its_budget_stays() {
    let (codes, plan) =
        decide(&module(&product(), Shape::Rotated), &Options::default().with_budget(300), &avx2());
    assert!(matches!(codes[..], ["budget" | "not-modelled"]) && plan.is_none(), "{codes:?}");
}

#[rstest]
#[case::serial_chain(format!("for s 0 %m; for i 0 %n; {}; next; next", update(["%a", "0", "%i"], ["%b", "0", "%i"], ["%b", "0", "%i"])))]
#[case::products_of_rows(format!("for i 0 %n; for k 0 %n; for j 0 %n; {}; next; next; next", update(["%a", "%i", "%j"], ["%b", "%i", "%k"], ["%b", "%j", "%k"])))]
#[case::sparse_guard(format!(
    "for i 0 %n; %r = urem i64 %i, 100; %c = icmp eq i64 %r, 0; if %c; for j 0 %n; {}; store i32 1, ptr %z.at; next; fi; next",
    get("z", "%a", "%j", "%i")
))]
fn interchange_leaves_what_shorter_strides_would_slow(#[case] sketch: String) {
    let module = module(&sketch, Shape::Rotated);
    let [by_strides, by_cost] = [Goal::ShortestStrides, Goal::BestOrder]
        .map(|goal| outcome(&module, &rewrite(&module, goal).0));
    assert_ne!(by_strides, "best");
    assert_eq!(by_cost, "best");
}
