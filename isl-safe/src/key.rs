//! Sets and maps as keys of hash maps.

use crate::internal::*;

/// The form of a set or map, to use as the key of a hash map.
///
/// Objects with equal keys are equal. The order of constraints, disjuncts and spaces does not
/// matter, nor do the names of dimensions, but equal objects that are written differently have
/// different keys: no hash agrees with `==` on sets. A key does not change when its object does.
///
/// ```
/// use std::collections::HashMap;
/// use isl_safe::Set;
///
/// let set: Set = "{ [i] : 0 <= i < 9 }".parse()?;
/// let sizes = HashMap::from([(set.key()?, 9)]);
/// let again: Set = "{ [k] : k <= 8 and k >= 0 }".parse()?;
/// assert_eq!(sizes[&again.key()?], 9);
/// # Ok::<(), isl_safe::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key(Vec<(Space, Vec<String>)>);

impl Set {
    /// The same constraints in a space that has no names or nesting.
    pub(crate) fn anonymous(self) -> Result<Set> {
        let (params, dims) = (self.dim(DimType::Param)?, self.dim(DimType::Set)?);
        let space = Space::set_alloc(&self.ctx(), params, dims)?;
        self.reset_space(space)
    }
}

/// The disjuncts of `set` as text, in an order that depends on them alone.
fn disjuncts(set: Set) -> Result<Vec<String>> {
    let text = |part: BasicSet| {
        let part = Set::from_basic_set(part)?.anonymous()?;
        // Hashing puts the constraints in order.
        part.hash()?;
        part.to_str()
    };
    let mut texts = set.basic_sets()?.map(text).collect::<Result<Vec<_>>>()?;
    texts.sort();
    texts.dedup();
    Ok(texts)
}

fn of_union(keys: impl Iterator<Item = Result<Key>>) -> Result<Key> {
    let mut parts = Vec::new();
    for key in keys {
        parts.extend(key?.0);
    }
    parts.sort_by_cached_key(|(space, disjuncts)| (disjuncts.clone(), tuples(space)));
    Ok(Key(parts))
}

/// The text of a space's tuples, less what stands before each `]`: the names of dimensions.
fn tuples(space: &Space) -> String {
    space.to_string().split_inclusive(['[', ']']).filter(|piece| !piece.ends_with(']')).collect()
}

macro_rules! keys {
    ($($name:ident: $key:expr;)+) => {$(
        impl $name {
            /// The [`Key`] of this object. Consumes nothing. Fails only if ISL reports an error.
            pub fn key(&self) -> Result<Key> {
                let key: fn($name) -> Result<Key> = $key;
                key(self.clone())
            }
        }
    )+};
}

keys! {
    Set: |set| Ok(Key(vec![(set.space()?, disjuncts(set)?)]));
    Map: |map| Ok(Key(vec![(map.space()?, disjuncts(map.wrap()?)?)]));
    BasicSet: |set| Set::from_basic_set(set)?.key();
    BasicMap: |map| Map::from_basic_map(map)?.key();
    UnionSet: |sets| of_union(sets.sets()?.map(|set| set.key()));
    UnionMap: |maps| of_union(maps.maps()?.map(|map| map.key()));
}
