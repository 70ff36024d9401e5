//! Sums over one variable at a time, as a person would: the direct path for common loop shapes.
//!
//! No step here splits the parameters into cases. So a nest that these steps finish has one piece.

use smallvec::SmallVec;

use super::algebra::{Int, Linear, Rational, Symbol};
use super::summand::{Outcome, Summand, Tools, Unbounded};
use crate::Result;

/// The positions of the constraints that bound a variable from below and from above.
type Bounds = [SmallVec<[usize; 4]>; 2];

impl Summand {
    /// Removes one variable, if any is easy. A sum that makes a floor waits for `with_floors`, since
    /// another order may make none: over `0 <= 2j <= i < n`, `i` goes first.
    pub fn sum_directly(&mut self, with_floors: bool, tools: &mut Tools) -> Outcome<bool> {
        let mut with_floor = None;
        for at in (0..self.variables.len()).rev() {
            tools.meter.charge(self.constraints.len(), 4)?;
            let x = self.variables[at];
            let bounds = self.bounds(x);
            match [&bounds[0][..], &bounds[1][..]] {
                [[], _] | [_, []] => return Err(Unbounded.into()),
                [&[lower], &[upper]]
                    if [lower, upper].iter().all(|&it| self.step(it, x).is_one()) =>
                {
                    self.sum_range(x, [lower, upper], tools)?;
                    return Ok(true);
                }
                _ if self.drop_quotient(x, &bounds, tools)? => return Ok(true),
                [&[lower], &[upper]] if [lower, upper].iter().all(|&it| self.is_solved(it, x)) => {
                    with_floor = with_floor.or(Some((x, [lower, upper])));
                }
                _ => {}
            }
        }
        let Some((x, range)) = with_floor.filter(|_| with_floors) else { return Ok(false) };
        self.sum_range(x, range, tools)?;
        Ok(true)
    }

    fn bounds(&self, x: Symbol) -> Bounds {
        let mut bounds = Bounds::default();
        for (at, row) in self.constraints.iter().enumerate() {
            if let Some(coefficient) = row.coefficient(x) {
                bounds[usize::from(coefficient.is_negative())].push(at);
            }
        }
        bounds
    }

    /// The magnitude of the coefficient of `x` in a constraint.
    fn step(&self, row: usize, x: Symbol) -> Int {
        self.constraints[row].coefficient(x).map_or(Int::ZERO, Int::abs)
    }

    /// Whether a bound on `x` rounds no other variable: `4x <= 8y + n` is `x <= 2y + floor(n / 4)`.
    fn is_solved(&self, row: usize, x: Symbol) -> bool {
        let step = self.step(row, x);
        self.constraints[row].variables().iter().all(|term| term.1.modulo(&step).is_zero())
    }

    /// Sums over `ceil(l) <= x <= floor(u)`. What remains is `l <= u` without the rounding, since the
    /// formula gives 0 for an empty range whose ends are 1 apart.
    fn sum_range(
        &mut self,
        x: Symbol,
        [lower, upper]: [usize; 2],
        tools: &mut Tools,
    ) -> Result<()> {
        let [low, high] = [lower, upper]
            .map(|row| tools.floors.floor(&self.constraints[row].without(x), &self.step(row, x)));
        let weight = std::mem::take(&mut self.weight);
        self.weight = tools.bernoulli.sum(weight, x, [low.negated(), high], &tools.meter)?;
        self.constraints[lower] = self.constraints[lower].shadow(&self.constraints[upper], x);
        self.constraints.swap_remove(upper);
        self.forget(x);
        Ok(())
    }

    /// Removes a variable with the same number of values at every point, if the weight lacks it.
    ///
    /// A tile's number is one: `32t <= i < 32t + 32` has one `t` for each `i`. Its other bounds stay,
    /// so that `t < m` becomes `i < 32m`.
    fn drop_quotient(&mut self, x: Symbol, bounds: &Bounds, tools: &Tools) -> Result<bool> {
        let mut pairs = bounds[0].iter().flat_map(|&a| bounds[1].iter().map(move |&b| [a, b]));
        let Some((pair, values)) = pairs.find_map(|pair| Some((pair, self.values(pair, x)?)))
        else {
            return Ok(false);
        };
        let others = || {
            (0..2).flat_map(|side| {
                bounds[side]
                    .iter()
                    .filter(move |&&row| row != pair[side])
                    .map(move |&row| (row, side))
            })
        };
        if !others().all(|(row, _)| values.is_one() && self.step(row, x).is_one())
            || self.weight.involves(x)
        {
            return Ok(false);
        }
        for (row, side) in others() {
            self.constraints[row] =
                self.constraints[row].shadow(&self.constraints[pair[1 - side]], x);
        }
        pair.into_iter().for_each(|row| self.constraints[row] = Linear::from(Int::ZERO));
        self.weight = self.weight.times(&Rational::from(values).into(), &tools.meter)?;
        self.forget(x);
        Ok(true)
    }

    /// The `k` of a pair of bounds `f <= d * x < f + k * d`.
    fn values(&self, [lower, upper]: [usize; 2], x: Symbol) -> Option<Int> {
        // Opposite constraints are neighbours.
        let both = (lower.abs_diff(upper) == 1)
            .then(|| self.constraints[lower].add(&Int::ONE, &self.constraints[upper]))?;
        let (width, step) = (&both.constant + &Int::ONE, self.step(lower, x));
        (both.terms().is_empty() && width.modulo(&step).is_zero()).then(|| width.div_floor(&step))
    }
}
