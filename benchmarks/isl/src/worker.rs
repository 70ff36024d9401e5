//! The workloads through isl-safe.

use anyhow::{Result, bail};
use isl_safe::{
    AstBuild, Context, DimType, Error, ErrorKind, Map, Schedule, ScheduleAlgorithm,
    ScheduleConstraints, Set, UnionAccessInfo, UnionMap,
};

use crate::cases::{Case, Sets, Task};
use crate::serve::{Outcome, Timer};

/// Runs a case without a budget, under which ISL would also work out the price of each step.
pub fn time(case: &Case, timer: &mut Timer) -> Result<Outcome> {
    Ok(Outcome { printed: perform(&Context::new(), &case.task, timer)?, operations: None })
}

pub fn count(case: &Case, timer: &mut Timer) -> Result<Outcome> {
    let ctx = Context::new();
    let counted = ctx.with_budget(case.budget, || -> Result<_> {
        Ok((perform(&ctx, &case.task, timer)?, ctx.budget_left()))
    });
    let ran_out = |error: &anyhow::Error| {
        error.downcast_ref::<Error>().is_some_and(|error| error.kind() == ErrorKind::Budget)
    };
    let (printed, left) = match counted {
        Err(error) if ran_out(&error) => ("out of budget".to_owned(), Some(0)),
        other => other?,
    };
    Ok(Outcome { printed, operations: left.map(|left| case.budget - left) })
}

fn perform(ctx: &Context, task: &Task, timer: &mut Timer) -> Result<String> {
    Ok(match task {
        Task::Schedule { constraints, options } => {
            options.iter().try_for_each(|(name, value)| set_option(ctx, name, value))?;
            let constraints = ScheduleConstraints::parse(ctx, constraints)?;
            timer.time(|| constraints.clone().compute_schedule())?.to_str()?
        }
        Task::Ast { schedule } => {
            let (schedule, build) = (Schedule::parse(ctx, schedule)?, AstBuild::new(ctx));
            timer.time(|| build.node_from_schedule(schedule.clone()))?.to_c_str()?
        }
        Task::Flow { parts } => {
            let accesses = accesses(ctx, parts)?;
            timer.time(|| accesses.clone().compute_flow())?.to_str()?
        }
        Task::Sets(sets) => {
            let operands = Operands::parse(ctx, sets)?;
            let (answers, shadow, first) = timer.time(|| operands.operate())?;
            format!("{answers:?} {} {}", shadow.to_str()?, first.to_str()?)
        }
    })
}

fn set_option(ctx: &Context, name: &str, value: &str) -> Result<()> {
    Ok(match (name, value) {
        ("schedule-algorithm", "feautrier") => {
            ctx.set_schedule_algorithm(ScheduleAlgorithm::Feautrier)
        }
        ("schedule-max-coefficient", _) => ctx.set_schedule_max_coefficient(value.parse()?),
        ("schedule-max-constant-term", _) => ctx.set_schedule_max_constant_term(value.parse()?),
        ("schedule-maximize-coincidence", _) => ctx.set_schedule_maximize_coincidence(value == "1"),
        ("schedule-outer-coincidence", _) => ctx.set_schedule_outer_coincidence(value == "1"),
        ("schedule-whole-component", _) => ctx.set_schedule_whole_component(value == "1"),
        _ => bail!("unknown option {name}={value}"),
    }?)
}

fn accesses(ctx: &Context, parts: &[(String, String)]) -> Result<UnionAccessInfo> {
    let [(_, sink), rest @ ..] = parts else { bail!("no sink") };
    let mut info = UnionAccessInfo::from_sink(UnionMap::parse(ctx, sink)?)?;
    for (key, text) in rest {
        info = match key.as_str() {
            "must_source" => info.set_must_source(UnionMap::parse(ctx, text)?),
            "may_source" => info.set_may_source(UnionMap::parse(ctx, text)?),
            "kill" => info.set_kill(UnionMap::parse(ctx, text)?),
            "schedule_map" => info.set_schedule_map(UnionMap::parse(ctx, text)?),
            "schedule" => info.set_schedule(Schedule::parse(ctx, text)?),
            _ => bail!("unknown key {key}"),
        }?;
    }
    Ok(info)
}

pub struct Operands {
    pub a: Set,
    pub b: Set,
    pub context: Set,
    pub map: Map,
}

impl Operands {
    pub fn parse(ctx: &Context, sets: &Sets) -> isl_safe::Result<Self> {
        Ok(Self {
            a: Set::parse(ctx, &sets.a)?,
            b: Set::parse(ctx, &sets.b)?,
            context: Set::parse(ctx, sets.context)?,
            map: Map::parse(ctx, sets.map)?,
        })
    }

    pub fn operate(&self) -> isl_safe::Result<([bool; 2], Set, Set)> {
        let both = self.a.clone().intersect(self.b.clone())?;
        let rest = self.a.clone().subtract(self.b.clone())?;
        let answers = [both.is_subset(&self.a)?, rest.is_empty()?];
        let image = both.clone().union(rest)?.coalesce()?.apply(self.map.clone())?;
        let shadow = image.gist(self.context.clone())?.project_out(DimType::Out, 1, 1)?;
        Ok((answers, shadow, both.lexmin()?))
    }
}
