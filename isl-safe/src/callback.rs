//! Closures that ISL calls. Their errors and panics wait in the context until C has returned.

use std::any::Any;
use std::cmp::Ordering;
use std::ffi::{c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::{NonNull, null_mut};

use isl_sys as sys;

use crate::call::Call;
use crate::enums::Choice;
use crate::handle::{Counted, Handle};
use crate::{Error, ErrorKind, Result};

/// How a closure failed.
pub(crate) enum Failure {
    Error(Error),
    Panic(Box<dyn Any + Send>),
}

/// What the `void *` of a callback points to.
pub(crate) struct Closure<'a, F: ?Sized> {
    call: &'a Call,
    function: &'a mut F,
}

impl<'a, F: ?Sized> Closure<'a, F> {
    pub(crate) fn new(call: &'a Call, function: &'a mut F) -> Self {
        Closure { call, function }
    }

    pub(crate) fn user(&mut self) -> *mut c_void {
        (&raw mut *self).cast()
    }

    /// # Safety
    ///
    /// `user` came from [`Closure::user`] with the same `F`, and that closure is alive and idle.
    pub(crate) unsafe fn from_user(user: *mut c_void) -> (&'a Call, &'a mut F) {
        // SAFETY: by the caller's promise.
        let closure = unsafe { &mut *user.cast::<Self>() };
        (closure.call, closure.function)
    }
}

impl Call {
    /// An argument that the callback is to consume.
    ///
    /// # Safety
    ///
    /// `raw` is null, or an object of this context that the caller owns.
    pub(crate) unsafe fn given<T: Handle>(&self, raw: *mut T::Raw) -> Result<T> {
        let raw = NonNull::new(raw).ok_or_else(|| Error::of_kind(ErrorKind::Unknown))?;
        // SAFETY: by the caller's promise.
        Ok(unsafe { self.adopt(raw) })
    }

    /// A copy of an argument that stays ISL's.
    ///
    /// # Safety
    ///
    /// `raw` is null, or a live object of this context.
    pub(crate) unsafe fn lent<T: Counted>(&self, raw: *mut T::Raw) -> Result<T> {
        // SAFETY: by the caller's promise, and the copy is ours.
        unsafe { self.given(T::copy(raw)) }
    }

    pub(crate) fn named<T: Choice>(&self, value: c_int) -> Result<T> {
        T::from_c(value).ok_or_else(|| Error::of_kind(ErrorKind::Unknown))
    }

    pub(crate) fn answer_status(&self, closure: impl FnOnce() -> Result<()>) -> c_int {
        self.answer(closure).map_or(-1, |()| 0)
    }

    pub(crate) fn answer_flag(&self, closure: impl FnOnce() -> Result<bool>) -> c_int {
        self.answer(closure).map_or(-1, c_int::from)
    }

    pub(crate) fn answer_ordering(&self, closure: impl FnOnce() -> Result<Ordering>) -> c_int {
        self.answer(closure).map_or(0, |ordering| ordering as c_int)
    }

    pub(crate) fn answer_object<T: Handle>(
        &self,
        closure: impl FnOnce() -> Result<T>,
    ) -> *mut T::Raw {
        let checked = || {
            let object = closure()?;
            self.owns(&object)?;
            Ok(self.take(object))
        };
        self.answer(checked).unwrap_or(null_mut())
    }

    /// Runs a closure on behalf of C, and returns `None` if C is to fail.
    ///
    /// Nothing runs while the error state is set: ISL does not always stop at an error, and the
    /// closure's own calls would clear it.
    pub(crate) fn answer<T>(&self, closure: impl FnOnce() -> Result<T>) -> Option<T> {
        let run = || (!self.failed()).then(closure);
        let failure = match catch_unwind(AssertUnwindSafe(run)) {
            Ok(None) => return None,
            Ok(Some(Ok(value))) => return Some(value),
            Ok(Some(Err(error))) => Failure::Error(error),
            Err(payload) => Failure::Panic(payload),
        };
        self.ctx.state().failure.set(Some(failure));
        // SAFETY: the context is alive.
        unsafe { sys::isl_ctx_set_error(self.ctx.as_raw(), sys::isl_error_unknown) };
        None
    }
}
