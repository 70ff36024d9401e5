//! Running other programs.

use std::path::Path;
use std::process::{Command, ExitCode, ExitStatus, Stdio};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

/// Lets `command` take the place of this process.
pub fn hand_over(command: &mut Command) -> Result<ExitCode> {
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(command)).context(cannot_run(command));
    #[cfg(not(unix))]
    run(command).map(exit_code)
}

/// Runs a command whose output is for the user.
pub fn run(command: &mut Command) -> Result<ExitStatus> {
    command.status().with_context(|| cannot_run(command))
}

/// The standard output of a command that has to succeed. Its standard error goes into the error.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.stdin(Stdio::null()).output().with_context(|| cannot_run(command))?;
    let (program, status) = (name(Path::new(command.get_program())), output.status);
    let message = String::from_utf8_lossy(&output.stderr);
    ensure!(status.success(), "{program} failed ({status})\n{}", message.trim());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// A child's status as our own. A signal gives 128 and its number, as in a shell.
pub fn exit_code(status: ExitStatus) -> ExitCode {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return ExitCode::from(128 + signal as u8);
    }
    status.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from)
}

/// A program's name without its folder.
pub fn name(program: &Path) -> &str {
    let name = program.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    name.strip_suffix(".exe").unwrap_or(name)
}

/// A folder for intermediate files, which is removed when it is dropped.
pub fn scratch() -> Result<TempDir> {
    TempDir::with_prefix("scop-").context("cannot make a temporary folder")
}

fn cannot_run(command: &Command) -> String {
    format!("cannot run {}", command.get_program().display())
}
