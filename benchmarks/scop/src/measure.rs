//! CPU time and memory, as the kernel counts them.

use std::io;
use std::mem::MaybeUninit;
use std::ops::Sub;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

#[derive(Clone, Copy)]
pub struct Usage {
    /// User and system time.
    pub seconds: f64,
    /// The peak of resident memory.
    pub bytes: f64,
}

impl Sub for Usage {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { seconds: self.seconds - other.seconds, bytes: self.bytes - other.bytes }
    }
}

/// The least that each command uses. They take turns, so that a busy spell hits all of them.
pub fn least_usage<const N: usize>(mut commands: [Command; N], rounds: u32) -> Result<[Usage; N]> {
    let mut least = [Usage { seconds: f64::INFINITY, bytes: f64::INFINITY }; N];
    for _ in 0..rounds {
        for (command, least) in commands.iter_mut().zip(&mut least) {
            let usage = run(command).with_context(|| format!("{command:?}"))?;
            least.seconds = least.seconds.min(usage.seconds);
            least.bytes = least.bytes.min(usage.bytes);
        }
    }
    Ok(least)
}

fn run(command: &mut Command) -> Result<Usage> {
    let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let (mut status, mut usage) = (0, MaybeUninit::<libc::rusage>::zeroed());
    // SAFETY: both pointers are valid for writes, and nothing else waits for this child.
    let waited = unsafe { libc::wait4(child.id() as _, &mut status, 0, usage.as_mut_ptr()) };
    ensure!(waited > 0, io::Error::last_os_error());
    ensure!(status == 0, "it failed with wait status {status}");
    // SAFETY: it holds only integers, and was zeroed.
    let usage = unsafe { usage.assume_init() };
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    let unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
    Ok(Usage {
        seconds: seconds(usage.ru_utime) + seconds(usage.ru_stime),
        bytes: usage.ru_maxrss as f64 * unit,
    })
}

/// The CPU time that this thread has used.
pub fn thread_seconds() -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is valid for writes.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}
