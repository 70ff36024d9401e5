//! Minima, floors and choices, with the cases removed that a domain rules out.

use dashu_int::ops::BitTest;

use super::linear::{Int, LinExpr, floor_div};
use super::value::Term;
use super::vars::Vars;
use super::{Condition, Constraints, DomainId, Evaluator, Outcome, known};

impl Evaluator<'_> {
    /// `min(x, 0)`.
    pub fn min_zero(&mut self, x: &LinExpr, at: DomainId) -> LinExpr {
        if self.is_known_nonneg(at, x) {
            LinExpr::default()
        } else if self.is_known_nonneg(at, &-x) {
            x.clone()
        } else {
            self.strided_min_zero(x, at).unwrap_or_else(|| self.isl.vars.min_zero(x))
        }
    }

    pub fn min(&mut self, a: &LinExpr, b: &LinExpr, at: DomainId) -> LinExpr {
        b + &self.min_zero(&(a - b), at)
    }

    pub fn max(&mut self, a: &LinExpr, b: &LinExpr, at: DomainId) -> LinExpr {
        a - &self.min_zero(&(a - b), at)
    }

    /// `x` where `guard >= 0`, and otherwise 0.
    pub fn when(&mut self, guard: &LinExpr, x: &LinExpr, at: DomainId) -> LinExpr {
        if x.is_zero() || self.is_known_nonneg(at, guard) {
            x.clone()
        } else if self.is_known_nonneg(at, &guard.complement()) {
            LinExpr::default()
        } else {
            self.strided_when(guard, x, at).unwrap_or_else(|| self.isl.vars.when(guard, x))
        }
    }

    /// `floor(x / d)`, for a positive `d`.
    pub fn floor(&mut self, x: &LinExpr, d: &Int, at: DomainId) -> LinExpr {
        let (whole, rest) = Vars::divide(x, d);
        if rest.as_constant().is_some() {
            return whole;
        }
        for quotient in [0, 1, -1] {
            let remainder = rest.clone() - d * quotient;
            if self.is_known_nonneg(at, &remainder)
                && self.is_known_nonneg(at, &(remainder.complement() + d.clone()))
            {
                return whole + quotient;
            }
        }
        // A sign bit is two cases, which ISL takes better than a huge denominator.
        if let ((Some(least), Some(most)), true) = (self.isl.vars.interval(&rest), d.bit_len() > 7)
        {
            let top = floor_div(&most, d);
            if floor_div(&least, d) + 1 == top {
                let upper = self.when(&(rest - &top * d), &LinExpr::number(1), at);
                return &whole + &upper + (top - 1);
            }
        }
        self.isl.vars.floor(x, d)
    }

    /// `x` modulo a positive `d`, from 0.
    pub fn modulo(&mut self, x: &LinExpr, d: &Int, at: DomainId) -> LinExpr {
        x.plus(&self.floor(x, d, at), &-d)
    }

    /// Arm 0 where `cond` holds and arm 1 where it fails. An arm that cannot be chosen may be
    /// unknown.
    pub(super) fn choose_with(
        &mut self,
        cond: &Condition,
        at: DomainId,
        mut arm: impl FnMut(&mut Self, usize) -> Outcome<Term>,
    ) -> Outcome<Term> {
        let sides = [&cond.holds, &cond.fails];
        if let Some(never) = sides.iter().position(|side| side.is_never()) {
            return arm(self, 1 - never);
        }
        let mut terms = Vec::new();
        for (index, side) in sides.into_iter().enumerate() {
            match known(arm(self, index))? {
                Ok(term) => terms.push(term),
                Err(cause) => {
                    self.memo.place_uses += 1;
                    let chosen = self.restrict(at, side);
                    return if self.is_empty(chosen)? {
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
        } else if cond.holds.rest.is_some() && cond.fails.rest.is_none() {
            &yes.expr + &self.only(&cond.fails, &(&no.expr - &yes.expr), at)?
        } else {
            &no.expr + &self.only(&cond.holds, &(&yes.expr - &no.expr), at)?
        };
        Ok(Term::new(expr, yes.signed && no.signed, yes.unsigned && no.unsigned))
    }

    /// `x` within `side`, and otherwise 0.
    fn only(&mut self, side: &Constraints, x: &LinExpr, at: DomainId) -> Outcome<LinExpr> {
        let mut x = x.clone();
        if let Some(rest) = &side.rest {
            let dims = rest.dim(isl_safe::DimType::Set)?;
            let inside = self.isl.adopt(rest.clone().indicator_function()?, dims)?;
            x = self.isl.vars.when(&(inside - 1), &x);
        }
        Ok(side.forms.iter().fold(x, |x, guard| self.when(guard, &x, at)))
    }
}
