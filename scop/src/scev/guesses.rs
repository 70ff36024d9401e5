//! Which guesses have been refuted, and which to make next. This outlives an attempt.
//!
//! Nothing here is trusted: whatever it suggests becomes an obligation of the attempt that uses it.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::recurrence::{Guess, Shape};
use super::{Reading, Solution};
use crate::ir::{Block, Function, Value};
use crate::presburger::LinExpr;

/// This many wraps stand for any number.
pub(super) const MANY_WRAPS: u8 = 2;

/// Names one guess, in the same way in every attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum GuessKey {
    /// That a value does not wrap in this reading.
    NoWrap(Value, Reading),
    /// That the left shift which this right shift undoes loses no bits.
    ShiftPair(Value),
    /// That the operand of this mask has no bits from this position up.
    Mask(Value, u32),
    /// That the operands of this test for equality differ by less than their type's size.
    Difference(Value),
    /// That the counter in this exit test starts within its type.
    Start(Value),
    /// That the counter in this test for equality meets its limit without wrapping.
    Distance(Value),
    /// That the stride of the counter in this test for equality takes it exactly to its limit.
    Meets(Value),
    /// That the stride in this value is positive.
    Rises(Value),
    /// That this check for overlap finds none.
    Apart(Value),
    /// That the operand of this freeze is not poison.
    Freeze(Value),
    /// That the check with this condition does not panic.
    CheckPasses(Value),
    /// That this phi has the closed form that is next in its list.
    ClosedForm(Value),
}

impl GuessKey {
    /// The value that the guess is about.
    pub fn value(self) -> Value {
        use GuessKey::*;
        let (NoWrap(value, _)
        | Mask(value, _)
        | ShiftPair(value)
        | Difference(value)
        | Start(value)
        | Distance(value)
        | Meets(value)
        | Rises(value)
        | Apart(value)
        | Freeze(value)
        | CheckPasses(value)
        | ClosedForm(value)) = self;
        value
    }

