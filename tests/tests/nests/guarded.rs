//! What new code loads behind a test, and its tests over rows behind pointers.

use isl_safe::Context;
use rstest::rstest;
use scop::depend::{Nest, Order};
use scop::llvm::{Goal, Module, Outcome};
use scop::program::Refusal;
use scop::{Options, Overlap};
use scop_tests::check::{self, Run, Tally, Written};
use scop_tests::dice::Dice;
use scop_tests::run::{Input, run};
use scop_tests::sketch::{SHAPES, Shape, module, text};

use super::{header, outcome, rewrite};

/// Changes `%base[i][j]`, in a way that shows the order.
const BUMP: &str = "get v %base %i %j; %t = trunc i64 %j to i32; %u = mul i32 %v, 3;
    %w = add i32 %u, %t; put %w %base %i %j";
/// `%p` points to `{ i64 size; ptr data; }`, and `data` to `%q`, which may overlap it.
const FIELDS: &str =
    "store i64 %n, ptr %p; %field = getelementptr i8, ptr %p, i64 8; store ptr %q, ptr %field";

fn with_fields(sketch: &str) -> String {
    let sketch = sketch.replace("DATA", "%base = load ptr, ptr %field").replace("BUMP", BUMP);
    format!("{FIELDS}; {sketch}")
}

#[rstest]
#[case::base_in_the_inner_loop("for j 0 %m; for i 0 %n; DATA; BUMP; next; next", "i j")]
#[case::bound_and_base(
    "for j 0 %m; %size = load i64, ptr %p; for i 0 %size; DATA; BUMP; next; next",
    "i j"
)]
#[case::triangle("for j 0 %m; for i 0 %j; DATA; BUMP; next; next", "i j")]
#[case::under_a_flag(
    "for j 0 %m; %c = icmp sgt i32 %d, 2; if %c; %size = load i64, ptr %p;
     for i 0 %size; DATA; BUMP; next; fi; next",
    "i j"
)]
#[case::quotient_of_a_load(
    "for j 0 %m; %size = load i64, ptr %p; %c = icmp sgt i64 %size, 0; if %c;
     %end = sdiv i64 12, %size; for i 0 %end; DATA; BUMP; next; fi; next",
    "i j"
)]
#[case::under_a_branch_on_data(
    "for j 0 %m; for i 0 %n; get x %a %i %j; %c = icmp sgt i32 %x, 3; if %c; DATA; BUMP; fi;
     next; next",
    "blocked"
)]
#[case::no_run_loads_both(
    "%other = getelementptr i8, ptr %p, i64 16; for j 0 %m; %c = icmp sgt i32 %d, 2; if %c;
     %size = load i64, ptr %p; for i 0 %size; put 1 %a %i %j; next; else;
     %end = load i64, ptr %other; for k 0 %end; put 2 %a %k %j; next; fi; next",
    "unavailable"
)]
#[case::after_a_store_that_may_change_an_earlier_bound(
    "for j 0 %m; put 0 %q 0 %j; %size = load i64, ptr %p; for i 0 %size; DATA; BUMP; next; next",
    "unavailable"
)]
fn an_invariant_is_loaded_where_the_old_nest_would(#[case] sketch: &str, #[case] expected: &str) {
    for shape in SHAPES {
        let module = module(&with_fields(sketch), shape);
        let (new, tally) = rewrite(&module, Goal::ShortestStrides);
        assert_eq!(outcome(&module, &new), expected, "{shape:?}");
        assert_eq!(tally.get("rewritten runs: in a new order") > 0, expected == "i j", "{tally}");
        rewrite(&module, Goal::KeepOrder);
    }
}

/// How many instructions the first nest's plan copies only behind a test.
fn staged(module: &Module, options: &Options) -> Result<usize, Refusal> {
    let f = module.functions().next().unwrap();
    let plan = Nest::new(&Context::new(), f, header(f, "j"), options)?.plan(&Order::original())?;
    Ok(plan.tests().iter().map(|test| test.prologue().len()).sum())
}

#[rstest]
#[case::without_a_promise("", "", 1)]
#[case::dereferenceable("dereferenceable(8)", "", 0)]
#[case::too_few_bytes("dereferenceable(7)", "", 1)]
#[case::maybe_freed("dereferenceable(8)", "call void @release(ptr %p);", 1)]
fn a_load_needs_a_test_unless_it_cannot_fault(
    #[case] attribute: &str,
    #[case] before: &str,
    #[case] expected: usize,
) {
    let sketch = "for j 0 %m; %size = load i64, ptr %p; for i 0 %size; put 1 %a %i %j; next; next";
    let text = text(&format!("{before} {sketch}"), Shape::Plain);
    let module = scop::llvm::parse(&text.replacen("ptr %p", &format!("ptr {attribute} %p"), 1));
    let (module, options) = (module.unwrap(), Options::default());
    assert!(matches!(staged(&module, &options), Err(Refusal::Unavailable(_))));
    assert_eq!(staged(&module, &options.with_overlap(Overlap::Assume)).unwrap(), expected);
}

