//! LLVM's types: reading them, and their sizes.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::error::{ErrorKind, Fault, Result};
use super::layout::DataLayout;
use super::lexer::{Cursor, Token};
use super::name::{Name, unescape};
use super::{MAX_NESTING, MAX_WRITTEN_INT_BITS};
use crate::ir::{MAX_INT_BITS, Type};

/// A type as LLVM sees it, except that a typed pointer forgets what it points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Ty {
    Void,
    Int(u32),
    Float(u32),
    /// A pointer into an address space.
    Ptr(u32),
    /// A position in [`Types::shapes`].
    Compound(u32),
    /// A position in [`Types::definitions`].
    Named(u32),
    Metadata,
    /// A label, token, opaque structure or target type.
    Unsized,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    Array(u64, Ty),
    /// Its length is `None` if it is scalable.
    Vector(Option<u64>, Ty),
    Struct {
        fields: Arc<[Ty]>,
        packed: bool,
    },
    /// A function, by its result.
    Function(Ty),
}

/// How a type lies in memory, in bytes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Size {
    /// What a store overwrites.
    pub stored: u64,
    /// The distance between neighbours in an array.
    pub stride: u64,
    align: u64,
}

impl Size {
    fn new(stored: u64, align: u64) -> Option<Self> {
        Some(Self { stored, stride: stored.checked_next_multiple_of(align)?, align })
    }
}

/// The types of one module.
#[derive(Default)]
pub(super) struct Types<'a> {
    pub layout: DataLayout,
    shapes: Vec<Shape>,
    shape_ids: FxHashMap<Shape, u32>,
    names: FxHashMap<Name<'a>, u32>,
    definitions: Vec<Option<Ty>>,
    /// By shape. `None` while it is being worked out, so a type that holds itself has no size.
    sizes: FxHashMap<u32, Option<Size>>,
    field_offsets: FxHashMap<u32, Vec<u64>>,
}

fn simple(word: &str) -> Option<Ty> {
    Some(match word {
        "ptr" => Ty::Ptr(0),
        "void" => Ty::Void,
        "half" | "bfloat" => Ty::Float(16),
        "float" => Ty::Float(32),
        "double" => Ty::Float(64),
        "x86_fp80" => Ty::Float(80),
        "fp128" | "ppc_fp128" => Ty::Float(128),
        "metadata" => Ty::Metadata,
        "label" | "token" | "opaque" | "target" | "x86_amx" | "x86_mmx" => Ty::Unsized,
        _ => {
            let digits = word.strip_prefix('i').filter(|digits| !digits.is_empty())?;
            let append = |bits: u32, digit: u8| {
                Some(bits.saturating_mul(10).saturating_add(char::from(digit).to_digit(10)?))
            };
            Ty::Int(digits.bytes().try_fold(0, append)?)
        }
    })
}

pub(super) fn at_type(cursor: &Cursor) -> bool {
    match cursor.token {
        Token::Word => simple(cursor.text).is_some(),
        Token::Local | Token::OpenSquare | Token::OpenBrace | Token::OpenAngle => true,
        _ => false,
    }
}

/// Reads `addrspace(N)` or `addrspace("name")`, if that is next.
pub(super) fn address_space(cursor: &mut Cursor, layout: &DataLayout) -> Result<Option<u32>> {
    if !cursor.eat_word("addrspace") {
        return Ok(None);
    }
    cursor.expect(Token::OpenParen, "`(`")?;
    let space = if cursor.token == Token::String {
        let named = layout.named_space(&unescape(cursor.text.trim_matches('"')));
        let space = named.ok_or_else(|| cursor.expected("an address space of the data layout"))?;
        cursor.advance();
        space
    } else {
        cursor.number()?
    };
    cursor.expect(Token::CloseParen, "`)`")?;
    Ok(Some(space))
}

pub(super) fn check_nesting(cursor: &Cursor, depth: u32) -> Result<()> {
    if depth <= MAX_NESTING {
        return Ok(());
    }
    let message = format!("types and constants may nest at most {MAX_NESTING} deep");
    Err(Fault::new(ErrorKind::Limit, cursor.span(), message))
}

