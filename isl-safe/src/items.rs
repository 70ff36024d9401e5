//! Walks as iterators, and lists from iterators.

use crate::handle::Handle;
use crate::{Context, Map, Result, Set, UnionMap, UnionSet};

/// The parts of an object, all collected before the first is handed out.
///
/// The object may therefore be used or dropped during the walk, and no item is a `Result`.
///
/// ```
/// use isl_safe::PwAff;
///
/// let abs: PwAff = "{ [i] -> [max(i, -i)] }".parse()?;
/// for (domain, value) in abs.pieces()? {
///     println!("{value} on {domain}");
/// }
/// assert_eq!(abs.pieces()?.len(), 2);
/// # Ok::<(), isl_safe::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Items<T>(std::vec::IntoIter<T>);

impl<T> Items<T> {
    pub(crate) fn new(items: Vec<T>) -> Items<T> {
        Items(items.into_iter())
    }

    pub(crate) fn every(self, mut test: impl FnMut(T) -> Result<bool>) -> Result<bool> {
        for item in self {
            if !test(item)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl<T> Iterator for Items<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<T> DoubleEndedIterator for Items<T> {
    fn next_back(&mut self) -> Option<T> {
        self.0.next_back()
    }
}

impl<T> ExactSizeIterator for Items<T> {}

impl<T> std::iter::FusedIterator for Items<T> {}

/// The callback of a collecting walk.
pub(crate) fn keep<T>(items: &mut Vec<T>, item: T) -> Result<()> {
    items.push(item);
    Ok(())
}

/// Folds `items` into an empty collection of the first one's context, or else of the thread's.
pub(crate) fn gather<T: Handle, C>(
    items: impl IntoIterator<Item = T>,
    empty: fn(&Context) -> Result<C>,
    add: fn(C, T) -> Result<C>,
) -> Result<C> {
    let mut items = items.into_iter().peekable();
    let ctx = items.peek().map_or_else(Context::for_thread, T::context);
    items.try_fold(empty(&ctx)?, add)
}

macro_rules! list {
    ($name:ident, $element:ident) => {
        impl $name {
            /// A list of `items`. Fails if one belongs to another context, or ISL reports an error.
            pub fn from_items(
                ctx: &Context,
                items: impl IntoIterator<Item = $element>,
            ) -> Result<$name> {
                items.into_iter().try_fold($name::new(ctx, 0)?, $name::add)
            }
        }

        impl IntoIterator for &$name {
            type Item = $element;
            type IntoIter = Items<$element>;

            fn into_iter(self) -> Items<$element> {
                self.ctx().infallibly(|| self.iter())
            }
        }

        impl IntoIterator for $name {
            type Item = $element;
            type IntoIter = Items<$element>;

            fn into_iter(self) -> Items<$element> {
                (&self).into_iter()
            }
        }

        /// An empty list belongs to [this thread's default context](Context::for_thread).
        impl FromIterator<$element> for Result<$name> {
            fn from_iter<I: IntoIterator<Item = $element>>(items: I) -> Self {
                gather(items, |ctx| $name::new(ctx, 0), $name::add)
            }
        }
    };
}

pub(crate) use list;

/// The union. That of no sets belongs to [this thread's default context](Context::for_thread).
///
/// ```
/// use isl_safe::{Result, Set, UnionSet, assert_same};
///
/// let sets: [Set; 2] = ["{ A[0] }".parse()?, "{ B[1] }".parse()?];
/// let union = sets.into_iter().collect::<Result<UnionSet>>()?;
/// assert_same!(union, "{ A[0]; B[1] }");
/// # Ok::<(), isl_safe::Error>(())
/// ```
impl FromIterator<Set> for Result<UnionSet> {
    fn from_iter<I: IntoIterator<Item = Set>>(sets: I) -> Self {
        gather(sets, UnionSet::empty_ctx, UnionSet::add_set)
    }
}

/// The union. That of no maps belongs to [this thread's default context](Context::for_thread).
impl FromIterator<Map> for Result<UnionMap> {
    fn from_iter<I: IntoIterator<Item = Map>>(maps: I) -> Self {
        gather(maps, UnionMap::empty_ctx, UnionMap::add_map)
    }
}
