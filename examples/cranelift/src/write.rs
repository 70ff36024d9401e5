//! Builds a plan in Cranelift IR, in front of the old loops.
//!
//! It takes plans of straight statements that leave no value behind, need no heap and scan no rows,
//! and refuses the others. `scop/src/llvm/write/` builds every kind.

use std::collections::HashMap;

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{
    self as clif, BlockArg, InstBuilder, MemFlagsData, StackSlotData, StackSlotKind, types,
};
use scop::Induction;
use scop::codegen::{Expr, ExprOp, Node, Plan, Step};
use scop::ir::Value;
use scop::program::Refusal;

use crate::read::Translation;

type Result<T> = std::result::Result<T, Refusal>;
/// The new value that stands for each old one.
type Copies = HashMap<clif::Value, clif::Value>;

const UNKNOWN: Refusal = Refusal::Text("a part of a plan that this front end does not build");

/// After a refusal nothing has changed.
pub fn build(source: &mut clif::Function, translation: &Translation, plan: &Plan) -> Result<()> {
    // To scop an instruction with several results is several, and each would get a copy.
    let insts =
        plan.blocks().iter().flat_map(|&block| source.layout.block_insts(translation.block(block)));
    let has_several_results = insts.into_iter().any(|inst| source.dfg.inst_results(inst).len() > 1);
    let scans_rows = plan.tests().iter().any(|test| test.scan().is_some());
    if has_several_results || scans_rows || !plan.results().is_empty() {
        return Err(UNKNOWN);
    }
    let mut new = source.clone();
    hoist_constants(&mut new);
    let (slots, inputs) = Default::default();
    Writer { at: FuncCursor::new(&mut new), translation, plan, slots, inputs }.all()?;
    *source = new;
    Ok(())
}

/// To scop a constant lies in no block, so it has to be available in all of them.
fn hoist_constants(f: &mut clif::Function) {
    let all: Vec<_> = f.layout.blocks().flat_map(|block| f.layout.block_insts(block)).collect();
    let is_constant = |inst: &clif::Inst| f.dfg.insts[*inst].opcode() == clif::Opcode::Iconst;
    let (constants, others): (Vec<_>, Vec<_>) = all.into_iter().partition(is_constant);
    for inst in constants {
        f.layout.remove_inst(inst);
        f.layout.insert_inst(inst, others[0]);
    }
}

struct Writer<'a> {
    at: FuncCursor<'a>,
    translation: &'a Translation,
    plan: &'a Plan,
    /// Each variable's place on the stack, and its type.
    slots: Vec<(clif::StackSlot, clif::Type)>,
    /// The copies of the prologue.
    inputs: Copies,
}

