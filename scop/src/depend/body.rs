//! The steps of each unit's new code.

use rustc_hash::{FxHashMap, FxHashSet};

use super::nest::Nest;
use super::plan::{Body, Piece, Step};
use super::steady::inputs;
use super::storage::{Storage, has_effect};
use crate::ir::{Block, Value};

/// One body for each unit that does anything.
pub(super) fn bodies(nest: &Nest, storage: &Storage) -> Vec<Body> {
    let f = nest.region.f;
    let matters = |step: &Step| match *step {
        Step::Copy(value) => has_effect(f.op(value)),
        Step::Write(..) | Step::Store { .. } => true,
        _ => false,
    };
    let mut bodies = Vec::new();
    for unit in &nest.units.all {
        let mut copies = FxHashMap::<Block, FxHashSet<Value>>::default();
        let mut pieces = Vec::new();
        for &block in unit {
            let above = f.cfg().immediate_dominator(block).and_then(|above| copies.get(&above));
            let copied = above.cloned().unwrap_or_default();
            let mut maker = Maker { nest, storage, block, copied, steps: Vec::new() };
            pieces.push(maker.piece());
            copies.insert(block, maker.copied);
        }
        if pieces.iter().flat_map(|piece| &piece.steps).any(matters) {
            bodies.push(Body { pieces });
        }
    }
    bodies
}

/// One body for each block that defines a final result, to be run at the block's last instance.
pub(super) fn epilogue(nest: &Nest, storage: &Storage) -> Vec<Body> {
    let body = |finals: &[(Value, usize)]| {
        let block = nest.home(finals[0].0)?;
        let mut maker =
            Maker { nest, storage, block, copied: FxHashSet::default(), steps: Vec::new() };
        for &(value, variable) in finals {
            maker.provide(value);
            maker.steps.push(Step::Write(value, variable));
        }
        Some(Body {
            pieces: vec![Piece { block, params: Vec::new(), steps: maker.steps, branches: false }],
        })
    };
    storage.finals.chunk_by(|a, b| nest.home(a.0) == nest.home(b.0)).filter_map(body).collect()
}

struct Maker<'a> {
    nest: &'a Nest<'a>,
    storage: &'a Storage,
    block: Block,
    /// The values that have a copy at this point.
    copied: FxHashSet<Value>,
    steps: Vec<Step>,
}

