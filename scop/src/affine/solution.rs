//! Closed forms of recurrences that the model has searched for, as guesses.

use std::collections::hash_map::Entry;

use isl_safe::{PwAff, PwMultiAff};
use rustc_hash::{FxHashMap, FxHashSet};

use super::linear::{LinExpr, Var};
use super::pieces::{MAX_COMPARED, merge_pieces};
use super::recurrence::{Guess, Shape};
use super::{DomainId, Evaluator, Outcome, Reading, VarKind};
use crate::ir::{BinaryOp, Block, Effects, Op, Terminator, Value};
use crate::model::Reason;

/// No closed form is sought for a recurrence through more values than this.
const MAX_VALUES: usize = 96;

/// A header phi as a function of `[counter, operands..]`.
#[derive(Clone, Debug)]
pub(crate) struct Solution {
    pub function: PwAff,
    /// Each with whether it is read as signed. A parameter of the header stands for its first value.
    pub operands: Vec<(Value, bool)>,
    pub signed: bool,
}

#[derive(Debug, Default)]
pub(super) struct Solutions {
    /// What the search has found for each parameter that it has been asked about.
    found: FxHashMap<Value, Option<Solution>>,
    /// Those that have no guess left, with their headers.
    wanted: Vec<(Value, Block)>,
    /// Those whose solution has been among their guesses.
    pub offered: FxHashSet<Value>,
    /// Each solution's expression, by the expressions of the counter and the operands.
    forms: FxHashMap<(Value, Vec<LinExpr>), LinExpr>,
    /// Whether a solution has proved wrong.
    pub refuted: bool,
}

