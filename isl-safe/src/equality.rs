//! `PartialEq` as mathematical equality, and `PartialOrd` and `Hash` where they agree with it.
//!
//! A comparison ignores budgets and cancellation. Objects that cannot be compared, such as those
//! of two contexts, are unequal.

use std::hash::{Hash, Hasher};

use crate::internal::*;

macro_rules! equality {
    ($($name:ident by $equal:expr;)+) => {$(
        impl PartialEq for $name {
            #[inline]
            fn eq(&self, other: &$name) -> bool {
                let equal: fn(&$name, &$name) -> Result<bool> = $equal;
                self.ctx().unmetered(|| equal(self, other)).unwrap_or(false)
            }
        }
    )+};
}

equality! {
    Id by |a, b| Ok(a.as_raw() == b.as_raw());
    Space by Space::is_equal;
    LocalSpace by LocalSpace::is_equal;
    Point by |a, b| Set::from(a.clone()).is_equal(&b.clone().into());
    BasicSet by BasicSet::is_equal;
    Set by Set::is_equal;
    UnionSet by UnionSet::is_equal;
    BasicMap by BasicMap::is_equal;
    Map by Map::is_equal;
    UnionMap by UnionMap::is_equal;
    Val by Val::eq;
    MultiVal by MultiVal::plain_is_equal;
    MultiId by MultiId::plain_is_equal;
    Vector by Vector::is_equal;
    Mat by Mat::is_equal;
    AstExpr by AstExpr::is_equal;
    Aff by |a, b| same_values(a.clone().into(), b.clone().into());
    PwAff by |a, b| same_values(a.clone(), b.clone());
    MultiAff by |a, b| same_tuples(a.clone().into(), b.clone().into());
    PwMultiAff by |a, b| same_tuples(a.clone().into(), b.clone().into());
    MultiPwAff by |a, b| same_tuples(a.clone(), b.clone());
    UnionPwAff by |a, b| same_parts(&a.clone().into(), &b.clone().into());
    UnionPwMultiAff by same_parts;
    MultiUnionPwAff by same_union_tuples;
}

impl Eq for Id {}
impl Eq for Space {}
impl Eq for Point {}
impl Eq for BasicSet {}
impl Eq for Set {}
impl Eq for UnionSet {}
impl Eq for BasicMap {}
impl Eq for Map {}
impl Eq for UnionMap {}
impl Eq for MultiId {}
impl Eq for Vector {}
impl Eq for Mat {}

/// ISL's own test compares graphs, which leave out the values that are not integers.
fn same_values(a: PwAff, b: PwAff) -> Result<bool> {
    Ok(!a.involves_nan()?
        && !b.involves_nan()?
        && a.clone().domain()?.is_equal(&b.clone().domain()?)?
        && a.ne_set(b)?.is_empty()?)
}

fn same_tuples(a: MultiPwAff, b: MultiPwAff) -> Result<bool> {
    if a.ctx() != b.ctx() || !a.space()?.has_equal_tuples(&b.space()?)? {
        return Ok(false);
    }
    for pos in 0..a.size()? {
        if !same_values(a.at(pos)?, b.at(pos)?)? {
            return Ok(false);
        }
    }
    a.domain()?.is_equal(&b.domain()?)
}

fn same_parts(a: &UnionPwMultiAff, b: &UnionPwMultiAff) -> Result<bool> {
    let within = |one: &UnionPwMultiAff, other: &UnionPwMultiAff| {
        let other = other.clone().align_params(one.space()?)?;
        let one = one.clone().align_params(other.space()?)?;
        one.every_pw_multi_aff(|part| {
            let counterpart = other.extract_pw_multi_aff(part.space()?)?;
            same_tuples(part.clone().into(), counterpart.into())
        })
    };
    Ok(a.ctx() == b.ctx() && within(a, b)? && within(b, a)?)
}

fn same_union_tuples(a: &MultiUnionPwAff, b: &MultiUnionPwAff) -> Result<bool> {
    if !a.space()?.has_equal_tuples(&b.space()?)? {
        return Ok(false);
    }
    for pos in 0..a.size()? {
        if a.at(pos)? != b.at(pos)? {
            return Ok(false);
        }
    }
    a.clone().domain()?.is_equal(&b.clone().domain()?)
}

/// NaN is unordered, and so are values of two contexts.
impl PartialOrd for Val {
    fn partial_cmp(&self, other: &Val) -> Option<Ordering> {
        match (Val::lt(self, other).ok()?, Val::gt(self, other).ok()?) {
            (true, _) => Some(Ordering::Less),
            (_, true) => Some(Ordering::Greater),
            _ => (self == other).then_some(Ordering::Equal),
        }
    }
}

/// `&value == 0`. It is on the reference so that `Val` itself compares with nothing but `Val`, from
/// which `value == text.parse()?` infers its type.
impl PartialEq<i64> for &Val {
    fn eq(&self, number: &i64) -> bool {
        self.partial_cmp(number) == Some(Ordering::Equal)
    }
}

/// `&value < 3`. NaN is unordered.
impl PartialOrd<i64> for &Val {
    fn partial_cmp(&self, number: &i64) -> Option<Ordering> {
        let ctx = self.ctx();
        ctx.unmetered(|| Val::partial_cmp(self, &Val::from_i64(&ctx, *number).ok()?))
    }
}

macro_rules! inclusion {
    ($($name:ident)+) => {$(
        /// Inclusion: `a <= b` if each element of `a` is in `b`. Many pairs are unordered, so
        /// `!(a <= b)` does not mean `a > b`.
        impl PartialOrd for $name {
            fn partial_cmp(&self, other: &$name) -> Option<Ordering> {
                match (self <= other, other <= self) {
                    (true, true) => Some(Ordering::Equal),
                    (true, false) => Some(Ordering::Less),
                    (false, true) => Some(Ordering::Greater),
                    (false, false) => None,
                }
            }

            fn le(&self, other: &$name) -> bool {
                self.ctx().unmetered(|| self.is_subset(other)).unwrap_or(false)
            }

            fn ge(&self, other: &$name) -> bool {
                other <= self
            }
        }
    )+};
}

inclusion!(BasicSet Set UnionSet BasicMap Map UnionMap);

impl Hash for Id {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // SAFETY: the id is live. Its hash depends on its name alone, if it has one.
        state.write_u32(unsafe { sys::isl_id_get_hash(self.as_raw()) });
    }
}

/// Covers what equality does: sizes, and the ids of parameters and tuples.
impl Hash for Space {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.ctx().unmetered(|| {
            for kind in [DimType::In, DimType::Out] {
                self.dim(kind).ok().hash(state);
                self.tuple_id(kind).ok().hash(state);
            }
            for pos in 0..self.dim(DimType::Param).unwrap_or(0) {
                self.dim_id(DimType::Param, pos).ok().hash(state);
            }
        });
    }
}
