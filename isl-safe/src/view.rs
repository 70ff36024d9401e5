//! Nodes of ASTs and schedule trees as enums to match on, and their children.

use crate::internal::*;

/// The top of an [`AstExpr`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum AstExprView {
    /// An integer.
    Int(Val),
    /// A parameter, a loop counter, or the name of a statement or array.
    Id(Id),
    /// An operator with its arguments.
    Op(AstOp, Vec<AstExpr>),
}

/// The top of an [`AstNode`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum AstNodeView {
    /// `for (iterator = init; cond; iterator += inc) body`.
    #[non_exhaustive]
    For {
        /// The counter.
        iterator: Id,
        /// Its first value.
        init: AstExpr,
        /// Whether the body runs.
        cond: AstExpr,
        /// The step.
        inc: AstExpr,
        /// The body.
        body: AstNode,
    },
    /// A conditional.
    #[non_exhaustive]
    If {
        /// The condition.
        cond: AstExpr,
        /// What runs if it holds.
        then: AstNode,
        /// What runs if it does not.
        otherwise: Option<AstNode>,
    },
    /// Nodes that run in order.
    Block(Vec<AstNode>),
    /// A mark of the schedule tree, and the code for what is under it.
    Mark(Id, AstNode),
    /// A statement instance: unless a hook changed it, a call with the instance's coordinates.
    User(AstExpr),
}

/// What stands at a [`ScheduleNode`]. [`ScheduleNodeType`] says what each kind means.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ScheduleNodeView {
    /// A band.
    #[non_exhaustive]
    Band {
        /// Its members.
        schedule: MultiUnionPwAff,
        /// Whether they may be reordered, and so tiled.
        permutable: bool,
        /// For each, whether its loop is parallel.
        coincident: Vec<bool>,
    },
    /// What is known to hold.
    Context(Set),
    /// All statement instances.
    Domain(UnionSet),
    /// An expansion.
    #[non_exhaustive]
    Expansion {
        /// From each instance to its group.
        contraction: UnionPwMultiAff,
        /// From each group to its instances.
        expansion: UnionMap,
    },
    /// From points of the outer bands to the instances that are added there.
    Extension(UnionMap),
    /// The instances that are kept.
    Filter(UnionSet),
    /// A leaf.
    Leaf,
    /// The condition to check.
    Guard(Set),
    /// The label.
    Mark(Id),
    /// A sequence, whose children are filters.
    Sequence,
    /// A set, whose children are filters.
    Set,
}

impl AstExpr {
    /// The expression as an enum. Consumes nothing. Fails only if ISL reports an error.
    ///
    /// ```
    /// use isl_safe::{AstBuild, AstExprView, AstOp, Set};
    ///
    /// let build = AstBuild::from_context("[n] -> { : }".parse::<Set>()?)?;
    /// let expr = build.expr_from_pw_aff("[n] -> { [n + 1] }".parse()?)?;
    /// assert!(matches!(expr.view()?, AstExprView::Op(AstOp::Add, args) if args.len() == 2));
    /// # Ok::<(), isl_safe::Error>(())
    /// ```
    pub fn view(&self) -> Result<AstExprView> {
        Ok(match self.type_()? {
            AstExprType::Int => AstExprView::Int(self.int_val()?),
            AstExprType::Id => AstExprView::Id(self.id_id()?),
            AstExprType::Op => AstExprView::Op(self.op_type()?, self.children()?.collect()),
        })
    }

    /// The arguments of an operator. A name or an integer has none.
    pub fn children(&self) -> Result<Items<AstExpr>> {
        let count = if self.type_()? == AstExprType::Op { self.op_n_arg()? } else { 0 };
        (0..count).map(|pos| self.op_arg(pos)).collect::<Result<_>>().map(Items::new)
    }
}

