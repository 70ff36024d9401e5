//! Any sequence of calls to the builder gives a well-formed function or an error.

#![no_main]

use arbitrary::{Result, Unstructured};
use libfuzzer_sys::fuzz_target;
use scop::ir::{
    BinaryOp, Block, Builder, CastOp, Effects, Flags, FloatOp, Op, Predicate, Target, Terminator,
    Type, Value,
};

const TYPES: [Type; 11] = [
    Type::Int(1),
    Type::Int(32),
    Type::Ptr(64),
    Type::Int(64),
    Type::Int(128),
    Type::Float(64),
    Type::Void,
    Type::Other,
    Type::Int(0),
    Type::Int(129),
    Type::Ptr(u32::MAX),
];

struct Driver<'a> {
    input: Unstructured<'a>,
    builder: Builder,
    /// The last of each is from another builder.
    blocks: Vec<Block>,
    values: Vec<Value>,
}

impl Driver<'_> {
    fn block(&mut self) -> Result<Block> {
        self.input.choose(&self.blocks).copied()
    }

    fn value(&mut self) -> Result<Value> {
        self.input.choose(&self.values).copied()
    }

    fn values(&mut self) -> Result<Box<[Value]>> {
        (0..self.input.int_in_range(0..=3)?).map(|_| self.value()).collect()
    }

    fn target(&mut self) -> Result<Target> {
        Ok(Target::new(self.block()?, self.values()?))
    }

    fn targets(&mut self) -> Result<Box<[Target]>> {
        (0..self.input.int_in_range(0..=4)?).map(|_| self.target()).collect()
    }

    fn op(&mut self) -> Result<Op> {
        let (a, b, flags) = (self.value()?, self.value()?, Flags::NSW);
        let binary = [BinaryOp::Add, BinaryOp::SCmp, BinaryOp::UMulOverflows];
        let casts = [CastOp::Trunc, CastOp::ZExt, CastOp::SExt, CastOp::Reinterpret];
        Ok(match self.input.int_in_range(0..=18)? {
            0 => Op::Opaque(Effects::UNKNOWN, self.values()?),
            1 => Op::Binary(*self.input.choose(&binary)?, flags, a, b),
            2 => Op::Compare(Predicate::Slt, flags, a, b),
            3 => Op::Cast(*self.input.choose(&casts)?, flags, a),
            4 => Op::Select(self.value()?, a, b),
            5 => Op::Abs(flags, a),
            6 => Op::Freeze(a),
            7 => Op::Offset { base: a, index: b, scale: 4, flags },
            8 if self.input.arbitrary()? => Op::FloatLess(flags, a, b),
            8 => Op::Float(FloatOp::Add, flags, a, b),
            9 => Op::Load { address: a, bytes: 4, ordered: false },
            10 => Op::Store { address: a, value: b, bytes: 4, ordered: false },
            11 => Op::MemSet { address: a, value: b, length: self.value()? },
            12 => Op::MemCopy { to: a, from: b, length: self.value()? },
            13 => Op::Assume(a),
            14 => Op::Alloca,
            15 => Op::Const(self.input.arbitrary()?),
            16 => Op::Global,
            17 => Op::Param(self.input.int_in_range(0..=3)?),
            _ => Op::Argument(self.input.int_in_range(0..=3)?),
        })
    }

    fn terminator(&mut self) -> Result<Terminator> {
        Ok(match self.input.int_in_range(0..=6)? {
            0 => Terminator::Jump(self.target()?),
            1 => Terminator::Branch(self.value()?, [self.target()?, self.target()?]),
            2 => Terminator::Opaque(self.values()?, self.targets()?),
            3 => {
                let cases = (0..self.input.int_in_range(0..=3)?)
                    .map(|_| self.input.arbitrary::<i8>().map(i128::from))
                    .collect::<Result<_>>()?;
                Terminator::Switch(self.value()?, cases, self.targets()?)
            }
            4 => Terminator::Invoke([self.target()?, self.target()?]),
            5 => Terminator::Return(Some(self.value()?)),
            _ => Terminator::Unreachable,
        })
    }

    fn step(&mut self) -> Result<()> {
        let (block, value, ty) = (self.block()?, self.value()?, *self.input.choose(&TYPES)?);
        let op = self.op()?;
        let builder = &mut self.builder;
        let made = match self.input.int_in_range(0..=10)? {
            0 => builder.push(block, ty, op),
            1 => builder.param(block, "p", ty),
            2 => builder.argument("a", ty),
            3 => builder.constant(ty, op),
            4 => builder.reserve(),
            call => {
                match call {
                    5 => builder.define(value, block, ty, op),
                    6 => builder.define_param(value, block, ty),
                    7 => builder.set_type(value, ty),
                    8 => builder.set_op(value, op),
                    9 => builder.set_range(value, i128::MIN, 7),
                    _ => {
                        let terminator = self.terminator()?;
                        self.builder.terminate(block, terminator);
                    }
                }
                return Ok(());
            }
        };
        self.values.insert(self.values.len() - 1, made);
        Ok(())
    }
}

fn build(data: &[u8]) -> Result<Builder> {
    let mut input = Unstructured::new(data);
    let (mut builder, mut other) = (Builder::new("f"), Builder::new("other"));
    let own = input.int_in_range(0..=12)?;
    let mut blocks: Vec<_> = (0..own).map(|_| builder.block("b")).collect();
    blocks.extend((0..20).map(|_| other.block("b")).last());
    let mut values = vec![builder.argument("c", Type::Int(1))];
    values.extend((0..100).map(|_| other.reserve()).last());
    let mut driver = Driver { input, builder, blocks, values };
    for _ in 0..driver.input.int_in_range(0..=60)? {
        driver.step()?;
    }
    for position in 0..own {
        if driver.input.arbitrary::<u8>()? != u8::MAX {
            let terminator = driver.terminator()?;
            driver.builder.terminate(driver.blocks[position], terminator);
        }
    }
    Ok(driver.builder)
}

fuzz_target!(|data: &[u8]| {
    if let Ok(Ok(function)) = build(data).map(Builder::finish) {
        scop_fuzz::assert_well_formed(&function);
    }
});
