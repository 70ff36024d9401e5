//! The ISL that is installed on the system.

use std::path::PathBuf;

use isl_src::VERSION;

use crate::Result;

/// Makes cargo link the installed ISL, and returns the folder that holds `isl/ctx.h`.
pub fn find() -> Result<PathBuf> {
    let library = pkg_config::probe_library("isl").map_err(|error| {
        format!("the feature `system` needs ISL and its isl.pc; `vendored` does not.\n{error}")
    })?;
    let found = &library.version;
    if !cfg!(feature = "bindgen") && !found.split('.').take(2).eq(VERSION.split('.')) {
        return Err(format!(
            "pkg-config found ISL {found}, but the declarations of isl-sys are for {VERSION}. \
             Turn on the feature `vendored` to build {VERSION}, or `bindgen` to declare what \
             {found} has, or point PKG_CONFIG_PATH at ISL {VERSION}."
        )
        .into());
    }
    Ok(pkg_config::get_variable("isl", "includedir")?.into())
}
