//! The kind of a header phi's recurrence, from the instructions alone.

use rustc_hash::FxHashMap;

use super::Reading;
use super::offset::index_reading;
use crate::function::{FunctionInfo, Invariance};
use crate::ir::{BinaryOp, Block, CastOp, Effects, Flags, Op, Value, sign_extend};

/// How deeply merges and choices may nest on the way round a loop.
const MAX_DEPTH: usize = 48;
/// How many instructions a search for guesses or for independence may visit.
pub(super) const FUEL: usize = 64;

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

/// An add recurrence, LLVM's `{start,+,step}`: the same is added to the phi on every way round its
/// loop. The step is `constant` plus the sum of `terms`.
#[derive(Clone, Debug)]
pub(super) struct AddRec {
    pub constant: i128,
    /// An invariant, its factor, and how to read it in an unsigned sum.
    pub terms: Vec<(Value, i128, Reading)>,
    /// Whether a signed or an unsigned overflow on the way would make poison.
    pub signed: bool,
    pub unsigned: bool,
}

impl AddRec {
    /// This step, followed by `other`.
    fn then(mut self, other: &Self) -> Option<Self> {
        self.terms.extend(&other.terms);
        self.constant = self.constant.checked_add(other.constant)?;
        (self.signed, self.unsigned) =
            (self.signed && other.signed, self.unsigned && other.unsigned);
        Some(self)
    }

    /// This step on one path and `other` on another, if they are the same.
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
    /// `start + factor * min(by * i, total)`: the last stride takes what is left of a total.
    Chunks { by: Value, factor: i128, signed: Option<bool>, left: Left },
    /// `(start + step * i) mod period`, after the first iteration.
    Cycle { step: i128, period: i128 },
    /// What the solver has found: the number itself, or one with its low bits.
    Solved { exact: bool },
}

/// What is left to do: a phi of the header, or its distance from an invariant `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Left {
    pub phi: Value,
    pub end: Option<Value>,
}

#[derive(Clone, Debug)]
pub(super) enum Shape {
    AddRec(AddRec),
    /// A wrap-around variable: this value of the iteration before, as `prev` is in
    /// `for (..; prev = i++)`. The value does not depend on the path taken.
    WrapAround(Value),
    Guessed {
        /// Closed forms to try, the likeliest last.
        guesses: Vec<Guess>,
        /// Whether inner loops change it.
        through_inner_loop: bool,
    },
}

/// A search backwards from what a phi gets on its loop's back edges.
pub(super) struct Search<'a> {
    pub info: &'a FunctionInfo<'a>,
    pub invariance: Invariance<'a>,
    pub header: Block,
    pub phi: Value,
    advances: FxHashMap<Value, Option<AddRec>>,
    /// How many more instructions it may visit.
    pub fuel: usize,
    /// The moduli and limits that were met, as periods of a cycle.
    pub periods: Vec<i128>,
    /// Whether some path sets the phi to a constant.
    pub resets: bool,
    pub through_inner_loop: bool,
}

/// The kind of recurrence of a phi of `header`.
pub(super) fn shape(
    info: &FunctionInfo<'_>,
    invariance: Invariance<'_>,
    header: Block,
    phi: Value,
) -> Shape {
    let mut search = Search::new(info, invariance, header, phi);
    let next = search.next_values();
    if let Some(advance) = search.common(&next, 0) {
        return Shape::AddRec(advance);
    }
    search.fuel = FUEL;
    if next.iter().all(|&value| value == next[0]) && search.is_independent(next[0], true) {
        return Shape::WrapAround(next[0]);
    }
    search.guesses(&next)
}

/// The phis of a header that advance by a step known before the loop.
pub(crate) fn inductions(
    info: &FunctionInfo<'_>,
    invariance: Invariance<'_>,
    header: Block,
) -> Vec<Induction> {
    let induction = |&phi: &Value| {
        let bits = info.function.ty(phi).bits()?;
        let mut search = Search::new(info, invariance, header, phi);
        let advance = match invariance.leader(phi) {
            Some(_) => AddRec { constant: 0, terms: Vec::new(), signed: true, unsigned: true },
            None => search.common(&search.next_values(), 0)?,
        };
        let mut entering =
            info.function.incoming(phi).filter(|(edge, _)| !search.has(edge.source()));
        let start = entering.next()?.1;
        let simple = entering.all(|input| input.1 == start)
            && advance.terms.iter().all(|term| !search.defines(term.0));
        let step = advance.terms.iter().map(|term| (term.0, term.1)).collect();
        let constant = sign_extend(advance.constant, bits);
        simple.then_some(Induction { value: phi, start, step, constant })
    };
    info.function.params(header).iter().filter_map(induction).collect()
}

