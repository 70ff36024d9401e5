//! `scop count`, and `scop analyze --counts`.

use isl_safe::{Context, PwQPolynomial, Set, UnionPwQPolynomial};
use rstest::rstest;
use scop::Accuracy;
use scop::report::{Count, Report};

use crate::{LOOPS, function, printed, refusal};

const TRIANGLE: &str = "[n] -> { [i, j] : 0 <= j <= i < n }";

/// A function's value at the one point of a set.
fn value(function: &str, point: &str) -> String {
    let ctx = Context::new();
    let point = Set::parse(&ctx, point).unwrap().sample_point().unwrap();
    UnionPwQPolynomial::parse(&ctx, function).unwrap().eval(point).unwrap().to_string()
}

#[rstest]
#[case(TRIANGLE, "", "[n] -> { : n = 10 }", "55")]
#[case(TRIANGLE, "", "[n] -> { : n = -1 }", "0")]
#[case("[n] -> { A[i] : 0 <= i < n; B[i, j] : 0 <= i, j < n }", "", "[n] -> { : n = 4 }", "20")]
#[case("[n] -> { [i] : i < 0 < i - n < i }", "", "[n] -> { : n = 4 }", "0")]
#[case("[n] -> { : n > 0 }", "", "[n] -> { : n = 4 }", "1")]
#[case("[n] -> { [i] : i > n > 0 }", "", "[n] -> { : n = 4 }", "infty")]
#[case("[n, m] -> { [i, j] : 0 <= i < n and 0 <= j < m }", "n=3", "[m] -> { : m = 5 }", "15")]
#[case("{ [i] -> [j] : 0 <= 2j <= i }", "", "{ [7] }", "4")]
#[case("[n] -> { S[i] -> [j] : i <= j < n }", "n=9", "{ S[2] }", "7")]
#[case("{ S[i, k] -> [j] : i <= j < k }", "i=1", "{ S[1, 4] }", "3")]
#[case("{ S[i] -> A[0:i]; S[i] -> B[i]; T[] -> A[0] }", "", "{ S[2] }", "4")]
fn a_function_is_printed(
    #[case] set: &str,
    #[case] at: &str,
    #[case] point: &str,
    #[case] number: &str,
) {
    let flags = if at.is_empty() { &[][..] } else { &["--at", at] };
    assert_eq!(value(&printed(&[&["count", set], flags].concat(), ""), point), number);
}

#[rstest]
#[case(&["{ [0:31, 0:63, 0:8191, 0:8191] }"], "137438953472")]
#[case(&["{ A[0:4]; B[0:1, 0:1]; A[3:6] }"], "11")]
#[case(&["{ [i] : i >= 0 }"], "infty")]
#[case(&["{ }"], "0")]
#[case(&[TRIANGLE, "--at", "n=+8"], "36")]
#[case(&[TRIANGLE, "--at=n=-8"], "0")]
#[case(&["[n] -> { [i] -> [j] : i <= j < n }", "--at", "i=2, n=9"], "7")]
#[case(&["-", "--at=n=4"], "10")]
fn a_number_is_printed_where_nothing_is_open(#[case] arguments: &[&str], #[case] number: &str) {
    let input = if arguments[0] == "-" { TRIANGLE } else { "" };
    assert_eq!(printed(&[&["count"], arguments].concat(), input).trim_end(), number);
}

#[test]
fn values_may_have_any_size() {
    let zeros = "0".repeat(50);
    let at = format!("--at=n=1{zeros}");
    let square = printed(&["count", "[n] -> { [i, j] : 0 <= i, j < n }", &at], "");
    assert_eq!(square, format!("1{zeros}{zeros}\n"));
    assert!(refusal(&["analyze", LOOPS, &at], "").contains("128 bits"));
}

#[rstest]
#[case(&["{ [i] :\n 0 <= k }"], "<set>:2:7: this is no set or map")]
#[case(&["{ [i] -> [j] : j > }"], "<set>:1:20: ")]
#[case(&["{ [é\u{1b}[2J] }"], "no set or map")]
#[case(&["{ A[0]; B[0] -> C[0] }"], "no set or map")]
#[case(&["{ rat: [i] : 0 <= i <= 1 }"], "rational")]
#[case(&[""], "no set or map")]
#[case(&[TRIANGLE, "--at=m\u{1b}=1"], "`m\\1B`, but the names that take a value are: n")]
#[case(&[TRIANGLE, "--at=n=1,n=2"], "twice")]
#[case(&[TRIANGLE, "--at=n=1/2"], "not an integer")]
#[case(&[TRIANGLE, "--budget=20"], "more than 20 ISL operations")]
fn a_mistake_is_named(#[case] arguments: &[&str], #[case] cause: &str) {
    let message = refusal(&[&["count"], arguments].concat(), "");
    assert!(message.contains(cause) && !message.contains('\u{1b}'), "{message}");
}

