//! The states that a piecewise affine machine goes through, in closed form.
//!
//! A state is `[i, x..]`, where `i` counts the steps. The run is followed in phases. While the step
//! is a constant vector, the phase is a line, whose end is the first state with another step. Any
//! other step is a phase of its own. The search ends when the machine has stopped, when a line has
//! no end, or when some phases repeat, shifted by a constant.

use isl_safe::{Aff, DimType, LocalSpace, Map, Result, Set};

/// A run may have this many phases.
const MAX_PHASES: usize = 24;
/// With a single variable it may have one for each of 32 bits, as when that is doubled.
const MAX_SIMPLE_PHASES: usize = 34;
/// The step may depend on the parameters in this many phases. Each brings a division or a case.
const MAX_IRREGULAR: usize = 10;
/// The parameters may split a phase into this many cases.
const MAX_CASES: usize = 12;

/// A recurrence on a vector of integers.
pub(crate) struct Machine {
    /// The first state, for each value of the parameters.
    pub start: Set,
    /// From each state to the next.
    pub step: Map,
    /// The states in which it may go on. From any other, `step` need not be followed.
    pub going: Set,
    /// Whether a long run is worth following.
    pub patient: bool,
}

struct Phase {
    start: Set,
    /// The first step, as a vector.
    step: Set,
    states: Set,
}

impl Machine {
    /// One state for each `i`, up to the stop or past it. `None` if the run has too many phases.
    pub fn run(&self) -> Result<Option<Set>> {
        let simple = self.start.dim(DimType::Set)? == 2;
        let (mut phases, mut irregular) = (Vec::<Phase>::new(), 0);
        let (mut start, mut running) = (self.start.clone(), self.start.clone().params()?);
        let mut states = Set::empty(start.space()?)?;
        while phases.len() < if simple && self.patient { MAX_SIMPLE_PHASES } else { MAX_PHASES } {
            let going = start.clone().intersect(self.going.clone())?.params()?;
            running = running.intersect(going)?.coalesce()?;
            if running.is_empty()? {
                return states.union(start).map(Some);
            }
            if start.n_basic_set()?.max(running.n_basic_set()?) > MAX_CASES {
                break;
            }
            let step = self.step.clone().intersect_domain(start.clone())?.deltas()?.coalesce()?;
            let regular = constant(&step)?.is_some();
            irregular += usize::from(!regular);
            if irregular > MAX_IRREGULAR {
                break;
            }
            for first in (0..phases.len()).rev() {
                if !step.is_subset(&phases[first].step)? {
                    continue;
                }
                if let Some(periodic) = self.repeat(&phases[first..], &start)? {
                    return states.union(periodic).map(Some);
                }
                // A step that depends on parameters and stays the same makes a product.
                if first + 1 == phases.len() && !regular && simple {
                    return Ok(None);
                }
            }
            let (phase, next) = self.phase(start, step)?;
            states = states.union(phase.states.clone())?;
            phases.push(phase);
            start = next;
        }
        Ok(None)
    }

    /// The phase that begins at `start` with `step`, and the start of the next.
    fn phase(&self, start: Set, step: Set) -> Result<(Phase, Set)> {
        let nothing = Set::empty(start.space()?)?;
        let (mut rest, mut states, mut next) = (start.clone(), nothing.clone(), nothing);
        for case in step.basic_sets()? {
            let Some(vector) = constant(&case.into())? else { continue };
            let steady = self.step.clone().intersect(vector.clone().translation()?)?.domain()?;
            let from = rest.clone().intersect(steady.clone())?;
            let ahead = multiples(&vector)?.translation()?;
            let line = from.clone().apply(ahead.clone())?;
            let end = line.clone().subtract(steady)?.lexmin()?;
            states = states.union(line.subtract(end.clone().apply(ahead)?)?)?;
            next = next.union(end)?;
            rest = rest.subtract(from)?;
        }
        let next = next.union(rest.clone().apply(self.step.clone())?)?;
        let phase = Phase { start, step, states: states.union(rest)?.coalesce()? };
        Ok((phase, next.detect_equalities()?.coalesce()?))
    }

    /// The states from the first of `phases` on, if those repeat for ever. `next` follows them.
    fn repeat(&self, phases: &[Phase], next: &Set) -> Result<Option<Set>> {
        let shift = Map::from_domain_and_range(phases[0].start.clone(), next.clone())?.deltas()?;
        let Some(shift) = constant(&shift)? else { return Ok(None) };
        let mut period = Set::empty(next.space()?)?;
        for phase in phases {
            period = period.union(phase.states.clone())?;
        }
        let period = period.intersect_params(next.clone().params()?)?.coalesce()?;
        let all = period.apply(multiples(&shift)?.translation()?)?;
        let after = all.clone().intersect(self.going.clone())?.apply(self.step.clone())?;
        Ok(after.is_subset(&all)?.then_some(all))
    }
}

/// The one vector in `set`, if it is the same for all parameters.
fn constant(set: &Set) -> Result<Option<Set>> {
    let set = set.clone().project_out_all_params()?;
    if set.is_empty()? {
        return Ok(None);
    }
    let point = Set::from_point(set.clone().sample_point()?)?;
    Ok(set.is_subset(&point)?.then_some(point))
}

/// `{ k * vector : k >= 0 }`.
fn multiples(vector: &Set) -> Result<Set> {
    let point = vector.clone().sample_point()?;
    let factors = Set::nat_universe(vector.space()?.params()?.add_unnamed_tuple_ui(1)?)?;
    let factor = Aff::var_on_domain(LocalSpace::from_space(factors.space()?)?, DimType::Set, 0)?;
    let mut times = Map::from_domain(factors)?;
    for position in 0..vector.dim(DimType::Set)? {
        let part = factor.clone().scale_val(point.coordinate_val(DimType::Set, position)?)?;
        times = times.flat_range_product(Map::from_aff(part)?)?;
    }
    times.range()
}
