//! Instructions that neither call nor end a block.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::operand::Typed;
use super::{Lowered, Lowering};
use crate::ir::{BinaryOp, CastOp, Effects, Flags, FloatOp, Op, Predicate, Type, Value};
use crate::llvm::error::{Fault, Result};
use crate::llvm::lexer::Token;
use crate::llvm::types::{Ty, address_space};

/// The fast-math flags that do not allow reassociation.
const FLOAT_FLAGS: [&str; 6] = ["nnan", "ninf", "nsz", "arcp", "contract", "afn"];

fn integer_op(opcode: &str) -> Option<BinaryOp> {
    Some(match opcode {
        "add" => BinaryOp::Add,
        "sub" => BinaryOp::Sub,
        "mul" => BinaryOp::Mul,
        "sdiv" => BinaryOp::SDiv,
        "udiv" => BinaryOp::UDiv,
        "srem" => BinaryOp::SRem,
        "urem" => BinaryOp::URem,
        "shl" => BinaryOp::Shl,
        "lshr" => BinaryOp::LShr,
        "ashr" => BinaryOp::AShr,
        "and" => BinaryOp::And,
        "or" => BinaryOp::Or,
        "xor" => BinaryOp::Xor,
        _ => return None,
    })
}

fn predicate(word: &str) -> Option<Predicate> {
    Some(match word {
        "eq" => Predicate::Eq,
        "ne" => Predicate::Ne,
        "slt" => Predicate::Slt,
        "sle" => Predicate::Sle,
        "sgt" => Predicate::Sgt,
        "sge" => Predicate::Sge,
        "ult" => Predicate::Ult,
        "ule" => Predicate::Ule,
        "ugt" => Predicate::Ugt,
        "uge" => Predicate::Uge,
        _ => return None,
    })
}

pub(super) fn is_binary(opcode: &str) -> bool {
    integer_op(opcode).is_some() || matches!(opcode, "fadd" | "fsub" | "fmul" | "fdiv" | "frem")
}

pub(super) fn is_cast(opcode: &str) -> bool {
    matches!(opcode, "trunc" | "zext" | "sext" | "bitcast" | "addrspacecast")
        || matches!(opcode, "ptrtoint" | "ptrtoaddr" | "inttoptr")
        || matches!(opcode, "fptrunc" | "fpext" | "fptoui" | "fptosi" | "uitofp" | "sitofp")
}

impl Lowering<'_, '_> {
    /// Reads what follows `opcode`; `None`, with nothing read, if it is not one of these.
    pub(super) fn instruction(&mut self, opcode: &str) -> Result<Option<Lowered>> {
        Ok(Some(match opcode {
            "load" => self.load()?,
            "store" => self.store()?,
            "call" => self.call()?,
            "tail" | "musttail" | "notail" => {
                self.cursor.expect_word("call")?;
                self.call()?
            }
            "getelementptr" => {
                let flags = self.flags()?;
                self.address(flags, 0)?
            }
            "icmp" => self.compare()?,
            "fcmp" => self.float_compare()?,
            "alloca" => self.alloca()?,
            "select" => self.select()?,
            "freeze" => {
                let operand = self.typed()?;
                Lowered::new(operand.ty, Op::Freeze(operand.value))
            }
            "extractvalue" => self.extract_value()?,
            "insertvalue" => self.insert_value()?,
            "fneg" | "extractelement" | "insertelement" | "shufflevector" => {
                self.flags()?;
                let mut uses = SmallVec::<[Value; 3]>::from_elem(self.typed()?.value, 1);
                while self.cursor.eat_list_comma() {
                    uses.push(self.typed()?.value);
                }
                Lowered::pure(None, &uses)
            }
            _ if is_binary(opcode) => self.binary(opcode)?,
            _ if is_cast(opcode) => {
                let flags = self.flags()?;
                self.cast(opcode, flags, 0)?
            }
            _ => return Ok(None),
        }))
    }

