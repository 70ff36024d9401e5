//! Loop bounds from a convex set in which the iterators are parameters, named `#0`, `#1` and so on.

use isl_safe::{Aff, BasicSet, Constraint, DimType, Set, Val};

use super::NOTHING;
use crate::codegen::Node;
use crate::program::translate::{Translator, unexpected};
use crate::program::{Expr, ExprOp, Refusal};
use crate::schedule::affine::Affine;

type Result<T> = std::result::Result<T, Refusal>;

/// More than the shifts between a stencil's statements.
const SLACK: i128 = 16;

/// No parameter of a SCoP has such a name.
pub(super) fn iterator(depth: usize) -> String {
    format!("#{depth}")
}

/// The set with an iterator among its parameters, and its position there.
pub(super) fn with_iterator(set: Set, depth: usize) -> isl_safe::Result<(Set, usize)> {
    let name = iterator(depth);
    if let Some(at) = set.find_dim_by_name(DimType::Param, &name)? {
        return Ok((set, at));
    }
    let at = set.dim(DimType::Param)?;
    Ok((set.add_dims(DimType::Param, 1)?.set_dim_name(DimType::Param, at, &name)?, at))
}

/// The instances for which an iterator is `function`, or `floor(function / tile)`.
pub(super) fn at_iterator(
    domain: Set,
    depth: usize,
    function: &Affine,
    tile: Option<u32>,
) -> isl_safe::Result<Set> {
    let (domain, at) = with_iterator(domain, depth)?;
    let size = tile.map_or(1, |size| size.cast_signed());
    let offset = function.on(domain.space()?)?.set_coefficient_si(DimType::Param, at, -size)?;
    let room = offset.clone().neg()?.add_constant_si(size - 1)?;
    domain
        .add_constraint(Constraint::inequality_from_aff(offset)?)?
        .add_constraint(Constraint::inequality_from_aff(room)?)
}

/// The set without the iterators from `depth` on, by Fourier and Motzkin: it may gain points.
pub(super) fn outside(mut set: Set, depth: usize) -> isl_safe::Result<Set> {
    set = set.clone().remove_dims(DimType::Set, 0, set.dim(DimType::Set)?)?.params()?;
    for inner in depth.. {
        let Some(at) = set.find_dim_by_name(DimType::Param, &iterator(inner))? else { break };
        set = set.remove_dims(DimType::Param, at, 1)?;
    }
    set.remove_divs()
}

/// A set with each of its bounds moved out by [`SLACK`] steps of each iterator. A loop over a convex set
/// within this has no long run of idle iterations.
pub(super) fn near(set: &Set) -> Result<Set> {
    let mut all = Set::empty(set.space()?)?;
    for part in set.clone().remove_divs()?.basic_sets()? {
        let (space, mut wider) = (part.space()?, Set::universe(part.space()?)?);
        for aff in inequalities(&part)? {
            let mut steps = 0;
            for at in 0..space.dim(DimType::Param)? {
                if space.dim_name(DimType::Param, at)?.is_some_and(|name| name.starts_with('#')) {
                    steps += number(&aff.coefficient_val(DimType::Param, at)?)?.abs();
                }
            }
            let moved = aff.add_constant_val(Val::from_i128(&set.ctx(), SLACK * steps)?)?;
            wider = wider.add_constraint(Constraint::inequality_from_aff(moved)?)?;
        }
        all = all.union(wider)?;
    }
    Ok(all)
}

/// `aff >= 0` for each constraint of a set without existentials. An equality gives two.
pub(super) fn inequalities(set: &BasicSet) -> isl_safe::Result<Vec<Aff>> {
    let mut found = Vec::new();
    for constraint in set.constraints()? {
        let aff = constraint.aff()?;
        if constraint.is_equality()? {
            found.push(aff.clone().neg()?);
        }
        found.push(aff);
    }
    Ok(found)
}

