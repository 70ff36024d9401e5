//! Loop permutation, with the distribution that an imperfect nest needs for it.

use crate::ir::Block;
use crate::program::region::shared_prefix;
use crate::program::tree::{LoopTree, Node};

/// Permutations of loops, applied one after another.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Order(Vec<Vec<Block>>);

impl Order {
    /// The order that the nest has.
    pub fn original() -> Self {
        Self::default()
    }

    /// Then puts loops that lie directly inside one another in this order, outermost first. Code
    /// that stands between those that move gets loops of its own, before or after them.
    pub fn then(mut self, headers: impl IntoIterator<Item = Block>) -> Self {
        self.0.push(headers.into_iter().collect());
        self
    }

    /// Its permutations, each as the loops' headers in their new order.
    pub fn permutations(&self) -> impl ExactSizeIterator<Item = &[Block]> {
        self.0.iter().map(Vec::as_slice)
    }

    /// Whether it has no permutation.
    pub fn is_original(&self) -> bool {
        self.0.is_empty()
    }

    /// `None` if the tree has no such loops.
    pub(crate) fn applied_to(&self, tree: &LoopTree) -> Option<LoopTree> {
        self.permutations().try_fold(tree.clone(), |tree, loops| permuted(&tree, loops))
    }
}

/// A chain of loops taken apart: what runs before its innermost loop, in it, and after it.
struct Split {
    chain: Vec<Block>,
    before: Option<Node>,
    body: Vec<Node>,
    after: Option<Node>,
}

/// Puts a chain of loops in the order given. Whatever else stands in those that move gets copies of
/// its loops, before or after. `None` if the tree has no such chain.
pub(super) fn permuted(tree: &LoopTree, order: &[Block]) -> Option<LoopTree> {
    let chain = find_chain(&tree.0, order)?;
    let start = shared_prefix(&chain, order);
    let Some(end) = chain.iter().zip(order).rposition(|(old, new)| old != new) else {
        return Some(tree.clone());
    };
    Some(LoopTree(permute(&tree.0, &order[start..=end])))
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
