//! Dataflow analysis on small polyhedra, with the same results as [ISL's](super::dataflow).
//!
//! For each instance of one access, the *anchor*, it finds the nearest certain write to its element,
//! and the uncertain ones on the way there. Looking back from a read gives flow dependences, back from a
//! write output dependences, and forwards from a read anti dependences.
//!
//! It looks level by level, from the same iteration of all loops outwards, and only for the instances
//! that have found nothing yet. In `for (i...) for (j...) a[0] += ..` the read finds `[i, j - 1]` where
//! `j > 0`, and the instances with `j = 0` go on to find `[i - 1, m - 1]`.

use std::collections::BTreeMap;

use isl_safe::Result;
use smallvec::SmallVec;

use super::frame::{Frame, Part};
use crate::ir::Block;
use crate::presburger::small::{MAX_PIECES, Polyhedron, Quick, Row, Undecided, subtract};
use crate::program::Kind;
use crate::program::access::MemoryAccess;

/// One intersection and its questions take about as long as this many of ISL's operations.
const OPERATIONS_PER_STEP: u64 = 32;

/// The pairs from one access to another, by their positions in the list. No piece is empty.
pub(super) type Links = BTreeMap<(usize, usize), Vec<Polyhedron>>;

/// The dependences of these kinds that have no certain write between their ends, and do not stay within
/// one instance. Accesses of one block must be listed in their order. `None` if that is a question for
/// ISL.
pub(super) fn direct(
    frame: &Frame,
    accesses: &[&MemoryAccess],
    is_certain: impl Fn(&MemoryAccess) -> bool,
    kinds: &[Kind],
    budget: u64,
) -> Result<Option<Links>> {
    let mut all = Vec::new();
    for (position, &access) in accesses.iter().enumerate() {
        let Some(parts) = frame.parts(access)? else { return Ok(None) };
        let (block, writes, is_certain) = (access.block, access.writes, is_certain(access));
        let order = (frame.region.rank(block), position);
        all.extend(parts.into_iter().map(|part| Piece { block, order, writes, is_certain, part }));
    }
    let mut search = Search { frame, steps: budget / OPERATIONS_PER_STEP, links: Links::new() };
    Ok(search.all(&all, kinds).ok().map(|()| search.links))
}

/// One part of an access.
struct Piece {
    block: Block,
    /// Its place within one iteration: the rank of its block, and its position in the list.
    order: (Option<usize>, usize),
    writes: bool,
    is_certain: bool,
    part: Part,
}

/// Some instances of the anchor, and the nearest certain write that they have found at this level.
struct Cell<'p> {
    instances: Polyhedron,
    nearest: Option<Nearest<'p>>,
}

#[derive(Clone)]
struct Nearest<'p> {
    write: &'p Piece,
    /// Its counters, as functions of the anchor's.
    counters: SmallVec<[Row; 3]>,
}

/// Which way to look from the anchor.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    Back,
    Forwards,
}

impl Way {
    /// What is positive where a difference of times points this way.
    fn along(self, later_less_earlier: Row) -> Row {
        if self == Self::Forwards { later_less_earlier } else { later_less_earlier.negated() }
    }

    /// Whether `to` lies this way from `from` within one iteration.
    fn leads(self, from: &Piece, to: &Piece) -> bool {
        if self == Self::Forwards { from.order < to.order } else { to.order < from.order }
    }
}

/// The anchor is the frame's first instance, and a write the second.
struct Search<'f> {
    frame: &'f Frame<'f>,
    /// How many more it may take.
    steps: u64,
    links: Links,
}

