//! Lists of inequalities that are known to hold.

use std::rc::Rc;

use super::LinExpr;

/// A proof looks at this many of the latest facts, so that its cost does not grow with the number
/// of branches above it.
const MAX_FACTS: usize = 96;

/// Expressions that are all non-negative. A list shares its tail with the one that it extends, so
/// each branch adds only its own condition.
#[derive(Clone, Default)]
pub(crate) struct Facts(Option<Rc<Node>>);

struct Node {
    fact: LinExpr,
    earlier: Facts,
}

impl Facts {
    /// These facts, and `fact >= 0`.
    pub fn and(self, fact: LinExpr) -> Self {
        Self(Some(Rc::new(Node { fact, earlier: self })))
    }

    /// The latest facts, last first.
    pub fn iter(&self) -> impl Iterator<Item = &LinExpr> {
        let nodes = std::iter::successors(self.0.as_deref(), |node| node.earlier.0.as_deref());
        nodes.take(MAX_FACTS).map(|node| &node.fact)
    }
}

/// A list is as long as a chain of branches, which is too long for recursion.
impl Drop for Node {
    fn drop(&mut self) {
        let mut next = self.earlier.0.take();
        while let Some(mut node) = next.and_then(Rc::into_inner) {
            next = node.earlier.0.take();
        }
    }
}
