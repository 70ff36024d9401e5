//! Removes terms that cancel only because floors of one parameter depend on each other.
//!
//! Full tiles and the last one, added up, give `n` as a quadratic in `floor(n / 32)` and
//! `floor((n + 31) / 32)`. On each residue of `n` modulo 32, that is a plain polynomial in `n`. So it is
//! `sum(n^j * c_j)` with periodic `c_j`, and each `c_j` is fitted anew, to as few remainders as will do.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::Result;
use crate::count::algebra::{
    Floor, Floors, Int, Linear, Monomial, Polynomial, Rational, Symbol, Term,
};
use crate::count::meter::Meter;
use crate::count::summand::Tools;

/// Tiles and cache lines stay below these sizes. The work grows with their product.
const MAX_PERIOD: i64 = 1024;
const MAX_FLOORS: usize = 6;
const MAX_TERMS: usize = 4096;
/// With more floors than this, the new form would be no easier to read.
const MAX_KEPT: u32 = 3;

/// The same function, with the degree that it really has in each parameter if a fit is found.
pub(super) fn lower_degree(mut polynomial: Polynomial, tools: &mut Tools) -> Result<Polynomial> {
    if polynomial.terms().len() > MAX_TERMS {
        return Ok(polynomial);
    }
    let mut families = BTreeMap::<Symbol, Vec<(Symbol, Floor)>>::new();
    for symbol in polynomial.symbols() {
        if let Some(floor) = tools.floors.get(symbol)
            && let [(parameter, _)] = floor.numerator.terms()
            && tools.floors.get(*parameter).is_none()
        {
            families.entry(*parameter).or_default().push((symbol, floor.clone()));
        }
    }
    for (parameter, floors) in families {
        let lcm = |all: Int, it: &(_, Floor)| all.lcm(&it.1.denominator);
        let period = floors.iter().fold(Int::ONE, lcm).small().filter(|&it| it <= MAX_PERIOD);
        if let Some(period) = period.filter(|_| (2..=MAX_FLOORS).contains(&floors.len())) {
            let family = Family { parameter, floors, period: period as usize, meter: &tools.meter };
            let lower = family.refit(&polynomial, &mut tools.floors)?;
            let is_shorter = |it: &Polynomial| it.terms().len() <= polynomial.terms().len();
            polynomial = lower.filter(is_shorter).unwrap_or(polynomial);
        }
    }
    Ok(polynomial)
}

/// A parameter and its floors. All other symbols count as independent of it.
struct Family<'a> {
    parameter: Symbol,
    floors: Vec<(Symbol, Floor)>,
    period: usize,
    meter: &'a Meter,
}

/// For each power of the parameter and each monomial in other symbols, a value on each residue.
type Coefficients = Vec<BTreeMap<Monomial, Vec<Rational>>>;

/// A periodic function, as its values on the residues and as a polynomial.
#[derive(Clone)]
struct Periodic {
    values: Vec<Rational>,
    form: Polynomial,
}

