//! The invalid context: parameter values that are assumed away. To take more than is needed is
//! safe, and often leaves a far simpler set.

use isl_safe::{BasicSet, DimType, Set, Space, Val};
use rustc_hash::FxHashSet;

use super::convex::values_of_parameters;
use super::{DomainId, Domains, convex_valid};
use crate::limits::MEMORY_BITS;
use crate::presburger::{
    LinExpr, MAX_COALESCED, VarKind, parameters_in, power, shared_constraints, tidy,
};
use crate::scev::Outcome;

/// The counterexamples to a goal keep the guards of their domain while their disjuncts times their
/// parameters are at most this.
const MAX_EXACT_SIZE: usize = 6;
/// With more disjuncts than this, the invalid context loses its guards. Its complement has a case
/// for each way to fail one guard in each disjunct.
const MAX_GUARDED_DISJUNCTS: usize = 4;
/// Rather than have more disjuncts than this, `valid` is [one conjunction](convex_valid).
const MAX_VALID_DISJUNCTS: usize = 24;
/// A parameter beyond this is huge: the bound of [`moderate`](crate::presburger::Symbols::moderate)
/// for an `int`.
pub(super) const HUGE: i32 = 1 << 28;

impl Domains<'_> {
    /// Sets of parameters that cover `{ p : exists x in at(p) : goal(p, x) < 0 }` for each of the
    /// affine `goals`; `None` if they leave no parameters for which `at` is reached.
    pub fn invalid_context(
        &mut self,
        at: DomainId,
        goals: &[LinExpr],
    ) -> Outcome<Option<Vec<Set>>> {
        let (mut sets, mut small_parts) = (Vec::new(), Some(Vec::new()));
        for goal in goals {
            if self.on(&at).is_known_nonneg(goal) {
                continue;
            }
            let small = self.small_counterexamples(at, goal)?;
            if small.as_ref().is_some_and(Vec::is_empty) {
                continue;
            }
            if let Some(points) = small
                && let parameters = parameters_in(&points)
                && points.len() * parameters.count_ones() as usize <= MAX_EXACT_SIZE
                && let Ok(values) = values_of_parameters(&points)
            {
                small_parts.iter_mut().for_each(|all| all.extend_from_slice(&values));
                sets.push(self.symbols.set(values, parameters, None)?);
            } else if let Some(points) = self.counterexamples(at, goal)? {
                small_parts = None;
                sets.push(self.covering(at, goal, points)?);
            }
        }
        if sets.is_empty() {
            return Ok(Some(sets));
        }
        if let Some(invalid) = small_parts
            && let Some(points) = self.any_pieces(at)?
            && let Ok(is_spared) = self.is_spared(&points, &invalid)
        {
            return Ok(is_spared.then_some(sets));
        }
        let reached = self.points(at)?.params()?.remove_unknown_divs()?;
        let spared = sets.iter().cloned().try_fold(reached, Set::subtract)?;
        Ok((!self.is_impossible(spared)?).then_some(sets))
    }

    /// `{ p : at(p) is not empty, and some of nonneg(p) is negative }`, for functions of the
    /// parameters; `None` if that leaves no parameters for which `at` is reached.
    pub fn reached_unless(&mut self, at: DomainId, nonneg: &[LinExpr]) -> Outcome<Option<Set>> {
        let all = self.universe(0)?;
        let holds = self.isl_for_query().constrain(all, nonneg, 0)?.params()?;
        let mut reached = tidy(self.points(at)?.params()?.remove_divs()?)?;
        if self.is_impossible(reached.clone().intersect(holds.clone())?)? {
            return Ok(self.is_impossible(reached.clone())?.then_some(reached));
        }
        if reached.n_basic_set()? > MAX_GUARDED_DISJUNCTS {
            reached = shared_constraints(reached)?;
        }
        Ok(Some(reached.subtract(holds)?.drop_unused_params()?))
    }

    /// Parameter values to assume away so that `goal >= 0` on a domain, given its
    /// `counterexamples`.
    ///
    /// Under an intricate guard it takes those that fail the guard too: `n = 2^31 - 1` rather than
    /// `n = 2^31 - 1 and (m > 0 or p > 3)`. Should that cost moderate values which are not to
    /// blame, it takes all the huge ones instead, or else exactly the parameters of the
    /// counterexamples.
    fn covering(&mut self, at: DomainId, goal: &LinExpr, counterexamples: Set) -> Outcome<Set> {
        let exact = counterexamples.drop_unused_params()?;
        let mut coarse = exact.clone();
        let intricate = exact.n_basic_set()? * exact.dim(DimType::Param)? > MAX_EXACT_SIZE;
        if intricate && !self.depends_on_sign_of_stride(goal) {
            let dims = self[at].dims;
            let unguarded =
                self.points(at)?.drop_constraints_not_involving_dims(DimType::Set, 0, dims)?;
            // A quotient means nothing without the guard on its divisor.
            let mut nonneg = Vec::new();
            for var in goal.vars() {
                if let VarKind::Quotient(_, divisor) = &self.vars()[var].kind {
                    nonneg.push(divisor.clone() - 1);
                }
            }
            nonneg.retain(|positive| self.on(&at).is_known_nonneg(positive));
            nonneg.push(goal.complement());
            coarse = self.isl_for_query().constrain(tidy(unguarded)?, &nonneg, dims)?;
        } else if !exact.involves_locals()? {
            return Ok(exact.params()?.remove_unknown_divs()?);
        }
        let coarse = coarse.params()?.remove_unknown_divs()?.drop_unused_params()?;
        let moderate = self.symbols().moderate(exact.space()?)?;
        let spares = |set: &Set| {
            let within = set.clone().intersect_params(moderate.clone())?;
            self.is_impossible(within)
        };
        if spares(&coarse)? || !spares(&exact)? {
            return Ok(coarse);
        }
        // 2^28 is huge for an `int`, but an array of that size fits in memory.
        let huge = moderate.complement()?;
        let mut in_memory = Set::universe(huge.space()?)?;
        let most = self.symbols().val(&power(MEMORY_BITS))?;
        for at in 0..huge.dim(DimType::Param)? {
            in_memory = in_memory.lower_bound_si(DimType::Param, at, 0)?;
            in_memory = in_memory.upper_bound_val(DimType::Param, at, most.clone())?;
        }
        Ok(match huge.is_disjoint(&in_memory)? {
            true => huge,
            false => exact.params()?.remove_unknown_divs()?,
        })
    }

    /// Whether `goal` has a case for each sign of a stride. A loop that stands still has no bound,
    /// so without its guard `s = 0`, every other stride would seem to wrap.
    fn depends_on_sign_of_stride(&self, goal: &LinExpr) -> bool {
        let vars = self.vars();
        let is_quotient = |var| matches!(vars[var].kind, VarKind::Quotient(..));
        goal.vars().any(|var| match &vars[var].kind {
            VarKind::When { guard, x } => vars.level(guard) == 0 && x.vars().any(is_quotient),
            _ => false,
        })
    }

    /// A set of parameters that meets none of `invalid` within the context.
    pub fn valid_context(&mut self, invalid: Vec<Set>) -> Outcome<Set> {
        // Accesses with one subscript have one set, and its repeats add nothing to the union.
        let mut seen = FxHashSet::default();
        let distinct = Vec::from_iter(invalid.iter().filter(|set| seen.insert(set.as_raw())));
        let count = invalid.iter().map(Set::n_basic_set).sum::<isl_safe::Result<usize>>()?;
        if count <= MAX_COALESCED
            && let Some(valid) =
                self.small_valid_context(&distinct, count <= MAX_GUARDED_DISJUNCTS)?
        {
            return Ok(valid);
        }
        self.general_valid_context(&distinct, count)
    }

    /// The same by ISL, for sets that have `count` disjuncts with their repeats.
    pub(super) fn general_valid_context(&self, invalid: &[&Set], count: usize) -> Outcome<Set> {
        let (mut parts, many) = (Vec::new(), count > MAX_GUARDED_DISJUNCTS);
        for set in invalid {
            parts.extend(set.basic_sets()?);
        }
        if count > MAX_COALESCED {
            return self.convex_context(parts);
        }
        let mut valid = Set::universe(Space::params_alloc(self.symbols().ctx(), 0)?)?;
        let all = parts.iter().cloned().try_fold(Set::empty(valid.space()?)?, |all, part| {
            tidy(all.union(if many { unguarded(part)? } else { part }.into())?)
        })?;
        for part in tidy(self.gist_context(all)?)?.basic_sets()? {
            valid = tidy(valid.subtract(part.into())?)?;
            if valid.n_basic_set()? > MAX_VALID_DISJUNCTS {
                return self.convex_context(parts);
            }
        }
        if valid.n_basic_set()? > 1 {
            valid = tidy(self.gist_context(valid)?)?;
        }
        Ok(valid)
    }

    /// The same as one conjunction, which leaves out more.
    fn convex_context(&self, invalid: Vec<BasicSet>) -> Outcome<Set> {
        let invalid = invalid.into_iter().map(unguarded).collect::<isl_safe::Result<Vec<_>>>()?;
        let none = Space::params_alloc(self.symbols().ctx(), 0)?;
        let space = invalid.iter().try_fold(none, |all, part| all.align_params(part.space()?))?;
        let context = self.context(space.clone())?.align_params(space)?.simple_hull()?;
        Ok(convex_valid::avoiding(invalid, context)?)
    }
}

/// Just the constraint of `part` that only huge parameters meet, if it has one.
fn unguarded(part: BasicSet) -> isl_safe::Result<BasicSet> {
    let (ctx, plain) = (part.ctx(), part.clone().remove_divs()?);
    for constraint in plain.constraints()? {
        if constraint.is_equality()? {
            continue;
        }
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
