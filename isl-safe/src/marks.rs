//! Marks of schedule trees and ASTs, by their names.

use crate::internal::*;

impl ScheduleNode {
    /// Puts a mark called `name` above this node, and returns the mark. The name can be any text.
    ///
    /// Consumes `self`. Fails if `name` holds a NUL, or no node can go here: above the root, or
    /// between a sequence or set and its filters.
    ///
    /// ```
    /// use isl_safe::{AstBuild, Context, Schedule};
    ///
    /// let plain = Schedule::from_domain("{ S[0] }".parse()?)?;
    /// let marked = plain.root()?.child(0)?.insert_mark_named("kernel")?.schedule()?;
    /// assert_eq!(marked.marks_named("kernel")?.len(), 1);
    ///
    /// let ast = AstBuild::new(&Context::for_thread()).node_from_schedule(marked)?;
    /// let mark = ast.marks_named("kernel")?.next().unwrap();
    /// assert_eq!(mark.mark_node()?.to_c_str()?, "S(0);\n");
    /// # Ok::<(), isl_safe::Error>(())
    /// ```
    pub fn insert_mark_named(self, name: &str) -> Result<ScheduleNode> {
        let id = Id::new(&self.ctx(), name)?;
        self.insert_mark(id)
    }
}

impl Schedule {
    /// The marks called `name`, in preorder.
    pub fn marks_named(&self, name: &str) -> Result<Items<ScheduleNode>> {
        self.root()?.marks_named(name)
    }
}

macro_rules! marks {
    ($($node:ident $kind:ident;)+) => {$(
        impl $node {
            /// Whether this is a mark called `name`, with or without data.
            pub fn is_mark_named(&self, name: &str) -> Result<bool> {
                Ok(self.type_()? == $kind::Mark && self.mark_id()?.name()?.as_deref() == Some(name))
            }

            /// The marks called `name` at and under this node, in preorder.
            pub fn marks_named(&self, name: &str) -> Result<Items<$node>> {
                let mut marks = Vec::new();
                self.foreach_descendant_top_down(|node| {
                    if node.is_mark_named(name)? {
                        marks.push(node.clone());
                    }
                    Ok(true)
                })?;
                Ok(Items::new(marks))
            }
        }
    )+};
}

marks! {
    ScheduleNode ScheduleNodeType;
    AstNode AstNodeType;
}
