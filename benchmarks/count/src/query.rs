//! A problem as objects of ISL, and the calls that are under test.

use isl_safe::{
    Context, DimType, Map, Point, PwQPolynomial, Result, Set, Space, UnionMap, UnionPwQPolynomial,
    UnionSet, Val,
};

use crate::problem::{Problem, Query, Route};

pub struct Parsed<'a> {
    problem: &'a Problem,
    /// A map is wrapped.
    set: Set,
    weight: Option<PwQPolynomial>,
}

impl Parsed<'_> {
    pub fn new<'a>(ctx: &Context, problem: &'a Problem) -> Result<Parsed<'a>> {
        let set = match problem.inputs {
            0 => Set::parse(ctx, &problem.text())?,
            _ => Map::parse(ctx, &problem.text())?.wrap()?,
        };
        let weight = problem.weight_text().map(|text| PwQPolynomial::parse(ctx, &text));
        Ok(Parsed { problem, set, weight: weight.transpose()? })
    }

    /// The space that the answer has to be defined on.
    pub fn domain(&self) -> Result<Space> {
        match self.problem.inputs {
            0 => self.set.space()?.params(),
            _ => self.set.space()?.unwrap()?.domain(),
        }
    }

    /// The answer. Only a union type can give another number of parts than one.
    pub fn answer(&self) -> Result<Vec<PwQPolynomial>> {
        let (set, is_map) = (self.set.clone(), self.problem.inputs > 0);
        let (weight, is_sum) = (self.weight.clone(), matches!(self.problem.query, Query::Sum(_)));
        if self.problem.route == Route::Union {
            let answer = match weight.map(UnionPwQPolynomial::from_pw_qpolynomial).transpose()? {
                None if is_map => UnionMap::from_map(set.unwrap()?)?.card(),
                None => UnionSet::from_set(set)?.card(),
                Some(weight) if is_sum => weight.intersect_domain(UnionSet::from_set(set)?)?.sum(),
                Some(weight) => UnionMap::from_map(set.unwrap()?)?.apply(weight),
            };
            return Ok(answer?.pw_qpolynomials()?.collect());
        }
        let is_basic = self.problem.route == Route::Basic && set.n_basic_set()? == 1;
        let basic = if is_basic { set.basic_sets()?.next() } else { None };
        let answer = match (weight, basic) {
            (None, Some(basic)) if is_map => basic.unwrap()?.card(),
            (None, Some(basic)) => basic.card(),
            (None, None) if is_map => set.unwrap()?.card(),
            (None, None) => set.card(),
            (Some(weight), _) if is_sum => weight.intersect_domain(set)?.sum(),
            (Some(weight), _) => set.unwrap()?.apply(weight),
        };
        Ok(vec![answer?])
    }

    /// The set without parameters that has as many points as there are `at` these values.
    pub fn fixed(&self, ctx: &Context, at: &[i64]) -> Result<Set> {
        let (mut set, params) = (self.set.clone(), self.problem.params);
        for (index, &value) in at.iter().enumerate() {
            let (kind, pos) = place(index, params);
            set = set.fix_val(kind, pos, Val::from_i64(ctx, value)?)?;
        }
        set.project_out(DimType::Param, 0, params)
    }
}

/// The point of `space` with these values for its parameters and then its dimensions.
pub fn point(space: &Space, values: impl IntoIterator<Item = Result<Val>>) -> Result<Point> {
    let (mut point, params) = (Point::zero(space.clone())?, space.dim(DimType::Param)?);
    for (index, value) in values.into_iter().enumerate() {
        let (kind, pos) = place(index, params);
        point = point.set_coordinate_val(kind, pos, value?)?;
    }
    Ok(point)
}

fn place(index: usize, params: usize) -> (DimType, usize) {
    if index < params { (DimType::Param, index) } else { (DimType::Set, index - params) }
}
