//! Guards on kinds, positions and ranges of dimensions.

use crate::DimType::{Cst, Div, In, Out, Param};
use crate::internal::*;
use crate::limits::MAX_DIMS;

/// An object with dimensions.
pub(crate) trait Dims {
    /// The kinds that mean something for this type.
    const KINDS: &'static [DimType];

    fn count(&self, kind: DimType) -> Result<usize>;
}

macro_rules! dims {
    ($($kinds:tt: $($name:ident)+;)+) => {$($(
        impl Dims for $name {
            const KINDS: &'static [DimType] = &$kinds;

            #[inline]
            fn count(&self, kind: DimType) -> Result<usize> {
                self.dim(kind)
            }
        }
    )+)+};
}

dims! {
    [Param]: UnionSet UnionMap UnionPwAff UnionPwMultiAff UnionPwQPolynomial UnionPwQPolynomialFold;
    [Param, Out]: Set MultiUnionPwAff;
    [Param, Out, Div]: BasicSet Term;
    [Param, In]: PwAff QPolynomial PwQPolynomial PwQPolynomialFold;
    [Param, In, Div]: Aff;
    [Param, In, Out]: Space Map MultiAff MultiPwAff PwMultiAff MultiVal;
    [Param, In, Out, Div]: LocalSpace BasicMap Constraint;
}

impl Dims for Point {
    const KINDS: &'static [DimType] = &[Param, Out];

    fn count(&self, kind: DimType) -> Result<usize> {
        self.space()?.dim(kind)
    }
}

impl Dims for QPolynomialFold {
    const KINDS: &'static [DimType] = &[Param, In];

    fn count(&self, kind: DimType) -> Result<usize> {
        self.space()?.dim(kind)
    }
}

impl Call {
    #[inline]
    fn fits(&self, fits: bool, kind: DimType) -> Result<()> {
        self.require(fits, ErrorKind::Invalid, || {
            format!("dimensions of kind {kind:?} make no sense here")
        })
    }

    /// A kind of dimension that can have names.
    #[inline]
    pub(crate) fn kind<T: Dims>(&self, _: &T, kind: DimType) -> Result<()> {
        self.fits(kind != Div && T::KINDS.contains(&kind), kind)
    }

    #[inline]
    pub(crate) fn tuple<T>(&self, _: &T, kind: DimType) -> Result<()> {
        self.fits(matches!(kind, In | Out), kind)
    }

    #[inline]
    pub(crate) fn not_output(&self, kind: DimType) -> Result<()> {
        self.fits(kind != Out, kind)
    }

    #[inline]
    pub(crate) fn position<T: Dims>(&self, of: &T, kind: DimType, pos: usize) -> Result<()> {
        self.kind(of, kind)?;
        self.below(pos, of.count(kind)?)
    }

    /// Like `position`, but it may be that of a local variable.
    #[inline]
    pub(crate) fn variable<T: Dims>(&self, of: &T, kind: DimType, pos: usize) -> Result<()> {
        self.fits(T::KINDS.contains(&kind), kind)?;
        self.below(pos, of.count(kind)?)
    }

    #[inline]
    pub(crate) fn range<T: Dims>(&self, of: &T, kind: DimType, at: usize, n: usize) -> Result<()> {
        self.kind(of, kind)?;
        self.span(at, n, of.count(kind)?)
    }

    /// Like `range`, but it may be one of local variables.
    #[inline]
    pub(crate) fn variables<T: Dims>(
        &self,
        of: &T,
        kind: DimType,
        at: usize,
        n: usize,
    ) -> Result<()> {
        self.fits(T::KINDS.contains(&kind), kind)?;
        self.span(at, n, of.count(kind)?)
    }

    /// A place between dimensions, or at either end.
    #[inline]
    pub(crate) fn gap<T: Dims>(&self, of: &T, kind: DimType, pos: usize) -> Result<()> {
        self.kind(of, kind)?;
        self.up_to(pos, of.count(kind)?)
    }

    #[inline]
    pub(crate) fn growth<T: Dims>(&self, of: &T, kind: DimType, n: usize) -> Result<()> {
        self.kind(of, kind)?;
        self.within(of.count(kind)?.saturating_add(n), MAX_DIMS, "dimensions")
    }

    /// Where `n` dimensions of kind `source`, which exist, can move to.
    #[inline]
    pub(crate) fn destination<T: Dims>(
        &self,
        of: &T,
        kind: DimType,
        pos: usize,
        source: DimType,
        n: usize,
    ) -> Result<()> {
        self.kind(of, kind)?;
        self.up_to(pos, of.count(kind)? - if kind == source { n } else { 0 })
    }

    pub(crate) fn set_columns(&self, order: [DimType; 4]) -> Result<()> {
        self.permutation(&order, &[Cst, Param, Out, Div])
    }

    pub(crate) fn map_columns(&self, order: [DimType; 5]) -> Result<()> {
        self.permutation(&order, &[Cst, Param, In, Out, Div])
    }

    fn permutation(&self, order: &[DimType], kinds: &[DimType]) -> Result<()> {
        let complete = kinds.iter().all(|kind| order.contains(kind));
        self.require(complete, ErrorKind::Invalid, || {
            format!("the columns {order:?} are not {kinds:?} in some order")
        })
    }
}
