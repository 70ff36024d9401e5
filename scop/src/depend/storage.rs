//! How each value gets from its definition to its uses in the new code.
//!
//! A steady value is computed again where it is used. The members of a web share one variable. Any
//! other value that leaves its unit has a variable, and so has each parameter of a unit's head, for
//! the argument that is on its way in.

use rustc_hash::{FxHashMap, FxHashSet};

use super::mirror::{self, Mirror};
use super::nest::Nest;
use super::plan::Variable;
use super::reduction::Reduction;
use super::region::User;
use super::steady::{Steady, inputs};
use super::touch::{Place, Touch};
use super::web::{self, Web};
use super::{Refusal, home};
use crate::ir::{Block, Effects, Op, Value};

#[derive(Debug)]
pub(super) struct Storage {
    pub steady: Steady,
    /// Web `i` has variable `i`. The reductions come first.
    pub webs: Vec<Web>,
    /// For a web that is kept in memory instead, the store whose address it lives at.
    pub homes: FxHashMap<usize, Value>,
    /// The parameters that are loaded from memory instead.
    pub mirrors: FxHashMap<Value, Mirror>,
    pub variables: Vec<Variable>,
    /// The variable of each value that has one, members included.
    pub holders: FxHashMap<Value, usize>,
    /// The variable of each head's parameter.
    pub incoming: FxHashMap<Value, usize>,
    /// The values that are computed where they stood.
    pub needed: FxHashSet<Value>,
    pub results: Vec<(Value, usize)>,
    /// The steady results, which are computed after the loops from their block's last instance.
    pub finals: Vec<(Value, usize)>,
    /// Whether loosening has changed anything.
    pub is_loosened: bool,
}

impl Storage {
    /// With `loosen`, values travel through the memory that they come from or go to wherever they
    /// can, and results are computed afterwards. That costs code, and frees the loops around them.
    pub fn new(nest: &Nest, loosen: bool) -> Result<Self, Refusal> {
        let region = &nest.region;
        let mut webs = web::webs(region);
        if loosen {
            web::add_recurrences(region, &mut webs);
        }
        // A choice by a branch must be copied as one.
        let is_whole = |&update: &Value| {
            !region.is_param(update) || nest.home(update).is_some_and(|b| nest.units.is_inner(b))
        };
        webs.retain(|web| nest.home(web.root).is_some() && web.updates.iter().all(is_whole));
        for at in 0..webs.len() {
            let free = |param| {
                nest.home(param).is_some()
                    && !nest.has_formula(param)
                    && webs.iter().all(|web| !web.members.contains(&param))
            };
            if let Some(wider) = webs[at].extended(region, &free) {
                webs[at] = wider;
            }
        }
        let holders: FxHashMap<_, _> = (webs.iter().enumerate())
            .flat_map(|(at, web)| web.members.iter().map(move |&member| (member, at)))
            .collect();
        let variable = |web: &Web| nest.variable(web.root);
        let unchanged = if loosen { home::unchanged_loads(nest) } else { FxHashSet::default() };
        let by_formula = |param| nest.has_formula(param) && !holders.contains_key(&param);
        let steady = Steady::new(region, &by_formula, &|load| unchanged.contains(&load));
        let mut homes = FxHashMap::default();
        for (at, web) in webs.iter().enumerate().filter(|_| loosen) {
            homes.extend(home::of(nest, &steady, web)?.map(|store| (at, store)));
        }
        let free = |param| !nest.has_formula(param) && !holders.contains_key(&param);
        let taken: Vec<_> = homes.values().copied().collect();
        let mirrors =
            if loosen { mirror::all(nest, &steady, &free, &taken) } else { FxHashMap::default() };
        let mut storage = Self {
            steady,
            variables: webs.iter().map(variable).collect(),
            webs,
            finals: Vec::new(),
            is_loosened: !(homes.is_empty() && mirrors.is_empty() && unchanged.is_empty()),
            homes,
            mirrors,
            holders,
            incoming: FxHashMap::default(),
            needed: FxHashSet::default(),
            results: Vec::new(),
        };
        storage.mark(nest, loosen)?;
        storage.is_loosened |= !storage.finals.is_empty();
        Ok(storage)
    }

    pub fn web_of(&self, value: Value) -> Option<&Web> {
        self.webs.get(*self.holders.get(&value)?)
    }

    /// Whether a block parameter comes from its formula.
    pub fn is_by_formula(&self, nest: &Nest, param: Value) -> bool {
        nest.has_formula(param) && self.web_of(param).is_none()
    }

