//! Building sets and maps from named dimensions, without ISL's notation.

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
        space.name_dims(DimType::Param, params)?.name_dims(DimType::Set, dims)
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
        let space = space.name_dims(DimType::Param, params)?;
        space.name_dims(DimType::In, from)?.name_dims(DimType::Out, to)
    }

    /// The function that gives the parameter or dimension `name`. Fails unless exactly one has it.
    pub fn var(&self, name: &str) -> Result<Aff> {
        let domain = self.as_domain()?;
        let mut found = Vec::new();
        for kind in [DimType::Param, DimType::Set] {
            for pos in 0..domain.dim(kind)? {
                if domain.dim_name(kind, pos)?.as_deref() == Some(name) {
                    found.push((kind, pos));
                }
            }
        }
        let [(kind, pos)] = found[..] else {
            let message = format!("{} dimensions are called {name:?}", found.len());
            return Err(Error::new(ErrorKind::Invalid, message));
        };
        Aff::var_on_domain(LocalSpace::from_space(domain)?, kind, pos)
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

    fn as_domain(&self) -> Result<Space> {
        if self.is_map()? { self.clone().wrap() } else { Ok(self.clone()) }
    }

    fn name_dims(mut self, kind: DimType, names: &[&str]) -> Result<Space> {
        for (pos, name) in names.iter().enumerate() {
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