fn known(count: Option<&Count>) -> (&str, Option<&str>, Accuracy) {
    let Some(Count::Known { function, number, accuracy, .. }) = count else { panic!("{count:?}") };
    (function, number.as_deref(), *accuracy)
}

#[test]
fn the_report_has_instances_and_footprints() {
    let scop = &function("triangle", &["--counts", "--at=n=8,m=9"]).scops[0];
    let (instances, _, accuracy) = known(scop.statements[2].instance_count.as_ref());
    assert_eq!((&*value(instances, "[n] -> { : n = 100 }"), accuracy), ("5050", Accuracy::Exact));
    let [whole, row, one] =
        [&scop.footprints, &scop.loops[0].footprints, &scop.loops[1].footprints]
            .map(|footprints| &footprints[0]);
    assert_eq!(whole.array, "MemRef_a");
    assert_eq!(value(known(Some(&whole.elements)).0, "[n] -> { : n = 100 }"), "5050");
    assert_eq!(known(whole.elements_at.as_ref()).1, Some("36"));
    assert_eq!(value(known(row.elements_at.as_ref()).0, "{ [5] }"), "6");
    assert_eq!(known(Some(&one.elements)).1, Some("1"));
}

#[test]
fn the_text_has_them_too() {
    let text = printed(&["analyze", "--counts", "--at=n=8,m=9,n::Int32=6,stuck=1", LOOPS], "");
    let field = |name: &str| {
        let start = format!("{name} := ");
        let found = text.lines().find_map(|line| line.trim_start().strip_prefix(&start));
        found.unwrap_or_else(|| panic!("no {name} in {text}"))
    };
    let triangle: PwQPolynomial = field("Footprint in MemRef_a").parse().unwrap();
    assert_eq!(triangle.n_piece().unwrap(), 1);
    assert_eq!(value(&triangle.to_string(), "[n] -> { : n = 100 }"), "5050");
    assert_eq!(field("Footprint in MemRef_a, evaluated"), "36");
    assert_eq!(value(field("Iteration's footprint in MemRef_a"), "{ [5] }"), "6");
    assert!(
        text.contains("Instance count at most := ") && text.contains("(any-element)"),
        "{text}"
    );
}

#[test]
fn without_the_flag_there_are_no_counts() {
    let text = printed(&["analyze", "--json", "--at=n=8,m=9", LOOPS], "");
    assert!(!text.contains("footprints") && !text.contains("instance_count"));
}

#[test]
fn a_count_that_runs_out_of_budget_costs_no_other() {
    let nest = "define void @f(ptr %a, ptr %b, i64 %n, i64 %m) {
        entry: br label %i.head
        i.head: %i = phi i64 [ 0, %entry ], [ %i.next, %i.latch ]
                br label %j.head
        j.head: %j = phi i64 [ 0, %i.head ], [ %j.next, %j.head ]
                %x = mul nsw i64 %i, 5
                %y = mul nsw i64 %j, 7
                %k = add nsw i64 %x, %y
                %l = urem i64 %k, 10007
                %from = getelementptr inbounds i8, ptr %a, i64 %l
                %v = load i8, ptr %from
                %to = getelementptr inbounds i8, ptr %b, i64 %j
                store i8 %v, ptr %to
                %j.next = add nsw i64 %j, 1
                %j.more = icmp slt i64 %j.next, %m
                br i1 %j.more, label %j.head, label %i.latch
        i.latch: %i.next = add nsw i64 %i, 1
                %i.more = icmp slt i64 %i.next, %n
                br i1 %i.more, label %i.head, label %done
        done: ret void }";
    let text = printed(&["analyze", "--json", "--counts", "--budget=30000", "-"], nest);
    let report: Report = serde_json::from_str(&text).unwrap();
    let scop = &report.functions[0].scops[0];
    let [hard, easy] = &scop.footprints[..] else { panic!("{text}") };
    assert!(
        matches!(&hard.elements, Count::Unknown { reason, .. } if reason == "budget"),
        "{text}"
    );
    assert_eq!(value(known(Some(&easy.elements)).0, "[m] -> { : m = 12 }"), "12");
    let instances = known(scop.statements[2].instance_count.as_ref()).0;
    assert_eq!(value(instances, "[n, m] -> { : n = 5 and m = 12 }"), "60");
}
