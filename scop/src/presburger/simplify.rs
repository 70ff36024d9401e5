//! Minima, floors and choices, with the cases removed that the facts rule out.

use std::cell::Cell;

use dashu_int::ops::BitTest;
use smallvec::SmallVec;

use super::vars::SMALL_DIVISOR_BITS;
use super::{Facts, Int, LinExpr, Vars, floor_div, prove};

/// Builds and compares expressions at the points where some facts hold. Under `i < n` it gives `i`
/// for `min(i, n)`, so what it returns may be wrong at any other point.
pub(crate) struct Simplifier<'a> {
    pub(super) vars: &'a mut Vars,
    facts: &'a Facts,
    used_facts: Option<&'a Cell<bool>>,
}

impl<'a> Simplifier<'a> {
    /// `used_facts` is set as soon as the facts are looked at. While it is not, every result holds
    /// at all points.
    pub fn new(vars: &'a mut Vars, facts: &'a Facts, used_facts: Option<&'a Cell<bool>>) -> Self {
        Self { vars, facts, used_facts }
    }

    /// The facts. No other way leads to them, so no use goes unnoticed.
    pub(super) fn facts(&self) -> &'a Facts {
        self.used_facts.inspect(|used| used.set(true));
        self.facts
    }

    /// One for the points at which `facts` hold, which extend its own.
    pub(super) fn under<'b>(&'b mut self, facts: &'b Facts) -> Simplifier<'b> {
        Simplifier::new(self.vars, facts, self.used_facts)
    }

    /// Whether the quick prover shows `goal >= 0`. False means only that it does not.
    pub fn is_known_nonneg(&self, goal: &LinExpr) -> bool {
        if self.vars.least(goal).is_some_and(|least| least >= Int::ZERO) {
            return true;
        }
        /// So many facts need no allocation.
        const FEW: usize = 16;
        goal.as_constant().is_none()
            && prove::follows(
                self.vars,
                &SmallVec::<[_; FEW]>::from_iter(self.facts().iter()),
                goal,
            )
    }

    /// The facts with `expr >= 0` for each of `exprs`, in the forms that suit the prover, and
    /// whether all that were added are plain sums.
    pub fn assuming(&mut self, exprs: &[LinExpr]) -> (Facts, bool) {
        let mut added = Vec::new();
        for expr in exprs {
            self.vars.expand(expr.clone(), &mut added);
            if added.last() != Some(expr) && !self.vars.is_plain(expr) {
                added.push(expr.clone());
            }
            added.extend(self.multiplied_out(expr));
        }
        let plain = added.iter().all(|fact| self.vars.is_plain(fact));
        (added.into_iter().fold(self.facts.clone(), Facts::and), plain)
    }

    /// `min(x, 0)`.
    pub fn min_zero(&mut self, x: &LinExpr) -> LinExpr {
        if self.is_known_nonneg(x) {
            LinExpr::default()
        } else if self.is_known_nonneg(&-x) {
            x.clone()
        } else {
            self.strided_min_zero(x).unwrap_or_else(|| self.vars.min_zero(x))
        }
    }

    pub fn min(&mut self, a: &LinExpr, b: &LinExpr) -> LinExpr {
        b + &self.min_zero(&(a - b))
    }

    pub fn max(&mut self, a: &LinExpr, b: &LinExpr) -> LinExpr {
        a - &self.min_zero(&(a - b))
    }

    /// `x` where `guard >= 0`, and otherwise 0.
    pub fn when(&mut self, guard: &LinExpr, x: &LinExpr) -> LinExpr {
        if x.is_zero() || self.is_known_nonneg(guard) {
            x.clone()
        } else if self.is_known_nonneg(&guard.complement()) {
            LinExpr::default()
        } else {
            self.strided_when(guard, x).unwrap_or_else(|| self.vars.when(guard, x))
        }
    }

    /// `floor(x / d)`, for a positive `d`.
    pub fn floor(&mut self, x: &LinExpr, d: &Int) -> LinExpr {
        let (whole, rest) = Vars::divide(x, d);
        if rest.as_constant().is_some() {
            return whole;
        }
        for quotient in [0, 1, -1] {
            let remainder = rest.clone() - d * quotient;
            if self.is_known_nonneg(&remainder)
                && self.is_known_nonneg(&(remainder.complement() + d.clone()))
            {
                return whole + quotient;
            }
        }
        // A sign bit is two cases, which ISL takes better than a huge denominator.
        if let ((Some(least), Some(most)), true) =
            (self.vars.interval(&rest), d.bit_len() > SMALL_DIVISOR_BITS)
        {
            let top = floor_div(&most, d);
            if floor_div(&least, d) + 1 == top {
                let upper = self.when(&(rest - &top * d), &LinExpr::number(1));
                return &whole + &upper + (top - 1);
            }
        }
        self.vars.floor(x, d)
    }

    /// `x` modulo a positive `d`, from 0.
    pub fn modulo(&mut self, x: &LinExpr, d: &Int) -> LinExpr {
        x.plus(&self.floor(x, d), &-d)
    }
}
