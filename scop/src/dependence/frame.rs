//! A region's domains and accesses as [small polyhedra](crate::presburger::small), for pairs of
//! instances.
//!
//! The columns are the parameters, then the counters of one instance, then those of the other. A
//! finished relation has its source first.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use isl_safe::{DimType, Map, Result, Set, Space};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir::Block;
use crate::presburger::small::{
    COLUMNS, MAX_PIECES, Polyhedron, Quick, Row, Undecided, shared_hull,
};
use crate::program::access::MemoryAccess;
use crate::program::region::Region;

type Columns = SmallVec<[usize; 16]>;

/// Some instances of an access, and the element that each touches.
pub(super) struct Part {
    pub instances: Polyhedron,
    /// `None` for a subscript that may be anything.
    pub subscripts: SmallVec<[Option<Row>; 2]>,
}

pub(super) struct Frame<'a> {
    pub region: &'a Region<'a>,
    parameters: Space,
    /// The column of the first instance's outermost counter.
    first: usize,
    /// How many counters an instance has at most.
    depth: usize,
    /// The disjuncts of what is known of the parameters. None is empty.
    known: Vec<Polyhedron>,
    /// Those of their constraints that hold on all of them.
    hull: Polyhedron,
    /// By the address of a statement's points, which the region keeps alive.
    domains: RefCell<FxHashMap<usize, Option<Rc<[Polyhedron]>>>>,
}

impl<'a> Frame<'a> {
    /// `None` if `known` is no union of small polyhedra, or there are too few columns.
    pub fn new(region: &'a Region<'a>, known: &Set) -> Result<Option<Self>> {
        let depths = region.scop.statements().iter().map(|statement| statement.loops().len());
        let (first, depth) = (known.dim(DimType::Param)?, depths.max().unwrap_or(0));
        if first + 2 * depth > COLUMNS {
            return Ok(None);
        }
        let (parameters, (hull, domains)) = (known.space()?, Default::default());
        let frame = Self { region, parameters, first, depth, known: Vec::new(), hull, domains };
        let Some(known) = frame.pieces(known)? else { return Ok(None) };
        Ok(shared_hull(&known).ok().map(|hull| Self { known, hull, ..frame }))
    }

    /// The columns of the second instance, if it has `dims` counters.
    pub fn second(&self, dims: usize) -> Range<usize> {
        self.first + self.depth..self.first + self.depth + dims
    }

    /// The second instance's counter at `depth`, less the first's.
    pub fn distance(&self, depth: usize) -> Row {
        Row::difference(self.first + self.depth + depth, self.first + depth)
    }

    /// `row` with the two instances exchanged.
    pub fn exchanged(&self, row: &Row) -> Quick<Row> {
        row.moved(|column| match column.checked_sub(self.first) {
            None => column,
            Some(counter) if counter < self.depth => column + self.depth,
            Some(_) => column - self.depth,
        })
    }

    /// Keeps the pairs that agree in their first `depth` counters.
    pub fn same_iteration(&self, pairs: &mut Polyhedron, depth: usize) -> Quick<()> {
        (0..depth).try_for_each(|at| pairs.require_zero(self.distance(at)))
    }

    /// The pairs that the loop at `depth` carries.
    pub fn carried(&self, mut pairs: Polyhedron, depth: usize) -> Quick<Polyhedron> {
        self.same_iteration(&mut pairs, depth)?;
        pairs.require(self.distance(depth).plus(-1))?;
        Ok(pairs)
    }

