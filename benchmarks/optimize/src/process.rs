//! Runs compilers and kernels.

use std::io;
use std::mem::MaybeUninit;
use std::process::{Command, Output};

use anyhow::{Context as _, Result, bail, ensure};

/// What a kernel prints after its name.
pub struct Sample {
    pub seconds: f64,
    pub hash: String,
}

impl Sample {
    pub fn parse(output: &Output) -> Result<Self> {
        let line = String::from_utf8_lossy(&output.stdout);
        let [_, seconds, hash] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            bail!("expected `name seconds hash`, not {line:?}");
        };
        Ok(Self { seconds: seconds.parse()?, hash: hash.to_owned() })
    }
}

/// Runs a command that must succeed.
pub fn output(command: &mut Command) -> Result<Output> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?}: {}\n{errors}", output.status);
    Ok(output)
}

/// The CPU seconds of all descendants that have ended and been waited for.
pub fn children_cpu_seconds() -> Result<f64> {
    let mut usage = MaybeUninit::uninit();
    // SAFETY: the pointer is valid for a write of one `rusage`.
    let status = unsafe { libc::getrusage(libc::RUSAGE_CHILDREN, usage.as_mut_ptr()) };
    ensure!(status == 0, "getrusage: {}", io::Error::last_os_error());
    // SAFETY: a call that succeeds fills it in.
    let usage = unsafe { usage.assume_init() };
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    Ok(seconds(usage.ru_utime) + seconds(usage.ru_stime))
}
