//! A quick, incomplete prover of inequalities. It settles most questions about wrapping and
//! guards before ISL is asked, and without the types' bounds entering a tableau.
//!
//! It is Fourier-Motzkin elimination, directed by the goal and searched depth first. To show that
//! `i + 1` fits an `int`, the goal `2^31 - 2 - i >= 0` loses `i` by the fact `n - 1 - i >= 0`, and
//! what is left, `2^31 - 1 - n >= 0`, holds by the interval of `n`.

use super::linear::{Int, LinExpr, Var};
use super::vars::{VarKind, Vars};

/// How many goals one proof may visit. Failure is the common outcome, so this bounds the cost of
/// most questions.
const FUEL: u32 = 160;
/// How many facts on one path may bring in a variable that ranks higher than the one they remove.
const DETOURS: u32 = 2;

/// Whether `goal >= 0` follows from each of `facts` being non-negative.
pub(super) fn follows(vars: &Vars, facts: &[&LinExpr], goal: &LinExpr) -> bool {
    Prover { vars, facts, cases: Vec::new(), fuel: FUEL }.prove(goal, DETOURS)
}

struct Prover<'a> {
    vars: &'a Vars,
    facts: &'a [&'a LinExpr],
    /// The guards of the cases that are being proved.
    cases: Vec<LinExpr>,
    fuel: u32,
}

impl Prover<'_> {
    /// Removes the top variable by a fact, by its definition or by its interval.
    fn prove(&mut self, goal: &LinExpr, detours: u32) -> bool {
        if self.vars.least(goal).is_some_and(|least| least >= Int::ZERO) {
            return true;
        }
        let Some(var) = self.vars.top(goal).filter(|_| self.fuel > 0) else { return false };
        self.fuel -= 1;
        let rising = goal.coefficient(var).is_some_and(|c| *c > Int::ZERO);
        let (least, most) = &self.vars[var].interval;
        let end = if rising { least } else { most };
        self.by_facts(goal, var, true, detours)
            || self.by_definition(goal, var, rising, detours)
            || end.as_ref().is_some_and(|end| {
                self.prove(&goal.replace(var, &LinExpr::number(end.clone())), detours)
            })
            || (detours > 0 && self.by_facts(goal, var, false, detours - 1))
    }

    /// Tries each fact that has `var`: with `on_top` those in which it is the top variable, and
    /// otherwise the rest.
    fn by_facts(&mut self, goal: &LinExpr, var: Var, on_top: bool, detours: u32) -> bool {
        (0..self.cases.len() + self.facts.len()).any(|index| {
            let fact =
                self.cases.get(index).unwrap_or_else(|| self.facts[index - self.cases.len()]);
            let usable = fact.coefficient(var).is_some() && self.fuel > 0;
            (usable && (self.vars.top(fact) == Some(var)) == on_top)
                && eliminate(goal, fact, var).is_some_and(|rest| self.prove(&rest, detours))
        })
    }

    /// Replaces `var` by what it stands for. `rising` says that the goal grows with it, so that a
    /// lower bound of it is needed.
    fn by_definition(&mut self, goal: &LinExpr, var: Var, rising: bool, detours: u32) -> bool {
        let with = |value: &LinExpr| goal.replace(var, value);
        let zero = LinExpr::default();
        match &self.vars[var].kind {
            VarKind::Floor(x, d) => {
                let rest = x.plus(&var.into(), &-d);
                let fact = if rising { rest.complement() + d.clone() } else { rest };
                eliminate(goal, &fact, var).is_some_and(|rest| self.prove(&rest, detours))
            }
            VarKind::MinZero(x) if rising => self.both(&-x, &with(x), &with(&zero), detours),
            VarKind::MinZero(x) => {
                self.prove(&with(x), detours) || self.both(&-x, &with(x), &with(&zero), detours)
            }
            VarKind::When { guard, x } => self.both(guard, &with(x), &with(&zero), detours),
            VarKind::Product(factors) if rising => [1, 0].into_iter().any(|least| {
                factors.iter().all(|&factor| self.prove(&(LinExpr::from(factor) - least), detours))
                    && self.prove(&with(&LinExpr::number(least)), detours)
            }),
            VarKind::Quotient(a, b) if rising => [1, 0, -1].into_iter().any(|least| {
                self.prove(&with(&LinExpr::number(least)), detours)
                    && self.prove(&(b.clone() - 1), detours)
                    && self.prove(&a.plus(b, &Int::from(-least)), detours)
            }),
            VarKind::Remainder(_, b) => {
                let most = b.clone() - 1;
                self.prove(&with(if rising { &zero } else { &most }), detours)
                    && self.prove(&most, detours)
            }
            _ => false,
        }
    }

    /// Proves `yes` where `guard >= 0` and `no` elsewhere.
    fn both(&mut self, guard: &LinExpr, yes: &LinExpr, no: &LinExpr, detours: u32) -> bool {
        [(guard.clone(), yes), (guard.complement(), no)].into_iter().all(|(case, goal)| {
            let impossible = case.complement();
            self.cases.push(case);
            let proved = self.prove(goal, detours);
            self.cases.pop();
            proved || self.prove(&impossible, detours)
        })
    }
}

/// A goal without `var` that implies `goal`, given `fact`.
fn eliminate(goal: &LinExpr, fact: &LinExpr, var: Var) -> Option<LinExpr> {
    let (a, b) = (goal.coefficient(var)?, fact.coefficient(var)?);
    let sign = a.signum();
    // The goal is an integer, so it is enough that `scale * goal > -scale`.
    let scale = b * &sign;
    (sign == b.signum()).then(|| (goal * &scale).plus(fact, &(-a * sign)) + (scale - 1))
}
