//! The parameter values for which subscripts are claimed, and the sizes for which offsets do not wrap.

use dashu_int::ops::BitTest;
use isl_safe::Set;

use super::{Delinearizer, Footprint};
use crate::model::polish::Polisher;
use crate::presburger::{Int, LinExpr, power};
use crate::scev::{Assumptions, DomainId, Evaluator, Outcome};

/// So many bounds on the first subscript are each given the chance to show that it is small.
const MAX_BOUNDS: usize = 3;

/// The parameter values for which the access relations are not claimed.
#[derive(Default)]
pub(in crate::model) struct InvalidContext {
    pub(super) always: Vec<Set>,
    /// Those with too many elements for offsets not to wrap. This admits all that fits in memory.
    by_product: Vec<Set>,
    /// Those with a size that is too large. To stay outside either this or `by_product` is enough.
    /// This one serves a caller who reasons with ISL alone, to which `n * m` is just another
    /// parameter.
    by_size: Vec<Set>,
    /// The strides that may have either sign. Each doubles the cases of what is valid.
    pub(super) mirrored: Vec<LinExpr>,
}

impl InvalidContext {
    /// The parameter values for which the relations hold, given what their evaluation has assumed.
    pub fn complement(
        self,
        ev: &mut Evaluator<'_>,
        Assumptions { mut invalid_context, limits }: Assumptions,
        polisher: &mut Polisher,
        for_rewriting: bool,
    ) -> Outcome<Set> {
        invalid_context.extend(self.always);
        let valid = polisher.valid(ev, invalid_context, &limits, for_rewriting)?;
        if self.by_product.is_empty() {
            return Ok(valid);
        }
        let mut outside = |invalid| polisher.valid(ev, invalid, &[], for_rewriting);
        let (by_size, by_product) = (outside(self.by_size)?, outside(self.by_product)?);
        ev.domains.within_either(valid, by_size, by_product)
    }
}

impl Delinearizer<'_, '_> {
    /// Assumes away the parameters for which an offset that may wrap is too large to be sure that
    /// it does not. False if that would be all.
    pub(super) fn fits_address(
        &mut self,
        access: &Footprint,
        first: &LinExpr,
        sizes: &[LinExpr],
        bytes: &Int,
        invalid: &mut InvalidContext,
    ) -> Outcome<bool> {
        if !self.domains.vars().is_affine(first) {
            return Ok(false);
        }
        let Some(bits) = access.modulo_bits else { return Ok(true) };
        let fixed = sizes
            .iter()
            .filter_map(LinExpr::as_constant)
            .fold(bytes.clone(), |all, size| all * size);
        let open: Vec<_> = sizes.iter().filter(|size| size.as_constant().is_none()).collect();
        let room = (bits as usize - 1).saturating_sub((fixed - Int::ONE).bit_len()) as u32;
        let mut by_product = self.too_many_elements(access.at, first, &open, room)?;
        if let Some(all) = by_product.take_if(|all| all.is_empty() || self.for_rewriting) {
            invalid.always.extend(all);
            return Ok(true);
        }
        // The first subscript and the sizes that are not constant share the bits equally.
        let limit = power(room / (open.len() as u32 + 1));
        let mut goals = vec![first.clone() + limit.clone(), first.complement() + limit.clone()];
        goals.extend(open.into_iter().map(|size| -size + limit.clone()));
        match (by_product, self.domains.invalid_context(access.at, &goals)?) {
            (_, Some(by_size)) if by_size.is_empty() => {}
            (Some(by_product), Some(by_size)) => {
                invalid.by_product.extend(by_product);
                invalid.by_size.extend(by_size);
            }
            (Some(only), None) | (None, Some(only)) => invalid.always.extend(only),
            (None, None) => return Ok(false),
        }
        Ok(true)
    }

    /// The parameters for which the rows from 0 to `first` may hold more than `2^room` elements:
    /// for `a[i][j][k]` with `i < n`, those with `n * m * p > 2^room`. `None` if all `sizes` are
    /// constant, or `first` has no bounds.
    fn too_many_elements(
        &mut self,
        at: DomainId,
        first: &LinExpr,
        sizes: &[&LinExpr],
        room: u32,
    ) -> Outcome<Option<Vec<Set>>> {
        let vars = self.domains.vars_mut();
        let row = sizes.iter().try_fold(LinExpr::number(1), |all, size| vars.product(&all, size));
        let Some(row) = row.filter(|_| !sizes.is_empty()) else { return Ok(None) };
        let mut outside = Vec::new();
        for side in [first.clone(), first.complement()] {
            // A size is positive wherever a subscript lies within it.
            if self.domains.on(&at).is_known_nonneg(&side) {
                continue;
            }
            let mut beyond = Vec::new();
            // A choice or a floor is bounded only by its type, if at all, but ISL sees into it.
            let bounds = match self.domains.vars().is_plain(&side) {
                true => self.domains.on(&at).lower_bounds(&side),
                false => Vec::from_iter(self.domains.least(&[(at, side)])?),
            };
            for bound in bounds.into_iter().take(MAX_BOUNDS) {
                let elements = self.domains.vars_mut().product(&bound, &row);
                beyond.extend(elements.map(|elements| (elements + power(room)).complement()));
            }
            if beyond.is_empty() {
                return Ok(None);
            }
            if beyond.iter().all(|expr| !self.domains.on(&at).is_known_nonneg(&expr.complement())) {
                outside.push(self.domains.parameters_with(&beyond)?);
            }
        }
        Ok(Some(outside))
    }
}
