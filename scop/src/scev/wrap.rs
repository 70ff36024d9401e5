//! Wrapping: bringing an expression into the range of a type.
//!
//! An expression that depends on counters is first guessed not to wrap. Each time that guess fails,
//! the next attempt allows more on that side: one wrap, as a second case, and then any number, as a
//! modulo. For `head + i` in a `uint8_t`, the three are `head + i`, that less 256 where it exceeds
//! 255, and `(head + i) mod 256`.

use isl_safe::Set;

use super::domain::Where;
use super::guesses::MANY_WRAPS;
use super::obligations::Inequality;
use super::{Evaluator, GuessKey, Outcome};
use crate::presburger::{Int, LinExpr, VarKind, floor_div, power, type_range};
use crate::rejection::Reason;

/// A value of fewer bits than this gets a modulo at once. It usually does wrap, and a small modulus
/// is cheap.
pub(super) const MIN_GUESSED_BITS: u32 = 7;
/// Up to this width, a modulo of any expression is affordable.
const MAX_HASHED_BITS: u32 = 16;
/// Above it, a coefficient whose odd part has more bits than this marks a hash.
const MAX_ODD_FACTOR_BITS: usize = 12;

/// The numbers `least..=most`, among which an expression is brought by adding multiples of
/// `2^bits`.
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

    /// The expression that is non-negative where `expr` has wrapped at most `wraps` times below
    /// (side 0) or above (side 1).
    fn slack(&self, expr: &LinExpr, side: usize, wraps: u8) -> LinExpr {
        let slack =
            if side == 0 { expr.clone() - self.least.clone() } else { -expr + self.most.clone() };
        slack + power(self.bits) * wraps
    }
}

impl Evaluator<'_> {
    /// An expression in `window` that differs from `expr` by multiples of its modulus. `expr` is
    /// known to lie in `range`, if that is given.
    pub fn wrap(
        &mut self,
        key: GuessKey,
        mut expr: LinExpr,
        window: &Window,
        range: Option<(Int, Int)>,
        at: impl Where,
    ) -> Outcome<LinExpr> {
        let modulus = power(window.bits);
        let (mut least, mut most) = self.domains.vars().interval(&expr);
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
        let settled = |side: usize, wraps| {
            ends[side]
                .as_ref()
                .is_some_and(|end| window.slack(end, side, wraps).constant >= Int::ZERO)
        };
        let open = [0, 1].map(|side| {
            !settled(side, 0)
                && !self.domains.on(&at).is_known_nonneg(&window.slack(&expr, side, 0))
        });
        if open == [false; 2] {
            return Ok(expr);
        }
        let at = at.at().rely();
        // Without counters the domain is final, so there is no need to guess.
        let fixed =
            self.domains.vars().level(&expr) == 0 && !self.policy.assumes_no_wrap(window.bits);
        let mut wraps = self.guesses.wraps(key);
        let mut goals = Vec::new();
        for side in [0, 1] {
            if !open[side] {
                wraps[side] = 0;
                continue;
            }
            while fixed
                && wraps[side] < MANY_WRAPS
                && !settled(side, wraps[side])
                && !self.domains.proves(at, &window.slack(&expr, side, wraps[side]))?
            {
                wraps[side] += 1;
            }
            if !fixed && !settled(side, wraps[side]) {
                goals.push((side, window.slack(&expr, side, wraps[side])));
            }
        }
        let affine = self.domains.vars().is_affine(&expr);
        let many = wraps.contains(&MANY_WRAPS) || window.bits < MIN_GUESSED_BITS;
        if (!affine && (many || wraps != [0; 2])) || (many && self.is_hash(&expr, window)) {
            return Err(Reason::NonAffine.at(key.value()).into());
        }
        if many || wraps != [0; 2] {
            self.domains.note_large_constants();
            self.guesses.note_wrap(window.bits);
        }
        if many {
            let least = (&window.most + Int::ONE - &modulus).max(window.least.clone());
            return Ok(self.domains.on(&at).modulo(&(expr - least.clone()), &modulus) + least);
        }
        for (side, goal) in goals {
            if !self.policy.checks_pass && !self.domains.on(&at).may_linearize(&goal) {
                self.doubt_strides(key.value(), &goal, at);
                return Err(Reason::NonAffine.at(key.value()).into());
            }
            let bits = affine.then_some(window.bits);
            let guess = Inequality { key, side, goal, at, bits, bounds_loop: false };
            self.obligations.inequalities.push(guess);
        }
        let mut wrapped = expr.clone();
        for (side, step) in [(0, modulus.clone()), (1, -modulus)] {
            if wraps[side] > 0 {
                let outside = window.slack(&expr, side, 0).complement();
                wrapped = &wrapped + &self.domains.on(&at).when(&outside, &LinExpr::number(step));
            }
        }
        Ok(wrapped)
    }

    /// Whether a modulo of `expr` is a hash such as `i * 2654435761u`, rather than a count. ISL
    /// would labour over it.
    fn is_hash(&self, expr: &LinExpr, window: &Window) -> bool {
        let product = |var| matches!(self.domains.vars()[var].kind, VarKind::Product(_));
        let odd = |c: &Int| -> Int { c >> c.trailing_zeros().unwrap_or(0) };
        window.bits > MAX_HASHED_BITS
            && (expr.map(odd).coefficient_bits() > MAX_ODD_FACTOR_BITS || expr.vars().any(product))
    }

    /// Checks the attempt's inequalities. Returns the parameters to assume away for them, or one
    /// that is refuted. Narrow types go first, and within a width the loops' bounds: if those are
    /// wrong, the rest is checked on domains that are too large.
    pub(super) fn verify_inequalities(&mut self) -> Outcome<Result<Vec<Set>, GuessKey>> {
        let mut checks = std::mem::take(&mut self.obligations.inequalities);
        let rank = |check: &Inequality| (check.bits.unwrap_or(u32::MAX), !check.bounds_loop);
        checks.sort_by_key(rank);
        let mut invalid_context = Vec::new();
        for group in checks.chunk_by(|a, b| rank(a) == rank(b)) {
            let mut failed = Vec::new();
            for check in group {
                if failed.contains(&(check.key, check.side))
                    || self.domains[check.at].is_known_empty()
                    || self.domains.on(&check.at).is_known_nonneg(&check.goal)
                {
                    continue;
                }
                match self.invalid_context_for(check)? {
                    Some(sets) => invalid_context.extend(sets),
                    None => failed.push((check.key, check.side)),
                }
            }
            failed.iter().for_each(|&(key, side)| self.guesses.refute(key, side));
            if let Some(&(key, _)) = failed.first() {
                return Ok(Err(key));
            }
        }
        Ok(Ok(invalid_context))
    }

    /// The parameters to assume away so that a check passes, or `None` if it has to fail.
    fn invalid_context_for(&mut self, check: &Inequality) -> Outcome<Option<Vec<Set>>> {
        let corner = self.policy.checks_pass.then(|| self.domains.below(check.at, &check.goal));
        let goals = corner.transpose()?.flatten().map(|goal| vec![goal]);
        let Some(goals) = goals.or_else(|| self.domains.on(&check.at).sufficient(&check.goal))
        else {
            return Ok(None);
        };
        if check.bits.is_none_or(|bits| self.policy.assumes_no_wrap(bits)) {
            return self.domains.invalid_context(check.at, &goals);
        }
        Ok((!self.domains.has_counterexample(check.at, &check.goal)?).then(Vec::new))
    }
}
