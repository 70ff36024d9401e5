//! What holds only for an original instruction must not pass to a copy of it.

use rstest::rstest;
use scop::depend::{Operator, Parallelism};
use scop::llvm::Goal;

use super::{dependences, header, outcome, rewrite};
use scop_tests::sketch::{Shape, text};

const PURE: &str = "memory(none) nounwind willreturn";

/// The outcome and the new text, which has been held against the runs of the old.
fn rewritten(sketch: &str, rest: &str, goal: Goal) -> (String, String) {
    let module = scop::llvm::parse(&(text(sketch, Shape::Plain) + rest)).unwrap();
    let new = rewrite(&module, goal).0;
    (outcome(&module, &new), new.text().to_owned())
}

/// The lines of the new loops, and of what stands in front of them, that hold `word`.
fn new_lines<'a>(text: &'a str, word: &str) -> Vec<&'a str> {
    let is_new = |line: &&str| line.contains("%scop.t") && line.contains(word);
    text.lines().filter(is_new).collect()
}

/// With `n = 0` the store never runs, so `b[j]` need not have its alignment.
#[rstest]
#[case(", align 4", ", align 4")]
#[case("", ", align 1")]
fn a_value_that_is_loaded_again_has_the_least_alignment(#[case] old: &str, #[case] new: &str) {
    let sketch = format!(
        "for j 0 8; %at = getelementptr inbounds i32, ptr %b, i64 %j; %first = load i32, ptr %at{old};
         for i 0 %n s i32 %first; put %s %a %i %j; get v %p %i %j; get w %q %i %j;
         %u = mul i32 %s, %v; %t = add i32 %u, %w; store i32 %t, ptr %at, align 16; next %t; next"
    );
    let (order, text) = rewritten(&sketch, "", Goal::ShortestStrides);
    assert_eq!(order, "i j");
    let loads = new_lines(&text, "= load i32");
    assert!(loads.iter().all(|line| !line.ends_with("align 16")), "{text}");
    assert!(loads.iter().any(|line| line.ends_with(new)), "{text}");
}

fn bounded_by(call: &str) -> String {
    format!("for j 0 %m; %len = {call}; for i 0 %len; put %d %a %i %j; next; next")
}

#[rstest]
#[case("call i64 @len(ptr dereferenceable(8) %p)", "call i64 @len(ptr %p)")]
#[case("call noundef i64 @len(ptr nonnull align 8 %p)", "call i64 @len(ptr %p)")]
#[case("call fastcc range(i64 0, 9) i64 @len(ptr inreg %p)", "call fastcc i64 @len(ptr inreg %p)")]
#[case(
    "call cc 10 i64 @len(ptr \"key\"=\"value\" %p)",
    "call cc 10 i64 @len(ptr \"key\"=\"value\" %p)"
)]
#[case("lshr exact i64 %n, 1", "lshr i64 %n, 1")]
fn what_moves_in_front_of_the_nest_keeps_only_its_convention(#[case] old: &str, #[case] new: &str) {
    // No affine function gives the bound, so it is computed as the old nest did.
    let sketch = bounded_by("xor i64 %x, %m").replace("%len = ", &format!("%x = {old}; %len = "));
    let rest = format!("declare i64 @len(ptr) speculatable {PURE}");
    let (order, text) = rewritten(&sketch, &rest, Goal::ShortestStrides);
    assert_eq!(order, "i j");
    assert!(new_lines(&text, new).len() == 1, "{text}");
}

#[rstest]
#[case("call i64 @strict(ptr %p)", "declare i64 @strict(ptr noundef) speculatable PURE")]
#[case("call i64 @strict(ptr %p) PURE", "declare i64 @strict(ptr) speculatable")]
fn a_call_that_is_only_harmless_where_it_stands_stays_there(
    #[case] call: &str,
    #[case] rest: &str,
) {
    let [call, rest] = [call, rest].map(|text| text.replace("PURE", PURE));
    assert_eq!(rewritten(&bounded_by(&call), &rest, Goal::ShortestStrides).0, "unavailable");
}

