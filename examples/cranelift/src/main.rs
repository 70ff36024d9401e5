//! Prints the trip counts of the loops in a file of Cranelift IR.

use std::io::{Write, stdout};

use anyhow::{Context, Result};
use cranelift_codegen::settings::{Flags, builder};

fn main() -> Result<()> {
    let path = std::env::args().nth(1).context("usage: scop-cranelift FILE.clif")?;
    let text = std::fs::read_to_string(&path).with_context(|| format!("cannot read {path}"))?;
    let (ctx, mut out) = (isl_safe::Context::new(), stdout().lock());
    for source in cranelift_reader::parse_functions(&text).context(path)? {
        cranelift_codegen::verify_function(&source, &Flags::new(builder()))?;
        let function = scop_cranelift::translate(&source)?;
        let analysis = scop::analyze(&ctx, &function, &scop::Options::default())?;
        writeln!(out, "function {}", function.name())?;
        for found in analysis.scops().iter().flat_map(scop::Scop::loops) {
            if let Some(count) = found.trip_count() {
                writeln!(out, "  block{} runs {count}", found.tag())?;
            }
        }
        for rejection in analysis.rejected() {
            writeln!(out, "  block{} is not exact: {rejection}", rejection.tag())?;
        }
    }
    Ok(())
}
