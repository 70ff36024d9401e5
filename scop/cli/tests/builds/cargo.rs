//! `cargo scop`. `cargo-scop` is called by name, since cargo would prefer an installed one.

use super::Project;

#[test]
#[ignore = "needs LLVM's tools"]
fn with_the_tools_of_clang_new_flags_rebuild_and_plain_builds_stay() {
    let project = Project::of("cargo");
    let compiled = |command| project.ok(command).1.matches("Compiling").count();
    assert_eq!(compiled("cargo build --release"), 2);
    assert_eq!(compiled("cargo-scop scop --tally tally build"), 2);
    assert!(project.take_tally().0 >= 2);
    assert_eq!(compiled("cargo-scop scop build --release --tally tally -j 1"), 0);
    assert_eq!(compiled("cargo-scop scop build --tally tally --budget 1"), 2);
    assert_eq!(project.take_tally().0, 0);
    assert_eq!(compiled("cargo build --release"), 0);
    assert_eq!(project.quiet("target/scop/release/walks"), project.quiet("target/release/walks"));
}

#[test]
#[ignore = "needs LLVM's tools"]
fn with_the_tools_of_clang_the_configuration_and_arguments_are_kept() {
    let project = Project::of("cargo");
    let config =
        "build.rustflags = ['--cfg=kept']\nbuild.target-dir = 'out'\nprofile.release.lto = true";
    project.write(".cargo/config.toml", config);
    project.write("build.rs", "fn main() { println!(\"cargo::rustc-check-cfg=cfg(kept)\") }");
    project.write(
        "src/main.rs",
        "fn main() {
            let arguments = Vec::from_iter(std::env::args().skip(1));
            print!(\"{} {arguments:?} {:?}\", cfg!(kept), matrix::product(1, &[2.0], &[3.0]));
        }",
    );
    let printed = project.quiet("cargo-scop scop run -q --tally tally -- --parallel --help");
    assert_eq!(printed, r#"true ["--parallel", "--help"] [6.0]"#);
    assert!(project.take_tally().0 >= 1 && project.path("out/scop/release/walks").exists());
}

#[test]
fn loops_lists_those_of_the_chosen_packages() {
    let project = Project::of("cargo");
    let all = project.quiet("cargo-scop scop loops -q --workspace");
    assert!(all.contains("matrix/src/lib.rs:11") && all.contains("walks::arrivals"), "{all}");
    let one = project.quiet("cargo-scop scop loops -q --json -p matrix");
    assert!(one.starts_with('{') && one.contains("product") && !one.contains("arrivals"), "{one}");
}

#[test]
fn a_wrong_command_is_refused_with_the_right_ones() {
    let output = Project::new().run("cargo-scop scop --parallel publish");
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("build, run, test, bench, loops"));
}