impl AstNode {
    /// The node as an enum. Consumes nothing. Fails only if ISL reports an error.
    ///
    /// ```
    /// use isl_safe::{AstBuild, AstNodeView, Context};
    ///
    /// let order = "{ S[i] -> [i] : 2 <= i < 9 }".parse()?;
    /// let ast = AstBuild::new(&Context::for_thread()).node_from_schedule_map(order)?;
    /// let AstNodeView::For { init, body, .. } = ast.view()? else { panic!("not a loop") };
    /// assert_eq!(init.int_val()?.to_i64()?, 2);
    /// assert!(matches!(body.view()?, AstNodeView::User(_)));
    /// # Ok::<(), isl_safe::Error>(())
    /// ```
    pub fn view(&self) -> Result<AstNodeView> {
        Ok(match self.type_()? {
            AstNodeType::For => AstNodeView::For {
                iterator: self.for_iterator()?.id_id()?,
                init: self.for_init()?,
                cond: self.for_cond()?,
                inc: self.for_inc()?,
                body: self.for_body()?,
            },
            AstNodeType::If => AstNodeView::If {
                cond: self.if_cond()?,
                then: self.if_then_node()?,
                otherwise: self.if_else_node()?,
            },
            AstNodeType::Block => AstNodeView::Block(self.block_children()?.iter()?.collect()),
            AstNodeType::Mark => AstNodeView::Mark(self.mark_id()?, self.mark_node()?),
            AstNodeType::User => AstNodeView::User(self.user_expr()?),
        })
    }

    /// The nodes directly under this one, in the order in which they are printed.
    pub fn children(&self) -> Result<Items<AstNode>> {
        Ok(Items::new(match self.view()? {
            AstNodeView::For { body, .. } | AstNodeView::Mark(_, body) => vec![body],
            AstNodeView::If { then, otherwise, .. } => {
                [then].into_iter().chain(otherwise).collect()
            }
            AstNodeView::Block(children) => children,
            AstNodeView::User(_) => Vec::new(),
        }))
    }
}

impl ScheduleNode {
    /// The node as an enum. Consumes nothing. Fails only if ISL reports an error.
    ///
    /// ```
    /// use isl_safe::{Schedule, ScheduleNodeView};
    ///
    /// let text = r#"{ domain: "{ S[i] }", child: { schedule: "[{ S[i] -> [i] }]" } }"#;
    /// for child in text.parse::<Schedule>()?.root()?.children()? {
    ///     assert!(matches!(child.view()?, ScheduleNodeView::Band { permutable: false, .. }));
    /// }
    /// # Ok::<(), isl_safe::Error>(())
    /// ```
    pub fn view(&self) -> Result<ScheduleNodeView> {
        use ScheduleNodeView as View;
        Ok(match self.type_()? {
            ScheduleNodeType::Band => View::Band {
                schedule: self.band_partial_schedule()?,
                permutable: self.band_permutable()?,
                coincident: (0..self.band_n_member()?)
                    .map(|pos| self.band_member_coincident(pos))
                    .collect::<Result<_>>()?,
            },
            ScheduleNodeType::Context => View::Context(self.context_context()?),
            ScheduleNodeType::Domain => View::Domain(self.domain_domain()?),
            ScheduleNodeType::Expansion => View::Expansion {
                contraction: self.expansion_contraction()?,
                expansion: self.expansion_expansion()?,
            },
            ScheduleNodeType::Extension => View::Extension(self.extension_extension()?),
            ScheduleNodeType::Filter => View::Filter(self.filter_filter()?),
            ScheduleNodeType::Leaf => View::Leaf,
            ScheduleNodeType::Guard => View::Guard(self.guard_guard()?),
            ScheduleNodeType::Mark => View::Mark(self.mark_id()?),
            ScheduleNodeType::Sequence => View::Sequence,
            ScheduleNodeType::Set => View::Set,
        })
    }

    /// The positions directly under this one.
    pub fn children(&self) -> Result<Items<ScheduleNode>> {
        let children = (0..self.n_children()?).map(|pos| self.get_child(pos));
        children.collect::<Result<_>>().map(Items::new)
    }
}
