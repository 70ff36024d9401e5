//! Answers of `is_entry_guarded_by` against each entry into a loop.

use isl_safe::Context;
use scop::Options;
use scop::ir::Predicate::*;
use scop::ir::{Block, Function, Op};

use super::{Bodies, Failure, Run, Tally, Verdict};
use crate::dice::Dice;
use crate::run::holds;

/// Asks about the operands of the nearest comparisons above a loop, with seeded predicates.
pub fn guards(
    f: &Function,
    bodies: &Bodies,
    header: Block,
    options: &Options,
    runs: &[Run],
    dice: &mut Dice,
    tally: &mut Tally,
) -> Verdict {
    let (ctx, up) = (Context::new(), |&block: &Block| f.cfg().immediate_dominator(block));
    let above = std::iter::successors(up(&header), up);
    let compared =
        above.flat_map(|block| f.instructions(block)).filter_map(|&value| match *f.op(value) {
            Op::Compare(predicate, _, a, b) => Some((predicate, a, b)),
            _ => None,
        });
    for (written, a, b) in compared.take(2) {
        let other = dice.pick(&[Eq, Ne, Slt, Sle, Sgt, Sge, Ult, Ule, Ugt, Uge]);
        for predicate in [dice.pick(&[written, written.inverse()]), other] {
            tally.add("guard queries", 1);
            if !scop::is_entry_guarded_by(&ctx, f, header, predicate, a, b, options)? {
                continue;
            }
            tally.add("guard queries: proved", 1);
            let refutes = |run: &&Run| {
                run.trace.steps.windows(2).enumerate().any(|(step, two)| {
                    let bits = |value| run.trace.value_at(f, value, step)?.bits;
                    let width = f.ty(a).bits().unwrap_or(128);
                    two[1].block == header
                        && !bodies.contains(header, two[0].block)
                        && bits(a).zip(bits(b)).is_some_and(|(x, y)| !holds(predicate, x, y, width))
                })
            };
            if let Some(run) = runs.iter().find(refutes) {
                let [a, b] =
                    [a, b].map(|v| f.constant(v).map_or(f.value_label(v), |n| n.to_string()));
                let detail =
                    format!("{} is entered without {a} {predicate:?} {b}", f.block_name(header));
                return Err(Failure::new("guard", detail).in_run(run));
            }
        }
    }
    Ok(())
}
