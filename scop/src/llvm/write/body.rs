//! Writing one instance of a plan's body, from the text of the old instructions.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::additions::Additions;
use super::emit::{COUNTER_BITS, Emitter};
use super::names::Names;
use super::surroundings::Surroundings;
use super::syntax;
use super::threads::Capture;
use crate::Induction;
use crate::codegen::{Body, Piece, Plan, Step};
use crate::ir::{Block, Effects, Op, Type, Value, sign_extend};
use crate::llvm::source::{Local, Restriction, Span};
use crate::program::Refusal;

type Result<T> = std::result::Result<T, Refusal>;

/// The operand that stands for each old value.
pub(super) type Copies = FxHashMap<Value, String>;

/// How far the text is followed to a value that the plan does not mention.
const MAX_DEPTH: u32 = 32;

/// Writes the new code of one nest.
pub(super) struct Generator<'a> {
    pub out: Emitter<'a>,
    /// What goes into the entry block.
    pub allocas: Emitter<'a>,
    pub additions: Additions,
    pub surroundings: &'a Surroundings<'a>,
    pub plan: &'a Plan,
    /// Whether a value can be used by its old name.
    pub is_outside: &'a dyn Fn(Value) -> bool,
    /// The address of each variable or of its temporary, with its type.
    pub slots: Vec<String>,
    /// The same for the two `i64` in which a scan counts its spans and their bytes, if there is one.
    pub tallies: [String; 2],
    /// The attachments of each alias class, and that of the accesses in the loop at hand.
    pub scopes: Vec<String>,
    pub access_group: String,
    /// The address of the panels, and the `alloca`s that say which lanes and steps they hold.
    pub panels: String,
    pub packed: [String; 4],
    /// In the function of a parallel loop: what it needs of the old one.
    pub captures: Option<RefCell<Vec<Capture>>>,
}

impl<'a> Generator<'a> {
    pub fn new(
        names: &'a Names<'a>,
        plan: &'a Plan,
        is_outside: &'a dyn Fn(Value) -> bool,
        surroundings: &'a Surroundings<'a>,
    ) -> Self {
        let (additions, slots, tallies, scopes, access_group, packed, captures) =
            Default::default();
        let (out, allocas, panels) = (Emitter::new(names), Emitter::new(names), "null".to_owned());
        Self {
            out,
            allocas,
            additions,
            surroundings,
            plan,
            is_outside,
            slots,
            tallies,
            scopes,
            access_group,
            panels,
            packed,
            captures,
        }
    }

    pub fn body(&mut self, body: &Body, counters: &[String]) -> Result<()> {
        let (names, pieces) = (self.out.names, body.pieces());
        if let [piece] = pieces {
            return self.steps(piece, counters, &mut Copies::default());
        }
        let f = names.f;
        let labels: FxHashMap<_, _> =
            pieces.iter().map(|p| (p.block(), names.fresh("b"))).collect();
        let (first, end) = (pieces[0].block(), names.fresh("end"));
        self.out.jump(&labels[&first]);
        // A phi can need values from later pieces, so its place is noted and filled in afterwards.
        let mut copies = FxHashMap::<Block, Copies>::default();
        let mut phis = Vec::new();
        for piece in pieces {
            let block = piece.block();
            let above = f.cfg().immediate_dominator(block).and_then(|above| copies.get(&above));
            let mut own = above.cloned().unwrap_or_default();
            self.out.start(&labels[&block]);
            for &param in piece.params() {
                let name = format!("%{}", names.fresh("t"));
                own.insert(param, name.clone());
                phis.push((self.out.text.len(), param, name));
            }
            self.steps(piece, counters, &mut own)?;
            if piece.branches() {
                let label = |to| labels.get(&to).filter(|_| to != first).unwrap_or(&end).clone();
                let span = names.source.blocks[block.index()].terminator.span.clone();
                let terminator = self.operation(span, false, &mut own, &label, 0)?;
                self.out.line(format_args!("{terminator}"));
            } else {
                self.out.jump(&end);
            }
            copies.insert(block, own);
        }
        for (at, param, name) in phis.into_iter().rev() {
            let mut entries = Vec::new();
            for (edge, value) in f.incoming(param) {
                let operand = self.at_hand(value, &copies[&edge.source()]).ok_or(UNWRITTEN)?;
                entries.push(format!("[ {operand}, %{} ]", labels[&edge.source()]));
            }
            let phi = format!("  {name} = phi {} {}\n", names.ty(param)?, entries.join(", "));
            self.out.text.insert_str(at, &phi);
        }
        self.out.start(&end);
        Ok(())
    }

