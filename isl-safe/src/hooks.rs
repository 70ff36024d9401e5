//! Closures that ISL calls while it generates an AST.
//!
//! C gets to see them only for the length of one generation, so they may borrow. A build that a
//! hook is given still points to them in C, which is why every generation sets all six anew.

use std::cell::RefCell;
use std::fmt;

use crate::internal::*;
use crate::parallel::OpenLoops;

type NodeHook<'a> = dyn FnMut(AstNode, &AstBuild) -> Result<AstNode> + 'a;
type ForHook<'a> = dyn FnMut(&AstBuild) -> Result<Id> + 'a;
type MarkHook<'a> = dyn FnMut(&Id, &AstBuild) -> Result<()> + 'a;
type LeafHook<'a> = dyn FnMut(AstBuild) -> Result<AstNode> + 'a;

/// An [`AstBuild`] with closures to call during generation. The `set_` methods of either make one.
///
/// The closures may borrow. The build that one is given has no hooks of its own.
///
/// ```
/// use isl_safe::{AstBuild, Context, Id, UnionMap};
///
/// let ctx = Context::new();
/// let order = UnionMap::parse(&ctx, "{ S[i, j] -> [i, j] : 0 <= j < i < 9 }")?;
/// let mut loops = 0;
/// let ast = AstBuild::new(&ctx)
///     .set_before_each_for(|_| {
///         loops += 1;
///         Id::with_data(&ctx, "loop", loops)
///     })
///     .node_from_schedule_map(order)?;
/// assert_eq!(loops, 2);
/// assert_eq!(ast.annotation()?.unwrap().data::<i32>(), Some(&1));
/// # Ok::<(), isl_safe::Error>(())
/// ```
pub struct HookedBuild<'a> {
    build: AstBuild,
    hooks: RefCell<Hooks<'a>>,
}

#[derive(Default)]
struct Hooks<'a> {
    at_each_domain: Option<Box<NodeHook<'a>>>,
    before_each_for: Option<Box<ForHook<'a>>>,
    after_each_for: Option<Box<NodeHook<'a>>>,
    before_each_mark: Option<Box<MarkHook<'a>>>,
    after_each_mark: Option<Box<NodeHook<'a>>>,
    create_leaf: Option<Box<LeafHook<'a>>>,
    records_loops: bool,
}

impl AstBuild {
    /// A build with no assumptions on the parameters.
    #[doc(alias = "isl_ast_build_alloc")]
    pub fn new(ctx: &Context) -> AstBuild {
        let call = Call::new(ctx, "isl_ast_build_alloc");
        // SAFETY: the context is live, and the result is ours.
        ctx.infallibly(|| unsafe { call.object(sys::isl_ast_build_alloc(ctx.as_raw())) })
    }

    /// Has each loop remember which instances it runs, for [`AstNode::for_is_parallel`] and
    /// [`AstNode::for_carried`]. Those work on the finished AST, and in `set_after_each_for`.
    ///
    /// The record is the loop's annotation, so generation fails if `set_before_each_for` is also
    /// used. Consumes `self`.
    pub fn record_loops<'a>(self) -> HookedBuild<'a> {
        HookedBuild::from(self).record_loops()
    }
}

impl HookedBuild<'_> {
    /// See [`AstBuild::record_loops`].
    #[must_use]
    pub fn record_loops(mut self) -> Self {
        self.hooks.get_mut().records_loops = true;
        self
    }
}

impl From<AstBuild> for HookedBuild<'_> {
    fn from(build: AstBuild) -> Self {
        HookedBuild { build, hooks: RefCell::default() }
    }
}

impl fmt::Debug for HookedBuild<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HookedBuild").finish_non_exhaustive()
    }
}

