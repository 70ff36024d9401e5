//! The promises that need no run, against natural loops that are found here from their definition.

use std::collections::{BTreeMap, BTreeSet};

use scop::ir::{Block, Function};
use scop::{Analysis, Reason, Scop};

use super::{Verdict, require};

/// The blocks of each natural loop, by header.
#[derive(Debug)]
pub struct Bodies(BTreeMap<Block, BTreeSet<Block>>);

impl Bodies {
    /// A header's loop holds the blocks that it dominates and that lead back to it among those.
    pub fn new(f: &Function) -> Self {
        let live = reach(f, None);
        let mut bodies = BTreeMap::new();
        for &header in live.iter().filter(|&&block| f.cfg().edges_into(block).len() > 1) {
            let dominated = &live - &reach(f, Some(header));
            let (mut body, mut work) = (BTreeSet::new(), vec![header]);
            while let Some(block) = work.pop() {
                let before = dominated.iter().filter(|&&b| f.successors(b).any(|s| s == block));
                work.extend(before.filter(|&&b| body.insert(b) && b != header));
            }
            if !body.is_empty() {
                body.insert(header);
                bodies.insert(header, body);
            }
        }
        Self(bodies)
    }

    /// Every loop's header.
    pub fn headers(&self) -> impl Iterator<Item = Block> {
        self.0.keys().copied()
    }

    /// Whether `header` heads a loop that holds `block`.
    pub fn contains(&self, header: Block, block: Block) -> bool {
        self.0.get(&header).is_some_and(|body| body.contains(&block))
    }

    /// The headers of the region's loops around a block, outermost first.
    fn around(&self, scop: &Scop, block: Block) -> Vec<Block> {
        let headers = scop.loops().iter().map(scop::Loop::header);
        let mut around: Vec<_> = headers.filter(|&header| self.contains(header, block)).collect();
        around.sort_by_key(|header| std::cmp::Reverse(self.0[header].len()));
        around
    }
}

/// The blocks that the entry reaches without passing `avoided`.
fn reach(f: &Function, avoided: Option<Block>) -> BTreeSet<Block> {
    let (mut reached, mut work) = (BTreeSet::new(), vec![f.entry()]);
    while let Some(block) = work.pop() {
        if Some(block) != avoided && reached.insert(block) {
            work.extend(f.successors(block));
        }
    }
    reached
}

/// Regions are disjoint, and each of `headers` is either exact or rejected once.
pub(super) fn analysis(f: &Function, analysis: &Analysis, headers: &[Block]) -> Verdict {
    let mut seen = BTreeSet::new();
    for block in analysis.scops().iter().flat_map(Scop::blocks) {
        require!(seen.insert(block), "shape", "{} is in two regions", f.block_name(block));
    }
    for &header in headers {
        let exact = analysis.find_loop(header).is_some_and(|(_, found)| found.is_exact());
        let rejections = analysis.rejected().iter().filter(|r| r.header() == header);
        let (irreducible, others): (Vec<_>, Vec<_>) =
            rejections.partition(|r| r.reason() == Reason::Irreducible);
        let expected = usize::from(!exact);
        require!(
            others.len() == expected || !exact && !irreducible.is_empty(),
            "shape",
            "the loop at {} has {} rejections in place of {expected}",
            f.block_name(header),
            others.len()
        );
    }
    Ok(())
}

/// Statements and loops nest as the function's loops do, and stand in the promised order.
pub(super) fn region(f: &Function, bodies: &Bodies, scop: &Scop) -> Verdict {
    let position = |block| scop.blocks().position(|listed| listed == block);
    require!(!scop.loops().is_empty(), "shape", "a region has no loop");
    require!(position(scop.entry()) == Some(0), "shape", "the entry is not the first statement");
    for (at, statement) in scop.statements().iter().enumerate() {
        let (block, name) = (statement.block(), statement.name());
        let loops = bodies.around(scop, block);
        require!(statement.loops() == loops, "shape", "{name} lists the wrong loops");
        let dimensions = statement.domain().dim(isl_safe::DimType::Set)?;
        require!(dimensions == loops.len(), "shape", "{name} has {dimensions} counters");
        for next in f.successors(block).filter(|&next| next != scop.entry()) {
            let forward = position(next).is_none_or(|later| later > at);
            let closes_cycle = loops.contains(&next);
            require!(forward || closes_cycle, "shape", "an edge of {name} points backwards");
        }
    }
    for found in scop.loops() {
        let (header, name) = (found.header(), f.block_name(found.header()));
        let (Some(body), Some(first)) = (bodies.0.get(&header), position(header)) else {
            return Err(super::Failure::new(
                "shape",
                format!("{name} heads no loop of the region"),
            ));
        };
        let together =
            |&block| position(block).is_some_and(|at| at.wrapping_sub(first) < body.len());
        require!(body.iter().all(together), "shape", "the blocks of {name} do not stand together");
        let around = bodies.around(scop, header);
        let nested = found.depth() + 1 == around.len()
            && found.parent() == around.iter().rev().nth(1).copied();
        require!(nested, "shape", "{name} has the wrong depth or parent");
        let exact = scop.statements()[first].is_exact();
        require!(found.is_exact() == exact, "shape", "{name} and its header differ in exactness");
        require!(
            !exact || found.trip_count().is_some(),
            "shape",
            "{name} is exact without a count"
        );
        let mut latches = body.iter().filter(|&&block| f.successors(block).any(|s| s == header));
        let rotated = latches.all(|&latch| f.successors(latch).any(|next| !body.contains(&next)));
        require!(found.is_rotated() == rotated, "shape", "is_rotated is wrong for {name}");
    }
    Ok(())
}
