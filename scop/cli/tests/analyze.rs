//! The flags of `scop analyze`, and its text form.

use isl_safe::{Map, Set, assert_same};
use rstest::rstest;
use scop::report::Evaluation;

use crate::{LOOPS, analyzed, function, printed, refusal};

/// What follows `name :=` on each line that starts so.
fn fields<'a>(text: &'a str, name: &str) -> Vec<&'a str> {
    let start = format!("{name} := ");
    text.lines().filter_map(|line| line.trim_start().strip_prefix(&start)).collect()
}

#[test]
fn the_text_has_domains_counts_guards_and_accesses() {
    let text = printed(&["analyze", "--function=@triangle", LOOPS], "");
    let set = |name, position: usize| fields(&text, name)[position].parse::<Set>().unwrap();
    let map = |name, position: usize| fields(&text, name)[position].parse::<Map>().unwrap();
    assert_same!(set("Domain", 2), "[n] -> { Stmt_columns[i, j] : 0 <= j <= i < n }");
    assert_same!(set("Entered", 0), "[n] -> { [] : n > 0 }");
    assert_same!(map("Trip count", 1), "[n] -> { [i] -> [i + 1] : 0 <= i < n }");
    assert_same!(map("Write", 0), "{ Stmt_columns[i, j] -> MemRef_a[i, j] }");
    assert!(text.contains("Loop columns (depth 1, rotated, line 12, source line 5)"), "{text}");
    assert!(text.ends_with("loops.ll: 2 of 2 loops exact in 1 function\n"), "{text}");
}

#[test]
fn the_text_names_the_instruction_behind_a_rejection() {
    let text = printed(&["analyze", LOOPS], "");
    let line = text.lines().find(|line| line.contains("Rejected loop test: %byte")).unwrap();
    assert!(line.ends_with("(data-dependent, line 42, source line 9)"), "{line}");
    assert_eq!(fields(&text, "Trip count at most").len(), 1);
    assert!(!text.contains("straight") && !text.contains("note:"), "{text}");
}

#[test]
fn a_counter_on_the_stack_gets_advice() {
    let unoptimised = "define void @f() {
        entry:
          %slot = alloca i32
          store i32 0, ptr %slot
          br label %loop
        loop:
          %i = load i32, ptr %slot
          %next = add i32 %i, 1
          store i32 %next, ptr %slot
          %more = icmp slt i32 %next, 9
          br i1 %more, label %loop, label %done
        done:
          ret void
        }";
    assert!(printed(&["analyze", "-"], unoptimised).contains("mem2reg"));
}

#[rstest]
#[case("product", &[], None)]
#[case("product", &["--method=patch"], Some("non-affine-count"))]
#[case("product", &["--budget=10"], Some("budget"))]
#[case("spin", &[], None)]
#[case("spin", &["--no-allow-non-scev-backedge-taken-count"], Some("no-closed-form"))]
fn flags_reach_the_model(#[case] name: &str, #[case] flags: &[&str], #[case] reason: Option<&str>) {
    assert_eq!(function(name, flags).rejected.first().map(|found| &*found.reason), reason);
}

#[rstest]
#[case("model", "[n] -> { : }")]
#[case("assume", "[n] -> { : n > 0 }")]
fn a_wrap_is_modelled_or_assumed_away(#[case] wrapping: &str, #[case] valid: &str) {
    let wide = std::fs::read_to_string(LOOPS).unwrap().replace("i8", "i32");
    let text =
        printed(&["analyze", "--json", "--function=ring", "--wrapping", wrapping, "-"], wide);
    let report: scop::report::Report = serde_json::from_str(&text).unwrap();
    let scop = &report.functions[0].scops[0];
    let context: Set = scop.context.as_ref().unwrap().parse().unwrap();
    let within = |set: &str| set.parse::<Set>().unwrap().intersect(context.clone()).unwrap();
    assert_same!(within(&scop.valid), within(valid));
}

#[rstest]
#[case("model", "[len] -> { Stmt_next[i] : 0 <= i < len and i < 8 }")]
#[case("assume", "{ Stmt_next[0:7] }")]
fn a_panic_is_modelled_or_assumed_away(#[case] panics: &str, #[case] domain: &str) {
    let checked = "define void @f(i8 %len) {
        entry: br label %head
        head:  %i = phi i8 [ 0, %entry ], [ %j, %next ]
               %inside = icmp slt i8 %i, %len
               br i1 %inside, label %next, label %panic
        next:  %j = add i8 %i, 1
               %more = icmp slt i8 %j, 8
               br i1 %more, label %head, label %done
        panic: unreachable
        done:  ret void }";
    let text = printed(&["analyze", "--json", "--panics", panics, "-"], checked);
    let report: scop::report::Report = serde_json::from_str(&text).unwrap();
    let statements = &report.functions[0].scops[0].statements;
    let next = statements.iter().find(|statement| statement.block == "next").unwrap();
    assert_same!(next.domain.parse::<Set>().unwrap(), domain);
}

