//! The values that parameters can have at all.
//!
//! The bounds of types are kept out of domains, and are brought in only for a question that needs
//! them, and then only for the parameters that it involves: they are what takes ISL's numbers out of
//! their fast 32-bit form.

use isl_safe::{DimType, Id, Result, Set, Space};
use rustc_hash::FxHashMap;

use super::linear::Var;
use super::lower::Lowering;

#[derive(Default)]
pub(super) struct Ranges {
    /// The variable of each parameter that stands for a value.
    pub values: FxHashMap<Id, Var>,
    /// The context for each list of parameters that has been asked for.
    boxes: FxHashMap<Vec<Id>, Set>,
    /// What the program's assumptions add.
    assumed: Option<Set>,
}

impl Lowering<'_> {
    /// The values that the parameters of `space` can have.
    pub fn context(&mut self, space: Space) -> Result<Set> {
        let mut ids = Vec::new();
        for position in 0..space.dim(DimType::Param)? {
            ids.extend(space.dim_id(DimType::Param, position)?);
        }
        if let Some(context) = self.ranges.boxes.get(&ids) {
            return Ok(context.clone());
        }
        let mut context = Set::universe(space.params()?)?;
        if let Some(assumed) = &self.ranges.assumed {
            context = context.intersect(assumed.clone())?;
        }
        for position in 0..context.dim(DimType::Param)? {
            let var = context
                .dim_id(DimType::Param, position)?
                .and_then(|id| self.ranges.values.get(&id));
            if let Some((Some(least), Some(most))) = var.map(|&var| &self.vars[var].interval) {
                context = context.lower_bound_val(DimType::Param, position, self.val(least)?)?;
                context = context.upper_bound_val(DimType::Param, position, self.val(most)?)?;
            }
        }
        self.ranges.boxes.insert(ids, context.clone());
        Ok(context)
    }

    /// Takes parameter values that no defined execution has out of the context, if it stays convex.
    pub fn rule_out(&mut self, impossible: Set) -> Result<()> {
        let impossible = impossible.drop_unused_params()?;
        let rest = self.context(impossible.space()?)?.subtract(impossible)?.coalesce()?;
        if rest.n_basic_set()? == 1 {
            self.ranges.assumed = Some(rest);
            self.ranges.boxes.clear();
        }
        Ok(())
    }

    /// Whether `set` has no point for any parameters in the context.
    pub fn is_impossible(&mut self, set: Set) -> Result<bool> {
        if set.plain_is_empty()? {
            return Ok(true);
        }
        let set = set.drop_unused_params()?;
        let context = self.context(set.space()?)?;
        for part in set.basic_sets()? {
            if !Set::from(part).intersect_params(context.clone())?.is_empty()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// `set` without the constraints and disjuncts that make no difference within the context.
    pub fn within_context(&mut self, set: Set) -> Result<Set> {
        let set = set.drop_unused_params()?;
        let context = self.context(set.space()?)?;
        set.gist_params(context)
    }
}
