//! isl-safe as a user meets it. `sweep/run` calls every function under AddressSanitizer as well.

mod algebra;
mod budgets;
mod closures;
mod counting;
mod everyday;
mod expressions;
mod hazards;
mod idioms;
mod interpreter;
mod mismatches;
mod names;
mod operators;
mod parallel;
mod parser;
mod portable;
#[cfg(feature = "vendored")]
mod reset_user;
mod stencil;
mod tutorial;
mod upstream;
#[cfg(feature = "vendored")]
mod work;

use std::fmt::Debug;
use std::str::FromStr;

use isl_safe::{Error, ErrorKind, Result};

/// An object of this thread's default context.
#[track_caller]
fn of<T: FromStr<Err = Error>>(text: &str) -> T {
    text.parse().unwrap()
}

/// The kind of error that `result` has to be.
#[track_caller]
fn kind<T: Debug>(result: Result<T>) -> ErrorKind {
    result.unwrap_err().kind()
}

#[test]
fn no_failure_is_printed() {
    let mut tests = std::process::Command::new(std::env::current_exe().unwrap());
    let output =
        tests.args(["hazards::", "parser::", "budgets::", "--nocapture"]).output().unwrap();
    assert!(output.status.success());
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
}
