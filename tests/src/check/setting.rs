//! The parameter values of one visit, and sets and functions evaluated at them.

use std::fmt;

use isl_safe::{DimType, Error, ErrorKind, Point, PwAff, Set, Val};
use rustc_hash::FxHashSet;
use scop::ir::{Function, Value};
use scop::{ParameterSource, Scop};

use super::{Failure, Verdict, Visit, require};
use crate::dice::mix;
use crate::run::{Trace, signed};

/// A number for each parameter of a region.
#[derive(Debug)]
pub struct Setting {
    /// The numbers, by name.
    pub values: Vec<(String, Val)>,
    /// The same as a set of parameters.
    pub point: Set,
}

impl Setting {
    /// The parameters of a visit, or `None` if it has no setting about which anything is promised.
    /// One that the visit does not compute, or computes as poison, gets a seeded number.
    pub fn of(f: &Function, scop: &Scop, trace: &Trace, visit: &Visit) -> Verdict<Option<Self>> {
        let ctx = scop.context().ctx();
        let mut setting =
            Self { values: Vec::new(), point: Set::universe(scop.context().space()?)? };
        let mut computed = Vec::new();
        for parameter in scop.parameters() {
            let ParameterSource::Value { value, ty, signed: is_signed, .. } = *parameter.source()
            else {
                continue;
            };
            let number = match observe(f, scop, trace, visit, value)? {
                Some(bits) if is_signed => {
                    Val::from_i128(&ctx, signed(bits, ty.bits().unwrap_or(128)))?
                }
                Some(bits) => Val::from_u128(&ctx, bits)?,
                None if trace.froze_poison => return Ok(None),
                None => continue,
            };
            computed.push(parameter.name());
            setting.fix(parameter.name(), number)?;
        }
        for parameter in scop.parameters().iter().filter(|p| !computed.contains(&p.name())) {
            let both = |a, b| Ok::<_, Failure>(setting.at(a, &[])?.zip(setting.at(b, &[])?));
            let derived = match parameter.source() {
                ParameterSource::Product(a, b) => both(a, b)?.map(|(a, b)| a.mul(b)),
                ParameterSource::FloorDiv(a, b) => both(a, b)?.map(|(a, b)| a.div(b)?.floor()),
                _ => None,
            };
            let number = match derived.transpose()? {
                Some(number) if number.is_int()? => Some(number),
                _ => setting.any(scop, parameter.name(), trace.steps.len() as u64)?,
            };
            let Some(number) = number else { break };
            setting.fix(parameter.name(), number)?;
        }
        if setting.values.len() == scop.parameters().len() && setting.holds(scop.context(), &[])? {
            return Ok(Some(setting));
        }
        require!(!trace.finished, "context", "{setting} lies outside {}", scop.context());
        Ok(None)
    }

    /// A number that the context allows for a parameter, given those that are fixed.
    fn any(&self, scop: &Scop, name: &str, seed: u64) -> Verdict<Option<Val>> {
        let allowed = self.point.clone().intersect(scop.context().clone())?;
        let wish = mix(seed, self.values.len() as u64) % 9;
        let Some(position) = allowed.find_dim_by_name(DimType::Param, name)? else {
            return Ok(Some(Val::from_u64(&allowed.ctx(), wish)?));
        };
        for set in [allowed.clone().fix_si(DimType::Param, position, wish as i32 - 2)?, allowed] {
            let point = set.sample_point()?;
            if !point.is_void()? {
                return Ok(Some(point.coordinate_val(DimType::Param, position)?));
            }
        }
        Ok(None)
    }

    fn fix(&mut self, name: &str, number: Val) -> Verdict {
        let mut point = self.point.clone();
        let position = match point.find_dim_by_name(DimType::Param, name)? {
            Some(position) => position,
            None => {
                let last = point.dim(DimType::Param)?;
                point =
                    point.add_dims(DimType::Param, 1)?.set_dim_name(DimType::Param, last, name)?;
                last
            }
        };
        self.point = point.fix_val(DimType::Param, position, number.clone())?;
        self.values.push((name.to_owned(), number));
        Ok(())
    }

