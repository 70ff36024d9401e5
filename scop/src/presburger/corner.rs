//! An affine bound on a polynomial: its value in the corner of the domain where it is least.

use super::{Int, LinExpr, Simplifier, Var, VarKind};

/// At most so many counters are replaced.
const MAX_STEPS: usize = 16;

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
