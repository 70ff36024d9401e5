//! Moving a register tile's residents between memory and registers.

use super::widen::vector_type;
use super::{Frame, MALFORMED, Nest, Result, bytes};
use crate::codegen::{Hint, Step};
use crate::ir::{Op, Value};
use crate::llvm::write::body::{Copies, Generator};
use crate::llvm::write::syntax;
use crate::schedule::roles::Resident;

/// Where a resident is while the tile runs.
pub(super) struct Home {
    /// Its type, and that of its vectors.
    ty: String,
    vector: String,
    /// Whether its vectors are loaded from its own memory, or else from the buffer.
    is_direct: String,
    buffer: String,
    /// Row by row, for each vector: its address with type and alignment, and its `alloca`.
    memory: Vec<String>,
    pub registers: Vec<String>,
}

impl Generator<'_> {
    /// Stores a resident's registers.
    pub(super) fn leave(
        &mut self,
        nest: &Nest,
        frame: &Frame,
        resident: &Resident,
        home: &Home,
    ) -> Result<()> {
        for (register, memory) in home.registers.iter().zip(&home.memory) {
            let value = self.out.value(format_args!("load {}, ptr {register}", home.vector));
            self.out.line(format_args!("store {} {value}, {memory}", home.vector));
        }
        self.transfer(nest, frame, resident, home, true)
    }

    /// Loads a resident's registers. `rows` has each row and its first lane.
    pub(super) fn home(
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
        for (row, lane) in rows {
            let counters = self.instance(nest, frame, &frame.starts, row, lane);
            let ((address, align), out) =
                (self.resident_address(nest, resident, &counters)?, &mut self.out);
            let at = out.value(format_args!("sub i64 {row}, {}", frame.rows[0]));
            let rows = format_args!("[{} x {}], ptr {}", tile.lanes(), home.ty, home.buffer);
            let spare = out.value(format_args!("getelementptr {rows}, i64 {at}"));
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
        let (access, sources) = match nest.body.pieces()[0].steps()[resident.first] {
            Step::Copy(ref own) => (*own, std::slice::from_ref(own)),
            Step::Load { store, .. } | Step::Store { store, .. } => {
                (store, self.plan.alignment_sources(store))
            }
            Step::ReadElement { variable, ref index, .. }
            | Step::WriteElement { variable, ref index, .. } => {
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
