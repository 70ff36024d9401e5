//! Runs the optimiser on a module, and counts what it does.

use isl_safe::Context;
use scop::Options;
use scop::llvm::{Module, Rewriter};
use scop::optimize::Decision;
use scop::program::Refusal;
use scop::schedule::{Target, Tuning};

use crate::check::{Failure, Tally, Verdict};
use crate::dice::Dice;

/// Register tiles of scalars, which the interpreter can run. When `forced`, new code runs at any size, and
/// mostly has tiles of 2 or 3.
pub fn tuning(forced: bool, dice: &mut Dice) -> Tuning {
    let tuning = Tuning::default().with_target(Target::default().with_vector_bytes(8));
    let tile = dice.weighted(&[(4, Some(2)), (4, Some(3)), (1, None)]);
    tuning.with_tile(tile.filter(|_| forced)).with_thresholds(!forced)
}

/// The new text, and the positions of the functions that changed. A schedule that the search chose and
/// the check refused is a failure, though it would do no harm.
pub fn optimize(
    module: &Module,
    options: &Options,
    tuning: &Tuning,
    tally: &mut Tally,
) -> Verdict<(String, Vec<usize>)> {
    let (ctx, rewriter, mut changed) = (Context::new(), Rewriter::new(module), Vec::new());
    for (position, f) in module.functions().enumerate() {
        for account in rewriter.optimize(&ctx, f, options, tuning)? {
            let word = match account.decision() {
                Decision::Rewritten { changes, .. } => {
                    let mut codes = Vec::from_iter(changes.iter().map(|own| own.code()));
                    codes.sort_unstable();
                    codes.dedup();
                    codes.iter().for_each(|code| tally.add(format!("optimised nests: {code}"), 1));
                    changed.push(position);
                    "generated"
                }
                Decision::Refused(
                    why @ (Refusal::Illegal(_) | Refusal::Malformed(_) | Refusal::Failed(_)),
                ) => {
                    return Err(Failure::new("optimize-refused", format!("{}: {why}", f.name())));
                }
                Decision::Refused(why) => why.code(),
                Decision::Skipped(why) => why.code(),
                _ => "no gain",
            };
            tally.add(format!("nests, optimize: {word}"), 1);
        }
    }
    Ok((rewriter.finish(), changed))
}