impl Family<'_> {
    fn refit(&self, polynomial: &Polynomial, floors: &mut Floors) -> Result<Option<Polynomial>> {
        self.meter.charge(polynomial.terms().len(), 2 * Rational::STEP)?;
        let split = Vec::from_iter(polynomial.terms().iter().map(|term| self.split(term)));
        let degree = split.iter().map(|term| term.0.len()).max().unwrap_or(0);
        // The terms of the highest degree have to cancel, with `floor(f / d)` as `f / d`.
        let leading = split.iter().filter(|term| term.0.len() == degree).map(|(own, rest)| {
            let floors = own.iter().flatten().map(|&at| &self.floors[at].1);
            let slope = |all: Rational, it: &Floor| {
                all.times(&it.numerator.terms()[0].1).over(&it.denominator)
            };
            (rest.0.clone(), floors.fold(rest.1.clone(), slope))
        });
        if !Polynomial::new(leading.collect()).is_zero() {
            return Ok(None);
        }
        let remainders = Vec::from_iter(self.floors.iter().map(|it| self.remainder(it.0, &it.1)));
        let coefficients = self.coefficients(&split, degree, &remainders)?;
        let mut subsets = Vec::from_iter(0_u32..1 << self.floors.len());
        subsets.sort_by_key(|subset| subset.count_ones());
        for subset in subsets.into_iter().filter(|subset| subset.count_ones() <= MAX_KEPT) {
            let kept = remainders.iter().enumerate().filter(|it| subset >> it.0 & 1 == 1);
            if let Some(fit) = self.fit(&coefficients, &Vec::from_iter(kept.map(|it| it.1)))? {
                return Ok(Some(fit));
            }
        }
        self.staircase(&coefficients, floors)
    }

    /// A function that is `a * n + c_0` as a sum of its steps, each a floor of its own.
    ///
    /// Those `0 <= i < n` with `i mod 4 < 2` are `floor((n + 3) / 4) + floor((n + 2) / 4)`.
    fn staircase(
        &self,
        coefficients: &Coefficients,
        floors: &mut Floors,
    ) -> Result<Option<Polynomial>> {
        let [offsets, slopes] = &coefficients[..] else { return Ok(None) };
        if slopes.values().any(|values| values.iter().any(|value| *value != values[0])) {
            return Ok(None);
        }
        let mut terms = Vec::new();
        for rest in BTreeSet::from_iter(offsets.keys().chain(slopes.keys())) {
            let value = |of: &BTreeMap<_, Vec<Rational>>, residue: usize| {
                of.get(rest).map_or(Rational::ZERO, |values| values[residue % self.period].clone())
            };
            self.meter.charge(self.period, 2 * Rational::STEP)?;
            terms.push((rest.clone(), value(offsets, 0)));
            let step = |to| &(&value(slopes, 0) + &value(offsets, to)) + &-&value(offsets, to - 1);
            let steps = Vec::from_iter((1..=self.period).map(step));
            // All the floors add up to `n` (Hermite), so the most common step needs none.
            let mut times = FxHashMap::<&Rational, usize>::default();
            steps.iter().for_each(|step| *times.entry(step).or_default() += 1);
            let common = steps.iter().max_by_key(|step| (times[step], step.is_zero()));
            let common = common.cloned().unwrap_or(Rational::ZERO);
            terms.push((rest.times(self.parameter, 1), common.clone()));
            for (to, step) in (1..).zip(&steps) {
                let step = step + &-&common;
                if !step.is_zero() {
                    let shifted = Linear::from(self.parameter).plus(&(self.period - to).into());
                    let stair = Polynomial::from(&floors.floor(&shifted, &self.period.into()));
                    let factor = Polynomial::new(vec![(rest.clone(), step)]);
                    terms.extend(stair.times(&factor, self.meter)?.into_terms());
                }
            }
        }
        Ok(Some(Polynomial::new(terms)))
    }

    /// A term's factors from the family, each the position of a floor or else the parameter, and the rest.
    fn split(&self, term: &Term) -> (Vec<Option<usize>>, Term) {
        let (mut own, mut rest) = (Vec::new(), Monomial::default());
        for (symbol, exponent) in term.0.powers() {
            match self.floors.iter().position(|floor| floor.0 == symbol) {
                None if symbol != self.parameter => rest = rest.times(symbol, exponent),
                factor => own.extend(std::iter::repeat_n(factor, exponent)),
            }
        }
        (own, (rest, term.1.clone()))
    }

    /// `f - d * floor(f / d)`.
    fn remainder(&self, symbol: Symbol, floor: &Floor) -> Periodic {
        let Floor { numerator, denominator } = floor;
        let at =
            |residue: usize| &(&numerator.terms()[0].1 * &residue.into()) + &numerator.constant;
        Periodic {
            values: (0..self.period)
                .map(|residue| at(residue).modulo(denominator).into())
                .collect(),
            form: (&numerator.add(&-denominator, &Linear::from(symbol))).into(),
        }
    }

    /// Without those that are 0.
    fn coefficients(
        &self,
        terms: &[(Vec<Option<usize>>, Term)],
        degree: usize,
        remainders: &[Periodic],
    ) -> Result<Coefficients> {
        // In integers: each factor is taken `period` times, and each term `scale` times in all.
        let period = Int::from(self.period);
        let common = terms.iter().fold(Int::ONE, |all, term| all.lcm(term.1.1.denominator()));
        let scale = (0..degree).fold(common, |all, _| &all * &period);
        let mut sums = BTreeMap::<&Monomial, Vec<Int>>::new();
        for (own, (rest, value)) in terms {
            self.meter.charge(self.period * (own.len() + 1).pow(2), 4)?;
            let start = own.iter().fold(value.times(&scale), |all, _| all.over(&period));
            let sum =
                sums.entry(rest).or_insert_with(|| vec![Int::ZERO; self.period * (degree + 1)]);
            let mut product = Vec::new();
            for (residue, sum) in sum.chunks_mut(degree + 1).enumerate() {
                product.clear();
                product.push(start.numerator().clone());
                for factor in own {
                    let (slope, offset) = factor.map_or((period.clone(), Int::ZERO), |at| {
                        let Floor { numerator, denominator } = &self.floors[at].1;
                        let offset =
                            &numerator.constant - remainders[at].values[residue].numerator();
                        let times = period.div_floor(denominator);
                        (&numerator.terms()[0].1 * &times, &offset * &times)
                    });
                    product.push(Int::ZERO);
                    for j in (0..product.len()).rev() {
                        let lower = j.checked_sub(1).map_or(&Int::ZERO, |j| &product[j]);
                        product[j] = Int::cross(&product[j], &offset, lower, &slope, &Int::ONE);
                    }
                }
                sum.iter_mut().zip(&product).for_each(|(sum, part)| *sum = &*sum + part);
            }
        }
        let mut coefficients = vec![BTreeMap::new(); degree + 1];
        for (rest, sum) in sums {
            for (j, known) in coefficients.iter_mut().enumerate() {
                let values = sum[j..].iter().step_by(degree + 1);
                if !values.clone().all(Int::is_zero) {
                    self.meter.charge(self.period, Rational::STEP)?;
                    known
                        .insert(rest.clone(), values.map(|it| Rational::new(it, &scale)).collect());
                }
            }
        }
        while coefficients.pop_if(|last| last.is_empty()).is_some() {}
        Ok(coefficients)
    }

    /// The function with the highest `c_j` as constants, the next as linear in the remainders, and so on.
    fn fit(
        &self,
        coefficients: &Coefficients,
        remainders: &[&Periodic],
    ) -> Result<Option<Polynomial>> {
        let one = Periodic { values: vec![Rational::ONE; self.period], form: Polynomial::one() };
        // The products of the next degree, each with the last remainder in it.
        let (mut products, mut basis, mut terms) = (vec![(one, 0)], Vec::new(), Vec::new());
        for (j, wanted) in coefficients.iter().enumerate().rev() {
            for (product, _) in &products {
                let new = self.reduce(product.clone(), &basis)?;
                basis.extend(
                    new.values.iter().position(|it| !it.is_zero()).map(|pivot| (pivot, new)),
                );
            }
            for (rest, values) in wanted {
                let negated = values.iter().map(|value| -value).collect();
                let left =
                    self.reduce(Periodic { values: negated, form: Polynomial::default() }, &basis)?;
                if !left.values.iter().all(Rational::is_zero) {
                    return Ok(None);
                }
                let factor = Polynomial::new(vec![(rest.times(self.parameter, j), Rational::ONE)]);
                terms.extend(left.form.times(&factor, self.meter)?.into_terms());
            }
            for (product, last) in std::mem::take(&mut products).into_iter().filter(|_| j > 0) {
                for (at, remainder) in remainders.iter().enumerate().skip(last) {
                    let values = product.values.iter().zip(&remainder.values).map(|(a, b)| a * b);
                    let form = product.form.times(&remainder.form, self.meter)?;
                    products.push((Periodic { values: values.collect(), form }, at));
                }
            }
        }
        Ok(Some(Polynomial::new(terms)))
    }

    /// Adds multiples of the basis, which is in echelon form, to make the value at each pivot 0.
    fn reduce(&self, mut own: Periodic, basis: &[(usize, Periodic)]) -> Result<Periodic> {
        let mut terms = own.form.into_terms();
        for (pivot, other) in basis {
            let (have, unit) = (&own.values[*pivot], &other.values[*pivot]);
            if !have.is_zero() {
                self.meter.charge(self.period, Rational::STEP)?;
                let factor = -&have.times(unit.denominator()).over(unit.numerator());
                own.values
                    .iter_mut()
                    .zip(&other.values)
                    .for_each(|(a, b)| *a = &*a + &(b * &factor));
                other.form.push_scaled(&factor, &mut terms, self.meter)?;
            }
        }
        Ok(Periodic { values: own.values, form: Polynomial::new(terms) })
    }
}
