//! One random program, from its seed to a verdict.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use cpu_time::ThreadTime;
use isl_safe::Context;
use scop::ir::Function;
use scop::llvm::Module;
use scop::{Loop, Options, Reason};

use crate::check::{self, Bodies, Failure, Run, Tally, Verdict, Written};
use crate::dice::{Dice, mix, shrink};
use crate::generate::{Program, Theme, program};
use crate::mode::Mode;
use crate::optimize::{optimize, tuning};
use crate::reschedule::reschedule;
use crate::rewrite::rewrite;

/// A seed, and how to check its program.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    /// Decides the program and its inputs.
    pub seed: u64,
    /// What its program is about.
    pub theme: Theme,
    /// How to call the library.
    pub mode: Mode,
    /// The most loops that its program may have.
    pub loops: usize,
    /// How many runs to check.
    pub runs: usize,
    /// The budget of ISL operations, unless the mode has its own.
    pub budget: u64,
}

/// What was noticed about a program that broke no promise.
#[derive(Clone, Debug, Default)]
pub struct Remarks {
    /// The CPU time that the library took.
    pub time: Duration,
    /// Why the first of its loops that was rejected was, with the message.
    pub rejection: Option<(Reason, String)>,
}

impl Remarks {
    pub(crate) fn timed<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let start = ThreadTime::now();
        let result = work();
        self.time += start.elapsed();
        result
    }
}

impl Trial {
    /// The trial of a seed.
    pub fn new(seed: u64) -> Self {
        Self::about(Theme::of(seed), seed)
    }

    /// The same with another theme.
    pub fn about(theme: Theme, seed: u64) -> Self {
        let (mode, budget) = (Mode::of(seed, theme), Options::DEFAULT_BUDGET);
        Self { seed, theme, mode, loops: 4, runs: 6, budget }
    }

    /// Its program.
    pub fn program(&self) -> Program {
        program(&mut Dice::new(self.seed), self.theme, self.loops)
    }

    /// A simpler program for which `keep` still holds.
    pub fn shrink(&self, mut keep: impl FnMut(&Program) -> bool) -> Program {
        let theme = self.theme;
        let forced = shrink(self.seed, |dice| keep(&program(dice, theme, self.loops)));
        program(&mut Dice::forcing(self.seed, forced), theme, self.loops)
    }

    /// Checks a program, and gives the first failure.
    pub fn check(&self, program: &Program, tally: &mut Tally) -> Verdict<Remarks> {
        let mut first = None;
        let remarks = self.check_each(program, tally, |_, failure| {
            first.get_or_insert(failure);
        })?;
        first.map_or(Ok(remarks), Err)
    }

    /// Checks every function of a program, and reports each that fails.
    pub fn check_each(
        &self,
        program: &Program,
        tally: &mut Tally,
        mut report: impl FnMut(&Function, Failure),
    ) -> Verdict<Remarks> {
        let (module, mut remarks) = (scop::llvm::parse(&program.text)?, Remarks::default());
        let rewrite = || catch(|| self.rewrite(&module, &mut remarks, tally));
        let rewritten = self.mode.rewrites().then(rewrite).transpose()?;
        for (position, f) in module.functions().enumerate() {
            let verdict = catch(|| match &rewritten {
                Some((new, changed)) => match new.functions().nth(position) {
                    Some(after) if changed.contains(&position) => {
                        let runs = check::runs(f, self.seed, 2 * self.runs, tally);
                        let old = Written::new(f, module.text());
                        check::rewritten(&old, &Written::new(after, new.text()), &runs, tally)
                    }
                    Some(_) => Ok(()),
                    None => Err(Failure::new("rewrite-syntax", "the function is gone")),
                },
                None => {
                    let runs = check::runs(f, self.seed, self.runs, tally);
                    self.check_model(f, &runs, program.presburger, &mut remarks, tally)
                }
            });
            verdict.unwrap_or_else(|failure| report(f, failure));
        }
        Ok(remarks)
    }