    /// Finds what is needed, starting from effects, branches within units and uses after the nest.
    fn mark(&mut self, nest: &Nest, loosen: bool) -> Result<(), Refusal> {
        let (region, f) = (&nest.region, nest.region.f);
        let mut work = Vec::new();
        for &block in &nest.blocks {
            let is_exact = region.scop.statement(block).is_some_and(crate::Statement::is_exact);
            for value in region.defined(block) {
                work.extend(has_effect(f.op(value)).then_some(value));
                let outside = |&found| nest.units.head(region.user_block(found)).is_none();
                if !region.uses(value).iter().any(outside) {
                    continue;
                }
                if loosen && is_exact && self.steady.contains(value) {
                    self.results.push((value, self.variables.len()));
                    self.finals.push((value, self.variables.len()));
                    self.variables.push(Variable { like: value, initial: false });
                } else {
                    let variable = self.holder(value);
                    self.results.push((value, variable));
                    work.push(value);
                }
            }
            if f.successors(block).any(|next| nest.units.is_inner(next)) {
                for &operand in f.terminator(block).operands() {
                    self.note_use(nest, operand, block, &mut work);
                }
            }
        }
        while let Some(value) = work.pop() {
            let Some(block) = nest.home(value).filter(|_| self.needed.insert(value)) else {
                continue;
            };
            if !region.is_param(value) || self.is_by_formula(nest, value) {
                for input in inputs(region, value) {
                    self.note_use(nest, input, block, &mut work);
                }
                continue;
            }
            if self.mirrors.contains_key(&value) {
                continue;
            }
            let by_variable = nest.units.is_head(block) && self.web_of(value).is_none();
            if by_variable {
                self.incoming.insert(value, self.variables.len());
                self.variables.push(nest.variable(value));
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
                if nest.units.head(source).is_some() {
                    self.note_use(nest, argument, source, &mut work);
                }
            }
        }
        Ok(())
    }

    fn note_use(&mut self, nest: &Nest, value: Value, block: Block, work: &mut Vec<Value>) {
        let Some(home) = nest.home(value) else { return };
        if !self.steady.is_at(&nest.region, value, block) {
            if nest.units.head(home) != nest.units.head(block) {
                self.holder(value);
            }
            work.push(value);
        }
    }

    fn holder(&mut self, value: Value) -> usize {
        *self.holders.entry(value).or_insert_with(|| {
            self.variables.push(Variable { like: value, initial: false });
            self.variables.len() - 1
        })
    }

    /// Whether a unit does nothing with a web but fold things in.
    pub fn only_updates(&self, nest: &Nest, web: &Web, head: Block) -> bool {
        let within = |block| nest.units.head(block) == Some(head);
        let restarts = |(&block, last)| within(block) && !web.members.contains(last);
        let leaks = |found: &super::region::Use| {
            let after = matches!(found.user, User::Param(param) if nest.home(param).is_none());
            within(found.block) && !web.owns(found.user) && !after
        };
        !web.last.iter().any(restarts)
            && !web.members.iter().any(|&member| nest.region.uses(member).iter().any(leaks))
    }

    /// The reads and writes of variables in `bodies`. The webs' reductions are numbered from `first`.
    pub fn touches(
        &self,
        nest: &Nest,
        bodies: &[super::Body],
        first: usize,
    ) -> Result<(Vec<Touch>, Vec<Reduction>), Refusal> {
        use super::Step::{Load, Read, Store, Write};
        let region = &nest.region;
        let mut touches = Vec::new();
        for body in bodies {
            for piece in &body.pieces {
                let Some(statement) = region.position(piece.block) else { continue };
                for step in &piece.steps {
                    let (value, variable, writes) = match *step {
                        Load { value, .. } if let Some(mirror) = self.mirrors.get(&value) => {
                            for source in &mirror.sources {
                                let (place, relation) = home::elements(nest, source, statement)?;
                                let whole =
                                    Touch::whole(region, statement, Some(value), false, place)?;
                                touches.push(Touch { relation, exact: source.exact, ..whole });
                            }
                            continue;
                        }
                        Read(value, variable) => (value, variable, false),
                        Write(value, variable) => (value, variable, true),
                        Load { value, store } | Store { value, store } => {
                            let web = self.homes.iter().find(|home| *home.1 == store);
                            (value, web.map_or(0, |home| *home.0), matches!(step, Store { .. }))
                        }
                        _ => continue,
                    };
                    let place = Place::Variable(variable, self.variables[variable].like);
                    let instruction = (nest.home(value) == Some(piece.block)).then_some(value);
                    let mut touch = Touch::whole(region, statement, instruction, writes, place)?;
                    if let Some(store) =
                        self.homes.get(&variable).and_then(|&at| home::touch_of(nest, at))
                    {
                        (touch.place, touch.relation) = home::elements(nest, store, statement)?;
                        touch.exact = true;
                    }
                    let folds = |web: &&Web| {
                        web.combiner.is_some() && self.only_updates(nest, web, body.pieces[0].block)
                    };
                    touch.reduction =
                        self.webs.get(variable).filter(folds).map(|_| first + variable);
                    touches.push(touch);
                }
            }
        }
        let reductions = self.webs.iter().filter_map(|web| Reduction::in_registers(region, web));
        Ok((touches, reductions.collect()))
    }
}

/// Whether an instruction must run even if nothing uses its result.
pub(super) fn has_effect(op: &Op) -> bool {
    let effects = op.effects();
    effects.contains(Effects::WRITES_ARGUMENTS)
        || effects.contains(Effects::ORDERED)
        || (matches!(op, Op::Opaque(..)) && effects.contains(Effects::TRAPS))
}
