//! Takes an error of the caller's own type from a closure, past ISL, back to the caller.

use std::cell::RefCell;
use std::fmt;

use crate::internal::*;

/// Lets any closure that ISL calls fail with an `E`, and gives that back as an `E`.
///
/// Unlike with [`Error::custom`], `E` may borrow, and may hold ISL's objects.
///
/// ```
/// use isl_safe::{AstBuild, AstNode, Context, Error, ErrorRelay, UnionMap};
///
/// enum Failure {
///     Unsupported(AstNode),
///     Isl(Error),
/// }
///
/// impl From<Error> for Failure {
///     fn from(error: Error) -> Failure {
///         Failure::Isl(error)
///     }
/// }
///
/// let ctx = Context::new();
/// let order = UnionMap::parse(&ctx, "{ S[i] -> [i] : 0 <= i < 9 }")?;
/// let lower = |node| Err(Failure::Unsupported(node));
/// let ast = ErrorRelay::scope(|relay| {
///     let build = AstBuild::new(&ctx).set_at_each_domain(|node, _| relay.run(|| lower(node)));
///     build.node_from_schedule_map(order)
/// });
/// assert!(matches!(ast, Err(Failure::Unsupported(_))));
/// # Ok::<(), Error>(())
/// ```
///
/// The most used walks have this built in, as [`Set::try_foreach_point`] has.
pub struct ErrorRelay<E> {
    /// Each error, with the one that stands for it in ISL.
    held: RefCell<Vec<(Error, E)>>,
}

impl<E: From<Error>> ErrorRelay<E> {
    /// Runs `work`. An error that came from [`run`](Self::run) is returned as it was given, and
    /// any other is converted.
    pub fn scope<T>(work: impl FnOnce(&ErrorRelay<E>) -> Result<T>) -> Result<T, E> {
        let relay = ErrorRelay { held: RefCell::default() };
        work(&relay).map_err(|error| {
            let own = relay.held.take().into_iter().find(|(stand_in, _)| stand_in.is(&error));
            own.map_or_else(|| error.into(), |(_, own)| own)
        })
    }

    /// Runs the body of a closure. If it fails, its error is held, and one of the kind
    /// [`Custom`](ErrorKind::Custom) stands for it.
    pub fn run<T>(&self, body: impl FnOnce() -> Result<T, E>) -> Result<T> {
        body().map_err(|own| {
            let stand_in = Error::new(ErrorKind::Custom, "a closure failed with its own error");
            self.held.borrow_mut().push((stand_in.clone(), own));
            stand_in
        })
    }
}

impl<E> fmt::Debug for ErrorRelay<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ErrorRelay").finish_non_exhaustive()
    }
}

macro_rules! relayed {
    ($($name:ident::$new:ident = $old:ident($this:ty, $item:ty => $answer:ty) -> $result:ty;)+) => {$(
        impl $name {
            #[doc = concat!("[`", stringify!($old), "`](Self::", stringify!($old), ")")]
            /// for a closure with an error type of its own, which comes back as it was given.
            pub fn $new<E: From<Error>>(
                self: $this,
                mut f: impl FnMut($item) -> Result<$answer, E>,
            ) -> Result<$result, E> {
                ErrorRelay::scope(|relay| self.$old(|item| relay.run(|| f(item))))
            }
        }
    )+};
}

relayed! {
    Set::try_foreach_point = foreach_point(&Self, Point => ()) -> ();
    UnionSet::try_foreach_point = foreach_point(&Self, Point => ()) -> ();
    Schedule::try_foreach_schedule_node_top_down =
        foreach_schedule_node_top_down(&Self, &ScheduleNode => bool) -> ();
    Schedule::try_map_schedule_node_bottom_up =
        map_schedule_node_bottom_up(Self, ScheduleNode => ScheduleNode) -> Schedule;
    ScheduleNode::try_foreach_descendant_top_down =
        foreach_descendant_top_down(&Self, &ScheduleNode => bool) -> ();
    ScheduleNode::try_map_descendant_bottom_up =
        map_descendant_bottom_up(Self, ScheduleNode => ScheduleNode) -> ScheduleNode;
    AstNode::try_foreach_descendant_top_down =
        foreach_descendant_top_down(&Self, &AstNode => bool) -> ();
    AstNode::try_map_descendant_bottom_up =
        map_descendant_bottom_up(Self, AstNode => AstNode) -> AstNode;
}
