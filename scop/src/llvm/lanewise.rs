//! The operations that have a form for vectors, which gives each lane the bits of the scalar one.

use crate::ir::Work;

/// Intrinsics that are overloaded on one type, which is that of their result.
const SIMPLE: &str = "abs bswap ceil copysign ctlz ctpop cttz fabs floor fshl fshr \
    maximum maxnum minimum minnum nearbyint rint roundeven smax smin trunc umax umin";

/// `None` for an opcode that is never opaque, or that is a call.
pub(super) fn work_of_opcode(opcode: &str) -> Option<Work> {
    match opcode {
        "fdiv" => Some(Work::Division),
        "fneg" | "fcmp" | "bitcast" | "fptrunc" | "fpext" | "fptoui" | "fptosi" | "uitofp"
        | "sitofp" => Some(Work::Simple),
        _ => None,
    }
}

/// The work of `llvm.<name>`; `None` if it is not known to have such a form.
pub(super) fn work_of_intrinsic(name: &str) -> Option<Work> {
    match name.rsplit_once('.')?.0 {
        "sqrt" => Some(Work::Division),
        "sadd.sat" | "uadd.sat" | "ssub.sat" | "usub.sat" => Some(Work::Simple),
        family => SIMPLE.split_whitespace().any(|known| known == family).then_some(Work::Simple),
    }
}
