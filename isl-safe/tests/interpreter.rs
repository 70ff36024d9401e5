//! Runs an AST, and notes what it does.

use std::collections::HashMap;

use isl_safe::*;

/// A statement's name and its arguments.
pub type Instance = (String, Vec<i64>);

/// One execution of a statement.
pub struct Step {
    pub instance: Instance,
    /// The annotation and the counter of each loop around it, outermost first.
    pub loops: Vec<(Option<Id>, i64)>,
}

#[derive(Default)]
struct Run {
    values: HashMap<Id, i64>,
    loops: Vec<(Option<Id>, i64)>,
    steps: Vec<Step>,
}

/// The steps of `ast` in their order, for these values of the parameters.
pub fn trace(ast: &AstNode, params: &[(&str, i64)]) -> Result<Vec<Step>> {
    let mut run = Run::default();
    for &(name, value) in params {
        run.values.insert(Id::new(&ast.ctx(), name)?, value);
    }
    run.node(ast)?;
    Ok(run.steps)
}

impl Run {
    fn node(&mut self, node: &AstNode) -> Result<()> {
        match node.view()? {
            AstNodeView::For { iterator, init, cond, inc, body, .. } => {
                let mut counter = self.value(&init);
                self.values.insert(iterator.clone(), counter);
                while self.value(&cond) != 0 {
                    self.loops.push((node.annotation()?, counter));
                    self.node(&body)?;
                    self.loops.pop();
                    counter += self.value(&inc);
                    self.values.insert(iterator.clone(), counter);
                }
            }
            AstNodeView::If { cond, then, .. } if self.value(&cond) != 0 => self.node(&then)?,
            AstNodeView::If { otherwise, .. } => {
                otherwise.iter().try_for_each(|it| self.node(it))?
            }
            AstNodeView::User(call) => {
                let name = call.op_arg(0)?.id_id()?.name()?.unwrap();
                let args = call.children()?.skip(1).map(|arg| self.value(&arg)).collect();
                self.steps.push(Step { instance: (name, args), loops: self.loops.clone() });
            }
            _ => node.children()?.try_for_each(|child| self.node(&child))?,
        }
        Ok(())
    }

    fn value(&self, expr: &AstExpr) -> i64 {
        use AstOp::*;
        let (op, x): (_, Vec<i64>) = match expr.view().unwrap() {
            AstExprView::Int(number) => return number.to_i64().unwrap(),
            AstExprView::Id(id) => return self.values[&id],
            AstExprView::Op(op, args) => (op, args.iter().map(|arg| self.value(arg)).collect()),
            other => panic!("{other:?}"),
        };
        match op {
            Minus => -x[0],
            Add => x[0] + x[1],
            Sub => x[0] - x[1],
            Mul => x[0] * x[1],
            Div | PdivQ | FdivQ => x[0].div_euclid(x[1]),
            PdivR | ZdivR => x[0] % x[1],
            Min => x.into_iter().min().unwrap(),
            Max => x.into_iter().max().unwrap(),
            Cond | Select => x[if x[0] != 0 { 1 } else { 2 }],
            And | AndThen => x[0] & x[1],
            Or | OrElse => x[0] | x[1],
            Eq => (x[0] == x[1]).into(),
            Le => (x[0] <= x[1]).into(),
            Lt => (x[0] < x[1]).into(),
            Ge => (x[0] >= x[1]).into(),
            Gt => (x[0] > x[1]).into(),
            _ => panic!("{expr}"),
        }
    }
}
