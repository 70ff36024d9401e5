//! Dependences, reductions, parallel loops and loop interchange.
//!
//! [`Dependences`] describes a region. [`Nest`] decides whether its loops may be permuted, chooses
//! an order, and gives a [`Plan`] from which a front end builds the new loops in its own IR.
//!
//! ```
//! # #[cfg(feature = "llvm")] {
//! use scop::depend::{Dependences, Legality, Nest, Order, Parallelism};
//!
//! // for (j = 0; j < 8; j++) for (i = 0; i < 8; i++) a[i][j] = 0;
//! let module = scop::llvm::parse(
//!     "define void @clear(ptr %a) {
//!      entry:
//!        br label %column
//!      column:
//!        %j = phi i64 [ 0, %entry ], [ %j.next, %next ]
//!        br label %row
//!      row:
//!        %i = phi i64 [ 0, %column ], [ %i.next, %row ]
//!        %at = getelementptr inbounds [8 x i32], ptr %a, i64 %i, i64 %j
//!        store i32 0, ptr %at
//!        %i.next = add nsw i64 %i, 1
//!        %rows = icmp slt i64 %i.next, 8
//!        br i1 %rows, label %row, label %next
//!      next:
//!        %j.next = add nsw i64 %j, 1
//!        %columns = icmp slt i64 %j.next, 8
//!        br i1 %columns, label %column, label %done
//!      done:
//!        ret void
//!      }",
//! )?;
//! let (ctx, options) = (isl_safe::Context::new(), scop::Options::default());
//! let f = module.function("clear").unwrap();
//! let [column, row] = ["column", "row"].map(|name| f.block_named(name).unwrap());
//!
//! let nest = Nest::new(&ctx, f, column, &options)?;
//! let dependences = Dependences::new(f, nest.scop(), &options)?;
//! assert!(dependences.loops().iter().all(|l| l.parallelism() == Parallelism::Parallel));
//!
//! let swapped = Order::original().then([row, column]);
//! assert!(matches!(nest.legality(&swapped)?, Legality::Legal));
//! assert_eq!(nest.best_order()?.order(), &swapped);
//! assert!(nest.plan(&swapped)?.tests().is_empty());
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod ast;
mod body;
mod choice;
mod dependence;
mod draw;
mod expr;
mod flow;
mod generate;
mod guard;
mod home;
mod idle;
mod legality;
mod mirror;
mod nest;
mod overflow;
mod parallel;
mod plan;
mod reduction;
mod refusal;
mod region;
mod steady;
mod storage;
mod test;
mod touch;
mod tree;
mod unit;
mod update;
mod web;

pub use choice::Choice;
pub use dependence::{Cell, Dependence, Distance, Kind, Site};
pub use draw::{DrawError, MAX_ARROWS, MAX_SIDE, draw};
pub use expr::{Expr, ExprOp};
pub use nest::{Legality, Nest, Order};
pub use parallel::{Dependences, LoopDependences, Parallelism};
pub use plan::{Body, Node, Piece, Plan, Step, Variable};
pub use reduction::Reduction;
pub use refusal::Refusal;
pub use test::Test;
pub use tree::schedule;
pub use update::Operator;

/// The most reads and writes in a region whose dependences are computed.
pub const MAX_ACCESSES: usize = 1024;

/// The most blocks in a region whose dependences are computed.
pub const MAX_BLOCKS: usize = 2048;

/// How many times [`Options::budget`](crate::Options::budget) one request may take in all.
const STEPS: u64 = 16;
