//! `scop compile` before scripts that stand in for compilers, which needs no LLVM.

use rstest::rstest;

use super::Project;

/// A `clang-22` that logs its arguments, dumps `dump.ll` if asked to, and fails on IR.
fn with_clang(dump: &str) -> Project {
    let project = Project::new();
    project.write("dump.ll", &format!("; ModuleID = 'a.c'\n{dump}"));
    project.script(
        "clang-22",
        r#"echo "$*" >>log
        for word; do case $word in
            -ir-dump-directory=*) mkdir "${word#*=}" && cp dump.ll "${word#*=}" ;;
            -xir) rm -f a.o; echo 'error: invalid IR' >&2; exit 1 ;;
        esac; done
        echo plain >a.o"#,
    );
    project
}

#[test]
fn another_compiler_keeps_its_arguments_streams_and_exit_code() {
    let project = Project::new();
    project.script("gcc", r#"printf '%s|' "$@"; cat; echo oops >&2; exit 42"#);
    let output = project.run("echo in | scop compile --parallel ./gcc -O3 --help 'a b.c' -- -j");
    assert_eq!(output.status.code(), Some(42));
    assert_eq!(output.stdout, b"-O3|--help|a b.c|--|-j|in\n");
    assert_eq!(output.stderr, b"oops\n");
}

#[test]
fn a_missing_compiler_is_named() {
    let output = Project::new().run("scop compile ./clang-22 -O2 -c a.c");
    assert_eq!(output.status.code(), Some(1));
    assert!(output.stderr.starts_with(b"error: cannot run ./clang-22: "));
}

#[rstest]
fn what_is_not_ours_passes_through(
    #[values(
        "--version",
        "-O3 -E a.c",
        "-O3 -MM a.c",
        "-O3 -fsyntax-only a.c",
        "-c a.c",
        "-O1 -c a.c",
        "-O3 -O0 -c a.c",
        "-O2 -Os -c a.c",
        "-O3 -c a.S",
        "-O3 -x assembler -c a.c",
        "-O3 a.o -o a.c",
        "-O3 -c a.cu",
        "-O3 -S a.c -o -",
        "-O3 -xc -c -",
        "-O3 -fsanitize=address -c a.c",
        "-O3 --coverage -c a.c",
        "-O3 -fprofile-use=p -c a.c",
        "-O3 -save-temps -c a.c"
    )]
    arguments: &str,
) {
    let project = with_clang("");
    project.quiet(&format!("scop compile ./clang-22 {arguments}"));
    assert_eq!(project.read("log"), format!("{arguments}\n"));
}

#[rstest]
#[case("a.o b.o -o a", true)]
#[case("-O3 -shared a.c", true)]
#[case("-O3 -c a.c", false)]
#[case("-fopenmp a.o", false)]
#[case("-r a.o -o b.o", false)]
#[case("a.h -o a.pch", false)]
#[case("-v", false)]
fn parallel_links_get_the_runtime(#[case] arguments: &str, #[case] expected: bool) {
    let project = with_clang("");
    project.quiet(&format!("scop compile --parallel ./clang-22 {arguments}"));
    assert_eq!(project.read("log").contains("-lgomp"), expected);
}

#[test]
fn a_module_without_nests_is_compiled_once_and_counted() {
    let project = with_clang("define void @f() {\n ret void\n}");
    project.write("flags", "'-O3' @more");
    project.write("more", "-c \"a.c\"");
    project.quiet("for _ in 1 2; do scop compile --tally tally -- ./clang-22 @flags; done");
    assert_eq!(project.read("log").lines().count(), 2);
    assert_eq!(project.read("tally"), "0 of 0 nests rewritten in 2 modules\n");
}

#[test]
fn a_file_that_is_no_tally_is_kept() {
    let project = with_clang("define void @f() {\n ret void\n}");
    project.write("notes", "1 2 3");
    let (_, warning) = project.ok("scop compile --tally notes ./clang-22 -O3 -c a.c");
    assert!(warning.starts_with("warning: scop: cannot count in notes"), "{warning}");
    assert_eq!(project.read("notes"), "1 2 3");
}

#[rstest]
#[case("this is no IR", "scop failed")]
#[case(include_str!("../data/product.ll"), "the new code is rejected")]
fn a_failure_of_our_step_leaves_the_plain_output(#[case] dump: &str, #[case] reason: &str) {
    let project = with_clang(dump);
    let (_, warning) = project.ok("scop compile --tally tally ./clang-22 -O3 -c a.c");
    let expected = format!("warning: scop: a.c is compiled without scop: {reason}");
    assert!(warning.starts_with(&expected), "{warning}");
    assert_eq!((&*project.read("a.o"), project.take_tally()), ("plain\n", (0, 0)));
}

#[test]
fn an_old_version_compiles_with_a_warning() {
    let project = Project::new();
    project.script("clang", r#"[ "$1" = -dumpversion ] && echo 14.0.6 || echo "$*""#);
    let (arguments, warning) = project.ok("scop compile ./clang -O3 -c a.c");
    assert_eq!(arguments, "-O3 -c a.c\n");
    assert!(warning.contains("clang 14 is too old; install 18 or later"), "{warning}");
}

#[test]
fn missing_tools_are_named_with_what_to_install() {
    let project = Project::new();
    project.write("a.rs", "");
    project.script(
        "rustc",
        r#"case $1 in
            -vV) printf 'host: x86_64-unknown-linux-gnu\nLLVM version: 99.1.0\n' ;;
            --print=sysroot) pwd ;;
            *) echo "$*" ;;
        esac"#,
    );
    let help = "help: run `rustup component add llvm-tools`, install the package llvm-99";
    let (arguments, warning) = project.ok("scop compile ./rustc -O a.rs");
    assert_eq!(arguments, "-O a.rs\n");
    assert!(warning.contains(help), "{warning}");

    let output = project.run("RUSTC=./rustc cargo-scop scop build");
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains(help));
}
