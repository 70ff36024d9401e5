//! Times OpenBLAS's `cblas_dgemm` on one thread.

use std::path::Path;
use std::process::Command;

use anyhow::{Context as _, Result};

use crate::build::CLANG;
use crate::process::{Sample, output};
use crate::suite::PACKAGE;

/// The kernel that does the same work.
pub const KERNEL: &str = "matmul";

pub struct Dgemm {
    pub seconds: f64,
    /// The core type whose code OpenBLAS ran.
    pub core: String,
}

/// OpenBLAS falls back to old code on a CPU that is newer than it is. So on a CPU with AVX-512 its
/// code for that runs as well as its own or the environment's choice, and the faster counts.
pub fn measure(folder: &Path, rounds: u16) -> Result<Dgemm> {
    let executable = folder.join("dgemm");
    let mut compile = Command::new(CLANG);
    compile.arg(Path::new(PACKAGE).join("reference/dgemm.c"));
    output(compile.args(["-O3", "-lopenblas", "-o"]).arg(&executable))
        .context("cannot build against OpenBLAS (on Debian, install libopenblas-dev)")?;

    let mut runs = Vec::new();
    for _ in 0..rounds {
        for core in [None].into_iter().chain(has_avx512().then_some(Some("SkylakeX"))) {
            let mut command = Command::new(&executable);
            command.envs(core.map(|core| ("OPENBLAS_CORETYPE", core)));
            let printed = output(command.env("OPENBLAS_NUM_THREADS", "1"))?;
            let core = String::from_utf8_lossy(&printed.stderr).trim().to_owned();
            runs.push(Dgemm { seconds: Sample::parse(&printed)?.seconds, core });
        }
    }
    runs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).context("no rounds")
}

fn has_avx512() -> bool {
    cfg_select! {
        target_arch = "x86_64" => { is_x86_feature_detected!("avx512vl") }
        _ => { false }
    }
}
