//! What all object types share, and the macros with which generated files declare it.

use std::ptr::NonNull;

use isl_sys as sys;

use crate::Context;

/// An owned, non-null pointer to an ISL object. It counts as a handle to the object's context.
pub(crate) trait Handle: Sized {
    type Raw;

    fn raw_ctx(&self) -> *mut sys::isl_ctx;

    /// # Safety
    ///
    /// The caller owns `raw`, and has counted a handle for it in its [`Context`].
    unsafe fn wrap(raw: NonNull<Self::Raw>) -> Self;

    /// Gives up the pointer, leaving the handle counted.
    fn leak(self) -> *mut Self::Raw;

    /// # Safety
    ///
    /// `raw` is null, or owned by the caller.
    unsafe fn free(raw: *mut Self::Raw);

    #[inline]
    fn context(&self) -> Context {
        // SAFETY: every object belongs to a `Context`, and keeps it alive.
        unsafe { Context::counted(self.raw_ctx()) }
    }
}

/// An object that ISL can copy.
pub(crate) trait Counted: Handle {
    /// # Safety
    ///
    /// `raw` is null or live.
    unsafe fn copy(raw: *mut Self::Raw) -> *mut Self::Raw;
}

/// Copies an object. A few types allocate for that, which a spent budget must not prevent.
///
/// # Safety
///
/// `raw` is a live object of `ctx`.
#[cold]
pub(crate) unsafe fn copy_again<T: Counted>(ctx: &Context, raw: *mut T::Raw) -> NonNull<T::Raw> {
    // SAFETY: by the caller's promise. The error is that of the first attempt.
    let copy = ctx.unmetered(|| unsafe {
        sys::isl_ctx_reset_error(ctx.as_raw());
        T::copy(raw)
    });
    NonNull::new(copy).expect("out of memory in ISL")
}

macro_rules! handle {
    ($name:ident, $raw:ident, $get_ctx:ident, $free:ident) => {
        impl Handle for $name {
            type Raw = sys::$raw;

            #[inline]
            fn raw_ctx(&self) -> *mut sys::isl_ctx {
                // SAFETY: the object is live.
                unsafe { sys::$get_ctx(self.as_raw()) }
            }

            #[inline]
            unsafe fn wrap(raw: NonNull<sys::$raw>) -> $name {
                $name(raw)
            }

            #[inline]
            fn leak(self) -> *mut sys::$raw {
                std::mem::ManuallyDrop::new(self).as_raw()
            }

            #[inline]
            unsafe fn free(raw: *mut sys::$raw) {
                // SAFETY: by the caller's promise.
                unsafe { sys::$free(raw) };
            }
        }

        impl $name {
            /// The context that this belongs to.
            #[inline]
            pub fn ctx(&self) -> Context {
                Handle::context(self)
            }

            /// The C object, for use with `isl-sys`. It stays owned by `self`.
            #[inline]
            pub fn as_raw(&self) -> *mut sys::$raw {
                self.0.as_ptr()
            }

            /// Takes over a C object, or returns `None` for null.
            ///
            /// # Safety
            ///
            /// The caller owns `raw`, whose context is that of a live [`Context`] on this thread.
            /// It holds no callback, and no id with a `free_user` function, that was set in C.
            #[inline]
            pub unsafe fn from_raw(raw: *mut sys::$raw) -> Option<$name> {
                let raw = NonNull::new(raw)?;
                // SAFETY: by the caller's promise. The forgotten handle becomes the object's.
                unsafe {
                    std::mem::forget(Context::counted(sys::$get_ctx(raw.as_ptr())));
                    Some(<$name as Handle>::wrap(raw))
                }
            }
        }

        impl Drop for $name {
            #[inline]
            fn drop(&mut self) {
                // SAFETY: this object owns the pointer, and one handle, which outlives it.
                unsafe {
                    let _handle = Context::uncounted(self.raw_ctx());
                    sys::$free(self.as_raw());
                }
            }
        }
    };
}

macro_rules! counted {
    ($name:ident, $copy:ident) => {
        impl Counted for $name {
            #[inline]
            unsafe fn copy(raw: *mut Self::Raw) -> *mut Self::Raw {
                // SAFETY: by the caller's promise.
                unsafe { sys::$copy(raw) }
            }
        }

        impl Clone for $name {
            #[inline]
            fn clone(&self) -> $name {
                let ctx = Handle::context(self);
                // SAFETY: the object is live.
                let copy = unsafe {
                    NonNull::new(sys::$copy(self.as_raw()))
                        .unwrap_or_else(|| copy_again::<$name>(&ctx, self.as_raw()))
                };
                // The handle becomes the copy's.
                std::mem::forget(ctx);
                $name(copy)
            }
        }
    };
}

pub(crate) use {counted, handle};
