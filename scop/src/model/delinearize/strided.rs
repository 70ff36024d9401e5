//! Arrays with several strides that only the run knows, as in `a[i * s + j * t]`.
//!
//! Either may be the longer, and either may be negative, so there are no rows. Each stride gets a
//! subscript instead. Let its *span* be the greatest less the least value of that subscript, and its
//! *reach* be the span times the stride's magnitude. Different subscripts are different elements if
//! each stride with a span is longer than the reaches of all that are no longer than itself. That
//! holds for C's order and for Fortran's, for reversed axes, and for slices of those. It fails for a
//! stride of 0 and for windows that overlap.
//!
//! Rows that start at an offset, as in `a[first + i * m + j]`, are no rows from the base either. They
//! get the strides `m` and 1, and `first` adds nothing to a span.

use dashu_int::ops::BitTest;

use super::{Delinearizer, Footprint, InvalidContext, Layout, Subscripts, sum};
use crate::presburger::{Int, LinExpr, Var, gcd, power};
use crate::scev::Outcome;

/// An array has at most this many strides that are parameters.
const MAX_STRIDES: usize = 4;

/// One stride in the accesses of an array.
struct Axis {
    /// Its magnitude.
    length: LinExpr,
    span: LinExpr,
    reach: LinExpr,
    /// How far it takes an access from the base, at most.
    distance: LinExpr,
}

impl Delinearizer<'_, '_> {
    /// The layout by strides, if one of the accesses has no rows. The footprints are in elements.
    pub(super) fn strided(
        &mut self,
        accesses: &[Option<Footprint>],
        element_bytes: u64,
        invalid: &mut InvalidContext,
    ) -> Outcome<Option<Layout>> {
        let offsets: Vec<_> = accesses.iter().map(|own| Some(sum(&own.as_ref()?.parts))).collect();
        let all = accesses.iter().flatten().filter_map(|access| self.strides_without_rows(access));
        let Some(keys) = all.max_by_key(Vec::len) else { return Ok(None) };
        let mut found = Vec::new();
        for (access, offset) in accesses.iter().zip(&offsets) {
            // Data with the range of its type would leave no room for any other stride.
            let bounded = |access: &&Footprint| access.choices.iter().all(Option::is_some);
            let both = access.as_ref().filter(bounded).zip(offset.as_ref());
            let own = both.and_then(|(own, offset)| Some((own, self.by_strides(offset, &keys)?)));
            let shortest = keys[keys.len() - 1].into();
            found.push(own.filter(|own| self.may_assume(own.0, &own.1[keys.len()], &shortest)));
        }
        let mut strides: Vec<LinExpr> = keys.iter().map(|&key| key.into()).collect();
        let modulo_bits = found.iter().flatten().filter_map(|own| own.0.modulo_bits).min();
        for (axis, stride) in strides.iter_mut().enumerate() {
            // `3 * s * i + k` steps over three elements, even where `s` is 1.
            let subscripts = found.iter().flatten().map(|own| &own.1[axis]);
            let common =
                subscripts.fold(Int::ZERO, |all, x| gcd(&gcd(&all, &x.content()), &x.constant));
            if common.is_zero() {
                return Ok(None);
            }
            for (_, subscripts) in found.iter_mut().flatten() {
                subscripts[axis] = subscripts[axis].map(|number| number / &common);
            }
            let places = || found.iter().flatten().map(|own| own.0.at);
            let rises =
                places().all(|at| self.domains.on(&at).is_known_nonneg(&(stride.clone() - 1)));
            *stride = &self.as_signed(stride, modulo_bits.filter(|_| !rises)) * &common;
        }
        let one = LinExpr::number(1);
        match found.iter().flatten().all(|own| own.0.extent == one && own.1[keys.len()].is_zero()) {
            true => found.iter_mut().flatten().for_each(|own| own.1.truncate(keys.len())),
            false => strides.push(one),
        }

        let mut axes = Vec::new();
        for (axis, stride) in strides.iter().enumerate() {
            let (mut firsts, mut lasts) = (Vec::new(), Vec::new());
            for (access, subscripts) in found.iter().flatten() {
                let first = &subscripts[axis];
                let last =
                    if axis < keys.len() { first.clone() } else { first + &access.extent - 1 };
                firsts.push((access.at, first.clone()));
                lasts.push((access.at, -&last));
            }
            let ends = self.domains.least(&firsts)?.zip(self.domains.least(&lasts)?);
            let Some((least, negated_most)) = ends else { return Ok(None) };
            axes.push(self.axis(stride, &least, &-&negated_most));
        }
        let mut goals = Vec::new();
        if let Some(bits) = modulo_bits {
            let room = (bits as usize - 1).saturating_sub(Int::from(element_bytes - 1).bit_len());
            let most = LinExpr::number(power(room as u32) - 1);
            goals.push(axes.iter().fold(most, |left, axis| &left - &axis.distance));
        }
        // Loads alone are in no dependence, so they may share elements, as those of a broadcast do.
        if accesses.iter().flatten().any(|access| access.writes) {
            goals.extend((0..keys.len()).map(|axis| self.clearance(&axes, axis)));
        }
        for goal in goals {
            let all = self.domains.universe(0)?;
            let fails = self.domains.isl_for_query().constrain(all, &[goal.complement()], 0)?;
            invalid.always.push(fails.params()?);
        }
        let subscripts = found.into_iter().map(|own| {
            own.map(|(access, first)| Subscripts {
                first,
                extent: access.extent.clone(),
                choices: access.choices.clone(),
            })
        });
        let subscripts = subscripts.collect();
        Ok(Some(Layout { element_bytes, sizes: Vec::new(), strides, subscripts }))
    }

