//! Holds what the analysis promises against what the interpreter saw.

mod accesses;
mod assumptions;
mod control;
mod counts;
mod depend;
mod guards;
mod panics;
mod plan;
mod promises;
mod rewrite;
mod setting;
mod shape;
mod visit;
mod witness;

use std::collections::BTreeMap;
use std::fmt;

pub use counts::counts;
pub use guards::guards;
pub use panics::panics;
pub use plan::plan;
pub use promises::Written;
pub use rewrite::{enough_rewritten, rewritten};
use scop::ir::{Block, Function};
use scop::{Analysis, Rejection, Scop};
pub use setting::Setting;
pub use shape::Bodies;
pub use visit::{Instance, Visit};
pub use witness::{agrees_with_validity, witness};

use crate::run::{Input, Trace, run};

/// A run is cut off after this many blocks: enough for a full turn of an 8-bit counter.
pub const STEP_LIMIT: usize = 900;
/// How many visits of one region in one run are checked.
const VISITS_PER_RUN: usize = 3;

/// A promise that was broken.
#[derive(Clone, Debug)]
pub struct Failure {
    /// Which promise, as a word that is fit for a file name.
    pub kind: String,
    /// The counter-example.
    pub detail: String,
}

/// Something, or a broken promise.
pub type Verdict<T = ()> = Result<T, Failure>;

macro_rules! require {
    ($holds:expr, $kind:expr, $($detail:tt)+) => {
        if !$holds {
            return Err($crate::check::Failure::new($kind, format!($($detail)+)));
        }
    };
}
pub(crate) use require;

impl Failure {
    /// A failure of this kind.
    pub fn new(kind: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { kind: kind.into(), detail: detail.into() }
    }

    /// Adds the run in which it happened.
    pub(crate) fn in_run(mut self, Run { input, trace }: &Run) -> Self {
        self.detail += &format!("\narguments: {input}");
        for (applies, note) in [(!trace.finished, "cut-off"), (trace.froze_poison, "frozen-poison")]
        {
            if applies {
                self.kind += &format!("+{note}");
            }
        }
        self
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.kind, self.detail)
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::new("error", error.to_string())
    }
}

/// Counts by name.
#[derive(Clone, Debug, Default)]
pub struct Tally(BTreeMap<String, u64>);

impl Tally {
    /// Adds to a count.
    pub fn add(&mut self, name: impl Into<String>, amount: impl TryInto<u64>) {
        *self.0.entry(name.into()).or_default() += amount.try_into().unwrap_or(0);
    }

    /// A count.
    pub fn get(&self, name: &str) -> u64 {
        self.0.get(name).copied().unwrap_or(0)
    }

    /// The sum of the counts whose names start so.
    pub fn sum(&self, start: &str) -> u64 {
        self.0.iter().filter(|(name, _)| name.starts_with(start)).map(|(_, count)| count).sum()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(name, count)| writeln!(f, "{count:>10} {name}"))
    }
}

/// An input, and what the function did with it.
#[derive(Debug)]
pub struct Run {
    /// The input.
    pub input: Input,
    /// What happened.
    pub trace: Trace,
}

/// Up to `wanted` runs without undefined behaviour, of which few are cut off or skip every loop.
pub fn runs(f: &Function, seed: u64, wanted: usize, tally: &mut Tally) -> Vec<Run> {
    let mut runs = Vec::new();
    let (mut cut_off, mut trivial) = (0, 0);
    for number in 0..3 * wanted as u64 {
        let input = Input::choose(f, seed, number);
        let trace = match run(f, &input, STEP_LIMIT) {
            Ok(trace) => trace,
            Err(cause) => {
                tally.add("runs: void", 1);
                tally.add("runs: void by aliasing", cause == crate::run::Undefined::Aliasing);
                continue;
            }
        };
        let loops =
            trace.steps.windows(2).any(|s| f.cfg().rank(s[1].block) <= f.cfg().rank(s[0].block));
        let quota =
            if trace.finished { (!loops).then_some(&mut trivial) } else { Some(&mut cut_off) };
        if let Some(used) = quota {
            *used += 1;
            if *used > wanted.div_ceil(3) {
                continue;
            }
        }
        tally.add(if trace.finished { "runs: finished" } else { "runs: cut off" }, 1);
        runs.push(Run { input, trace });
        if runs.len() == wanted {
            break;
        }
    }
    runs
}

