//! `scop draw`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, Result, anyhow, bail};
use clap::Args;
use isl_safe::Context;
use scop::cfg::LoopForest;
use scop::depend::{self, Dependences};
use scop::ir::Function;
use scop::{Error, ParameterSource, Scop};

use crate::options::ModelArguments;
use crate::select::{self, Selection, names};
use crate::text::{Plain, Verbatim};
use crate::{input, output, values};

#[derive(Args)]
pub struct Arguments {
    /// LLVM IR as text; `-` is standard input
    file: PathBuf,
    /// Where the SVG goes; `-` is standard output
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// The function [default: the only one that has a loop inside another]
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// The header of the inner of the two loops [default: the first loop inside another]
    #[arg(long = "loop", value_name = "HEADER")]
    header: Option<String>,
    /// The values of the parameters, such as n=8,m=3
    #[arg(long, value_name = "NAME=NUMBER", value_delimiter = ',')]
    #[arg(value_parser = values::assignment::<i128>)]
    at: Vec<(String, i128)>,
    #[command(flatten)]
    model: ModelArguments,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<ExitCode> {
    let module = input::read(&arguments.file)?;
    let given = arguments.function.as_slice();
    let selection = Selection::new(given, &module);
    let whole = input::report_unread(&arguments.file, &module, |name| selection.has(name));
    if !whole && (!given.is_empty() || module.functions().len() == 0) {
        return Ok(ExitCode::FAILURE);
    }
    let has_nest = |f: &&Function| LoopForest::new(f).loops().iter().any(|l| l.parent().is_some());
    select::none_of(selection.unmatched())?;
    let chosen: Vec<_> = module.functions().filter(|f| selection.has(f.name())).collect();
    let nested: Vec<_> = chosen.iter().copied().filter(has_nest).collect();
    let f = match (&chosen[..], &nested[..]) {
        (_, &[f]) => f,
        (&[f], _) if !given.is_empty() => f,
        (_, []) => bail!("no function has a loop inside another"),
        (_, [f, ..]) => bail!(
            "several functions have nests; choose one, as in --function {}",
            Verbatim(f.name())
        ),
    };
    let svg = arguments.draw(f).with_context(|| format!("function {}", Plain(f.name())))?;
    output::write(&arguments.output, &svg, out)?;
    Ok(if whole { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Arguments {
    fn draw(&self, f: &Function) -> Result<String> {
        let forest = LoopForest::new(f);
        let mut nested = forest.loops().iter().filter_map(|l| Some((l.parent()?, l.header())));
        let (outer, inner) = match &self.header {
            Some(given) => (nested.find(|pair| names(given, f.block_name(pair.1))))
                .with_context(|| format!("no loop inside another has the header `{given}`"))?,
            None => nested
                .min_by_key(|pair| f.cfg().rank(pair.1))
                .context("no loop lies inside another")?,
        };
        let options = self.model.options().with_values(true);
        let analysis = scop::analyze_loop(&Context::new(), f, outer, &options)?;
        let Some((scop, _)) = analysis.find_loop(outer) else {
            let rejection = analysis.rejected().iter().find(|found| found.header() == outer);
            let why = rejection.map_or("", scop::Rejection::message);
            bail!("the loop {} has no model: {}", Plain(f.block_name(outer)), Plain(why));
        };
        let point = scop.at(&self.values(f, scop)?).map_err(|error| match error {
            Error::MissingParameter(ref name) => anyhow!("{error}; give one, as in --at {name}=8"),
            other => other.into(),
        })?;
        let dependences = Dependences::new(f, scop, &options)?;
        Ok(depend::draw(f, scop, &dependences, &point, inner)?)
    }

    /// The given values under the parameters' own names, which count before those of the IR.
    fn values<'a>(&self, f: &Function, scop: &'a Scop) -> Result<Vec<(&'a str, i128)>> {
        let plain = scop.parameters().iter().filter_map(|parameter| match *parameter.source() {
            ParameterSource::Value { value, .. } => Some((parameter.name(), value)),
            _ => None,
        });
        let mut values = Vec::new();
        for (given, number) in &self.at {
            let own = plain.clone().find(|parameter| parameter.0 == given);
            let found = own.or_else(|| plain.clone().find(|p| names(given, f.value_name(p.1))));
            for (name, _) in plain.clone().filter(|other| found.is_some_and(|p| p.1 == other.1)) {
                if values.iter().any(|&(earlier, _)| earlier == name) {
                    bail!("--at gives `{name}` twice");
                }
                values.push((name, *number));
            }
        }
        Ok(values)
    }
}
