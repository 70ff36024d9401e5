//! Whether a run keeps what the IR says about aliasing. One that does not is undefined.

use rustc_hash::FxHashMap;
use scop::AccessKind;
use scop::ir::{AccessFacts, AliasScope, Effects, Function, Value};

use super::{OBJECT_SPACING, Touch, Trace, errno};

/// An instruction, and whether it writes.
type Access = (Value, bool);

/// False if two accesses that are said to be apart met, or something constant was written.
pub(super) fn hold(f: &Function, trace: &Trace) -> bool {
    let is_near =
        |touch: &Touch, object: u64| touch.address.abs_diff(object) <= OBJECT_SPACING / 16;
    let constants = f.values().filter(|&value| f.is_read_only(value));
    let mut constants = constants.map(|value| trace.values[value.index()].object);
    let writes = || trace.touches.iter().filter(|touch| touch.kind == AccessKind::Write);
    let leaves_errno = |touch: &Touch| {
        let own = errno::address()..errno::address() + errno::BYTES;
        is_near(touch, own.start)
            && (touch.address < own.start || touch.address + touch.bytes > own.end)
    };
    !constants.any(|object| writes().any(|touch| is_near(touch, object)))
        && !trace.touches.iter().any(leaves_errno)
        && (f.values().all(|value| *f.access_facts(value) == AccessFacts::default())
            || pairs_hold(f, trace))
}

fn pairs_hold(f: &Function, trace: &Trace) -> bool {
    // When each instruction last ran, and when each access last touched each byte.
    let mut last_runs = vec![0; f.values().len()];
    let mut history = FxHashMap::<u64, FxHashMap<Access, usize>>::default();
    let executions = trace.steps.iter().flat_map(|step| {
        f.instructions(step.block)
            .iter()
            .map(|&value| (value, &trace.touches[step.touches.clone()]))
    });
    for ((instruction, touches), now) in executions.zip(1..) {
        last_runs[instruction.index()] = now;
        for touch in touches.iter().filter(|touch| touch.instruction == instruction) {
            let access = (instruction, touch.kind == AccessKind::Write);
            for byte in touch.address..touch.address + touch.bytes {
                let earlier = history.entry(byte).or_default();
                let breaks = |(&other, &then): (&Access, &usize)| {
                    let lasts = |scope| {
                        f.scope_declarations(scope).iter().all(|at| last_runs[at.index()] < then)
                    };
                    (access.1 || other.1)
                        && (shuns(f, access, other, &lasts) || shuns(f, other, access, &lasts))
                };
                if earlier.iter().any(breaks) {
                    return false;
                }
                earlier.insert(access, now);
            }
        }
    }
    true
}

/// Whether `own` says that it does not meet `other`, by the scopes that have lasted between them.
fn shuns(f: &Function, own: Access, other: Access, lasts: &dyn Fn(AliasScope) -> bool) -> bool {
    let is_ordered = |access: Access| f.op(access.0).effects().contains(Effects::ORDERED);
    let (mine, theirs) = (f.access_facts(own.0), f.access_facts(other.0));
    let (a, b) = (mine.type_path(), theirs.type_path());
    let by_type = a.first() == b.first() && !a.starts_with(b) && !b.starts_with(a);
    let by_scope = theirs.scopes().iter().any(|some| {
        let mut domain = theirs.scopes().iter().filter(|scope| scope.domain() == some.domain());
        domain.all(|&scope| mine.apart_from().contains(&scope) && lasts(scope))
    });
    !is_ordered(own)
        && ((mine.is_invariant() && !own.1) || (!is_ordered(other) && (by_type || by_scope)))
}
