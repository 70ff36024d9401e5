//! Calls through the declarations.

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
        let again = isl_set_read_from_str(ctx, text);
        assert_eq!(isl_set_is_equal(set, again), isl_bool_true);
        free_string(text);
        isl_set_free(set);
        isl_set_free(again);
        isl_ctx_free(ctx);
    }
}

#[test]
fn the_features_choose_the_integers() {
    // SAFETY: the version is a static string.
    let version = unsafe { CStr::from_ptr(isl_version()) }.to_str().unwrap();
    let ending = match (PATCHED, cfg!(feature = "gmp")) {
        (false, _) => "\n",
        (true, false) => "0.27-IMath-32\n",
        (true, true) => "0.27-GMP\n",
    };
    assert!(version.starts_with("isl-") && version.ends_with(ending), "{version}");
}

#[cfg(not(isl_system))]
#[test]
fn a_value_of_several_digits_becomes_the_right_double() {
    // SAFETY: every object is used by one thread, and freed once, before its context.
    unsafe {
        let ctx = isl_ctx_alloc();
        let value = isl_val_read_from_str(ctx, c"-1099511627779".as_ptr());
        assert_eq!(isl_val_get_d(value), -1_099_511_627_779.0);
        isl_val_free(value);
        isl_ctx_free(ctx);
    }
}

#[cfg(not(isl_system))]
#[test]
fn a_set_that_has_lost_parameters_is_projected_right() {
    let text = c"[n, m, p, q] -> { [i] : 2^30 * floor((n + 2^29) / 2^30) >= 2^32 + n - 4i and \
        n mod 4 = 0 and -2^29 - n <= 2^30 * floor((-1 - n) / 2^30) <= -4 - n }";
    // SAFETY: every object is used by one thread, and freed once, before its context.
    unsafe {
        let ctx = isl_ctx_alloc();
        let read = || isl_set_read_from_str(ctx, text.as_ptr());
        let (direct, narrowed) = (read(), isl_set_drop_unused_params(read()));
        let (direct, narrowed) = (isl_set_params(direct), isl_set_params(narrowed));
        assert_eq!(isl_set_is_equal(direct, narrowed), isl_bool_true);
        isl_set_free(direct);
        isl_set_free(narrowed);
        isl_ctx_free(ctx);
    }
}

#[cfg(feature = "gmp")]
#[test]
fn a_value_passes_through_gmp() {
    unsafe extern "C" {
        fn __gmpz_init(integer: mpz_ptr);
        fn __gmpz_clear(integer: mpz_ptr);
    }
    let mut storage = [0_u64; 2];
    let integer: mpz_ptr = storage.as_mut_ptr().cast();
    // SAFETY: an mpz_t is two ints and a pointer, which fit `storage`. All is freed once.
    unsafe {
        let ctx = isl_ctx_alloc();
        let value = isl_val_2exp(isl_val_int_from_si(ctx, 100));
        __gmpz_init(integer);
        assert_eq!(isl_val_get_num_gmp(value, integer), 0);
        let again = isl_val_int_from_gmp(ctx, integer);
        assert_eq!(isl_val_eq(value, again), isl_bool_true);
        __gmpz_clear(integer);
        isl_val_free(value);
        isl_val_free(again);
        isl_ctx_free(ctx);
    }
}

#[test]
fn contexts_move_between_threads_with_their_objects() {
    struct Work(*mut isl_ctx, *mut isl_set);
    // SAFETY: a context and its only object move together.
    unsafe impl Send for Work {}

    fn shift(Work(ctx, set): Work) -> Work {
        // SAFETY: this thread owns both, and each call takes its arguments.
        unsafe {
            let step = isl_map_read_from_str(ctx, c"{ [i] -> [i + 2^40] }".as_ptr());
            Work(ctx, isl_set_apply(set, step))
        }
    }

    // SAFETY: the set belongs to the context beside it.
    let start = |_| unsafe {
        let ctx = isl_ctx_alloc();
        Work(ctx, isl_set_read_from_str(ctx, c"{ [0] }".as_ptr()))
    };
    let mut all: Vec<Work> = (0..4).map(start).collect();
    for _ in 0..8 {
        let spawn = |work| std::thread::spawn(move || shift(work));
        let threads: Vec<_> = all.into_iter().map(spawn).collect();
        all = threads.into_iter().map(|thread| thread.join().unwrap()).collect();
    }
    for Work(ctx, set) in all {
        // SAFETY: the other threads have ended, and all is freed once.
        unsafe {
            let expected = isl_set_read_from_str(ctx, c"{ [2^43] }".as_ptr());
            assert_eq!(isl_set_is_equal(set, expected), isl_bool_true);
            isl_set_free(expected);
            isl_set_free(set);
            isl_ctx_free(ctx);
        }
    }
}
