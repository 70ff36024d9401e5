//! Writing a register tile: its panels are packed, its residents loaded, its sums run and its residents
//! stored.
//!
//! There is one kernel, for whole tiles. A partial tile repeats its last row, and its residents go
//! through a buffer on the stack. Old instructions are only ever copied at instances that the old code runs.

use super::body::{Copies, Generator};
use super::emit::COUNTER_BITS;
use super::kernel::Kernel;
use super::syntax;
use super::widen::vector_type;
use crate::codegen::{Body, Expr, Hint, Node, Plan, RegisterTile, Step};
use crate::ir::{Op, Type, Value};
use crate::program::Refusal;
use crate::schedule::roles::Resident;

type Result<T> = std::result::Result<T, Refusal>;

const MALFORMED: Refusal = Refusal::Text("a register tile of another form");

/// The nest under the hint.
pub(super) struct Nest<'n> {
    pub tile: &'n RegisterTile,
    pub body: &'n Body,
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

pub(super) fn bytes(ty: Type) -> u32 {
    if let Type::Int(bits) | Type::Float(bits) = ty { bits / 8 } else { 0 }
}

/// The bytes that the panels of any one tile in a node take. Tiles on `threads` count only if asked for.
pub(super) fn panel_bytes(plan: &Plan, node: &Node, threads: bool) -> u64 {
    let most =
        |parts: &[Node]| parts.iter().map(|own| panel_bytes(plan, own, threads)).max().unwrap_or(0);
    match node {
        Node::Hinted { hint: Hint::RegisterTile(tile), body } => {
            let inner = Nest::new(plan, tile, body)
                .map_or(0, |nest| nest.inner.iter().map(|own| own.1 as u64).product());
            u64::from(tile.steps) * inner * tile.step_bytes
        }
        Node::Hinted { hint: Hint::Threads(_), .. } if !threads => 0,
        Node::Sequence(parts) => most(parts),
        Node::If(_, arms) => most(&arms[..]),
        Node::For { body, .. } | Node::Hinted { body, .. } => panel_bytes(plan, body, threads),
        _ => 0,
    }
}

