//! `scop compile rustc`. The tests have `clang` in their names since its package brings LLVM's tools.

use rstest::rstest;

use super::Project;

const LIBRARY: &str = "--edition=2024 -O --crate-name matrix --crate-type lib matrix/src/lib.rs";
const PROGRAM: &str = "--edition=2024 -O --extern matrix=libmatrix.rlib src/main.rs";

fn build_and_run(rustc: &str) -> String {
    format!("{rustc} {LIBRARY}; {rustc} {PROGRAM}; ./main")
}

#[test]
#[ignore = "needs LLVM's tools"]
fn with_the_tools_of_clang_a_library_and_a_program_are_rewritten() {
    let project = Project::of("cargo");
    let plain = project.quiet(&build_and_run("rustc"));
    assert_eq!(
        project.quiet(&build_and_run("scop compile --parallel --tally tally rustc -g")),
        plain
    );
    assert!(project.take_tally().0 >= 2);
    assert!(project.quiet("llvm-nm-22 --undefined-only main").contains("GOMP_parallel"));
    // A program that is not optimised still links the library's bitcode.
    assert_eq!(
        project.quiet(&format!("scop compile rustc {}; ./main", PROGRAM.replace("-O", ""))),
        plain
    );
}

#[rstest]
#[case("-o other")]
#[case("-o other --emit=link,dep-info")]
#[case("--emit=link=other")]
#[case("--out-dir out -Cextra-filename=-1")]
#[ignore = "needs LLVM's tools"]
fn with_the_tools_of_clang_an_rlib_is_found_wherever_it_goes(#[case] flags: &str) {
    let project = Project::of("cargo");
    project.ok(&format!("scop compile --tally tally rustc {LIBRARY} {flags}"));
    assert_eq!(project.take_tally(), (1, 1));
}

#[test]
#[ignore = "needs LLVM's tools"]
fn with_the_tools_of_clang_errors_are_the_same() {
    let project = Project::new();
    project.write("a.rs", "fn main() { let unused = 1; let _: u8 = 256; }");
    let plain = project.run("rustc -O a.rs");
    assert_eq!(plain.status.code(), Some(1));
    assert_eq!(project.run("scop compile rustc -O a.rs"), plain);
}

#[test]
#[ignore = "needs LLVM's tools"]
fn with_the_tools_of_clang_a_static_library_is_machine_code() {
    let project = Project::of("cargo");
    project.write(
        "top.rs",
        "#[unsafe(no_mangle)] extern \"C\" fn corner(n: usize) -> i32 {
            let (square, mut sums) = (matrix::product(n, &vec![1.0; n * n], &vec![2.0; n * n]), vec![0.0; n]);
            for j in 0..n { for i in 0..n { sums[j] += square[i * n + j] } }
            sums[0] as i32
        }",
    );
    project.write("main.c", "int corner(long); int main(void) { return corner(100) != 20000; }");
    project.quiet(&format!("scop compile rustc {LIBRARY}"));
    project.quiet(
        "scop compile --tally tally rustc --edition=2024 -O --crate-type=staticlib -L. --extern matrix top.rs
        cc -fuse-ld=bfd -fno-lto main.c libtop.a; ./a.out",
    );
    assert!(matches!(project.take_tally(), (1.., 1..=2)));
}

#[test]
#[ignore = "needs LLVM's tools"]
fn with_the_tools_of_clang_rejected_code_gives_way_to_the_original() {
    let project = Project::of("cargo");
    for tool in ["llvm-dis", "llvm-ar", "llc"] {
        project.script(&format!("tools/{tool}"), &format!("exec {tool}-22 \"$@\""));
    }
    project.script("tools/opt", r#"[ "$1" = --version ] && exec opt-22 "$1"; kill -KILL $$"#);
    let (output, warnings) =
        project.ok(&build_and_run("SCOP_LLVM_BIN=$PWD/tools scop compile rustc"));
    assert_eq!(warnings.matches("without scop: the new code is rejected").count(), 2, "{warnings}");
    assert_eq!(output, project.quiet(&build_and_run("rustc")));
}