#[rstest]
#[case::call("call void @wait() readnone")]
#[case::check_on_data("get x %b 0 %j; %fits = icmp ult i32 %x, 4; check %fits")]
fn nothing_is_loaded_ahead_of_what_may_end_the_run(#[case] first: &str) {
    let rest = "%size = load i64, ptr %p; for i 0 %size; put 1 %a %i %j; next; next";
    let module = module(&format!("for j 0 %m; {first}; {rest}"), Shape::Plain);
    let refusal = staged(&module, &Options::default().with_overlap(Overlap::Assume));
    assert!(matches!(refusal, Err(Refusal::Unavailable(_))), "{refusal:?}");
}

#[test]
fn nests_are_parted_where_the_first_may_write_the_bound_of_the_second() {
    for (written, programs) in [("%a", 1), ("%q", 2)] {
        let sketch = format!(
            "for k 0 %n; put 1 {written} 0 %k; next;
             for j 0 %m; %size = load i64, ptr %p; for i 0 %size; put 1 %b %i %j; next; next"
        );
        let (module, options) = (module(&sketch, Shape::Plain), Options::default());
        let (f, options) =
            (module.functions().next().unwrap(), options.with_overlap(Overlap::Assume));
        let found = scop::program::detect(&Context::new(), f, &options).unwrap();
        assert_eq!((found.programs().len(), found.refused().len()), (programs, 0));
    }
}

#[test]
fn what_cannot_be_tested_is_not_assumed() {
    // Data chooses where the store goes, so no test can show that it leaves `*p` alone.
    let sketch = "for j 0 %m; for i 0 %n; %flag = load i64, ptr %p; %c = icmp sgt i64 %flag, 0; if %c;
         %slot = getelementptr i64, ptr %a, i64 %i; %k = load i64, ptr %slot; put 1 %q 0 %k; fi; next; next";
    let module = module(sketch, Shape::Plain);
    let (new, _) = rewrite(&module, Goal::KeepOrder);
    assert_eq!(outcome(&module, &new), "");
}

/// Loads the address of row `%i` of the table `%p` of `{ ptr row; i64 length; }`.
const ROW: &str = "%slot = getelementptr { ptr, i64 }, ptr %p, i64 %i; %row = load ptr, ptr %slot";
/// Panics unless that row has an element `%j`.
const CHECK: &str = "%count = getelementptr { ptr, i64 }, ptr %p, i64 %i, i32 1;
    %length = load i64, ptr %count; %fits = icmp ult i64 %j, %length; check %fits";
const UPDATE: &str = "get v %row 0 %j; %t = trunc i64 %j to i32; %u = mul i32 %v, 3;
    %w = add i32 %u, %t; put %w %row 0 %j";
/// Where `%q` lies, from `%p`. Rows are placed from there.
const HEAP: i128 = 1 << 16;

/// Whether the new code runs for `n` by `m` elements, in rows with these offsets and lengths. Either
/// way its results have to be the old ones.
fn is_chosen(body: &str, rows: &[(i128, i128)], [n, m]: [i128; 2]) -> bool {
    let fill = rows.iter().enumerate().map(|(i, (offset, length))| {
        format!(
            "%r{i} = getelementptr i8, ptr %q, i64 {offset};
             %s{i} = getelementptr {{ ptr, i64 }}, ptr %p, i64 {i}; store ptr %r{i}, ptr %s{i};
             %l{i} = getelementptr i8, ptr %s{i}, i64 8; store i64 {length}, ptr %l{i};"
        )
    });
    let sketch = format!("{} for j 0 %m; for i 0 %n; {body}; next; next", String::from_iter(fill));
    let old = module(&sketch, Shape::Rotated);
    let new =
        scop::llvm::interchange(&Context::new(), &old, &Options::default(), Goal::ShortestStrides);
    let new = new.unwrap();
    assert_eq!(outcome(&old, &new), "i j");
    let new = scop::llvm::parse(new.text()).unwrap();
    let [before, after] = [&old, &new].map(|module| module.functions().next().unwrap());

    // With some seeds `malloc` fails.
    let runs = (0..3).map(|seed| {
        let mut input = Input::of(&[n, m, 0, 1 << 44, 2 << 44, 3 << 44, (3 << 44) + HEAP]);
        input.seed = seed;
        Run { trace: run(before, &input, 100_000).unwrap(), input }
    });
    let (runs, mut tally) = (Vec::from_iter(runs), Tally::default());
    let written = [Written::new(before, old.text()), Written::new(after, new.text())];
    check::rewritten(&written[0], &written[1], &runs, &mut tally).unwrap();
    assert_eq!(tally.get("rewritten runs"), 3);
    tally.get("rewritten runs: in new loops") > 0
}

