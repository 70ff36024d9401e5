//! The alias oracle: whether two addresses can point into the same object.

use crate::ir::{CastOp, Function, Op, Value};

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
