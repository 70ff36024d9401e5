//! Building sets and maps from named dimensions, without ISL's notation.

use super::lookup::variable;
use super::{dims, find};
use crate::internal::*;

impl Space {
    /// The space of a set with these parameters and dimensions. A name can be any text.
    ///
    /// Fails if a name holds a NUL or occurs twice, or there are more than
    /// [`MAX_DIMS`](crate::limits::MAX_DIMS) of a kind.
    ///
    /// ```
    /// use isl_safe::{Context, Space, assert_same};
    ///
    /// let space = Space::named_set(&Context::new(), &["n"], &["i", "j"])?;
    /// let [n, i, j] = space.vars(["n", "i", "j"])?;
    /// let below = space.constant(0)?.le_set(j.clone())? & (j * 2)?.le_set(i.clone())?;
    /// let triangle = (below & i.lt_set(n)?)?;
    /// assert_same!(triangle, "[n] -> { [i, j] : 0 <= 2j <= i < n }");
    /// # Ok::<(), isl_safe::Error>(())
    /// ```
    pub fn named_set(ctx: &Context, params: &[&str], dims: &[&str]) -> Result<Space> {
        let space = Space::set_alloc(ctx, params.len(), dims.len())?;
        space.name_dims(DimType::Param, 0, params)?.name_dims(DimType::Set, 0, dims)
    }

    /// The space of a map with these parameters and dimensions. Fails as [`Space::named_set`] does.
    ///
    /// Its variables are functions on the wrapped space, so a condition on them is a set that
    /// [`Set::unwrap`] turns into a map.
    ///
    /// ```
    /// use isl_safe::{Context, Space, assert_same};
    ///
    /// let space = Space::named_map(&Context::new(), &[], &["i"], &["next"])?;
    /// let [i, next] = space.vars(["i", "next"])?;
    /// assert_same!(next.eq_set((i + 1)?)?.unwrap()?, "{ [i] -> [i + 1] }");
    /// # Ok::<(), isl_safe::Error>(())
    /// ```
    pub fn named_map(ctx: &Context, params: &[&str], from: &[&str], to: &[&str]) -> Result<Space> {
        let space = Space::new(ctx, params.len(), from.len(), to.len())?;
        let space = space.name_dims(DimType::Param, 0, params)?;
        space.name_dims(DimType::In, 0, from)?.name_dims(DimType::Out, 0, to)
    }

    /// Adds parameters called `names`, which can come from any iterator of strings.
    ///
    /// Consumes `self`. Fails as [`Space::named_set`] does.
    ///
    /// ```
    /// use isl_safe::{Context, Space};
    ///
    /// let counters = (0..2).map(|depth| format!("i{depth}"));
    /// let space = Space::unit(&Context::for_thread())?.with_params(["n"])?;
    /// let access = space.with_tuple("S", counters)?.with_dims(["x"])?;
    /// assert_eq!(access, "[n] -> { S[i0, i1] -> [x] }".parse()?);
    /// # Ok::<(), isl_safe::Error>(())
    /// ```
    pub fn with_params(self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<Space> {
        let (first, names) = (self.dim(DimType::Param)?, bounded(names));
        self.add_dims(DimType::Param, names.len())?.name_dims(DimType::Param, first, &names)
    }

    /// Adds a tuple with dimensions called `names`. That turns a space of parameters into that of
    /// a set, and that of a set into that of a map from it.
    ///
    /// Consumes `self`. Fails if it is the space of a map, or as [`Space::named_set`] does.
    pub fn with_dims(self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<Space> {
        let names = bounded(names);
        self.add_unnamed_tuple_ui(names.len())?.name_dims(DimType::Out, 0, &names)
    }

    /// [`with_dims`](Self::with_dims) for a tuple called `tuple`, such as a statement or an array.
    pub fn with_tuple(
        self,
        tuple: &str,
        names: impl IntoIterator<Item: AsRef<str>>,
    ) -> Result<Space> {
        let id = Id::new(&self.ctx(), tuple)?;
        self.with_dims(names)?.set_tuple_id(DimType::Out, id)
    }

    /// The function that gives the parameter or dimension `name`. Fails unless exactly one has it.
    pub fn var(&self, name: &str) -> Result<Aff> {
        let domain = self.as_domain()?;
        variable(&domain, find(&dims(&domain)?, name, self)?)
    }

    /// [`var`](Self::var) for several names.
    pub fn vars<const N: usize>(&self, names: [&str; N]) -> Result<[Aff; N]> {
        let vars = names.iter().map(|name| self.var(name)).collect::<Result<Vec<_>>>()?;
        Ok(std::array::from_fn(|index| vars[index].clone()))
    }

    /// The constant function, to combine with those of [`var`](Self::var).
    pub fn constant(&self, value: i64) -> Result<Aff> {
        Aff::val_on_domain_space(self.as_domain()?, Val::from_i64(&self.ctx(), value)?)
    }

    /// The space on which this one's variables are functions.
    pub(crate) fn as_domain(&self) -> Result<Space> {
        if self.is_map()? { self.clone().wrap() } else { Ok(self.clone()) }
    }

    fn name_dims(
        mut self,
        kind: DimType,
        first: usize,
        names: &[impl AsRef<str>],
    ) -> Result<Space> {
        for (pos, name) in (first..).zip(names.iter().map(AsRef::as_ref)) {
            for other in [DimType::Param, DimType::In, DimType::Out] {
                if self.find_dim_by_name(other, name)?.is_some() {
                    let message = format!("two dimensions are called {name:?}");
                    return Err(Error::new(ErrorKind::Invalid, message));
                }
            }
            let id = Id::new(&self.ctx(), name)?;
            self = self.set_dim_id(kind, pos, id)?;
        }
        Ok(self)
    }
}

/// Stops at one more than is allowed, so that an endless iterator is an error too.
fn bounded<T>(names: impl IntoIterator<Item = T>) -> Vec<T> {
    names.into_iter().take(crate::limits::MAX_DIMS + 1).collect()
}