impl Evaluator<'_> {
    /// A parameter to search a closed form for, and its header.
    pub fn next_unsolved(&mut self) -> Option<(Value, Block)> {
        while let Some((v, header)) = self.solutions.wanted.pop() {
            if let Entry::Vacant(unasked) = self.solutions.found.entry(v) {
                unasked.insert(None);
                if self.is_self_contained(v, header) {
                    return Some((v, header));
                }
            }
        }
        None
    }

    /// Takes closed forms as the next guesses for those parameters that need any. They depend on
    /// each other, so one wrong guess among them would refute the rest.
    pub fn propose(&mut self, solutions: Vec<(Value, Solution)>) {
        for (v, solution) in solutions {
            self.solutions.found.entry(v).or_default().get_or_insert(solution);
            if matches!(self.recurrences.shapes.get(&v), Some(Shape::Guessed(..))) {
                self.offer_solution(v);
            }
        }
    }

    /// Gives up the solutions for the headers among `blocks`. Returns whether there were any.
    pub fn withdraw_solutions(&mut self, blocks: &[Block]) -> bool {
        let params = blocks.iter().flat_map(|&block| self.f.params(block));
        params.filter_map(|&param| self.solutions.found.get_mut(&param)?.take()).count() > 0
    }

    /// Whether a solution has proved wrong since the last call.
    pub fn take_refuted(&mut self) -> bool {
        std::mem::take(&mut self.solutions.refuted)
    }

    /// Notes that a parameter has no guess left. Returns whether that gave it one at once.
    pub(super) fn want_solution(&mut self, v: Value, header: Block) -> bool {
        self.solutions.wanted.push((v, header));
        self.offer_solution(v)
    }

    fn offer_solution(&mut self, v: Value) -> bool {
        let new = matches!(self.solutions.found.get(&v), Some(Some(_)))
            && self.solutions.offered.insert(v);
        if new {
            let mut guesses = match self.recurrences.shapes.remove(&v) {
                Some(Shape::Guessed(left, _)) => left,
                _ => Vec::new(),
            };
            guesses.extend([false, true].map(|exact| Guess::Solved { exact }));
            self.recurrences.shapes.insert(v, Shape::Guessed(guesses, false));
        }
        new
    }

    /// The expression of a parameter's solution, and the reading in which it was solved.
    pub(super) fn solved(
        &mut self,
        v: Value,
        header: Block,
        counter: Var,
    ) -> Outcome<(LinExpr, Reading)> {
        let unknown = Reason::NonAffineRecurrence.at(v);
        let solution = self.solutions.found.get(&v).cloned().flatten().ok_or(unknown)?;
        let (entry, reading) = (self.loops[&header].entry, Reading::exact(solution.signed));
        let mut forms = vec![LinExpr::from(counter)];
        for &(value, signed) in &solution.operands {
            let form = match self.f.params(header).contains(&value) {
                true => self.merge(value, Reading::exact(signed), entry)?.expr,
                false => self.number(value, signed, entry)?,
            };
            if !self.isl.vars.is_affine(&form) {
                return Err(unknown.into());
            }
            forms.push(form);
        }
        let key = (v, forms);
        if let Some(expr) = self.solutions.forms.get(&key) {
            return Ok((expr.clone(), reading));
        }
        let dims = self.isl.vars[counter].level;
        let mut arguments = PwMultiAff::from_pw_aff(self.isl.function(&key.1[0], dims)?)?;
        for form in &key.1[1..] {
            let argument = PwMultiAff::from_pw_aff(self.isl.function(form, dims)?)?;
            arguments = arguments.flat_range_product(argument)?;
        }
        let function = solution.function.pullback_pw_multi_aff(arguments)?.coalesce()?;
        let expr = self.isl.adopt(function, dims)?;
        self.solutions.forms.insert(key, expr.clone());
        Ok((expr, reading))
    }

    /// A plain expression in place of a solution, if one serves all of `at`. Often only the iteration
    /// that leaves the loop needs another.
    pub(super) fn one_piece(&mut self, expr: LinExpr, at: DomainId) -> Outcome<LinExpr> {
        let [(var, _)] = expr.terms() else { return Ok(expr) };
        let VarKind::Piecewise(index) = self.isl.vars[*var].kind else { return Ok(expr) };
        if self.isl.vars.functions[index].n_piece()? > MAX_COMPARED {
            return Ok(expr);
        }
        let dims = self.domains[at].dims;
        let here = self.isl.function(&expr, dims)?.intersect_domain(self.points(at)?)?;
        Ok(self.isl.plain(&merge_pieces(here)?, dims)?.unwrap_or(expr))
    }

    /// Whether a value is the same in all iterations of one run of a loop.
    pub fn is_loop_invariant(&self, header: Block, value: Value) -> bool {
        self.invariant.contains(&value)
            || self.f.block_of(value).is_none_or(|block| !self.forest.contains(header, block))
    }

    /// Whether the loop seems to compute a parameter's next value without memory, calls or
    /// products. This spares the search most recurrences of real programs.
    fn is_self_contained(&self, v: Value, header: Block) -> bool {
        use BinaryOp::*;
        let (f, cfg) = (self.f, self.f.cfg());
        let (mut work, mut seen) = (vec![v], FxHashSet::default());
        while let Some(value) = work.pop() {
            if self.is_loop_invariant(header, value) || !seen.insert(value) {
                continue;
            }
            let varies = |x| f.constant(x).is_none();
            match *f.op(value) {
                _ if seen.len() > MAX_VALUES || f.ty(value).bits().is_none() => return false,
                Op::Param(_) => {
                    let inputs: Vec<_> = f.incoming(value).collect();
                    work.extend(inputs.iter().map(|input| input.1));
                    let block =
                        f.block_of(value).filter(|&block| self.forest.headed_by(block).is_none());
                    let Some(top) = block.and_then(|block| cfg.immediate_dominator(block)) else {
                        continue;
                    };
                    for (edge, _) in inputs {
                        let above = |&block: &Block| {
                            cfg.immediate_dominator(block).filter(|_| block != top)
                        };
                        for block in
                            std::iter::successors(Some(edge.source()), above).take(MAX_VALUES)
                        {
                            if let Terminator::Branch(x, _) | Terminator::Switch(x, ..) =
                                f.terminator(block)
                            {
                                work.push(*x);
                            }
                        }
                    }
                }
                Op::Binary(Mul | And | Or | Xor, flags, a, b)
                    if varies(a)
                        && varies(b)
                        && self.bits(a) > 1
                        && !flags.contains(crate::ir::Flags::DISJOINT) =>
                {
                    return false;
                }
                Op::Binary(Shl | LShr | AShr | SDiv | UDiv | SRem | URem, _, _, b) if varies(b) => {
                    return false;
                }
                Op::Load { .. } | Op::Opaque(..) => return false,
                ref op if Effects::TRAPS.contains(op.effects()) => work.extend(op.operands()),
                _ => return false,
            }
        }
        true
    }
}
