//! Wrapping: bringing an expression into the range of a type.
//!
//! An expression that depends on counters is first guessed not to wrap. Each time the guess fails, the
//! next attempt allows more on that side: one wrap, as a second case, and then any number, as a
//! modulo.

use isl_safe::Set;
use rustc_hash::FxHashMap;

use super::linear::{Int, LinExpr, floor_div, power, type_range};
use super::{DomainId, Evaluator, Outcome, Reading, VarKind};
use crate::ir::Value;
use crate::model::Reason;

/// This many wraps stand for any number.
const MANY: u8 = 2;

/// The numbers to bring an expression among, by adding multiples of `2^bits`.
#[derive(Clone, Debug)]
pub(crate) struct Window {
    least: Int,
    most: Int,
    bits: u32,
}

impl Window {
    pub fn of_type(bits: u32, signed: bool) -> Self {
        let (least, most) = type_range(bits, signed);
        Self { least, most, bits }
    }

    /// The widest window in which 0 is the only multiple of `2^bits`.
    pub fn around_zero(bits: u32) -> Self {
        Self { least: Int::ONE - power(bits), most: power(bits) - 1, bits }
    }

    /// The expression that is non-negative where `expr` has wrapped at most `turns` times below (side 0)
    /// or above (side 1).
    fn slack(&self, expr: &LinExpr, side: usize, turns: u8) -> LinExpr {
        let slack =
            if side == 0 { expr.clone() - self.least.clone() } else { -expr + self.most.clone() };
        slack + power(self.bits) * turns
    }
}

/// Names one wrap across attempts.
pub(crate) type Key = (Value, Reading);

/// A guess that `goal >= 0` on a domain.
#[derive(Clone, Debug)]
pub(crate) struct Check {
    key: Key,
    side: usize,
    goal: LinExpr,
    pub at: DomainId,
    /// The width that wraps; `None` if a failure cannot be modelled.
    bits: Option<u32>,
    /// Whether it decides a loop's exit. When that is wrong, other checks fail for no fault of
    /// their own.
    pub bounds_loop: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Guesses {
    pub checks: Vec<Check>,
    /// Whether the nest's checks are assumed not to panic.
    pub checks_pass: bool,
    /// How many wraps to allow below and above.
    turns: FxHashMap<Key, [u8; 2]>,
    /// Wraps of this width or more are assumed away rather than modelled.
    assume_from: Option<u32>,
    widest_modelled: Option<u32>,
}

impl Guesses {
    /// Starts guessing afresh.
    pub fn reset(&mut self, assume_from: Option<u32>) {
        self.turns.clear();
        (self.assume_from, self.widest_modelled) = (assume_from, None);
    }

    /// The greatest width that has wrapped since the last reset.
    pub fn widest_modelled(&self) -> Option<u32> {
        self.widest_modelled
    }

    /// Whether a guess or a requirement under `key` has failed.
    pub fn has_failed(&self, key: Key) -> bool {
        self.turns.contains_key(&key)
    }

    /// Records that `goal >= 0` is needed: the parameters for which it fails are assumed away.
    pub fn require(&mut self, key: Key, goal: LinExpr, at: DomainId) {
        self.checks.push(Check { key, side: 0, goal, at, bits: None, bounds_loop: false });
    }

