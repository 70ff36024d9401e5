//! An interpreter for scop's IR, which shares no code with the analysis.
//!
//! Poison spreads through arithmetic and memory; a select or a block parameter passes it on only
//! when it is chosen; `freeze` replaces it with a seeded value. A branch or an address on poison,
//! a failed assumption, a bad division, an access outside its object and a false promise about
//! aliasing are undefined behaviour.

mod arithmetic;
mod errno;
mod facts;
mod heap;
mod input;
mod memory;
mod reorder;
mod trace;

use std::collections::BTreeSet;

pub use arithmetic::{holds, signed, truncate};
pub use errno::{address as errno_address, sets_errno};
pub use heap::Heap;
pub use input::Input;
pub use memory::Memory;
pub use reorder::Reordering;
use scop::AccessKind::{self, Read, Write};
use scop::ir::{Block, Effects, Flags, FloatOp, Function, Op, Target, Terminator, Type, Value};
pub use trace::{Datum, Origin, Step, Touch, Trace};

use crate::dice::mix;

/// Objects lie this far apart, and each reaches a sixteenth of that to either side.
const OBJECT_SPACING: u64 = 1 << 44;
/// The numbers of the objects on the stack. Arguments come before them, and globals after.
const LOCALS: std::ops::Range<u64> = 0x100..0x1_0000;
/// How many objects the globals are spread over. Fresh allocations come after them.
const GLOBALS: u64 = 0x1_0000;
/// The most bytes that one fill or copy may cover.
const MAX_LENGTH: u128 = 1 << 10;

/// Why a run is void.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undefined {
    /// Poison decided a branch.
    Branch,
    /// An address or a length was poison, or an access left its object.
    Address,
    /// An assumption failed.
    Assumption,
    /// A division by zero or poison, or one that overflows.
    Division,
    /// Accesses that are said to be apart met, or constant memory was written.
    Aliasing,
    /// Not the program's fault: the interpreter cannot run this.
    Unsupported,
}

/// Runs `f` for at most `limit` blocks.
///
/// # Errors
///
/// If the run has undefined behaviour.
pub fn run(f: &Function, input: &Input, limit: usize) -> Result<Trace, Undefined> {
    run_with(f, input, limit, Heap::default())
}

/// The same for a function that calls `malloc`. One call in eight fails.
///
/// # Errors
///
/// If the run has undefined behaviour.
pub fn run_with(f: &Function, input: &Input, limit: usize, heap: Heap) -> Result<Trace, Undefined> {
    let mut machine = Machine::new(f, input, heap);
    let mut block = f.entry();
    let mut arguments = Vec::new();
    while machine.trace.steps.len() < limit {
        machine.run_block(block, &arguments)?;
        let Some(edge) = machine.follow(f.terminator(block))? else {
            machine.trace.finished = true;
            break;
        };
        arguments.clear();
        arguments.extend(edge.arguments().iter().map(|&argument| machine.datum(argument)));
        block = edge.block();
    }
    if facts::hold(f, &machine.trace) { Ok(machine.trace) } else { Err(Undefined::Aliasing) }
}

/// Whether an address lies on the stack or in a temporary, where it does not outlive the run.
pub fn is_local(address: u64) -> bool {
    LOCALS.contains(&(address / OBJECT_SPACING))
}

struct Machine<'a> {
    f: &'a Function,
    input: &'a Input,
    trace: Trace,
    allocas: u64,
    /// The same for new code. They lie apart, so that what an old one holds before any store is the same.
    new_locals: u64,
    /// The allocations that calls have returned.
    fresh: u64,
    /// The unaliased objects that calls can reach, since their address was stored or passed on.
    captured: BTreeSet<u64>,
}

impl<'a> Machine<'a> {
    fn new_local(&mut self) -> Datum {
        self.new_locals += 1;
        object(LOCALS.end - 1 - self.new_locals)
    }

    fn new(f: &'a Function, input: &'a Input, heap: Heap) -> Self {
        let trace = Trace {
            steps: Vec::new(),
            touches: Vec::new(),
            finished: false,
            froze_poison: false,
            froze_poison_late: false,
            stores: Vec::new(),
            returned: None,
            calls: Vec::new(),
            memory: Memory::new(input.seed),
            heap,
            results: Vec::new(),
            values: vec![Datum::default(); f.values().len()],
        };
        let mut machine = Self {
            f,
            input,
            trace,
            allocas: 0,
            new_locals: 0,
            fresh: 0,
            captured: BTreeSet::new(),
        };
        for value in f.values() {
            let datum = match *f.op(value) {
                Op::Argument(position) => input.arguments[position as usize],
                Op::Const(number) => Datum::number(Some(number as u128)),
                Op::OpaqueConst => Datum::number(Some(0)),
                Op::Global => global(f.value_name(value)),
                _ => continue,
            };
            machine.define(value, datum);
        }
        machine
    }

