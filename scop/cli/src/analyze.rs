//! `scop analyze`.

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context as _, Result, bail};
use clap::Args;

use crate::options::ModelArguments;
use crate::survey::Survey;
use crate::text;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    survey: Survey,
    /// Evaluate trip counts and numbers of instances at these values, such as n=8,m=3
    #[arg(long, value_name = "NAME=NUMBER", value_delimiter = ',', value_parser = assignment)]
    at: Vec<(String, i128)>,
    /// Leave out memory accesses
    #[arg(long)]
    no_accesses: bool,
    #[command(flatten)]
    model: ModelArguments,
}

pub fn assignment(text: &str) -> Result<(String, i128)> {
    let (name, number) = text.rsplit_once('=').context("write it as NAME=NUMBER")?;
    let number = number.trim().parse().with_context(|| format!("`{number}` is not an integer"))?;
    Ok((name.trim().replace('"', ""), number))
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<ExitCode> {
    for (position, (name, _)) in arguments.at.iter().enumerate() {
        if arguments.at[..position].iter().any(|earlier| earlier.0 == *name) {
            bail!("--at gives `{name}` twice");
        }
    }
    let options = arguments.model.options().with_accesses(!arguments.no_accesses);
    let values: Vec<_> = arguments.at.iter().map(|(name, number)| (&**name, *number)).collect();
    arguments.survey.run(out, &options, text::file, |_, analysis, report| {
        if values.is_empty() { Ok(()) } else { report.evaluate(analysis, &values) }
    })
}
