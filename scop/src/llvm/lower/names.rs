//! The local names of one function, which may be used before they are defined.

use super::Lowering;
use super::table::Table;
use crate::ir::{Block, Value};
use crate::llvm::error::{Fault, Result};
use crate::llvm::lexer::Token;
use crate::llvm::name::Name;
use crate::llvm::source::{Local, Span};
use crate::llvm::types::Ty;

/// A block that may not have been read yet: a position in [`Names::blocks`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Label(u32);

struct Slot {
    value: Value,
    /// `None` until the definition or a use states it.
    ty: Option<Ty>,
    /// The offset of the first use, until the definition is read.
    awaited_at: Option<u32>,
}

pub(super) struct Names<'a> {
    values: Table<'a>,
    slots: Vec<Slot>,
    labels: Table<'a>,
    /// The offset of each label's definition or else of its first use, and its block.
    blocks: Vec<(u32, Option<Block>)>,
    /// How many values are used but not defined yet.
    awaited: usize,
    /// The number of the next value or block that has no name.
    next_number: u32,
}

impl<'a> Names<'a> {
    /// For about so many statements, whose names are mostly numbers below `numbers`.
    pub fn new(statements: usize, numbers: usize) -> Self {
        Self {
            values: Table::new(numbers + 8, statements),
            slots: Vec::with_capacity(statements),
            labels: Table::new(numbers + 8, statements / 6),
            blocks: Vec::with_capacity(statements / 6),
            awaited: 0,
            next_number: 0,
        }
    }

    pub fn has_value(&self, name: Name<'a>) -> bool {
        self.values.contains(name)
    }

    /// A label's block.
    pub fn block(&self, label: Label) -> Result<Block> {
        let (offset, block) = self.blocks[label.0 as usize];
        block.ok_or_else(|| {
            let name = self.labels.name(label.0 as usize);
            Fault::invalid(point(offset), format!("there is no block {name}"))
        })
    }

    /// The name of a block that is defined.
    pub fn block_name(&self, block: Block) -> String {
        let found = self.blocks.iter().position(|found| found.1 == Some(block));
        found.map(|position| self.labels.name(position).to_string()).unwrap_or_default()
    }

    fn label(&mut self, name: Name<'a>, offset: usize) -> Label {
        let position = self.labels.position(name);
        if position == self.blocks.len() {
            self.blocks.push((offset as u32, None));
        }
        Label(position as u32)
    }

    fn number(&mut self, name: Option<Name<'a>>) -> Name<'a> {
        let name = name.unwrap_or(Name::Number(self.next_number));
        if let Name::Number(number) = name {
            self.next_number = number.saturating_add(1);
        }
        name
    }
}

fn point(offset: u32) -> Span {
    offset as usize..offset as usize + 1
}

fn mismatch(span: Span, name: Name) -> Fault {
    Fault::invalid(span, format!("{name} has another type here than where it was first written"))
}

fn twice(span: Span, name: Name) -> Fault {
    Fault::invalid(span, format!("{name} is defined twice"))
}

impl<'a> Lowering<'a, '_> {
    /// Reads the name of a value or a block.
    pub(super) fn take_name(&mut self) -> Name<'a> {
        if let Some(source) = &mut self.source {
            source.local_offsets.insert(self.cursor.start());
        }
        let name = self.cursor.name();
        self.cursor.advance();
        name
    }

    /// Reads a use of a value, which must have the type `ty` if that is given.
    pub(super) fn local(&mut self, ty: Option<Ty>) -> Result<Value> {
        let span = self.cursor.span();
        let name = self.take_name();
        let position = self.names.values.position(name);
        if position == self.names.slots.len() {
            let awaited_at = Some(span.start as u32);
            self.names.slots.push(Slot { value: self.builder.reserve(), ty, awaited_at });
            self.names.awaited += 1;
        }
        let slot = &mut self.names.slots[position];
        match (slot.ty, ty) {
            (Some(known), Some(ty)) if known != ty => return Err(mismatch(span, name)),
            (None, Some(ty)) => {
                slot.ty = Some(ty);
                self.builder.set_type(slot.value, self.outline.types.lower(ty));
            }
            _ => {}
        }
        Ok(slot.value)
    }

    /// Defines a name, or the next number. Returns its value, which is `existing` or else a
    /// reserved one, and its type as far as that is known.
    pub(super) fn define_value(
        &mut self,
        name: Option<Name<'a>>,
        span: Span,
        ty: Option<Ty>,
        existing: Option<Value>,
    ) -> Result<(Value, Option<Ty>)> {
        let name = self.names.number(name);
        let position = self.names.values.position(name);
        let (value, ty) = match self.names.slots.get_mut(position) {
            Some(slot) => {
                if slot.awaited_at.take().is_none() {
                    return Err(twice(span, name));
                }
                if slot.ty.zip(ty).is_some_and(|(used, defined)| used != defined) {
                    return Err(mismatch(span, name));
                }
                slot.ty = slot.ty.or(ty);
                self.names.awaited -= 1;
                (slot.value, slot.ty)
            }
            None => {
                let value = existing.unwrap_or_else(|| self.builder.reserve());
                self.names.slots.push(Slot { value, ty, awaited_at: None });
                (value, ty)
            }
        };
        name.with_text(|text| self.builder.set_name(value, text));
        self.note_name(name, Local::Value(value));
        Ok((value, ty))
    }

    pub(super) fn define_block(&mut self, name: Option<Name<'a>>, span: Span) -> Result<Block> {
        let name = self.names.number(name);
        let label = self.names.label(name, span.start);
        let block = name.with_text(|text| self.builder.block(text));
        let (offset, defined) = &mut self.names.blocks[label.0 as usize];
        *offset = span.start as u32;
        if defined.replace(block).is_some() {
            return Err(twice(span, name));
        }
        self.note_name(name, Local::Block(block));
        Ok(block)
    }

    /// Reads `%name` as a block.
    pub(super) fn label(&mut self) -> Result<Label> {
        if self.cursor.token != Token::Local {
            return Err(self.cursor.expected("a block's name"));
        }
        let offset = self.cursor.start();
        let name = self.take_name();
        Ok(self.names.label(name, offset))
    }

    /// Fails at the first use of a value that was never defined, or at a block with a value's name.
    pub(super) fn check_names(&self) -> Result<()> {
        let Names { values, slots, labels, blocks, awaited, .. } = &self.names;
        let fault = |offset, message| Err(Fault::invalid(point(offset), message));
        if *awaited > 0 {
            for (position, slot) in slots.iter().enumerate() {
                if let Some(offset) = slot.awaited_at {
                    let name = values.name(position);
                    return fault(offset, format!("{name} is used but never defined"));
                }
            }
        }
        for (position, &(offset, _)) in blocks.iter().enumerate() {
            let name = labels.name(position);
            if values.contains(name) {
                return fault(offset, format!("{name} is both a block and a value"));
            }
        }
        Ok(())
    }

    fn note_name(&mut self, name: Name<'a>, local: Local) {
        if let Some(source) = &mut self.source {
            source.names.insert(name, local);
            source.spellings.insert(local, name);
            if self.outline.types.is_defined(name) {
                source.shared_names.insert(name);
            }
        }
    }
}
