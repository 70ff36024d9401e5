//! Standing in front of rustc.
//!
//! With `-Clinker-plugin-lto`, rustc stops after the first half of ThinLTO and leaves the second to
//! lld. We rewrite the bitcode in between, once for each crate: in an [`archive`] when rustc has written it,
//! and otherwise as rustc's [`linker`]. The prebuilt standard library is machine code, and is not read.

mod archive;
mod bitcode;
pub mod command;
pub mod linker;
pub mod stamp;
pub mod toolchain;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::Result;
use tempfile::TempDir;

use self::bitcode::Rewriter;
use self::command::CommandLine;
use self::linker::Link;
use self::toolchain::Toolchain;
use super::process;
use super::report::Report;
use super::settings::Settings;
use super::worker::Worker;

/// Whether this is `rustc` or, say, `rustc-1.95`.
pub fn is_rustc(compiler: &Path) -> bool {
    let name = process::name(compiler).trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    name.trim_end_matches('-') == "rustc"
}

/// The command, if it builds a crate. A rustc that cannot say what it is has its own error to show.
pub fn understand(compiler: &Path, arguments: &[String]) -> Option<(CommandLine, Toolchain)> {
    let line = CommandLine::new(arguments).filter(CommandLine::builds)?;
    let toolchain = Toolchain::of(compiler, line.toolchain.as_deref()).ok()?;
    Some((line, toolchain))
}

pub fn run(
    compiler: &Path,
    arguments: &[String],
    settings: &Settings,
    worker: Worker,
) -> Result<ExitCode> {
    let Some((line, toolchain)) = understand(compiler, arguments) else {
        return process::hand_over(Command::new(compiler).args(arguments));
    };
    let pass_through = |report: Report| {
        report.publish(settings);
        // The crates that it depends on may be bitcode all the same.
        let lld = line.links_through_cc(&toolchain).then(|| toolchain.link_args());
        process::hand_over(Command::new(compiler).args(arguments).args(lld.into_iter().flatten()))
    };
    if !line.optimizes() {
        return pass_through(Report::default());
    }
    if let Some(reason) = line.obstacle(&toolchain) {
        return pass_through(Report::of_passing(format_args!("{}, for {reason}", line.name())));
    }
    let (link, _scratch) = match prepare(&line, &toolchain, worker) {
        Ok(prepared) => prepared,
        Err(error) => return pass_through(Report::of_failure(line.name(), &error)),
    };

    let mut rustc = Command::new(compiler);
    rustc.args(line.for_thin_lto());
    if settings.optimizer.parallel {
        // An rlib hands this on to whatever links it, and rustc links with `--as-needed`.
        rustc.arg("-ldylib=gomp");
    }
    link.install(&mut rustc)?;
    let status = process::run(&mut rustc)?;
    if status.success() {
        let mut report = link.report();
        for product in products(compiler, &line)? {
            report.add(archive::rewrite(&link.rewriter, &product)?);
        }
        report.warnings.extend(stamp::record(&line).err().map(|error| format!("{error:#}")));
        report.publish(settings);
    }
    Ok(process::exit_code(status))
}

fn prepare(line: &CommandLine, toolchain: &Toolchain, worker: Worker) -> Result<(Link, TempDir)> {
    let scratch = process::scratch()?;
    let (tools, name) = (toolchain.llvm_tools()?, line.name().to_owned());
    let rewriter = Rewriter { tools, worker, name, scratch: scratch.path().to_owned() };
    let linker = line.linker().into();
    Ok((Link { rewriter, linker, flags: toolchain.lld_flags()? }, scratch))
}

/// The libraries and programs that the command makes. The source's attributes have a say in that.
fn products(compiler: &Path, line: &CommandLine) -> Result<BTreeSet<PathBuf>> {
    let mut rustc = Command::new(compiler);
    let names = process::output(rustc.args(line.without(&[])).arg("--print=file-names"))?;
    Ok(names.lines().map(|name| line.path_of(name)).collect())
}