#[rstest]
#[case::declared("call i32 @g(i32 %d)", "noduplicate")]
#[case::in_a_group("call i32 @g(i32 %d) #0", "\nattributes #0 = {noduplicate}")]
#[case::like_setjmp("call i32 @g(i32 %d)", "returns_twice")]
#[case::of_a_later_llvm("call i32 @g(i32 %d)", "nowhere_else")]
#[case::on_an_argument("call i32 @g(i32 in_a_new_register %d)", "")]
#[case::an_instruction("transmogrify i32 %d", "")]
fn what_is_not_known_to_be_safe_is_not_copied(#[case] operation: &str, #[case] rest: &str) {
    let sketch = format!("for j 0 8; for i 0 8; %v = {operation}; put %v %a %i %j; next; next");
    let rest = format!("declare i32 @g(i32) {PURE} {rest}");
    let (refusal, new) = rewritten(&sketch, &rest, Goal::KeepOrder);
    assert_eq!((&*refusal, new), ("text", text(&sketch, Shape::Plain) + &rest));
}

#[test]
fn a_restricted_call_elsewhere_costs_nothing() {
    let sketch =
        "call void @once(); for j 0 8; call void @g(ptr noundef dereferenceable(4) %p); next";
    let rest = "declare void @once() convergent noduplicate\ndeclare void @g(ptr) cold";
    let (order, text) = rewritten(sketch, rest, Goal::KeepOrder);
    assert!(order.is_empty() && text.contains("call void @g(ptr noundef %p)"), "{text}");
}

/// Half of the words in memory break the range, and load as poison.
#[rstest]
#[case::may_be_poison("", 0)]
#[case::well_defined(", !noundef !1", 1)]
fn a_bound_agrees_with_the_freeze_before_it(#[case] promise: &str, #[case] through: usize) {
    let range = if promise.is_empty() { ", !range !0" } else { "" };
    let sketch = format!(
        "%x = load i32, ptr %b{range}{promise}; %fixed = freeze i32 %x; %low = and i32 %fixed, 3;
         %end = zext i32 %low to i64; for j 0 %end; for i 0 %end; put %d %a %i %j; next; next;
         ret i32 %low"
    );
    let (order, text) = rewritten(&sketch, "!0 = !{i32 0, i32 4}\n!1 = !{}", Goal::ShortestStrides);
    assert_eq!((&*order, new_lines(&text, "freeze i32 %x").len()), ("i j", through), "{text}");
}

#[test]
fn a_freeze_in_the_nest_is_seen_through_only_if_it_has_no_copy() {
    let guard = "for j 0 8; %c = icmp slt i64 %j, %n; %fixed = freeze i1 %c; if %fixed;
                 for i 0 8; put %d %a %i %j; next; else; fi; next";
    let (order, text) = rewritten(guard, "", Goal::ShortestStrides);
    assert_eq!((&*order, new_lines(&text, "freeze i1").len()), ("i j", 0), "{text}");
    // If `%n` is poison, the stores may go anywhere in their row, and so meet.
    let subscript = "for j 0 8; for i 0 8; %k = add i64 %j, %n; %fixed = freeze i64 %k;
                     %v = trunc i64 %j to i32; put %v %a %i %fixed; next; next";
    assert_eq!(rewritten(subscript, "", Goal::ShortestStrides).0, "unknown");
}

#[rstest]
#[case::hoisted_load(
    "for j 0 8; %at = getelementptr i32, ptr %b, i64 %j; %v = load ATOMIC i32, ptr %at UNORDERED, align 4;
     for i 0 8; put %v %a %i %j; next; next"
)]
#[case::final_store(
    "for j 0 8; for i 0 8 s i32 0; get v %a %i %j; %t = add i32 %s, %v; next %t;
     %at = getelementptr i32, ptr %b, i64 %j; store ATOMIC i32 %s.out, ptr %at UNORDERED, align 4; next"
)]
#[case::sum_in_memory(
    "for j 0 8; for i 0 8; get v %a %i %j; %s = load i32, ptr %b; %t = add i32 %s, %v;
     store ATOMIC i32 %t, ptr %b UNORDERED, align 4; next; next"
)]
#[case::bound(
    "for j 0 8; %end = load ATOMIC i64, ptr %b UNORDERED, align 4; %low = and i64 %end, 7;
     for i 0 %low; put %d %a %i %j; next; next"
)]
fn an_atomic_access_is_neither_repeated_nor_split(#[case] sketch: &str) {
    let order = |words: [&str; 2]| {
        let sketch = sketch.replace("ATOMIC", words[0]).replace("UNORDERED", words[1]);
        let module = scop_tests::sketch::module(&sketch, Shape::Rotated);
        outcome(&module, &rewrite(&module, Goal::ShortestStrides).0)
    };
    assert_eq!(order(["", ""]), "i j");
    assert_ne!(order(["atomic", "unordered"]), "i j");
}

