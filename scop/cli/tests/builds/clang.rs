//! `scop compile clang`.

use rstest::rstest;

use super::Project;

const THROUGH: &str = "scop compile --tally tally";

#[rstest]
#[case("$CC -O3 main.c matrix.c")]
#[case("$CC -O2 -g -gsplit-dwarf -c main.c matrix.c; test -f matrix.dwo; $CC main.o matrix.o")]
#[case("$CC -O3 -S main.c matrix.c; $CC -O3 main.s matrix.s")]
#[case("cp matrix.c 'm x'; $CC -O3 -Werror -c main.c; $CC -O3 -x c 'm x' -x none main.o")]
#[case("$CC -E matrix.c -o m.i; $CC -O3 -c m.i; $CC -O3 main.c m.o")]
#[case("echo '-O3 \"main.c\" matrix.c' >flags; $CC @flags")]
#[case("$CC -O3 -flto=thin -c main.c matrix.c; $CC -flto=thin $LLD main.o matrix.o")]
#[case("$CC -O3 -flto $LLD main.c matrix.c")]
#[ignore = "needs clang"]
fn the_program_prints_the_same(#[case] build: &str) {
    let project = Project::of("make");
    let lld = "LLD=--ld-path=$(dirname $(rustc --print target-libdir))/bin/gcc-ld/ld.lld";
    let run = |cc: &str| project.quiet(&format!("CC='{cc}'; {lld}; {build}; ./a.out; rm -f *.dwo"));
    let plain = run("clang-22");
    project.quiet("mv a.out plain");
    assert_eq!(run(&format!("{THROUGH} clang-22")), plain);
    assert!(matches!(project.take_tally(), (1.., 2)));
    project.quiet("! cmp -s a.out plain");
}

#[test]
#[ignore = "needs clang"]
fn cpp_keeps_its_exceptions_and_library() {
    let project = Project::new();
    project.write(
        "a.cpp",
        "#include <cstdio>\n#include <vector>
        [[gnu::noinline]] void sum(long n, double *s, const double *a) {
            for (long j = 0; j < n; j++) for (long i = 0; i < n; i++) s[j] += a[i * n + j];
        }
        int main(int count, char **) {
            std::vector<double> s(500 * count), a(s.size() * s.size(), 0.5);
            sum(s.size(), s.data(), a.data());
            try { s.at(500); } catch (...) { std::printf(\"%g\", s[7]); }
        }",
    );
    assert_eq!(
        project.quiet(&format!("{THROUGH} clang++-22 -std=c++20 -O2 a.cpp; ./a.out")),
        "250"
    );
    assert!(matches!(project.take_tally(), (1.., 1)));
}

#[test]
#[ignore = "needs clang"]
fn without_a_new_nest_the_object_is_the_plain_one() {
    let project = Project::new();
    project.write("a.c", "int steps(int n) { int k = 0; while (n > 1) n = n % 2 ? 3 * n + 1 : n / 2, k++; return k; }");
    project.quiet(&format!(
        "clang-22 -O3 -g -c a.c -o plain.o; {THROUGH} clang-22 -O3 -g -c a.c; cmp a.o plain.o"
    ));
    assert_eq!(project.take_tally(), (0, 1));
}

#[rstest]
#[case("-MD", "out.d")]
#[case("-MMD -MP -MF deps -MT target", "deps")]
#[case("-Wp,-MD,deps", "deps")]
#[case("-Werror", "warning.h")]
#[ignore = "needs clang"]
fn diagnostics_dependencies_and_exit_codes_are_the_same(#[case] flags: &str, #[case] file: &str) {
    let project = Project::of("make");
    project.write("warning.h", "#warning take care");
    let command = format!("clang-22 -O3 -Wall -include warning.h {flags} -c matrix.c -o out.o");
    let plain = (project.run(&command), project.read(file));
    assert!(String::from_utf8_lossy(&plain.0.stderr).contains("take care"));
    project.quiet("rm -f out.d deps");
    assert_eq!((project.run(&format!("{THROUGH} {command}")), project.read(file)), plain);
    assert_eq!(project.take_tally().0 > 0, plain.0.status.success());
}

#[test]
#[ignore = "needs clang"]
fn a_rewritten_object_is_reproducible_and_names_its_source() {
    let project = Project::of("make");
    let (_, account) = project
        .ok("for o in a.o b.o; do scop compile --account clang-22 -O3 -g -c matrix.c -o $o; done");
    assert!(account.contains("matrix.c"), "{account}");
    let units = project.quiet("cmp a.o b.o; llvm-dwarfdump-22 --verify a.o; llvm-dwarfdump-22 a.o");
    assert!(units.contains("(\"matrix.c\")") && !units.contains("scop-"), "{units}");
}
