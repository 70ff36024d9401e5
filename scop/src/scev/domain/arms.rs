//! The domains on which the arms of a `select` are evaluated.
//!
//! An arm matters only where it is chosen. An optimiser computes both, and the other often wraps,
//! as `n - 1` does in `n == 0 ? 0 : n - 1`.

use super::{At, Constraints, DomainId, Domains};

/// Arms know the conditions of this many selects around them. Each can double the work.
const MAX_NESTING: usize = 3;

impl Domains<'_> {
    /// A part of `at` that holds all points at which `chosen` does. The same question gets the same
    /// domain, so that answers for it are found again.
    pub(in crate::scev) fn arm<'a>(&mut self, at: At<'a>, chosen: &Constraints) -> At<'a> {
        if chosen.nonneg.is_empty() || self.arms_outwards(at.domain).count() > MAX_NESTING {
            return at;
        }
        let key = (at.domain, chosen.nonneg.clone());
        if let Some(&arm) = self.new.arms.get(&key).or_else(|| self.committed.arms.get(&key)) {
            return at.elsewhere(arm);
        }
        let mut arm = self.restricted(at.domain, &Constraints::all(chosen.nonneg.clone()));
        arm.is_arm = true;
        let arm = self.new.push(arm);
        self.new.arms.insert(key, arm);
        at.elsewhere(arm)
    }

    /// The domain of the select that `id` is an arm of, and the arm's constraints.
    fn select_of(&self, id: DomainId) -> Option<&(DomainId, Constraints)> {
        self[id].definition.as_ref().filter(|_| self[id].is_arm)
    }

    /// `id`, and the domain of each select that it is an arm of.
    pub(in crate::scev) fn arms_outwards(&self, id: DomainId) -> impl Iterator<Item = DomainId> {
        std::iter::successors(Some(id), |&arm| Some(self.select_of(arm)?.0))
    }

    /// The last of those, and the constraints that narrow it to `id`.
    pub(in crate::scev) fn outside_arms(&self, mut id: DomainId) -> (DomainId, Constraints) {
        let mut nonneg = Vec::new();
        while let Some((outer, arm)) = self.select_of(id) {
            nonneg.extend_from_slice(&arm.nonneg);
            id = *outer;
        }
        (id, Constraints::all(nonneg))
    }
}
