//! Projecting out and eliminating dimensions by name.

use super::{Dim, dims, find};
use crate::internal::*;

/// The dimensions of `space` that have one of `names`, in their order.
fn named(space: &Space, names: impl IntoIterator<Item: AsRef<str>>) -> Result<Vec<Dim>> {
    let mut dims = dims(space)?;
    let mut places = Vec::new();
    for name in names {
        let dim = find(&dims, name.as_ref(), space)?;
        places.push((dim.kind, dim.pos));
    }
    dims.retain(|dim| places.contains(&(dim.kind, dim.pos)));
    Ok(dims)
}

/// The dimensions of `space` that are of one of `kinds` and have none of `names`, in their order.
fn others(
    space: &Space,
    names: impl IntoIterator<Item: AsRef<str>>,
    kinds: &[DimType],
) -> Result<Vec<Dim>> {
    if let Some(kind) = kinds.iter().find(|kind| matches!(kind, DimType::Cst | DimType::Div)) {
        let message = format!("dimensions of kind {kind:?} have no names");
        return Err(Error::new(ErrorKind::Invalid, message));
    }
    let (mut affected, spared): (Vec<_>, Vec<_>) =
        dims(space)?.into_iter().partition(|dim| kinds.contains(&dim.kind));
    let mut kept = Vec::new();
    for name in names {
        let has_name = |dim: &Dim| dim.name.as_deref() == Some(name.as_ref());
        if affected.iter().any(has_name) || !spared.iter().any(has_name) {
            kept.push(find(&affected, name.as_ref(), space)?.name.clone());
        }
    }
    affected.retain(|dim| !kept.contains(&dim.name));
    Ok(affected)
}

/// Applies `remove` to each run of neighbours in `dims`, last first, so that no position moves.
fn remove_runs<T>(
    object: T,
    dims: Vec<Dim>,
    remove: fn(T, DimType, usize, usize) -> Result<T>,
) -> Result<T> {
    let runs = dims.chunk_by(|a, b| a.kind == b.kind && a.pos + 1 == b.pos);
    runs.rev().try_fold(object, |object, run| remove(object, run[0].kind, run[0].pos, run.len()))
}

macro_rules! projections {
    ($($name:ident)+) => {$(
        impl $name {
            /// Projects out the parameters and dimensions called `names`. A tuple that loses a
            /// dimension loses its own name too.
            ///
            /// Consumes `self`. Fails unless each name belongs to exactly one.
            pub fn project_out_named(self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<$name> {
                let dims = named(&self.space()?, names)?;
                remove_runs(self, dims, $name::project_out)
            }

            /// Projects out every dimension of one of `kinds`, except those called `names`. Keeping
            /// `j` of `{ [i, j] : 0 <= i < j }` gives `{ [j] : j > 0 }`.
            ///
            /// Consumes `self`. Fails if a name belongs to no dimension, or to several of those kinds.
            pub fn project_out_except(
                self,
                names: impl IntoIterator<Item: AsRef<str>>,
                kinds: &[DimType],
            ) -> Result<$name> {
                let dims = others(&self.space()?, names, kinds)?;
                remove_runs(self, dims, $name::project_out)
            }

            /// As [`project_out_named`](Self::project_out_named), but the dimensions stay, free to
            /// take any value.
            pub fn eliminate_named(self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<$name> {
                let dims = named(&self.space()?, names)?;
                remove_runs(self, dims, $name::eliminate)
            }

            /// As [`project_out_except`](Self::project_out_except), but the dimensions stay, free
            /// to take any value.
            pub fn eliminate_except(
                self,
                names: impl IntoIterator<Item: AsRef<str>>,
                kinds: &[DimType],
            ) -> Result<$name> {
                let dims = others(&self.space()?, names, kinds)?;
                remove_runs(self, dims, $name::eliminate)
            }
        }
    )+};
}

projections!(BasicSet Set BasicMap Map);