#[test]
fn one_loop_can_be_asked_for() {
    let [function] = analyzed(&["--loop=%columns"]).functions.try_into().unwrap();
    let loops: Vec<_> = function.scops[0].loops.iter().map(|l| (&*l.header, l.depth)).collect();
    assert_eq!((&*function.name, loops), ("triangle", vec![("columns", 0)]));
}

#[test]
fn accesses_can_be_left_out() {
    let scop = &function("triangle", &["--no-accesses"]).scops[0];
    assert_eq!((&scop.arrays, &scop.accesses_valid), (&None, &None));
    assert!(scop.statements.iter().all(|statement| statement.accesses.is_empty()));
}

#[rstest]
#[case("triangle", "n=8,m=9", "columns", "36")]
#[case("triangle", "%n=-1, m = 0", "columns", "0")]
#[case("search", "n::Int32=6", "look", "6")]
#[case("search", "%\"n::Int32\"=6", "look", "6")]
#[case("search", "n__Int32=6,unused=1", "look", "6")]
#[case("product", "%a.b=2,%a_b=3", "body", "6")]
#[case("spin", "stuck=1", "again", "unbounded")]
#[case("ring", "n=0", "turn", "256")]
fn instances_are_counted(
    #[case] name: &str,
    #[case] at: &str,
    #[case] block: &str,
    #[case] instances: &str,
) {
    let scop = &function(name, &["--at", at]).scops[0];
    let statement = scop.statements.iter().find(|statement| statement.block == block).unwrap();
    assert_eq!(statement.instances.as_deref(), Some(instances), "{:?}", scop.at);
}

#[test]
fn trip_counts_are_evaluated() {
    let loops = &function("triangle", &["--at=n=8,m=9"]).scops[0].loops;
    let count = |depth: usize| loops[depth].trip_count_at.as_ref().unwrap().parse::<Map>().unwrap();
    assert_same!(count(0), "{ [] -> [8] }");
    assert_same!(count(1), "{ [i] -> [i + 1] : 0 <= i < 8 }");
}

#[rstest]
#[case("m=1", "no value for the parameter n")]
#[case("n=1000", "outside")]
#[case("n=1,%n=2", "two values")]
fn a_region_says_why_it_was_not_evaluated(#[case] at: &str, #[case] cause: &str) {
    let at = &function("ring", &["--at", at]).scops[0].at;
    assert!(matches!(at, Some(Evaluation::Problem(why)) if why.contains(cause)), "{at:?}");
}

#[rstest]
#[case("--function=ghost", "no function `ghost`")]
#[case("--loop=done", "no loop has the header `done`")]
#[case("--at=n", "NAME=NUMBER")]
#[case("--at=n=1.5", "not an integer")]
#[case("--at=n=1,n=2", "twice")]
#[case("--jobs=0", "--jobs")]
fn a_bad_flag_is_refused(#[case] flag: &str, #[case] cause: &str) {
    let message = refusal(&["analyze", "--json", flag, LOOPS], "");
    assert!(message.contains(cause), "{message}");
}

/// Each budget lets other nests through, so this also holds what they cost to be the same.
#[rstest]
fn the_number_of_threads_changes_nothing(#[values("400", "1500", "400000")] budget: &str) {
    let one = std::fs::read_to_string(LOOPS).unwrap().replace("declare", ";");
    let many: String = (0..6).map(|copy| one.replace(" @", &format!(" @copy{copy}."))).collect();
    let with = |jobs| printed(&["analyze", "--json", "--budget", budget, "-j", jobs, "-"], &many);
    assert!(with("1") == with("5"));
}

#[test]
fn the_log_shows_each_try_and_why_it_failed() {
    let mut command = crate::command(&["analyze", "tests/data/programs.ll"]);
    let log = String::from_utf8(command.env("RUST_LOG", "debug").output().unwrap().stderr).unwrap();
    assert!(log.contains("@parted at scan: trying the nest"), "{log}");
    assert!(log.contains("@parted at scan: failed") && log.contains("%value"), "{log}");
}
