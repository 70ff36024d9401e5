//! The form of a header parameter's recurrence, from the instructions alone.

use rustc_hash::FxHashMap;

use super::offset::index_reading;
use super::{Evaluator, Reading};
use crate::ir::{BinaryOp, Block, CastOp, Effects, Flags, Op, Type, Value, sign_extend};

/// How deeply merges and choices may nest on the way round a loop.
const MAX_DEPTH: usize = 48;
/// How many instructions a search for guesses or for independence may visit.
const FUEL: usize = 64;
const MAX_GUESSES: usize = 4;

/// A header's parameter that is `start + step * counter`, modulo its type's size. For an address,
/// the step is in bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Induction {
    value: Value,
    start: Value,
    step: Vec<(Value, i128)>,
    constant: i128,
}

impl Induction {
    /// The header's parameter.
    pub fn value(&self) -> Value {
        self.value
    }

    /// Its value on entry.
    pub fn start(&self) -> Value {
        self.start
    }

    /// The part of the step that is not constant: a sum of values from outside the loop, each
    /// sign-extended or truncated to the type and multiplied by its factor.
    pub fn step(&self) -> &[(Value, i128)] {
        &self.step
    }

    /// The constant part of the step.
    pub fn constant_step(&self) -> i128 {
        self.constant
    }
}

/// What is added to a header's parameter on every way round its loop.
#[derive(Clone, Debug)]
pub(super) struct Advance {
    pub constant: i128,
    /// An invariant, its factor, and how to read it in an unsigned sum.
    pub terms: Vec<(Value, i128, Reading)>,
    /// Whether a signed or an unsigned overflow on the way would make poison.
    pub signed: bool,
    pub unsigned: bool,
}

impl Advance {
    fn then(mut self, other: &Self) -> Option<Self> {
        self.terms.extend(&other.terms);
        self.constant = self.constant.checked_add(other.constant)?;
        (self.signed, self.unsigned) =
            (self.signed && other.signed, self.unsigned && other.unsigned);
        Some(self)
    }

    fn or(self, other: &Self) -> Option<Self> {
        let (signed, unsigned) = (self.signed && other.signed, self.unsigned && other.unsigned);
        let same = self.constant == other.constant && self.terms == other.terms;
        same.then_some(Self { signed, unsigned, ..self })
    }
}

/// A closed form that has to be proved on the loop's domain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Guess {
    /// `start + step * i`: the signed or the unsigned number, or else one with its low bits.
    Step { step: i128, signed: Option<bool> },
    /// The same, with a step of `factor` times a value from before the loop.
    Stride { by: Value, factor: i128, signed: Option<bool> },
    /// `(start + step * i) mod period`, after the first iteration.
    Cycle { step: i128, period: i128 },
    /// What a search has [found](super::solution): the number itself, or one with its low bits.
    Solved { exact: bool },
}

#[derive(Clone, Debug)]
pub(super) enum Shape {
    Advances(Advance),
    /// It is this value of the iteration before, which does not depend on the path taken.
    Lags(Value),
    /// Forms to try, the likeliest last, and whether inner loops change it.
    Guessed(Vec<Guess>, bool),
}

struct Search<'a> {
    ev: &'a Evaluator<'a>,
    header: Block,
    param: Value,
    advances: FxHashMap<Value, Option<Advance>>,
    fuel: usize,
    periods: Vec<i128>,
    resets: bool,
    through_inner_loop: bool,
}

pub(super) fn shape(ev: &Evaluator<'_>, header: Block, param: Value) -> Shape {
    let mut search = Search::new(ev, header, param);
    let next = search.next_values();
    if let Some(advance) = search.common(&next, 0) {
        return Shape::Advances(advance);
    }
    search.fuel = FUEL;
    if next.iter().all(|&value| value == next[0]) && search.is_independent(next[0], true) {
        return Shape::Lags(next[0]);
    }
    search.guesses(&next)
}

