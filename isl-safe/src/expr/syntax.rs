//! [`cond!`](crate::cond).

/// An [`AffCond`](crate::AffCond) from chains of comparisons, joined by `&&`, `||` and `!`.
///
/// ```
/// use isl_safe::{Context, Space, assert_same, cond};
///
/// let space = Space::named_set(&Context::new(), &["n"], &["i", "j"])?;
/// let [n, i, j] = &space.exprs(["n", "i", "j"])?;
/// let set = cond!(0 <= j <= i < n && (i == j || i % 4 != 0)).to_set()?;
/// assert_same!(set, "[n] -> { [i, j] : 0 <= j <= i < n and (i = j or i mod 4 > 0) }");
/// # Ok::<(), isl_safe::Error>(())
/// ```
///
/// An operand is any Rust expression that converts to an [`AffExpr`](crate::AffExpr). It is
/// evaluated once, and borrowed. A term without a comparison is another condition, a set, a map or
/// a `bool`. Put an operand in parentheses if it has a `<` of its own, as in `f::<T>()`.
///
/// Each token outside parentheses takes one of the compiler's 128 levels of macro expansion.
#[macro_export]
macro_rules! cond {
    ($($tokens:tt)+) => {
        $crate::__cond_parts!([] [] [] [] $($tokens)+)
    };
}

/// Splits the tokens at the operators. The four lists are the finished disjuncts, the finished
/// terms of the current one, the finished part of the current chain, and the current operand.
#[doc(hidden)]
#[macro_export]
macro_rules! __cond_parts {
    ([$($any:tt)*] [$($all:tt)*] [$($chain:tt)*] [$($x:tt)+] || $($rest:tt)+) => {
        $crate::__cond_parts!([$($any)* [$($all)* [$($chain)* [$($x)+]]]] [] [] [] $($rest)+)
    };
    ($any:tt [$($all:tt)*] [$($chain:tt)*] [$($x:tt)+] && $($rest:tt)+) => {
        $crate::__cond_parts!($any [$($all)* [$($chain)* [$($x)+]]] [] [] $($rest)+)
    };
    ($any:tt $all:tt [$($chain:tt)*] $x:tt <= $($rest:tt)+) => {
        $crate::__cond_parts!($any $all [$($chain)* $x le] [] $($rest)+)
    };
    ($any:tt $all:tt [$($chain:tt)*] $x:tt < $($rest:tt)+) => {
        $crate::__cond_parts!($any $all [$($chain)* $x lt] [] $($rest)+)
    };
    ($any:tt $all:tt [$($chain:tt)*] $x:tt >= $($rest:tt)+) => {
        $crate::__cond_parts!($any $all [$($chain)* $x ge] [] $($rest)+)
    };
    ($any:tt $all:tt [$($chain:tt)*] $x:tt > $($rest:tt)+) => {
        $crate::__cond_parts!($any $all [$($chain)* $x gt] [] $($rest)+)
    };
    ($any:tt $all:tt [$($chain:tt)*] $x:tt == $($rest:tt)+) => {
        $crate::__cond_parts!($any $all [$($chain)* $x eq] [] $($rest)+)
    };
    ($any:tt $all:tt [$($chain:tt)*] $x:tt != $($rest:tt)+) => {
        $crate::__cond_parts!($any $all [$($chain)* $x ne] [] $($rest)+)
    };
    ($any:tt $all:tt $chain:tt [$($x:tt)*] $next:tt $($rest:tt)*) => {
        $crate::__cond_parts!($any $all $chain [$($x)* $next] $($rest)*)
    };
    ([$([$($term:tt)+])*] [$($all:tt)*] [$($chain:tt)*] $x:tt) => {
        $crate::AffCond::any([
            $($crate::AffCond::all([$($crate::__cond_term!($term)),+]),)*
            $crate::AffCond::all([
                $($crate::__cond_term!($all),)*
                $crate::__cond_term!([$($chain)* $x]),
            ]),
        ])
    };
}

/// One term: a list of operands in brackets, with the name of a comparison between each two.
#[doc(hidden)]
#[macro_export]
macro_rules! __cond_term {
    ([[($($inner:tt)+)]]) => {
        $crate::cond!($($inner)+)
    };
    ([[! $($x:tt)+]]) => {
        !$crate::__cond_term!([[$($x)+]])
    };
    ([[$x:expr]]) => {
        $crate::AffCond::from(&$x)
    };
    ([[$first:expr] $($compare:ident [$next:expr])+]) => {{
        let mut last = $crate::AffExpr::from(&$first);
        $crate::AffCond::all([$({
            let left = ::core::mem::replace(&mut last, $crate::AffExpr::from(&$next));
            $crate::AffExpr::$compare(&left, &last)
        }),+])
    }};
}
