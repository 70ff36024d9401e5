//! `scop deps`. `data/deps-1.json` was written by the first release and is never regenerated.

use isl_safe::{Map, Schedule, assert_same};
use scop::report::Report;
use scop::report::depend::{Cell, Kind, Parallelism};

use crate::{LOOPS, NESTS, printed, refusal};

const STORED: &str = include_str!("data/deps-1.json");

fn check(report: &Report) {
    let of = |function: usize| report.functions[function].scops[0].dependences.as_ref().unwrap();
    let (copy, shift) = (of(1), of(2));
    let [flow] = &shift.all[..] else { panic!("{:?}", shift.all) };
    assert_eq!((flow.kind, &flow.distances[..]), (Kind::Flow, &["1", "-1"].map(String::from)[..]));
    assert_eq!(flow.cell, Cell::Array { array: "MemRef_a".to_owned() });
    assert_eq!((flow.source.index, flow.sink.value.as_deref()), (Some(1), Some("%value")));
    let pairs = "{ Stmt_rows[j, i] -> Stmt_rows[j + 1, i - 1] : 0 <= j < 7 and 0 < i < 8 }";
    assert_same!(flow.relation.parse::<Map>().unwrap(), pairs);
    let verdicts: Vec<_> = shift.loops.iter().map(|found| found.parallelism).collect();
    assert_eq!(verdicts, [Parallelism::Sequential { carries: 0 }, Parallelism::Parallel]);
    shift.schedule.as_ref().unwrap().parse::<Schedule>().unwrap();

    let Parallelism::Sequential { carries } = copy.loops[0].parallelism else { panic!() };
    assert!(matches!(copy.all[carries].cell, Cell::Overlap { .. }));
    assert_eq!(copy.loops[0].parallelism_if_apart, Parallelism::Reductions);
    assert_eq!((&*copy.reductions[0].operator, copy.reductions[0].loops.len()), ("add", 2));
}

#[test]
fn the_report_holds_dependences_reductions_and_verdicts() {
    check(&serde_json::from_str(&printed(&["deps", "--json", NESTS], "")).unwrap());
}

#[test]
fn a_stored_report_opens_and_loses_nothing() {
    let report: Report = serde_json::from_str(STORED).unwrap();
    check(&report);
    let [new, old] = [serde_json::to_value(&report), serde_json::from_str(STORED)];
    crate::report::assert_holds(&new.unwrap(), &old.unwrap());
}

#[test]
fn the_text_says_what_each_loop_carries() {
    let text = printed(&["deps", "--full", NESTS], "");
    for line in [
        "Loop columns (depth 0, line 63): carries flow on %a from the store in rows (line 73) to \
         %value in rows (line 71), distance (1, -1)\n",
        "Loop rows (depth 1, line 67): parallel\n",
        "If no arrays overlap: parallel but for reductions\n",
        "Reduction: add on %total, over columns, rows\n",
        "Not listed: 2 possible dependences on an overlap of %from and %to\n",
        "1 of 6 loops parallel and 0 more but for reductions, in 3 functions\n",
    ] {
        assert!(text.contains(line), "{line}\n{text}");
    }
}

#[test]
fn rejected_loops_are_listed_and_choices_are_checked() {
    assert!(printed(&["deps", LOOPS], "").contains("Rejected loop"));
    assert!(refusal(&["deps", NESTS, "--function", "ghost"], "").contains("no function `ghost`"));
}

#[test]
fn the_text_shows_what_is_assumed_of_rows_and_swapped_buffers() {
    let file = "../../tests/files/indirect.ll";
    let text = printed(&["analyze", "--overlap", "assume", file], "");
    for line in [
        "Assumed apart := %a and %first, the rows of %first\n",
        "at %first, 4-byte elements, in rows that MemRef_a points to\n",
        "at %cur, 4-byte elements, swapped in memory\n",
        "Write := { Stmt_points[i0, i1] -> MemRef_next[i1]",
        "Write := { Stmt_points[i0, i1] -> MemRef_cur[i1]",
    ] {
        assert!(text.contains(line), "{line}\n{text}");
    }
}
