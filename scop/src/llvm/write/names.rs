//! The names in a rewritten function.

use std::borrow::Cow;
use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::syntax;
use crate::ir::{Block, Function, Op, Type, Value};
use crate::llvm::name::unescape;
use crate::llvm::source::{FunctionSource, InstructionSource, Local};
use crate::program::Refusal;

/// A function's text, and names for the old and new things in it. All come without their `%`.
pub(super) struct Names<'a> {
    pub f: &'a Function,
    pub source: FunctionSource<'a>,
    /// What no name in the function starts with.
    prefix: String,
    next: Cell<u32>,
    /// For each value with a text of its own: its block and position there.
    lines: FxHashMap<Value, (usize, usize)>,
    /// How the constants that phis take are written.
    constants: FxHashMap<Value, &'a str>,
}

impl<'a> Names<'a> {
    pub fn new(f: &'a Function, source: FunctionSource<'a>) -> Self {
        let text = unescape(&source.text[source.span.clone()]);
        let mut prefix = "scop.".to_owned();
        while memchr::memmem::find(&text, prefix.as_bytes()).is_some() {
            prefix.insert(prefix.len() - 1, '_');
        }
        let (mut lines, mut constants) = (FxHashMap::default(), FxHashMap::default());
        for (block, text) in source.blocks.iter().enumerate() {
            for (position, line) in text.instructions.iter().enumerate() {
                let Some(value) = line.value else { continue };
                lines.insert(value, (block, position));
                let is_constant = |&(_, input): &(_, Value)| {
                    source.spelling(Local::Value(input)).is_none() && f.constant(input).is_none()
                };
                for (edge, input) in f.incoming(value).filter(is_constant) {
                    let entries = syntax::entries(&source, line.span.clone());
                    let entry = entries.into_iter().find(|entry| entry.1 == edge.source());
                    constants.extend(entry.map(|entry| (input, &source.text[entry.0])));
                }
            }
        }
        Self { f, source, prefix, next: Cell::new(0), lines, constants }
    }

    /// From `define` up to the body.
    pub fn header(&self) -> &'a str {
        &self.source.text[self.source.span.start..self.source.body.start]
    }

    /// A name that nothing else has.
    pub fn fresh(&self, hint: &str) -> String {
        self.next.set(self.next.get() + 1);
        format!("{}{hint}{}", self.prefix, self.next.get())
    }

    /// The name of an old value or block. Numbers must rise through the text without gaps, so all
    /// but those of the arguments and the entry become names.
    pub fn of(&self, local: Local) -> Option<String> {
        let spelling = self.source.spelling(local)?;
        let comes_first = match local {
            Local::Value(value) => matches!(self.f.op(value), Op::Argument(_)),
            Local::Block(block) => block == self.f.entry(),
        };
        let renamed = self.source.is_numbered(local) && !comes_first;
        Some(if renamed { format!("{}{spelling}", self.prefix) } else { spelling })
    }

    pub fn label(&self, block: Block) -> String {
        self.of(Local::Block(block)).unwrap_or_default()
    }

    pub fn line(&self, value: Value) -> Option<&InstructionSource> {
        let &(block, position) = self.lines.get(&value)?;
        Some(&self.source.blocks[block].instructions[position])
    }

    /// A type that can be stored and merged.
    pub fn ty(&self, value: Value) -> Result<Cow<'a, str>, Refusal> {
        let ty = self.source.type_text(self.f, value).filter(|ty| ty != "token");
        ty.ok_or(Refusal::Text("a value whose type cannot be stored"))
    }

    /// How a constant is written, with any sigil.
    pub fn constant(&self, value: Value) -> Option<String> {
        Some(match (self.f.op(value), self.f.ty(value)) {
            (Op::Const(number), Type::Int(_)) => number.to_string(),
            (Op::Const(0), _) => "null".to_owned(),
            (Op::Const(number), Type::Ptr(bits)) => {
                format!("inttoptr (i{bits} {number} to {})", self.ty(value).ok()?)
            }
            // Unlike poison, this refines either.
            (Op::Undefined, _) => "undef".to_owned(),
            _ if let Some(text) = self.constants.get(&value) => (*text).to_owned(),
            _ => self.source.text[self.source.globals.get(&value)?.clone()].to_owned(),
        })
    }
}
