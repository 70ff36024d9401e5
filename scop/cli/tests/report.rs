//! The stored format. `data/report-1.json` was written by the first release and is never
//! regenerated.

use isl_safe::{Map, Set, assert_same};
use scop::report::{AccessKind, Operation, Report, Source};
use serde_json::Value;

use crate::{LOOPS, analyzed, function, printed};

const STORED: &str = include_str!("data/report-1.json");

#[test]
fn a_stored_report_opens_and_loses_nothing() {
    let report: Report = serde_json::from_str(STORED).unwrap();
    let triangle = &report.functions[0].scops[0];
    let domain: Set = triangle.statements[2].domain.parse().unwrap();
    assert_same!(domain, "[n] -> { Stmt_columns[i, j] : 0 <= j <= i < n }");
    let product = &report.functions[2].scops[0].parameters[2].source;
    assert!(matches!(product, Source::Derived { op: Operation::Mul, .. }));
    assert_holds(&serde_json::to_value(&report).unwrap(), &serde_json::from_str(STORED).unwrap());
}

/// Asserts that `new` has all that `old` has.
pub fn assert_holds(new: &Value, old: &Value) {
    match (new, old) {
        (Value::Object(_), Value::Object(old)) => {
            old.iter().for_each(|(key, old)| assert_holds(&new[key], old));
        }
        (Value::Array(new), Value::Array(old)) if new.len() == old.len() => {
            new.iter().zip(old).for_each(|(new, old)| assert_holds(new, old));
        }
        _ => assert_eq!(new, old),
    }
}

#[test]
fn a_report_needs_only_the_basic_fields_and_may_have_more() {
    let text = r#"{"format": 1, "later": 0, "functions": [{"name": "f", "rejected": [], "scops": [{
        "entry": "e", "blocks": ["e"], "valid": "{ : }", "later": {},
        "parameters": [{"name": "n", "value": "%n", "type": "i8", "signed": false, "later": []}],
        "loops": [{"header": "e", "depth": 0, "trip_count": null}],
        "statements": [{"block": "e", "domain": "{ [i] }", "exact": false}]}]}]}"#;
    let report: Report = serde_json::from_str(text).unwrap();
    let source = &report.functions[0].scops[0].parameters[0].source;
    assert!(matches!(source, Source::Value { signed: false, .. }));
}

#[test]
fn another_format_is_refused() {
    let error = serde_json::from_str::<Report>(r#"{"format": 2, "functions": []}"#).unwrap_err();
    assert!(error.to_string().contains("format 2"), "{error}");
}

#[test]
fn every_function_is_listed_in_order() {
    let names: Vec<_> = analyzed(&[]).functions.into_iter().map(|found| found.name).collect();
    assert_eq!(names, ["triangle", "search", "product", "spin", "ring", "straight"]);
    let json: Value = serde_json::from_str(&printed(&["analyze", "--json", LOOPS], "")).unwrap();
    assert_eq!(json["format"], 1);
}

#[test]
fn a_loop_has_its_counts_and_says_where_it_never_ends() {
    let map = |text: &Option<String>| text.as_ref().unwrap().parse::<Map>().unwrap();
    let rows = &function("triangle", &[]).scops[0].loops[0];
    assert_same!(map(&rows.backedge_count), "[n] -> { [] -> [n - 1] : n > 0 }");
    assert_same!(map(&rows.max_trip_count), map(&rows.trip_count));
    assert!(rows.exact && rows.rotated && rows.never_ends.is_none());
    let again = &function("spin", &[]).scops[0].loops[0];
    let never_ends: Set = again.never_ends.as_ref().unwrap().parse().unwrap();
    let flag = "[stuck] -> { : 0 <= stuck <= 1 }".parse().unwrap();
    assert_same!(never_ends.intersect_params(flag).unwrap(), "[stuck] -> { [] : stuck = 1 }");
}

#[test]
fn calls_are_kept_apart_from_loads_and_stores() {
    let scop = &function("search", &[]).scops[0];
    let of = |block| scop.statements.iter().find(|statement| statement.block == block).unwrap();
    let accesses: Vec<_> = of("look").accesses.iter().map(|a| (a.index, a.kind)).collect();
    assert_eq!((accesses, of("look").effects.len()), (vec![(Some(0), AccessKind::Read)], 0));
    let effects: Vec<_> = of("body").effects.iter().map(|a| (a.kind, a.array.is_some())).collect();
    assert_eq!(effects, [(AccessKind::Read, false), (AccessKind::Write, false)]);
    assert_eq!(of("body").accesses, []);
}
