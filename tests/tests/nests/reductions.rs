//! What is a reduction, over which loops, and what interchange makes of it.

use rstest::rstest;
use scop::depend::Parallelism;
use scop::llvm::Goal;

use super::{counter, dependences, outcome, rewrite};
use scop_tests::sketch::{SHAPES, module};

/// Asserts each reduction's operator and loops, and the new order, in both shapes of loop.
fn check(sketch: &str, expected: &str, order: &str) {
    for shape in SHAPES {
        let module = module(sketch, shape);
        let f = module.function("f").unwrap();
        let (_, found) = dependences(f, "j");
        let reductions = found.reductions().iter().map(|reduction| {
            let mut loops: Vec<_> = reduction.loops().iter().map(|&at| counter(f, at)).collect();
            loops.sort_unstable();
            format!("{} over {}", reduction.operator(), loops.join(" "))
        });
        assert_eq!(Vec::from_iter(reductions).join("; "), expected, "{shape:?}");
        for verdict in found.loops().iter().filter(|l| l.parallelism() == Parallelism::Reductions) {
            assert!(found.reductions().iter().any(|r| r.loops().contains(&verdict.header())));
        }
        assert_eq!(
            outcome(&module, &rewrite(&module, Goal::ShortestStrides).0),
            order,
            "{shape:?}"
        );
        rewrite(&module, Goal::KeepOrder);
    }
}

/// Asserts one reduction over `i` and `j`, which then trade places, or none if `operator` is empty.
fn check_over_both(sketch: &str, operator: &str) {
    match operator {
        "" => check(sketch, "", "blocked"),
        _ => check(sketch, &format!("{operator} over i j"), "i j"),
    }
}

#[rstest]
#[case("%z = add i32 %y, %v", "add")]
#[case("%z = add i32 %v, %y", "add")]
#[case("%z = sub i32 %y, %v", "add")]
#[case("%w = add i32 %y, %v; %z = add i32 %w, %d", "add")]
#[case("%z = mul i32 %y, %v", "mul")]
#[case("%z = and i32 %y, %v", "and")]
#[case("%z = or i32 %y, %v", "or")]
#[case("%z = xor i32 %y, %v", "xor")]
#[case("%z = call i32 @llvm.smin.i32(i32 %y, i32 %v)", "smin")]
#[case("%z = call i32 @llvm.umax.i32(i32 %v, i32 %y)", "umax")]
#[case("%c = icmp sgt i32 %v, %y; %z = select i1 %c, i32 %v, i32 %y", "smax")]
#[case("%c = icmp ugt i32 %v, %y; %z = select i1 %c, i32 %y, i32 %v", "umin")]
#[case("%c = icmp slt i32 %v, %y; if %c; fi z i32 %v %y", "smin")]
#[case("%c = icmp slt i32 %v, 3; if %c; %w = add i32 %y, 1; fi z i32 %w %y", "add")]
#[case("%c = icmp slt i32 %v, 3; %w = add i32 %y, 1; %z = select i1 %c, i32 %w, i32 %y", "add")]
#[case("%z = sub i32 %v, %y", "")]
#[case("%z = add i32 %y, %y", "")]
#[case("%w = mul i32 %y, 3; %z = add i32 %w, %v", "")]
#[case("%c = icmp slt i32 %y, 99; %w = add i32 %y, %v; %z = select i1 %c, i32 %w, i32 %y", "")]
#[case("%z = add i32 %y, %v; put %z %b %i %j", "")]
#[case("%z = add i32 %y, %v; put %y %b %i %j", "")]
fn integers(#[case] update: &str, #[case] operator: &str) {
    let sketch = format!(
        "for j 0 %m x i32 1; for i 0 %n y i32 %x; get v %a %i %j; {update}; next %z; next %y.out;
         ret i32 %x.out"
    );
    check_over_both(&sketch, operator);
}

