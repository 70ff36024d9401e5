//! What all regions of a function share: its facts, the options and the budget.

use std::cell::Cell;

use isl_safe::{Context, ErrorKind};

use super::rejection::describe;
use super::{Error, Options};
use crate::function::FunctionInfo;
use crate::ir::cfg::LoopForest;
use crate::ir::{Block, Function};
use crate::limits::MIN_BUDGET;
use crate::presburger;
use crate::rejection::{Cause, Reason};
use crate::scev::{Attempt, Outcome, Policy, RegionState, Stop};

/// A step's result, or why it failed. An [`Error`] ends the whole analysis.
pub(super) type Step<T, Why = Cause> = Result<Result<T, Why>, Error>;

/// One analysis of one function.
pub(super) struct Session<'a> {
    pub ctx: &'a Context,
    pub info: FunctionInfo<'a>,
    pub options: &'a Options,
    /// Whether the analysis is for [`checks`](super::checks), and looks for exits that are never taken.
    pub proves_checks: bool,
    /// How often a step has run out of its budget.
    exhausted: Cell<u32>,
}

impl<'a> Session<'a> {
    pub fn new(
        ctx: &'a Context,
        f: &'a Function,
        forest: &'a LoopForest,
        options: &'a Options,
    ) -> Self {
        Self {
            ctx,
            info: FunctionInfo::new(f, forest),
            options,
            proves_checks: false,
            exhausted: Cell::new(0),
        }
    }

    /// An attempt for work that adds no loop and assumes nothing away, and so has nothing to prove.
    pub fn query(&self, state: &mut RegionState<'_>) -> Attempt {
        let surviving_freezes = self.options.surviving_freezes;
        let policy = Policy { assume_wraps_from: None, checks_pass: false, surviving_freezes };
        state.begin(policy, Default::default())
    }

    /// Runs `work` under the options' budget.
    pub fn metered<T>(&self, node: Block, work: impl FnOnce() -> Outcome<T>) -> Step<T> {
        self.metered_by(self.options.budget, node, work)
    }

    /// Runs `work` with `budget` ISL operations, halved for each time that a budget has run out in
    /// this function. A failure is blamed on `node`, unless the caller cancelled or its own budget
    /// ran out.
    pub fn metered_by<T>(
        &self,
        budget: u64,
        node: Block,
        work: impl FnOnce() -> Outcome<T>,
    ) -> Step<T> {
        let budget = budget.unbounded_shr(self.exhausted.get()).max(budget.min(MIN_BUDGET));
        let stop = match self.ctx.with_budget(budget, work) {
            Ok(result) => return Ok(Ok(result)),
            Err(stop) => stop,
        };
        let cause = match &stop {
            Stop::Unknown(cause) => *cause,
            Stop::Set(presburger::Error::Isl(error)) => match error.kind() {
                ErrorKind::Cancelled => return Err(error.clone().into()),
                ErrorKind::Budget if self.ctx.budget_left() == Some(0) => {
                    return Err(error.clone().into());
                }
                ErrorKind::Budget => {
                    self.exhausted.set(self.exhausted.get() + 1);
                    Reason::Budget.at_loop(node)
                }
                _ => Reason::IslError.at_loop(node),
            },
            Stop::Set(_) | Stop::TooManyGuesses | Stop::Deep(_) => Reason::TooComplex.at_loop(node),
        };
        self.log_stop(node, format_args!("a step with a budget of {budget}"), &stop);
        Ok(Err(cause))
    }

    /// Logs all that is known of a failure, of which a [`Cause`] keeps only the kind. One that
    /// should not happen is a warning.
    pub fn log_stop(&self, node: Block, what: std::fmt::Arguments<'_>, stop: &Stop) {
        let level = match stop {
            Stop::Set(presburger::Error::Isl(error)) if error.kind() != ErrorKind::Budget => {
                log::Level::Warn
            }
            Stop::Set(presburger::Error::NotAffine) | Stop::Deep(_) => log::Level::Warn,
            _ => log::Level::Debug,
        };
        let why = || match stop {
            Stop::Unknown(cause) => describe(self.info.function, *cause),
            Stop::Deep(_) => "an evaluation was left unfinished".to_owned(),
            Stop::TooManyGuesses => "too many guesses were wrong".to_owned(),
            Stop::Set(error) => error.to_string(),
        };
        log::log!(level, "{}: {what} stopped: {}", self.label(node), why());
    }

    /// A block as the log names it.
    pub fn label(&self, block: Block) -> String {
        let f = self.info.function;
        format!("@{} at {}", f.name(), f.block_name(block))
    }
}
