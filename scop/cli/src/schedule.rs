//! `scop schedule`: prints programs, or gives one the schedule in a file.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context as _, Result, anyhow, bail};
use clap::Args;
use isl_safe::{AstBuild, Context, Schedule, Set, UnionMap};
use scop::codegen::Plan;
use scop::ir::Function;
use scop::llvm::{Module, Rewriter};
use scop::program::{Detection, Program, Refusal};
use scop::report::program::{self as report, Programs};
use scop::schedule::Verdict;

use crate::options::ModelArguments;
use crate::parallel::Jobs;
use crate::select::names;
use crate::text::{self, Plain, Verbatim};
use crate::{input, output};

#[derive(Args)]
pub struct Arguments {
    /// LLVM IR as text; `-` is standard input
    file: PathBuf,
    /// Print one JSON object
    #[arg(long, conflicts_with = "apply")]
    json: bool,
    /// Take only this function; may be repeated, except with --apply
    #[arg(long = "function", value_name = "NAME")]
    functions: Vec<String>,
    /// Take only the program that is entered through this block
    #[arg(long, value_name = "BLOCK")]
    entry: Option<String>,
    /// Give the program this schedule tree or union map, in ISL's notation; `-` is standard input
    #[arg(long, value_name = "SCHEDULE_FILE", requires = "output")]
    apply: Option<PathBuf>,
    /// Where the new module goes; with `-` that is standard output, and the account standard error
    #[arg(long, short, value_name = "FILE", requires = "apply")]
    output: Option<PathBuf>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    model: ModelArguments,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<ExitCode> {
    if arguments.file == *"-" && arguments.apply.as_deref() == Some(Path::new("-")) {
        bail!("the module and the schedule cannot both come from standard input");
    }
    let module = input::read(&arguments.file)?;
    let (chosen, whole) = input::functions(&arguments.file, &module, &arguments.functions)?;
    match arguments.apply.as_ref().zip(arguments.output.as_ref()) {
        _ if !whole && chosen.is_empty() => {}
        None => arguments.print(&chosen, out)?,
        Some(_) if !whole => {}
        Some((schedule, to)) => {
            let [f] = chosen[..] else {
                bail!("--apply needs one function: name it with --function")
            };
            let (text, account) = arguments.apply(&module, f, schedule)?;
            output::write(to, &text, out)?;
            let out: &mut dyn Write = if to == "-" { &mut io::stderr() } else { out };
            account.iter().try_for_each(|line| writeln!(out, "{}", Plain(line)))?;
        }
    }
    Ok(if whole { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Arguments {
    fn selects(&self, entry: &str) -> bool {
        self.entry.as_ref().is_none_or(|given| names(given, entry))
    }

    fn print(&self, functions: &[&Function], out: &mut impl Write) -> Result<()> {
        let (file, options, mut all) =
            (input::name(&self.file), self.model.for_rewriting(), Programs::default());
        for found in
            self.jobs.map(&file, functions, |ctx, f| Ok(Programs::new(ctx, f, &options)?))?
        {
            all.programs.extend(found.programs.into_iter().filter(|p| self.selects(&p.entry)));
            all.refused.extend(found.refused.into_iter().filter(|r| self.selects(&r.entry)));
        }
        if let Some(entry) = self.entry.as_ref().filter(|_| all == Programs::default()) {
            bail!("no program is entered through `{}`", Plain(entry));
        }
        if self.json {
            serde_json::to_writer_pretty(&mut *out, &all)?;
            return Ok(writeln!(out)?);
        }
        let ctx = Context::new();
        all.programs.iter().try_for_each(|program| self.describe(&ctx, program, out))?;
        for refused in &all.refused {
            let [function, entry, why] =
                [&refused.function, &refused.entry, &refused.message].map(|s| Plain(s));
            writeln!(out, "No program: {entry} in {function}: {why} ({})", refused.reason)?;
        }
        let programs = text::counted(all.programs.len(), "program");
        Ok(writeln!(
            out,
            "{}: {programs} in {}",
            Verbatim(&file),
            text::counted(functions.len(), "function")
        )?)
    }

    fn describe(
        &self,
        ctx: &Context,
        program: &report::Program,
        out: &mut impl Write,
    ) -> Result<()> {
        writeln!(
            out,
            "Program: {} in {}",
            Plain(&program.entry),
            text::signature(&program.function)
        )?;
        text::field(out, 2, "Context", &program.context)?;
        for (name, union) in [
            ("Domain", &program.domain),
            ("Reads", &program.reads),
            ("Writes", &program.writes),
            ("Validity", &program.validity),
        ] {
            text::field(out, 2, name, union.replace("; ", ";\n      "))?;
        }
        let code = ctx.with_budget(self.model.for_rewriting().budget(), || {
            let build = AstBuild::from_context(Set::parse(ctx, &program.context)?)?;
            build.node_from_schedule(Schedule::parse(ctx, &program.schedule)?)?.to_c_str()
        });
        writeln!(out, "  Loops:")?;
        let code = code.unwrap_or_else(|error| format!("/* not shown: {error} */"));
        code.lines().try_for_each(|line| writeln!(out, "    {line}"))?;
        Ok(writeln!(out)?)
    }

    /// The new module, and the lines that say what was done.
    fn apply(&self, module: &Module, f: &Function, path: &Path) -> Result<(String, Vec<String>)> {
        let (ctx, text) = (Context::new(), input::text(path)?);
        let found = scop::program::detect(&ctx, f, &self.model.for_rewriting())?;
        let program = self.choose(f, &found)?;
        let refused = |why: Refusal| anyhow!("{} ({})", Plain(&why.describe(f)), why.code());
        let schedule = match parse(&ctx, &text).map_err(|error| malformed(path, &error))? {
            Parsed::Tree(schedule) => schedule,
            Parsed::Map(map) => program.schedule_from_map(map).map_err(refused)?,
        };
        let plan = match program.check(&schedule).map_err(refused)? {
            Verdict::Legal(legal) => legal.plan().map_err(refused)?,
            Verdict::Illegal(witness) => bail!(
                "the schedule does not keep {} (illegal)\n  {}",
                Plain(&witness.describe(f, program.scop())),
                witness.relation()
            ),
        };
        let (account, rewriter) = (account(f, &plan), Rewriter::new(module));
        rewriter.apply(f, [plan]).map_err(refused)?;
        Ok((rewriter.finish(), account))
    }

    fn choose<'a>(&self, f: &Function, found: &'a Detection<'a>) -> Result<&'a Program<'a>> {
        let entry = |program: &Program| f.block_name(program.entry());
        let mut matching = found.programs().iter().filter(|program| self.selects(entry(program)));
        let entries = Vec::from_iter(found.programs().iter().map(entry)).join(", ");
        let (name, entries) = (Plain(f.name()), Plain(&entries));
        match (matching.next(), matching.next()) {
            (Some(program), None) => Ok(program),
            (Some(_), Some(_)) => {
                bail!("`{name}` has several programs; give --entry one of {entries}")
            }
            (None, _) => {
                let mut refused = found.refused().iter();
                match refused.find(|(header, _)| self.selects(f.block_name(*header))) {
                    Some((header, why)) => {
                        Err(anyhow!("{} ({})", Plain(&why.describe(f)), why.code())).context(
                            format!("the loop {} is in no program", Plain(f.block_name(*header))),
                        )
                    }
                    None if found.programs().is_empty() => bail!("`{name}` has no loop"),
                    None => bail!(
                        "no program of `{name}` has that entry; give --entry one of {entries}"
                    ),
                }
            }
        }
    }
}

enum Parsed {
    Tree(Schedule),
    Map(UnionMap),
}

/// A tree is YAML whose first key is `domain`, in flow or block style and perhaps after comments.
fn parse(ctx: &Context, text: &str) -> isl_safe::Result<Parsed> {
    // YAML libraries start a document with a marker that ISL does not know.
    let text = text.strip_prefix("---").unwrap_or(text);
    let code = text.lines().map(str::trim).filter(|line| !line.starts_with('#'));
    let mut start =
        code.flat_map(str::chars).filter(|&c| !c.is_whitespace() && c != '{' && c != '"');
    match "domain:".chars().all(|c| start.next() == Some(c)) {
        true => Schedule::parse(ctx, text).map(Parsed::Tree),
        false => UnionMap::parse(ctx, text).map(Parsed::Map),
    }
}

fn malformed(path: &Path, error: &isl_safe::Error) -> anyhow::Error {
    let position = error
        .line()
        .filter(|&line| line > 0)
        .zip(error.column())
        .map(|(line, column)| format!(":{line}:{column}"));
    let (file, message) = (input::name(path), Plain(error.message()));
    anyhow!(
        "{file}{}: this is no schedule tree or union map: {message}",
        position.unwrap_or_default()
    )
}

fn account(f: &Function, plan: &Plan) -> Vec<String> {
    let test = if plan.can_fall_back() { ", behind a run-time test" } else { "" };
    let mut lines =
        vec![format!("{}: program {}: rescheduled{test}", f.name(), f.block_name(plan.header()))];
    lines.extend(plan.tests().iter().map(|test| format!("  if {}", test.describe(f))));
    for temporary in plan.temporaries() {
        let value = f.value_label(plan.variables()[temporary.variable()].like());
        let place = if temporary.is_on_stack() { "on the stack" } else { "from malloc" };
        lines.push(format!("  {value} is expanded into a temporary array {place}"));
    }
    lines
}
