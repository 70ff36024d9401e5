//! The first pass: everything outside function bodies, which a body may use before it is written.

use rustc_hash::FxHashMap;

use super::MAX_TEXT_BYTES;
use super::aliasing::Aliasing;
use super::attributes::{FunctionAttributes, Promises, ValueAttributes};
use super::error::{ErrorKind, Fault, Result, quote};
use super::layout::DataLayout;
use super::lexer::{Cursor, Token, first_offset};
use super::metadata::{Metadata, node_id};
use super::name::Name;
use super::source::Span;
use super::types::{Types, at_type};

/// What a global name stands for, unless that is a variable that can be written.
pub(super) enum Symbol {
    Function(Box<Declaration>),
    /// Another name for something else, so not an object of its own.
    Alias,
    Constant,
}

/// What a function's first line says to its callers.
pub(super) struct Declaration {
    pub result: ValueAttributes,
    pub attributes: FunctionAttributes,
    /// From `define` or `declare` to the end of the arguments.
    pub signature: Span,
    /// Whether the module has its body.
    pub defined: bool,
}

/// A function that cannot be read.
pub(super) struct Failure<'a> {
    pub name: Name<'a>,
    /// The offset of `define` or `declare`, and its line.
    pub start: (usize, u32),
    pub fault: Fault,
}

/// Where a function's definition stands.
#[derive(Clone, Copy)]
pub(super) struct Definition<'a> {
    pub name: Name<'a>,
    /// The offset of `define`, and its line.
    pub start: (usize, u32),
    /// The same for the parenthesis before its arguments.
    pub arguments: (usize, u32),
    /// The same for the brace before its body.
    pub body: (usize, u32),
    /// The offset after its closing brace and, if that is only guessed, its line; else 0.
    pub end: (usize, u32),
}

/// How the first pass finds the end of a function's body.
#[derive(Clone, Copy, Debug)]
pub(super) enum Scan {
    /// It takes the next closing brace in the first column, which is where LLVM prints it. This is
    /// very fast, and the second pass fails if it was wrong.
    Margin,
    /// It counts brackets.
    Brackets,
}

pub(super) struct Outline<'a> {
    scan: Scan,
    pub text: &'a str,
    pub types: Types<'a>,
    pub metadata: Metadata<'a>,
    pub aliasing: Aliasing<'a>,
    pub symbols: FxHashMap<Name<'a>, Symbol>,
    groups: FxHashMap<u32, Promises>,
    /// The functions whose first line cannot be read.
    pub failures: Vec<Failure<'a>>,
}

impl<'a> Outline<'a> {
    pub fn read(text: &'a str, scan: Scan) -> Result<(Self, Vec<Definition<'a>>)> {
        if text.len() > MAX_TEXT_BYTES {
            let message = format!("the text is longer than {} GiB", MAX_TEXT_BYTES >> 30);
            return Err(Fault::new(ErrorKind::Limit, 0..0, message));
        }
        let mut outline = Self {
            scan,
            text,
            types: Types::default(),
            metadata: Metadata::new(text),
            aliasing: Aliasing::default(),
            symbols: FxHashMap::default(),
            groups: FxHashMap::default(),
            failures: Vec::new(),
        };
        let mut definitions = Vec::new();
        let cursor = &mut Cursor::new(text, first_offset(text), 1);
        loop {
            match (cursor.token, cursor.text) {
                (Token::End, _) => return Ok((outline, definitions)),
                (Token::Word, "define" | "declare") => {
                    let start = cursor.clone();
                    match outline.function(cursor) {
                        Ok(definition) => definitions.extend(definition),
                        Err(fault) => *cursor = outline.pass_over(start, fault)?,
                    }
                }
                (Token::Word, "attributes") => outline.attribute_group(cursor)?,
                (Token::Word, "target") => outline.target(cursor)?,
                (
                    Token::Word,
                    "source_filename" | "module" | "deplibs" | "uselistorder" | "uselistorder_bb",
                ) => cursor.skip_statement()?,
                (Token::Word, comdat) if comdat.starts_with('$') => cursor.skip_statement()?,
                (Token::Local | Token::Global | Token::Metadata | Token::Summary, _) => {
                    outline.assignment(cursor)?;
                }
                _ => {
                    let found = cursor.describe();
                    let message = format!("this is not LLVM IR: {found} starts no definition");
                    return Err(Fault::new(ErrorKind::NotIr, cursor.span(), message));
                }
            }
        }
    }

    /// What some attributes promise, with their groups.
    pub fn promises(&self, attributes: &FunctionAttributes) -> Promises {
        let mut promises = attributes.promises;
        for group in &attributes.groups {
            promises |= self.groups.get(group).copied().unwrap_or_default();
        }
        promises
    }

