//! A region as a polyhedral program: statements, their accesses, and the order that they have.
//!
//! [`detect`] finds the programs of a function. A [`Program`] gives ISL's scheduler its input,
//! [checks](Program::check) any schedule, and turns a legal one into a
//! [`Plan`](crate::codegen::Plan) of new code.
//!
//! ```
//! # #[cfg(feature = "llvm")] {
//! use isl_safe::{Context, UnionMap, assert_same};
//! use scop::schedule::Verdict;
//!
//! // for (i = 1; i < n; i++) a[i] = a[i - 1];
//! let module = scop::llvm::parse(
//!     "define void @spread(ptr %a, i64 %n) {
//!      entry:
//!        br label %head
//!      head:
//!        %i = phi i64 [ 1, %entry ], [ %next, %body ]
//!        %more = icmp slt i64 %i, %n
//!        br i1 %more, label %body, label %done
//!      body:
//!        %to = getelementptr inbounds i32, ptr %a, i64 %i
//!        %from = getelementptr inbounds i32, ptr %to, i64 -1
//!        %value = load i32, ptr %from
//!        store i32 %value, ptr %to
//!        %next = add nsw i64 %i, 1
//!        br label %head
//!      done:
//!        ret void
//!      }",
//! )?;
//! let (ctx, f) = (Context::new(), module.function("spread").unwrap());
//! let found = scop::program::detect(&ctx, f, &scop::Options::default())?;
//! let program = &found.programs()[0];
//! assert_same!(program.statements()[0].source_domain()?, "[n] -> { Stmt_body[i] : 1 <= i < n }");
//! assert_same!(
//!     program.validity()?,
//!     "[n] -> { Stmt_body[c] -> Stmt_body[c + 1] : 0 <= c < n - 2 }"
//! );
//!
//! let check = |map| program.check(&program.schedule_from_map(UnionMap::parse(&ctx, map)?)?);
//! assert!(matches!(check("{ Stmt_body[c] -> [-c] }")?, Verdict::Illegal(_)));
//! let Verdict::Legal(tiled) = check("{ Stmt_body[c] -> [floor(c / 8), c] }")? else { panic!() };
//! assert_eq!(tiled.plan()?.bodies().len(), 1);
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod access;
mod body;
mod boundary;
mod build;
mod cell;
mod checks;
mod delicm;
mod detect;
pub(crate) mod errno;
pub(crate) mod expr;
pub(crate) mod extent;
pub(crate) mod flag;
mod hoist;
pub(crate) mod loops;
pub(crate) mod lower;
mod narrow;
pub(crate) mod original;
mod polyhedral;
pub(crate) mod reduction;
mod refusal;
pub(crate) mod region;
mod reload;
pub(crate) mod rematerialize;
pub(crate) mod rows;
pub(crate) mod scalars;
pub(crate) mod span;
mod split;
mod statement;
mod subregion;
pub(crate) mod translate;
pub(crate) mod tree;
mod update;
pub(crate) mod web;

pub use body::{Body, Piece, Place, Step, Variable};
pub(crate) use build::Statements;
pub use cell::{Cell, Kind, Site};
pub(crate) use detect::{Choice, Next, explore};
pub use detect::{Detection, detect};
pub use expr::{Expr, ExprOp};
pub use loops::Loop;
pub use polyhedral::Program;
pub use reduction::Reduction;
pub use refusal::{Refusal, ScheduleFault};
pub use statement::{Access, Statement, StatementId};
pub use update::{Operator, Proviso};

use crate::limits::MIN_BUDGET;

/// The most reads and writes in a region whose dependences are computed.
pub const MAX_ACCESSES: usize = 1024;

/// The most blocks in a region whose dependences are computed.
pub const MAX_BLOCKS: usize = 2048;

/// The ISL operations that one request may take in all: it has some 16 steps of `Options::budget`.
pub(crate) fn request_budget(budget: u64) -> u64 {
    budget.saturating_mul(16)
}

/// The budget for a function's later nests, after one that was costly. Each level of a deep nest
/// would otherwise spend as much again.
pub(crate) fn reduced_budget(budget: u64) -> u64 {
    (budget / 4).max(budget.min(MIN_BUDGET))
}
