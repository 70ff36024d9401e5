//! ISL's dataflow analysis on the accesses to one array or variable.

use isl_safe::{DimType, Error, ErrorKind, Id, Map, Result, Space, UnionAccessInfo, UnionMap};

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
    parameters: Space,
    budget: u64,
) -> Result<Option<Vec<Link>>> {
    match parameters.ctx().with_budget(budget, || compute(accesses, kinds, parameters)) {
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
fn compute(accesses: &[Tagged], kinds: &[Kind], parameters: Space) -> Result<Vec<Link>> {
    let none = UnionMap::empty(parameters)?;
    let [mut reads, mut must, mut may, mut times] = [(); 4].map(|()| none.clone());
    for (at, access) in accesses.iter().enumerate() {
        let tag = Id::with_data(&none.ctx(), &format!("T{at}"), at)?;
        let last = access.time.dim(DimType::Out)?;
        let time = access.time.clone().add_dims(DimType::Out, 1)?;
        let time = time.fix_si(DimType::Out, last, at as i32)?;
        times = times.add_map(time.set_tuple_id(DimType::In, tag.clone())?)?;
        let group = match (access.writes, access.must) {
            (false, _) => &mut reads,
            (true, true) => &mut must,
            (true, false) => &mut may,
        };
        *group = group.clone().add_map(access.relation.clone().set_tuple_id(DimType::In, tag)?)?;
    }
    let writes = must.clone().union(may.clone())?;
    let mut links = Vec::new();
    for &kind in kinds {
        let sinks = if kind == Kind::Flow { &reads } else { &writes };
        let info = UnionAccessInfo::from_sink(sinks.clone())?;
        let info = match kind {
            Kind::Anti => info.set_may_source(reads.clone())?.set_kill(must.clone())?,
            _ => info.set_must_source(must.clone())?.set_may_source(may.clone())?,
        };
        let flow = info.set_schedule_map(times.clone())?.compute_flow()?;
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
