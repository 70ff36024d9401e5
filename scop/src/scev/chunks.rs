//! Phis that advance by a chunk whose size is a parameter, as `left` and `p` do in
//! `k = min(left, b); p += k; left -= k`.
//!
//! If the loop tests at the bottom, it only goes round after a whole chunk, so `left` is
//! `n - b * i`. If it tests at the top, its header also runs after the short one, and `left` is
//! `n - min(b * i, n)`. Either may also [skip](Skip) some elements before each chunk.

use super::recurrence::{FUEL, Guess, Left, Search, Shape};
use super::value::Term;
use super::{DomainId, Evaluator, Outcome, Reading};
use crate::function::FunctionInfo;
use crate::ir::{BinaryOp, Block, Op, Value};
use crate::presburger::{Int, LinExpr};

/// An invariant that may be added to a phi `factor` times, unless less is `left`.
struct Chunk {
    by: Value,
    factor: i128,
    left: Option<Left>,
}

/// A header phi that is added to another `factor` times, and has the value `later` in all
/// iterations but the first. Rust's `step_by(k)` skips first 0 and then `k - 1` elements, and
/// `skip(k)` first `k` and then none.
struct Skip {
    phi: Value,
    later: Value,
    factor: i128,
}

impl Skip {
    /// The one that is added to `moving`, a phi of `header`.
    fn of(info: &FunctionInfo<'_>, header: Block, moving: Value) -> Option<Self> {
        let (f, inside) = (info.function, |block| info.forest.contains(header, block));
        f.params(header).iter().find_map(|&phi| {
            let mut back = f.incoming(phi).filter(|(edge, _)| inside(edge.source()));
            let later = back.next()?.1;
            if f.block_of(later).is_some_and(inside) || back.any(|other| other.1 != later) {
                return None;
            }
            let mut values =
                info.forest.nodes(Some(header)).iter().flat_map(|&x| f.instructions(x));
            let factor = values.find_map(|&value| match *f.op(value) {
                Op::Binary(BinaryOp::Add, _, a, b) if [a, b] == [phi, moving] => Some(1),
                Op::Binary(BinaryOp::Add, _, a, b) if [a, b] == [moving, phi] => Some(1),
                Op::Binary(BinaryOp::Sub, _, a, b) if [a, b] == [moving, phi] => Some(-1),
                Op::Offset { base, index, scale, .. } if [base, index] == [moving, phi] => {
                    Some(scale.into())
                }
                _ => None,
            })?;
            Some(Self { phi, later, factor })
        })
    }
}

