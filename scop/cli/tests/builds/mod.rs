//! `scop compile` and `cargo scop`. The tests that need clang or LLVM's tools are ignored by default.
#![cfg(target_os = "linux")]

mod cargo;
mod clang;
mod rustc;
mod stand_ins;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");

/// A temporary folder in which shell commands run, with our commands on the path.
struct Project(TempDir);

impl Project {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A copy of one of the examples.
    fn of(example: &str) -> Self {
        let project = Self::new();
        project.ok(&format!(
            "tar -cC '{EXAMPLES}/{example}' --exclude target --exclude build . | tar -x"
        ));
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn script(&self, name: &str, body: &str) {
        self.write("script", &format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path("script"), fs::Permissions::from_mode(0o755)).unwrap();
        // A file that this process wrote cannot be run while another test's child has it open.
        self.ok(&format!("install -D script {name}"));
    }

    fn run(&self, script: &str) -> Output {
        let ours = Path::new(env!("CARGO_BIN_EXE_cargo-scop")).parent().unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).current_dir(&self.0);
        shell.env("PATH", format!("{}:{}", ours.display(), std::env::var("PATH").unwrap()));
        for name in [
            "CARGO_TARGET_DIR",
            "CARGO_TERM_COLOR",
            "MAKEFLAGS",
            "RUSTFLAGS",
            "RUST_LOG",
            "SCOP_LLVM_BIN",
        ] {
            shell.env_remove(name);
        }
        shell.output().unwrap()
    }

    /// The standard output and error of commands that succeed.
    #[track_caller]
    fn ok(&self, script: &str) -> (String, String) {
        let Output { status, stdout, stderr } = self.run(script);
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(status.success(), "{script}: {status}\n{stdout}{stderr}");
        (stdout, stderr)
    }

    /// The standard output of commands that succeed and complain of nothing.
    #[track_caller]
    fn quiet(&self, script: &str) -> String {
        let (stdout, stderr) = self.ok(script);
        assert_eq!(stderr, "", "{script}");
        stdout
    }

    /// Removes the file `tally`, and returns how many nests were rewritten in how many modules.
    fn take_tally(&self) -> (usize, usize) {
        let text = fs::read_to_string(self.path("tally")).unwrap_or_default();
        _ = fs::remove_file(self.path("tally"));
        match Vec::from_iter(text.split(' ').flat_map(str::parse))[..] {
            [rewritten, _, modules] => (rewritten, modules),
            _ => (0, 0),
        }
    }
}
