//! An affine bound on a polynomial: its value in the corner of the domain where it is least.

use super::vars::Factors;
use super::{Int, LinExpr, Simplifier, Var, VarKind, Vars, gcd};

/// At most so many counters are replaced.
const MAX_STEPS: usize = 16;

impl Vars {
    /// What `expr` multiplies each counter by, as polynomials in the parameters. A floor or a choice
    /// that depends on counters is listed too, if a parameter multiplies it.
    pub fn strides(&mut self, expr: &LinExpr) -> Vec<(Var, LinExpr)> {
        let mut strides: Vec<(Var, LinExpr)> = Vec::new();
        for (var, coefficient) in expr.terms() {
            let (varying, fixed): (Factors, _) =
                self.factors(*var).into_iter().partition(|&f| self[f].level > 0);
            if let [varying] = varying[..]
                && (self[varying].height == 0 || !fixed.is_empty())
            {
                let stride = &self.monomial(fixed) * coefficient;
                match strides.iter_mut().find(|known| known.0 == varying) {
                    Some(known) => known.1 = &known.1 + &stride,
                    None => strides.push((varying, stride)),
                }
            }
        }
        strides
    }

    /// Each stride of `expr` that is no number, with the sum that it multiplies. For
    /// `2 * w * i - w * j + k` that is `(w, 2i - j)`.
    pub fn indices(&mut self, expr: &LinExpr) -> Vec<(LinExpr, LinExpr)> {
        let mut indices: Vec<(LinExpr, LinExpr)> = Vec::new();
        for (var, stride) in self.strides(expr) {
            let Some((_, first)) = stride.terms().first() else { continue };
            let times = gcd(&stride.content(), &stride.constant) * first.signum();
            let (stride, part) = (stride.map(|n| n / &times), &LinExpr::from(var) * &times);
            match indices.iter_mut().find(|known| known.0 == stride) {
                Some(known) => known.1 = &known.1 + &part,
                None => indices.push((stride, part)),
            }
        }
        indices
    }
}

impl Simplifier<'_> {
    /// An affine expression that is at most `expr` at every point. For `len - i * n - j` where
    /// `i < m`, that is `len - (m - 1) * n - j`, in which `m * n` is a derived parameter.
    pub fn at_corner(&mut self, expr: &LinExpr) -> Option<LinExpr> {
        let mut expr = expr.clone();
        for _ in 0..MAX_STEPS {
            let vars = &self.vars;
            let products = expr.vars().filter(|&var| !vars[var].affine);
            let factors = products.flat_map(|var| vars.factors(var));
            let Some(deepest) = factors.max_by_key(|&factor| vars[factor].level) else {
                return Some(expr);
            };
            if !matches!(vars[deepest].kind, VarKind::Counter(_)) {
                return None;
            }
            // Any bound will do. One that cancels other counters is usually the one that is met.
            let bounds = self.without_counter(&expr, deepest);
            let counters =
                |bound: &LinExpr| bound.vars().filter(|&v| self.vars[v].level > 0).count();
            expr = bounds.into_iter().min_by_key(counters)?;
        }
        None
    }

    /// The values of `expr` at both ends of its one counter, if it is linear in that. The lesser is
    /// its least, whatever the sign of the slope.
    pub fn at_all_corners(&mut self, expr: &LinExpr) -> Option<Vec<LinExpr>> {
        let strides = self.vars.strides(expr);
        let Some((counter, slope)) = strides.first() else {
            return (self.vars.level(expr) == 0).then(|| vec![expr.clone()]);
        };
        let first = expr - &self.vars.product(slope, &(*counter).into())?;
        let vars = &self.vars;
        if vars.level(&first) > 0 || !matches!(vars[*counter].kind, VarKind::Counter(_)) {
            return None;
        }
        let mut ends = self.facts().iter().map(|fact| fact + &(*counter).into());
        let last = ends.find(|last| vars.level(last) == 0)?;
        Some(vec![&first + &self.vars.product(slope, &last)?, first])
    }

    /// Functions of the parameters, each of which is at most the affine `expr` at every point.
    /// For `-i` where `i < n` and `i < len`, they are `1 - n` and `1 - len`.
    pub fn lower_bounds(&mut self, expr: &LinExpr) -> Vec<LinExpr> {
        let (mut work, mut bounds) = (vec![expr.clone()], Vec::new());
        for _ in 0..MAX_STEPS {
            let Some(expr) = work.pop() else { break };
            let vars = &self.vars;
            match vars.top(&expr).filter(|&top| vars[top].level > 0) {
                None if bounds.contains(&expr) => {}
                None => bounds.push(expr),
                Some(top) if matches!(vars[top].kind, VarKind::Counter(_)) => {
                    work.extend(self.without_counter(&expr, top));
                }
                Some(top) => {
                    let rises = expr.coefficient(top).is_some_and(|c| *c > Int::ZERO);
                    let (least, most) = vars[top].interval.clone();
                    let end = if rises { least } else { most };
                    work.extend(end.map(|end| expr.replace(top, &LinExpr::number(end))));
                }
            }
        }
        bounds
    }

    /// `expr` with `counter` at that end of its range which makes `expr` least, for each such
    /// bound.
    fn without_counter(&mut self, expr: &LinExpr, counter: Var) -> Vec<LinExpr> {
        let (mut slope, mut rest) = (LinExpr::default(), expr.clone());
        for (var, coefficient) in expr.terms() {
            let mut factors = self.vars.factors(*var);
            if let Some(position) = factors.iter().position(|&factor| factor == counter) {
                factors.remove(position);
                slope = slope.plus(&self.vars.monomial(factors), coefficient);
                rest = rest.replace(*var, &LinExpr::default());
            }
        }
        let sign =
            [Int::ONE, Int::NEG_ONE].into_iter().find(|s| self.is_known_nonneg(&(&slope * s)));
        let Some(sign) = sign else { return Vec::new() };
        let facts = self.facts();
        let vars = &mut self.vars;
        let mut bounds = Vec::new();
        for fact in facts.iter() {
            let Some(scale) = fact.coefficient(counter).map(|c| c * &sign) else { continue };
            let others = fact.replace(counter, &LinExpr::default());
            if scale > Int::ZERO
                && vars.level(&others) < vars[counter].level
                && vars.is_affine(&others)
            {
                let end = &vars.floor(&others, &scale) * &-&sign;
                bounds.extend(vars.product(&slope, &end).map(|part| &part + &rest));
            }
        }
        bounds
    }
}