impl Writer<'_> {
    fn all(&mut self) -> Result<()> {
        let (plan, translation) = (self.plan, self.translation);
        let exits = plan.exits().iter().map(|(edge, taken)| Ok((self.edge(*edge)?, taken)));
        let exits = exits.collect::<Result<Vec<_>>>()?;
        let (old, arguments) = self.enter()?;
        self.prologue(plan.prologue());
        for test in plan.tests() {
            let ty = if test.bits() > 64 { types::I128 } else { types::I64 };
            let (holds, passed) = (self.expr(test.condition(), ty, &[])?, self.block());
            self.at.ins().brif(holds, passed, &[], old, &arguments);
            self.at.goto_bottom(passed);
            self.prologue(test.prologue());
        }
        for (at, variable) in plan.variables().iter().enumerate() {
            let ty = self.at.func.dfg.value_type(self.old(variable.like())?);
            let elements = match plan.temporaries().iter().find(|own| own.variable() == at) {
                None => 1,
                Some(temporary) => match *temporary.elements() {
                    Expr::Const(count) if temporary.is_on_stack() => count as u32,
                    _ => return Err(UNKNOWN),
                },
            };
            let data = StackSlotData::new(StackSlotKind::ExplicitSlot, elements * ty.bytes(), 4);
            let slot = self.at.func.create_sized_stack_slot(data);
            self.slots.push((slot, ty));
            let params = translation.function.params(plan.header());
            let position = params.iter().position(|&param| Some(param) == variable.initial());
            if let Some(value) = position.and_then(|at| arguments[at].as_value()) {
                self.at.ins().stack_store(types::I64, value, slot, 0);
            }
        }
        self.node(plan.root(), &mut Vec::new())?;
        for (at, ((to, arguments), taken)) in exits.iter().enumerate() {
            if at + 1 == exits.len() {
                self.at.ins().jump(*to, arguments);
            } else {
                let (taken, next) = (self.expr(taken, types::I64, &[])?, self.block());
                self.at.ins().brif(taken, *to, arguments, next, &[]);
                self.at.goto_bottom(next);
            }
        }
        Ok(())
    }

    fn prologue(&mut self, instructions: &[Value]) {
        let mut inputs = std::mem::take(&mut self.inputs);
        instructions.iter().for_each(|&value| self.copy(value, &mut inputs));
        self.inputs = inputs;
    }

    /// Where an edge leads, and what it passes.
    fn edge(&self, edge: scop::cfg::Edge) -> Result<(clif::Block, Vec<BlockArg>)> {
        let target =
            &self.translation.function.terminator(edge.source()).targets()[edge.position()];
        let arguments =
            target.arguments().iter().map(|&value| self.old(value).map(BlockArg::Value));
        Ok((self.translation.block(target.block()), arguments.collect::<Result<_>>()?))
    }

    /// Starts the block that now gets control instead of the old code. Returns the way into that.
    fn enter(&mut self) -> Result<(clif::Block, Vec<BlockArg>)> {
        let header = self.translation.block(self.plan.header());
        if self.plan.starts_at_branch() {
            let branch = self.at.func.layout.last_inst(header).ok_or(UNKNOWN)?;
            let old = self.at.func.dfg.make_block();
            self.at.func.layout.split_block(old, branch);
            self.at.goto_bottom(header);
            return Ok((old, Vec::new()));
        }
        let (start, f) = (self.block(), &mut *self.at.func);
        let inside = Vec::from_iter(self.plan.blocks().iter().map(|&b| self.translation.block(b)));
        let outside = f.layout.blocks().filter(|block| !inside.contains(block));
        for branch in Vec::from_iter(outside.filter_map(|block| f.layout.last_inst(block))) {
            f.rewrite_branch_destination(branch, header, start);
        }
        let params = f.dfg.block_params(header).to_vec();
        let copy = |param| {
            BlockArg::Value({
                let ty = f.dfg.value_type(param);
                f.dfg.append_block_param(start, ty)
            })
        };
        let arguments = params.into_iter().map(copy).collect();
        self.at.goto_bottom(start);
        Ok((header, arguments))
    }

    fn node(&mut self, node: &Node, iterators: &mut Vec<clif::Value>) -> Result<()> {
        match node {
            Node::Sequence(nodes) => {
                nodes.iter().try_for_each(|node| self.node(node, iterators))?
            }
            Node::Parallel { body, .. } | Node::Mark { body, .. } => self.node(body, iterators)?,
            Node::If(condition, arms) => {
                let [yes, no, end] = [(); 3].map(|()| self.block());
                let condition = self.expr(condition, types::I64, iterators)?;
                self.at.ins().brif(condition, yes, &[], no, &[]);
                for (block, arm) in [yes, no].into_iter().zip(arms.iter()) {
                    self.at.goto_bottom(block);
                    self.node(arm, iterators)?;
                    self.at.ins().jump(end, &[]);
                }
                self.at.goto_bottom(end);
            }
            Node::For { start, end, step, body } => {
                let [header, inside, after] = [(); 3].map(|()| self.block());
                let [start, end] =
                    [start, end].map(|bound| self.expr(bound, types::I64, iterators));
                self.at.ins().jump(header, &[start?.into()]);
                self.at.goto_bottom(header);
                let iterator = self.at.func.dfg.append_block_param(header, types::I64);
                let more = self.at.ins().icmp(IntCC::SignedLessThan, iterator, end?);
                self.at.ins().brif(more, inside, &[], after, &[]);
                self.at.goto_bottom(inside);
                iterators.push(iterator);
                self.node(body, iterators)?;
                iterators.pop();
                let step = self.number((*step).into(), types::I64);
                let next = self.at.ins().iadd(iterator, step);
                self.at.ins().jump(header, &[next.into()]);
                self.at.goto_bottom(after);
            }
            Node::Run { body, counters } => {
                let counters = counters.iter().map(|c| self.expr(c, types::I64, iterators));
                let (counters, mut copies) = (counters.collect::<Result<Vec<_>>>()?, Copies::new());
                let [piece] = self.plan.bodies()[*body].pieces() else { return Err(UNKNOWN) };
                piece
                    .steps()
                    .iter()
                    .try_for_each(|step| self.step(step, &counters, &mut copies))?;
            }
            _ => return Err(UNKNOWN),
        }
        Ok(())
    }

    fn step(&mut self, step: &Step, counters: &[clif::Value], copies: &mut Copies) -> Result<()> {
        let (value, copy) = match *step {
            Step::Copy(value) => {
                self.copy(value, copies);
                return Ok(());
            }
            Step::Induction(ref induction, depth) => {
                (induction.value(), self.induction(induction, counters[depth], copies)?)
            }
            Step::Affine(value, ref expr) => {
                let wide = self.expr(expr, types::I64, counters)?;
                (value, self.resize(wide, self.at.func.dfg.value_type(self.old(value)?), true))
            }
            Step::Read(value, variable) | Step::ReadElement { value, variable, .. } => {
                let (address, ty) = self.element(variable, step, counters)?;
                (value, self.at.ins().load(ty, MemFlagsData::trusted(), address, 0))
            }
            Step::Write(value, variable) | Step::WriteElement { value, variable, .. } => {
                let (address, _) = self.element(variable, step, counters)?;
                let value = self.operand(value, copies)?;
                self.at.ins().store(MemFlagsData::trusted(), value, address, 0);
                return Ok(());
            }
            Step::Load { value, store } | Step::Store { value, store } => {
                let store = self.translation.instructions[&store];
                let clif::InstructionData::Store { args, flags, .. } =
                    self.at.func.dfg.insts[store]
                else {
                    return Err(UNKNOWN);
                };
                let [stored, address] = args.map(|old| self.at.func.dfg.resolve_aliases(old));
                let (address, flags) =
                    (*copies.get(&address).unwrap_or(&address), self.at.func.dfg.mem_flags[flags]);
                if let Step::Store { .. } = step {
                    let value = self.operand(value, copies)?;
                    self.at.ins().store(flags, value, address, 0);
                    return Ok(());
                }
                let ty = self.at.func.dfg.value_type(stored);
                (value, self.at.ins().load(ty, flags, address, 0))
            }
            _ => return Err(UNKNOWN),
        };
        copies.insert(self.old(value)?, copy);
        Ok(())
    }

    /// Copies an instruction. A value without one is a part of another's translation.
    fn copy(&mut self, value: Value, copies: &mut Copies) {
        let Some(&old) = self.translation.instructions.get(&value) else { return };
        let dfg = &mut self.at.func.dfg;
        let new = dfg.clone_inst(old);
        let operands = Vec::from_iter(dfg.inst_values(new).map(|used| dfg.resolve_aliases(used)));
        dfg.overwrite_inst_values(new, operands.into_iter().map(|v| *copies.get(&v).unwrap_or(&v)));
        copies.extend(dfg.inst_results(old).iter().copied().zip(dfg.inst_results(new).to_vec()));
        self.at.insert_inst(new);
    }

    /// `start + step * counter`, with wrapping.
    fn induction(
        &mut self,
        induction: &Induction,
        counter: clif::Value,
        copies: &Copies,
    ) -> Result<clif::Value> {
        let start = self.operand(induction.start(), copies)?;
        let ty = self.at.func.dfg.value_type(start);
        let mut step = self.number(induction.constant_step(), ty);
        for &(value, factor) in induction.step() {
            let (term, factor) =
                (self.resize(self.operand(value, copies)?, ty, true), self.number(factor, ty));
            let term = self.at.ins().imul(term, factor);
            step = self.at.ins().iadd(step, term);
        }
        let counter = self.resize(counter, ty, true);
        let way = self.at.ins().imul(counter, step);
        Ok(self.at.ins().iadd(start, way))
    }

    fn expr(
        &mut self,
        expr: &Expr,
        ty: clif::Type,
        counters: &[clif::Value],
    ) -> Result<clif::Value> {
        let (op, [a, b]) = match expr {
            Expr::Const(number) => return Ok(self.number(*number, ty)),
            Expr::Counter(depth) => return Ok(counters[*depth]),
            Expr::Input { value, signed } => {
                return Ok(self.resize(self.operand(*value, &self.inputs)?, ty, *signed));
            }
            Expr::Select(parts) => {
                let [condition, yes, no] =
                    parts.each_ref().map(|part| self.expr(part, ty, counters));
                return Ok(self.at.ins().select(condition?, yes?, no?));
            }
            Expr::Binary(op, parts) => {
                (op, parts.each_ref().map(|part| self.expr(part, ty, counters)))
            }
            _ => return Err(UNKNOWN),
        };
        let (a, b, zero) = (a?, b?, self.number(0, ty));
        let result = match op {
            ExprOp::Add => self.at.ins().iadd(a, b),
            ExprOp::Sub => self.at.ins().isub(a, b),
            ExprOp::Mul => self.at.ins().imul(a, b),
            ExprOp::Min => self.at.ins().smin(a, b),
            ExprOp::Max => self.at.ins().smax(a, b),
            ExprOp::Div => self.at.ins().sdiv(a, b),
            ExprOp::Rem => self.at.ins().srem(a, b),
            ExprOp::FloorDiv => {
                let (quotient, rest) = (self.at.ins().sdiv(a, b), self.at.ins().srem(a, b));
                let borrow = self.at.ins().icmp(IntCC::SignedLessThan, rest, zero);
                let borrow = self.resize(borrow, ty, false);
                self.at.ins().isub(quotient, borrow)
            }
            ExprOp::Eq => self.at.ins().icmp(IntCC::Equal, a, b),
            ExprOp::Lt => self.at.ins().icmp(IntCC::SignedLessThan, a, b),
            ExprOp::Le => self.at.ins().icmp(IntCC::SignedLessThanOrEqual, a, b),
            ExprOp::And | ExprOp::Or => {
                let [a, b] = [a, b].map(|part| self.at.ins().icmp(IntCC::NotEqual, part, zero));
                if *op == ExprOp::And { self.at.ins().band(a, b) } else { self.at.ins().bor(a, b) }
            }
            _ => return Err(UNKNOWN),
        };
        Ok(self.resize(result, ty, false))
    }

    /// The low bits of a number.
    fn number(&mut self, number: i128, ty: clif::Type) -> clif::Value {
        let low = self.at.ins().iconst(types::I64, number as i64);
        if ty != types::I128 {
            return self.resize(low, ty, true);
        }
        let high = self.at.ins().iconst(types::I64, (number >> 64) as i64);
        self.at.ins().iconcat(low, high)
    }

    fn resize(&mut self, value: clif::Value, ty: clif::Type, signed: bool) -> clif::Value {
        match self.at.func.dfg.value_type(value).bits().cmp(&ty.bits()) {
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.at.ins().ireduce(ty, value),
            std::cmp::Ordering::Less if signed => self.at.ins().sextend(ty, value),
            std::cmp::Ordering::Less => self.at.ins().uextend(ty, value),
        }
    }

    /// The address and the type of the variable, or the element of its temporary, that a step uses.
    fn element(
        &mut self,
        variable: usize,
        step: &Step,
        counters: &[clif::Value],
    ) -> Result<(clif::Value, clif::Type)> {
        let (slot, ty) = self.slots[variable];
        let start = self.at.ins().stack_addr(types::I64, slot, 0);
        let (Step::ReadElement { index, .. } | Step::WriteElement { index, .. }) = step else {
            return Ok((start, ty));
        };
        let index = self.expr(index, types::I64, counters)?;
        let size = self.number(ty.bytes().into(), types::I64);
        let offset = self.at.ins().imul(index, size);
        Ok((self.at.ins().iadd(start, offset), ty))
    }

    fn block(&mut self) -> clif::Block {
        let block = self.at.func.dfg.make_block();
        self.at.func.layout.append_block(block);
        block
    }

    fn operand(&self, value: Value, copies: &Copies) -> Result<clif::Value> {
        self.old(value).map(|old| *copies.get(&old).unwrap_or(&old))
    }

    fn old(&self, value: Value) -> Result<clif::Value> {
        self.translation.values.get(&value).copied().ok_or(UNKNOWN)
    }
}
