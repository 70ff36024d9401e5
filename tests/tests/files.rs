//! Runs each file in `files/`: against its expectations, and against the interpreter.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rstest::rstest;
use scop_tests::check::Tally;
use scop_tests::generate::Program;
use scop_tests::mode::Mode;
use scop_tests::trial::Trial;

use crate::expect::Subject;

/// The expectations that fail, each with its line number and the cause.
fn unmet(text: &str) -> Result<Vec<String>> {
    let module = scop::llvm::parse(text)?;
    let mut lines = text.lines().zip(1..);
    ensure!(lines.next().is_some_and(|line| line.0 == ";; scop-test 1"), "the version is missing");
    let (mut functions, mut pending, mut failures) = (module.functions(), Vec::new(), Vec::new());
    for (line, number) in lines {
        pending.extend(line.strip_prefix(";;").map(|expectation| (expectation.trim(), number)));
        if !line.starts_with("define ") {
            continue;
        }
        let f = functions.next().context("a function is missing")?;
        ensure!(!pending.is_empty(), "nothing is expected of {}", f.name());
        for section in pending.chunk_by(|_, next| !next.0.starts_with("with ")) {
            let ways = section[0].0.strip_prefix("with ");
            for way in ways.unwrap_or("exact").split(',') {
                let mut subject = Subject::new(f, way)?;
                for (expectation, number) in &section[usize::from(ways.is_some())..] {
                    if let Err(error) = subject.expect(expectation) {
                        failures
                            .push(format!("line {number}, with {way}: {expectation}\n{error:#}"));
                    }
                }
            }
        }
        pending.clear();
    }
    ensure!(pending.is_empty(), "no function follows the last expectations");
    Ok(failures)
}

#[rstest]
fn file(#[files("files/*.ll")] path: PathBuf) -> Result<()> {
    let text = std::fs::read_to_string(&path)?;
    let mut failures = unmet(&text)?;
    let program = Program { text, presburger: false };
    for mode in [Mode::Exact, Mode::Assume, Mode::Patch] {
        let verdict = Trial { mode, ..Trial::new(0) }.check(&program, &mut Tally::default());
        failures.extend(verdict.err().map(|failure| format!("run with {mode:?}: {failure}")));
    }
    assert!(failures.is_empty(), "{}\n{}", path.display(), failures.join("\n\n"));
    Ok(())
}

#[rstest]
#[case("domain head: [n] -> { [i] : 0 <= i < n }")]
#[case("inexact head: [n] -> { [i] : 0 <= i < n or i = 0 }")]
#[case("trips head: [n] -> { [] -> [n] }")]
#[case("rejected head: non-affine")]
#[case("domian head: [n] -> { [i] : 0 <= i < n or i = 0 }")]
fn a_false_expectation_fails(#[case] expectation: &str) -> Result<()> {
    let text = format!(
        ";; scop-test 1
;; domain head: [n] -> {{ [i] : 0 <= i < n or i = 0 }}
;; {expectation}
define void @f(i32 %n) {{
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}}"
    );
    let failures = unmet(&text)?;
    assert!(matches!(&failures[..], [only] if only.starts_with("line 3,")), "{failures:?}");
    Ok(())
}