/// An iterator's coefficient.
pub(super) fn coefficient(aff: &Aff, depth: usize) -> Result<i128> {
    match aff.domain_space()?.find_dim_by_name(DimType::Param, &iterator(depth))? {
        Some(at) => number(&aff.coefficient_val(DimType::Param, at)?),
        None => Ok(0),
    }
}

fn number(value: &Val) -> Result<i128> {
    value.to_i128().ok().filter(|own| own.unsigned_abs() < 1 << 100).ok_or(Refusal::TooWide)
}

/// `if (guard) for (c = start; c < end; c++)`.
#[derive(Default)]
pub(super) struct Bounds {
    pub guard: Option<Expr>,
    pub start: Option<Expr>,
    pub end: Option<Expr>,
}

impl Bounds {
    /// Those of the iterator at `depth`, from inequalities that have no later one.
    pub fn new<'a>(
        translator: &Translator,
        all: impl IntoIterator<Item = &'a Aff>,
        depth: usize,
    ) -> Result<Self> {
        let mut bounds = Self::default();
        for aff in all {
            // It reads `own * c + rest >= 0`.
            let own = coefficient(aff, depth)?;
            let quotient = |sign, more| {
                let sum = rest(translator, aff, depth, sign, more)?;
                Ok::<_, Refusal>(if own.abs() == 1 {
                    sum
                } else {
                    sum.with(ExprOp::FloorDiv, Expr::Const(own.abs()))
                })
            };
            let (known, op, new) = match own {
                0 => (
                    &mut bounds.guard,
                    ExprOp::And,
                    Expr::Const(0).with(ExprOp::Le, rest(translator, aff, depth, 1, 0)?),
                ),
                1.. => (&mut bounds.start, ExprOp::Max, quotient(-1, own - 1)?),
                _ => (&mut bounds.end, ExprOp::Min, quotient(1, -own)?),
            };
            *known = Some(known.take().into_iter().fold(new, |new, old| old.with(op, new)));
        }
        Ok(bounds)
    }

    pub fn is_bounded(&self) -> bool {
        self.start.is_some() && self.end.is_some()
    }

    /// The loop, without its guard.
    pub fn around(&self, body: Node) -> Result<Node> {
        let (start, end) = self.start.clone().zip(self.end.clone()).ok_or_else(unexpected)?;
        Ok(Node::For { start, end, step: 1, body: Box::new(body) })
    }

    pub fn guarded(&self, node: Node) -> Node {
        self.guard
            .clone()
            .into_iter()
            .fold(node, |node, guard| Node::If(guard, Box::new([node, NOTHING])))
    }
}

/// `sign * aff + more`, without the term of the iterator at `depth`.
fn rest(translator: &Translator, aff: &Aff, depth: usize, sign: i128, more: i128) -> Result<Expr> {
    let (space, mut sum) = (aff.domain_space()?, None::<Expr>);
    for at in 0..space.dim(DimType::Param)? {
        let factor = sign * number(&aff.coefficient_val(DimType::Param, at)?)?;
        let name = space.dim_name(DimType::Param, at)?.unwrap_or_default();
        if factor == 0 || name == iterator(depth) {
            continue;
        }
        let outer = (0..depth).find(|&outer| name == iterator(outer)).map(Expr::Counter);
        let term = outer.or_else(|| translator.parameter(&name).cloned()).ok_or_else(unexpected)?;
        let op = if factor < 0 { ExprOp::Sub } else { ExprOp::Add };
        let term = term.with(ExprOp::Mul, Expr::Const(factor.abs()));
        sum = Some(match sum {
            None if factor > 0 => term,
            sum => sum.unwrap_or(Expr::Const(0)).with(op, term),
        });
    }
    let constant = Expr::Const(sign * number(&aff.constant_val()?)? + more);
    Ok(sum.into_iter().fold(constant, |constant, sum| sum.with(ExprOp::Add, constant)))
}
