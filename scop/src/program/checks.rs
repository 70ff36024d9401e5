//! What the checks that are assumed to pass ask of the numbers that they load. For `j < a[i].len()`
//! with `0 <= j < m`, each length that is read must be above `m - 1`.

use isl_safe::{DimType, Map};

use super::access::{Location, MemoryAccess};
use super::expr::type_range;
use super::original::Original;
use super::{Expr, ExprOp, Refusal};
use crate::function::conjuncts;
use crate::ir::{Block, CastOp, Op, Predicate, Terminator, Value};

/// A comparison of a loaded number with a function of the counters.
pub(crate) struct Check<'o> {
    pub load: &'o MemoryAccess,
    /// Whether the loaded bits are read as a signed number.
    pub signed: bool,
    /// `{ MemRef[x] -> [index] }`: what each element is compared with.
    pub indices: Map,
    predicate: Predicate,
    /// Whether the loaded number is on the left.
    is_swapped: bool,
    bits: u32,
}

impl Check<'_> {
    /// Whether `loaded` passes with all indices from `least` to `greatest`. Both sides are known only
    /// modulo the size of their type, so they must also lie within it.
    pub fn passes(&self, loaded: Expr, [least, greatest]: [Expr; 2]) -> Option<Expr> {
        use Predicate::*;
        let (low, high) = type_range(self.bits, self.predicate.is_signed())?;
        let gap = Expr::Const(matches!(self.predicate, Slt | Ult | Ne | Sgt | Ugt).into());
        let is_below = match self.predicate {
            // Optimisers write `j < len` as `j != len`.
            Ne => true,
            Slt | Ult | Sle | Ule => !self.is_swapped,
            Sgt | Ugt | Sge | Uge => self.is_swapped,
            Eq => return None,
        };
        let (index, limit) = ((least, greatest), (loaded.clone(), loaded));
        let (lower, upper) = if is_below { (index, limit) } else { (limit, index) };
        let between = (lower.1.with(ExprOp::Add, gap), upper.0);
        let links = [(Expr::Const(low), lower.0), between, (upper.1, Expr::Const(high))];
        links.into_iter().map(|(a, b)| a.with(ExprOp::Le, b)).reduce(|a, b| a.with(ExprOp::And, b))
    }
}

impl Original<'_> {
    /// The comparisons that make the assumed checks pass. It fails if a check has another form, or if
    /// a test would repeat it as often as the loops do.
    pub(super) fn checks(&self) -> Result<Vec<Check<'_>>, Refusal> {
        let (region, f) = (&self.region, self.region.f);
        let mut checks = Vec::new();
        for &block in self.scop().assumed_checks() {
            let refusal = || Refusal::Control(block);
            let Terminator::Branch(condition, [yes, _]) = f.terminator(block) else {
                return Err(refusal());
            };
            let domain = region.statement(block).domain().clone();
            if domain.intersect_params(self.assumed.clone())?.is_empty()? {
                continue;
            }
            for (part, wanted) in conjuncts(f, *condition, region.contains(yes.block())) {
                let Op::Compare(predicate, _, a, b) = *f.op(part) else { return Err(refusal()) };
                let predicate = if wanted { predicate } else { predicate.inverse() };
                let check = match self.check(block, predicate, [a, b], false)? {
                    None => self.check(block, predicate, [b, a], true)?,
                    found => found,
                };
                checks.push(check.ok_or_else(refusal)?);
            }
        }
        Ok(checks)
    }

    fn check(
        &self,
        block: Block,
        predicate: Predicate,
        [index, limit]: [Value; 2],
        is_swapped: bool,
    ) -> Result<Option<Check<'_>>, Refusal> {
        let (region, f) = (&self.region, self.region.f);
        let (loaded, signed) = match *f.op(limit) {
            Op::Cast(CastOp::ZExt, _, narrow) => (narrow, false),
            Op::Cast(CastOp::SExt, _, narrow) => (narrow, true),
            _ => (limit, predicate.is_signed()),
        };
        let index = self.scop().compared.get(&(block, index));
        let mut loads = self.accesses.iter().filter(|access| access.instruction == Some(loaded));
        let (Some(index), Some(load), None, Some(bits @ ..=64)) =
            (index, loads.next(), loads.next(), f.ty(limit).bits())
        else {
            return Ok(None);
        };
        if !self.is_plain_read(load) || !region.loops(block).starts_with(region.loops(load.block)) {
            return Ok(None);
        }
        let elements = load.seen_from(region, block)?.intersect_params(self.assumed.clone())?;
        let is_innermost =
            region.blocks().all(|b| region.loops(b).len() <= region.loops(block).len());
        if is_innermost && elements.is_injective()? {
            return Ok(None);
        }
        let indices =
            first_element(elements)?.reverse()?.apply_range(Map::from_pw_aff(index.clone())?)?;
        let indices = indices.reset_tuple_id(DimType::In)?.coalesce()?;
        Ok(Some(Check { load, signed, indices, predicate, is_swapped, bits }))
    }

    /// Whether it is a plain load, from an array that is not rows, that runs wherever the model says.
    pub(super) fn is_plain_read(&self, access: &MemoryAccess) -> bool {
        let f = self.region.f;
        let is_plain =
            |load| matches!(f.op(load), Op::Load { ordered: false, .. }) && !f.is_unordered(load);
        matches!(access.location, Location::Array(array) if self.scop().arrays()[array].table().is_none())
            && access.instruction.is_some_and(is_plain)
            && access.exact
            && self.region.statement(access.block).is_exact()
    }
}

/// A load that spans several elements is known by the first.
pub(super) fn first_element(relation: Map) -> isl_safe::Result<Map> {
    if relation.is_single_valued()? { Ok(relation) } else { relation.lexmin() }
}
