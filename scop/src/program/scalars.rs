//! How each value gets from its definition to its uses in the new code: Polly's scalar and PHI
//! accesses.
//!
//! A value that can be rematerialised is computed again where it is used. The members of a web share
//! one variable. Any other value that leaves its subregion has a variable, and so has each phi of a
//! subregion's head, for the value that is on its way in.

use rustc_hash::{FxHashMap, FxHashSet};

use super::original::Original;
use super::region::{Use, User};
use super::reload::{self, Reload};
use super::rematerialize::{Rematerializable, inputs};
use super::web::{self, Web};
use super::{Refusal, Variable, delicm};
use crate::ir::{Block, Value};

/// How much new code may spend to keep scalars from tying the loops to their order. Each level
/// includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Freedom {
    /// Functions of the counters are computed again, and all else is one variable each.
    Variables,
    /// Values travel through the memory that they come from or go to, and results that are functions
    /// of the counters are computed after the loops.
    DeLicm,
    /// A variable may become a temporary array, and a block several statements.
    Expansion,
}

#[derive(Debug)]
pub(crate) struct Scalars {
    pub available: Rematerializable,
    /// Web `i` has variable `i`. The reductions come first.
    pub webs: Vec<Web>,
    /// For a web that is mapped to memory instead, the store whose address it lives at.
    pub mapped: FxHashMap<usize, Value>,
    /// The phis that are loaded from memory instead.
    pub reloads: FxHashMap<Value, Reload>,
    pub variables: Vec<Variable>,
    /// The variable that carries a value to other statements.
    pub holders: FxHashMap<Value, usize>,
    /// The variable of each head's phi.
    pub incoming: FxHashMap<Value, usize>,
    /// The values that are computed where they stood.
    pub needed: FxHashSet<Value>,
    /// The live-outs, each with the variable that holds it in the end.
    pub results: Vec<(Value, usize)>,
    /// Those of them whose variable serves nothing else, and is written where they are defined.
    pub escapes: FxHashMap<Value, usize>,
    /// Those that are computed after the loops, from their block's last instance.
    pub finals: Vec<(Value, usize)>,
    /// Whether [`Freedom::DeLicm`] has changed anything.
    pub uses_delicm: bool,
}

impl Scalars {
    pub fn new(original: &Original, freedom: Freedom) -> Result<Self, Refusal> {
        let (region, in_memory) = (&original.region, freedom >= Freedom::DeLicm);
        let webs = webs(original, in_memory);
        let holders: FxHashMap<_, _> = (webs.iter().enumerate())
            .flat_map(|(at, web)| web.members.iter().map(move |&member| (member, at)))
            .collect();
        let unchanged = match in_memory {
            true => delicm::invariant_memory_loads(original),
            false => FxHashSet::default(),
        };
        let by_formula = |param| original.has_formula(param) && !holders.contains_key(&param);
        let available =
            Rematerializable::new(region, &by_formula, &|load| unchanged.contains(&load));
        let (mut mapped, mut reloads) = (FxHashMap::default(), FxHashMap::default());
        if in_memory {
            for (at, web) in webs.iter().enumerate() {
                mapped.extend(delicm::target(original, &available, web)?.map(|store| (at, store)));
            }
            let free = |param| !original.has_formula(param) && !holders.contains_key(&param);
            let taken: Vec<_> = mapped.values().copied().collect();
            reloads = reload::all(original, &available, &free, &taken);
        }
        let mut scalars = Self {
            available,
            variables: webs.iter().map(|web| phi_variable(original, web.root)).collect(),
            webs,
            uses_delicm: !(mapped.is_empty() && reloads.is_empty() && unchanged.is_empty()),
            mapped,
            reloads,
            holders,
            incoming: FxHashMap::default(),
            needed: FxHashSet::default(),
            results: Vec::new(),
            escapes: FxHashMap::default(),
            finals: Vec::new(),
        };
        let roots = scalars.roots(original, freedom);
        scalars.mark(original, roots)?;
        scalars.uses_delicm |= !scalars.finals.is_empty();
        Ok(scalars)
    }

    pub fn web_of(&self, value: Value) -> Option<&Web> {
        self.webs.get(*self.holders.get(&value)?)
    }

    /// Whether a phi comes from its formula.
    pub fn is_by_formula(&self, original: &Original, param: Value) -> bool {
        original.has_formula(param) && self.web_of(param).is_none()
    }

    /// Whether a variable has a value before the program, or must have one after it.
    pub fn outlives(&self, variable: usize) -> bool {
        self.variables[variable].initial || self.results.iter().any(|result| result.1 == variable)
    }

