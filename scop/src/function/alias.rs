//! The alias oracle: whether two addresses can point into the same object.

use crate::ir::{CastOp, Effects, Function, Op, Value};

/// The address that `address` is an offset of, as far as offsets and copies show: `a` for
/// `&a[i][j]`. It stops at phis, selects, loads and calls.
pub(crate) fn underlying_object(f: &Function, mut address: Value) -> Value {
    loop {
        match *f.op(address) {
            Op::Offset { base, .. } => address = base,
            Op::Cast(CastOp::Reinterpret, _, x) if f.ty(x) == f.ty(address) => address = x,
            _ => return address,
        }
    }
}

/// Whether the IR leaves it open that `a` and `b` point into one object which is written.
///
/// Only objects that can be told apart count: an address that was loaded, chosen or returned by a
/// call may have been derived from any other, even from an unaliased one.
pub(crate) fn may_alias(f: &Function, a: Value, b: Value) -> bool {
    let (a, b) = (underlying_object(f, a), underlying_object(f, b));
    a == b
        || match (Object::of(f, a), Object::of(f, b)) {
            (Object::Unknown, _) | (_, Object::Unknown) => true,
            (Object::Private, _) | (_, Object::Private) => false,
            (Object::Global, Object::Global) => false,
            (Object::Argument, _) | (_, Object::Argument) => true,
        }
}

/// Whether the instructions `a` and `b` may touch one byte that one of them writes, in any two of
/// their executions during one call of `f`.
#[allow(dead_code)]
pub(crate) fn may_conflict(f: &Function, a: Value, b: Value) -> bool {
    let (left, right) = (touched(f, a), touched(f, b));
    left.iter().any(|&(x, x_writes)| {
        (right.iter()).any(|&(y, y_writes)| {
            (x_writes || y_writes) && x.zip(y).is_none_or(|(x, y)| may_alias(f, x, y))
        })
    })
}

/// Each address that an instruction goes through, or `None` for any, and whether it writes there.
fn touched(f: &Function, instruction: Value) -> Vec<(Option<Value>, bool)> {
    match *f.op(instruction) {
        Op::Load { address, ordered: false, .. } => vec![(Some(address), false)],
        Op::Store { address, ordered: false, .. } | Op::MemSet { address, .. } => {
            vec![(Some(address), true)]
        }
        Op::MemCopy { to, from, .. } => vec![(Some(to), true), (Some(from), false)],
        ref op if op.effects().contains(Effects::WRITES_ARGUMENTS) => vec![(None, true)],
        ref op if op.effects().contains(Effects::READS_ARGUMENTS) => vec![(None, false)],
        _ => Vec::new(),
    }
}

/// What the IR says of an underlying object.
#[derive(Clone, Copy)]
enum Object {
    /// A stack slot or a `restrict` pointer: no other argument or global reaches its memory.
    Private,
    Global,
    /// An ordinary argument, which may point to a global or to where another argument does.
    Argument,
    Unknown,
}

impl Object {
    fn of(f: &Function, object: Value) -> Self {
        match f.op(object) {
            _ if f.is_unaliased(object) => Self::Private,
            Op::Alloca => Self::Private,
            Op::Global => Self::Global,
            Op::Argument(_) => Self::Argument,
            _ => Self::Unknown,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::may_alias;
    use crate::ir::{Builder, Op, Type};

    #[test]
    fn only_identified_objects_are_apart() {
        let (mut b, ptr) = (Builder::new("f"), Type::Ptr(64));
        let [p, q, restrict] = ["p", "q", "restrict"].map(|name| b.argument(name, ptr));
        b.set_unaliased(restrict);
        let [g, h] = ["g", "h"].map(|name| b.global(name, ptr));
        let (entry, one) = (b.block("entry"), b.int(64, 1));
        let (slot, loaded) = (b.push(entry, ptr, Op::Alloca), b.load(entry, ptr, p, 8));
        let element = b.offset(entry, restrict, one, 4);
        b.ret(entry, None);
        let f = b.finish().unwrap();
        let apart = [(g, h), (slot, p), (slot, g), (restrict, g), (element, p), (element, slot)];
        let not_apart = [(p, q), (p, g), (element, restrict), (loaded, restrict), (loaded, slot)];
        for (pairs, expected) in [(&apart[..], false), (&not_apart[..], true)] {
            for &(a, b) in pairs {
                assert_eq!(
                    [may_alias(&f, a, b), may_alias(&f, b, a)],
                    [expected; 2],
                    "{a:?} {b:?}"
                );
            }
        }
    }
}
