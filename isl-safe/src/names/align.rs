//! Moving an object to another space, where each dimension goes to the one of its name.
//!
//! All dimensions first become parameters. Those that the target has in its tuples then become
//! dimensions again, in its order. So a parameter can turn into a dimension, and back.

use std::collections::HashMap;

use super::sealed::{Movable, Sealed};
use super::{Alignable, Dim, NamedDims, ambiguous, dims};
use crate::DimType::{Out, Param};
use crate::internal::*;

/// Moves both objects to one space, with the names of both: first those of `first`, in its order.
///
/// Where a name is a parameter of one and a dimension of the other, `first` decides. The types may
/// differ. Beside a map, a set or function gets the wrapped space.
///
/// Consumes both. Fails if a dimension has no name, or two of one object have the same.
///
/// ```
/// use isl_safe::{Set, align_two, assert_same};
///
/// let a: Set = "[n] -> { [i, j] : i < j < n }".parse()?;
/// let b: Set = "{ [k, i] : k < i }".parse()?;
/// let (a, b) = align_two(a, b)?;
/// assert_same!((a & b)?, "[n] -> { [i, j, k] : k < i < j < n }");
/// # Ok::<(), isl_safe::Error>(())
/// ```
pub fn align_two<A: Alignable, B: Alignable>(first: A, second: B) -> Result<(A, B)> {
    let (mut leading, mut other) = (first.named_space()?, second.named_space()?);
    if other.is_map()? && !leading.is_map()? && !leading.is_wrapping()? {
        // Only the map can say which dimensions are inputs.
        std::mem::swap(&mut leading, &mut other);
    }
    let target = extended(leading, &other)?;
    Ok((first.moved_to(&target)?, second.moved_to(&target)?))
}

/// The dimensions of `space` with their ids. Fails unless each has a name of its own.
fn identified(space: &Space) -> Result<Vec<(Dim, String, Id)>> {
    let mut seen = std::collections::HashSet::new();
    let identify = |dim: Dim| match (dim.name.clone(), space.dim_id(dim.kind, dim.pos)?) {
        (Some(name), _) if !seen.insert(name.clone()) => Err(ambiguous(&name, space)),
        (Some(name), Some(id)) => Ok((dim, name, id)),
        _ => {
            let Dim { kind, pos, .. } = dim;
            let message = format!("dimension {pos} of kind {kind:?} in {space} has no name");
            Err(Error::new(ErrorKind::Invalid, message))
        }
    };
    dims(space)?.into_iter().map(identify).collect()
}

fn ids_by_name(space: &Space) -> Result<HashMap<String, Id>> {
    Ok(identified(space)?.into_iter().map(|(_, name, id)| (name, id)).collect())
}

/// The dimensions of `own` whose names `template` lacks.
fn left_over(template: &Space, own: &Space) -> Result<Vec<(Dim, String, Id)>> {
    if template.ctx() != own.ctx() {
        return Err(Error::of_kind(ErrorKind::ContextMismatch));
    }
    let known = ids_by_name(template)?;
    Ok(identified(own)?.into_iter().filter(|(_, name, _)| !known.contains_key(name)).collect())
}

/// `template`, with each dimension that only `own` has after those of its kind.
fn extended(mut template: Space, own: &Space) -> Result<Space> {
    if own.is_map()? && template.is_wrapping()? {
        template = template.unwrap()?;
    }
    for (dim, _, id) in left_over(&template, own)? {
        if dim.kind != Param && template.is_params()? {
            template = template.set_from_params()?;
        }
        let kind = if dim.kind == Param || template.is_map()? { dim.kind } else { Out };
        let end = template.dim(kind)?;
        template = template.add_dims(kind, 1)?.set_dim_id(kind, end, id)?;
    }
    Ok(template)
}

fn covering(template: Space, own: &Space) -> Result<Space> {
    let missing: Vec<_> = left_over(&template, own)?.into_iter().map(|(_, name, _)| name).collect();
    if !missing.is_empty() {
        let message = format!("the template {template} lacks the dimensions {missing:?}");
        return Err(Error::new(ErrorKind::Invalid, message));
    }
    Ok(template)
}

/// How to get from one set space to another that has all its names.
struct Route {
    /// The target's id for each parameter of the source.
    params: Vec<Id>,
    /// The target's id for each dimension of the source, unless that has parameters alone.
    bind: Option<MultiId>,
    /// The dimensions of the target, unless that has parameters alone.
    unbind: Option<MultiId>,
}