    /// Whether it has a point for some of the known parameters.
    pub fn admits(&self, pairs: &Polyhedron) -> Quick<bool> {
        for known in self.known.iter().take_while(|_| !pairs.is_void()) {
            if pairs.meets(known)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Those of `pieces` that it [admits](Self::admits).
    pub fn admitted(&self, pieces: &[Polyhedron]) -> Quick<Vec<Polyhedron>> {
        let mut kept = Vec::new();
        for piece in pieces {
            kept.extend(self.admits(piece)?.then(|| piece.clone()));
        }
        Ok(kept)
    }

    /// Drops the constraints that follow from what is known, from a polyhedron that it admits.
    pub fn gist(&self, pairs: &mut Polyhedron) -> Quick<()> {
        pairs.gist(&self.hull)
    }

    /// The disjuncts of a block's domain, as the first instance.
    pub fn domain(&self, block: Block) -> Result<Option<Rc<[Polyhedron]>>> {
        let points = &self.region.statement(block).points;
        if let Some(known) = self.domains.borrow().get(&points.as_raw().addr()) {
            return Ok(known.clone());
        }
        let pieces = self.pieces(points)?.map(Rc::from);
        self.domains.borrow_mut().insert(points.as_raw().addr(), pieces.clone());
        Ok(pieces)
    }

    /// An access as the first instance, if it has one element in each part, or any of some row.
    pub fn parts(&self, access: &MemoryAccess) -> Result<Option<Vec<Part>>> {
        let elements = self.second(access.relation.dim(DimType::Out)?);
        if elements.is_empty() {
            let part =
                |own: &Polyhedron| Part { instances: own.clone(), subscripts: SmallVec::new() };
            return Ok(self.domain(access.block)?.map(|all| all.iter().map(part).collect()));
        }
        if elements.end > COLUMNS || access.relation.n_basic_map()? > MAX_PIECES {
            return Ok(None);
        }
        let mut columns = self.columns(&access.relation.space()?, DimType::In)?;
        columns.extend(elements.clone());
        let mut parts = Vec::new();
        for piece in access.relation.basic_maps()? {
            let Some(piece) = Polyhedron::of_map(&piece, &columns)? else { return Ok(None) };
            let Ok(part) = part_of(&piece, elements.clone()) else { return Ok(None) };
            parts.push(part);
        }
        Ok(Some(parts))
    }

    /// `{ A[i] -> B[j] }` for the union of `pairs`, with all the parameters.
    pub fn relation(&self, [a, b]: [Block; 2], pairs: &[Polyhedron]) -> Result<Map> {
        let space = |block| {
            self.region.statement(block).domain().space()?.align_params(self.parameters.clone())
        };
        let space = space(a)?.map_from_domain_and_range(space(b)?)?;
        let [from, to] = [a, b].map(|block| self.region.loops(block).len());
        let columns = Columns::from_iter((0..self.first + from).chain(self.second(to)));
        let mut maps = pairs.iter().map(|own| own.to_map(space.clone(), &columns).map(Map::from));
        let first = maps.next().unwrap_or_else(|| Map::empty(space.clone()))?;
        maps.try_fold(first, |all, next| all.union(next?))
    }

    /// The disjuncts of `set` that have a point.
    fn pieces(&self, set: &Set) -> Result<Option<Vec<Polyhedron>>> {
        if set.n_basic_set()? > MAX_PIECES {
            return Ok(None);
        }
        let (columns, mut pieces) = (self.columns(&set.space()?, DimType::Set)?, Vec::new());
        for piece in set.basic_sets()? {
            let Some(piece) = Polyhedron::of_set(&piece, &columns)? else { return Ok(None) };
            let Ok(is_empty) = piece.is_empty() else { return Ok(None) };
            pieces.extend((!is_empty).then_some(piece));
        }
        Ok(Some(pieces))
    }

    /// The columns of the parameters of `space`, and of its `counters` as the first instance.
    fn columns(&self, space: &Space, counters: DimType) -> Result<Columns> {
        let mut columns = Columns::new();
        for at in 0..space.dim(DimType::Param)? {
            let id = space.dim_id(DimType::Param, at)?;
            let column = id.map(|id| self.parameters.find_dim_by_id(DimType::Param, &id));
            columns.push(column.transpose()?.flatten().unwrap_or(COLUMNS));
        }
        columns.extend((self.first..).take(space.dim(counters)?));
        Ok(columns)
    }
}

/// Takes apart a relation from instances to the columns of `elements`.
fn part_of(relation: &Polyhedron, elements: Range<usize>) -> Quick<Part> {
    let subscript = |column: usize| {
        if relation.mask() & 1 << column == 0 {
            return Ok(None);
        }
        let value = relation.value_of(column)?;
        if value.mask() >> elements.start == 0 { Ok(Some(value)) } else { Err(Undecided) }
    };
    let subscripts = elements.clone().map(subscript).collect::<Quick<_>>()?;
    Ok(Part { instances: relation.below(elements.start)?, subscripts })
}