    /// The strides of an access, those with the most factors first, if two of them have no factor in
    /// common or its rows are shifted. Other rows give `n * m` and `m`, or one stride such as `w - k`.
    fn strides_without_rows(&mut self, access: &Footprint) -> Option<Vec<Var>> {
        let (vars, offset) = (self.domains.vars_mut(), &sum(&access.parts));
        let mut keys = Vec::new();
        for (stride, _) in vars.indices(offset) {
            let (&[(key, _)], true) = (stride.terms(), stride.constant.is_zero()) else {
                return None;
            };
            keys.push(key);
        }
        keys.sort_by_key(|&key| std::cmp::Reverse(vars.factors(key).len()));
        let coprime = |a: Var, b: Var| vars.factors(a).iter().all(|f| !vars.factors(b).contains(f));
        let independent = keys.iter().any(|&a| keys.iter().any(|&b| coprime(a, b)));
        let few = (1..=MAX_STRIDES).contains(&keys.len());
        (few && (independent || self.has_shifted_rows(access, &keys))).then_some(keys)
    }

    /// Whether a parameter is added to a subscript that runs through a whole row, like `first` to `j`
    /// in `first + i * m + j` with `j < m`. Rows from the base would need `first = 0`.
    fn has_shifted_rows(&mut self, access: &Footprint, keys: &[Var]) -> bool {
        let Some(subscripts) = self.by_strides(&sum(&access.parts), keys) else { return false };
        keys.iter().zip(&subscripts[1..]).any(|(&outer, subscript)| {
            let vars = self.domains.vars();
            let (sizes, moving) = (vars.factors(outer), subscript.part(|var| vars[var].level > 0));
            let is_size = |end: &LinExpr| matches!(end.terms(), [(var, _)] if sizes.contains(var));
            moving.terms().len() < subscript.terms().len()
                && self.domains.on(&access.at).lower_bounds(&-&moving).iter().any(is_size)
        })
    }

    /// What `offset` multiplies each of `keys` by, and then the rest, if all those are affine.
    fn by_strides(&mut self, offset: &LinExpr, keys: &[Var]) -> Option<Vec<LinExpr>> {
        let vars = self.domains.vars_mut();
        let mut subscripts = vec![LinExpr::default(); keys.len()];
        subscripts.push(LinExpr::number(offset.constant.clone()));
        for (var, coefficient) in offset.terms() {
            let without = |key: Var| {
                vars.factors(key).iter().try_fold(vars.factors(*var), |mut rest, factor| {
                    rest.remove(rest.iter().position(|own| own == factor)?);
                    Some(rest)
                })
            };
            let owner =
                keys.iter().enumerate().find_map(|(axis, &key)| Some((axis, without(key)?)));
            let (axis, rest) = owner.unwrap_or((keys.len(), vars.factors(*var)));
            subscripts[axis] = subscripts[axis].plus(&vars.monomial(rest), coefficient);
        }
        subscripts.iter().all(|subscript| vars.is_affine(subscript)).then_some(subscripts)
    }

    /// A stride with its sign, if it was read as unsigned and is as wide as the addresses that wrap.
    fn as_signed(&mut self, stride: &LinExpr, modulo_bits: Option<u32>) -> LinExpr {
        let vars = self.domains.vars_mut();
        match modulo_bits {
            Some(bits) if vars.interval(stride) == (Some(Int::ZERO), Some(power(bits) - 1)) => {
                stride
                    - &vars.when(&(stride.clone() - power(bits - 1)), &LinExpr::number(power(bits)))
            }
            _ => stride.clone(),
        }
    }

    /// The axis of a subscript that lies in `least..=most`.
    fn axis(&mut self, stride: &LinExpr, least: &LinExpr, most: &LinExpr) -> Axis {
        let vars = self.domains.vars_mut();
        let sign = match vars.least(stride) >= Some(Int::ZERO) {
            true => LinExpr::number(1),
            false => vars.when(stride, &LinExpr::number(2)) - 1,
        };
        let length = vars.factored(stride, &sign);
        let span = -&vars.min_zero(&(least - most));
        let reach = vars.factored(&length, &span);
        let start = least.plus(&vars.min_zero(least), &Int::from(-2));
        let distance = &reach + &vars.factored(&length, &start);
        Axis { length, span, reach, distance }
    }

    /// A derived parameter that is negative where a step along the axis at `own` may not clear all
    /// that the shorter strides reach: `span * (length - 1 - their reaches)`.
    fn clearance(&mut self, axes: &[Axis], own: usize) -> LinExpr {
        let vars = self.domains.vars_mut();
        let mut room = axes[own].length.clone() - 1;
        for (_, other) in axes.iter().enumerate().filter(|other| other.0 != own) {
            // The stride 1 counts as shorter than any other, so it needs no test of its own.
            room = match other.length.as_constant() {
                Some(_) => &room - &other.reach,
                None => &room - &vars.when(&(&axes[own].length - &other.length), &other.reach),
            };
        }
        vars.factored(&axes[own].span, &room)
    }
}
