//! Adding the counts at given parameter values to a report.

use isl_safe::{ErrorKind, PwAff};

use super::{Evaluation, Function, Scop, Source};
use crate::{Analysis, Error, Point};

impl Function {
    /// Adds trip counts and numbers of instances at the given values to the report of `analysis`.
    ///
    /// A name is a parameter's name in the sets or, if no parameter of the region has that name, a
    /// value's name in the IR. With its sigil it is always the latter. A region that cannot be
    /// evaluated says why in [`Scop::at`].
    ///
    /// # Errors
    ///
    /// If a budget that the caller set runs out, or ISL is cancelled.
    pub fn evaluate(&mut self, analysis: &Analysis, values: &[(&str, i128)]) -> Result<(), Error> {
        self.regions_mut(analysis).try_for_each(|(report, scop)| report.evaluate(scop, values))
    }

    /// Each region and outline of `analysis`, with its part of this report.
    pub(super) fn regions_mut<'a>(
        &'a mut self,
        analysis: &'a Analysis,
    ) -> impl Iterator<Item = (&'a mut Scop, &'a crate::Scop)> {
        let rejected = self.rejected.iter_mut().zip(analysis.rejected());
        let outlines =
            rejected.filter_map(|(own, found)| own.outline.as_deref_mut().zip(found.outline()));
        self.scops.iter_mut().zip(analysis.scops()).chain(outlines)
    }
}

impl Scop {
    /// The region at the given values, or what is wrong with them.
    pub(super) fn point(
        &self,
        scop: &crate::Scop,
        values: &[(&str, i128)],
    ) -> Result<Result<Point, String>, Error> {
        let values = self.resolve(values);
        let differs = |a: &&(&str, i128)| values.iter().any(|b| a.0 == b.0 && a.1 != b.1);
        if let Some((name, _)) = values.iter().find(differs) {
            return Ok(Err(format!("two values for the parameter {name}")));
        }
        match scop.at(&values) {
            Err(error @ Error::Isl(_)) => Err(error),
            point => Ok(point.map_err(|problem| problem.to_string())),
        }
    }

    fn evaluate(&mut self, scop: &crate::Scop, values: &[(&str, i128)]) -> Result<(), Error> {
        let point = match self.point(scop, values)? {
            Ok(point) => point,
            Err(problem) => {
                self.at = Some(Evaluation::Problem(problem));
                return Ok(());
            }
        };
        self.at = Some(Evaluation::Point(point.parameters().to_str()?));
        let text = |count: Option<PwAff>| count.as_ref().map(PwAff::to_str).transpose();
        for (report, found) in self.loops.iter_mut().zip(scop.loops()) {
            report.trip_count_at = text(point.trip_count(found)?)?;
            report.max_trip_count_at = text(point.max_trip_count(found)?)?;
        }
        // The loops around each statement that was too costly to count. Those inside have the same cases.
        let mut uncountable = Vec::<&[_]>::new();
        for (report, found) in self.statements.iter_mut().zip(scop.statements()) {
            let is_hopeless = uncountable.iter().any(|loops| found.loops().starts_with(loops));
            report.instances = Some(match (!is_hopeless).then(|| point.instances(found)) {
                Some(Ok(Some(count))) => count.to_str()?,
                Some(Ok(None)) => "unbounded".to_owned(),
                Some(Err(Error::Isl(error))) if error.kind() == ErrorKind::Budget => {
                    // Under a condition, it says little about its neighbours.
                    uncountable
                        .extend(Some(found.loops()).filter(|l| l.last() == Some(&found.block())));
                    "unknown".to_owned()
                }
                Some(Err(error)) => return Err(error),
                None => "unknown".to_owned(),
            });
        }
        Ok(())
    }

    /// The given values under the parameters' own names. A value that is read both as signed and
    /// as unsigned has two parameters, and a number that suits one is converted for the other.
    fn resolve(&self, given: &[(&str, i128)]) -> Vec<(&str, i128)> {
        let plain = self.parameters.iter().filter_map(|parameter| match &parameter.source {
            Source::Value { value, ty, signed } => Some((&*parameter.name, &**value, ty, *signed)),
            Source::Derived { .. } => None,
        });
        let mut resolved = Vec::new();
        for &(name, number) in given {
            let own = plain.clone().find(|parameter| parameter.0 == name);
            let found = own.or_else(|| plain.clone().find(|p| p.1 == name || p.1[1..] == *name));
            let Some((_, label, ..)) = found else { continue };
            let readings = plain.clone().filter(|parameter| parameter.1 == label);
            let several = readings.clone().count() > 1;
            for (name, _, ty, signed) in readings {
                let bits = ty[1..].parse::<u32>().ok().filter(|&bits| several && bits < 127);
                let converted = match bits.map(|bits| 1_i128 << bits) {
                    Some(size) if signed && (size / 2..size).contains(&number) => number - size,
                    Some(size) if !signed && (-size / 2..0).contains(&number) => number + size,
                    _ => number,
                };
                resolved.push((name, converted));
            }
        }
        resolved
    }
}
