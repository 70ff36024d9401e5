//! Runs a function with the iterations of one execution of a loop in another order.

use rustc_hash::FxHashSet;
use scop::ir::{Block, Flags, Function, Op, Value};

use super::{Datum, Heap, Input, Machine, Step, Trace, Undefined, arithmetic, float};

/// Which iterations to run in which order, and what passes between them.
#[derive(Clone, Debug)]
pub struct Reordering<'a> {
    /// The run in the original order.
    pub original: &'a Trace,
    /// The steps of it at which the loop's header ran, in their new order. The iteration that
    /// leaves the loop stays the last.
    pub iterations: Vec<usize>,
    /// The header's phis that each iteration takes from the one that ran before it. The others are
    /// what they were in that iteration of the original.
    pub accumulators: &'a [Value],
    /// The updates of reductions, which lose the flags that make poison.
    pub updates: &'a FxHashSet<Value>,
    /// Whether those are taken to have `reassoc`.
    pub reassociates: bool,
}

impl Reordering<'_> {
    /// Runs `f` for at most `limit` blocks.
    ///
    /// # Errors
    ///
    /// If the run has undefined behaviour.
    pub fn run(&self, f: &Function, input: &Input, limit: usize) -> Result<Trace, Undefined> {
        let mut machine = Machine::new(f, input, Heap::default());
        let first = self.iterations.iter().copied().min().unwrap_or(0);
        let (header, mut iterations) = (self.original.steps[first].block, self.iterations.iter());
        let (mut block, mut arguments) = (f.entry(), Vec::new());
        while machine.trace.steps.len() < limit {
            let is_reordered = machine.trace.steps.len() >= first && iterations.len() > 0;
            if is_reordered
                && block == header
                && let Some(&step) = iterations.next()
            {
                for (argument, phi) in arguments.iter_mut().zip(f.params(header)) {
                    let old = self.original.value_at(f, *phi, step);
                    *argument =
                        old.filter(|_| !self.accumulators.contains(phi)).unwrap_or(*argument);
                }
            }
            self.run_block(&mut machine, block, &arguments)?;
            let Some(edge) = machine.follow(f.terminator(block))? else {
                machine.trace.finished = true;
                break;
            };
            arguments = edge.arguments().iter().map(|&argument| machine.datum(argument)).collect();
            block = edge.block();
        }
        Ok(machine.trace)
    }

    fn run_block(
        &self,
        machine: &mut Machine,
        block: Block,
        arguments: &[Datum],
    ) -> Result<(), Undefined> {
        let (f, touches, results) =
            (machine.f, machine.trace.touches.len(), machine.trace.results.len());
        for (&param, &argument) in f.params(block).iter().zip(arguments) {
            machine.define(param, argument);
        }
        for &value in f.instructions(block) {
            let bits = |operand| machine.bits(operand);
            let result = match *f.op(value) {
                _ if !self.updates.contains(&value) => machine.execute(value)?,
                Op::Binary(op, _, a, b) => Datum::number(arithmetic::binary(
                    op,
                    Flags::NONE,
                    bits(a),
                    bits(b),
                    machine.width(a),
                )?),
                Op::Cast(op, _, a) => Datum::number(bits(a).and_then(|x| {
                    arithmetic::cast(op, Flags::NONE, x, machine.width(a), machine.width(value))
                })),
                Op::Float(op, _, a, b) if self.reassociates => Datum::number(
                    bits(a).zip(bits(b)).map(|(a, b)| float(op, Flags::REASSOC, a, b)),
                ),
                _ => machine.execute(value)?,
            };
            machine.define(value, result);
        }
        let touches = touches..machine.trace.touches.len();
        machine.trace.steps.push(Step { block, touches, results });
        Ok(())
    }
}

impl Trace {
    /// Whether any integer that it computed was poison.
    pub fn has_poison(&self, f: &Function) -> bool {
        self.steps.iter().any(|step| {
            let values = f.params(step.block).iter().chain(f.instructions(step.block));
            let mut results = values.zip(&self.results[step.results..]);
            results.any(|(&value, datum)| f.ty(value).bits().is_some() && datum.bits.is_none())
        })
    }
}
