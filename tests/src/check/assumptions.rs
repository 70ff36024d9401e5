//! Whether a visit keeps what its region assumes of memory and of checks. Of one that does not,
//! nothing is promised.

use rustc_hash::{FxHashMap, FxHashSet};
use scop::ir::{Function, Value};
use scop::{Access, AccessKind, Scop};

use super::Visit;
use crate::run::{Touch, Trace};

/// The kind of assumption that a visit breaks, if any.
pub(super) fn broken(
    f: &Function,
    scop: &Scop,
    trace: &Trace,
    visit: &Visit,
) -> Option<&'static str> {
    if fails_a_check(f, scop, trace, visit) {
        return Some("a check on data");
    }
    let steps = &trace.steps[visit.steps()];
    let touches = &trace.touches[steps[0].touches.start..steps[steps.len() - 1].touches.end];
    let through = |base| touches.iter().filter(move |touch| may_go_through(scop, touch, base));
    for &[touched, written] in scop.assumed_apart() {
        let array = scop.arrays().iter().find(|array| array.base() == written);
        let tables = std::iter::successors(array, |array| Some(&scop.arrays()[array.table()?]));
        let levels = tables.skip(1).count();
        // Each byte that is written, with the rows through which it is.
        let mut rows = FxHashMap::<u64, FxHashSet<_>>::default();
        for touch in through(written).filter(|touch| touch.kind == AccessKind::Write) {
            for byte in touch.address..touch.address + touch.bytes {
                rows.entry(byte).or_default().insert(row(trace, touch, levels));
            }
        }
        let is_foreign = |touch: &Touch| {
            let mut writers = (touch.address..touch.address + touch.bytes)
                .filter_map(|byte| rows.get(&byte))
                .flatten();
            writers.any(|other| touched != written || *other != row(trace, touch, levels))
        };
        if through(touched).any(is_foreign) {
            return Some(if touched == written { "rows apart" } else { "arrays apart" });
        }
    }
    None
}

/// Whether control leaves its loop at a check that is assumed to pass.
fn fails_a_check(f: &Function, scop: &Scop, trace: &Trace, visit: &Visit) -> bool {
    let loops = |block| scop.statement(block).map_or(0, |statement| statement.loops().len());
    let leaves = |step: usize| {
        let (from, to) =
            (trace.steps[step].block, trace.steps.get(step + 1).map(|next| next.block));
        let may_leave = || f.successors(from).any(|to| loops(to) == 0);
        scop.assumed_checks().contains(&from) && to.map_or_else(may_leave, |to| loops(to) == 0)
    };
    visit.steps().any(leaves)
}

/// The addresses from which a touch's own was loaded, level by level. They name its row.
fn row(trace: &Trace, touch: &Touch, levels: usize) -> Vec<u64> {
    let table = |touch: &Touch| touch.origin.map(|origin| trace.touches[origin.touch]);
    std::iter::successors(table(touch), table).take(levels).map(|load| load.address).collect()
}

/// An access without an array may go through any base.
fn may_go_through(scop: &Scop, touch: &Touch, base: Value) -> bool {
    let mut own =
        cases(scop, touch.instruction).filter(|access| access.kind() == touch.kind).peekable();
    own.peek().is_none()
        || own.any(|access| access.array().is_none_or(|array| scop.arrays()[array].base() == base))
}

/// The accesses of an instruction, with the alternatives in place of one that has any.
pub(super) fn cases(scop: &Scop, instruction: Value) -> impl Iterator<Item = &Access> {
    let all = scop.statements().iter().flat_map(scop::Statement::accesses);
    all.filter(move |access| access.instruction() == instruction).flat_map(|access| {
        if access.alternatives().is_empty() {
            std::slice::from_ref(access)
        } else {
            access.alternatives()
        }
    })
}
