//! The sum of a polynomial over the integer points of one parametric polyhedron.
//!
//! Equalities go first, then every variable that [sums directly](super::direct). What is left falls
//! into factors that share no constraint, and each is summed [over its vertices](super::brion).

use super::algebra::{Bernoulli, Floors, Int, Linear, Polynomial, Symbol, least_term};
use super::brion::Polytope;
use super::meter::Meter;
use super::polyhedra::{Simplified, System};
use crate::{Error, Result};

/// The polyhedron has a ray: infinitely many integer points wherever it has one.
pub(super) struct Unbounded;

pub(super) enum Stop {
    Unbounded,
    Failed(Error),
}

impl From<Unbounded> for Stop {
    fn from(Unbounded: Unbounded) -> Stop {
        Stop::Unbounded
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        Stop::Failed(error)
    }
}

pub(super) type Outcome<T> = Result<T, Stop>;

/// What all parts of one count share.
pub(super) struct Tools {
    pub meter: Meter,
    pub floors: Floors,
    pub bernoulli: Bernoulli,
}

impl Tools {
    pub fn new(meter: Meter, parameters: usize) -> Tools {
        Tools { meter, floors: Floors::new(parameters), bernoulli: Bernoulli::default() }
    }

    /// Constraints on the parameters in their shortest form, with the definitions of their floors.
    pub fn simplify(&self, rows: Vec<Linear>) -> Result<Option<Simplified>> {
        let mut rows = Vec::from_iter(rows.into_iter().map(|row| self.floors.unfold(row)));
        rows.extend(self.floors.definitions(&rows));
        System::new(rows, &self.meter)?.map_or(Ok(None), |system| system.simplify(&self.meter))
    }
}

/// A function of the parameters. It is 0 outside its support, which the pieces divide.
#[derive(Default)]
pub(super) struct Piecewise {
    pub support: Vec<Linear>,
    pub pieces: Vec<(System, Polynomial)>,
}

/// The sum of `weight` over the integer values of `variables` that satisfy `constraints`.
pub(super) struct Summand {
    /// In ascending order.
    pub variables: Vec<Symbol>,
    pub constraints: Vec<Linear>,
    pub weight: Polynomial,
}

impl Summand {
    pub fn sum(mut self, tools: &mut Tools) -> Outcome<Piecewise> {
        // Equalities of the parameters, which would leave the rest without an interior.
        let mut settled = Vec::new();
        let mut is_simplified = false;
        tools.meter.release();
        while !self.variables.is_empty() {
            let rows = std::mem::take(&mut self.constraints);
            let Some(mut system) = System::new(rows, &tools.meter)? else {
                return Ok(Piecewise::default());
            };
            if is_simplified {
                let Some(found) = system.simplify(&tools.meter)? else {
                    return Ok(Piecewise::default());
                };
                system = found.system;
            }
            let equality = system.equalities().min_by_key(|&at| difficulty(&system.rows()[at]));
            self.constraints = system.into_rows();
            if let Some(at) = equality {
                self.eliminate(at, &mut settled, tools)?;
            } else if !self.sum_directly(is_simplified, tools)? {
                if is_simplified {
                    break;
                }
                is_simplified = true;
                continue;
            }
            is_simplified = false;
        }
        self.sum_factors(settled, tools)
    }

    pub fn forget(&mut self, variable: Symbol) {
        self.variables.retain(|&own| own != variable);
    }

    fn substitute(&mut self, symbol: Symbol, value: &Linear, meter: &Meter) -> Result<()> {
        meter.charge(self.constraints.len(), 10 * (1 + value.terms().len() as u64))?;
        self.constraints.iter_mut().for_each(|row| row.substitute(symbol, value));
        self.weight = std::mem::take(&mut self.weight).substitute(symbol, value, meter)?;
        Ok(())
    }

    /// Uses the equality of the constraints `at` and `at + 1` to remove a symbol.
    fn eliminate(&mut self, at: usize, settled: &mut Vec<Linear>, tools: &mut Tools) -> Result<()> {
        // Euclid's algorithm on the variables, which permutes the integer points: `2i + 3j = n`
        // becomes `2i' - j = n` with `i' = i + 2j`.
        while let Some((x, a)) = least_term(self.constraints[at].variables()).cloned() {
            let (rest, a) = (self.constraints[at].solved_for(x), a.abs());
            if a.is_one() || rest.variables().is_empty() {
                // What remains of `a * x = f` is `a * floor(f / a) = f`.
                let value = tools.floors.floor(&rest, &a);
                self.forget(x);
                return self.substitute(x, &value, &tools.meter);
            }
            let quotients = rest.variables().iter().map(|(y, b)| (*y, b.div_round(&a)));
            let shifted = Linear::new(Int::ZERO, quotients).add(&Int::ONE, &x.into());
            self.substitute(x, &shifted, &tools.meter)?;
        }
        settled.extend(self.constraints.drain(at..at + 2));
        let equality = &settled[settled.len() - 1];
        match least_term(equality.terms()) {
            Some((p, a)) if a.is_unit() => {
                self.substitute(*p, &equality.solved_for(*p), &tools.meter)
            }
            _ => Ok(()),
        }
    }

    fn sum_factors(self, settled: Vec<Linear>, tools: &mut Tools) -> Outcome<Piecewise> {
        let Summand { variables, constraints, weight } = self;
        let (context, bounds): (Vec<_>, Vec<_>) =
            constraints.into_iter().partition(|row| row.variables().is_empty());
        let mut support = [&context[..], &settled].concat();
        let Some(domain) = System::new(support.clone(), &tools.meter)? else {
            return Ok(Piecewise::default());
        };
        let mut pieces = vec![(domain, weight)];
        for (variables, bounds) in factors(variables, bounds) {
            let mut polytope = Polytope::new(&variables, bounds, &context, tools)?;
            let mut finer = Vec::new();
            for (domain, weight) in &pieces {
                polytope.sum(domain, weight, &mut finer, tools)?;
            }
            pieces = finer;
            support.extend_from_slice(polytope.support());
        }
        Ok(Piecewise { support, pieces })
    }
}

/// Equalities of the parameters come first, then those that give a variable as it is.
fn difficulty(equality: &Linear) -> Option<Int> {
    least_term(equality.variables()).map(|term| term.1.abs())
}

/// Groups of variables, each with its bounds, that no bound joins.
fn factors(mut variables: Vec<Symbol>, mut bounds: Vec<Linear>) -> Vec<(Vec<Symbol>, Vec<Linear>)> {
    let mut factors = Vec::new();
    while let Some(first) = variables.pop() {
        let (mut own, mut rows, mut done) = (vec![first], Vec::new(), 0);
        while let Some(&variable) = own.get(done) {
            done += 1;
            for row in bounds.extract_if(.., |row| row.coefficient(variable).is_some()) {
                own.extend(variables.extract_if(.., |other| row.coefficient(*other).is_some()));
                rows.push(row);
            }
        }
        own.sort_unstable();
        factors.push((own, rows));
    }
    factors
}
