//! Writing a register tile: its panels are packed, its residents loaded, its sums run and its residents
//! stored.
//!
//! There is one kernel, for whole tiles. A partial tile repeats its last row, and its residents go
//! through a buffer on the stack. Old instructions are only ever copied at instances that the old code runs.

mod kernel;
mod panels;
mod residents;
mod widen;

use super::body::{Copies, Generator};
use super::emit::COUNTER_BITS;
use crate::codegen::{Body, Expr, Hint, Node, Plan, RegisterTile};
use crate::ir::{Type, Value};
use crate::program::Refusal;
use kernel::Kernel;
pub(super) use panels::panel_bytes;

type Result<T> = std::result::Result<T, Refusal>;

const MALFORMED: Refusal = Refusal::Text("a register tile of another form");

/// The nest under the hint.
struct Nest<'n> {
    tile: &'n RegisterTile,
    body: &'n Body,
    /// The bounds of the first sum, of the rows and of the lanes.
    bounds: [[&'n Expr; 2]; 3],
    /// The start and the trips of each other sum.
    inner: Vec<(i128, i128)>,
    counters: &'n [Expr],
}

impl<'n> Nest<'n> {
    fn new(plan: &'n Plan, tile: &'n RegisterTile, mut node: &'n Node) -> Option<Self> {
        let mut loops = Vec::new();
        while let Node::For { start, end, body, .. } = node {
            loops.push([start, end]);
            node = body;
        }
        let (Node::Run { body, counters }, [first, inner @ .., rows, lanes]) = (node, &loops[..])
        else {
            return None;
        };
        let constant = |own: &[&Expr; 2]| match own {
            [Expr::Const(start), Expr::Const(end)] => Some((*start, end - start)),
            _ => None,
        };
        let inner = inner.iter().map(constant).collect::<Option<_>>()?;
        Some(Self {
            tile,
            body: &plan.bodies()[*body],
            bounds: [*first, *rows, *lanes],
            inner,
            counters,
        })
    }
}

fn bytes(ty: Type) -> u32 {
    if let Type::Int(bits) | Type::Float(bits) = ty { bits / 8 } else { 0 }
}

/// One run of a tile. All are operands.
struct Frame {
    /// The iterators outside it, and the first values of its sums.
    outer: Vec<String>,
    starts: Vec<String>,
    steps: [String; 2],
    rows: [String; 2],
    /// The row that has all lanes, and those lanes.
    widest: String,
    lanes: [String; 2],
}

/// Writes the code for one step of the sums, from their iterators and the address of its panels.
type EachStep<'e, G> = dyn FnMut(&mut G, &[String], &str) -> Result<()> + 'e;

impl Generator<'_> {
    pub fn register_tile(
        &mut self,
        tile: &RegisterTile,
        node: &Node,
        iterators: &[String],
    ) -> Result<()> {
        let nest = &Nest::new(self.plan, tile, node)
            .filter(|_| self.out.names.source.stack_space == 0)
            .ok_or(MALFORMED)?;
        let [inside, after] = ["tile", "end"].map(|hint| self.out.names.fresh(hint));
        let out = &mut self.out;
        let steps = nest.bounds[0].map(|own| out.integer(own, COUNTER_BITS, iterators));
        let inner = nest.inner.iter().map(|own| own.0.to_string());
        let starts = Vec::from_iter([steps[0].clone()].into_iter().chain(inner));
        let rows = nest.bounds[1]
            .map(|own| out.integer(own, COUNTER_BITS, &[iterators, &starts].concat()));
        let [a, b] = [&steps, &rows]
            .map(|[start, end]| out.value(format_args!("icmp slt i64 {start}, {end}")));
        let runs = out.value(format_args!("and i1 {a}, {b}"));
        out.branch(&runs, &inside, &after);
        out.start(&inside);
        let last = out.value(format_args!("sub i64 {}, 1", rows[1]));
        let (widest, narrowest) = if tile.widens { (&last, &rows[0]) } else { (&rows[0], &last) };
        let mut frame = Frame {
            outer: iterators.to_vec(),
            widest: widest.clone(),
            rows: rows.clone(),
            lanes: Default::default(),
            starts,
            steps,
        };
        frame.lanes = self.lanes(nest, &frame, widest);
        let fewest = self.lanes(nest, &frame, narrowest);
        let is_full = self.has_all_lanes(nest, &fewest);
        let each_row = Vec::from_iter((0..tile.rows).map(|row| {
            let row = self.out.value(format_args!("add i64 {}, {row}", rows[0]));
            let row = self.out.extreme("slt", &row, &last);
            let [lane, _] = self.lanes(nest, &frame, &row);
            (row, lane)
        }));

        let origin = self.pack(nest, &frame)?;
        let mut homes = Vec::new();
        for resident in &tile.roles.residents {
            homes.push(self.home(nest, &frame, resident, &each_row, &is_full)?);
        }
        let registers = Vec::from_iter(homes.iter().map(|own| own.registers.clone()));
        let metadata = self.loop_metadata(&Hint::Scalar)?;
        self.sums(
            nest,
            [&frame.steps[0], &frame.steps[1]],
            &origin,
            &metadata,
            &mut |this, sums, panels| {
                let counters =
                    each_row.iter().map(|(row, lane)| this.instance(nest, &frame, sums, row, lane));
                Kernel::new(nest, counters.collect(), panels, &registers).write(this)
            },
        )?;
        for (resident, home) in
            tile.roles.residents.iter().zip(&homes).filter(|own| own.0.store.is_some())
        {
            self.leave(nest, &frame, resident, home)?;
        }
        self.out.jump(&after);
        self.out.start(&after);
        Ok(())
    }

    fn lanes(&mut self, nest: &Nest, frame: &Frame, row: &str) -> [String; 2] {
        let iterators = [&frame.outer[..], &frame.starts, &[row.to_owned()]].concat();
        nest.bounds[2].map(|own| self.out.integer(own, COUNTER_BITS, &iterators))
    }

    fn has_all_lanes(&mut self, nest: &Nest, [start, end]: &[String; 2]) -> String {
        let count = self.out.value(format_args!("sub i64 {end}, {start}"));
        self.out.value(format_args!("icmp eq i64 {count}, {}", nest.tile.lanes()))
    }

    /// The old counters of one instance.
    fn instance(
        &mut self,
        nest: &Nest,
        frame: &Frame,
        sums: &[String],
        row: &str,
        lane: &str,
    ) -> Vec<String> {
        let iterators = [&frame.outer[..], sums, &[row.to_owned(), lane.to_owned()]].concat();
        nest.counters.iter().map(|own| self.out.integer(own, COUNTER_BITS, &iterators)).collect()
    }

    /// The operand for a value at an instance, after the steps that it needs and `copies` lacks.
    fn demand(
        &mut self,
        body: &Body,
        value: Value,
        counters: &[String],
        copies: &mut Copies,
    ) -> Result<String> {
        let (f, steps) = (self.out.names.f, body.pieces()[0].steps());
        let (mut wanted, mut needed) = (vec![value], Vec::new());
        for step in steps.iter().rev() {
            let (defined, operands) = step.def_use(f);
            if defined.is_some_and(|own| wanted.contains(&own) && !copies.contains_key(&own)) {
                wanted.extend(operands);
                needed.push(step);
            }
        }
        needed.into_iter().rev().try_for_each(|step| self.step(step, counters, copies))?;
        self.operand(value, copies, 0)
    }

    /// The loops of the sums, for some steps of the first. The panels start at its step `origin`.
    fn sums(
        &mut self,
        nest: &Nest,
        steps: [&str; 2],
        origin: &str,
        metadata: &str,
        each: &mut EachStep<Self>,
    ) -> Result<()> {
        let own = if nest.inner.is_empty() { metadata } else { "" };
        self.repeat(steps, 1, own, &mut |this, step| {
            let index = this.out.value(format_args!("sub nsw i64 {step}, {origin}"));
            this.inner_sums(nest, &[step.to_owned()], &index, each)
        })
    }

    fn inner_sums(
        &mut self,
        nest: &Nest,
        sums: &[String],
        index: &str,
        each: &mut EachStep<Self>,
    ) -> Result<()> {
        let Some(&(start, trips)) = nest.inner.get(sums.len() - 1) else {
            let step = format_args!(
                "getelementptr [{} x i8], ptr {}, i64 {index}",
                nest.tile.step_bytes, self.panels
            );
            let panels = self.out.value(step);
            return each(self, sums, &panels);
        };
        let outer = self.out.value(format_args!("mul nsw i64 {index}, {trips}"));
        self.repeat(["0", &trips.to_string()], 1, "", &mut |this, count| {
            let index = this.out.value(format_args!("add nsw i64 {outer}, {count}"));
            let own = this.out.value(format_args!("add nsw i64 {count}, {start}"));
            this.inner_sums(nest, &[sums, &[own]].concat(), &index, each)
        })
    }
}
