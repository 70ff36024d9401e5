//! All pairs of instances of two blocks in which the first runs first: the dependence between
//! accesses of which nothing else is known.
//!
//! There is one for nearly every two blocks with a call. But most blocks of a loop have one domain,
//! so the pairs are found once for each two distinct domains, and then renamed. The same serves for
//! the flow from a value to its uses.

use std::rc::Rc;

use isl_safe::{DimType, Map, Result, Set};
use rustc_hash::FxHashMap;

use super::frame::Frame;
use super::known::Known;
use super::pairs::Pairs;
use crate::ir::Block;
use crate::presburger::small::{MAX_PIECES, Polyhedron, Quick, Undecided};
use crate::program::region::{Region, lexicographic, same_iteration};

/// All that the pairs of two blocks depend on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Shape {
    /// Positions in [`Ordered::distinct`].
    domains: [usize; 2],
    /// How many loops surround both.
    common: usize,
    order: Order,
}

/// How the counters of the common loops compare.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Order {
    Less,
    LessOrEqual,
    Equal,
}

pub(super) struct Ordered<'a> {
    region: &'a Region<'a>,
    known: &'a Known,
    frame: Option<&'a Frame<'a>>,
    /// The distinct domains without their names: as the model has them, and once ISL has needed it,
    /// less what is known.
    distinct: Vec<(Set, Option<Set>)>,
    /// The latter as polyhedra, by the same positions.
    pieces: FxHashMap<usize, Option<Rc<[Polyhedron]>>>,
    domains: FxHashMap<Block, usize>,
    by_shape: FxHashMap<Shape, Option<Pairs>>,
    by_blocks: FxHashMap<(Block, Block, Order), Option<Pairs>>,
}

impl<'a> Ordered<'a> {
    pub fn new(region: &'a Region, known: &'a Known, frame: Option<&'a Frame<'a>>) -> Self {
        let (distinct, pieces, domains, by_shape, by_blocks) = Default::default();
        Self { region, known, frame, distinct, pieces, domains, by_shape, by_blocks }
    }

    /// `{ A[i] -> B[j] : A[i] runs before B[j] }` on both domains, unless that is empty.
    pub fn pairs(&mut self, a: Block, b: Block) -> Result<Option<Pairs>> {
        let with_ties = self.region.rank(a) < self.region.rank(b);
        self.of_blocks(a, b, if with_ties { Order::LessOrEqual } else { Order::Less })
    }

    /// The same for the pairs within one iteration of the loops around both.
    pub fn in_one_iteration(&mut self, a: Block, b: Block) -> Result<Option<Pairs>> {
        self.of_blocks(a, b, Order::Equal)
    }

    fn of_blocks(&mut self, a: Block, b: Block, order: Order) -> Result<Option<Pairs>> {
        if let Some(pairs) = self.by_blocks.get(&(a, b, order)) {
            return Ok(pairs.clone());
        }
        let region = self.region;
        let common = region.common(a, b);
        let mut pairs = None;
        if common > 0 || order != Order::Less {
            let domains = [self.domain(a)?, self.domain(b)?];
            pairs = self.of_shape(Shape { domains, common, order }, [a, b])?;
        }
        if let Some(Pairs { relation, .. }) = &mut pairs {
            for (side, block) in [(DimType::In, a), (DimType::Out, b)] {
                if let Some(id) = region.statement(block).domain().tuple_id()? {
                    *relation = relation.clone().set_tuple_id(side, id)?;
                }
            }
        }
        self.by_blocks.insert((a, b, order), pairs.clone());
        Ok(pairs)
    }

    /// The pairs of `shape`, which is that of the blocks `ends`.
    fn of_shape(&mut self, shape: Shape, ends: [Block; 2]) -> Result<Option<Pairs>> {
        if let Some(pairs) = self.by_shape.get(&shape) {
            return Ok(pairs.clone());
        }
        let pairs = if let Some(frame) = self.frame
            && let Some(from) = self.simple_pieces(frame, ends[0])?
            && let Some(to) = self.simple_pieces(frame, ends[1])?
            && let Ok(pieces) = pieces(frame, &from, &to, shape)
        {
            Pairs::of_pieces(frame, self.known, ends, pieces, false)?
        } else {
            let [from, to] = shape.domains;
            let all = Map::from_domain_and_range(self.simple(from)?, self.simple(to)?)?;
            let pairs = match shape.order {
                Order::Equal => same_iteration(all, shape.common)?,
                order => lexicographic(all.space()?, shape.common, order != Order::Less)?
                    .intersect(all)?,
            };
            Pairs::without_gist(pairs, self.known, shape.common)?
        };
        self.by_shape.insert(shape, pairs.clone());
        Ok(pairs)
    }

    fn domain(&mut self, block: Block) -> Result<usize> {
        if let Some(&at) = self.domains.get(&block) {
            return Ok(at);
        }
        let (domain, mut at) = (&self.region.statement(block).points, 0);
        while at < self.distinct.len() && !self.distinct[at].0.plain_is_equal(domain)? {
            at += 1;
        }
        if at == self.distinct.len() {
            self.distinct.push((domain.clone(), None));
        }
        self.domains.insert(block, at);
        Ok(at)
    }

    /// A block's domain as polyhedra, less what is known.
    fn simple_pieces(&mut self, frame: &Frame, block: Block) -> Result<Option<Rc<[Polyhedron]>>> {
        let at = self.domain(block)?;
        if let Some(known) = self.pieces.get(&at) {
            return Ok(known.clone());
        }
        let simplify = |domain: Rc<[Polyhedron]>| {
            let mut kept = frame.admitted(&domain).ok()?;
            kept.iter_mut().try_for_each(|piece| frame.gist(piece)).ok().map(|()| kept.into())
        };
        let simple = frame.domain(block)?.and_then(simplify);
        self.pieces.insert(at, simple.clone());
        Ok(simple)
    }

    /// One of the distinct domains, less what is known.
    fn simple(&mut self, at: usize) -> Result<Set> {
        let (domain, simple) = &mut self.distinct[at];
        if let Some(simple) = simple {
            return Ok(simple.clone());
        }
        let (narrow, known) = self.known.narrow(Map::from_range(domain.clone())?)?;
        Ok(simple.insert(narrow.range()?.gist_params(known)?.drop_unused_params()?).clone())
    }
}

/// The pairs of `shape` between two domains.
fn pieces(
    frame: &Frame,
    from: &[Polyhedron],
    to: &[Polyhedron],
    shape: Shape,
) -> Quick<Vec<Polyhedron>> {
    let mut pieces = Vec::new();
    for (source, sink) in from.iter().flat_map(|a| to.iter().map(move |b| (a, b))) {
        let mut all = source.clone();
        all.intersect_moved(sink, |row| frame.exchanged(row))?;
        for depth in (0..shape.common).filter(|_| shape.order != Order::Equal) {
            pieces.push(frame.carried(all.clone(), depth)?);
        }
        if shape.order != Order::Less {
            frame.same_iteration(&mut all, shape.common)?;
            pieces.push(all);
        }
        if pieces.len() > MAX_PIECES {
            return Err(Undecided);
        }
    }
    Ok(pieces)
}