    fn steps(&mut self, piece: &Piece, counters: &[String], copies: &mut Copies) -> Result<()> {
        piece.steps().iter().try_for_each(|step| self.step(step, counters, copies))
    }

    pub fn step(&mut self, step: &Step, counters: &[String], copies: &mut Copies) -> Result<()> {
        self.bare_step(step, counters, copies).map(|()| self.annotate(step))
    }

    fn bare_step(&mut self, step: &Step, counters: &[String], copies: &mut Copies) -> Result<()> {
        let names = self.out.names;
        let (value, copy) = match *step {
            Step::Copy(value) => {
                self.copy(value, self.plan.voids_flags(value), copies, 0)?;
                return Ok(());
            }
            Step::Induction(ref induction, depth) => {
                (induction.value(), self.induction(induction, &counters[depth], copies)?)
            }
            Step::Affine(value, ref expr) => {
                let Type::Int(bits) = names.f.ty(value) else { return Err(UNWRITTEN) };
                let wide = self.out.integer(expr, COUNTER_BITS, counters);
                (value, self.out.resize(&wide, COUNTER_BITS, bits, true))
            }
            Step::Read(value, variable) => (value, self.read(variable)?),
            Step::Write(value, variable) => {
                let operand = self.operand(value, copies, 0)?;
                self.write(variable, &operand)?;
                return Ok(());
            }
            Step::ReadElement { value, variable, ref index } => {
                let (ty, place) = self.element(variable, index, counters)?;
                (value, self.out.value(format_args!("load {ty}, {place}")))
            }
            Step::WriteElement { value, variable, ref index } => {
                let operand = self.operand(value, copies, 0)?;
                let (ty, place) = self.element(variable, index, counters)?;
                self.out.line(format_args!("store {ty} {operand}, {place}"));
                return Ok(());
            }
            Step::Load { value, store } => {
                // It may read what another store wrote, under another `!tbaa`.
                let (ty, place, _) = self.place(store, copies)?;
                (value, self.out.value(format_args!("load {ty}, {place}")))
            }
            Step::Store { value, store } => {
                let ((ty, place, metadata), operand) =
                    (self.place(store, copies)?, self.operand(value, copies, 0)?);
                self.out.line(format_args!("store {ty} {operand}, {place}{metadata}"));
                return Ok(());
            }
        };
        copies.insert(value, copy);
        Ok(())
    }

    pub fn read(&mut self, variable: usize) -> Result<String> {
        let ty = self.out.names.ty(self.plan.variables()[variable].like())?;
        Ok(self.out.value(format_args!("load {ty}, {}", self.slots[variable])))
    }

    pub fn write(&mut self, variable: usize, operand: &str) -> Result<()> {
        let ty = self.out.names.ty(self.plan.variables()[variable].like())?;
        self.out.line(format_args!("store {ty} {operand}, {}", self.slots[variable]));
        Ok(())
    }

