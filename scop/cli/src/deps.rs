//! `scop deps`.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Args;
use scop::report::depend::{Cell, Dependence, Dependences, Kind, Loop, Parallelism, Site};
use scop::report::{Function, Scop};

use crate::options::ModelArguments;
use crate::survey::Survey;
use crate::text::{self, Plain, Verbatim};

/// The short text names at most this many of the things that a region has dependences on.
const MAX_CELLS: usize = 4;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    survey: Survey,
    /// Also print parameters, arrays, and every dependence with its relation
    #[arg(long)]
    full: bool,
    #[command(flatten)]
    model: ModelArguments,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> anyhow::Result<ExitCode> {
    let options = &arguments.model.options().with_values(true);
    let print = |out: &mut _, name: &str, all: &[Function]| file(out, name, all, arguments.full);
    arguments.survey.run(out, options, print, |function, analysis, report| {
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
fn file(out: &mut impl Write, name: &str, functions: &[Function], full: bool) -> io::Result<()> {
    let (mut verdicts, mut all) = (Vec::new(), 0);
    for function in functions.iter().filter(|f| !f.scops.is_empty() || !f.rejected.is_empty()) {
        writeln!(out, "Function: {}", text::signature(&function.name))?;
        for scop in &function.scops {
            let Some(found) = &scop.dependences else { continue };
            Region { function, scop, found, full }.print(out)?;
            verdicts.extend(found.loops.iter().map(|found| found.parallelism));
            all += scop.loops.iter().filter(|found| found.exact).count();
        }
        for rejection in &function.rejected {
            let print = if full { text::rejection } else { text::rejection_line };
            print(out, rejection)?;
            let Some(outline) = &rejection.outline else { continue };
            let Some(found) = &outline.dependences else { continue };
            Region { function, scop: outline, found, full }.print(out)?;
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
    let (name, functions) = (Verbatim(name), text::counted(functions.len(), "function"));
    if all == 0 {
        return writeln!(out, "{name}: no loops in {functions}");
    }
    let loops = text::counted(all, "loop");
    let reassociated =
        verdicts.iter().filter(|own| matches!(own, Parallelism::Reassociation { .. }));
    let more = match reassociated.count() {
        0 => String::new(),
        count => format!(", {count} more if reassociation is allowed"),
    };
    writeln!(
        out,
        "{name}: {parallel} of {loops} parallel and {reductions} more but for reductions{more}, in {functions}"
    )
}

struct Region<'a> {
    function: &'a Function,
    scop: &'a Scop,
    found: &'a Dependences,
    full: bool,
}

impl Region<'_> {
    fn print(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { scop, found, full, .. } = *self;
        let in_bounds = scop.accesses_valid.as_ref().filter(|set| text::restricts(set));
        let lists = !scop.assumed_apart.is_empty() || !scop.assumed_checks.is_empty();
        let assumes = lists || in_bounds.is_some() || text::restricts(&scop.valid);
        let note = if assumes && !full { ", under assumptions that --full gives" } else { "" };
        writeln!(out, "  Region: {}{note}", Plain(&scop.entry))?;
        if let Some(refusal) = &found.refusal {
            let message = Plain(&refusal.message);
            return writeln!(out, "    No dependences: {message} ({})", refusal.reason);
        }
        if full {
            text::parameters(out, 4, scop)?;
            scop.arrays.iter().flatten().try_for_each(|array| text::array(out, array))?;
            in_bounds.iter().try_for_each(|set| text::field(out, 4, "Accesses valid", set))?;
        }
        for (model, own) in scop.loops.iter().zip(&found.loops) {
            let mut notes = vec![format!("depth {}", model.depth)];
            notes.extend(text::lines(model.line, model.source_line, model.position.as_ref()));
            let [always, apart] =
                [own.parallelism, own.parallelism_if_apart].map(|p| self.verdict(p));
            let (header, notes) = (Plain(&own.header), notes.join(", "));
            writeln!(out, "    Loop {header} ({notes}): {}", Plain(&always))?;
            if always != apart {
                writeln!(out, "      If no arrays overlap: {}", Plain(&apart))?;
            }
        }
        for reduction in found.reductions.iter().chain(&found.reductions_if_allowed) {
            let (cell, loops) = (self.cell(&reduction.cell), reduction.loops.join(", "));
            let line = format!("{} on {cell}, over {loops}", reduction.operator);
            write!(out, "    Reduction: {}", Plain(&line))?;
            reduction.proviso.iter().try_for_each(|own| write!(out, ", if {own} is allowed"))?;
            writeln!(out)?;
        }
        if full { self.list(out) } else { self.summarise(out) }
    }

    fn list(&self, out: &mut impl Write) -> io::Result<()> {
        // Where only the order of the ends is known, there is one for nearly every pair of accesses.
        let is_listed = |cell: &Cell| matches!(cell, Cell::Array { .. } | Cell::Scalar { .. });
        for dependence in self.found.all.iter().filter(|own| is_listed(&own.cell)) {
            let name = if dependence.exact { "Dependence" } else { "Possible dependence" };
            writeln!(out, "    {name}: {}", Plain(&self.describe(dependence)))?;
            writeln!(out, "      {}", dependence.relation)?;
        }
        let counts = by_key(self.found.all.iter().map(|own| &own.cell));
        counts.into_iter().filter(|own| !is_listed(own.0)).try_for_each(|(cell, count)| {
            let count = text::counted(count, "possible dependence");
            writeln!(out, "    Not listed: {count} on {}", Plain(&self.cell(cell)))
        })
    }

    fn summarise(&self, out: &mut impl Write) -> io::Result<()> {
        let counts = by_key(self.found.all.iter().map(|own| match own.cell {
            Cell::Scalar { .. } => "scalars".to_owned(),
            Cell::Overlap { .. } | Cell::Errno { .. } => "overlaps".to_owned(),
            _ => self.cell(&own.cell),
        }));
        let (named, others) = counts.split_at(counts.len().min(MAX_CELLS));
        let mut parts: Vec<_> =
            named.iter().map(|(on, count)| format!("{count} on {on}")).collect();
        let others: usize = others.iter().map(|own| own.1).sum();
        parts.extend((others > 0).then(|| format!("{others} more")));
        if parts.is_empty() {
            return Ok(());
        }
        writeln!(out, "    Dependences: {}", Plain(&parts.join(", ")))
    }

    fn verdict(&self, parallelism: Parallelism) -> String {
        match parallelism {
            Parallelism::Parallel => "parallel".to_owned(),
            Parallelism::Reductions => "parallel but for reductions".to_owned(),
            Parallelism::Reassociation { .. } => "parallel if reassociation is allowed".to_owned(),
            Parallelism::Speculation { .. } => "parallel if speculation is allowed".to_owned(),
            Parallelism::Privatization { carries } => {
                let array = self.cell(&self.found.all[carries].cell);
                format!("parallel if its stack arrays, such as {array}, are private")
            }
            Parallelism::Sequential { carries } => {
                format!("carries {}", self.describe(&self.found.all[carries]))
            }
            Parallelism::NeverValid => "unknown, since no valid run enters it".to_owned(),
            _ => "carries nothing, but data decides when it ends".to_owned(),
        }
    }

    fn describe(&self, dependence: &Dependence) -> String {
        let kind = match dependence.kind {
            Kind::Flow => "flow",
            Kind::Anti => "anti",
            Kind::Output => "output",
        };
        let (source, sink) = (self.site(&dependence.source), self.site(&dependence.sink));
        let mut text = format!("{kind} on {} from {source} to {sink}", self.cell(&dependence.cell));
        if !dependence.distances.is_empty() {
            text += &format!(", distance ({})", dependence.distances.join(", "));
        }
        text + if dependence.reduction { ", in a reduction" } else { "" }
    }

    fn site(&self, site: &Site) -> String {
        if let Some(position) = site.position.as_ref().filter(|_| !self.full) {
            // The loop's own position has shown the folder.
            let file = position.file.rsplit(['/', '\\']).next().unwrap_or_default();
            return format!("{file}:{}", position.line);
        }
        let what = match &site.value {
            Some(value) => format!("{value} in"),
            None if site.end => "the end of".to_owned(),
            None if site.index.is_some() => "the store in".to_owned(),
            None => "an instruction in".to_owned(),
        };
        match Vec::from_iter(text::lines(site.line, site.source_line, site.position.as_ref()))
            .join(", ")
        {
            lines if lines.is_empty() => format!("{what} {}", site.block),
            lines => format!("{what} {} ({lines})", site.block),
        }
    }

    /// The short text has the source's names. The full one has the IR's, as its sets do.
    fn cell(&self, cell: &Cell) -> String {
        let named = |label: &String| {
            self.function.source_names.get(label).filter(|_| !self.full).unwrap_or(label).clone()
        };
        let base = |name: &String| {
            let array = self.scop.arrays.iter().flatten().find(|array| array.name == *name);
            named(array.map_or(name, |array| &array.base))
        };
        match cell {
            Cell::Array { array } => base(array),
            Cell::Overlap { arrays: [a, b] } => {
                format!("an overlap of {} and {}", base(a), base(b))
            }
            Cell::Errno { array } => format!("an overlap of {} and errno", base(array)),
            Cell::Scalar { value } => named(value),
            Cell::Order => "the order of side effects".to_owned(),
            _ => "unknown memory".to_owned(),
        }
    }
}

/// How often each key occurs, in the order in which they first do.
fn by_key<K: PartialEq>(keys: impl Iterator<Item = K>) -> Vec<(K, usize)> {
    let mut counts = Vec::<(K, usize)>::new();
    for key in keys {
        match counts.iter_mut().find(|seen| seen.0 == key) {
            Some(seen) => seen.1 += 1,
            None => counts.push((key, 1)),
        }
    }
    counts
}