#[rstest]
#[case("%z = fadd reassoc float %y, %v", "fadd")]
#[case("%z = fmul fast float %y, %v", "fmul")]
#[case("%z = call reassoc float @llvm.maxnum.f32(float %y, float %v)", "fmax")]
#[case("%z = call reassoc float @llvm.fmuladd.f32(float %v, float %v, float %y)", "fadd")]
#[case("%z = call reassoc float @llvm.fma.f32(float %v, float %v, float %y)", "fadd")]
#[case("%c = fcmp fast olt float %y, %v; %z = select i1 %c, float %v, float %y", "fmax")]
#[case("%c = fcmp fast uge float %y, %v; %z = select i1 %c, float %v, float %y", "fmin")]
#[case("%c = fcmp nsz nnan reassoc ogt float %v, %y; if %c; fi z float %v %y", "fmax")]
#[case("%c = fcmp reassoc nsz olt float %y, %v; %z = select i1 %c, float %v, float %y", "")]
#[case("%c = fcmp reassoc nnan olt float %y, %v; %z = select i1 %c, float %v, float %y", "")]
#[case("%c = fcmp fast one float %y, %v; %z = select i1 %c, float %v, float %y", "")]
#[case("%z = call reassoc float @llvm.fmuladd.f32(float %y, float %v, float %v)", "")]
#[case("%z = call float @llvm.fma.f32(float %v, float %v, float %y)", "")]
#[case("%z = fadd float %y, %v", "")]
#[case("%z = fadd nnan ninf nsz contract float %y, %v", "")]
fn floats(#[case] update: &str, #[case] operator: &str) {
    let sketch = format!(
        "%first = load float, ptr %b; for j 0 %m x float %first; for i 0 %n y float %x;
         %at = getelementptr inbounds [16 x float], ptr %a, i64 %i, i64 %j; %v = load float, ptr %at;
         {update}; next %z; next %y.out; ret float %x.out"
    );
    check_over_both(&sketch, operator);
}

/// `e[k][i][j]`, for rows and planes of 8.
const CUBE: &str = "getelementptr inbounds [8 x [8 x i32]], ptr %a, i64 %k, i64 %i, i64 %j";

#[test]
fn three_levels() {
    let sketch = format!(
        "for j 0 %m x i32 0; for i 0 %n y i32 %x; for k 0 3 z i32 %y; %e = {CUBE};
         %v = load i32, ptr %e; %sum = add nsw i32 %z, %v; next %sum; next %z.out; next %y.out;
         ret i32 %x.out"
    );
    check(&sketch, "add over i j k", "k i j");
}

#[rstest]
#[case::both_take_part("add", "add over i j k l", "k i j, i j l")]
#[case::one_has_another_operator("xor", "add over k; xor over l", "blocked")]
fn two_inner_loops_under_a_branch(
    #[case] second: &str,
    #[case] expected: &str,
    #[case] order: &str,
) {
    let sketch = format!(
        "for j 0 %m x i32 0; for i 0 %n y i32 %x; %c = icmp sgt i32 %d, 3; if %c;
           for k 0 3 z i32 %y; %e = {CUBE}; %v = load i32, ptr %e; %sum = add i32 %z, %v; next %sum;
         else;
           for l 0 2 w i32 %y; get u %b %i %j; %more = {second} i32 %w, %u; next %more;
         fi r i32 %z.out %w.out; next %r; next %y.out; ret i32 %x.out"
    );
    check(&sketch, expected, order);
}

#[rstest]
#[case::the_partial_sum("%y", "add over i j k", "k i j")]
#[case::an_unrelated_value("42", "add over k", "blocked")]
fn what_comes_in_when_the_inner_loop_is_skipped(
    #[case] skipped: &str,
    #[case] expected: &str,
    #[case] order: &str,
) {
    let sketch = format!(
        "for j 0 %m x i32 0; for i 0 %n y i32 %x; %c = icmp ne i64 %i, %j; if %c;
           for k 0 3 z i32 %y; %e = {CUBE}; %v = load i32, ptr %e; %sum = add i32 %z, %v; next %sum;
         fi r i32 %z.out {skipped}; next %r; next %y.out; ret i32 %x.out"
    );
    check(&sketch, expected, order);
}

#[test]
fn a_sum_that_is_used_after_each_column_is_a_reduction_over_that_alone() {
    let sketch = "for j 0 %m x i32 0; for i 0 %n y i32 %x; get v %a %i %j; %z = add i32 %y, %v;
                  next %z; put %y.out %b 0 %j; next %y.out; ret i32 %x.out";
    check(sketch, "add over i", "blocked");
}

#[rstest]
#[case::one_element("get s %b 0 0; %t = add nsw i32 %s, %v; put %t %b 0 0", "add over i j", "i j")]
#[case::one_for_each_column(
    "get s %b 0 %j; %t = xor i32 %s, %v; put %t %b 0 %j",
    "xor over i",
    "i j"
)]
#[case::histogram(
    "%low = and i32 %v, 7; %k = zext i32 %low to i64; get s %b 0 %k; %t = add i32 %s, 1; put %t %b 0 %k",
    "add over i j",
    "i j"
)]
#[case::stored_elsewhere("get s %b 0 %j; %t = add i32 %s, %v; put %t %b 0 0", "", "blocked")]
#[case::partial_sum_is_read(
    "get s %b 0 0; %t = add i32 %s, %v; put %t %b 0 0; get u %b 0 0; put %u %a %i %j",
    "",
    "blocked"
)]
#[case::two_operators(
    "get s %b 0 0; %t = add i32 %s, %v; put %t %b 0 0; get u %b 0 0; %w = mul i32 %u, 3; put %w %b 0 0",
    "",
    "blocked"
)]
fn in_memory(#[case] update: &str, #[case] expected: &str, #[case] order: &str) {
    check(
        &format!("for j 0 %m; for i 0 %n; get v %a %i %j; {update}; next; next"),
        expected,
        order,
    );
}

