//! Guards on spaces that ISL takes on trust, and tests for ids that may be absent.

use super::dims::Dims;
use crate::DimType::{In, Out, Param};
use crate::internal::*;

/// An object that lives in one space.
pub(crate) trait Spaced {
    fn its_space(&self) -> Result<Space>;

    /// Whether it, or a member of it, has parameters alone.
    fn lacks_tuple(&self) -> Result<bool> {
        self.its_space()?.is_params()
    }
}

macro_rules! spaced {
    ($($name:ident)+) => {$(
        impl Spaced for $name {
            #[inline]
            fn its_space(&self) -> Result<Space> {
                self.space()
            }
        }
    )+};
}

spaced! {
    LocalSpace Constraint Point BasicSet Set BasicMap Map Aff PwAff MultiAff
    MultiPwAff PwMultiAff MultiVal MultiId MultiUnionPwAff UnionPwAff QPolynomial
    PwQPolynomial QPolynomialFold PwQPolynomialFold UnionPwQPolynomial UnionPwQPolynomialFold
}

macro_rules! unions {
    ($($name:ident: $members:ident),+) => {$(
        impl Spaced for $name {
            #[inline]
            fn its_space(&self) -> Result<Space> {
                self.space()
            }

            fn lacks_tuple(&self) -> Result<bool> {
                Ok(!self.$members()?.every(|member| Ok(!member.lacks_tuple()?))?)
            }
        }
    )+};
}

unions!(UnionSet: sets, UnionMap: maps, UnionPwMultiAff: pw_multi_affs);

impl Spaced for Space {
    #[inline]
    fn its_space(&self) -> Result<Space> {
        Ok(self.clone())
    }
}

impl Call {
    #[inline]
    fn expect(&self, holds: bool, message: &'static str) -> Result<()> {
        match holds {
            true => Ok(()),
            false => Err(self.refuse(ErrorKind::Invalid, message.into())),
        }
    }

    #[inline]
    fn matching(&self, holds: bool, cause: &str, a: &Space, b: &Space) -> Result<()> {
        self.require(holds, ErrorKind::Invalid, || format!("{cause}: {a} and {b}"))
    }

    /// The space of a set, or of parameters alone.
    #[inline]
    pub(crate) fn set_space(&self, of: &impl Spaced) -> Result<()> {
        self.expect(of.its_space()?.is_set()?, "expected the space of a set")
    }

    #[inline]
    pub(crate) fn map_space(&self, of: &impl Spaced) -> Result<()> {
        self.expect(of.its_space()?.is_map()?, "expected the space of a map")
    }

    #[inline]
    pub(crate) fn tupled(&self, of: &impl Spaced) -> Result<()> {
        self.expect(!of.lacks_tuple()?, "expected a tuple, and not parameters alone")
    }

    pub(crate) fn all_tupled(&self, mut items: Items<impl Spaced>) -> Result<()> {
        items.try_for_each(|item| self.tupled(&item))
    }

    pub(crate) fn all_maps(&self, mut items: Items<impl Spaced>) -> Result<()> {
        items.try_for_each(|item| self.map_space(&item))
    }

    pub(crate) fn only_maps(&self, of: &UnionMap) -> Result<()> {
        self.all_maps(of.maps()?)
    }

    #[inline]
    pub(crate) fn input_needs_tuple(&self, of: &impl Spaced, kind: DimType) -> Result<()> {
        if kind == In { self.tupled(of) } else { Ok(()) }
    }

    /// The space of a function with one value.
    pub(crate) fn one_output(&self, space: &Space) -> Result<()> {
        let plain = space.dim(Out)? == 1 && !space.has_tuple_id(Out)?;
        let nested = space.range_is_wrapping()? || space.is_wrapping()?;
        self.expect(plain && !nested, "expected a space with one plain output")
    }