impl<'a> Search<'a> {
    fn new(
        info: &'a FunctionInfo<'a>,
        invariance: Invariance<'a>,
        header: Block,
        phi: Value,
    ) -> Self {
        let (advances, periods) = Default::default();
        Self {
            info,
            invariance,
            header,
            phi,
            advances,
            fuel: FUEL,
            periods,
            resets: false,
            through_inner_loop: false,
        }
    }

    fn has(&self, block: Block) -> bool {
        self.info.forest.contains(self.header, block)
    }

    pub fn defines(&self, value: Value) -> bool {
        self.info.function.block_of(value).is_some_and(|block| self.has(block))
    }

    pub fn heads_loop(&self, phi: Value) -> bool {
        self.info
            .function
            .block_of(phi)
            .is_some_and(|block| self.info.forest.headed_by(block).is_some())
    }

    fn next_values(&self) -> Vec<Value> {
        let back =
            self.info.function.incoming(self.phi).filter(|(edge, _)| self.has(edge.source()));
        back.map(|input| input.1).collect()
    }

    /// Whether `value` is computed from values outside the loop alone, and with `others` also from
    /// the header's other phis.
    fn is_independent(&mut self, value: Value, others: bool) -> bool {
        if self.invariance.is_loop_invariant(self.header, value) {
            return true;
        }
        let op = self.info.function.op(value);
        self.fuel = self.fuel.saturating_sub(1);
        match op {
            Op::Param(_) => {
                others
                    && value != self.phi
                    && self.info.function.block_of(value) == Some(self.header)
            }
            Op::Freeze(_) if !others => false,
            _ => {
                (self.fuel > 0 && Effects::TRAPS.contains(op.effects()))
                    && op.operands().all(|operand| self.is_independent(operand, others))
            }
        }
    }

    /// Whether `value` is the same in each iteration, so that it can be part of a step.
    fn is_step(&mut self, value: Value) -> bool {
        self.fuel = FUEL / 4;
        self.is_independent(value, false)
    }

    /// What all of `values` add to the phi, if that is the same.
    fn common(&mut self, values: &[Value], depth: usize) -> Option<AddRec> {
        let (first, rest) = values.split_first().filter(|_| depth < MAX_DEPTH)?;
        let first = self.advance(*first, depth)?;
        rest.iter().try_fold(first, |all, &value| all.or(&self.advance(value, depth)?))
    }

    fn advance(&mut self, value: Value, depth: usize) -> Option<AddRec> {
        if let Some(known) = self.advances.get(&value) {
            return known.clone();
        }
        let found = self.follow(value, depth);
        self.advances.insert(value, found.clone());
        found
    }

    /// Walks back from `value` to the phi, through operations that keep its low bits.
    fn follow(&mut self, mut value: Value, depth: usize) -> Option<AddRec> {
        let f = self.info.function;
        let bits = f.ty(self.phi).bits()?;
        let mut sum = AddRec { constant: 0, terms: Vec::new(), signed: true, unsigned: true };
        while value != self.phi {
            let width = f.ty(value).bits().filter(|&width| width >= bits && self.defines(value))?;
            let (rest, step, factor, signed, unsigned) = match *f.op(value) {
                Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Or), flags, a, b) => {
                    let flags = match op {
                        BinaryOp::Or if flags.contains(Flags::DISJOINT) => Flags::NSW | Flags::NUW,
                        BinaryOp::Or => return None,
                        _ => flags,
                    };
                    let swap = op != BinaryOp::Sub && !self.is_step(b);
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
                None if self.is_step(step) => {
                    sum.terms.push((step, factor, unsigned.unwrap_or(Reading::Signed)));
                }
                None => return None,
            }
            value = rest;
        }
        Some(sum)
    }
}
