//! `scop loops`.

use rstest::rstest;
use scop::report::Transformed;
use scop::report::loops::{Loop, Table, Verdict};

use crate::positions::compiled;
use crate::{NESTS, printed};

fn table(arguments: &[&str], input: &str) -> Vec<Loop> {
    let text = printed(&[&["loops", "--json"], arguments].concat(), input);
    serde_json::from_str::<Table>(&text).unwrap().loops
}

fn row(file: &str, line: u32) -> Loop {
    let mut loops = table(&[&compiled(file)], "");
    loops.retain(|own| own.position.as_ref().unwrap().line == line);
    let [only] = loops.try_into().unwrap();
    only
}

#[rstest]
#[case("grid", 14, "grid::Grid::fold", Some("self.side"), Verdict::Reductions)]
#[case("grid", 15, "grid::Grid::fold", Some("i"), Verdict::Parallel)]
#[case("grid", 23, "grid::Grid::number", Some("self.cells.len()"), Verdict::Parallel)]
#[case("slices", 12, "slices::prefix", Some("%n - 1"), Verdict::Sequential)]
#[case("tables", 5, "grid::scale", Some("n"), Verdict::Parallel)]
#[case("tables", 16, "grid::sum", Some("t->rows"), Verdict::Reassociation)]
#[case("tables", 23, "grid::sum", None, Verdict::Unknown)]
fn a_loop_has_its_function_count_and_verdict(
    #[case] file: &str,
    #[case] line: u32,
    #[case] function: &str,
    #[case] count: Option<&str>,
    #[case] verdict: Verdict,
) {
    let found = row(file, line);
    assert_eq!((&*found.function, found.trip_count.as_deref()), (function, count));
    assert_eq!((found.verdict, found.obstacle.is_none()), (verdict, verdict == Verdict::Parallel));
}

#[test]
fn the_text_has_one_line_for_each_loop_and_says_what_it_assumes() {
    let text = printed(&["loops", &compiled("slices"), &compiled("tables"), &compiled("grid")], "");
    let line = |start: &str| {
        let [only] = Vec::from_iter(text.lines().filter(|own| own.starts_with(start)))[..] else {
            panic!("{start}\n{text}")
        };
        only
    };
    for (start, part) in [
        ("slices.rs:7 ", " min("),
        ("slices.rs:12 ", "written at line 13 is read at line 13 in the next iteration"),
        ("tables.cpp:5 ", "parallel (2 copies)"),
        ("tables.cpp:16 ", "parallel if reassociation is allowed: fadd into total at line 17"),
        ("tables.cpp:23 ", "text[..] at line 23, which is read from memory"),
        ("grid.rs:15 ", "parallel; the check at 16:17 never fails"),
        ("Assumed: ", "no arrays overlap, no check fails"),
        ("Proved ", ": 1 of "),
    ] {
        assert!(line(start).contains(part), "{part}\n{text}");
    }
}

#[rstest]
#[case(8, "(n - 1) / 8 + 1")]
#[case(9, "min(8, n - first)")]
#[case(15, "starts[row + 1] - k")]
#[case(21, "v.size_bytes() / 4")]
#[case(27, "b, except in the last round")]
fn a_count_reads_as_the_source_would_write_it(#[case] line: u32, #[case] count: &str) {
    assert_eq!(row("counts", line).trip_count.as_deref(), Some(count));
}

#[test]
fn without_debug_information_a_loop_stands_in_the_ir() {
    let text = printed(&["loops", NESTS, "--function=relax"], "");
    assert!(text.contains("nests.ll:11  relax") && text.contains(" %i + 1 "), "{text}");
    assert!(text.contains("Compile with -g"), "{text}");
}

#[test]
fn an_overlap_counts_only_if_it_is_modelled() {
    let verdict =
        |flags: &[&str]| table(&[&[NESTS, "--function=copy"], flags].concat(), "")[0].verdict;
    assert_eq!(
        [verdict(&[]), verdict(&["--overlap=model"])],
        [Verdict::Reductions, Verdict::Sequential]
    );
    assert!(!printed(&["loops", NESTS, "--overlap=model"], "").contains("no arrays overlap"));
}

#[test]
fn a_vectorised_loop_says_so() {
    let loops = table(&[&compiled("late"), "--function=vectorised"], "");
    assert!(loops.iter().all(|own| own.transformed == Some(Transformed::Vectorized)));
    assert!(printed(&["loops", &compiled("late")], "").contains("-flto=thin"));
}

