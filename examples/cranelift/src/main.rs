//! Prints the trip counts of the loops in a file of Cranelift IR. With a size, it tiles them instead,
//! prints the new functions, and runs `%main` before and after.

use std::io::{Write, stdout};

use anyhow::{Context, Result};
use cranelift_codegen::settings::{Flags, builder};
use scop::optimize::Rescheduled;

fn main() -> Result<()> {
    let path = std::env::args().nth(1).context("usage: scop-cranelift FILE.clif [TILE_SIZE]")?;
    let text = std::fs::read_to_string(&path).with_context(|| format!("cannot read {path}"))?;
    let (ctx, mut out) = (isl_safe::Context::new(), stdout().lock());
    let mut functions = cranelift_reader::parse_functions(&text).context(path)?;
    let verify = |source: &_| cranelift_codegen::verify_function(source, &Flags::new(builder()));
    functions.iter().try_for_each(verify)?;
    if let Some(size) = std::env::args().nth(2) {
        let (size, before) =
            (size.parse().context("the tile size")?, scop_cranelift::run(&functions)?);
        for source in &mut functions {
            for (entry, outcome) in scop_cranelift::tile(source, size)? {
                if let Rescheduled::Refused(why) = outcome {
                    writeln!(out, "; block{entry} is left alone: {why}")?;
                }
            }
            verify(source)?;
            writeln!(out, "{source}")?;
        }
        let after = scop_cranelift::run(&functions)?;
        return Ok(writeln!(out, "; %main returned {before:?}, and now returns {after:?}")?);
    }
    for source in &functions {
        let function = scop_cranelift::translate(source)?;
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
