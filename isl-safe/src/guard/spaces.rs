//! Guards on spaces that ISL takes on trust, and tests for ids that may be absent.

use super::dims::Dims;
use crate::DimType::{In, Out, Param};
use crate::internal::*;

/// An object that lives in one space.
pub(crate) trait Spaced {
    fn its_space(&self) -> Result<Space>;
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
    LocalSpace Constraint Point BasicSet Set BasicMap Map UnionSet UnionMap Aff PwAff MultiAff
    MultiPwAff PwMultiAff MultiVal MultiId MultiUnionPwAff UnionPwAff UnionPwMultiAff QPolynomial
    PwQPolynomial QPolynomialFold PwQPolynomialFold UnionPwQPolynomial UnionPwQPolynomialFold
}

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

    /// The space of a set, or of parameters alone.
    #[inline]
    pub(crate) fn set_space(&self, of: &impl Spaced) -> Result<()> {
        self.expect(!of.its_space()?.is_map()?, "expected the space of a set")
    }

    #[inline]
    pub(crate) fn same_tuples(&self, a: &impl Spaced, b: &impl Spaced) -> Result<()> {
        let same = a.its_space()?.has_equal_tuples(&b.its_space()?)?;
        self.expect(same, "the spaces do not match")
    }

    #[inline]
    pub(crate) fn same_sizes(&self, a: &impl Dims, b: &impl Dims) -> Result<()> {
        for kind in [Param, In, Out] {
            let same = a.count(kind)? == b.count(kind)?;
            self.expect(same, "the numbers of dimensions differ")?;
        }
        Ok(())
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
