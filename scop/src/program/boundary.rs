//! Where new code meets the old: what is computed in front of it, and which exit it takes.

use isl_safe::{DimType, Set};
use rustc_hash::FxHashSet;

use super::original::Original;
use super::tree::LoopTree;
use super::{Expr, Refusal};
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
        for value in all.flat_map(Expr::inputs).chain(scop.arrays().iter().map(Array::base)) {
            if let Err(Refusal::Unavailable(culprit)) = self.prologue(&[value])
                && region.home(culprit).is_some_and(|block| region.loops(block).is_empty())
            {
                return Err(Refusal::Unavailable(culprit));
            }
        }
        Ok(())
    }

    fn can_be_hoisted(&self, value: Value) -> bool {
        use BinaryOp::{SDiv, SRem, UDiv, URem};
        let f = self.region.f;
        // What the header does before any side effect, it does as soon as the nest is entered.
        let is_first = || {
            let quiet = |&earlier: &Value| !self.has_effect(earlier);
            self.region.defined(self.entry()).take_while(quiet).any(|earlier| earlier == value)
        };
        match *f.op(value) {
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
