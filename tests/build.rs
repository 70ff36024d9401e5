//! Makes a new file in `files/` a new test.

fn main() {
    println!("cargo::rerun-if-changed=files");
}
