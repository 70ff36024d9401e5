//! The forms of values, ids and spaces, and of what is a space with parts.

use super::{Pack, damaged, forms, pack, pack_all};
use crate::internal::*;

forms! {
    pub struct SpaceForm {
        params: Vec<Option<String>>,
        /// None for parameters alone, one for a set, and two for a map.
        tuples: Vec<Tuple>,
    }

    struct Tuple {
        name: Option<String>,
        dims: Vec<Option<String>>,
        /// The two tuples of a wrapped map, or none.
        nested: Vec<Tuple>,
    }

    /// The elements of a tuple, the members of a union, or the pieces of a function.
    pub struct Parts<F> {
        space: SpaceForm,
        parts: Vec<F>,
    }
}

pack! {
    Val as String { |val| val.to_str(), |text, ctx| Val::parse(ctx, text) }
    Id as String {
        |id| match id.has_data() {
            true => Err(Error::new(ErrorKind::Unsupported, format!("the id {id} has Rust data"))),
            false => Ok(id.name()?.unwrap_or_default()),
        },
        |name, ctx| Id::new(ctx, name),
    }
    Space as SpaceForm {
        |space| Ok(SpaceForm { params: names(space, DimType::Param)?, tuples: tuples(space)? }),
        |form, ctx| {
            let params = Space::params_alloc(ctx, form.params.len())?;
            with_tuples(&with_names(params, DimType::Param, &form.params)?, &form.tuples)
        },
    }
}

fn names(space: &Space, kind: DimType) -> Result<Vec<Option<String>>> {
    let name = |pos| space.dim_id(kind, pos)?.as_ref().map(Id::pack).transpose();
    (0..space.dim(kind)?).map(name).collect()
}

fn with_names(mut space: Space, kind: DimType, names: &[Option<String>]) -> Result<Space> {
    for (pos, name) in names.iter().enumerate() {
        if let Some(name) = name {
            let id = Id::new(&space.ctx(), name)?;
            space = space.set_dim_id(kind, pos, id)?;
        }
    }
    Ok(space)
}

fn tuples(space: &Space) -> Result<Vec<Tuple>> {
    let tuple = |set: Space| {
        Ok(Tuple {
            name: set.tuple_id(DimType::Set)?.as_ref().map(Id::pack).transpose()?,
            dims: names(&set, DimType::Set)?,
            nested: if set.is_wrapping()? { tuples(&set.unwrap()?)? } else { Vec::new() },
        })
    };
    match (space.is_params()?, space.is_map()?) {
        (true, _) => Ok(Vec::new()),
        (_, true) => Ok(vec![tuple(space.clone().domain()?)?, tuple(space.clone().range()?)?]),
        _ => Ok(vec![tuple(space.clone())?]),
    }
}

fn with_tuples(params: &Space, tuples: &[Tuple]) -> Result<Space> {
    let set = |Tuple { name, dims, nested }: &Tuple| {
        let set = match nested.len() {
            0 => params.clone().add_unnamed_tuple_ui(dims.len())?,
            2 => with_tuples(params, nested)?.wrap()?,
            _ => return Err(damaged()),
        };
        let set = with_names(set, DimType::Set, dims)?;
        match name {
            Some(name) => set.set_tuple_id(DimType::Set, Id::new(&params.ctx(), name)?),
            None => Ok(set),
        }
    };
    match tuples {
        [] => Ok(params.clone()),
        [only] => set(only),
        [from, to] => set(from)?.map_from_domain_and_range(set(to)?),
        _ => Err(damaged()),
    }
}

impl<F> Parts<F> {
    pub(super) fn new<T: Pack<Form = F>>(
        space: Space,
        parts: impl Iterator<Item = T>,
    ) -> Result<Self> {
        Ok(Parts { space: space.pack()?, parts: pack_all(parts)? })
    }

    /// Starts from an object of the space, and adds the parts to it one by one.
    pub(super) fn fold<T: Pack<Form = F>, W>(
        &self,
        ctx: &Context,
        start: impl FnOnce(Space) -> Result<W>,
        mut add: impl FnMut(W, T) -> Result<W>,
    ) -> Result<W> {
        let start = start(Space::unpack(&self.space, ctx)?)?;
        self.parts.iter().try_fold(start, |whole, part| add(whole, T::unpack(part, ctx)?))
    }

    /// The space, and the parts as a list.
    pub(super) fn list<T: Pack<Form = F>, L>(
        &self,
        ctx: &Context,
        list: fn(&Context, Vec<T>) -> Result<L>,
    ) -> Result<(Space, L)> {
        let parts = self.parts.iter().map(|part| T::unpack(part, ctx)).collect::<Result<_>>()?;
        Ok((Space::unpack(&self.space, ctx)?, list(ctx, parts)?))
    }
}

/// A piece of a function.
impl<A: Pack, B: Pack> Pack for Pair<A, B> {
    const NAME: &'static str = "Pair";
    type Form = (A::Form, B::Form);

    fn pack(&self) -> Result<Self::Form> {
        Ok((self.0.pack()?, self.1.pack()?))
    }

    fn unpack((a, b): &Self::Form, ctx: &Context) -> Result<Self> {
        Ok(Pair(A::unpack(a, ctx)?, B::unpack(b, ctx)?))
    }
}

/// Not a tuple, which would give users a `Portable` of it.
pub(super) struct Pair<A, B>(pub(super) A, pub(super) B);

impl<A, B> From<(A, B)> for Pair<A, B> {
    fn from((a, b): (A, B)) -> Self {
        Pair(a, b)
    }
}
