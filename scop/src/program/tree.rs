//! An order of execution as a tree of the old loops, and as ISL's schedule.

use isl_safe::{
    DimType, LocalSpace, Map, MultiUnionPwAff, PwAff, Result, Schedule, Set, UnionPwAff,
};
use rustc_hash::FxHashMap;

use super::region::Region;
use crate::Scop;
use crate::ir::Block;

/// The order in which a region's statement instances run, as a schedule tree: a band of one member
/// for each loop, and a sequence wherever several things follow one another.
///
/// # Errors
///
/// If a budget runs out.
pub fn schedule(scop: &Scop) -> Result<Schedule> {
    let mut tree = LoopTree::default();
    let mut domains = FxHashMap::default();
    for statement in scop.statements() {
        insert(&mut tree.0, statement.loops(), statement.block());
        domains.insert(statement.block(), vec![statement.domain().clone()]);
    }
    tree.schedule(scop, &domains, &Axes::default())
}

/// What each loop is ordered by: a function of its header's instance that rises with its counter.
/// A loop without an entry is ordered by the counter.
#[derive(Clone, Debug, Default)]
pub(crate) struct Axes(pub FxHashMap<Block, PwAff>);

impl Axes {
    /// A loop's axis, on the instances of a statement inside it.
    pub fn on(&self, scop: &Scop, header: Block, domain: &Set) -> Result<PwAff> {
        let Some(axis) = self.0.get(&header) else {
            return counter(domain, scop.find_loop(header).map_or(0, crate::Loop::depth));
        };
        let inner = domain.dim(DimType::Set)? - axis.dim(DimType::In)?;
        let axis = axis.clone().add_dims(DimType::In, inner)?;
        match domain.tuple_id()? {
            Some(id) => axis.set_tuple_id(DimType::In, id),
            None => Ok(axis),
        }
    }
}

/// `{ S[i] -> [i(depth)] }`.
fn counter(domain: &Set, depth: usize) -> Result<PwAff> {
    PwAff::var_on_domain(LocalSpace::from_space(domain.space()?)?, DimType::Set, depth)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Node {
    Leaf(Block),
    /// A header, and what its loop repeats.
    Loop(Block, Vec<Node>),
}

/// Where a block stands in a [`LoopTree`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Path {
    pub loops: Vec<Block>,
    /// Which child it lies in: at the top, and then in each of `loops`.
    children: Vec<usize>,
}

impl Path {
    /// `{ S[i] -> [child, i0, child, i1, ...] }`, padded with zeros to `depth` loops: the classic
    /// 2d + 1 form of the original order.
    pub fn time(&self, domain: &Set, depth: usize) -> Result<Map> {
        let mut time = Map::from_domain(Set::universe(domain.space()?)?)?;
        for at in 0..=2 * depth {
            time = if at % 2 == 1 && at / 2 < self.loops.len() {
                time.flat_range_product(Map::from_pw_aff(counter(domain, at / 2)?)?)?
            } else {
                let child = self.children.get(at / 2).filter(|_| at % 2 == 0);
                let child = child.map_or(0, |&child| child as i32);
                time.add_dims(DimType::Out, 1)?.fix_si(DimType::Out, at, child)?
            };
        }
        Ok(time)
    }
}

/// Blocks in loops. After a permutation, a loop can occur several times.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct LoopTree(pub Vec<Node>);

impl LoopTree {
    /// The original order of some blocks, which are listed in that order.
    pub fn new(region: &Region, leaves: impl IntoIterator<Item = Block>) -> Self {
        let mut nodes = Vec::new();
        for leaf in leaves {
            insert(&mut nodes, region.loops(leaf), leaf);
        }
        Self(nodes)
    }

    pub fn paths(&self) -> FxHashMap<Block, Path> {
        fn walk(nodes: &[Node], path: &mut Path, found: &mut FxHashMap<Block, Path>) {
            for (child, node) in nodes.iter().enumerate() {
                path.children.push(child);
                match node {
                    Node::Leaf(leaf) => drop(found.insert(*leaf, path.clone())),
                    Node::Loop(header, children) => {
                        path.loops.push(*header);
                        walk(children, path, found);
                        path.loops.pop();
                    }
                }
                path.children.pop();
            }
        }
        let mut found = FxHashMap::default();
        walk(&self.0, &mut Path::default(), &mut found);
        found
    }

    /// The schedule in which each leaf stands for its `domains`, one after another.
    pub fn schedule(
        &self,
        scop: &Scop,
        domains: &FxHashMap<Block, Vec<Set>>,
        axes: &Axes,
    ) -> Result<Schedule> {
        match sequence(&self.0, scop, domains, axes, &mut Vec::new())? {
            Some(schedule) => Ok(schedule),
            None => Schedule::empty(scop.context().space()?),
        }
    }
}

fn insert(nodes: &mut Vec<Node>, loops: &[Block], leaf: Block) {
    let Some((&outer, inner)) = loops.split_first() else {
        return nodes.push(Node::Leaf(leaf));
    };
    if !matches!(nodes.last(), Some(Node::Loop(header, _)) if *header == outer) {
        nodes.push(Node::Loop(outer, Vec::new()));
    }
    if let Some(Node::Loop(_, children)) = nodes.last_mut() {
        insert(children, inner, leaf);
    }
}

/// The schedule of some siblings, whose statements' domains are appended to `seen`.
fn sequence<'a>(
    nodes: &[Node],
    scop: &Scop,
    domains: &'a FxHashMap<Block, Vec<Set>>,
    axes: &Axes,
    seen: &mut Vec<&'a Set>,
) -> Result<Option<Schedule>> {
    let mut parts = Vec::new();
    for node in nodes {
        match node {
            Node::Leaf(leaf) => {
                for domain in domains.get(leaf).into_iter().flatten() {
                    seen.push(domain);
                    parts.push(Schedule::from_domain(domain.clone().into())?);
                }
            }
            Node::Loop(header, children) => {
                let first = seen.len();
                let Some(body) = sequence(children, scop, domains, axes, seen)? else { continue };
                let mut band = UnionPwAff::empty(scop.context().space()?)?;
                for domain in &seen[first..] {
                    band = band.add_pw_aff(axes.on(scop, *header, domain)?)?;
                }
                parts
                    .push(body.insert_partial_schedule(MultiUnionPwAff::from_union_pw_aff(band)?)?);
            }
        }
    }
    let mut parts = parts.into_iter();
    parts.next().map(|first| parts.try_fold(first, Schedule::sequence)).transpose()
}
