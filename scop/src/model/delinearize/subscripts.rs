//! From an address to a footprint, and from subscripts to a relation.

use isl_safe::{DimType, Map};

use super::{Footprint, Subscripts};
use crate::ir::{Op, Value};
use crate::presburger::{Int, LinExpr};
use crate::scev::{Domains, Evaluator, Lookup, Outcome};

impl Footprint {
    /// Adds the bytes from `base` to `address`, as one part for each offset on the way.
    pub fn add_offset(
        &mut self,
        ev: &mut Evaluator<'_>,
        lookup: &mut Lookup,
        [mut address, base]: [Value; 2],
    ) -> Outcome<()> {
        let (mut here, origin) = (lookup.low(ev, address)?, lookup.low(ev, base)?);
        let wraps = ev.f.ty(address).bits().filter(|_| !(here.unsigned && origin.unsigned));
        self.modulo_bits = self.modulo_bits.or(wraps);
        while let Op::Offset { base, index, scale, .. } = *ev.f.op(address) {
            let before = lookup.low(ev, base)?;
            self.parts.push(&here.expr - &before.expr);
            let scale = ev.f.constant(index).is_none().then(|| Int::from(scale.unsigned_abs()));
            self.scales.extend(scale);
            (address, here) = (base, before);
        }
        self.parts.push(&here.expr - &origin.expr);
        Ok(())
    }

    /// It with the counters of `lookup`, unless data alone decides all of it, as in `x[ids[i]]`.
    pub fn with_choices(self, domains: &mut Domains<'_>, lookup: Lookup) -> Option<Self> {
        let (dims, vars) = (domains[self.at].dims, domains.vars());
        let counts = |var| vars.factors(var).iter().any(|&f| (1..=dims).contains(&vars[f].level));
        let useful = !lookup.choices.contains(&None)
            || self.parts.iter().flat_map(LinExpr::vars).any(counts);
        useful.then_some(Self { at: lookup.domain, choices: lookup.choices, ..self })
    }
}

/// `{ [counters] -> [s0, .., sk + e] : 0 <= e < extent }` for any value of the counters that stand
/// for data, or else the relation to every element.
pub(in crate::model) fn relation(
    domains: &mut Domains<'_>,
    own_dims: usize,
    rank: usize,
    subscripts: Option<Subscripts>,
) -> Outcome<Map> {
    if let Some(Subscripts { first, extent, choices }) = &subscripts
        && choices.is_empty()
        && extent.as_constant().is_some_and(Int::is_one)
        && let Some(relation) = domains.isl().relation(first, own_dims)?
    {
        return Ok(relation);
    }
    let mut relation = Map::from_domain(domains.universe(own_dims)?)?;
    let Some(Subscripts { first: subscripts, extent, choices }) = subscripts else {
        return Ok(relation.add_dims(DimType::Out, rank)?.drop_unused_params()?);
    };
    let dims = own_dims + choices.len();
    for (position, subscript) in subscripts.iter().enumerate() {
        let first = domains.isl().function(subscript, dims)?;
        let part = if position + 1 < rank || extent == LinExpr::number(1) {
            Map::from_pw_aff(first)?
        } else {
            let element = LinExpr::from(domains.vars_mut().counter(0));
            let element = domains.isl().function(&element, 1)?;
            let end = domains.isl().function(&(subscript + &extent), dims)?;
            first.le_map(element.clone())?.intersect(end.gt_map(element)?)?
        };
        relation = if position == 0 { part } else { relation.flat_range_product(part)? };
    }
    if !choices.is_empty() {
        let mut bounds = Vec::new();
        for (last, depth) in choices.iter().zip(own_dims..) {
            let counter = LinExpr::from(domains.vars_mut().counter(depth));
            bounds.extend(last.iter().flat_map(|last| [last - &counter, counter.clone()]));
        }
        let all = domains.universe(dims)?;
        relation = relation.intersect_domain(domains.isl().constrain(all, &bounds, dims)?)?;
        relation = relation.project_out(DimType::In, own_dims, choices.len())?;
    }
    if relation.n_basic_map()? > 1 {
        relation = relation.coalesce()?;
    }
    Ok(relation.drop_unused_params()?)
}
