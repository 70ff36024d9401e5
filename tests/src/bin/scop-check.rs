//! Checks the analysis on random programs, or on files, against an interpreter.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Parser;
use scop_tests::check::{Tally, Verdict, enough_rewritten};
use scop_tests::generate::{Program, Theme};
use scop_tests::mode::Mode;
use scop_tests::native;
use scop_tests::trial::{Remarks, Trial};

/// How many native kernels share one run of the compiler.
const BATCH: usize = 20;

/// Checks scop's results on random programs against an interpreter.
#[derive(Parser)]
struct Arguments {
    /// LLVM files to check in place of random programs
    files: Vec<PathBuf>,
    /// The first seed
    #[arg(long, default_value_t = 0)]
    from: u64,
    /// How many programs to check
    #[arg(long, default_value_t = 1000)]
    count: u64,
    /// What the programs are about [default: chosen by each seed]
    #[arg(long)]
    theme: Option<Theme>,
    /// How to call the library [default: chosen by each seed; for files, exact]
    #[arg(long)]
    mode: Option<Mode>,
    /// The most loops in one program
    #[arg(long, default_value_t = 4)]
    loops: usize,
    /// How many runs of each function to check
    #[arg(long, default_value_t = 6)]
    runs: usize,
    /// The budget of ISL operations for one attempt at one nest
    #[arg(long, default_value_t = scop::Options::DEFAULT_BUDGET)]
    budget: u64,
    /// The folder for shrunk counter-examples
    #[arg(long, default_value = "target/scop-check")]
    out: PathBuf,
    /// How many findings of each kind to shrink and write
    #[arg(long, default_value_t = 3)]
    keep: u64,
    /// Also write Presburger programs that are not exact under the default options
    #[arg(long)]
    inexact: bool,
    /// Also write programs whose analysis takes more milliseconds than this
    #[arg(long, value_name = "MS")]
    slow: Option<u64>,
    /// Compile dense kernels in C with clang-22, and run them under this sanitizer
    #[arg(long, value_parser = ["address", "thread"])]
    native: Option<String>,
    /// Print the programs, and check nothing
    #[arg(long)]
    print: bool,
}

impl Arguments {
    fn trial(&self, seed: u64) -> Trial {
        let own = Trial::about(self.theme.unwrap_or(Theme::of(seed)), seed);
        let (mode, loops) = (self.mode.unwrap_or(own.mode), self.loops);
        Trial { mode, loops, runs: self.runs, budget: self.budget, ..own }
    }

    /// The kind and the story of what is worth a file, if anything is.
    fn finding(
        &self,
        trial: &Trial,
        program: &Program,
        verdict: Verdict<Remarks>,
    ) -> Option<(String, String)> {
        let wanted = self.inexact && program.presburger && trial.mode == Mode::Exact;
        match verdict {
            Err(failure) => Some((format!("wrong-{}", failure.kind), failure.detail)),
            Ok(Remarks { rejection: Some((reason, message)), .. }) if wanted => {
                Some((format!("inexact-{}", reason.code()), message))
            }
            Ok(Remarks { time, .. }) => (self.slow)
                .filter(|&limit| time > Duration::from_millis(limit))
                .map(|_| ("slow".to_owned(), format!("the analysis takes {time:?}"))),
        }
    }

    fn write_shrunk(&self, trial: &Trial, kind: &str) -> Result<()> {
        let find = |program: &Program| {
            let finding = self.finding(trial, program, trial.check(program, &mut Tally::default()));
            finding.filter(|finding| finding.0 == kind)
        };
        let program = trial.shrink(|program| find(program).is_some());
        let story = find(&program).map_or(String::new(), |finding| finding.1);
        let path = self.out.join(format!("{kind}-{}.ll", trial.seed));
        let comments = format!("; scop-check {trial}\n; {}", story.replace('\n', "\n; "));
        fs::create_dir_all(&self.out)
            .and_then(|()| fs::write(&path, format!("{comments}\n{}", program.text)))
            .with_context(|| format!("cannot write {}", path.display()))?;
        println!("{}", path.display());
        Ok(())
    }
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    let mut tally = Tally::default();
    for path in &arguments.files {
        let text =
            fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        let (program, mode) =
            (Program { text, presburger: false }, arguments.mode.unwrap_or(Mode::Exact));
        let mut failures = 0;
        let checked = Trial { mode, ..arguments.trial(arguments.from) }.check_each(
            &program,
            &mut tally,
            |f, failure| {
                println!("{}: {}: {failure}", path.display(), f.name());
                failures += 1;
            },
        );
        if let Err(failure) = checked {
            println!("{}: {failure}", path.display());
            failures += 1;
        }
        tally.add("failures", failures);
    }
    let end = arguments.from + arguments.count;
    for (sanitizer, first) in arguments
        .native
        .iter()
        .flat_map(|own| (arguments.from..end).step_by(BATCH).map(move |at| (own, at)))
    {
        let checked =
            native::check(first..end.min(first + BATCH as u64), sanitizer == "thread", &mut tally);
        tally.add("failures", checked.inspect_err(|error| println!("{error:#}")).is_err());
    }
    let count =
        if arguments.files.is_empty() && arguments.native.is_none() { arguments.count } else { 0 };
    let mut slowest: Option<(Duration, Trial)> = None;
    for trial in (arguments.from..).take(count as usize).map(|seed| arguments.trial(seed)) {
        let program = trial.program();
        if arguments.print {
            println!("; scop-check {trial}\n{}", program.text);
            continue;
        }
        let verdict = trial.check(&program, &mut tally);
        tally.add("programs", 1);
        tally.add("failures", verdict.is_err());
        let time = verdict.as_ref().map_or(Duration::ZERO, |remarks| remarks.time);
        tally.add("microseconds of analysis", time.as_micros());
        slowest = slowest.filter(|slowest| slowest.0 >= time).or(Some((time, trial)));
        if let Some((kind, _)) = arguments.finding(&trial, &program, verdict) {
            let name = format!("found: {kind}");
            tally.add(&name, 1);
            if tally.get(&name) <= arguments.keep {
                arguments.write_shrunk(&trial, &kind)?;
            }
        }
        if tally.get("programs").is_multiple_of(2000) {
            eprintln!("{} programs, {} failures", tally.get("programs"), tally.get("failures"));
        }
    }
    // The floors are for the seeds' own mix of programs.
    let is_mixed = count > 0 && arguments.theme.is_none() && arguments.mode.is_none();
    if let Some(failure) = enough_rewritten(&tally).err().filter(|_| is_mixed) {
        println!("{failure}");
        tally.add("failures", 1);
    }
    print!("{tally}");
    if let Some((time, trial)) = slowest {
        println!("slowest: {time:.2?} of CPU for {trial}");
    }
    Ok(if tally.get("failures") == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
