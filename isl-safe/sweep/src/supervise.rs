//! Runs the workers, and starts one again after the function that ended it.
//!
//! A worker writes `@N` before function N, `+` after a call that succeeded, and a line for each
//! call that it is about to make.

use std::io::{self, BufRead, BufReader};
use std::process::{Command, ExitCode, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, thread};

use crate::check::AMPLE;
use crate::{Call, Options};

const PATIENCE: Duration = Duration::from_secs(60);
const SANITIZER: &str = "handle_abort=1:detect_leaks=1:quarantine_size_mb=16";

/// Stack traces double the time, so only a function with a finding is run again for them.
const UNTRACED: &str = "malloc_context_size=0:symbolize=0";

#[derive(Default)]
struct Totals {
    calls: usize,
    findings: usize,
    succeeded: Vec<usize>,
}

pub fn supervise(options: &Options, chosen: &[&Call]) -> io::Result<ExitCode> {
    let lane = |mut from: usize| {
        let mut totals = Totals::default();
        while from < chosen.len() {
            let (last, report) = watch(from, false, &mut totals)?;
            if let Some(report) = report {
                let traced = watch(last, true, &mut Totals::default())?.1;
                println!("FINDING in {} {}", chosen[last].0, traced.unwrap_or(report));
                totals.findings += 1;
            }
            from = last + options.jobs;
        }
        io::Result::Ok(totals)
    };
    let lanes = thread::scope(|scope| {
        let lanes: Vec<_> = (0..options.jobs).map(|job| scope.spawn(move || lane(job))).collect();
        lanes.into_iter().map(|lane| lane.join().unwrap()).collect::<io::Result<Vec<_>>>()
    })?;
    let refused = (chosen.iter().enumerate())
        .filter(|(index, _)| !lanes.iter().any(|lane| lane.succeeded.contains(index)));
    let refused: Vec<&str> = refused.map(|(_, call)| call.0).collect();
    let calls: usize = lanes.iter().map(|lane| lane.calls).sum();
    let findings: usize = lanes.iter().map(|lane| lane.findings).sum();
    println!("{} functions refused all their arguments: {}", refused.len(), refused.join(" "));
    println!("{} functions, {calls} calls, {findings} findings", chosen.len());
    Ok(if findings == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Runs one worker, and returns the last function that it began, and what went wrong in it.
fn watch(from: usize, traced: bool, totals: &mut Totals) -> io::Result<(usize, Option<String>)> {
    let sanitizer = format!("{SANITIZER}:{}", if traced { "" } else { UNTRACED });
    let mut worker = Command::new(env::current_exe()?)
        .args(env::args().skip(1).chain([format!("--from={from}")]))
        .args(traced.then_some("--once"))
        .envs([("ASAN_OPTIONS", sanitizer.as_str()), ("RUST_BACKTRACE", "0")])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let (out, err) = (worker.stdout.take().unwrap(), worker.stderr.take().unwrap());
    let complaints = thread::spawn(move || io::read_to_string(err));
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || BufReader::new(out).lines().try_for_each(|line| sender.send(line)));

    let ample = format!("[budget {AMPLE}]");
    let (mut current, mut case) = (from, Vec::new());
    loop {
        match lines.recv_timeout(PATIENCE) {
            Ok(line) => match line?.as_str() {
                "" => case.clear(),
                "+" if totals.succeeded.last() == Some(&current) => {}
                "+" => totals.succeeded.push(current),
                line if line.starts_with('@') => current = line[1..].parse().unwrap(),
                line => {
                    totals.calls += 1;
                    // Of the runs with less budget, only the last matters.
                    case.pop_if(|last: &mut String| !last.ends_with(&ample));
                    case.push(line.to_owned());
                }
            },
            Err(RecvTimeoutError::Timeout) => worker.kill()?,
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    let (status, complaints) = (worker.wait()?, complaints.join().unwrap()?);
    let failed = !status.success() || !complaints.is_empty();
    Ok((current, failed.then(|| format!("({status})\n{}\n{complaints}", case.join("\n")))))
}
