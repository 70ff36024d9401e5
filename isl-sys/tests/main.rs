//! The declarations and the library behind them.

mod calls;
#[cfg(all(not(isl_system), target_os = "linux"))]
mod programs;
#[cfg(all(not(isl_system), target_os = "linux"))]
mod symbols;

/// With `ISL_REGENERATE` set, it rewrites them first.
#[cfg(all(isl_fresh_bindings, not(isl_system)))]
#[test]
fn the_checked_in_declarations_are_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/generated/bindings.rs");
    let fresh = include_str!(concat!(env!("OUT_DIR"), "/bindings.rs"));
    if std::env::var_os("ISL_REGENERATE").is_some() {
        std::fs::write(path, fresh).unwrap();
    }
    let stored = std::fs::read_to_string(path).unwrap();
    assert!(stored == fresh, "{path} is stale: run this test with ISL_REGENERATE=1");
}
