//! What ISL assumes of an object's space and does not check. A result without it crashes a later call.

use std::any::Any;

use isl_safe::DimType::Out;
use isl_safe::*;

/// Whether `value` is an object whose space does not suit its type or its parts.
pub fn is_misshapen(value: &dyn Any) -> bool {
    macro_rules! require {
        ($($($name:ident)+: |$it:ident| $holds:expr;)+) => {$(
            require!(@each $it, $holds, $($name)+);
        )+};
        (@each $it:ident, $holds:expr, $($name:ident)+) => {$(
            if let Some(object) = value.downcast_ref::<$name>() {
                let holds: fn(&$name) -> Result<bool> = |$it| Ok($holds);
                return holds(object).is_ok_and(|holds| !holds);
            }
        )+};
    }
    require! {
        BasicSet Set Point: |it| it.space()?.is_set()?;
        UnionSet: |it| it.sets()?.all(|part| !is_misshapen(&part));
        Aff QPolynomial QPolynomialFold: |it| it.domain_space()?.is_set()?;
        PwAff PwQPolynomial PwQPolynomialFold: |it| it.space()?.dim(Out)? == 1;
        MultiAff MultiPwAff: |it| {
            let domain = it.domain_space()?;
            let fits = |index| it.at(index)?.domain_space()?.has_equal_tuples(&domain);
            (0..it.size()?).all(|index| fits(index).unwrap_or(true))
        };
        PwMultiAff: |it| {
            let space = it.space()?;
            let fits = |piece: MultiAff| piece.space()?.has_equal_tuples(&space);
            it.pieces()?.all(|(_, piece)| fits(piece).unwrap_or(true))
        };
        UnionPwAff: |it| it.pw_affs()?.all(|part| !is_misshapen(&part));
        UnionPwMultiAff: |it| it.pw_multi_affs()?.all(|part| !is_misshapen(&part));
    }
    false
}
