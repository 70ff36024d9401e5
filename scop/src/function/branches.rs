//! The conditions of branches: which of them guard a block, and what each is made of.

use super::FunctionInfo;
use crate::ir::{BinaryOp, Block, Function, Op, Terminator, Value};

/// Only this many of the nearest branches count as a block's guards.
const MAX_GUARDS: usize = 16;
/// And only among this many blocks, so that a long function with many regions takes linear time.
const MAX_DOMINATORS: usize = 1024;
/// A condition is split into at most this many parts.
const MAX_CONJUNCTS: usize = 8;

impl FunctionInfo<'_> {
    /// The conditions of the edges that dominate `node`, nearest first, and the value that each
    /// has.
    pub fn guards(&self, node: Block) -> Vec<(Value, bool)> {
        let f = self.function;
        let above = std::iter::successors(Some(node), |&block| f.cfg().immediate_dominator(block));
        let guard = |block| match self.entering_edges(block)[..] {
            [edge] => match *f.terminator(edge.source()) {
                Terminator::Branch(condition, _) => Some((condition, edge.position() == 0)),
                _ => None,
            },
            _ => None,
        };
        above.take(MAX_DOMINATORS).filter_map(guard).take(MAX_GUARDS).collect()
    }
}

/// Conditions, each with the value that it must have, that together make `value` be `wanted`. For
/// `a && !b` to be true, they are `(a, true)` and `(b, false)`.
pub(crate) fn conjuncts(f: &Function, value: Value, wanted: bool) -> Vec<(Value, bool)> {
    let truth = |value| f.constant(value).map(|number| number != 0);
    let (mut parts, mut work) = (Vec::new(), vec![(value, wanted)]);
    for fuel in (0..4 * MAX_CONJUNCTS).rev() {
        let Some((value, wanted)) = work.pop() else { break };
        match *f.op(value) {
            _ if fuel == 0 || parts.len() + work.len() >= MAX_CONJUNCTS => {
                parts.push((value, wanted))
            }
            Op::Binary(BinaryOp::And, _, a, b) if wanted => work.extend([(b, true), (a, true)]),
            Op::Binary(BinaryOp::Or, _, a, b) if !wanted => work.extend([(b, false), (a, false)]),
            Op::Binary(BinaryOp::Xor, _, a, b) if truth(b) == Some(true) => work.push((a, !wanted)),
            Op::Select(c, yes, no) if truth(no) == Some(!wanted) => {
                work.extend([(yes, wanted), (c, true)])
            }
            Op::Select(c, yes, no) if truth(yes) == Some(!wanted) => {
                work.extend([(no, wanted), (c, false)])
            }
            _ => parts.push((value, wanted)),
        }
    }
    parts.extend(work.into_iter().rev());
    parts
}
