//! Printing an AST with closures for its statements and loops.

use std::fmt;

use crate::internal::*;

type Hook<'a> = dyn Fn(Printer, &AstPrintOptions<'_>, &AstNode) -> Result<Printer> + 'a;

/// Closures that print the statements or loops of an [`AstNode`] in place of ISL.
///
/// They are `Fn`, since the one for loops is called again while it prints a loop's body.
///
/// ```
/// use isl_safe::{AstBuild, AstPrintOptions, Context, Format, Printer, UnionMap};
///
/// let ctx = Context::new();
/// let order = UnionMap::parse(&ctx, "{ S[i] -> [i] : 0 <= i < 9 }")?;
/// let ast = AstBuild::new(&ctx).node_from_schedule_map(order)?;
/// let options = AstPrintOptions::new().set_print_for(|p, options, node| {
///     node.for_print(p.start_line()?.print_str("#pragma omp simd")?.end_line()?, options)
/// });
/// let c = ast.print(Printer::new(&ctx)?.set_output_format(Format::C)?, &options)?.str()?;
/// assert!(c.starts_with("#pragma omp simd\nfor ("));
/// # Ok::<(), isl_safe::Error>(())
/// ```
#[derive(Default)]
#[doc(alias = "isl_ast_print_options")]
#[doc(alias = "isl_ast_print_options_free")]
pub struct AstPrintOptions<'a> {
    print_user: Option<Box<Hook<'a>>>,
    print_for: Option<Box<Hook<'a>>>,
}

impl<'a> AstPrintOptions<'a> {
    /// Options that leave everything to ISL.
    #[doc(alias = "isl_ast_print_options_alloc")]
    pub fn new() -> Self {
        Self::default()
    }

    /// Has `hook` print each statement, with its indentation and end of line.
    #[doc(alias = "isl_ast_print_options_set_print_user")]
    #[must_use]
    pub fn set_print_user(
        self,
        hook: impl Fn(Printer, &AstPrintOptions<'_>, &AstNode) -> Result<Printer> + 'a,
    ) -> Self {
        Self { print_user: Some(Box::new(hook)), ..self }
    }

    /// Has `hook` print each loop. It can leave the loop itself to [`AstNode::for_print`].
    #[doc(alias = "isl_ast_print_options_set_print_for")]
    #[must_use]
    pub fn set_print_for(
        self,
        hook: impl Fn(Printer, &AstPrintOptions<'_>, &AstNode) -> Result<Printer> + 'a,
    ) -> Self {
        Self { print_for: Some(Box::new(hook)), ..self }
    }

    /// Calls `function` with options for C that last as long as the call.
    fn print(
        &self,
        node: &AstNode,
        p: Printer,
        function: unsafe extern "C" fn(RawNode, RawPrinter, RawOptions) -> RawPrinter,
        name: &'static str,
    ) -> Result<Printer> {
        let call = Call::on(node, name);
        call.owns(&p)?;
        let frame: Frame = (&call, self);
        let user = (&raw const frame).cast_mut().cast();
        // SAFETY: the node is live, ISL consumes the printer and the options, and the result is
        // ours. No copy of the options outlives `frame`, since `run` frees those that it is given.
        unsafe {
            let mut options = sys::isl_ast_print_options_alloc(call.ctx.as_raw());
            if self.print_user.is_some() {
                options =
                    sys::isl_ast_print_options_set_print_user(options, Some(run::<false>), user);
            }
            if self.print_for.is_some() {
                options =
                    sys::isl_ast_print_options_set_print_for(options, Some(run::<true>), user);
            }
            call.status(if options.is_null() { -1 } else { 0 }).inspect_err(|_| {
                sys::isl_ast_print_options_free(options);
            })?;
            call.object(function(node.as_raw(), call.take(p), options))
        }
    }
}

impl fmt::Debug for AstPrintOptions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AstPrintOptions").finish_non_exhaustive()
    }
}

type Frame<'a> = (&'a Call, &'a AstPrintOptions<'a>);
type RawNode = *mut sys::isl_ast_node;
type RawPrinter = *mut sys::isl_printer;
type RawOptions = *mut sys::isl_ast_print_options;

unsafe extern "C" fn run<const LOOP: bool>(
    p: RawPrinter,
    raw_options: RawOptions,
    node: RawNode,
    user: *mut c_void,
) -> RawPrinter {
    // SAFETY: ISL hands back the frame of `print`, gives away the printer and the options, and
    // lends the node.
    let (&(call, options), p, node) = unsafe {
        sys::isl_ast_print_options_free(raw_options);
        let frame = &*user.cast::<Frame>();
        (frame, frame.0.given(p), frame.0.lent(node))
    };
    let hook = if LOOP { &options.print_for } else { &options.print_user };
    call.answer_object(|| match hook {
        Some(hook) => hook(p?, options, &node?),
        None => p,
    })
}

impl AstNode {
    /// Prints this node as C, with the closures of `options`.
    ///
    /// Consumes `p`. Fails if it belongs to another context, a closure fails, or ISL reports an
    /// error. [`AstPrintOptions`] has an example.
    #[doc(alias = "isl_ast_node_print")]
    pub fn print(&self, p: Printer, options: &AstPrintOptions<'_>) -> Result<Printer> {
        options.print(self, p, sys::isl_ast_node_print, "isl_ast_node_print")
    }

    /// As [`print`](Self::print), but for a loop, whose own header ISL prints.
    #[doc(alias = "isl_ast_node_for_print")]
    pub fn for_print(&self, p: Printer, options: &AstPrintOptions<'_>) -> Result<Printer> {
        options.print(self, p, sys::isl_ast_node_for_print, "isl_ast_node_for_print")
    }

    /// As [`print`](Self::print), but for a conditional.
    #[doc(alias = "isl_ast_node_if_print")]
    pub fn if_print(&self, p: Printer, options: &AstPrintOptions<'_>) -> Result<Printer> {
        options.print(self, p, sys::isl_ast_node_if_print, "isl_ast_node_if_print")
    }
}
