//! A rewritten function against its original.

use rustc_hash::FxHashSet;
use scop::ir::Function;

use super::{Failure, Run, STEP_LIMIT, Tally, Verdict, Written, promises, require};
use crate::run::{Touch, Trace, is_local, run_with};

/// Fewer nests than this say too little about a share.
const MIN_NESTS: u64 = 30;

/// Where the original finishes, the new function must finish with the same result, memory and
/// calls, and keep its promises. It may replace poison with anything.
pub fn rewritten(before: &Written, after: &Written, runs: &[Run], tally: &mut Tally) -> Verdict {
    promises::no_duplicate(before, after)?;
    let (mut reordered, heap) = (false, after.heap());
    for old in runs.iter().filter(|old| old.trace.is_repeatable()) {
        let trace = run_with(after.f, &old.input, 200 * STEP_LIMIT, heap.clone())
            .map_err(|cause| Failure::new("rewrite-undefined", format!("{cause:?}")).in_run(old))?;
        promises::compare([before, after], [&old.trace, &trace])
            .and_then(|()| refines(&old.trace, &trace))
            .and_then(|()| reads_no_more(before.f, old, &trace))
            .map_err(|failure| failure.in_run(old))?;
        let is_new = takes_new_code(after.f, &trace);
        let differs = is_new && addresses(&old.trace).ne(addresses(&trace));
        reordered |= differs;
        tally.add("rewritten runs", 1);
        tally.add("rewritten runs: in new loops", is_new);
        tally.add("rewritten runs: through a register tile", visits(after.f, &trace, ".tile") > 0);
        tally.add("rewritten runs: in a new order", differs);
        tally.add("rewritten runs: with overlapping arguments", old.input.overlaps());
    }
    tally.add("rewritten programs", 1);
    tally.add("rewritten programs: seen in a new order", reordered);
    Ok(())
}

/// Fails if too few nests were rewritten: to refuse them all would break no promise. The seeds give
/// about 21%, 34%, 73% and 75%: the rest are mostly illegal, or have their best order already.
pub fn enough_rewritten(tally: &Tally) -> Verdict {
    for (mode, percent) in [
        ("interchange", 12),
        ("permute", 12),
        ("regenerate", 45),
        ("schedule", 30),
        ("optimize", 30),
    ] {
        let all = tally.sum(&format!("nests, {mode}: "));
        let generated = tally.sum(&format!("nests, {mode}: generated"));
        let enough = all < MIN_NESTS || 100 * generated >= percent * all;
        require!(enough, "rewrite-share", "{mode} rewrote only {generated} of {all} nests");
    }
    let [all, seen] =
        ["", ": seen in a new order"].map(|s| tally.get(&format!("rewritten programs{s}")));
    let enough = all < MIN_NESTS || 100 * seen >= 25 * all;
    require!(enough, "rewrite-share", "only {seen} of {all} rewritten programs ran in a new order");
    Ok(())
}

/// Whether some visit of a rewritten nest passed all its tests. Their own loads make no new order.
fn takes_new_code(f: &Function, trace: &Trace) -> bool {
    visits(f, trace, ".merge") > visits(f, trace, ".fallback")
}

/// How often a run passes the new blocks of one kind.
fn visits(f: &Function, trace: &Trace, hint: &str) -> usize {
    let names = trace.steps.iter().map(|step| f.block_name(step.block));
    let own = names.filter_map(|name| name.strip_prefix("scop"));
    own.filter(|rest| rest.trim_start_matches('_').starts_with(hint)).count()
}

fn addresses(trace: &Trace) -> impl Iterator<Item = u64> {
    trace.touches.iter().map(|touch| touch.address).filter(|&address| !is_local(address))
}

/// A load in front of the new loops could fault, unless the original touches those bytes too or the IR
/// says that they can be read.
fn reads_no_more(f: &Function, old: &Run, new: &Trace) -> Verdict {
    let bytes = |touch: &Touch| touch.address..touch.address + touch.bytes;
    let mut known: FxHashSet<_> = old.trace.touches.iter().flat_map(bytes).collect();
    for (&argument, datum) in f.arguments().iter().zip(&old.input.arguments) {
        let start = datum.bits.unwrap_or(0) as u64;
        known.extend((0..f.dereferenceable_bytes(argument)).map(|at| start.wrapping_add(at)));
    }
    let stray = new.touches.iter().flat_map(bytes).find(|at| !is_local(*at) && !known.contains(at));
    require!(stray.is_none(), "rewrite-stray", "only the new function touches {stray:x?}");
    Ok(())
}

fn refines(old: &Trace, new: &Trace) -> Verdict {
    fn keeps<T: PartialEq>(old: Option<T>, new: Option<T>) -> bool {
        old.is_none() || old == new
    }
    require!(new.finished, "rewrite-endless", "the new function does not end");
    require!(new.heap.is_empty(), "rewrite-leak", "a temporary is not freed");
    let [before, after] = [old, new].map(|trace| trace.returned.and_then(|datum| datum.bits));
    require!(keeps(before, after), "rewrite-result", "it returns {after:?}, not {before:?}");
    for address in old.memory.written().chain(new.memory.written()).filter(|&at| !is_local(at)) {
        let [before, after] = [old, new].map(|trace| trace.memory.byte(address));
        require!(
            keeps(before, after),
            "rewrite-memory",
            "{address:#x} holds {after:?}, not {before:?}"
        );
    }
    let mut operands = old.calls.iter().flatten().zip(new.calls.iter().flatten());
    let same = old.calls.len() == new.calls.len() && operands.all(|(&a, &b)| keeps(a, b));
    require!(same, "rewrite-calls", "it makes other calls");
    Ok(())
}
