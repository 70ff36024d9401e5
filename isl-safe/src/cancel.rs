//! Stopping a computation from another thread.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use isl_sys as sys;

use crate::{Context, Error, ErrorKind, Result};

/// Stops the computations that [`Context::with_cancel`] runs with it, from any thread.
///
/// A clone is the same handle. Once cancelled, it stays so.
///
/// ```
/// use isl_safe::{CancelHandle, Context, ErrorKind, Set};
///
/// let ctx = Context::new();
/// let huge = Set::parse(&ctx, "{ [i, j] : 0 <= i, j < 10^9 }")?;
/// let handle = CancelHandle::new();
/// let remote = handle.clone();
/// std::thread::spawn(move || remote.cancel());
/// let walk = ctx.with_cancel(&handle, || huge.foreach_point(|_| Ok(())));
/// assert_eq!(walk.unwrap_err().kind(), ErrorKind::Cancelled);
/// assert!(!huge.is_empty()?);
/// # Ok::<(), isl_safe::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct CancelHandle(Arc<Mutex<Signal>>);

#[derive(Debug, Default)]
struct Signal {
    cancelled: bool,
    listeners: Vec<Listener>,
}

/// A context that is inside `with_cancel`, and so alive.
#[derive(Debug, PartialEq)]
struct Listener(*mut sys::isl_ctx);

// SAFETY: another thread only ever calls `abort`.
unsafe impl Send for Listener {}

impl Listener {
    fn abort(&self) {
        if sys::PATCHED {
            // SAFETY: the context is alive while it listens, and our patch makes its flag atomic.
            unsafe { sys::isl_ctx_abort(self.0) }
        }
    }
}

impl CancelHandle {
    /// A handle that has not been cancelled.
    pub fn new() -> CancelHandle {
        CancelHandle::default()
    }

    /// Makes every computation under this handle fail, now and from now on.
    #[doc(alias = "isl_ctx_abort")]
    pub fn cancel(&self) {
        let mut signal = self.signal();
        signal.cancelled = true;
        signal.listeners.iter().for_each(Listener::abort);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    #[doc(alias = "isl_ctx_aborted")]
    pub fn is_cancelled(&self) -> bool {
        self.signal().cancelled
    }

    fn signal(&self) -> MutexGuard<'_, Signal> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Context {
    /// Runs `work` so that `handle` can stop it.
    ///
    /// After [`CancelHandle::cancel`], ISL fails at its next allocation, pivot or long row with
    /// [`ErrorKind::Cancelled`], and so does this call, even if `work` ignored the failure.
    /// Afterwards the context is as usable as before. [`CancelHandle`] has an example.
    #[doc(alias = "isl_ctx_resume")]
    pub fn with_cancel<T, E: From<Error>>(
        &self,
        handle: &CancelHandle,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let check = || match handle.is_cancelled() {
            true => Err(Error::of_kind(ErrorKind::Cancelled)),
            false => Ok(()),
        };
        check()?;
        let mut watchers = self.state().watchers.borrow().clone();
        watchers.push(handle.clone());
        let _scope = Watch(self, self.watch(watchers));
        let value = work()?;
        check()?;
        Ok(value)
    }

    /// Keeps cancellation from reaching ISL while the result lives.
    pub(crate) fn ignore_cancel(&self) -> Option<Watch<'_>> {
        let watched = !self.state().watchers.borrow().is_empty();
        watched.then(|| Watch(self, self.watch(Vec::new())))
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        let watchers = self.state().watchers.borrow();
        watchers.iter().any(CancelHandle::is_cancelled)
    }

    /// Listens to `handles` alone, and returns those that it listened to before.
    fn watch(&self, handles: Vec<CancelHandle>) -> Vec<CancelHandle> {
        let raw = self.as_raw();
        let watchers = &self.state().watchers;
        for handle in &*watchers.borrow() {
            handle.signal().listeners.retain(|other| other.0 != raw);
        }
        // SAFETY: the context is alive, and no other thread knows it now.
        unsafe { sys::isl_ctx_resume(raw) };
        for handle in &handles {
            let mut signal = handle.signal();
            signal.listeners.push(Listener(raw));
            if signal.cancelled {
                Listener(raw).abort();
            }
        }
        watchers.replace(handles)
    }
}

/// Puts back the handles that a context listened to.
pub(crate) struct Watch<'a>(&'a Context, Vec<CancelHandle>);

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        self.0.watch(std::mem::take(&mut self.1));
    }
}
