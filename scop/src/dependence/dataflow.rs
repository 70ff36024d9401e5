//! ISL's dataflow analysis on the accesses to one array or variable.

use std::collections::{BTreeMap, BTreeSet};

use isl_safe::{DimType, Error, ErrorKind, Id, Map, Result, Space, UnionAccessInfo, UnionMap};

use super::neighbours::Neighbours;
use crate::program::Kind;

/// One access. In the list of a cell's accesses, those with one time stand in their order.
pub(super) struct Tagged {
    /// `{ S[i] -> cell }` on the statement's domain.
    pub relation: Map,
    /// `{ S[i] -> time }`, with as many dimensions for every access.
    pub time: Map,
    pub writes: bool,
    /// Whether each instance touches all of its elements.
    pub must: bool,
}

/// `{ S[i] -> T[j] }` from one access to another, with their positions in the list.
pub(super) type Link = (usize, usize, Map);

/// The dependences of these kinds that have no must-write between their ends. Some may join two
/// accesses of one instance. `None` if that takes more than `budget`, or a loop never ends.
pub(super) fn direct(
    accesses: &[Tagged],
    kinds: &[Kind],
    neighbours: &Neighbours,
    budget: u64,
) -> Result<Option<Vec<Link>>> {
    let Some(first) = accesses.first() else { return Ok(Some(Vec::new())) };
    match first.relation.ctx().with_budget(budget, || compute(accesses, kinds, neighbours)) {
        Ok(links) => Ok(Some(links)),
        // A loop that never ends has no last write, which ISL calls an invalid request.
        Err(error) if matches!(error.kind(), ErrorKind::Budget | ErrorKind::Invalid) => {
            log::debug!("dataflow analysis gave up, so all pairs count as dependent: {error}");
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

/// Gives each access a tuple of its own, whose id holds its position, so that ISL keeps them apart.
/// ISL tries each source at each depth for each sink, so a sink is given only its neighbours.
fn compute(accesses: &[Tagged], kinds: &[Kind], neighbours: &Neighbours) -> Result<Vec<Link>> {
    let mut tagged = Vec::new();
    for (at, access) in accesses.iter().enumerate() {
        let tag = Id::with_data(&access.time.ctx(), &format!("T{at}"), at)?;
        let last = access.time.dim(DimType::Out)?;
        let time = access.time.clone().add_dims(DimType::Out, 1)?;
        let time = time.fix_si(DimType::Out, last, at as i32)?;
        let relation = access.relation.clone().set_tuple_id(DimType::In, tag.clone())?;
        tagged.push([relation, time.set_tuple_id(DimType::In, tag)?]);
    }
    let union = |members: &[usize], part: usize| {
        let none = UnionMap::empty(Space::params_alloc(&tagged[0][0].ctx(), 0)?)?;
        members.iter().try_fold(none, |all, &at| all.add_map(tagged[at][part].clone()))
    };
    // The sinks of each kind and footprint.
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for &kind in kinds {
        for at in (0..accesses.len()).filter(|&at| accesses[at].writes == (kind != Kind::Flow)) {
            groups.entry((kind, neighbours.classes[at])).or_default().push(at);
        }
    }
    let mut links = Vec::new();
    for ((kind, _), sinks) in groups {
        let [mut reads, mut must, mut may] = [(); 3].map(|()| Vec::new());
        for at in (0..accesses.len()).filter(|&at| neighbours.may_meet(at, sinks[0])) {
            match (accesses[at].writes, accesses[at].must) {
                (false, _) => reads.push(at),
                (true, true) => must.push(at),
                (true, false) => may.push(at),
            }
        }
        let may = if kind == Kind::Anti { reads } else { may };
        if may.is_empty() && (kind == Kind::Anti || must.is_empty()) {
            continue;
        }
        let info =
            UnionAccessInfo::from_sink(union(&sinks, 0)?)?.set_may_source(union(&may, 0)?)?;
        let info = match kind {
            Kind::Anti => info.set_kill(union(&must, 0)?)?,
            _ => info.set_must_source(union(&must, 0)?)?,
        };
        let all: Vec<_> = BTreeSet::from_iter([sinks, must, may].concat()).into_iter().collect();
        let flow = info.set_schedule_map(union(&all, 1)?)?.compute_flow()?;
        for mut pairs in flow.may_dependence()?.maps()? {
            let mut ends = [0; 2];
            for (end, side) in ends.iter_mut().zip([DimType::In, DimType::Out]) {
                let untagged = || Error::custom("a dependence joins unknown tuples");
                *end = *pairs.tuple_id(side)?.as_ref().and_then(Id::data).ok_or_else(untagged)?;
                let statement = accesses[*end].relation.tuple_id(DimType::In)?;
                pairs = pairs.set_tuple_id(side, statement.ok_or_else(untagged)?)?;
            }
            links.push((ends[0], ends[1], pairs));
        }
    }
    Ok(links)
}
