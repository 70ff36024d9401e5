//! Finding the loops that no valid run enters. Whatever were said of them would be true, and
//! useless.
//!
//! For Julia's `a:s:b`, assuming the wraps away can leave `valid = { s = 0 }`. That looks harmless
//! within the region, but a branch above it throws if `s = 0`. So those branches count here, though
//! they are no part of the model.
//!
//! A question that is too costly to decide is logged and answered with no: the model is not wrong.

use isl_safe::{DimType, Set};
use rustc_hash::FxHashSet;

use super::Error;
use super::session::Session;
use crate::ir::Block;
use crate::presburger::{Input, MAX_COALESCED, Symbols};
use crate::scev::{Evaluator, Outcome, RegionState};

/// The branches above a region. They are evaluated once an assumption makes them matter.
pub(super) struct Guards {
    entry: Block,
    conditions: Option<Vec<Guard>>,
}

/// Where one branch leads to the region, in parameters of its own.
struct Guard {
    holds: Set,
    /// What each of those stands for, unless it is derived.
    inputs: Vec<Option<Input>>,
}

impl Guards {
    /// Those of the region that starts at `entry`.
    pub fn new(entry: Block) -> Self {
        Self { entry, conditions: None }
    }

    /// Whether assuming `invalid` away leaves no run that enters the loop at `header`.
    pub fn is_assumed_away(
        &mut self,
        session: &Session<'_>,
        ev: &mut Evaluator<'_>,
        invalid: &[Set],
        header: Block,
    ) -> Result<bool, Error> {
        if invalid.is_empty() {
            return Ok(false);
        }
        match session.metered(header, || ev.domains.valid_context(invalid.to_vec()))? {
            Ok(valid) => Ok(!self.never_valid(session, ev, &valid, &[header])?.is_empty()),
            Err(_) => Ok(false),
        }
    }

    /// Those of the loops, each listed before the ones inside it, that are entered for no
    /// parameters in `valid`. A loop that no parameters in the context enter is dead code, such as
    /// a clone that unswitching has left. Its empty domain is exact, though of no use to new code.
    pub fn never_valid(
        &mut self,
        session: &Session<'_>,
        ev: &mut Evaluator<'_>,
        valid: &Set,
        headers: &[Block],
    ) -> Result<Vec<Block>, Error> {
        if valid.plain_is_universe()? {
            return Ok(Vec::new());
        }
        if self.conditions.is_none() {
            self.conditions = Some(self.evaluate(session)?);
        }
        let found = session.metered(self.entry, || {
            let mut idle = self.never_entered(ev, valid, headers)?;
            if idle.is_empty() || ev.domains.context(valid.space()?)?.is_subset(valid)? {
                return Ok(Vec::new());
            }
            if !session.options.for_rewriting {
                let dead = self.never_entered(ev, &Set::universe(valid.space()?)?, &idle)?;
                idle.retain(|header| !dead.contains(header));
            }
            Ok(idle)
        })?;
        Ok(found.unwrap_or_default())
    }

    /// Those of the loops that a run in `valid` enters, but none that is also in `narrower`.
    pub fn lost_to(
        &mut self,
        session: &Session<'_>,
        ev: &mut Evaluator<'_>,
        valid: &Set,
        narrower: &Set,
        headers: &[Block],
    ) -> Result<Vec<Block>, Error> {
        if narrower.plain_is_universe()? {
            return Ok(Vec::new());
        }
        let both = match valid.plain_is_universe()? {
            true => narrower.clone(),
            false => valid.clone().intersect(narrower.clone())?,
        };
        let mut lost = self.never_valid(session, ev, &both, headers)?;
        if !lost.is_empty()
            && let Ok(idle) =
                session.metered(self.entry, || self.never_entered(ev, valid, &lost))?
        {
            lost.retain(|header| !idle.contains(header));
        }
        Ok(lost)
    }

    /// Those of the loops that no `parameters` enter. Where one is entered, so are those around it.
    fn never_entered(
        &self,
        ev: &mut Evaluator<'_>,
        parameters: &Set,
        headers: &[Block],
    ) -> Outcome<Vec<Block>> {
        let reached = self.restrict(parameters.clone(), ev.domains.symbols())?;
        let (mut idle, mut entered) = (Vec::new(), FxHashSet::default());
        for &header in headers.iter().rev() {
            if !entered.contains(&header) {
                let entry = ev.control.finished(header)?.entry;
                if !ev.domains.is_reached_for(entry, &reached)? {
                    idle.insert(0, header);
                    continue;
                }
            }
            entered.extend(ev.info.parent_loop(header));
        }
        Ok(idle)
    }

    /// Evaluates the guards apart from the region, so that it gains no parameters.
    fn evaluate(&self, session: &Session<'_>) -> Result<Vec<Guard>, Error> {
        let (branches, mut guards) = (session.info.guards(self.entry), Vec::new());
        if branches.is_empty() {
            return Ok(guards);
        }
        let mut above = RegionState::new(session.ctx, &session.info, self.entry)?;
        let mut attempt = session.query(&mut above);
        let mut ev = above.evaluator(&mut attempt);
        for (condition, holds) in branches {
            guards.extend(session.metered(self.entry, || {
                let all = ev.domains.entry()?;
                let side = ev.condition(condition, all)?.towards(holds).holds;
                let at = ev.domains.restrict(all, &side);
                let holds = ev.domains.points(at)?.params()?.drop_unused_params()?;
                let mut inputs = Vec::new();
                for position in 0..holds.dim(DimType::Param)? {
                    let id = holds.dim_id(DimType::Param, position)?;
                    inputs.push(id.and_then(|id| Some(ev.domains.symbols().input_of(&id)?.0)));
                }
                Ok(Guard { holds, inputs })
            })?);
        }
        Ok(guards)
    }

    /// `set` within those guards that speak only of the parameters in `symbols`.
    fn restrict(&self, mut set: Set, symbols: &Symbols) -> Outcome<Set> {
        'guards: for Guard { holds, inputs } in self.conditions.iter().flatten() {
            let mut renamed = holds.clone();
            for (position, input) in inputs.iter().enumerate() {
                let Some(id) = input.and_then(|input| symbols.id_of(input)) else {
                    continue 'guards;
                };
                renamed = renamed.set_dim_id(DimType::Param, position, id.clone())?;
            }
            if set.n_basic_set()? * renamed.n_basic_set()? <= MAX_COALESCED {
                set = set.intersect(renamed)?;
            }
        }
        Ok(set)
    }
}
