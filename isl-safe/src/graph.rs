//! An affine function as the map from each point to its value.

use crate::internal::*;

/// `{ x -> f(x) }`, also for the functions that ISL's own conversion refuses.
pub(crate) fn graph(function: PwMultiAff) -> Result<Map> {
    let space = function.space()?;
    if space.is_params()? {
        // It has no values, and so says only where it is defined.
        return Map::from_range(Set::from_params(function.domain()?.params()?)?);
    }
    let has_domain = space.is_map()?;
    if has_domain && !function.involves_nan()? {
        return function.as_map();
    }
    let mut graph = Map::empty(if has_domain { space } else { space.from_range()? })?;
    for (domain, piece) in function.pieces()? {
        if piece.involves_nan()? {
            continue;
        }
        graph = graph.union(match has_domain {
            true => piece.as_map()?.intersect_domain(domain)?,
            false => Map::from_range(piece.as_set()?)?.intersect_params(domain.params()?)?,
        })?;
    }
    Ok(graph)
}

macro_rules! graphs {
    ($($name:ident)+) => {$(
        /// Relates each point to its value, if that is integral: NaN and `1/2` are left out.
        /// A function of parameters alone gets the domain `[]`.
        impl From<$name> for Map {
            #[allow(clippy::useless_conversion, reason = "one row serves several types")]
            fn from(function: $name) -> Map {
                function.ctx().infallibly(|| graph(function.into()))
            }
        }

        /// As for [`Map`].
        impl From<$name> for UnionMap {
            fn from(function: $name) -> UnionMap {
                Map::from(function).into()
            }
        }
    )+};
}

graphs!(Aff PwAff MultiAff PwMultiAff);
