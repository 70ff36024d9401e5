//! The values that parameters can have at all.
//!
//! The bounds of types are kept out of domains. A question brings in those of the parameters that it
//! involves, and only if its own numbers come near them: they are what takes ISL's numbers out of
//! their fast 32-bit expression. To leave a bound out is safe, since it only makes less provable.

use dashu_int::ops::BitTest;
use isl_safe::{BasicSet, DimType, Id, Result, Set, Space};
use rustc_hash::FxHashMap;

use super::linear::{Int, Var, power};
use super::lower::Lowering;

/// A set with constants of up to so many bits meets the bounds of up to so many.
const REACH: [(u32, usize); 2] = [(12, 16), (40, 32)];

#[derive(Default)]
pub(super) struct Ranges {
    /// The variable of each parameter that stands for a value.
    pub values: FxHashMap<Id, Var>,
    /// The context for each list of parameters and width of bounds that has been asked for.
    boxes: FxHashMap<(Vec<Id>, usize), Set>,
    /// What the program's assumptions add.
    assumed: Option<Set>,
}

impl Lowering<'_> {
    /// The values that the parameters of `space` can have.
    pub fn context(&mut self, space: Space) -> Result<Set> {
        self.context_up_to(space, usize::MAX)
    }

    /// The context without the bounds of more than `bits` bits.
    pub fn context_up_to(&mut self, space: Space, bits: usize) -> Result<Set> {
        let mut key = (Vec::new(), bits);
        for position in 0..space.dim(DimType::Param)? {
            key.0.extend(space.dim_id(DimType::Param, position)?);
        }
        if let Some(context) = self.ranges.boxes.get(&key) {
            return Ok(context.clone());
        }
        let mut context = Set::universe(space.params()?)?;
        if let Some(assumed) = &self.ranges.assumed {
            context = context.intersect(assumed.clone())?;
        }
        let context = self.bounded(context, bits)?;
        self.ranges.boxes.insert(key, context.clone());
        Ok(context)
    }

    /// `set` within those bounds of its parameters that have at most `bits` bits.
    fn bounded(&self, mut set: Set, bits: usize) -> Result<Set> {
        let near = |end: &&Int| end.bit_len() <= bits;
        for position in 0..set.dim(DimType::Param)? {
            let id = set.dim_id(DimType::Param, position)?;
            let Some(&var) = id.and_then(|id| self.ranges.values.get(&id)) else { continue };
            let (least, most) = &self.vars[var].interval;
            if let Some(least) = least.as_ref().filter(near) {
                set = set.lower_bound_val(DimType::Param, position, self.val(least)?)?;
            }
            if let Some(most) = most.as_ref().filter(near) {
                set = set.upper_bound_val(DimType::Param, position, self.val(most)?)?;
            }
        }
        Ok(set)
    }

    /// The values of the parameters of `space` that leave an eighth of a wide type's bits unused.
    pub fn moderate(&self, space: Space) -> Result<Set> {
        let mut set = Set::universe(space.params()?)?;
        for position in 0..set.dim(DimType::Param)? {
            let id = set.dim_id(DimType::Param, position)?;
            let Some(&var) = id.and_then(|id| self.ranges.values.get(&id)) else { continue };
            let (Some(least), Some(most)) = &self.vars[var].interval else { continue };
            let bits = (most - least).bit_len() as u32;
            let limit = power(bits - bits / 8);
            if bits >= 24 && *most > limit {
                set = set.upper_bound_val(DimType::Param, position, self.val(&limit)?)?;
            }
            if bits >= 24 && *least < -&limit {
                set = set.lower_bound_val(DimType::Param, position, self.val(&-limit)?)?;
            }
        }
        Ok(set)
    }

    /// As much of the context as is likely to bear on `part`.
    fn context_near(&mut self, part: &BasicSet) -> Result<Set> {
        let bits = constant_bits(part)?;
        let reach = REACH.iter().find(|reach| bits <= reach.0);
        self.context_up_to(part.space()?, reach.map_or(usize::MAX, |reach| reach.1))
    }

    /// Takes parameter values that no defined execution has out of the context, if it stays convex.
    pub fn rule_out(&mut self, impossible: Set) -> Result<()> {
        let impossible = impossible.drop_unused_params()?;
        let rest = self.context(impossible.space()?)?.subtract(impossible)?.coalesce()?;
        if rest.n_basic_set()? == 1 {
            let types = self.bounded(Set::universe(rest.space()?)?, usize::MAX)?;
            self.ranges.assumed = Some(rest.gist(types)?.drop_unused_params()?);
            self.ranges.boxes.clear();
        }
        Ok(())
    }

    /// Whether `set` is seen to have no point for any parameters in the context.
    pub fn is_impossible(&mut self, set: Set) -> Result<bool> {
        if set.plain_is_empty()? {
            return Ok(true);
        }
        for part in set.drop_unused_params()?.basic_sets()? {
            let context = self.context_near(&part)?;
            if !Set::from(part).intersect_params(context)?.is_empty()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// `set` without the constraints and disjuncts that make no difference within the context.
    pub fn within_context(&mut self, set: Set) -> Result<Set> {
        let set = set.drop_unused_params()?;
        let (mut parts, mut changed) = (Vec::new(), false);
        for part in set.basic_sets()? {
            let context = self.context_near(&part)?;
            parts.push(match context.plain_is_universe()? {
                true => Set::from(part),
                false => {
                    changed = true;
                    Set::from(part).gist_params(context)?
                }
            });
        }
        if !changed {
            return Ok(set);
        }
        parts.into_iter().try_fold(Set::empty(set.space()?)?, Set::union)
    }
}

/// The number of bits in the largest constant term of a set's constraints.
fn constant_bits(part: &BasicSet) -> Result<u32> {
    use DimType::{Cst, Div, Param};
    let mut all = 0_u128;
    for rows in [
        part.equalities_matrix(Cst, Param, DimType::Set, Div)?,
        part.inequalities_matrix(Cst, Param, DimType::Set, Div)?,
    ] {
        for row in 0..rows.rows()? {
            all |= rows.element_val(row, 0)?.to_i128().map_or(u128::MAX, i128::unsigned_abs);
        }
    }
    Ok(u128::BITS - all.leading_zeros())
}