#[rstest]
fn two_minima_make_one_reduction_only_if_they_treat_nan_alike(
    #[values("minnum", "minimum", "minimumnum", "choice")] first: &str,
    #[values("minnum", "minimum", "minimumnum", "choice")] second: &str,
    #[values(false, true)] in_memory: bool,
) {
    let least = |name, result: &str, old: &str| match name {
        "choice" => format!(
            "{result}.c = fcmp fast olt float %v, {old}; {result} = select i1 {result}.c, float %v, float {old}"
        ),
        _ => format!("{result} = call reassoc float @llvm.{name}.f32(float {old}, float %v)"),
    };
    let term = "%at = getelementptr float, ptr %a, i64 %i; %v = load float, ptr %at";
    let sketch = match in_memory {
        true => format!(
            "for i 0 %n; {term}; %s = load float, ptr %b; {}; store float %t, ptr %b;
             %r = load float, ptr %b; {}; store float %u, ptr %b; next",
            least(first, "%t", "%s"),
            least(second, "%u", "%r")
        ),
        false => {
            let [t, u] = [least(first, "%t", "%s"), least(second, "%u", "%t")];
            format!("for i 0 %n s float 0.0; {term}; {t}; {u}; next %u; ret float %s.out")
        }
    };
    let module = scop_tests::sketch::module(&sketch, Shape::Plain);
    let f = module.function("f").unwrap();
    let found = dependences(f, "i").1;
    let verdict = found.find_loop(header(f, "i")).unwrap().parallelism();
    assert_eq!(verdict == Parallelism::Reductions, first == second, "{verdict:?}");
    assert!(found.reductions().iter().all(|found| found.operator() == Operator::FMin));
}

#[rstest]
#[case::two_formats(
    "for i 0 %n; %s = load half, ptr %b; %t = fadd fast half %s, 1.0; store half %t, ptr %b;
     %r = load bfloat, ptr %b; %u = fadd fast bfloat %r, 1.0; store bfloat %u, ptr %b; next"
)]
#[case::pointers(
    "for i 0 %n s ptr %p; %at = getelementptr ptr, ptr %a, i64 %i; %v = load ptr, ptr %at;
     %c = icmp ult ptr %v, %s; %t = select i1 %c, ptr %v, ptr %s; next %t; ret ptr %s.out"
)]
fn other_lookalikes_are_no_reduction(#[case] sketch: &str) {
    let module = scop_tests::sketch::module(sketch, Shape::Plain);
    let found = dependences(module.function("f").unwrap(), "i").1;
    assert!(matches!(found.loops()[0].parallelism(), Parallelism::Carries(_)));
}

#[rstest]
#[case(r#"@"\67""#, "blocked")]
#[case(r#"@"g""#, "blocked")]
#[case(r#"@"\5C67""#, "i j")]
#[case(r#"@"1""#, "i j")]
fn globals_are_told_apart_by_their_decoded_names(#[case] other: &str, #[case] expected: &str) {
    let sketch = format!(
        "for j 0 8; for i 0 8; %i1 = add i64 %i, 1; %j1 = add i64 %j, 1; get v {other} %i1 %j;
         put %v @g %i %j1; next; next"
    );
    let (order, text) = rewritten(&sketch, "", Goal::ShortestStrides);
    assert_eq!(order, expected);
    assert!(text.contains(other), "{text}");
}

#[test]
fn escapes_hide_nothing_from_the_writer() {
    let sketch = r#"%"\73cop.t1" = alloca i32; for j 0 8; call void @"\6Clvm.lifetime.start.p0"(ptr %"\73cop.t1");
                    for i 0 8; put %d %a %i %j; next; next; call void @llvm.lifetime.end.p0(ptr %"\73cop.t1")"#;
    let (order, text) = rewritten(sketch, "", Goal::ShortestStrides);
    assert!(order == "i j" && !text.contains("lifetime"), "{text}");
    let pinned = r#"@to = global ptr blockaddress(@"\66", %i.body)"#;
    assert_eq!(rewritten(sketch, pinned, Goal::ShortestStrides).0, "text");
}
