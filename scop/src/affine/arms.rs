//! The places at which the arms of a `select` are evaluated.
//!
//! An arm matters only where it is chosen. An optimiser computes both, and the other often wraps.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Evaluator, Lin, PlaceId, Side};

/// Arms know the conditions of this many choices around them. Each can double the work.
const MAX_NESTING: usize = 3;

#[derive(Debug, Default)]
pub(super) struct Arms {
    /// By the place of the choice and the forms that hold in the arm.
    places: FxHashMap<(PlaceId, Vec<Lin>), PlaceId>,
    origins: FxHashMap<PlaceId, (PlaceId, Vec<Lin>)>,
}

impl Arms {
    /// `at`, and the place of each choice that it is an arm of.
    pub fn outwards(&self, at: PlaceId) -> impl Iterator<Item = PlaceId> {
        std::iter::successors(Some(at), |at| Some(self.origins.get(at)?.0))
    }
}

impl Evaluator<'_> {
    /// A part of `at` that holds all of `side`. The same question gets the same place.
    pub(super) fn arm_place(&mut self, at: PlaceId, side: &Side) -> PlaceId {
        if side.forms.is_empty() || self.arms.outwards(at).count() > MAX_NESTING {
            return at;
        }
        let origin = (at, side.forms.clone());
        if let Some(&place) = self.arms.places.get(&origin) {
            return place;
        }
        let place = self.restrict(at, &Side { forms: side.forms.clone(), rest: None });
        self.arms.places.insert(origin.clone(), place);
        self.arms.origins.insert(place, origin);
        place
    }

    /// Moves those of `checks` that were made at one of `stand_ins`, or in an arm there, to `at`.
    pub fn move_checks(&mut self, checks: Range<usize>, stand_ins: &[PlaceId], at: PlaceId) {
        for index in checks {
            let (mut root, mut side) = (self.guesses.checks[index].at, Side::default());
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
