//! Terminators, and the instructions of which only the operands are read.

use super::edges::Exit;
use super::names::Label;
use super::{Lowered, Lowering};
use crate::ir::{Effects, Op, Type, Value};
use crate::llvm::error::Result;
use crate::llvm::lexer::Token;
use crate::llvm::source::Restriction;
use crate::llvm::types::Ty;

/// What a statement computes, and how it ends its block.
type Statement = (Option<Lowered>, Option<Exit>);

impl Lowering<'_, '_> {
    pub(super) fn terminator_or_unknown(&mut self, opcode: &str, named: bool) -> Result<Statement> {
        let exit = match opcode {
            "br" if self.cursor.text == "label" => Exit::Jump(self.target()?),
            "br" => {
                let condition = self.typed()?.value;
                self.cursor.comma()?;
                let yes = self.target()?;
                self.cursor.comma()?;
                Exit::Branch(condition, [yes, self.target()?])
            }
            "ret" => match self.ty()? {
                Ty::Void => Exit::Return(None),
                ty => Exit::Return(Some(self.operand(ty)?.value)),
            },
            "unreachable" => Exit::Unreachable,
            "switch" => self.switch()?,
            "invoke" => {
                let call = self.call()?;
                self.cursor.expect_word("to")?;
                let normal = self.target()?;
                self.cursor.expect_word("unwind")?;
                return Ok((Some(call), Some(Exit::Invoke([normal, self.target()?]))));
            }
            "callbr" => {
                let call = self.call()?;
                let (uses, targets) = self.loose_operands()?;
                return Ok((Some(call), Some(Exit::Opaque(uses, targets))));
            }
            _ => return self.unknown(opcode, named),
        };
        Ok((None, Some(exit)))
    }

    fn target(&mut self) -> Result<Label> {
        self.cursor.expect_word("label")?;
        self.label()
    }

    fn switch(&mut self) -> Result<Exit> {
        let selector = self.typed()?;
        self.cursor.comma()?;
        let default = self.target()?;
        self.cursor.expect(Token::OpenSquare, "`[`")?;
        let (mut cases, mut targets) = (Vec::new(), Vec::new());
        while !self.cursor.eat(Token::CloseSquare) {
            self.ty()?;
            cases.push(self.cursor.integer().ok_or_else(|| self.cursor.expected("an integer"))?);
            self.cursor.comma()?;
            targets.push(self.target()?);
        }
        targets.push(default);
        Ok(match self.lower(selector.ty) {
            Type::Other => Exit::Opaque(vec![selector.value], targets),
            _ => Exit::Switch(selector.value, cases, targets),
        })
    }

    /// Atomics, exception handling, and whatever a later LLVM adds. One that names a block is
    /// taken to end its own.
    fn unknown(&mut self, opcode: &str, named: bool) -> Result<Statement> {
        if !matches!(opcode, "atomicrmw" | "cmpxchg" | "fence" | "va_arg") {
            self.restrict(Restriction::Unknown);
        }
        let (uses, targets) = self.loose_operands()?;
        let ends = !targets.is_empty() || matches!(opcode, "resume" | "cleanupret" | "indirectbr");
        let has_result =
            named || matches!(opcode, "atomicrmw" | "cmpxchg" | "va_arg" | "landingpad");
        let op = Op::Opaque(Effects::UNKNOWN, uses.as_slice().into());
        let lowered = Lowered::new((!has_result).then_some(Ty::Void), op);
        Ok((Some(lowered), ends.then_some(Exit::Opaque(uses, targets))))
    }

    /// Reads the rest of an instruction without knowing its grammar, for the values and blocks
    /// that it names.
    fn loose_operands(&mut self) -> Result<(Vec<Value>, Vec<Label>)> {
        let (mut uses, mut targets, mut depth, mut continues) = (vec![], vec![], 0_usize, false);
        loop {
            let clause =
                matches!(self.cursor.text, "to" | "unwind" | "cleanup" | "catch" | "filter");
            if depth == 0 && self.cursor.starts_line && !continues && !clause {
                break;
            }
            continues = self.cursor.token == Token::Comma;
            match self.cursor.token {
                Token::Comma if depth == 0 => {
                    if !self.cursor.eat_list_comma() {
                        break;
                    }
                }
                Token::Word if self.cursor.text == "label" => targets.push(self.target()?),
                Token::Local
                    if self.names.has_value(self.cursor.name())
                        || !self.outline.types.is_defined(self.cursor.name()) =>
                {
                    uses.push(self.local(None)?);
                }
                Token::Global => uses.push(self.global(None)),
                Token::CloseBrace if depth == 0 => break,
                Token::CloseParen | Token::CloseSquare | Token::CloseBrace | Token::CloseAngle => {
                    depth =
                        depth.checked_sub(1).ok_or_else(|| self.cursor.expected("an operand"))?;
                    self.cursor.advance();
                }
                Token::End | Token::Stray | Token::Label | Token::Equals => {
                    return Err(self.cursor.expected("an operand"));
                }
                _ => {
                    depth += usize::from(self.cursor.at_open_bracket());
                    self.cursor.advance();
                }
            }
        }
        Ok((uses, targets))
    }
}
