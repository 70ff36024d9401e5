//! Tuples of expressions: accesses, schedules and other functions with several values.

use super::{AffCond, AffExpr};
use crate::graph::graph;
use crate::internal::*;

/// A function from a set to a tuple, such as an access or a schedule. Like an [`AffExpr`], it keeps
/// its error for the end. [`Space::maps_to`] and [`Set::maps_to`] make one.
///
/// ```
/// use isl_safe::{Context, Space, assert_same};
///
/// let s = Space::unit(&Context::new())?.with_tuple("S", ["i", "j"])?;
/// let [i, j] = &s.exprs(["i", "j"])?;
///
/// let access = s.maps_to((i + 1, j / 4)).named("A").to_map()?;
/// assert_same!(access, "{ S[i, j] -> A[i + 1, floor(j/4)] }");
///
/// let order = s.maps_to((0, j, i + j)).to_multi_aff()?;
/// assert_same!(order, "{ S[i, j] -> [0, j, i + j] }");
/// # Ok::<(), isl_safe::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a tuple may hold an error"]
pub struct AffTuple(Result<PwMultiAff>);

/// The members of an [`AffTuple`]: anything that converts to an [`AffExpr`], in an array, slice or
/// `Vec`, or in a Rust tuple of up to 12, whose types may differ.
pub trait Subscripts: sealed::Members {}

impl<T: sealed::Members> Subscripts for T {}

mod sealed {
    pub trait Members {
        fn members(self) -> Vec<super::AffExpr>;
    }
}

macro_rules! sequences {
    ($([$($generics:tt)*] $sequence:ty;)+) => {$(
        impl<$($generics)*> sealed::Members for $sequence {
            fn members(self) -> Vec<AffExpr> {
                self.into_iter().map(Into::into).collect()
            }
        }
    )+};
}

sequences! {
    [T: Into<AffExpr>, const N: usize] [T; N];
    [T: Into<AffExpr>] Vec<T>;
    [T: Into<AffExpr> + Clone, const N: usize] &[T; N];
    [T: Into<AffExpr> + Clone] &Vec<T>;
    [T: Into<AffExpr> + Clone] &[T];
}

/// For the tuple of all the members, and for each shorter one.
macro_rules! tuples {
    ($($type:ident $member:ident)*) => {
        impl<$($type: Into<AffExpr>),*> sealed::Members for ($($type,)*) {
            fn members(self) -> Vec<AffExpr> {
                let ($($member,)*) = self;
                vec![$($member.into()),*]
            }
        }

        tuples!(@ $($type $member)*);
    };
    (@) => {};
    (@ $type:ident $member:ident $($rest:ident)*) => { tuples!($($rest)*); };
}

tuples!(A a B b C c D d E e F f G g H h I i J j K k L l);

impl Space {
    /// The function from each point of this space to `members`. [`AffTuple`] has an example.
    pub fn maps_to(&self, members: impl Subscripts) -> AffTuple {
        AffTuple(self.as_domain().and_then(|domain| function(domain, members.members())))
    }
}

impl Set {
    /// The function from each point of this set to `members`, which has no value elsewhere.
    pub fn maps_to(&self, members: impl Subscripts) -> AffTuple {
        AffTuple(self.space().and_then(|space| function(space, members.members()))).when(self)
    }
}

fn function(domain: Space, members: Vec<AffExpr>) -> Result<PwMultiAff> {
    let mut list = PwAffList::new(&domain.ctx(), 0)?;
    for member in &members {
        list = list.add(member.on(&domain).to_pw_aff()?)?;
    }
    let space = domain.add_unnamed_tuple_ui(members.len())?;
    PwMultiAff::from_multi_pw_aff(MultiPwAff::from_pw_aff_list(space, list)?)
}

impl AffTuple {
    /// Gives the tuple of values a name, such as that of an array. It can be any text without a NUL.
    pub fn named(self, name: &str) -> AffTuple {
        self.then(|function| {
            let id = Id::new(&function.ctx(), name)?;
            function.set_tuple_id(DimType::Out, id)
        })
    }

    /// Gives the tuple of values an id, which may carry data.
    pub fn with_id(self, id: Id) -> AffTuple {
        self.then(|function| function.set_tuple_id(DimType::Out, id))
    }

    /// Keeps only the points at which `condition` holds.
    pub fn when(self, condition: impl Into<AffCond>) -> AffTuple {
        self.then(|function| {
            let holds = condition.into().on(&function.domain_space()?).to_set()?;
            function.intersect_domain(holds)
        })
    }

    /// The function, or the first error.
    pub fn to_pw_multi_aff(&self) -> Result<PwMultiAff> {
        self.0.clone()
    }

    /// The function, or the first error. Also fails unless one formula holds on the whole space.
    pub fn to_multi_aff(&self) -> Result<MultiAff> {
        self.to_pw_multi_aff()?.coalesce()?.as_multi_aff()
    }

    /// The function as the members of a band, or the first error.
    pub fn to_multi_union_pw_aff(&self) -> Result<MultiUnionPwAff> {
        MultiUnionPwAff::from_multi_pw_aff(self.to_pw_multi_aff()?.to_multi_pw_aff()?)
    }

    /// The pairs of a point and its values, or the first error.
    pub fn to_map(&self) -> Result<Map> {
        graph(self.to_pw_multi_aff()?)
    }

    fn then(self, step: impl FnOnce(PwMultiAff) -> Result<PwMultiAff>) -> AffTuple {
        AffTuple(self.0.and_then(step))
    }
}
