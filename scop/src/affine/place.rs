//! Places: the iterations in which a block runs or an edge is taken, and what is known there.

use isl_safe::{DimType, Set};

use super::linear::{Int, Lin};
use super::{Evaluator, Outcome, Stop, prove};
use crate::ir::Block;
use crate::model::Cause;

/// A domain may have this many disjuncts.
const MAX_DISJUNCTS: usize = 1024;
/// Coalescing compares all pairs of disjuncts, so it is left out above this many.
pub(crate) const MAX_COALESCED: usize = 48;
/// A proof looks at this many of the nearest facts.
const MAX_FACTS: usize = 96;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PlaceId(pub usize);

/// One decision that is not modelled. Two places with the same doubt are exact relative to each
/// other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Doubt {
    id: usize,
    pub cause: Cause,
}

/// The points at which every form is non-negative, within `rest` if there is one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Side {
    pub forms: Vec<Lin>,
    pub rest: Option<Set>,
}

impl Side {
    pub fn of(form: Lin) -> Self {
        Self { forms: vec![form], rest: None }
    }

    pub fn never() -> Self {
        Self::of(Lin::number(-1))
    }

    pub fn is_always(&self) -> bool {
        self.forms.is_empty() && self.rest.is_none()
    }

    pub fn is_never(&self) -> bool {
        self.forms.iter().any(|form| form.as_constant().is_some_and(|c| *c < Int::ZERO))
    }
}

#[derive(Clone, Debug)]
enum Points {
    Known(Set),
    /// Part of another place. Many are never asked for.
    Within(PlaceId, Side),
}

#[derive(Clone, Debug)]
pub(crate) struct Place {
    points: Points,
    /// The nearest entry of [`Places::facts`] that holds here.
    facts: Option<usize>,
    /// Whether the facts say all that the points do, so that ISL would prove little more.
    pub plain: bool,
    /// The header of the region's innermost loop around it.
    pub scope: Option<Block>,
    pub dims: usize,
    /// Why it may not be reached at every one of its points.
    pub doubt: Option<Doubt>,
    /// Whether it is known to have no points.
    pub dead: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Places {
    all: Vec<Place>,
    /// Forms that are non-negative, each with the next one that holds wherever it does.
    facts: Vec<(Lin, Option<usize>)>,
    doubts: usize,
}

impl std::ops::Index<PlaceId> for Places {
    type Output = Place;

    fn index(&self, id: PlaceId) -> &Place {
        &self.all[id.0]
    }
}

impl std::ops::IndexMut<PlaceId> for Places {
    fn index_mut(&mut self, id: PlaceId) -> &mut Place {
        &mut self.all[id.0]
    }
}

impl Places {
    pub fn doubt(&mut self, cause: Cause) -> Doubt {
        self.doubts += 1;
        Doubt { id: self.doubts, cause }
    }

    /// The nearest forms that are non-negative at a place.
    pub fn facts(&self, at: PlaceId) -> impl Iterator<Item = &Lin> {
        let chain = std::iter::successors(self[at].facts, |&index| self.facts[index].1);
        chain.take(MAX_FACTS).map(|index| &self.facts[index].0)
    }

    fn push(&mut self, place: Place) -> PlaceId {
        self.all.push(place);
        PlaceId(self.all.len() - 1)
    }

    /// The place of a region's entry.
    pub fn entry(&mut self, set: Set) -> PlaceId {
        let (facts, scope, doubt) = (None, None, None);
        let points = Points::Known(set);
        self.push(Place { points, facts, plain: true, scope, dims: 0, doubt, dead: false })
    }

    /// A part of `outer` with the given points.
    pub fn part(&mut self, outer: PlaceId, set: Set, doubt: Option<Doubt>) -> PlaceId {
        self.push(Place { points: Points::Known(set), plain: false, doubt, ..self[outer] })
    }
}

/// Merges disjuncts, if there are few enough for that to be quick.
pub(crate) fn tidy(set: Set) -> Outcome<Set> {
    match set.n_basic_set()? {
        0 | 1 => Ok(set),
        2..=MAX_COALESCED => Ok(set.coalesce()?),
        count if count > MAX_DISJUNCTS => Err(Stop::TooComplex),
        _ => Ok(set),
    }
}

impl Evaluator<'_> {
    /// The part of `outer` that lies in `side`.
    pub fn restrict(&mut self, outer: PlaceId, side: &Side) -> PlaceId {
        if side.is_always() {
            return outer;
        }
        let id = self.knowing(outer, &side.forms);
        let place = &mut self.places[id];
        place.points = Points::Within(outer, side.clone());
        place.plain &= side.rest.is_none();
        place.dead |= side.is_never();
        id
    }

    /// A place with the points of `outer`, where `forms` are taken to be non-negative.
    pub fn knowing(&mut self, outer: PlaceId, forms: &[Lin]) -> PlaceId {
        let mut place =
            Place { points: Points::Within(outer, Side::default()), ..self.places[outer] };
        let mut expanded = Vec::new();
        for form in forms {
            self.isl.vars.expand(form.clone(), &mut expanded);
            if expanded.last() != Some(form) && !self.isl.vars.is_plain(form) {
                expanded.push(form.clone());
            }
            expanded.extend(self.multiplied_out(form, outer));
        }
        for form in expanded {
            place.plain &= self.isl.vars.is_plain(&form);
            self.places.facts.push((form, place.facts));
            place.facts = Some(self.places.facts.len() - 1);
        }
        self.places.push(place)
    }

