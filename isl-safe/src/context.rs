//! The context that every object belongs to, and the count that keeps it alive.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::fmt;
use std::mem::{MaybeUninit, size_of};
use std::ptr::NonNull;

use isl_sys as sys;

use crate::CancelHandle;
use crate::callback::Failure;

/// ISL's options, caches and error state, shared by the objects that are made with it.
///
/// Each object keeps its context alive, so no type has a lifetime parameter. A clone is another
/// handle to the same context. A context and its objects stay on one thread, and objects of two
/// contexts cannot be combined.
///
/// ```
/// use isl_safe::{Context, Set};
///
/// let ctx = Context::new();
/// let set = Set::parse(&ctx, "{ [i] : 0 <= i < 4 }")?;
/// assert_eq!(set.ctx(), ctx);
/// drop(ctx);
/// assert_eq!(set.count_val()?.to_i64()?, 4);
/// # Ok::<(), isl_safe::Error>(())
/// ```
#[doc(alias = "isl_ctx")]
#[doc(alias = "isl_ctx_free")]
pub struct Context(NonNull<State>);

/// The Rust side of a context.
pub(crate) struct State {
    pub(crate) raw: *mut sys::isl_ctx,
    /// The number of [`Context`]s and objects. ISL's own count is private to it.
    handles: Cell<usize>,
    /// Whether the innermost budget has run out.
    pub(crate) exhausted: Cell<bool>,
    /// The handles of the enclosing `with_cancel` calls.
    pub(crate) watchers: RefCell<Vec<CancelHandle>>,
    /// Why a closure failed, on its way back through C.
    pub(crate) failure: Cell<Option<Failure>>,
    /// The data of freed ids. Their destructors may do anything, so they do not run inside C.
    retired: RefCell<Vec<Box<dyn Any>>>,
    any_retired: Cell<bool>,
}

struct Shared<T>(T);

// SAFETY: the two statics below are never written, by us or by ISL.
unsafe impl<T> Sync for Shared<T> {}

/// The end of a list of options.
static NO_OPTIONS: Shared<MaybeUninit<sys::isl_arg>> = Shared(MaybeUninit::zeroed());

/// ISL lets a context carry one block of user options. Ours holds the pointer to the [`State`].
static STATE_SLOT: Shared<sys::isl_args> = Shared(sys::isl_args {
    options_size: size_of::<NonNull<State>>(),
    args: NO_OPTIONS.0.as_ptr().cast_mut(),
});

#[inline]
fn state_slot() -> *mut sys::isl_args {
    (&raw const STATE_SLOT.0).cast_mut()
}

impl Context {
    /// A new context with ISL's default options.
    #[doc(alias = "isl_ctx_alloc")]
    pub fn new() -> Context {
        // SAFETY: each pointer is checked before use. ISL frees the slot, so it has to come from
        // ISL's allocator, which can only be reached through another context.
        unsafe {
            let scratch = sys::isl_ctx_alloc();
            let slot = sys::isl_calloc_or_die(scratch, 1, STATE_SLOT.0.options_size);
            sys::isl_ctx_free(scratch);
            let raw = sys::isl_ctx_alloc_with_options(state_slot(), slot);
            assert!(!raw.is_null(), "out of memory for an ISL context");
            sys::isl_options_set_on_error(raw, sys::ISL_ON_ERROR_CONTINUE as _);
            let state = NonNull::from(Box::leak(Box::new(State {
                raw,
                handles: Cell::new(1),
                exhausted: Cell::new(false),
                watchers: RefCell::default(),
                failure: Cell::new(None),
                retired: RefCell::default(),
                any_retired: Cell::new(false),
            })));
            slot.cast::<NonNull<State>>().write(state);
            Context(state)
        }
    }

    /// This thread's default context, which `str::parse` and `Val::from` use.
    ///
    /// ```
    /// use isl_safe::{Context, Set};
    ///
    /// let set: Set = "{ [i] : i > 0 }".parse()?;
    /// assert_eq!(set.ctx(), Context::for_thread());
    /// # Ok::<(), isl_safe::Error>(())
    /// ```
    pub fn for_thread() -> Context {
        thread_local!(static DEFAULT: Context = Context::new());
        DEFAULT.try_with(Context::clone).unwrap_or_default()
    }