/// One run of a tile. All are operands.
pub(super) struct Frame {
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
    /// Marks the panels as holding nothing.
    pub fn empty_panels(&mut self) {
        self.packed = [(); 4].map(|()| self.allocas.value(format_args!("alloca i64")));
        self.packed.iter().for_each(|slot| self.out.line(format_args!("store i64 0, ptr {slot}")));
    }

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
            for (register, memory) in home.registers.iter().zip(&home.memory) {
                let value = self.out.value(format_args!("load {}, ptr {register}", home.vector));
                self.out.line(format_args!("store {} {value}, {memory}", home.vector));
            }
            self.transfer(nest, &frame, resident, home, true)?;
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
    pub fn demand(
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

    /// Packs the steps that the panels lack, and returns the first step in them. They are kept if they
    /// have the same lanes, and this tile's steps start among theirs and fit.
    fn pack(&mut self, nest: &Nest, frame: &Frame) -> Result<String> {
        let ([first, end], out) = (&frame.steps, &mut self.out);
        if nest.tile.roles.panels.is_empty() {
            return Ok(first.clone());
        }
        let [start_lane, end_lane, origin, packed] =
            self.packed.each_ref().map(|slot| out.value(format_args!("load i64, ptr {slot}")));
        let (length, room) =
            (out.value(format_args!("sub i64 {end}, {origin}")), nest.tile.steps.to_string());
        let conditions = [
            ("eq", &start_lane, &frame.lanes[0]),
            ("eq", &end_lane, &frame.lanes[1]),
            ("sle", &origin, first),
            ("sle", first, &packed),
            ("ule", &length, &room),
        ];
        let is_kept = conditions.into_iter().fold("true".to_owned(), |all, (order, a, b)| {
            let own = out.value(format_args!("icmp {order} i64 {a}, {b}"));
            out.value(format_args!("and i1 {all}, {own}"))
        });
        let [origin, from] =
            [origin, packed].map(|own| out.select(&is_kept, &own, first, COUNTER_BITS));
        let packed = out.extreme("sgt", &from, end);
        for (slot, own) in
            self.packed.iter().zip([&frame.lanes[0], &frame.lanes[1], &origin, &packed])
        {
            out.line(format_args!("store i64 {own}, ptr {slot}"));
        }
        let [whole, partial, after] = ["pack", "pack", "packed"].map(|hint| out.names.fresh(hint));
        let is_whole = self.has_all_lanes(nest, &frame.lanes);
        let last = self.out.value(format_args!("sub i64 {}, 1", frame.lanes[1]));
        self.out.branch(&is_whole, &whole, &partial);
        for (label, last) in [(&whole, None), (&partial, Some(&last))] {
            self.out.start(label);
            self.sums(nest, [&from, end], &origin, "", &mut |this, sums, panels| {
                this.pack_step(nest, frame, sums, panels, last)
            })?;
            self.out.jump(&after);
        }
        self.out.start(&after);
        Ok(origin)
    }

    /// Lanes behind the `last` repeat it, so that no operation meets a slow, denormal number there.
    fn pack_step(
        &mut self,
        nest: &Nest,
        frame: &Frame,
        sums: &[String],
        panels: &str,
        last: Option<&String>,
    ) -> Result<()> {
        let metadata =
            self.loop_metadata(if last.is_some() { &Hint::Scalar } else { &Hint::Independent })?;
        self.repeat(["0", &nest.tile.lanes().to_string()], 1, &metadata, &mut |this, count| {
            let lane = this.out.value(format_args!("add nsw i64 {}, {count}", frame.lanes[0]));
            let lane = last.map_or(lane.clone(), |last| this.out.extreme("slt", &lane, last));
            let counters = this.instance(nest, frame, sums, &frame.widest, &lane);
            let (mut copies, mut offset) = (Copies::default(), 0);
            for &value in &nest.tile.roles.panels {
                let (ty, operand) = (
                    this.out.names.ty(value)?,
                    this.demand(nest.body, value, &counters, &mut copies)?,
                );
                let panel =
                    this.out.value(format_args!("getelementptr i8, ptr {panels}, i64 {offset}"));
                let place =
                    this.out.value(format_args!("getelementptr {ty}, ptr {panel}, i64 {count}"));
                this.out.line(format_args!(
                    "store {ty} {operand}, ptr {place}, align 1{}",
                    this.access_group
                ));
                offset += bytes(this.out.names.f.ty(value)) * nest.tile.lanes();
            }
            Ok(())
        })?;
        self.access_group.clear();
        Ok(())
    }

    /// Loads a resident's registers. `rows` has each row and its first lane.
    fn home(
        &mut self,
        nest: &Nest,
        frame: &Frame,
        resident: &Resident,
        rows: &[(String, String)],
        is_full: &str,
    ) -> Result<Home> {
        let (tile, ty) = (nest.tile, self.out.names.ty(resident.like)?.into_owned());
        let buffer =
            self.allocas.value(format_args!("alloca {ty}, i32 {}", tile.rows * tile.lanes()));
        let is_direct =
            if resident.is_contiguous && !resident.is_conditional { is_full } else { "false" };
        let vector = vector_type(&ty, tile.width);
        let mut home = Home {
            is_direct: is_direct.to_owned(),
            memory: Vec::new(),
            registers: Vec::new(),
            ty,
            vector,
            buffer,
        };
        self.transfer(nest, frame, resident, &home, false)?;
        for (at, (row, lane)) in (0..).zip(rows) {
            let counters = self.instance(nest, frame, &frame.starts, row, lane);
            let ((address, align), out) =
                (self.resident_address(nest, resident, &counters)?, &mut self.out);
            let spare = out.value(format_args!(
                "getelementptr {}, ptr {}, i64 {}",
                home.ty,
                home.buffer,
                at * tile.lanes()
            ));
            let row = out.value(format_args!("select i1 {is_direct}, ptr {address}, ptr {spare}"));
            for vector in 0..tile.vectors {
                let place = out.value(format_args!(
                    "getelementptr {}, ptr {row}, i64 {}",
                    home.ty,
                    vector * tile.width
                ));
                let (memory, register) = (
                    format!("ptr {place}, align {align}"),
                    self.allocas.value(format_args!("alloca {}", home.vector)),
                );
                let value = out.value(format_args!("load {}, {memory}", home.vector));
                out.line(format_args!("store {} {value}, ptr {register}", home.vector));
                home.memory.push(memory);
                home.registers.push(register);
            }
        }
        let bits = 8 * bytes(self.out.names.f.ty(resident.like)) * tile.width;
        self.additions.vector_bits = self.additions.vector_bits.max(bits);
        Ok(home)
    }

    /// Copies a resident's elements into its buffer or `back`, unless it is used where it lies. One that
    /// the old code may not write goes back only if it has changed.
    fn transfer(
        &mut self,
        nest: &Nest,
        frame: &Frame,
        resident: &Resident,
        home: &Home,
        back: bool,
    ) -> Result<()> {
        let (names, ty) = (self.out.names, &home.ty);
        let [copying, after] = ["copy", "copied"].map(|hint| names.fresh(hint));
        self.out.branch(&home.is_direct, &after, &copying);
        self.out.start(&copying);
        let metadata = [self.loop_metadata(&Hint::Scalar)?, self.loop_metadata(&Hint::Scalar)?];
        self.repeat([&frame.rows[0], &frame.rows[1]], 1, &metadata[0], &mut |this, row| {
            let [start, end] = this.lanes(nest, frame, row);
            let rows = this.out.value(format_args!("sub i64 {row}, {}", frame.rows[0]));
            this.repeat([&start, &end], 1, &metadata[1], &mut |this, lane| {
                let counters = this.instance(nest, frame, &frame.starts, row, lane);
                let ((address, align), out) =
                    (this.resident_address(nest, resident, &counters)?, &mut this.out);
                let lanes = out.value(format_args!("sub i64 {lane}, {}", frame.lanes[0]));
                let row = format_args!("[{} x {ty}], ptr {}", nest.tile.lanes(), home.buffer);
                let spare = out.value(format_args!("getelementptr {row}, i64 {rows}, i64 {lanes}"));
                let (from, to) = if back { (&spare, &address) } else { (&address, &spare) };
                let integer = format!("i{}", 8 * bytes(names.f.ty(resident.like)));
                let value = out.value(format_args!("load {integer}, ptr {from}, align {align}"));
                let next = names.fresh("next");
                if back && resident.is_conditional {
                    let old = out.value(format_args!("load {integer}, ptr {to}, align {align}"));
                    let differs = out.value(format_args!("icmp ne {integer} {old}, {value}"));
                    let (differs, changed) =
                        (out.value(format_args!("freeze i1 {differs}")), names.fresh("changed"));
                    out.branch(&differs, &changed, &next);
                    out.start(&changed);
                }
                out.line(format_args!("store {integer} {value}, ptr {to}, align {align}"));
                out.jump(&next);
                out.start(&next);
                Ok(())
            })
        })?;
        self.out.jump(&after);
        self.out.start(&after);
        Ok(())
    }

    /// Where a resident lies at an instance, and an alignment that it and its buffer have.
    fn resident_address(
        &mut self,
        nest: &Nest,
        resident: &Resident,
        counters: &[String],
    ) -> Result<(String, u64)> {
        let names = self.out.names;
        let (access, sources) = match nest.body.pieces()[0].steps()[resident.load] {
            Step::Copy(ref load) => (*load, std::slice::from_ref(load)),
            Step::Load { store, .. } => (store, self.plan.alignment_sources(store)),
            Step::ReadElement { variable, ref index, .. } => {
                let (_, place) = self.element(variable, index, counters)?;
                return Ok((place.strip_prefix("ptr ").ok_or(MALFORMED)?.to_owned(), 1));
            }
            _ => return Err(MALFORMED),
        };
        let (Op::Load { address, bytes, .. } | Op::Store { address, bytes, .. }) =
            *names.f.op(access)
        else {
            return Err(MALFORMED);
        };
        if self.pointer_type(address)?.contains("addrspace") {
            return Err(MALFORMED);
        }
        let stated = |&own: &Value| syntax::alignment(&names.source, names.line(own)?.span.clone());
        let align =
            sources.iter().map(stated).min().flatten().unwrap_or(1).min(bytes.min(4).into());
        Ok((self.demand(nest.body, address, counters, &mut Copies::default())?, align))
    }
}

/// Where a resident is while the tile runs.
struct Home {
    /// Its type, and that of its vectors.
    ty: String,
    vector: String,
    /// Whether its vectors are loaded from its own memory, or else from the buffer.
    is_direct: String,
    buffer: String,
    /// Row by row, for each vector: its address with type and alignment, and its `alloca`.
    memory: Vec<String>,
    registers: Vec<String>,
}
