//! Header phis that an iteration could compute for itself, without waiting for the one before,
//! though they have no formula in the model.
//!
//! - The digits of an odometer whose periods are parameters. In `if (++x == w) { x = 0; y++; }`,
//!   `x` is `i % w` and `y` is `i / w`. Rust's `enumerate_pixels` is one.
//! - What lags one iteration behind something known. Load PRE makes such a phi of `a[i]` in
//!   `b[i] = a[i] + a[i + 1]`.

use rustc_hash::FxHashSet;

use crate::ir::{BinaryOp, Block, Effects, Op, Terminator, Value};
use crate::program::access::MemoryAccess;
use crate::program::region::Region;

/// How many instructions the search for one phi may visit.
const FUEL: usize = 64;

/// Those phis of all of a region's loops.
pub(super) fn recomputable_phis(region: &Region, accesses: &[MemoryAccess]) -> FxHashSet<Value> {
    let mut phis = FxHashSet::default();
    for header in region.scop.loops().iter().map(crate::Loop::header) {
        let mut search = Search { region, accesses, header, phis, carries: Vec::new(), fuel: 0 };
        // Each round finds those that depend on the last one's.
        while region.f.params(header).iter().filter(|&&phi| search.add(phi)).count() > 0 {}
        phis = search.phis;
    }
    phis
}

struct Search<'a> {
    region: &'a Region<'a>,
    accesses: &'a [MemoryAccess],
    header: Block,
    phis: FxHashSet<Value>,
    /// The comparisons that tell when a digit starts again.
    carries: Vec<Value>,
    fuel: usize,
}

impl Search<'_> {
    /// Whether `phi` is one more.
    fn add(&mut self, phi: Value) -> bool {
        let f = self.region.f;
        if self.is_counted(phi) {
            return false;
        }
        let inside = |block| self.region.is_in_loop(self.header, block);
        let mut back = f.incoming(phi).filter(|(edge, _)| inside(edge.source())).map(|x| x.1);
        let Some(next) = back.next().filter(|&next| back.all(|other| other == next)) else {
            return false;
        };
        self.fuel = FUEL;
        (self.is_known(next, true) || self.is_digit(phi, next)) && self.phis.insert(phi)
    }

    fn is_counted(&self, phi: Value) -> bool {
        self.phis.contains(&phi) || self.region.has_formula(phi)
    }

    fn spend(&mut self) -> bool {
        self.fuel = self.fuel.saturating_sub(1);
        self.fuel > 0
    }

    /// Whether `value` is computed from values before the loop and memory that the loop does not
    /// write, and with `counters` also from the phis that are known so far.
    fn is_known(&mut self, value: Value, counters: bool) -> bool {
        let region = self.region;
        let Some(block) = region.home(value).filter(|&at| region.is_in_loop(self.header, at))
        else {
            return true;
        };
        let repeatable = match region.f.op(value) {
            Op::Param(_) => return counters && block == self.header && self.is_counted(value),
            Op::Load { ordered, .. } => {
                !ordered && !region.f.is_unordered(value) && self.is_unwritten(value)
            }
            Op::Freeze(_) => false,
            op => Effects::TRAPS.contains(op.effects()),
        };
        repeatable
            && self.spend()
            && region.f.op(value).operands().all(|operand| self.is_known(operand, counters))
    }

    fn is_unwritten(&self, load: Value) -> bool {
        let inside = |own: &&MemoryAccess| self.region.is_in_loop(self.header, own.block);
        let mut reads = self.accesses.iter().filter(|own| own.instruction == Some(load));
        reads.all(|read| {
            self.accesses.iter().filter(inside).all(|own| read.meets(own, self.region).is_none())
        })
    }

    /// Whether `phi` only steps and starts again, as the carries of lower digits and at most one
    /// comparison of its own decide.
    fn is_digit(&mut self, phi: Value, next: Value) -> bool {
        let f = self.region.f;
        self.fuel = FUEL;
        if let Op::Binary(BinaryOp::URem | BinaryOp::SRem, _, sum, period) = *f.op(next) {
            return self.is_known(period, false) && self.is_offset(sum, phi);
        }
        let mut conditions = Vec::new();
        if f.ty(phi).bits().is_none() || !self.steps(next, phi, &mut conditions) {
            return false;
        }
        conditions.retain(|condition| !self.carries.contains(condition));
        conditions.dedup();
        match conditions[..] {
            [] => true,
            [own] if self.compares(own, phi) => {
                self.carries.push(own);
                true
            }
            _ => false,
        }
    }

    /// Whether `condition` compares `phi`, plus an invariant, with an invariant.
    fn compares(&mut self, condition: Value, phi: Value) -> bool {
        let Op::Compare(_, _, a, b) = *self.region.f.op(condition) else { return false };
        [(a, b), (b, a)].into_iter().any(|(x, y)| self.is_known(y, false) && self.is_offset(x, phi))
    }

    fn is_offset(&mut self, value: Value, phi: Value) -> bool {
        let mut conditions = Vec::new();
        self.steps(value, phi, &mut conditions) && conditions.is_empty()
    }

    /// Whether `value` is an invariant or `phi` plus one, once the `conditions` that it adds to the
    /// list are decided.
    fn steps(&mut self, value: Value, phi: Value, conditions: &mut Vec<Value>) -> bool {
        if value == phi || self.is_known(value, false) {
            return true;
        }
        let (moving, step) = match *self.region.f.op(value) {
            _ if !self.spend() => return false,
            Op::Binary(BinaryOp::Add, _, a, b) if b == phi => (b, a),
            Op::Binary(BinaryOp::Add | BinaryOp::Sub, _, a, b) => (a, b),
            Op::Offset { base, index, .. } => (base, index),
            _ => {
                let Some((condition, arms)) = self.choice(value) else { return false };
                conditions.push(condition);
                return arms.into_iter().all(|arm| self.steps(arm, phi, conditions));
            }
        };
        self.is_step(step, conditions) && self.steps(moving, phi, conditions)
    }

    /// Whether `value` is an invariant, or a condition as a number.
    fn is_step(&mut self, value: Value, conditions: &mut Vec<Value>) -> bool {
        let f = self.region.f;
        match *f.op(value) {
            _ if self.is_known(value, false) => true,
            Op::Cast(_, _, condition) if f.ty(condition).bits() == Some(1) => {
                conditions.push(condition);
                true
            }
            _ => false,
        }
    }

    /// The condition and the arms of a select, or of a phi right after a branch.
    fn choice(&self, value: Value) -> Option<(Value, [Value; 2])> {
        let (f, cfg) = (self.region.f, self.region.f.cfg());
        if let Op::Select(condition, yes, no) = *f.op(value) {
            return Some((condition, [yes, no]));
        }
        let top = cfg.immediate_dominator(f.block_of(value)?)?;
        let Terminator::Branch(condition, _) = *f.terminator(top) else { return None };
        let follows = |block| matches!(cfg.edges_into(block), [only] if only.source() == top);
        let inputs: Vec<_> = f.incoming(value).collect();
        let direct = inputs.iter().all(|(edge, _)| edge.source() == top || follows(edge.source()));
        let [(_, first), (_, second)] = inputs[..] else { return None };
        direct.then_some((condition, [first, second]))
    }
}
