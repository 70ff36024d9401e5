//! Holding isl-safe's answers to one case against the oracle's.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use isl_safe::{Context, DimType, ErrorKind, PwQPolynomial, QPolynomial, Set, Space, Val};

use crate::generate::Case;
use crate::oracle::{Entry, Table};
use crate::problem::NAMES;
use crate::query::{Parsed, point};
use crate::random::Random;

/// An answer is summed again if its text is no longer than this, which allows for about ten floors.
const RESUMMED_LENGTH: usize = 300;

/// How a case went.
#[derive(Default)]
pub struct Report {
    /// What was wrong, if anything.
    pub failure: Option<String>,
    /// The answer, unless the call failed or ran out of budget.
    pub answer: Option<PwQPolynomial>,
    /// The time of `card`, `sum` or `apply`.
    pub time: Duration,
    pub(crate) exhausted: bool,
    pub(crate) pieces: usize,
    pub(crate) points: usize,
    /// The calls of `count_val`: those compared, whether any ran out of budget, and their time.
    pub(crate) fixed: usize,
    pub(crate) fixed_exhausted: bool,
    pub(crate) fixed_time: Duration,
}

/// Checks the answer at every point of the case's box, and `count_val` at up to three of them.
/// Each call gets `budget` operations.
pub fn check(case: &Case, budget: u64) -> Report {
    let mut report = Report::default();
    let work = AssertUnwindSafe(|| {
        let ctx = Context::new();
        let parsed = Parsed::new(&ctx, &case.problem).context("parsing")?;
        symbolic(&ctx, case, &parsed, budget, &mut report)?;
        resummed(&ctx, case, budget, &mut report).context("the sum of the answer")?;
        fixed(&ctx, case, &parsed, budget, &mut report)
    });
    let outcome = catch_unwind(work).unwrap_or_else(|_| Err(anyhow!("a panic")));
    report.failure = outcome.err().map(|error| format!("{case}\n  FAILED: {error:#}"));
    report
}

/// `None` if the budget ran out.
fn within<T>(
    ctx: &Context,
    budget: u64,
    time: &mut Duration,
    work: impl FnOnce() -> isl_safe::Result<T>,
) -> isl_safe::Result<Option<T>> {
    let start = Instant::now();
    let result = ctx.with_budget(budget, work);
    *time += start.elapsed();
    match result {
        Err(error) if error.kind() == ErrorKind::Budget => Ok(None),
        result => result.map(Some),
    }
}

fn symbolic(
    ctx: &Context,
    case: &Case,
    parsed: &Parsed,
    budget: u64,
    report: &mut Report,
) -> Result<()> {
    let Some(mut parts) = within(ctx, budget, &mut report.time, || parsed.answer())? else {
        report.exhausted = true;
        return Ok(());
    };
    let domain = parsed.domain()?;
    ensure!(parts.len() <= 1, "the answer is in {} spaces", parts.len());
    let zero = || PwQPolynomial::from_qpolynomial(QPolynomial::zero_on_domain(domain.clone())?);
    let answer = report.answer.insert(parts.pop().map_or_else(zero, Ok)?).clone();
    let found = answer.domain_space()?;
    ensure!(found.is_equal(&domain)?, "the answer is defined on {found}, not on {domain}");

    let indicators = indicators(&answer, &domain)?;
    report.pieces = indicators.len();
    let denominator = case.problem.weight().map_or(1, |weight| weight.denominator);
    let denominator = Val::from_i64(ctx, denominator)?;
    for Entry { at, total, .. } in &case.table.entries {
        let point = point(&domain, at.iter().map(|&value| Val::from_i64(ctx, value)))?;
        let expected = match total {
            Some(total) => Val::from_i128(ctx, *total)?.div(denominator.clone())?,
            None => Val::infty(ctx)?,
        };
        let found = answer.clone().eval(point.clone())?;
        ensure!(
            found == expected,
            "at {} it is {found}, but enumeration gives {expected}",
            show(at)
        );
        if indicators.len() > 1 {
            let mut first = None;
            for (index, indicator) in indicators.iter().enumerate() {
                if indicator.clone().eval(point.clone())?.is_one()?
                    && let Some(first) = first.replace(index)
                {
                    bail!("at {} the pieces {first} and {index} overlap", show(at));
                }
            }
        }
        report.points += 1;
    }
    Ok(())
}

