//! From ISL's expressions and trees to those of a plan.

use isl_safe::{
    AstBuild, AstExpr, AstExprType, AstNode, AstNodeType, AstOp, DimType, Id, PwAff, Set,
};
use rustc_hash::FxHashMap;

use super::idle::Iterations;
use super::{Expr, ExprOp, Node, Refusal};
use crate::{ParameterSource, Scop};

type Result<T> = std::result::Result<T, Refusal>;

/// What the names in ISL's expressions stand for.
#[derive(Clone, Debug, Default)]
pub(super) struct Translator {
    parameters: FxHashMap<String, Expr>,
}

impl Translator {
    /// A derived parameter stands for its definition.
    pub fn new(scop: &Scop) -> Result<Self> {
        let mut this = Self::default();
        for parameter in scop.parameters() {
            let expr = match parameter.source() {
                &ParameterSource::Value { value, signed, .. } => Expr::Input { value, signed },
                ParameterSource::Product(a, b) => {
                    this.function(a)?.with(ExprOp::Mul, this.function(b)?)
                }
                ParameterSource::FloorDiv(a, b) => floor_div(this.function(a)?, this.function(b)?),
            };
            this.parameters.insert(parameter.name().to_owned(), expr);
        }
        Ok(this)
    }

    /// Whether the parameters lie in a set.
    pub fn condition(&self, set: Set) -> Result<Expr> {
        self.condition_within(set, &[])
    }

    /// The same for a set that has iterators among its parameters.
    fn condition_within(&self, set: Set, iterators: &[String]) -> Result<Expr> {
        let build = AstBuild::from_context(Set::universe(set.space()?)?)?;
        self.expr(&build.expr_from_set(set.coalesce()?)?, iterators)
    }

    /// A function of parameters and counters. Where that is undefined, it is some number.
    pub fn function(&self, function: &PwAff) -> Result<Expr> {
        let mut function = function.clone();
        if function.n_piece()? == 0 {
            return Ok(Expr::Const(0));
        }
        // No parameter has such a name.
        let counters: Vec<_> = (0..function.dim(DimType::In)?).map(|at| format!("#{at}")).collect();
        for (at, name) in counters.iter().enumerate() {
            let id = Id::new(&function.ctx(), name)?;
            function = function.set_dim_id(DimType::In, at, id)?;
        }
        if !function.domain_space()?.is_params()? {
            let function_of_all =
                function.move_dims(DimType::Param, 0, DimType::In, 0, counters.len())?;
            function = function_of_all.project_domain_on_params()?;
        }
        let build = AstBuild::from_context(Set::universe(function.domain_space()?)?)?;
        self.expr(&build.expr_from_pw_aff(function)?, &counters)
    }

    /// A tree whose statements are the keys of `bodies`, inside loops with these iterators. It runs
    /// no statement unless they and the parameters lie in `known`.
    pub fn node(
        &self,
        node: &AstNode,
        bodies: &FxHashMap<&str, usize>,
        iterators: &mut Vec<String>,
        known: &Set,
    ) -> Result<Node> {
        Ok(match node.type_()? {
            AstNodeType::Block => {
                let children = node.block_children()?.iter()?;
                let children = children.map(|child| self.node(&child, bodies, iterators, known));
                Node::Sequence(children.collect::<Result<_>>()?)
            }
            AstNodeType::If => {
                let yes = self.node(&node.if_then_node()?, bodies, iterators, known)?;
                let no = match node.if_else_node()? {
                    Some(no) => self.node(&no, bodies, iterators, known)?,
                    None => Node::Sequence(Vec::new()),
                };
                Node::If(self.expr(&node.if_cond()?, iterators)?, Box::new([yes, no]))
            }
            AstNodeType::For => {
                let iterator = name(&node.for_iterator()?)?;
                let start = self.expr(&node.for_init()?, iterators)?;
                let end = self.end(&node.for_cond()?, &iterator, iterators)?;
                let step = node.for_inc()?.int_val()?.to_i64().map_err(|_| Refusal::TooWide)?;
                let (inside, note) = (node.for_body()?, node.annotation()?);
                let busy = note.as_ref().and_then(Id::data::<Iterations>);
                let within = match busy {
                    Some(busy) => known.clone().intersect(busy.all.clone())?,
                    None => known.clone(),
                };
                iterators.push(iterator);
                let body = Box::new(self.node(&inside, bodies, iterators, &within)?);
                iterators.pop();
                let found = Node::For { start, end, step, body };
                match busy {
                    Some(busy) if inside.type_()? != AstNodeType::User => {
                        self.unless_idle(found, busy.outer.clone(), iterators, known)?
                    }
                    _ => found,
                }
            }
            AstNodeType::User => {
                let call = node.user_expr()?;
                let body = *bodies.get(name(&call.op_arg(0)?)?.as_str()).ok_or_else(unexpected)?;
                let counters =
                    (1..call.op_n_arg()?).map(|at| self.expr(&call.op_arg(at)?, iterators));
                Node::Run { body, counters: counters.collect::<Result<_>>()? }
            }
            _ => return Err(unexpected()),
        })
    }

