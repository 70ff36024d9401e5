//! Which loads and stores of new code never meet once its tests have passed.

use rustc_hash::FxHashMap;

use crate::program::access::Location;
use crate::program::{Place, Program};

/// The arrays of a plan, as classes for an alias analysis. They hold for one run of its new loops.
#[derive(Clone, Debug, Default)]
pub struct AliasClasses {
    classes: FxHashMap<Place, usize>,
    apart: Vec<Vec<usize>>,
}

impl AliasClasses {
    pub(super) fn new(program: &Program) -> Self {
        let mut arrays = FxHashMap::<Place, Option<usize>>::default();
        for (_, access) in program.accesses() {
            let array = match access.origin.location {
                Location::Array(array) => Some(array),
                _ => None,
            };
            // A `memcpy` touches two arrays from one place.
            if let Some(place) = access.place {
                let known = arrays.entry(place).or_insert(array);
                *known = known.filter(|&own| Some(own) == array);
            }
        }
        let count = program.scop().arrays().len();
        let of = |array| {
            let all = program.accesses().map(|own| &own.1.origin);
            all.filter(move |own| own.location == Location::Array(array))
        };
        let are_apart = |a: usize, b: usize| {
            a != b
                && of(a).chain(of(b)).any(|own| own.writes)
                && of(a).all(|x| of(b).all(|y| program.original.conflict(x, y).is_none()))
        };
        Self {
            classes: arrays
                .into_iter()
                .filter_map(|(place, array)| Some((place, array?)))
                .collect(),
            apart: (0..count).map(|a| (0..count).filter(|&b| are_apart(a, b)).collect()).collect(),
        }
    }

    /// The class of the step with this [place](super::Step::place), if it has one.
    pub fn of(&self, place: Place) -> Option<usize> {
        self.classes.get(&place).copied()
    }

    /// For each class, those with which it shares no byte that either writes.
    pub fn apart(&self) -> &[Vec<usize>] {
        &self.apart
    }
}
