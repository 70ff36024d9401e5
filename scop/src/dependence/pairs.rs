//! One dependence, as callers see it.

use std::fmt;

use isl_safe::{Aff, DimType, LocalSpace, Map, Result, Set};

use super::frame::Frame;
use super::known::{Known, has_pair};
use crate::Scop;
use crate::ir::{Block, Function};
use crate::presburger::small::{Polyhedron, Quick, Undecided, merge};
use crate::program::access::MemoryAccess;
use crate::program::region::carried;
use crate::program::{Cell, Kind, Proviso, Site};

/// An exact dependence in more pieces than this is rare, and ISL often finds a shorter form for it.
const MAX_EXACT_PIECES: usize = 3;

/// Bounds on how many iterations of one loop lie between a source and its sink.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Distance {
    min: Option<i128>,
    max: Option<i128>,
}

impl Distance {
    /// The lower bound, if there is one for all parameters.
    pub fn min(self) -> Option<i128> {
        self.min
    }

    /// The upper bound, if there is one for all parameters.
    pub fn max(self) -> Option<i128> {
        self.max
    }

    /// The distance, if it is always the same.
    pub fn constant(self) -> Option<i128> {
        self.min.filter(|_| self.min == self.max)
    }
}

impl fmt::Display for Distance {
    /// The number if it is constant, and otherwise the direction: `+`, `0+`, `-`, `0-` or `*`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.constant(), self.min, self.max) {
            (Some(distance), ..) => distance.fmt(f),
            (_, Some(1..), _) => f.write_str("+"),
            (_, Some(0), _) => f.write_str("0+"),
            (_, _, Some(..0)) => f.write_str("-"),
            (_, _, Some(0)) => f.write_str("0-"),
            _ => f.write_str("*"),
        }
    }
}

/// Pairs of statement instances that must keep their order, for one pair of instructions.
#[derive(Clone, Debug)]
pub struct Dependence {
    pub(super) kind: Kind,
    pub(super) cell: Cell,
    pub(super) source: Site,
    pub(super) sink: Site,
    pub(super) pairs: Pairs,
    pub(super) exact: bool,
    /// Whether it only passes on the accumulator of a reduction, and that one's proviso.
    pub(super) reduction: Option<Option<Proviso>>,
}

impl Dependence {
    /// One that is neither exact nor part of a reduction.
    pub(super) fn new(a: &MemoryAccess, b: &MemoryAccess, cell: Cell, pairs: Pairs) -> Self {
        let (kind, source, sink) = (a.kind(b), a.site(), b.site());
        Self { kind, cell, source, sink, pairs, exact: false, reduction: None }
    }

    /// Flow, anti or output.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// What both ends touch.
    pub fn cell(&self) -> Cell {
        self.cell
    }

    /// The end that runs first.
    pub fn source(&self) -> Site {
        self.source
    }

    /// The end that runs later.
    pub fn sink(&self) -> Site {
        self.sink
    }

    /// From instances of the source's statement to instances of the sink's. It says nothing outside
    /// the region's context, `valid` and `accesses_valid`.
    pub fn relation(&self) -> &Map {
        &self.pairs.relation
    }

    /// The sink's counter less the source's, for each loop around both, outermost first.
    pub fn distances(&self) -> &[Distance] {
        &self.pairs.distances
    }

    /// Whether every pair does occur, with no write between its ends, as long as no arrays overlap.
    pub fn is_exact(&self) -> bool {
        self.exact
    }

    /// Whether it only passes on the accumulator of a reduction.
    pub fn is_reduction(&self) -> bool {
        self.reduction == Some(None)
    }

    /// It in words, such as `flow on %a from the store in body to %old in body, distance (1, -1)`.
    pub fn describe(&self, f: &Function, scop: &Scop) -> String {
        let (source, sink) = (self.source.describe(f), self.sink.describe(f));
        let distances: Vec<_> = self.distances().iter().map(Distance::to_string).collect();
        let text =
            format!("{} on {} from {source} to {sink}", self.kind, self.cell.describe(f, scop));
        match distances.is_empty() {
            true => text,
            false => format!("{text}, distance ({})", distances.join(", ")),
        }
    }
}

/// A relation and its summary.
#[derive(Clone, Debug)]
pub(super) struct Pairs {
    pub relation: Map,
    pub distances: Vec<Distance>,
    /// The depths of the loops that carry some pair. [`Pairs::of`] leaves them out.
    pub carriers: Vec<usize>,
}

impl Pairs {
    /// The pairs, without the constraints that are `known` of the parameters; `None` if there are none
    /// for those. `common` loops surround both ends.
    pub fn new(relation: Map, known: &Known, common: usize) -> Result<Option<Self>> {
        Self::simplified(relation, known, common, |relation, own| {
            relation.coalesce()?.gist_params(own.clone())
        })
    }

