//! `From` for the conversions that lose nothing.
//!
//! They ignore budgets and cancellation, since `From` cannot fail.

use crate::internal::*;

macro_rules! widen {
    ($($from:ident => $to:ident by $convert:expr;)+) => {$(
        impl From<$from> for $to {
            #[inline]
            fn from(narrow: $from) -> $to {
                let convert: fn($from) -> Result<$to> = $convert;
                narrow.ctx().infallibly(|| convert(narrow))
            }
        }
    )+};
}

widen! {
    Space => LocalSpace by LocalSpace::from_space;
    Constraint => BasicMap by BasicMap::from_constraint;
    Point => BasicSet by BasicSet::from_point;
    Point => Set by Set::from_point;
    Point => UnionSet by UnionSet::from_point;
    BasicSet => Set by Set::from_basic_set;
    BasicSet => UnionSet by UnionSet::from_basic_set;
    Set => UnionSet by UnionSet::from_set;
    BasicMap => Map by Map::from_basic_map;
    BasicMap => UnionMap by UnionMap::from_basic_map;
    Map => UnionMap by UnionMap::from_map;

    Aff => PwAff by PwAff::from_aff;
    Aff => MultiAff by MultiAff::from_aff;
    Aff => PwMultiAff by |aff| PwMultiAff::from_pw_aff(aff.into());
    Aff => MultiPwAff by MultiPwAff::from_aff;
    Aff => UnionPwAff by UnionPwAff::from_aff;
    Aff => UnionPwMultiAff by UnionPwMultiAff::from_aff;
    PwAff => PwMultiAff by PwMultiAff::from_pw_aff;
    PwAff => MultiPwAff by MultiPwAff::from_pw_aff;
    PwAff => UnionPwAff by UnionPwAff::from_pw_aff;
    PwAff => UnionPwMultiAff by |pa| UnionPwMultiAff::from_pw_multi_aff(pa.into());
    MultiAff => PwMultiAff by PwMultiAff::from_multi_aff;
    MultiAff => MultiPwAff by MultiPwAff::from_multi_aff;
    MultiAff => UnionPwMultiAff by UnionPwMultiAff::from_multi_aff;
    MultiAff => MultiUnionPwAff by MultiUnionPwAff::from_multi_aff;
    PwMultiAff => MultiPwAff by MultiPwAff::from_pw_multi_aff;
    PwMultiAff => UnionPwMultiAff by UnionPwMultiAff::from_pw_multi_aff;
    MultiPwAff => MultiUnionPwAff by MultiUnionPwAff::from_multi_pw_aff;
    UnionPwAff => UnionPwMultiAff by UnionPwMultiAff::from_union_pw_aff;
    UnionPwAff => MultiUnionPwAff by MultiUnionPwAff::from_union_pw_aff;

    Aff => QPolynomial by QPolynomial::from_aff;
    Term => QPolynomial by QPolynomial::from_term;
    QPolynomial => PwQPolynomial by PwQPolynomial::from_qpolynomial;
    PwQPolynomial => UnionPwQPolynomial by UnionPwQPolynomial::from_pw_qpolynomial;
    QPolynomialFold => PwQPolynomialFold by PwQPolynomialFold::from_qpolynomial_fold;
    PwQPolynomialFold => UnionPwQPolynomialFold by UnionPwQPolynomialFold::from_pw_qpolynomial_fold;

    Id => AstExpr by AstExpr::from_id;
    AstExpr => AstNode by AstNode::user_from_expr;
}

/// So that `(&map).into()` suits a method of `UnionMap`, and leaves the map usable.
macro_rules! borrowed {
    ($($to:ident: $($from:ident)+;)+) => {$($(
        impl From<&$from> for $to {
            #[inline]
            fn from(narrow: &$from) -> $to {
                narrow.clone().into()
            }
        }
    )+)+};
}

borrowed! {
    Set: BasicSet;
    Map: BasicMap;
    UnionSet: BasicSet Set;
    UnionMap: BasicMap Map;
}
