//! A crate outside the checkout that depends on it through git.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

#[test]
#[ignore = "needs a git checkout, and builds its last commit from cold"]
fn a_git_dependant_builds_and_runs() -> Result<()> {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").canonicalize()?;
    let folder = tempfile::tempdir()?;
    let source = format!("{{ git = {:?} }}", format!("file://{}", checkout.display()));
    let manifest = format!(
        "[package]\nname = \"consumer\"\nedition = \"2024\"\n\n\
         [dependencies]\nisl-safe = {source}\nscop = {source}\n\n\
         [profile.dev]\ndebug = false\n\n[workspace]\n"
    );
    fs::write(folder.path().join("Cargo.toml"), manifest)?;
    // The same versions as here, so that a new release elsewhere cannot fail this test.
    fs::copy(checkout.join("Cargo.lock"), folder.path().join("Cargo.lock"))?;
    fs::create_dir(folder.path().join("src"))?;
    fs::write(folder.path().join("src/main.rs"), include_str!("../consumer/main.rs"))?;
    let mut cargo = Command::new(env!("CARGO"));
    cargo.arg("run").current_dir(&folder).env("CARGO_TARGET_DIR", folder.path().join("target"));
    let output = cargo.output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(String::from_utf8(output.stdout)?.contains("Stmt_body["));
    Ok(())
}