/// `for (i = 0; i < 8; i++) a[i + distance] = a[i]`, whose branch has the attachment `debug`.
fn shifting(header: &str, from: &str, to: &str, distance: u32, debug: &str) -> String {
    format!(
        "{header}:
           %i.{header} = phi i64 [ 0, %{from} ], [ %next.{header}, %{header} ]
           %old.{header} = getelementptr inbounds i8, ptr %a, i64 %i.{header}
           %new.{header} = getelementptr inbounds i8, ptr %old.{header}, i64 {distance}
           %byte.{header} = load i8, ptr %old.{header}
           store i8 %byte.{header}, ptr %new.{header}
           %next.{header} = add nuw i64 %i.{header}, 1
           %more.{header} = icmp ult i64 %next.{header}, 8
           br i1 %more.{header}, label %{header}, label %{to} {debug}\n"
    )
}

const NODES: &str = r#"
    !0 = distinct !DISubprogram(name: "f", file: !1)
    !1 = !DIFile(filename: "f.c", directory: "/project")
    !2 = !DILocation(line: 2, column: 3, scope: !0)
    !3 = !DILocation(line: 2, column: 30, scope: !0)
    !4 = !DILocation(line: 4, column: 5, scope: !0)
    !5 = !DILocation(line: 5, column: 5, scope: !0)
    !6 = distinct !DISubprogram(name: "sort", file: !7)
    !7 = !DIFile(filename: "/usr/include/sort.h", directory: "")
    !8 = !DILocation(line: 900, scope: !6)"#;

fn two_loops(second: &str, debug: [&str; 2]) -> String {
    let loops = shifting("body", "entry", second, 8, debug[0])
        + &shifting(second, "body", "done", 2, debug[1]);
    format!(
        "define void @f(ptr %a) {{\nentry:\n br label %body\n{loops}done:\n ret void\n}}{NODES}"
    )
}

#[rstest]
#[case::by_position("other", [", !dbg !2", ", !dbg !2"], 1)]
#[case::another_column("body.us", [", !dbg !2", ", !dbg !3"], 2)]
#[case::by_name("body.us12", ["", ""], 1)]
#[case::another_name("body.i", ["", ""], 2)]
fn copies_are_one_line_with_the_worst_verdict(
    #[case] second: &str,
    #[case] debug: [&str; 2],
    #[case] rows: usize,
) {
    let loops = table(&["-"], &two_loops(second, debug));
    assert_eq!((loops.len(), loops[rows - 1].verdict), (rows, Verdict::Sequential));
    let text = printed(&["loops", "-"], two_loops(second, debug));
    assert_eq!(text.contains("sequential in 1 of 2 copies: "), rows == 1, "{text}");
    assert!(text.contains("2 iterations later"), "{text}");
}

/// To read bit 40 as a plain number, the model may assume that it is clear.
#[test]
fn a_loop_that_no_assumed_run_enters_is_not_called_parallel() {
    let text = format!(
        "define void @f(ptr %a, i48 %flags) {{
         entry:
           %bit = and i48 %flags, 1099511627776
           %off = icmp eq i48 %bit, 0
           br i1 %off, label %done, label %body
         {}done:
           ret void
         }}",
        shifting("body", "entry", "done", 2, "")
    );
    let [only] = table(&["-"], &text).try_into().unwrap();
    assert!(matches!(only.verdict, Verdict::Sequential | Verdict::NeverValid), "{only:?}");
    assert!(only.obstacle.is_some() && only.trip_count.as_deref() != Some("0"), "{only:?}");
}

#[test]
fn a_librarys_own_loops_are_listed_on_request() {
    let text = two_loops("other", [", !dbg !2", ", !dbg !8"]);
    assert_eq!([table(&["-"], &text).len(), table(&["-", "--all"], &text).len()], [1, 2]);
    assert!(printed(&["loops", "-"], &text).contains("--all also lists 1 loop"));
}

/// A loop over `i < n` with checks of `%first` and then `%second`, which `tests` define. It is entered
/// if `%enter`, which `guard` defines, and otherwise the function goes to `skip`.
fn checked(guard: &str, skip: &str, tests: &str) -> String {
    format!(
        "declare void @fail() noreturn
         define void @f(ptr %a, ptr %p, i64 %n, i64 %len, i16 %w, i16 %h) {{
         entry:
           {guard}
           br i1 %enter, label %head, label %{skip}
         head:
           %i = phi i64 [ 0, %entry ], [ %next, %latch ]
           %more = icmp ult i64 %i, %n
           br i1 %more, label %one, label %done, !dbg !2
         one:
           {tests}
           br i1 %first, label %two, label %panic1, !dbg !4
         two:
           br i1 %second, label %latch, label %panic2, !dbg !5
         latch:
           store i8 0, ptr %a
           %next = add nuw i64 %i, 1
           br label %head
         panic1:
           call void @fail(), !dbg !4
           unreachable
         panic2:
           call void @fail(), !dbg !5
           unreachable
         hoisted:
           call void @fail(), !dbg !5
           unreachable
         lost:
           call void @fail()
           unreachable
         done:
           ret void
         }}{NODES}"
    )
}

