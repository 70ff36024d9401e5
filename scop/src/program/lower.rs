//! Lowers each subregion to the steps of its new code.

use rustc_hash::{FxHashMap, FxHashSet};

use super::original::Original;
use super::rematerialize::inputs;
use super::scalars::Scalars;
use super::{Body, Piece, Step};
use crate::ir::{Block, Value};

/// One body for each subregion that does anything. Those that only control loops have none.
pub(crate) fn bodies(original: &Original, scalars: &Scalars) -> Vec<Body> {
    let f = original.region.f;
    let mut bodies = Vec::new();
    for blocks in &original.subregions.all {
        let mut copies = FxHashMap::<Block, FxHashSet<Value>>::default();
        let mut pieces = Vec::new();
        for &block in blocks {
            let above = f.cfg().immediate_dominator(block).and_then(|above| copies.get(&above));
            let copied = above.cloned().unwrap_or_default();
            let mut builder = PieceBuilder { original, scalars, block, copied, steps: Vec::new() };
            pieces.push(builder.piece());
            copies.insert(block, builder.copied);
        }
        let may_hang = blocks.iter().any(|block| original.unbounded.contains(block));
        if may_hang
            || pieces.iter().flat_map(|piece| &piece.steps).any(|step| original.is_output(step))
        {
            bodies.push(Body { pieces });
        }
    }
    bodies
}

/// One body for each block that defines a final result, to be run at the block's last instance.
pub(crate) fn epilogue(original: &Original, scalars: &Scalars) -> Vec<Body> {
    let body = |finals: &[(Value, usize)]| {
        let block = original.region.home(finals[0].0)?;
        let mut builder = PieceBuilder {
            original,
            scalars,
            block,
            copied: FxHashSet::default(),
            steps: Vec::new(),
        };
        for &(value, variable) in finals {
            builder.provide(value);
            builder.steps.push(Step::Write(value, variable));
        }
        Some(Body {
            pieces: vec![Piece {
                block,
                params: Vec::new(),
                steps: builder.steps,
                branches: false,
            }],
        })
    };
    scalars
        .finals
        .chunk_by(|a, b| original.region.home(a.0) == original.region.home(b.0))
        .filter_map(body)
        .collect()
}

struct PieceBuilder<'a> {
    original: &'a Original<'a>,
    scalars: &'a Scalars,
    block: Block,
    /// The values that have a copy at this point.
    copied: FxHashSet<Value>,
    steps: Vec<Step>,
}

impl PieceBuilder<'_> {
    fn piece(&mut self) -> Piece {
        let (original, scalars, block) = (self.original, self.scalars, self.block);
        let (region, f) = (&original.region, original.region.f);
        let mut params = Vec::new();
        let own: Vec<_> = region.defined(block).filter(|value| self.is_own(*value)).collect();
        for &value in &own {
            if let Some(&variable) = scalars.incoming.get(&value) {
                self.copied.insert(value);
                self.steps.push(Step::Read(value, variable));
            } else if let Some(reload) = scalars.reloads.get(&value) {
                self.provide_address(reload.store);
                self.copied.insert(value);
                self.steps.push(Step::Load { value, store: reload.store });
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
        for &value in own.iter().filter(|&&value| scalars.web_of(value).is_none()) {
            let variables = [&scalars.holders, &scalars.escapes].map(|kind| kind.get(&value));
            writes.extend(variables.into_iter().flatten().map(|&variable| (value, variable)));
        }
        for (variable, web) in scalars.webs.iter().enumerate() {
            let changes = |&&last: &&Value| match web.members.contains(&last) {
                true => self.is_own(last),
                false => self.passes_needed(last, variable),
            };
            writes.extend(web.last.get(&block).filter(changes).map(|&last| (last, variable)));
        }
        for target in f.terminator(block).targets() {
            for (&param, &argument) in f.params(target.block()).iter().zip(target.arguments()) {
                match scalars.incoming.get(&param) {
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
        let branches = f.successors(block).any(|next| original.subregions.is_inner(next));
        for &operand in f.terminator(block).operands().iter().filter(|_| branches) {
            self.provide(operand);
        }
        writes.iter().for_each(|write| self.provide(write.0));
        for (value, variable) in writes {
            let step = match scalars.mapped.get(&variable) {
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
        let merge = |web: &super::web::Web| web.is_merge(&self.original.region, value);
        self.scalars.needed.contains(&value) && !self.scalars.web_of(value).is_some_and(merge)
    }

    /// Whether the copy of a value that `is_own` is a phi too.
    fn is_real_param(&self, value: Value) -> bool {
        self.original.region.is_param(value)
            && !self.scalars.is_by_formula(self.original, value)
            && !self.scalars.incoming.contains_key(&value)
            && !self.scalars.reloads.contains_key(&value)
    }

    /// Whether an edge out of the block passes `value` to a member of a web that is needed.
    fn passes_needed(&self, value: Value, web: usize) -> bool {
        let (region, scalars) = (&self.original.region, self.scalars);
        region.f.terminator(self.block).targets().iter().any(|target| {
            let mut passed = region.f.params(target.block()).iter().zip(target.arguments());
            passed.any(|(param, &argument)| {
                region.is_same(argument, value)
                    && scalars.holders.get(param) == Some(&web)
                    && scalars.needed.contains(param)
            })
        })
    }

    /// Sees to it that a value has a copy, rematerialising it with all that it needs.
    fn provide(&mut self, value: Value) {
        let (original, scalars) = (self.original, self.scalars);
        let mut stack = vec![(value, false)];
        while let Some((value, ready)) = stack.pop() {
            if original.region.home(value).is_none() || self.copied.contains(&value) {
                continue;
            }
            let variable = scalars.holders.get(&value);
            match variable.filter(|_| !scalars.available.is_at(&original.region, value, self.block))
            {
                Some(&variable) => self.read(value, variable),
                None if ready => self.compute(value),
                None => {
                    debug_assert!(scalars.available.contains(value));
                    stack.push((value, true));
                    stack.extend(inputs(&original.region, value).iter().rev().map(|&v| (v, false)));
                }
            }
        }
    }

    fn read(&mut self, value: Value, variable: usize) {
        let step = match self.scalars.mapped.get(&variable) {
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
        if let Some(address) = self.original.region.f.op(store).operands().next() {
            self.provide(address);
        }
    }

    /// Adds the step that computes a value whose inputs have copies.
    fn compute(&mut self, value: Value) {
        let (original, region) = (self.original, &self.original.region);
        if !self.copied.insert(value) {
            return;
        }
        let induction = region.is_param(value).then(|| region.induction(value)).flatten();
        self.steps.push(match (induction, original.formulas.get(&value)) {
            (Some(induction), _) => {
                let depth =
                    original.region.home(value).map_or(1, |header| region.loops(header).len()) - 1;
                Step::Induction(induction.clone(), depth)
            }
            (None, Some(expr)) => Step::Affine(value, expr.clone()),
            (None, None) => Step::Copy(value),
        });
    }
}