impl Maker<'_> {
    fn piece(&mut self) -> Piece {
        let (nest, storage, block) = (self.nest, self.storage, self.block);
        let (region, f) = (&nest.region, nest.region.f);
        let mut params = Vec::new();
        let own: Vec<_> = region.defined(block).filter(|value| self.is_own(*value)).collect();
        for &value in &own {
            if let Some(&variable) = storage.incoming.get(&value) {
                self.copied.insert(value);
                self.steps.push(Step::Read(value, variable));
            } else if let Some(mirror) = storage.mirrors.get(&value) {
                self.provide_address(mirror.store);
                self.copied.insert(value);
                self.steps.push(Step::Load { value, store: mirror.store });
            } else if self.is_real_param(value) {
                self.copied.insert(value);
                params.push(value);
            } else {
                inputs(region, value).into_iter().for_each(|input| self.provide(input));
                self.compute(value);
            }
        }

        // Everything is read before anything is written: an edge passes its arguments all at once.
        let mut writes = Vec::new();
        for &value in own.iter().filter(|&&value| storage.web_of(value).is_none()) {
            writes.extend(storage.holders.get(&value).map(|&variable| (value, variable)));
        }
        for (variable, web) in storage.webs.iter().enumerate() {
            let changes = |&&last: &&Value| match web.members.contains(&last) {
                true => self.is_own(last),
                false => self.passes_needed(last, variable),
            };
            writes.extend(web.last.get(&block).filter(changes).map(|&last| (last, variable)));
        }
        for target in f.terminator(block).targets() {
            for (&param, &argument) in f.params(target.block()).iter().zip(target.arguments()) {
                match storage.incoming.get(&param) {
                    Some(&variable) if !writes.iter().any(|write| write.1 == variable) => {
                        writes.push((argument, variable));
                    }
                    None if self.is_own(param) && self.is_real_param(param) => {
                        self.provide(argument)
                    }
                    _ => {}
                }
            }
        }
        let branches = f.successors(block).any(|next| nest.units.is_inner(next));
        for &operand in f.terminator(block).operands().iter().filter(|_| branches) {
            self.provide(operand);
        }
        writes.iter().for_each(|write| self.provide(write.0));
        for (value, variable) in writes {
            let step = match storage.homes.get(&variable) {
                Some(&store) => {
                    self.provide_address(store);
                    Step::Store { value, store }
                }
                None => Step::Write(value, variable),
            };
            self.steps.push(step);
        }
        Piece { block, params, steps: std::mem::take(&mut self.steps), branches }
    }

    /// Whether a value gets its copy in the piece of the block that defines it.
    fn is_own(&self, value: Value) -> bool {
        let merge = |web: &super::web::Web| web.is_merge(&self.nest.region, value);
        self.storage.needed.contains(&value) && !self.storage.web_of(value).is_some_and(merge)
    }

    /// Whether the copy of a value that `is_own` is a block parameter too.
    fn is_real_param(&self, value: Value) -> bool {
        self.nest.region.is_param(value)
            && !self.storage.is_by_formula(self.nest, value)
            && !self.storage.incoming.contains_key(&value)
            && !self.storage.mirrors.contains_key(&value)
    }

    /// Whether an edge out of the block passes `value` to a member of a web that is needed.
    fn passes_needed(&self, value: Value, web: usize) -> bool {
        let (region, storage) = (&self.nest.region, self.storage);
        region.f.terminator(self.block).targets().iter().any(|target| {
            let mut passed = region.f.params(target.block()).iter().zip(target.arguments());
            passed.any(|(param, &argument)| {
                region.is_same(argument, value)
                    && storage.holders.get(param) == Some(&web)
                    && storage.needed.contains(param)
            })
        })
    }

    /// Sees to it that a value has a copy, computing a steady one again with all that it needs.
    fn provide(&mut self, value: Value) {
        let (nest, storage) = (self.nest, self.storage);
        let mut stack = vec![(value, false)];
        while let Some((value, ready)) = stack.pop() {
            if nest.home(value).is_none() || self.copied.contains(&value) {
                continue;
            }
            let variable = storage.holders.get(&value);
            match variable.filter(|_| !storage.steady.is_at(&nest.region, value, self.block)) {
                Some(&variable) => self.read(value, variable),
                None if ready => self.compute(value),
                None => {
                    debug_assert!(storage.steady.contains(value));
                    stack.push((value, true));
                    stack.extend(inputs(&nest.region, value).iter().rev().map(|&v| (v, false)));
                }
            }
        }
    }

    fn read(&mut self, value: Value, variable: usize) {
        let step = match self.storage.homes.get(&variable) {
            Some(&store) => {
                self.provide_address(store);
                Step::Load { value, store }
            }
            None => Step::Read(value, variable),
        };
        self.copied.insert(value);
        self.steps.push(step);
    }

    fn provide_address(&mut self, store: Value) {
        if let Some(address) = self.nest.region.f.op(store).operands().next() {
            self.provide(address);
        }
    }

    /// Adds the step that computes a value whose inputs have copies.
    fn compute(&mut self, value: Value) {
        let (nest, region) = (self.nest, &self.nest.region);
        if !self.copied.insert(value) {
            return;
        }
        let induction = region.is_param(value).then(|| region.induction(value)).flatten();
        self.steps.push(match (induction, nest.formulas.get(&value)) {
            (Some(induction), _) => {
                let depth = nest.home(value).map_or(1, |header| region.loops(header).len()) - 1;
                Step::Induction(induction.clone(), depth)
            }
            (None, Some(expr)) => Step::Affine(value, expr.clone()),
            (None, None) => Step::Copy(value),
        });
    }
}
