//! Translates Cranelift IR through scop's builder.
//!
//! Blocks and values are tagged with Cranelift's own numbers, so results lead back to them.
//! Cranelift's arithmetic wraps, so no operation gets a flag. Its addresses are plain integers, so a
//! load or store is opaque unless its base is one of the [`pointers`].

use std::collections::{HashMap, HashSet};

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as clif, BlockArg, InstructionData, Opcode};
use scop::ir::{
    BinaryOp, Block, Builder, CastOp, Effects, Flags, Function, InvalidIr, Op, Predicate, Target,
    Terminator, Type, Value,
};

use crate::pointers::pointers;

/// A function in scop's IR, and the way back to Cranelift's.
pub struct Translation {
    pub function: Function,
    /// A value that is only a part of an instruction's translation is in neither.
    pub values: HashMap<Value, clif::Value>,
    pub instructions: HashMap<Value, clif::Inst>,
}

impl Translation {
    pub fn block(&self, block: Block) -> clif::Block {
        clif::Block::from_u32(self.function.block_tag(block) as u32)
    }
}

/// Translates a function that has passed Cranelift's verifier.
///
/// # Errors
///
/// If the result is not well formed.
pub fn translate(source: &clif::Function) -> Result<Function, InvalidIr> {
    Ok(translation(source)?.function)
}

pub fn translation(source: &clif::Function) -> Result<Translation, InvalidIr> {
    let (builder, pointers) = (Builder::new(source.name.to_string()), pointers(source));
    let (blocks, values, instructions) = Default::default();
    let mut t = Translator { source, builder, pointers, blocks, values, instructions };
    for block in source.layout.blocks() {
        t.declare(block);
    }
    for block in source.layout.blocks() {
        for inst in source.layout.block_insts(block) {
            match source.dfg.insts[inst].opcode().is_terminator() {
                true => t.terminator(t.blocks[&block], inst),
                false => t.instruction(t.blocks[&block], inst),
            }
        }
    }
    let values = t.values.into_iter().map(|(source, value)| (value, source)).collect();
    Ok(Translation { function: t.builder.finish()?, values, instructions: t.instructions })
}

struct Translator<'a> {
    source: &'a clif::Function,
    builder: Builder,
    pointers: HashSet<clif::Value>,
    blocks: HashMap<clif::Block, Block>,
    values: HashMap<clif::Value, Value>,
    instructions: HashMap<Value, clif::Inst>,
}