    /// Every iteration, from 0, of the loop entered at `entry`, and its counter.
    pub fn iterate(&mut self, entry: PlaceId, header: Block) -> (PlaceId, Lin) {
        let counter = Lin::from(self.isl.vars.counter(self.places[entry].dims));
        let id = self.restrict(entry, &Side::of(counter.clone()));
        let place = &mut self.places[id];
        (place.dims, place.scope, place.doubt) = (place.dims + 1, Some(header), None);
        (id, counter)
    }

    /// A place's points.
    pub fn points(&mut self, id: PlaceId) -> Outcome<Set> {
        let mut pending = vec![];
        let mut at = id;
        let (mut set, mut dims) = loop {
            match &self.places[at].points {
                Points::Known(set) => break (set.clone(), self.places[at].dims),
                Points::Within(outer, side) => {
                    pending.push((at, side.clone()));
                    at = *outer;
                }
            }
        };
        for (at, side) in pending.into_iter().rev() {
            let place = &self.places[at];
            if place.dims > dims {
                set = set.add_dims(DimType::Set, place.dims - dims)?;
                dims = place.dims;
            }
            if place.dead {
                set = Set::empty(set.space()?)?;
            } else if !side.is_always() {
                set = tidy(self.within(set, &side, dims)?)?;
                self.places[at].dead = set.plain_is_empty()?;
            }
            self.places[at].points = Points::Known(set.clone());
        }
        Ok(set)
    }

    /// The points of `set`, over `dims` counters, that lie in `side`.
    pub fn within(&mut self, set: Set, side: &Side, dims: usize) -> Outcome<Set> {
        let set = self.isl.constrain(set, &side.forms, dims)?;
        let Some(rest) = &side.rest else { return Ok(set) };
        Ok(set.intersect(widen(rest.clone(), dims)?)?)
    }

    /// The places in a loop whose body has been walked.
    pub fn places_in(&mut self, header: Block) -> impl Iterator<Item = &mut Place> {
        let (forest, first) = (self.forest, self.loops[&header].any_iteration.0);
        let inside = move |scope| forest.contains(header, scope);
        self.places.all[first..].iter_mut().filter(move |place| place.scope.is_some_and(inside))
    }

    /// Takes the points outside `reached` from the places in a loop.
    pub fn narrow_places(&mut self, header: Block, reached: &Set) -> Outcome<()> {
        for place in self.places_in(header) {
            place.plain = false;
            if let Points::Known(set) = &mut place.points {
                *set = tidy(set.clone().intersect(widen(reached.clone(), place.dims)?)?)?;
                place.dead |= set.plain_is_empty()?;
            }
        }
        Ok(())
    }

    /// Whether a place has no points for any parameters in the context.
    pub fn is_dead(&mut self, id: PlaceId) -> Outcome<bool> {
        if !self.places[id].dead {
            let set = self.points(id)?;
            self.places[id].dead = self.isl.is_impossible(set)?;
        }
        Ok(self.places[id].dead)
    }

    /// Whether the quick prover shows `goal >= 0` at a place.
    pub fn shows(&mut self, at: PlaceId, goal: &Lin) -> bool {
        if self.isl.vars.least(goal).is_some_and(|least| least >= Int::ZERO) {
            return true;
        }
        if goal.as_constant().is_some() {
            return false;
        }
        self.memo.place_uses += 1;
        let facts: Vec<&Lin> = self.places.facts(at).collect();
        prove::follows(&self.isl.vars, &facts, goal)
    }

    /// Whether `goal >= 0` at a place, asking ISL where it may know more than the quick prover.
    pub fn proves(&mut self, at: PlaceId, goal: &Lin) -> Outcome<bool> {
        if self.shows(at, goal) {
            return Ok(true);
        }
        let vars = &self.isl.vars;
        let settled = goal.as_constant().is_some() || self.places[at].plain && vars.is_plain(goal);
        Ok(!settled && vars.is_affine(goal) && self.counterexamples(at, goal)?.is_none())
    }

    /// The points of a place at which the affine `goal` is negative, if the context has any.
    pub fn counterexamples(&mut self, at: PlaceId, goal: &Lin) -> Outcome<Option<Set>> {
        self.memo.place_uses += 1;
        let points = self.points(at)?;
        let wide = self.isl.wide;
        let set = self.isl.constrain(points, &[goal.complement()], self.places[at].dims)?;
        self.isl.wide = wide;
        Ok((!self.isl.is_impossible(set.clone())?).then_some(set))
    }
}

/// `set` with further counters, up to `dims`, that it does not constrain.
pub(crate) fn widen(set: Set, dims: usize) -> isl_safe::Result<Set> {
    let missing = dims - set.dim(DimType::Set)?;
    if missing == 0 { Ok(set) } else { set.add_dims(DimType::Set, missing) }
}