    fn run_block(&mut self, block: Block, arguments: &[Datum]) -> Result<(), Undefined> {
        let (touches, results) = (self.trace.touches.len(), self.trace.results.len());
        for (&param, &argument) in self.f.params(block).iter().zip(arguments) {
            self.define(param, argument);
        }
        for &instruction in self.f.instructions(block) {
            let result = self.execute(instruction)?;
            self.define(instruction, result);
        }
        self.trace.steps.push(Step { block, touches: touches..self.trace.touches.len(), results });
        Ok(())
    }

    fn define(&mut self, value: Value, mut datum: Datum) {
        let width = self.width(value);
        datum.bits = datum.bits.map(|bits| truncate(bits, width));
        if let Some((first, last)) = self.f.range(value) {
            let past_first = |bits: u128| truncate(bits.wrapping_sub(first as u128), width);
            datum.bits = datum.bits.filter(|&bits| past_first(bits) <= past_first(last as u128));
        }
        self.trace.values[value.index()] = datum;
        self.trace.results.push(datum);
    }

    fn follow(&mut self, terminator: &'a Terminator) -> Result<Option<&'a Target>, Undefined> {
        let position = match terminator {
            Terminator::Branch(condition, _) => {
                usize::from(self.bits(*condition).ok_or(Undefined::Branch)? == 0)
            }
            Terminator::Switch(value, cases, _) => {
                let (bits, width) =
                    (self.bits(*value).ok_or(Undefined::Branch)?, self.width(*value));
                let case = cases.iter().position(|&case| truncate(case as u128, width) == bits);
                case.unwrap_or(cases.len())
            }
            Terminator::Opaque(_, targets) => self.noise() as usize % targets.len().max(1),
            Terminator::Return(value) => {
                self.trace.returned = value.map(|value| self.datum(value));
                0
            }
            _ => 0,
        };
        Ok(terminator.targets().get(position))
    }

    fn execute(&mut self, value: Value) -> Result<Datum, Undefined> {
        let bits = match *self.f.op(value) {
            Op::Binary(op, flags, a, b) => {
                arithmetic::binary(op, flags, self.bits(a), self.bits(b), self.width(a))?
            }
            Op::Compare(predicate, flags, a, b) => (self.bits(a).zip(self.bits(b)))
                .and_then(|(x, y)| arithmetic::compare(predicate, flags, x, y, self.width(a))),
            Op::Abs(flags, a) => {
                self.bits(a).and_then(|x| arithmetic::abs(flags, x, self.width(a)))
            }
            Op::Cast(op, flags, a) => {
                let (from, to) = (self.width(a), self.width(value));
                let bits = self.bits(a).and_then(|x| arithmetic::cast(op, flags, x, from, to));
                return Ok(Datum { bits, ..self.datum(a) });
            }
            Op::Select(condition, yes, no) => match self.bits(condition) {
                Some(holds) => return Ok(self.datum(if holds == 1 { yes } else { no })),
                None => None,
            },
            Op::Freeze(a) if self.bits(a).is_some() => return Ok(self.datum(a)),
            Op::Freeze(_) => {
                self.trace.froze_poison = true;
                // One in the entry block chooses the same before and after a rewrite.
                let is_late = self.f.block_of(value) != Some(self.f.entry());
                self.trace.froze_poison_late |= is_late;
                let own = mix(self.input.seed, name_digest(self.f.value_name(value)));
                Some((i128::from(if is_late { self.noise() } else { own } % 12) - 4) as u128)
            }
            Op::Offset { base, index, scale, flags } => {
                let bits = self.bits(base).zip(self.bits(index)).and_then(|(address, steps)| {
                    let steps = signed(steps, self.width(index));
                    arithmetic::offset(address, steps, scale, flags, self.width(base))
                });
                return Ok(Datum { bits, ..self.datum(base) });
            }
            Op::Float(op, flags, a, b) => {
                self.bits(a).zip(self.bits(b)).map(|(a, b)| float(op, flags, a, b))
            }
            Op::FloatLess(_, a, b) => self.bits(a).zip(self.bits(b)).map(|(a, b)| (a < b).into()),
            Op::Alloca if self.f.value_name(value).starts_with("scop") => {
                return Ok(self.new_local());
            }
            Op::Alloca => {
                self.allocas += 1;
                return Ok(object(LOCALS.start + 1 + self.allocas));
            }
            Op::Load { address, bytes, .. } => {
                let at = self.touch(value, Read, self.datum(address), bytes.into())?;
                let (bits, touch) =
                    (self.trace.memory.load(at, bytes.into()), self.trace.touches.len());
                let origin = bits.zip(touch.checked_sub(1));
                let origin = origin.map(|(bits, touch)| Origin { touch, address: bits as u64 });
                return Ok(Datum { origin, ..Datum::number(bits) });
            }
            Op::Store { address, value: stored, bytes, .. } => {
                let at = self.touch(value, Write, self.datum(address), bytes.into())?;
                self.trace.memory.store(at, bytes.into(), self.bits(stored));
                if !is_local(at) {
                    self.capture(stored);
                }
                self.trace.stores.push((at, self.bits(stored)));
                None
            }
            Op::MemSet { address, value: byte, length } => {
                let (length, byte) = (self.length(length)?, self.bits(byte).map(|bits| bits as u8));
                let at = self.touch(value, Write, self.datum(address), length)?;
                (0..length).for_each(|k| self.trace.memory.set_byte(at + k, byte));
                None
            }
            Op::MemCopy { to, from, length } => {
                let length = self.length(length)?;
                let from = self.touch(value, Read, self.datum(from), length)?;
                let to = self.touch(value, Write, self.datum(to), length)?;
                let bytes: Vec<_> = (0..length).map(|k| self.trace.memory.byte(from + k)).collect();
                (to..).zip(bytes).for_each(|(at, byte)| self.trace.memory.set_byte(at, byte));
                None
            }
            Op::Assume(condition) if self.bits(condition) == Some(1) => None,
            Op::Assume(_) => return Err(Undefined::Assumption),
            Op::Opaque(_, ref operands)
                if let Some(allocates) = self.trace.heap.allocates(value) =>
            {
                let argument = self.bits(operands[0]).ok_or(Undefined::Address)? as u64;
                if !allocates {
                    self.trace.heap.free(argument)?;
                } else if !self.noise().is_multiple_of(8) {
                    let block = self.new_local();
                    self.trace.heap.add(block.object, argument);
                    return Ok(block);
                }
                Some(0)
            }
            Op::Opaque(effects, ref operands) if self.f.is_unaliased(value) => {
                self.call(value, effects, operands)?;
                self.fresh += 1;
                return Ok(object(LOCALS.end + GLOBALS + self.fresh));
            }
            Op::Opaque(effects, ref operands) => self.call(value, effects, operands)?,
            _ => return Err(Undefined::Unsupported),
        };
        Ok(Datum::number(bits))
    }

    /// Does a little of everything that the effects allow, and gives a number below 8.
    fn call(
        &mut self,
        value: Value,
        effects: Effects,
        operands: &[Value],
    ) -> Result<Option<u128>, Undefined> {
        let f = self.f;
        let digest = |sum, bits: Option<u128>| Some(mix(sum, bits? as u64));
        let mut result = operands.iter().map(|&v| self.bits(v)).try_fold(self.input.seed, digest);
        if effects.contains(Effects::ORDERED) {
            self.trace.calls.push(operands.iter().map(|&v| self.bits(v)).collect());
            result = digest(self.input.seed, Some(self.trace.calls.len() as u128));
        }
        let rights = [
            (Read, Effects::READS_ARGUMENTS, Effects::READS),
            (Write, Effects::WRITES_ARGUMENTS, Effects::WRITES),
        ];
        for (kind, through_operands, anywhere) in rights {
            let passed = operands.iter().filter(|_| effects.contains(through_operands));
            let escaped = f.arguments().iter().filter(|&&argument| !f.is_unaliased(argument));
            for &address in passed.chain(escaped.filter(|_| effects.contains(anywhere))) {
                if matches!(f.ty(address), Type::Ptr(_)) && *f.op(address) != Op::Global {
                    let at = self.touch(value, kind, self.datum(address), 4)?;
                    match kind {
                        Read => {
                            result = result.and_then(|r| digest(r, self.trace.memory.load(at, 4)))
                        }
                        Write => self.trace.memory.store(at, 4, result.map(|r| (r % 8).into())),
                    }
                }
            }
        }
        if effects.contains(Effects::UNKNOWN) {
            operands.iter().for_each(|&operand| self.capture(operand));
            for object in self.captured.clone() {
                self.overwrite(value, object, result.map(|r| (r % 8).into()))?;
            }
        }
        if sets_errno(f, value) && result.is_some_and(|result| result % 2 == 1) {
            self.overwrite(value, errno::address(), Some(errno::CODE))?;
        }
        Ok(result.map(|result| (result % 8).into()))
    }

    fn overwrite(
        &mut self,
        call: Value,
        address: u64,
        bits: Option<u128>,
    ) -> Result<(), Undefined> {
        let at = self.touch(call, Write, Datum::number(Some(address.into())), 4)?;
        self.trace.memory.store(at, 4, bits);
        Ok(())
    }

    fn capture(&mut self, value: Value) {
        let (f, object) = (self.f, self.datum(value).object);
        let is_own = |&argument: &Value| {
            f.is_unaliased(argument)
                && !f.is_read_only(argument)
                && self.datum(argument).object == object
        };
        let fresh = LOCALS.end + GLOBALS + 1..=LOCALS.end + GLOBALS + self.fresh;
        if fresh.contains(&(object / OBJECT_SPACING)) || f.arguments().iter().any(is_own) {
            self.captured.insert(object);
        }
    }

    fn touch(
        &mut self,
        instruction: Value,
        kind: AccessKind,
        address: Datum,
        bytes: u64,
    ) -> Result<u64, Undefined> {
        if bytes == 0 {
            return Ok(0);
        }
        let at = address.bits.ok_or(Undefined::Address)? as u64;
        let strays = address.object != 0 && at.abs_diff(address.object) > OBJECT_SPACING / 16;
        if strays || at.checked_add(bytes).is_none() || self.trace.heap.forbids(at, bytes) {
            return Err(Undefined::Address);
        }
        self.trace.touches.push(Touch {
            instruction,
            kind,
            address: at,
            bytes,
            origin: address.origin,
        });
        Ok(at)
    }

    fn length(&self, value: Value) -> Result<u64, Undefined> {
        let length = self.bits(value).ok_or(Undefined::Address)?;
        if length <= MAX_LENGTH { Ok(length as u64) } else { Err(Undefined::Unsupported) }
    }

    fn noise(&self) -> u64 {
        mix(self.input.seed, self.trace.results.len() as u64)
    }

    fn datum(&self, value: Value) -> Datum {
        self.trace.values[value.index()]
    }

    fn bits(&self, value: Value) -> Option<u128> {
        self.trace.values[value.index()].bits
    }

    fn width(&self, value: Value) -> u32 {
        match self.f.ty(value) {
            Type::Int(width) | Type::Ptr(width) | Type::Float(width) => width,
            _ => 128,
        }
    }
}

fn object(slot: u64) -> Datum {
    let object = slot * OBJECT_SPACING;
    Datum { bits: Some(object.into()), object, origin: None }
}

fn global(name: &str) -> Datum {
    object(LOCALS.end + 1 + name_digest(name) % GLOBALS)
}

/// A number for a name, which is the same for `a` and `\61`.
fn name_digest(name: &str) -> u64 {
    let mut parts = name.split('\\');
    let plain = parts.next().unwrap_or_default().bytes();
    let escaped = parts.flat_map(|part| {
        let byte = part.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        byte.into_iter().chain(part.bytes().skip(if byte.is_some() { 2 } else { 0 }))
    });
    plain.chain(escaped).map(u64::from).fold(0, mix)
}

/// Stands in for floating point: exact where the IR allows reassociation, and otherwise scrambled,
/// so that any change of order shows. To a minimum or maximum, 7 is NaN.
fn float(op: FloatOp, flags: Flags, a: u128, b: u128) -> u128 {
    const NAN: u128 = 7;
    let exact = match op {
        FloatOp::Add => a.wrapping_add(b),
        FloatOp::Sub => a.wrapping_sub(b),
        FloatOp::Mul => a.wrapping_mul(b),
        FloatOp::Minimum | FloatOp::Maximum if a == NAN || b == NAN => return NAN,
        _ if a == NAN || b == NAN => return a ^ b ^ NAN,
        FloatOp::Min | FloatOp::Minimum | FloatOp::MinimumNum => return a.min(b),
        _ => return a.max(b),
    };
    if flags.contains(Flags::REASSOC) { exact } else { mix(exact as u64, 0).into() }
}
