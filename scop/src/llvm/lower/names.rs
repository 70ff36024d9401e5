//! The local names of one function, which may be used before they are defined.

use std::collections::hash_map::Entry;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Lowering;
use crate::ir::{Block, Value};
use crate::llvm::error::{Fault, Result};
use crate::llvm::lexer::{Name, Token};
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
    values: FxHashMap<Name<'a>, Slot>,
    labels: FxHashMap<Name<'a>, Label>,
    /// Each label's name, the offset of its definition or else of its first use, and its block.
    blocks: Vec<(Name<'a>, u32, Option<Block>)>,
    /// How many values are used but not defined yet.
    awaited: usize,
    /// The number of the next value or block that has no name.
    next_number: u32,
}

impl<'a> Names<'a> {
    pub fn with_capacity(statements: usize) -> Self {
        Self {
            values: FxHashMap::with_capacity_and_hasher(statements * 3 / 4, FxBuildHasher),
            labels: FxHashMap::with_capacity_and_hasher(statements / 6, FxBuildHasher),
            blocks: Vec::with_capacity(statements / 6),
            awaited: 0,
            next_number: 0,
        }
    }

    pub fn has_value(&self, name: Name<'a>) -> bool {
        self.values.contains_key(&name)
    }

    /// A label's block.
    pub fn block(&self, label: Label) -> Result<Block> {
        let (name, offset, block) = self.blocks[label.0 as usize];
        let missing = || Fault::invalid(point(offset), format!("there is no block {name}"));
        block.ok_or_else(missing)
    }

    /// The name of a block that is defined.
    pub fn block_name(&self, block: Block) -> String {
        let found = self.blocks.iter().find(|found| found.2 == Some(block));
        found.map(|found| found.0.to_string()).unwrap_or_default()
    }

    fn label(&mut self, name: Name<'a>, offset: usize) -> Label {
        *self.labels.entry(name).or_insert_with(|| {
            self.blocks.push((name, offset as u32, None));
            Label(self.blocks.len() as u32 - 1)
        })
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
        let slot = self.names.values.entry(name).or_insert_with(|| {
            self.names.awaited += 1;
            Slot { value: self.builder.reserve(), ty, awaited_at: Some(span.start as u32) }
        });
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
        let slot = match self.names.values.entry(name) {
            Entry::Occupied(entry) => {
                let slot = entry.into_mut();
                if slot.awaited_at.take().is_none() {
                    return Err(twice(span, name));
                }
                if slot.ty.zip(ty).is_some_and(|(used, defined)| used != defined) {
                    return Err(mismatch(span, name));
                }
                slot.ty = slot.ty.or(ty);
                self.names.awaited -= 1;
                slot
            }
            Entry::Vacant(entry) => {
                let value = existing.unwrap_or_else(|| self.builder.reserve());
                entry.insert(Slot { value, ty, awaited_at: None })
            }
        };
        let (value, ty) = (slot.value, slot.ty);
        name.with_text(|text| self.builder.set_name(value, text));
        self.note_name(name, Local::Value(value));
        Ok((value, ty))
    }

    pub(super) fn define_block(&mut self, name: Option<Name<'a>>, span: Span) -> Result<Block> {
        let name = self.names.number(name);
        let label = self.names.label(name, span.start);
        let block = name.with_text(|text| self.builder.block(text));
        let (_, offset, defined) = &mut self.names.blocks[label.0 as usize];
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
        if self.names.awaited == 0 {
            let mut blocks = self.names.blocks.iter();
            return match blocks.find(|block| self.names.has_value(block.0)) {
                Some(&(name, offset, _)) => Err(Fault::invalid(
                    point(offset),
                    format!("{name} is both a block and a value"),
                )),
                None => Ok(()),
            };
        }
        let awaited = self.names.values.iter().filter_map(|(n, slot)| Some((slot.awaited_at?, n)));
        match awaited.min_by_key(|&(offset, _)| offset) {
            Some((offset, name)) => {
                Err(Fault::invalid(point(offset), format!("{name} is used but never defined")))
            }
            None => Ok(()),
        }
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
