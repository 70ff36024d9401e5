//! `isl/val_gmp.h`, declared here so that the generated declarations do not depend on GMP's header.

use core::ffi::{c_int, c_void};

use crate::{isl_ctx, isl_val};

/// The address of an initialised GMP integer, to which that of any binding's `mpz_t` can be cast.
#[allow(non_camel_case_types)]
pub type mpz_ptr = *mut c_void;

unsafe extern "C" {
    /// A value equal to `z`.
    #[link_name = symbol!("isl_val_int_from_gmp")]
    pub fn isl_val_int_from_gmp(ctx: *mut isl_ctx, z: mpz_ptr) -> *mut isl_val;

    /// A value equal to `n / d`.
    #[link_name = symbol!("isl_val_from_gmp")]
    pub fn isl_val_from_gmp(ctx: *mut isl_ctx, n: *const c_void, d: *const c_void) -> *mut isl_val;

    /// Stores the numerator of `v` in `z`. Returns 0, or -1 if `v` is not rational.
    #[link_name = symbol!("isl_val_get_num_gmp")]
    pub fn isl_val_get_num_gmp(v: *mut isl_val, z: mpz_ptr) -> c_int;

    /// Stores the denominator of `v` in `z`. Returns 0, or -1 if `v` is not rational.
    #[link_name = symbol!("isl_val_get_den_gmp")]
    pub fn isl_val_get_den_gmp(v: *mut isl_val, z: mpz_ptr) -> c_int;
}
