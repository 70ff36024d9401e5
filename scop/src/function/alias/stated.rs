//! What types and alias scopes say of two instructions.

use super::Apart;
use crate::ir::{AliasScope, Function, Value};

/// Whether their types have one root, and neither is an ancestor of the other.
pub(super) fn types_differ(f: &Function, a: Value, b: Value) -> bool {
    let (a, b) = (f.access_facts(a).type_path(), f.access_facts(b).type_path());
    a.iter().zip(b).position(|(x, y)| x != y).is_some_and(|depth| depth > 0)
}

/// The most that any domain of scopes says.
pub(super) fn by_scopes(f: &Function, a: Value, b: Value) -> Apart {
    let mut best = Apart::Unknown;
    for (member, other) in [(a, b), (b, a)] {
        let (scopes, excluded) =
            (f.access_facts(member).scopes(), f.access_facts(other).apart_from());
        for domain in scopes.iter().filter(|own| excluded.contains(own)).map(|own| own.domain()) {
            let own = || scopes.iter().copied().filter(move |own| own.domain() == domain);
            if own().all(|scope| excluded.contains(&scope)) {
                let lifetimes = own().map(|scope| lifetime(f, scope, [a, b]));
                best = longer(f, best, lifetimes.reduce(both).unwrap_or(Apart::Unknown));
            }
        }
    }
    best
}

/// For how long a scope sets two accesses apart. One that can run before the declaration may
/// belong to the scope's previous life.
fn lifetime(f: &Function, scope: AliasScope, accesses: [Value; 2]) -> Apart {
    match *f.scope_declarations(scope) {
        [] => Apart::Always,
        [at] if accesses.iter().all(|&access| dominates(f, at, access)) => {
            f.block_of(at).map_or(Apart::Unknown, Apart::Until)
        }
        _ => Apart::Unknown,
    }
}

fn dominates(f: &Function, a: Value, b: Value) -> bool {
    match f.block_of(a).zip(f.block_of(b)) {
        Some((x, y)) if x == y => f.instructions(x).iter().find(|&&v| v == a || v == b) == Some(&a),
        Some((x, y)) => f.cfg().dominates(x, y),
        None => false,
    }
}

/// For how long two scopes both last.
fn both(a: Apart, b: Apart) -> Apart {
    match (a, b) {
        (Apart::Always, other) | (other, Apart::Always) => other,
        _ if a == b => a,
        _ => Apart::Unknown,
    }
}

/// Either is true. Of two nested calls that were inlined, the outer declares its scopes first.
fn longer(f: &Function, a: Apart, b: Apart) -> Apart {
    match (a, b) {
        (Apart::Until(x), Apart::Until(y)) if f.cfg().dominates(x, y) => a,
        (Apart::Always, _) | (_, Apart::Unknown) => a,
        _ => b,
    }
}