impl<'a> Types<'a> {
    /// Reads a type, and looks through its name if that is defined by now.
    pub fn read(&mut self, cursor: &mut Cursor<'a>) -> Result<Ty> {
        self.read_nested(cursor, 0).map(|ty| self.resolve(ty))
    }

    /// Reads what follows `%name = type`.
    pub fn define(&mut self, name: Name<'a>, cursor: &mut Cursor<'a>) -> Result<()> {
        let (span, id) = (cursor.span(), self.name_id(name));
        let ty = self.read(cursor)?;
        match self.definitions[id as usize].replace(ty) {
            Some(_) => Err(Fault::invalid(span, format!("the type {name} is defined twice"))),
            None => Ok(()),
        }
    }

    pub fn is_defined(&self, name: Name<'a>) -> bool {
        self.names.get(&name).is_some_and(|&id| self.definitions[id as usize].is_some())
    }

    fn name_id(&mut self, name: Name<'a>) -> u32 {
        *self.names.entry(name).or_insert_with(|| {
            self.definitions.push(None);
            self.definitions.len() as u32 - 1
        })
    }

    fn read_nested(&mut self, cursor: &mut Cursor<'a>, depth: u32) -> Result<Ty> {
        check_nesting(cursor, depth)?;
        let mut ty = match cursor.token {
            Token::Word => Self::read_word(cursor)?,
            Token::Local => Ty::Named(self.name_id(Name::new(&cursor.take()[1..]))),
            _ => self.read_bracketed(cursor, depth + 1)?,
        };
        loop {
            ty = match cursor.token {
                Token::Star => {
                    cursor.advance();
                    Ty::Ptr(0)
                }
                Token::Word if cursor.text == "addrspace" => {
                    let space = address_space(cursor, &self.layout)?.unwrap_or(0);
                    cursor.eat(Token::Star);
                    Ty::Ptr(space)
                }
                Token::OpenParen => {
                    cursor.skip()?;
                    self.intern(Shape::Function(ty))
                }
                _ => return Ok(ty),
            };
        }
    }

    fn read_word(cursor: &mut Cursor) -> Result<Ty> {
        let ty = simple(cursor.text).ok_or_else(|| cursor.expected("a type"))?;
        if matches!(ty, Ty::Int(bits) if !(1..=MAX_WRITTEN_INT_BITS).contains(&bits)) {
            let message = format!("integers have 1 to {MAX_WRITTEN_INT_BITS} bits");
            return Err(Fault::new(ErrorKind::Limit, cursor.span(), message));
        }
        if cursor.take() == "target" {
            cursor.skip()?;
        }
        Ok(ty)
    }

    fn read_bracketed(&mut self, cursor: &mut Cursor<'a>, depth: u32) -> Result<Ty> {
        let angled = cursor.eat(Token::OpenAngle);
        let shape = if cursor.eat(Token::OpenBrace) {
            let mut fields = Vec::new();
            while !cursor.eat(Token::CloseBrace) {
                if !fields.is_empty() {
                    cursor.comma()?;
                }
                fields.push(self.read_nested(cursor, depth)?);
            }
            Shape::Struct { fields: fields.into(), packed: angled }
        } else if angled {
            let scalable = cursor.eat_word("vscale") && cursor.eat_word("x");
            let length = cursor.number()?;
            cursor.expect_word("x")?;
            Shape::Vector((!scalable).then_some(length), self.read_nested(cursor, depth)?)
        } else {
            cursor.expect(Token::OpenSquare, "a type")?;
            let length = cursor.number()?;
            cursor.expect_word("x")?;
            let element = self.read_nested(cursor, depth)?;
            cursor.expect(Token::CloseSquare, "`]`")?;
            Shape::Array(length, element)
        };
        if angled {
            cursor.expect(Token::CloseAngle, "`>`")?;
        }
        Ok(self.intern(shape))
    }

    fn intern(&mut self, shape: Shape) -> Ty {
        Ty::Compound(*self.shape_ids.entry(shape).or_insert_with_key(|shape| {
            self.shapes.push(shape.clone());
            self.shapes.len() as u32 - 1
        }))
    }