/// The verdicts of `j` and `i`, then each reduction with a proviso. No rewrite may reorder those.
fn under_provisos(sketch: &str) -> String {
    let [plain, rotated] = SHAPES.map(|shape| {
        let module = module(sketch, shape);
        let f = module.function("f").unwrap();
        let (_, found) = dependences(f, "j");
        let name = |verdict| format!("{verdict:?}").split('(').next().unwrap().to_lowercase();
        let mut words = Vec::from_iter(found.loops().iter().map(|l| name(l.parallelism())));
        for reduction in found.reductions_if_allowed() {
            words.push(format!("{}/{}", reduction.operator(), reduction.loops().len()));
        }
        assert!(found.reductions().iter().all(|reduction| reduction.proviso().is_none()));
        rewrite(&module, Goal::ShortestStrides);
        words.join(" ")
    });
    assert_eq!(plain, rotated);
    plain
}

#[rstest]
#[case("%z = fadd float %y, %v", "fadd")]
#[case("%z = fmul float %v, %y", "fmul")]
#[case("%w = fadd fast float %y, %v; %z = fsub float %w, %v", "fadd")]
#[case("%z = call float @llvm.fmuladd.f32(float %v, float %v, float %y)", "fadd")]
#[case("%z = call float @llvm.fma.f32(float %v, float %v, float %y)", "fadd")]
#[case("%z = call float @llvm.minnum.f32(float %y, float %v)", "fmin")]
#[case("%c = fcmp ogt float %v, %y; %z = select i1 %c, float %v, float %y", "fmax")]
#[case("%z = fsub float %v, %y", "")]
#[case("%w = fmul float %y, %v; %z = fadd float %w, %v", "")]
#[case("%z = fadd float %y, %v; store float %z, ptr %at", "")]
fn floats_without_reassoc(#[case] update: &str, #[case] operator: &str) {
    let expected = match operator {
        "" => "carries carries".to_owned(),
        _ => format!("reassociation reassociation {operator}/2"),
    };
    let load = "%at = getelementptr inbounds [16 x float], ptr %a, i64 %i, i64 %j;
                %v = load float, ptr %at";
    let in_registers = format!(
        "for j 0 %m x float 0.0; for i 0 %n y float %x; {load}; {update}; next %z; next %y.out;
         ret float %x.out"
    );
    let in_memory = format!(
        "for j 0 %m; for i 0 %n; {load}; %y = load float, ptr %b; {update}; store float %z, ptr %b;
         next; next"
    );
    assert_eq!(under_provisos(&in_registers), expected);
    assert_eq!(under_provisos(&in_memory), expected);
}

#[test]
fn reassociation_lets_off_nothing_else() {
    let sketch = "for j 0 %m x float 0.0; for i 0 %n y float %x; %v = load float, ptr %a;
                  %z = fadd float %y, %v; put %d %b 0 %i; next %z; next %y.out; ret float %x.out";
    assert_eq!(under_provisos(sketch), "carries reassociation fadd/2");
}

#[rstest]
#[case("i8", "%w = sext i8 %y to i32; %s = add nsw i32 %w, %v; %z = trunc i32 %s to i8", "add")]
#[case("i8", "%w = zext i8 %y to i32; %s = mul i32 %v, %w; %z = trunc i32 %s to i8", "mul")]
#[case("i32", "%s = add nsw i32 %y, %v; %z = and i32 %s, 15", "add")]
#[case("i32", "%s = sub i32 %y, %v; %t = trunc i32 %s to i8; %z = sext i8 %t to i32", "add")]
#[case("i32", "%s = add i32 %y, %v; %t = shl i32 %s, 28; %z = ashr exact i32 %t, 28", "add")]
#[case("i32", "%s = add i32 %y, %v; %z = and i32 %s, 14", "")]
#[case("i32", "%s = add i32 %y, %v; %t = shl i32 %s, 28; %z = ashr i32 %t, 27", "")]
#[case("i32", "%t = and i32 %y, 15; %z = add i32 %t, %v", "")]
#[case("i8", "%w = zext i8 %y to i32; %s = sub i32 %v, %w; %z = trunc i32 %s to i8", "")]
#[case(
    "i8",
    "%w = zext i8 %y to i32; %s = add i32 %w, %v; %z = trunc i32 %s to i8; put %s %b %i %j",
    ""
)]
#[case(
    "i8",
    "%w = zext i8 %y to i32; %s = call i32 @llvm.umax.i32(i32 %w, i32 %v); %z = trunc i32 %s to i8",
    ""
)]
fn narrow_sums(#[case] ty: &str, #[case] update: &str, #[case] operator: &str) {
    let in_registers = format!(
        "for j 0 %m x {ty} 1; for i 0 %n y {ty} %x; get v %a %i %j; {update}; next %z; next %y.out;
         ret {ty} %x.out"
    );
    let in_memory = format!(
        "for j 0 %m; for i 0 %n; get v %a %i %j; %y = load {ty}, ptr %b; {update};
         store {ty} %z, ptr %b; next; next"
    );
    check_over_both(&in_registers, operator);
    check_over_both(&in_memory, operator);
}

