//! The guess loop: evaluate hopefully, check the guesses, and start again if one was wrong.

use super::Overlap;
use super::session::Session;
use super::strategy::{Detail, Solver, Strategy};
use super::{Method, solver};
use crate::ir::Block;
use crate::rejection::Reason;
use crate::scev::{Assumptions, Attempt, Evaluator, GuessKey, Outcome, RegionState, Stop, Verdict};

/// An attempt whose guesses all hold. It is yet to be committed or dropped.
pub(super) struct Proved<T> {
    pub result: T,
    pub attempt: Attempt,
    pub assumptions: Assumptions,
}

/// What an attempt adds to its region.
#[derive(Clone, Copy)]
pub(super) enum Adds<'b> {
    /// No loop. The block names the attempt in the log.
    NoLoop(Block),
    /// The nest of these blocks, of which the first is its header.
    Nest(&'b [Block]),
}

/// Runs `work` in one new attempt after another, until its guesses hold. Each starts from the
/// region as it was, and from what the earlier ones have refuted.
pub(super) fn until_proved<T>(
    session: &Session<'_>,
    state: &mut RegionState<'_>,
    strategy: Strategy<'_>,
    adds: Adds<'_>,
    mut work: impl FnMut(Evaluator<'_>) -> Outcome<T>,
) -> Outcome<Proved<T>> {
    let f = session.info.function;
    let (node, blocks) = match adds {
        Adds::NoLoop(node) => (node, &[][..]),
        Adds::Nest(blocks) => (blocks[0], blocks),
    };
    let nest = state.nest(blocks, session.options.overlap == Overlap::Assume);
    state.guesses().restart(f, blocks);
    if strategy.solver() == Solver::Withdrawn {
        state.guesses().withdraw_solutions(f, blocks);
    }
    for _ in 0..strategy.max_guesses() {
        let mut attempt = state.begin(strategy.policy(), nest.clone());
        let result = work(state.evaluator(&mut attempt))?;
        let verdict = state.evaluator(&mut attempt).verify()?;
        let solved = solver::solve_wanted(session, state, &attempt, strategy)?;
        match verdict {
            Verdict::Proved(assumptions) if !solved => {
                let again = session.options.method == Method::Exact
                    && strategy.detail() == Detail::Full
                    && lacks_a_count(&state.evaluator(&mut attempt), blocks)
                    && state.guesses().restart_with_positive_strides(f, blocks);
                if !again {
                    return Ok(Proved { result, attempt, assumptions });
                }
                log::debug!("{}: assuming positive strides", session.label(node));
            }
            Verdict::Proved(_) => {}
            Verdict::Refuted(guess) => {
                let (label, claim) = (|| f.value_label(guess.value()), guess.claim());
                log::debug!("{}: refuted the guess that {} {claim}", session.label(node), label());
                // Each further closed form would cost another walk.
                if let GuessKey::ClosedForm(phi) = guess
                    && strategy.detail() >= Detail::Coarse
                {
                    state.guesses().give_up(phi);
                }
            }
        }
    }
    Err(Stop::TooManyGuesses)
}

/// Whether a loop of `blocks` is not counted because a value is not affine.
fn lacks_a_count(ev: &Evaluator<'_>, blocks: &[Block]) -> bool {
    let mut causes = blocks.iter().filter_map(|&block| ev.control.count(block)?.inexact);
    causes.any(|cause| matches!(cause.reason, Reason::NonAffine | Reason::NonAffineRecurrence))
}
