//! Phis that advance by a chunk whose size is a parameter, as `left` and `p` do in
//! `k = min(left, b); p += k; left -= k`.
//!
//! If the loop tests at the bottom, it only goes round after a whole chunk, so `left` is
//! `n - b * i`. If it tests at the top, its header also runs after the short one, and `left` is
//! `n - min(b * i, n)`.

use super::recurrence::{FUEL, Guess, Left, Search};
use super::value::Term;
use super::{DomainId, Evaluator, Outcome, Reading};
use crate::ir::{BinaryOp, Block, Op, Value};
use crate::presburger::LinExpr;

/// An invariant that may be added to a phi `factor` times, unless less is `left`.
struct Chunk {
    by: Value,
    factor: i128,
    left: Option<Left>,
}

impl Search<'_> {
    /// The guesses with a stride for a phi that gets `next` on its back edges.
    pub(super) fn strides(&mut self, next: &[Value], signed: Option<bool>) -> Vec<Guess> {
        self.fuel = FUEL / 2;
        let Some(Chunk { by, factor, left }) = next.iter().find_map(|&x| self.chunk(x, None))
        else {
            return Vec::new();
        };
        let short = left.map(|left| Guess::Chunks { by, factor, signed, left });
        [Guess::Stride { by, factor, signed }].into_iter().chain(short).collect()
    }

    /// What `value` may add to the phi. With `factor`, `value` is what is added so many times.
    fn chunk(&mut self, value: Value, factor: Option<i128>) -> Option<Chunk> {
        use BinaryOp::*;
        let f = self.info.function;
        if self.is_invariant(value) {
            let chunk = Chunk { by: value, factor: factor?, left: None };
            return f.constant(value).is_none().then_some(chunk);
        }
        self.fuel = self.fuel.checked_sub(1)?;
        let choices = match (f.op(value).clone(), factor) {
            (Op::Binary(Add | SAddSat | UAddSat, _, a, b), None) => {
                return self.chunk([(a, b), (b, a)].iter().find(|x| x.0 == self.phi)?.1, Some(1));
            }
            (Op::Binary(op @ (Sub | SSubSat | USubSat), _, a, b), None) if a == self.phi => {
                let chunk = self.chunk(b, Some(-1))?;
                let all = (op == USubSat).then_some(Left { phi: a, end: None });
                return Some(Chunk { left: chunk.left.or(all), ..chunk });
            }
            (Op::Offset { base, index, scale, .. }, None) if base == self.phi => {
                return self.chunk(index, Some(scale.into()));
            }
            (Op::Binary(op @ (Mul | Shl), _, a, b), Some(factor)) => {
                let c = f.constant(b)?;
                let times = if op == Mul { c } else { 1_i128.checked_shl(c.try_into().ok()?)? };
                return self.chunk(a, Some(factor.checked_mul(times)?));
            }
            (Op::Cast(_, _, x), Some(_)) => return self.chunk(x, factor),
            (Op::Binary(SMin | SMax | UMin | UMax, _, a, b) | Op::Select(_, a, b), _) => vec![a, b],
            (Op::Param(_), _) if !self.heads_loop(value) => {
                f.incoming(value).map(|input| input.1).collect()
            }
            _ => return None,
        };
        let chunk = choices.iter().find_map(|&x| self.chunk(x, factor))?;
        let left = choices.iter().find_map(|&x| match factor {
            Some(_) => self.left(x),
            None => self.is_invariant(x).then_some(Left { phi: self.phi, end: Some(x) }),
        });
        Some(Chunk { left: chunk.left.or(left), ..chunk })
    }

    /// `value` as a phi of the header, or as `end - phi`.
    fn left(&self, value: Value) -> Option<Left> {
        let f = self.info.function;
        let (phi, end) = match *f.op(value) {
            Op::Binary(BinaryOp::Sub, _, end, phi) if self.is_invariant(end) => (phi, Some(end)),
            _ => (value, None),
        };
        f.params(self.header).contains(&phi).then_some(Left { phi, end })
    }

    fn is_invariant(&self, value: Value) -> bool {
        self.invariance.is_loop_invariant(self.header, value)
    }
}

impl Evaluator<'_> {
    /// `start + factor * steps` for the phi `v`, in the reading that a guess claims.
    pub(super) fn advanced(
        &mut self,
        v: Value,
        steps: &LinExpr,
        factor: i128,
        signed: Option<bool>,
        at: DomainId,
    ) -> Outcome<Term> {
        let reading = signed.map_or(Reading::Low(self.bits(v)), Reading::exact);
        let expr = self.merge(v, reading, at)?.expr.plus(steps, &factor.into());
        Ok(Term::new(expr, signed == Some(true), signed == Some(false)))
    }

    /// `by * i`, for the stride `by` of the phi `v` and the counter `i` of its loop.
    pub(super) fn strides(&mut self, v: Value, header: Block, guess: Guess) -> Outcome<LinExpr> {
        let (entered, counter) = self.counter_of(v, header)?;
        let (by, reading) = match guess {
            Guess::Chunks { by, left, .. } => (by, self.usual_reading(left.phi)),
            Guess::Stride { by, .. } if self.bits(by) < self.bits(v) => {
                (by, self.usual_reading(by))
            }
            Guess::Stride { by, signed, .. } => {
                (by, signed.map_or(Reading::Low(self.bits(v)), Reading::exact))
            }
            _ => return Ok(LinExpr::default()),
        };
        let stride = self.term(by, reading, entered.entry)?.expr;
        self.multiply(v, &stride, &counter.into())
    }

    /// What is `left` when its loop starts, or 0 if that is more.
    pub(super) fn total(&mut self, left: Left, at: DomainId) -> Outcome<LinExpr> {
        let reading = self.usual_reading(left.phi);
        let mut total = self.merge(left.phi, reading, at)?.expr;
        if let Some(end) = left.end {
            total = &self.term(end, reading, at)?.expr - &total;
        }
        Ok(self.domains.on(&at).max(&total, &LinExpr::default()))
    }

    /// Two forms of `min(steps, total)`. They differ in the side that has `steps = total`, and so in
    /// their quotient. ISL knows nothing of how two quotients are related, so only the form that the
    /// program has chosen is seen to be equal to it.
    pub(super) fn capped(
        &mut self,
        steps: &LinExpr,
        total: &LinExpr,
        at: DomainId,
    ) -> Vec<LinExpr> {
        let (mut known, excess) = (self.domains.on(&at), steps - total);
        let form = |tie| {
            let guard = known.linearize(&(excess.clone() - tie))?;
            Some(steps - &known.when(&guard, &excess))
        };
        [0, 1].into_iter().filter_map(form).collect()
    }

    fn usual_reading(&self, value: Value) -> Reading {
        Reading::exact(self.info.is_used_as_signed(value))
    }
}