    /// What is needed for its own sake: effects, branches within subregions, and live-outs.
    fn roots(&mut self, original: &Original, freedom: Freedom) -> Vec<Value> {
        let (region, f) = (&original.region, original.region.f);
        let mut work = Vec::new();
        for &block in &original.blocks {
            let computes_finals = freedom >= Freedom::DeLicm && region.statement(block).is_exact();
            for value in region.defined(block) {
                work.extend(original.has_effect(value).then_some(value));
                if region.uses(value).iter().all(|&found| region.contains(region.user_block(found)))
                {
                    continue;
                }
                let variable = if computes_finals && self.available.contains(value) {
                    let variable = self.add_variable(value);
                    self.finals.push((value, variable));
                    variable
                } else if freedom == Freedom::Expansion && self.web_of(value).is_none() {
                    // Its holder can then be expanded, since nothing reads that after the loops.
                    let variable = self.add_variable(value);
                    self.escapes.insert(value, variable);
                    work.push(value);
                    variable
                } else {
                    work.push(value);
                    self.holder(value)
                };
                self.results.push((value, variable));
            }
            if f.successors(block).any(|next| original.subregions.is_inner(next)) {
                for &operand in f.terminator(block).operands() {
                    self.note_use(original, operand, block, &mut work);
                }
            }
        }
        work
    }

    /// Marks `work` as needed, with all that it is computed from.
    fn mark(&mut self, original: &Original, mut work: Vec<Value>) -> Result<(), Refusal> {
        let (region, f) = (&original.region, original.region.f);
        while let Some(value) = work.pop() {
            let Some(block) = original.region.home(value).filter(|_| self.needed.insert(value))
            else {
                continue;
            };
            if !region.is_param(value) || self.is_by_formula(original, value) {
                for input in inputs(region, value) {
                    self.note_use(original, input, block, &mut work);
                }
                continue;
            }
            if self.reloads.contains_key(&value) {
                continue;
            }
            let by_variable = original.subregions.is_head(block) && self.web_of(value).is_none();
            if by_variable {
                self.incoming.insert(value, self.variables.len());
                self.variables.push(phi_variable(original, value));
            }
            let mut passed = FxHashMap::default();
            for (edge, argument) in f.incoming(value) {
                let source = edge.source();
                // The variable is written before the branch, so both edges must agree.
                if !region.is_same(*passed.entry(source).or_insert(argument), argument)
                    && by_variable
                {
                    return Err(Refusal::Control(source));
                }
                if original.subregions.head(source).is_some() {
                    self.note_use(original, argument, source, &mut work);
                }
            }
        }
        Ok(())
    }

    fn note_use(&mut self, original: &Original, value: Value, block: Block, work: &mut Vec<Value>) {
        let Some(home) = original.region.home(value) else { return };
        if !self.available.is_at(&original.region, value, block) {
            if original.subregions.head(home) != original.subregions.head(block) {
                self.holder(value);
            }
            work.push(value);
        }
    }

    fn holder(&mut self, value: Value) -> usize {
        if let Some(&variable) = self.holders.get(&value) {
            return variable;
        }
        let variable = self.add_variable(value);
        self.holders.insert(value, variable);
        variable
    }

    fn add_variable(&mut self, like: Value) -> usize {
        self.variables.push(Variable { like, initial: false });
        self.variables.len() - 1
    }

    /// Whether a subregion does nothing with a web but fold things in.
    pub fn only_updates(&self, original: &Original, web: &Web, head: Block) -> bool {
        let within = |block| original.subregions.head(block) == Some(head);
        let restarts = |(&block, last)| within(block) && !web.members.contains(last);
        let leaks = |found: &Use| {
            let after =
                matches!(found.user, User::Param(param) if original.region.home(param).is_none());
            within(found.block) && !web.owns(found.user) && !after
        };
        // Behind the loop it may be read without a use there: for the start of an induction, say.
        original
            .region
            .home(web.root)
            .is_some_and(|header| original.region.is_in_loop(header, head))
            && !web.last.iter().any(restarts)
            && !web.members.iter().any(|&member| original.region.uses(member).iter().any(leaks))
    }
}

/// The accumulators that get one variable each. Without `recurrences`, only the reductions.
fn webs(original: &Original, recurrences: bool) -> Vec<Web> {
    let region = &original.region;
    let mut webs = web::webs(region);
    if recurrences {
        web::add_recurrences(region, &mut webs);
    }
    // A choice by a branch must be copied as one.
    let is_whole = |&update: &Value| {
        !region.is_param(update)
            || region.home(update).is_some_and(|block| original.subregions.is_inner(block))
    };
    webs.retain(|web| region.home(web.root).is_some() && web.updates.iter().all(is_whole));
    for at in 0..webs.len() {
        let free = |param| {
            !original.has_formula(param) && webs.iter().all(|web| !web.members.contains(&param))
        };
        if let Some(wider) = webs[at].extended(region, &free) {
            webs[at] = wider;
        }
    }
    webs
}

/// A variable for the incoming value of a phi.
fn phi_variable(original: &Original, param: Value) -> Variable {
    Variable { like: param, initial: original.region.home(param) == Some(original.entry()) }
}
