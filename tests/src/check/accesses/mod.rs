//! Access relations against the addresses that one visit touched.

mod footprints;
mod strides;

use isl_safe::{DimType, Set, Val};
use scop::ir::{Op, Value};
use scop::{Access, Statement};

use super::assumptions::cases;
use super::setting::observe;
use super::visit::spread;
use super::{Instance, Scene, Verdict, require};
use crate::run::{Origin, Touch, Trace};

/// How many instances of each statement are tested.
const SAMPLE: usize = 6;

/// An array at the parameters of a visit.
struct Placed {
    base: Base,
    element_bytes: i64,
    inner_sizes: Vec<i64>,
}

enum Base {
    Address(u64),
    /// Each row is at an address from this table.
    Table(Box<Placed>),
}

impl Placed {
    /// The subscripts of each element that has a byte in `touch`. There are none in rows behind
    /// pointers, unless its address was loaded.
    fn elements(&self, trace: &Trace, touch: &Touch) -> Vec<Vec<i64>> {
        let (row, base) = match (&self.base, touch.origin) {
            (&Base::Address(base), _) => (Vec::new(), base),
            (Base::Table(table), Some(Origin { touch, address }))
                if let Some(row) = table.elements(trace, &trace.touches[touch]).first() =>
            {
                (row.clone(), address)
            }
            _ => return Vec::new(),
        };
        let first = touch.address.wrapping_sub(base) as i64;
        let last = first + touch.bytes as i64 - 1;
        let subscripts = |mut element: i64| {
            let mut subscripts = Vec::new();
            for &size in self.inner_sizes.iter().rev() {
                subscripts.insert(0, element.rem_euclid(size));
                element = element.div_euclid(size);
            }
            [&row[..], &[element], &subscripts].concat()
        };
        (first.div_euclid(self.element_bytes)..=last.div_euclid(self.element_bytes))
            .map(subscripts)
            .collect()
    }
}