    /// The type that a store writes, its address with type and alignment, and its metadata. The
    /// store itself may never run, so its own alignment is not enough.
    fn place(&mut self, store: Value, copies: &mut Copies) -> Result<(String, String, String)> {
        let names = self.out.names;
        let (&Op::Store { address, value, .. }, Some(line)) =
            (names.f.op(store), names.line(store))
        else {
            return Err(UNWRITTEN);
        };
        let operand = self.operand(address, copies, 0)?;
        let (_, metadata) = syntax::without_metadata(&names.source, line.span.clone());
        let stated =
            |&access: &Value| syntax::alignment(&names.source, names.line(access)?.span.clone());
        let stated: Vec<_> = self.plan.alignment_sources(store).iter().map(stated).collect();
        // Where none is stated, it is that of the type.
        let align = match stated.iter().min() {
            Some(least) if stated.iter().any(Option::is_some) => {
                format!(", align {}", least.unwrap_or(1))
            }
            _ => String::new(),
        };
        Ok((names.ty(value)?.into(), format!("{} {operand}{align}", names.ty(address)?), metadata))
    }

    /// Copies an instruction, less its promises if they are `voided`. One without a text is part of
    /// another's, and is left to that.
    pub fn copy(
        &mut self,
        value: Value,
        voided: bool,
        copies: &mut Copies,
        depth: u32,
    ) -> Result<()> {
        let names = self.out.names;
        let Some(line) = names.line(value) else { return Ok(()) };
        match line.restriction {
            Some(Restriction::NoCopy) => {
                return Err(Refusal::Text(
                    "a call that is `convergent`, `noduplicate` or `returns_twice`",
                ));
            }
            Some(Restriction::Unknown) => return Err(syntax::UNKNOWN),
            Some(Restriction::NoSpeculation) if voided => return Err(Refusal::Unavailable(value)),
            _ => {}
        }
        let span = syntax::operation(&names.source, line);
        let operation = self.operation(span, voided, copies, &|block| names.label(block), depth)?;
        let operation = if self.plan.reassociates(value) {
            syntax::with_reassoc(&operation)
        } else {
            operation
        };
        if names.f.ty(value) == Type::Void {
            self.out.line(format_args!("{operation}"));
        } else {
            copies.insert(value, self.out.value(format_args!("{operation}")));
        }
        Ok(())
    }

    /// The text of an operation with the copies of its operands.
    pub fn operation(
        &mut self,
        span: Span,
        voided: bool,
        copies: &mut Copies,
        label: &dyn Fn(Block) -> String,
        depth: u32,
    ) -> Result<String> {
        let source = &self.out.names.source;
        let (span, metadata) = syntax::without_metadata(source, span);
        let mut edits = syntax::without_promises(source, span.clone(), !voided)?;
        for (at, local) in source.locals(span.clone()) {
            let new = match local {
                Local::Value(value) => self.operand(value, copies, depth)?,
                Local::Block(block) => format!("%{}", label(block)),
            };
            edits.push((at, new));
        }
        Ok(syntax::edited(source, span, edits) + &metadata)
    }

    /// The operand for a value that needs no new instruction.
    fn at_hand(&self, value: Value, copies: &Copies) -> Option<String> {
        let names = self.out.names;
        let is_outside = (self.is_outside)(value);
        let name = || {
            let outside = format!("%{}", names.of(Local::Value(value)).filter(|_| is_outside)?);
            let Some(captures) = &self.captures else { return Some(outside) };
            let mut captures = captures.borrow_mut();
            if let Some(known) = captures.iter().find(|own| own.outside == outside) {
                return Some(known.inside.clone());
            }
            let (ty, inside) = (names.ty(value).ok()?.into(), format!("%{}", names.fresh("t")));
            captures.push(Capture { ty, outside, inside: inside.clone() });
            Some(inside)
        };
        copies.get(&value).cloned().or_else(name).or_else(|| names.constant(value))
    }

