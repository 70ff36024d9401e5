//! The declarations and the library behind them.

use std::ffi::CStr;

use isl_sys::*;

#[test]
fn a_set_is_parsed_and_printed() {
    // SAFETY: every object is used by one thread, and freed once, before its context.
    unsafe {
        let ctx = isl_ctx_alloc();
        let set = isl_set_read_from_str(ctx, c"{ [i, j] : 0 <= i < j < 2^70 }".as_ptr());
        assert_eq!(isl_set_dim(set, isl_dim_set), 2);
        let text = isl_set_to_str(set);
        assert!(!CStr::from_ptr(text).is_empty());
        let again = isl_set_read_from_str(ctx, text);
        assert_eq!(isl_set_is_equal(set, again), isl_bool_true);
        free_string(text);
        isl_set_free(set);
        isl_set_free(again);
        isl_ctx_free(ctx);
    }
}
