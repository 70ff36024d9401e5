//! Whether a schedule gives each of a program's instances exactly one place.

use isl_safe::{DimType, Map, Schedule, ScheduleNodeType, Set, Space, UnionMap};

use super::flatten::FlatSchedule;
use crate::program::{Program, Refusal, ScheduleFault, Statement};

impl Program<'_> {
    /// A schedule of one band from `{ S[i] -> [time] }`. Shorter times are padded with zeros, and
    /// the names of their tuples do not count.
    ///
    /// # Errors
    ///
    /// If the map has a foreign statement, or gives an instance several times.
    pub fn schedule_from_map(&self, map: UnionMap) -> Result<Schedule, Refusal> {
        self.original.metered(|| {
            let mut parts = Vec::new();
            for part in map.maps()? {
                let statement = self.owner(&part.space()?.domain()?)?;
                let part = part.flatten_range()?.reset_tuple_id(DimType::Out)?;
                parts.push((statement, part.intersect_domain(statement.domain().clone())?));
            }
            let widths = parts.iter().map(|part| part.1.dim(DimType::Out));
            let width = widths.collect::<Result<Vec<_>, _>>()?.into_iter().max().unwrap_or(0);
            let mut times = UnionMap::empty(map.space()?)?;
            for statement in self.statements() {
                let mut placed = Set::empty(statement.domain().space()?)?;
                for (_, part) in parts.iter().filter(|part| part.0.id() == statement.id()) {
                    let own = part.dim(DimType::Out)?;
                    let padded = part.clone().add_dims(DimType::Out, width - own)?;
                    let padded =
                        (own..width).try_fold(padded, |m, at| m.fix_si(DimType::Out, at, 0))?;
                    let later = Map::lex_lt(padded.space()?.range()?)?;
                    let twice =
                        padded.clone().apply_range(later)?.intersect(padded.clone())?.domain()?;
                    let instances = padded.clone().domain()?;
                    self.once(
                        statement,
                        twice.union(instances.clone().intersect(placed.clone())?)?,
                    )?;
                    placed = placed.union(instances)?;
                    // What is left of `twice` lies outside the context, where any one time will do.
                    times = times.add_map(match padded.is_single_valued()? {
                        true => padded,
                        false => padded.intersect_params(self.context().clone())?,
                    })?;
                }
            }
            let schedule = Schedule::from_domain(times.clone().domain()?)?;
            if width == 0 || times.is_empty()? {
                return Ok(schedule);
            }
            Ok(schedule.insert_partial_schedule(times.as_multi_union_pw_aff()?)?)
        })
    }

    /// The schedule without the points that are no instances, and its order.
    pub(super) fn well_formed(
        &self,
        schedule: &Schedule,
    ) -> Result<(Schedule, FlatSchedule), Refusal> {
        let mut foreign = None;
        schedule.foreach_schedule_node_top_down(|node| {
            foreign = foreign.or(match node.type_()? {
                ScheduleNodeType::Context => Some("context"),
                ScheduleNodeType::Guard => Some("guard"),
                ScheduleNodeType::Extension => Some("extension"),
                ScheduleNodeType::Expansion => Some("expansion"),
                _ => None,
            });
            Ok(foreign.is_none())
        })?;
        if let Some(kind) = foreign {
            return Err(ScheduleFault::Node(kind).into());
        }
        for set in schedule.domain()?.sets()? {
            self.owner(&set.space()?)?;
        }
        let schedule = schedule.clone().intersect_domain(self.domain()?)?;
        let (flat, mut is_total) = (FlatSchedule::new(self, &schedule)?, true);
        for statement in self.statements() {
            let mut placed = Set::empty(statement.domain().space()?)?;
            for leaf in flat.leaves(statement) {
                self.own_parameters(&leaf.time)?;
                let instances = leaf.time.clone().domain()?;
                self.once(statement, instances.clone().intersect(placed.clone())?)?;
                placed = placed.union(instances)?;
            }
            let dropped = statement.domain().clone().subtract(placed)?;
            is_total &= dropped.is_empty()?;
            if let Some(instances) = self.listed(dropped)? {
                let statement = statement.name().to_owned();
                return Err(ScheduleFault::Drops { statement, instances }.into());
            }
        }
        if is_total {
            return Ok((schedule, flat));
        }
        // ISL's scheduler gives no time to a statement that runs only outside the context, and its
        // AST builder refuses a band that drops one.
        let within = self.domain()?.intersect_params(self.context().clone())?;
        Ok((schedule.intersect_domain(within)?, flat))
    }

    /// The statement whose instances lie in a space.
    fn owner(&self, space: &Space) -> Result<&Statement, Refusal> {
        let name = space.tuple_name(DimType::Set)?.unwrap_or_default();
        match self.statement(&name) {
            Some(found) if found.domain().space()?.has_equal_tuples(space)? => Ok(found),
            _ => {
                let counters = (0..space.dim(DimType::Set)?).map(|at| format!("i{at}"));
                let tuple = format!("{name}[{}]", Vec::from_iter(counters).join(", "));
                Err(ScheduleFault::ForeignStatement(tuple).into())
            }
        }
    }

    fn own_parameters(&self, time: &Map) -> Result<(), Refusal> {
        let (space, known) = (time.space()?, self.context().space()?);
        for at in 0..space.dim(DimType::Param)? {
            if let Some(id) = space.dim_id(DimType::Param, at)?
                && known.find_dim_by_id(DimType::Param, &id)?.is_none()
                && time.involves_dims(DimType::Param, at, 1)?
            {
                return Err(ScheduleFault::ForeignParameter(id.name()?.unwrap_or_default()).into());
            }
        }
        Ok(())
    }

    /// Fails unless no instance is placed `twice`.
    fn once(&self, statement: &Statement, twice: Set) -> Result<(), Refusal> {
        let Some(instances) = self.listed(twice)? else { return Ok(()) };
        Err(ScheduleFault::Repeats { statement: statement.name().to_owned(), instances }.into())
    }

    /// Some instances in ISL's notation; `None` if there are none within the context.
    fn listed(&self, instances: Set) -> isl_safe::Result<Option<String>> {
        if instances.clone().intersect_params(self.context().clone())?.is_empty()? {
            return Ok(None);
        }
        instances.gist_params(self.context().clone())?.coalesce()?.to_str().map(Some)
    }
}
