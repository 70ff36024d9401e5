//! Numbers of instances and footprints against what the runs executed and touched.

use isl_safe::{DimType, Point, Val};
use scop::ir::Function;
use scop::{Accuracy, Count, Counts, Loop, Scop, Uncounted};

use super::visit::spread;
use super::{Failure, Instance, Run, Scene, Tally, Verdict, for_each_scene, require};

/// How many iterations of each loop are tested in a visit.
const ITERATIONS: usize = 4;

/// What is counted, by positions in the region.
#[derive(Clone, Copy, Debug)]
enum Question {
    Instances { statement: usize },
    Footprint { array: usize },
    Iteration { array: usize, of: usize },
}

/// Holds each count of a region against its visits: as a function of the parameters, and as it is
/// counted at the point of the first complete visit that runs a loop.
pub fn counts(f: &Function, scop: &Scop, budget: u64, runs: &[Run], tally: &mut Tally) -> Verdict {
    let counts = scop.counts().with_budget(budget);
    let symbolic = answers(scop, &counts, tally)?;
    let mut wants_point = true;
    for_each_scene(f, scop, runs, |_, scene| {
        let Some(scene) = scene else { return Ok(()) };
        scene.compare_counts(&symbolic, tally)?;
        let repeats = scene.visit.instances.iter().any(|own| own.counters.iter().any(|&c| c > 0));
        if wants_point
            && repeats
            && scene.visit.complete
            && let Some(point) = scene.point()?
        {
            wants_point = false;
            scene.compare_counts(&answers(scop, &counts.clone().at(&point)?, tally)?, tally)?;
        }
        Ok(())
    })
}

/// Each count that the library gives.
fn answers(scop: &Scop, counts: &Counts, tally: &mut Tally) -> Verdict<Vec<(Question, Count)>> {
    let mut all = Vec::new();
    for (statement, own) in scop.statements().iter().enumerate() {
        all.push((Question::Instances { statement }, counts.instances(own)));
    }
    for (array, own) in scop.arrays().iter().enumerate() {
        all.push((Question::Footprint { array }, counts.footprint(own)));
        for (of, found) in scop.loops().iter().enumerate() {
            all.push((Question::Iteration { array, of }, counts.iteration_footprint(own, found)));
        }
    }
    let mut known = Vec::new();
    for (question, answer) in all {
        match answer {
            Ok(count) => known.push((question, count)),
            Err(why @ (Uncounted::Isl(_) | Uncounted::Foreign)) => {
                return Err(Failure::new("count-error", format!("{question:?}: {why}")));
            }
            Err(why) => tally.add(format!("no count: {}", why.code()), 1),
        }
    }
    Ok(known)
}

impl Scene<'_> {
    fn compare_counts(&self, counts: &[(Question, Count)], tally: &mut Tally) -> Verdict {
        let in_bounds = self.scop.accesses_valid().map(|valid| self.setting.holds(valid, &[]));
        let in_bounds = in_bounds.transpose()?.unwrap_or(false);
        for (question, count) in counts {
            // The counters of each part of the visit that is compared, and the number in it.
            let (what, seen) = match *question {
                Question::Instances { statement } => {
                    ("instances", vec![(&[][..], Some(self.visit.of(statement).len()))])
                }
                _ if !in_bounds => continue,
                Question::Footprint { array } => {
                    let all = Vec::from_iter(&self.visit.instances);
                    ("footprints", vec![(&[][..], self.footprint(array, &all)?)])
                }
                Question::Iteration { array, of } => {
                    let (found, mut seen) = (&self.scop.loops()[of], Vec::new());
                    for header in spread(&self.header_instances(found), ITERATIONS) {
                        let inside = self.iteration(found, &header.counters);
                        seen.push((&header.counters[..], self.footprint(array, &inside)?));
                    }
                    ("footprints of iterations", seen)
                }
            };
            for (counters, seen) in seen {
                let Some(seen) = seen else { continue };
                let (claimed, accuracy) = (self.evaluate(count, counters)?, count.accuracy());
                let number = Val::from_u64(&claimed.ctx(), seen as u64)?;
                // A run that was cut off would have gone on.
                let holds = (accuracy == Accuracy::AtLeast || number.le(&claimed)?)
                    && (accuracy == Accuracy::AtMost
                        || !self.visit.complete
                        || number.ge(&claimed)?);
                require!(
                    holds,
                    "count",
                    "{question:?} at {counters:?} is {seen}, not {accuracy:?} {claimed}: {}",
                    count.function()
                );
                tally.add(format!("{what} compared: {accuracy:?}"), seen > 1);
            }
        }
        Ok(())
    }

    /// The instances in the iteration of a loop that has these counters.
    fn iteration(&self, found: &Loop, counters: &[i64]) -> Vec<&Instance> {
        let is_inside = |own: &&Instance| {
            self.scop.statements()[own.statement].loops().contains(&found.header())
                && own.counters.starts_with(counters)
        };
        self.visit.instances.iter().filter(is_inside).collect()
    }

    fn evaluate(&self, count: &Count, counters: &[i64]) -> Verdict<Val> {
        let space = count.function().domain_space()?;
        let (mut point, ctx) = (Point::zero(space.clone())?, space.ctx());
        require!(space.dim(DimType::Set)? == counters.len(), "shape", "{}", count.function());
        for position in 0..space.dim(DimType::Param)? {
            let name = space.dim_name(DimType::Param, position)?.unwrap_or_default();
            let Some((_, number)) = self.setting.values.iter().find(|own| own.0 == name) else {
                return Err(Failure::new("shape", format!("{name} is not a parameter")));
            };
            point = point.set_coordinate_val(DimType::Param, position, number.clone())?;
        }
        for (position, &counter) in counters.iter().enumerate() {
            point =
                point.set_coordinate_val(DimType::Set, position, Val::from_i64(&ctx, counter)?)?;
        }
        let value = count.function().clone().eval(point)?;
        if let Some(number) = count.number() {
            require!(number.to_str()? == value.to_str()?, "count", "{number} is not {value}");
        }
        Ok(value)
    }
}
