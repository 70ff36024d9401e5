//! A contestant in a process of its own, so that a crash or a timeout costs only one set.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

/// Loading an interpreter does not count against a set's timeout.
const START: Duration = Duration::from_secs(60);

pub struct Side {
    command: Command,
    timeout: Duration,
    process: Option<Process>,
}

struct Process {
    child: Child,
    requests: ChildStdin,
    answers: Receiver<String>,
}

impl Side {
    pub fn start(mut command: Command, timeout: Duration) -> Result<Side> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let process = Some(Process::start(&mut command)?);
        Ok(Side { command, timeout, process })
    }

    /// After a failure, the next request goes to a new process.
    pub fn ask(&mut self, request: &str) -> Result<String> {
        let mut process = match self.process.take() {
            Some(process) => process,
            None => Process::start(&mut self.command)?,
        };
        process.requests.write_all(format!("{request}\n").as_bytes()).context("crashed")?;
        let answer = process.answer(self.timeout)?;
        self.process = Some(process);
        Ok(answer)
    }
}

impl Process {
    fn start(command: &mut Command) -> Result<Process> {
        let program = command.get_program().display().to_string();
        let mut child = command.spawn().with_context(|| format!("cannot run {program}"))?;
        let (requests, output) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
        let (sender, answers) = channel();
        std::thread::spawn(move || {
            let mut lines = BufReader::new(output).lines().map_while(Result::ok);
            lines.try_for_each(|line| sender.send(line))
        });
        let mut process = Process { child, requests, answers };
        process.answer(START).with_context(|| format!("{program} did not start"))?;
        Ok(process)
    }

    fn answer(&mut self, timeout: Duration) -> Result<String> {
        match self.answers.recv_timeout(timeout) {
            Ok(line) => line.strip_prefix("ok ").map(String::from).ok_or_else(|| anyhow!(line)),
            Err(RecvTimeoutError::Timeout) => Err(anyhow!("timed out after {timeout:?}")),
            Err(RecvTimeoutError::Disconnected) => Err(anyhow!("crashed, {}", self.child.wait()?)),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Both fail only if the child has gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
