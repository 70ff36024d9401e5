//! `scop analyze`.

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;

use crate::options::ModelArguments;
use crate::survey::Survey;
use crate::{text, values};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    survey: Survey,
    /// Evaluate trip counts and numbers of instances at these values, such as n=8,m=3
    #[arg(long, value_name = "NAME=NUMBER", value_delimiter = ',')]
    #[arg(value_parser = values::assignment::<i128>)]
    at: Vec<(String, i128)>,
    /// Count each statement's instances and each array's footprint, as functions of the parameters
    #[arg(long)]
    counts: bool,
    /// Leave out memory accesses
    #[arg(long)]
    no_accesses: bool,
    #[command(flatten)]
    model: ModelArguments,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<ExitCode> {
    values::refuse_repeats(&arguments.at)?;
    let options = arguments.model.options().with_accesses(!arguments.no_accesses);
    let values: Vec<_> = arguments.at.iter().map(|(name, number)| (&**name, *number)).collect();
    arguments.survey.run(out, &options, text::file, |function, analysis, report| {
        if !values.is_empty() {
            report.evaluate(analysis, &values)?;
        }
        if arguments.counts {
            report.count(function, analysis, &values, options.budget())?;
        }
        Ok(())
    })
}
