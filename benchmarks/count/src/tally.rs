//! The statistics of a run of checks.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use crate::check::Report;
use crate::generate::Case;

/// What a run has covered and found.
#[derive(Default)]
pub struct Tally {
    /// The seeds with a wrong answer, an error or a panic.
    pub failed: Vec<u64>,
    /// The seeds whose `card`, `sum` or `apply` ran out of budget.
    pub exhausted: Vec<u64>,
    /// The seeds for which a `count_val` did.
    pub fixed_exhausted: Vec<u64>,
    /// Cases by dimensions less one, and by parameters and inputs.
    sizes: [[usize; 4]; 5],
    /// The cases that have each feature, and those among them with five dimensions, and with
    /// three parameters or inputs as well.
    features: BTreeMap<&'static str, [usize; 3]>,
    points: usize,
    nonzero_points: usize,
    fixed: usize,
    fixed_time: Duration,
    times: Vec<(Duration, u64)>,
}

impl Tally {
    /// Counts one more case.
    pub fn add(&mut self, case: &Case, report: &Report) {
        self.failed.extend(report.failure.is_some().then_some(case.seed));
        self.exhausted.extend(report.exhausted.then_some(case.seed));
        self.fixed_exhausted.extend(report.fixed_exhausted.then_some(case.seed));
        self.sizes[case.problem.dims - 1][case.problem.outer()] += 1;
        let outcomes = [
            (!case.table.is_zero()).then_some("answer: not zero somewhere"),
            (report.pieces > 1).then_some("answer: several pieces"),
            case.is_coupled().then_some("count with all dimensions coupled"),
        ];
        for feature in case.features.iter().copied().chain(outcomes.into_iter().flatten()) {
            let [all, wide, widest] = self.features.entry(feature).or_default();
            *all += 1;
            *wide += usize::from(case.problem.dims == 5);
            *widest += usize::from(case.problem.dims == 5 && case.problem.outer() == 3);
        }
        let compared = &case.table.entries[..report.points];
        self.points += compared.len();
        self.nonzero_points += compared.iter().filter(|entry| entry.count != Some(0)).count();
        self.fixed += report.fixed;
        self.fixed_time += report.fixed_time;
        self.times.push((report.time, case.seed));
    }

    /// The times of `card`, `sum` or `apply` with their seeds, the slowest first.
    pub fn slowest(&self) -> Vec<(Duration, u64)> {
        let mut times = self.times.clone();
        times.sort_by(|a, b| b.cmp(a));
        times
    }

    /// The time spent in the calls under test.
    pub fn counting_time(&self) -> Duration {
        self.fixed_time + self.times.iter().map(|time| time.0).sum::<Duration>()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (times, cases) = (self.slowest(), self.times.len());
        writeln!(f, "{:<24}{:>8}{:>8}{:>8}{:>8}", "parameters and inputs", 0, 1, 2, 3)?;
        for (dims, [a, b, c, d]) in (1..).zip(self.sizes) {
            writeln!(f, "{:<24}{a:>8}{b:>8}{c:>8}{d:>8}", format!("dimensions: {dims}"))?;
        }
        writeln!(f, "\n{:<36}{:>8}{:>8}  5 dims  and 3 params", "", "cases", "share")?;
        for (feature, &[all, wide, widest]) in &self.features {
            let share = 100.0 * all as f64 / cases as f64;
            writeln!(f, "{feature:<36}{all:>8}{share:>7.1}%{wide:>8}{widest:>14}")?;
        }
        let Tally { points, nonzero_points, fixed, .. } = self;
        writeln!(f, "\n{cases} cases, compared at {points} values, {nonzero_points} with points")?;
        if let Some((median, _)) = times.get(cases / 2) {
            let mean = (self.counting_time() - self.fixed_time).div_f64(cases as f64);
            writeln!(f, "card, sum and apply: median {median:.2?}, mean {mean:.2?}")?;
        }
        writeln!(f, "count_val: {fixed} compared, in {:.2?}", self.fixed_time)?;
        let seeds = |seeds: &[u64]| format!("{} {seeds:?}", seeds.len());
        writeln!(f, "out of budget: {}", seeds(&self.exhausted))?;
        writeln!(f, "out of budget in count_val: {}", seeds(&self.fixed_exhausted))?;
        write!(f, "failed: {}", seeds(&self.failed))
    }
}
