//! `scop interchange`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, Result, anyhow};
use clap::Args;
use isl_safe::Context;
use scop::cfg::LoopForest;
use scop::depend::{Nest, Order, Test};
use scop::ir::{Block, Function};
use scop::llvm::{DebugInfo, Goal, Outcome, Rewriter};
use scop::report::Position;

use crate::options::ModelArguments;
use crate::parallel::Jobs;
use crate::select::names;
use crate::text::{self, Plain, Verbatim};
use crate::{input, output};

#[derive(Args)]
pub struct Arguments {
    /// LLVM IR as text; `-` is standard input
    file: PathBuf,
    /// Where the new module goes; with `-` that is standard output, and the account standard error
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Generate every loop again in the order that it has
    #[arg(long)]
    keep_order: bool,
    /// Put the loops with these headers in this order, outermost first, or fail with the reason
    #[arg(long, value_name = "HEADER", value_delimiter = ',')]
    #[arg(requires = "functions", conflicts_with = "keep_order")]
    order: Vec<String>,
    /// Rewrite only this function; may be repeated
    #[arg(long = "function", value_name = "NAME")]
    functions: Vec<String>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    model: ModelArguments,
}

/// What became of a nest.
struct Account {
    header: Block,
    line: String,
    /// The run-time tests in words.
    tests: Vec<String>,
    changed: bool,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<ExitCode> {
    let (module, file) = (input::read(&arguments.file)?, input::name(&arguments.file));
    let (chosen, whole) = input::functions(&arguments.file, &module, &arguments.functions)?;
    if !whole && chosen.is_empty() {
        return Ok(ExitCode::FAILURE);
    }
    let rewriter = Rewriter::new(&module);
    let accounts =
        arguments.jobs.map(&file, &chosen, |ctx, f| match arguments.order.is_empty() {
            true => arguments.choose(ctx, f, &rewriter),
            false => Ok(vec![arguments.impose(ctx, f, &rewriter)?]),
        })?;
    output::write(&arguments.output, &rewriter.finish(), out)?;

    let out: &mut dyn Write = if arguments.output == *"-" { &mut io::stderr() } else { out };
    let debug = DebugInfo::new(&module);
    let with_function = |(f, own): (_, Vec<_>)| own.into_iter().map(move |account| (f, account));
    let accounts: Vec<_> = chosen.iter().zip(accounts).flat_map(with_function).collect();
    for (f, account) in &accounts {
        writeln!(out, "{}: {}", place(&debug, f, account.header), Plain(&account.line))?;
        account.tests.iter().try_for_each(|test| writeln!(out, "  if {}", Plain(test)))?;
    }
    let changed = accounts.iter().filter(|(_, account)| account.changed).count();
    let nests = text::counted(accounts.len(), "nest");
    let functions = text::counted(chosen.len(), "function");
    writeln!(out, "{}: {changed} of {nests} rewritten in {functions}", Verbatim(&file))?;
    Ok(if whole { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Arguments {
    fn choose(&self, ctx: &Context, f: &Function, rewriter: &Rewriter) -> Result<Vec<Account>> {
        let goal = if self.keep_order { Goal::KeepOrder } else { Goal::BestOrder };
        let nests = rewriter.interchange(ctx, f, &self.model.for_rewriting(), goal)?;
        let accounts = nests.iter().map(|nest| {
            let why = match nest.outcome() {
                Outcome::Generated { order, tests, .. } => {
                    return generated(f, nest.header(), order, tests);
                }
                Outcome::Blocked { witness, scop, .. } => {
                    format!("a better order would reverse {}", witness.describe(f, scop))
                }
                Outcome::Refused(refusal) => {
                    format!("{} ({})", refusal.describe(f), refusal.code())
                }
                Outcome::UnknownStrides { access, .. } => {
                    format!("the strides of {} are unknown", access.describe(f))
                }
                _ => "no order with shorter strides is faster".to_owned(),
            };
            Account {
                header: nest.header(),
                line: format!("left alone: {why}"),
                tests: Vec::new(),
                changed: false,
            }
        });
        Ok(accounts.collect())
    }

    fn impose(&self, ctx: &Context, f: &Function, rewriter: &Rewriter) -> Result<Account> {
        let forest = LoopForest::new(f);
        let find = |given: &String| {
            let found =
                forest.loops().iter().find(|found| names(given, f.block_name(found.header())));
            found.with_context(|| format!("no loop has the header `{given}`"))
        };
        let loops = self.order.iter().map(find).collect::<Result<Vec<_>>>()?;
        let top =
            loops.iter().min_by_key(|found| found.depth()).context("no loop is named")?.header();
        let order = Order::original().then(loops.iter().map(|found| found.header()));
        let apply = || {
            let plan = Nest::new(ctx, f, top, &self.model.for_rewriting())?.plan(&order)?;
            let tests = plan.tests().to_vec();
            rewriter.apply(f, [plan]).map(|()| generated(f, top, &order, &tests))
        };
        apply().map_err(|refusal| anyhow!("{} ({})", Plain(&refusal.describe(f)), refusal.code()))
    }
}

fn generated(f: &Function, header: Block, order: &Order, tests: &[Test]) -> Account {
    let list =
        |loops: &[Block]| Vec::from_iter(loops.iter().map(|&at| f.block_name(at))).join(", ");
    let what = match order.is_original() {
        true => "generated in the same order".to_owned(),
        false => format!(
            "reordered to {}",
            Vec::from_iter(order.permutations().map(list)).join(" and to ")
        ),
    };
    let test = if tests.is_empty() { "" } else { ", behind a run-time test" };
    let tests = tests.iter().map(|test| test.describe(f)).collect();
    Account { header, line: format!("{what}{test}"), tests, changed: true }
}

fn place(debug: &DebugInfo<'_>, f: &Function, header: Block) -> String {
    let position = Position::of_loop(debug, f, header);
    let at = f.block_location(header);
    let lines = Vec::from_iter(text::lines(at.line(), at.source_line(), position.as_ref()));
    let (function, header) = (text::signature(f.name()), Plain(f.block_name(header)));
    format!("{function}: nest {header} ({})", lines.join(", "))
}
