//! Closures that ISL keeps after the call that installs them.

use crate::internal::*;

/// The closures that an object's C side points to.
#[derive(Clone, Default)]
pub(crate) struct Hooks;

impl AstBuild {
    /// A build with no assumptions on the parameters.
    #[doc(alias = "isl_ast_build_alloc")]
    pub fn new(ctx: &Context) -> AstBuild {
        let call = Call::new(ctx, "isl_ast_build_alloc");
        // SAFETY: the context is live, and the result is ours.
        ctx.infallibly(|| unsafe { call.object(sys::isl_ast_build_alloc(ctx.as_raw())) })
    }
}
