//! Calls, and what they may do.

use smallvec::SmallVec;

use super::operand::{Typed, at_constant};
use super::{Lowered, Lowering};
use crate::ir::{Effects, Op, Type, Value};
use crate::llvm::attributes::{FunctionAttributes, ValueAttributes};
use crate::llvm::error::Result;
use crate::llvm::lanewise::work_of_intrinsic;
use crate::llvm::lexer::{Cursor, Token};
use crate::llvm::libm::is_math_function;
use crate::llvm::metadata::node_id;
use crate::llvm::name::Name;
use crate::llvm::outline::Symbol;
use crate::llvm::qualifiers::demands_of_values;
use crate::llvm::source::Restriction;
use crate::llvm::types::{Shape, Ty, at_type};

enum Callee<'a> {
    Named(Name<'a>),
    Computed(Value),
    Assembly { has_effects: bool },
}

impl<'a> Lowering<'a, '_> {
    /// Reads what follows `call`, or `invoke` or `callbr` up to their `to`.
    pub(super) fn call(&mut self) -> Result<Lowered> {
        let flags = self.flags()?;
        let mut result = self.call_attributes(at_type)?;
        let written = self.ty()?;
        let ty = match self.outline.types.shape(written) {
            Some(&Shape::Function(result)) => self.outline.types.resolve(result),
            _ => written,
        };
        let callee = self.callee()?;
        let mut arguments = SmallVec::<[Typed; 6]>::new();
        let copies = self.call_arguments(&mut arguments)?;
        let mut attributes = FunctionAttributes::default();
        while !self.cursor.starts_line
            && self.cursor.text != "to"
            && attributes.read_one(&mut self.cursor)?
        {}
        let direct = arguments.len();
        let bundled = self.bundles(&mut arguments)?;

        let mut promises = self.outline.promises(&attributes);
        let mut is_speculatable = false;
        self.restriction = self.restriction.max(promises.restriction());
        if let Callee::Named(name) = callee {
            if let Some(Symbol::Function(declared)) = self.outline.symbols.get(&name) {
                let own = self.outline.promises(&declared.attributes);
                promises |= own;
                let is_float = |argument: &Typed| matches!(self.lower(argument.ty), Type::Float(_));
                if !declared.defined
                    && arguments.first().is_some_and(is_float)
                    && self.are_numbers(&arguments)
                    && matches!(self.lower(ty), Type::Int(_) | Type::Float(_))
                    && name.with_text(is_math_function)
                {
                    promises = promises.of_math_function();
                }
                result.range = result.range.or(declared.result.range);
                result.unaliased |= declared.result.unaliased;
                result.well_defined |= declared.result.well_defined;
                is_speculatable = self.source.is_some()
                    && own.effects() == Effects::NONE
                    && !demands_of_values(self.outline.text, declared.signature.clone());
            }
            if let Some(name) = name.decoded()
                && let Some(Ok(name)) = name.strip_prefix(b"llvm.").map(str::from_utf8)
            {
                let work = work_of_intrinsic(name).unwrap_or_default();
                if let Some(op) = self.intrinsic(name, ty, flags, &arguments[..direct]) {
                    if name == "experimental.noalias.scope.decl" {
                        self.facts.declaring = self.facts.last_argument;
                    }
                    return Ok(Lowered { attributes: result, work, ..Lowered::new(ty, op) });
                }
            }
        }
        self.restriction = self.restriction.max(promises.restriction());
        if !is_speculatable {
            self.restrict(Restriction::NoSpeculation);
        }
        let mut effects = promises.effects();
        if copies {
            effects = effects | Effects::READS_ARGUMENTS;
        }
        let has_vector = arguments.iter().any(|argument| self.holds_pointers(argument.ty));
        if has_vector && effects.contains(Effects::READS_ARGUMENTS) {
            effects = effects | Effects::READS;
        }
        if bundled
            || matches!(callee, Callee::Assembly { has_effects: true })
            || (has_vector && effects.contains(Effects::WRITES_ARGUMENTS))
        {
            effects = Effects::UNKNOWN;
        }
        self.facts.only_sets_errno =
            effects == Effects::WRITES_ERRNO | Effects::TRAPS && self.are_numbers(&arguments);
        let computed = if let Callee::Computed(value) = callee { Some(value) } else { None };
        let uses = arguments.iter().map(|argument| argument.value).chain(computed).collect();
        Ok(Lowered { attributes: result, ..Lowered::new(ty, Op::Opaque(effects, uses)) })
    }

    /// Reads the attributes of a call's result or of one argument.
    fn call_attributes(&mut self, ends: fn(&Cursor) -> bool) -> Result<ValueAttributes> {
        let start = self.cursor.start();
        let attributes = ValueAttributes::read(&mut self.cursor, ends)?;
        self.note_qualifiers(start);
        Ok(attributes)
    }

    fn are_numbers(&self, arguments: &[Typed]) -> bool {
        arguments.iter().all(|x| matches!(self.lower(x.ty), Type::Int(_) | Type::Float(_)))
    }

    /// Whether it is a vector of pointers, which the analysis would not see as pointer operands.
    fn holds_pointers(&self, ty: Ty) -> bool {
        matches!(self.outline.types.shape(ty), Some(Shape::Vector(_, Ty::Ptr(_))))
    }

    fn callee(&mut self) -> Result<Callee<'a>> {
        Ok(match self.cursor.token {
            Token::Global => Callee::Named(Name::new(&self.cursor.take()[1..])),
            Token::Local => Callee::Computed(self.local(None)?),
            Token::Word if self.cursor.text == "asm" => {
                let mut has_effects = false;
                while self.cursor.token == Token::Word {
                    has_effects |= matches!(self.cursor.take(), "sideeffect" | "unwind");
                }
                self.cursor.expect(Token::String, "assembly text")?;
                self.cursor.comma()?;
                has_effects |= self.cursor.text.contains("~{memory}");
                self.cursor.expect(Token::String, "constraints")?;
                Callee::Assembly { has_effects }
            }
            _ => {
                // The type that was read last is the result's, not the callee's.
                let source = self.source.take();
                let callee = self.operand(Ty::Ptr(self.outline.types.layout.program_space));
                self.source = source;
                Callee::Computed(callee?.value)
            }
        })
    }

    /// Reads a list in parentheses. True if the call copies what an argument points to.
    fn call_arguments(&mut self, arguments: &mut SmallVec<[Typed; 6]>) -> Result<bool> {
        self.cursor.expect(Token::OpenParen, "`(`")?;
        let mut copies = false;
        while self.cursor.token != Token::CloseParen && !self.cursor.eat_word("...") {
            if self.cursor.eat_word("metadata") || self.cursor.eat_word("label") {
                self.facts.last_argument = node_id(&self.cursor);
                while !matches!(self.cursor.token, Token::Comma | Token::CloseParen | Token::End) {
                    self.cursor.skip()?;
                }
            } else {
                let ty = self.ty()?;
                copies |= self.call_attributes(at_constant)?.copied;
                arguments.push(self.operand(ty)?);
            }
            if !self.cursor.eat(Token::Comma) {
                break;
            }
        }
        self.cursor.expect(Token::CloseParen, "`,` or `)`")?;
        Ok(copies)
    }

    /// Reads `[ "tag"(operands), ... ]`, if that is next.
    fn bundles(&mut self, arguments: &mut SmallVec<[Typed; 6]>) -> Result<bool> {
        if !self.cursor.eat(Token::OpenSquare) {
            return Ok(false);
        }
        while self.cursor.eat(Token::String) {
            self.call_arguments(arguments)?;
            self.cursor.eat(Token::Comma);
        }
        self.cursor.expect(Token::CloseSquare, "`]`")?;
        Ok(true)
    }
}