#[rstest]
#[case("i32", "%z = select i1 %c, i32 7, i32 %y", "any")]
#[case("i32", "if %c; fi z i32 0 %y", "all")]
#[case("i1", "%z = select i1 %c, i1 true, i1 %y", "any")]
#[case("i1", "%z = select i1 %y, i1 %c, i1 false", "all")]
#[case("i8", "%t = icmp ne i8 %y, 0; %o = or i1 %t, %c; %z = zext i1 %o to i8", "any")]
#[case("i32", "%t = icmp ne i32 %y, 0; if %t; fi o i1 %c false; %z = zext i1 %o to i32", "all")]
#[case("i32", "%z = select i1 %c, i32 %v, i32 %y", "")]
#[case(
    "i32",
    "%w = select i1 %c, i32 7, i32 %y; %e = icmp eq i32 %v, 1; %z = select i1 %e, i32 0, i32 %w",
    ""
)]
#[case("i1", "%z = select i1 %y, i1 false, i1 %c", "")]
#[case("i1", "if %y; put %v %b %i %j; fi z i1 %c false", "")]
#[case("i32", "%z = select i1 %c, i32 7, i32 %y; put %z %b %i %j", "")]
fn flags(#[case] ty: &str, #[case] update: &str, #[case] operator: &str) {
    let sketch = format!(
        "%odd = trunc i32 %d to i1; %first = select i1 %odd, {ty} 1, {ty} 0;
         for j 0 %m x {ty} %first; for i 0 %n y {ty} %x; get v %a %i %j; %c = icmp sgt i32 %v, 3;
         {update}; next %z; next %y.out; ret {ty} %x.out"
    );
    let (reduction, verdicts) = match operator {
        "" => (String::new(), "carries carries"),
        _ => (format!("{operator} over i j"), "reductions reductions"),
    };
    check(&sketch, &reduction, "blocked");
    assert_eq!(under_provisos(&sketch), verdicts);
}

#[test]
fn a_flag_that_skips_a_load_needs_speculation() {
    let sketch = "for j 0 %m x i1 true; for i 0 %n y i1 %x; if %y; get v %a %i %j;
                  %c = icmp sgt i32 %v, 0; fi z i1 %c false; next %z; next %y.out; ret i1 %x.out";
    assert_eq!(under_provisos(sketch), "speculation speculation all/2");
}

#[rstest]
#[case::one_flag("if %c; put 1 %b 0 0; fi", "any over i j", "i j")]
#[case::a_set("%k = zext i32 %v to i64; put 0 %b 0 %k", "all over i j", "i j")]
#[case::two_values("if %c; put 1 %b 0 0; else; put 2 %b 0 0; fi", "", "blocked")]
#[case::data("if %c; put %v %b 0 0; fi", "", "blocked")]
#[case::read_meanwhile("get u %b 0 0; put %u %a %i %j; if %c; put 1 %b 0 0; fi", "", "blocked")]
fn flags_in_memory(#[case] update: &str, #[case] expected: &str, #[case] order: &str) {
    let sketch = format!(
        "for j 0 %m; for i 0 %n; get v %a %i %j; %c = icmp sgt i32 %v, 3; {update}; next; next"
    );
    check(&sketch, expected, order);
}

#[rstest]
#[case::written_first("8", "", "privatization")]
#[case::one_element_is_left_over("7", "", "carries")]
#[case::read_afterwards("8", "get last %t 0 0; ret i32 %last", "carries")]
#[case::escapes("8", "store ptr %t, ptr %a; ret i32 0", "carries")]
fn a_row_on_the_stack(#[case] filled: &str, #[case] after: &str, #[case] verdict: &str) {
    let sketch = format!(
        "%t = alloca [16 x i32]; for j 0 %m; for i 0 {filled}; get v %a %i %j; put %v %t 0 %i; next;
         for k 0 8; %back = sub i64 7, %k; get u %t 0 %back; put %u %b %j %k; next; next; {after}"
    );
    let found = under_provisos(sketch.trim_end_matches([';', ' ']));
    assert_eq!(found, format!("{verdict} parallel parallel"));
}