    /// Notes why the function at `cursor` cannot be read, and moves past it. If it has no name or
    /// no clear end, the fault is the whole text's.
    fn pass_over(&mut self, mut cursor: Cursor<'a>, fault: Fault) -> Result<Cursor<'a>> {
        let (start, defined) = ((cursor.start(), cursor.line), cursor.take() == "define");
        while !matches!(cursor.token, Token::Global | Token::End) && !cursor.starts_line {
            cursor.advance();
        }
        let name = cursor.name();
        let is_past = cursor.token == Token::Global
            && !cursor.starts_line
            && !self.symbols.contains_key(&name)
            && match defined {
                true => cursor.skip_to_margin(),
                false => cursor.skip_statement().is_ok(),
            };
        if !is_past {
            return Err(fault);
        }
        if defined {
            cursor.advance();
        }
        self.failures.push(Failure { name, start, fault });
        Ok(cursor)
    }

    fn assignment(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        let (token, name, node) = (cursor.token, cursor.name(), node_id(cursor));
        let is_errno = cursor.take() == "!llvm.errno.tbaa";
        cursor.expect(Token::Equals, "`=`")?;
        match token {
            Token::Local => {
                cursor.expect_word("type")?;
                return self.types.define(name, cursor);
            }
            Token::Global => {
                while !matches!(cursor.text, "global" | "constant") {
                    match (cursor.token, cursor.text) {
                        (_, "alias" | "ifunc") => {
                            self.symbols.insert(name, Symbol::Alias);
                            break;
                        }
                        (Token::Word, _) => cursor.skip_with_arguments()?,
                        _ => return Err(cursor.expected("`global`, `constant` or `alias`")),
                    }
                }
                if cursor.text == "constant" {
                    self.symbols.insert(name, Symbol::Constant);
                }
            }
            _ if is_errno => self.aliasing.define_errno(cursor.clone()),
            _ => {
                if let Some(id) = node {
                    self.metadata.define(id, cursor.start());
                }
            }
        }
        cursor.skip_statement()
    }

    fn target(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        cursor.advance();
        let property = cursor.take();
        cursor.expect(Token::Equals, "`=`")?;
        if property == "datalayout" {
            let layout = DataLayout::parse(cursor.text.trim_matches('"'));
            self.types.layout = layout.ok_or_else(|| cursor.expected("a valid data layout"))?;
        }
        cursor.expect(Token::String, "a string")
    }

    fn attribute_group(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        cursor.advance();
        let name = cursor.name();
        cursor.expect(Token::AttributeGroup, "a group such as `#0`")?;
        cursor.expect(Token::Equals, "`=`")?;
        cursor.expect(Token::OpenBrace, "`{`")?;
        let mut attributes = FunctionAttributes::default();
        while attributes.read_one(cursor)? {}
        if let Name::Number(id) = name {
            self.groups.insert(id, attributes.promises);
        }
        cursor.expect(Token::CloseBrace, "an attribute or `}`")
    }

    fn function(&mut self, cursor: &mut Cursor<'a>) -> Result<Option<Definition<'a>>> {
        let start = (cursor.start(), cursor.line);
        let defined = cursor.take() == "define";
        while cursor.token == Token::Metadata {
            cursor.skip_with_arguments()?;
        }
        let result = ValueAttributes::read(cursor, at_type)?;
        self.types.read(cursor)?;
        let (name, span) = (cursor.name(), cursor.span());
        cursor.expect(Token::Global, "the function's name")?;
        let arguments = (cursor.start(), cursor.line);
        if cursor.token != Token::OpenParen {
            return Err(cursor.expected("`(`"));
        }
        cursor.skip()?;
        let signature = start.0..cursor.previous_end;
        let attributes = self.function_attributes(cursor, defined)?;
        let declaration = Box::new(Declaration { result, attributes, signature, defined });
        if self.symbols.insert(name, Symbol::Function(declaration)).is_some() {
            let message = format!("{} is defined twice", quote(&self.text[span.clone()]));
            return Err(Fault::invalid(span, message));
        }
        if !defined {
            return Ok(None);
        }
        let body = (cursor.start(), cursor.line);
        if cursor.token != Token::OpenBrace {
            return Err(cursor.expected("`{`"));
        }
        let mut definition = Definition { name, start, arguments, body, end: (self.text.len(), 0) };
        match self.scan {
            Scan::Margin if cursor.skip_to_margin() => {
                definition.end = (cursor.span().end, cursor.line);
                cursor.advance();
            }
            Scan::Margin => return Err(cursor.expected("a body")),
            Scan::Brackets => {
                // If brackets do not match, reading the body says where far better than counting.
                let unmatched = cursor.skip();
                unmatched.map_err(|fault| {
                    super::lower::function(self, definition, None).err().unwrap_or(fault)
                })?;
                definition.end.0 = cursor.previous_end;
            }
        }
        Ok(Some(definition))
    }

    /// Reads up to a definition's body, or to the end of a declaration's line.
    fn function_attributes(
        &mut self,
        cursor: &mut Cursor<'a>,
        defined: bool,
    ) -> Result<FunctionAttributes> {
        let mut attributes = FunctionAttributes::default();
        while defined || !cursor.starts_line {
            match (cursor.token, cursor.text) {
                (Token::Word, "prefix" | "prologue" | "personality") => {
                    cursor.advance();
                    self.types.read(cursor)?;
                    while matches!(cursor.text, "getelementptr" | "inbounds" | "nusw") {
                        cursor.advance();
                    }
                    cursor.skip_with_arguments()?;
                }
                (Token::Metadata, "!") => {
                    cursor.advance();
                    cursor.skip()?;
                }
                (Token::Metadata, _) => cursor.skip_with_arguments()?,
                (Token::Word, "define" | "declare") => break,
                _ if attributes.read_one(cursor)? => {}
                _ => break,
            }
        }
        Ok(attributes)
    }
}
