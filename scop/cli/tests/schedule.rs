//! `scop schedule`. `data/schedule-1.json` was written by the first version of the command, and is
//! never regenerated.

use std::fs;
use std::process::Command;

use isl_safe::{Context, Schedule, ScheduleConstraints, Set, UnionMap, UnionSet, assert_same};
use rstest::rstest;
use scop::report::program::{Program, Programs};

use crate::report::assert_holds;
use crate::{NESTS, printed, refusal, run};

const SKEWED: &str = "{ Stmt_rows[j, i] -> [i + j, j] }";

fn programs(file: &str, flags: &[&str]) -> Programs {
    serde_json::from_str(&printed(&[&["schedule", "--json", file], flags].concat(), "")).unwrap()
}

/// What another tool would do: ISL's scheduler on the domain and validity alone, in tiles of 3.
fn tiled(program: &Program) -> String {
    let ctx = Context::new();
    let constraints =
        ScheduleConstraints::on_domain(UnionSet::parse(&ctx, &program.domain).unwrap());
    let constraints =
        constraints.unwrap().set_validity(UnionMap::parse(&ctx, &program.validity).unwrap());
    let schedule = constraints.unwrap().compute_schedule().unwrap();
    scop::schedule::tile(schedule, 3.try_into().unwrap()).unwrap().to_str().unwrap()
}

#[test]
fn json_has_all_that_a_scheduler_needs() {
    let ctx = Context::new();
    let [program] = &programs(NESTS, &["--function", "shift"]).programs[..] else { panic!() };
    assert_eq!((&*program.function, &*program.entry), ("shift", "columns"));
    let map = |text| UnionMap::parse(&ctx, text).unwrap();
    let square = "0 <= j < 8 and 0 <= i < 8";
    let domain = UnionSet::parse(&ctx, &program.domain).unwrap();
    assert_same!(domain.clone(), &*format!("{{ Stmt_rows[j, i] : {square} }}"));
    assert_same!(Set::parse(&ctx, &program.context).unwrap(), "{ : }");
    assert_same!(
        map(&program.reads),
        &*format!("{{ Stmt_rows[j, i] -> MemRef_a[i + 1, j] : {square} }}")
    );
    assert_same!(
        map(&program.writes),
        &*format!("{{ Stmt_rows[j, i] -> MemRef_a[i, j + 1] : {square} }}")
    );
    for relation in [&program.validity, &program.proximity, &program.coincidence] {
        assert_same!(
            map(relation),
            "{ Stmt_rows[j, i] -> Stmt_rows[j + 1, i - 1] : 0 <= j < 7 and 0 < i < 8 }"
        );
    }
    let order = Schedule::parse(&ctx, &program.schedule).unwrap().map().unwrap();
    assert_same!(
        order.intersect_domain(domain).unwrap(),
        &*format!("{{ Stmt_rows[j, i] -> [j, i] : {square} }}")
    );
}

/// `docs/architecture.md` takes this nest through each stage.
#[test]
fn the_nest_of_the_manual_is_distributed_with_a_temporary() {
    let (ctx, file) = (Context::new(), "tests/data/spread.ll");
    let [program] = &programs(file, &[]).programs[..] else { panic!() };
    let (map, rows) = (|text| UnionMap::parse(&ctx, text).unwrap(), "0 <= i < n - 1");
    let writes = format!(
        "[n, m] -> {{ Stmt_take[i] -> MemRef_a[i + 1] : {rows}; Stmt_take[i] -> Scalar_x[i] : {rows};
            Stmt_put[i, j] -> MemRef_b[j, i + 1] : {rows} and 0 <= j < m }}"
    );
    assert_same!(map(&program.writes), &*writes);
    assert_same!(
        map(&program.validity),
        &*format!("[n, m] -> {{ Stmt_take[i] -> Stmt_put[i, j] : {rows} and 0 <= j < m }}")
    );
    assert_same!(
        Set::parse(&ctx, &program.context).unwrap(),
        "[n, m] -> { : -2^63 <= n, m < 2^63 and (n <= 64 or m <= 0) }"
    );

    let apply = ["schedule", file, "--apply", "-", "-o", "-"];
    let new = run(&apply, "{ Stmt_take[i] -> [0, i]; Stmt_put[i, j] -> [1, j, i] }");
    assert!(String::from_utf8_lossy(&new.stdout).contains("alloca i32, i32 64"));
    assert!(String::from_utf8_lossy(&new.stderr).contains("if %a and %b do not overlap"));
    let swapped = refusal(&apply, "{ Stmt_take[i] -> [1, i]; Stmt_put[i, j] -> [0, j, i] }");
    assert!(swapped.contains("does not keep flow on %x"), "{swapped}");
}

#[test]
fn a_stored_report_opens_and_loses_nothing() {
    let stored = include_str!("data/schedule-1.json");
    let report: Programs = serde_json::from_str(stored).unwrap();
    assert!(!report.programs.is_empty() && !report.refused.is_empty());
    assert_holds(&serde_json::to_value(report).unwrap(), &serde_json::from_str(stored).unwrap());
    assert!(
        serde_json::from_str::<Programs>(&stored.replace("\"format\": 1", "\"format\": 2"))
            .is_err()
    );
}

