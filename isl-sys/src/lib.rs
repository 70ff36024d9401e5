#![doc = include_str!("../README.md")]
#![no_std]

use core::ffi::c_char;

/// The name under which the linker knows one of ISL's symbols.
#[cfg(not(isl_system))]
macro_rules! symbol {
    ($name:literal) => {
        concat!("islsys_", $name)
    };
}
#[cfg(isl_system)]
macro_rules! symbol {
    ($name:literal) => {
        $name
    };
}

#[allow(missing_docs, nonstandard_style, clippy::all)]
mod generated {
    use libc::FILE;

    #[cfg(not(isl_fresh_bindings))]
    include!("generated/bindings.rs");
    #[cfg(isl_fresh_bindings)]
    include!(concat!(env!("OUT_DIR"), "/bindings.rs"));
}

#[cfg(feature = "gmp")]
mod gmp;

pub use generated::*;
#[cfg(feature = "gmp")]
pub use gmp::*;
pub use libc::FILE;

/// Frees a string that ISL gave away, such as the result of [`isl_set_to_str`].
///
/// It calls the `free` that ISL was compiled against, whichever features are on.
///
/// # Safety
///
/// `string` is null, or an `__isl_give char *` that has not been freed.
#[inline]
pub unsafe fn free_string(string: *mut c_char) {
    unsafe extern "C" {
        #[cfg_attr(not(isl_system), link_name = "islsys_free_string")]
        fn free(string: *mut core::ffi::c_void);
    }
    // SAFETY: ISL allocated the string with the counterpart of this function, and the caller owns it.
    unsafe { free(string.cast()) }
}

/// Whether this is the pinned source with its safety patches, rather than the system's ISL.
pub const PATCHED: bool = cfg!(not(isl_system));
