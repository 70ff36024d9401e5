//! The guess loop: evaluate hopefully, check the guesses, and start again if one was wrong.

use super::session::Session;
use super::solver;
use super::strategy::{Solver, Strategy};
use crate::ir::Block;
use crate::scev::{Assumptions, Attempt, Evaluator, Outcome, RegionState, Stop, Verdict};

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
    let nest = state.nest(blocks);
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
                return Ok(Proved { result, attempt, assumptions });
            }
            Verdict::Proved(_) => {}
            Verdict::Refuted(guess) => log::debug!(
                "{}: refuted the guess that {} {}",
                session.label(node),
                f.value_label(guess.value()),
                guess.claim(),
            ),
        }
    }
    Err(Stop::TooManyGuesses)
}
