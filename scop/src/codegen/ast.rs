//! ISL's AST for a schedule, and from that a plan's [`Node`]s.

use isl_safe::{
    AstBuild, AstExpr, AstExprType, AstNode, AstNodeType, AstOp, Id, Schedule, ScheduleNodeType,
    Set, Space,
};
use rustc_hash::FxHashMap;

use super::Node;
use super::idle::{self, Iterations};
use super::parallel::Races;
use crate::program::translate::{Translator, name, unexpected};
use crate::program::{Expr, ExprOp, Refusal};

type Result<T> = std::result::Result<T, Refusal>;

/// What is noted of a loop while ISL builds it.
struct Annotation {
    busy: Iterations,
    /// Its private variables, if it is parallel.
    private: Option<Vec<usize>>,
}

/// The AST of a schedule for the parameters that are `running`. With `races`, parallel loops are marked.
pub(super) fn build(
    schedule: &Schedule,
    running: &Set,
    must_be_dense: bool,
    races: Option<&Races>,
) -> Result<AstNode> {
    let mut is_sparse = false;
    let annotate = |build: &AstBuild| {
        let instances = build.schedule()?;
        let Some(busy) = idle::iterations(build, &instances)? else {
            return Id::new(&running.ctx(), "loop");
        };
        is_sparse |=
            must_be_dense && idle::has_long_gaps(busy.clone().intersect_params(running.clone())?)?;
        let private = races.map(|races| races.private(&instances));
        let annotation =
            Annotation { private: private.transpose()?.flatten(), busy: Iterations::new(busy)? };
        Id::with_data(&running.ctx(), "loop", annotation)
    };
    let build = AstBuild::from_context(running.clone())?;
    let schedule = if isl_safe::PATCHED { schedule.clone() } else { anchored(schedule.clone())? };
    let ast = build.set_before_each_for(annotate).node_from_schedule(schedule)?;
    if is_sparse { Err(Refusal::Sparse) } else { Ok(ast) }
}

/// The schedule with a guard that always holds above each leaf.
///
/// To expose a stride, ISL's AST builder shifts statements against each other, and without our patch
/// that can reverse two instances. It shifts nothing above a guard.
fn anchored(schedule: Schedule) -> isl_safe::Result<Schedule> {
    schedule.map_schedule_node_bottom_up(|node| {
        if node.type_()? != ScheduleNodeType::Leaf {
            return Ok(node);
        }
        let times = Space::set_alloc(&node.ctx(), 0, node.schedule_depth()?)?;
        node.insert_guard(Set::universe(times)?)
    })
}

/// Translates an AST.
pub(super) struct Tree<'a> {
    translator: &'a Translator,
    /// The position of each statement's body, by its tuple's name.
    bodies: FxHashMap<&'a str, usize>,
    /// Those of the loops around the node at hand.
    iterators: Vec<String>,
}

impl<'a> Tree<'a> {
    pub fn new(translator: &'a Translator, bodies: FxHashMap<&'a str, usize>) -> Self {
        Self { translator, bodies, iterators: Vec::new() }
    }

    /// The same inside loops whose iterators are parameters with these names.
    pub fn inside(self, iterators: Vec<String>) -> Self {
        Self { iterators, ..self }
    }

    /// A node that runs no statement unless the iterators and the parameters lie in `known`.
    pub fn node(&mut self, node: &AstNode, known: &Set) -> Result<Node> {
        Ok(match node.type_()? {
            AstNodeType::Block => {
                let children = node.block_children()?.iter()?.map(|child| self.node(&child, known));
                Node::Sequence(children.collect::<Result<_>>()?)
            }
            AstNodeType::If => {
                let yes = self.node(&node.if_then_node()?, known)?;
                let no = match node.if_else_node()? {
                    Some(no) => self.node(&no, known)?,
                    None => Node::Sequence(Vec::new()),
                };
                Node::If(self.expr(&node.if_cond()?)?, Box::new([yes, no]))
            }
            AstNodeType::For => self.for_loop(node, known)?,
            AstNodeType::Mark => Node::Mark {
                name: node.mark_id()?.name()?.unwrap_or_default(),
                body: Box::new(self.node(&node.mark_node()?, known)?),
            },
            AstNodeType::User => {
                let call = node.user_expr()?;
                let body = self.bodies.get(name(&call.op_arg(0)?)?.as_str());
                let counters = (1..call.op_n_arg()?).map(|at| self.expr(&call.op_arg(at)?));
                let counters = counters.collect::<Result<_>>()?;
                Node::Run { body: *body.ok_or_else(unexpected)?, counters }
            }
            _ => return Err(unexpected()),
        })
    }

