//! Turning phis into block parameters, once every block is read.

use super::names::Label;
use super::{Lowered, Lowering};
use crate::ir::{Block, Location, Op, Target, Terminator, Value};
use crate::llvm::error::{Fault, Result};
use crate::llvm::lexer::Token;
use crate::llvm::source::Span;

/// A terminator whose edges have no arguments yet.
pub(super) enum Exit {
    Jump(Label),
    Branch(Value, [Label; 2]),
    Switch(Value, Vec<i128>, Vec<Label>),
    Invoke([Label; 2]),
    Return(Option<Value>),
    Unreachable,
    Opaque(Vec<Value>, Vec<Label>),
}

#[derive(Default)]
pub(super) struct Edges {
    pub exits: Vec<(Block, Location, Exit)>,
    /// Each phi's block and name, in the order of the text.
    phis: Vec<(Block, Span)>,
    /// A position in `phis`, a predecessor, and the value that comes from it.
    inputs: Vec<(usize, Label, Value)>,
}

/// What one phi takes from one predecessor.
struct Input {
    from: Block,
    phi: usize,
    value: Value,
    /// LLVM repeats it for each edge between the two blocks; this many are still to be matched.
    edges: usize,
}

impl Lowering<'_, '_> {
    pub(super) fn phi(&mut self, block: Block, name: Span) -> Result<Lowered> {
        self.flags()?;
        let ty = self.ty()?;
        // A constant expression has to be computed before any of the edges is taken.
        self.block = self.entry;
        while self.cursor.eat(Token::OpenSquare) {
            let value = self.operand(ty)?.value;
            self.cursor.comma()?;
            let label = self.label()?;
            self.cursor.expect(Token::CloseSquare, "`]`")?;
            self.edges.inputs.push((self.edges.phis.len(), label, value));
            if !self.cursor.eat_list_comma() {
                break;
            }
        }
        self.edges.phis.push((block, name));
        Ok(Lowered::new(ty, Op::Param(0)))
    }

    /// Ends every block.
    pub(super) fn connect(&mut self) -> Result<()> {
        let inputs = &mut self.inputs()?;
        for (block, location, exit) in std::mem::take(&mut self.edges.exits) {
            let mut edge = |label| self.edge(block, label, inputs);
            let terminator = match exit {
                Exit::Jump(to) => Terminator::Jump(edge(to)?),
                Exit::Branch(value, [a, b]) => Terminator::Branch(value, [edge(a)?, edge(b)?]),
                Exit::Switch(value, cases, labels) => {
                    let targets = labels.into_iter().map(edge).collect::<Result<_>>()?;
                    Terminator::Switch(value, cases.into(), targets)
                }
                Exit::Invoke([a, b]) => Terminator::Invoke([edge(a)?, edge(b)?]),
                Exit::Return(value) => Terminator::Return(value),
                Exit::Unreachable => Terminator::Unreachable,
                Exit::Opaque(uses, labels) => {
                    let targets = labels.into_iter().map(edge).collect::<Result<_>>()?;
                    Terminator::Opaque(uses.into(), targets)
                }
            };
            self.builder.at(location);
            self.builder.terminate(block, terminator);
        }
        match inputs.iter().find(|input| input.edges > 0) {
            Some(extra) => Err(self.bad_phi(extra.phi, "has more values than edges", extra.from)),
            None => Ok(()),
        }
    }

    /// Every phi's inputs, by predecessor and then in the order of the text.
    fn inputs(&self) -> Result<Vec<Input>> {
        let mut written = Vec::with_capacity(self.edges.inputs.len());
        for &(phi, label, value) in &self.edges.inputs {
            written.push(Input { from: self.names.block(label)?, phi, value, edges: 1 });
        }
        written.sort_unstable_by_key(|input| (input.from, input.phi, input.value));
        written.dedup_by(|next, kept| {
            let same = (next.from, next.phi, next.value) == (kept.from, kept.phi, kept.value);
            kept.edges += usize::from(same);
            same
        });
        match written.array_windows().find(|[a, b]| (a.from, a.phi) == (b.from, b.phi)) {
            Some([input, _]) => Err(self.bad_phi(input.phi, "has different values", input.from)),
            None => Ok(written),
        }
    }

    fn edge(&self, from: Block, to: Label, inputs: &mut [Input]) -> Result<Target> {
        let to = self.names.block(to)?;
        let phis = &self.edges.phis;
        let first = phis.partition_point(|phi| phi.0 < to);
        let count = phis[first..].iter().take_while(|phi| phi.0 == to).count();
        if count == 0 {
            return Ok(to.into());
        }
        let start = inputs.partition_point(|input| (input.from, input.phi) < (from, first));
        let mut arguments = Vec::with_capacity(count);
        for (at, phi) in (start..).zip(first..first + count) {
            match inputs.get_mut(at) {
                Some(input) if (input.from, input.phi) == (from, phi) && input.edges > 0 => {
                    input.edges -= 1;
                    arguments.push(input.value);
                }
                _ => return Err(self.bad_phi(phi, "lacks a value for an edge", from)),
            }
        }
        Ok(Target::new(to, arguments))
    }

    fn bad_phi(&self, phi: usize, problem: &str, from: Block) -> Fault {
        let message = format!("this phi {problem} from {}", self.names.block_name(from));
        Fault::invalid(self.edges.phis[phi].1.clone(), message)
    }
}
