//! The final form of results: simplified, and without the parameters that they do not need.

use isl_safe::{DimType, Id, PwAff, Set, Space};
use rustc_hash::FxHashSet;

use crate::presburger::{MAX_COALESCED, tidy};
use crate::scev::{Domains, Evaluator, Limit, Outcome};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    Thorough,
    /// Without any step that needs a tableau.
    Hasty,
}

/// Whether the context may have something to remove from a set with so many `disjuncts`. The quick
/// prover has already seen to it in a `plain` one.
pub(super) fn needs_context(domains: &Domains<'_>, plain: bool, disjuncts: usize) -> bool {
    let few = (2..=MAX_COALESCED).contains(&disjuncts);
    !plain && (domains.has_large_constants() || (few && domains.symbols().has_unsigned()))
}

/// Brings a region's results into their final form, and notes which parameters they mention.
#[derive(Default)]
pub(super) struct Polisher {
    mentioned: FxHashSet<Id>,
}

impl Polisher {
    pub fn note_parameters(&mut self, space: Space) -> isl_safe::Result<()> {
        for position in 0..space.dim(DimType::Param)? {
            self.mentioned.extend(space.dim_id(DimType::Param, position)?);
        }
        Ok(())
    }

    pub fn mentions(&self, parameter: &Id) -> bool {
        self.mentioned.contains(parameter)
    }

    /// A set without what the context or its other constraints imply.
    pub fn set(
        &mut self,
        domains: &Domains<'_>,
        mut set: Set,
        plain: bool,
        effort: Effort,
    ) -> Outcome<Set> {
        if effort == Effort::Thorough {
            if needs_context(domains, plain, set.n_basic_set()?) {
                set = tidy(domains.gist_context(set)?)?;
            }
            set = set.remove_redundancies()?;
        }
        let set = set.drop_unused_params()?;
        self.note_parameters(set.space()?)?;
        Ok(set)
    }

    /// A function without the pieces that the context rules out.
    pub fn function(
        &mut self,
        domains: &Domains<'_>,
        mut function: PwAff,
        effort: Effort,
    ) -> Outcome<PwAff> {
        if effort == Effort::Thorough {
            let large = domains.has_large_constants();
            if large || (function.n_piece()? > 1 && domains.symbols().has_unsigned()) {
                function = function.drop_unused_params()?;
                let context = domains.context(function.space()?)?;
                function = function.gist_params(context)?;
            }
            if large || !function.isa_aff()? {
                function = function.coalesce()?;
            }
        }
        let function = function.drop_unused_params()?;
        self.note_parameters(function.space()?)?;
        Ok(function)
    }

    /// The parameter values outside all of `invalid`, and within `limits`. New code can test a
    /// product itself, so a model that is `for_rewriting` needs no limits on its factors.
    pub fn valid(
        &mut self,
        ev: &mut Evaluator<'_>,
        invalid: Vec<Set>,
        limits: &[Limit],
        for_rewriting: bool,
    ) -> Outcome<Set> {
        let mut valid = ev.domains.valid_context(invalid)?;
        // A set from polyhedra has only its own parameters, and those in the region's order.
        if !limits.is_empty() || !ev.domains.symbols().has_made(&valid) {
            valid = valid.intersect(ev.within_limits(limits, !for_rewriting)?)?;
            valid = valid.drop_unused_params()?;
        }
        self.note_parameters(valid.space()?)?;
        Ok(valid)
    }
}
