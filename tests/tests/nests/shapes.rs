//! Arrays with strides of either sign, windows, clamps, periods, and subscripts from data.

use isl_safe::{Context, Map, assert_same};
use rstest::rstest;
use scop::depend::{Dependences, Parallelism};
use scop::llvm::{Goal, Module};
use scop::{AccessKind, Options, Panics, Scop};
use scop_tests::sketch::{Shape, text};

use super::{header, outcome, rewrite};

/// A sketch that also has the integers `%s`, `%t`, `%u` and `%len`, none of which is poison.
fn module(sketch: &str) -> Module {
    let more = "ptr %q, i64 noundef %s, i64 noundef %t, i64 noundef %u, i64 noundef %len)";
    let text = text(sketch, Shape::Rotated).replacen("ptr %q)", more, 1);
    let text = text.replacen("(i64 %n, i64 %m", "(i64 noundef %n, i64 noundef %m", 1);
    let text = text + "declare i64 @llvm.umin.i64(i64, i64)\n";
    scop::llvm::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// The region of the loop `i`, and whether each of its loops is parallel.
fn analyse(module: &Module) -> (Scop, Vec<bool>) {
    let f = module.function("f").unwrap();
    let options = Options::default().with_values(true).with_panics(Panics::Assume);
    let analysis = scop::analyze(&Context::new(), f, &options).unwrap();
    assert!(analysis.rejected().is_empty(), "{:?}", analysis.rejected());
    let (scop, _) = analysis.find_loop(header(f, "i")).unwrap();
    let found = Dependences::new(f, scop, &options).unwrap();
    let parallel = found.loops().iter().map(|own| own.parallelism() == Parallelism::Parallel);
    (scop.clone(), parallel.collect())
}

/// Whether the domains and the accesses are claimed for these parameters.
fn holds(scop: &Scop, values: &[(&str, i128)]) -> bool {
    let point = scop.at(values);
    point.is_ok_and(|point| point.parameters().is_subset(scop.accesses_valid().unwrap()).unwrap())
}

fn store(scop: &Scop) -> &scop::Access {
    let mut all = scop.statements().iter().flat_map(scop::Statement::accesses);
    all.find(|access| access.kind() == AccessKind::Write).unwrap()
}

fn nameless(relation: Option<&Map>) -> Map {
    use isl_safe::DimType::{In, Out};
    relation.unwrap().clone().reset_tuple_id(In).unwrap().reset_tuple_id(Out).unwrap()
}

const TWO_STRIDES: &str = "%x = mul i64 %i, %s; %y = mul i64 %j, %t; %k = add i64 %x, %y";
const BUMP: &str = "%at = getelementptr i32, ptr %a, i64 %k; %v = load i32, ptr %at;
                    %w = mul i32 %v, 3; store i32 %w, ptr %at";

#[rstest]
#[case::rows([4, 1], true)]
#[case::columns([1, 3], true)]
#[case::rows_upside_down([-4, 1], true)]
#[case::both_reversed([-1, -3], true)]
#[case::every_other_column([7, 2], true)]
#[case::rows_overlap([3, 1], false)]
#[case::columns_overlap([1, -2], false)]
#[case::equal([5, 5], false)]
#[case::broadcast([0, 1], false)]
#[case::wraps_around([1 << 61, 1], false)]
fn two_strides_hold_where_elements_differ(#[case] strides: [i128; 2], #[case] expected: bool) {
    let [s, t] = strides;
    let (scop, parallel) =
        analyse(&module(&format!("for i 0 %n; for j 0 %m; {TWO_STRIDES}; {BUMP}; next; next")));
    assert_eq!(parallel, [true, true]);
    assert_eq!(holds(&scop, &[("n", 3), ("m", 4), ("s", s), ("t", t)]), expected);
}

#[test]
fn a_stride_that_is_never_taken_may_be_anything() {
    let (scop, _) =
        analyse(&module(&format!("for i 0 %n; for j 0 %m; {TWO_STRIDES}; {BUMP}; next; next")));
    assert!([0, 1, 2].into_iter().all(|s| holds(&scop, &[("n", 1), ("m", 4), ("s", s), ("t", 1)])));
}

#[test]
fn a_reader_of_rows_is_told_that_the_whole_array_may_be_touched() {
    let (scop, _) =
        analyse(&module(&format!("for i 0 %n; for j 0 %m; {TWO_STRIDES}; {BUMP}; next; next")));
    let (array, access) = (&scop.arrays()[0], store(&scop));
    assert!(array.inner_sizes().is_empty() && array.strides().len() == 2 && !access.is_exact());
    assert_same!(&nameless(access.relation()), "{ [i, j] -> [any] }");
    assert_same!(&nameless(access.strided_relation()), "{ [i, j] -> [i, j] }");
}

#[test]
fn loads_alone_may_share_elements() {
    let (scop, _) = analyse(&module(&format!(
        "for i 0 %n; for j 0 %m; {TWO_STRIDES}; %at = getelementptr i32, ptr %a, i64 %k;
         %v = load i32, ptr %at; put %v %b %i %j; next; next"
    )));
    assert!(holds(&scop, &[("n", 3), ("m", 4), ("s", 0), ("t", 1)]));
}

#[test]
fn three_strides_may_come_in_any_order() {
    let (scop, parallel) = analyse(&module(&format!(
        "for i 0 %n; for j 0 %m; for l 0 2; %x = mul i64 %i, %s; %y = mul i64 %j, %t;
         %z = mul i64 %l, %u; %xy = add i64 %x, %y; %k = add i64 %xy, %z; {BUMP}; next; next; next"
    )));
    let holds =
        |[s, t, u]: [i128; 3]| holds(&scop, &[("n", 3), ("m", 4), ("s", s), ("t", t), ("u", u)]);
    assert_eq!(parallel, [true; 3]);
    assert!([[8, 2, 1], [1, 3, 12], [-2, 6, -1]].into_iter().all(holds));
    assert!(![[7, 2, 1], [1, 3, 11], [8, 2, 0]].into_iter().any(holds));
}

#[test]
fn one_stride_of_either_sign_gives_rows_of_its_magnitude() {
    let (scop, parallel) =
        analyse(&module(&format!("for i 0 %n; %k = mul i64 %i, %s; {BUMP}; next")));
    assert_eq!(parallel, [true]);
    assert_eq!([-3, 0, 3].map(|s| holds(&scop, &[("n", 9), ("s", s)])), [true, false, true]);
    let expected = "[s] -> { [i] -> [i, 0] : s >= 0; [i] -> [-i, 0] : s < 0 }";
    assert_same!(&nameless(store(&scop).relation()), expected);
}

/// `b[i * m + j] = a[ROW * m + COLUMN]`, where both are checked.
#[rstest]
#[case::clamped("%row = call i64 @llvm.umin.i64(i64 %below, i64 %last); %column = add i64 %j, 0")]
#[case::one_row_up(
    "%up = add nsw i64 %i, -1; %rest = srem i64 %up, %n; %low = icmp slt i64 %rest, 0;
     %lap = select i1 %low, i64 %n, i64 0; %row = add i64 %rest, %lap; %column = add i64 %j, 0"
)]
#[case::periodic_rows("%row = urem i64 %below, %n; %column = add i64 %j, 0")]
#[case::periodic_columns(
    "%row = add i64 %i, 0; %right = add i64 %j, 1; %column = urem i64 %right, %m"
)]
#[case::rotated_by_any_amount(
    "%row = add i64 %i, 0; %far = add i64 %j, %s; %column = urem i64 %far, %m"
)]
fn a_check_passes_where_the_array_is_long_enough(#[case] subscripts: &str) {
    let (scop, parallel) = analyse(&module(&format!(
        "%last = add i64 %n, -1; for i 0 %n; for j 0 %m; %below = add nsw i64 %i, 1; {subscripts};
         %x = mul i64 %row, %m; %k = add i64 %x, %column; %in = icmp ult i64 %k, %len; check %in;
         %at = getelementptr i32, ptr %a, i64 %k; %v = load i32, ptr %at; put %v %b %i %j; next; next"
    )));
    assert_eq!(parallel, [true, true]);
    let holds = |len| holds(&scop, &[("n", 5), ("m", 7), ("s", 100), ("len", len)]);
    assert!(holds(35) && !holds(34));
}

