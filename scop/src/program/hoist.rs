//! Invariant loads and divisions that stand under a guard or in an inner loop, and when new code may
//! run them in front of the program: Polly's invariant load hoisting, with its execution contexts.
//!
//! In `for (x = 0; x < m->w; x++) for (y = 0; y < m->h; y++) m->p[y * m->w + x] = 0;` the old code
//! loads `m->p` only if `m->h > 0`. So the new code tests that, and loads it then.

use isl_safe::{DimType, Set};
use rustc_hash::FxHashSet;

use super::access::{Location, MemoryAccess};
use super::original::Original;
use super::{Expr, Refusal};
use crate::ir::{BinaryOp, Block, Effects, Op, Value};
use crate::{Parameter, ParameterSource};

/// An instruction that may trap, and can still run in front of the program.
#[derive(Debug)]
pub(crate) struct Hoisted {
    pub instruction: Value,
    /// Parameters for which it does not trap. They are known before it, or hoisted earlier.
    pub guard: Set,
}

/// The rank of a block, and the place of an instruction among what that defines.
type Position = (usize, usize);

impl Original<'_> {
    /// Hoists what the parameters and bases need, as far as some run passes all the guards.
    pub(super) fn hoist(&mut self) -> Result<(), Refusal> {
        let mut passing = self.assumed.clone();
        for instruction in self.trapping_invariants() {
            let Some(guard) = self.guard(instruction)? else { continue };
            let narrower = passing.clone().intersect(guard.clone())?.coalesce()?;
            if !narrower.is_empty()? {
                passing = narrower;
                self.hoisted.push(Hoisted { instruction, guard });
            }
        }
        Ok(())
    }

    /// The loads and divisions that parameters and bases are made from: those that need no guard,
    /// and then the others in their order.
    fn trapping_invariants(&self) -> Vec<Value> {
        use BinaryOp::{SDiv, SRem, UDiv, URem};
        let (scop, f) = (self.scop(), self.region.f);
        let parameters = scop.parameters().iter().flat_map(|own| self.inputs_of(own));
        let mut work: Vec<_> = parameters.chain(self.bases()).collect();
        let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
        while let Some(value) = work.pop() {
            if self.region.home(value).is_some() && seen.insert(value) {
                let traps = match f.op(value) {
                    Op::Load { ordered, .. } => !ordered && !f.is_unordered(value),
                    op => matches!(op, Op::Binary(SDiv | UDiv | SRem | URem, ..)),
                };
                found.extend((traps && !self.can_be_hoisted(value)).then_some(value));
                work.extend(f.op(value).operands());
            }
        }
        found.sort_by_cached_key(|&value| {
            (!self.is_dereferenceable(value), self.position_of(value))
        });
        found
    }

    /// When an instruction cannot trap in front of the program, and gives there what it gives in it.
    fn guard(&self, instruction: Value) -> Result<Option<Set>, Refusal> {
        let operands: Vec<_> = self.region.f.op(instruction).operands().collect();
        if self.prologue(&operands).is_err() || self.is_written_before_its_nest(instruction) {
            return Ok(None);
        }
        if self.is_dereferenceable(instruction) {
            return Ok(Some(Set::universe(self.running.space()?)?));
        }
        let Some(block) = self.region.home(instruction) else { return Ok(None) };
        let statement = self.region.statement(block);
        if !statement.is_exact() {
            return Ok(None);
        }
        if self.is_always_reached(block) {
            let runs = self.running_and(statement.domain().clone().params()?)?;
            if self.unknown_in(&runs)?.is_empty() {
                return Ok(Some(runs));
            }
        }
        if !self.is_reached_at_once(instruction, block) {
            return Ok(None);
        }
        let fix = |domain: Set, counter| domain.fix_si(DimType::Set, counter, 0);
        let first = (0..statement.loops().len()).try_fold(statement.domain().clone(), fix)?;
        let mut runs = self.running_and(first.params()?)?;

        // Only earlier blocks run before that instance. So if it runs for some values of what later
        // ones compute, it runs for all. A product of those is not free to take any value.
        for (at, parameter) in self.unknown_in(&runs)? {
            match *parameter.source() {
                ParameterSource::Value { value, .. }
                    if self.position_of(value) >= self.position_of(instruction) =>
                {
                    runs = runs.eliminate(DimType::Param, at, 1)?;
                }
                _ => return Ok(None),
            }
        }
        Ok(Some(runs.coalesce()?))
    }

    /// Where a visit of the program is `running`, and its parameters lie in `wanted`. What holds of
    /// every visit is left out.
    fn running_and(&self, wanted: Set) -> Result<Set, Refusal> {
        let (context, valid) = (self.scop().context(), self.scop().valid());
        let entered = context.clone().intersect(valid.clone())?.intersect(self.entered.clone())?;
        let rest = self.running.clone().intersect(wanted)?.gist(entered)?;
        let both = valid.clone().gist(context.clone())?.intersect(rest)?.coalesce()?;
        // What was frozen or loaded early may lie outside its declared range.
        let used = self.parameters_in(&both)?;
        let inputs: Vec<_> = used.iter().flat_map(|(_, own)| self.inputs_of(own)).collect();
        let mut declared = context.clone();
        for (at, parameter) in self.parameters_in(context)? {
            match parameter.source() {
                ParameterSource::Value { value, .. } if inputs.contains(value) => {}
                _ => declared = declared.eliminate(DimType::Param, at, 1)?,
            }
        }
        Ok(both.intersect(declared)?)
    }

    /// The parameters that constrain a set, each with its position there.
    fn parameters_in(&self, set: &Set) -> Result<Vec<(usize, &Parameter)>, Refusal> {
        let mut found = Vec::new();
        for parameter in self.scop().parameters() {
            if let Some(at) = set.find_dim_by_name(DimType::Param, parameter.name())?
                && set.involves_dims(DimType::Param, at, 1)?
            {
                found.push((at, parameter));
            }
        }
        Ok(found)
    }

    /// Those of them that cannot be computed from what has been hoisted so far.
    fn unknown_in(&self, set: &Set) -> Result<Vec<(usize, &Parameter)>, Refusal> {
        let mut found = self.parameters_in(set)?;
        found.retain(|(_, parameter)| self.prologue(&self.inputs_of(parameter)).is_err());
        Ok(found)
    }

    fn inputs_of(&self, parameter: &Parameter) -> Vec<Value> {
        self.translator.parameter(parameter.name()).map(Expr::inputs).unwrap_or_default()
    }

    /// Whether the old code follows the model up to the first instance of a block, whichever that is
    /// and whether or not arrays overlap or assumed checks fail: neither has been tested yet.
    fn is_always_reached(&self, block: Block) -> bool {
        let is_later = |store: &MemoryAccess| self.region.f.cfg().dominates(block, store.block);
        let mut stores = self.accesses.iter().filter(|access| access.writes);
        !self.has_barrier()
            && self.scop().assumed_checks().is_empty()
            && (self.scop().assumed_loads.is_empty() || stores.all(is_later))
    }

    /// The same up to the instance of an instruction whose counters are all 0.
    fn is_reached_at_once(&self, instruction: Value, block: Block) -> bool {
        let (region, end) = (&self.region, self.position_of(instruction));
        let position = |access: &MemoryAccess| self.position(access.block, access.instruction);
        let mut earlier = self.accesses.iter().filter(|own| own.writes && position(own) < end);
        let may_fail_first = |&check: &Block| region.rank(check) < region.rank(block);
        !self.scop().assumed_checks().iter().any(may_fail_first)
            && earlier.all(|store| {
                // The loops that the instruction lies in have not gone round yet. Any other may have.
                let repeats = |load: Value| {
                    let shared =
                        region.home(load).map_or(0, |home| region.common(home, store.block));
                    shared > region.common(store.block, block)
                };
                let misleads = |&load: &Value| {
                    let at = self.position_of(load);
                    at < end && (position(store) < at || repeats(load))
                };
                store.location != Location::Order && !self.scop().assumed_loads.iter().any(misleads)
            })
    }

    /// Whether a store in front of a load's nest may change what it reads. The model says only that
    /// the nest itself does not.
    fn is_written_before_its_nest(&self, load: Value) -> bool {
        let mut reads = self.accesses.iter().filter(|access| access.instruction == Some(load));
        reads.any(|read| {
            self.accesses.iter().any(|store| {
                self.region.common(store.block, read.block) == 0
                    && self.position(store.block, store.instruction) < self.position_of(load)
                    && store.meets(read, &self.region).is_some()
            })
        })
    }

    /// Whether a load reads bytes that the IR says can be read, and that nothing can have freed.
    fn is_dereferenceable(&self, load: Value) -> bool {
        let f = self.region.f;
        let Op::Load { mut address, bytes, .. } = *f.op(load) else { return false };
        let mut offset = 0_i128;
        while let Op::Offset { base, index, scale, .. } = *f.op(address) {
            let step = f.constant(index).and_then(|index| index.checked_mul(scale.into()));
            let Some(sum) = step.and_then(|step| step.checked_add(offset)) else { return false };
            (address, offset) = (base, sum);
        }
        let last = i128::from(f.dereferenceable_bytes(address)) - i128::from(bytes);
        // What the result of a load promises holds only where the old code runs that load.
        (0..=last).contains(&offset)
            && self.region.home(address).is_none()
            && !self.may_free_since(f.block_of(address).unwrap_or(f.entry()))
    }

    /// Whether a call may free memory on the way from a dominating block to the program.
    fn may_free_since(&self, start: Block) -> bool {
        let f = self.region.f;
        let frees = |&call: &Value| {
            f.op(call).effects().contains(Effects::ORDERED | Effects::WRITES_ARGUMENTS)
        };
        let (mut seen, mut work) = (FxHashSet::default(), vec![self.entry()]);
        while let Some(block) = work.pop() {
            if seen.insert(block) && block != start {
                work.extend(f.cfg().edges_into(block).iter().map(|edge| edge.source()));
            }
        }
        seen.into_iter().any(|block| f.instructions(block).iter().any(frees))
    }

    /// `None` for a value from outside the program, which comes before all in it.
    fn position_of(&self, value: Value) -> Option<Position> {
        self.position(self.region.home(value)?, Some(value))
    }

    fn position(&self, block: Block, value: Option<Value>) -> Option<Position> {
        let within = self.region.defined(block).position(|own| Some(own) == value);
        Some((self.region.rank(block)?, within.unwrap_or(0)))
    }
}
