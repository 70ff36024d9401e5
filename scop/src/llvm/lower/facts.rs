//! From the metadata of memory accesses to the builder's facts.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Lowering;
use crate::ir::{AccessFacts, AliasScope, Effects, Value};
use crate::llvm::aliasing::members;

/// The nodes that are attached to one instruction.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Attached {
    tbaa: Option<u32>,
    scopes: Option<u32>,
    noalias: Option<u32>,
    invariant: bool,
    only_sets_errno: bool,
}

impl Attached {
    /// Keeps an attachment if it is one of these.
    pub fn note(&mut self, kind: &str, node: Option<u32>) {
        match kind {
            "!tbaa" => self.tbaa = node,
            "!alias.scope" => self.scopes = node,
            "!noalias" => self.noalias = node,
            "!invariant.load" => self.invariant = true,
            _ => {}
        }
    }
}

/// What a function's text has said so far. It is stated at the end, when all declarations are known.
#[derive(Default)]
pub(super) struct Facts {
    accesses: Vec<(Value, Attached)>,
    declarations: Vec<(Value, u32)>,
    /// The last argument of type `metadata`.
    pub last_argument: Option<u32>,
    /// The list of scopes that the instruction which is being read declares.
    pub declaring: Option<u32>,
    /// Whether that instruction touches no memory but `errno`.
    pub only_sets_errno: bool,
}

impl Lowering<'_, '_> {
    pub(super) fn note_facts(&mut self, value: Value, effects: Effects, mut attached: Attached) {
        if let Some(list) = self.facts.declaring.take() {
            self.facts.declarations.push((value, list));
        }
        attached.only_sets_errno = std::mem::take(&mut self.facts.only_sets_errno);
        // The oracle has no use for the facts of what may synchronise.
        if attached != Attached::default() && !effects.contains(Effects::ORDERED) {
            self.facts.accesses.push((value, attached));
        }
    }

    pub(super) fn state_facts(&mut self) {
        let (aliasing, metadata) = (&mut self.outline.aliasing, &self.outline.metadata);
        let Facts { accesses, declarations, .. } = &self.facts;
        // Rust has long `!noalias` lists, mostly of scopes that no access belongs to.
        let lists = accesses.iter().filter_map(|access| aliasing.list(metadata, access.1.scopes?));
        let mut used = FxHashMap::default();
        lists.for_each(|list| used.extend(list.iter().map(|&scope| (scope.id(), scope))));
        let mut known_lists = FxHashMap::<u32, Arc<[AliasScope]>>::default();
        let mut used_of = |list: u32| {
            let read = || members(metadata, list).filter_map(|id| used.get(&id).copied()).collect();
            (!used.is_empty()).then(|| known_lists.entry(list).or_insert_with(read).clone())
        };
        let mut declared = FxHashSet::default();
        for &(at, list) in declarations {
            for &scope in used_of(list).as_deref().unwrap_or_default() {
                self.builder.declare_scope(scope, at);
                declared.insert(scope);
            }
        }
        for &(access, attached) in accesses {
            let mut facts = AccessFacts::default().with_invariant(attached.invariant);
            if attached.only_sets_errno {
                if let Some(path) = aliasing.errno_path(metadata, attached.tbaa) {
                    facts = facts.with_type(path);
                }
            } else if let Some(tag) = attached.tbaa.and_then(|id| aliasing.tag(metadata, id)) {
                facts =
                    facts.with_type(tag.path).with_invariant(attached.invariant || tag.immutable);
            }
            if let Some(scopes) = attached.noalias.and_then(&mut used_of) {
                facts = facts.with_apart_from(scopes);
            }
            if let Some(mut scopes) = attached.scopes.and_then(|id| aliasing.list(metadata, id)) {
                // Without one of its scopes, a domain would say more than it did.
                let is_lost = |s: &AliasScope| aliasing.is_short_lived(*s) && !declared.contains(s);
                while let Some(lost) = scopes.iter().copied().find(is_lost) {
                    scopes =
                        scopes.iter().copied().filter(|s| s.domain() != lost.domain()).collect();
                }
                facts = facts.with_scopes(scopes);
            }
            self.builder.set_access_facts(access, facts);
        }
    }
}