macro_rules! setters {
    ($($(#[$meta:meta])* $name:ident, $field:ident: $params:tt -> $result:ty;)+) => {
        impl AstBuild {$(
            $(#[$meta])*
            ///
            /// Consumes `self`. [`HookedBuild`] has an example.
            pub fn $name<'a>(self, hook: impl FnMut $params -> Result<$result> + 'a) -> HookedBuild<'a> {
                HookedBuild::from(self).$name(hook)
            }
        )+}

        impl<'a> HookedBuild<'a> {$(
            $(#[$meta])*
            #[must_use]
            pub fn $name(mut self, hook: impl FnMut $params -> Result<$result> + 'a) -> Self {
                self.hooks.get_mut().$field = Some(Box::new(hook));
                self
            }
        )+}
    };
}

setters! {
    /// Has `hook` replace the node of each statement.
    #[doc(alias = "isl_ast_build_set_at_each_domain")]
    set_at_each_domain, at_each_domain: (AstNode, &AstBuild) -> AstNode;
    /// Has `hook` make the annotation of each loop, before its body is generated.
    #[doc(alias = "isl_ast_build_set_before_each_for")]
    set_before_each_for, before_each_for: (&AstBuild) -> Id;
    /// Has `hook` replace each finished loop.
    #[doc(alias = "isl_ast_build_set_after_each_for")]
    set_after_each_for, after_each_for: (AstNode, &AstBuild) -> AstNode;
    /// Has `hook` see each mark, before what is under it is generated.
    #[doc(alias = "isl_ast_build_set_before_each_mark")]
    set_before_each_mark, before_each_mark: (&Id, &AstBuild) -> ();
    /// Has `hook` replace each finished mark node.
    #[doc(alias = "isl_ast_build_set_after_each_mark")]
    set_after_each_mark, after_each_mark: (AstNode, &AstBuild) -> AstNode;
    /// Has `hook` make each innermost node, often by generating further loops with its build.
    #[doc(alias = "isl_ast_build_set_create_leaf")]
    set_create_leaf, create_leaf: (AstBuild) -> AstNode;
}

macro_rules! generators {
    ($($(#[$meta:meta])* $name:ident($input:ty) = $function:ident;)+) => {
        impl AstBuild {$(
            $(#[$meta])*
            ///
            /// Consumes `schedule`. Fails if it belongs to another context, or ISL reports an error.
            pub fn $name(&self, schedule: $input) -> Result<AstNode> {
                Hooks::default().generate(self, schedule, sys::$function, stringify!($function))
            }
        )+}

        impl HookedBuild<'_> {$(
            $(#[$meta])*
            ///
            /// Consumes `schedule`. Fails if it belongs to another context, a hook fails or calls
            /// this same build, or ISL reports an error.
            pub fn $name(&self, schedule: $input) -> Result<AstNode> {
                let busy = |_| Error::new(ErrorKind::Invalid, "a hook called its own build");
                let mut hooks = self.hooks.try_borrow_mut().map_err(busy)?;
                hooks.generate(&self.build, schedule, sys::$function, stringify!($function))
            }
        )+}
    };
}

generators! {
    /// Code that runs the instances of a schedule tree in its order.
    ///
    /// ```
    /// use isl_safe::{AstBuild, Context, Schedule, UnionSet};
    ///
    /// let ctx = Context::new();
    /// let domain = UnionSet::parse(&ctx, "[n] -> { S[i] : 0 <= i < n }")?;
    /// let schedule = Schedule::from_domain(domain)?;
    /// let code = AstBuild::new(&ctx).node_from_schedule(schedule)?.to_c_str()?;
    /// assert_eq!(code, "for (int c0 = 0; c0 < n; c0 += 1)\n  S(c0);\n");
    /// # Ok::<(), isl_safe::Error>(())
    /// ```
    #[doc(alias = "isl_ast_build_node_from_schedule")]
    node_from_schedule(Schedule) = isl_ast_build_node_from_schedule;
    /// Code that runs the instances in the domain of `schedule` in the order of their images.
    #[doc(alias = "isl_ast_build_node_from_schedule_map")]
    node_from_schedule_map(UnionMap) = isl_ast_build_node_from_schedule_map;
    /// ISL's other name for [`node_from_schedule_map`](Self::node_from_schedule_map).
    #[doc(alias = "isl_ast_build_ast_from_schedule")]
    ast_from_schedule(UnionMap) = isl_ast_build_ast_from_schedule;
}

type RawBuild = *mut sys::isl_ast_build;
type RawNode = *mut sys::isl_ast_node;

impl Hooks<'_> {
    /// These hooks, each after the step that keeps `loops` up to date.
    fn recording<'b>(&'b mut self, loops: &'b OpenLoops) -> Result<Hooks<'b>> {
        if self.before_each_for.is_some() {
            let message = "both `record_loops` and `set_before_each_for` would annotate the loops";
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        let Hooks { at_each_domain, after_each_for, .. } = self;
        Ok(Hooks {
            before_each_for: Some(Box::new(|build| loops.enter(build))),
            at_each_domain: Some(Box::new(|node, build| {
                loops.add_statement(build)?;
                at_each_domain.iter_mut().try_fold(node, |node, hook| hook(node, build))
            })),
            create_leaf: self.create_leaf.as_mut().map(|hook| {
                Box::new(|build| loops.add_statement(&build).and_then(|()| hook(build))) as _
            }),
            after_each_for: Some(Box::new(|node, build| {
                loops.leave();
                after_each_for.iter_mut().try_fold(node, |node, hook| hook(node, build))
            })),
            before_each_mark: self.before_each_mark.as_mut().map(|hook| Box::new(hook) as _),
            after_each_mark: self.after_each_mark.as_mut().map(|hook| Box::new(hook) as _),
            records_loops: false,
        })
    }

    fn generate<T: Handle>(
        &mut self,
        build: &AstBuild,
        schedule: T,
        function: unsafe extern "C" fn(RawBuild, *mut T::Raw) -> RawNode,
        name: &'static str,
    ) -> Result<AstNode> {
        if self.records_loops {
            let loops = OpenLoops::default();
            return self.recording(&loops)?.generate(build, schedule, function, name);
        }
        let call = Call::on(build, name);
        call.owns(&schedule)?;
        let mut build = call.take(build.clone());
        macro_rules! install {
            ($field:ident, $set:ident, $run:ident) => {
                let mut closure = self.$field.as_deref_mut().map(|f| Closure::new(&call, f));
                let user = closure.as_mut().map_or(null_mut(), Closure::user);
                // SAFETY: we own the build, and `$run` expects this type of closure, which lives
                // to the end of the function.
                build = unsafe { sys::$set(build, closure.is_some().then_some($run as _), user) };
            };
        }
        install!(at_each_domain, isl_ast_build_set_at_each_domain, run_on_node);
        install!(before_each_for, isl_ast_build_set_before_each_for, run_before_for);
        install!(after_each_for, isl_ast_build_set_after_each_for, run_on_node);
        install!(before_each_mark, isl_ast_build_set_before_each_mark, run_before_mark);
        install!(after_each_mark, isl_ast_build_set_after_each_mark, run_on_node);
        install!(create_leaf, isl_ast_build_set_create_leaf, run_at_leaf);
        // SAFETY: we own the build, which is null only after an error. The result is ours.
        unsafe {
            let build: AstBuild = call.object(build)?;
            call.object(function(build.as_raw(), call.take(schedule)))
        }
    }
}

unsafe extern "C" fn run_on_node(node: RawNode, build: RawBuild, user: *mut c_void) -> RawNode {
    // SAFETY: ISL hands back the closure of `generate`, gives away the node, and lends the build.
    unsafe {
        let (call, f) = Closure::<NodeHook>::from_user(user);
        let (node, build) = (call.given(node), call.lent(build));
        call.answer_object(|| f(node?, &build?))
    }
}

unsafe extern "C" fn run_before_for(build: RawBuild, user: *mut c_void) -> *mut sys::isl_id {
    // SAFETY: ISL hands back the closure of `generate`, and lends the build.
    unsafe {
        let (call, f) = Closure::<ForHook>::from_user(user);
        let build = call.lent(build);
        call.answer_object(|| f(&build?))
    }
}

unsafe extern "C" fn run_before_mark(
    mark: *mut sys::isl_id,
    build: RawBuild,
    user: *mut c_void,
) -> c_int {
    // SAFETY: ISL hands back the closure of `generate`, and lends the mark and the build.
    unsafe {
        let (call, f) = Closure::<MarkHook>::from_user(user);
        let (mark, build) = (call.lent(mark), call.lent(build));
        call.answer_status(|| f(&mark?, &build?))
    }
}

unsafe extern "C" fn run_at_leaf(build: RawBuild, user: *mut c_void) -> RawNode {
    // SAFETY: ISL hands back the closure of `generate`, and gives away the build.
    unsafe {
        let (call, f) = Closure::<LeafHook>::from_user(user);
        let build = call.given(build);
        call.answer_object(|| f(build?))
    }
}
