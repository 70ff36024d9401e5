//! A row's address that is loaded again after each store, and passed on by phis.
//!
//! A store of a byte may change anything, so in `for (j...) g[i][j] ^= 1` an optimiser loads `g[i]`
//! both before the loop and at its end. As long as the table is not written, all are one row.

use crate::function::{FunctionInfo, Invariance, is_plain_load, is_same_operation};
use crate::ir::{Function, Op, Value};

/// So many phis and loads may stand for one row.
const MAX_VALUES: usize = 16;
/// Their addresses are compared through so many levels of operands.
const MAX_DEPTH: usize = 6;

/// The load of which `root` is the result, or a repeat within the same loop.
pub(super) fn first_load(
    info: &FunctionInfo<'_>,
    invariance: Invariance<'_>,
    root: Value,
) -> Option<Value> {
    let f = info.function;
    let (mut values, mut next) = (vec![root], 0);
    while let Some(&value) = values.get(next) {
        next += 1;
        if !(matches!(f.op(value), Op::Param(_)) || is_plain_load(f, value)) || next > MAX_VALUES {
            return None;
        }
        for (_, input) in f.incoming(value) {
            values.extend(Some(input).filter(|input| !values.contains(input)));
        }
    }
    // What the addresses share dominates the first load, so it has not changed since that ran.
    let is_first = |&first: &Value| {
        let is_repeat = |&other: &Value| {
            let blocks = f.block_of(first).zip(f.block_of(other));
            let in_its_loop =
                |a, b| invariance.scope_of(a).is_some_and(|own| info.forest.contains(own, b));
            blocks.is_some_and(|(a, b)| a != b && f.cfg().dominates(a, b) && in_its_loop(a, b))
                && (!is_plain_load(f, other)
                    || has_same_operands(f, invariance, [first, other], MAX_DEPTH))
        };
        is_plain_load(f, first) && values.iter().filter(|&&other| other != first).all(is_repeat)
    };
    values.iter().copied().find(is_first)
}

/// Whether two instructions do the same to the same values, or to the same arithmetic on those.
fn has_same_operands(
    f: &Function,
    invariance: Invariance<'_>,
    [a, b]: [Value; 2],
    depth: usize,
) -> bool {
    let leader = |value| std::iter::successors(Some(value), |&own| invariance.leader(own)).last();
    let is_same = |(x, y)| {
        leader(x) == leader(y)
            || (f.ty(x) == f.ty(y) && f.constant(x).is_some() && f.constant(x) == f.constant(y))
            || (depth > 0
                && !matches!(f.op(x), Op::Load { .. })
                && has_same_operands(f, invariance, [x, y], depth - 1))
    };
    f.ty(a) == f.ty(b)
        && is_same_operation(f.op(a), f.op(b))
        && f.op(a).operands().zip(f.op(b).operands()).all(is_same)
}
