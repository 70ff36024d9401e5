//! The report as text for people.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::fmt::{self, Display, Write as _};
use std::io::{Result, Write};

use scop::Accuracy;
use scop::report::{
    Access, AccessKind, Array, Count, Evaluation, Footprint, Function, Loop, Operation, Parameter,
    Position, Rejection, Scop, Source, Statement, Transformed, demangle, demangle_within,
};

/// The commands that give the IR that is best to read: optimised, but not yet vectorised.
pub const BEFORE_VECTORISATION: &str = "  \
clang -O2 -flto=thin -g -S -emit-llvm -fno-discard-value-names file.c -o file.ll
  rustc -O -Clinker-plugin-lto -g --crate-type=lib --emit=llvm-ir file.rs";

/// Text with names from the input. It prints as [`Verbatim`], with its symbols demangled.
pub struct Plain<'a>(pub &'a str);

impl Display for Plain<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Verbatim(&demangle_within(self.0)).fmt(f)
    }
}

/// A function's name in full, which tells C++'s overloads apart.
pub fn signature(symbol: &str) -> String {
    Verbatim(demangle(symbol).as_deref().unwrap_or(symbol)).to_string()
}

/// Text from the input, whose control characters must not reach a terminal.
pub struct Verbatim<'a>(pub &'a str);

impl Display for Verbatim<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c.is_control() {
            true => write!(f, "\\{:02X}", u32::from(c)),
            false => f.write_char(c),
        })
    }
}

/// Prints the functions that have loops, and a line of totals.
pub fn file(out: &mut impl Write, name: &str, functions: &[Function]) -> Result<()> {
    let (mut exact, mut rejected) = (0, 0);
    for function in functions.iter().filter(|f| !f.scops.is_empty() || !f.rejected.is_empty()) {
        writeln!(out, "Function: {}", signature(&function.name))?;
        for found in &function.scops {
            scop(out, found)?;
            exact += found.loops.iter().filter(|found| found.exact).count();
        }
        for found in &function.rejected {
            rejection(out, found)?;
        }
        rejected += function.rejected.len();
        writeln!(out)?;
    }
    let (name, functions) = (Verbatim(name), counted(functions.len(), "function"));
    match exact + rejected {
        0 => writeln!(out, "{name}: no loops in {functions}"),
        all => writeln!(out, "{name}: {exact} of {} exact in {functions}", counted(all, "loop")),
    }
}

