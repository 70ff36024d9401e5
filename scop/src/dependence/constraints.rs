//! A program's dependences as the input of ISL's scheduler.

use std::ptr;

use isl_safe::{Map, Result, ScheduleConstraints, Set, UnionMap};
use rustc_hash::{FxHashMap, FxHashSet};

use super::conflict::{Conflict, conflicts, live_writes};
use super::dataflow::{Tagged, direct};
use super::neighbours::Neighbours;
use crate::program::access::Location;
use crate::program::{Access, Cell, Kind, Program, Refusal};

impl Program<'_> {
    /// `{ S[i] -> T[j] }`: the pairs of instances that must keep their order. **A schedule is legal if
    /// and only if it runs each source strictly before its sink,** for the parameters in the
    /// [`context`](Self::context).
    ///
    /// Scalars and the values that are used after the program are included. A scalar counts as an
    /// array with an element for each iteration of the loops around all of its accesses. The updates
    /// of a [reduction](crate::program::Reduction) may trade places, so they are not joined to each other.
    ///
    /// # Errors
    ///
    /// If the budget runs out.
    pub fn validity(&self) -> std::result::Result<UnionMap, Refusal> {
        self.original.metered(|| Ok(Relations::new(self, false)?.validity.coalesce()?))
    }

    /// The domain and the context, with three relations:
    ///
    /// | Relation | Pairs |
    /// | --- | --- |
    /// | validity | [`validity`](Self::validity) |
    /// | proximity | From a write to the reads of its value, and to the next access that overwrites it |
    /// | coincidence | Those of validity, and the updates of each reduction |
    ///
    /// # Errors
    ///
    /// If the budget runs out.
    pub fn schedule_constraints(&self) -> std::result::Result<ScheduleConstraints, Refusal> {
        self.original.metered(|| {
            let Relations { validity, proximity, coincidence } = Relations::new(self, true)?;
            Ok(ScheduleConstraints::on_domain(self.domain()?)?
                .set_context(self.context().clone())?
                .set_validity(validity.coalesce()?)?
                .set_proximity(proximity.coalesce()?)?
                .set_coincidence(coincidence.coalesce()?)?)
        })
    }
}

struct Relations {
    validity: UnionMap,
    proximity: UnionMap,
    coincidence: UnionMap,
}

impl Relations {
    /// The direct dependences of a cell imply the order of all its conflicts, and are simpler: `k -> k
    /// + 1` for `k < k'`. That fails once some pairs are let off, so then all others are listed.
    ///
    /// Proximity and coincidence stay empty unless they are wanted `for_scheduler`.
    fn new(program: &Program, for_scheduler: bool) -> Result<Self> {
        let none = UnionMap::empty(program.context().space()?)?;
        let mut this = Self { validity: none.clone(), proximity: none.clone(), coincidence: none };
        let all = conflicts(program);
        let (mut seen, mut ordered, mut analysed) =
            <(FxHashSet<_>, FxHashSet<_>, FxHashSet<_>)>::default();
        for location in
            all.iter().filter_map(own_location).filter(|&location| seen.insert(location))
        {
            let is_relaxed = is_relaxed(program, location, &all)?;
            if is_relaxed && !for_scheduler {
                continue;
            }
            let Some(links) = direct_dependences(program, location)? else { continue };
            analysed.insert(location);
            ordered.extend((!is_relaxed).then_some(location));
            for pairs in links {
                if for_scheduler {
                    add(&mut this.proximity, &pairs)?;
                    add(&mut this.coincidence, &pairs)?;
                }
                if !is_relaxed {
                    add(&mut this.validity, &pairs)?;
                }
            }
        }
        // Without subscripts, the pairs depend only on where each end touches anything.
        let (mut whole, mut domains) = (FxHashSet::default(), Domains::default());
        for conflict in &all {
            let location = own_location(conflict);
            let is_new = match location {
                Some(location) => !ordered.contains(&location),
                None => {
                    whole.insert([domains.of(conflict.source.1)?, domains.of(conflict.sink.1)?])
                }
            };
            if is_new && (for_scheduler || conflict.commuting.is_none()) {
                let pairs = ordered_pairs(program, conflict)?;
                if conflict.commuting.is_none() {
                    add(&mut this.validity, &pairs)?;
                }
                if for_scheduler && location.is_none_or(|location| !analysed.contains(&location)) {
                    add(&mut this.coincidence, &pairs)?;
                }
            }
        }
        Ok(this)
    }
}