impl Search<'_> {
    /// The guesses with a stride for a phi that gets `next` on its back edges.
    pub(super) fn strides(&mut self, next: &[Value], signed: Option<bool>) -> Vec<Guess> {
        self.fuel = FUEL / 2;
        let skips = Skip::of(self.info, self.header, self.phi).is_some();
        // Each input of a merge may add something else, and only one need go round the loop.
        let f = self.info.function;
        let merged = next.iter().filter(|&&x| self.defines(x) && !self.heads_loop(x));
        let inputs: Vec<_> = merged.flat_map(|&x| f.incoming(x)).map(|input| input.1).collect();
        let mut guesses = Vec::new();
        for &value in next.iter().chain(&inputs) {
            let Some(Chunk { by, factor, left }) = self.chunk(value, None, skips) else { continue };
            let short = left.map(|left| Guess::Chunks { by, factor, signed, left });
            let whole = Guess::Stride { by, factor, signed };
            if !guesses.contains(&whole) {
                guesses.extend([whole].into_iter().chain(short));
            }
        }
        guesses
    }

    /// What `value` may add to the phi. With `factor`, `value` is what is added so many times. If
    /// the phi `skips`, the chunk comes after that.
    fn chunk(&mut self, value: Value, factor: Option<i128>, skips: bool) -> Option<Chunk> {
        use BinaryOp::*;
        let f = self.info.function;
        if self.is_invariant(value) {
            let chunk = Chunk { by: value, factor: factor?, left: None };
            return (skips || f.constant(value).is_none()).then_some(chunk);
        }
        self.fuel = self.fuel.checked_sub(1)?;
        let choices = match (f.op(value).clone(), factor) {
            (Op::Binary(Add | SAddSat | UAddSat, _, a, b), None) => {
                let by = [(a, b), (b, a)].iter().find(|x| x.0 == self.phi).map(|x| x.1);
                return self.chunk(by.or(skips.then_some(b))?, Some(1), skips);
            }
            (Op::Binary(op @ (Sub | SSubSat | USubSat), _, a, b), None)
                if skips || a == self.phi =>
            {
                let chunk = self.chunk(b, Some(-1), skips)?;
                let all = (op == USubSat).then_some(Left { phi: self.phi, end: None });
                return Some(Chunk { left: chunk.left.or(all), ..chunk });
            }
            (Op::Offset { base, index, scale, .. }, None) if skips || base == self.phi => {
                return self.chunk(index, Some(scale.into()), skips);
            }
            (Op::Binary(op @ (Mul | Shl), _, a, b), Some(factor)) => {
                let c = f.constant(b)?;
                let times = if op == Mul { c } else { 1_i128.checked_shl(c.try_into().ok()?)? };
                return self.chunk(a, Some(factor.checked_mul(times)?), skips);
            }
            (Op::Cast(_, _, x), Some(_)) => return self.chunk(x, factor, skips),
            (Op::Binary(SMin | SMax | UMin | UMax, _, a, b) | Op::Select(_, a, b), _) => vec![a, b],
            (Op::Param(_), _) if !self.heads_loop(value) => {
                f.incoming(value).map(|input| input.1).collect()
            }
            _ => return None,
        };
        let chunk = choices.iter().find_map(|&x| self.chunk(x, factor, skips))?;
        let left = choices.iter().find_map(|&x| match factor {
            Some(_) => self.left(x),
            None => self.is_invariant(x).then_some(Left { phi: self.phi, end: Some(x) }),
        });
        Some(Chunk { left: chunk.left.or(left), ..chunk })
    }

    /// `value` as a phi of the header, perhaps less a skip, or as `end - phi`.
    fn left(&self, value: Value) -> Option<Left> {
        let f = self.info.function;
        let (phi, end) = match *f.op(value) {
            Op::Binary(BinaryOp::Sub, _, end, phi) if self.is_invariant(end) => (phi, Some(end)),
            Op::Binary(BinaryOp::Sub, _, phi, _) => (phi, None),
            _ => (value, None),
        };
        f.params(self.header).contains(&phi).then_some(Left { phi, end })
    }

    fn is_invariant(&self, value: Value) -> bool {
        self.invariance.is_loop_invariant(self.header, value)
    }
}