    fn assumes(&self, bits: u32) -> bool {
        self.assume_from.is_some_and(|least| bits >= least)
    }
}

impl Evaluator<'_> {
    /// An expression in `window` that differs from `expr` by multiples of its modulus. `expr` is known to
    /// lie in `range`, if that is given.
    pub fn wrap(
        &mut self,
        key: Key,
        mut expr: LinExpr,
        window: &Window,
        range: Option<(Int, Int)>,
        at: DomainId,
    ) -> Outcome<LinExpr> {
        let modulus = power(window.bits);
        let (mut least, mut most) = self.isl.vars.interval(&expr);
        if let Some((first, last)) = range {
            least = least.max(Some(first));
            most = Some(most.map_or(last.clone(), |most| most.min(last)));
        }
        let shift = match (&least, &most) {
            (Some(least), _) if *least > window.most => {
                floor_div(&(least - &window.least), &modulus)
            }
            (_, Some(most)) if *most < window.least => -floor_div(&(&window.most - most), &modulus),
            _ => Int::ZERO,
        } * &modulus;
        expr = expr - shift.clone();
        let ends = [least, most].map(|end| end.map(|end| LinExpr::number(end - &shift)));
        let settled = |side: usize, turns| {
            ends[side]
                .as_ref()
                .is_some_and(|end| window.slack(end, side, turns).constant >= Int::ZERO)
        };
        let open = [0, 1].map(|side| {
            !settled(side, 0) && !self.is_known_nonneg(at, &window.slack(&expr, side, 0))
        });
        if open == [false; 2] {
            return Ok(expr);
        }
        self.memo.place_uses += 1;
        let fixed = self.isl.vars.level(&expr) == 0 && !self.guesses.assumes(window.bits);
        let mut turns = self.guesses.turns.get(&key).copied().unwrap_or_default();
        let mut goals = Vec::new();
        for side in [0, 1] {
            if !open[side] {
                turns[side] = 0;
                continue;
            }
            while fixed
                && turns[side] < MANY
                && !settled(side, turns[side])
                && !self.proves(at, &window.slack(&expr, side, turns[side]))?
            {
                turns[side] += 1;
            }
            if !fixed && !settled(side, turns[side]) {
                goals.push((side, window.slack(&expr, side, turns[side])));
            }
        }
        let affine = self.isl.vars.is_affine(&expr);
        let many = turns.contains(&MANY) || window.bits < 7;
        if (!affine && (many || turns != [0; 2])) || (many && self.is_scrambled(&expr, window)) {
            return Err(Reason::NonAffine.at(key.0).into());
        }
        if many || turns != [0; 2] {
            self.isl.wide = true;
            self.guesses.widest_modelled = self.guesses.widest_modelled.max(Some(window.bits));
        }
        if many {
            let least = (&window.most + Int::ONE - &modulus).max(window.least.clone());
            return Ok(self.modulo(&(expr - least.clone()), &modulus, at) + least);
        }
        for (side, goal) in goals {
            if !self.guesses.checks_pass && !self.may_linearize(&goal) {
                return Err(Reason::NonAffine.at(key.0).into());
            }
            let bits = affine.then_some(window.bits);
            self.guesses.checks.push(Check { key, side, goal, at, bits, bounds_loop: false });
        }
        let mut wrapped = expr.clone();
        for (side, step) in [(0, modulus.clone()), (1, -modulus)] {
            if turns[side] > 0 {
                let outside = window.slack(&expr, side, 0).complement();
                wrapped = &wrapped + &self.when(&outside, &LinExpr::number(step), at);
            }
        }
        Ok(wrapped)
    }

    /// Whether a modulo of `expr` is a hash rather than a count. ISL would labour over it.
    fn is_scrambled(&self, expr: &LinExpr, window: &Window) -> bool {
        let product = |var| matches!(self.isl.vars[var].kind, VarKind::Product(_));
        let odd = |c: &Int| -> Int { c >> c.trailing_zeros().unwrap_or(0) };
        window.bits > 16 && (expr.map(odd).coefficient_bits() > 12 || expr.vars().any(product))
    }

    /// Checks the guesses about wrapping. See [`Evaluator::verify`].
    pub(super) fn verify_windows(&mut self) -> Outcome<Option<Vec<Set>>> {
        let mut checks = std::mem::take(&mut self.guesses.checks);
        let rank = |check: &Check| (check.bits.unwrap_or(u32::MAX), !check.bounds_loop);
        checks.sort_by_key(rank);
        let mut assumed = Vec::new();
        for group in checks.chunk_by(|a, b| rank(a) == rank(b)) {
            let mut failed: Vec<(Key, usize)> = Vec::new();
            for check in group {
                let known =
                    failed.contains(&(check.key, check.side)) || self.domains[check.at].empty;
                if known || self.is_known_nonneg(check.at, &check.goal) {
                    continue;
                }
                match self.exceptions_to(check)? {
                    Some(exceptions) => assumed.extend(exceptions),
                    None => failed.push((check.key, check.side)),
                }
            }
            for &(key, side) in &failed {
                let turns = &mut self.guesses.turns.entry(key).or_default()[side];
                *turns = MANY.min(*turns + 1);
            }
            if !failed.is_empty() {
                return Ok(None);
            }
        }
        Ok(Some(assumed))
    }

    /// The parameters to assume away so that a check passes, or `None` if it has to fail.
    fn exceptions_to(&mut self, check: &Check) -> Outcome<Option<Vec<Set>>> {
        let corner = self.guesses.checks_pass.then(|| self.at_corner(&check.goal, check.at));
        let goals = corner.flatten().map(|goal| vec![goal]);
        let Some(goals) = goals.or_else(|| self.sufficient(&check.goal, check.at)) else {
            return Ok(None);
        };
        if check.bits.is_none_or(|bits| self.guesses.assumes(bits)) {
            return self.exceptions(check.at, &goals);
        }
        Ok(self.counterexamples(check.at, &check.goal)?.is_none().then(Vec::new))
    }
}