#[test]
fn text_shows_the_loops_as_c() {
    let text = printed(&["schedule", NESTS, "--function", "shift"], "");
    assert!(text.starts_with("Program: columns in shift\n"), "{text}");
    assert!(text.contains("    for (int c0 = 0; c0 <= 7; c0 += 1)\n"), "{text}");
    assert!(text.ends_with("1 program in 1 function\n"), "{text}");
}

#[rstest]
#[case::a_map(SKEWED)]
#[case::as_windows_saves_it("\u{feff}{ Stmt_rows[j, i] ->\r\n [i + j, j] }\r\n")]
#[case::a_tree(r#"{ domain: "{ Stmt_rows[j, i] }", child: { schedule: "[{ Stmt_rows[j, i] -> [(i + j)] }, { Stmt_rows[j, i] -> [(j)] }]" } }"#)]
#[case::a_tree_in_blocks(
    "---\r\n# skewed\r\ndomain: \"{ Stmt_rows[j, i] }\"\r\nchild:\r\n  schedule: \"[{ Stmt_rows[j, i] -> [(i + j)] }, { Stmt_rows[j, i] -> [(j)] }]\"\r\n"
)]
fn a_tree_and_a_map_give_the_same_module(#[case] schedule: &str) {
    let apply = |schedule| {
        run(&["schedule", NESTS, "--function", "shift", "--apply", "-", "-o", "-"], schedule)
    };
    let output = apply(schedule);
    assert_eq!(String::from_utf8_lossy(&output.stderr), "shift: program columns: rescheduled\n");
    assert!(output.status.success() && output.stdout != fs::read(NESTS).unwrap());
    assert_eq!(output.stdout, apply(SKEWED).stdout);
    scop::llvm::parse(&String::from_utf8(output.stdout).unwrap()).unwrap();
}

#[rstest]
#[case(
    "{ Stmt_rows[j, i] -> [i, j] }",
    "does not keep flow on %a from the store in rows (line 73)"
)]
#[case("{ Stmt_rows[j, i] -> [j, i] : i > 0 }", "drops instances of Stmt_rows")]
#[case("{ Stmt_rows[j, i] -> [j, t] : i <= t <= 8 }", "repeats instances of Stmt_rows")]
#[case("{ Stmt_rows[j, i] -> [j, i]; S[i] -> [i] }", "that the program does not: S[i0]")]
#[case("{ Stmt_rows[j, i] ->\n [j, i }", "<stdin>:2:8: this is no schedule tree or union map")]
#[case("{ domain: \"{ Stmt_rows[j, i] }\",\n  child: { shedule: 1 } }", "<stdin>:2:")]
#[case("", "this is no schedule tree or union map")]
fn a_bad_schedule_gets_its_cause_and_no_file(#[case] schedule: &str, #[case] cause: &str) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.ll");
    let flags = ["--function", "shift", "--apply", "-", "-o", path.to_str().unwrap()];
    let output = run(&[&["schedule", NESTS], &flags[..]].concat(), schedule);
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(message.contains(cause), "{message}");
    assert!(output.status.code() == Some(1) && !path.exists());
}

#[test]
fn a_function_with_several_programs_needs_an_entry() {
    let file = "tests/data/programs.ll";
    let found = programs(file, &[]);
    assert_eq!(Vec::from_iter(found.programs.iter().map(|p| &*p.entry)), ["first", "second"]);
    let apply = ["schedule", file, "--apply", "-", "-o", "-"];
    assert!(refusal(&apply, "{ }").contains("give --entry one of first, second"));
    assert!(
        refusal(&[&apply[..], &["--entry", "scan"]].concat(), "{ }").contains("is in no program")
    );
    let output = run(&[&apply[..], &["--entry", "%second"]].concat(), tiled(&found.programs[1]));
    assert!(String::from_utf8_lossy(&output.stderr).contains("program second: rescheduled"));
}

#[rstest]
#[ignore = "needs clang-22 and opt-22"]
fn llvm_accepts_tiles_of_clangs_output(#[values("-O1", "-O2")] level: &str) {
    let folder = tempfile::tempdir().unwrap();
    let [old, new] = ["old.ll", "new.ll"].map(|name| folder.path().join(name));
    let [old, new] = [&old, &new].map(|path| path.to_str().unwrap());
    let call = |program, arguments: &[&str]| {
        assert!(Command::new(program).args(arguments).status().unwrap().success());
    };
    let before_vectorising = [level, "-g", "-flto=thin", "-S", "-emit-llvm"];
    call("clang-22", &[&before_vectorising[..], &["tests/data/kernels.c", "-o", old]].concat());
    let found = programs(old, &[]).programs;
    assert!(!found.is_empty());
    for program in found {
        let which = ["--function", &program.function, "--entry", &program.entry];
        printed(
            &[&["schedule", old, "--apply", "-", "-o", new], &which[..]].concat(),
            tiled(&program),
        );
        call("opt-22", &["-passes=verify", "-disable-output", new]);
    }
}
