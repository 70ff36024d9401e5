//! C programs that are compiled against this build of ISL, and pass by exiting with 0.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const OUT_DIR: &str = env!("OUT_DIR");

fn ours(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/c").join(name)
}

fn succeed(command: &mut Command) {
    let output = command.output().unwrap();
    let (out, errors) = (&output.stdout, &output.stderr);
    let text = String::from_utf8_lossy(out) + String::from_utf8_lossy(errors);
    assert!(output.status.success(), "{:?}: {}\n{text}", command.get_program(), output.status);
}

/// `private` gives the program the headers and macros that ISL's own files have.
fn run(source: &Path, private: bool) {
    let isl = Path::new(OUT_DIR).join("isl");
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join(format!("isl-sys-{}", std::process::id()))
        .with_extension(source.file_stem().unwrap());
    fs::create_dir_all(&scratch).unwrap();
    // ISL's tests learn from this file where their inputs are.
    let inputs = format!("static const char *srcdir = {:?};\n", isl_src::source_dir());
    fs::write(scratch.join("isl_srcdir.c"), inputs).unwrap();

    let mut cc = cc::Build::new();
    cc.target(env!("ISL_SYS_TARGET")).host(env!("ISL_SYS_TARGET")).cargo_metadata(false);
    cc.opt_level(1).debug(false).warnings(false).include(isl.join("include"));
    if private {
        cc.includes([&isl, &isl.join("imath_wrap"), &scratch]).flags(["-include", "islsys.h"]);
    }
    let program = scratch.join("program");
    let mut compile = cc.get_compiler().to_command();
    compile.arg(source).arg(Path::new(OUT_DIR).join("libislsys.a"));
    compile.args(cfg!(feature = "gmp").then_some("-lgmp"));
    succeed(compile.args(["-pthread", "-o"]).arg(&program));
    succeed(&mut Command::new(program));
    fs::remove_dir_all(scratch).unwrap();
}

#[test]
fn a_dependant_needs_only_the_public_headers() {
    run(&ours("dependant.c"), false);
}

/// These force small values into the big form, which the tuned build rules out.
#[cfg(not(isl_tuned))]
#[test]
fn isl_passes_its_own_tests_of_integers() {
    run(&Path::new(OUT_DIR).join("isl/isl_test_int.c"), true);
}

#[test]
fn isl_passes_its_own_tests() {
    run(&Path::new(OUT_DIR).join("isl/isl_test.c"), true);
}

#[cfg(isl_tuned)]
mod tuned {
    use super::{ours, run};

    #[test]
    fn integers_agree_with_isl() {
        run(&ours("integers.c"), true);
    }

    #[test]
    fn rows_agree_with_isl() {
        run(&ours("rows.c"), true);
    }

    #[test]
    fn matrices_agree_with_their_definitions() {
        run(&ours("matrices.c"), true);
    }

    #[test]
    fn constraints_are_copied_joined_and_searched_right() {
        run(&ours("constraints.c"), true);
    }

    #[test]
    fn spaces_agree_with_their_description() {
        run(&ours("spaces.c"), true);
    }

    #[test]
    fn cached_blocks_keep_their_contents() {
        run(&ours("cache.c"), true);
    }
}