    fn for_loop(&mut self, node: &AstNode, known: &Set) -> Result<Node> {
        let iterator = name(&node.for_iterator()?)?;
        let start = self.expr(&node.for_init()?)?;
        let end = self.end(&node.for_cond()?, &iterator)?;
        let step = node.for_inc()?.int_val()?.to_i64().map_err(|_| Refusal::TooWide)?;
        let (inside, id) = (node.for_body()?, node.annotation()?);
        let annotation = id.as_ref().and_then(Id::data::<Annotation>);
        let within = match annotation {
            Some(annotation) => known.clone().intersect(annotation.busy.all.clone())?,
            None => known.clone(),
        };
        self.iterators.push(iterator);
        let body = self.node(&inside, &within);
        self.iterators.pop();
        let mut found = Node::For { start, end, step, body: Box::new(body?) };
        let Some(Annotation { busy, private }) = annotation else { return Ok(found) };
        if let Some(private) = private.clone() {
            found = Node::Parallel { private, body: Box::new(found) };
        }
        // ISL leaves out a condition that an inner loop's bounds imply. The loops around that one would
        // then count through iterations that the old code never started, and there may be 2^63 of them.
        if inside.type_()? == AstNodeType::User || known.is_subset(&busy.outer)? {
            return Ok(found);
        }
        let entered = busy.outer.clone().gist(known.clone())?;
        let condition = self.translator.condition_within(entered, &self.iterators)?;
        Ok(Node::If(condition, Box::new([found, Node::Sequence(Vec::new())])))
    }

    /// The first value of an iterator that fails its loop's condition.
    fn end(&self, condition: &AstExpr, iterator: &str) -> Result<Expr> {
        if condition.type_()? != AstExprType::Op {
            return Err(Refusal::NeverValid);
        }
        let (left, right) = (condition.op_arg(0)?, condition.op_arg(1)?);
        match condition.op_type()? {
            op @ (AstOp::Lt | AstOp::Le) if name(&left)? == iterator => {
                Ok(self.expr(&right)?.with(ExprOp::Add, Expr::Const((op == AstOp::Le).into())))
            }
            _ => Err(unexpected()),
        }
    }

    fn expr(&self, expr: &AstExpr) -> Result<Expr> {
        self.translator.expr(expr, &self.iterators)
    }
}

#[cfg(test)]
mod tests {
    use isl_safe::{AstBuild, AstNodeType, Context, Schedule};

    /// Shifted, both statements run in each iteration. Otherwise its parity chooses one.
    #[test]
    fn nothing_is_shifted_in_an_anchored_schedule() -> isl_safe::Result<()> {
        let ctx = Context::new();
        let schedule = Schedule::parse(
            &ctx,
            r#"{ domain: "{ A[i] : 0 <= i < 9; B[i] : 0 <= i < 9 }",
                 child: { schedule: "[{ A[i] -> [(2i)]; B[i] -> [(2i + 1)] }]" } }"#,
        )?;
        let body = |tree| AstBuild::new(&ctx).node_from_schedule(tree)?.for_body()?.type_();
        assert_eq!(body(schedule.clone())?, AstNodeType::Block);
        assert_eq!(body(super::anchored(schedule)?)?, AstNodeType::If);
        Ok(())
    }
}
