//! The closed operands that the solver finds for recurrences, as guesses.

use isl_safe::{PwAff, PwMultiAff};
use rustc_hash::FxHashSet;

use super::{DomainId, Evaluator, Outcome, Reading};
use crate::function::{FunctionInfo, Invariance};
use crate::ir::{BinaryOp, Block, Effects, Flags, Op, Terminator, Value};
use crate::presburger::{LinExpr, MAX_COMPARED_PIECES, VarKind, merge_pieces};
use crate::rejection::Reason;

/// No closed form is sought for a recurrence through more values than this.
const MAX_VALUES: usize = 96;

/// A header phi as a function of `[counter, operands..]`.
#[derive(Clone, Debug)]
pub(crate) struct Solution {
    pub function: PwAff,
    /// Each with whether it is read as signed. A phi of the header stands for its first value.
    pub operands: Vec<(Value, bool)>,
    pub signed: bool,
}

impl Evaluator<'_> {
    /// The expression of a phi's solution, and the reading in which it was solved.
    pub(super) fn solved(&mut self, v: Value, header: Block) -> Outcome<(LinExpr, Reading)> {
        let unknown = Reason::NonAffineRecurrence.at(v);
        let solution = self.guesses.solution(v).cloned().ok_or(unknown)?;
        let (entered, counter) = self.counter_of(v, header)?;
        let (entry, reading) = (entered.entry, Reading::exact(solution.signed));
        let mut operands = vec![LinExpr::from(counter)];
        for &(value, signed) in &solution.operands {
            let operand = match self.f.params(header).contains(&value) {
                true => self.merge(value, Reading::exact(signed), entry)?.expr,
                false => self.number(value, signed, entry)?,
            };
            if !self.domains.vars().is_affine(&operand) {
                return Err(unknown.into());
            }
            operands.push(operand);
        }
        let key = (v, operands);
        if let Some(expr) = self.piecewise.solutions.get(&key) {
            return Ok((expr.clone(), reading));
        }
        let dims = self.domains.vars()[counter].level;
        let mut arguments = PwMultiAff::from_pw_aff(self.domains.isl().function(&key.1[0], dims)?)?;
        for operand in &key.1[1..] {
            let argument = PwMultiAff::from_pw_aff(self.domains.isl().function(operand, dims)?)?;
            arguments = arguments.flat_range_product(argument)?;
        }
        let function = solution.function.pullback_pw_multi_aff(arguments)?.coalesce()?;
        let expr = self.domains.isl().adopt(function, dims)?;
        self.piecewise.solutions.insert(key, expr.clone());
        Ok((expr, reading))
    }

    /// A plain expression in place of a solution, if one serves all of `at`. Often only the
    /// iteration that leaves the loop needs another.
    pub(super) fn one_piece(&mut self, expr: LinExpr, at: DomainId) -> Outcome<LinExpr> {
        let [(var, _)] = expr.terms() else { return Ok(expr) };
        let VarKind::Piecewise(index) = self.domains.vars()[*var].kind else { return Ok(expr) };
        if self.domains.vars().function(index).n_piece()? > MAX_COMPARED_PIECES {
            return Ok(expr);
        }
        let dims = self.domains.dims(at);
        let here =
            self.domains.isl().function(&expr, dims)?.intersect_domain(self.domains.points(at)?)?;
        Ok(self.domains.isl().as_plain(&merge_pieces(here)?, dims)?.unwrap_or(expr))
    }
}

/// Whether the loop seems to compute a phi's next value without memory, calls or
/// products. This spares the search most recurrences of real programs.
pub(crate) fn is_self_contained(
    info: &FunctionInfo<'_>,
    invariance: Invariance<'_>,
    v: Value,
    header: Block,
) -> bool {
    use BinaryOp::*;
    let (f, cfg) = (info.function, info.function.cfg());
    let (mut work, mut seen) = (vec![v], FxHashSet::default());
    while let Some(value) = work.pop() {
        if invariance.is_loop_invariant(header, value) || !seen.insert(value) {
            continue;
        }
        let varies = |x| f.constant(x).is_none();
        match *f.op(value) {
            _ if seen.len() > MAX_VALUES || f.ty(value).bits().is_none() => return false,
            Op::Param(_) => {
                let inputs: Vec<_> = f.incoming(value).collect();
                work.extend(inputs.iter().map(|input| input.1));
                let block =
                    f.block_of(value).filter(|&block| info.forest.headed_by(block).is_none());
                let Some(top) = block.and_then(|block| cfg.immediate_dominator(block)) else {
                    continue;
                };
                for (edge, _) in inputs {
                    let above =
                        |&block: &Block| cfg.immediate_dominator(block).filter(|_| block != top);
                    for block in std::iter::successors(Some(edge.source()), above).take(MAX_VALUES)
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
                    && info.bits(a) > 1
                    && !flags.contains(Flags::DISJOINT) =>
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
