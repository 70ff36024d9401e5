//! Checks that were proved never to fail, against the edges that runs take.

use isl_safe::Context;
use scop::Options;
use scop::ir::Function;

use super::{Failure, Run, Tally, Verdict};

/// Every run counts, whatever its parameters and however its arrays overlap.
pub fn panics(f: &Function, options: &Options, runs: &[Run], tally: &mut Tally) -> Verdict {
    for check in scop::checks(&Context::new(), f, options)? {
        let (source, target) = (check.edge().source(), check.edge().target(f));
        // A trace does not tell two edges between the same blocks apart.
        if f.successors(source).filter(|&own| own == target).count() > 1 {
            continue;
        }
        let fails = |run: &&Run| {
            run.trace.steps.array_windows().any(|[a, b]| (a.block, b.block) == (source, target))
        };
        match (check.never_fails(), runs.iter().find(fails)) {
            (true, Some(run)) => {
                let detail = format!("the check in {} fails", f.block_name(source));
                return Err(Failure::new("check", detail).in_run(run));
            }
            (true, None) => tally.add("checks: proved", 1),
            (false, Some(_)) => tally.add("checks: failed in a run", 1),
            (false, None) => tally.add("checks: open", 1),
        }
    }
    Ok(())
}
