//! `scop deps`.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Args;
use scop::report::depend::{Cell, Dependence, Dependences, Kind, Loop, Parallelism, Site};
use scop::report::{Function, Scop};

use crate::options::ModelArguments;
use crate::survey::Survey;
use crate::text::{self, Plain};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    survey: Survey,
    #[command(flatten)]
    model: ModelArguments,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> anyhow::Result<ExitCode> {
    let options = &arguments.model.options().with_values(true);
    arguments.survey.run(out, options, file, |function, analysis, report| {
        for (report, scop) in report.scops.iter_mut().zip(analysis.scops()) {
            report.dependences = Some(Dependences::new(function, scop, options)?);
        }
        for (report, rejection) in report.rejected.iter_mut().zip(analysis.rejected()) {
            let outline = rejection.outline().filter(|scop| scop.accesses_valid().is_some());
            if let Some((report, scop)) = report.outline.as_mut().zip(outline) {
                report.dependences = Some(Dependences::new(function, scop, options)?);
            }
        }
        Ok(())
    })
}

/// Prints the functions that have loops, and a line of totals.
fn file(out: &mut impl Write, name: &str, functions: &[Function]) -> io::Result<()> {
    let (mut verdicts, mut all) = (Vec::new(), 0);
    for function in functions.iter().filter(|f| !f.scops.is_empty() || !f.rejected.is_empty()) {
        writeln!(out, "Function: {}", Plain(&function.name))?;
        for scop in &function.scops {
            let Some(found) = &scop.dependences else { continue };
            region(out, scop, found)?;
            verdicts.extend(found.loops.iter().map(|found| found.parallelism));
            all += scop.loops.iter().filter(|found| found.exact).count();
        }
        for rejection in &function.rejected {
            text::rejection(out, rejection)?;
            let Some(outline) = &rejection.outline else { continue };
            let Some(found) = &outline.dependences else { continue };
            region(out, outline, found)?;
            // A loop without a count in its region has no verdict there that the totals count.
            let gains = |own: &&Loop| {
                function
                    .scops
                    .iter()
                    .flat_map(|scop| &scop.loops)
                    .all(|listed| listed.header != own.header || listed.trip_count.is_none())
            };
            verdicts.extend(found.loops.iter().filter(gains).map(|own| own.parallelism));
        }
        all += function.rejected.len();
        writeln!(out)?;
    }
    let [parallel, reductions] = [Parallelism::Parallel, Parallelism::Reductions]
        .map(|wanted| verdicts.iter().filter(|&&verdict| verdict == wanted).count());
    let (name, functions) = (Plain(name), text::counted(functions.len(), "function"));
    if all == 0 {
        return writeln!(out, "{name}: no loops in {functions}");
    }
    let loops = text::counted(all, "loop");
    writeln!(
        out,
        "{name}: {parallel} of {loops} parallel and {reductions} more but for reductions, in {functions}"
    )
}

fn region(out: &mut impl Write, scop: &Scop, found: &Dependences) -> io::Result<()> {
    writeln!(out, "  Region: {}", Plain(&scop.entry))?;
    if let Some(refusal) = &found.refusal {
        return writeln!(
            out,
            "    No dependences: {} ({})",
            Plain(&refusal.message),
            refusal.reason
        );
    }
    text::parameters(out, 4, scop)?;
    scop.arrays.iter().flatten().try_for_each(|array| text::array(out, array))?;
    if let Some(valid) = scop.accesses_valid.as_ref().filter(|set| text::restricts(set)) {
        text::field(out, 4, "Accesses valid", valid)?;
    }
    for (model, own) in scop.loops.iter().zip(&found.loops) {
        let mut notes = vec![format!("depth {}", model.depth)];
        notes.extend(text::lines(model.line, model.source_line));
        let [always, apart] =
            [own.parallelism, own.parallelism_if_apart].map(|p| verdict(scop, found, p));
        writeln!(
            out,
            "    Loop {} ({}): {}",
            Plain(&own.header),
            notes.join(", "),
            Plain(&always)
        )?;
        if always != apart {
            writeln!(out, "      If no arrays overlap: {}", Plain(&apart))?;
        }
    }
    for reduction in &found.reductions {
        let (cell, loops) = (cell(scop, &reduction.cell), reduction.loops.join(", "));
        let line = format!("{} on {cell}, over {loops}", reduction.operator);
        writeln!(out, "    Reduction: {}", Plain(&line))?;
    }
    // Where only the order of the ends is known, there is one for nearly every pair of accesses.
    let mut feared = Vec::<(&Cell, usize)>::new();
    for dependence in &found.all {
        if matches!(dependence.cell, Cell::Array { .. } | Cell::Scalar { .. }) {
            let name = if dependence.exact { "Dependence" } else { "Possible dependence" };
            writeln!(out, "    {name}: {}", Plain(&describe(scop, dependence)))?;
            writeln!(out, "      {}", dependence.relation)?;
        } else if let Some(seen) = feared.iter_mut().find(|seen| *seen.0 == dependence.cell) {
            seen.1 += 1;
        } else {
            feared.push((&dependence.cell, 1));
        }
    }
    feared.into_iter().try_for_each(|(through, count)| {
        let (count, through) = (text::counted(count, "possible dependence"), cell(scop, through));
        writeln!(out, "    Not listed: {count} on {}", Plain(&through))
    })
}

fn verdict(scop: &Scop, found: &Dependences, parallelism: Parallelism) -> String {
    match parallelism {
        Parallelism::Parallel => "parallel".to_owned(),
        Parallelism::Reductions => "parallel but for reductions".to_owned(),
        Parallelism::Sequential { carries } => {
            format!("carries {}", describe(scop, &found.all[carries]))
        }
        Parallelism::NeverValid => "unknown, since no valid run enters it".to_owned(),
        _ => "carries nothing, but data decides when it ends".to_owned(),
    }
}

fn describe(scop: &Scop, dependence: &Dependence) -> String {
    let kind = match dependence.kind {
        Kind::Flow => "flow",
        Kind::Anti => "anti",
        Kind::Output => "output",
    };
    let (source, sink) = (site(&dependence.source), site(&dependence.sink));
    let mut text = format!("{kind} on {} from {source} to {sink}", cell(scop, &dependence.cell));
    if !dependence.distances.is_empty() {
        text += &format!(", distance ({})", dependence.distances.join(", "));
    }
    text + if dependence.reduction { ", in a reduction" } else { "" }
}

fn site(site: &Site) -> String {
    let what = match &site.value {
        Some(value) => format!("{value} in"),
        None if site.end => "the end of".to_owned(),
        None if site.index.is_some() => "the store in".to_owned(),
        None => "an instruction in".to_owned(),
    };
    let line = site.line.map_or_else(String::new, |line| format!(" (line {line})"));
    format!("{what} {}{line}", site.block)
}

fn cell(scop: &Scop, cell: &Cell) -> String {
    let base = |name: &String| {
        let array = scop.arrays.iter().flatten().find(|array| array.name == *name);
        array.map_or(name, |array| &array.base).clone()
    };
    match cell {
        Cell::Array { array } => base(array),
        Cell::Overlap { arrays: [a, b] } => format!("an overlap of {} and {}", base(a), base(b)),
        Cell::Scalar { value } => value.clone(),
        Cell::Order => "the order of side effects".to_owned(),
        _ => "unknown memory".to_owned(),
    }
}
