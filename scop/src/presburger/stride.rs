//! Counters with a stride that is a parameter, as in `for (i = 0; i < n; i += s)`.
//!
//! `c + s * i` is not affine. But for `s > 0` it is non-negative exactly where `i + floor(c / s)`
//! is, and where it lies in `0..s` it is `c mod s`. The quotient and its product with `s` become
//! derived parameters, in which both are affine.

use super::{Int, LinExpr, Simplifier, Var, VarKind, gcd};

/// A goal with a larger constant than this is taken to be about the bound of a wide type.
const MAX_ORDINARY_CONSTANT: i16 = i16::MAX;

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

impl Simplifier<'_> {
    /// The parts of an expression that would be affine but for its products with one stride. `None`
    /// if it is affine, or has two strides, as `s * i + t * j` does.
    fn strided(&mut self, expr: &LinExpr) -> Option<Strided> {
        let vars = &mut self.vars;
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
            let part = &vars.monomial(fixed.into()) * coefficient;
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
    fn rising(&mut self, expr: &LinExpr) -> Option<Strided> {
        let form = self.strided(expr)?;
        if self.is_known_nonneg(&(form.stride.clone() - 1)) {
            return Some(form);
        }
        let flipped = Strided { stride: -&form.stride, index: -&form.index, ..form };
        self.is_known_nonneg(&(flipped.stride.clone() - 1)).then_some(flipped)
    }

    /// The stride of `expr`, if it has one whose sign is not known.
    pub fn stride_of_unknown_sign(&mut self, expr: &LinExpr) -> Option<LinExpr> {
        let stride = self.strided(expr)?.stride;
        self.rising(expr).is_none().then_some(stride)
    }

    /// `(d, s)`, both functions of the parameters, if `expr` is 0 exactly where `s * counter = d`.
    pub fn in_strides(&mut self, expr: &LinExpr, counter: Var) -> Option<(LinExpr, LinExpr)> {
        let Strided { start, stride, index, rest } = self.strided(expr)?;
        let sign = index.coefficient(counter).filter(|_| index.terms().len() == 1)?;
        let distance = &start * &-sign;
        let common = gcd(&stride.content(), &stride.constant);
        let common = gcd(&common, &gcd(&distance.content(), &distance.constant));
        let [distance, stride] = [distance, stride].map(|x| x.map(|number| number / &common));
        rest.is_zero().then_some((distance, stride))
    }

    /// `d / s` for a stride of either sign, and expressions that are all non-negative exactly where
    /// `s` is not 0 and divides `d`.
    pub fn exact_quotient(&mut self, d: &LinExpr, s: &LinExpr) -> Option<(LinExpr, Vec<LinExpr>)> {
        let (d, s) = if self.is_known_nonneg(&-s) { (-d, -s) } else { (d.clone(), s.clone()) };
        let quotient = self.vars.signed_quotient(&d, &s);
        let remainder = &d - &self.vars.product(&quotient, &s)?;
        let size = self.max(&s, &-&s);
        Some((quotient, vec![size - 1, -&remainder, remainder]))
    }

    /// Whether [`linearize`](Self::linearize) can succeed under some facts.
    pub fn may_linearize(&mut self, expr: &LinExpr) -> bool {
        self.vars.is_affine(expr) || self.strided(expr).is_some()
    }

    /// Affine expressions that, if all are non-negative at a point, show that `goal` is. For
    /// `2^31 - 1 - (s * i + j)`, which says that the sum does not wrap, each of `s * i` and `j`
    /// gets half of the room.
    pub fn sufficient(&mut self, goal: &LinExpr) -> Option<Vec<LinExpr>> {
        let roomy = goal.constant > Int::from(MAX_ORDINARY_CONSTANT);
        let Some(form) = self.strided(goal).filter(|form| roomy && !form.rest.is_zero()) else {
            return Some(vec![self.linearize(goal)?]);
        };
        let rest = form.rest + &goal.constant / 2;
        Some(vec![self.linearize(&(goal - &rest))?, rest])
    }

    /// An affine expression that is non-negative at the same points as `expr`.
    pub fn linearize(&mut self, expr: &LinExpr) -> Option<LinExpr> {
        if self.vars.is_affine(expr) {
            return Some(expr.clone());
        }
        let Strided { start, stride, index, rest } = self.strided(expr)?;
        if !rest.is_zero() {
            let form = self.rising(expr)?;
            let complement = Strided { start: form.start.complement(), ..form.negated() };
            return (self.within_row(&form))
                .or_else(|| Some(self.within_row(&complement)?.complement()));
        }
        let (up, down) = (stride.clone() - 1, stride.complement());
        let mut result = start.clone();
        if !self.is_known_nonneg(&up.complement()) {
            let bound = &index + &self.vars.quotient(&start, &stride);
            result = &result + &self.when(&up, &(&bound - &result));
        }
        if !self.is_known_nonneg(&stride) {
            let bound = &self.vars.quotient(&start, &-&stride) - &index;
            result = &result + &self.when(&down, &(&bound - &start));
        }
        Some(result)
    }

    /// An affine expression with the sign of `form`, if its rest lies in `-stride..=0`. For
    /// `i * w + j < len` with `0 <= j < w`, all rows before `len / w` pass and all after it fail.
    /// Only in that row does `j` matter.
    fn within_row(&mut self, form: &Strided) -> Option<LinExpr> {
        let Strided { start, stride, index, rest } = form;
        if !self.is_known_nonneg(&-rest) || !self.is_known_nonneg(&(stride + rest)) {
            return None;
        }
        let room = &self.vars.remainder(start, stride)? + rest;
        let row = index + &self.vars.quotient(start, stride);
        Some(&row + &self.when(&room, &LinExpr::number(1)) - 1)
    }

    /// For an `expr` of unknown sign with a positive stride, affine expressions that are all
    /// non-negative exactly where it is 0. Unlike its two signs, they share one quotient.
    pub fn strided_zero(&mut self, expr: &LinExpr) -> Option<[LinExpr; 3]> {
        let mut form = self.rising(expr).filter(|form| form.rest.is_zero())?;
        if self.is_known_nonneg(expr) || self.is_known_nonneg(&-expr) {
            return None;
        }
        if form.falls() {
            form = form.negated();
        }
        let remainder = self.vars.remainder(&form.start, &form.stride)?;
        let row = &form.index + &self.vars.quotient(&form.start, &form.stride);
        Some([-&remainder, -&row, row])
    }

    /// An affine expression that equals `x`, if `x` is known to lie within one stride of 0.
    fn as_remainder(&mut self, x: &LinExpr) -> Option<LinExpr> {
        let form = self.rising(x).filter(|form| form.rest.is_zero())?;
        let sign = if form.falls() { Int::NEG_ONE } else { Int::ONE };
        let (x, start) = (x * &sign, &form.start * &sign);
        for (shift, strides) in [(1, -1), (1, 0), (0, -1), (0, 0)] {
            let least = &form.stride * &Int::from(strides) + shift;
            let above = &x - &least;
            if self.is_known_nonneg(&above)
                && self.is_known_nonneg(&(&form.stride + &above.complement()))
            {
                let remainder = self.vars.remainder(&(start - shift), &form.stride)?;
                return Some(&(&least + &remainder) * &sign);
            }
        }
        None
    }

    /// `x` where `guard >= 0` and otherwise 0, with the stride outside the choice, where it can
    /// cancel. That takes a side with a single iteration, such as a last, short tile.
    pub(super) fn strided_when(&mut self, guard: &LinExpr, x: &LinExpr) -> Option<LinExpr> {
        self.strided(x).filter(|_| self.vars.is_affine(guard))?;
        let (inside, _) = self.assuming(std::slice::from_ref(guard));
        if let Some(short) = self.under(&inside).as_remainder(x) {
            return Some(self.vars.when(guard, &short));
        }
        let (outside, _) = self.assuming(&[guard.complement()]);
        let short = self.under(&outside).as_remainder(x)?;
        Some(x - &self.vars.when(&guard.complement(), &short))
    }

    /// `min(x, 0)` in the same way.
    pub(super) fn strided_min_zero(&mut self, x: &LinExpr) -> Option<LinExpr> {
        // Either side may have `x = 0`. This choice shares its quotient with a test by `<`.
        let below = if self.strided(x)?.falls() { x.complement() } else { -x };
        let guard = self.linearize(&below)?;
        self.strided_when(&guard, x)
    }

    /// `min(a, b)` of two numbers that cannot be negative, such as unsigned ones. That settles the
    /// length `min(w, len - w * i)` of a chunk, whatever bounds `i`.
    pub fn min_of_naturals(&mut self, a: &LinExpr, b: &LinExpr) -> LinExpr {
        let least = self.min(a, b);
        if self.vars.is_affine(&least) {
            return least;
        }
        for (short, long) in [(a, b), (b, a)] {
            if let Some(capped) = self.capped_at_stride(long, short) {
                return self.min(short, &capped);
            }
        }
        least
    }

    /// `min(x, stride)` for an `x >= 0` with a stride of at least `bound`: the remainder of its start
    /// in the last row, and the stride before that.
    fn capped_at_stride(&mut self, x: &LinExpr, bound: &LinExpr) -> Option<LinExpr> {
        let Strided { start, stride, index, rest } = self.rising(x)?;
        if !rest.is_zero() || !self.is_known_nonneg(&(&stride - bound)) {
            return None;
        }
        let short = &self.vars.remainder(&start, &stride)? - &stride;
        let rows_left = &index + &self.vars.quotient(&start, &stride);
        Some(&stride + &self.when(&-&rows_left, &short))
    }

    /// What `fact >= 0` says of a stride's multiples, if it bounds them by a quotient: from
    /// `floor(n / s) - i >= 0` and `s > 0`, `n - s * i >= 0`.
    pub(super) fn multiplied_out(&mut self, fact: &LinExpr) -> Option<LinExpr> {
        let vars = &self.vars;
        let (quotient, a, b) = fact.vars().find_map(|var| match &vars[var].kind {
            VarKind::Quotient(a, b) => Some((var, a.clone(), b.clone())),
            _ => None,
        })?;
        let (sign, rest) =
            (fact.coefficient(quotient)?, fact.replace(quotient, &LinExpr::default()));
        if !vars.is_plain(&rest) || !self.is_known_nonneg(&(b.clone() - 1)) {
            None
        } else if sign.is_one() {
            Some(&a + &self.vars.product(&b, &rest)?)
        } else if *sign == Int::NEG_ONE {
            Some(&a.complement() + &self.vars.product(&b, &(rest + 1))?)
        } else {
            None
        }
    }
}
