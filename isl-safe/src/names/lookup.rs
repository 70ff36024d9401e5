//! From a name to its dimension, or to the expression for it.

use std::collections::BTreeMap;

use super::sealed::Sealed;
use super::{Dim, ambiguous, dims, find};
use crate::AffExpr;
use crate::internal::*;

/// The kind and position by which the methods of `T` know `dim`.
fn place<T: Sealed>(dim: &Dim) -> (DimType, usize) {
    (if dim.kind == DimType::Out { T::LAST_TUPLE } else { dim.kind }, dim.pos)
}

fn dictionary<V>(space: &Space, value: impl Fn(&Dim) -> Result<V>) -> Result<BTreeMap<String, V>> {
    let mut dictionary = BTreeMap::new();
    for dim in dims(space)? {
        if let Some(name) = &dim.name
            && dictionary.insert(name.clone(), value(&dim)?).is_some()
        {
            return Err(ambiguous(name, space));
        }
    }
    Ok(dictionary)
}

/// The function that gives `dim` of `space`. That of a map is on the wrapped space.
pub(super) fn variable(space: &Space, dim: &Dim) -> Result<Aff> {
    let (kind, pos) = match dim.kind {
        DimType::Param => (DimType::Param, dim.pos),
        DimType::In => (DimType::Set, dim.pos),
        _ => (DimType::Set, space.dim(DimType::In)? + dim.pos),
    };
    Aff::var_on_domain(LocalSpace::from_space(space.as_domain()?)?, kind, pos)
}

fn exprs<const N: usize>(space: &Space, names: [&str; N]) -> Result<[AffExpr; N]> {
    let exprs = space.vars(names)?.map(AffExpr::from);
    match exprs.iter().find_map(AffExpr::error) {
        Some(error) => Err(error.clone()),
        None => Ok(exprs),
    }
}

macro_rules! lookups {
    ($($name:ident)+) => {$(
        impl $name {
            /// The kind and position of the parameter or dimension `name`. Fails unless exactly
            /// one has it.
            pub fn find_var(&self, name: &str) -> Result<(DimType, usize)> {
                let space = self.named_space()?;
                find(&dims(&space)?, name, &space).map(place::<$name>)
            }

            /// The kind and position of each parameter and dimension that has a name. Fails if two
            /// have the same.
            #[doc(alias = "get_var_dict")]
            pub fn var_dict(&self) -> Result<BTreeMap<String, (DimType, usize)>> {
                dictionary(&self.named_space()?, |dim| Ok(place::<$name>(dim)))
            }

            /// The expression for the parameter or dimension `name`. It holds an error unless
            /// exactly one has that name.
            pub fn expr(&self, name: &str) -> AffExpr {
                self.named_space().and_then(|space| space.var(name)).into()
            }

            /// [`expr`](Self::expr) for several names, with the error at once. [`AffExpr`] has an
            /// example.
            pub fn exprs<const N: usize>(&self, names: [&str; N]) -> Result<[AffExpr; N]> {
                exprs(&self.named_space()?, names)
            }

            /// The expression for each parameter and dimension that has a name. Fails if two have
            /// the same.
            #[doc(alias = "make_zero_and_vars")]
            pub fn expr_dict(&self) -> Result<BTreeMap<String, AffExpr>> {
                let space = self.named_space()?;
                dictionary(&space, |dim| Ok(PwAff::from_aff(variable(&space, dim)?)?.into()))
            }
        }
    )+};
}

lookups!(Space BasicSet Set BasicMap Map Aff PwAff MultiAff PwMultiAff MultiPwAff);