    /// Reads the flags after an opcode.
    pub(super) fn flags(&mut self) -> Result<Flags> {
        let (start, mut flags) = (self.cursor.start(), Flags::NONE);
        loop {
            flags = flags
                | match self.cursor.text {
                    "nsw" | "inbounds" | "nusw" => Flags::NSW,
                    "nuw" => Flags::NUW,
                    "exact" => Flags::EXACT,
                    "disjoint" => Flags::DISJOINT,
                    "nneg" => Flags::NNEG,
                    "samesign" => Flags::SAMESIGN,
                    "reassoc" | "fast" => Flags::REASSOC,
                    "inrange" => {
                        self.cursor.skip_with_arguments()?;
                        continue;
                    }
                    word if FLOAT_FLAGS.contains(&word) => Flags::NONE,
                    _ => {
                        self.note_qualifiers(start);
                        return Ok(flags);
                    }
                };
            self.cursor.advance();
        }
    }

    /// An operation whose result is `value`.
    pub(super) fn copy(&self, value: Value, ty: Type) -> Op {
        match ty.bits() {
            Some(_) => Op::Cast(CastOp::Reinterpret, Flags::NONE, value),
            None => Op::Opaque(Effects::NONE, [value].into()),
        }
    }

    fn pair(&mut self) -> Result<(Ty, Value, Value)> {
        let Typed { value, ty, .. } = self.typed()?;
        self.cursor.comma()?;
        Ok((ty, value, self.operand(ty)?.value))
    }

    fn binary(&mut self, opcode: &str) -> Result<Lowered> {
        let flags = self.flags()?;
        let (ty, a, b) = self.pair()?;
        let op = match (integer_op(opcode), self.lower(ty), opcode) {
            (Some(op), Type::Other, _) => {
                Op::Opaque(Op::Binary(op, flags, a, b).effects(), [a, b].into())
            }
            (Some(op), ..) => Op::Binary(op, flags, a, b),
            (_, Type::Other, _) => Op::Opaque(Effects::NONE, [a, b].into()),
            (.., "fadd") => Op::Float(FloatOp::Add, flags, a, b),
            (.., "fsub") => Op::Float(FloatOp::Sub, flags, a, b),
            (.., "fmul") => Op::Float(FloatOp::Mul, flags, a, b),
            _ => Op::Opaque(Effects::NONE, [a, b].into()),
        };
        Ok(Lowered::new(ty, op))
    }

    fn compare(&mut self) -> Result<Lowered> {
        let flags = self.flags()?;
        let Some(predicate) = predicate(self.cursor.text) else {
            return Err(self.cursor.expected("a predicate such as `slt`"));
        };
        self.cursor.advance();
        let (ty, a, b) = self.pair()?;
        Ok(match self.outline.types.number_bits(ty) {
            Some(_) => Lowered::new(Ty::Int(1), Op::Compare(predicate, flags, a, b)),
            None => self.opaque_compare(ty, a, b),
        })
    }

    fn float_compare(&mut self) -> Result<Lowered> {
        let (start, mut words) = (self.cursor.start(), SmallVec::<[&str; 8]>::new());
        while self.cursor.text == "reassoc"
            || self.cursor.text == "fast"
            || FLOAT_FLAGS.contains(&self.cursor.text)
        {
            words.push(self.cursor.take());
        }
        self.note_qualifiers(start);
        // Which of two zeros is chosen depends on the order, and so does a choice beside a NaN.
        let any_order =
            words.contains(&"fast") || ["reassoc", "nnan", "nsz"].iter().all(|w| words.contains(w));
        let flags = if any_order { Flags::REASSOC } else { Flags::NONE };
        let predicate = self.cursor.text;
        self.cursor.expect(Token::Word, "a predicate")?;
        let (ty, a, b) = self.pair()?;
        let less = |a, b| Lowered::new(Ty::Int(1), Op::FloatLess(flags, a, b));
        Ok(match (self.lower(ty), predicate) {
            (Type::Float(_), "olt" | "ole" | "ult" | "ule") => less(a, b),
            (Type::Float(_), "ogt" | "oge" | "ugt" | "uge") => less(b, a),
            _ => self.opaque_compare(ty, a, b),
        })
    }

    fn opaque_compare(&self, ty: Ty, a: Value, b: Value) -> Lowered {
        Lowered::pure((!self.outline.types.is_vector(ty)).then_some(Ty::Int(1)), &[a, b])
    }

