//! Where new code meets the old: what is computed in front of it, and which exit it takes.

use isl_safe::{DimType, Set};
use rustc_hash::FxHashSet;

use super::access::{Location, MemoryAccess};
use super::extent::overlaps;
use super::original::Original;
use super::tree::LoopTree;
use super::{Cell, Expr, Refusal};
use crate::Array;
use crate::ir::cfg::Edge;
use crate::ir::{BinaryOp, Effects, Op, Value};

impl Original<'_> {
    /// The instructions to hoist in front of the program so that these invariants are available.
    pub fn prologue(&self, values: &[Value]) -> Result<Vec<Value>, Refusal> {
        let (region, f) = (&self.region, self.region.f);
        let before = |block| !region.contains(block) && f.cfg().dominates(block, self.entry());
        let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
        let mut stack: Vec<_> = values.iter().map(|&value| (value, false)).collect();
        while let Some((value, ready)) = stack.pop() {
            if ready {
                order.push(value);
            } else if !f.block_of(value).is_none_or(before) && seen.insert(value) {
                if region.home(value).is_none() || !self.can_be_hoisted(value) {
                    return Err(Refusal::Unavailable(value));
                }
                stack.push((value, true));
                stack.extend(f.op(value).operands().map(|operand| (operand, false)));
            }
        }
        Ok(order)
    }

    /// Fails if a parameter of the bounds or of the assumptions is not known in front of the program.
    /// The same goes for a parameter or an array's address that only a block between two nests
    /// computes, since the later nests can do better on their own.
    pub fn check_inputs(&self) -> Result<(), Refusal> {
        let (scop, region) = (self.scop(), &self.region);
        let sets =
            region.blocks().map(|block| region.statement(block).domain()).chain([scop.valid()]);
        let mut essential = Vec::new();
        for set in sets {
            let used = set.clone().drop_unused_params()?.space()?;
            for at in 0..used.dim(DimType::Param)? {
                let name = used.dim_name(DimType::Param, at)?.unwrap_or_default();
                essential
                    .extend(self.translator.parameter(&name).into_iter().flat_map(Expr::inputs));
            }
        }
        self.prologue(&essential)?;
        let all = scop.parameters().iter().filter_map(|p| self.translator.parameter(p.name()));
        for value in all.flat_map(Expr::inputs).chain(self.bases()) {
            if let Err(Refusal::Unavailable(culprit)) = self.prologue(&[value])
                && region.home(culprit).is_some_and(|block| region.loops(block).is_empty())
            {
                return Err(Refusal::Unavailable(culprit));
            }
        }
        Ok(())
    }

    /// The addresses of the arrays, other than rows behind pointers.
    pub(super) fn bases(&self) -> impl Iterator<Item = Value> {
        self.scop().arrays().iter().filter(|array| array.table().is_none()).map(Array::base)
    }

    /// Fails unless a test can show all that `Overlap::Assume` has added to the model, with inputs
    /// that are known in front of the program.
    pub(super) fn check_assumptions(&self) -> Result<(), Refusal> {
        let is_assumed = |load| self.scop().assumed_loads.contains(&load);
        for load in self.accesses.iter().filter(|own| own.instruction.is_some_and(is_assumed)) {
            self.check_unchanged(load, false)?;
        }
        for (a, b) in
            overlaps(self).into_iter().filter(|&(a, b)| !self.is_tested(Cell::Overlap(a, b)))
        {
            let [a, b] = [a, b].map(|array| self.scop().arrays()[array].base());
            if let Some(pair) =
                self.scop().assumed_apart().iter().find(|&&own| own == [a, b] || own == [b, a])
            {
                return Err(Refusal::Unavailable(pair[1]));
            }
        }
        self.check_inputs()?;
        let readings = self.readings.each.iter().chain(&self.readings.apart);
        let spans = readings.clone().flat_map(|own| &own.span).flat_map(|span| &span.0);
        let extents = self.extents.values().flat_map(|extent| &extent.0);
        let parts = extents.chain(spans).chain(readings.clone().map(|own| &own.condition));
        let mut inputs: Vec<_> = parts.flat_map(Expr::inputs).collect();
        inputs.extend(readings.map(|own| self.scop().arrays()[own.array].base()));
        inputs.extend(
            self.translator.condition(self.assumed.clone().gist(self.running.clone())?)?.inputs(),
        );
        inputs.sort_unstable();
        self.prologue(&inputs).map(drop)
    }

    /// Fails if a store may change what a load reads, even when the run-time test has passed. The
    /// model vouches for stores to the load's own array, unless it takes the load `as_data`.
    pub(super) fn check_unchanged(
        &self,
        load: &MemoryAccess,
        as_data: bool,
    ) -> Result<(), Refusal> {
        let mut is_safe = matches!(load.location, Location::Array(array) if self.scop().arrays()[array].table().is_none());
        for store in self.accesses.iter().filter(|access| access.writes) {
            is_safe &= match self.conflict(load, store) {
                None => true,
                Some(cell @ Cell::Array(_)) => {
                    !as_data
                        || load
                            .pairs(store, cell)?
                            .intersect_params(self.assumed.clone())?
                            .is_empty()?
                }
                Some(_) => false,
            };
        }
        match load.instruction {
            _ if is_safe => Ok(()),
            Some(load) => Err(Refusal::Unavailable(load)),
            None => Err(Refusal::Control(load.block)),
        }
    }

    pub(super) fn can_be_hoisted(&self, value: Value) -> bool {
        use BinaryOp::{SDiv, SRem, UDiv, URem};
        let f = self.region.f;
        // What the header does before any side effect, it does as soon as the nest is entered.
        let is_first = || {
            let quiet = |&earlier: &Value| !self.has_effect(earlier);
            self.region.defined(self.entry()).take_while(quiet).any(|earlier| earlier == value)
        };
        match *f.op(value) {
            _ if self.hoisted.iter().any(|hoisted| hoisted.instruction == value) => true,
            // The program would run these again, and could get another value.
            Op::Param(_) | Op::Freeze(_) => false,
            Op::Load { .. } if f.is_unordered(value) => false,
            Op::Binary(SDiv | UDiv | SRem | URem, _, _, divisor) => {
                f.constant(divisor).is_some_and(|by| by != 0 && by != -1) || is_first()
            }
            ref op => op.effects() == Effects::NONE || is_first(),
        }
    }

    /// Each edge out of the program, and when it is taken: when its block is the last of the exiting
    /// blocks to run.
    pub fn exits(&self) -> Result<Vec<(Edge, Expr)>, Refusal> {
        let (region, f) = (&self.region, self.region.f);
        let mut edges = Vec::new();
        for &block in &self.blocks {
            let mut out = f.successors(block).enumerate().filter(|next| !region.contains(next.1));
            edges.extend(out.next().map(|(position, _)| Edge::new(block, position)));
            if out.next().is_some() {
                return Err(Refusal::Control(block));
            }
        }
        let Some((&last, others)) = edges.split_last() else { return Err(Refusal::NeverValid) };
        let mut exits = Vec::new();
        if !others.is_empty() {
            let exiting = || edges.iter().map(|edge| edge.source());
            let paths = LoopTree::new(region, exiting()).paths();
            let depth = paths.values().map(|path| path.loops.len()).max().unwrap_or(0);
            let mut times = Vec::new();
            for block in exiting() {
                let statement = region.statement(block);
                let domain = statement.domain().clone().intersect_params(self.running.clone())?;
                if !statement.is_exact() && !domain.is_empty()? {
                    return Err(Refusal::Control(block));
                }
                let time = paths[&block].time(&domain, depth)?;
                times.push(domain.apply(time)?.lexmax()?);
            }
            let end =
                times[1..].iter().cloned().try_fold(times[0].clone(), Set::union)?.lexmax()?;
            for (&edge, time) in others.iter().zip(times) {
                let taken = time.intersect(end.clone())?.params()?.coalesce()?;
                exits.push((edge, self.translator.condition(taken.gist(self.running.clone())?)?));
            }
        }
        exits.push((last, Expr::Const(1)));
        Ok(exits)
    }
}