/// The parameters of a header that advance by a step known before the loop.
pub(crate) fn inductions(ev: &Evaluator<'_>, header: Block) -> Vec<Induction> {
    let induction = |&param: &Value| {
        let bits = ev.f.ty(param).bits()?;
        let mut search = Search::new(ev, header, param);
        let advance = search.common(&search.next_values(), 0)?;
        let mut entering = ev.f.incoming(param).filter(|(edge, _)| !search.has(edge.source()));
        let start = entering.next()?.1;
        let simple = entering.all(|input| input.1 == start)
            && advance.terms.iter().all(|term| !search.defines(term.0));
        let step = advance.terms.iter().map(|term| (term.0, term.1)).collect();
        let constant = sign_extend(advance.constant, bits);
        simple.then_some(Induction { value: param, start, step, constant })
    };
    ev.f.params(header).iter().filter_map(induction).collect()
}

impl<'a> Search<'a> {
    fn new(ev: &'a Evaluator<'a>, header: Block, param: Value) -> Self {
        let (advances, periods) = Default::default();
        Self {
            ev,
            header,
            param,
            advances,
            fuel: FUEL,
            periods,
            resets: false,
            through_inner_loop: false,
        }
    }

    fn has(&self, block: Block) -> bool {
        self.ev.forest.contains(self.header, block)
    }

    fn defines(&self, value: Value) -> bool {
        self.ev.f.block_of(value).is_some_and(|block| self.has(block))
    }

    fn heads_loop(&self, param: Value) -> bool {
        self.ev.f.block_of(param).is_some_and(|block| self.ev.forest.headed_by(block).is_some())
    }

    fn next_values(&self) -> Vec<Value> {
        let back = self.ev.f.incoming(self.param).filter(|(edge, _)| self.has(edge.source()));
        back.map(|input| input.1).collect()
    }

    /// Whether `value` is computed from values outside the loop alone, and with `others` also from
    /// the header's other parameters.
    fn is_independent(&mut self, value: Value, others: bool) -> bool {
        if !self.defines(value) || self.ev.invariant.contains(&value) {
            return true;
        }
        let op = self.ev.f.op(value);
        self.fuel = self.fuel.saturating_sub(1);
        match op {
            Op::Param(_) => {
                others && value != self.param && self.ev.f.block_of(value) == Some(self.header)
            }
            Op::Freeze(_) if !others => false,
            _ => {
                (self.fuel > 0 && Effects::TRAPS.contains(op.effects()))
                    && op.operands().all(|operand| self.is_independent(operand, others))
            }
        }
    }

    fn is_invariant(&mut self, value: Value) -> bool {
        self.fuel = FUEL / 4;
        self.is_independent(value, false)
    }

    /// What all of `values` add to the parameter, if that is the same.
    fn common(&mut self, values: &[Value], depth: usize) -> Option<Advance> {
        let (first, rest) = values.split_first().filter(|_| depth < MAX_DEPTH)?;
        let first = self.advance(*first, depth)?;
        rest.iter().try_fold(first, |all, &value| all.or(&self.advance(value, depth)?))
    }

    fn advance(&mut self, value: Value, depth: usize) -> Option<Advance> {
        if let Some(known) = self.advances.get(&value) {
            return known.clone();
        }
        let found = self.follow(value, depth);
        self.advances.insert(value, found.clone());
        found
    }

