//! One random program, from its seed to a verdict.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use cpu_time::ThreadTime;
use isl_safe::Context;
use scop::ir::Function;
use scop::{Analysis, Method, Options, Reason, Wrapping};

use crate::check::{self, Bodies, Failure, Run, Tally, Verdict};
use crate::dice::{Dice, mix, shrink};
use crate::generate::{Program, Theme, program};

/// A way to call the analysis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Mode {
    /// `analyze` with the default options.
    Exact,
    /// With `Wrapping::Assume`.
    Assume,
    /// With `Method::Patch`.
    Patch,
    /// With both.
    PatchAssume,
    /// `analyze_loop` and `is_entry_guarded_by` on each loop.
    Loop,
    /// With a budget that often runs out.
    Starved,
}

impl Mode {
    /// The mode of a seed. About half use the defaults.
    pub fn of(seed: u64) -> Self {
        use Mode::*;
        let weights =
            [(48, Exact), (16, Assume), (12, Patch), (4, PatchAssume), (14, Loop), (6, Starved)];
        Dice::new(mix(seed, 1)).weighted(&weights)
    }

    fn options(self, seed: u64) -> Options {
        let options = Options::default().with_values(mix(seed, 2).is_multiple_of(3));
        match self {
            Self::Exact | Self::Loop => options,
            Self::Assume => options.with_wrapping(Wrapping::Assume),
            Self::Patch => options.with_method(Method::Patch),
            Self::PatchAssume => options.with_method(Method::Patch).with_wrapping(Wrapping::Assume),
            Self::Starved => options.with_budget(50 << (mix(seed, 3) % 9)),
        }
    }
}

/// A seed, and how to check its program.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    /// Decides the program and its inputs.
    pub seed: u64,
    /// How to analyse it.
    pub mode: Mode,
    /// How many runs to check.
    pub runs: usize,
}

/// What was noticed about a program that broke no promise.
#[derive(Clone, Debug, Default)]
pub struct Remarks {
    /// The CPU time of the analysis.
    pub time: Duration,
    /// Why the first of its loops that was rejected was, with the message.
    pub rejection: Option<(Reason, String)>,
}

impl Trial {
    /// The trial of a seed.
    pub fn new(seed: u64) -> Self {
        Self { seed, mode: Mode::of(seed), runs: 6 }
    }

    /// Its program.
    pub fn program(&self) -> Program {
        self.generate(&mut Dice::new(self.seed))
    }

    /// A simpler program for which `keep` still holds.
    pub fn shrink(&self, mut keep: impl FnMut(&Program) -> bool) -> Program {
        let forced = shrink(self.seed, |dice| keep(&self.generate(dice)));
        self.generate(&mut Dice::forcing(self.seed, forced))
    }

    fn generate(&self, dice: &mut Dice) -> Program {
        program(dice, if self.seed.is_multiple_of(5) { Theme::Kernel } else { Theme::Control })
    }

    /// Checks every function of a program. A panic is a failure like any other.
    pub fn check(&self, program: &Program, tally: &mut Tally) -> Verdict<Remarks> {
        let checked = catch_unwind(AssertUnwindSafe(|| {
            let mut remarks = Remarks::default();
            for f in scop::llvm::parse(&program.text)?.functions() {
                let runs = check::runs(f, self.seed, self.runs, tally);
                self.check_function(f, &runs, program.presburger, &mut remarks, tally)?;
            }
            Ok(remarks)
        }));
        checked.unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            Err(Failure::new("panic", text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("")))
        })
    }

    fn check_function(
        &self,
        f: &Function,
        runs: &[Run],
        presburger: bool,
        remarks: &mut Remarks,
        tally: &mut Tally,
    ) -> Verdict {
        let (ctx, options, bodies) = (Context::new(), self.mode.options(self.seed), Bodies::new(f));
        let headers: Vec<_> = bodies.headers().collect();
        let mut timed = |analyze: &dyn Fn() -> Result<Analysis, scop::Error>| {
            let start = ThreadTime::now();
            let analysis = analyze();
            remarks.time += start.elapsed();
            analysis
        };
        if self.mode == Mode::Loop {
            for &header in &headers {
                let analysis = timed(&|| scop::analyze_loop(&ctx, f, header, &options))?;
                check::analysis(f, &bodies, &analysis, &[header], runs, tally)?;
                check::guards(f, &bodies, header, runs, &mut Dice::new(self.seed), tally)?;
            }
            return Ok(());
        }
        let analysis = timed(&|| scop::analyze(&ctx, f, &options))?;
        check::analysis(f, &bodies, &analysis, &headers, runs, tally)?;
        let group = match (self.mode, presburger) {
            (Mode::Exact, true) => "loops, default options, Presburger",
            (Mode::Exact, false) => "loops, default options, hostile",
            _ => "loops, other options",
        };
        for &header in &headers {
            let rejection = analysis.rejected().iter().find(|r| r.header() == header);
            tally.add(group, 1);
            tally.add(format!("{group}: {}", rejection.map_or("exact", |r| r.reason().code())), 1);
        }
        let own_fault = analysis.rejected().iter().min_by_key(|r| r.reason() == Reason::InnerLoop);
        remarks.rejection = own_fault.map(|r| (r.reason(), r.message().to_owned()));
        Ok(())
    }
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mode = clap::ValueEnum::to_possible_value(&self.mode).unwrap_or_else(|| "".into());
        write!(f, "--from {} --mode {}", self.seed, mode.get_name())
    }
}
