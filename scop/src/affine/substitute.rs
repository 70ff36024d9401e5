//! Replaces a counter inside a form: by its last value, or by that of another iteration.

use isl_safe::{PwMultiAff, Result};
use rustc_hash::FxHashMap;

use super::linear::{Lin, Var};
use super::lower::Lowering;
use super::vars::Kind;

impl Lowering<'_> {
    /// `lin`, which depends on no deeper counter, with `value` for the counter at `depth`. `None`
    /// if that is too large or not affine where it has to be.
    pub fn substitute(&mut self, lin: &Lin, depth: usize, value: &Lin) -> Result<Option<Lin>> {
        self.substitute_in(lin, depth, value, &mut FxHashMap::default())
    }

    fn substitute_in(
        &mut self,
        lin: &Lin,
        depth: usize,
        value: &Lin,
        done: &mut FxHashMap<Var, Lin>,
    ) -> Result<Option<Lin>> {
        let mut sum = lin.part(|var| self.vars[var].level <= depth) + lin.constant.clone();
        for (var, coefficient) in lin.terms() {
            if self.vars[*var].level > depth {
                if !done.contains_key(var) {
                    let Some(new) = self.substitute_var(*var, depth, value, done)? else {
                        return Ok(None);
                    };
                    done.insert(*var, new);
                }
                sum = sum.plus(&done[var], coefficient);
            }
        }
        Ok(Some(sum))
    }

    fn substitute_var(
        &mut self,
        var: Var,
        depth: usize,
        value: &Lin,
        done: &mut FxHashMap<Var, Lin>,
    ) -> Result<Option<Lin>> {
        let mut inside = |this: &mut Self, lin: &Lin| this.substitute_in(lin, depth, value, done);
        Ok(match self.vars[var].kind.clone() {
            Kind::Counter(_) => Some(value.clone()),
            Kind::Floor(x, d) => inside(self, &x)?.map(|x| self.vars.floor(&x, &d)),
            Kind::Negative(x) => inside(self, &x)?.map(|x| self.vars.negative(&x)),
            Kind::When { guard, x } => {
                let both = inside(self, &guard)?.zip(inside(self, &x)?);
                both.map(|(guard, x)| self.vars.when(&guard, &x))
            }
            Kind::Product(factors) => {
                let mut product = Some(Lin::number(1));
                for factor in factors {
                    let both = product.zip(inside(self, &factor.into())?);
                    product = both.and_then(|(a, b)| self.vars.product(&a, &b));
                }
                product
            }
            Kind::Piecewise(index) if self.vars.is_affine(value) => {
                let value = self.function(value, depth + 1)?;
                let space = value.domain_space()?.map_from_set()?;
                let map = PwMultiAff::identity(space)?.set_pw_aff(depth, value)?;
                let function = self.vars.functions[index].clone().pullback_pw_multi_aff(map)?;
                Some(self.adopt(function.coalesce()?, depth + 1)?)
            }
            _ => None,
        })
    }
}
