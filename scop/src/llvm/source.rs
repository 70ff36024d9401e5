//! Where the parts of a function stand in the text, for rewriting it.
//!
//! A module does not hold these positions, which few callers need and which would double its size.
//! They come from reading a function again, which gives the same blocks and values.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::lexer::{Cursor, Token};
use super::name::Name;
use super::outline::{Definition, Outline, Symbol};
use super::{Module, ParseError, lower};
use crate::ir::{Block, Function, Type, Value};

/// Bytes of [`Module::text`].
pub(crate) type Span = Range<usize>;

/// Finds the [`FunctionSource`]s of one module.
pub(crate) struct Sources<'a> {
    outline: Outline<'a>,
    definitions: Vec<Definition<'a>>,
}

impl Module {
    /// Takes one quick pass over the text, so keep the result for several functions.
    pub(crate) fn sources(&self) -> Result<Sources<'_>, ParseError> {
        let (outline, mut definitions) =
            Outline::read(&self.text, self.scan).map_err(|e| e.locate(&self.text))?;
        let was_read = |definition: &Definition| {
            self.unread.binary_search_by_key(&definition.start.0, |f| f.offset).is_err()
        };
        definitions.retain(was_read);
        Ok(Sources { outline, definitions })
    }
}

impl<'a> Sources<'a> {
    /// The source of the function at this position of [`Module::functions`].
    pub(crate) fn function(&mut self, index: usize) -> Result<FunctionSource<'a>, ParseError> {
        let text = self.outline.text;
        let mut source = FunctionSource { text, ..FunctionSource::default() };
        lower::function(&mut self.outline, self.definitions[index], Some(&mut source))
            .map_err(|fault| fault.locate(text))?;
        source.allocator = self.allocator();
        Ok(source)
    }

    /// From the arguments of the function at this position up to its body.
    pub(crate) fn header(&self, index: usize) -> Span {
        self.definitions[index].arguments.0..self.definitions[index].body.0
    }

    fn allocator(&self) -> Allocator {
        let size_bits = self.outline.types.layout.pointer(0).bits;
        let mut allocator = Allocator { size_bits, ..Allocator::default() };
        for (name, declaration) in [
            ("malloc", format!("declare noalias ptr @malloc(i{size_bits}) nounwind")),
            ("free", "declare void @free(ptr) nounwind".to_owned()),
        ] {
            let name = Name::new(name);
            match self.outline.symbols.get(&name) {
                None => allocator.undeclared.push(declaration),
                Some(Symbol::Alias | Symbol::Constant) => allocator.is_defined_here = true,
                Some(Symbol::Function(_)) => {
                    allocator.is_defined_here |= self.definitions.iter().any(|f| f.name == name);
                }
            }
        }
        allocator
    }
}

/// What new code has to know to call C's `malloc` and `free`.
#[derive(Debug, Default)]
pub(crate) struct Allocator {
    /// The width of `size_t`.
    pub size_bits: u32,
    /// The declarations that the module lacks.
    pub undeclared: Vec<String>,
    /// Whether the module defines either, which may then be anything, or the function at hand.
    pub is_defined_here: bool,
}

/// One function's text.
#[derive(Debug, Default)]
pub(crate) struct FunctionSource<'a> {
    /// The whole module's text.
    pub text: &'a str,
    /// From `define` to the closing brace.
    pub span: Span,
    /// What stands between the braces.
    pub body: Span,
    /// By [`Block::index`], which is the order of the text.
    pub blocks: Vec<BlockSource>,
    pub(super) names: FxHashMap<Name<'a>, Local>,
    pub(super) spellings: FxHashMap<Local, Name<'a>>,
    pub(super) types: FxHashMap<Value, Span>,
    /// Where each global is named, with its sigil.
    pub(super) globals: FxHashMap<Value, Span>,
    /// Each run of flags, or of the attributes of a call's result or argument, in order.
    pub(super) qualifiers: Vec<Span>,
    /// The address space of the stack.
    pub stack_space: u32,
    pub allocator: Allocator,
    /// The names that are also those of types, and the offsets at which names stand for locals.
    pub(super) shared_names: FxHashSet<Name<'a>>,
    pub(super) local_offsets: FxHashSet<usize>,
}

