//! Uses LLVM, the ISL inside it, and ours in turn. Each ISL has to run its own code.

use std::ffi::{CStr, c_char, c_int, c_void};

use isl_safe::{Context, Set, assert_same};

type Object = *mut c_void;

unsafe extern "C" {
    fn LLVMContextCreate() -> Object;
    fn LLVMContextDispose(context: Object);
    fn isl_version() -> *const c_char;
    fn isl_ctx_alloc() -> Object;
    fn isl_ctx_last_error(ctx: Object) -> c_int;
    fn isl_ctx_free(ctx: Object);
    fn isl_set_read_from_str(ctx: Object, text: *const c_char) -> Object;
    fn isl_set_is_singleton(set: Object) -> c_int;
    fn isl_set_lexmax(set: Object) -> Object;
    fn isl_set_free(set: Object) -> Object;
}

fn main() -> isl_safe::Result<()> {
    let ours = Set::parse(&Context::new(), "{ [i, j] : 0 <= j < i < 9 }")?;
    // SAFETY: each object goes only to the library that made it, and is freed once.
    let theirs = unsafe {
        LLVMContextDispose(LLVMContextCreate());
        let ctx = isl_ctx_alloc();
        // Our parser would report the text after the set, so this shows whose code runs.
        let last = isl_set_lexmax(isl_set_read_from_str(ctx, c"{ [i] : i < 9 } and more".as_ptr()));
        assert_eq!((isl_ctx_last_error(ctx), isl_set_is_singleton(last)), (0, 1));
        isl_set_free(last);
        isl_ctx_free(ctx);
        CStr::from_ptr(isl_version()).to_string_lossy()
    };
    assert!(Set::parse(&ours.ctx(), "{ [i] : i < 9 } and more").is_err());
    assert_same!(ours.lexmax()?, "{ [8, 7] }");
    println!("{} runs beside LLVM's {}", isl_safe::version(), theirs.trim());
    Ok(())
}
