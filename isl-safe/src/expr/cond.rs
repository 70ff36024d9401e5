//! Comparisons of expressions, and their Boolean combinations.

use std::fmt;

use super::{AffExpr, Pair, common_space, lacks_space, needs_tuple};
use crate::internal::*;

/// A condition on dimensions and parameters. Like an [`AffExpr`], it keeps its error for the end.
///
/// Comparisons such as [`AffExpr::lt`] make one, and so does [`cond!`](crate::cond). They combine
/// with `&`, `|` and `!`. Beside an owned condition, the other side can also be a [`Set`].
///
/// ```
/// use isl_safe::{Context, Space, assert_same};
///
/// let space = Space::named_set(&Context::new(), &["n"], &["i", "j"])?;
/// let [n, i, j] = &space.exprs(["n", "i", "j"])?;
/// let set = (i.within(0, n) & j.between(0, i) & !(j % 2).eq(0)).to_set()?;
/// assert_same!(set, "[n] -> { [i, j] : 0 <= j <= i < n and j mod 2 = 1 }");
/// # Ok::<(), isl_safe::Error>(())
/// ```
///
/// A comparison is false where one of its sides has no value, and so its negation is true there.
#[derive(Clone)]
#[must_use = "a condition may hold an error"]
pub struct AffCond(Result<Truth>);

#[derive(Clone)]
enum Truth {
    /// Belongs to no context yet.
    Known(bool),
    Where(Set),
}

impl Truth {
    fn space(&self) -> Result<Option<Space>> {
        match self {
            Truth::Known(_) => Ok(None),
            Truth::Where(set) => set.space().map(Some),
        }
    }

    /// The points of `space`, which is that of a set, at which this holds.
    fn on(self, space: &Space) -> Result<Set> {
        match self {
            Truth::Known(true) => Set::universe(space.clone()),
            Truth::Known(false) => Set::empty(space.clone()),
            Truth::Where(set) => match needs_tuple(&set.space()?, space)? {
                true => Set::universe(space.clone())?.intersect_params(set),
                false => Ok(set),
            },
        }
    }

    /// `a & b` if `unit` is true, and `a | b` if it is false.
    fn join(self, other: Truth, unit: bool) -> Result<Truth> {
        let on_sets = if unit { Set::intersect } else { Set::union };
        match common_space([self.space()?, other.space()?])? {
            Some(space) => on_sets(self.on(&space)?, other.on(&space)?).map(Truth::Where),
            None if matches!(self, Truth::Known(known) if known == unit) => Ok(other),
            None => Ok(self),
        }
    }
}

pub(super) fn both(left: AffCond, right: AffCond) -> AffCond {
    AffCond(left.0.and_then(|left| left.join(right.0?, true)))
}

pub(super) fn either(left: AffCond, right: AffCond) -> AffCond {
    AffCond(left.0.and_then(|left| left.join(right.0?, false)))
}

pub(super) fn negation(cond: AffCond) -> AffCond {
    AffCond(cond.0.and_then(|truth| match truth {
        Truth::Known(known) => Ok(Truth::Known(!known)),
        Truth::Where(set) => set.complement().map(Truth::Where),
    }))
}

macro_rules! comparisons {
    ($($name:ident $to_set:ident $operator:tt;)+) => {
        impl AffExpr {$(
            #[doc = concat!("The condition `self ", stringify!($operator), " other`.")]
            pub fn $name(&self, other: impl Into<AffExpr>) -> AffCond {
                AffCond(Pair::new(self.clone(), other.into()).and_then(|pair| match pair {
                    Pair::Numbers(a, b) => Ok(Truth::Known(a $operator b)),
                    Pair::Functions(a, b) => a.$to_set(b).map(Truth::Where),
                }))
            }

            #[doc = concat!("The set where `self ", stringify!($operator), " other`, or the first error.")]
            pub fn $to_set(&self, other: impl Into<AffExpr>) -> Result<Set> {
                self.$name(other).to_set()
            }
        )+}
    };
}

comparisons! {
    lt lt_set <;
    le le_set <=;
    gt gt_set >;
    ge ge_set >=;
    eq eq_set ==;
    ne ne_set !=;
}

impl AffExpr {
    /// The condition `start <= self < end`, as for the range `start..end`.
    pub fn within(&self, start: impl Into<AffExpr>, end: impl Into<AffExpr>) -> AffCond {
        self.ge(start) & self.lt(end)
    }

    /// The condition `low <= self <= high`.
    pub fn between(&self, low: impl Into<AffExpr>, high: impl Into<AffExpr>) -> AffCond {
        self.ge(low) & self.le(high)
    }
}

