//! Finding the loops that no valid run enters. Whatever were said of them would be true, and useless.
//!
//! For Julia's `a:s:b`, assuming the wraps away can leave `valid = { s = 0 }`. That looks harmless
//! within the region, but a branch above it throws if `s = 0`. So those branches count here, though
//! they are no part of the model.

use isl_safe::{DimType, Id, Set};
use rustc_hash::FxHashSet;

use super::guard::guards;
use super::region::Region;
use super::{Error, Parameter, ParameterSource};
use crate::affine::{MAX_COALESCED, Outcome};
use crate::ir::Block;

/// What the branches above a region say, in parameters of their own.
#[derive(Default)]
pub(super) struct Guards {
    conditions: Vec<Set>,
    parameters: Vec<Parameter>,
}

impl Region<'_> {
    /// Those of the loops, each listed before the ones inside it, that are entered for no parameters
    /// in `valid`. If nothing was assumed away, a loop that is never entered is exactly that.
    pub fn never_valid(&mut self, valid: &Set, headers: &[Block]) -> Result<Vec<Block>, Error> {
        if valid.plain_is_universe()? {
            return Ok(Vec::new());
        }
        if self.guards.is_none() {
            self.guards = Some(self.find_guards()?);
        }
        let found = self.guarded(self.entry, |this| {
            let idle = this.never_entered(valid, headers)?;
            let assumes =
                !idle.is_empty() && !this.ev.isl.context(valid.space()?)?.is_subset(valid)?;
            Ok(if assumes { idle } else { Vec::new() })
        })?;
        // What is too costly to decide stays as it is: it is not wrong.
        Ok(found.unwrap_or_default())
    }

    /// Those of the loops that no `parameters` enter. Where one is entered, so are those around it.
    pub fn never_entered(&mut self, parameters: &Set, headers: &[Block]) -> Outcome<Vec<Block>> {
        let reached = self.behind_known_guards(parameters.clone())?;
        let (mut idle, mut entered) = (Vec::new(), FxHashSet::default());
        for &header in headers.iter().rev() {
            if !entered.contains(&header) {
                let entry = self.ev.points(self.counts[&header].entry)?;
                if self.ev.isl.is_impossible(entry.intersect_params(reached.clone())?)? {
                    idle.insert(0, header);
                    continue;
                }
            }
            entered.extend(self.ev.forest.headed_by(header).and_then(|own| own.parent()));
        }
        Ok(idle)
    }

    /// Evaluates the guards in a region of their own, so that this one gains no parameters.
    fn find_guards(&self) -> Result<Guards, Error> {
        let guards = guards(self.ev.f, self.ev.forest, self.entry);
        if guards.is_empty() {
            return Ok(Guards::default());
        }
        let mut above = Region::new(self.subject, self.options, self.entry, self.level)?;
        let mut conditions = Vec::new();
        for (condition, holds) in guards {
            let set = above.guarded(self.entry, |this| {
                let all = this.domain_of(this.entry)?;
                let side = this.ev.condition(condition, all)?.towards(holds).holds;
                let at = this.ev.restrict(all, &side);
                Ok(this.ev.points(at)?.params()?.drop_unused_params()?)
            })?;
            conditions.extend(set);
        }
        Ok(Guards { conditions, parameters: above.ev.isl.parameters })
    }

    /// `set` within those guards that speak only of the region's own parameters.
    fn behind_known_guards(&self, mut set: Set) -> Outcome<Set> {
        let Some(guards) = &self.guards else { return Ok(set) };
        let value = |parameter: &Parameter| match parameter.source {
            ParameterSource::Value { value, signed, .. } => Some((value, signed)),
            _ => None,
        };
        let own_name = |name: Option<String>| {
            let theirs = value(guards.parameters.iter().find(|p| Some(&p.name) == name.as_ref())?)?;
            Some(&self.ev.isl.parameters.iter().find(|own| value(own) == Some(theirs))?.name)
        };
        'guards: for condition in &guards.conditions {
            let mut renamed = condition.clone();
            for at in 0..condition.dim(DimType::Param)? {
                let Some(name) = own_name(condition.dim_name(DimType::Param, at)?) else {
                    continue 'guards;
                };
                renamed = renamed.set_dim_id(DimType::Param, at, Id::new(&set.ctx(), name)?)?;
            }
            if set.n_basic_set()? * renamed.n_basic_set()? <= MAX_COALESCED {
                set = set.intersect(renamed)?;
            }
        }
        Ok(set)
    }
}
