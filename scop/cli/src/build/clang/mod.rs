//! Standing in front of clang.
//!
//! The user's command runs first, with one addition: LLVM dumps each module on its way into the
//! optimisation pipeline. So diagnostics, dependency files and the exit code are clang's own, and so
//! is the output if no nest is rewritten. Otherwise the command runs again in silence, with the new
//! IR in place of its source.

mod command;

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};

use self::command::{CommandLine, Replacement};
use super::report::Report;
use super::settings::Settings;
use super::worker::Worker;
use super::{process, response};

/// The first version with `-ir-dump-directory`.
const OLDEST_VERSION: u32 = 18;

/// A program that makes no call of the OpenMP runtime does not come to depend on it.
const OPENMP_RUNTIME: [&str; 3] = ["-Wl,--push-state,--as-needed", "-lgomp", "-Wl,--pop-state"];

/// Whether this is `clang`, `clang++-22`, `aarch64-linux-gnu-clang` or the like, or a link to one.
pub fn is_clang(compiler: &Path) -> bool {
    let is_named = |path: &Path| {
        let name = process::name(path).trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        matches!(name.trim_end_matches('-').rsplit('-').next(), Some("clang" | "clang++"))
    };
    is_named(compiler) || resolve(compiler).is_some_and(|path| is_named(&path))
}

fn resolve(compiler: &Path) -> Option<PathBuf> {
    which::which(compiler).ok()?.canonicalize().ok()
}

pub fn run(
    compiler: &Path,
    arguments: &[String],
    settings: &Settings,
    worker: &Worker,
) -> Result<ExitCode> {
    let Some(line) = response::expand(arguments).map(CommandLine::new) else {
        return process::hand_over(Command::new(compiler).args(arguments));
    };
    let needs_runtime = settings.optimizer.parallel && line.links_without_openmp();
    let runtime = if needs_runtime { &OPENMP_RUNTIME[..] } else { &[] };
    let clang = |ours: &[String], theirs: &[String]| {
        let mut command = Command::new(compiler);
        command.args(ours).args(theirs).args(runtime);
        command
    };
    let pass_through = |report: Report| {
        report.publish(settings);
        process::hand_over(&mut clang(&[], arguments))
    };
    if !line.optimizes() {
        return pass_through(Report::default());
    }
    if let Some(flag) = line.obstacle() {
        return pass_through(Report::of_passing(format_args!("{}, for {flag}", line.name())));
    }
    let scratch = match check_version(compiler).and_then(|()| process::scratch()) {
        Ok(scratch) => scratch,
        Err(error) => return pass_through(Report::of_failure(line.name(), &error)),
    };

    let dumps = scratch.path().join("dumps");
    let status = process::run(&mut clang(&dump_flags(&line, &dumps, settings), arguments))?;
    if !status.success() {
        return Ok(process::exit_code(status));
    }
    let (mut report, replacements) = rewrite(&line, &dumps, worker);
    if !replacements.is_empty()
        && let Err(error) = process::output(&mut clang(&[], &line.again_with(&replacements)))
    {
        // The failure has cost the first run's output.
        process::output(&mut clang(&[], arguments))?;
        report = Report::of_failure(line.name(), &error.context("the new code is rejected"));
    }
    report.publish(settings);
    Ok(ExitCode::SUCCESS)
}

fn check_version(compiler: &Path) -> Result<()> {
    let major = |text: &str| text.trim().split('.').next()?.parse::<u32>().ok();
    let version = match process::name(compiler).rsplit('-').next().and_then(major) {
        Some(version) => version,
        None => major(&process::output(Command::new(compiler).arg("-dumpversion"))?)
            .context("clang does not tell its version")?,
    };
    ensure!(
        version >= OLDEST_VERSION,
        "clang {version} is too old; install {OLDEST_VERSION} or later"
    );
    Ok(())
}

/// The flags that have each simplified module written to a file in `folder`. They change no output.
fn dump_flags(line: &CommandLine, folder: &Path, settings: &Settings) -> Vec<String> {
    // The first half of ThinLTO ends where the optimisation pipeline would start.
    let pass = if line.is_thin_lto() { "name-anon-globals" } else { "rpo-function-attrs" };
    let options =
        [format!("-print-before={pass}"), format!("-ir-dump-directory={}", folder.display())];
    let for_llvm = |option| ["-Xclang".into(), "-mllvm".into(), "-Xclang".into(), option];
    let mut flags = Vec::from_iter(options.into_iter().flat_map(for_llvm));
    if settings.account {
        // Asking for the remarks of no pass gives the IR source lines, even without `-g`.
        flags.push("-Rpass=^$".into());
    }
    flags
}

/// Optimises the dump of each source.
fn rewrite(line: &CommandLine, dumps: &Path, worker: &Worker) -> (Report, Vec<Replacement>) {
    let files = fs::read_dir(dumps).into_iter().flatten().flatten().map(|entry| entry.path());
    let modules = Vec::from_iter(files.filter_map(|file| Some((module_name(&file)?, file))));
    let (mut all, mut replacements) = (Report::default(), Vec::new());
    // The module of a preprocessed file has the name of the file from which it was made.
    let is_alone = modules.len() == 1 && line.sources().count() == 1;
    for (position, source) in line.sources() {
        let Some((_, dump)) = modules.iter().find(|(name, _)| is_alone || name == source) else {
            // A cache such as ccache may have answered in place of clang.
            all.add(Report::of_passing(format_args!("{source}, of which clang gave no IR")));
            continue;
        };
        let mut rewrite_one = || {
            // clang names its outputs after the stem of its input.
            let folder = dumps.join(position.to_string());
            let file = folder.join(Path::new(source).file_name().unwrap_or_default());
            let file = file.with_extension("ll");
            fs::create_dir(folder)?;
            fs::rename(dump, &file)?;
            let report = worker.rewrite(&file, source)?;
            if report.rewritten > 0 {
                replacements.push(Replacement { position, file });
            }
            anyhow::Ok(report)
        };
        all.add(rewrite_one().unwrap_or_else(|error| Report::of_failure(source, &error)));
    }
    (all, replacements)
}

/// The source as the command line has it, from the comment `; ModuleID = 'NAME'` at a dump's head.
fn module_name(dump: &Path) -> Option<String> {
    let lines = BufReader::new(File::open(dump).ok()?).lines().map_while(Result::ok);
    let name = |line: String| Some(line.strip_prefix("; ModuleID = '")?.strip_suffix('\'')?.into());
    lines.take_while(|line| line.starts_with(';')).find_map(name)
}
