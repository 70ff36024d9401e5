//! Measures scop's reader and analysis. `docs/scop-speed.md` has the method and the figures.

mod coverage;
mod measure;
mod polly;
mod reach;
mod shapes;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::{Parser, Subcommand};
use measure::{Usage, least_usage};
use tempfile::NamedTempFile;

/// Measures scop's reader and analysis
#[derive(Parser)]
struct Cli {
    #[command(subcommand)]
    task: Task,
    /// How often each command runs; its least time counts
    #[arg(long, global = true, default_value_t = 9)]
    rounds: u32,
    /// LLVM's opt, with Polly built in
    #[arg(long, global = true, default_value = "opt-22")]
    opt: PathBuf,
}

#[derive(Subcommand)]
enum Task {
    /// The reader's speed and memory on each file
    Reader { files: Vec<PathBuf> },
    /// The CPU time of `scop analyze --json` and of Polly on each file
    Polly { files: Vec<PathBuf> },
    /// The same for `scop deps --json` and Polly's dependences, without the model and with it
    Dependences { files: Vec<PathBuf> },
    /// What ten times the input costs, and a nest 16 deep
    Scaling,
    /// The loops that scop and ScalarEvolution count, why scop rejects the rest, and its slowest
    /// functions, for each folder of the files
    Coverage {
        files: Vec<PathBuf>,
        /// List the loops that only ScalarEvolution counts
        #[arg(long)]
        missed: bool,
    },
    /// How many of the kernels in benchmarks/reach get the verdict of their label
    Reach(reach::Arguments),
    /// Reads a file and ends: the process that `reader` measures
    #[command(hide = true)]
    Read { file: PathBuf },
}

fn main() -> Result<()> {
    let cli = Cli::parse();
    match &cli.task {
        Task::Reader { files } => reader(files, cli.rounds),
        Task::Polly { files } => polly::model(files, &cli.opt, cli.rounds),
        Task::Dependences { files } => polly::dependences(files, &cli.opt, cli.rounds),
        Task::Scaling => scaling(cli.rounds),
        Task::Coverage { files, missed } => coverage::run(files, &cli.opt, *missed),
        Task::Reach(arguments) => reach::run(arguments),
        Task::Read { file } => read(file).map(std::mem::forget),
    }
}

fn read(file: &Path) -> Result<scop::llvm::Module> {
    let read = || anyhow::Ok(scop::llvm::Module::from_text(fs::read_to_string(file)?)?);
    read().with_context(|| file.display().to_string())
}

/// A subcommand of `scop` on one thread, from the same build as this program.
fn scop(subcommand: &str, file: &Path) -> Result<Command> {
    let scop = env::current_exe()?.with_file_name("scop");
    ensure!(scop.exists(), "build the command first: cargo build --release -p scop-cli");
    let mut command = Command::new(scop);
    command.args([subcommand, "--jobs=1"]).arg(file);
    Ok(command)
}

fn analyze_to_json(file: &Path) -> Result<Command> {
    let mut command = scop("analyze", file)?;
    command.arg("--json");
    Ok(command)
}

fn short_name(file: &Path) -> String {
    file.file_name().unwrap_or_default().display().to_string()
}

fn reader(files: &[PathBuf], rounds: u32) -> Result<()> {
    let (empty, this) = (NamedTempFile::new()?, env::current_exe()?);
    let read = |file: &Path| {
        let mut command = Command::new(&this);
        command.arg("read").arg(file);
        command
    };
    println!("{:32} {:>8} {:>8} {:>12}", "file", "MB", "MB/s", "memory/size");
    for file in files {
        let [start, whole] = least_usage([read(empty.path()), read(file)], rounds)?;
        let (net, bytes) = (whole - start, fs::metadata(file)?.len() as f64);
        let (size, memory) = (bytes / 1e6, net.bytes / bytes);
        println!("{:32} {size:8.1} {:8.0} {memory:12.1}", short_name(file), size / net.seconds);
    }
    Ok(())
}

fn scaling(rounds: u32) -> Result<()> {
    let empty = NamedTempFile::new()?;
    let written = |text: String| {
        let file = NamedTempFile::new()?;
        fs::write(&file, text).map(|()| file)
    };
    println!("{:24} {:>6} {:>8} {:>8} {:>8}", "input", "size", "ms", "time", "memory");
    for (name, size, shape) in shapes::GROWING {
        let (small, large) = (written(shape(size))?, written(shape(size * 10))?);
        let [start, few, many] = [&empty, &small, &large].map(|file| analyze_to_json(file.path()));
        let [start, few, many] = least_usage([start?, few?, many?], rounds)?;
        let (few, many): (Usage, Usage) = (few - start, many - start);
        let (time, memory) = (many.seconds / few.seconds, many.bytes / few.bytes);
        let (milliseconds, result) = (many.seconds * 1e3, totals(large.path())?);
        println!(
            "{name:24} {:6} {milliseconds:8.0} {time:7.1}x {memory:7.1}x  {result}",
            size * 10
        );
    }
    for (name, triangular) in [("rectangular nest", false), ("triangular nest", true)] {
        let nest = written(shapes::nest(16, triangular))?;
        let [usage] = least_usage([analyze_to_json(nest.path())?], rounds)?;
        println!(
            "{name:24} {:6} {:8.0} {:17}  {}",
            16,
            usage.seconds * 1e3,
            "",
            totals(nest.path())?
        );
    }
    Ok(())
}

/// What the command says it found, since giving up early would look fast too.
fn totals(file: &Path) -> Result<String> {
    let (mut command, printed) = (scop("analyze", file)?, NamedTempFile::new()?);
    command.stdout(printed.reopen()?).status()?;
    // Reading it whole would raise this process's peak of memory, which its children inherit.
    let last = std::io::BufRead::lines(std::io::BufReader::new(printed)).last();
    let last = last.context("the command printed nothing")??;
    Ok(last.rsplit(": ").next().unwrap_or_default().to_owned())
}
