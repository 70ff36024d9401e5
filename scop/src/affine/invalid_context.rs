//! Parameter values that are assumed away. To take more than is needed is safe, and often leaves
//! a far simpler set.

use isl_safe::{BasicSet, DimType, Set, Space, Val};

use super::{DomainId, Evaluator, LinExpr, Outcome, VarKind, power, tidy};
use crate::limits::MEMORY_BITS;

/// An exception keeps its guard while its disjuncts times its parameters are at most this.
const MAX_EXACT_EXCEPTION: usize = 6;
/// More exceptions than this lose their guards: what they leave has a case for each way to fail one.
const MAX_GUARDED_EXCEPTIONS: usize = 4;

impl Evaluator<'_> {
    /// The parameters for which one of the affine `goals` is negative somewhere at `at`; `None` if
    /// that seems to be so whenever `at` is reached.
    pub fn exceptions(&mut self, at: DomainId, goals: &[LinExpr]) -> Outcome<Option<Vec<Set>>> {
        let mut sets = Vec::new();
        for goal in goals {
            if !self.is_known_nonneg(at, goal)
                && let Some(points) = self.counterexamples(at, goal)?
            {
                sets.push(self.exception(at, goal, points)?);
            }
        }
        if sets.is_empty() {
            return Ok(Some(sets));
        }
        let reached = self.points(at)?.params()?.remove_unknown_divs()?;
        let spared = sets.iter().cloned().try_fold(reached, Set::subtract)?;
        Ok((!self.isl.is_impossible(spared)?).then_some(sets))
    }

    /// Parameter values to assume away so that `goal >= 0` on a domain, given its `counterexamples`.
    /// Under an intricate guard it takes those that fail the guard too. Should that cost moderate
    /// values which are not to blame, it takes all the huge ones instead, or else just the guilty.
    fn exception(&mut self, at: DomainId, goal: &LinExpr, counterexamples: Set) -> Outcome<Set> {
        let exact = counterexamples.drop_unused_params()?;
        let mut coarse = exact.clone();
        if exact.n_basic_set()? * exact.dim(DimType::Param)? > MAX_EXACT_EXCEPTION {
            let (dims, wide) = (self.domains[at].dims, self.isl.wide);
            let unguarded =
                self.points(at)?.drop_constraints_not_involving_dims(DimType::Set, 0, dims)?;
            // A quotient means nothing without the guard on its divisor.
            let mut forms = Vec::new();
            for var in goal.vars() {
                if let VarKind::Quotient(_, divisor) = &self.isl.vars[var].kind {
                    forms.push(divisor.clone() - 1);
                }
            }
            forms.retain(|positive| self.is_known_nonneg(at, positive));
            forms.push(goal.complement());
            coarse = self.isl.constrain(tidy(unguarded)?, &forms, dims)?;
            self.isl.wide = wide;
        } else if !exact.involves_locals()? {
            return Ok(exact.params()?.remove_unknown_divs()?);
        }
        let coarse = coarse.params()?.remove_unknown_divs()?.drop_unused_params()?;
        let moderate = self.isl.moderate(exact.space()?)?;
        let mut spares = |set: &Set| {
            let within = set.clone().intersect_params(moderate.clone())?;
            self.isl.is_impossible(within)
        };
        if spares(&coarse)? || !spares(&exact)? {
            return Ok(coarse);
        }
        // 2^28 is huge for an `int`, but an array of that size fits in memory.
        let huge = moderate.complement()?;
        let mut in_memory = Set::universe(huge.space()?)?;
        let most = self.isl.val(&power(MEMORY_BITS))?;
        for at in 0..huge.dim(DimType::Param)? {
            in_memory = in_memory.lower_bound_si(DimType::Param, at, 0)?;
            in_memory = in_memory.upper_bound_val(DimType::Param, at, most.clone())?;
        }
        Ok(match huge.is_disjoint(&in_memory)? {
            true => huge,
            false => exact.params()?.remove_unknown_divs()?,
        })
    }

    /// Parameter values that lie in none of `exceptions`.
    pub fn outside(&mut self, exceptions: Vec<Set>) -> Outcome<Set> {
        let mut valid = Set::universe(Space::params_alloc(self.isl.ctx, 0)?)?;
        if exceptions.is_empty() {
            return Ok(valid);
        }
        let mut parts = Vec::new();
        for set in exceptions {
            parts.extend(set.basic_sets()?);
        }
        let many = parts.len() > MAX_GUARDED_EXCEPTIONS;
        let all = parts.into_iter().try_fold(Set::empty(valid.space()?)?, |all, part| {
            tidy(all.union(if many { unguarded(part)? } else { part }.into())?)
        })?;
        for part in tidy(self.isl.within_context(all)?)?.basic_sets()? {
            valid = tidy(valid.subtract(part.into())?)?;
        }
        if valid.n_basic_set()? > 1 {
            valid = tidy(self.isl.within_context(valid)?)?;
        }
        Ok(valid)
    }
}

/// Just the constraint of `part` that only huge parameters meet, if it has one.
fn unguarded(part: BasicSet) -> isl_safe::Result<BasicSet> {
    const HUGE: i32 = 1 << 28;
    let (ctx, plain) = (part.ctx(), part.clone().remove_divs()?);
    for constraint in plain.constraints()?.filter(|c| c.is_equality().is_ok_and(|equal| !equal)) {
        let mut weight = Val::zero(&ctx)?;
        for position in 0..plain.dim(DimType::Param)? {
            weight = weight.add(constraint.coefficient_val(DimType::Param, position)?.abs()?)?;
        }
        let reach = weight.mul(Val::int_from_si(&ctx, HUGE.into())?)?;
        if constraint.constant_val()?.add(reach)?.is_neg()? {
            return BasicSet::from_constraint(constraint)?.params();
        }
    }
    Ok(part)
}