    /// The C context, for use with `isl-sys`. Leave its error state clear and its quota alone.
    #[inline]
    pub fn as_raw(&self) -> *mut sys::isl_ctx {
        self.state().raw
    }

    #[inline]
    pub(crate) fn state(&self) -> &State {
        // SAFETY: the state lives until the last handle is gone, and this is one.
        unsafe { self.0.as_ref() }
    }

    /// The handle that an object of `raw` stands for, without counting another.
    ///
    /// # Safety
    ///
    /// `raw` came from [`Context::new`] and is alive. The result is dropped only in place of a
    /// handle that was counted.
    #[inline]
    pub(crate) unsafe fn uncounted(raw: *mut sys::isl_ctx) -> Context {
        // SAFETY: `new` filled the slot.
        Context(unsafe { *sys::isl_ctx_peek_options(raw, state_slot()).cast() })
    }

    /// A new handle to `raw`.
    ///
    /// # Safety
    ///
    /// `raw` came from [`Context::new`] and is alive.
    #[inline]
    pub(crate) unsafe fn counted(raw: *mut sys::isl_ctx) -> Context {
        // SAFETY: the handle is counted before it can be dropped.
        let ctx = unsafe { Context::uncounted(raw) };
        ctx.state().add_handle();
        ctx
    }

    /// Drops retired data, and frees the context if this is its last handle.
    #[cold]
    fn release(&mut self) {
        let state = self.state();
        // A destructor that called ISL now would take an error that belongs to an enclosing call.
        // SAFETY: the context is alive.
        let quiet = unsafe { sys::isl_ctx_last_error(state.raw) } == sys::isl_error_none;
        if state.any_retired.get() && (quiet || state.handles.get() == 1) {
            state.any_retired.set(false);
            let retired = state.retired.take();
            // This handle is given up after the data, even if a destructor panics.
            let _this = Context(self.0);
            drop(retired);
        } else if state.handles.get() > 1 {
            state.remove_handle();
        } else {
            // SAFETY: no handle, and so no object, is left to use either.
            unsafe {
                sys::isl_ctx_free(state.raw);
                drop(Box::from_raw(self.0.as_ptr()));
            }
        }
    }
}

impl State {
    #[inline]
    pub(crate) fn add_handle(&self) {
        let Some(handles) = self.handles.get().checked_add(1) else {
            // As in `Rc`: only `mem::forget` gets here, and wrapping would free too early.
            std::process::abort();
        };
        self.handles.set(handles);
    }

    /// Gives up a handle that is not the last.
    #[inline]
    pub(crate) fn remove_handle(&self) {
        self.handles.set(self.handles.get() - 1);
    }

    /// Has `data` dropped when the next handle is.
    pub(crate) fn retire(&self, data: Box<dyn Any>) {
        self.retired.borrow_mut().push(data);
        self.any_retired.set(true);
    }
}

impl Clone for Context {
    #[inline]
    fn clone(&self) -> Context {
        self.state().add_handle();
        Context(self.0)
    }
}

impl Drop for Context {
    #[inline]
    fn drop(&mut self) {
        let state = self.state();
        if state.handles.get() == 1 || state.any_retired.get() {
            self.release();
        } else {
            state.remove_handle();
        }
    }
}

impl Default for Context {
    fn default() -> Context {
        Context::new()
    }
}

impl PartialEq for Context {
    fn eq(&self, other: &Context) -> bool {
        self.0 == other.0
    }
}

impl Eq for Context {}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Context").field(&self.as_raw()).finish()
    }
}

/// The version of the ISL that is linked, such as `isl-0.27-IMath-32`.
///
/// ```
/// assert!(isl_safe::version().starts_with("isl-"));
/// ```
#[doc(alias = "isl_version")]
pub fn version() -> String {
    // SAFETY: the result is a static C string.
    let text = unsafe { std::ffi::CStr::from_ptr(sys::isl_version()) };
    text.to_string_lossy().trim_end().to_owned()
}