#[test]
fn rows_may_start_at_any_offset() {
    let (scop, parallel) = analyse(&module(&format!(
        "for i 0 %n; for j 0 %m; %x = mul i64 %i, %m; %y = add i64 %x, %s; %k = add i64 %y, %j;
         {BUMP}; next; next"
    )));
    assert_eq!(parallel, [true, true]);
    assert!([-9, 0, 3, 1000].into_iter().all(|s| holds(&scop, &[("n", 5), ("m", 7), ("s", s)])));
}

#[rstest]
#[case::in_place(0, true)]
#[case::from_the_next_element(1, false)]
fn a_loop_across_the_rows_keeps_its_own_dependences(#[case] shift: i32, #[case] expected: bool) {
    let (_, parallel) = analyse(&module(&format!(
        "%all = mul nsw i64 %n, %m; for i 0 %n; for j 0 %m;
         %x = mul nsw i64 %i, %m; %k = add nsw i64 %x, %j; {BUMP}; next; next;
         for l 0 %all; %z = add nsw i64 %l, {shift}; %from = getelementptr i32, ptr %a, i64 %z;
         %to = getelementptr i32, ptr %a, i64 %l; %old = load i32, ptr %from;
         store i32 %old, ptr %to; next"
    )));
    assert_eq!(parallel, [true, true, expected]);
}

