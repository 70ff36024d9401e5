//! Standing in front of rustc.
//!
//! With `-Clinker-plugin-lto`, rustc stops after the first half of ThinLTO and leaves the second to
//! lld. We rewrite the bitcode in between, once for each crate: in an rlib when rustc has written it,
//! and otherwise as rustc's [`linker`]. The prebuilt standard library is machine code, and is not read.

mod bitcode;
pub mod command;
pub mod linker;
pub mod stamp;
pub mod toolchain;

use std::path::Path;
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

pub fn run(
    compiler: &Path,
    arguments: &[String],
    settings: &Settings,
    worker: Worker,
) -> Result<ExitCode> {
    let mut rustc = Command::new(compiler);
    let Some(line) = CommandLine::new(arguments).filter(CommandLine::builds) else {
        return process::hand_over(rustc.args(arguments));
    };
    // If rustc cannot answer, it has an error of its own to show.
    let Ok(toolchain) = Toolchain::of(compiler, &line) else {
        return process::hand_over(rustc.args(arguments));
    };
    let prepared = match line.obstacle(&toolchain) {
        _ if !line.optimizes() => Err(Report::default()),
        Some(reason) => Err(Report::of_passing(format_args!("{}, for {reason}", line.name()))),
        None => prepare(&line, &toolchain, worker)
            .map_err(|error| Report::of_failure(line.name(), &error)),
    };
    let (link, _scratch) = match prepared {
        Ok(prepared) => prepared,
        Err(report) => {
            report.publish(settings);
            rustc.args(arguments);
            // The crates that it depends on may be bitcode all the same.
            if line.links_through_cc(&toolchain) {
                rustc.args(
                    toolchain
                        .lld_flags()
                        .into_iter()
                        .flatten()
                        .map(|flag| format!("-Clink-arg={flag}")),
                );
            }
            return process::hand_over(&mut rustc);
        }
    };

    rustc.args(line.for_thin_lto());
    if settings.optimizer.parallel {
        // An rlib hands this on to whatever links it, and rustc links with `--as-needed`.
        rustc.arg("-ldylib=gomp");
    }
    link.install(&mut rustc)?;
    let status = process::run(&mut rustc)?;
    if status.success() {
        let mut report = link.report();
        for rlib in toolchain.products.iter().filter(|own| bitcode::is_archive(own)) {
            let rewritten = link.rewriter.rewrite_rlib(rlib);
            report.add(rewritten.unwrap_or_else(|error| Report::of_failure(line.name(), &error)));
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
