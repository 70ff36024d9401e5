//! Writing a plan's tests and loops.

use super::body::{Copies, Generator};
use super::emit::COUNTER_BITS;
use crate::codegen::Node;
use crate::program::Refusal;

impl Generator<'_> {
    /// Computes the inputs and runs the tests, which fail to the label `fallback`.
    pub fn tests(&mut self, fallback: &str) -> Result<(), Refusal> {
        let mut copies = Copies::default();
        for &instruction in self.plan.prologue() {
            self.copy(instruction, true, &mut copies, 0)?;
        }
        for &input in self.plan.inputs() {
            let frozen = self.frozen(input, &mut copies)?;
            self.out.inputs.insert(input, frozen);
        }
        for test in self.plan.tests() {
            let passed = self.out.names.fresh("passed");
            let condition = self.out.condition(test.condition(), test.bits(), &[]);
            self.out.branch(&condition, &passed, fallback);
            self.out.start(&passed);
        }
        Ok(())
    }

    pub fn node(&mut self, node: &Node, iterators: &mut Vec<String>) -> Result<(), Refusal> {
        let names = self.out.names;
        match node {
            Node::Sequence(nodes) => {
                nodes.iter().try_for_each(|node| self.node(node, iterators))?
            }
            Node::If(condition, arms) => {
                let [yes, no, end] = ["then", "else", "end"].map(|hint| names.fresh(hint));
                let condition = self.out.condition(condition, COUNTER_BITS, iterators);
                self.out.branch(&condition, &yes, &no);
                for (label, arm) in [yes, no].iter().zip(arms.iter()) {
                    self.out.start(label);
                    self.node(arm, iterators)?;
                    self.out.jump(&end);
                }
                self.out.start(&end);
            }
            Node::For { start, end, step, body } => {
                let [header, inside, latch, after, iterator, next] =
                    ["for", "body", "latch", "end", "c", "c"].map(|hint| names.fresh(hint));
                let [start, end] =
                    [start, end].map(|e| self.out.integer(e, COUNTER_BITS, iterators));
                let (before, out) = (self.out.block.clone(), &mut self.out);
                out.jump(&header);
                out.start(&header);
                let entries = format!("[ {start}, %{before} ], [ %{next}, %{latch} ]");
                out.line(format_args!("%{iterator} = phi i{COUNTER_BITS} {entries}"));
                let more = out.value(format_args!("icmp slt i{COUNTER_BITS} %{iterator}, {end}"));
                out.branch(&more, &inside, &after);
                out.start(&inside);
                iterators.push(format!("%{iterator}"));
                self.node(body, iterators)?;
                iterators.pop();
                let out = &mut self.out;
                out.jump(&latch);
                out.start(&latch);
                out.line(format_args!("%{next} = add nsw i{COUNTER_BITS} %{iterator}, {step}"));
                out.jump(&header);
                out.start(&after);
            }
            Node::Parallel { body, .. } | Node::Mark { body, .. } => self.node(body, iterators)?,
            Node::Run { body, counters } => {
                let counters =
                    counters.iter().map(|c| self.out.integer(c, COUNTER_BITS, iterators));
                let counters: Vec<_> = counters.collect();
                self.body(&self.plan.bodies()[*body], &counters)?;
            }
        }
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