    pub fn resolve(&self, ty: Ty) -> Ty {
        match ty {
            Ty::Named(id) => self.definitions[id as usize].unwrap_or(ty),
            _ => ty,
        }
    }

    pub fn shape(&self, ty: Ty) -> Option<&Shape> {
        match self.resolve(ty) {
            Ty::Compound(id) => Some(&self.shapes[id as usize]),
            _ => None,
        }
    }

    pub fn is_vector(&self, ty: Ty) -> bool {
        matches!(self.shape(ty), Some(Shape::Vector(..)))
    }

    /// The type that stands for it in the analysis.
    pub fn lower(&self, ty: Ty) -> Type {
        match ty {
            Ty::Void => Type::Void,
            Ty::Int(bits @ ..=MAX_INT_BITS) => Type::Int(bits),
            Ty::Float(bits) => Type::Float(bits),
            Ty::Ptr(space) => Type::Ptr(self.layout.pointer(space).bits.min(MAX_INT_BITS)),
            _ => Type::Other,
        }
    }

    /// The width of an integer or a pointer whose arithmetic is modelled.
    pub fn number_bits(&self, ty: Ty) -> Option<u32> {
        match ty {
            Ty::Ptr(space) if !self.layout.pointer(space).is_plain() => None,
            _ => self.lower(ty).bits(),
        }
    }

    /// `None` if it has none, or one that is not a constant of 64 bits.
    pub fn size(&mut self, ty: Ty) -> Option<Size> {
        self.nested_size(ty, 0)
    }

    /// The type of a structure's field, and its offset if that is known.
    pub fn field(&mut self, ty: Ty, index: usize) -> Option<(Ty, Option<u64>)> {
        let Ty::Compound(id) = self.resolve(ty) else { return None };
        let Shape::Struct { fields, .. } = &self.shapes[id as usize] else { return None };
        let field = self.resolve(*fields.get(index)?);
        Some((field, self.size(ty).map(|_| self.field_offsets[&id][index])))
    }

    fn scalar_bits(&self, ty: Ty) -> Option<u64> {
        match self.resolve(ty) {
            Ty::Int(bits) | Ty::Float(bits) => Some(bits.into()),
            Ty::Ptr(space) => Some(self.layout.pointer(space).bits.into()),
            _ => None,
        }
    }

    fn nested_size(&mut self, ty: Ty, depth: u32) -> Option<Size> {
        let align = match self.resolve(ty) {
            Ty::Int(bits) => self.layout.integer_align(bits.into()),
            Ty::Float(bits) => self.layout.float_align(bits.into()),
            Ty::Ptr(space) => self.layout.pointer(space).align,
            Ty::Compound(id) if depth <= MAX_NESTING => {
                if let Some(&size) = self.sizes.get(&id) {
                    return size;
                }
                self.sizes.insert(id, None);
                let size = self.compound_size(id, depth + 1);
                self.sizes.insert(id, size);
                return size;
            }
            _ => return None,
        };
        Size::new(self.scalar_bits(ty)?.div_ceil(8), align)
    }

    fn compound_size(&mut self, id: u32, depth: u32) -> Option<Size> {
        match self.shapes[id as usize].clone() {
            Shape::Array(length, element) => {
                let element = self.nested_size(element, depth)?;
                Size::new(element.stride.checked_mul(length)?, element.align)
            }
            Shape::Vector(length, element) => {
                let bits = self.scalar_bits(element)?.checked_mul(length?)?;
                Size::new(bits.div_ceil(8), self.layout.vector_align(bits))
            }
            Shape::Struct { fields, packed } => {
                let (mut end, mut align) = (0_u64, 1);
                let mut offsets = Vec::with_capacity(fields.len());
                for &field in fields.iter() {
                    let field = self.nested_size(field, depth)?;
                    if !packed {
                        end = end.checked_next_multiple_of(field.align)?;
                        align = align.max(field.align);
                    }
                    offsets.push(end);
                    end = end.checked_add(field.stride)?;
                }
                self.field_offsets.insert(id, offsets);
                let least = if packed { 1 } else { self.layout.aggregate_align };
                Size::new(end.checked_next_multiple_of(align)?, align.max(least))
            }
            Shape::Function(_) => None,
        }
    }
}
