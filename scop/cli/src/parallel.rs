//! Working on a file's functions in several threads.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use isl_safe::Context;
use scop::ir::Function;

use crate::text::{Plain, Verbatim};

/// ISL recurses on large sets. Only the pages that are touched cost memory.
const STACK_BYTES: usize = 64 << 20;

/// A run that is shorter than this shows no progress.
const QUIET_TIME: Duration = Duration::from_millis(500);

const REDRAW_TIME: Duration = Duration::from_millis(100);

#[derive(Args)]
pub struct Jobs {
    /// How many functions to work on at once [default: the number of cores]
    #[arg(long, short, value_name = "THREADS")]
    jobs: Option<NonZero<usize>>,
    /// Many short files make a long run too.
    #[arg(skip = Instant::now())]
    started: Instant,
}

impl Jobs {
    /// The result of `work` for each function, in their order and whatever the number of threads.
    /// Shows progress under the name `file` if standard error is a terminal.
    pub fn map<T: Send>(
        &self,
        file: &str,
        functions: &[&Function],
        work: impl Fn(&Context, &Function) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let wanted = self.jobs.or_else(|| thread::available_parallelism().ok());
        let threads = wanted.map_or(1, NonZero::get).min(functions.len());
        let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} functions")?;
        let progress = ProgressBar::new(functions.len() as u64).with_style(style);
        let progress = progress.with_message(Verbatim(file).to_string());
        // Nothing is sent: the channel closes when the last worker ends.
        let (alive, ended) = mpsc::channel::<()>();
        let worker = |_alive| {
            let (ctx, mut results) = (Context::new(), Vec::new());
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(&function) = functions.get(index) else { return results };
                results.push((index, work(&ctx, function)));
                done.fetch_add(1, Ordering::Relaxed);
            }
        };
        // With no bar to draw, this thread is one of the workers. To start another, with a heap of its
        // own, takes as long as to model a nest.
        let works_here = progress.is_hidden() && threads > 0;
        let results = thread::scope(|scope| {
            let spawn = |alive| {
                let builder = thread::Builder::new().stack_size(STACK_BYTES);
                builder.spawn_scoped(scope, move || worker(Some(alive)))
            };
            let workers = std::iter::repeat_n(alive, threads - usize::from(works_here)).map(spawn);
            let workers: Vec<_> = workers.collect::<Result<_, _>>()?;
            let own = works_here.then(|| stacker::grow(STACK_BYTES, || worker(None)));
            while !progress.is_hidden() {
                if self.started.elapsed() > QUIET_TIME {
                    progress.set_position(done.load(Ordering::Relaxed) as u64);
                }
                if ended.recv_timeout(REDRAW_TIME) != Err(RecvTimeoutError::Timeout) {
                    break;
                }
            }
            let join = |worker: thread::ScopedJoinHandle<_>| {
                worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            std::io::Result::Ok(Vec::from_iter(
                own.into_iter().chain(workers.into_iter().map(join)).flatten(),
            ))
        });
        progress.finish_and_clear();
        let mut results = results.context("cannot start a thread")?;
        results.sort_unstable_by_key(|&(index, _)| index);
        let name = |index: usize| format!("{file}: function {}", Plain(functions[index].name()));
        results.into_iter().map(|(index, result)| result.with_context(|| name(index))).collect()
    }
}
