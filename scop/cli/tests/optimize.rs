//! `scop optimize`.

use std::fs;

use rstest::rstest;
use scop::report::optimize::Report;

use crate::{NESTS, refusal, run};

const PRODUCT: &str = "tests/data/product.ll";

/// What a run says, and the module that it writes.
fn optimize(input: &str, flags: &[&str]) -> (String, String) {
    let output = run(&[&["optimize", "-", "-o", "-"], flags].concat(), input);
    let [account, module] =
        [output.stderr, output.stdout].map(|text| String::from_utf8(text).unwrap());
    assert!(output.status.success(), "{account}");
    scop::llvm::parse(&module).unwrap();
    (account, module)
}

fn read(path: &str) -> String {
    fs::read_to_string(path).unwrap()
}

#[test]
fn it_accounts_for_each_nest() {
    let (account, new) = optimize(&read(PRODUCT), &[]);
    for part in [
        "rewritten, for an expected gain of",
        "\n  tiled for registers ",
        "\n  if there is enough work",
    ] {
        assert!(account.contains(part), "{account}");
    }
    assert!(account.ends_with(": 1 of 1 nest rewritten\n"), "{account}");
    assert!(new.contains("x double>") && !new.contains("GOMP_parallel"));
}

#[test]
fn the_json_account_reads_back() {
    let report: Report = serde_json::from_str(&optimize(&read(PRODUCT), &["--json"]).0).unwrap();
    let [nest] = &report.nests[..] else { panic!("{report:?}") };
    assert!(
        nest.rewritten && nest.reason.is_none() && nest.gain > Some(2.0) && !nest.tests.is_empty()
    );
    assert!(nest.changes.iter().any(|change| change.code == "register-tile"));
}

#[test]
fn a_stored_account_opens_whole() {
    let stored = read("tests/data/optimize-1.json");
    let report: Report = serde_json::from_str(&stored).unwrap();
    assert_eq!(
        serde_json::to_value(report).unwrap(),
        serde_json::from_str::<serde_json::Value>(&stored).unwrap()
    );
}

#[rstest]
#[case(&["--vector-bytes", "64"], "<8 x double>")]
#[case(&["--parallel"], "call void @GOMP_parallel")]
#[case(&["--tile", "3", "--vector-bytes", "16"], "alloca double, i32 18")]
fn flags_reach_the_new_code(#[case] flags: &[&str], #[case] expected: &str) {
    assert!(optimize(&read(PRODUCT), flags).1.contains(expected));
}

#[test]
fn line_endings_and_threads_make_no_difference() {
    let flags = ["--parallel", "--no-thresholds"];
    let (_, plain) = optimize(&read(NESTS), &[&flags[..], &["-j1"]].concat());
    let (_, other) = optimize(&read(NESTS).replace('\n', "\r\n"), &[&flags[..], &["-j3"]].concat());
    assert_eq!(other, plain.replace('\n', "\r\n"));
}

#[test]
fn its_own_output_can_be_optimised_again() {
    let flags = ["--parallel", "--no-thresholds"];
    let once = optimize(&read(NESTS), &flags).1;
    assert!(optimize(&once, &flags).1.len() > once.len());
}

#[test]
fn a_function_to_keep_small_stays() {
    let old = read(NESTS).replace(") {\n", ") optsize {\n");
    let (account, new) = optimize(&old, &["--no-thresholds"]);
    assert!(new == old && account.contains("(unwanted)"), "{account}");
}

#[rstest]
#[case("--tile", "1")]
#[case("--registers", "0")]
#[case("--l1", "0")]
fn a_size_out_of_range_is_refused(#[case] flag: &str, #[case] size: &str) {
    assert!(refusal(&["optimize", PRODUCT, "-o", "-", flag, size], "").contains(flag));
}
