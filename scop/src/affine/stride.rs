//! Counters with a stride that is a parameter.
//!
//! `c + s * i` is not affine, but its sign is that of `i + floor(c / s)`, and where it lies within
//! one stride it is a remainder. The quotient and its product with `s` become derived parameters.

use super::linear::{Int, LinExpr, Var, gcd};
use super::{DomainId, Evaluator, VarKind};

/// `start + stride * index + rest`. The start and the stride are functions of the parameters, and
/// the others are affine in the counters.
struct Strided {
    start: LinExpr,
    stride: LinExpr,
    index: LinExpr,
    rest: LinExpr,
}

impl Strided {
    fn negated(&self) -> Self {
        let Self { start, stride, index, rest } = self;
        Self { start: -start, stride: stride.clone(), index: -index, rest: -rest }
    }

    /// Whether the start falls as its first parameter rises.
    fn falls(&self) -> bool {
        let own = |term: &&(Var, Int)| self.stride.coefficient(term.0).is_none();
        self.start.terms().iter().find(own).is_some_and(|term| term.1 < Int::ZERO)
    }
}

impl Evaluator<'_> {
    /// The parts of an expression that is not affine only for one stride.
    fn strided(&mut self, expr: &LinExpr) -> Option<Strided> {
        let vars = &mut self.isl.vars;
        if vars.is_affine(expr) {
            return None;
        }
        let mut start = LinExpr::number(expr.constant.clone());
        let mut strides: Vec<(Var, LinExpr)> = Vec::new();
        for (var, coefficient) in expr.terms() {
            let factors = vars.factors(*var);
            if !factors.iter().all(|&factor| vars[factor].affine) {
                return None;
            }
            let (varying, fixed): (Vec<_>, _) = factors.iter().partition(|&&f| vars[f].level > 0);
            let part = &vars.monomial(fixed) * coefficient;
            match varying[..] {
                [] => start = &start + &part,
                [var] => match strides.iter_mut().find(|known| known.0 == var) {
                    Some(known) => known.1 = &known.1 + &part,
                    None => strides.push((var, part)),
                },
                _ => return None,
            }
        }
        let (mut unit, mut index, mut rest) = (None, LinExpr::default(), LinExpr::default());
        for (var, stride) in strides {
            let Some((_, first)) = stride.terms().first() else {
                rest = rest.plus(&var.into(), &stride.constant);
                continue;
            };
            let times = gcd(&stride.content(), &stride.constant) * first.signum();
            let own = stride.map(|number| number / &times);
            if *unit.get_or_insert_with(|| own.clone()) != own {
                return None;
            }
            index = index.plus(&var.into(), &times);
        }
        let common = index.content();
        let (stride, index) = (&unit? * &common, index.map(|number| number / &common));
        Some(Strided { start, stride, index, rest })
    }

    /// The same, if the stride is known to be positive or can be made so.
    fn rising(&mut self, expr: &LinExpr, at: DomainId) -> Option<Strided> {
        let form = self.strided(expr)?;
        if self.is_known_nonneg(at, &(form.stride.clone() - 1)) {
            return Some(form);
        }
        let flipped = Strided { stride: -&form.stride, index: -&form.index, ..form };
        self.is_known_nonneg(at, &(flipped.stride.clone() - 1)).then_some(flipped)
    }

    /// Whether [`linearize`](Self::linearize) can succeed on some domain.
    pub(super) fn may_linearize(&mut self, expr: &LinExpr) -> bool {
        self.isl.vars.is_affine(expr) || self.strided(expr).is_some()
    }

    /// Affine expressions that, if all are non-negative at a point of `at`, show that `goal` is. The room
    /// that a type leaves is shared between a stride's multiples and the rest.
    pub(super) fn sufficient(&mut self, goal: &LinExpr, at: DomainId) -> Option<Vec<LinExpr>> {
        let roomy = goal.constant > Int::from(i16::MAX);
        let Some(form) = self.strided(goal).filter(|form| roomy && !form.rest.is_zero()) else {
            return Some(vec![self.linearize(goal, at)?]);
        };
        let rest = form.rest + &goal.constant / 2;
        Some(vec![self.linearize(&(goal - &rest), at)?, rest])
    }

    /// An affine expression that is non-negative at the same points of `at` as `expr`.
    pub fn linearize(&mut self, expr: &LinExpr, at: DomainId) -> Option<LinExpr> {
        if self.isl.vars.is_affine(expr) {
            return Some(expr.clone());
        }
        let Strided { start, stride, index, rest } = self.strided(expr)?;
        if !rest.is_zero() {
            let form = self.rising(expr, at)?;
            let complement = Strided { start: form.start.complement(), ..form.negated() };
            return (self.within_row(&form, at))
                .or_else(|| Some(self.within_row(&complement, at)?.complement()));
        }
        let (up, down) = (stride.clone() - 1, stride.complement());
        let mut result = start.clone();
        if !self.is_known_nonneg(at, &up.complement()) {
            let bound = &index + &self.isl.vars.quotient(&start, &stride);
            result = &result + &self.when(&up, &(&bound - &result), at);
        }
        if !self.is_known_nonneg(at, &stride) {
            let bound = &self.isl.vars.quotient(&start, &-&stride) - &index;
            result = &result + &self.when(&down, &(&bound - &start), at);
        }
        Some(result)
    }

    /// The sign of an expression whose rest takes away at most one stride, as in `i * w + j < len`. Only
    /// in the row where it changes does the rest matter.
    fn within_row(&mut self, form: &Strided, at: DomainId) -> Option<LinExpr> {
        let Strided { start, stride, index, rest } = form;
        if !self.is_known_nonneg(at, &-rest) || !self.is_known_nonneg(at, &(stride + rest)) {
            return None;
        }
        let room = &self.isl.vars.remainder(start, stride)? + rest;
        let row = index + &self.isl.vars.quotient(start, stride);
        Some(&row + &self.when(&room, &LinExpr::number(1), at) - 1)
    }

    /// An affine expression that equals `x` at `at`, where that is within a stride of 0.
    fn as_remainder(&mut self, x: &LinExpr, at: DomainId) -> Option<LinExpr> {
        let form = self.rising(x, at).filter(|form| form.rest.is_zero())?;
        let sign = if form.falls() { Int::NEG_ONE } else { Int::ONE };
        let (x, start) = (x * &sign, &form.start * &sign);
        for (shift, strides) in [(1, -1), (1, 0), (0, -1), (0, 0)] {
            let least = &form.stride * &Int::from(strides) + shift;
            let above = &x - &least;
            if self.is_known_nonneg(at, &above)
                && self.is_known_nonneg(at, &(&form.stride + &above.complement()))
            {
                let remainder = self.isl.vars.remainder(&(start - shift), &form.stride)?;
                return Some(&(&least + &remainder) * &sign);
            }
        }
        None
    }

    /// `x` where `guard >= 0` and otherwise 0, with the stride outside the choice, where it can
    /// cancel. That takes a side with a single iteration, such as a last, short tile.
    pub(super) fn strided_when(
        &mut self,
        guard: &LinExpr,
        x: &LinExpr,
        at: DomainId,
    ) -> Option<LinExpr> {
        self.strided(x).filter(|_| self.isl.vars.is_affine(guard))?;
        let inside = self.knowing(at, std::slice::from_ref(guard));
        if let Some(short) = self.as_remainder(x, inside) {
            return Some(self.isl.vars.when(guard, &short));
        }
        let outside = self.knowing(at, &[guard.complement()]);
        let short = self.as_remainder(x, outside)?;
        Some(x - &self.isl.vars.when(&guard.complement(), &short))
    }

    /// `min(x, 0)` in the same way.
    pub(super) fn strided_min_zero(&mut self, x: &LinExpr, at: DomainId) -> Option<LinExpr> {
        // Either side may have `x = 0`. This choice shares its quotient with a test by `<`.
        let below = if self.strided(x)?.falls() { x.complement() } else { -x };
        let guard = self.linearize(&below, at)?;
        self.strided_when(&guard, x, at)
    }

    /// What `fact >= 0` says of a stride's multiples, if it bounds them by a quotient.
    pub(super) fn multiplied_out(&mut self, fact: &LinExpr, at: DomainId) -> Option<LinExpr> {
        let vars = &self.isl.vars;
        let (quotient, a, b) = fact.vars().find_map(|var| match &vars[var].kind {
            VarKind::Quotient(a, b) => Some((var, a.clone(), b.clone())),
            _ => None,
        })?;
        let (sign, rest) =
            (fact.coefficient(quotient)?, fact.replace(quotient, &LinExpr::default()));
        if !vars.is_plain(&rest) || !self.is_known_nonneg(at, &(b.clone() - 1)) {
            None
        } else if sign.is_one() {
            Some(&a + &self.isl.vars.product(&b, &rest)?)
        } else if *sign == Int::NEG_ONE {
            Some(&a.complement() + &self.isl.vars.product(&b, &(rest + 1))?)
        } else {
            None
        }
    }
}
