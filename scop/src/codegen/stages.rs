//! The order in which a plan computes its inputs. Stage 0 is computed before any test, and stage
//! `s + 1` once guard `s` has shown that its loads and divisions cannot trap.

use isl_safe::Set;
use rustc_hash::FxHashMap;

use super::Test;
use super::conditions::type_ranges;
use super::test::Purpose;
use crate::ir::Value;
use crate::program::original::Original;
use crate::program::{Expr, Refusal};

/// Instructions to copy, and then values to freeze.
#[derive(Clone, Debug, Default)]
pub(super) struct Stage {
    pub prologue: Vec<Value>,
    pub inputs: Vec<Value>,
}

#[derive(Default)]
pub(super) struct Stages {
    pub guards: Vec<(Purpose, Expr)>,
    /// The stage of each input, those of the guards included.
    of_input: FxHashMap<Value, usize>,
}

impl Stages {
    /// The stages that make these inputs available.
    pub fn new(original: &Original, mut inputs: Vec<Value>) -> Result<Self, Refusal> {
        let mut needed = Vec::new();
        for hoisted in original.hoisted.iter().rev() {
            if original.prologue(&inputs)?.contains(&hoisted.instruction) {
                inputs.extend(original.translator.condition(hoisted.guard.clone())?.inputs());
                needed.push(hoisted);
            }
        }
        let (mut guards, mut of_hoisted) = (Vec::new(), FxHashMap::default());
        let mut known: Option<Set> = None;
        for hoisted in needed.into_iter().rev() {
            let before = known.map_or_else(|| type_ranges(original.scop()), Ok)?;
            if !before.is_subset(&hoisted.guard)? {
                let condition = hoisted.guard.clone().gist(before.clone())?;
                let purpose = Purpose::Reached(hoisted.instruction);
                guards.push((purpose, original.translator.condition(condition)?));
            }
            known = Some(before.intersect(hoisted.guard.clone())?.coalesce()?);
            of_hoisted.insert(hoisted.instruction, guards.len());
        }
        let mut of_input = FxHashMap::default();
        for input in inputs {
            let stages =
                original.prologue(&[input])?.into_iter().filter_map(|v| of_hoisted.get(&v));
            of_input.insert(input, stages.copied().max().unwrap_or(0));
        }
        Ok(Self { guards, of_input })
    }

    /// The first stage in which an expression can be evaluated.
    pub fn of(&self, expr: &Expr) -> usize {
        expr.inputs().into_iter().map(|input| self.of_input(input)).max().unwrap_or(0)
    }

    pub fn of_input(&self, input: Value) -> usize {
        self.of_input.get(&input).copied().unwrap_or(0)
    }

    /// Gives each input to the last test of an earlier stage than its own, and returns those that have
    /// none. `tests` are in order, each with its stage.
    pub fn distribute(
        &self,
        original: &Original,
        inputs: &[Value],
        tests: Vec<(usize, Test)>,
    ) -> Result<(Stage, Vec<Test>), Refusal> {
        let place = |input| tests.partition_point(|test| test.0 < self.of_input(input));
        let (mut stages, mut copied) = (Vec::new(), Vec::new());
        for at in 0..=tests.len() {
            let inputs: Vec<_> = inputs.iter().copied().filter(|&own| place(own) == at).collect();
            let mut prologue = original.prologue(&inputs)?;
            prologue.retain(|instruction| !copied.contains(instruction));
            copied.extend_from_slice(&prologue);
            stages.push(Stage { prologue, inputs });
        }
        let first = stages.remove(0);
        let tests = tests.into_iter().zip(stages).map(|((_, test), next)| Test { next, ..test });
        Ok((first, tests.collect()))
    }
}