impl Route {
    fn new(source: &Space, target: &Space) -> Result<Route> {
        let ids = ids_by_name(target)?;
        let targets = |space: &Space, kind| -> Result<Vec<Id>> {
            let names = identified(space)?.into_iter().filter(|(dim, ..)| dim.kind == kind);
            let id =
                |name: &str| ids.get(name).cloned().ok_or_else(|| super::unknown(name, target));
            names.map(|(_, name, _)| id(&name)).collect()
        };
        let tuple = |space: &Space| {
            if space.is_params()? {
                return Ok(None);
            }
            let list = IdList::from_items(&space.ctx(), targets(space, Out)?)?;
            space.clone().drop_all_params()?.multi_id(list).map(Some)
        };
        Ok(Route { params: targets(source, Param)?, bind: tuple(source)?, unbind: tuple(target)? })
    }
}

macro_rules! routed {
    ($($function:ident $name:ident $bind:ident $unbind:ident;)+) => {$(
        fn $function(mut object: $name, target: &Space) -> Result<$name> {
            let target = target.as_domain()?;
            let route = Route::new(&object.named_space()?, &target)?;
            for (pos, id) in route.params.into_iter().enumerate() {
                object = object.set_dim_id(Param, pos, id)?;
            }
            let bound = route.bind.into_iter().try_fold(object, $name::$bind)?;
            route.unbind.into_iter().try_fold(bound, $name::$unbind)?.align_params(target)
        }
    )+};
}

routed! {
    move_set Set bind unbind_params;
    move_tuple MultiAff bind_domain unbind_params_insert_domain;
    move_pieces MultiPwAff bind_domain unbind_params_insert_domain;
}

/// A tuple of no members keeps its domain apart, and ISL cannot unbind that.
fn move_empty_tuple(tuple: MultiPwAff, target: &Space) -> Result<MultiPwAff> {
    let everywhere = move_tuple(MultiAff::zero(tuple.space()?)?, target)?.to_multi_pw_aff()?;
    let domain = move_set(tuple.domain()?, target)?;
    match domain.is_params()? {
        true => everywhere.intersect_params(domain),
        false => everywhere.intersect_domain(domain),
    }
}

macro_rules! movable {
    ($($name:ident |$it:ident, $target:ident| $body:expr;)+) => {$(
        impl Movable for $name {
            fn moved_to(self, $target: &Space) -> Result<$name> {
                let $it = self;
                $body
            }
        }
    )+};
}

movable! {
    Set |set, target| move_set(set, target);
    MultiAff |f, target| move_tuple(f, target);
    MultiPwAff |f, target| if f.size()? == 0 { move_empty_tuple(f, target) } else { move_pieces(f, target) };
    Map |map, target| map.wrap()?.moved_to(map_space(target)?)?.unwrap();
    BasicSet |set, target| {
        let moved = set.to_set()?.moved_to(target)?;
        moved.basic_sets()?.next().map_or_else(|| BasicSet::empty(moved.space()?), Ok)
    };
    BasicMap |map, target| map.wrap()?.moved_to(map_space(target)?)?.unwrap();
    Aff |f, target| MultiAff::from_aff(f)?.moved_to(target)?.at(0);
    PwAff |f, target| MultiPwAff::from_pw_aff(f)?.moved_to(target)?.at(0);
    PwMultiAff |f, target| PwMultiAff::from_multi_pw_aff(f.to_multi_pw_aff()?.moved_to(target)?);
}

fn map_space(target: &Space) -> Result<&Space> {
    if !target.is_map()? && !target.is_wrapping()? {
        let message = format!("a map cannot be aligned to the set space {target}");
        return Err(Error::new(ErrorKind::Invalid, message));
    }
    Ok(target)
}

macro_rules! alignments {
    ($($name:ident)+) => {$(
        impl $name {
            /// Moves this to the space of `template`, each parameter and dimension to the one of its
            /// name. Aligning `{ [j] : j > 0 }` to `[n] -> { [i, j] }` gives
            /// `[n] -> { [i, j] : j > 0 }`.
            ///
            /// A parameter becomes a dimension if `template` has it as one, and the reverse.
            /// Consumes `self`. Fails if `template` lacks one of the names, or either has a dimension
            /// without a name of its own.
            #[doc(alias = "align_spaces")]
            pub fn align_to(self, template: &impl NamedDims) -> Result<$name> {
                let target = covering(template.named_space()?, &self.named_space()?)?;
                self.moved_to(&target)
            }

            /// As [`align_to`](Self::align_to), but what `template` lacks goes after its own
            /// dimensions of that kind. A tuple that grows loses its name.
            pub fn align_to_extended(self, template: &impl NamedDims) -> Result<$name> {
                let target = extended(template.named_space()?, &self.named_space()?)?;
                self.moved_to(&target)
            }
        }
    )+};
}

alignments!(BasicSet Set BasicMap Map Aff PwAff MultiAff PwMultiAff MultiPwAff);
