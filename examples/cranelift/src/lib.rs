//! A front end for scop that reads Cranelift IR, and writes tiled loops back into it.

mod pointers;
mod read;
mod run;
mod write;

use std::num::NonZeroU32;

use cranelift_codegen::ir as clif;
pub use read::translate;
pub use run::run;
use scop::optimize::{Rescheduled, reschedule};
use scop::program::Program;

/// Gives each program of a function ISL's schedule, in tiles of `size`. Returns what became of each,
/// by the number of its entry.
///
/// # Errors
///
/// If the function's translation is not well formed.
pub fn tile(
    source: &mut clif::Function,
    size: NonZeroU32,
) -> anyhow::Result<Vec<(u64, Rescheduled)>> {
    let translation = read::translation(source)?;
    let (ctx, f) = (isl_safe::Context::new(), &translation.function);
    let choose =
        |program: &Program| Ok(Some(scop::schedule::tile(program.compute_schedule()?, size)?));
    let build = |plan| write::build(source, &translation, &plan);
    let options = scop::Options::default().with_overlap(scop::Overlap::Assume);
    let outcomes = reschedule(&ctx, f, &options, choose, build)?;
    Ok(outcomes.into_iter().map(|(entry, outcome)| (f.block_tag(entry), outcome)).collect())
}