    /// The new module, and the positions of the functions that changed.
    fn rewrite(
        &self,
        module: &Module,
        remarks: &mut Remarks,
        tally: &mut Tally,
    ) -> Verdict<(Module, Vec<usize>)> {
        let options = self.mode.options(self.seed, self.budget);
        let mut dice = Dice::new(self.seed);
        let (text, changed) = match self.mode {
            Mode::Schedule => reschedule(module, self, &options, remarks, tally)?,
            mode @ (Mode::Optimize | Mode::Forced) => {
                let tuning = tuning(mode == Mode::Forced, &mut Dice::new(mix(self.seed, 13)));
                remarks.timed(|| optimize(module, &options, &tuning, tally))?
            }
            mode => remarks.timed(|| rewrite(module, mode, &options, &mut dice, tally))?,
        };
        let parsed = scop::llvm::parse(&text);
        Ok((parsed.map_err(|error| Failure::new("rewrite-syntax", error.to_string()))?, changed))
    }

    fn check_model(
        &self,
        f: &Function,
        runs: &[Run],
        presburger: bool,
        remarks: &mut Remarks,
        tally: &mut Tally,
    ) -> Verdict {
        let (ctx, options) = (Context::new(), self.mode.options(self.seed, self.budget));
        let bodies = Bodies::new(f);
        let headers: Vec<_> = bodies.headers().collect();
        if self.mode == Mode::Loop {
            for &header in &headers {
                let analysis = remarks.timed(|| scop::analyze_loop(&ctx, f, header, &options))?;
                check::analysis(f, &bodies, &analysis, &[header], runs, tally)?;
                check::guards(
                    f,
                    &bodies,
                    header,
                    &options,
                    runs,
                    &mut Dice::new(self.seed),
                    tally,
                )?;
            }
            return Ok(());
        }
        let analysis = remarks.timed(|| scop::analyze(&ctx, f, &options))?;
        check::analysis(f, &bodies, &analysis, &headers, runs, tally)?;
        if matches!(self.mode, Mode::Exact | Mode::Starved) {
            check::panics(f, &options, runs, tally)?;
        }
        for region in analysis.scops_and_outlines().filter(|_| self.mode == Mode::Count) {
            remarks.timed(|| check::counts(f, region, self.budget, runs, tally))?;
        }
        let with_accesses =
            analysis.scops_and_outlines().filter(|own| own.accesses_valid().is_some());
        for region in with_accesses.filter(|_| self.mode == Mode::Depend) {
            match remarks.timed(|| scop::depend::Dependences::new(f, region, &options)) {
                Ok(found) => {
                    tally.add("regions with dependences", 1);
                    check::for_each_scene(f, region, runs, |run, scene| {
                        scene.map_or(Ok(()), |scene| scene.check_dependences(&found, run, tally))
                    })?;
                }
                Err(refusal) => {
                    tally.add(format!("regions without dependences: {}", refusal.code()), 1)
                }
            }
        }
        let group = match (self.mode, presburger) {
            (Mode::Exact, true) => "loops, default options, Presburger",
            (Mode::Exact, false) => "loops, default options, hostile",
            _ => "loops, other options",
        };
        for &header in &headers {
            let rejection = analysis.rejected().iter().find(|r| r.header() == header);
            tally.add(group, 1);
            if let Some((region, _)) =
                analysis.find_best_loop(header).filter(|(_, found)| found.is_exact())
            {
                let is_box =
                    |own: &Loop| own.parent() == Some(header) && own.max_trip_count().is_none();
                tally.add("counted loops around a black box", region.loops().iter().any(is_box));
            }
            tally.add(format!("{group}: {}", rejection.map_or("exact", |r| r.reason().code())), 1);
        }
        let own_fault = analysis.rejected().iter().min_by_key(|r| r.reason() == Reason::InnerLoop);
        remarks.rejection = own_fault.map(|r| (r.reason(), r.message().to_owned()));
        Ok(())
    }
}

/// A panic is a failure like any other.
fn catch<T>(work: impl FnOnce() -> Verdict<T>) -> Verdict<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        Err(Failure::new("panic", text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("")))
    })
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { seed, theme, mode, loops, runs, budget } = self;
        write!(f, "--from {seed} --theme {} ", format!("{theme:?}").to_lowercase())?;
        write!(f, "--mode {mode} --loops {loops} --runs {runs} --budget {budget}")
    }
}
