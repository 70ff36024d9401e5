//! Working with dimensions by their names. A name can be any text without a NUL.

mod align;
mod lookup;
mod project;
mod spaces;

pub use align::align_two;

use crate::DimType::{In, Out, Param};
use crate::internal::*;

/// A space, set, map or affine function, whose dimensions can be found by name.
///
/// Those of a function are its parameters and the dimensions of its domain.
pub trait NamedDims: sealed::Sealed {}

/// A set, map or affine function, which can be moved to a space with other dimensions.
pub trait Alignable: NamedDims + sealed::Movable {}

impl<T: sealed::Sealed> NamedDims for T {}
impl<T: sealed::Movable> Alignable for T {}

mod sealed {
    use crate::{DimType, Result, Space};

    pub trait Sealed {
        /// What the type itself calls the dimensions that are `Out` in [`Self::named_space`].
        const LAST_TUPLE: DimType;

        /// The space of a set or map, and that of the domain of a function.
        fn named_space(&self) -> Result<Space>;
    }

    pub trait Movable: Sealed + Sized {
        /// The same object in `target`, which has each of its names once.
        fn moved_to(self, target: &Space) -> Result<Self>;
    }
}

macro_rules! sealed {
    ($($kind:ident $space:expr => $($name:ident)+;)+) => {$($(
        impl sealed::Sealed for $name {
            const LAST_TUPLE: DimType = $kind;

            fn named_space(&self) -> Result<Space> {
                let space: fn(&$name) -> Result<Space> = $space;
                space(self)
            }
        }
    )+)+};
}

sealed! {
    Out |space| Ok(space.clone()) => Space;
    Out |it| it.space() => BasicSet Set BasicMap Map;
    In |it| it.domain_space() => Aff PwAff MultiAff PwMultiAff MultiPwAff;
}

/// One dimension of a space.
struct Dim {
    kind: DimType,
    pos: usize,
    name: Option<String>,
}

/// The parameters, inputs and outputs, in that order.
fn dims(space: &Space) -> Result<Vec<Dim>> {
    let mut dims = Vec::new();
    for kind in [Param, In, Out] {
        for pos in 0..space.dim(kind)? {
            dims.push(Dim { kind, pos, name: space.dim_name(kind, pos)? });
        }
    }
    Ok(dims)
}

fn unknown(name: &str, space: &Space) -> Error {
    Error::new(ErrorKind::Invalid, format!("no dimension of {space} is called {name:?}"))
}

fn ambiguous(name: &str, space: &Space) -> Error {
    Error::new(ErrorKind::Invalid, format!("several dimensions of {space} are called {name:?}"))
}

/// The one of `dims`, which are of `space`, that is called `name`.
fn find<'a>(dims: &'a [Dim], name: &str, space: &Space) -> Result<&'a Dim> {
    let mut found = dims.iter().filter(|dim| dim.name.as_deref() == Some(name));
    match (found.next(), found.next()) {
        (Some(dim), None) => Ok(dim),
        (None, _) => Err(unknown(name, space)),
        _ => Err(ambiguous(name, space)),
    }
}
