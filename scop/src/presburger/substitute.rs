//! Replaces a counter inside an expression: by its last value, or by that of another iteration.

use isl_safe::PwMultiAff;
use rustc_hash::FxHashMap;

use super::{IslBuilder, LinExpr, Result, Var, VarKind};

impl IslBuilder<'_> {
    /// `expr`, which depends on no deeper counter, with `value` for the counter at `depth`. `None`
    /// if that is too large or not affine where it has to be.
    pub fn substitute(
        &mut self,
        expr: &LinExpr,
        depth: usize,
        value: &LinExpr,
    ) -> Result<Option<LinExpr>> {
        self.substitute_in(expr, depth, value, &mut FxHashMap::default())
    }

    fn substitute_in(
        &mut self,
        expr: &LinExpr,
        depth: usize,
        value: &LinExpr,
        done: &mut FxHashMap<Var, LinExpr>,
    ) -> Result<Option<LinExpr>> {
        let mut sum =
            expr.part(|var| self.symbols.vars[var].level <= depth) + expr.constant.clone();
        for (var, coefficient) in expr.terms() {
            if self.symbols.vars[*var].level > depth {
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
        value: &LinExpr,
        done: &mut FxHashMap<Var, LinExpr>,
    ) -> Result<Option<LinExpr>> {
        let mut inside =
            |this: &mut Self, expr: &LinExpr| this.substitute_in(expr, depth, value, done);
        Ok(match self.symbols.vars[var].kind.clone() {
            VarKind::Counter(_) => Some(value.clone()),
            VarKind::Floor(x, d) => inside(self, &x)?.map(|x| self.symbols.vars.floor(&x, &d)),
            VarKind::MinZero(x) => inside(self, &x)?.map(|x| self.symbols.vars.min_zero(&x)),
            VarKind::When { guard, x } => {
                let both = inside(self, &guard)?.zip(inside(self, &x)?);
                both.map(|(guard, x)| self.symbols.vars.when(&guard, &x))
            }
            VarKind::Product(factors) => {
                let mut product = Some(LinExpr::number(1));
                for factor in factors {
                    let both = product.zip(inside(self, &factor.into())?);
                    product = both.and_then(|(a, b)| self.symbols.vars.product(&a, &b));
                }
                product
            }
            VarKind::Piecewise(index) if self.symbols.vars.is_affine(value) => {
                let value = self.function(value, depth + 1)?;
                let space = value.domain_space()?.map_from_set()?;
                let map = PwMultiAff::identity(space)?.set_pw_aff(depth, value)?;
                let function =
                    self.symbols.vars.function(index).clone().pullback_pw_multi_aff(map)?;
                Some(self.adopt(function.coalesce()?, depth + 1)?)
            }
            _ => None,
        })
    }
}