impl Translator<'_> {
    /// Makes a block and all of its values known, since a use may stand before its definition.
    fn declare(&mut self, source: clif::Block) {
        let (dfg, layout) = (&self.source.dfg, &self.source.layout);
        let block = self.builder.block(&source.to_string());
        self.builder.set_block_tag(block, source.as_u32().into());
        self.blocks.insert(source, block);
        for &param in dfg.block_params(source) {
            let value = match layout.entry_block() == Some(source) {
                true => self.builder.argument("", self.ty(param)),
                false => self.builder.param(block, "", self.ty(param)),
            };
            self.bind(param, value);
        }
        for &result in layout.block_insts(source).flat_map(|inst| dfg.inst_results(inst)) {
            let value = match self.constant(result) {
                Some(number) => self.builder.constant(self.ty(result), Op::Const(number)),
                None => self.builder.reserve(),
            };
            self.bind(result, value);
        }
    }

    fn bind(&mut self, source: clif::Value, value: Value) {
        self.builder.set_name(value, &source.to_string());
        self.builder.set_value_tag(value, source.as_u32().into());
        self.values.insert(source, value);
    }

    fn instruction(&mut self, block: Block, inst: clif::Inst) {
        let dfg = &self.source.dfg;
        let (opcode, results) = (dfg.insts[inst].opcode(), dfg.inst_results(inst));
        if opcode == Opcode::Iconst {
            return;
        }
        let modelled = self.memory_op(inst).or_else(|| match *results {
            [result] => self.integer_op(block, inst, result),
            _ => None,
        });
        let uses = dfg.inst_args(inst).iter().map(|&used| self.value(used)).collect();
        let op = modelled.unwrap_or(Op::Opaque(effects(opcode), uses));
        // Each result comes from an instruction of its own, with all of the effects.
        for &result in results {
            self.builder.define(self.value(result), block, self.ty(result), op.clone());
            self.instructions.insert(self.value(result), inst);
        }
        if results.is_empty() {
            self.instructions.insert(self.builder.push(block, Type::Void, op), inst);
        }
    }

    /// An offset from a pointer, or an access there.
    fn memory_op(&self, inst: clif::Inst) -> Option<Op> {
        let dfg = &self.source.dfg;
        let is_pointer = |value| self.ty(value) == Type::Ptr(64);
        let bytes = |value| dfg.value_type(value).bytes();
        Some(match (dfg.insts[inst].opcode(), dfg.inst_args(inst)) {
            (Opcode::Iadd, &[base, index]) if is_pointer(base) => {
                let (base, index) = (self.value(base), self.value(index));
                Op::Offset { base, index, scale: 1, flags: Flags::NONE }
            }
            (Opcode::Load, &[at]) if is_pointer(at) => Op::Load {
                address: self.value(at),
                bytes: bytes(dfg.first_result(inst)),
                ordered: false,
            },
            (Opcode::Store, &[stored, at]) if is_pointer(at) => {
                let (address, value) = (self.value(at), self.value(stored));
                Op::Store { address, value, bytes: bytes(stored), ordered: false }
            }
            _ => return None,
        })
    }

    /// The operation that computes `result`, if scop has one with the same meaning.
    fn integer_op(&mut self, block: Block, inst: clif::Inst, result: clif::Value) -> Option<Op> {
        let (data, ty) = (self.source.dfg.insts[inst], self.ty(result));
        let (arguments, bits) = (self.source.dfg.inst_args(inst), ty.bits()?);
        arguments.iter().try_for_each(|&argument| self.ty(argument).bits().map(drop))?;
        let operands: Vec<_> = arguments.iter().map(|&argument| self.value(argument)).collect();
        let right = arguments.get(1).and_then(|&argument| self.constant(argument));
        let binary = |op, a, b| Op::Binary(op, Flags::NONE, a, b);
        Some(match (data.opcode(), &operands[..]) {
            (Opcode::Ireduce, &[a]) => Op::Cast(CastOp::Trunc, Flags::NONE, a),
            (Opcode::Uextend, &[a]) => Op::Cast(CastOp::ZExt, Flags::NONE, a),
            (Opcode::Sextend, &[a]) => Op::Cast(CastOp::SExt, Flags::NONE, a),
            (Opcode::Iabs, &[a]) => Op::Abs(Flags::NONE, a),
            (Opcode::Ineg, &[a]) => binary(BinaryOp::Sub, self.builder.int(bits, 0), a),
            (Opcode::Bnot, &[a]) => binary(BinaryOp::Xor, a, self.builder.int(bits, -1)),
            (Opcode::Select, &[_, yes, no]) => {
                Op::Select(self.nonzero(block, arguments[0]), yes, no)
            }
            (Opcode::Icmp, &[a, b]) => {
                let holds = self.builder.compare(block, predicate(data.cond_code()?), a, b);
                Op::Cast(CastOp::ZExt, Flags::NONE, holds)
            }
            // Cranelift takes a shift's amount modulo the width.
            (opcode @ (Opcode::Ishl | Opcode::Ushr | Opcode::Sshr), &[a, _]) => {
                binary(binary_op(opcode)?, a, self.builder.int(bits, right? & i128::from(bits - 1)))
            }
            // A division that traps in Cranelift would be undefined in scop.
            (opcode @ (Opcode::Udiv | Opcode::Sdiv | Opcode::Urem | Opcode::Srem), &[a, b]) => {
                right.filter(|&divisor| divisor > 0 && divisor >> (bits - 1) == 0)?;
                binary(binary_op(opcode)?, a, b)
            }
            (opcode, &[a, b]) => binary(binary_op(opcode)?, a, b),
            _ => return None,
        })
    }

    fn terminator(&mut self, block: Block, inst: clif::Inst) {
        let dfg = &self.source.dfg;
        let calls = dfg.insts[inst].branch_destination(&dfg.jump_tables, &dfg.exception_tables);
        let mut targets: Vec<_> = calls.iter().map(|&call| self.target(block, call)).collect();
        let terminator = match (dfg.insts[inst], &targets[..]) {
            (InstructionData::Jump { .. }, [to]) => Terminator::Jump(to.clone()),
            (InstructionData::Brif { arg, .. }, [yes, no]) => {
                Terminator::Branch(self.nonzero(block, arg), [yes.clone(), no.clone()])
            }
            (InstructionData::BranchTable { arg, .. }, _) => {
                // The default edge comes first in Cranelift, and last in scop.
                targets.rotate_left(1);
                let cases = (0..targets.len() as i128 - 1).collect();
                Terminator::Switch(self.value(arg), cases, targets.into())
            }
            (InstructionData::Trap { .. }, _) => Terminator::Unreachable,
            (data, _) => {
                let uses: Vec<_> =
                    dfg.inst_args(inst).iter().map(|&used| self.value(used)).collect();
                if data.opcode().is_call() {
                    self.builder.opaque(block, Type::Void, Effects::UNKNOWN, &uses);
                }
                Terminator::Opaque(uses.into(), targets.into())
            }
        };
        self.builder.terminate(block, terminator);
    }

    fn target(&mut self, from: Block, call: clif::BlockCall) -> Target {
        let dfg = &self.source.dfg;
        let to = call.block(&dfg.value_lists);
        let pairs = call.args(&dfg.value_lists).zip(dfg.block_params(to));
        let arguments = pairs.map(|(argument, &param)| match argument {
            BlockArg::Value(value) => self.value(value),
            _ => self.builder.opaque(from, self.ty(param), Effects::UNKNOWN, &[]),
        });
        let arguments: Vec<_> = arguments.collect();
        Target::new(self.blocks[&to], arguments)
    }

    /// Cranelift's conditions are integers of any width.
    fn nonzero(&mut self, block: Block, condition: clif::Value) -> Value {
        let zero = self.builder.constant(self.ty(condition), Op::Const(0));
        self.builder.compare(block, Predicate::Ne, self.value(condition), zero)
    }

    fn constant(&self, value: clif::Value) -> Option<i128> {
        let dfg = &self.source.dfg;
        match dfg.insts[dfg.value_def(dfg.resolve_aliases(value)).inst()?] {
            InstructionData::UnaryImm { opcode: Opcode::Iconst, imm } => Some(imm.bits().into()),
            _ => None,
        }
    }

    fn value(&self, value: clif::Value) -> Value {
        self.values[&self.source.dfg.resolve_aliases(value)]
    }

    fn ty(&self, value: clif::Value) -> Type {
        let ty = self.source.dfg.value_type(value);
        match self.pointers.contains(&self.source.dfg.resolve_aliases(value)) {
            true => Type::Ptr(64),
            false if ty.is_int() => Type::Int(ty.bits()),
            false => Type::Other,
        }
    }
}

