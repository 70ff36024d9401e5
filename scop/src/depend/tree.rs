//! Orders of execution as trees of loops, and as ISL's schedules.

use isl_safe::{
    DimType, LocalSpace, Map, MultiUnionPwAff, PwAff, Result, Schedule, Set, UnionPwAff,
};
use rustc_hash::FxHashMap;

use super::region::shared_prefix;
use crate::ir::Block;
use crate::{Scop, Statement};

/// The order in which a region's statement instances run, as a schedule tree: a band of one member
/// for each loop, and a sequence wherever several things follow one another.
///
/// # Errors
///
/// If a budget runs out.
pub fn schedule(scop: &Scop) -> Result<Schedule> {
    Tree::new(scop, 0..scop.statements().len()).schedule(scop, &Axes::default(), &|_| true)
}

/// What each loop is ordered by: a function of its header's instance that rises with its counter.
/// A loop without an entry is ordered by the counter.
#[derive(Clone, Debug, Default)]
pub(super) struct Axes(pub FxHashMap<Block, PwAff>);

impl Axes {
    /// A loop's axis, on the instances of a statement inside it.
    fn on(&self, header: Block, statement: &Statement) -> Result<PwAff> {
        let loops = statement.loops();
        let depth = loops.iter().take_while(|&&outer| outer != header).count();
        let Some(axis) = self.0.get(&header) else {
            let space = LocalSpace::from_space(statement.domain().space()?)?;
            return PwAff::var_on_domain(space, DimType::Set, depth);
        };
        let axis = axis.clone().add_dims(DimType::In, loops.len() - depth - 1)?;
        match statement.domain().tuple_id()? {
            Some(id) => axis.set_tuple_id(DimType::In, id),
            None => Ok(axis),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Node {
    /// A statement, by its position.
    Leaf(usize),
    Loop(Block, Vec<Node>),
}

/// Where a statement stands in a [`Tree`].
#[derive(Clone, Debug, Default)]
pub(super) struct Path {
    pub loops: Vec<Block>,
    /// Which child it lies in: at the top, and then in each of `loops`.
    places: Vec<usize>,
}

impl Path {
    /// `{ S[i] -> [place, axis, place, ...] }`, padded to `depth` loops. The statement may lie in
    /// more loops than the path.
    pub fn time(&self, statement: &Statement, axes: &Axes, depth: usize) -> Result<Map> {
        let mut time = Map::from_domain(Set::universe(statement.domain().space()?)?)?;
        for at in 0..=2 * depth {
            time = match self.loops.get(at / 2) {
                Some(&header) if at % 2 == 1 => {
                    time.flat_range_product(Map::from_pw_aff(axes.on(header, statement)?)?)?
                }
                _ => {
                    let place = self.places.get(at / 2).filter(|_| at % 2 == 0);
                    let place = place.map_or(0, |&place| place as i32);
                    time.add_dims(DimType::Out, 1)?.fix_si(DimType::Out, at, place)?
                }
            };
        }
        Ok(time)
    }

    /// The loops that hold both, not counting two copies of one.
    pub fn shared_loops(&self, other: &Self) -> &[Block] {
        let places = self.places.iter().zip(&other.places).take_while(|(a, b)| a == b).count();
        &self.loops[..places.min(shared_prefix(&self.loops, &other.loops))]
    }
}

/// Statements in loops. After a permutation, a loop can occur several times.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Tree(Vec<Node>);

/// A chain of loops taken apart: what runs before its innermost loop, in it, and after it.
struct Split {
    chain: Vec<Block>,
    before: Option<Node>,
    body: Vec<Node>,
    after: Option<Node>,
}

impl Tree {
    /// The original order of the statements at these rising positions.
    pub fn new(scop: &Scop, leaves: impl IntoIterator<Item = usize>) -> Self {
        fn insert(nodes: &mut Vec<Node>, loops: &[Block], leaf: usize) {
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
        let mut nodes = Vec::new();
        for leaf in leaves {
            insert(&mut nodes, scop.statements()[leaf].loops(), leaf);
        }
        Self(nodes)
    }

    pub fn paths(&self) -> FxHashMap<usize, Path> {
        fn walk(nodes: &[Node], path: &mut Path, found: &mut FxHashMap<usize, Path>) {
            for (place, node) in nodes.iter().enumerate() {
                path.places.push(place);
                match node {
                    Node::Leaf(leaf) => drop(found.insert(*leaf, path.clone())),
                    Node::Loop(header, children) => {
                        path.loops.push(*header);
                        walk(children, path, found);
                        path.loops.pop();
                    }
                }
                path.places.pop();
            }
        }
        let mut found = FxHashMap::default();
        walk(&self.0, &mut Path::default(), &mut found);
        found
    }

    /// Puts a chain of loops in the order given. Whatever else stands in those that move gets
    /// copies of its loops, before or after. `None` if the tree has no such chain.
    pub fn permuted(&self, order: &[Block]) -> Option<Self> {
        let chain = find_chain(&self.0, order)?;
        let start = shared_prefix(&chain, order);
        let Some(end) = chain.iter().zip(order).rposition(|(old, new)| old != new) else {
            return Some(self.clone());
        };
        Some(Self(permute(&self.0, &order[start..=end])))
    }

    /// The schedule of the leaves to `keep`.
    pub fn schedule(
        &self,
        scop: &Scop,
        axes: &Axes,
        keep: &dyn Fn(usize) -> bool,
    ) -> Result<Schedule> {
        match sequence(&self.0, scop, axes, keep, &mut Vec::new())? {
            Some(schedule) => Ok(schedule),
            None => Schedule::empty(scop.context().space()?),
        }
    }
}

fn find_chain(nodes: &[Node], loops: &[Block]) -> Option<Vec<Block>> {
    nodes.iter().find_map(|node| match node {
        Node::Leaf(_) => None,
        Node::Loop(_, children) => (split(node, loops, loops.len()).map(|split| split.chain))
            .or_else(|| find_chain(children, loops)),
    })
}

fn split(node: &Node, loops: &[Block], left: usize) -> Option<Split> {
    let Node::Loop(header, children) = node else { return None };
    if !loops.contains(header) {
        return None;
    }
    if left == 1 {
        let body = children.clone();
        return Some(Split { chain: vec![*header], before: None, body, after: None });
    }
    let (at, mut inner) = (children.iter().enumerate())
        .find_map(|(at, child)| Some((at, split(child, loops, left - 1)?)))?;
    let wrap = |nodes: Vec<Node>| (!nodes.is_empty()).then_some(Node::Loop(*header, nodes));
    inner.chain.insert(0, *header);
    inner.before = wrap(children[..at].iter().cloned().chain(inner.before).collect());
    inner.after = wrap(inner.after.into_iter().chain(children[at + 1..].iter().cloned()).collect());
    Some(inner)
}

fn permute(nodes: &[Node], order: &[Block]) -> Vec<Node> {
    let mut result = Vec::new();
    for node in nodes {
        match (split(node, order, order.len()), node) {
            (Some(Split { before, body, after, .. }), _) => {
                result.extend(before);
                let wrap = |body, &header| vec![Node::Loop(header, body)];
                result.extend(order.iter().rev().fold(body, wrap));
                result.extend(permute(after.as_slice(), order));
            }
            (None, Node::Loop(header, children)) => {
                result.push(Node::Loop(*header, permute(children, order)));
            }
            (None, Node::Leaf(_)) => result.push(node.clone()),
        }
    }
    result
}

/// The schedule of some siblings, whose kept leaves are appended to `leaves`.
fn sequence(
    nodes: &[Node],
    scop: &Scop,
    axes: &Axes,
    keep: &dyn Fn(usize) -> bool,
    leaves: &mut Vec<usize>,
) -> Result<Option<Schedule>> {
    let mut whole: Option<Schedule> = None;
    for node in nodes {
        let part = match node {
            Node::Leaf(leaf) if keep(*leaf) => {
                leaves.push(*leaf);
                Schedule::from_domain(scop.statements()[*leaf].domain().clone().into())?
            }
            Node::Leaf(_) => continue,
            Node::Loop(header, children) => {
                let first = leaves.len();
                let Some(body) = sequence(children, scop, axes, keep, leaves)? else { continue };
                let mut band = UnionPwAff::empty(scop.context().space()?)?;
                for &leaf in &leaves[first..] {
                    band = band.add_pw_aff(axes.on(*header, &scop.statements()[leaf])?)?;
                }
                body.insert_partial_schedule(MultiUnionPwAff::from_union_pw_aff(band)?)?
            }
        };
        whole = Some(match whole {
            Some(earlier) => earlier.sequence(part)?,
            None => part,
        });
    }
    Ok(whole)
}
