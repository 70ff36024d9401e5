//! Numbers of instances and footprints as plain data, and adding them to a report.

use isl_safe::{ErrorKind, Val};
use serde::{Deserialize, Serialize};

use super::{Function, Scop};
use crate::limits::MIN_BUDGET;
use crate::{Accuracy, Analysis, Counts, Error, Uncounted, ir};

/// See [`crate::Count`] and [`crate::Uncounted`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Count {
    /// A count or a bound.
    #[non_exhaustive]
    Known {
        /// A piecewise quasi-polynomial, which is 0 outside its pieces.
        function: String,
        /// The same as a decimal number or `unbounded`, if it is a constant.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        number: Option<String>,
        /// How it relates to what a run does.
        accuracy: Accuracy,
    },
    /// Why there is neither.
    #[non_exhaustive]
    Unknown {
        /// An [`Uncounted::code`].
        reason: String,
        /// The reason in words.
        message: String,
    },
}

/// The different elements of one array that a visit, or one iteration of a loop, touches.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Footprint {
    /// The array's name.
    pub array: String,
    /// How many there are.
    pub elements: Count,
    /// The same at the given parameter values.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub elements_at: Option<Count>,
}

impl Function {
    /// Adds [numbers of instances and footprints](Counts) to the report of `analysis`, which must be
    /// that of `function`. Regions that can be [evaluated](Self::evaluate) at `values` also get their
    /// footprints there, unless no value is given.
    ///
    /// One count may take `budget` ISL operations. Each time that runs out it halves for the rest of
    /// the region, down to 25,000. A count that fails says why, and costs no other.
    ///
    /// # Errors
    ///
    /// If a budget that the caller set runs out, or ISL is cancelled.
    pub fn count(
        &mut self,
        function: &ir::Function,
        analysis: &Analysis,
        values: &[(&str, i128)],
        budget: u64,
    ) -> Result<(), Error> {
        for (report, scop) in self.regions_mut(analysis) {
            report.count(function, scop, values, budget)?;
        }
        Ok(())
    }
}

impl Scop {
    fn count(
        &mut self,
        f: &ir::Function,
        scop: &crate::Scop,
        values: &[(&str, i128)],
        budget: u64,
    ) -> Result<(), Error> {
        let point = if values.is_empty() { None } else { self.point(scop, values)?.ok() };
        let mut symbolic = Counter { f, counts: Ok(scop.counts()), budget };
        let mut fixed = point.map(|at| Counter { f, counts: scop.counts().at(&at), budget });
        for (report, statement) in self.statements.iter_mut().zip(scop.statements()) {
            report.instance_count = Some(symbolic.ask(|counts| counts.instances(statement))?);
        }
        let mut footprints = |scope: Option<&crate::Loop>| {
            let mut all = Vec::new();
            for array in arrays(scop, scope) {
                let question = |counts: Counts<'_>| match scope {
                    Some(found) => counts.iteration_footprint(array, found),
                    None => counts.footprint(array),
                };
                all.push(Footprint {
                    array: array.name().to_owned(),
                    elements: symbolic.ask(question)?,
                    elements_at: fixed.as_mut().map(|own| own.ask(question)).transpose()?,
                });
            }
            Ok::<_, Error>(all)
        };
        self.footprints = footprints(None)?;
        for (report, found) in self.loops.iter_mut().zip(scop.loops()) {
            report.footprints = footprints(Some(found))?;
        }
        Ok(())
    }
}

/// The arrays that have an access in a loop, or anywhere in the region.
fn arrays<'a>(scop: &'a crate::Scop, scope: Option<&crate::Loop>) -> Vec<&'a crate::Array> {
    let statements = scop.statements().iter();
    let inside = statements.filter(|own| scope.is_none_or(|l| own.loops().contains(&l.header())));
    let accesses = inside.flat_map(crate::Statement::accesses).flat_map(crate::Access::cases);
    let mut positions = Vec::from_iter(accesses.filter_map(crate::Access::array));
    positions.sort_unstable();
    positions.dedup();
    positions.into_iter().map(|position| &scop.arrays()[position]).collect()
}

/// The counts of one region, with a budget that shrinks.
struct Counter<'a> {
    f: &'a ir::Function,
    counts: Result<Counts<'a>, Uncounted>,
    budget: u64,
}

impl Counter<'_> {
    fn ask(
        &mut self,
        question: impl FnOnce(Counts<'_>) -> Result<crate::Count, Uncounted>,
    ) -> Result<Count, Error> {
        let why = match self.counts.clone().and_then(|own| question(own.with_budget(self.budget))) {
            Ok(count) => {
                return Ok(Count::Known {
                    function: count.function().to_str()?,
                    number: count.number().map(number).transpose()?,
                    accuracy: count.accuracy(),
                });
            }
            Err(Uncounted::Isl(error)) if error.kind() == ErrorKind::Cancelled => {
                return Err(error.into());
            }
            Err(why) => why,
        };
        let message = match why {
            Uncounted::AnyElement(instruction) => match self.f.value_location(instruction).line() {
                Some(line) => format!("the instruction on line {line} may touch any element"),
                None => format!("{} may touch any element", self.f.value_label(instruction)),
            },
            Uncounted::Budget => {
                let message = format!("it takes more than {} ISL operations", self.budget);
                self.budget = (self.budget / 2).max(MIN_BUDGET).min(self.budget);
                message
            }
            _ => why.to_string(),
        };
        Ok(Count::Unknown { reason: why.code().to_owned(), message })
    }
}

fn number(number: &Val) -> isl_safe::Result<String> {
    if number.is_infty()? { Ok("unbounded".to_owned()) } else { number.to_str() }
}