    /// Prepares a function for evaluation at many points.
    pub fn function(&self, function: &PwAff) -> Verdict<Probe> {
        let space = function.domain_space()?;
        let mut origin = Point::zero(space.clone())?;
        for position in 0..space.dim(DimType::Param)? {
            let name = space.dim_name(DimType::Param, position)?.unwrap_or_default();
            if let Some((_, number)) = self.values.iter().find(|known| known.0 == name) {
                origin = origin.set_coordinate_val(DimType::Param, position, number.clone())?;
            } else {
                let used = function.involves_dims(DimType::Param, position, 1)?;
                require!(
                    !used,
                    "shape",
                    "{name} is not a parameter, or not an earlier one, in {function}"
                );
            }
        }
        Ok(Probe { function: function.clone(), origin })
    }

    /// Prepares a set for tests of many points.
    pub fn set(&self, set: &Set) -> Verdict<Probe> {
        self.function(&PwAff::val_on_domain(set.clone().compute_divs()?, Val::zero(&set.ctx())?)?)
    }

    /// A function's value at one point.
    pub fn at(&self, function: &PwAff, point: &[i64]) -> Verdict<Option<Val>> {
        self.function(function)?.at(point)
    }

    /// Whether a set holds one point.
    pub fn holds(&self, set: &Set, point: &[i64]) -> Verdict<bool> {
        self.set(set)?.holds(point)
    }

    /// How a set differs from the points that were seen, if it does: `"extra"` or `"missing"`, and
    /// an example.
    pub fn compare<'a>(
        &self,
        set: &Set,
        seen: impl IntoIterator<Item = &'a [i64]>,
    ) -> Verdict<Option<(&'static str, String)>> {
        let mut unmatched: FxHashSet<_> = seen.into_iter().collect();
        let dimensions = set.dim(DimType::Set)?;
        let mut extra = None;
        if dimensions == 0 {
            if self.holds(set, &[])? && !unmatched.remove(&[][..]) {
                extra = Some("[]".to_owned());
            }
        } else {
            let fixed =
                set.clone().intersect_params(self.point.clone())?.project_out_all_params()?;
            let mut coordinates = vec![0; dimensions];
            let scan = fixed.compute_divs()?.foreach_point(|point| {
                for (position, coordinate) in coordinates.iter_mut().enumerate() {
                    *coordinate = point.coordinate_val(DimType::Set, position)?.to_i64()?;
                }
                match unmatched.remove(&coordinates[..]) {
                    true => Ok(()),
                    false => Err(Error::custom(format!("{coordinates:?}"))),
                }
            });
            match scan {
                Err(error) if error.kind() == ErrorKind::Internal => return Err(error.into()),
                Err(error) => extra = Some(error.message().to_owned()),
                Ok(()) => {}
            }
        }
        let missing = || unmatched.iter().min().map(|point| ("missing", format!("{point:?}")));
        Ok(extra.map(|point| ("extra", point)).or_else(missing))
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values: Vec<_> = self.values.iter().map(|(name, n)| format!("{name}={n}")).collect();
        write!(f, "[{}]", values.join(", "))
    }
}

/// The bits that a value has throughout a visit, unless it is poison or is not computed.
pub fn observe(
    f: &Function,
    scop: &Scop,
    trace: &Trace,
    visit: &Visit,
    value: Value,
) -> Verdict<Option<u128>> {
    let bits = |step| trace.value_at(f, value, step).and_then(|datum| datum.bits);
    let Some(home) = f.block_of(value).filter(|&block| scop.statement(block).is_some()) else {
        return Ok(bits(visit.steps().start));
    };
    let mut results =
        visit.steps().filter(|&step| trace.steps[step].block == home).filter_map(bits);
    let first = results.next();
    let constant = results.all(|later| Some(later) == first);
    require!(constant, "parameter-varies", "{} changes during a visit", f.value_label(value));
    Ok(first)
}

/// A function, or a set, whose parameters are fixed.
#[derive(Debug)]
pub struct Probe {
    function: PwAff,
    origin: Point,
}

impl Probe {
    /// The function's value, where it has one.
    pub fn at(&self, coordinates: &[i64]) -> Verdict<Option<Val>> {
        let (mut point, ctx) = (self.origin.clone(), self.origin.ctx());
        for (position, &coordinate) in coordinates.iter().enumerate() {
            point = point.set_coordinate_val(
                DimType::Set,
                position,
                Val::from_i64(&ctx, coordinate)?,
            )?;
        }
        let value = self.function.clone().eval(point)?;
        Ok((!value.is_nan()?).then_some(value))
    }

    /// Whether the set holds a point.
    pub fn holds(&self, coordinates: &[i64]) -> Verdict<bool> {
        Ok(self.at(coordinates)?.is_some())
    }
}