/// One visit of a region whose parameters lie in `valid`.
#[derive(Debug)]
pub struct Scene<'a> {
    /// The function.
    pub f: &'a Function,
    /// The region.
    pub scop: &'a Scop,
    /// The whole run.
    pub trace: &'a Trace,
    /// The visit.
    pub visit: &'a Visit,
    /// Its parameters.
    pub setting: Setting,
}

/// Calls `check` on some visits of a region in each run: with `None` for one outside `valid`, or
/// that breaks an assumption.
pub fn for_each_scene(
    f: &Function,
    scop: &Scop,
    runs: &[Run],
    mut check: impl FnMut(&Run, Option<&Scene>) -> Verdict,
) -> Verdict {
    for run in runs {
        let trace = &run.trace;
        let mut each_visit = || {
            for visit in visit::spread(&visit::visits(f, scop, trace)?, VISITS_PER_RUN) {
                if assumptions::broken(f, scop, trace, visit).is_some() {
                    check(run, None)?;
                    continue;
                }
                let Some(setting) = Setting::of(f, scop, trace, visit)? else { continue };
                let valid = setting.holds(scop.valid(), &[])?;
                let scene = Scene { f, scop, trace, visit, setting };
                check(run, valid.then_some(&scene)).map_err(|Failure { kind, detail }| {
                    Failure::new(kind, format!("{detail}\nparameters: {}", scene.setting))
                })?;
            }
            Ok(())
        };
        each_visit().map_err(|failure: Failure| failure.in_run(run))?;
    }
    Ok(())
}

/// Checks every region and outline of an analysis that had to cover the loops at `headers`.
pub fn analysis(
    f: &Function,
    bodies: &Bodies,
    analysis: &Analysis,
    headers: &[Block],
    runs: &[Run],
    tally: &mut Tally,
) -> Verdict {
    shape::analysis(f, analysis, headers)?;
    for scop in analysis.scops() {
        region(f, bodies, scop, runs, tally)?;
    }
    for outline in analysis.rejected().iter().filter_map(Rejection::outline) {
        tally.add("outlines", 1);
        region(f, bodies, outline, runs, &mut Tally::default())
            .map_err(|Failure { kind, detail }| Failure::new(format!("outline-{kind}"), detail))?;
    }
    Ok(())
}

fn region(f: &Function, bodies: &Bodies, scop: &Scop, runs: &[Run], tally: &mut Tally) -> Verdict {
    shape::region(f, bodies, scop)?;
    if !scop.assumed_apart().is_empty() || !scop.assumed_checks().is_empty() {
        for Run { trace, .. } in runs {
            for visit in visit::spread(&visit::visits(f, scop, trace)?, VISITS_PER_RUN) {
                let broken = assumptions::broken(f, scop, trace, visit);
                tally.add(format!("assumptions broken: {}", broken.unwrap_or("none")), 1);
            }
        }
    }
    let accesses = scop.statements().iter().flat_map(scop::Statement::accesses);
    tally.add(
        "accesses with alternatives",
        accesses.filter(|a| !a.alternatives().is_empty()).count(),
    );
    tally.add("arrays of rows", scop.arrays().iter().filter_map(scop::Array::table).count());
    let mut thorough = true;
    for_each_scene(f, scop, runs, |run, scene| {
        let ordinary = run.input.ordinary && run.trace.finished;
        let visits = if ordinary { "ordinary visits" } else { "other visits" };
        tally.add(visits, 1);
        let Some(scene) = scene else {
            tally.add(format!("{visits}: outside valid"), 1);
            return Ok(());
        };
        tally.add("instances", scene.visit.instances.len());
        scene.check_statements()?;
        scene.check_loops()?;
        let thorough = scene.visit.complete && std::mem::take(&mut thorough);
        if thorough {
            scene.check_point()?;
        }
        match scop.accesses_valid().map(|valid| scene.setting.holds(valid, &[])).transpose()? {
            Some(true) => scene.check_accesses(thorough)?,
            Some(false) => tally.add(format!("{visits}: outside accesses_valid"), 1),
            None => {}
        }
        Ok(())
    })
}
