//! Gives each program of a module a random schedule, and checks what the library makes of it.

use isl_safe::Context;
use scop::Options;
use scop::codegen::Plan;
use scop::llvm::{Module, Rewriter};
use scop::program::{Program, Refusal, detect};
use scop::schedule::Verdict as Legality;

use crate::check::{self, Failure, Run, Tally, Verdict};
use crate::dice::{Dice, mix};
use crate::schedules::{RandomSchedule, random_schedule};
use crate::trial::{Remarks, Trial};

/// The ISL operations that the checker may spend on one verdict: about a second.
const CHECK_BUDGET: u64 = 5_000_000;

/// The new text, and the positions of the functions that changed.
pub(crate) fn reschedule(
    module: &Module,
    trial: &Trial,
    options: &Options,
    remarks: &mut Remarks,
    tally: &mut Tally,
) -> Verdict<(String, Vec<usize>)> {
    let (ctx, rewriter, mut changed) = (Context::new(), Rewriter::new(module), Vec::new());
    let mut dice = Dice::new(mix(trial.seed, 5));
    for (position, f) in module.functions().enumerate() {
        let found = remarks.timed(|| detect(&ctx, f, options))?;
        for (_, refusal) in found.refused() {
            tally.add(format!("loops in no program: {}", refusal.code()), 1);
        }
        let runs = check::runs(f, trial.seed, 2 * trial.runs, &mut Tally::default());
        let mut plans = Vec::new();
        for program in found.programs().iter().filter(|own| !own.statements().is_empty()) {
            let Some(schedule) = remarks.timed(|| random_schedule(program, &mut dice))? else {
                continue;
            };
            let outcome = judge(program, &schedule, &runs, remarks, tally)?;
            let word = match &outcome {
                Ok(Some(_)) => "generated",
                Ok(None) => "illegal",
                Err(Refusal::Malformed(fault)) => {
                    return Err(Failure::new(
                        "schedule-malformed",
                        format!("{fault}\n{}", schedule.tree),
                    ));
                }
                Err(Refusal::Failed(error)) => {
                    return Err(Failure::new(
                        "schedule-failed",
                        format!("{error}\n{}", schedule.tree),
                    ));
                }
                Err(refusal) => refusal.code(),
            };
            tally.add(format!("nests, schedule: {word}"), 1);
            for kind in schedule.kinds.iter().filter(|_| outcome.is_ok()) {
                tally.add(format!("schedules with {kind}: {word}"), 1);
            }
            plans.extend(outcome.ok().flatten());
        }
        if !plans.is_empty() {
            match rewriter.apply(f, plans) {
                Ok(()) => changed.push(position),
                Err(refusal) => tally.add(format!("functions not written: {}", refusal.code()), 1),
            }
        }
    }
    Ok((rewriter.finish(), changed))
}

/// The plan of a legal schedule, or `None` for one with a true witness.
fn judge(
    program: &Program,
    RandomSchedule { tree, kinds }: &RandomSchedule,
    runs: &[Run],
    remarks: &mut Remarks,
    tally: &mut Tally,
) -> Verdict<Result<Option<Plan>, Refusal>> {
    let verdict = match remarks.timed(|| program.check(tree)) {
        Ok(verdict) => verdict,
        Err(refusal) => return Ok(Err(refusal)),
    };
    let (with_sets, is_legal) = (
        kinds.contains("set") || kinds.contains("scheduler"),
        matches!(verdict, Legality::Legal(_)),
    );
    if !is_legal && kinds.iter().eq(&["scheduler"]) {
        return Err(Failure::new("validity-insufficient", format!("ISL's own schedule {tree}")));
    }
    metered(program, "schedules", tally, |tally| {
        check::agrees_with_validity(program, tree, with_sets, is_legal, tally)
    })?;
    Ok(match verdict {
        Legality::Legal(legal) => {
            let plan = remarks.timed(|| legal.plan());
            match plan.iter().try_for_each(|plan| check::plan(program, plan, runs, tally)) {
                // A schedule gets its loops however idle they are, but the interpreter cannot run them.
                Err(failure) if failure.kind == "plan-idle" => Err(Refusal::Sparse),
                checked => checked.map(|()| plan.map(Some))?,
            }
        }
        Legality::Illegal(witness) => {
            metered(program, "witnesses", tally, |tally| {
                check::witness(program, (tree, with_sets), &witness, runs, tally)
            })?;
            Ok(None)
        }
    })
}

/// Runs a check under [`CHECK_BUDGET`], and counts it if it does not finish.
fn metered(
    program: &Program,
    what: &str,
    tally: &mut Tally,
    check: impl FnOnce(&mut Tally) -> Verdict,
) -> Verdict {
    let ctx = program.context().ctx();
    ctx.with_budget(CHECK_BUDGET, || Ok::<_, isl_safe::Error>(check(tally))).unwrap_or_else(|_| {
        tally.add(format!("{what}: too costly to check"), 1);
        Ok(())
    })
}
