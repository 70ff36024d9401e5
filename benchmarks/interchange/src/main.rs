//! Times a reduction over a cube before and after interchange. See `docs/interchange.md`.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context as _, Result, ensure};
use clap::Parser;
use scop::Options;
use scop::isl_safe::Context;
use scop::llvm::Goal;

/// Times a reduction over a cube before and after scop's loop interchange.
#[derive(Parser)]
struct Arguments {
    /// The number of `i32` along each edge
    #[arg(long, default_value_t = 400, value_parser = clap::value_parser!(u16).range(2..))]
    side: u16,
    /// How often each version runs; the median counts
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// The C compiler: clang 21 or later
    #[arg(long, default_value = "clang-22")]
    clang: PathBuf,
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() -> Result<()> {
    let Arguments { side, rounds, clang } = Arguments::parse();
    let folder = tempfile::tempdir()?;
    let path = |name| folder.path().join(name);
    fs::write(path("cube.c"), include_str!("cube.c"))?;
    fs::write(path("driver.c"), include_str!("driver.c"))?;
    let compile = |words: &str| {
        let mut command = Command::new(&clang);
        command.args([format!("-DSIDE={side}"), format!("-DROUNDS={rounds}")]);
        output(command.arg("-fno-loop-interchange").args(words.split(' ')).current_dir(&folder))
    };

    let ir = |name| compile(&format!("-O1 -S -emit-llvm -DNAME={name} cube.c -o -"));
    fs::write(path("before.ll"), ir("before")?)?;
    let module = scop::llvm::parse(&ir("after")?)?;
    let new =
        scop::llvm::interchange(&Context::new(), &module, &Options::default(), Goal::BestOrder)?;
    ensure!(new.text() != module.text(), "the nest was left alone: {:?}", new.nests());
    fs::write(path("after.ll"), new.text())?;
    compile("-O2 driver.c before.ll after.ll -o timed")?;

    let printed = output(&mut Command::new(path("timed")))?;
    let seconds = printed.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>()?;
    let over_rounds = |of: fn(&[f64]) -> f64| median(seconds.chunks_exact(2).map(of).collect());
    println!(
        "a {side}-cube of i32: {:.1} ms before, {:.1} ms after, {:.1} times as fast",
        over_rounds(|round| 1e3 * round[0]),
        over_rounds(|round| 1e3 * round[1]),
        over_rounds(|round| round[0] / round[1]),
    );
    Ok(())
}
