//! The regions of one level of the loop forest, and which of them a node is tried in.

use rustc_hash::FxHashMap;

use super::region::{Admit, Region};
use super::session::{Session, Step};
use super::strategy::{Failure, Placement, Strategy, Task};
use super::{Analysis, Error, Panics};
use crate::ir::{Block, Terminator};
use crate::scev::DomainId;

/// A region with this many parameters ends where edges next meet, and with twice as many at once.
/// Every ISL operation grows with their number.
const MAX_PARAMETERS: usize = 16;

/// The position of a region in its level.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct RegionId(usize);

pub(super) struct Level<'a> {
    session: &'a Session<'a>,
    /// The header of the loop whose body it is.
    header: Option<Block>,
    regions: Vec<Region<'a>>,
    owners: FxHashMap<Block, RegionId>,
}

/// Where a node is being tried. Strategies that agree on the placement and on panics share one.
#[derive(Clone, Copy)]
struct Seat {
    shared_by: (Placement, Panics),
    region: RegionId,
    at: DomainId,
}

impl<'a> Level<'a> {
    pub fn new(session: &'a Session<'a>, header: Option<Block>) -> Self {
        Self { session, header, regions: Vec::new(), owners: FxHashMap::default() }
    }

    /// The region that holds all of a node's predecessors and has room for it.
    pub fn host(&self, node: Block) -> Option<RegionId> {
        let info = &self.session.info;
        let edges = info.entering_edges(node);
        let mut owners = edges.iter().map(|edge| {
            let unwinds = matches!(info.function.terminator(edge.source()), Terminator::Invoke(_))
                && edge.position() == 1;
            self.owners.get(&info.forest.node_of(self.header, edge.source())).filter(|_| !unwinds)
        });
        let host = owners.next().filter(|_| Some(node) != self.header)??;
        let room = if edges.len() > 1 { MAX_PARAMETERS } else { 2 * MAX_PARAMETERS };
        let fits = self.regions[host.0].parameter_count() < room;
        (fits && owners.all(|owner| owner == Some(host))).then_some(*host)
    }

    pub fn has_loops(&self, region: RegionId) -> bool {
        self.regions[region.0].has_loops()
    }

    /// Adds a node to `host` or to a new region, by the first strategy that succeeds.
    pub fn add(&mut self, node: Block, task: Task, host: Option<RegionId>) -> Step<(), Failure> {
        self.add_if(node, task, host, &mut |_| Ok(true))
    }

    /// The same, but a nest that holds a black box is added only if `admit` agrees.
    pub fn add_if(
        &mut self,
        node: Block,
        task: Task,
        host: Option<RegionId>,
        admit: Admit<'_>,
    ) -> Step<(), Failure> {
        let session = self.session;
        let placement = if host.is_some() { Placement::Host } else { Placement::Alone };
        let mut last_seat: Option<Seat> = None;
        Strategy::first(session.options, task, placement).try_in_turn(session, node, |strategy| {
            let shared_by = (strategy.placement(), strategy.panics());
            let seat = match last_seat.filter(|seat| seat.shared_by == shared_by) {
                Some(seat) => seat,
                None => {
                    let region = match (strategy.placement(), host) {
                        (Placement::Host, Some(host)) => host,
                        _ => self.open(node)?,
                    };
                    match self.regions[region.0].reach(node)? {
                        Ok(at) => *last_seat.insert(Seat { shared_by, region, at }),
                        Err(failure) => return Ok(Err(failure)),
                    }
                }
            };
            let added = self.regions[seat.region.0].add(node, seat.at, strategy, admit)?;
            self.owners.extend(added.is_ok().then_some((node, seat.region)));
            Ok(added)
        })
    }

    fn open(&mut self, entry: Block) -> Result<RegionId, Error> {
        self.regions.push(Region::new(self.session, entry, self.header)?);
        Ok(RegionId(self.regions.len() - 1))
    }

    /// Adds the regions that have a loop to `analysis`.
    pub fn finish(self, accesses: bool, analysis: &mut Analysis) -> Result<(), Error> {
        let mut regions = self.regions.into_iter().filter(Region::has_loops);
        regions.try_for_each(|region| region.finish(accesses, analysis))
    }
}
