//! `scop interchange`.

use std::fs;
use std::process::Command;

use rstest::rstest;

use crate::{NESTS, printed, refusal, run};

/// What a run says, and the module that it writes.
fn interchange(input: &str, flags: &[&str]) -> (String, String) {
    let output = run(&[&["interchange", input, "-o", "-"], flags].concat(), "");
    let [account, module] =
        [output.stderr, output.stdout].map(|text| String::from_utf8(text).unwrap());
    assert!(output.status.success(), "{account}");
    scop::llvm::parse(&module).unwrap();
    (account, module)
}

#[test]
fn it_accounts_for_each_nest_and_changes_only_those_that_gain() {
    let (account, new) = interchange(NESTS, &[]);
    let expected = "relax: nest rows (line 7): left alone: no order with shorter strides is faster
copy: nest columns (line 35): reordered to rows, columns, behind a run-time test
  if %from and %to do not overlap
shift: nest columns (line 63): left alone: a better order would reverse flow on %a from the store \
in rows (line 73) to %value in rows (line 71), distance (1, -1)
tests/data/nests.ll: 1 of 3 nests rewritten in 3 functions\n";
    assert_eq!(account, expected);
    let old = fs::read_to_string(NESTS).unwrap();
    let (before, rest) = old.split_once("@copy").unwrap();
    assert!(
        new != old && new.starts_with(before) && new.ends_with(&rest[rest.find("\n}").unwrap()..])
    );
}

#[test]
fn keep_order_generates_every_nest_whatever_the_threads() {
    let (account, new) = interchange(NESTS, &["--keep-order", "-j1"]);
    assert_eq!(account.matches("generated in the same order").count(), 3, "{account}");
    assert_eq!(interchange(NESTS, &["--keep-order", "-j3"]), (account, new));
}

#[test]
fn only_the_chosen_functions_change() {
    let (account, new) = interchange(NESTS, &["--function", "@shift"]);
    assert!(account.ends_with("0 of 1 nest rewritten in 1 function\n"), "{account}");
    assert_eq!(new, fs::read_to_string(NESTS).unwrap());
}

#[test]
fn a_given_order_is_built_if_it_is_legal() {
    let (account, _) = interchange(NESTS, &["--function", "copy", "--order", "rows,%columns"]);
    assert!(account.contains("reordered to rows, columns"), "{account}");
}

#[rstest]
#[case(&["-"], "used but never defined")]
#[case(&["missing.ll"], "missing.ll")]
#[case(&[NESTS, "--function", "ghost"], "no function `ghost`")]
#[case(&[NESTS, "--function", "shift", "--order", "rows,columns"], "distance (1, -1) (illegal)")]
#[case(&[NESTS, "--function", "shift", "--order", "rows,done"], "no loop has the header `done`")]
#[case(&[NESTS, "--order", "rows,columns"], "--function")]
fn a_failure_leaves_the_output_untouched(#[case] arguments: &[&str], #[case] cause: &str) {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("out.ll");
    fs::write(&output, "old").unwrap();
    let input = if arguments == ["-"] { "define i32 @f() {\n  ret i32 %ghost\n}" } else { "" };
    let message =
        refusal(&[&["interchange", "-o", output.to_str().unwrap()], arguments].concat(), input);
    assert!(message.contains(cause), "{message}");
    assert_eq!(fs::read_to_string(&output).unwrap(), "old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn an_output_that_cannot_be_written_is_named() {
    let message = refusal(&["interchange", NESTS, "-o", "no/such/folder.ll"], "");
    assert!(message.contains("cannot write no/such/folder.ll"), "{message}");
}

#[test]
#[cfg(unix)]
fn a_file_can_be_rewritten_in_place_through_a_link_and_keeps_its_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [file, link] = ["file.ll", "link.ll"].map(|name| folder.path().join(name));
    fs::copy(NESTS, &file).unwrap();
    fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    let path = link.to_str().unwrap();
    assert!(printed(&["interchange", path, "-o", path], "").contains("1 of 3 nests rewritten"));
    assert_eq!(fs::read_to_string(&file).unwrap(), interchange(NESTS, &[]).1);
    assert!(link.is_symlink() && file.metadata().unwrap().permissions().mode() & 0o777 == 0o640);
}

#[rstest]
#[ignore = "needs clang-22 and opt-22"]
fn llvm_accepts_what_becomes_of_clangs_output(
    #[values("-O1", "-O2")] level: &str,
    #[values(&[], &["--keep-order"])] flags: &[&str],
) {
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().to_str().unwrap();
    let call = |program, arguments: &[&str]| {
        let output = Command::new(program).args(arguments).output().unwrap();
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && complaint.is_empty(), "{complaint}");
    };
    let kernels = "tests/data/kernels.c";
    call("clang-22", &[level, "-g", "-S", "-emit-llvm", kernels, "-o", path]);
    let (account, new) = interchange(path, flags);
    assert!(new != fs::read_to_string(path).unwrap(), "{account}");
    fs::write(path, new).unwrap();
    call("opt-22", &["-passes=verify", "-disable-output", path]);
}

#[test]
fn a_bound_in_memory_is_assumed_and_tested_unless_that_is_turned_off() {
    let module = "define void @clear(ptr %len, ptr %out) {
        entry:
          br label %head
        head:
          %i = phi i64 [ 0, %entry ], [ %next, %head ]
          %to = getelementptr inbounds i8, ptr %out, i64 %i
          store i8 0, ptr %to
          %next = add nsw i64 %i, 1
          %end = load i64, ptr %len
          %more = icmp slt i64 %next, %end
          br i1 %more, label %head, label %done
        done:
          ret void
        }";
    let account = |flags: &[&str]| {
        let output =
            run(&[&["interchange", "-", "-o", "-", "--keep-order"], flags].concat(), module);
        String::from_utf8(output.stderr).unwrap()
    };
    let (assumed, modelled) = (account(&[]), account(&["--overlap", "model"]));
    assert!(assumed.contains("  if %out and %len do not overlap\n"), "{assumed}");
    assert!(modelled.contains("(not-modelled)"), "{modelled}");
}