    /// Walks back from `value` to the parameter, through operations that keep its low bits.
    fn follow(&mut self, mut value: Value, depth: usize) -> Option<Advance> {
        let f = self.ev.f;
        let bits = f.ty(self.param).bits()?;
        let mut sum = Advance { constant: 0, terms: Vec::new(), signed: true, unsigned: true };
        while value != self.param {
            let width = f.ty(value).bits().filter(|&width| width >= bits && self.defines(value))?;
            let (rest, step, factor, signed, unsigned) = match *f.op(value) {
                Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Or), flags, a, b) => {
                    let flags = match op {
                        BinaryOp::Or if flags.contains(Flags::DISJOINT) => Flags::NSW | Flags::NUW,
                        BinaryOp::Or => return None,
                        _ => flags,
                    };
                    let swap = op != BinaryOp::Sub && !self.is_invariant(b);
                    let (rest, step) = if swap { (b, a) } else { (a, b) };
                    let unsigned = flags.contains(Flags::NUW).then_some(Reading::Unsigned);
                    let factor = if op == BinaryOp::Sub { -1 } else { 1 };
                    (rest, step, factor, flags.contains(Flags::NSW), unsigned)
                }
                Op::Offset { base, index, scale, flags } => {
                    let exact = index_reading(flags, scale, f.ty(index).bits()?, width);
                    (base, index, scale.into(), false, exact)
                }
                Op::Cast(op, _, x) => {
                    let same = op == CastOp::Reinterpret;
                    (sum.signed, sum.unsigned, value) =
                        (sum.signed && same, sum.unsigned && same, x);
                    continue;
                }
                Op::Select(_, a, b) => return sum.then(&self.common(&[a, b], depth + 1)?),
                Op::Param(_) if !self.heads_loop(value) => {
                    let inputs: Vec<_> = f.incoming(value).map(|input| input.1).collect();
                    return sum.then(&self.common(&inputs, depth + 1)?);
                }
                _ => return None,
            };
            sum.signed &= signed;
            sum.unsigned &= unsigned.is_some();
            match f.constant(step) {
                Some(number) => {
                    sum.unsigned &= number >= 0 || unsigned == Some(Reading::Signed);
                    sum.constant = sum.constant.checked_add(number.checked_mul(factor)?)?;
                }
                None if self.is_invariant(step) => {
                    sum.terms.push((step, factor, unsigned.unwrap_or(Reading::Signed)));
                }
                None => return None,
            }
            value = rest;
        }
        Some(sum)
    }

    fn guesses(mut self, next: &[Value]) -> Shape {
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
        self.fuel = FUEL / 4;
        let stride = next.iter().find_map(|&value| self.stride(value, None));
        guesses.extend(stride.map(|(by, factor)| Guess::Stride { by, factor, signed }));
        guesses.truncate(MAX_GUESSES);
        guesses.reverse();
        Shape::Guessed(guesses, self.through_inner_loop)
    }

    /// A value from before the loop that `value` may add to the parameter or take from it, as in
    /// `left -= min(left, size)`. With `factor`, `value` is what is added so many times.
    fn stride(&mut self, value: Value, factor: Option<i128>) -> Option<(Value, i128)> {
        use BinaryOp::*;
        let f = self.ev.f;
        if !self.defines(value) {
            return Some((value, factor?)).filter(|_| f.constant(value).is_none());
        }
        self.fuel = self.fuel.checked_sub(1)?;
        match *f.op(value) {
            Op::Binary(Add | SAddSat | UAddSat, _, a, b) if factor.is_none() => {
                self.stride([(a, b), (b, a)].iter().find(|x| x.0 == self.param)?.1, Some(1))
            }
            Op::Binary(Sub | SSubSat | USubSat, _, a, b) if factor.is_none() && a == self.param => {
                self.stride(b, Some(-1))
            }
            Op::Offset { base, index, scale, .. } if factor.is_none() && base == self.param => {
                self.stride(index, Some(scale.into()))
            }
            Op::Binary(SMin | SMax | UMin | UMax, _, a, b) | Op::Select(_, a, b) => {
                self.stride(a, factor).or_else(|| self.stride(b, factor))
            }
            Op::Param(_) if !self.heads_loop(value) => {
                f.incoming(value).find_map(|(_, x)| self.stride(x, factor))
            }
            _ => None,
        }
    }

    /// The parameter's usual reading, if the instructions that give `next` do not overflow in it.
    fn promised(&self, next: &[Value]) -> Option<bool> {
        let f = self.ev.f;
        let signed = self.ev.signs.is_signed(f, self.param);
        let mut work = next.to_vec();
        for _ in 0..FUEL {
            let Some(value) = work.pop() else { return Some(signed) };
            match *f.op(value) {
                _ if value == self.param || !self.defines(value) => {}
                Op::Binary(BinaryOp::Add | BinaryOp::Sub, flags, ..)
                    if flags.contains(Reading::exact(signed).flag()) => {}
                Op::Offset { flags, .. } if flags != Flags::NONE => {}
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
        let f = self.ev.f;
        for &block in self.ev.forest.nodes(Some(self.header)) {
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

    /// Constants that `value` may be; with `relative`, that it may exceed the parameter by.
    fn options(&mut self, value: Value, relative: bool) -> Vec<i128> {
        use BinaryOp::*;
        let f = self.ev.f;
        if let Some(number) = f.constant(value) {
            self.resets |= relative;
            return if relative { Vec::new() } else { vec![number] };
        }
        if value == self.param && relative {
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
