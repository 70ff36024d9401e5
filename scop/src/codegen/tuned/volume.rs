//! The run-time tests of how much work there is.

use isl_safe::{DimType, PwAff, Val};

use crate::program::{Expr, ExprOp, Program, Refusal};
use crate::schedule::arrangement::Volume;
use crate::schedule::cost::Model;
use crate::schedule::search::Threshold;

/// The most that a volume is counted to, so that a product of two fits 64 bits.
const MOST: u64 = 1 << 30;

/// Whether a threshold is reached; `None` if it always is.
pub(super) fn any(
    program: &Program,
    model: &Model,
    threshold: &Threshold,
) -> Result<Option<Expr>, Refusal> {
    let mut alternatives = Vec::new();
    for volumes in threshold {
        let mut all = Vec::new();
        for volume in volumes {
            let own = reached(program, model, volume)?;
            all.extend((!all.contains(&own)).then_some(own));
        }
        let Some(all) = all.into_iter().reduce(|a, b| a.with(ExprOp::And, b)) else {
            return Ok(None);
        };
        alternatives.extend((!alternatives.contains(&all)).then_some(all));
    }
    Ok(alternatives.into_iter().reduce(|a, b| a.with(ExprOp::Or, b)))
}

/// `least <= n * m`, with each factor and product cut to `least`. It can be evaluated for any
/// parameters, and means something only in the context.
pub(super) fn reached(program: &Program, model: &Model, volume: &Volume) -> Result<Expr, Refusal> {
    let (least, mut product) = (volume.least.min(MOST), None::<Expr>);
    let cut = |size: Expr, most: u64| size.with(ExprOp::Min, Expr::Const(most.min(least).into()));
    for &(counter, most) in &volume.factors {
        let own = trips(program, model, volume.statement, counter)?;
        if volume.factors.len() == 1 && most >= least {
            return Ok(Expr::Const(least.into()).with(ExprOp::Le, own));
        }
        let own = cut(own, most).with(ExprOp::Max, Expr::Const(0));
        product = Some(
            product.into_iter().fold(own, |own, outer| cut(outer, least).with(ExprOp::Mul, own)),
        );
    }
    Ok(product
        .map_or(Expr::Const(1), |product| Expr::Const(least.into()).with(ExprOp::Le, product)))
}

/// The most trips of one of a statement's loops, as a function of the parameters.
fn trips(
    program: &Program,
    model: &Model,
    statement: usize,
    counter: usize,
) -> Result<Expr, Refusal> {
    let domain = model.profiles[statement].domain.clone().remove_divs()?;
    let domain = domain.clone().remove_dims(
        DimType::Set,
        counter + 1,
        domain.dim(DimType::Set)? - counter - 1,
    )?;
    let own = domain.remove_dims(DimType::Set, 0, counter)?.coalesce()?;
    if !own.is_bounded()? {
        return Ok(Expr::Const(MOST.into()));
    }
    let one = PwAff::val_on_domain(own.clone().params()?, Val::one(&own.ctx())?)?;
    let count = own.dim_max(0)?.add(one)?.gist(model.hull.clone())?.coalesce()?;
    program.original.translator.function(&count)
}
