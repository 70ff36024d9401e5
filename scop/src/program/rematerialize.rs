//! The values that can be computed again from the counters wherever they are used, as Polly's
//! `canSynthesize` and ForwardOpTree do. They need no variable, and cause no dependence.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::region::Region;
use crate::ir::{Block, Effects, Op, Value};

/// For each such value, the innermost loop whose counter it needs.
///
/// A definition dominates its uses, so the original program has done the very same computation by
/// the time it reaches one. Repeating it there cannot trap, and its flags still hold.
#[derive(Debug, Default)]
pub(crate) struct Rematerializable(FxHashMap<Value, Option<Block>>);

impl Rematerializable {
    /// `by_formula` picks the phis that come from their formulas, and `unchanged` the
    /// loads of memory that the region does not write. Another thread may, if the load is atomic.
    pub fn new(
        region: &Region,
        by_formula: &dyn Fn(Value) -> bool,
        unchanged: &dyn Fn(Value) -> bool,
    ) -> Self {
        let mut found = Self::default();
        for block in region.blocks() {
            for value in region.defined(block) {
                let repeatable = match region.f.op(value) {
                    Op::Param(_) => by_formula(value),
                    Op::Load { ordered, .. } => {
                        !ordered && !region.f.is_unordered(value) && unchanged(value)
                    }
                    Op::Binary(..) => true,
                    // Two copies could make different values of poison.
                    Op::Freeze(_) => region.scop.idle_freezes.contains(&value),
                    op => op.effects() == Effects::NONE,
                };
                let inputs = inputs(region, value);
                if repeatable && inputs.iter().all(|&input| found.is_at(region, input, block)) {
                    let scopes = inputs.iter().filter_map(|input| *found.0.get(input)?);
                    let scope = match region.is_param(value) {
                        true => region.loops(block).last().copied(),
                        false => scopes.max_by_key(|&header| region.loops(header).len()),
                    };
                    found.0.insert(value, scope);
                }
            }
        }
        found
    }

    pub fn contains(&self, value: Value) -> bool {
        self.0.contains_key(&value)
    }

    /// Whether a value is available in `block` without a variable.
    pub fn is_at(&self, region: &Region, value: Value, block: Block) -> bool {
        match self.0.get(&value) {
            Some(scope) => scope.is_none_or(|header| region.is_in_loop(header, block)),
            None => region.home(value).is_none(),
        }
    }
}

/// What an instruction, or the formula of a phi, is computed from.
pub(crate) fn inputs(region: &Region, value: Value) -> SmallVec<[Value; 4]> {
    match region.is_param(value).then(|| region.induction(value)).flatten() {
        Some(induction) => {
            induction.step().iter().map(|term| term.0).chain([induction.start()]).collect()
        }
        None => region.f.op(value).operands().collect(),
    }
}
