//! How many everyday kernels get the verdict that they deserve. `docs/reach.md` has the method.

mod kernels;
mod score;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use kernels::{PACKAGE, STYLES, Style};
use score::{Outcome, items, score};
use serde_json::Value;

#[derive(clap::Args)]
pub struct Arguments {
    /// The command `scop` to score
    scop: PathBuf,
    /// Score the IR that an earlier run left in this folder, and compile nothing
    #[arg(long, value_name = "FOLDER")]
    ir: Option<PathBuf>,
    /// Score only the styles and kernels of these names
    only: Vec<String>,
}

/// Prints each miss and the totals. It fails if a verdict contradicts its label.
pub fn run(Arguments { scop, ir, only }: &Arguments) -> Result<()> {
    let folder = ir.clone().unwrap_or_else(|| Path::new(PACKAGE).join("target"));
    let is_chosen = |name: &str| only.is_empty() || only.iter().any(|chosen| chosen == name);
    let (mut totals, mut wrong) = (Vec::new(), 0);
    for style in &STYLES {
        let mut kernels = style.kernels()?;
        kernels.retain(|(name, _)| is_chosen(style.name()) || is_chosen(name));
        if kernels.is_empty() {
            continue;
        }
        if ir.is_none() {
            std::fs::create_dir_all(&folder)?;
            style.compile(&folder)?;
        }
        let module = crate::read(&style.module(&folder))?;
        let mut reached = 0;
        for &(name, label) in &kernels {
            let outcome = match (module.function(name), deps(scop, style, &folder, name)?) {
                (Some(function), Some(report)) => score(function, &report, label).context(name)?,
                (Some(_), None) => Outcome::Missed("scop failed".into()),
                (None, _) => Outcome::Missed("the module has no such function".into()),
            };
            match outcome {
                Outcome::Reached => reached += 1,
                Outcome::Missed(reason) => println!("missed {} {name}: {reason}", style.name()),
                Outcome::Wrong(claim) => {
                    println!("WRONG {} {name}: {claim}", style.name());
                    wrong += 1;
                }
            }
        }
        totals.push((style.name(), reached, kernels.len()));
    }
    ensure!(!totals.is_empty(), "no style or kernel has such a name");
    totals.push(("all", totals.iter().map(|t| t.1).sum(), totals.iter().map(|t| t.2).sum()));
    for (name, reached, all) in totals {
        println!("{name:10} {reached:2} of {all:2} ({:.0}%)", 100.0 * reached as f64 / all as f64);
    }
    ensure!(wrong == 0, "{wrong} WRONG: a loop that carries a dependence was called parallel");
    Ok(())
}

/// The report on one kernel, or `None` if `scop` fails. Each has a run of its own, so that a
/// failure costs no other kernel.
fn deps(scop: &Path, style: &Style, folder: &Path, kernel: &str) -> Result<Option<Value>> {
    let mut command = Command::new(scop);
    command.args(["deps", "--json", "--overlap=assume", "--panics=assume", "--wrapping=assume"]);
    command.args(["--function", kernel]).arg(style.module(folder)).stderr(Stdio::inherit());
    let output = command.output().with_context(|| format!("cannot run {}", scop.display()))?;
    if !output.status.success() {
        return Ok(None);
    }
    let report: Value = serde_json::from_slice(&output.stdout)?;
    Ok(items(&report["functions"]).iter().find(|function| function["name"] == kernel).cloned())
}
