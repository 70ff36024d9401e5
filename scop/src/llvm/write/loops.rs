//! Writing a plan's tests and loops.

use super::body::{Copies, Generator};
use super::emit::COUNTER_BITS;
use crate::codegen::{Hint, Node};
use crate::ir::{Op, Value};
use crate::program::Refusal;

/// Writes a [`Node::Run`], from the position that it names and its counters.
type Run<'r, G> = dyn FnMut(&mut G, usize, &[String]) -> Result<(), Refusal> + 'r;

/// Writes a loop's body, from its iterator.
type Inside<'r, G> = dyn FnMut(&mut G, &str) -> Result<(), Refusal> + 'r;

/// The [`Run`] of a plan's own loops.
pub(super) fn run_body(
    code: &mut Generator,
    body: usize,
    counters: &[String],
) -> Result<(), Refusal> {
    code.body(&code.plan.bodies()[body], counters)
}

impl Generator<'_> {
    /// Computes the inputs and runs the tests, which fail to the label `fallback`.
    pub fn tests(&mut self, fallback: &str) -> Result<(), Refusal> {
        let mut copies = Copies::default();
        self.stage(self.plan.prologue(), self.plan.inputs(), &mut copies)?;
        for test in self.plan.tests() {
            if let Some(scan) = test.scan() {
                self.scan(scan, &mut copies, fallback)?;
            } else {
                let passed = self.out.names.fresh("passed");
                let condition = self.out.condition(test.condition(), test.bits(), &[]);
                self.out.branch(&condition, &passed, fallback);
                self.out.start(&passed);
            }
            self.stage(test.prologue(), test.inputs(), &mut copies)?;
        }
        Ok(())
    }

    fn stage(
        &mut self,
        prologue: &[Value],
        inputs: &[Value],
        copies: &mut Copies,
    ) -> Result<(), Refusal> {
        let names = self.out.names;
        for &instruction in prologue {
            if let (&Op::Load { address, .. }, Some(_)) =
                (names.f.op(instruction), names.line(instruction))
            {
                // The old nest may never run it, so its alignment and `!tbaa` say nothing.
                let (ty, pointer) = (names.ty(instruction)?, self.pointer_type(address)?);
                let address = self.operand(address, copies, 0)?;
                let copy = self.out.value(format_args!("load {ty}, {pointer} {address}, align 1"));
                copies.insert(instruction, copy);
            } else {
                self.copy(instruction, true, copies, 0)?;
            }
        }
        for &input in inputs {
            let frozen = self.frozen(input, copies)?;
            self.out.inputs.insert(input, frozen);
        }
        Ok(())
    }

    pub fn node(
        &mut self,
        node: &Node,
        iterators: &mut Vec<String>,
        run: &mut Run<'_, Self>,
    ) -> Result<(), Refusal> {
        let names = self.out.names;
        match node {
            Node::Sequence(nodes) => {
                nodes.iter().try_for_each(|node| self.node(node, iterators, run))?
            }
            Node::If(condition, arms) => {
                let [yes, no, end] = ["then", "else", "end"].map(|hint| names.fresh(hint));
                let condition = self.out.condition(condition, COUNTER_BITS, iterators);
                self.out.branch(&condition, &yes, &no);
                for (label, arm) in [yes, no].iter().zip(arms.iter()) {
                    self.out.start(label);
                    self.node(arm, iterators, run)?;
                    self.out.jump(&end);
                }
                self.out.start(&end);
            }
            Node::For { .. } => self.for_loop(node, "", iterators, run)?,
            Node::Hinted { hint: hint @ (Hint::Independent | Hint::Scalar), body } => {
                let metadata = self.loop_metadata(hint)?;
                self.for_loop(body, &metadata, iterators, run)?;
                self.access_group.clear();
            }
            Node::Hinted { hint: Hint::Threads { worth, private }, body } => {
                self.threads((worth, private), body, iterators)?
            }
            Node::Hinted { hint: Hint::Panels, body } => {
                self.empty_panels();
                self.node(body, iterators, run)?;
            }
            Node::Hinted { hint: Hint::RegisterTile(tile), body } => {
                self.register_tile(tile, body, iterators)?
            }
            Node::Parallel { body, .. } | Node::Mark { body, .. } => {
                self.node(body, iterators, run)?
            }
            Node::Run { body, counters } => {
                let counters =
                    counters.iter().map(|c| self.out.integer(c, COUNTER_BITS, iterators));
                let counters: Vec<_> = counters.collect();
                run(self, *body, &counters)?;
            }
        }
        Ok(())
    }

    fn for_loop(
        &mut self,
        node: &Node,
        metadata: &str,
        iterators: &mut Vec<String>,
        run: &mut Run<'_, Self>,
    ) -> Result<(), Refusal> {
        let Node::For { start, end, step, body } = node else {
            return self.node(node, iterators, run);
        };
        let [start, end] = [start, end].map(|own| self.out.integer(own, COUNTER_BITS, iterators));
        self.repeat([&start, &end], *step, metadata, &mut |this, iterator| {
            iterators.push(iterator.to_owned());
            this.node(body, iterators, run)?;
            iterators.pop();
            Ok(())
        })
    }

    /// `for (c = start; c < end; c += step)`, with `metadata` on its back edge.
    pub fn repeat(
        &mut self,
        [start, end]: [&str; 2],
        step: i64,
        metadata: &str,
        body: &mut Inside<'_, Self>,
    ) -> Result<(), Refusal> {
        let [header, inside, latch, after, iterator, next] =
            ["for", "body", "latch", "end", "c", "c"].map(|hint| self.out.names.fresh(hint));
        let (before, out) = (self.out.block.clone(), &mut self.out);
        out.jump(&header);
        out.start(&header);
        let entries = format!("[ {start}, %{before} ], [ %{next}, %{latch} ]");
        out.line(format_args!("%{iterator} = phi i{COUNTER_BITS} {entries}"));
        let more = out.value(format_args!("icmp slt i{COUNTER_BITS} %{iterator}, {end}"));
        out.branch(&more, &inside, &after);
        out.start(&inside);
        body(self, &format!("%{iterator}"))?;
        let out = &mut self.out;
        out.jump(&latch);
        out.start(&latch);
        out.line(format_args!("%{next} = add nsw i{COUNTER_BITS} %{iterator}, {step}"));
        out.jump(&header);
        out.attach(metadata);
        out.start(&after);
        Ok(())
    }

    /// The position of the exit that is taken, as an `i32`.
    pub fn exit(&mut self) -> String {
        let mut exits = self.plan.exits().iter().enumerate().rev();
        let last = exits.next().map_or(0, |last| last.0).to_string();
        exits.fold(last, |otherwise, (at, (_, condition))| {
            let taken = self.out.condition(condition, COUNTER_BITS, &[]);
            self.out.select(&taken, &at.to_string(), &otherwise, 32)
        })
    }
}
