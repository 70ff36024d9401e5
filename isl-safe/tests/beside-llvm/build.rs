//! Links the shared library of the LLVM that `LLVM_CONFIG`, or else `llvm-config`, describes.

use std::env;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-env-changed=LLVM_CONFIG");
    let program = env::var("LLVM_CONFIG").unwrap_or_else(|_| "llvm-config".into());
    let ask = |flag| {
        let output = Command::new(&program).args(["--link-shared", flag]).output();
        let output = output.expect("cannot run llvm-config");
        assert!(output.status.success(), "{program} finds no library: install LLVM's -dev package");
        String::from_utf8(output.stdout).unwrap()
    };
    let folder = ask("--libdir");
    println!("cargo::rustc-link-search={}", folder.trim());
    println!("cargo::rustc-link-arg=-Wl,-rpath,{}", folder.trim());
    println!("cargo::rustc-link-lib={}", ask("--libs").trim().trim_start_matches("-l"));
}
