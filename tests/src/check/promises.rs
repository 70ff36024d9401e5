//! What LLVM's text promises and scop's IR does not keep: alignments, attributes and atomicity. A
//! rewrite must make no promise that fails where the original made none.

use std::collections::BTreeMap;

use scop::AccessKind;
use scop::ir::{Function, Value};

use super::{Failure, Verdict, require};
use crate::run::{Heap, Trace};

/// An address, and the value unless it is poison.
type Store = (u64, Option<u128>);

/// A function, and the text that it was read from.
pub struct Written<'a> {
    pub(super) f: &'a Function,
    lines: Vec<&'a str>,
}

impl<'a> Written<'a> {
    /// `text` is that of the whole module.
    pub fn new(f: &'a Function, text: &'a str) -> Self {
        Self { f, lines: text.lines().collect() }
    }

    pub(super) fn heap(&self) -> Heap {
        Heap::new(self.f, &self.lines)
    }

    fn line(&self, instruction: Value) -> &'a str {
        self.f.value_location(instruction).line().map_or("", |line| self.lines[line as usize - 1])
    }

    fn misaligned(&self, trace: &Trace) -> Option<&'a str> {
        trace.touches.iter().find_map(|touch| {
            let line = self.line(touch.instruction);
            let align = line.split(", align ").nth(1)?.split(',').next()?.parse().ok()?;
            (!touch.address.is_multiple_of(align)).then_some(line)
        })
    }

    /// A call that ran, and is undefined for some arguments. Functions whose declarations say so
    /// have `strict` in their names.
    fn demanding_call(&self, trace: &Trace) -> Option<&'a str> {
        let ran = trace.steps.iter().flat_map(|step| self.f.instructions(step.block));
        ran.map(|&instruction| self.line(instruction)).find(|line| {
            let demands =
                ["dereferenceable", "noundef", "@strict"].iter().any(|w| line.contains(w));
            demands && line.contains("call ")
        })
    }

    /// How often each address is loaded atomically, and what is stored where some store is atomic.
    fn atomics(&self, trace: &Trace) -> (BTreeMap<u64, usize>, Vec<Store>) {
        let atomic = trace.touches.iter().filter(|t| self.line(t.instruction).contains(" atomic "));
        let mut loads = BTreeMap::new();
        for touch in atomic.clone().filter(|touch| touch.kind == AccessKind::Read) {
            *loads.entry(touch.address).or_default() += 1;
        }
        let written: Vec<_> = atomic.filter(|touch| touch.kind == AccessKind::Write).collect();
        let shares = |store: &&(u64, _)| written.iter().any(|touch| touch.address == store.0);
        let mut stores: Vec<_> = trace.stores.iter().filter(shares).copied().collect();
        stores.sort_by_key(|store| store.0);
        (loads, stores)
    }

    /// The calls of functions that are declared `noduplicate`.
    fn unique_calls(&self) -> usize {
        let declared = self.lines.iter().filter(|line| line.contains(" noduplicate"));
        let names: Vec<_> = declared.filter_map(|line| line.split(['@', '(']).nth(1)).collect();
        let calls = |line: &&&str| names.iter().any(|name| line.contains(&format!("@{name}(")));
        self.lines.iter().filter(|line| line.contains("call ")).filter(calls).count()
    }
}

pub(super) fn no_duplicate(old: &Written, new: &Written) -> Verdict {
    require!(new.unique_calls() <= old.unique_calls(), "rewrite-duplicate", "a call is duplicated");
    Ok(())
}

/// Holds a run of the new function against that of the old one.
pub(super) fn compare([old, new]: [&Written; 2], [before, after]: [&Trace; 2]) -> Verdict {
    if old.misaligned(before).is_some() {
        return Ok(());
    }
    if let Some(line) = new.misaligned(after) {
        return Err(Failure::new("rewrite-alignment", line));
    }
    if let (None, Some(line)) = (old.demanding_call(before), new.demanding_call(after)) {
        return Err(Failure::new("rewrite-attribute", line));
    }
    let ((old_loads, old_stores), (loads, stores)) = (old.atomics(before), new.atomics(after));
    for (address, count) in loads {
        let allowed = old_loads.get(&address).is_some_and(|&old| count <= old);
        require!(allowed, "rewrite-atomic", "{address:#x} is loaded {count} times");
    }
    let keeps =
        |(old, new): (&Store, &Store)| old.0 == new.0 && (old.1.is_none() || old.1 == new.1);
    let same = old_stores.len() == stores.len() && old_stores.iter().zip(&stores).all(keeps);
    require!(same, "rewrite-atomic", "it stores {stores:x?}, not {old_stores:x?}");
    Ok(())
}