    /// The same with those constraints left in: for pairs that are only possible, where a gist would
    /// cost more than all else, and for a relation whose parts already lack them.
    pub fn without_gist(relation: Map, known: &Known, common: usize) -> Result<Option<Self>> {
        Self::simplified(relation, known, common, |relation, own| {
            if relation.n_basic_map()? == 1 {
                return relation.remove_redundancies();
            }
            let mut kept = Map::empty(relation.space()?)?;
            for part in relation.basic_maps()?.map(Map::from) {
                if has_pair(&part, own)? {
                    kept = kept.union(part)?;
                }
            }
            kept.coalesce()
        })
    }

    fn simplified(
        relation: Map,
        known: &Known,
        common: usize,
        simplify: fn(Map, &Set) -> Result<Map>,
    ) -> Result<Option<Self>> {
        let (relation, own) = known.narrow(relation)?;
        if !has_pair(&relation, &own)? {
            return Ok(None);
        }
        let mut pairs = Self::measured(simplify(relation, &own)?, common)?;
        for depth in 0..common {
            if pairs.distances[depth].constant() != Some(0)
                && has_pair(&carried(pairs.relation.clone(), depth)?, &own)?
            {
                pairs.carriers.push(depth);
            }
        }
        pairs.relation = pairs.relation.align_params(known.space()?)?;
        Ok(Some(pairs))
    }

    /// As [`new`](Self::new) or else [`without_gist`](Self::without_gist), for the union of `pieces`
    /// from the first of `ends` to the second.
    pub fn of_pieces(
        frame: &Frame,
        known: &Known,
        ends: [Block; 2],
        pieces: Vec<Polyhedron>,
        with_gist: bool,
    ) -> Result<Option<Self>> {
        let common = frame.region.common(ends[0], ends[1]);
        let merged = frame.admitted(&pieces).and_then(merge);
        let pieces = merged.clone().unwrap_or(pieces);
        let summary =
            merged.and_then(|merged| simplify(frame, merged, with_gist)).and_then(|simple| {
                let distances = (0..common).map(|at| distance(frame, &simple, at));
                let distances = distances.collect::<Quick<Vec<_>>>()?;
                Ok((carriers(frame, &simple, &distances)?, distances, simple))
            });
        match summary {
            Ok((_, _, simple)) if simple.is_empty() => Ok(None),
            Ok((carriers, distances, simple)) => {
                Ok(Some(Self { relation: frame.relation(ends, &simple)?, distances, carriers }))
            }
            Err(_) if with_gist => Self::new(frame.relation(ends, &pieces)?, known, common),
            Err(_) => Self::without_gist(frame.relation(ends, &pieces)?, known, common),
        }
    }

    /// The same for a relation that has such pairs.
    pub fn of(relation: Map, known: &Set, common: usize) -> Result<Self> {
        Self::measured(relation.gist_params(known.clone())?, common)
    }

    pub fn measured(relation: Map, common: usize) -> Result<Self> {
        // Optimising over the pairs themselves spares projecting them onto their differences, which
        // in a deep nest can take exponential time.
        let (pairs, sink) = (relation.clone().wrap()?, relation.dim(DimType::In)?);
        let zero = Aff::zero_on_domain(LocalSpace::from_space(pairs.space()?)?)?;
        let distance = |at| {
            let delta = (zero.clone().set_coefficient_si(DimType::In, sink + at, 1)?)
                .set_coefficient_si(DimType::In, at, -1)?;
            let [min, max] = [pairs.min_val(&delta)?, pairs.max_val(&delta)?];
            Ok(Distance { min: min.to_i128().ok(), max: max.to_i128().ok() })
        };
        let distances = (0..common).map(distance).collect::<Result<_>>()?;
        Ok(Self { relation, distances, carriers: Vec::new() })
    }
}

/// The final form of merged pieces that each have a pair for the known parameters.
fn simplify(frame: &Frame, mut merged: Vec<Polyhedron>, with_gist: bool) -> Quick<Vec<Polyhedron>> {
    if with_gist && merged.len() > MAX_EXACT_PIECES {
        return Err(Undecided);
    }
    if with_gist {
        merged.iter_mut().try_for_each(|piece| frame.gist(piece))?;
    }
    Ok(merged)
}

/// The bounds on the distance in the loop at `depth`, over pieces that each have a pair.
fn distance(frame: &Frame, pieces: &[Polyhedron], depth: usize) -> Quick<Distance> {
    let least = |row| {
        let lower = |all: Option<i128>, piece: &Polyhedron| Ok(all.min(piece.least(row)?));
        pieces.iter().try_fold(Some(i128::MAX), lower)
    };
    let (min, max) = (least(frame.distance(depth))?, least(frame.distance(depth).negated())?);
    Ok(Distance { min, max: max.map(|negated| -negated) })
}

fn carriers(frame: &Frame, pieces: &[Polyhedron], distances: &[Distance]) -> Quick<Vec<usize>> {
    let mut carriers = Vec::new();
    for depth in (0..distances.len()).filter(|&depth| distances[depth].constant() != Some(0)) {
        for piece in pieces {
            if frame.admits(&frame.carried(piece.clone(), depth)?)? {
                carriers.push(depth);
                break;
            }
        }
    }
    Ok(carriers)
}