#[test]
fn two_stores_that_a_parameter_keeps_apart_are_in_two_rows() {
    let (scop, parallel) = analyse(&module(
        "for i 0 %n; %at = getelementptr i32, ptr %a, i64 %i; store i32 1, ptr %at;
         %far = getelementptr i32, ptr %at, i64 %s; store i32 2, ptr %far; next",
    ));
    assert_eq!(parallel, [true]);
    assert_eq!([4, 5].map(|s| holds(&scop, &[("n", 5), ("s", s)])), [false, true]);
}

#[test]
fn a_row_may_be_as_long_as_a_difference() {
    let (scop, parallel) = analyse(&module(&format!(
        "%short = sub nsw i64 %m, %s; %wide = add nsw i64 %short, 1; for i 0 %n; for j 0 %wide;
         %x = mul nsw i64 %i, %wide; %k = add nsw i64 %x, %j; {BUMP}; next; next"
    )));
    assert!(parallel == [true, true] && holds(&scop, &[("n", 5), ("m", 7), ("s", 3)]));
}

#[rstest]
#[case::row("%x = mul nsw i64 %id, %m; %k = add nsw i64 %x, %j", "{ [i, j] -> [any, j] }", [false, true])]
#[case::masked_column(
    "%x = shl nsw i64 %i, 4; %bin = and i64 %id, 15; %k = add nsw i64 %x, %bin",
    "{ [i, j] -> [i, bin] : 0 <= bin < 16 }",
    [true, false]
)]
#[case::any_column("%x = mul nsw i64 %i, %m; %k = add nsw i64 %x, %id", "{ [i, j] -> [any] }", [false, false])]
fn data_chooses_one_subscript(
    #[case] index: &str,
    #[case] relation: &str,
    #[case] expected: [bool; 2],
) {
    let (scop, parallel) = analyse(&module(&format!(
        "for i 0 %n; for j 0 %m; get narrow %b %i 0; %id = sext i32 %narrow to i64; {index};
         %at = getelementptr inbounds i32, ptr %a, i64 %k; store i32 %d, ptr %at; next; next"
    )));
    assert_same!(&nameless(store(&scop).relation()), relation);
    assert!(!store(&scop).is_exact());
    assert_eq!(parallel, expected);
}

/// `a[i * n + j] += b[l * n + j]`, with the check on `a` hoisted, frozen and unswitched.
#[rstest]
#[case::index("%k = freeze i64 %sum; %in = icmp ult i64 %k, %len")]
#[case::condition("%k = add i64 %sum, 0; %less = icmp ult i64 %k, %len; %in = freeze i1 %less")]
fn an_unswitched_check_does_not_tie_the_order(#[case] check: &str) {
    let module = module(&format!(
        "for i 0 %n; for j 0 %n; %x = mul i64 %i, %n; %sum = add i64 %x, %j; {check};
         %at = getelementptr inbounds i32, ptr %a, i64 %k; br i1 %in, label %go, label %doomed;
         doomed:; %first = icmp ult i64 %j, %len; br i1 %first, label %one, label %other;
         one:; unreachable; other:; unreachable; go:;
         for l 0 %n; %y = mul i64 %l, %n; %z = add i64 %y, %j;
         %from = getelementptr inbounds i32, ptr %b, i64 %z; %term = load i32, ptr %from;
         %v = load i32, ptr %at; %w = sub i32 %term, %v; store i32 %w, ptr %at; next; next; next"
    ));
    assert_eq!(analyse(&module).1, [true, true, false]);
    assert_eq!(outcome(&module, &rewrite(&module, Goal::ShortestStrides).0), "i l j");
}

#[test]
fn the_overlap_test_follows_the_strides() {
    let module = module(&format!(
        "for j 0 %m; for i 0 %n; {TWO_STRIDES}; %at = getelementptr i32, ptr %p, i64 %k;
         get v %q %i %j; store i32 %v, ptr %at; next; next"
    ));
    let (new, tally) = rewrite(&module, Goal::ShortestStrides);
    assert_eq!(outcome(&module, &new), "i j", "{tally}");
}
