//! The different elements of an array that some instances touched, found from their addresses.

use rustc_hash::FxHashSet;

use super::{Base, made};
use crate::check::assumptions::cases;
use crate::check::{Instance, Scene, Verdict};

impl Scene<'_> {
    /// How many elements of the array at a position `instances` touched. `None` if the visit has not
    /// computed its base, or does not show which array an access chose.
    pub(in crate::check) fn footprint(
        &self,
        array: usize,
        instances: &[&Instance],
    ) -> Verdict<Option<usize>> {
        let Some(placed) = self.place(Some(array))? else { return Ok(None) };
        // The address of each element's first byte, so that two subscripts for one element count once.
        let mut elements = FxHashSet::default();
        for (instance, touch) in
            instances.iter().flat_map(|own| self.touches(own).iter().map(move |touch| (own, touch)))
        {
            let all =
                Vec::from_iter(cases(self.scop, touch.instruction).filter(|a| made(a, touch)));
            let mut is_ours = false;
            for access in all.iter().filter(|access| access.array() == Some(array)) {
                let Some(relation) = access.relation().filter(|_| all.len() > 1) else {
                    is_ours = true;
                    continue;
                };
                if access.strided_relation().is_some() {
                    return Ok(None);
                }
                // Of several alternatives, it took one that has this element for this instance.
                if let Some(element) = placed.elements(self.trace, touch).first() {
                    let pair = [&instance.counters[..], element].concat();
                    is_ours |= self.setting.holds(&relation.clone().wrap()?, &pair)?;
                }
            }
            let base = match (&placed.base, touch.origin) {
                _ if !is_ours => continue,
                (&Base::Address(base), _) => base,
                (Base::Table(_), Some(origin)) => origin.address,
                (Base::Table(_), None) => return Ok(None),
            };
            let (first, size) = (touch.address.wrapping_sub(base) as i64, placed.element_bytes);
            let numbers =
                first.div_euclid(size)..=(first + touch.bytes as i64 - 1).div_euclid(size);
            elements.extend(numbers.map(|own| base.wrapping_add_signed(own.wrapping_mul(size))));
        }
        Ok(Some(elements.len()))
    }
}
