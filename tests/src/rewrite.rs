//! Rewrites a module as a mode asks.

use isl_safe::Context;
use scop::Options;
use scop::cfg::LoopForest;
use scop::depend::{Nest, Order};
use scop::ir::Block;
use scop::llvm::{Goal, Module, Outcome, Rewriter};

use crate::check::{Tally, Verdict};
use crate::dice::Dice;
use crate::mode::Mode;

/// The new text, and the positions of the functions that changed.
pub(crate) fn rewrite(
    module: &Module,
    mode: Mode,
    options: &Options,
    dice: &mut Dice,
    tally: &mut Tally,
) -> Verdict<(String, Vec<usize>)> {
    let goal = match mode {
        Mode::Permute => return Ok(permute(module, options, dice, tally)),
        Mode::Regenerate => Goal::KeepOrder,
        _ if dice.chance(25) => Goal::BestOrder,
        _ => Goal::ShortestStrides,
    };
    let new = scop::llvm::interchange(&Context::new(), module, options, goal)?;
    let mut changed = Vec::new();
    for nest in new.nests() {
        let outcome = match nest.outcome() {
            Outcome::Generated { guarded, .. } => {
                changed.push(nest.function());
                if *guarded { "generated behind a test" } else { "generated" }
            }
            Outcome::Refused(refusal) => refusal.code(),
            Outcome::Blocked { .. } => "blocked",
            _ => "best already",
        };
        tally.add(format!("nests, {mode}: {outcome}"), 1);
    }
    Ok((new.text().to_owned(), changed))
}

/// Permutes the loops around one inner loop of each function, whatever that does to the strides.
fn permute(
    module: &Module,
    options: &Options,
    dice: &mut Dice,
    tally: &mut Tally,
) -> (String, Vec<usize>) {
    let (ctx, rewriter, mut changed) = (Context::new(), Rewriter::new(module), Vec::new());
    for (position, f) in module.functions().enumerate() {
        let forest = LoopForest::new(f);
        let inner: Vec<_> = forest.loops().iter().filter(|l| l.parent().is_some()).collect();
        if inner.is_empty() {
            continue;
        }
        let parent = |&header: &Block| forest.headed_by(header)?.parent();
        let innermost = dice.pick(&inner).header();
        let mut order: Vec<_> = std::iter::successors(Some(innermost), parent).collect();
        let outermost = order[order.len() - 1];
        order.truncate(order.len() - dice.below(order.len() - 1));
        let turn = dice.below(order.len() - 1);
        order.rotate_left(turn);
        let applied = Nest::new(&ctx, f, outermost, options)
            .and_then(|nest| nest.plan(&Order::original().then(order)))
            .and_then(|plan| rewriter.apply(f, [plan]));
        changed.extend(applied.is_ok().then_some(position));
        let outcome = applied.map_or_else(|refusal| refusal.code(), |()| "generated");
        tally.add(format!("nests, permute: {outcome}"), 1);
    }
    (rewriter.finish(), changed)
}