    /// What was guessed of that value, in words.
    pub fn claim(self) -> &'static str {
        match self {
            Self::NoWrap(_, Reading::Signed) => "has no signed wrap",
            Self::NoWrap(..) => "has no unsigned wrap",
            Self::ShiftPair(_) | Self::Mask(..) => "cuts off no bits",
            Self::Difference(_) | Self::Start(_) | Self::Distance(_) => "compares without a wrap",
            Self::Meets(_) => "finds its limit a whole number of strides away",
            Self::Apart(_) => "finds no overlap",
            Self::Rises(_) => "has a positive stride",
            Self::Freeze(_) => "freezes no poison",
            Self::CheckPasses(_) => "does not lead to a panic",
            Self::ClosedForm(_) => "has the closed form that was tried, if any",
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Guesses {
    /// For each refuted inequality, how many wraps to allow below and above.
    wraps: FxHashMap<GuessKey, [u8; 2]>,
    widest_wrap: Option<u32>,
    /// The freezes whose operands cannot be shown not to be poison.
    opaque_freezes: FxHashSet<Value>,
    /// For each header phi, its recurrence or the closed forms that are left to try.
    shapes: FxHashMap<Value, Shape>,
    /// The phis that have no closed form left, with their headers.
    unsolved: Vec<(Value, Block)>,
    /// What the solver has found for each phi that it has been asked about.
    solutions: FxHashMap<Value, Option<Solution>>,
    /// The phis whose solution has been put on their list.
    offered: FxHashSet<Value>,
    solution_refuted: bool,
    /// The strides whose unknown sign has cost a value its form, each with such a value.
    doubtful_strides: Vec<(Value, LinExpr)>,
    /// Those that are taken to be positive.
    positive_strides: Vec<(Value, LinExpr)>,
}

impl Guesses {
    /// Starts again from the most hopeful guesses about wrapping and about the phis of `blocks`, as
    /// a new strategy has to: what was refuted under one may hold under another.
    pub fn restart(&mut self, f: &Function, blocks: &[Block]) {
        self.wraps.clear();
        self.doubtful_strides.clear();
        self.positive_strides.clear();
        (self.widest_wrap, self.solution_refuted) = (None, false);
        for phi in blocks.iter().flat_map(|&block| f.params(block)) {
            self.shapes.remove(phi);
            self.offered.remove(phi);
        }
    }

    /// Starts again with the strides of unknown sign taken to be positive, if there are new ones.
    pub fn restart_with_positive_strides(&mut self, f: &Function, blocks: &[Block]) -> bool {
        if self.doubtful_strides.is_empty() {
            return false;
        }
        let strides = [&self.positive_strides[..], &self.doubtful_strides].concat();
        self.restart(f, blocks);
        self.positive_strides = strides;
        true
    }

    pub(super) fn positive_strides(&self) -> &[(Value, LinExpr)] {
        &self.positive_strides
    }

    pub(super) fn doubt_stride(&mut self, value: Value, stride: LinExpr) {
        let mut known = self.doubtful_strides.iter().chain(&self.positive_strides);
        if known.all(|other| other.1 != stride) {
            self.doubtful_strides.push((value, stride));
        }
    }

    /// The greatest width whose wrap has been modelled since the restart.
    pub fn widest_wrap(&self) -> Option<u32> {
        self.widest_wrap
    }

    /// Whether one of the solver's closed forms has proved wrong since the restart.
    pub fn solution_refuted(&self) -> bool {
        self.solution_refuted
    }

    /// Whether the solver has a closed form for a phi of `blocks`.
    pub fn has_solutions(&self, f: &Function, blocks: &[Block]) -> bool {
        let mut phis = blocks.iter().flat_map(|&block| f.params(block));
        phis.any(|&phi| self.solution(phi).is_some())
    }

    /// Gives up those closed forms. They are not searched for again.
    pub fn withdraw_solutions(&mut self, f: &Function, blocks: &[Block]) {
        for &phi in blocks.iter().flat_map(|&block| f.params(block)) {
            self.solutions.entry(phi).and_modify(|solution| *solution = None);
        }
    }

    /// Gives up the closed forms that are left to try for `phi`.
    pub fn give_up(&mut self, phi: Value) {
        if let Some(Shape::Guessed { guesses, .. }) = self.shapes.get_mut(&phi) {
            guesses.clear();
        }
    }

    /// A phi that has no closed form left and that the solver has not been asked about, and its
    /// header.
    pub fn next_unsolved(&mut self) -> Option<(Value, Block)> {
        while let Some((phi, header)) = self.unsolved.pop() {
            if let Entry::Vacant(unasked) = self.solutions.entry(phi) {
                unasked.insert(None);
                return Some((phi, header));
            }
        }
        None
    }

    /// Takes closed forms as the next guesses for all of their phis that need one. They depend on
    /// each other, so one wrong guess among them would refute the rest.
    pub fn propose(&mut self, solutions: Vec<(Value, Solution)>) {
        for (phi, solution) in solutions {
            self.solutions.entry(phi).or_default().get_or_insert(solution);
            if matches!(self.shapes.get(&phi), Some(Shape::Guessed { .. })) {
                self.offer_solution(phi);
            }
        }
    }

    pub(super) fn is_refuted(&self, key: GuessKey) -> bool {
        self.wraps.contains_key(&key)
            || matches!(key, GuessKey::Freeze(freeze) if self.opaque_freezes.contains(&freeze))
    }

    /// How many wraps to allow below and above.
    pub(super) fn wraps(&self, key: GuessKey) -> [u8; 2] {
        self.wraps.get(&key).copied().unwrap_or_default()
    }

    /// Refutes an inequality, so that the next attempt allows one more wrap on that side.
    pub(super) fn refute(&mut self, key: GuessKey, side: usize) {
        let wraps = &mut self.wraps.entry(key).or_default()[side];
        *wraps = MANY_WRAPS.min(*wraps + 1);
    }

    pub(super) fn note_wrap(&mut self, bits: u32) {
        self.widest_wrap = self.widest_wrap.max(Some(bits));
    }

    pub(super) fn refute_freeze(&mut self, freeze: Value) {
        self.opaque_freezes.insert(freeze);
    }

    pub(super) fn note_refuted_solution(&mut self) {
        self.solution_refuted = true;
    }

    pub(super) fn shape(&self, phi: Value) -> Option<&Shape> {
        self.shapes.get(&phi)
    }

    pub(super) fn set_shape(&mut self, phi: Value, shape: Shape) {
        self.shapes.insert(phi, shape);
    }

    pub(super) fn solution(&self, phi: Value) -> Option<&Solution> {
        self.solutions.get(&phi)?.as_ref()
    }

    /// Notes that a phi has no closed form left. Returns whether that gave it one at once.
    pub(super) fn want_solution(&mut self, phi: Value, header: Block) -> bool {
        self.unsolved.push((phi, header));
        self.offer_solution(phi)
    }

    fn offer_solution(&mut self, phi: Value) -> bool {
        let new = self.solution(phi).is_some() && self.offered.insert(phi);
        if new {
            let mut guesses = match self.shapes.remove(&phi) {
                Some(Shape::Guessed { guesses, .. }) => guesses,
                _ => Vec::new(),
            };
            guesses.extend([false, true].map(|exact| Guess::Solved { exact }));
            self.shapes.insert(phi, Shape::Guessed { guesses, through_inner_loop: false });
        }
        new
    }
}
