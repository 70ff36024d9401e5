//! What a first build costs, beside that of isl-rs.

use std::fs;
use std::mem::MaybeUninit;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::variant::{cargo_build, target_dir};

/// The CPU time of all the processes that this one has waited for, and of theirs.
fn children_seconds() -> f64 {
    let mut usage = MaybeUninit::<libc::rusage>::zeroed();
    // SAFETY: the pointer is valid for writes, and zeros are a valid `rusage`.
    let usage = unsafe {
        libc::getrusage(libc::RUSAGE_CHILDREN, usage.as_mut_ptr());
        usage.assume_init()
    };
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    seconds(usage.ru_utime) + seconds(usage.ru_stime)
}

fn seconds(cargo: &mut Command) -> Result<f64> {
    let before = children_seconds();
    ensure!(cargo.status()?.success(), "{cargo:?} failed");
    Ok(children_seconds() - before)
}

pub fn time() -> Result<()> {
    println!(
        "CPU time of a build from nothing, of a second one, and the first's share of isl-rs's"
    );
    let mut theirs = None;
    for (folder, package, profile) in [
        ("isl-rs", "isl-rs", "release"),
        ("isl", "isl-safe", "release"),
        ("isl", "isl-safe", "dev"),
    ] {
        let target = target_dir()?.join(format!("cold-{package}-{profile}"));
        if target.exists() {
            fs::remove_dir_all(&target)?;
        }
        let mut cargo = cargo_build(folder, &target);
        cargo.args(["--quiet", "--package", package, "--profile", profile]);
        let (first, second) = (seconds(&mut cargo)?, seconds(&mut cargo)?);
        let share = first / *theirs.get_or_insert(first);
        println!("{package:<9}{profile:<8}{first:>6.0} s{second:>6.1} s{share:>7.2}");
    }
    Ok(())
}