fn effects(opcode: Opcode) -> Effects {
    let ordered = opcode.is_call() || opcode.can_trap() || opcode.other_side_effects();
    match (ordered, opcode.can_store(), opcode.can_load()) {
        (true, ..) => Effects::UNKNOWN,
        (_, true, _) => Effects::READS | Effects::WRITES | Effects::TRAPS,
        (_, _, true) => Effects::READS | Effects::TRAPS,
        _ => Effects::NONE,
    }
}

fn binary_op(opcode: Opcode) -> Option<BinaryOp> {
    Some(match opcode {
        Opcode::Iadd => BinaryOp::Add,
        Opcode::Isub => BinaryOp::Sub,
        Opcode::Imul => BinaryOp::Mul,
        Opcode::Udiv => BinaryOp::UDiv,
        Opcode::Sdiv => BinaryOp::SDiv,
        Opcode::Urem => BinaryOp::URem,
        Opcode::Srem => BinaryOp::SRem,
        Opcode::Ishl => BinaryOp::Shl,
        Opcode::Ushr => BinaryOp::LShr,
        Opcode::Sshr => BinaryOp::AShr,
        Opcode::Band => BinaryOp::And,
        Opcode::Bor => BinaryOp::Or,
        Opcode::Bxor => BinaryOp::Xor,
        Opcode::Smin => BinaryOp::SMin,
        Opcode::Smax => BinaryOp::SMax,
        Opcode::Umin => BinaryOp::UMin,
        Opcode::Umax => BinaryOp::UMax,
        _ => return None,
    })
}

fn predicate(code: IntCC) -> Predicate {
    match code {
        IntCC::Equal => Predicate::Eq,
        IntCC::NotEqual => Predicate::Ne,
        IntCC::SignedLessThan => Predicate::Slt,
        IntCC::SignedLessThanOrEqual => Predicate::Sle,
        IntCC::SignedGreaterThan => Predicate::Sgt,
        IntCC::SignedGreaterThanOrEqual => Predicate::Sge,
        IntCC::UnsignedLessThan => Predicate::Ult,
        IntCC::UnsignedLessThanOrEqual => Predicate::Ule,
        IntCC::UnsignedGreaterThan => Predicate::Ugt,
        IntCC::UnsignedGreaterThanOrEqual => Predicate::Uge,
    }
}
