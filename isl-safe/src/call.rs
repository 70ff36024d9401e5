//! One call into ISL: its arguments on the way in, its result and error state on the way out.
//!
//! ISL can return a wrong object along with an error, so the error state is read after every call,
//! whatever came back, and is left clear.

use std::borrow::Cow;
use std::ffi::{CStr, CString, c_char, c_int, c_long};
use std::ptr::NonNull;

use isl_sys as sys;

use crate::callback::Failure;
use crate::enums::Choice;
use crate::error::Details;
use crate::handle::Handle;
use crate::{Context, Error, ErrorKind, Result};

/// Keeps the context alive while ISL consumes what may be its last object.
pub(crate) struct Call {
    pub(crate) ctx: Context,
    function: &'static str,
}

impl Call {
    #[inline]
    pub(crate) fn new(ctx: &Context, function: &'static str) -> Call {
        let ctx = ctx.clone();
        Call { ctx, function }
    }

    #[inline]
    pub(crate) fn on(object: &impl Handle, function: &'static str) -> Call {
        let ctx = object.context();
        Call { ctx, function }
    }

    /// Checks that another argument belongs to the same context.
    #[inline]
    pub(crate) fn owns(&self, object: &impl Handle) -> Result<()> {
        if object.raw_ctx() == self.ctx.as_raw() {
            return Ok(());
        }
        let kind = ErrorKind::ContextMismatch;
        Err(self.refuse(kind, kind.message().into()))
    }

    /// Hands an argument of this context over to C.
    #[inline]
    pub(crate) fn take<T: Handle>(&self, object: T) -> *mut T::Raw {
        self.ctx.state().remove_handle();
        object.leak()
    }

    pub(crate) fn c_string(&self, text: &str) -> Result<CString> {
        CString::new(text).map_err(|nul| {
            let message = format!("the text has a NUL at byte {}", nul.nul_position());
            self.refuse(ErrorKind::Invalid, message.into())
        })
    }

    /// Converts to a `long`, which has only 32 bits on some platforms.
    #[inline]
    pub(crate) fn narrow<T, L: TryFrom<T>>(&self, value: T) -> Result<L> {
        let message = "the number does not fit C's long";
        L::try_from(value).map_err(|_| self.refuse(ErrorKind::OutOfRange, message.into()))
    }

    /// The error of a guard.
    #[cold]
    pub(crate) fn refuse(&self, kind: ErrorKind, message: Cow<'static, str>) -> Error {
        let mut details = Details::new(kind, message);
        details.function = Some(self.function);
        details.finish()
    }

    /// Whether the error state is set.
    #[inline]
    pub(crate) fn failed(&self) -> bool {
        // SAFETY: the context is alive.
        let error = unsafe { sys::isl_ctx_last_error(self.ctx.as_raw()) };
        // Another thread cannot safely signal an unpatched ISL, so it is stopped between calls.
        error != sys::isl_error_none || (!sys::PATCHED && self.ctx.is_cancelled())
    }

    /// `value`, unless the error state is set.
    #[inline]
    pub(crate) fn value<T>(&self, value: T) -> Result<T> {
        self.unless(false, value)
    }

    #[inline]
    fn unless<T>(&self, bad: bool, value: T) -> Result<T> {
        match bad || self.failed() {
            true => Err(self.take_error()),
            false => Ok(value),
        }
    }

    #[inline]
    pub(crate) fn status(&self, status: c_int) -> Result<()> {
        self.unless(status < 0, ())
    }

    #[inline]
    pub(crate) fn flag(&self, flag: c_int) -> Result<bool> {
        self.unless(flag < 0, flag > 0)
    }

    #[inline]
    pub(crate) fn size(&self, size: c_int) -> Result<usize> {
        self.unless(size < 0, size as usize)
    }

    #[inline]
    pub(crate) fn index(&self, index: c_int) -> Result<Option<usize>> {
        self.value(index.try_into().ok())
    }

    #[inline]
    #[allow(clippy::useless_conversion, reason = "a long has 32 bits on Windows")]
    pub(crate) fn long(&self, value: c_long) -> Result<i64> {
        self.value(value.into())
    }

    #[inline]
    pub(crate) fn choice<T: Choice>(&self, value: c_int) -> Result<T> {
        T::from_c(self.value(value)?).ok_or_else(|| self.take_error())
    }

    /// Takes over a result.
    ///
    /// # Safety
    ///
    /// `raw` is null, or an object of this context that the caller owns.
    #[inline]
    pub(crate) unsafe fn object<T: Handle>(&self, raw: *mut T::Raw) -> Result<T> {
        // SAFETY: the caller owns `raw`. ISL's `free` functions accept null.
        unsafe {
            match NonNull::new(raw) {
                Some(raw) if !self.failed() => Ok(self.adopt(raw)),
                _ => {
                    T::free(raw);
                    Err(self.take_error())
                }
            }
        }
    }