/// One block's text.
#[derive(Clone, Debug, Default)]
pub(crate) struct BlockSource {
    /// From its label or first instruction to the end of its terminator.
    pub span: Span,
    /// Its label with the colon, if it has one.
    pub label: Option<Span>,
    /// Its phis, instructions and debug records in order, without the terminator.
    pub instructions: Vec<InstructionSource>,
    /// An `invoke` or `callbr` stands here, with the value of its call.
    pub terminator: InstructionSource,
}

/// One instruction's text.
#[derive(Clone, Debug, Default)]
pub(crate) struct InstructionSource {
    /// From its first token to its last, attached metadata included. It may hold several lines.
    pub span: Span,
    /// The value that it defines, even if that is void; none for a debug record or a plain
    /// terminator.
    pub value: Option<Value>,
    /// Whether it starts with `%name =`.
    pub named: bool,
    pub restriction: Option<Restriction>,
}

/// What limits the copying of an instruction, from the mildest up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Restriction {
    /// A call that is only known to be harmless with the operands that it had.
    NoSpeculation,
    /// An instruction or a function attribute that the reader does not know.
    Unknown,
    /// A call that is `convergent`, `noduplicate` or `returns_twice`.
    NoCopy,
}

/// What a local name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Local {
    Value(Value),
    Block(Block),
}

impl<'a> FunctionSource<'a> {
    /// Each `%name` within `span` that stands for a value or a block, the defined one included.
    pub(crate) fn locals(&self, span: Span) -> Vec<(Span, Local)> {
        let mut cursor = Cursor::new(&self.text[..span.end], span.start, 0);
        let mut found = Vec::new();
        while cursor.token != Token::End {
            if cursor.token == Token::Local
                && let Some(&local) = self.names.get(&cursor.name())
                && (!self.shared_names.contains(&cursor.name())
                    || self.local_offsets.contains(&cursor.start()))
            {
                found.push((cursor.span(), local));
            }
            cursor.advance();
        }
        found
    }

    /// A local's name as it must be written after `%` or before `:`, with quotes if it needs them.
    pub(crate) fn spelling(&self, local: Local) -> Option<String> {
        let plain = |c: char| c.is_ascii_alphanumeric() || "-$._".contains(c);
        Some(match *self.spellings.get(&local)? {
            Name::Number(number) => number.to_string(),
            Name::Text(text)
                if text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(plain) =>
            {
                text.to_owned()
            }
            Name::Text(text) | Name::Escaped(text) => format!("\"{text}\""),
        })
    }

    /// The runs of flags and attributes within `span`.
    pub(crate) fn qualifiers(&self, span: Span) -> impl Iterator<Item = Span> {
        let first = self.qualifiers.partition_point(|run| run.start < span.start);
        self.qualifiers[first..].iter().take_while(move |run| run.end <= span.end).cloned()
    }

    /// Whether a local is unnamed. LLVM wants the numbers of those to rise through the text.
    pub(crate) fn is_numbered(&self, local: Local) -> bool {
        matches!(self.spellings.get(&local), Some(Name::Number(_)))
    }

    /// A value's type as it is written. Integers, arguments, phis and operands all have one.
    pub(crate) fn type_text(&self, function: &Function, value: Value) -> Option<Cow<'a, str>> {
        match (self.types.get(&value), function.ty(value)) {
            (Some(span), _) => Some(self.text[span.clone()].into()),
            (None, Type::Int(bits)) => Some(format!("i{bits}").into()),
            (None, _) => None,
        }
    }
}
