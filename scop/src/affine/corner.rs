//! An affine bound on a polynomial: its value in the corner of the domain where it is least.

use super::linear::{Int, Lin, Var};
use super::{Evaluator, Kind, PlaceId};

/// At most so many counters are replaced.
const MAX_STEPS: usize = 16;

impl Evaluator<'_> {
    /// An affine form that is at most `lin` at every point of `at`. For `len - i * n - j` where
    /// `i < m`, that is `len - (m - 1) * n - j`, in which `m * n` is a derived parameter.
    pub(super) fn at_corner(&mut self, lin: &Lin, at: PlaceId) -> Option<Lin> {
        let mut lin = lin.clone();
        for _ in 0..MAX_STEPS {
            let vars = &self.isl.vars;
            let products = lin.vars().filter(|&var| !vars[var].affine);
            let factors = products.flat_map(|var| vars.factors(var));
            let Some(deepest) = factors.max_by_key(|&factor| vars[factor].level) else {
                return Some(lin);
            };
            if !matches!(vars[deepest].kind, Kind::Counter(_)) {
                return None;
            }
            // Any bound will do. One that cancels other counters is usually the one that is met.
            let bounds = self.without_counter(&lin, deepest, at);
            let counters =
                |bound: &Lin| bound.vars().filter(|&v| self.isl.vars[v].level > 0).count();
            lin = bounds.into_iter().min_by_key(counters)?;
        }
        None
    }

    /// Functions of the parameters, each of which is at most the affine `lin` at every point of `at`.
    /// For `-i` where `i < n` and `i < len`, they are `1 - n` and `1 - len`.
    pub fn lower_bounds(&mut self, lin: &Lin, at: PlaceId) -> Vec<Lin> {
        let (mut work, mut bounds) = (vec![lin.clone()], Vec::new());
        for _ in 0..MAX_STEPS {
            let Some(lin) = work.pop() else { break };
            let vars = &self.isl.vars;
            match vars.top(&lin).filter(|&top| vars[top].level > 0) {
                None if bounds.contains(&lin) => {}
                None => bounds.push(lin),
                Some(top) if matches!(vars[top].kind, Kind::Counter(_)) => {
                    work.extend(self.without_counter(&lin, top, at));
                }
                Some(top) => {
                    let rises = lin.coefficient(top).is_some_and(|c| *c > Int::ZERO);
                    let (least, most) = vars[top].interval.clone();
                    let end = if rises { least } else { most };
                    work.extend(end.map(|end| lin.replace(top, &Lin::number(end))));
                }
            }
        }
        bounds
    }

    /// `lin` with `counter` at that end of its range which makes `lin` least, for each such bound.
    fn without_counter(&mut self, lin: &Lin, counter: Var, at: PlaceId) -> Vec<Lin> {
        let (mut slope, mut rest) = (Lin::default(), lin.clone());
        for (var, coefficient) in lin.terms() {
            let mut factors = self.isl.vars.factors(*var);
            if let Some(position) = factors.iter().position(|&factor| factor == counter) {
                factors.remove(position);
                slope = slope.plus(&self.isl.vars.monomial(factors), coefficient);
                rest = rest.replace(*var, &Lin::default());
            }
        }
        let sign = [Int::ONE, Int::NEG_ONE].into_iter().find(|s| self.shows(at, &(&slope * s)));
        let Some(sign) = sign else { return Vec::new() };
        let facts: Vec<Lin> = self.places.facts(at).cloned().collect();
        let vars = &mut self.isl.vars;
        let mut bounds = Vec::new();
        for fact in facts {
            let Some(scale) = fact.coefficient(counter).map(|c| c * &sign) else { continue };
            let others = fact.replace(counter, &Lin::default());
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