    /// Takes over a result for which null without an error means that there is none.
    ///
    /// # Safety
    ///
    /// As for [`Call::object`].
    #[inline]
    pub(crate) unsafe fn maybe_object<T: Handle>(&self, raw: *mut T::Raw) -> Result<Option<T>> {
        match raw.is_null() {
            true => self.value(None),
            // SAFETY: by the caller's promise.
            false => unsafe { self.object(raw) }.map(Some),
        }
    }

    /// # Safety
    ///
    /// `raw` is an object of this context that the caller owns.
    #[inline]
    pub(crate) unsafe fn adopt<T: Handle>(&self, raw: NonNull<T::Raw>) -> T {
        self.ctx.state().add_handle();
        // SAFETY: by the caller's promise, and the handle has been counted.
        unsafe { T::wrap(raw) }
    }

    /// Copies a string that stays ISL's.
    ///
    /// # Safety
    ///
    /// `name` is null or a C string.
    pub(crate) unsafe fn name(&self, name: *const c_char) -> Result<Option<String>> {
        // SAFETY: by the caller's promise.
        self.value(unsafe { copy_string(name) })
    }

    /// Takes over a string.
    ///
    /// # Safety
    ///
    /// `text` is null, or a string from ISL that the caller owns.
    pub(crate) unsafe fn text(&self, text: *mut c_char) -> Result<String> {
        // SAFETY: by the caller's promise.
        let copy = unsafe {
            let copy = copy_string(text);
            sys::free_string(text);
            copy
        };
        self.unless(copy.is_none(), copy.unwrap_or_default())
    }

    /// Reads and clears the error state. If a closure panicked, the panic goes on from here.
    #[cold]
    #[doc(alias = "isl_ctx_reset_error")]
    fn take_error(&self) -> Error {
        let raw = self.ctx.as_raw();
        // SAFETY: the context is alive, and the strings are copied before it is used again.
        let (code, message, file, line) = unsafe {
            let state = (
                sys::isl_ctx_last_error(raw),
                copy_string(sys::isl_ctx_last_error_msg(raw)),
                copy_string(sys::isl_ctx_last_error_file(raw)),
                sys::isl_ctx_last_error_line(raw),
            );
            sys::isl_ctx_reset_error(raw);
            state
        };
        match self.ctx.state().failure.take() {
            Some(Failure::Error(error)) => return error,
            Some(Failure::Panic(payload)) => std::panic::resume_unwind(payload),
            None => {}
        }

        // Running out makes further errors, so the code alone does not tell whether it happened.
        if code == sys::isl_error_abort || self.ctx.is_cancelled() {
            return self.refuse(ErrorKind::Cancelled, ErrorKind::Cancelled.message().into());
        }
        if code == sys::isl_error_quota || self.ctx.budget_left() == Some(0) {
            self.ctx.state().exhausted.set(true);
            return self.refuse(ErrorKind::Budget, ErrorKind::Budget.message().into());
        }
        let kind = match code {
            sys::isl_error_alloc => ErrorKind::OutOfMemory,
            sys::isl_error_internal => ErrorKind::Internal,
            _ if self.function.ends_with("_read_from_str") => ErrorKind::Syntax,
            _ if message.as_deref().is_some_and(is_about_a_limit) => ErrorKind::TooLarge,
            sys::isl_error_invalid => ErrorKind::Invalid,
            sys::isl_error_unsupported => ErrorKind::Unsupported,
            _ => ErrorKind::Unknown,
        };
        let mut details = match message.as_deref().map(split_position) {
            Some((position, message)) => {
                let mut details = Details::new(kind, message.to_owned());
                details.position = position;
                details
            }
            None => Details::new(kind, kind.message()),
        };
        let name = |path: String| path.rsplit(['/', '\\']).next().map(str::to_owned);
        details.origin = file.and_then(name).zip(line.try_into().ok());
        details.function = Some(self.function);
        details.finish()
    }
}

/// Our patches say so in these words. Spaces may follow a colon, and their names can be any text.
fn is_about_a_limit(message: &str) -> bool {
    message.split(": ").next().is_some_and(|cause| cause.contains("past the limit"))
}

/// Our patch to the parser starts a message with `line:column: `.
fn split_position(message: &str) -> (Option<(usize, usize)>, &str) {
    let split = || {
        let (position, rest) = message.split_once(": ")?;
        let (line, column) = position.split_once(':')?;
        Some((Some((line.parse().ok()?, column.parse().ok()?)), rest))
    };
    split().unwrap_or((None, message))
}

/// # Safety
///
/// `text` is null or a C string.
unsafe fn copy_string(text: *const c_char) -> Option<String> {
    // SAFETY: by the caller's promise.
    let copy = || unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned();
    (!text.is_null()).then(copy)
}
