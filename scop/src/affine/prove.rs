//! A quick, incomplete prover of inequalities. It settles most questions about wrapping and
//! guards before ISL is asked, and without the types' bounds entering a tableau.

use super::linear::{Int, Lin, Var};
use super::vars::{Kind, Vars};

/// How many goals one proof may visit.
const FUEL: u32 = 160;
/// How many facts on one path may bring in a variable that ranks higher than the one they remove.
const DETOURS: u32 = 2;

/// Whether `goal >= 0` follows from each of `facts` being non-negative.
pub(crate) fn follows(vars: &Vars, facts: &[&Lin], goal: &Lin) -> bool {
    Prover { vars, facts, cases: Vec::new(), fuel: FUEL }.prove(goal, DETOURS)
}

struct Prover<'a> {
    vars: &'a Vars,
    facts: &'a [&'a Lin],
    /// The guards of the cases that are being proved.
    cases: Vec<Lin>,
    fuel: u32,
}

impl Prover<'_> {
    /// Removes the top variable by a fact, by its definition or by its interval.
    fn prove(&mut self, goal: &Lin, detours: u32) -> bool {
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
                self.prove(&goal.replace(var, &Lin::number(end.clone())), detours)
            })
            || (detours > 0 && self.by_facts(goal, var, false, detours - 1))
    }

    fn by_facts(&mut self, goal: &Lin, var: Var, on_top: bool, detours: u32) -> bool {
        (0..self.cases.len() + self.facts.len()).any(|index| {
            let fact =
                self.cases.get(index).unwrap_or_else(|| self.facts[index - self.cases.len()]);
            let usable = fact.coefficient(var).is_some() && self.fuel > 0;
            (usable && (self.vars.top(fact) == Some(var)) == on_top)
                && eliminate(goal, fact, var).is_some_and(|rest| self.prove(&rest, detours))
        })
    }

    fn by_definition(&mut self, goal: &Lin, var: Var, rising: bool, detours: u32) -> bool {
        let with = |value: &Lin| goal.replace(var, value);
        let zero = Lin::default();
        match &self.vars[var].kind {
            Kind::Floor(x, d) => {
                let rest = x.plus(&var.into(), &-d);
                let fact = if rising { rest.complement() + d.clone() } else { rest };
                eliminate(goal, &fact, var).is_some_and(|rest| self.prove(&rest, detours))
            }
            Kind::Negative(x) if rising => self.both(&-x, &with(x), &with(&zero), detours),
            Kind::Negative(x) => {
                self.prove(&with(x), detours) || self.both(&-x, &with(x), &with(&zero), detours)
            }
            Kind::When { guard, x } => self.both(guard, &with(x), &with(&zero), detours),
            Kind::Product(factors) if rising => [1, 0].into_iter().any(|least| {
                factors.iter().all(|&factor| self.prove(&(Lin::from(factor) - least), detours))
                    && self.prove(&with(&Lin::number(least)), detours)
            }),
            Kind::Quotient(a, b) if rising => [1, 0, -1].into_iter().any(|least| {
                self.prove(&with(&Lin::number(least)), detours)
                    && self.prove(&(b.clone() - 1), detours)
                    && self.prove(&a.plus(b, &Int::from(-least)), detours)
            }),
            Kind::Remainder(_, b) => {
                let most = b.clone() - 1;
                self.prove(&with(if rising { &zero } else { &most }), detours)
                    && self.prove(&most, detours)
            }
            _ => false,
        }
    }

    /// Proves `yes` where `guard >= 0` and `no` elsewhere.
    fn both(&mut self, guard: &Lin, yes: &Lin, no: &Lin, detours: u32) -> bool {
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
fn eliminate(goal: &Lin, fact: &Lin, var: Var) -> Option<Lin> {
    let (a, b) = (goal.coefficient(var)?, fact.coefficient(var)?);
    let sign = a.signum();
    // The goal is an integer, so it is enough that `scale * goal > -scale`.
    let scale = b * &sign;
    (sign == b.signum()).then(|| (goal * &scale).plus(fact, &(-a * sign)) + (scale - 1))
}
