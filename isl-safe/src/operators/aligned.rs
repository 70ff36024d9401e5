//! Aligns the parameters of operands for which ISL does not.

use crate::internal::*;

pub(super) trait Operand: Sized {
    /// Allocates nothing, and so leaves the count of operations as it is.
    fn has_params_of(&self, other: &Self) -> bool;

    /// With the parameters of `other` first, and then any others of its own.
    fn with_params_of(self, other: &Self) -> Result<Self>;
}

/// `operation` on the operands, once they have the same parameters.
#[inline]
pub(super) fn aligned<T: Operand>(
    operation: impl FnOnce(T, T) -> Result<T>,
) -> impl FnOnce(T, T) -> Result<T> {
    |left, right| {
        let (left, right) =
            if left.has_params_of(&right) { (left, right) } else { align(left, right)? };
        operation(left, right)
    }
}

#[cold]
fn align<T: Operand>(left: T, right: T) -> Result<(T, T)> {
    let right = right.with_params_of(&left)?;
    Ok((left.with_params_of(&right)?, right))
}

macro_rules! operands {
    ($($name:ident $space:ident $align:expr;)+) => {$(
        impl Operand for $name {
            #[inline]
            fn has_params_of(&self, other: &$name) -> bool {
                // SAFETY: both objects are live. The getter counts a reference to a space that
                // exists, and so cannot fail. Each reference is given back.
                unsafe {
                    let (ours, theirs) = (sys::$space(self.as_raw()), sys::$space(other.as_raw()));
                    let same = ours == theirs || sys::isl_space_has_equal_params(ours, theirs) > 0;
                    sys::isl_space_free(ours);
                    sys::isl_space_free(theirs);
                    same
                }
            }

            fn with_params_of(self, other: &$name) -> Result<$name> {
                let align: fn($name, Space) -> Result<$name> = $align;
                align(self, other.space()?.params()?)
            }
        }
    )+};
}

operands! {
    BasicSet isl_basic_set_get_space BasicSet::align_params;
    BasicMap isl_basic_map_get_space BasicMap::align_params;
    Aff isl_aff_get_domain_space Aff::align_params;
    QPolynomial isl_qpolynomial_get_domain_space QPolynomial::align_params;
    PwQPolynomial isl_pw_qpolynomial_get_space |f, params| f.intersect_params(params.universe_set()?);
}
