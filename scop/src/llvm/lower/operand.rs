//! Operands: locals, globals, literals and constant expressions.

use super::{Lowered, Lowering};
use crate::ir::{Op, Type, Value};
use crate::llvm::error::Result;
use crate::llvm::lexer::{Cursor, Token};
use crate::llvm::name::Name;
use crate::llvm::outline::Symbol;
use crate::llvm::types::{Ty, check_nesting};

/// What makes two constants one value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Constant<'a> {
    Number(Type, i128),
    Global(Name<'a>),
    Written(Ty, &'a str),
}

/// A value with the type that the text gives it.
#[derive(Clone, Copy)]
pub(super) struct Typed {
    pub value: Value,
    pub ty: Ty,
    /// Its number, if it is an integer literal.
    pub literal: Option<i128>,
}

/// Whether a word starts an expression whose operands follow in parentheses.
fn is_expression(word: &str) -> bool {
    super::instruction::is_binary(word)
        || super::instruction::is_cast(word)
        || matches!(word, "getelementptr" | "icmp" | "fcmp" | "select" | "fneg")
        || matches!(word, "extractelement" | "insertelement" | "shufflevector")
        || matches!(word, "extractvalue" | "insertvalue" | "blockaddress" | "splat" | "ptrauth")
}

/// Whether the word at the cursor starts a value, rather than being an attribute.
pub(super) fn at_constant(cursor: &Cursor) -> bool {
    match cursor.text {
        "noundef" | "nonnull" | "align" => false,
        "true" | "false" | "null" | "undef" | "poison" | "zeroinitializer" | "none" | "c" => true,
        "dso_local_equivalent" | "no_cfi" | "asm" => true,
        word => {
            matches!(word.as_bytes(), [b'0'..=b'9' | b'-' | b'+', ..] | [_, b'0', b'x', ..])
                || is_expression(word)
        }
    }
}

impl<'a> Lowering<'a, '_> {
    /// Reads a type and a value of it.
    pub(super) fn typed(&mut self) -> Result<Typed> {
        self.nested_typed(0)
    }

    /// Reads a value whose type was read last.
    pub(super) fn operand(&mut self, ty: Ty) -> Result<Typed> {
        self.nested_operand(ty, 0)
    }

    pub(super) fn nested_typed(&mut self, depth: u32) -> Result<Typed> {
        let ty = self.ty()?;
        self.nested_operand(ty, depth)
    }

    pub(super) fn number(&mut self, ty: Type, number: i128) -> Value {
        let make = || self.builder.constant(ty, Op::Const(number));
        *self.constants.entry(Constant::Number(ty, number)).or_insert_with(make)
    }

    /// Reads a global. An unknown instruction does not tell its type, and leaves that to any other.
    pub(super) fn global(&mut self, ty: Option<Type>) -> Value {
        let (name, span) = (self.cursor.name(), self.cursor.span());
        self.cursor.advance();
        let guess = self.lower(Ty::Ptr(0));
        let value = *self.constants.entry(Constant::Global(name)).or_insert_with(|| {
            let symbol = self.outline.symbols.get(&name);
            let op =
                if matches!(symbol, Some(Symbol::Alias)) { Op::OpaqueConst } else { Op::Global };
            let value = self.builder.constant(ty.unwrap_or(guess), op);
            if matches!(symbol, Some(Symbol::Constant)) {
                self.builder.set_read_only(value);
            }
            name.with_text(|text| self.builder.set_name(value, text));
            self.untyped_globals.extend(ty.is_none().then_some(value));
            value
        });
        if let Some(ty) = ty.filter(|_| self.untyped_globals.remove(&value)) {
            self.builder.set_type(value, ty);
        }
        if let Some(source) = &mut self.source {
            source.globals.insert(value, span);
        }
        value
    }

    fn nested_operand(&mut self, ty: Ty, depth: u32) -> Result<Typed> {
        let (lowered, mut literal) = (self.lower(ty), None);
        let value = match (self.cursor.token, lowered) {
            (Token::Local, _) if depth == 0 => self.local(Some(ty))?,
            (Token::Global, Type::Ptr(_)) => self.global(Some(lowered)),
            (Token::Word, Type::Int(_)) if let Some(number) = self.cursor.integer() => {
                literal = Some(number);
                self.number(lowered, number)
            }
            (Token::Word, Type::Int(_) | Type::Ptr(_))
                if matches!(self.cursor.text, "null" | "zeroinitializer") =>
            {
                self.cursor.advance();
                literal = Some(0);
                self.number(lowered, 0)
            }
            _ => self.other_constant(ty, depth + 1)?,
        };
        self.note_type(value);
        Ok(Typed { value, ty, literal })
    }

    fn other_constant(&mut self, ty: Ty, depth: u32) -> Result<Value> {
        check_nesting(&self.cursor, depth)?;
        let (start, word, lowered) = (self.cursor.start(), self.cursor.text, self.lower(ty));
        let bracketed = self.cursor.at_open_bracket() && lowered == Type::Other;
        let spelled = self.cursor.token == Token::Word && at_constant(&self.cursor);
        let fraction = word.contains('.') && lowered.bits().is_some();
        if !(bracketed || spelled) || fraction {
            return Err(self.cursor.expected("a value of the type before it"));
        }
        self.cursor.skip()?;
        let mut op = Op::OpaqueConst;
        match word {
            "undef" | "poison" => op = Op::Undefined,
            "c" | "dso_local_equivalent" | "no_cfi" => self.cursor.skip()?,
            _ if is_expression(word) => {
                if let Some(value) = self.expression(word, ty, start, depth)? {
                    return Ok(value);
                }
            }
            _ => {}
        }
        let key = Constant::Written(ty, &self.outline.text[start..self.cursor.previous_end]);
        Ok(*self.constants.entry(key).or_insert_with(|| self.builder.constant(lowered, op)))
    }

    /// Reads a constant expression after its first word. Addresses and conversions become
    /// instructions; `None` for the rest.
    fn expression(
        &mut self,
        word: &str,
        ty: Ty,
        start: usize,
        depth: u32,
    ) -> Result<Option<Value>> {
        let type_span = self.type_span.clone();
        let flags = self.flags()?;
        if matches!(word, "icmp" | "fcmp") {
            self.cursor.expect(Token::Word, "a predicate")?;
        }
        if self.cursor.token != Token::OpenParen {
            return Err(self.cursor.expected("`(`"));
        }
        let lowered: Lowered = if word == "getelementptr" {
            self.cursor.advance();
            self.address(flags, depth)?
        } else if super::instruction::is_cast(word) {
            self.cursor.advance();
            self.cast(word, flags, depth)?
        } else {
            return self.cursor.skip().map(|()| None);
        };
        self.cursor.expect(Token::CloseParen, "`)`")?;
        self.type_span = type_span;
        // What the entry holds serves every block, and a phi's repeated edges need the same value.
        let key = Constant::Written(ty, &self.outline.text[start..self.cursor.previous_end]);
        if let Some(&value) = self.constants.get(&key) {
            return Ok(Some(value));
        }
        let value = self.helper(self.lower(ty), lowered.op);
        if self.block.is_none_or(|block| block.index() == 0) {
            self.constants.insert(key, value);
        }
        Ok(Some(value))
    }
}
