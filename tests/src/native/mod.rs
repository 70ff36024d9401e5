//! Dense kernels in C, compiled plainly and through the optimiser, and run side by side.
//!
//! The interpreter knows no vectors and no threads. Here register tiles have real vectors and run under
//! AddressSanitizer, and parallel loops run under ThreadSanitizer. It needs clang-22 and its runtimes.

use std::fs;
use std::ops::Range;
use std::process::Command;

use anyhow::{Context as _, Result, ensure};
use scop::Options;
use scop::schedule::{Target, Tuning};

use crate::check::Tally;
use crate::dice::{Dice, mix};
use crate::generate::c_kernel;
use crate::optimize::optimize;

/// Checks the kernels of some seeds, which share their tuning. Fails with what differed or was reported.
pub fn check(seeds: Range<u64>, threads: bool, tally: &mut Tally) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let run = |program: &str, arguments: &str| {
        let output = Command::new(program).args(arguments.split(' ')).current_dir(&folder).output();
        let output = output.with_context(|| format!("cannot run {program}"))?;
        let [out, errors] =
            [&output.stdout, &output.stderr].map(|own| String::from_utf8_lossy(own));
        ensure!(
            output.status.success() && out.is_empty(),
            "{seeds:?}: {program} {arguments}\n{out}{errors}"
        );
        Ok(())
    };
    let (mut kernels, mut list) = ("#include <stdint.h>\n".to_owned(), String::new());
    for seed in seeds.clone() {
        let (ty, body) = c_kernel(seed);
        let arrays =
            format!("{ty} a[restrict w][w], {ty} b[restrict w][w], {ty} p[w][w], {ty} q[w][w]");
        kernels += &format!("void NAME({seed})(int n, int m, int w, {arrays}) {{\n{body}}}\n");
        list += &format!("COMPARE({ty}, {seed})\n");
    }
    for (name, text) in [
        ("kernels.c", &*kernels),
        ("kernels.h", &list),
        ("driver.c", include_str!("driver.c")),
        ("runtime.c", include_str!("runtime.c")),
    ] {
        fs::write(folder.path().join(name), text)?;
    }
    run("clang-22", "-O1 -march=native -DNAME(seed)=old##seed -c kernels.c -o old.o")?;
    run(
        "clang-22",
        "-O2 -march=native -DNAME(seed)=new##seed -flto=thin -S -emit-llvm kernels.c -o kernels.ll",
    )?;

    let dice = &mut Dice::new(mix(seeds.start, 13));
    let target = Target::default()
        .with_vector_bytes(dice.pick(&[16, 32, 64]))
        .with_registers(dice.pick(&[16, 32]));
    let tuning = Tuning::default().with_target(target.with_caches([2 << 10, 8 << 10, 1 << 20]));
    let tuning = tuning
        .with_tile(dice.pick(&[None, Some(2), Some(3)]))
        .with_thresholds(false)
        .with_threads(threads);
    let module = scop::llvm::parse(&fs::read_to_string(folder.path().join("kernels.ll"))?)?;
    let (text, _) = optimize(&module, &Options::default(), &tuning, tally)
        .map_err(|own| anyhow::anyhow!("{own}"))?;
    // A sanitizer instruments only the functions that ask for it.
    let (sanitizer, runtime) = match threads {
        true => ("thread", " runtime.c -Wl,--wrap=__tsan_atomic64_fetch_add"),
        false => ("address", ""),
    };
    fs::write(
        folder.path().join("new.ll"),
        text.replace(" nounwind ", &format!(" nounwind sanitize_{sanitizer} ")),
    )?;
    let level = if threads { 1 } else { 2 };
    run("clang-22", &format!("-O{level} -march=native -fsanitize={sanitizer} -c new.ll"))?;
    run("clang-22", &format!("-fsanitize={sanitizer} driver.c old.o new.o{runtime} -o driver"))?;
    tally.add("programs", seeds.end - seeds.start);
    run(&folder.path().join("driver").to_string_lossy(), "run")
}
