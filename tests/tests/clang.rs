//! Random nests in C, as clang and LLVM's optimiser leave them.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use rstest::rstest;
use scop_tests::check::Tally;
use scop_tests::generate::{Program, c_file};
use scop_tests::mode::Mode;
use scop_tests::trial::Trial;

#[rstest]
#[case::only_ssa("mem2reg", 0)]
#[case::optimised("default<O1>", 100)]
#[case::fully_optimised("default<O2>", 200)]
#[ignore = "needs clang-22 and opt-22"]
fn c_nests_are_exact(#[case] passes: &str, #[case] first: u64) -> Result<()> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("nests.c"), c_file(first..first + 40))?;
    let output_of = |program: &str, arguments: &str| {
        let output =
            Command::new(program).args(arguments.split(' ')).current_dir(&folder).output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8(output.stdout)?)
    };
    let plain = "-O2 -fno-unroll-loops -fno-vectorize -Xclang -disable-llvm-passes";
    output_of("clang-22", &format!("{plain} -w -S -emit-llvm nests.c"))?;
    let text =
        output_of("opt-22", &format!("-S -vectorize-loops=false -passes={passes} nests.ll"))?;
    let (trial, mut tally) = (Trial { mode: Mode::Exact, ..Trial::new(0) }, Tally::default());
    let verdict =
        trial.check_each(&Program { text, presburger: true }, &mut tally, |f, failure| {
            panic!("{}: {failure}", f.name());
        });
    verdict.unwrap();
    let group = "loops, default options, Presburger";
    assert!(10 * tally.get(&format!("{group}: exact")) > 9 * tally.get(group), "{tally}");
    Ok(())
}

#[rstest]
#[case::vectors(false, "register-tile")]
#[case::threads(true, "threads")]
#[ignore = "needs clang-22 and its sanitizers"]
fn optimised_kernels_give_the_same_natively(
    #[case] threads: bool,
    #[case] change: &str,
) -> Result<()> {
    let mut tally = Tally::default();
    scop_tests::native::check(0..12, threads, &mut tally)?;
    assert!(tally.get(&format!("optimised nests: {change}")) > 0, "{tally}");
    Ok(())
}
