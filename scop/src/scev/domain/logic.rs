//! Conditions as sets, in three-valued logic.

use isl_safe::Set;

use super::{Domains, Where};
use crate::presburger::{Int, IslBuilder, LinExpr, tidy, widen};
use crate::rejection::Cause;
use crate::scev::Outcome;

/// `{ x in set : e(x) >= 0 for each e in nonneg }`. Conjunctions stay expressions, which the quick
/// prover can use; only a disjunction needs the set.
#[derive(Clone, Debug, Default)]
pub(crate) struct Constraints {
    pub nonneg: Vec<LinExpr>,
    pub set: Option<Set>,
}

impl Constraints {
    pub fn of(nonneg: LinExpr) -> Self {
        Self::all(vec![nonneg])
    }

    pub fn all(nonneg: Vec<LinExpr>) -> Self {
        Self { nonneg, set: None }
    }

    pub fn never() -> Self {
        Self::of(LinExpr::number(-1))
    }

    pub fn is_always(&self) -> bool {
        self.nonneg.is_empty() && self.set.is_none()
    }

    pub fn is_never(&self) -> bool {
        self.nonneg.iter().any(|expr| expr.as_constant().is_some_and(|c| *c < Int::ZERO))
    }

    /// The points of `set`, over `dims` counters, that meet the constraints.
    pub fn apply(&self, isl: &mut IslBuilder<'_>, set: Set, dims: usize) -> Outcome<Set> {
        let set = isl.constrain(set, &self.nonneg, dims)?;
        let Some(own) = &self.set else { return Ok(set) };
        Ok(set.intersect(widen(own.clone(), dims)?)?)
    }
}

/// Where a condition may hold and where it may fail. If it is exact, the two are complements. For
/// `i < n && a[i]` they are `i < n` and all points.
#[derive(Clone, Debug)]
pub(crate) struct Condition {
    pub holds: Constraints,
    pub fails: Constraints,
    pub inexact: Option<Cause>,
}

impl Condition {
    pub fn constant(holds: bool) -> Self {
        let cond =
            Self { holds: Constraints::default(), fails: Constraints::never(), inexact: None };
        if holds { cond } else { cond.not() }
    }

    pub fn unknown(cause: Cause) -> Self {
        Self { holds: Constraints::default(), fails: Constraints::default(), inexact: Some(cause) }
    }

    /// `expression >= 0`, for an affine expression.
    pub fn of(expr: LinExpr) -> Self {
        Self {
            fails: Constraints::of(expr.complement()),
            holds: Constraints::of(expr),
            inexact: None,
        }
    }

    pub fn not(self) -> Self {
        Self { holds: self.fails, fails: self.holds, inexact: self.inexact }
    }

    /// Itself if `positive`, and otherwise its negation.
    pub fn towards(self, positive: bool) -> Self {
        if positive { self } else { self.not() }
    }
}

impl Domains<'_> {
    pub fn and(&mut self, a: Condition, b: Condition, at: impl Where) -> Outcome<Condition> {
        if a.holds.is_never() || b.fails.is_never() {
            return Ok(a);
        }
        if b.holds.is_never() || a.fails.is_never() {
            return Ok(b);
        }
        let fails = self.either(a.fails, b.fails, at)?;
        Ok(Condition {
            holds: self.both(a.holds, b.holds, at)?,
            fails,
            inexact: a.inexact.or(b.inexact),
        })
    }

    pub fn or(&mut self, a: Condition, b: Condition, at: impl Where) -> Outcome<Condition> {
        Ok(self.and(a.not(), b.not(), at)?.not())
    }

    /// `yes` where `c` holds and `no` where it fails.
    pub fn pick(
        &mut self,
        c: Condition,
        yes: Condition,
        no: Condition,
        at: impl Where,
    ) -> Outcome<Condition> {
        for (c, constant, other) in [(&c, &yes, &no), (&c.clone().not(), &no, &yes)] {
            if c.fails.is_never() {
                return Ok(constant.clone());
            } else if constant.fails.is_never() {
                return self.or(c.clone(), other.clone(), at);
            } else if constant.holds.is_never() {
                return self.and(c.clone().not(), other.clone(), at);
            }
        }
        let mut side = |yes: Constraints, no: Constraints| {
            let yes = self.both(c.holds.clone(), yes, at)?;
            let no = self.both(c.fails.clone(), no, at)?;
            self.either(yes, no, at)
        };
        let (holds, fails) = (side(yes.holds, no.holds)?, side(yes.fails, no.fails)?);
        Ok(Condition { holds, fails, inexact: c.inexact.or(yes.inexact).or(no.inexact) })
    }

    /// The points that meet `a` and `b`.
    fn both(&mut self, mut a: Constraints, b: Constraints, at: impl Where) -> Outcome<Constraints> {
        let dims = self.dims(at);
        a.nonneg.extend(b.nonneg);
        a.set = match (a.set, b.set) {
            (Some(a), Some(b)) => Some(tidy(widen(a, dims)?.intersect(widen(b, dims)?)?)?),
            (a, b) => a.or(b),
        };
        Ok(a)
    }

    /// The points that meet `a` or `b`.
    pub fn either(
        &mut self,
        a: Constraints,
        b: Constraints,
        at: impl Where,
    ) -> Outcome<Constraints> {
        if a.is_always() || b.is_never() {
            return Ok(a);
        }
        if b.is_always() || a.is_never() {
            return Ok(b);
        }
        let dims = self.dims(at);
        let all = self.universe(dims)?;
        let union = a.apply(&mut self.isl(), all.clone(), dims)?.union(b.apply(
            &mut self.isl(),
            all,
            dims,
        )?)?;
        Ok(Constraints { nonneg: Vec::new(), set: Some(tidy(union)?) })
    }
}
