//! The forms of points, sets and maps.

use super::spaces::{Parts, SpaceForm};
use super::{Pack, damaged, forms, pack};
use crate::internal::*;

forms! {
    pub struct SetForm {
        space: SpaceForm,
        /// In ISL's notation, on one flat tuple, with names that ISL made up.
        constraints: String,
    }
}

impl SetForm {
    /// The form of what has `space`, and the elements of `set` once it is wrapped.
    fn new(space: Space, set: Set) -> Result<SetForm> {
        Ok(SetForm { space: space.pack()?, constraints: set.anonymous()?.to_str()? })
    }

    /// Gives the parsed constraints their space, wrapping it if it is to be a map's.
    fn placed(&self, constraints: Set, map: bool) -> Result<Set> {
        let space = Space::unpack(&self.space, &constraints.ctx())?;
        if space.is_map()? != map {
            return Err(damaged());
        }
        constraints.reset_space(if map { space.wrap()? } else { space })
    }

    fn conjunction(&self, ctx: &Context, map: bool) -> Result<BasicSet> {
        let set =
            self.placed(Set::from_basic_set(BasicSet::parse(ctx, &self.constraints)?)?, map)?;
        set.basic_sets()?.next().map_or_else(|| BasicSet::empty(set.space()?), Ok)
    }
}

pack! {
    Set as SetForm {
        |set| SetForm::new(set.space()?, set.clone()),
        |form, ctx| form.placed(Set::parse(ctx, &form.constraints)?, false),
    }
    Map as SetForm {
        |map| SetForm::new(map.space()?, map.clone().wrap()?),
        |form, ctx| form.placed(Set::parse(ctx, &form.constraints)?, true)?.unwrap(),
    }
    BasicSet as SetForm {
        |set| Set::from_basic_set(set.clone())?.pack(),
        |form, ctx| form.conjunction(ctx, false),
    }
    BasicMap as SetForm {
        |map| Map::from_basic_map(map.clone())?.pack(),
        |form, ctx| form.conjunction(ctx, true)?.unwrap(),
    }
    Point as SetForm {
        |point| point.clone().to_set()?.pack(),
        |form, ctx| Set::unpack(form, ctx)?.sample_point(),
    }
    UnionSet as Parts<SetForm> {
        |sets| Parts::new(sets.space()?, sets.sets()?),
        |form, ctx| form.fold(ctx, UnionSet::empty_space, UnionSet::add_set),
    }
    UnionMap as Parts<SetForm> {
        |maps| Parts::new(maps.space()?, maps.maps()?),
        |form, ctx| form.fold(ctx, UnionMap::empty_space, UnionMap::add_map),
    }
}
