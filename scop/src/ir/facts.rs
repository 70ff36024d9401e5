//! What a front end knows of the memory that an instruction touches.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Builder, Function, Value};

/// A set of accesses that others can be declared apart from, as in LLVM's `!alias.scope`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AliasScope {
    domain: u32,
    id: u32,
}

impl AliasScope {
    /// The front end chooses both numbers. Each domain is an argument of its own: one for each
    /// inlined call, say, with a scope for each `restrict` argument.
    pub fn new(domain: u32, id: u32) -> Self {
        Self { domain, id }
    }

    /// Its domain.
    pub fn domain(self) -> u32 {
        self.domain
    }

    /// Its number within the domain.
    pub fn id(self) -> u32 {
        self.id
    }
}

/// Promises about the bytes that one load, store, fill, copy or call touches. A run is undefined
/// if two instructions that they set apart touch one byte, and one of the two writes it.
///
/// ```
/// use scop::ir::{AccessFacts, Builder, Type};
///
/// // In C, `*out = 0.0` cannot change the int `*len`.
/// let (int, double) = ([0, 1], [0, 2]);
/// let mut b = Builder::new("f");
/// let [len, out] = ["len", "out"].map(|name| b.argument(name, Type::Ptr(64)));
/// let (entry, zero) = (b.block("entry"), b.int(64, 0));
/// let (load, store) = (b.load(entry, Type::Int(32), len, 4), b.store(entry, out, zero, 8));
/// b.set_access_facts(load, AccessFacts::default().with_type(int));
/// b.set_access_facts(store, AccessFacts::default().with_type(double));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AccessFacts {
    type_path: Option<Arc<[u32]>>,
    scopes: Option<Arc<[AliasScope]>>,
    apart_from: Option<Arc<[AliasScope]>>,
    invariant: bool,
}

impl AccessFacts {
    /// Gives its type as a path down a tree of types, from the number of the root: LLVM's `!tbaa`.
    /// Two accesses are apart if their paths have one root and neither starts with the other. So
    /// `[0, 1]` is apart from `[0, 2]`, but not from `[0]`, `[0, 1, 7]` or `[3, 2]`.
    #[must_use]
    pub fn with_type(self, path: impl Into<Arc<[u32]>>) -> Self {
        Self { type_path: Some(path.into()), ..self }
    }

    /// Gives the scopes that it belongs to: LLVM's `!alias.scope`.
    #[must_use]
    pub fn with_scopes(self, scopes: impl Into<Arc<[AliasScope]>>) -> Self {
        Self { scopes: Some(scopes.into()), ..self }
    }

    /// Sets it apart from each access that, in some domain, belongs to some of these scopes and to
    /// no other: LLVM's `!noalias`. [`Builder::declare_scope`] limits for how long.
    #[must_use]
    pub fn with_apart_from(self, scopes: impl Into<Arc<[AliasScope]>>) -> Self {
        Self { apart_from: Some(scopes.into()), ..self }
    }

    /// Says that nothing changes what it reads while the function runs: LLVM's `!invariant.load`.
    #[must_use]
    pub fn with_invariant(self, invariant: bool) -> Self {
        Self { invariant, ..self }
    }

    /// What [`with_type`](Self::with_type) gave, or nothing.
    pub fn type_path(&self) -> &[u32] {
        self.type_path.as_deref().unwrap_or_default()
    }

    /// What [`with_scopes`](Self::with_scopes) gave, or nothing.
    pub fn scopes(&self) -> &[AliasScope] {
        self.scopes.as_deref().unwrap_or_default()
    }

    /// What [`with_apart_from`](Self::with_apart_from) gave, or nothing.
    pub fn apart_from(&self) -> &[AliasScope] {
        self.apart_from.as_deref().unwrap_or_default()
    }

    /// What [`with_invariant`](Self::with_invariant) gave.
    pub fn is_invariant(&self) -> bool {
        self.invariant
    }
}

/// What an instruction without effects asks of the processor. It decides what is
/// worth doing, and what a register tile may do on vectors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Work {
    /// As much as a call of `sin`, and no vector unit does it.
    #[default]
    Call,
    /// As much as an addition, in each lane of a vector: `fneg`, `sitofp`, `llvm.fabs`.
    Simple,
    /// It is part of its only user and must not be computed alone: the product in `llvm.fmuladd`.
    Fused,
    /// As much as a floating-point division or square root, in each lane of a vector.
    Division,
}

/// All that was stated for one function.
#[derive(Clone, Debug, Default)]
pub(super) struct Facts {
    accesses: FxHashMap<Value, AccessFacts>,
    read_only: FxHashSet<Value>,
    dereferenceable: FxHashMap<Value, u64>,
    declarations: FxHashMap<AliasScope, Vec<Value>>,
    work: FxHashMap<Value, Work>,
}

impl Builder {
    /// Promises something of the memory that an instruction touches, in place of earlier facts.
    pub fn set_access_facts(&mut self, access: Value, facts: AccessFacts) {
        self.facts(access).accesses.insert(access, facts);
    }

    /// Promises that what is read through this address, or an offset of it, does not change while
    /// the function runs: a `constant` global, or a `noalias readonly` argument.
    pub fn set_read_only(&mut self, address: Value) {
        self.facts(address).read_only.insert(address);
    }

    /// Promises that so many bytes from this address can be read where it is defined, and until a
    /// call frees them: LLVM's `dereferenceable`. A [plan](crate::codegen::Plan) can then load them
    /// where the old code does not.
    pub fn set_dereferenceable(&mut self, address: Value, bytes: u64) {
        self.facts(address).dereferenceable.insert(address, bytes);
    }

    /// Says that a scope starts anew each time the instruction `at` runs, as at LLVM's
    /// `llvm.experimental.noalias.scope.decl`. It then sets two accesses apart only if `at` does not
    /// run between them. A scope that is never declared lasts for the whole function.
    pub fn declare_scope(&mut self, scope: AliasScope, at: Value) {
        self.facts(at).declarations.entry(scope).or_default().push(at);
    }

    /// Says what an [`Op::Opaque`](super::Op::Opaque) costs, if that is less than a call, or that an
    /// instruction is [`Work::Fused`].
    pub fn set_work(&mut self, instruction: Value, work: Work) {
        self.facts(instruction).work.insert(instruction, work);
    }
}

impl Function {
    /// What [`Builder::set_access_facts`] gave for an instruction.
    pub fn access_facts(&self, access: Value) -> &AccessFacts {
        static NONE: AccessFacts =
            AccessFacts { type_path: None, scopes: None, apart_from: None, invariant: false };
        self.facts.accesses.get(&access).unwrap_or(&NONE)
    }

    /// Whether [`Builder::set_read_only`] was called on an address.
    pub fn is_read_only(&self, address: Value) -> bool {
        self.facts.read_only.contains(&address)
    }

    /// What [`Builder::set_dereferenceable`] gave for an address, or 0.
    pub fn dereferenceable_bytes(&self, address: Value) -> u64 {
        self.facts.dereferenceable.get(&address).copied().unwrap_or(0)
    }

    /// What [`Builder::set_work`] gave for an instruction.
    pub fn work(&self, instruction: Value) -> Work {
        self.facts.work.get(&instruction).copied().unwrap_or_default()
    }

    /// The instructions at which [`Builder::declare_scope`] made a scope start.
    pub fn scope_declarations(&self, scope: AliasScope) -> &[Value] {
        self.facts.declarations.get(&scope).map_or(&[], Vec::as_slice)
    }
}
