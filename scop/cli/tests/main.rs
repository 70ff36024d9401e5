//! Runs the built command.

mod analyze;
mod builds;
mod count;
mod deps;
mod draw;
mod files;
mod interchange;
mod loops;
mod optimize;
mod positions;
mod report;
mod schedule;

use std::io::Write;
use std::process::{Command, Output, Stdio};

use scop::report::{Function, Report};

/// Tests run in the package's folder.
const LOOPS: &str = "tests/data/loops.ll";
const NESTS: &str = "tests/data/nests.ll";

fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_scop"));
    command.env_remove("RUST_LOG");
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Output {
    let mut child = command(arguments).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
    child.wait_with_output().unwrap()
}

/// The standard output of a run that succeeds and has nothing to complain of.
fn printed(arguments: &[&str], input: impl AsRef<[u8]>) -> String {
    let output = run(arguments, input);
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""));
    String::from_utf8(output.stdout).unwrap()
}

/// The standard error of a run that fails and prints nothing else.
fn refusal(arguments: &[&str], input: impl AsRef<[u8]>) -> String {
    let output = run(arguments, input);
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(matches!(output.status.code(), Some(1 | 2)), "{:?}: {message}", output.status);
    assert_eq!(String::from_utf8_lossy(&output.stdout), "");
    message
}

/// The report on [`LOOPS`].
fn analyzed(flags: &[&str]) -> Report {
    serde_json::from_str(&printed(&[&["analyze", "--json", LOOPS], flags].concat(), "")).unwrap()
}

fn function(name: &str, flags: &[&str]) -> Function {
    let [function] =
        analyzed(&[&["--function", name], flags].concat()).functions.try_into().unwrap();
    function
}