impl Search<'_> {
    fn all(&mut self, pieces: &[Piece], kinds: &[Kind]) -> Quick<()> {
        // Certain writes come first, since they hide the others.
        let mut writes = Vec::from_iter(pieces.iter().filter(|piece| piece.writes));
        writes.sort_by_key(|write| !write.is_certain);
        for anchor in pieces {
            let ways: &[_] = match anchor.writes {
                true => &[(Kind::Output, Way::Back)],
                false => &[(Kind::Flow, Way::Back), (Kind::Anti, Way::Forwards)],
            };
            let mut ways = ways.iter().filter(|(kind, _)| kinds.contains(kind)).peekable();
            if ways.peek().is_some() {
                let meetings = self.meetings(anchor, &writes)?;
                ways.try_for_each(|&(_, way)| self.look(anchor, &meetings, way))?;
            }
        }
        Ok(())
    }

    fn step(&mut self) -> Quick<()> {
        self.steps = self.steps.checked_sub(1).ok_or(Undecided)?;
        Ok(())
    }

    /// For each write that the anchor meets, the pairs that touch one element.
    fn meetings<'p>(
        &mut self,
        anchor: &Piece,
        writes: &[&'p Piece],
    ) -> Quick<Vec<(&'p Piece, Polyhedron)>> {
        let (frame, mut meetings) = (self.frame, Vec::new());
        for &write in writes {
            let mut pairs = Polyhedron::default();
            for (own, other) in anchor.part.subscripts.iter().zip(&write.part.subscripts) {
                match (own, other) {
                    (Some(own), Some(other)) => {
                        pairs.require_zero(frame.exchanged(other)?.combined(1, own, -1)?)?
                    }
                    // Each element of the anchor would have a nearest write of its own.
                    _ if write.is_certain => return Err(Undecided),
                    _ => {}
                }
            }
            if !pairs.is_void() {
                self.step()?;
                pairs.intersect(&anchor.part.instances)?;
                pairs.intersect_moved(&write.part.instances, |row| frame.exchanged(row))?;
                meetings.extend((!pairs.is_void()).then_some((write, pairs)));
            }
        }
        Ok(meetings)
    }

    /// Level `2d` is one iteration of `d` loops, and level `2d + 1` another iteration of the next.
    fn look(&mut self, anchor: &Piece, meetings: &[(&Piece, Polyhedron)], way: Way) -> Quick<()> {
        let (frame, region) = (self.frame, self.frame.region);
        let mut cells = vec![Cell { instances: anchor.part.instances.clone(), nearest: None }];
        for level in (0..=2 * region.loops(anchor.block).len()).rev() {
            let (depth, is_carried) = (level / 2, level % 2 == 1);
            for (write, pairs) in meetings {
                let common = region.common(anchor.block, write.block);
                let is_here = common == depth && way.leads(anchor, write);
                if !(if is_carried { depth < common } else { is_here }) {
                    continue;
                }
                let mut pairs = pairs.clone();
                frame.same_iteration(&mut pairs, depth)?;
                if is_carried {
                    pairs.require(way.along(frame.distance(depth)).plus(-1))?;
                }
                if pairs.is_void() {
                    continue;
                }
                if write.is_certain {
                    for cell in std::mem::take(&mut cells) {
                        self.improve(cell, write, &pairs, way, &mut cells)?;
                    }
                } else if is_carried || write.block != anchor.block {
                    for cell in &cells {
                        let Some(pairs) = self.within(&pairs, cell)? else { continue };
                        for pairs in self.nearer(pairs, write, cell, way)? {
                            self.link(anchor, write, pairs, way)?;
                        }
                    }
                }
            }
            for Cell { instances, nearest } in cells.extract_if(.., |cell| cell.nearest.is_some()) {
                let Some(Nearest { write, counters }) = nearest else { continue };
                if is_carried || write.block != anchor.block {
                    let mut pairs = instances;
                    for (column, counter) in frame.second(counters.len()).zip(&counters) {
                        pairs.require_zero(Row::column(column)?.combined(1, counter, -1)?)?;
                    }
                    self.link(anchor, write, pairs, way)?;
                }
            }
            if cells.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// The pairs whose anchor lies in `cell`, if there are any.
    fn within(&mut self, pairs: &Polyhedron, cell: &Cell) -> Quick<Option<Polyhedron>> {
        self.step()?;
        let mut pairs = pairs.clone();
        pairs.intersect(&cell.instances)?;
        Ok((!pairs.is_empty()?).then_some(pairs))
    }

    /// Appends the parts of `cell` where the nearest of `pairs` is nearer than what it has, and the rest.
    fn improve<'p>(
        &mut self,
        cell: Cell<'p>,
        write: &'p Piece,
        pairs: &Polyhedron,
        way: Way,
        cells: &mut Vec<Cell<'p>>,
    ) -> Quick<()> {
        let Some(pairs) = self.within(pairs, &cell)? else {
            cells.push(cell);
            return Ok(());
        };
        let unknowns = self.frame.second(self.frame.region.loops(write.block).len());
        let (mut extremes, mut rest) = (Vec::new(), vec![cell.instances.clone()]);
        pairs.extreme(unknowns.clone(), way == Way::Back, &mut extremes)?;
        for extreme in extremes {
            for won in self.nearer(extreme, write, &cell, way)? {
                self.step()?;
                let counters = unknowns.clone().map(|column| won.value_of(column));
                let nearest = Some(Nearest { write, counters: counters.collect::<Quick<_>>()? });
                let instances = won.below(unknowns.start)?;
                rest = subtract(rest, &instances)?;
                cells.push(Cell { instances, nearest });
            }
        }
        let unchanged = |instances| Cell { instances, nearest: cell.nearest.clone() };
        cells.extend(rest.into_iter().map(unchanged));
        if cells.len() > MAX_PIECES { Err(Undecided) } else { Ok(()) }
    }

    /// Those of some pairs whose `write` lies between the anchor and what `cell` has found.
    fn nearer(
        &self,
        mut pairs: Polyhedron,
        write: &Piece,
        cell: &Cell,
        way: Way,
    ) -> Quick<Vec<Polyhedron>> {
        let Some(found) = &cell.nearest else { return Ok(vec![pairs]) };
        let common = self.frame.region.common(write.block, found.write.block);
        let mut nearer = Vec::new();
        for (column, counter) in self.frame.second(common).zip(&found.counters) {
            let lead = way.along(counter.combined(1, &Row::column(column)?, -1)?);
            if pairs.admits(lead.plus(-1))? {
                nearer.push(pairs.and(lead.plus(-1))?);
            }
            pairs.require_zero(lead)?;
        }
        if way.leads(write, found.write) && !pairs.is_empty()? {
            nearer.push(pairs);
        }
        Ok(nearer)
    }

    fn link(&mut self, anchor: &Piece, write: &Piece, pairs: Polyhedron, way: Way) -> Quick<()> {
        let (ends, pairs) = match way {
            Way::Forwards => ((anchor.order.1, write.order.1), pairs),
            Way::Back => {
                let mut turned = Polyhedron::default();
                turned.intersect_moved(&pairs, |row| self.frame.exchanged(row))?;
                ((write.order.1, anchor.order.1), turned)
            }
        };
        let pieces = self.links.entry(ends).or_default();
        pieces.push(pairs);
        if pieces.len() > MAX_PIECES { Err(Undecided) } else { Ok(()) }
    }
}
