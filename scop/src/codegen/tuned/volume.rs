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
        let mut floors = Vec::<(u64, Expr)>::new();
        for volume in volumes {
            let Some((least, size)) = floor(program, model, volume)? else { continue };
            match floors.iter_mut().find(|own| own.1 == size) {
                Some(known) => known.0 = known.0.max(least),
                None => floors.push((least, size)),
            }
        }
        let Some(all) = floors.into_iter().map(at_least).reduce(|a, b| a.with(ExprOp::And, b))
        else {
            return Ok(None);
        };
        alternatives.extend((!alternatives.contains(&all)).then_some(all));
    }
    Ok(alternatives.into_iter().reduce(|a, b| a.with(ExprOp::Or, b)))
}

/// Whether a volume is reached. It can be evaluated for any parameters, and means something only in
/// the context.
pub(super) fn reached(program: &Program, model: &Model, volume: &Volume) -> Result<Expr, Refusal> {
    Ok(floor(program, model, volume)?.map_or(Expr::Const(1), at_least))
}

fn at_least((least, size): (u64, Expr)) -> Expr {
    Expr::Const(least.into()).with(ExprOp::Le, size)
}

/// A number and what must reach it: `1000` and `n * m`, with each factor and product cut to that, or
/// `10` and `n` for `n * n * n`. `None` if there is no factor.
fn floor(
    program: &Program,
    model: &Model,
    volume: &Volume,
) -> Result<Option<(u64, Expr)>, Refusal> {
    let (least, mut factors) = (volume.least.min(MOST), Vec::new());
    let cut = |size: Expr, most: u64| size.with(ExprOp::Min, Expr::Const(most.into()));
    for &(counter, most) in &volume.factors {
        let own = trips(program, model, volume.statement, counter)?;
        factors.push(if most < least { cut(own, most) } else { own });
    }
    if factors.iter().all(|own| *own == factors[0]) {
        let root = (least as f64).powf(1.0 / factors.len() as f64).round() as u64;
        return Ok(factors.pop().map(|size| (root, size)));
    }
    let factors = factors.into_iter().map(|own| cut(own, least).with(ExprOp::Max, Expr::Const(0)));
    let product = factors.enumerate().reduce(|(at, outer), (next, own)| {
        (next, if at == 0 { outer } else { cut(outer, least) }.with(ExprOp::Mul, own))
    });
    Ok(product.map(|product| (least, product.1)))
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