impl Scene<'_> {
    /// With `thorough`, also enumerates what one instance of each exact access claims to touch.
    pub(super) fn check_accesses(&self, thorough: bool) -> Verdict {
        for (position, statement) in self.scop.statements().iter().enumerate() {
            self.check_indices(statement)?;
            let instances = self.visit.of(position);
            for instance in spread(&instances, SAMPLE) {
                for touch in self.touches(instance) {
                    self.check_touch(statement, instance, touch)?;
                }
                statement
                    .accesses()
                    .iter()
                    .try_for_each(|own| self.check_strided(own, instance))?;
            }
            if let Some(instance) = instances.last().filter(|_| thorough) {
                let all =
                    statement.accesses().iter().flat_map(|a| a.alternatives().iter().chain([a]));
                let mut exact = all.filter(|access| access.is_exact());
                exact.try_for_each(|access| self.check_exact(access, instance))?;
            }
        }
        Ok(())
    }

    fn check_indices(&self, statement: &Statement) -> Verdict {
        let plain = |&&value: &&_| matches!(self.f.op(value), Op::Load { .. } | Op::Store { .. });
        for (index, &value) in
            self.f.instructions(statement.block()).iter().filter(plain).enumerate()
        {
            let listed = |a: &Access| a.instruction() == value && a.index() == Some(index);
            let (found, name) = (statement.accesses().iter().any(listed), statement.name());
            require!(found, "access-unlisted", "{name} lacks access {index}");
        }
        Ok(())
    }

    fn check_touch(&self, statement: &Statement, instance: &Instance, touch: &Touch) -> Verdict {
        let mut claims = Vec::new();
        for access in cases(self.scop, touch.instruction).filter(|access| made(access, touch)) {
            let Some(relation) = access.relation() else { return Ok(()) };
            let Some(array) = self.place(access.array())? else { continue };
            let (probe, elements) =
                (self.setting.set(&relation.clone().wrap()?)?, array.elements(self.trace, touch));
            let mut covered = !elements.is_empty();
            for element in spread(&elements, 2) {
                covered &= probe.holds(&[&instance.counters[..], element].concat())?;
            }
            if covered {
                return Ok(());
            }
            claims.push(format!("{:?} to {:?} in {relation}", elements.first(), elements.last()));
        }
        require!(
            false,
            "access-missing",
            "{}{:?} makes a {:?} at line {:?} that no access covers: {claims:?}",
            statement.name(),
            instance.counters,
            touch.kind,
            self.f.value_location(touch.instruction).line().unwrap_or(0)
        );
        Ok(())
    }

    fn check_exact(&self, access: &Access, instance: &Instance) -> Verdict {
        let (Some(relation), Some(array)) = (access.relation(), self.place(access.array())?) else {
            return Ok(());
        };
        let mut at = Set::universe(relation.space()?.domain()?)?;
        for (position, &counter) in instance.counters.iter().enumerate() {
            at = at.fix_val(DimType::Set, position, Val::from_i64(&relation.ctx(), counter)?)?;
        }
        let touches = self.touches(instance).iter().filter(|touch| made(access, touch));
        let touched: Vec<_> = touches.flat_map(|touch| array.elements(self.trace, touch)).collect();
        let claimed = relation.clone().intersect_domain(at)?.range()?;
        let difference =
            self.setting.compare(&claimed, touched.iter().map(|element| &element[..]))?;
        if let Some(("extra", element)) = difference {
            require!(
                false,
                "access-extra",
                "{:?} leaves {element} alone: {relation}",
                instance.counters
            );
        }
        Ok(())
    }

    /// The array at a position, unless the visit has not computed its base or a size.
    fn place(&self, position: Option<usize>) -> Verdict<Option<Placed>> {
        let Some(array) = position.map(|position| &self.scop.arrays()[position]) else {
            return Ok(None);
        };
        let base = match array.table() {
            Some(table) => self.place(Some(table))?.map(|table| Base::Table(Box::new(table))),
            None if array.is_swapped_in_memory() => {
                self.first_held(array.base())?.map(Base::Address)
            }
            None => observe(self.f, self.scop, self.trace, self.visit, array.base())?
                .map(|bits| Base::Address(bits as u64)),
        };
        let Some(base) = base else { return Ok(None) };
        let mut inner_sizes = Vec::new();
        for size in array.inner_sizes() {
            match self.setting.at(size, &[])? {
                Some(size) if size.is_pos()? => inner_sizes.push(size.to_i64().unwrap_or(i64::MAX)),
                // Only an access to the whole array makes sense then.
                Some(_) => inner_sizes.push(1),
                None => return Ok(None),
            }
        }
        Ok(Some(Placed { base, element_bytes: array.element_bytes() as i64, inner_sizes }))
    }

    /// What the nest of `load` first reads at that load's address, whichever load does.
    fn first_held(&self, load: Value) -> Verdict<Option<u64>> {
        let (f, mut offset) = (self.f, 0);
        let Op::Load { mut address, .. } = *f.op(load) else { return Ok(None) };
        while let Op::Offset { base, index, scale, .. } = *f.op(address) {
            (address, offset) = (base, offset + f.constant(index).unwrap_or(0) as i64 * scale);
        }
        let object = observe(f, self.scop, self.trace, self.visit, address)?;
        let address = object.map(|bits| (bits as u64).wrapping_add_signed(offset));
        let nest = |block| self.scop.statement(block)?.loops().first();
        let in_nest = |own: &&Instance| {
            nest(self.trace.steps[own.step].block) == f.block_of(load).and_then(nest)
        };
        Ok(self.visit.instances.iter().filter(in_nest).find_map(|instance| {
            let touch =
                self.touches(instance).iter().find(|touch| Some(touch.address) == address)?;
            Some(self.trace.value_at(f, touch.instruction, instance.step)?.bits? as u64)
        }))
    }

    fn touches(&self, instance: &Instance) -> &[Touch] {
        &self.trace.touches[self.trace.steps[instance.step].touches.clone()]
    }
}

fn made(access: &Access, touch: &Touch) -> bool {
    access.instruction() == touch.instruction && access.kind() == touch.kind
}
