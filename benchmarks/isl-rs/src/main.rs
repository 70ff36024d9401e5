//! The workloads of isl-benchmarks through isl-rs, call for call as in its `worker.rs`.

#[allow(dead_code, reason = "only the driver needs some of it")]
#[path = "../../isl/src/cases.rs"]
mod cases;
#[path = "../../isl/src/serve.rs"]
mod serve;

use std::env;
use std::path::Path;

use anyhow::{Context as _, Result, bail, ensure};
use isl_rs::{
    ASTNode, Context, DimType, Map, Options, Schedule, ScheduleConstraints, Set, UnionAccessInfo,
    UnionMap,
};

use crate::cases::{Case, Task};
use crate::serve::{Outcome, Timer};

// isl-rs does not wrap the AST generator, but its library contains it.
unsafe extern "C" {
    fn isl_ast_build_alloc(ctx: usize) -> usize;
    fn isl_ast_build_node_from_schedule(build: usize, schedule: usize) -> usize;
    fn isl_ast_build_free(build: usize) -> usize;
}

fn main() -> Result<()> {
    let inputs = env::args_os().nth(2).context("usage: isl-rs-worker worker TEST_INPUTS")?;
    serve::serve(Path::new(&inputs), run)
}

fn run(case: &Case, timer: &mut Timer) -> Result<Outcome> {
    let ctx = &Context::alloc();
    let printed = match &case.task {
        Task::Schedule { constraints, options } => {
            options.iter().try_for_each(|(name, value)| set_option(ctx, name, value))?;
            let constraints = ScheduleConstraints::read_from_str(ctx, constraints)?;
            timer.time(|| constraints.copy()?.compute_schedule())?.to_str()?.to_owned()
        }
        Task::Ast { schedule } => ast(ctx, &Schedule::read_from_str(ctx, schedule)?, timer)?,
        Task::Flow { parts } => {
            let accesses = accesses(ctx, parts)?;
            timer.time(|| accesses.copy()?.compute_flow())?.to_str()?.to_owned()
        }
        Task::Sets(sets) => {
            let (a, b) = (Set::read_from_str(ctx, &sets.a)?, Set::read_from_str(ctx, &sets.b)?);
            let context = Set::read_from_str(ctx, sets.context)?;
            let map = Map::read_from_str(ctx, sets.map)?;
            let (answers, shadow, first) = timer.time(|| -> Result<_> {
                let both = a.copy()?.intersect(b.copy()?)?;
                let rest = a.copy()?.subtract(b.copy()?)?;
                let answers = [both.is_subset(&a)?, rest.is_empty()?];
                let image = both.copy()?.union(rest)?.coalesce()?.apply(map.copy()?)?;
                let shadow = image.gist(context.copy()?)?.project_out(DimType::Out, 1, 1)?;
                Ok((answers, shadow, both.lexmin()?))
            })?;
            format!("{answers:?} {} {}", shadow.to_str()?, first.to_str()?)
        }
    };
    Ok(Outcome { printed, operations: None })
}

fn ast(ctx: &Context, schedule: &Schedule, timer: &mut Timer) -> Result<String> {
    // SAFETY: the context is alive.
    let build = unsafe { isl_ast_build_alloc(ctx.ptr) };
    let tree = timer.time(|| {
        let mut copy = schedule.copy()?;
        copy.should_free_on_drop = false;
        // SAFETY: the build is alive, and the call takes the copy, which no longer frees itself.
        let ptr = unsafe { isl_ast_build_node_from_schedule(build, copy.ptr) };
        ensure!(ptr != 0, "AST generation failed");
        Ok(ASTNode { ptr, should_free_on_drop: true })
    });
    // SAFETY: nothing uses the build after this.
    unsafe { isl_ast_build_free(build) };
    Ok(tree?.to_C_str()?.to_owned())
}

fn set_option(ctx: &Context, name: &str, value: &str) -> Result<()> {
    const FEAUTRIER: i32 = 1;
    let set = match name {
        "schedule-algorithm" => Options::set_schedule_algorithm,
        "schedule-max-coefficient" => Options::set_schedule_max_coefficient,
        "schedule-max-constant-term" => Options::set_schedule_max_constant_term,
        "schedule-maximize-coincidence" => Options::set_schedule_maximize_coincidence,
        "schedule-outer-coincidence" => Options::set_schedule_outer_coincidence,
        "schedule-whole-component" => Options::set_schedule_whole_component,
        _ => bail!("unknown option {name}"),
    };
    set(ctx, if value == "feautrier" { FEAUTRIER } else { value.parse()? })?;
    Ok(())
}

fn accesses(ctx: &Context, parts: &[(String, String)]) -> Result<UnionAccessInfo> {
    let [(_, sink), rest @ ..] = parts else { bail!("no sink") };
    let mut info = UnionAccessInfo::from_sink(UnionMap::read_from_str(ctx, sink)?)?;
    for (key, text) in rest {
        info = match key.as_str() {
            "must_source" => info.set_must_source(UnionMap::read_from_str(ctx, text)?),
            "may_source" => info.set_may_source(UnionMap::read_from_str(ctx, text)?),
            "kill" => info.set_kill(UnionMap::read_from_str(ctx, text)?),
            "schedule_map" => info.set_schedule_map(UnionMap::read_from_str(ctx, text)?),
            "schedule" => info.set_schedule(Schedule::read_from_str(ctx, text)?),
            _ => bail!("unknown key {key}"),
        }?;
    }
    Ok(info)
}
