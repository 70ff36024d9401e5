//! `scop count`: the number of points in a set, or in each image of a map.

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, anyhow, bail};
use clap::Args;
use isl_safe::{
    Context, DimType, ErrorKind, Map, Point, PwQPolynomial, QPolynomial, Set, Space, UnionMap,
    UnionSet, Val,
};

use crate::input;
use crate::text::Verbatim;
use crate::values::{self, Integer};

/// About ten seconds of work. The count is all that this command does, so it gets far more than one
/// nest of a file.
const DEFAULT_BUDGET: u64 = 20_000_000;

#[derive(Args)]
pub struct Arguments {
    /// A set, a map or a union of either, in ISL's notation; `-` is standard input
    set: String,
    /// Give parameters or a map's inputs these values, such as n=8,m=3
    #[arg(long, value_name = "NAME=NUMBER", value_delimiter = ',')]
    #[arg(value_parser = values::assignment::<Integer>)]
    at: Vec<(String, Integer)>,
    /// How many ISL operations the count may take
    #[arg(long, value_name = "OPERATIONS", default_value_t = DEFAULT_BUDGET)]
    budget: u64,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<ExitCode> {
    values::refuse_repeats(&arguments.at)?;
    let (name, text) = match &*arguments.set {
        "-" => (input::name(Path::new("-")), input::text(Path::new("-"))?),
        text => ("<set>".to_owned(), text.to_owned()),
    };
    let ctx = Context::new();
    let count = ctx.with_budget(arguments.budget, || {
        let mut points = Points::parse(&ctx, &name, &text)?;
        if points.is_rational()? {
            bail!("{name}: a rational set has no count");
        }
        let names = points.names()?;
        for (name, number) in &arguments.at {
            if !names.contains(name) {
                let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
                bail!(
                    "--at gives `{}`, but the names that take a value are: {known}",
                    Verbatim(name)
                );
            }
            points.fix(name, &Val::parse(&ctx, &number.0)?)?;
        }
        let is_given = |name: &str| arguments.at.iter().any(|given| given.0 == name);
        Ok(points.count(is_given)?)
    });
    match count {
        Ok(count) => writeln!(out, "{}", Verbatim(&count))?,
        Err(error) if error.downcast_ref().is_some_and(is_budget) => bail!(
            "the count takes more than {} ISL operations (budget)\n\
             help: raise --budget, or give parameters their values with --at",
            arguments.budget
        ),
        Err(error) => return Err(error),
    }
    Ok(ExitCode::SUCCESS)
}

fn is_budget(error: &isl_safe::Error) -> bool {
    error.kind() == ErrorKind::Budget
}

/// What is counted. A set is kept as the map from no inputs to its points.
struct Points {
    all: UnionMap,
    are_sets: bool,
}

impl Points {
    fn parse(ctx: &Context, name: &str, text: &str) -> Result<Self> {
        let as_sets = match UnionSet::parse(ctx, text) {
            Ok(sets) => return Ok(Self::of_sets(&sets)?),
            Err(error) => error,
        };
        match UnionMap::parse(ctx, text) {
            Ok(all) => Ok(Self { all, are_sets: false }),
            Err(error) if is_budget(&error) => Err(error.into()),
            Err(error) => {
                let error = if error.line().is_some() { error } else { as_sets };
                let message = format!("this is no set or map: {}", Verbatim(error.message()));
                Err(match error.line().filter(|&line| line > 0).zip(error.column()) {
                    Some((line, column)) => {
                        let excerpt = input::excerpt(text, line, column);
                        anyhow!("{name}:{line}:{column}: {message}\n{excerpt}")
                    }
                    None => anyhow!("{name}: {message}"),
                })
            }
        }
    }

    fn of_sets(sets: &UnionSet) -> isl_safe::Result<Self> {
        let mut all = UnionMap::empty(sets.space()?)?;
        for set in sets.sets()? {
            // `[n] -> { : n > 0 }` has one point where it holds.
            let set = if set.is_params()? { Set::from_params(set)? } else { set };
            all = all.add_map(Map::from_range(set)?)?;
        }
        Ok(Self { all, are_sets: true })
    }

    fn is_rational(&self) -> isl_safe::Result<bool> {
        for map in self.all.maps()? {
            for part in map.basic_maps()? {
                if part.is_rational()? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// The names of the parameters, and then of the maps' inputs.
    fn names(&self) -> isl_safe::Result<Vec<String>> {
        let mut names =
            Vec::from_iter(names_in(&self.all.space()?, DimType::Param)?.into_iter().flatten());
        for map in self.all.maps()? {
            for name in names_in(&map.space()?, DimType::In)?.into_iter().flatten() {
                names.extend((!names.contains(&name)).then_some(name));
            }
        }
        Ok(names)
    }

    /// Puts a value in place of the parameter with this name, or else fixes each input that has it.
    fn fix(&mut self, name: &str, value: &Val) -> isl_safe::Result<()> {
        let mut space = self.all.space()?;
        let parameter = space.find_dim_by_name(DimType::Param, name)?;
        if let Some(position) = parameter {
            space = space.drop_dims(DimType::Param, position, 1)?;
        }
        let mut all = UnionMap::empty(space)?;
        for map in self.all.maps()? {
            all = all.add_map(match (parameter, map.find_dim_by_name(DimType::In, name)?) {
                (Some(position), _) => map
                    .fix_val(DimType::Param, position, value.clone())?
                    .project_out(DimType::Param, position, 1)?,
                (None, Some(position)) => map.fix_val(DimType::In, position, value.clone())?,
                (None, None) => map,
            })?;
        }
        self.all = all;
        Ok(())
    }

    /// A bare number if nothing is left for the count to depend on, and otherwise a function.
    fn count(self, is_given: impl Fn(&str) -> bool) -> isl_safe::Result<String> {
        let (space, maps) = (self.all.space()?, Vec::from_iter(self.all.maps()?));
        let has_one_image = match &maps[..] {
            [] => true,
            [map] if !self.are_sets => {
                let inputs = names_in(&map.space()?, DimType::In)?;
                inputs.iter().all(|name| name.as_deref().is_some_and(&is_given))
            }
            _ => self.are_sets,
        };
        if !has_one_image {
            return match &maps[..] {
                [map] => map.clone().card()?.to_str(),
                _ => self.all.card()?.to_str(),
            };
        }
        if space.dim(DimType::Param)? == 0 {
            let add = |sum: Val, map: Map| sum.add(size(map.range()?)?);
            return maps.into_iter().try_fold(Val::zero(&space.ctx())?, add)?.to_str();
        }
        match self.all.range()?.card()?.pw_qpolynomials()?.next() {
            Some(count) => count.to_str(),
            None => PwQPolynomial::from_qpolynomial(QPolynomial::zero_on_domain(space)?)?.to_str(),
        }
    }
}

fn names_in(space: &Space, kind: DimType) -> isl_safe::Result<Vec<Option<String>>> {
    (0..space.dim(kind)?).map(|position| space.dim_name(kind, position)).collect()
}

/// The number of points of a set without parameters, which may be infinity.
fn size(set: Set) -> isl_safe::Result<Val> {
    if set.is_bounded()? {
        return set.count_val();
    }
    let origin = Point::zero(set.space()?.params()?)?;
    set.card()?.eval(origin)
}
