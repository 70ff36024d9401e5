//! The patch's domains for a nest that has been walked, and how they differ from what runs.

use isl_safe::Set;
use rustc_hash::FxHashMap;

use crate::ir::{Block, Op, Value};
use crate::model::walk::EdgeConditions;
use crate::presburger::{LinExpr, VarKind, Vars, tidy, widen};
use crate::rejection::Reason;
use crate::scev::{DomainId, Evaluator, Last, Outcome, Reading};

/// Each block's set: the bounds of the loops around it, within the conditions of the branches
/// that lead to it. A branch that leaves a loop adds no condition.
pub(in crate::model) fn of_nest(
    ev: &mut Evaluator<'_>,
    blocks: &[Block],
    conditions: &EdgeConditions,
) -> Outcome<FxHashMap<Block, Set>> {
    let (f, forest, nest) = (ev.f, ev.info.forest, blocks[0]);
    let [mut bounds, mut guards, mut entries, mut domains] = [(); 4].map(|()| FxHashMap::default());
    for &block in blocks {
        let dims = ev.domains[ev.control[block]].dims;
        let scope = ev.invariance.scope_of(block).unwrap_or(nest);
        let parent = ev.info.parent_loop(block);
        let mut guard = None;
        if block == nest {
            guard = Some(ev.domains.points(ev.control.finished(nest)?.entry)?);
        }
        for edge in ev.info.entering_edges(block).into_iter().filter(|_| block != nest) {
            let level = if block == scope { parent } else { Some(scope) };
            let source = ev.info.forest.node_of(level, edge.source());
            let exits = |header| f.successors(source).any(|to| !forest.contains(header, to));
            let way: Set = if Some(source) != level && entries.contains_key(&source) {
                Set::clone(&entries[&source])
            } else if level.is_some_and(exits) {
                Set::clone(&guards[&source])
            } else {
                let dims = dims - usize::from(block == scope);
                conditions[&edge].apply(
                    &mut ev.domains.isl(),
                    Set::clone(&guards[&source]),
                    dims,
                )?
            };
            guard = Some(guard.into_iter().try_fold(way, Set::union)?);
        }
        let guard = tidy(guard.ok_or(Reason::Irreducible.at_loop(block))?)?;
        if block == scope {
            let outer = match parent.filter(|_| block != nest) {
                Some(parent) => Set::clone(&bounds[&parent]),
                None => ev.domains.universe(0)?,
            };
            bounds.insert(block, bounded(ev, nest, block, widen(outer, dims)?, dims)?);
            entries.insert(block, guard.clone());
        }
        let guard = widen(guard, dims)?;
        domains.insert(block, tidy(bounds[&scope].clone().intersect(guard.clone())?)?);
        guards.insert(block, guard);
    }
    Ok(domains)
}

/// `outer` with a loop's counter bounded: by its closed-form count, or else by the patch.
fn bounded(
    ev: &mut Evaluator<'_>,
    nest: Block,
    header: Block,
    outer: Set,
    dims: usize,
) -> Outcome<Set> {
    let counter = LinExpr::from(ev.domains.vars_mut().counter(dims - 1));
    let domain = ev.domains.isl().constrain(outer, std::slice::from_ref(&counter), dims)?;
    let count = ev.control.finished(header)?;
    let (inexact, not_affine) = (count.inexact, Reason::NonAffineCount.at_loop(header));
    if inexact.is_some_and(|cause| cause.reason == Reason::NonAffine) {
        return Err(not_affine.into());
    }
    if let (Some(Last::Expr(last)), true, None) = (count.last.clone(), count.closed_form, inexact) {
        if is_derived(ev.domains.vars(), &last) {
            return Err(not_affine.into());
        }
        return Ok(ev.domains.isl().constrain(domain, &[&last - &counter], dims)?);
    }
    let (exit, condition) = super::exit_test(ev.f, ev.info.forest, nest, header)?;
    inexact.map_or(Ok(()), Err)?;
    let leaves_first = exit.position() == 0;
    let stays = match *ev.f.op(condition) {
        Op::Compare(predicate, _, a, b) => {
            let at = ev.control[exit.source()];
            let mut operand = |value| {
                let expr = unwrapped(ev, value, predicate.is_signed(), at)?;
                if is_derived(ev.domains.vars(), &expr) || ev.domains.vars().level(&expr) > dims {
                    return Err(not_affine.into());
                }
                Outcome::Ok(ev.domains.isl().function(&expr, dims)?)
            };
            super::loop_condition_set(predicate, operand(a)?, operand(b)?, leaves_first)?
        }
        _ if (ev.f.constant(condition) == Some(0)) == leaves_first => domain.clone(),
        _ => Set::empty(domain.space()?)?,
    };
    Ok(tidy(super::add_loop_trip_count_to_domain(domain, dims - 1, stays)?)?)
}

/// A value as the patch sees it: in unbounded integers.
fn unwrapped(ev: &mut Evaluator<'_>, value: Value, signed: bool, at: DomainId) -> Outcome<LinExpr> {
    let low = ev.low(value, at)?.expr;
    if low.as_constant().is_none() {
        return Ok(low);
    }
    Ok(ev.term(value, Reading::exact(signed), at)?.expr)
}

/// Whether an expression has a product or a quotient of variables in it.
fn is_derived(vars: &Vars, expr: &LinExpr) -> bool {
    expr.vars().any(|var| match &vars[var].kind {
        VarKind::Product(_)
        | VarKind::Quotient(..)
        | VarKind::Remainder(..)
        | VarKind::Unknown(_) => true,
        VarKind::Floor(x, _) | VarKind::MinZero(x) => is_derived(vars, x),
        VarKind::When { guard, x } => is_derived(vars, guard) || is_derived(vars, x),
        _ => false,
    })
}

/// How the patch's sets differ from what runs.
pub(in crate::model) struct Errors {
    /// The parameters for which a set lacks an instance that runs. They have to be assumed away.
    pub too_small: Vec<Set>,
    /// The blocks whose set, for other parameters, has an instance that does not run.
    pub too_large: Vec<Block>,
}

/// Holds the `patched` sets of `blocks` against their domains, outside the `invalid` parameters.
pub(in crate::model) fn errors(
    ev: &mut Evaluator<'_>,
    blocks: &[Block],
    patched: &FxHashMap<Block, Set>,
    invalid: &[Set],
) -> Outcome<Errors> {
    let (mut too_small, mut extras) = (Vec::new(), Vec::new());
    for &block in blocks {
        let Some(patched) = patched.get(&block) else { continue };
        let runs = ev.domains.points(ev.control[block])?;
        let missing = runs.clone().subtract(patched.clone())?;
        if !ev.domains.is_impossible(missing.clone())? {
            too_small.push(tidy(missing.params()?)?);
        }
        extras.push((block, patched.clone().subtract(runs)?));
    }
    let mut too_large = Vec::new();
    for (block, extra) in extras {
        let extra =
            invalid.iter().chain(&too_small).cloned().try_fold(extra.params()?, Set::subtract)?;
        too_large.extend((!ev.domains.is_impossible(extra)?).then_some(block));
    }
    Ok(Errors { too_small, too_large })
}