impl Evaluator<'_> {
    /// The value that a guess with a stride gives the phi `v`.
    pub(super) fn strided(
        &mut self,
        v: Value,
        header: Block,
        guess: Guess,
        at: DomainId,
    ) -> Outcome<Term> {
        let counter = LinExpr::from(self.counter_of(v, header)?.1);
        let mut steps = self.steps(v, header, guess, &counter, at)?;
        if let Guess::Chunks { left, .. } = guess
            && !self.domains.on(&at).is_known_nonneg(&-&counter)
        {
            let total = self.total(left, at)?;
            steps = self.domains.on(&at).min(&steps, &total);
        }
        self.advanced(v, guess, &steps, at)
    }

    /// Expressions that each equal the value of such a guess in the next iteration.
    ///
    /// `min(steps, total)` has two forms, which differ in the side that has `steps = total`, and so
    /// in their quotient. ISL knows nothing of how two quotients are related, so only the form that
    /// the program has chosen is seen to be equal to it.
    pub(super) fn strided_next(
        &mut self,
        v: Value,
        header: Block,
        guess: Guess,
        mut at: DomainId,
    ) -> Outcome<Vec<LinExpr>> {
        let counter = LinExpr::from(self.counter_of(v, header)?.1);
        let steps = self.steps(v, header, guess, &(counter + 1), at)?;
        let Guess::Chunks { left, .. } = guess else {
            return Ok(vec![self.advanced(v, guess, &steps, at)?.expr]);
        };
        let excess = &steps - &self.total(left, at)?;
        // That this chunk was not empty is forgotten where paths meet.
        let filled = &self.stride(v, header, guess)? + &excess.complement();
        if let Some(filled) = self.domains.on(&at).linearize(&filled)
            && self.domains.proves(at, &filled)?
        {
            at = self.domains.assuming(at, &[filled]);
        }
        let mut forms = Vec::new();
        for tie in [0, 1] {
            let mut known = self.domains.on(&at);
            if let Some(guard) = known.linearize(&(excess.clone() - tie)) {
                let steps = &steps - &known.when(&guard, &excess);
                forms.push(self.advanced(v, guess, &steps, at)?.expr);
            }
        }
        Ok(forms)
    }

    /// Whether a guess that is in use for a phi of `header` passes over a short last chunk. To assume
    /// that there is none would prove that guess, and lose most runs.
    pub fn may_end_short(&self, header: Block) -> bool {
        self.obligations.recurrences.iter().any(|&(phi, own)| match self.guesses.shape(phi) {
            Some(Shape::Guessed { guesses, .. }) if own == header => {
                guesses.iter().any(|guess| matches!(guess, Guess::Chunks { .. }))
            }
            _ => false,
        })
    }

    /// The start of `v` plus so many `steps`, in the reading that the guess claims.
    fn advanced(&mut self, v: Value, guess: Guess, steps: &LinExpr, at: DomainId) -> Outcome<Term> {
        let (factor, signed) = match guess {
            Guess::Chunks { factor, signed, .. } => (factor, signed),
            Guess::Stride { signed, .. } => (1, signed),
            _ => (1, None),
        };
        let reading = signed.map_or(Reading::Low(self.bits(v)), Reading::exact);
        let expr = self.merge(v, reading, at)?.expr.plus(steps, &factor.into());
        Ok(Term::new(expr, signed == Some(true), signed == Some(false)))
    }

    /// What a guess adds in a whole step, without any skip: for chunks in units of their factor. It
    /// is 0 if the guess has no stride.
    pub(super) fn stride(&mut self, v: Value, header: Block, guess: Guess) -> Outcome<LinExpr> {
        let (by, factor, reading) = match guess {
            Guess::Chunks { by, left, .. } => (by, 1, self.usual_reading(left.phi)),
            Guess::Stride { by, factor, .. } if self.f.constant(by).is_some() => {
                (by, factor, Reading::Signed)
            }
            Guess::Stride { by, factor, .. } if self.bits(by) < self.bits(v) => {
                (by, factor, self.usual_reading(by))
            }
            Guess::Stride { by, factor, signed } => {
                (by, factor, signed.map_or(Reading::Low(self.bits(v)), Reading::exact))
            }
            _ => return Ok(LinExpr::default()),
        };
        let entry = self.counter_of(v, header)?.0.entry;
        Ok(&self.term(by, reading, entry)?.expr * &factor.into())
    }

    /// What the whole steps and the skips before `iteration` add up to.
    fn steps(
        &mut self,
        v: Value,
        header: Block,
        guess: Guess,
        iteration: &LinExpr,
        at: DomainId,
    ) -> Outcome<LinExpr> {
        let stride = self.stride(v, header, guess)?;
        let Some(skip) = Skip::of(self.info, header, v) else {
            return self.multiply(v, &stride, iteration);
        };
        let factor = Int::from(if let Guess::Stride { .. } = guess { skip.factor } else { 1 });
        let reading = Reading::Low(self.bits(skip.phi));
        let entry = self.counter_of(v, header)?.0.entry;
        let first = self.merge(skip.phi, reading, entry)?.expr;
        let later = self.term(skip.later, reading, entry)?.expr;
        // The same choice as in the skip's own value, so that the two cancel.
        let change = self.domains.on(&at).when(&(iteration.clone() - 1), &(&later - &first));
        Ok(self.multiply(v, &stride.plus(&later, &factor), iteration)?.plus(&change, &-factor))
    }

    /// What is `left` when its loop starts, or 0 if that is more.
    fn total(&mut self, left: Left, at: DomainId) -> Outcome<LinExpr> {
        let reading = self.usual_reading(left.phi);
        let mut total = self.merge(left.phi, reading, at)?.expr;
        if let Some(end) = left.end {
            total = &self.term(end, reading, at)?.expr - &total;
        }
        Ok(self.domains.on(&at).max(&total, &LinExpr::default()))
    }

    fn usual_reading(&self, value: Value) -> Reading {
        Reading::exact(self.info.is_used_as_signed(value))
    }
}