const FITS: &str = "%enter = icmp ule i64 %n, %len";
const ALWAYS: &str = "%enter = icmp eq i64 0, 0";
const BOTH: &str = "%first = icmp ult i64 %i, %len\n%second = icmp ule i64 %i, %len";

#[rstest]
#[case::guarded(FITS, "done", BOTH, [true, true])]
#[case::only_after_one_that_can_fail(ALWAYS, "done", BOTH, [false, true])]
#[case::off_by_one(FITS, "done", "%j = add i64 %i, 1\n%first = icmp ule i64 %j, %len\n%second = icmp ult i64 %j, %len", [true, false])]
#[case::only_a_wrap_fails(ALWAYS, "done", "%j = add i64 %i, %len\n%first = icmp uge i64 %j, %len\n%second = icmp uge i64 %j, %i", [false, true])]
#[case::on_data(FITS, "done", "%j = load i64, ptr %a\n%first = icmp ult i64 %j, %len\n%second = icmp ult i64 %i, %len", [false, true])]
#[case::not_affine(FITS, "done", "%j = mul i64 %i, %i\n%first = icmp ult i64 %j, %len\n%second = icmp ult i64 %i, %len", [false, true])]
#[case::only_an_overlap_fails("%old = load i64, ptr %p\n%enter = icmp ule i64 %n, %old", "done", "%new = load i64, ptr %p\n%first = icmp ult i64 %i, %new\n%second = icmp ult i64 %i, %old", [false, true])]
#[case::a_hoisted_copy_can_fail(FITS, "hoisted", BOTH, [true, false])]
#[case::a_copy_that_shares_its_panic_can(FITS, "panic1", BOTH, [false, true])]
#[case::a_copy_without_a_position_can(FITS, "lost", BOTH, [false, false])]
fn a_check_never_fails_only_if_no_run_at_all_fails_it(
    #[case] guard: &str,
    #[case] skip: &str,
    #[case] tests: &str,
    #[case] expected: [bool; 2],
) {
    let [only] = table(&["-"], &checked(guard, skip, tests)).try_into().unwrap();
    assert_eq!(Vec::from_iter(only.checks.iter().map(|own| own.never_fails)), expected);
}

/// `for y in 0..h { for x in 0..w { a[y * w + x] } }`, entered if `w * h <= len`. That product can
/// wrap only if `w` and `h` are wide.
#[rstest]
#[case("zext i16 %narrow to i64", true)]
#[case("add i64 %wide, 0", false)]
fn a_check_on_rows_is_proved_unless_their_size_wraps(#[case] size: &str, #[case] expected: bool) {
    let text = format!(
        "declare void @fail() noreturn
         define void @f(i64 %len, i16 %narrow.w, i16 %narrow.h, i64 %wide.w, i64 %wide.h) {{
         entry:
           %w = {}
           %h = {}
           %area = mul i64 %w, %h
           %fits = icmp ule i64 %area, %len
           br i1 %fits, label %rows, label %done
         rows:
           %y = phi i64 [ 0, %entry ], [ %below, %columns ]
           %below = add nuw i64 %y, 1
           %row = mul i64 %y, %w
           %more = icmp ult i64 %y, %h
           br i1 %more, label %columns, label %done
         columns:
           %x = phi i64 [ 0, %rows ], [ %right, %body ]
           %within = icmp ult i64 %x, %w
           br i1 %within, label %body, label %rows
         body:
           %right = add nuw i64 %x, 1
           %index = add i64 %row, %x
           %inside = icmp ult i64 %index, %len
           br i1 %inside, label %columns, label %panic
         panic:
           call void @fail()
           unreachable
         done:
           ret void
         }}",
        size.replace("%wide", "%wide.w").replace("%narrow", "%narrow.w"),
        size.replace("%wide", "%wide.h").replace("%narrow", "%narrow.h"),
    );
    assert_eq!(table(&["-"], &text)[1].checks[0].never_fails, expected);
}

#[test]
fn a_loop_that_tests_first_counts_its_body() {
    let [only] = table(&["-"], &checked(FITS, "done", BOTH)).try_into().unwrap();
    assert_eq!(only.trip_count.as_deref(), Some("%n"));
}
