//! A choice between two values.

use super::domain::At;
use super::value::Term;
use super::{Condition, Constraints, Evaluator, Outcome, modelled};
use crate::presburger::LinExpr;

impl Evaluator<'_> {
    /// Arm 0 where `cond` holds and arm 1 where it fails. An arm that is never chosen need not be
    /// modelled.
    pub(super) fn choose_with(
        &mut self,
        cond: &Condition,
        at: At<'_>,
        mut arm: impl FnMut(&mut Self, usize) -> Outcome<Term>,
    ) -> Outcome<Term> {
        let sides = [&cond.holds, &cond.fails];
        if let Some(never) = sides.iter().position(|side| side.is_never()) {
            return arm(self, 1 - never);
        }
        let mut terms = Vec::new();
        for (index, side) in sides.into_iter().enumerate() {
            match modelled(arm(self, index))? {
                Ok(term) => terms.push(term),
                Err(cause) => {
                    let chosen = self.domains.restrict(at.rely(), side);
                    return if self.domains.is_empty(chosen)? {
                        arm(self, 1 - index)
                    } else {
                        Err(cause.into())
                    };
                }
            }
        }
        let (yes, no) = (&terms[0], &terms[1]);
        let expr = if yes.expr == no.expr {
            yes.expr.clone()
        } else if let Some(cause) = cond.inexact {
            return Err(cause.into());
        } else if cond.holds.set.is_some() && cond.fails.set.is_none() {
            &yes.expr + &self.only(&cond.fails, &(&no.expr - &yes.expr), at)?
        } else {
            &no.expr + &self.only(&cond.holds, &(&yes.expr - &no.expr), at)?
        };
        Ok(Term::new(expr, yes.signed && no.signed, yes.unsigned && no.unsigned))
    }

    /// `x` within `side`, and otherwise 0.
    fn only(&mut self, side: &Constraints, x: &LinExpr, at: At<'_>) -> Outcome<LinExpr> {
        let mut x = x.clone();
        if let Some(set) = &side.set {
            let dims = set.dim(isl_safe::DimType::Set)?;
            let inside = self.domains.isl().adopt(set.clone().indicator_function()?, dims)?;
            x = self.domains.vars_mut().when(&(inside - 1), &x);
        }
        Ok(side.nonneg.iter().fold(x, |x, guard| self.domains.on(&at).when(guard, &x)))
    }
}
