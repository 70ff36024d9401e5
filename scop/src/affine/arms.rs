//! The domains at which the arms of a `select` are evaluated.
//!
//! An arm matters only where it is chosen. An optimiser computes both, and the other often wraps.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Constraints, DomainId, Evaluator, LinExpr};

/// Arms know the conditions of this many choices around them. Each can double the work.
const MAX_NESTING: usize = 3;

#[derive(Debug, Default)]
pub(super) struct Arms {
    /// By the domain of the choice and the expressions that hold in the arm.
    domains: FxHashMap<(DomainId, Vec<LinExpr>), DomainId>,
    origins: FxHashMap<DomainId, (DomainId, Vec<LinExpr>)>,
}

impl Arms {
    /// `at`, and the domain of each choice that it is an arm of.
    pub fn outwards(&self, at: DomainId) -> impl Iterator<Item = DomainId> {
        std::iter::successors(Some(at), |at| Some(self.origins.get(at)?.0))
    }
}

impl Evaluator<'_> {
    /// A part of `at` that holds all of `side`. The same question gets the same domain.
    pub(super) fn arm_place(&mut self, at: DomainId, side: &Constraints) -> DomainId {
        if side.forms.is_empty() || self.arms.outwards(at).count() > MAX_NESTING {
            return at;
        }
        let origin = (at, side.forms.clone());
        if let Some(&domain) = self.arms.domains.get(&origin) {
            return domain;
        }
        let domain = self.restrict(at, &Constraints { forms: side.forms.clone(), rest: None });
        self.arms.domains.insert(origin.clone(), domain);
        self.arms.origins.insert(domain, origin);
        domain
    }

    /// Moves those of `checks` that were made at one of `stand_ins`, or in an arm there, to `at`.
    pub fn move_checks(&mut self, checks: Range<usize>, stand_ins: &[DomainId], at: DomainId) {
        for index in checks {
            let (mut root, mut side) = (self.guesses.checks[index].at, Constraints::default());
            while let Some((outer, forms)) = self.arms.origins.get(&root) {
                side.forms.extend(forms.iter().cloned());
                root = *outer;
            }
            if stand_ins.contains(&root) {
                self.guesses.checks[index].at = self.restrict(at, &side);
            }
        }
    }
}
