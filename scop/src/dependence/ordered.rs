//! All pairs of instances of two blocks in which the first runs first: the dependence between
//! accesses of which nothing else is known.
//!
//! There is one for nearly every two blocks with a call. But most blocks of a loop have one domain,
//! so the pairs are found once for each two distinct domains, and then renamed.

use std::collections::hash_map::Entry;

use isl_safe::{DimType, Map, Result, Set};
use rustc_hash::FxHashMap;

use super::known::Known;
use super::pairs::Pairs;
use crate::ir::Block;
use crate::program::region::{Region, lexicographic};

/// All that the pairs of two blocks depend on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Shape {
    /// Positions in [`Ordered::distinct`].
    domains: [usize; 2],
    /// How many loops surround both.
    common: usize,
    /// Whether the source comes first within an iteration.
    with_ties: bool,
}

pub(super) struct Ordered<'a> {
    region: &'a Region<'a>,
    known: &'a Known,
    /// The distinct domains without their names: as the model has them, and less what is known.
    distinct: Vec<[Set; 2]>,
    domains: FxHashMap<Block, usize>,
    by_shape: FxHashMap<Shape, Option<Pairs>>,
    by_blocks: FxHashMap<[Block; 2], Option<Pairs>>,
}

impl<'a> Ordered<'a> {
    pub fn new(region: &'a Region, known: &'a Known) -> Self {
        let (distinct, domains, by_shape, by_blocks) = Default::default();
        Self { region, known, distinct, domains, by_shape, by_blocks }
    }

    /// `{ A[i] -> B[j] : A[i] runs before B[j] }` on both domains, unless that is empty.
    pub fn pairs(&mut self, a: Block, b: Block) -> Result<Option<Pairs>> {
        if let Some(pairs) = self.by_blocks.get(&[a, b]) {
            return Ok(pairs.clone());
        }
        let region = self.region;
        let (common, with_ties) = (region.common(a, b), region.rank(a) < region.rank(b));
        let mut pairs = None;
        if common > 0 || with_ties {
            let domains = [self.domain(a)?, self.domain(b)?];
            pairs = self.of_shape(Shape { domains, common, with_ties })?;
        }
        if let Some(Pairs { relation, .. }) = &mut pairs {
            for (side, block) in [(DimType::In, a), (DimType::Out, b)] {
                if let Some(id) = region.statement(block).domain().tuple_id()? {
                    *relation = relation.clone().set_tuple_id(side, id)?;
                }
            }
        }
        self.by_blocks.insert([a, b], pairs.clone());
        Ok(pairs)
    }

    fn of_shape(&mut self, shape: Shape) -> Result<Option<Pairs>> {
        let new = match self.by_shape.entry(shape) {
            Entry::Occupied(old) => return Ok(old.get().clone()),
            Entry::Vacant(new) => new,
        };
        let [from, to] = shape.domains.map(|at| self.distinct[at][1].clone());
        let all = Map::from_domain_and_range(from, to)?;
        let before = lexicographic(all.space()?, shape.common, shape.with_ties)?;
        let pairs = Pairs::without_gist(all.intersect(before)?, self.known, shape.common)?;
        Ok(new.insert(pairs).clone())
    }

    fn domain(&mut self, block: Block) -> Result<usize> {
        if let Some(&at) = self.domains.get(&block) {
            return Ok(at);
        }
        let (domain, mut at) = (self.region.statement(block).domain().clone().reset_tuple_id()?, 0);
        while at < self.distinct.len() && !self.distinct[at][0].plain_is_equal(&domain)? {
            at += 1;
        }
        if at == self.distinct.len() {
            let (narrow, known) = self.known.narrow(Map::from_range(domain.clone())?)?;
            let simple = narrow.range()?.gist_params(known)?.drop_unused_params()?;
            self.distinct.push([domain, simple]);
        }
        self.domains.insert(block, at);
        Ok(at)
    }
}