#[rstest]
#[case::ascending(&[(0, 4), (64, 4), (128, 4)], true)]
#[case::touching(&[(32, 4), (16, 4), (0, 4)], true)]
#[case::shared(&[(0, 4), (64, 4), (0, 4)], false)]
#[case::overlapping_by_one(&[(12, 4), (64, 4), (0, 4)], false)]
#[case::on_the_table(&[(0, 4), (64, 4), (-HEAP + 40, 4)], false)]
#[case::short_by_one(&[(0, 4), (64, 4), (128, 3)], false)]
#[case::empty_and_the_last_that_is_read(&[(0, 0), (64, 4), (128, 4)], false)]
fn rows_have_to_be_apart_and_long_enough(#[case] rows: &[(i128, i128)], #[case] expected: bool) {
    assert_eq!(is_chosen(&format!("{CHECK}; {ROW}; {UPDATE}"), rows, [3, 4]), expected);
}

#[rstest]
#[case::shared_among_reads(&[(0, 4), (0, 4), (0, 4)], true)]
#[case::under_the_array_that_is_written(&[(0, 4), (4096 + 64, 4), (0, 4)], false)]
fn rows_that_are_only_read_may_be_shared(#[case] rows: &[(i128, i128)], #[case] expected: bool) {
    let body = format!(
        "{ROW}; get v %row 0 %j; %to = getelementptr i8, ptr %q, i64 4096; put %v %to %i %j"
    );
    assert_eq!(is_chosen(&body, rows, [3, 4]), expected);
}

#[test]
fn the_sort_finds_an_overlap_in_any_order_of_rows() {
    for seed in 0..16 {
        let mut dice = Dice::new(seed);
        let (count, mut rows) = (2 + dice.below(15), Vec::new());
        for row in 0..count {
            rows.insert(dice.below(row + 1), (8 * row as i128, 2));
        }
        let overlaps = dice.chance(50);
        if overlaps {
            let (from, to) = (dice.below(count), 1 + dice.below(count - 1));
            rows[(from + to) % count].0 = rows[from].0 + dice.pick(&[-4, 0, 4]);
        }
        let chosen = is_chosen(&format!("{ROW}; {UPDATE}"), &rows, [count as i128, 2]);
        assert_eq!(chosen, !overlaps, "{rows:?}");
    }
}

#[rstest]
#[case::short(2, false)]
#[case::long(16, true)]
fn only_long_rows_are_worth_a_long_sort(#[case] columns: i128, #[case] expected: bool) {
    let rows = Vec::from_iter((0..40).rev().map(|row| (64 * row, 16)));
    assert_eq!(is_chosen(&format!("{ROW}; {UPDATE}"), &rows, [40, columns]), expected);
}

#[test]
fn many_short_rows_are_left_to_the_old_nest() {
    let rows = Vec::from_iter((0..257).map(|row| (8 * row, 2)));
    let is_chosen = |count| is_chosen(&format!("{ROW}; {UPDATE}"), &rows, [count, 2]);
    assert_eq!([256, 257].map(is_chosen), [true, false]);
}

#[test]
fn a_bound_is_not_taken_from_an_earlier_nest_that_is_rewritten_too() {
    let nest = |i: &str, from: &str, to: &str| {
        format!(
            "{i}:; %{i}.i = phi i64 [ 0, %{from} ], [ %{i}.next, %{i}.body ]; %{i}.end = load i64, ptr %p;
             %{i}.more = icmp slt i64 %{i}.i, %{i}.end; br i1 %{i}.more, label %{i}.body, label %{to};
             {i}.body:; put 1 %a 0 %{i}.i; %{i}.next = add nsw i64 %{i}.i, 1; br label %{i}"
        )
    };
    let [first, second] = [nest("i", "entry", "between"), nest("j", "between", "done")];
    let sketch = format!(
        "store i64 %n, ptr %p; br label %i; {first}; between:; br label %j; {second}; done:"
    );
    let (new, _) = rewrite(&module(&sketch, Shape::Plain), Goal::KeepOrder);
    let generated =
        new.nests().iter().filter(|nest| matches!(nest.outcome(), Outcome::Generated { .. }));
    assert_eq!(generated.count(), 2);
}
