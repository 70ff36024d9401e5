//! Which branches to a panic are never taken.

use isl_safe::Context;
use rustc_hash::{FxHashMap, FxHashSet};

use super::detect::analyze_all;
use super::session::Session;
use super::{Analysis, Error, Options, Panics, ParameterSource, Scop};
use crate::ir::cfg::{Edge, LoopForest};
use crate::ir::{Block, Function, Terminator};
use crate::rejection::Reason;

/// A block that can reach more panics than this counts as ordinary code, so that a long function
/// which ends in `exit` takes linear time.
const MAX_PANICS: usize = 64;

/// An edge after which the function can only panic or abort: the failing side of a bounds check, a
/// check for overflow or an assertion.
#[derive(Clone, Debug)]
pub struct Check {
    edge: Edge,
    panics: Vec<Block>,
    never_fails: bool,
}

impl Check {
    /// The edge that is taken if it fails.
    pub fn edge(&self) -> Edge {
        self.edge
    }

    /// Whether no run takes that edge. `false` means only that this was not proved.
    pub fn never_fails(&self) -> bool {
        self.never_fails
    }

    /// The blocks after the edge whose last instruction does not return.
    pub fn panics(&self) -> &[Block] {
        &self.panics
    }
}

/// Every check of a function, and whether it can be removed. Proofs are tried only for those that
/// lie in a loop.
///
/// A proof has [the model's premises](crate::Scop) and assumes nothing more: other checks may fail,
/// values may wrap, and arrays may overlap. Of the options, only the budget matters.
///
/// # Errors
///
/// As [`analyze`](crate::analyze).
pub fn checks(ctx: &Context, function: &Function, options: &Options) -> Result<Vec<Check>, Error> {
    let mut checks = list(function);
    if checks.is_empty() {
        return Ok(checks);
    }
    let forest = LoopForest::new(function);
    let is_open = |own: &Check| !own.never_fails && forest.around(own.edge.source()).is_some();
    let plain = Options::default().with_budget(options.budget).with_accesses(false);
    // First each check is modelled, so that one that can fail costs the others nothing. If there are
    // products, all are then assumed to pass, which proves them where that rules out no run.
    for panics in [Panics::Model, Panics::Assume] {
        if !checks.iter().any(is_open) {
            break;
        }
        let options = plain.clone().with_panics(panics);
        let mut session = Session::new(ctx, function, &forest, &options);
        session.proves_checks = true;
        let analysis = analyze_all(&session)?;
        let dead = dead_edges(ctx, &analysis, options.budget)?;
        checks.iter_mut().for_each(|own| own.never_fails |= dead.contains(&own.edge));
        let mut parameters = analysis.scops_and_outlines().flat_map(Scop::parameters);
        if analysis.rejected().iter().all(|own| own.reason() != Reason::NonAffine)
            && parameters.all(|own| matches!(own.source(), ParameterSource::Value { .. }))
        {
            break;
        }
    }
    Ok(checks)
}

/// The edges that are never taken in a region that has assumed no run away.
fn dead_edges(ctx: &Context, analysis: &Analysis, budget: u64) -> Result<FxHashSet<Edge>, Error> {
    let mut dead = FxHashSet::default();
    let lists_none =
        |own: &&Scop| own.assumed_apart().is_empty() && own.assumed_checks().is_empty();
    for scop in analysis.scops_and_outlines().filter(lists_none) {
        match ctx.with_budget(budget, || scop.context().is_subset(scop.valid())) {
            Ok(true) => dead.extend(scop.loops().iter().flat_map(|own| &own.dead_exits)),
            Err(error)
                if error.kind() == isl_safe::ErrorKind::Cancelled
                    || ctx.budget_left() == Some(0) =>
            {
                return Err(error.into());
            }
            _ => {}
        }
    }
    Ok(dead)
}

fn list(f: &Function) -> Vec<Check> {
    // A call that unwinds does not come back to its caller's loops either.
    let next = |block| match f.terminator(block) {
        Terminator::Invoke(targets) => &targets[..1],
        other => other.targets(),
    };
    // For each block from which every path ends in `unreachable`, the calls before that.
    let mut doomed = FxHashMap::<Block, Vec<Block>>::default();
    for &block in f.cfg().order().iter().rev() {
        let after = next(block).iter().map(|target| doomed.get(&target.block()).cloned());
        let Some(after) = after.collect::<Option<Vec<_>>>() else { continue };
        if after.is_empty() && *f.terminator(block) != Terminator::Unreachable {
            continue;
        }
        let mut panics = after.concat();
        panics.sort_unstable();
        panics.dedup();
        if panics.is_empty() && !f.instructions(block).is_empty() {
            panics.push(block);
        }
        if panics.len() <= MAX_PANICS {
            doomed.insert(block, panics);
        }
    }
    let mut checks = Vec::new();
    for &block in f.cfg().order().iter().filter(|block| !doomed.contains_key(block)) {
        for (position, target) in next(block).iter().enumerate() {
            if let Some(panics) = doomed.get(&target.block()).filter(|own| !own.is_empty()) {
                let (edge, panics) = (Edge::new(block, position), panics.clone());
                checks.push(Check { edge, panics, never_fails: false });
            }
        }
    }
    checks
}
