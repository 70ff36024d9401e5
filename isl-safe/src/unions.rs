//! The union of many parts, any of which may be an error.

use crate::internal::*;

/// What `union_all` of `U` takes: a `U` or something narrower, owned, borrowed or in a `Result`.
pub trait UnionPart<U>: sealed::Widen<U> {}

impl<U, T: sealed::Widen<U>> UnionPart<U> for T {}

mod sealed {
    pub trait Widen<U> {
        fn widen(self) -> crate::Result<U>;
    }
}

impl<U, T: sealed::Widen<U>> sealed::Widen<U> for Result<T> {
    fn widen(self) -> Result<U> {
        self?.widen()
    }
}

impl<U, T: sealed::Widen<U> + Clone> sealed::Widen<U> for &T {
    fn widen(self) -> Result<U> {
        self.clone().widen()
    }
}

macro_rules! unions {
    ($($(#[$meta:meta])* $union:ident: $($part:ident)+;)+) => {$(
        impl $union {
            /// The union of `parts`, or the first error among them. Fails if one belongs to another
            /// context than `ctx`.
            ///
            /// `collect` does the same for parts that are no `Result`. Rust's rules on foreign
            /// traits keep it from taking those that are.
            $(#[$meta])*
            pub fn union_all(
                ctx: &Context,
                parts: impl IntoIterator<Item: UnionPart<$union>>,
            ) -> Result<$union> {
                let add = |all: $union, part| all.union(sealed::Widen::widen(part)?);
                parts.into_iter().try_fold($union::empty_ctx(ctx)?, add)
            }
        }

        $(impl sealed::Widen<$union> for $part {
            fn widen(self) -> Result<$union> {
                Ok(self.into())
            }
        })+
    )+};
}

unions! {
    ///
    /// ```
    /// use isl_safe::{Context, Set, UnionSet, assert_same};
    ///
    /// let ctx = Context::new();
    /// let parts = ["{ A[0] }", "{ B[1] }"].map(|text| Set::parse(&ctx, text));
    /// assert_same!(UnionSet::union_all(&ctx, parts)?, "{ A[0]; B[1] }");
    /// # Ok::<(), isl_safe::Error>(())
    /// ```
    UnionSet: Point BasicSet Set UnionSet;
    UnionMap: BasicMap Map UnionMap;
}
