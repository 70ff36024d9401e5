//! Dependences, reductions, parallel loops and loop interchange.
//!
//! [`Dependences`] describes a region. [`Nest`] decides whether its loops may be permuted, chooses
//! an order, and gives a [`Plan`] from which a front end builds the new loops in its own IR.
//! For any other schedule, and for several nests at once, see [`program`](crate::program).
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

pub use crate::codegen::{Node, Plan, Test};
pub use crate::dependence::{Dependence, Dependences, Distance, LoopDependences, Parallelism};
pub use crate::optimize::nest::{Legality, Nest};
pub use crate::program::tree::schedule;
pub use crate::program::{
    Body, Cell, Expr, ExprOp, Kind, MAX_ACCESSES, MAX_BLOCKS, Operator, Piece, Proviso, Reduction,
    Refusal, Site, Step, Variable,
};
pub use crate::report::svg::{DrawError, MAX_ARROWS, MAX_SIDE, draw};
pub use crate::schedule::interchange::Choice;
pub use crate::schedule::permute::Order;
