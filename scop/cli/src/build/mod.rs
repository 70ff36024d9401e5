//! Running the optimiser inside a compiler's build.
//!
//! Both routes take a module after LLVM's simplification pipeline, when calls are inlined and no loop
//! is vectorised or unrolled at run time yet. A module in which no nest is rewritten is only read.

pub mod clang;
pub mod process;
mod report;
mod response;
pub mod rustc;
pub mod settings;
pub mod worker;
