//! `cargo scop loops`.

use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result, ensure};
use clap::{Args, CommandFactory, Parser};
use serde::Deserialize;

use super::flags;
use super::invocation::Invocation;
use crate::build::{process, rustc};

/// Print one line for each loop of the workspace: its trip count, whether it is parallel, and why not
#[derive(Parser)]
#[command(bin_name = "cargo scop loops", mut_arg("files", |files| files.hide(true)))]
#[command(override_usage = "cargo scop loops [OPTIONS] [ARGUMENTS OF CARGO BUILD]...")]
struct Cli {
    #[command(flatten)]
    table: crate::loops::Arguments,
}

/// A line of cargo's `--message-format=json`. That of a compiled target has its files.
#[derive(Deserialize)]
struct Message {
    #[serde(default)]
    filenames: Vec<PathBuf>,
}

/// Takes the words before and after `loops`.
pub fn run(before: &[OsString], after: &[OsString], out: &mut impl Write) -> Result<ExitCode> {
    let (ours, mut theirs) = flags::partition(&Cli::command(), after);
    let parse = |files: &[PathBuf]| {
        let flags = [&["loops".into()], before, &ours, &["--".into()]].concat();
        Cli::parse_from(flags.into_iter().chain(files.iter().map(OsString::from)))
    };
    // A wrong flag should be refused before the build.
    parse(&["-".into()]);

    theirs.insert(0, "--message-format=json-render-diagnostics".into());
    let invocation = Invocation::new(theirs)?;
    let target = invocation.target_folder.join("scop/loops");
    let mut cargo =
        invocation.command("build", &target, "RUSTC_WORKSPACE_WRAPPER", &["emit-ir".into()])?;
    let built = cargo.stderr(Stdio::inherit()).output().context("cannot run cargo")?;
    if !built.status.success() {
        return Ok(process::exit_code(built.status));
    }
    let messages = built.stdout.split(|&byte| byte == b'\n');
    let messages = messages.filter_map(|line| serde_json::from_slice::<Message>(line).ok());
    let mut files =
        Vec::from_iter(messages.filter_map(|own| own.filenames.iter().find_map(|own| ir_of(own))));
    files.sort();
    ensure!(!files.is_empty(), "no crate of the workspace was built with opt-level 2 or 3");
    crate::loops::run(&parse(&files).table, out)
}

/// The IR that rustc wrote with a product. cargo may name a hard link to the product, such as
/// `release/app` for `release/deps/app-HASH`, whose IR is `release/deps/app-HASH.ll`.
fn ir_of(product: &Path) -> Option<PathBuf> {
    let folder = product.parent()?;
    let entries = [folder.join("deps"), folder.to_owned()].into_iter().flat_map(fs::read_dir);
    let files = entries.flatten().flatten().map(|entry| entry.path());
    files.filter(|file| file.extension() == product.extension()).find_map(|file| {
        let stem = file.file_stem()?.to_str()?;
        let name = if file.extension().is_some() { stem.strip_prefix("lib")? } else { stem };
        let ir = file.with_file_name(format!("{name}.ll"));
        (ir.is_file() && same_file::is_same_file(&file, product).ok()?).then_some(ir)
    })
}

#[derive(Args)]
pub struct Compilation {
    rustc: PathBuf,
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<String>,
}

/// Compiles a crate of the workspace, and keeps its IR from before vectorisation, with debug information.
pub fn compile(Compilation { rustc: program, arguments }: &Compilation) -> Result<ExitCode> {
    let mut command = Command::new(program);
    let Some((line, toolchain)) = rustc::understand(program, arguments) else {
        return process::hand_over(command.args(arguments));
    };
    if line.optimizes() {
        command.args(line.for_thin_lto());
        command.args(["--emit=llvm-ir", "-Ccodegen-units=1", "-Cdebuginfo=2"]);
    } else {
        command.args(arguments);
    }
    if line.links_through_cc(&toolchain) {
        // Only build scripts are run, so a link may skip the second half of the optimisation.
        command.args(toolchain.link_args()).arg("-Clink-arg=-Wl,--lto-O0,--lto-CGO0");
    }
    process::hand_over(&mut command)
}
