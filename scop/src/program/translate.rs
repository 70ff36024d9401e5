//! From ISL's sets and functions to an [`Expr`] that computes them at run time.

use isl_safe::{AstBuild, AstExpr, AstExprType, AstOp, DimType, Id, PwAff, Set};
use rustc_hash::FxHashMap;

use super::{Expr, ExprOp, Refusal};
use crate::{ParameterSource, Scop};

type Result<T> = std::result::Result<T, Refusal>;

/// What the names in ISL's expressions stand for.
#[derive(Clone, Debug, Default)]
pub(crate) struct Translator {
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

    /// What computes a parameter of the SCoP; `None` for any other name.
    pub fn parameter(&self, name: &str) -> Option<&Expr> {
        self.parameters.get(name)
    }

    /// Whether the parameters lie in a set.
    pub fn condition(&self, set: Set) -> Result<Expr> {
        self.condition_within(set, &[])
    }

    /// The same for a set that has iterators among its parameters.
    pub fn condition_within(&self, set: Set, iterators: &[String]) -> Result<Expr> {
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

    /// An expression in which `counters` names each [`Expr::Counter`].
    pub fn expr(&self, expr: &AstExpr, counters: &[String]) -> Result<Expr> {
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

pub(crate) fn name(expr: &AstExpr) -> Result<String> {
    Ok(expr.id_id()?.name()?.unwrap_or_default())
}

pub(crate) fn unexpected() -> Refusal {
    isl_safe::Error::custom("the AST has a form that ISL's default options do not give").into()
}
