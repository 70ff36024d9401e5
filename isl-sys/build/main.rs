//! Compiles or finds ISL, and tells dependants where its headers are.

#[cfg(feature = "bindgen")]
mod bindings;
#[cfg(feature = "system")]
mod system;

use std::env;
use std::path::PathBuf;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() {
    println!("cargo::rustc-check-cfg=cfg(isl_system, isl_tuned, isl_fresh_bindings)");
    println!("cargo::rerun-if-env-changed=DOCS_RS");
    if let Err(error) = run() {
        for line in error.to_string().lines() {
            println!("cargo::error={line}");
        }
    }
}

fn run() -> Result<()> {
    // The tests compile C for the same target.
    println!("cargo::rustc-env=ISL_SYS_TARGET={}", env::var("TARGET")?);
    if env::var_os("DOCS_RS").is_some() {
        return Ok(());
    }
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    let include_dir = provide(&out_dir)?;
    println!("cargo::metadata=include={}", include_dir.display());
    #[cfg(feature = "bindgen")]
    {
        std::fs::write(out_dir.join("bindings.rs"), bindings::generate(&include_dir)?)?;
        println!("cargo::rustc-cfg=isl_fresh_bindings");
    }
    Ok(())
}

/// Makes cargo link ISL, and returns the folder that holds `isl/ctx.h`.
fn provide(out_dir: &std::path::Path) -> Result<PathBuf> {
    #[cfg(feature = "system")]
    if !cfg!(feature = "vendored") {
        println!("cargo::rustc-cfg=isl_system");
        return system::find();
    }
    let artifacts = isl_src::Build::new(out_dir)
        .gmp(cfg!(feature = "gmp"))
        .tuned(!cfg!(feature = "untuned"))
        .compile()?;
    println!("cargo::metadata=vendored=1");
    if artifacts.is_tuned() {
        println!("cargo::rustc-cfg=isl_tuned");
    }
    Ok(artifacts.include_dir().to_owned())
}
