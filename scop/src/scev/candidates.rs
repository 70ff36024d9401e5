//! Closed forms worth trying for a header phi that has no fixed step.

use super::Reading;
use super::recurrence::{FUEL, Guess, Search, Shape};
use crate::ir::{BinaryOp, CastOp, Flags, Op, Type, Value};

/// A phi gets this many candidates. Each wrong one costs a walk of the nest.
const MAX_GUESSES: usize = 4;

impl Search<'_> {
    /// The candidates for a phi that gets `next` on its back edges: cycles, then constant steps,
    /// then a stride. `i = i < n ? i + 1 : i` suggests the step 1, and `i = (i + 1) & 3` the period
    /// 4.
    pub fn guesses(mut self, next: &[Value]) -> Shape {
        self.fuel = FUEL;
        let mut steps: Vec<_> = next.iter().flat_map(|&value| self.options(value, true)).collect();
        steps.sort_by_key(|&step| (step == 0, step.unsigned_abs()));
        steps.dedup();
        steps.truncate(steps.iter().filter(|&&step| step != 0).count().max(1));
        if self.resets {
            self.periods_from_tests();
        }
        let cycles = self.periods.iter().filter(|&&period| period > 1).flat_map(|&period| {
            steps.iter().filter(|&&step| step != 0).map(move |&step| Guess::Cycle { step, period })
        });
        let mut guesses: Vec<_> = cycles.take(MAX_GUESSES - 1).collect();
        let signed = self.promised(next);
        guesses.extend(steps.iter().map(|&step| Guess::Step { step, signed }));
        guesses.extend(self.strides(next, signed));
        guesses.truncate(MAX_GUESSES);
        guesses.reverse();
        Shape::Guessed { guesses, through_inner_loop: self.through_inner_loop }
    }

    /// The phi's usual reading, if the instructions that give `next` do not overflow in it.
    fn promised(&self, next: &[Value]) -> Option<bool> {
        let f = self.info.function;
        let signed = self.info.is_used_as_signed(self.phi);
        let mut work = next.to_vec();
        for _ in 0..FUEL {
            let Some(value) = work.pop() else { return Some(signed) };
            match *f.op(value) {
                _ if value == self.phi || !self.defines(value) => {}
                Op::Binary(BinaryOp::Add | BinaryOp::Sub, flags, ..)
                    if flags.contains(Reading::exact(signed).flag()) => {}
                Op::Offset { flags, .. } if flags != Flags::NONE => {}
                Op::Binary(BinaryOp::USubSat, ..) if !signed => {}
                Op::Select(_, a, b) => work.extend([a, b]),
                Op::Param(_) if !self.heads_loop(value) => {
                    work.extend(f.incoming(value).map(|input| input.1));
                }
                _ => break,
            }
        }
        None
    }

    /// A counter that is reset has a period near a constant that it is compared with.
    fn periods_from_tests(&mut self) {
        let f = self.info.function;
        for &block in self.info.forest.nodes(Some(self.header)) {
            for &value in f.instructions(block) {
                if let Op::Compare(_, _, a, b) = *f.op(value)
                    && let Some(limit) = f.constant(b)
                {
                    self.fuel = FUEL / 8;
                    if let Some(&ahead) = self.options(a, true).first() {
                        let period = limit.saturating_add(1).saturating_sub(ahead);
                        self.periods.extend([period, period.saturating_add(1)]);
                    }
                }
            }
        }
    }

    /// Constants that `value` may be; with `relative`, that it may exceed the phi by.
    fn options(&mut self, value: Value, relative: bool) -> Vec<i128> {
        use BinaryOp::*;
        let f = self.info.function;
        if let Some(number) = f.constant(value) {
            self.resets |= relative;
            return if relative { Vec::new() } else { vec![number] };
        }
        if value == self.phi && relative {
            return vec![0];
        }
        if self.fuel == 0 || (relative && !self.defines(value)) {
            return Vec::new();
        }
        self.fuel -= 1;
        let mut sum = |a, b, factor: i128| -> Vec<i128> {
            let (periods, resets) = (self.periods.len(), self.resets);
            let xs = self.options(a, relative);
            if xs.is_empty() {
                // What was met on the way belongs to another value.
                self.periods.truncate(periods);
                self.resets = resets;
            }
            let ys = self.options(b, false);
            let sums =
                |x: i128| ys.iter().filter_map(move |y| x.checked_add(y.checked_mul(factor)?));
            xs.into_iter().flat_map(sums).take(2 * MAX_GUESSES).collect()
        };
        match *f.op(value) {
            Op::Binary(Xor, _, x, one) | Op::Binary(Sub, _, one, x)
                if relative && f.constant(one).is_some_and(|c| c & 1 == 1) =>
            {
                self.periods.push(2);
                self.options(x, true).iter().map(|step| step.saturating_add(1)).collect()
            }
            Op::Binary(Add | Or | SAddSat | UAddSat, _, a, b) => {
                [sum(a, b, 1), sum(b, a, 1)].concat()
            }
            Op::Binary(Sub | SSubSat | USubSat, _, a, b) => sum(a, b, -1),
            Op::Offset { base, index, scale, .. } => sum(base, index, scale.into()),
            Op::Binary(op @ (And | URem | SRem), _, a, b) if relative => {
                self.periods.extend(f.constant(b).and_then(|c| c.checked_add((op == And).into())));
                self.options(a, true)
            }
            Op::Binary(op @ (Mul | Shl), _, a, b) if !relative => {
                let shifted = |c: i128| 1_i128.checked_shl(u32::try_from(c).ok()?);
                let factor =
                    f.constant(b).and_then(|c| if op == Mul { Some(c) } else { shifted(c) });
                self.options(a, false).iter().filter_map(|x| x.checked_mul(factor?)).collect()
            }
            Op::Binary(SMin | SMax | UMin | UMax, _, a, b) | Op::Select(_, a, b) => {
                [self.options(a, relative), self.options(b, relative)].concat()
            }
            Op::Cast(op, _, x) if !relative && f.ty(x) == Type::Int(1) => {
                vec![if op == CastOp::SExt { -1 } else { 1 }, 0]
            }
            Op::Cast(_, _, x) | Op::Freeze(x) => self.options(x, relative),
            Op::Param(_) if self.heads_loop(value) => {
                self.through_inner_loop |= relative && f.block_of(value) != Some(self.header);
                Vec::new()
            }
            Op::Param(_) => {
                f.incoming(value).flat_map(|(_, x)| self.options(x, relative)).collect()
            }
            _ => Vec::new(),
        }
    }
}
