//! One row for each loop of the source: where it is, how often it runs, whether it is parallel, and
//! what stands in the way.
//!
//! ```
//! use scop::llvm::DebugInfo;
//! use scop::report::loops::{Findings, Table, Verdict, options};
//!
//! let module = scop::llvm::parse(
//!     "define void @clear(ptr %a, i64 %n) {
//!      entry:
//!        br label %body
//!      body:
//!        %i = phi i64 [ 0, %entry ], [ %next, %body ]
//!        %cell = getelementptr inbounds i8, ptr %a, i64 %i
//!        store i8 0, ptr %cell
//!        %next = add nuw i64 %i, 1
//!        %more = icmp ult i64 %next, 8
//!        br i1 %more, label %body, label %done
//!      done:
//!        ret void
//!      }",
//! )?;
//! let (ctx, debug) = (isl_safe::Context::new(), DebugInfo::new(&module));
//! let findings = module.functions().map(|f| Findings::new(&ctx, "clear.ll", f, &debug, &options()));
//! let table = Table::new(findings.collect::<Result<Vec<_>, _>>()?);
//! assert_eq!(table.loops[0].verdict, Verdict::Parallel);
//! assert_eq!(table.loops[0].trip_count.as_deref(), Some("8"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `docs/loops.md` describes the JSON form. Counts and messages are for people, and their wording
//! may change.

mod checks;
mod count;
mod findings;
mod formula;
mod merge;
mod obstacle;

use serde::{Deserialize, Serialize};

use super::analysis::Format;
use super::{Position, Transformed};
use crate::{Options, Overlap, Panics, Wrapping};
pub use findings::Findings;

/// The options that suit a table: runs in which arrays overlap, a check panics or a wide value wraps
/// are assumed away.
pub fn options() -> Options {
    let options = Options::default().with_overlap(Overlap::Assume);
    options.with_panics(Panics::Assume).with_wrapping(Wrapping::Assume)
}

/// The loops of some functions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Table {
    format: Format,
    /// Those without a position in the order of the IR, and then the others in that of the source.
    pub loops: Vec<Loop>,
}

/// A loop of the source, which an optimiser may have copied.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Loop {
    /// Where it is written, if there is debug information.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<Position>,
    /// The function that it is written in, demangled and without parameters.
    pub function: String,
    /// How many loops surround it, in the copy that has the fewest, of those that a valid run enters.
    pub depth: usize,
    /// The trip counts of its copies, joined by `or`; `None` if one has not even a bound.
    pub trip_count: Option<String>,
    /// The worst verdict of a copy.
    pub verdict: Verdict,
    /// What keeps that copy from a better one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub obstacle: Option<Obstacle>,
    /// What an optimiser has done to a copy, so that it is not the loop as it was written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transformed: Option<Transformed>,
    /// The checks that are left in it and in no loop inside it.
    pub checks: Vec<Check>,
    /// The loops of the IR that it has become.
    pub copies: Vec<Copy>,
}

/// One loop of the IR.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Copy {
    /// The file of IR.
    pub file: String,
    /// The symbol of the function that holds it.
    pub function: String,
    /// Its header.
    pub header: String,
    /// The header's line in the IR.
    pub line: Option<u32>,
    /// How often its body runs, such as `min(a.len(), n) - 1` or `at most 1000`.
    pub trip_count: Option<String>,
    /// Whether it is parallel.
    pub verdict: Verdict,
    /// What keeps it from a better verdict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub obstacle: Option<Obstacle>,
}

/// Whether a loop's iterations may run in any order. A better verdict is less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// Only runs that were assumed away enter it. A loop has this verdict if all its copies do.
    NeverValid,
    /// They may.
    Parallel,
    /// They may, but some update one accumulator.
    Reductions,
    /// The same, if floating-point updates may be reassociated.
    Reassociation,
    /// The same, if the code that a flag skips may run in every iteration.
    Speculation,
    /// The same, if each iteration has its own copy of some arrays on the stack.
    Privatization,
    /// It has no model, or its dependences were not computed.
    Unknown,
    /// It carries a dependence or may, or data decides when it ends.
    Sequential,
}

/// The one thing that keeps a loop from a better verdict.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Obstacle {
    /// `dependence`, `possible-dependence`, `reduction`, or the code of a
    /// [rejection](crate::Reason::code) or a [refusal](crate::depend::Refusal::code).
    pub reason: String,
    /// It in words.
    pub message: String,
    /// The line of the instruction to blame, in the IR.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// Where that stands in the user's own code.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<Position>,
}

/// A bounds check, an assertion or another branch to a panic.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Check {
    /// Where it stands in the function of its loop.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<Position>,
    /// The line of its first branch in the IR.
    pub line: Option<u32>,
    /// Whether that was [proved](crate::checks) of each copy of it, hoisted ones included. The proof
    /// assumes nothing, whatever the options.
    pub never_fails: bool,
}