    #[inline]
    pub(crate) fn same_tuples(&self, a: &impl Spaced, b: &impl Spaced) -> Result<()> {
        let (a, b) = (a.its_space()?, b.its_space()?);
        self.matching(a.has_equal_tuples(&b)?, "the spaces do not match", &a, &b)
    }

    /// ISL takes any tuple of no dimensions for parameters alone, and then compares no names.
    #[inline]
    pub(crate) fn can_meet(&self, a: &impl Spaced, b: &impl Spaced) -> Result<()> {
        let (a, b) = (a.its_space()?, b.its_space()?);
        let fits = a.has_equal_tuples(&b)? || a.is_params()? || b.is_params()?;
        self.matching(fits, "the spaces do not match", &a, &b)
    }

    #[inline]
    pub(crate) fn params_only(&self, of: &impl Dims) -> Result<()> {
        self.expect(of.count(Out)? == 0, "expected a set of parameters")
    }

    #[inline]
    pub(crate) fn same_sizes<A, B>(&self, a: &A, b: &B) -> Result<()>
    where
        A: Spaced + Dims,
        B: Spaced + Dims,
    {
        for kind in [Param, In, Out] {
            if a.count(kind)? != b.count(kind)? {
                let cause = "the numbers of dimensions differ";
                return self.matching(false, cause, &a.its_space()?, &b.its_space()?);
            }
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn same_params(&self, a: &impl Spaced, b: &impl Spaced) -> Result<()> {
        let (a, b) = (a.its_space()?, b.its_space()?);
        self.matching(a.has_equal_params(&b)?, "the parameters do not match", &a, &b)
    }

    pub(crate) fn all_in_space<T: Spaced>(&self, of: &T, mut items: Items<T>) -> Result<()> {
        items.try_for_each(|item| self.same_params(of, &item).and(self.same_tuples(of, &item)))
    }

    pub(crate) fn same_domain_sizes(&self, of: &impl Spaced, domain: &Space) -> Result<()> {
        self.same_sizes(&of.its_space()?.domain()?, domain)
    }

    /// A set in the domain's space of a map. A set counts as a map from its parameters.
    pub(crate) fn domain_of(&self, of: &impl Spaced, domain: &impl Spaced) -> Result<()> {
        let (space, domain) = (of.its_space()?, domain.its_space()?);
        match space.is_map()? {
            true => self.same_tuples(&space.domain()?, &domain),
            false => self.expect(domain.dim(Out)? == 0, "expected a set of parameters"),
        }
    }

    /// A set, or a function on one, with a dimension for each loop around `build`.
    pub(crate) fn in_build<T: Spaced + Dims>(&self, build: &AstBuild, of: &T) -> Result<()> {
        let kind = if T::KINDS.contains(&In) { In } else { Out };
        let loops = build.schedule_space()?;
        if of.count(kind)? == loops.dim(Out)? {
            return Ok(());
        }
        let cause = "the space is not that of the build's schedule";
        self.matching(false, cause, &of.its_space()?, &loops)
    }

    pub(crate) fn named_params(&self, of: &impl Spaced) -> Result<()> {
        let space = of.its_space()?;
        for pos in 0..space.dim(Param)? {
            self.expect(space.has_dim_id(Param, pos)?, "a parameter has no name")?;
        }
        Ok(())
    }

    pub(crate) fn has_tuple_id(&self, of: &impl Spaced, kind: DimType) -> Result<bool> {
        let space = of.its_space()?;
        let exists = match kind {
            In => space.is_map()?,
            _ => !space.is_params()?,
        };
        Ok(exists && space.has_tuple_id(kind)?)
    }

    pub(crate) fn has_dim_id(&self, of: &impl Spaced, kind: DimType, pos: usize) -> Result<bool> {
        of.its_space()?.has_dim_id(kind, pos)
    }

    pub(crate) fn has_note(&self, printer: &Printer, id: &Id) -> Result<bool> {
        printer.has_note(id)
    }
}