pub fn counted(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Where something stands in the IR, and in the source. A line is all that is left of debug
/// information whose scopes were cut away.
pub fn lines(
    line: Option<u32>,
    source_line: Option<u32>,
    position: Option<&Position>,
) -> impl Iterator<Item = String> + use<> {
    let position = position.map(|position| Verbatim(&position.to_string()).to_string());
    let source = position.or(source_line.map(|line| format!("source line {line}")));
    line.map(|line| format!("line {line}")).into_iter().chain(source)
}

/// Says how to do better, if any loops were vectorised or unrolled.
pub fn transformed(
    out: &mut impl Write,
    noun: &str,
    found: impl Iterator<Item = Transformed>,
) -> Result<()> {
    let mut kinds: Vec<_> = found.map(|kind| kind.to_string()).collect();
    let (loops, verb) = (counted(kinds.len(), noun), if kinds.len() == 1 { "was" } else { "were" });
    kinds.sort_unstable_by(|a, b| b.cmp(a));
    kinds.dedup();
    if kinds.is_empty() {
        return Ok(());
    }
    writeln!(out, "note: {loops} {verb} {}. For IR from before that:", kinds.join(" or "))?;
    writeln!(out, "{BEFORE_VECTORISATION}")
}

pub fn field(out: &mut impl Write, indent: usize, name: &str, value: impl Display) -> Result<()> {
    writeln!(out, "{:indent$}{name} := {value}", "")
}

/// The function in ISL's `[n] -> { [(n - 1)] }`, if it has no more to it than that.
fn expression(function: &str) -> &str {
    let inside = function.split_once("{ [").and_then(|(_, rest)| rest.strip_suffix("] }"));
    inside.filter(|inside| !inside.contains(['[', ';'])).unwrap_or(function)
}

fn scop(out: &mut impl Write, scop: &Scop) -> Result<()> {
    writeln!(out, "  Region: {}", Plain(&scop.entry))?;
    parameters(out, 4, scop)?;
    for found in scop.arrays.iter().flatten() {
        array(out, found)?;
    }
    if let Some(valid) = scop.accesses_valid.as_ref().filter(|set| restricts(set)) {
        field(out, 4, "Accesses valid", valid)?;
    }
    footprints(out, 4, "Footprint", &scop.footprints)?;
    for found in &scop.loops {
        counted_loop(out, found)?;
    }
    scop.statements.iter().try_for_each(|found| statement(out, found))
}

/// Whether ISL printed a set of parameters with any constraint.
pub fn restricts(set: &str) -> bool {
    !set.ends_with("{  :  }")
}

pub fn parameters(out: &mut impl Write, indent: usize, scop: &Scop) -> Result<()> {
    if !scop.parameters.is_empty() {
        let all: Vec<_> = scop.parameters.iter().map(parameter).collect();
        field(out, indent, "Parameters", all.join(", "))?;
    }
    if restricts(&scop.valid) {
        field(out, indent, "Valid", &scop.valid)?;
    }
    if !scop.assumed_apart.is_empty() {
        let pairs = scop.assumed_apart.iter().map(|[one, other]| match one.cmp(other) {
            Ordering::Less => format!("{one} and {other}"),
            Ordering::Equal => format!("the rows of {one}"),
            Ordering::Greater => format!("{other} and {one}"),
        });
        let pairs = Vec::from_iter(pairs.collect::<BTreeSet<_>>());
        field(out, indent, "Assumed apart", Plain(&pairs.join(", ")))?;
    }
    if !scop.assumed_checks.is_empty() {
        field(out, indent, "Assumed to pass", Plain(&scop.assumed_checks.join(", ")))?;
    }
    match &scop.at {
        Some(Evaluation::Point(point)) => field(out, indent, "At", point),
        Some(Evaluation::Problem(why)) => writeln!(out, "{:indent$}Not evaluated: {why}", ""),
        _ => Ok(()),
    }
}

fn parameter(Parameter { name, source, .. }: &Parameter) -> String {
    match source {
        Source::Value { value, ty, signed, .. } => {
            format!("{name} = {}{ty} {}", if *signed { "" } else { "unsigned " }, Plain(value))
        }
        Source::Derived { op: Operation::Mul, operands: [a, b], .. } => {
            format!("{name} = {} * {}", expression(a), expression(b))
        }
        Source::Derived { op: Operation::FloorDiv, operands: [a, b], .. } => {
            format!("{name} = floor({} / {})", expression(a), expression(b))
        }
        _ => name.clone(),
    }
}

pub fn array(out: &mut impl Write, array: &Array) -> Result<()> {
    write!(out, "    Array {}[*]", array.name)?;
    for size in &array.inner_sizes {
        write!(out, "[{}]", expression(size))?;
    }
    write!(out, " at {}, {}-byte elements", Plain(&array.base), array.element_bytes)?;
    for (position, stride) in array.strides.iter().enumerate() {
        write!(out, "{} {}", if position == 0 { ", strides" } else { " and" }, expression(stride))?;
    }
    array.table.iter().try_for_each(|table| write!(out, ", in rows that {table} points to"))?;
    if array.swapped_in_memory {
        write!(out, ", swapped in memory")?;
    }
    writeln!(out)
}

fn counted_loop(out: &mut impl Write, found: &Loop) -> Result<()> {
    let mut notes = vec![format!("depth {}", found.depth)];
    notes.extend(found.rotated.then(|| "rotated".to_owned()));
    notes.extend((!found.exact).then(|| "not exact".to_owned()));
    notes.extend(lines(found.line, found.source_line, found.position.as_ref()));
    writeln!(out, "    Loop {} ({})", Plain(&found.header), notes.join(", "))?;
    if let Some(entered) = &found.entry_condition {
        field(out, 6, "Entered", entered)?;
    }
    counts(out, 6, found)?;
    footprints(out, 6, "Iteration's footprint", &found.footprints)
}

fn footprints(out: &mut impl Write, indent: usize, name: &str, all: &[Footprint]) -> Result<()> {
    for Footprint { array, elements, elements_at, .. } in all {
        let name = format!("{name} in {array}");
        count(out, indent, [&name, ""], elements)?;
        elements_at.iter().try_for_each(|own| count(out, indent, [&name, ", evaluated"], own))?;
    }
    Ok(())
}

/// Prints a count under a name in two parts, with its accuracy between them.
fn count(out: &mut impl Write, indent: usize, [name, end]: [&str; 2], count: &Count) -> Result<()> {
    let (accuracy, value) = match count {
        Count::Known { function, number, accuracy, .. } => {
            let accuracy = match accuracy {
                Accuracy::Exact => "",
                Accuracy::AtMost => " at most",
                Accuracy::AtLeast => " at least",
                _ => " about",
            };
            (accuracy, number.as_ref().unwrap_or(function).clone())
        }
        Count::Unknown { reason, message, .. } => {
            ("", format!("unknown: {} ({reason})", Plain(message)))
        }
        _ => return Ok(()),
    };
    field(out, indent, &format!("{name}{accuracy}{end}"), value)
}

fn counts(out: &mut impl Write, indent: usize, found: &Loop) -> Result<()> {
    let name = if found.trip_count.is_some() { "Trip count" } else { "Trip count at most" };
    match &found.max_trip_count {
        Some(count) => field(out, indent, name, count)?,
        None => field(out, indent, "Trip count", "unknown")?,
    }
    if let Some(count) = &found.max_trip_count_at {
        let count = if count.ends_with(": false }") { "none" } else { count };
        field(out, indent, &format!("{name}, evaluated"), count)?;
    }
    found.never_ends.iter().try_for_each(|set| field(out, indent, "Never ends", set))
}

fn statement(out: &mut impl Write, statement: &Statement) -> Result<()> {
    field(out, 4, if statement.exact { "Domain" } else { "Domain at most" }, &statement.domain)?;
    statement
        .instance_count
        .iter()
        .try_for_each(|own| count(out, 6, ["Instance count", ""], own))?;
    if let Some(instances) = &statement.instances {
        field(out, 6, if statement.exact { "Instances" } else { "Instances at most" }, instances)?;
    }
    let mut all: Vec<_> = statement.accesses.iter().chain(&statement.effects).collect();
    all.sort_by_key(|found| found.line);
    all.into_iter().try_for_each(|found| access(out, found))
}

fn access(out: &mut impl Write, access: &Access) -> Result<()> {
    if !access.alternatives.is_empty() {
        return access.alternatives.iter().try_for_each(|own| self::access(out, own));
    }
    let name = match (access.kind, access.exact || access.strided_exact) {
        (AccessKind::Read, true) => "Read",
        (AccessKind::Read, false) => "May read",
        (AccessKind::Write, true) => "Write",
        (AccessKind::Write, false) => "May write",
    };
    let relation = access.strided_relation.as_ref().or(access.relation.as_ref());
    field(out, 6, name, relation.map_or("any memory", String::as_str))
}

pub fn rejection_line(out: &mut impl Write, found: &Rejection) -> Result<()> {
    let place = lines(found.line, found.source_line, found.position.as_ref());
    let notes: Vec<_> = [found.reason.clone()].into_iter().chain(place).collect();
    write!(out, "  Rejected loop {}", Plain(&found.header))?;
    lines(None, None, found.loop_position.as_ref()).try_for_each(|at| write!(out, " at {at}"))?;
    write!(out, ": {} ({})", Plain(&found.message), notes.join(", "))?;
    found.transformed.iter().try_for_each(|kind| write!(out, "; it was {kind}"))?;
    writeln!(out)
}

pub fn rejection(out: &mut impl Write, found: &Rejection) -> Result<()> {
    rejection_line(out, found)?;
    let Some(outline) = &found.outline else { return Ok(()) };
    parameters(out, 4, outline)?;
    let mut own = outline.loops.iter().filter(|other| other.header == found.header);
    own.try_for_each(|own| counts(out, 4, own))
}
