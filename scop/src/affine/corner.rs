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
            lin = self.without_counter(&lin, deepest, at)?;
        }
        None
    }

    /// `lin` with `counter` at that end of its range which makes `lin` least.
    fn without_counter(&mut self, lin: &Lin, counter: Var, at: PlaceId) -> Option<Lin> {
        let (mut slope, mut rest) = (Lin::default(), lin.clone());
        for (var, coefficient) in lin.terms() {
            let mut factors = self.isl.vars.factors(*var);
            if let Some(position) = factors.iter().position(|&factor| factor == counter) {
                factors.remove(position);
                slope = slope.plus(&self.isl.vars.monomial(factors), coefficient);
                rest = rest.replace(*var, &Lin::default());
            }
        }
        let sign = [Int::ONE, Int::NEG_ONE].into_iter().find(|s| self.shows(at, &(&slope * s)))?;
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
        // Any bound will do. One that cancels other counters is usually the one that is met.
        bounds.into_iter().min_by_key(|bound| bound.vars().filter(|&v| vars[v].level > 0).count())
    }
}