    /// The text can use more than the plan knows of: the aggregate that a field is read from. And
    /// the plan can use what has no text: the first link of an address.
    pub fn operand(&mut self, value: Value, copies: &mut Copies, depth: u32) -> Result<String> {
        if let Some(operand) = self.at_hand(value, copies) {
            return Ok(operand);
        }
        let names = self.out.names;
        match (names.f.op(value), names.line(value)) {
            _ if depth == MAX_DEPTH => return Err(UNWRITTEN),
            (Op::Opaque(Effects::NONE, _), Some(_)) => self.copy(value, true, copies, depth + 1)?,
            (&Op::Offset { base, index, scale, .. }, None) => {
                let bits = names.f.ty(value).bits().ok_or(UNWRITTEN)?;
                let from = names.f.ty(index).bits().ok_or(UNWRITTEN)?;
                let index = self.operand(index, copies, depth + 1)?;
                let index = self.out.resize(&index, from, bits, true);
                let bytes = self.out.value(format_args!("mul i{bits} {index}, {scale}"));
                let address = self.advanced(base, &bytes, bits, copies, depth + 1)?;
                copies.insert(value, address);
            }
            _ => {}
        }
        copies.get(&value).cloned().ok_or(UNWRITTEN)
    }

    /// The type of an address. A link without a text has that of its base.
    pub fn pointer_type(&self, mut address: Value) -> Result<String> {
        let names = self.out.names;
        while let (Err(_), Op::Offset { base, .. }) = (names.ty(address), names.f.op(address)) {
            address = *base;
        }
        Ok(names.ty(address)?.into())
    }

    fn advanced(
        &mut self,
        base: Value,
        bytes: &str,
        bits: u32,
        copies: &mut Copies,
        depth: u32,
    ) -> Result<String> {
        let (ty, base) = (self.pointer_type(base)?, self.operand(base, copies, depth)?);
        Ok(self.out.value(format_args!("getelementptr i8, {ty} {base}, i{bits} {bytes}")))
    }

    /// An integer or an address as an integer that is not poison, and its width.
    pub fn frozen(&mut self, value: Value, copies: &mut Copies) -> Result<(String, u32)> {
        let ty = self.out.names.f.ty(value);
        let (mut operand, bits) = (self.operand(value, copies, 0)?, ty.bits().ok_or(UNWRITTEN)?);
        if let Type::Ptr(_) = ty {
            let ty = self.pointer_type(value)?;
            if ty.contains("addrspace") {
                return Err(Refusal::Text("arithmetic on an address in another address space"));
            }
            operand = self.out.value(format_args!("ptrtoint {ty} {operand} to i{bits}"));
        }
        Ok((self.out.value(format_args!("freeze i{bits} {operand}")), bits))
    }

    fn induction(
        &mut self,
        induction: &Induction,
        counter: &str,
        copies: &mut Copies,
    ) -> Result<String> {
        let f = self.out.names.f;
        let ty = f.ty(induction.value());
        let bits = ty.bits().ok_or(UNWRITTEN)?;
        let mut step = sign_extend(induction.constant_step(), bits).to_string();
        for &(value, factor) in induction.step() {
            let (term, from) = self.frozen(value, copies)?;
            let term = self.out.resize(&term, from, bits, true);
            let term =
                self.out.value(format_args!("mul i{bits} {term}, {}", sign_extend(factor, bits)));
            step = self.out.value(format_args!("add i{bits} {term}, {step}"));
        }
        let mut way = self.out.resize(counter, COUNTER_BITS, bits, true);
        if step != "1" {
            way = self.out.value(format_args!("mul i{bits} {way}, {step}"));
        }
        match ty {
            Type::Ptr(_) => self.advanced(induction.start(), &way, bits, copies, 0),
            _ if f.constant(induction.start()) == Some(0) => Ok(way),
            _ => {
                let start = self.operand(induction.start(), copies, 0)?;
                Ok(self.out.value(format_args!("add i{bits} {way}, {start}")))
            }
        }
    }
}

const UNWRITTEN: Refusal = Refusal::Text("a value that it has no text for");
