//! Gives each of a function's programs the schedule that the caller chooses.

use isl_safe::{Context, Schedule};

use crate::codegen::{Plan, Test};
use crate::ir::{Block, Function};
use crate::program::{Program, Refusal, detect, request_budget};
use crate::{Error, Options};

/// What [`reschedule`] did with some loops.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Rescheduled {
    /// They have new code.
    #[non_exhaustive]
    Generated {
        /// The run-time tests in front of it.
        tests: Vec<Test>,
    },
    /// No schedule was chosen for them.
    Kept,
    /// They are in no program, or their schedule could not be checked, planned or built.
    Refused(Refusal),
}

/// Finds the programs of `f`, asks `choose` for a schedule of each, checks it, and gives its plan to
/// `build`. Returns what became of each program by its entry, and of each other loop by its header.
///
/// Choosing, checking and planning share one budget for each program: 16 times [`Options::budget`].
///
/// # Errors
///
/// Only if the caller cancels the work, or has set a budget around it that runs out.
pub fn reschedule(
    ctx: &Context,
    f: &Function,
    options: &Options,
    mut choose: impl FnMut(&Program) -> Result<Option<Schedule>, Refusal>,
    mut build: impl FnMut(Plan) -> Result<(), Refusal>,
) -> Result<Vec<(Block, Rescheduled)>, Error> {
    let found = detect(ctx, f, options)?;
    let refused = found.refused().iter().cloned();
    let mut outcomes: Vec<_> = refused.map(|(at, why)| (at, Rescheduled::Refused(why))).collect();
    for program in found.programs() {
        let outcome = ctx.with_budget(request_budget(options.budget()), || {
            let Some(schedule) = choose(program)? else { return Ok(Rescheduled::Kept) };
            let plan = program.plan(&schedule)?;
            let tests = plan.tests().to_vec();
            build(plan).map(|()| Rescheduled::Generated { tests })
        });
        let refused = |why: Refusal| why.unless_interrupted(ctx).map(Rescheduled::Refused);
        outcomes.push((program.entry(), outcome.or_else(refused)?));
    }
    outcomes.sort_by_key(|outcome| f.cfg().rank(outcome.0));
    Ok(outcomes)
}
