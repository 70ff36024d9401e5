//! The optimiser: survey, model, search, plan and build, for each nest of a function.

use std::borrow::Cow;

use isl_safe::Context;

use super::changes::{changes, has_threads};
use super::survey::Survey;
use super::{Account, Change, Decision};
use crate::codegen::Plan;
use crate::codegen::tuned::{self, Obstacle};
use crate::ir::cfg::LoopForest;
use crate::ir::{Block, Function};
use crate::program::access::Location;
use crate::program::{Choice, Next, Program, Refusal, explore, request_budget};
use crate::schedule::arrangement::Tree;
use crate::schedule::cost::Model;
use crate::schedule::search::Search;
use crate::schedule::{Tuning, interchange};
use crate::{Error, Options};

/// What new code has to gain by the cost model, which is no more exact than that.
const MIN_GAIN: f64 = 1.15;

/// Schedules the loop nests of `f` for a processor, and gives each plan to `build`. Returns what became
/// of each nest, in reverse postorder. Where nests are left alone, their parts may be tried.
///
/// The plans have [`Node::Hinted`](crate::codegen::Node::Hinted), which a front end may build plainly.
/// Searching and planning share one budget for each program: 16 times [`Options::budget`]. Arrays that
/// may overlap are best modelled under [`Overlap::Assume`](crate::Overlap::Assume).
///
/// # Errors
///
/// Only if the caller cancels the work, or has set a budget around it that runs out.
pub fn optimize(
    ctx: &Context,
    f: &Function,
    options: &Options,
    tuning: &Tuning,
    mut build: impl FnMut(Plan) -> Result<(), Refusal>,
) -> Result<Vec<Account>, Error> {
    let forest = LoopForest::new(f);
    let survey = Survey::new(f, &forest, tuning);
    let skipped = &survey.skipped;
    let (mut accounts, mut settled) = (Vec::<Account>::new(), Vec::<Block>::new());
    if skipped.len() < forest.loops().len() {
        let f =
            if tuning.reassociation() { Cow::Owned(f.reassociated()) } else { Cow::Borrowed(f) };
        explore(
            ctx,
            &f,
            options,
            &Choice {
                is_wanted: &|header| !skipped.contains_key(&header),
                may_join: Some(&|a, b| survey.may_fuse(a, b)),
            },
            &mut |headers, program| {
                let mut is_vague = true;
                let decision = ctx.with_budget(request_budget(options.budget()), || {
                    let program = program?.narrowed()?;
                    is_vague = has_vague_parts(&program);
                    decide(&program, tuning, headers.len() > 1, &mut build)
                });
                let decision =
                    decision.or_else(|why| why.unless_interrupted(ctx).map(Decision::Refused))?;
                let is_done = match decision {
                    Decision::Rewritten { .. } => true,
                    Decision::Kept { .. } => !is_vague && headers.len() == 1,
                    _ => false,
                };
                if is_done || headers.len() == 1 {
                    accounts.push(Account { headers: headers.to_vec(), decision });
                }
                settled.extend(headers.iter().filter(|_| is_done));
                Ok(if is_done { Next::Done } else { Next::Parts })
            },
        )?;
    }
    for (&header, &why) in skipped {
        if !settled.iter().any(|&outer| forest.contains(outer, header)) {
            accounts.push(Account::skipped(header, why));
        }
    }
    accounts.sort_by_key(|own| f.cfg().rank(own.headers[0]));
    Ok(accounts)
}

/// Whether a nest inside could have a better model of its own, in which more values are parameters.
fn has_vague_parts(program: &Program) -> bool {
    let (original, mut accesses) = (&program.original, program.accesses().map(|own| &own.1.origin));
    !original.scop().loops().iter().all(|own| original.subregions.is_head(own.header()))
        || accesses.any(|own| own.location == Location::Memory || !own.exact)
}

/// Whether some loop has statements of several nests.
fn fuses(model: &Model, tree: &Tree) -> bool {
    let nest = |statement: &usize| model.profiles[*statement].loops.first();
    tree.any(&|part| {
        let statements = part.statements();
        let mut nests = statements.iter().filter_map(nest);
        matches!(part, Tree::Loop(..))
            && nests.next().is_some_and(|first| nests.any(|own| own != first))
    })
}

/// A group of nests is kept unless some are fused. Each is then tried alone, with tests of its own.
fn decide(
    program: &Program,
    tuning: &Tuning,
    is_group: bool,
    build: &mut impl FnMut(Plan) -> Result<(), Refusal>,
) -> Result<Decision, Refusal> {
    if program.statements().iter().all(|own| own.loops().is_empty()) {
        return Ok(Decision::Kept { gain: 1.0 });
    }
    let model =
        Model::new(program, &interchange::axes(&program.original.region)?, tuning.target())?;
    let search = Search::new(program, &model, tuning)?;
    loop {
        let (tree, gain) = search.run()?;
        let wants_threads =
            tree.any(&|part| matches!(part, Tree::Threads(..) | Tree::Wavefront(..)));
        let gains = gain >= MIN_GAIN || !tuning.thresholds() || tuning.tile().is_some();
        if !(gains || wants_threads) || (is_group && !fuses(&model, &tree)) {
            return Ok(Decision::Kept { gain });
        }
        let threshold =
            if tuning.thresholds() { search.threshold(&tree, gain) } else { Vec::new() };
        let plan = match tuned::plan(program, &model, &tree, &threshold, tuning.reassociation()) {
            Ok(plan) => plan,
            Err(Obstacle::Refused(refusal)) => return Err(refusal),
            Err(Obstacle::Jam(jam)) => {
                log::debug!("{}: dependences rule a register tile out", program.function().name());
                search.forbid(jam);
                continue;
            }
        };
        if !gains && !has_threads(plan.root()) {
            return Ok(Decision::Kept { gain });
        }
        let (mut changes, tests) = (changes(&model, &tree, plan.root()), plan.tests().to_vec());
        let has_sums = model.profiles.iter().any(|own| !own.sums.is_empty());
        changes.extend((tuning.reassociation() && has_sums).then_some(Change::Reassociated));
        let mut jammed = Vec::new();
        tree.walk(&mut |part| {
            jammed.extend(if let Tree::Jam(jam, _) = part { Some(jam.key) } else { None })
        });
        match build(plan) {
            // The front end may lack an operation on vectors.
            Err(why) if !jammed.is_empty() => {
                log::debug!("{}: no register tiles, since {why}", program.function().name());
                jammed.into_iter().for_each(|own| search.forbid(own))
            }
            built => return built.map(|()| Decision::Rewritten { changes, gain, tests }),
        }
    }
}