/// Sums a map's answer over its inputs in the box. That makes weights with nested floors and many
/// pieces, which the generator does not.
fn resummed(ctx: &Context, case: &Case, budget: u64, report: &mut Report) -> Result<()> {
    let (problem, Table { edge, entries }) = (&case.problem, &case.table);
    let is_finite = entries.iter().all(|entry| entry.total.is_some());
    let Some(answer) = report.answer.clone().filter(|_| problem.inputs > 0 && is_finite) else {
        return Ok(());
    };
    if answer.to_str()?.len() > RESUMMED_LENGTH {
        return Ok(());
    }
    let mut inputs = Set::universe(answer.domain_space()?)?;
    for at in 0..problem.inputs {
        inputs = inputs.lower_bound_val(DimType::Set, at, Val::from_i64(ctx, *edge.start())?)?;
        inputs = inputs.upper_bound_val(DimType::Set, at, Val::from_i64(ctx, *edge.end())?)?;
    }
    let sum = || inputs.apply_pw_qpolynomial(answer);
    let Some(sum) = within(ctx, budget, &mut Duration::default(), sum)? else {
        report.exhausted = true;
        return Ok(());
    };
    let mut totals = BTreeMap::<&[i64], i128>::new();
    for entry in entries {
        *totals.entry(&entry.at[..problem.params]).or_default() += entry.total.unwrap_or(0);
    }
    let denominator = Val::from_i64(ctx, problem.weight().map_or(1, |weight| weight.denominator))?;
    for (at, total) in totals {
        let point = point(&sum.domain_space()?, at.iter().map(|&value| Val::from_i64(ctx, value)))?;
        let expected = Val::from_i128(ctx, total)?.div(denominator.clone())?;
        let found = sum.clone().eval(point)?;
        ensure!(found == expected, "at {} it is {found}, not {expected}", show(at));
    }
    Ok(())
}

/// For each piece, the function that is 1 on it.
fn indicators(answer: &PwQPolynomial, domain: &Space) -> isl_safe::Result<Vec<PwQPolynomial>> {
    let one = QPolynomial::one_on_domain(domain.clone())?;
    answer.pieces()?.map(|(set, _)| PwQPolynomial::new(set, one.clone())).collect()
}

/// Tries the largest finite count, another that is not zero, and any.
fn fixed(
    ctx: &Context,
    case: &Case,
    parsed: &Parsed,
    budget: u64,
    report: &mut Report,
) -> Result<()> {
    let finite = case.table.entries.iter().filter_map(|entry| Some((entry.count?, &entry.at)));
    let mut finite: Vec<_> = finite.collect();
    finite.sort();
    let Some(last) = finite.len().checked_sub(1) else { return Ok(()) };
    let zeros = finite.partition_point(|(count, _)| *count == 0).min(last);
    let mut random = Random::new(case.seed);
    let mut chosen = vec![last, zeros + random.below(last + 1 - zeros), random.below(last + 1)];
    chosen.sort();
    chosen.dedup();
    for (expected, at) in chosen.into_iter().map(|index| finite[index]) {
        let set = parsed.fixed(ctx, at)?;
        let found = within(ctx, budget, &mut report.fixed_time, || set.count_val());
        let Some(found) = found.with_context(|| format!("count_val at {}", show(at)))? else {
            report.fixed_exhausted = true;
            continue;
        };
        ensure!(
            found == Val::from_i128(ctx, expected)?,
            "at {} count_val is {found}, but enumeration gives {expected}",
            show(at)
        );
        report.fixed += 1;
    }
    Ok(())
}

/// `(n = 1, m = -2)`
fn show(at: &[i64]) -> String {
    let values = NAMES.iter().zip(at).map(|(name, value)| format!("{name} = {value}"));
    format!("({})", values.collect::<Vec<_>>().join(", "))
}
