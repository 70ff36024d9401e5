//! Sees without a walk that data ends a loop, so that no effort is spent on counting it.

use rustc_hash::FxHashSet;

use crate::function::{FunctionInfo, Invariance};
use crate::ir::{Block, Effects, Op, Terminator, Value};
use crate::rejection::{Cause, Reason};

/// So many of the values that one condition is computed from are looked at.
const MAX_VALUES: usize = 32;

/// A load or a call, not invariant in the nest at `header`, from which the condition of an exit is
/// computed without a phi. A check that panics counts only if `checks_are_exits`.
pub(in crate::model) fn data_exit(
    info: &FunctionInfo<'_>,
    invariance: Invariance<'_>,
    header: Block,
    checks_are_exits: bool,
) -> Option<Cause> {
    let f = info.function;
    let exits = info.forest.exits(f, header).into_iter().map(|exit| exit.source());
    let mut exits =
        exits.filter(|&own| checks_are_exits || info.panic_check(header, own).is_none());
    exits.find_map(|block| match *f.terminator(block) {
        Terminator::Branch(condition, _) => data_in(info, invariance, condition),
        _ => None,
    })
}

fn data_in(info: &FunctionInfo<'_>, invariance: Invariance<'_>, condition: Value) -> Option<Cause> {
    let (mut seen, mut work) = (FxHashSet::default(), vec![condition]);
    while let Some(value) = work.pop().filter(|_| seen.len() < MAX_VALUES) {
        if invariance.is_invariant(value) || !seen.insert(value) {
            continue;
        }
        match info.function.op(value) {
            Op::Load { .. } => return Some(Reason::DataDependent.at(value)),
            op if !Effects::TRAPS.contains(op.effects()) => {
                return Some(Reason::OpaqueValue.at(value));
            }
            op => work.extend(op.operands()),
        }
    }
    None
}
