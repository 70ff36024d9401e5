//! `scop loops`.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Args;
use scop::report::loops::{Check, Findings, Loop, Table, Verdict};
use scop::{Options, Overlap, Panics, Wrapping};

use crate::files::Files;
use crate::options::ModelArguments;
use crate::parallel::Jobs;
use crate::text::{self, Plain, Verbatim};

/// A longer cell pushes the rest of its own row to the right, and does not widen its column.
const MAX_WIDTH: usize = 48;
/// A loop is indented for at most this many around it.
const MAX_INDENT: usize = 8;

#[derive(Args)]
#[command(mut_args(for_a_table))]
pub struct Arguments {
    #[command(flatten)]
    files: Files,
    /// Print one JSON object for all the files
    #[arg(long)]
    json: bool,
    /// Also list the loops of libraries that were not inlined into your own code
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    model: ModelArguments,
}

/// A table assumes by default, and takes each loop from the region that says most of it.
fn for_a_table(flag: clap::Arg) -> clap::Arg {
    match flag.get_id().as_str() {
        "overlap" | "panics" | "wrapping" => flag.default_value("assume"),
        "nesting" => flag.hide(true),
        _ => flag,
    }
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> anyhow::Result<ExitCode> {
    let (options, mut findings) = (arguments.model.options(), Vec::new());
    let reading = arguments.files.for_each(out, |_, file| {
        findings.extend(arguments.jobs.map(file.name, &file.functions, |ctx, f| {
            Ok(Findings::new(ctx, file.name, f, file.debug, &options)?)
        })?);
        Ok(())
    })?;
    let mut table = Table::new(findings);
    let found = table.loops.len();
    if !arguments.all && arguments.files.functions.is_empty() {
        table.loops.retain(|own| own.position.as_ref().is_none_or(|at| !at.library));
    }
    if reading.has_any && arguments.json {
        serde_json::to_writer_pretty(&mut *out, &table)?;
        writeln!(out)?;
    } else if reading.has_any {
        rows(out, &table.loops)?;
        totals(out, &table.loops, &options)?;
        notes(out, &table.loops, found - table.loops.len())?;
    }
    Ok(reading.exit_code())
}

fn rows(out: &mut impl Write, loops: &[Loop]) -> io::Result<()> {
    if loops.is_empty() {
        return Ok(());
    }
    let cells = |own: &Loop| {
        let place = match (&own.position, own.copies.first()) {
            (Some(position), _) => position.to_string(),
            (None, Some(copy)) => format!("{}:{}", copy.file, copy.line.unwrap_or(0)),
            (None, None) => String::new(),
        };
        let indent = "  ".repeat(own.depth.min(MAX_INDENT));
        let count = format!("{indent}{}", own.trip_count.as_deref().unwrap_or("unknown"));
        let [function, count, verdict] =
            [&own.function, &count, &verdict(own)].map(|text| Plain(text).to_string());
        [Verbatim(&place).to_string(), function, count, verdict]
    };
    let head = ["Loop", "Function", "Trip count", "Verdict"].map(str::to_owned);
    let rows: Vec<_> = [head].into_iter().chain(loops.iter().map(cells)).collect();
    let [a, b, c] = [0, 1, 2].map(|column| {
        let widths = rows.iter().map(|row| row[column].chars().count());
        widths.filter(|&width| column == 0 || width <= MAX_WIDTH).max().unwrap_or(0)
    });
    for [place, function, count, verdict] in &rows {
        writeln!(out, "{place:a$}  {function:b$}  {count:c$}  {verdict}")?;
    }
    writeln!(out)
}

fn words(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Parallel => "parallel",
        Verdict::Reductions => "parallel but for reductions",
        Verdict::Reassociation => "parallel if reassociation is allowed",
        Verdict::Speculation => "parallel if speculation is allowed",
        Verdict::Privatization => "parallel if its stack arrays are private",
        Verdict::Sequential => "sequential",
        _ => "unknown",
    }
}

fn verdict(own: &Loop) -> String {
    let mut text = words(own.verdict).to_owned();
    let copies = |wanted| own.copies.iter().filter(|copy| copy.verdict == wanted).count();
    let idle = if own.verdict == Verdict::NeverValid { 0 } else { copies(Verdict::NeverValid) };
    let all = own.copies.len() - idle;
    match copies(own.verdict) {
        alike if alike < all => text += &format!(" in {alike} of {all} copies"),
        alike if alike > 1 => text += &format!(" ({all} copies)"),
        _ => {}
    }
    text.extend(own.obstacle.iter().map(|obstacle| format!(": {}", obstacle.message)));
    if idle > 0 {
        text += &format!("; not judged: {idle} more for runs that were assumed away");
    }
    text.extend(own.transformed.iter().map(|kind| format!("; it was {kind}")));
    let safe: Vec<_> = own.checks.iter().filter(|check| check.never_fails).collect();
    let places = Vec::from_iter(safe.iter().map(|check| place(own, check))).join(", ");
    match safe.len() {
        0 => text,
        1 => format!("{text}; the check at {places} never fails"),
        _ => format!("{text}; the checks at {places} never fail"),
    }
}

fn place(own: &Loop, check: &Check) -> String {
    let Some(at) = &check.position else { return format!("IR line {}", check.line.unwrap_or(0)) };
    match (own.position.as_ref().is_some_and(|own| own.file == at.file), at.column) {
        (true, Some(column)) => format!("{}:{column}", at.line),
        (true, None) => format!("line {}", at.line),
        (false, _) => at.to_string(),
    }
}

fn totals(out: &mut impl Write, loops: &[Loop], options: &Options) -> io::Result<()> {
    use Verdict::*;
    if loops.is_empty() {
        return writeln!(out, "No loops.");
    }
    let parts =
        [Parallel, Reductions, Reassociation, Speculation, Privatization, Sequential, Unknown]
            .map(words)
            .map(|kind| {
                let count = loops.iter().filter(|own| words(own.verdict) == kind).count();
                (count > 0).then(|| format!("{count} {kind}"))
            });
    let parts = Vec::from_iter(parts.into_iter().flatten()).join(", ");
    writeln!(out, "{}: {parts}.", text::counted(loops.len(), "loop"))?;
    let assumptions = [
        (options.overlap() == Overlap::Assume, "no arrays overlap"),
        (options.panics() == Panics::Assume, "no check fails"),
        (options.wrapping() == Wrapping::Assume, "no wide value wraps"),
    ];
    let made = assumptions.into_iter().filter_map(|(is_made, text)| is_made.then_some(text));
    let made = Vec::from_iter(made.chain(["subscripts stay within their rows"])).join(", ");
    writeln!(out, "Assumed: {made}.")?;
    let checks = || loops.iter().flat_map(|own| &own.checks);
    match (checks().filter(|check| check.never_fails).count(), checks().count()) {
        (_, 0) => Ok(()),
        (safe, all) => {
            let all = text::counted(all, "check");
            writeln!(out, "Proved never to fail, without those assumptions: {safe} of {all}.")
        }
    }
}

fn notes(out: &mut impl Write, loops: &[Loop], hidden: usize) -> io::Result<()> {
    if hidden > 0 {
        writeln!(out, "note: --all also lists {} of libraries", text::counted(hidden, "loop"))?;
    }
    if !loops.is_empty() && loops.iter().all(|own| own.position.is_none()) {
        writeln!(out, "note: these are lines of the IR. Compile with -g for those of the source.")?;
    }
    text::transformed(out, "loop", loops.iter().filter_map(|own| own.transformed))
}
