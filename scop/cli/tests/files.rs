//! Files as people have them, and output that goes nowhere.

use std::fs;
use std::io::Write;

use rstest::rstest;
use scop::report::Report;

use crate::{LOOPS, NESTS, command, printed, refusal, run};

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let clean = fs::read_to_string(LOOPS).unwrap();
    let saved = format!("\u{feff}{}", clean.trim_end().replace('\n', "\r\n").replace("  ", "\t"));
    assert!(printed(&["analyze", "-"], saved) == printed(&["analyze", "-"], clean));
}

#[rstest]
#[case("", "<stdin>: no loops in 0 functions\n")]
#[case("define void @f() {\n  ret void\n}", "<stdin>: no loops in 1 function\n")]
fn a_file_without_loops_is_no_error(#[case] input: &str, #[case] output: &str) {
    assert_eq!(printed(&["analyze", "-"], input), output);
}

#[rstest]
#[case(b"BC\xc0\xde\x35\x14", "<stdin>: this is LLVM bitcode")]
#[case(b"#include <stdio.h>\nint main(void) {}", "<stdin>:1:1: this is not LLVM IR")]
#[case(b"\x7fELF\x02\x01\x01\0", "<stdin>:1:1: this is not LLVM IR")]
#[case(b"\xff\xfed\0e\0f\0", "<stdin>:1:1: this is not UTF-8")]
#[case(b"\n; caf\xe9", "<stdin>:2:6: this is not UTF-8")]
fn other_files_get_a_recipe(#[case] input: &[u8], #[case] cause: &str) {
    let message = refusal(&["analyze", "-"], input);
    assert!(message.contains(cause) && message.contains("-emit-llvm"), "{message}");
}

#[test]
fn a_mistake_is_shown_in_its_line() {
    let message = refusal(&["analyze", "-"], "define i32 @f() {\n  ret i32 %ghost\n}");
    assert!(message.starts_with("error: <stdin>:2:11: `%ghost` is used but"), "{message}");
    assert!(message.contains("2 |   ret i32 %ghost\n  |           ^"), "{message}");
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(scop::llvm::MAX_TEXT_BYTES as u64 + 1).unwrap();
    let message = refusal(&["analyze", file.path().to_str().unwrap()], "");
    assert!(message.contains("larger than 2 GiB"), "{message}");
}

#[test]
fn several_files_give_one_report_and_a_bad_one_costs_only_itself() {
    let arguments =
        ["analyze", "--json", "--function=ring", "--function=f", LOOPS, "absent.ll", "-"];
    let output = run(&arguments, "define void @f() {\n  ret void\n}");
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).starts_with("error: absent.ll: "));
    let report: Report = serde_json::from_slice(&output.stdout).unwrap();
    let found: Vec<_> = report.functions.iter().map(|f| (f.file.as_deref(), &*f.name)).collect();
    assert_eq!(found, [(Some(LOOPS), "ring"), (Some("<stdin>"), "f")]);
}

#[test]
fn names_stay_text() {
    let name = "\u{1b}[2J ] } é \\22";
    let input = (fs::read_to_string(LOOPS).unwrap())
        .replace("%turn", &format!("%\"{name}\""))
        .replace("turn:", &format!("\"{name}\":"));
    assert!(!printed(&["analyze", "--function=ring", "-"], &input).contains('\u{1b}'));
    let text = printed(&["analyze", "--function=ring", "--json", "-"], &input);
    let report: Report = serde_json::from_str(&text).unwrap();
    let statement = &report.functions[0].scops[0].statements[1];
    assert_eq!(statement.block, name);
    assert!(!statement.domain.parse::<isl_safe::Set>().unwrap().is_empty().unwrap());
}

#[rstest]
fn a_closed_pipe_is_quiet(#[values("--json", "--no-accesses")] flag: &str) {
    let mut child = command(&["analyze", flag, "-"]).spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(&fs::read(LOOPS).unwrap()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &[][..]));
}

#[rstest]
#[case::in_its_body("define void @broken() {\n  ret i32 %ghost\n}\n", "2:11")]
#[case::a_bracket("define void @broken() {\n  call void @g(\n}\n", "3:1")]
#[case::in_its_arguments("define void @broken(b8 %x) {\n  ret void\n}\n", "1:21")]
#[case::in_its_result("define b8 @broken() {\n  unreachable\n}\n", "1:11")]
#[case::a_declaration("declare b8 @broken()\n", "1:12")]
fn a_function_that_cannot_be_read_costs_only_itself(#[case] broken: &str, #[case] place: &str) {
    let clean = fs::read_to_string(NESTS).unwrap();
    let blank = "\n".repeat(broken.lines().count());
    for arguments in [&["analyze", "--json"][..], &["deps"], &["interchange", "-o", "-"]] {
        let arguments = [arguments, &["-"]].concat();
        let [whole, partial] =
            [&blank, broken].map(|start| run(&arguments, format!("{start}{clean}")));
        let message = String::from_utf8(partial.stderr).unwrap();
        assert!(message.starts_with(&format!("error: <stdin>:{place}: ")), "{message}");
        assert!(message.contains("`broken` is left out"), "{message}");
        assert_eq!([whole.status.code(), partial.status.code()], [Some(0), Some(1)]);
        let partial = String::from_utf8(partial.stdout).unwrap().replacen(broken, &blank, 1);
        assert_eq!(partial, String::from_utf8(whole.stdout).unwrap());
    }
    assert!(
        printed(&["deps", "--function=copy", "-"], format!("{broken}{clean}")).contains("copy")
    );
    assert!(scop::llvm::parse(&format!("{broken}{clean}")).is_err());
}
