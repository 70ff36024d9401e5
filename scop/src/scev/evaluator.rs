//! The evaluator, and the check of its guesses.

use isl_safe::Set;
use rustc_hash::FxHashSet;

use super::attempt::PiecewiseVars;
use super::control::Control;
use super::memo::Memo;
use super::obligations::Obligations;
use super::{Domains, GuessKey, Guesses, Limit, Outcome, Policy};
use crate::function::{FunctionInfo, Invariance};
use crate::ir::{Function, Value};

/// Evaluates values and conditions for one [attempt](super::Attempt).
///
/// It owns nothing that lasts. Whoever walks the blocks builds their domains in `domains`, records
/// them in `control`, and may add `obligations`; each of those keeps its own state private.
pub(crate) struct Evaluator<'e> {
    pub info: &'e FunctionInfo<'e>,
    pub f: &'e Function,
    pub invariance: Invariance<'e>,
    pub domains: Domains<'e>,
    pub control: Control<'e>,
    pub obligations: &'e mut Obligations,
    pub(super) policy: Policy,
    pub(super) memo: Memo<'e>,
    pub(super) guesses: &'e mut Guesses,
    pub(super) piecewise: &'e mut PiecewiseVars,
    pub(super) transparent_freezes: &'e FxHashSet<Value>,
}

/// What an attempt's results need of the parameters.
#[derive(Clone, Debug, Default)]
pub(crate) struct Assumptions {
    /// Sets of parameter values for which the results are not claimed.
    pub invalid_context: Vec<Set>,
    pub limits: Vec<Limit>,
}

impl Assumptions {
    pub fn extend(&mut self, other: Self) {
        self.invalid_context.extend(other.invalid_context);
        self.limits.extend(other.limits);
    }
}

/// Whether an attempt's guesses hold.
pub(crate) enum Verdict {
    Proved(Assumptions),
    /// This one does not. The next attempt will make another.
    Refuted(GuessKey),
}

impl Evaluator<'_> {
    /// Checks every guess of the attempt. Its domains have to be final.
    pub fn verify(&mut self) -> Outcome<Verdict> {
        // Each of these two checks evaluates more values, which can give the other more to do.
        while self.obligations.has_recurrences_or_freezes() {
            if let Some(refuted) = self.verify_recurrences()? {
                return Ok(Verdict::Refuted(refuted));
            }
            if let Some(refuted) = self.verify_freezes()? {
                return Ok(Verdict::Refuted(refuted));
            }
        }
        let presumed = match self.verify_premises()? {
            Ok(invalid_context) => invalid_context,
            Err(refuted) => return Ok(Verdict::Refuted(refuted)),
        };
        Ok(match self.verify_inequalities()? {
            Ok(mut invalid_context) => {
                invalid_context.extend(presumed);
                let limits = std::mem::take(&mut self.obligations.limits);
                Verdict::Proved(Assumptions { invalid_context, limits })
            }
            Err(refuted) => Verdict::Refuted(refuted),
        })
    }

    /// Whether an earlier attempt has refuted this guess.
    pub fn is_refuted(&self, key: GuessKey) -> bool {
        self.guesses.is_refuted(key)
    }

    /// An evaluator for the same attempt, with another memo.
    pub(super) fn with_memo<'m>(&'m mut self, memo: Memo<'m>) -> Evaluator<'m> {
        Evaluator {
            info: self.info,
            f: self.f,
            invariance: self.invariance,
            domains: self.domains.reborrow(),
            control: self.control.reborrow(),
            obligations: self.obligations,
            policy: self.policy,
            memo,
            guesses: self.guesses,
            piecewise: self.piecewise,
            transparent_freezes: self.transparent_freezes,
        }
    }

    pub(super) fn bits(&self, value: Value) -> u32 {
        self.info.bits(value)
    }
}
