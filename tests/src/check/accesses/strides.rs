//! The subscripts of an array with strides, against the addresses that were touched.

use isl_safe::{Aff, DimType, LocalSpace, Map, Val};
use scop::Access;

use super::made;
use crate::check::{Instance, Scene, Verdict, require};

impl Scene<'_> {
    /// Holds the strided relation of `access`, if it has one, against all that `instance` touched.
    pub(super) fn check_strided(&self, access: &Access, instance: &Instance) -> Verdict {
        let (Some(claim), Some(at)) = (access.strided_relation(), access.array()) else {
            return Ok(());
        };
        // It stands for every element. `(u64::MAX / 5) * 5` is -1, which is no multiple of the stride 5.
        if claim.plain_is_universe()? {
            return Ok(());
        }
        let Some(placed) = self.place(Some(at))? else { return Ok(()) };
        let ctx = claim.ctx();
        let mut relation = claim.clone().intersect_params(self.setting.point.clone())?;
        for (position, &counter) in instance.counters.iter().enumerate() {
            relation = relation.fix_val(DimType::In, position, Val::from_i64(&ctx, counter)?)?;
        }
        let subscripts = relation.range()?.project_out_all_params()?;
        let mut offset = Aff::zero_on_domain(LocalSpace::from_space(subscripts.space()?)?)?;
        for (position, stride) in self.scop.arrays()[at].strides().iter().enumerate() {
            let Some(stride) = self.setting.at(stride, &[])? else { return Ok(()) };
            offset = offset.set_coefficient_val(DimType::In, position, stride)?;
        }
        let claimed = subscripts.apply(Map::from_aff(offset)?)?;
        let touches = self.touches(instance).iter().filter(|touch| made(access, touch));
        let touched: Vec<_> = touches.flat_map(|own| placed.elements(self.trace, own)).collect();
        let counters = &instance.counters;
        for element in &touched {
            let covered = self.setting.holds(&claimed, element)?;
            require!(covered, "access-missing", "{counters:?} touches {element:?}: {claim}");
        }
        // A run that is cut off or undefined may end before the access.
        if access.is_strided_exact() && !touched.is_empty() {
            let difference = self.setting.compare(&claimed, touched.iter().map(Vec::as_slice))?;
            require!(difference.is_none(), "access-extra", "{counters:?}: {difference:?}: {claim}");
        }
        Ok(())
    }
}