/// Numbers the distinct sets of instances at which accesses touch something. That is less than the
/// statement's domain under a branch, or for a `memset` whose length can be 0.
#[derive(Default)]
struct Domains {
    distinct: Vec<Set>,
    known: FxHashMap<*const Access, usize>,
}

impl Domains {
    fn of(&mut self, access: &Access) -> Result<usize> {
        if let Some(&known) = self.known.get(&ptr::from_ref(access)) {
            return Ok(known);
        }
        let (domain, mut at) = (access.relation.clone().domain()?, 0);
        while at < self.distinct.len() && !self.distinct[at].plain_is_equal(&domain)? {
            at += 1;
        }
        if at == self.distinct.len() {
            self.distinct.push(domain);
        }
        self.known.insert(access, at);
        Ok(at)
    }
}

/// The array or variable that a conflict lies within, if it is one.
fn own_location(conflict: &Conflict) -> Option<Location> {
    matches!(conflict.cell, Cell::Array(_) | Cell::Scalar(_))
        .then_some(conflict.source.1.origin.location)
}

/// Whether some instances that meet at a location may trade places. `c[i][j] += 1` is a reduction,
/// but lets off no pair if each element is updated once.
fn is_relaxed(program: &Program, location: Location, all: &[Conflict]) -> Result<bool> {
    let is_own = |conflict: &&Conflict| own_location(conflict) == Some(location);
    for conflict in all.iter().filter(is_own).filter(|conflict| conflict.commuting.is_some()) {
        if !ordered_pairs(program, conflict)?.is_empty()? {
            return Ok(true);
        }
    }
    match location {
        Location::Variable(variable, _) => Ok(live_writes(program, variable)?.is_some()),
        _ => Ok(false),
    }
}

/// All pairs of a conflict in which the source runs first.
fn ordered_pairs(program: &Program, conflict: &Conflict) -> Result<Map> {
    let pairs = conflict.within_private_scope(program, conflict.pairs(program)?)?;
    possible(program, pairs.intersect(Program::before(conflict.source.0, conflict.sink.0)?)?)
}

fn direct_dependences(program: &Program, location: Location) -> Result<Option<Vec<Map>>> {
    let paths = program.original.tree().paths();
    let own: Vec<_> = program.accesses().filter(|(_, a)| a.origin.location == location).collect();
    let depth = own.iter().map(|(statement, _)| statement.loops.len()).max().unwrap_or(0);
    let mut tagged = Vec::new();
    for (statement, access) in &own {
        tagged.push(Tagged {
            relation: access.relation.clone(),
            time: paths[&statement.block()].time(&statement.domain, depth)?,
            writes: access.origin.writes,
            must: access.must,
        });
    }
    let kinds = [Kind::Flow, Kind::Anti, Kind::Output];
    let neighbours = Neighbours::new(tagged.iter().map(|access| &access.relation))?;
    let Some(links) = direct(&tagged, &kinds, &neighbours, program.original.budget)? else {
        return Ok(None);
    };
    let between_instances = |(from, to, pairs): (usize, usize, Map)| {
        possible(program, pairs.intersect(Program::before(own[from].0, own[to].0)?)?)
    };
    links.into_iter().map(between_instances).collect::<Result<_>>().map(Some)
}

/// The disjuncts that have a pair for some parameters in the context. Intersecting with it instead
/// would bring in bounds such as `n < 2^31`, which tempt a scheduler to coalesce loops.
fn possible(program: &Program, pairs: Map) -> Result<Map> {
    let mut kept = Map::empty(pairs.space()?)?;
    for part in pairs.basic_maps()?.map(Map::from) {
        if !part.clone().intersect_params(program.context().clone())?.is_empty()? {
            kept = kept.union(part)?;
        }
    }
    Ok(kept)
}

fn add(all: &mut UnionMap, pairs: &Map) -> Result<()> {
    *all = all.clone().add_map(pairs.clone())?;
    Ok(())
}
