//! The least value of an expression on a domain, as ISL finds it. This sees through the clamps and
//! choices that have no corner.

use isl_safe::{DimType, Map, Set};

use super::{DomainId, Domains};
use crate::presburger::{LinExpr, tidy};
use crate::scev::Outcome;

/// A least value with more cases than this is not used.
const MAX_PIECES: usize = 6;

impl Domains<'_> {
    /// A function of the parameters that is at most each of some affine expressions, at all points
    /// of its domain. For `max(i - 1, 0)` on `1 <= i < n` it is 0. It is any number for parameters
    /// that leave no points.
    pub fn least(&mut self, parts: &[(DomainId, LinExpr)]) -> Outcome<Option<LinExpr>> {
        let mut values = Set::empty(self.universe(1)?.space()?)?;
        for (at, expr) in parts {
            let (points, dims) = (self.points(*at)?, self[*at].dims);
            let function = self.isl_for_query().function(expr, dims)?;
            let own = Map::from_pw_aff(function)?.intersect_domain(points)?.range()?;
            values = tidy(values.union(own.remove_divs()?)?)?;
        }
        let values = values.drop_unused_params()?;
        let signs = self.context_of_signs(values.space()?)?;
        let values = tidy(values.intersect_params(signs)?)?;
        if !values.dim_has_lower_bound(DimType::Set, 0)? {
            return Ok(None);
        }
        let least = values.dim_min(0)?.coalesce()?;
        let possible = least.clone().domain()?.intersect(self.context(least.space()?)?)?;
        let least = least.gist(possible)?.coalesce()?;
        if least.n_piece()? > MAX_PIECES {
            return Ok(None);
        }
        let least = least.insert_domain(self.universe(0)?.space()?)?;
        Ok(Some(self.isl_for_query().adopt(least, 0)?))
    }

    /// An affine expression that is at most `expr` on a domain. For `len - w * min(y + 1, h - 1) - x`
    /// it is `len - w * (h - 1) - x`.
    pub fn below(&mut self, at: DomainId, expr: &LinExpr) -> Outcome<Option<LinExpr>> {
        if let Some(corner) = self.on(&at).at_corner(expr) {
            return Ok(Some(corner));
        }
        let mut bound = expr.clone();
        for (stride, index) in self.vars_mut().indices(expr) {
            let mut rising = [(stride.clone(), index.clone()), (-&stride, -&index)].into_iter();
            let Some((stride, index)) = rising.find(|form| self.on(&at).is_known_nonneg(&form.0))
            else {
                return Ok(None);
            };
            if !self.vars().is_affine(&index) {
                return Ok(None);
            }
            let Some(least) = self.least(&[(at, index.clone())])? else { return Ok(None) };
            let Some(excess) = self.vars_mut().product(&stride, &(&index - &least)) else {
                return Ok(None);
            };
            bound = &bound - &excess;
        }
        Ok(self.vars().is_affine(&bound).then_some(bound))
    }
}
