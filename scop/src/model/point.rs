//! A region at given values of its parameters.

use isl_safe::{DimType, ErrorKind, Id, Map, PwAff, Set, Space, Val};

use super::{Error, Loop, ParameterSource, Scop, Statement, enumerate};

/// The ISL operations for counting one statement's instances: about a second. The domains of real
/// loops take a few thousand, however many points they have.
const COUNTING_BUDGET: u64 = 2_000_000;
/// Those of a first try, after which a walk over the counters gets its turn.
const FIRST_TRY: u64 = 100_000;

/// A value for each parameter of a region.
#[derive(Clone, Debug)]
pub struct Point {
    parameters: Set,
}

impl Scop {
    /// Fixes the parameters, by their [names](crate::Parameter::name). Derived ones are computed,
    /// and names that the region lacks are ignored.
    ///
    /// # Errors
    ///
    /// If a parameter has no value, or the values lie outside the context or `valid`.
    pub fn at(&self, values: &[(&str, i128)]) -> Result<Point, Error> {
        let ctx = self.valid.ctx();
        let mut known = Set::universe(Space::params_alloc(&ctx, 0)?)?;
        for parameter in &self.parameters {
            let value = match &parameter.source {
                ParameterSource::Value { .. } => {
                    let given = values.iter().find(|given| given.0 == parameter.name);
                    let given =
                        given.ok_or_else(|| Error::MissingParameter(parameter.name.clone()))?;
                    Val::from_i128(&ctx, given.1)?
                }
                ParameterSource::Product(a, b) => value_at(a, &known)?.mul(value_at(b, &known)?)?,
                ParameterSource::FloorDiv(a, b) => match value_at(b, &known)? {
                    zero if zero.is_zero()? => zero,
                    b => value_at(a, &known)?.div(b)?.floor()?,
                },
            };
            let space = known.space()?.add_param_id(Id::new(&ctx, &parameter.name)?)?;
            let position = space.dim(DimType::Param)? - 1;
            known = known.align_params(space)?.fix_val(DimType::Param, position, value)?;
        }
        if !known.is_subset(&self.context)? {
            return Err(Error::OutsideContext);
        }
        if !known.is_subset(&self.valid)? {
            return Err(Error::OutsideValid);
        }
        Ok(Point { parameters: known })
    }
}

/// A function of the parameters at one point; 0 where it is not defined.
fn value_at(function: &PwAff, known: &Set) -> isl_safe::Result<Val> {
    let graph = Map::from_pw_aff(function.clone().from_range()?)?;
    let point = graph.intersect_params(known.clone())?.range()?.sample_point()?;
    if point.is_void()? { Val::zero(&known.ctx()) } else { point.coordinate_val(DimType::Set, 0) }
}

/// The number of points of a set without parameters; `None` if it is unbounded.
pub(super) fn size(set: &Set) -> isl_safe::Result<Option<Val>> {
    if set.is_bounded()? {
        let ctx = set.ctx();
        let share = ctx.budget_left().map_or(FIRST_TRY, |left| FIRST_TRY.min(left / 2));
        return Ok(Some(match ctx.with_budget(share, || set.count_val()) {
            Err(error) if error.kind() == ErrorKind::Budget => match enumerate::count(set)? {
                Some(count) => Val::parse(&ctx, &count.to_string())?,
                None => set.count_val()?,
            },
            result => result?,
        }));
    }
    // A disjunct may be unbounded and yet hold no integer point.
    let number = set.clone().card()?.eval(isl_safe::Point::zero(set.space()?.params()?)?)?;
    Ok((!number.is_infty()?).then_some(number))
}

impl Point {
    /// The values, as a set of one point.
    pub fn parameters(&self) -> &Set {
        &self.parameters
    }

    /// A statement's domain here. It has no parameters.
    ///
    /// # Errors
    ///
    /// If the statement belongs to another context.
    pub fn domain(&self, statement: &Statement) -> Result<Set, Error> {
        let here = statement.domain().clone().intersect_params(self.parameters.clone())?;
        Ok(here.project_out_all_params()?.coalesce()?)
    }

    /// How many points a statement's domain has here; `None` if it is unbounded.
    ///
    /// # Errors
    ///
    /// Of the kind `Budget`, if the domain has so many cases that counting takes more than two million
    /// ISL operations. The number of points makes no difference. [`Counts`](crate::Counts) takes any
    /// budget.
    pub fn instances(&self, statement: &Statement) -> Result<Option<Val>, Error> {
        let domain = self.domain(statement)?;
        Ok(domain.ctx().with_budget(COUNTING_BUDGET, || size(&domain))?)
    }

    /// A loop's [trip count](Loop::trip_count) here: a function of the outer counters alone.
    ///
    /// # Errors
    ///
    /// If the loop belongs to another context.
    pub fn trip_count(&self, found: &Loop) -> Result<Option<PwAff>, Error> {
        Ok(found.trip_count().map(|count| self.substitute(count)).transpose()?)
    }

    /// A loop's [greatest trip count](Loop::max_trip_count) here.
    ///
    /// # Errors
    ///
    /// If the loop belongs to another context.
    pub fn max_trip_count(&self, found: &Loop) -> Result<Option<PwAff>, Error> {
        Ok(found.max_trip_count().map(|count| self.substitute(count)).transpose()?)
    }

    fn substitute(&self, function: &PwAff) -> isl_safe::Result<PwAff> {
        let graph =
            Map::from_pw_aff(function.clone())?.intersect_params(self.parameters.clone())?;
        graph.project_out_all_params()?.lexmin_pw_multi_aff()?.pw_aff(0)?.coalesce()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Twelve loops over 100 values, each within 3 of the one before. That has too many vertices.
    #[test]
    fn a_long_chain_of_short_loops_is_walked() -> isl_safe::Result<()> {
        let names = Vec::from_iter((0..12).map(|k| format!("x{k}")));
        let near = names.windows(2).map(|it| format!(" and -3 <= {} - {} <= 3", it[0], it[1]));
        let (names, near) = (names.join(", "), String::from_iter(near));
        let chain: Set = format!("{{ [{names}] : 0 <= {names} < 100{near} }}").parse()?;

        let mut ends = vec![1_u64; 100];
        for _ in 1..12 {
            ends = (0..100).map(|at| ends[at.max(3) - 3..(at + 4).min(100)].iter().sum()).collect();
        }
        let count = chain.ctx().with_budget(20_000, || size(&chain))?;
        assert_eq!(count.unwrap().to_u64()?, ends.iter().sum::<u64>());
        Ok(())
    }
}
