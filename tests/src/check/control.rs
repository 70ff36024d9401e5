//! Domains, trip counts, entry conditions, inductions and values against one visit.

use isl_safe::{Set, Val};
use scop::ir::Value;
use scop::{Loop, Statement};

use super::visit::spread;
use super::{Failure, Instance, Scene, Verdict, require};
use crate::run::{signed, truncate};

/// How many instances are tested where a set is not compared as a whole.
const SAMPLE: usize = 16;

/// One execution of a loop.
struct Entry<'a> {
    outer: &'a [i64],
    count: i64,
    ended: bool,
}

impl Scene<'_> {
    pub(super) fn check_statements(&self) -> Verdict {
        // Neighbours often have one domain, which then needs only one enumeration.
        let mut matched: Vec<(Set, Vec<&[i64]>)> = Vec::new();
        for (position, statement) in self.scop.statements().iter().enumerate() {
            let instances = self.visit.of(position);
            let ran: Vec<_> = instances.iter().map(|instance| &instance.counters[..]).collect();
            let (name, domain) = (statement.name(), statement.domain());
            require!(
                ran.is_sorted_by(|a, b| a < b),
                "domain-twice",
                "an instance of {name} ran twice"
            );
            self.check_values(statement, &instances)?;
            let anonymous = domain.clone().reset_tuple_id()?;
            let twin = |(set, points): &(Set, _)| {
                *points == ran && set.plain_is_equal(&anonymous).is_ok_and(|equal| equal)
            };
            if !matched.iter().any(twin) {
                self.check_set("domain", domain, statement.is_exact(), &ran)?;
                matched.extend(statement.is_exact().then_some((anonymous, ran)));
            }
        }
        Ok(())
    }

    fn check_set(&self, what: &str, set: &Set, exact: bool, ran: &[&[i64]]) -> Verdict {
        let mut difference = None;
        if exact && self.visit.complete {
            difference = self.setting.compare(set, ran.iter().copied())?;
        } else if !ran.is_empty() {
            let probe = self.setting.set(set)?;
            for point in spread(ran, SAMPLE) {
                if difference.is_none() && !probe.holds(point)? {
                    difference = Some(("missing", format!("{point:?}")));
                }
            }
        }
        difference.map_or(Ok(()), |(how, point)| {
            Err(Failure::new(format!("{what}-{how}"), format!("{point} is {how} in {set}")))
        })
    }

    fn check_values(&self, statement: &Statement, instances: &[&Instance]) -> Verdict {
        for (value, function) in statement.values().iter().filter(|_| !instances.is_empty()) {
            let (probe, ctx) = (self.setting.function(function)?, function.ctx());
            let modulus = Val::from_u64(&ctx, self.width(*value).into())?.pow2()?;
            for instance in spread(instances, SAMPLE / 2) {
                let Some(bits) = self.bits(*value, instance) else { continue };
                let claimed =
                    probe.at(&instance.counters)?.map(|n| n.mod_(modulus.clone())?.to_u128());
                require!(
                    claimed.transpose()? == Some(bits),
                    "value",
                    "{} is {bits} at {:?}, unlike {function}",
                    self.f.value_label(*value),
                    instance.counters
                );
            }
        }
        Ok(())
    }

    pub(super) fn check_loops(&self) -> Verdict {
        for found in self.scop.loops() {
            let instances = self.header_instances(found);
            let entries = self.entries(found, &instances);
            let entered: Vec<_> = entries.iter().map(|entry| entry.outer).collect();
            self.check_set("entry", found.entry_condition(), found.is_exact(), &entered)?;
            if !entries.is_empty() {
                self.check_counts(found, &entries)?;
                self.check_inductions(found, &instances)?;
            }
        }
        Ok(())
    }

    pub(super) fn header_instances(&self, found: &Loop) -> Vec<&Instance> {
        let position = self.scop.blocks().position(|block| block == found.header());
        position.map_or(Vec::new(), |position| self.visit.of(position))
    }

    fn entries<'a>(&self, found: &Loop, instances: &[&'a Instance]) -> Vec<Entry<'a>> {
        let depth = found.depth();
        let runs = instances.chunk_by(|a, b| a.counters[..depth] == b.counters[..depth]);
        let entry = |run: &[&'a Instance]| Entry {
            outer: &run[0].counters[..depth],
            count: run.len() as i64,
            ended: true,
        };
        let mut entries: Vec<_> = runs.map(entry).collect();
        if let (Some(entry), Some(last)) = (entries.last_mut(), self.visit.instances.last()) {
            let inside = self.scop.statements()[last.statement].loops().contains(&found.header());
            entry.ended = self.visit.complete || !inside;
        }
        entries
    }

    fn check_counts(&self, found: &Loop, entries: &[Entry]) -> Verdict {
        let name = self.f.block_name(found.header());
        let Some(most) = found.max_trip_count() else {
            require!(found.trip_count().is_none(), "shape", "{name} has a count but no bound");
            return Ok(());
        };
        let probe = self.setting.function(found.trip_count().unwrap_or(most))?;
        let endless = found.never_ends().map(|set| self.setting.set(set)).transpose()?;
        for &Entry { outer, count, ended } in spread(entries, SAMPLE) {
            let claimed = probe.at(outer)?;
            let order = claimed.map(|claimed| claimed.cmp_si(count)).transpose()?;
            let story = || {
                let how = if ended { "" } else { "at least " };
                format!("{name} ran {how}{count} times at {outer:?}")
            };
            let Some(endless) = &endless else {
                let bounded = order.is_none_or(|order| order >= 0);
                require!(bounded, "max-trip-count", "{}, above {most}", story());
                continue;
            };
            if endless.holds(outer)? {
                require!(!ended, "never-ends", "{} and ended", story());
            } else {
                let right = order.is_some_and(|order| order == 0 || order > 0 && !ended);
                require!(right, "trip-count", "{}, unlike {most}", story());
            }
        }
        Ok(())
    }

    fn check_inductions(&self, found: &Loop, instances: &[&Instance]) -> Verdict {
        for induction in found.inductions() {
            let value = induction.value();
            for instance in spread(instances, SAMPLE / 2) {
                let number = |v| Some(signed(self.bits(v, instance)?, self.width(v)));
                let step = (induction.step().iter())
                    .try_fold(induction.constant_step(), |sum, term| {
                        Some(sum.wrapping_add(number(term.0)?.wrapping_mul(term.1)))
                    });
                let known = (self.bits(value, instance), number(induction.start()), step);
                let (Some(bits), Some(start), Some(step)) = known else { continue };
                let counter = instance.counters[found.depth()].into();
                let claimed = start.wrapping_add(step.wrapping_mul(counter));
                require!(
                    truncate(claimed as u128, self.width(value)) == bits,
                    "induction",
                    "{} is {bits} at {:?}, not {start} + {step} * {counter}",
                    self.f.value_label(value),
                    instance.counters
                );
            }
        }
        Ok(())
    }

    /// The visit's parameters as [`Scop::at`](scop::Scop::at) fixes them, if it can.
    pub(super) fn point(&self) -> Verdict<Option<scop::Point>> {
        let given = self.scop.parameters().iter().map(|parameter| {
            let (name, number) =
                self.setting.values.iter().find(|known| known.0 == parameter.name())?;
            Some((name.as_str(), number.to_i128().ok()?))
        });
        let Some(given) = given.collect::<Option<Vec<_>>>() else { return Ok(None) };
        match self.scop.at(&given) {
            // It takes 0 where the setting took another number, and `valid` may tell them apart.
            Err(scop::Error::OutsideValid) if self.divides_by_zero()? => Ok(None),
            point => Ok(Some(point?)),
        }
    }

    /// What that point says about a complete visit.
    pub(super) fn check_point(&self) -> Verdict {
        let Some(point) = self.point()? else { return Ok(()) };
        for (position, statement) in self.scop.statements().iter().enumerate() {
            if statement.is_exact() && statement.loops().last() == Some(&statement.block()) {
                let ran = self.visit.of(position).len() as u64;
                let claimed =
                    point.instances(statement)?.map(|count| count.to_u64()).transpose()?;
                let name = statement.name();
                require!(claimed == Some(ran), "at", "{name} ran {ran} times, not {claimed:?}");
            }
        }
        for found in self.scop.loops() {
            let Some(count) = point.trip_count(found)? else { continue };
            for entry in spread(&self.entries(found, &self.header_instances(found)), 2) {
                let claimed =
                    self.setting.at(&count, entry.outer)?.map(|n| n.to_i64()).transpose()?;
                let ran = entry.count;
                require!(claimed == Some(ran), "at", "{count} is not {ran} at {:?}", entry.outer);
            }
        }
        Ok(())
    }

    fn divides_by_zero(&self) -> Verdict<bool> {
        for parameter in self.scop.parameters() {
            if let scop::ParameterSource::FloorDiv(_, divisor) = parameter.source()
                && self.setting.at(divisor, &[])?.map_or(Ok(true), |number| number.is_zero())?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn bits(&self, value: Value, instance: &Instance) -> Option<u128> {
        self.trace.value_at(self.f, value, instance.step)?.bits
    }

    fn width(&self, value: Value) -> u32 {
        self.f.ty(value).bits().unwrap_or(128)
    }
}
