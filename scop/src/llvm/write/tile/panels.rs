//! Packing what a register tile computes from its lanes and sums into a buffer that its neighbours share.

use super::{Frame, Nest, Result, bytes};
use crate::codegen::{Hint, Node, Plan};
use crate::ir::Op;
use crate::llvm::write::body::{Copies, Generator};
use crate::llvm::write::emit::COUNTER_BITS;

/// The bytes that the panels of any one tile in a node take. Tiles on `threads` count only if asked for.
pub fn panel_bytes(plan: &Plan, node: &Node, threads: bool) -> u64 {
    let most =
        |parts: &[Node]| parts.iter().map(|own| panel_bytes(plan, own, threads)).max().unwrap_or(0);
    match node {
        Node::Hinted { hint: Hint::RegisterTile(tile), body } => {
            let inner = Nest::new(plan, tile, body)
                .map_or(0, |nest| nest.inner.iter().map(|own| own.1 as u64).product());
            u64::from(tile.steps) * inner * tile.step_bytes
        }
        Node::Hinted { hint: Hint::Threads { .. }, .. } if !threads => 0,
        Node::Sequence(parts) => most(parts),
        Node::If(_, arms) => most(&arms[..]),
        Node::For { body, .. } | Node::Hinted { body, .. } => panel_bytes(plan, body, threads),
        _ => 0,
    }
}

impl Generator<'_> {
    /// Marks the panels as holding nothing.
    pub fn empty_panels(&mut self) {
        self.packed = [(); 4].map(|()| self.allocas.value(format_args!("alloca i64")));
        self.packed.iter().for_each(|slot| self.out.line(format_args!("store i64 0, ptr {slot}")));
    }

    /// Packs the steps that the panels lack, and returns the first step in them. They are kept if they
    /// have the same lanes, and this tile's steps start among theirs and fit.
    pub(super) fn pack(&mut self, nest: &Nest, frame: &Frame) -> Result<String> {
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
        let first = self.instance(nest, frame, sums, &frame.widest, &frame.lanes[0]);
        // Neighbours, such as a filter's taps, mostly share their lines.
        for &load in nest.tile.roles.sources.iter().take(2).filter(|_| last.is_none()) {
            if let Op::Load { address, .. } = *self.out.names.f.op(load)
                && !self.pointer_type(address)?.contains("addrspace")
            {
                let address = self.demand(nest.body, address, &first, &mut Copies::default())?;
                self.prefetch(nest.tile, &address, load);
            }
        }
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
}