    /// Reads `T value to U`.
    pub(super) fn cast(&mut self, opcode: &str, flags: Flags, depth: u32) -> Result<Lowered> {
        let from = self.nested_typed(depth)?;
        self.cursor.expect_word("to")?;
        let to = self.ty()?;
        let types = &self.outline.types;
        let widths = types.number_bits(from.ty).zip(types.number_bits(to));
        let op = match (opcode, widths.map(|(from, to)| from.cmp(&to))) {
            ("trunc", Some(_)) => CastOp::Trunc,
            ("zext", Some(_)) => CastOp::ZExt,
            ("sext", Some(_)) => CastOp::SExt,
            ("bitcast", Some(_)) => CastOp::Reinterpret,
            ("ptrtoint" | "ptrtoaddr" | "inttoptr", Some(order)) => match order {
                Ordering::Less => CastOp::ZExt,
                Ordering::Equal => CastOp::Reinterpret,
                Ordering::Greater => CastOp::Trunc,
            },
            _ => return Ok(Lowered::pure(to, &[from.value])),
        };
        Ok(Lowered::new(to, Op::Cast(op, flags, from.value)))
    }

    fn select(&mut self) -> Result<Lowered> {
        self.flags()?;
        let condition = self.typed()?;
        self.cursor.comma()?;
        let yes = self.typed()?;
        self.cursor.comma()?;
        let no = self.typed()?;
        Ok(if self.outline.types.is_vector(condition.ty) {
            Lowered::pure(yes.ty, &[condition.value, yes.value, no.value])
        } else {
            Lowered::new(yes.ty, Op::Select(condition.value, yes.value, no.value))
        })
    }

    fn alloca(&mut self) -> Result<Lowered> {
        while self.cursor.eat_word("inalloca") || self.cursor.eat_word("swifterror") {}
        self.ty()?;
        let mut space = 0;
        while self.cursor.eat_list_comma() {
            if self.cursor.eat_word("align") {
                self.cursor.number::<u64>()?;
            } else if let Some(given) = address_space(&mut self.cursor, &self.outline.types.layout)?
            {
                space = given;
            } else {
                self.typed()?;
            }
        }
        Ok(Lowered::new(Ty::Ptr(space), Op::Alloca))
    }

    fn load(&mut self) -> Result<Lowered> {
        let (atomic, volatile) = (self.cursor.eat_word("atomic"), self.cursor.eat_word("volatile"));
        let ty = self.ty()?;
        self.expect_comma_after_type("load")?;
        let address = self.typed()?.value;
        let ordered = (atomic && self.ordering()?) | volatile;
        let op = Op::Load { address, bytes: self.stored_bytes(ty), ordered };
        Ok(Lowered { unordered: atomic && !ordered, ..Lowered::new(ty, op) })
    }

    fn store(&mut self) -> Result<Lowered> {
        let (atomic, volatile) = (self.cursor.eat_word("atomic"), self.cursor.eat_word("volatile"));
        let Typed { value, ty, .. } = self.typed()?;
        self.cursor.comma()?;
        let address = self.typed()?.value;
        let ordered = (atomic && self.ordering()?) | volatile;
        let op = Op::Store { address, value, bytes: self.stored_bytes(ty), ordered };
        Ok(Lowered { unordered: atomic && !ordered, ..Lowered::new(Ty::Void, op) })
    }

    /// Reads an atomic access's scope and ordering. False for `unordered`, which only forbids
    /// tearing, and which Julia puts on plain accesses to references.
    fn ordering(&mut self) -> Result<bool> {
        if matches!(self.cursor.text, "syncscope" | "singlethread") {
            self.cursor.skip_with_arguments()?;
        }
        let ordered = self.cursor.text != "unordered";
        self.cursor.expect(Token::Word, "an ordering")?;
        Ok(ordered)
    }

    fn stored_bytes(&mut self, ty: Ty) -> u32 {
        self.outline.types.size(ty).and_then(|size| size.stored.try_into().ok()).unwrap_or(0)
    }

    pub(super) fn expect_comma_after_type(&mut self, opcode: &str) -> Result<()> {
        if matches!(self.cursor.token, Token::Local | Token::Global) {
            let message =
                format!("`{opcode}` needs a type and a comma first, as it has since LLVM 3.7");
            return Err(Fault::new(crate::llvm::ErrorKind::Syntax, self.cursor.span(), message));
        }
        self.cursor.comma()
    }
}