    /// Puts a loop under the condition that it is `busy`, unless that is `known`.
    ///
    /// ISL leaves out a condition that an inner loop's bounds imply. The loops around that one would
    /// then count through iterations that the old nest never started, and there may be 2^63 of them.
    fn unless_idle(
        &self,
        node: Node,
        busy: Set,
        iterators: &[String],
        known: &Set,
    ) -> Result<Node> {
        if known.is_subset(&busy)? {
            return Ok(node);
        }
        let condition = self.condition_within(busy.gist(known.clone())?, iterators)?;
        Ok(Node::If(condition, Box::new([node, Node::Sequence(Vec::new())])))
    }

    /// The first value of an iterator that fails its loop's condition.
    fn end(&self, condition: &AstExpr, iterator: &str, outer: &[String]) -> Result<Expr> {
        if condition.type_()? != AstExprType::Op {
            return Err(Refusal::NeverValid);
        }
        let (left, right) = (condition.op_arg(0)?, condition.op_arg(1)?);
        match condition.op_type()? {
            op @ (AstOp::Lt | AstOp::Le) if name(&left)? == iterator => Ok(self
                .expr(&right, outer)?
                .with(ExprOp::Add, Expr::Const((op == AstOp::Le).into()))),
            _ => Err(unexpected()),
        }
    }

    fn expr(&self, expr: &AstExpr, counters: &[String]) -> Result<Expr> {
        match expr.type_()? {
            AstExprType::Int => {
                return expr.int_val()?.to_i128().map(Expr::Const).map_err(|_| Refusal::TooWide);
            }
            AstExprType::Id => {
                let name = name(expr)?;
                let counter = counters.iter().rposition(|counter| *counter == name);
                let parameter = || self.parameters.get(&name).cloned();
                return counter.map(Expr::Counter).or_else(parameter).ok_or_else(unexpected);
            }
            _ => {}
        }
        let operands = (0..expr.op_n_arg()?).map(|at| self.expr(&expr.op_arg(at)?, counters));
        let mut operands = operands.collect::<Result<Vec<_>>>()?;
        let kind = expr.op_type()?;
        match kind {
            AstOp::Minus => operands.insert(0, Expr::Const(0)),
            AstOp::Ge | AstOp::Gt => operands.reverse(),
            _ => {}
        }
        let op = match kind {
            AstOp::Cond | AstOp::Select => {
                return operands.try_into().map(Expr::Select).map_err(|_| unexpected());
            }
            AstOp::And | AstOp::AndThen => ExprOp::And,
            AstOp::Or | AstOp::OrElse => ExprOp::Or,
            AstOp::Max => ExprOp::Max,
            AstOp::Min => ExprOp::Min,
            AstOp::Add => ExprOp::Add,
            AstOp::Sub | AstOp::Minus => ExprOp::Sub,
            AstOp::Mul => ExprOp::Mul,
            AstOp::Div | AstOp::PdivQ => ExprOp::Div,
            AstOp::FdivQ => ExprOp::FloorDiv,
            AstOp::PdivR | AstOp::ZdivR => ExprOp::Rem,
            AstOp::Eq => ExprOp::Eq,
            AstOp::Le | AstOp::Ge => ExprOp::Le,
            AstOp::Lt | AstOp::Gt => ExprOp::Lt,
            _ => return Err(unexpected()),
        };
        operands.into_iter().reduce(|left, right| left.with(op, right)).ok_or_else(unexpected)
    }
}

/// A quotient for a divisor of any sign, made of divisions that cannot trap. It is 0 for none.
fn floor_div(a: Expr, b: Expr) -> Expr {
    let minus = |expr: &Expr| Expr::Const(0).with(ExprOp::Sub, expr.clone());
    let if_positive = |a: Expr, b: Expr, otherwise| {
        let quotient = a.with(ExprOp::FloorDiv, b.clone().with(ExprOp::Max, Expr::Const(1)));
        Expr::Const(0).with(ExprOp::Lt, b).select(quotient, otherwise)
    };
    let negative = if_positive(minus(&a), minus(&b), Expr::Const(0));
    if_positive(a, b, negative)
}

fn name(expr: &AstExpr) -> Result<String> {
    Ok(expr.id_id()?.name()?.unwrap_or_default())
}

fn unexpected() -> Refusal {
    isl_safe::Error::custom("the AST has a form that ISL's default options do not give").into()
}