impl AffCond {
    /// That each of `conditions` holds, which is true if there are none.
    pub fn all(conditions: impl IntoIterator<Item: Into<AffCond>>) -> AffCond {
        conditions.into_iter().map(Into::into).reduce(both).unwrap_or_else(|| true.into())
    }

    /// That one of `conditions` holds, which is false if there are none.
    pub fn any(conditions: impl IntoIterator<Item: Into<AffCond>>) -> AffCond {
        conditions.into_iter().map(Into::into).reduce(either).unwrap_or_else(|| false.into())
    }

    /// The expression `self ? then : otherwise`.
    ///
    /// ```
    /// use isl_safe::{Context, Space, assert_same};
    ///
    /// let [n, i] = &Space::named_set(&Context::new(), &["n"], &["i"])?.exprs(["n", "i"])?;
    /// let next = i.lt(n - 1).select(i + 1, 0).to_pw_aff()?;
    /// assert_same!(next, "[n] -> { [i] -> [i + 1] : i < n - 1; [i] -> [0] : i >= n - 1 }");
    /// # Ok::<(), isl_safe::Error>(())
    /// ```
    pub fn select(&self, then: impl Into<AffExpr>, otherwise: impl Into<AffExpr>) -> AffExpr {
        let select = || {
            let (truth, then, otherwise) = (self.0.clone()?, then.into().0?, otherwise.into().0?);
            let Some(space) = common_space([truth.space()?, then.space()?, otherwise.space()?])?
            else {
                return Ok(if matches!(truth, Truth::Known(true)) { then } else { otherwise });
            };
            let holds = truth.on(&space)?;
            let then = then.on(&space)?.intersect_domain(holds.clone())?;
            let otherwise = otherwise.on(&space)?.subtract_domain(holds)?;
            then.union_add(otherwise).map(super::Value::Function)
        };
        AffExpr(select())
    }

    /// The same condition in `space`, for one that may compare only numbers or parameters.
    pub fn on(&self, space: &Space) -> AffCond {
        self.0.clone().and_then(|truth| truth.on(&space.as_domain()?)).into()
    }

    /// The points at which it holds, or the first error. A condition on plain numbers needs
    /// [`on`](Self::on) first.
    pub fn to_set(&self) -> Result<Set> {
        match self.0.clone()? {
            Truth::Known(known) => Err(lacks_space(known)),
            Truth::Where(set) => Ok(set),
        }
    }

    /// As [`to_set`](Self::to_set), for a condition on the variables of a map's space.
    ///
    /// ```
    /// use isl_safe::{Context, Space, assert_same, cond};
    ///
    /// let space = Space::unit(&Context::new())?.with_tuple("S", ["i"])?.with_tuple("A", ["x"])?;
    /// let [i, x] = &space.exprs(["i", "x"])?;
    /// let window = cond!(i - 1 <= x <= i + 1).to_map()?;
    /// assert_same!(window, "{ S[i] -> A[x] : i - 1 <= x <= i + 1 }");
    /// # Ok::<(), isl_safe::Error>(())
    /// ```
    pub fn to_map(&self) -> Result<Map> {
        let set = self.to_set()?;
        if !set.is_wrapping()? {
            let message = format!("{} is not the space of a map", set.space()?);
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        set.unwrap()
    }

    /// The error that a conversion would return, if a step has failed.
    pub fn error(&self) -> Option<&Error> {
        self.0.as_ref().err()
    }
}

/// A truth value, which fits any space of any context.
impl From<bool> for AffCond {
    fn from(known: bool) -> AffCond {
        AffCond(Ok(Truth::Known(known)))
    }
}

/// That a point is in the set.
impl From<Set> for AffCond {
    fn from(set: Set) -> AffCond {
        AffCond(Ok(Truth::Where(set)))
    }
}

/// That a point is in the set.
impl From<BasicSet> for AffCond {
    fn from(set: BasicSet) -> AffCond {
        set.to_set().into()
    }
}

/// That a pair is in the map.
impl From<Map> for AffCond {
    fn from(map: Map) -> AffCond {
        map.wrap().into()
    }
}

/// Keeps the error for later.
impl<T: Into<AffCond>> From<Result<T>> for AffCond {
    fn from(result: Result<T>) -> AffCond {
        result.map_or_else(|error| AffCond(Err(error)), T::into)
    }
}

impl<T: Clone + Into<AffCond>> From<&T> for AffCond {
    fn from(operand: &T) -> AffCond {
        operand.clone().into()
    }
}

impl fmt::Debug for AffCond {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Ok(Truth::Known(known)) => write!(f, "AffCond({known})"),
            Ok(Truth::Where(set)) => write!(f, "AffCond({set})"),
            Err(error) => write!(f, "AffCond(<{error}>)"),
        }
    }
}
