//! The objects that an address may point into, as in LLVM's BasicAA.

use smallvec::SmallVec;

use crate::ir::{CastOp, Function, Op, Value};

/// An address that comes through more phis, selects and casts than this may point anywhere.
const MAX_STEPS: usize = 32;

/// A constant up to this that stands in for an allocation is null or, as in an empty `Vec`, an
/// alignment. Nothing is accessed through it.
const MAX_DANGLING: i128 = 4096;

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
pub(crate) fn may_alias(f: &Function, a: Value, b: Value) -> bool {
    Objects::of(f, a).may_share(f, &Objects::of(f, b))
}

/// Whether an address looks like `&errno`: a global of such a name, or what a call makes of that or
/// of nothing, as `llvm.threadlocal.address` and `__errno_location` do.
pub(crate) fn names_errno(f: &Function, address: Value) -> bool {
    let is_named = |x: &Value| *f.op(*x) == Op::Global && f.value_name(*x).contains("errno");
    Objects::of(f, address).0.iter().flatten().any(|object| match f.op(*object) {
        Op::Opaque(_, operands) => operands.iter().all(is_named),
        _ => is_named(object),
    })
}

/// Where an address comes from, behind all offsets, phis and selects. `None` is anywhere.
pub(super) struct Objects(Option<SmallVec<[Value; 2]>>);

impl Objects {
    pub fn of(f: &Function, address: Value) -> Self {
        let mut seen = SmallVec::<[Value; 8]>::from_slice(&[underlying_object(f, address)]);
        let (mut found, mut next) = (SmallVec::<[Value; 2]>::new(), 0);
        while let Some(&value) = seen.get(next) {
            next += 1;
            match f.derived_from(value).filter(|_| !f.is_local_object(value)) {
                _ if *f.op(value) == Op::Undefined => {}
                None => found.push(value),
                Some(sources) => {
                    for source in sources.into_iter().map(|source| underlying_object(f, source)) {
                        if seen.len() == MAX_STEPS {
                            return Self(None);
                        }
                        seen.extend((!seen.contains(&source)).then_some(source));
                    }
                }
            }
        }
        if found.iter().any(|&object| f.is_local_object(object)) {
            found.retain(|x| f.constant(*x).is_none_or(|at| !(0..=MAX_DANGLING).contains(&at)));
        }
        Self((!found.is_empty()).then_some(found))
    }

    /// Whether they are known, and `holds` of each.
    pub fn all(&self, holds: impl Fn(Value) -> bool) -> bool {
        self.0.as_ref().is_some_and(|objects| objects.iter().copied().all(holds))
    }

    pub fn may_share(&self, f: &Function, other: &Self) -> bool {
        !self.all(|a| other.all(|b| a != b && (excludes(f, a, b) || excludes(f, b, a))))
    }

    /// Whether a call may reach them other than through its operands, or a call that is given one
    /// of them may keep it.
    pub fn may_be_reached_by(&self, f: &Function, call: Value) -> bool {
        !self.all(|object| f.is_local_object(object) && !f.is_captured_by(object, call))
    }
}

/// Whether `other` cannot point into `object`, which is another value.
fn excludes(f: &Function, object: Value, other: Value) -> bool {
    if !f.is_local_object(object) {
        return *f.op(object) == Op::Global && *f.op(other) == Op::Global;
    }
    match f.op(other) {
        Op::Global | Op::Argument(_) => true,
        // What is loaded or returned is based on the object only if that was captured before.
        _ => f.is_local_object(other) || !f.is_captured_by(object, other),
    }
}
